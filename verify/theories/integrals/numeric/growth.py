"""A function of t for all t from some start on, as a sum of coefficients times scales. This bounds a tail.

A coefficient is exact, or an Interval in which it moves. A scale is positive, and is given by its logarithm: a sum of
exact multiples of t^r*log(t)^k, by (r, k), and of log(log(t)), by (0, 0). Scales are ordered as those pairs are.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cmp_to_key, lru_cache

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought, is_rational, repeated_product
from verify.theories.integrals.numeric.intervals import Interval, between

Order = tuple[Rational, Rational]
Scale = frozenset[tuple[Order, Scalar]]
POWER: Order = (0, 1)
LOG: Order = (0, 0)
FLAT: Scale = frozenset()
MOST_TERMS = 8  # the smaller ones are taken together


def power_of_t(exponent: Rational) -> Scale:
    return frozenset([(POWER, exponent)])


def joined(first: Scale, second: Scale, exponent: Scalar = 1) -> Scale:
    """The first times a power of the second."""
    weights = dict(first)
    for order, weight in second:
        weights[order] = weights.get(order, 0) + weight * exponent
    return frozenset((order, weight) for order, weight in weights.items() if scalars.sign(weight))


def trend(scale: Scale) -> int:
    """1 if it grows without bound, -1 if it tends to 0."""
    return scalars.sign(dict(scale)[max(dict(scale))]) if scale else 0


def is_integrable(scale: Scale) -> bool:
    return trend(joined(scale, frozenset([(POWER, 1), (LOG, 1)]))) < 0


def _plain(order: Order, start: int) -> Interval:
    """t^r*log(t)^k at the start."""
    return Interval.of(scalars.power(Interval.of(start), order[0]) * scalars.power(Interval.of(start).log(), order[1]))


def _at_start(scale: Scale, start: int) -> Interval:
    logs = [(Interval.of(start).log().log() if o == LOG else _plain(o, start)) * weight for o, weight in sorted(scale)]
    return Interval.of(sum(logs)).exp()


def _fall(scale: Scale, start: int) -> Interval:
    """For one that tends to 0: a positive number times t^r*log(t)^k, at the start, that bounds how its logarithm falls.

    That is the slope against log(t). Each rising part of it must be a falling share of the leading one.
    """
    slopes: dict[Order, Scalar] = {}
    for (r, k), weight in sorted(scale):
        for order, factor in (((0, -1), 1),) if (r, k) == LOG else (((r, k), r), ((r, k - 1), k)):
            slopes[order] = slopes.get(order, 0) + weight * factor
    slopes = {order: weight for order, weight in slopes.items() if scalars.sign(weight)}
    lead = max(slopes)
    fall = Interval.of(-slopes[lead])
    for (r, k), weight in slopes.items():
        if scalars.sign(weight) > 0:
            if k > lead[1] and (Interval.of(start).log() * (lead[0] - r) - (k - lead[1])).sign() < 0:
                raise Undecided("a tail starts too early")
            fall = fall - _plain((r - lead[0], k - lead[1]), start) * weight
    if fall.sign() < 0:
        raise Undecided("a tail starts too early")
    return fall * _plain(lead, start)


@lru_cache(maxsize=1 << 10)
def range_of(scale: Scale, start: int) -> Interval:
    """Of one that does not grow."""
    if not scale:
        return Interval.of(1)
    _fall(scale, start)
    return _at_start(scale, start).hull(0)


def tail_of(scale: Scale, start: int) -> Interval:
    """Encloses the integral of an integrable one, as that of t times it against log(t)."""
    stretched = joined(scale, power_of_t(1))
    r, k = max(dict(stretched))
    if (r, k) == LOG or (r > 0 and k < 0) or (r == 0 and k < 1):  # else the fall is least at the start
        raise Undecided("a tail falls too slowly")
    return (_at_start(stretched, start) * _fall(stretched, start).raised(-1)).hull(0)


def _by_falling_scale(one: tuple[Scale, Scalar], other: tuple[Scale, Scalar]) -> int:
    return trend(joined(other[0], one[0], -1))


class Growth(Quantity):
    rank = 4

    def __init__(self, start: int, terms: Iterable[tuple[Scale, Scalar]]) -> None:
        """The start is at least 3, so that log(log(t)) is positive."""
        merged: dict[Scale, Scalar] = {}
        for scale, weight in terms:
            if not isinstance(weight, Interval):
                Interval.of(weight)  # it must be a fixed number
            merged[scale] = merged.get(scale, 0) + weight
        kept = [(s, w) for s, w in merged.items() if isinstance(w, Interval) or scalars.sign(w)]
        kept.sort(key=cmp_to_key(_by_falling_scale))
        self.start = start
        self.terms = kept if len(kept) <= MOST_TERMS else [*kept[: MOST_TERMS - 1], self._one(kept[MOST_TERMS - 1 :])]

    def _one(self, terms: list[tuple[Scale, Scalar]]) -> tuple[Scale, Interval]:
        lead = terms[0][0] if terms else FLAT
        return lead, Interval.of(sum(range_of(joined(scale, lead, -1), self.start) * weight for scale, weight in terms))

    def as_one_term(self) -> tuple[Scale, Interval]:
        return self._one(self.terms)

    def values(self) -> Interval:
        """Of one that is bounded."""
        scale, size = self.as_one_term()
        return size * range_of(scale, self.start)

    def _like(self, terms: Iterable[tuple[Scale, Scalar]]) -> Growth:
        return Growth(self.start, terms)

    def _terms(self, number: Scalar) -> list[tuple[Scale, Scalar]]:
        return number.terms if isinstance(number, Growth) else [(FLAT, number)]

    def plus(self, other: Scalar) -> Growth:
        return self._like([*self.terms, *self._terms(other)])

    def times(self, other: Scalar) -> Growth:
        return self._like((joined(a, b), c * d) for a, c in self.terms for b, d in self._terms(other))

    def _through(self, function: Callable[[Scalar], Scalar], slope: Callable[[Scalar], Scalar]) -> Growth:
        """Of one that is bounded, by the mean value theorem."""
        constant = sum(weight for scale, weight in self.terms if not scale)
        if not (small := [term for term in self.terms if term[0]]):
            return self._like([(FLAT, function(constant))])
        scale, size = self._one(small)
        way = (size * range_of(scale, self.start)).hull(0) + constant
        return self._like([(FLAT, function(constant)), (scale, size * slope(way))])

    def _factored(self) -> tuple[Scale, Scalar, Growth]:
        """As a scale times a coefficient, which keeps off 0, times something that tends to 1."""
        if not self.terms:
            raise Undecided("an integrand vanishes")
        (scale, weight), *rest = self.terms
        inverse = scalars.power(weight, -1)
        return scale, weight, self._like([(FLAT, 1), *[(joined(s, scale, -1), w * inverse) for s, w in rest]])

    def raised(self, exponent: Rational) -> Scalar:
        if exponent.denominator == 1 and exponent >= 0:
            return repeated_product(self, int(exponent))
        scale, weight, rest = self._factored()
        if exponent.denominator != 1 and scalars.sign(weight) < 0:
            raise Undecided("a base is not positive")
        near_one = rest._through(lambda x: scalars.power(x, exponent), lambda x: exponent * x.raised(exponent - 1))
        return near_one * self._like([(joined(FLAT, scale, exponent), scalars.power(weight, exponent))])

    def log(self) -> Growth:
        scale, weight, rest = self._factored()
        if LOG in dict(scale) or scalars.sign(weight) < 0:
            raise Undecided("a log has no scale here")
        own = [(joined(FLAT, frozenset([(POWER, r), (LOG, k)])), size) for (r, k), size in sorted(scale)]
        return rest._through(scalars.log, lambda x: x.raised(-1)).plus(self._like([*own, (FLAT, scalars.log(weight))]))

    def exp(self) -> Growth:
        growing = [term for term in self.terms if trend(term[0]) > 0]
        bounded = self._like(self.terms[len(growing) :])._through(scalars.exp, scalars.exp)
        orders = [(_as_an_order(scale), weight) for scale, weight in growing]
        if all(order and not isinstance(weight, Interval) for order, weight in orders):
            return bounded.times(self._like([(frozenset(orders), 1)]))  # type: ignore[arg-type]
        # Only a bound on one side: the exponent passes a multiple of t^r*log(t)^k.
        scale, size = self._one(growing)
        order, sign = _as_an_order(scale), size.sign()
        if order is None:
            if trend(share := joined(power_of_t(1), scale, -1)) >= 0:
                raise Undecided("an exponent has no scale")
            order, size = (1, 0), size * Interval.of(range_of(share, self.start).greatest).raised(-1)
        least = size.least if sign > 0 else size.greatest
        return bounded.times(
            self._like([(frozenset([(order, least)]), between(*((1, math.inf) if sign > 0 else (0, 1))))])
        )

    def through(self, function: scalars.Special) -> Growth:
        if not self.terms or trend(self.terms[0][0]) <= 0:
            return self._through(function, function.slope)
        scale, size = self.as_one_term()
        least = range_of(joined(FLAT, scale, -1), self.start).greatest
        return self._like([(FLAT, function(size * between(1 / least, math.inf)))])


def _as_an_order(scale: Scale) -> Order | None:
    weights = dict(scale)
    order = weights.pop(POWER, 0), weights.pop(LOG, 0)
    return order if not weights and all(map(is_rational, order)) and not all(map(is_nought, order)) else None
