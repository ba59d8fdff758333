"""A number that depends on t, for all t from some start on. The evaluator computes with it as with any other.

A sign is given only if it holds throughout, so `abs`, `max` and `if` need no rules of their own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from verify.fuel import Fuel
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, parts
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought, is_rational, tidy
from verify.refute.numbers.scalars import HALF
from verify.theories.integrals.numeric.growth import FLAT, POWER, Growth, Scale, power_of_t, trend
from verify.theories.integrals.numeric.intervals import Interval, between
from verify.theories.trigonometry.model import pi

STEPS_FOR_A_TERM = 25
Terms = list[tuple[Scale, Scalar]]
Function = Callable[[Scalar], Scalar]


class Periodic(Undecided):
    """The integers must be taken in classes, by their remainders modulo a multiple of the present period."""

    def __init__(self, multiple: int) -> None:
        super().__init__("a term has too long a period")
        self.multiple = multiple


@dataclass(eq=False)
class Run:
    """Where t runs. With a phase, only through those t at which the first growing angle has that phase."""

    fuel: Fuel
    start: int
    degree: int  # of the remainder in Taylor's theorem
    is_whole: bool
    phase: Scalar = None
    angle: Terms | None = None

    @property
    def variable(self) -> Far:
        return Far(self, [(power_of_t(1), 1)])


def degree_of(scale: Scale) -> int | None:
    """If it is a natural power of t."""
    weights = dict(scale)
    degree = weights.pop(POWER, 0)
    return int(degree) if not weights and is_rational(degree) and degree >= 0 and degree % 1 == 0 else None


def _slope_of(function: Function, depth: int) -> Function:
    return lambda x: parts(function(Dual(depth, x, {0: 1})), depth)[1].get(0, 0)


class Far(Growth):
    rank = 5  # so that it sees any other Growth that it meets, whose t is another

    def __init__(self, run: Run, terms: Iterable[tuple[Scale, Scalar]]) -> None:
        terms = list(terms)
        run.fuel.charge(STEPS_FOR_A_TERM * len(terms))
        run.fuel.spend()
        super().__init__(run.start, terms)
        self.run = run

    def _like(self, terms: Iterable[tuple[Scale, Scalar]]) -> Far:
        return Far(self.run, terms)

    def _terms(self, number: Scalar) -> Terms:
        if isinstance(number, Growth) and not (isinstance(number, Far) and number.run is self.run):
            raise Undecided("two limits meet")
        return super()._terms(number)

    @property
    def constant(self) -> Scalar:
        return dict(self.terms).get(FLAT, 0)

    @property
    def growing(self) -> Terms:
        return [term for term in self.terms if trend(term[0]) > 0]

    def without(self, terms: Terms) -> Far:
        return self._like(term for term in self.terms if term[0] not in dict(terms))

    def sign(self) -> int:
        if len(self.terms) <= 1:
            return scalars.sign(self.terms[0][1]) if self.terms else 0
        self.run.fuel.charge(2 * STEPS_FOR_A_TERM * len(self.terms))
        return self.as_one_term()[1].sign()

    def times(self, other: Scalar) -> Growth:
        return self._like([]) if is_nought(other) else super().times(other)

    def raised(self, exponent: Rational) -> Scalar:
        return super().raised(exponent) if self.terms else 0

    def _through(self, function: Function, slope: Function) -> Far:
        """Of one that is bounded, by Taylor's theorem."""
        small = self.without([(FLAT, 0)])
        total, power = self._like([(FLAT, function(self.constant))]), self._like([(FLAT, 1)])
        if not small.terms:
            return total
        way = small.values().hull(0) + self.constant
        for order in range(1, self.run.degree + 1):
            self.run.fuel.charge(STEPS_FOR_A_TERM * 3**order)
            function, power = _slope_of(function, self.run.degree - order + 1), power * small * Fraction(1, order)
            total = total + power * function(way if order == self.run.degree else self.constant)
        return total

    # As an integer.

    def _require_multiples(self, terms: Terms, unit: Scalar) -> None:
        """That each term is an integer times the unit."""
        shares = [scalars.divide(weight, unit) for _, weight in terms]
        if not self.run.is_whole or not all(map(is_rational, shares)) or None in [degree_of(s) for s, _ in terms]:
            raise Undecided("a number may or may not be an integer")
        if (multiple := math.lcm(*[share.denominator for share in shares])) > 1:
            raise Periodic(multiple)

    def is_integer(self) -> bool:
        self._require_multiples(self.terms, 1)
        return True

    def as_exponent(self, base: Scalar) -> Scalar:
        if (sign := scalars.sign(base)) == 0:
            return int(self.sign() == 0)
        if sign < 0:
            self.is_integer()
            self._require_multiples(self.growing, 2)
        return scalars.exp(self * scalars.log(base * sign)) * (sign if sign > 0 or self.constant % 2 else 1)

    def floor(self) -> Scalar:
        rest = self.without(self.growing)
        try:
            if self.growing:
                self._require_multiples(self.growing, 1)
        except Periodic:
            raise
        except Undecided:
            return self + between(-1, 0)
        below = scalars.floor(rest.constant)
        below -= (rest - below).sign() < 0
        if (rest - below).sign() < 0 or (rest - below - 1).sign() >= 0:
            raise Undecided("a rounded number does not settle")
        return self._like([*self.growing, (FLAT, below)])

    # The theories' functions.

    def through(self, function: scalars.Special) -> Growth:
        if not self.growing:
            return self._through(function, function.slope)
        if function.name == "Gamma":  # Stirling's formula
            rest = self.raised(-1) * between(0, Fraction(1, 12)) + scalars.log(2 * pi()) * HALF
            return scalars.exp(self.log() * (self - HALF) - self + rest)
        if function.name == "arctan":
            return pi() * HALF * self.sign() - function(self.raised(-1))
        if function.name in ("sin", "cos") and (angle := self._without_turns()) is not None:
            return angle._through(function, function.slope)
        return super().through(function)

    def _without_turns(self) -> Far | None:
        turns, run = self.growing, self.run
        if any(isinstance(weight, Quantity) and weight.rank >= Interval.rank for _, weight in turns):
            return None
        if run.is_whole:
            if not all(is_rational(scalars.divide(weight, pi())) for _, weight in turns):
                return None
            self._require_multiples(turns, 2 * pi())
            return self.without(turns)
        # An angle that is continuous and grows without bound has each phase again and again.
        run.angle = run.angle or turns
        return self.without(turns) + run.phase if run.phase is not None and run.angle == turns else None

    def limit(self) -> Scalar | None:
        """None if it grows without bound."""
        if not self.terms:
            return 0
        exact = not isinstance(self.constant, Interval)
        rest = self.without([(FLAT, 0)]) if exact else self
        scale, size = rest.as_one_term()
        if trend(scale) > 0 and size.sign():
            return None
        if rest.terms and not (trend(scale) < 0 and math.isfinite(size.size)):
            raise Undecided("a term is not known to settle")
        return tidy(self.constant) if is_rational(self.constant) else self.constant
