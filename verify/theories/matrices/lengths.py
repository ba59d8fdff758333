"""Facts about norms themselves, not their squares: Cauchy-Schwarz in lengths, and triangle inequalities."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, factors, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import function, over, substitute, total
from verify.kernel.formulas import at_least, both, greater
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, rewrite
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import Sign, shows, signed
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, split
from verify.prove.terms.indexing import indices, opened, openings
from verify.prove.terms.parts import COMPARISONS, atoms, deep_atoms_in, unique
from verify.prove.terms.polynomials import exact_quotient, linear_root
from verify.theories.matrices.minors import minor_of_two
from verify.theories.matrices.spaces import Space
from verify.theories.reals.lemmas import compare_squares, positive_root, within_product
from verify.theories.sums.summing import sum_law, unit_weights

MOST_NORMS = 8  # each is tried against every two or three of the others


def _norm(ranges: Sequence[Range], entry: Term) -> Term:
    return over("norm", ranges, entry)


@sum_law
def _cauchy_schwarz(ranges: Sequence[Range], u: Term, v: Term) -> Theorem:
    a, b, inner = _norm(ranges, u), _norm(ranges, v), total(ranges, multiply(u, v))
    reasons = within_product(a, b, inner), minor_of_two(ranges, ONE, u, v), rules.norm_law(a), rules.norm_law(b)
    return restate(both(at_least(multiply(a, b), inner), at_least(multiply(a, b), scale(inner, -1))), *reasons)


@sum_law
def _triangle(ranges: Sequence[Range], u: Term, v: Term) -> Theorem:
    a, b, c = [_norm(ranges, each) for each in (u, v, add(u, v))]
    reasons = _cauchy_schwarz(ranges, u, v), compare_squares(add(a, b), c), *map(rules.norm_law, (a, b, c))
    return generic.by_arithmetic(at_least(add(a, b), c), *reasons, budget=generic.LINEAR)


def length_laws(space: Space, norms: Mapping[Term, Term]) -> list[Theorem]:
    entries = list(norms.values())[:MOST_NORMS]
    laws = [_bounded_product(space, u, v) for u, v in combinations(entries, 2)]
    for entry in entries:
        others = [each for each in entries if each is not entry]
        subsets = (subset for size in (2, 3) for subset in combinations(others, size))
        laws += [_polygon(space, parts) for subset in subsets if (parts := _combination(space, entry, subset))]
        laws += _of_sums(space, entry) or []
    return [part for law in laws if law for part in split(law)]


@fallible
def _bounded_product(space: Space, u: Term, v: Term) -> Theorem:
    return simplify_fact(space.context, _cauchy_schwarz(space.ranges, u, v))


def _combination(space: Space, target: Term, vectors: Sequence[Term]) -> list[Term] | None:
    """Multiples of all the vectors that add up to the target."""
    left, parts = [space.coordinates(each) for each in vectors], []
    entries = list(vectors)
    while left:
        private = [
            (place, base) for place, own in enumerate(left) for base in own if sum(base in each for each in left) == 1
        ]
        if not private:
            return None
        place, base = private[0]
        share = exact_quotient(space.coordinates(target).get(base, ZERO), left.pop(place)[base])
        if share is None or share is ZERO:
            return None
        parts.append(multiply(share, entries.pop(place)))
        target = subtract(target, parts[-1])
    return parts if target is ZERO else None


@fallible
def _polygon(space: Space, parts: Sequence[Term]) -> Theorem:
    laws = [_triangle(space.ranges, add(*parts[:place]), parts[place]) for place in range(1, len(parts))]
    lengths = add(*[_norm(space.ranges, part) for part in parts])
    bound = space.context.search.obvious(at_least(lengths, _norm(space.ranges, add(*parts))), *laws)
    return simplify_fact(space.context, bound)


@sum_law
def _norm_of_sum(ranges: Sequence[Range], u: Term) -> Theorem:
    """The first range is that of the coordinates, and the second that of the sum."""
    coordinates, members = ranges[:1], ranges[1:]
    whole = total(members, u)
    length, own = _norm(coordinates, whole), _norm(coordinates, u)
    gap = subtract(multiply(length, own), total(coordinates, multiply(u, whole)))
    bounded = rules.sum_sign(members, gap, restate(at_least(gap), _cauchy_schwarz(coordinates, u, whole)))
    bound = total(members, own)
    reasons = split(bounded)[0], split(rules.sum_sign(members, own, rules.norm_law(own)))[0], rules.norm_law(length)
    return generic.by_arithmetic(at_least(bound, length), *reasons)


def _as_sums(space: Space, entry: Term) -> Iterator[tuple[Range, Term, Term]]:
    """The entry as a sum over some range, plus a rest."""
    taken = space.context.variables | frozenset(indices(space.ranges))
    ways: dict[Range, dict[Term, Term]] = {}
    for monomial, weight in summands(entry):
        for atom, exponent in factors(monomial):
            is_vector = atom.op == "sum" and exponent == 1 and not atom.free.isdisjoint(indices(space.ranges))
            for (each,), body in openings(atom, taken, 1) if is_vector else ():
                ways.setdefault(each, {}).setdefault(monomial, scale(substitute(monomial, {atom: body}), weight))
    for each, bodies in ways.items():
        body = add(*bodies.values())
        yield each, body, subtract(entry, total([each], body))


@fallible
def _of_sums(space: Space, entry: Term) -> list[Theorem]:
    """The norm of a sum is at most the sum of the norms. A rest is spread over weights that add up to a number."""
    context, laws = space.context, []
    for each, body, rest in _as_sums(space, entry):
        if rest is ZERO:
            laws.append(_norm_of_sum([*space.ranges, each], body))
            continue
        for weight, adds_up in unit_weights(context, each, context.variables | frozenset(indices(space.ranges))):
            spread = add(body, multiply(weight, rest))
            law = _norm_of_sum([*space.ranges, each], spread)
            laws.append(_with_total_one(law, total([each], weight), adds_up))
    return [simplify_fact(context, law) for law in laws]


def _with_total_one(law: Theorem, weights: Term, adds_up: Theorem) -> Theorem:
    same = rewrite(law.conclusion, {weights: (ONE, adds_up)})
    return restate(substitute(law.conclusion, {weights: ONE}), law, same)


@extensions.signs("norm")
def _norm_sign(context: Context, atom: Term) -> Sign:
    if positive := shows(context, greater(multiply(atom, atom))):
        return signed(atom, 1, True, positive_root(atom), rules.norm_law(atom), positive)
    return Sign(atom, 1, False, rules.norm_law(atom))


@extensions.witnesses(20)
def _along_unit_vectors(context: Context, parts: list[Term], unknown: Term) -> Iterator[Term]:
    """A vector whose length is prescribed often points along, or against, another whose length occurs."""
    norms = unique(atom for part in parts for atom in atoms(part) if atom.op == "norm")
    comparisons = [part.args[0] for part in parts if part.op in COMPARISONS]
    lengths = [
        root
        for each in comparisons
        for own in norms
        if unknown in own.free and (root := linear_root(each, own, unknown))
    ]
    for length, other in product(lengths, [each for each in norms if unknown not in each.free]):
        ranges, [entry] = opened(other, context.variables)
        yield from (
            function(indices(ranges), scale(multiply(length, entry, reciprocal(other)), way)) for way in (1, -1)
        )


@extensions.vectors(20)
def _unit_vectors(context: Context, index: Term, guesswork: int) -> Iterator[Term]:
    for atom in deep_atoms_in(context.focus) if guesswork > 1 else ():
        if atom.op == "norm":
            yield multiply(substitute(atom.args[0], {atom.bound[0]: index}), reciprocal(atom))
