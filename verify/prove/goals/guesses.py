"""Values to try for a quantified variable where no pattern suggests one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from verify.kernel import calculus
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    constant,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Term, fits, free_in
from verify.prove.facts.context import Context
from verify.prove.facts.matching import slots_of
from verify.prove.terms.indexing import index_names, opened
from verify.prove.terms.parts import atoms, is_call, is_closed, subterms, unique, variables_of
from verify.prove.terms.polynomials import exact_quotient, linear_in

VECTOR = (("int",), "real")


def as_function(array: Term, taken: frozenset[Term]) -> Term:
    if array.op != "array":
        return array
    ranges, [entry] = opened(array, taken)
    return function([each.variable for each in ranges], entry)


def guesses(context: Context, unknown: Term, guesswork: int) -> list[Term]:
    search, sort = context.search, unknown.sort
    visible = free_in(context.facts)
    arguments = [at for places in slots_of(context.facts).values() for at in places if guesswork or sort != "real"]
    written = [each for each in (*search.named_values(), *arguments, *search.written_vectors) if each.free <= visible]
    own = unique(
        [*variables_of(*context.focus), *variables_of(*context.facts), *[as_function(w, visible) for w in written]]
    )
    found = [each for each in own if fits(each.sort, sort) and (each.sort == sort or guesswork > 0)]
    if isinstance(sort, str):
        ends = [end for s in context.facts for part in subterms(s) for end in part.limits if is_closed(end)]
        found += [ONE, ZERO, *ends] if sort == "int" else [ONE, ZERO, constant(Fraction(1, 2))]
        return unique([*found, *(_combined_numbers(found) if guesswork > 1 else [])])
    if set(sort[0]) != {"int"} or sort[1] != "real":
        return unique(found)
    places = index_names(len(sort[0]), visible)
    entries = unique([*[apply(each, places) for each in found], *_factors_in_focus(context, places)])
    members = [each for each in variables_of(*context.focus) if each.sort == "int"]
    if guesswork > 0:
        entries += [ZERO, *[indicator(equal(places[0], each)) for each in (*members, ONE)]]
    entries += _combined_vectors(context, entries[:5], places) if guesswork > 1 else []
    return unique(function(places, each) for each in entries)


def _factors_in_focus(context: Context, places: Sequence[Term]) -> Iterator[Term]:
    """In a double sum of the goal, the product of all that depends on one index alone."""
    sums = [atom for statement in context.focus for atom in atoms(statement) if atom.op == "sum"]
    for atom in [each for each in sums if len(each.bound) == 2 and len(places) == 1]:
        for own, other in permutations(atom.bound):
            powers = {each: e for each, e in factors(atom.args[0]) if own in each.free and other not in each.free}
            if len(powers) > 1:
                yield substitute(monomial_of(powers), {own: places[0]})


def _of_two(a: Term, b: Term) -> list[Term]:
    return [add(a, b), subtract(a, b), subtract(b, a), scale(add(a, b), Fraction(1, 2))]


def _combined_numbers(numbers: Sequence[Term]) -> Iterator[Term]:
    moving = [each for each in numbers if each.free][:4]
    for each in moving:
        yield from (add(each, ONE), subtract(each, ONE), scale(each, -1), scale(each, Fraction(1, 2)))
    for a, b in combinations(moving, 2):
        yield from _of_two(a, b)


def _combined_vectors(context: Context, entries: Sequence[Term], places: Sequence[Term]) -> list[Term]:
    """Unit vectors, opposites, sums and differences."""
    lengths = unique(
        atom for statement in context.focus for atom in subterms(statement) if atom.op == "norm" and is_closed(atom)
    )
    found = [
        multiply(substitute(each.args[0], {each.bound[0]: places[0]}), reciprocal(each))
        for each in lengths[:2]
        if len(places) == 1
    ]
    found += [scale(each, -1) for each in entries]
    for a, b in combinations([each for each in entries if each is not ZERO], 2):
        found += _of_two(a, b)
    return found


def turning_points(context: Context, number: Term, unknown: Term) -> list[Term]:
    """Where the polynomial part of the number turns in the unknown. If it is linear: one step down its slope."""
    if unknown.sort not in ("real", VECTOR):
        return []
    places = index_names(0 if unknown.sort == "real" else 1, context.variables | number.free)
    plain = combine(
        part
        for part in summands(number)
        if all(a.op in ("sum", "variable") or unknown not in a.free for a in atoms(part[0]))
    )
    gradient = calculus.derivative(plain, unknown, places)
    gradient = substitute(gradient, {each: ONE for each in subterms(gradient) if each.op == "indicator"})
    if unknown not in gradient.free and gradient is not ZERO:
        anchors = [each.args[1] for each in atoms(number) if is_call(each) and unknown not in each.free]
        starts = [
            apply(as_function(each, gradient.free | each.free), places) for each in anchors if each.sort == unknown.sort
        ]
        return [function(places, subtract(start, gradient)) for start in starts[:1]]
    parts = linear_in(gradient, apply(unknown, places))
    if parts is None or parts[1] is ZERO or unknown in parts[0].free | parts[1].free:
        return []
    return [function(places, as_quotient(scale(parts[1], -1), parts[0]))]


def as_quotient(number: Term, divisor: Term) -> Term:
    """Divides exactly those monomials that allow it, which spares cancelling later."""
    parts = [scale(monomial, weight) for monomial, weight in summands(number)]
    return add(*[exact_quotient(each, divisor) or multiply(each, reciprocal(divisor)) for each in parts])
