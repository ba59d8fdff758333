"""Their values: exact at integers, and else enclosed in intervals."""

from __future__ import annotations

import math
from typing import Any

from verify.language.tree.expressions import Expr
from verify.language.tree.signs import least_sign
from verify.refute.evaluation.models import Model, smooth
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Scalar, is_rational
from verify.refute.numbers.scalars import HALF, Special, as_integer, divide, power
from verify.theories.trigonometry.model import pi

LARGEST = 5000  # whose factorial is worked out


def _small(number: Scalar) -> int:
    if (whole := as_integer(number)) > LARGEST:
        raise Undecided("a number is too large")
    return whole


def _natural(at: Terms, term: Expr, number: Scalar) -> int:
    at.require(as_integer(number) >= 0, term, "{0} >= 0", term.args[0], value=number)
    at.fuel.spend(_small(number))
    return _small(number)


def _is_large(number: Scalar) -> bool:
    """Whether it is a positive integer with no definite value, as in a limit."""
    return isinstance(number, Quantity) and number.is_integer() and number.sign() > 0


def _factorial(at: Terms, term: Expr, env: Environment) -> Scalar:
    [number] = at.arguments(term, env)
    if _is_large(number):
        return GAMMA(number + 1)
    return math.prod(range(1, _natural(at, term, number) + 1))


def _binomial(at: Terms, term: Expr, env: Environment) -> Scalar:
    above, below = at.arguments(term, env)
    if _is_large(above) and is_rational(below) and below >= 0:
        return math.prod(divide(above - each, each + 1) for each in range(_small(below)))
    n, k = _natural(at, term, above), as_integer(below)
    return math.prod(range(n - k + 1, n + 1)) // math.prod(range(1, k + 1)) if 0 <= k <= n else 0


def _no_slope(number: Scalar) -> Scalar:
    raise Undecided("the derivative of `Gamma` has no name")


def _enclosed(context: Any, interval: Any) -> Any:
    if not (interval.a > 0 and interval.b < LARGEST):
        raise Undecided("`Gamma` is not worked out there")
    return context.gamma(interval)


def _simpler(x: Scalar) -> Scalar | None:
    """By the recurrence, from a fraction up to 1."""
    if not is_rational(x) or x <= 1:
        return 1 if x == 1 else power(pi(), HALF) if x == HALF else None
    steps = _small(math.ceil(x)) - 1
    return math.prod(x - step for step in range(1, steps + 1)) * GAMMA(x - steps)


GAMMA: Special = Special(
    name="Gamma",
    exactly=_simpler,
    enclosed=_enclosed,
    in_floats=math.gamma,
    slope=_no_slope,
)


def _gamma(at: Terms, term: Expr, env: Environment) -> Scalar:
    [number] = at.arguments(term, env)
    at.require(at.less(0, number), term, "{0} > 0", term.args[0], value=number)
    return GAMMA(at.inexact(number))


def _is_plainly_natural(term: Expr) -> bool:
    return least_sign(term.args[0]) >= 0


MODELS = {
    "factorial": Model(value=_factorial, is_plainly_defined=_is_plainly_natural, smoothness=smooth, counts=True),
    "binomial": Model(value=_binomial, is_plainly_defined=_is_plainly_natural, smoothness=smooth, counts=True),
    "Gamma": Model(
        value=_gamma,
        is_plainly_defined=lambda term: least_sign(term.args[0]) > 0,
        smoothness=smooth,
    ),
}
