"""Numbers that carry their derivatives."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from fractions import Fraction

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought, repeated_product

SERIES_ORDER = 5
MOST_SERIES_TERMS = 40


class Kink(Undecided):
    """The chain rule does not apply here. The expression may be differentiable all the same."""


class Dual(Quantity):
    """A value and its partial derivatives. `depth` tells nested derivatives apart.

    A Dual with no slopes is still not a constant: think of `x^2` at 0.
    """

    def __init__(self, depth: int, value: Scalar, slopes: dict[Hashable, Scalar]) -> None:
        self.depth = depth
        self.rank = 10 + depth
        self.value = value
        self.slopes = slopes

    def plus(self, other: Scalar) -> Scalar:
        value, slopes = parts(other, self.depth)
        return Dual(self.depth, self.value + value, _merged(self.slopes, slopes))

    def times(self, other: Scalar) -> Scalar:
        value, slopes = parts(other, self.depth)
        return Dual(self.depth, self.value * value, _merged(_scaled(self.slopes, value), _scaled(slopes, self.value)))

    def raised(self, exponent: Rational) -> Scalar:
        return self._chain(scalars.power(self.value, exponent), exponent * scalars.power(self.value, exponent - 1))

    def exp(self) -> Scalar:
        value = scalars.exp(self.value)
        return self._chain(value, value)

    def log(self) -> Scalar:
        return self._chain(scalars.log(self.value), scalars.power(self.value, -1))

    def through(self, function: scalars.Special) -> Scalar:
        return self._chain(function(self.value), function.slope(self.value))

    def sign(self) -> int:
        sign = scalars.sign(self.value)
        if sign == 0:
            raise Kink("the sign may change at this very point")
        return sign

    def _chain(self, value: Scalar, derivative: Scalar) -> Dual:
        return Dual(self.depth, value, _scaled(self.slopes, derivative))


def parts(number: Scalar, depth: int) -> tuple[Scalar, dict[Hashable, Scalar]]:
    """The value and the slopes of a number, in the variables of this depth."""
    return (number.value, number.slopes) if isinstance(number, Dual) and number.depth == depth else (number, {})


def standard_part(number: Scalar) -> Scalar:
    while isinstance(number, Dual):
        number = number.value
    return number


def _scaled(slopes: dict[Hashable, Scalar], factor: Scalar) -> dict[Hashable, Scalar]:
    return {} if is_nought(factor) else {key: slope * factor for key, slope in slopes.items()}


def _merged(first: dict[Hashable, Scalar], second: dict[Hashable, Scalar]) -> dict[Hashable, Scalar]:
    if not first or not second:
        return first or second
    merged = dict(first)
    for key, slope in second.items():
        merged[key] = merged[key] + slope if key in merged else slope
    return merged


class Series(Quantity):
    """A function of t for all small t > 0: a sum of rational powers of t, up to an error of the order t^`order`.

    Its sign is that of its first term, so `abs`, `max` and `if` need no rules of their own.
    """

    rank = 3

    def __init__(self, terms: dict[Rational, Scalar], order: float | Fraction = math.inf) -> None:
        kept = {power: value for power, value in terms.items() if power < order and scalars.sign(value)}
        self.order = min([order, *(power for power in kept if power >= SERIES_ORDER)])
        self.terms = {power: kept[power] for power in sorted(kept) if power < self.order}
        if len(self.terms) > MOST_SERIES_TERMS:
            raise Undecided("a series has too many terms")

    @staticmethod
    def of(number: Scalar) -> Series:
        return number if isinstance(number, Series) else Series({0: number})

    @property
    def lowest(self) -> float | Fraction:
        return next(iter(self.terms), self.order)

    def plus(self, other: Scalar) -> Series:
        other = Series.of(other)
        terms = dict(self.terms)
        for power, value in other.terms.items():
            terms[power] = terms.get(power, 0) + value
        return Series(terms, min(self.order, other.order))

    def times(self, other: Scalar) -> Series:
        other = Series.of(other)
        terms: dict[Rational, Scalar] = {}
        for power, value in self.terms.items():
            for other_power, other_value in other.terms.items():
                terms[power + other_power] = terms.get(power + other_power, 0) + value * other_value
        return Series(terms, min(self.order + other.lowest, other.order + self.lowest))

    def raised(self, exponent: Rational) -> Scalar:
        if exponent.denominator == 1 and exponent >= 0:
            return repeated_product(self, int(exponent))
        if self.sign() == 0:
            return 0
        power, value, rest = self._factored()
        binomial = rest._expand(lambda k: Fraction(math.prod(exponent - i for i in range(k))) / math.factorial(k))
        return binomial * Series({power * exponent: scalars.power(value, exponent)})

    def exp(self) -> Scalar:
        constant = self.terms.get(0, 0)
        return self.plus(-constant)._expand(lambda k: Fraction(1, math.factorial(k))) * scalars.exp(constant)

    def log(self) -> Scalar:
        power, value, rest = self._factored()
        if power != 0:
            raise Undecided("a log has no series here")
        return rest._expand(lambda k: Fraction(-((-1) ** k), k) if k else 0) + scalars.log(value)

    def through(self, function: scalars.Special) -> Scalar:
        """To the first order, which settles a derivative."""
        constant, rest = self._around_its_limit()
        return rest.times(function.slope(constant)).plus(Series({0: function(constant)}, 2 * rest.lowest))

    def floor(self) -> Scalar:
        below = scalars.floor(self._around_its_limit()[0])
        return below - (self.plus(-below).sign() < 0)

    def _around_its_limit(self) -> tuple[Scalar, Series]:
        constant = self.terms.get(0, 0)
        if not (rest := self.plus(-constant)).lowest > 0:
            raise Undecided("a function has no series here")
        return constant, rest

    def sign(self) -> int:
        if self.terms:
            return scalars.sign(next(iter(self.terms.values())))
        if self.order < math.inf:
            raise Undecided("a series vanishes as far as it is known")
        return 0

    def _factored(self) -> tuple[Rational, Scalar, Series]:
        """The series as value * t^power * (1 + rest)."""
        power, value = next(iter(self.terms.items()))
        return power, value, self.times(Series({-power: scalars.power(value, -1)})).plus(-1)

    def _expand(self, coefficient: Callable[[int], Rational]) -> Series:
        """The power series with these coefficients, at this series, which must tend to 0."""
        if not self.lowest > 0:
            raise Undecided("a function has no series here")
        total, term = Series({}), Series({0: 1})
        for k in range(SERIES_ORDER):
            total, term = total.plus(term.times(coefficient(k))), term.times(self)
        return total.plus(Series({}, term.lowest))
