"""The interface of every number that is not a Python number."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from verify.refute.numbers.limits import MOST_BITS, Undecided

Rational = int | Fraction
# An int, a Fraction, a float or a Quantity. They mix freely under `+`, `-` and `*`, which no union type can say.
Scalar = Any


class Quantity:
    """Where two kinds meet in a sum or product, the one of higher `rank` treats the other as a constant."""

    rank: float

    def plus(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def times(self, other: Scalar) -> Scalar:
        raise NotImplementedError

    def raised(self, exponent: Rational) -> Scalar:
        """The caller has checked that the power is defined; likewise for `log`."""
        raise NotImplementedError

    def exp(self) -> Scalar:
        raise NotImplementedError

    def log(self) -> Scalar:
        raise NotImplementedError

    def through(self, function: Any) -> Scalar:
        """The value of a Special here."""
        raise Undecided(f"this kind of number has no `{function.name}`")

    def floor(self) -> Scalar:
        raise Undecided("this kind of number cannot be rounded")

    def is_integer(self) -> bool:
        raise Undecided("a number may or may not be an integer")

    def as_exponent(self, base: Scalar) -> Scalar:
        """The power of the base, where this is an integer by type."""
        raise Undecided("a size, index or exponent has no definite value")

    def sign(self) -> int:
        raise NotImplementedError

    def __add__(self, other: Scalar) -> Scalar:
        return other.plus(self) if isinstance(other, Quantity) and other.rank > self.rank else self.plus(other)

    def __mul__(self, other: Scalar) -> Scalar:
        return other.times(self) if isinstance(other, Quantity) and other.rank > self.rank else self.times(other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Scalar:
        return self.times(-1)

    def __sub__(self, other: Scalar) -> Scalar:
        return self + -other

    def __rsub__(self, other: Scalar) -> Scalar:
        return -self + other


def is_rational(number: Scalar) -> bool:
    return type(number) is int or type(number) is Fraction


def is_nought(number: Scalar) -> bool:
    """Whether the number is zero on its face. A Quantity can be zero without showing it."""
    return not isinstance(number, Quantity) and number == 0


def bits(number: Rational) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def tidy(number: Rational) -> Rational:
    """Whole numbers are kept as ints, which are far faster than Fractions."""
    return number.numerator if number.denominator == 1 else number


def whole_power(base: Rational, exponent: int) -> Rational:
    if (bits(base) - 1) * abs(exponent) > MOST_BITS:
        raise Undecided("a number is too large")
    return base**exponent if exponent >= 0 else tidy(Fraction(base) ** exponent)


def repeated_product(base: Scalar, count: int) -> Scalar:
    if count.bit_length() > 20:
        raise Undecided("an exponent is too large")
    if count <= 1:
        return base if count else 1
    half = repeated_product(base, count // 2)
    return half * half * base if count % 2 else half * half
