"""Values to try for a quantified variable where no pattern suggests one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    constant,
    factors,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
)
from verify.kernel.binders import apply, function, substitute
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Term, fits, free_in
from verify.prove.facts.context import Context
from verify.prove.terms.indexing import index_names, opened
from verify.prove.terms.parts import atoms, is_closed, subterms, unique, variables_of

VECTOR = (("int",), "real")
MOST_COMBINED = 5  # vectors, of which every pair is formed


def as_function(array: Term, taken: frozenset[Term]) -> Term:
    if array.op != "array":
        return array
    ranges, [entry] = opened(array, taken)
    return function([each.variable for each in ranges], entry)


def guesses(context: Context, unknown: Term, guesswork: int) -> list[Term]:
    search, sort = context.search, unknown.sort
    visible = free_in(context.facts)
    written = [each for each in (*search.named_values(), *search.written_vectors) if each.free <= visible]
    own = unique(
        [*variables_of(*context.focus), *variables_of(*context.facts), *[as_function(w, visible) for w in written]]
    )
    found = [each for each in own if fits(each.sort, sort) and (each.sort == sort or guesswork > 0)]
    if isinstance(sort, str):
        return unique([*found, ONE, ZERO, *([constant(Fraction(1, 2))] if sort == "real" else [])])
    if set(sort[0]) != {"int"} or sort[1] != "real":
        return unique(found)
    places = index_names(len(sort[0]), visible)
    entries = unique([*[apply(each, places) for each in found], *_factors_in_focus(context, places)])
    members = [each for each in variables_of(*context.focus) if each.sort == "int"]
    if guesswork > 0:
        entries += [ZERO, *[indicator(equal(places[0], each)) for each in (*members, ONE)]]
    entries += _combined_vectors(context, entries[:MOST_COMBINED], places) if guesswork > 1 else []
    return unique(function(places, each) for each in entries)


def _factors_in_focus(context: Context, places: Sequence[Term]) -> Iterator[Term]:
    """In a double sum of the goal, the product of all that depends on one index alone."""
    sums = [atom for statement in context.focus for atom in atoms(statement) if atom.op == "sum"]
    for atom in [each for each in sums if len(each.bound) == 2 and len(places) == 1]:
        for own, other in permutations(atom.bound):
            powers = {each: e for each, e in factors(atom.args[0]) if own in each.free and other not in each.free}
            if len(powers) > 1:
                yield substitute(monomial_of(powers), {own: places[0]})


def _combined_vectors(context: Context, entries: Sequence[Term], places: Sequence[Term]) -> list[Term]:
    """Unit vectors, opposites, sums and differences."""
    lengths = unique(
        atom for statement in context.focus for atom in subterms(statement) if atom.op == "norm" and is_closed(atom)
    )
    found = [
        multiply(substitute(each.args[0], {each.bound[0]: places[0]}), reciprocal(each))
        for each in lengths
        if len(places) == 1
    ]
    found += [scale(each, -1) for each in entries]
    for a, b in combinations([each for each in entries if each is not ZERO], 2):
        found += [add(a, b), subtract(a, b), subtract(b, a), scale(add(a, b), Fraction(1, 2))]
    return found
