"""Inequalities between totals against one weight. Each is the total of an inequality that holds at every point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    exp,
    factors,
    log,
    monomial_of,
    multiply,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import substitute
from verify.kernel.formulas import at_least, equal, greater
from verify.kernel.terms import Rational, Term, fresh
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.generic import product_sign
from verify.prove.facts.search import fallible
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.terms.derived import detach, parts_of, restate, supposing
from verify.prove.terms.parts import atoms, unique
from verify.prove.terms.polynomials import exact_quotient
from verify.theories.densities.converging import below_marginals, moving_parts, signed
from verify.theories.densities.declared import changed, densities_at
from verify.theories.densities.marginals import normal_fact, normalised, simplest
from verify.theories.densities.nests import (
    TOTALS,
    Space,
    at_point,
    domains_of,
    flattened,
    has_totals,
    inside,
    points_of,
    ranges_of,
    total_over,
)
from verify.theories.exp_log.lemmas import exp_increasing, exp_log, exp_tangent_touches_once
from verify.theories.integrals.evaluating import worked_out
from verify.theories.integrals.working import Work

MOST_VARIABLES = 5
MOST_LOGARITHMS = 7  # of which every signed choice is looked at
MOST_DIVERGENCES = 24  # under one weight


class Nest(NamedTuple):
    spaces: tuple[Space, ...]
    weight: Term  # a product of marginals and their reciprocals


def totals_in(work: Work, number: Term) -> dict[Term, tuple[list[Space], Term]]:
    """Each monomial that holds just one total, as that total."""
    found = {}
    for monomial, _ in summands(number):
        if [exponent for atom, exponent in factors(monomial) if atom.op in TOTALS] == [1]:
            spaces, body = flattened(work, monomial)
            if len(spaces) <= MOST_VARIABLES and body.op != "add":
                found[monomial] = spaces, body
    return found


def nests_in(work: Work, numbers: Sequence[Term]) -> list[Nest]:
    """The largest first. Marginals of one density also give the joint that holds them all."""
    densities = densities_at(work)
    totals = [each for number in numbers for each in totals_in(work, number).values()]
    nests = unique(Nest(tuple(own), densities.weight_of(body)) for own, body in totals if densities.moves(body, own))
    nests.sort(key=lambda nest: -len(nest.spaces))
    alone = [nest for nest in nests if densities.is_value(nest.weight)]
    for nest in alone[:1]:
        for other in [each for each in alone if each.weight.args[0].args[0] is nest.weight.args[0].args[0]]:
            nest = _joined(work, nest, other)
        nests.append(nest)
    return unique(nests)


def _joined(work: Work, nest: Nest, other: Nest) -> Nest:
    densities, atom, spaces = densities_at(work), nest.weight.args[0], nest.spaces
    for space in other.spaces:
        place = densities.place_of(other.weight.args[0], space[0])
        if place and place not in densities.present(atom):
            [point] = fresh([space[0].sort], work.context.variables | atom.free)
            atom, spaces = changed(atom, place, point), (*spaces, at_point(space, point))
    return Nest(spaces, exp(atom))


def under(work: Work, nest: Nest, number: Term) -> tuple[Term, Term]:
    """The number as the total of a body times the weight: that body, and the rest. This is only a guess."""
    bodies, rest, totals = list[tuple[Term, Rational]](), list[tuple[Term, Rational]](), totals_in(work, number)
    for monomial, coefficient in summands(number):
        body = _under(work, nest, *totals[monomial]) if monomial in totals else None
        (rest if body is None else bodies).append((body or monomial, coefficient))
    return combine(bodies), combine(rest)


def _under(work: Work, nest: Nest, spaces: list[Space], body: Term) -> Term | None:
    densities = densities_at(work)
    for chosen in permutations(nest.spaces, len(spaces)):
        if all(own[1:] == other[1:] for own, other in zip(spaces, chosen, strict=True)):
            work.search.spend(10)
            others = [each for each in nest.spaces if each not in chosen]
            gone, marginal = densities.marginal(others, nest.weight)
            moved = substitute(body, {own[0]: other[0] for own, other in zip(spaces, chosen, strict=True)})
            if len(gone) == len(others) and not densities.moves(found := multiply(moved, reciprocal(marginal)), chosen):
                return found
    return None


def _weighted(work: Work, nest: Nest, gap: Term, there: Theorem) -> Theorem | None:
    """That the total of the weight times the gap is not negative, where the gap is not."""
    body = multiply(nest.weight, gap)
    positive = restate(at_least(body), product_sign(nest.weight, gap), rules.exp_sign(log(nest.weight)), there)
    found = signed(work, nest.spaces, nest.weight, body, positive)
    return found and normal_fact(work, found)


def _gap_of(ratio: Term) -> Term:
    return add(ratio, subtract(exp(scale(ratio, -1)), ONE))


@fallible
def _by_tangent(work: Work, nest: Nest, ratio: Term) -> Theorem | None:
    """From r ≥ 1 - exp(-r). Where r is the logarithm of the ratio of two densities, this is Gibbs' inequality."""
    tangent = rules.exp_series(scale(ratio, -1), 1)
    return work.once(("tangent", nest, ratio), lambda: _weighted(work, nest, _gap_of(ratio), tangent))


def _balanced(work: Work, nest: Nest, ratio: Term) -> Term | None:
    """The ratio, plus what gives weight*exp(-ratio) the same marginal as the weight, if the sum rule finds both."""
    densities, rival = densities_at(work), multiply(nest.weight, exp(scale(ratio, -1)))
    if rival.op == "add":
        return None
    drawn, _ = densities.marginal(nest.spaces, nest.weight)
    rivals = [rival, normalised(inside(work, nest.spaces), rival)] if densities.relations else [rival]
    gone, left = max((densities.marginal(drawn, each) for each in rivals), key=lambda found: len(found[0]))
    also_gone, mass = densities.marginal(gone, nest.weight)
    is_balanced = gone and len(also_gone) == len(gone) and exp(log(left)) is left
    return add(ratio, subtract(log(left), log(mass))) if is_balanced else None


def _ratios(work: Work, nest: Nest, number: Term) -> dict[Term, Term]:
    """What moves in the number's body, and the rest of the number, both divided by each coefficient in turn."""
    body, rest = under(work, nest, number)
    parts = moving_parts(body, points_of(nest.spaces))
    rest, found = add(rest, parts.pop(ONE, ZERO)), {}
    of_logarithms = [factor for part, factor in parts.items() if densities_at(work).is_atom(part)]
    for unit in unique(_without_sign(each) for each in of_logarithms or parts.values() if each is not ZERO):
        ratio = add(*[multiply(part, _divided(factor, unit)) for part, factor in parts.items()])
        found[ratio] = add(*[_divided(scale(part, weight), unit) for part, weight in summands(rest)])
    return found


def _divided(number: Term, unit: Term) -> Term:
    return exact_quotient(number, unit) or multiply(number, reciprocal(unit))


def _without_sign(coefficient: Term) -> Term:
    return scale(coefficient, -1) if all(weight < 0 for _, weight in summands(coefficient)) else coefficient


def whole_divergences(work: Work, numbers: Sequence[Term]) -> Iterator[Theorem | None]:
    """Each number is a divergence, but for terms with fewer variables."""
    for nest, number in product(nests_in(work, numbers), numbers):
        for ratio in filter(None, (_balanced(work, nest, each) for each in _ratios(work, nest, number))):
            yield _by_tangent(work, nest, ratio)


def _all_ratios(work: Work, nest: Nest, numbers: Sequence[Term]) -> list[Term]:
    densities, points = densities_at(work), points_of(nest.spaces)
    parts = unique(part for each in numbers for part in moving_parts(under(work, nest, each)[0], points))
    logarithms, found = [each for each in parts if densities.is_atom(each)][:MOST_LOGARITHMS], []
    for signs in sorted(product((0, 1, -1), repeat=len(logarithms)), key=lambda signs: sum(map(abs, signs))):
        work.search.spend(5)
        ratio = _balanced(work, nest, combine(zip(logarithms, signs, strict=True)))
        if ratio and ratio is not ZERO and ratio not in found:
            found.append(ratio)
    return found[:MOST_DIVERGENCES]


def all_divergences(work: Work, numbers: Sequence[Term]) -> Iterator[Theorem | None]:
    """Every one that the logarithms in the numbers make."""
    for nest in nests_in(work, numbers):
        yield from (_by_tangent(work, nest, ratio) for ratio in _all_ratios(work, nest, numbers))


def vanishing_divergences(work: Work, numbers: Sequence[Term]) -> Iterator[Theorem | None]:
    """Over finitely many values, a divergence is 0 only if the two masses agree at each."""
    for nest in [each for each in nests_in(work, numbers) if not domains_of(each.spaces)]:
        yield from (_only_where_equal(work, nest, ratio) for ratio in _all_ratios(work, nest, numbers))


@fallible
def _only_where_equal(work: Work, nest: Nest, ratio: Term) -> Theorem | None:
    ranges, gap = ranges_of(nest.spaces), _gap_of(ratio)
    body, minus = multiply(nest.weight, gap), scale(ratio, -1)
    positive = rules.exp_sign(log(nest.weight))
    there = restate(at_least(body), product_sign(nest.weight, gap), positive, rules.exp_series(minus, 1))
    whole = total_over(ranges, body)
    below = at_indices(parts_of([rules.sum_sign(ranges, body, there)])[-1], ranges, at_least(whole, body))
    vanishes = at_least(ZERO, whole)
    no_gap = rules.times_zero(work.search.obvious(equal(body), below, there, assume(vanishes)), reciprocal(nest.weight))
    same = restate(equal(ratio), exp_tangent_touches_once(minus, ZERO), no_gap)
    everywhere = for_each_proof(work.context, ranges, same)
    return normal_fact(work, supposing(vanishes, everywhere))


def by_jensen(work: Work, numbers: Sequence[Term]) -> Iterator[Theorem | None]:
    """For `log` and `exp`, where the weight has mass 1."""
    for nest, number in product(nests_in(work, numbers), numbers):
        drawn, mass = densities_at(work).marginal(nest.spaces, nest.weight)
        if mass is ONE and drawn:
            for ratio, rest in _ratios(work, nest, number).items():
                yield from _tangents(work, nest, [each for each in nest.spaces if each in drawn], ratio, rest)


def _tangents(work: Work, nest: Nest, drawn: list[Space], ratio: Term, constant: Term) -> Iterator[Theorem | None]:
    """At the logarithm of a mean that has a value; else where the number's own constant puts it, or at a mean."""
    outer = inside(work, [each for each in nest.spaces if each not in drawn])
    mean = total_over(drawn, multiply(nest.weight, exp(scale(ratio, -1))))
    mean = (simplest(outer, mean) or (mean,))[0]
    value = None if densities_at(work).occur_in(mean) else worked_out(outer, mean)
    if value and outer is work and not has_totals(value[0]) and value[1].conclusion.op == "eq":
        mean = value[0]
        yield rules.times_zero(value[1], exp(scale(log(mean), -1)))
    logarithms = [atom for atom in atoms(constant) if atom.op == "log"] if has_totals(mean) else []
    if logarithms or outer is not work or not has_totals(mean):
        if found := _by_tangent(work, nest, add(ratio, constant if logarithms else log(mean))):
            yield from [found, *[_undone(work, each, found) for each in logarithms or [log(mean)]]]
        return
    own = normalised(work, total_over(drawn, multiply(nest.weight, ratio)))
    if (found := _by_tangent(work, nest, subtract(ratio, own))) and found.conclusion.op == "ge":
        gap, factor = found.conclusion.args[0], exp(scale(own, -1))
        yield restate(at_least(multiply(gap, factor)), product_sign(gap, factor), found, rules.exp_sign(log(factor)))


@fallible
def _undone(work: Work, logarithm: Term, tangent: Theorem) -> Theorem | None:
    """That a*exp(-log(a)) is 1, if the tangent has that factor."""
    is_there = logarithm.op == "log" and exp(logarithm) in atoms(tangent.conclusion)
    positive = work.plainly(greater(logarithm.args[0])) if is_there else None
    return positive and rules.times_zero(detach(exp_log(logarithm.args[0]), positive), exp(scale(logarithm, -1)))


def _squares(work: Work, spaces: list[Space], body: Term) -> Iterator[tuple[Nest, Term]]:
    """A weight and a root, where the body is the weight times the root's square, or a geometric mean of two weights."""
    densities, [moving] = densities_at(work), moving_parts(body, points_of(spaces))
    own = densities.weight_of(moving)
    divisor = monomial_of({atom: -exponent for atom, exponent in factors(own) if exponent < 0})
    for weight in unique([own, divisor]):
        if root := _root(multiply(moving, reciprocal(weight))):
            yield Nest(tuple(spaces), weight), root
    for weight in [atom for atom, exponent in factors(own) if exponent == Fraction(1, 2)][:1]:
        yield Nest(tuple(spaces), weight), multiply(moving, reciprocal(weight))


def _root(monomial: Term) -> Term | None:
    halves = {atom: Fraction(exponent, 2) for atom, exponent in factors(monomial)}
    return monomial_of(halves) if halves and all(each.denominator == 1 for each in halves.values()) else None


def variances(work: Work, numbers: Sequence[Term]) -> Iterator[Theorem | None]:
    """That a variance is not negative, nor one given the other variables of a joint density which occurs."""
    densities = densities_at(work)
    totals = [each for number in numbers for each in totals_in(work, number).values()]
    joints = [
        Nest(tuple(each for each in spaces if each[0] in value.free), value)
        for spaces, body in totals
        for value, exponent in factors(densities.weight_of(body))
        if exponent > 0
    ]
    for nest, root in [each for total in totals for each in _squares(work, *total)]:
        yield _variance(work, nest, nest.spaces, root)
        for joint in unique(each for each in joints if len(each.spaces) > len(nest.spaces)):
            if moved := _under(work, joint, list(nest.spaces), multiply(nest.weight, root)):
                yield _variance(work, joint, [each for each in joint.spaces if each[0] in moved.free], moved)


@fallible
def _variance(work: Work, nest: Nest, drawn: Sequence[Space], root: Term) -> Theorem | None:
    gone, mass = densities_at(work).marginal(drawn, nest.weight)
    if len(gone) < len(drawn):
        return None
    outer = inside(work, [each for each in nest.spaces if each not in drawn])
    gap = subtract(root, normalised(outer, total_over(drawn, multiply(nest.weight, reciprocal(mass), root))))
    spaces = (*[each for each in nest.spaces if each not in drawn], *drawn)
    weight = multiply(nest.weight, reciprocal(mass)) if outer is work else nest.weight
    return _weighted(work, Nest(spaces, weight), multiply(gap, gap), rules.square(gap))


def bounds_on_masses(work: Work, term: Term) -> Iterator[Theorem]:
    """A mass is at most each of its marginals over finite variables, and likewise for the logarithms."""
    waiting = densities_at(work).atoms_in(term)
    for atom in waiting:
        for larger, is_below in below_marginals(work, atom):
            of_logs = work.search.obvious(at_least(log(larger), atom), is_below, exp_increasing(atom, log(larger)))
            yield from (normal_fact(work, each) for each in (is_below, of_logs))
            waiting += [] if log(larger) in waiting else [log(larger)]


def point_by_point(work: Work, number: Term) -> Iterator[Theorem | None]:
    """That the number is not negative, as the mean of something that is not."""
    for nest in nests_in(work, [number]):
        (gap, rest), inner = under(work, nest, number), inside(work, nest.spaces)
        gone, mass = densities_at(work).marginal(nest.spaces, nest.weight)
        if not any(atom.op in TOTALS for monomial, _ in summands(rest) for atom, _ in factors(monomial)):
            gap = add(gap, multiply(rest, reciprocal(mass))) if len(gone) == len(nest.spaces) else gap
            context = inner.context.copy()
            for bound in bounds_on_masses(inner, gap):
                context.add(bound)
            if there := inner.within(context).show(at_least(gap)):
                yield fallible(_weighted)(work, nest, gap, there)
