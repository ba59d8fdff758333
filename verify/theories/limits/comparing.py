"""That a sequence or a series converges, where its limit has no other name: its steps are short enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, constant, exp, log, multiply, reciprocal, scale, subtract
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import at_least, both, equal, greater, implies
from verify.kernel.limits import INFINITY, finite, near
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import by_arithmetic, cited, law
from verify.prove.facts.search import fallible
from verify.prove.terms.derived import Step, detach, parts_of
from verify.prove.terms.parts import atoms, deep_atoms, unique
from verify.prove.terms.polynomials import divide
from verify.theories.limits.contracting import rates
from verify.theories.limits.finder import Finder, from_facts, ways
from verify.theories.limits.growth import degree, growth
from verify.theories.limits.known import stated
from verify.theories.limits.nearby import SIDE_WORK, Limit
from verify.theories.limits.sizes import between, bounded_by
from verify.theories.limits.stating import bounds_of, comparisons, is_recurrent, moving_calls, shown_with_facts
from verify.theories.limits.steps import series_in, step_of
from verify.theories.limits.summing import known_series
from verify.theories.limits.terms import by_moving_part, shifted
from verify.theories.reals.lemmas import abs_bounds

HALF = Fraction(1, 2)


@from_facts(50)
def _of_one_part(at: Finder, term: Term) -> Limit | None:
    return by_comparison(at, term) if term.op in ("sum", "apply", "norm") else None


@ways(70)
def _of_a_whole_series(at: Finder, term: Term) -> Limit | None:
    return by_comparison(at, term) if term.op == "add" and series_in(at, term) else None


def by_comparison(at: Finder, term: Term) -> Limit | None:
    if at.x.sort != "int" or at.along.end != INFINITY:
        return None
    is_series = bool(term.height and series_in(at, term))
    said = [each.conclusion for each in comparisons(at, term) if is_recurrent(each.conclusion, at.x, term)]
    is_in_a_recurrence = any(not {term, term.square}.isdisjoint(deep_atoms(each)) for each in said)
    tests: list[Callable[..., Limit | None]] = []
    if is_series:
        tests = [_against_a_power, _alternating, _against_a_series, _monotone]
    elif is_in_a_recurrence:
        tests = [_monotone, _contracting]
    elif any(is_recurrent(each.term, at.index) for each in known_series(at, term)):
        tests = [_against_a_series]
    step = step_of(at, term) if tests else None
    return step and next(filter(None, (fallible(test)(at, term, step) for test in tests)), None)


def _against_a_power(at: Finder, term: Term, step: Step) -> Limit | None:
    """Against k^(-1 - s)."""
    own = growth(at, step[0])
    power = own and degree(at, own)
    if power is None or power.way > 0:
        return None
    s = ONE if power.way else scale(add(power.value, ONE), -HALF)
    rate, positive = multiply(add(s, ONE), log(at.x)), at.show(greater(s))
    small = at.limit(multiply(step[0], exp(rate))) if positive else None
    if not (positive and small) or (small := at.tidied(small)).target != finite(ZERO):
        return None
    short = detach(_against_exp(step[0], rate, s), at.within(small, s, positive))
    falls = detach(cited("powers_fall_by_their_slope")(at.x, s), positive, at.within(at.of_variable(), ONE))
    height = scale(multiply(s, log(subtract(at.x, ONE))), -1)
    return at.dominated(term, scale(exp(height), -1), ZERO, [step[1], short, falls, rules.exp_sign(height)])


@law
def _against_exp(a: Term, rate: Term, s: Term) -> Theorem:
    said = between(a, multiply(s, exp(scale(rate, -1))))
    return by_arithmetic(implies(near(multiply(a, exp(rate)), finite(ZERO), s), said))


def _alternating(at: Finder, term: Term, step: Step) -> Limit | None:
    """Leibniz's test. Halfway between two partial sums, the steps are half those of the sizes."""
    signs = [each for each in atoms(step[0]) if each.op == "power" and each.args[0] is constant(-1)]
    size = substitute(step[0], dict.fromkeys(signs, ONE))
    small = at.limit(size) if len(signs) == 1 and multiply(signs[0], size) is step[0] else None
    if small is None or (small := at.tidied(small)).target != finite(ZERO):
        return None
    [sign], following = signs, shifted(size, at.x, 1)
    flips = at.show(both(between(sign, ONE), equal(shifted(sign, at.x, 1), scale(sign, -1))), *_of_sign(at, sign))
    for way in (1, -1) if flips else ():
        fall = scale(subtract(size, following), way)
        if flips and (falls := at.holds(at_least(fall))) and (last := at.finite_limit(step[0])):
            short = detach(_half_steps(sign, shifted(sign, at.x, 1), size, following, constant(way)), flips, falls)
            reasons = [step[1], short, at.within(small, ONE)]
            middle = at.dominated(add(term, scale(step[0], HALF)), scale(size, -way), ONE, reasons)
            return at.combined(lambda one, other: subtract(one, scale(other, HALF)), middle, last)
    return None


def _of_sign(at: Finder, sign: Term) -> list[Theorem]:
    return [rules.power_sum(sign.args[0], sign.args[1], ONE), rules.power_law(*sign.args), rules.abs_law(sign)]


@law
def _half_steps(sign: Term, other: Term, size: Term, following: Term, way: Term) -> Theorem:
    fall = multiply(subtract(size, following), way)
    given = both(between(sign, ONE), equal(other, scale(sign, -1)), at_least(fall), equal(multiply(way, way), ONE))
    return by_arithmetic(implies(given, between(add(multiply(sign, size), multiply(other, following)), fall)))


def _majorants(at: Finder, term: Term, step: Term) -> Iterator[tuple[Term, list[Theorem]]]:
    """Series whose terms may be the larger, each with what may show it."""
    low = next((each.range.low for each in series_in(at, term)), ZERO)

    def summing(size: Term) -> Term:
        return total([Range(at.index, low, at.x)], substitute(size, {at.x: subtract(at.index, ONE)}))

    parts = list(by_moving_part(step, at.x).items())
    if len(parts) == 1 and (bound := bounded_by(at, parts[0][0])) and parts[0][1] is ONE:
        yield summing(bound[0]), [bound[1]]
    yield from ((summing(each.value), [each.reason]) for each in bounds_of(at, step) if each.way > 0)
    known = [each.whole for each in known_series(at, term) if each.whole is not term]
    helps = [at.within(each, ONE) for each in at.remembered(stated, step) or () if not each.way]
    for whole in unique([*known, add(*known)]) if known else ():
        yield whole, helps
        if not series_in(at, term):  # its step is the term that the series has just added
            yield shifted(whole, at.x, -1), helps
        own = step_of(at, whole)
        factor = own and len(parts) == 1 and own[0].op != "add" and divide(parts[0][0], own[0])
        if factor and (bound := _fixed_bound(at, factor)):
            yield multiply(whole, bound[0]), [bound[1]]


def _fixed_bound(at: Finder, term: Term) -> tuple[Term, Theorem] | None:
    if found := at.finite_limit(term):
        size = add(absolute(found.value), ONE)
        return size, at.search.obvious(between(term, size), *parts_of([at.within(found, ONE), abs_bounds(found.value)]))
    bound = bounded_by(at, term)
    return bound if bound and at.x not in bound[0].free else None


def _against_a_series(at: Finder, term: Term, step: Step) -> Limit | None:
    for rising, helps in _majorants(at, term, step[0]) if moving_calls(step[0], at.x) else ():
        room = step_of(at, rising)
        found = room and at.finite_limit(rising)
        if room and found and (short := shown_with_facts(at, [between(step[0], room[0])], *helps)):
            return at.dominated(term, rising, add(found.value, ONE), [step[1], room[1], short, at.within(found, ONE)])
    return None


def _monotone(at: Finder, term: Term, step: Step) -> Limit | None:
    if not moving_calls(step[0], at.x):
        return None
    bounds = [(each.way, each.value) for each in bounds_of(at, term) if at.x not in each.value.free]
    for way, bound in unique([*bounds, *([] if series_in(at, term) else [(-1, ZERO)])]):
        said = [at_least(scale(subtract(bound, term), way)), at_least(scale(step[0], way))]
        if proof := shown_with_facts(at, said, *comparisons(at, term)):
            return at.dominated(term, scale(term, way), scale(bound, way), [step[1], proof])
    return None


def _contracting(at: Finder, term: Term, step: Step) -> Limit | None:
    """Banach's argument: steps that shrink by a factor have a bounded sum."""
    size = absolute(step[0])
    for rate in rates(at) if term.op == "apply" and len(term.args) == 2 else ():
        shrinks = at.show(at_least(multiply(rate, size), shifted(size, at.x, 1)), work=4 * SIDE_WORK)
        if shrinks and (below_one := at.show(greater(ONE, rate))):
            law_ = _room_to_spare(size, shifted(size, at.x, 1), rate)
            sign = at.search.obvious(at_least(size), abs_bounds(step[0]))
            rising = scale(multiply(size, reciprocal(subtract(ONE, rate))), -1)
            return at.dominated(term, rising, ZERO, [detach(law_, shrinks, below_one, sign), abs_bounds(step[0])])
    return None


@law
def _room_to_spare(size: Term, following: Term, rate: Term) -> Theorem:
    inverse = reciprocal(subtract(ONE, rate))
    said = both(at_least(multiply(size, inverse)), at_least(multiply(subtract(size, following), inverse), size))
    given = both(at_least(multiply(rate, size), following), greater(ONE, rate), at_least(size))
    return by_arithmetic(implies(given, said), rules.reciprocal_law(subtract(ONE, rate)))
