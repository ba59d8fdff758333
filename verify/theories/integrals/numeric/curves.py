"""A number that depends on the variable of an integral, throughout an open interval on which it is smooth.

A curve is a sum of coefficients times products of factors. Where the evaluator asks for a sign that changes inside the
interval, `Cut` is raised, and each side is evaluated afresh. So `abs`, `max` and `if` need no rules of their own.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from verify.fuel import Fuel
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought, is_rational, repeated_product, tidy

MOST_TERMS = 400
STEPS_FOR_A_PRODUCT = 4  # of two terms


class Factor(NamedTuple):
    """The variable; a positive curve, as the base of any power; or a function of a curve."""

    kind: Literal["variable", "base", "exp", "log", "call"]
    argument: Any = None
    function: Any = None


VARIABLE = Factor("variable")
Powers = dict[Factor, Scalar]  # only a base has an exponent that is not natural, and there is at most one `exp`


@dataclass(frozen=True, eq=False)
class Piece:
    """An end is a Scalar, or a float infinity."""

    low: Scalar
    high: Scalar
    rank: float  # above that of every number that is constant here
    fuel: Fuel
    sign: Callable[[Curve], int]

    @property
    def variable(self) -> Curve:
        return Curve(self, [({VARIABLE: 1}, 1)])

    @property
    def middle(self) -> Scalar:
        if is_infinite(self.low):
            return 0 if is_infinite(self.high) else self.high - 1
        return self.low + 1 if is_infinite(self.high) else (self.low + self.high) * scalars.HALF

    def holds(self, point: Scalar) -> bool:
        return compare(self.low, point) < 0 and compare(point, self.high) < 0


class Cut(Exception):
    def __init__(self, piece: Piece, point: Scalar) -> None:
        self.piece, self.point = piece, point


def is_infinite(end: Scalar) -> bool:
    return type(end) is float and math.isinf(end)


def compare(first: Scalar, second: Scalar) -> int:
    if is_infinite(first) or is_infinite(second):
        first, second = (end if is_infinite(end) else 0 for end in (first, second))
        return int(first > second) - int(first < second)
    return 0 if first is second else scalars.sign(first - second)


def raised(base: Scalar, exponent: Scalar) -> Scalar:
    """The base is positive, unless the exponent is an integer."""
    return scalars.power(base, tidy(exponent)) if is_rational(exponent) else scalars.exp(exponent * scalars.log(base))


class Curve(Quantity):
    """It is never constant on its face."""

    def __init__(self, piece: Piece, terms: list[tuple[Powers, Scalar]]) -> None:
        self.piece, self.terms = piece, terms
        self.rank = piece.rank

    @cached_property
    def _identity(self) -> frozenset[object]:
        return frozenset((frozenset(powers.items()), weight) for powers, weight in self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and self.piece is other.piece and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def terms_of(self, number: Scalar) -> list[tuple[Powers, Scalar]]:
        if isinstance(number, Quantity) and number.rank == self.rank:
            if not isinstance(number, Curve) or number.piece is not self.piece:
                raise Undecided("two variables of integration meet")
            return number.terms
        return [] if is_nought(number) else [({}, number)]

    def of(self, terms: Iterable[tuple[Powers, Scalar]]) -> Scalar:
        """A sum of terms over the same interval."""
        merged: dict[object, tuple[Powers, Scalar]] = {}
        for powers, weight in terms:
            key = frozenset(powers.items())
            merged[key] = powers, merged[key][1] + weight if key in merged else weight
        kept = [(powers, tidy(c) if is_rational(c) else c) for powers, c in merged.values() if not is_nought(c)]
        if len(kept) > MOST_TERMS:
            raise Undecided("an integrand has too many terms")
        return Curve(self.piece, kept) if any(powers for powers, _ in kept) else kept[0][1] if kept else 0

    def product(self, powers: Iterable[tuple[Factor, Scalar]], weight: Scalar = 1) -> Scalar:
        """Joins the exponentials, and multiplies out natural powers of bases."""
        joined: Powers = {}
        exponent: Scalar = 0
        for factor, power in powers:
            if factor.kind == "exp":
                exponent = exponent + factor.argument * power
            else:
                joined[factor] = joined.get(factor, 0) + power
        kept: Powers = {} if is_nought(exponent) else {Factor("exp", exponent): 1}
        for factor, power in joined.items():
            if factor.kind == "base" and is_rational(power) and power.denominator == 1 and power > 0:
                weight = weight * repeated_product(factor.argument, int(power))
            elif not is_nought(power):
                kept[factor] = power
        own = self.of([(kept, 1)])
        return own * weight if isinstance(weight, Curve) and weight.piece is self.piece else self.of([(kept, weight)])

    def plus(self, other: Scalar) -> Scalar:
        return self.of([*self.terms, *self.terms_of(other)])

    def times(self, other: Scalar) -> Scalar:
        others = self.terms_of(other)
        self.piece.fuel.charge(STEPS_FOR_A_PRODUCT * len(self.terms) * len(others))
        self.piece.fuel.spend()
        products = (self.product([*a.items(), *b.items()], c * d) for a, c in self.terms for b, d in others)
        return self.of([term for each in products for term in self.terms_of(each)])

    def _as_bases(self) -> tuple[Scalar, list[tuple[Factor, Scalar]]]:
        """Its size, as a positive constant times powers of bases and an exponential."""
        if len(self.terms) > 1:
            whole, line = self * self.sign(), self.polynomial()
            size = line[1] * scalars.sign(line[1]) if line and len(line) == 2 else 1
            return size, [(Factor("base", whole * scalars.power(size, -1)), 1)]
        [(powers, weight)] = self.terms
        bases = []
        for factor, power in powers.items():
            own = self.of([({factor: 1}, 1)])
            bases.append((factor if factor.kind in ("base", "exp") else Factor("base", own * own.sign()), power))
        return weight * scalars.sign(weight), bases

    def raised(self, exponent: Rational) -> Scalar:
        if exponent.denominator == 1 and exponent >= 0:
            return repeated_product(self, int(exponent))
        if (sign := self.sign()) == 0:
            return 0
        size, bases = self._as_bases()
        weight = scalars.power(size, exponent) * (sign if exponent % 2 else 1)
        return self.product([(factor, power * exponent) for factor, power in bases], weight)

    def exp(self) -> Scalar:
        constant, bases, rest = 0, [], []
        for powers, weight in self.terms:
            if not powers:
                constant = weight
            elif [(factor.kind, power) for factor, power in powers.items()] == [("log", 1)]:
                bases.append((Factor("base", next(iter(powers)).argument), weight))
            else:
                rest.append((powers, weight))
        return self.product([*bases, (Factor("exp", self.of(rest)), 1)], scalars.exp(constant))

    def log(self) -> Scalar:
        size, bases = self._as_bases()
        logs = [
            factor.argument if factor.kind == "exp" else self.of([({Factor("log", factor.argument): 1}, power)])
            for factor, power in bases
        ]
        return sum(logs, scalars.log(size))

    def through(self, function: scalars.Special) -> Scalar:
        return self.of([({Factor("call", self, function): 1}, 1)])

    def floor(self) -> Scalar:
        below = scalars.floor(self.at(self.piece.middle))
        if (self - below).sign() < 0 or (self - below - 1).sign() >= 0:
            raise Undecided("a rounded integrand does not keep its value")
        return below

    def sign(self) -> int:
        return self._sign

    @cached_property
    def _sign(self) -> int:
        return self.piece.sign(self)

    def polynomial(self) -> list[Scalar] | None:
        """Its coefficients, from the constant one up."""
        if any(powers.keys() - {VARIABLE} for powers, _ in self.terms):
            return None
        weights = {powers.get(VARIABLE, 0): weight for powers, weight in self.terms}
        return [weights.get(degree, 0) for degree in range(max(weights) + 1)]

    def at(self, point: Scalar, known: dict[object, Scalar] | None = None) -> Scalar:
        """At any kind of number in the interval. `known` keeps the values of factors for other curves there."""
        known = {} if known is None else known
        total: Scalar = 0
        for powers, weight in self.terms:
            for each in powers.items():
                if each not in known:
                    known[each] = _power_at(*each, point, known)
                weight = known[each] * weight
            total = weight + total
        return total

    def derivative(self) -> Scalar:
        total: Scalar = 0
        for powers, weight in self.terms:
            for factor, power in powers.items():
                rest = self.product({**powers, factor: power - (factor.kind != "exp")}.items(), weight * power)
                slope = 1 if factor is VARIABLE else factor.argument.derivative()
                if factor.kind == "log":
                    slope = slope * self.product([(Factor("base", factor.argument), -1)])
                total = total + rest * (slope * factor.function.slope(factor.argument) if factor.function else slope)
        return total


def _power_at(factor: Factor, power: Scalar, point: Scalar, known: dict[object, Scalar]) -> Scalar:
    if factor not in known:
        inner = point if factor is VARIABLE else factor.argument.at(point, known)
        function = {"exp": scalars.exp, "log": scalars.log, "call": factor.function}.get(factor.kind)
        known[factor] = function(inner) if function else inner
    return raised(known[factor], power)
