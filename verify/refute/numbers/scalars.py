"""Arithmetic and logic that work alike on fractions, floats and every Quantity."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.refute.numbers.irrational import Irrational, called, rational_exp, rational_log, rational_power
from verify.refute.numbers.limits import MOST_BITS, Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, bits, is_rational, tidy

HALF = Fraction(1, 2)
# A bool, or an object with `&`, `|` and `~`: a formula for z3, or how nearly a statement holds.
Logical = Any


def power(base: Scalar, exponent: Rational) -> Scalar:
    if exponent == 0:
        return 1
    if exponent == 1:
        return base
    if isinstance(base, Quantity):
        return base.raised(exponent)
    return math.pow(base, exponent) if type(base) is float else rational_power(base, exponent)


def divide(numerator: Scalar, denominator: Scalar) -> Scalar:
    if is_rational(numerator) and is_rational(denominator):
        return tidy(Fraction(numerator, denominator))
    return numerator * power(denominator, -1)


def exp(number: Scalar) -> Scalar:
    if isinstance(number, Quantity):
        return number.exp()
    return math.exp(number) if type(number) is float else rational_exp(number)


def log(number: Scalar) -> Scalar:
    if isinstance(number, Quantity):
        return number.log()
    return math.log(number) if type(number) is float else rational_log(number)


@dataclass(frozen=True, eq=False, kw_only=True)
class Special:
    """A function of one number that is smooth wherever it is defined, and is not made of roots, `exp` and `log`."""

    name: str  # of its operator
    exactly: Callable[[Scalar], Scalar | None]  # at a fraction or an Irrational, where there is a simpler form
    enclosed: Callable[[Any, Any], Any]  # given mpmath's interval context and an interval
    in_floats: Callable[[float], float]
    slope: Callable[[Scalar], Scalar]
    is_a_constant: bool = False  # its argument only tells it from others of its name

    def __call__(self, number: Scalar) -> Scalar:
        if type(number) is float:
            return self.in_floats(number)
        if (is_rational(number) or isinstance(number, Irrational)) and (simpler := self.exactly(number)) is not None:
            return simpler
        return called(self, number) if is_rational(number) else number.through(self)


def floor(number: Scalar) -> Scalar:
    return number.floor() if isinstance(number, Quantity) else math.floor(number)


def sign(number: Scalar) -> int:
    return number.sign() if isinstance(number, Quantity) else (number > 0) - (number < 0)


def within_limits(number: Scalar) -> Scalar:
    if is_rational(number) and bits(number) > MOST_BITS:
        raise Undecided("a number is too large")
    return number


def as_integer(number: Scalar) -> int:
    if not is_rational(number) or number.denominator != 1:
        raise Undecided("a size, index or exponent has no definite value")
    return int(number)


def negation(truth: Logical) -> Logical:
    return not truth if isinstance(truth, bool) else ~truth


def both(first: Logical, second: Logical) -> Logical:
    if first is False or second is False:
        return False
    if first is True or second is True:
        return second if first is True else first
    return first & second


def either(first: Logical, second: Logical) -> Logical:
    if first is True or second is True:
        return True
    if first is False or second is False:
        return second if first is False else first
    return first | second
