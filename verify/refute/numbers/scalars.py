"""Arithmetic and logic that work alike on fractions, floats and every Quantity."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from verify.refute.numbers.irrational import rational_exp, rational_log, rational_power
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
