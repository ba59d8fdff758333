"""Encloses the integral of a curve, or shows that it diverges.

Each half of the interval is cut into cells. The midpoint rule has the second derivative in its remainder, and the cell
at an end that is infinite or singular is a tail, which `growth` bounds.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar
from verify.theories.integrals.numeric import growth
from verify.theories.integrals.numeric.curves import Curve, is_infinite
from verify.theories.integrals.numeric.growth import FLAT, Growth
from verify.theories.integrals.numeric.intervals import Interval, between
from verify.theories.integrals.numeric.signs import size_of
from verify.theories.trigonometry.model import COS, SIN

TOLERANCE = 2e-4  # of the integral of the body's size. A slip in a formula is seldom smaller
MOST_CUTS = 70
FAR = 2**32  # a start of a tail by which all but its leading term has died away
STEPS = 120  # of the search's portion. The rest is charged, or no attempt could afford one integral
GROWTH_STEPS = 30 * Interval.STEPS
UNKNOWN = between(-math.inf, math.inf)

_serials = count()


class Diverges(Exception):
    """The integral certainly does not converge absolutely."""


class _Half(NamedTuple):
    """x = origin + stretch*y, with y from 0 to 1 if the origin is an end, and else from 0 to infinity."""

    origin: Scalar
    stretch: Scalar
    is_endless: bool

    def tail(self, curve: Curve, start: int) -> tuple[growth.Scale, Interval]:
        """The body against t, which is y or 1/y, from the start on."""
        curve.piece.fuel.charge(GROWTH_STEPS * size_of(curve))
        way = 1 if self.is_endless else -1
        point = Growth(start, [(FLAT, self.origin), (growth.power_of_t(way), self.stretch)])
        if not isinstance(whole := Growth(start, [(FLAT, 1)]) * curve.at(point), Growth):
            raise Undecided("an integral with no closed form is not followed under a derivative")
        scale, size = whole.as_one_term()
        return growth.joined(scale, growth.power_of_t(way - 1)), size


class _Cell(NamedTuple):
    half: _Half
    low: Fraction
    high: Fraction | None  # None for infinity
    area: Interval


def _halves(curve: Curve) -> list[_Half]:
    piece = curve.piece
    return [
        _Half(piece.middle, way, True) if is_infinite(end) else _Half(end, piece.middle - end, False)
        for end, way in ((piece.low, -1), (piece.high, 1))
    ]


def _require_convergence(curve: Curve, half: _Half) -> None:
    with suppress(Undecided):
        if not half.is_endless and math.isfinite(Interval.of(curve.at(Interval.of(half.origin))).size):
            return
    scale, size = half.tail(curve, FAR)
    if growth.is_integrable(scale) and math.isfinite(size.size):
        return
    if half.is_endless and isinstance(calm := _without_a_wave(curve), Curve):
        scale, size = half.tail(calm, FAR)
    elif half.is_endless and calm is not None:
        scale, size = FLAT, Interval.of(calm)
    if not growth.is_integrable(scale) and size.sign():
        raise Diverges
    raise Undecided("an integral may or may not converge")


def _without_a_wave(curve: Curve) -> Scalar | None:
    """If it is a power of one sine or cosine of a line times the rest, it converges only if the rest does."""
    for factor, power in curve.terms[0][0].items():
        is_a_wave = factor.function in (SIN, COS) and len(line := factor.argument.polynomial() or []) == 2
        if is_a_wave and scalars.sign(line[1]) and all(powers.get(factor) == power for powers, _ in curve.terms):
            return curve.of(
                ({f: p for f, p in powers.items() if f != factor}, weight) for powers, weight in curve.terms
            )
    return None


class _Quadrature:
    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        slope = curve.derivative()
        self.bend = slope.derivative() if isinstance(slope, Curve) else 0
        self.price = Interval.STEPS * (size_of(curve) + size_of(self.bend) + 10)

    def cell(self, half: _Half, low: Fraction, high: Fraction | None) -> _Cell:
        self.curve.piece.fuel.charge(self.price)
        self.curve.piece.fuel.spend(0)
        area = UNKNOWN
        with suppress(Undecided):
            area = UNKNOWN if high is None else self._by_the_midpoint(half, low, high)
        start = low if high is None else 1 / high if low == 0 and not half.is_endless else 0
        if area is UNKNOWN and start >= 4:
            with suppress(Undecided):
                scale, size = half.tail(self.curve, int(start))
                area = size * growth.tail_of(scale, int(start)) if growth.is_integrable(scale) else UNKNOWN
        return _Cell(half, low, high, area * (half.stretch * scalars.sign(half.stretch)))

    def _by_the_midpoint(self, half: _Half, low: Fraction, high: Fraction) -> Interval:
        stretch, length = Interval.of(half.stretch), high - low
        middle, whole = [stretch * each + half.origin for each in ((low + high) / 2, between(low, high))]
        bend = self.bend.at(whole) if isinstance(self.bend, Curve) else self.bend
        return (stretch * stretch * bend * (length * length / 24) + self.curve.at(middle)) * length

    def parts(self, cell: _Cell) -> Iterator[_Cell]:
        half, low, high, _ = cell
        middle = max(2 * low, Fraction(1)) if high is None else (low + high) / 2
        yield from (self.cell(half, low, middle), self.cell(half, middle, high))


def enclosed(curve: Curve) -> Scalar:
    """Its integral over its interval, as a number of which a few digits are known."""
    curve.piece.fuel.spend(STEPS)
    halves, doubts = _halves(curve), []
    for half in halves:
        try:
            _require_convergence(curve, half)
        except Undecided as doubt:  # the other end may still diverge
            doubts.append(doubt)
    if doubts:
        raise doubts[0]
    rule = _Quadrature(curve)
    cells = [rule.cell(half, Fraction(0), None if half.is_endless else Fraction(1)) for half in halves]
    sizes = [(cell.area.width, cell.area.size) for cell in cells]
    for _ in range(MOST_CUTS):
        error = sum(width for width, _ in sizes)
        if math.isfinite(error) and error <= TOLERANCE * sum(size for _, size in sizes):
            break
        sizes.pop(worst := sizes.index(max(sizes)))
        cells += rule.parts(cells.pop(worst))
        sizes += [(cell.area.width, cell.area.size) for cell in cells[-2:]]
    return as_a_number(Interval.of(sum(cell.area for cell in cells)))


def as_a_number(area: Interval) -> Scalar:
    """An atom of its own, which no other integral shares. An atom is never 0, so one that may be is shifted."""
    if not math.isfinite(area.size):
        raise Undecided("an integral is not bounded closely enough")
    shift = 0 if area.range.a > 0 or area.range.b < 0 else math.ceil(area.size) + 1
    ends = (area + shift).range._mpi_
    number = scalars.Special(
        name=f"(about {float((area + shift).range.mid):.4g})",
        exactly=lambda _: None,
        enclosed=lambda context, _: context.make_mpf(ends),
        in_floats=float,
        slope=lambda _: 0,
        is_a_constant=True,
    )
    return number(next(_serials)) - shift
