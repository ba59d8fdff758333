"""The few limits that come straight from the definition: of `exp` and `log` at their ends."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, constant, exp, log, multiply, reciprocal, scale, subtract
from verify.kernel.formulas import at_least, both, equal, greater, implies, indicator, negate
from verify.kernel.integrals import End
from verify.kernel.limits import INFINITY, MINUS_INFINITY, finite, near
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.signs import Sign
from verify.prove.terms.derived import detach, restate, split
from verify.theories.exp_log.lemmas import exp_increasing, exp_log, exp_tangent
from verify.theories.limits.nearby import Limit, Nearby

HALF = Fraction(1, 2)


@law
def _small_exp(a: Term, margin: Term) -> Theorem:
    said = implies(both(greater(margin), greater(scale(a, -1), reciprocal(margin))), near(exp(a), finite(ZERO), margin))
    return by_arithmetic(said, rules.reciprocal_law(margin), exp_tangent(scale(a, -1), ZERO))


@law
def _small_or_flat_exp(rate: Term, a: Term, margin: Term) -> Theorem:
    power, inverse = multiply(rate, a), reciprocal(margin)
    far = greater(a, scale(multiply(inverse, reciprocal(rate)), -1))
    close = near(exp(power), finite(indicator(at_least(rate))), margin)
    reasons = _small_exp(power, margin), exp_increasing(power, ZERO), rules.reciprocal_law(rate)
    return by_arithmetic(implies(both(greater(margin), at_least(ZERO, rate), far), close), *reasons)


@law
def _large_product(lead: Term, factor: Term, a: Term, margin: Term) -> Theorem:
    large = greater(a, scale(multiply(margin, reciprocal(lead)), 2))
    conditions = both(greater(lead), greater(margin), greater(factor, scale(lead, HALF)), large)
    said = implies(conditions, greater(multiply(factor, exp(a)), margin))
    return by_arithmetic(said, rules.reciprocal_law(lead), exp_tangent(a, ZERO))


@law
def log_against(a: Term, level: Term) -> Theorem:
    above, below = greater(a, exp(level)), both(greater(a), greater(exp(level), a))
    said = both(implies(above, greater(log(a), level)), implies(below, greater(level, log(a))))
    return by_arithmetic(said, exp_log(a), exp_increasing(log(a), level))


@law
def log_below_half(a: Term) -> Theorem:
    reasons = exp_log(a), rules.exp_series(log(a), 2)
    return by_arithmetic(implies(greater(a), at_least(scale(a, HALF), log(a))), *reasons)


def exp_of_falling(at: Nearby, falling: Limit) -> Limit:
    def reasons(margin: Term, positive: Theorem) -> list[Theorem]:
        return [detach(_small_exp(falling.body, margin), at.within(falling, reciprocal(margin)), positive)]

    return at.by_definition(exp(falling.body), finite(ZERO), reasons)


def exp_of_falling_or_zero(at: Nearby, rate: Term, not_positive: Theorem, rising: Limit) -> Limit:
    def reasons(margin: Term, positive: Theorem) -> list[Theorem]:
        far = at.within(rising, scale(multiply(reciprocal(margin), reciprocal(rate)), -1))
        return [_small_or_flat_exp(rate, rising.body, margin), far, not_positive]

    return at.by_definition(exp(multiply(rate, rising.body)), finite(indicator(at_least(rate))), reasons)


def away_from_zero(at: Nearby, limit: Limit, sign: Sign) -> Theorem:
    """The body is on the side of its limit, by more than half of that."""
    return at.within(limit, scale(sign.size, HALF), sign.theorem)


def times_exp_of_rising(at: Nearby, factor: Limit, sign: Sign, rising: Limit) -> Limit:
    size = scale(factor.body, sign.direction)

    def reasons(margin: Term, _: Theorem) -> list[Theorem]:
        large = at.within(rising, scale(multiply(margin, reciprocal(sign.size)), 2))
        law_ = _large_product(sign.size, size, rising.body, margin)
        return [law_, large, sign.theorem, away_from_zero(at, factor, sign)]

    return at.by_definition(multiply(factor.body, exp(rising.body)), End(constant(sign.direction), ZERO), reasons)


def log_of_rising(at: Nearby, rising: Limit) -> Limit:
    def reasons(margin: Term, _: Theorem) -> list[Theorem]:
        return [log_against(rising.body, margin), at.within(rising, exp(margin))]

    return at.by_definition(log(rising.body), INFINITY, reasons)


def log_less_itself(at: Nearby, rising: Limit) -> Limit:
    def reasons(margin: Term, _: Theorem) -> list[Theorem]:
        return [log_below_half(rising.body), at.within(rising, scale(margin, 2))]

    return at.by_definition(subtract(log(rising.body), rising.body), MINUS_INFINITY, reasons)


def one_against_its_log(at: Nearby, rising: Limit) -> Limit:
    """That the body times exp(-log(body)) tends to 1, since it is 1."""
    same = detach(exp_log(rising.body), at.within(rising, ZERO))
    body = multiply(rising.body, exp(scale(log(rising.body), -1)))
    is_one = restate(equal(body, ONE), rules.times_zero(same, exp(scale(log(rising.body), -1))))
    return at.like(body, by=[is_one], target=finite(ONE))


def divided(at: Nearby, multiple: Limit, factor: Term, body: Term) -> Limit | None:
    """From the limit of a fixed multiple of the body."""
    nonzero = at.show(negate(equal(factor)))
    found = nonzero and at.combined(lambda own: multiply(own, reciprocal(factor)), multiple)
    if not (nonzero and found) or found.body is body:
        return found or None
    cancels = restate(equal(multiply(factor, reciprocal(factor)), ONE), rules.reciprocal_law(factor), nonzero)
    return at.tidied(at.like(body, found, by=[rules.times_zero(cancels, body)]))


@law
def _small_root(a: Term, margin: Term) -> Theorem:
    squared = multiply(margin, margin)
    said = implies(greater(squared, multiply(a, a)), near(a, finite(ZERO), margin))
    return by_arithmetic(implies(greater(margin), both(greater(squared), said)))


def root_of_small(at: Nearby, square: Limit, root: Term) -> Limit:
    def reasons(margin: Term, positive: Theorem) -> list[Theorem]:
        is_positive, said = split(detach(_small_root(root, margin), positive))
        return [said, at.within(square, multiply(margin, margin), is_positive)]

    return at.by_definition(root, finite(ZERO), reasons)
