"""A number that is only known to lie between two others. Each operation encloses all its possible results."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from mpmath.libmp import to_rational

from verify.refute.numbers import enclosure, scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import MOST_BITS, Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_rational

PRECISION = 96  # bits: a point may lie very near an end
CONTEXT = enclosure.context_at(PRECISION)
HUGE = enclosure.LARGEST_EXP_ARGUMENT


class Interval(Quantity):
    rank = 2
    STEPS = 10  # the price of one operation

    def __init__(self, range_: Any) -> None:
        self.range = range_  # mpmath's

    @staticmethod
    def of(number: Scalar) -> Interval:
        if isinstance(number, Interval):
            return number
        if is_rational(number) or isinstance(number, Irrational):
            return Interval(enclosure.interval_of(number, PRECISION))
        raise Undecided("an integral with no exact value depends on a number that is not fixed")

    @property
    def width(self) -> float:
        return float(self.range.delta.b)

    @property
    def size(self) -> float:
        return float(abs(self.range).b)

    @property
    def least(self) -> Fraction:
        return _exactly(self.range._mpi_[0])

    @property
    def greatest(self) -> Fraction:
        return _exactly(self.range._mpi_[1])

    def hull(self, other: Scalar) -> Interval:
        own, more = self.range, Interval.of(other).range
        return Interval(CONTEXT.mpf([min(own.a, more.a), max(own.b, more.b)]))

    def halves(self) -> list[Interval]:
        low, high = self.range.a, self.range.b
        if low == -CONTEXT.inf:
            middle = CONTEXT.mpf(0) if high == CONTEXT.inf else (high - 1 - abs(high)).a
        else:
            middle = (low + 1 + abs(low)).b if high == CONTEXT.inf else self.range.mid.a
        return [Interval(CONTEXT.mpf(ends)) for ends in ([low, middle], [middle, high])]

    def plus(self, other: Scalar) -> Interval:
        return Interval(self.range + Interval.of(other).range)

    def times(self, other: Scalar) -> Interval:
        return self if type(other) is int and other == 1 else Interval(self.range * Interval.of(other).range)

    def raised(self, exponent: Rational) -> Interval:
        if exponent.denominator != 1:
            return self.log().times(exponent).exp()
        if exponent < 0:
            self.sign()
        return Interval(self.range ** int(exponent))

    def exp(self) -> Interval:
        def of_end(end: Any) -> Any:
            if abs(end) < HUGE:
                return enclosure.widened(CONTEXT.exp(end), PRECISION)
            return CONTEXT.mpf([HUGE, CONTEXT.inf]) if end > 0 else CONTEXT.mpf([0, CONTEXT.ldexp(1, -HUGE).b])

        return Interval(CONTEXT.mpf([of_end(self.range.a).a, of_end(self.range.b).b]))

    def log(self) -> Interval:
        if self.sign() < 0:
            raise Undecided("an interval is not positive")
        return Interval(enclosure.widened(CONTEXT.log(self.range), PRECISION))

    def through(self, function: scalars.Special) -> Interval:
        return Interval(enclosure.widened(function.enclosed(CONTEXT, self.range), PRECISION))

    def sign(self) -> int:
        if self.range.a > 0 or self.range.b < 0:
            return 1 if self.range.a > 0 else -1
        raise Undecided("an interval holds 0")


def _exactly(end: Any) -> Fraction:
    _, digits, exponent, _ = end
    if (exponent and not digits) or abs(exponent) > MOST_BITS:  # mpmath's infinities have no digits
        raise Undecided("an interval is too wide")
    return Fraction(*map(int, to_rational(end)))


def between(low: Scalar, high: Scalar) -> Interval:
    """Either may be a float infinity."""
    ends = [CONTEXT.mpf(end) if type(end) is float else Interval.of(end).range for end in (low, high)]
    return Interval(CONTEXT.mpf([ends[0].a, ends[1].b]))
