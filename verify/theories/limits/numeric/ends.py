"""Limits, series, and statements about all integers from a start. `Diverges` is certain, and `Undecided` says nothing.

A body takes a value of the variable. It gives a number or an array, or None where its filter fails.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import TypeVar

from verify.fuel import Fuel
from verify.refute.evaluation import values
from verify.refute.evaluation.values import Value
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_rational
from verify.theories.integrals.numeric.curves import Cut
from verify.theories.integrals.numeric.growth import FLAT, POWER, Scale, is_integrable, range_of, tail_of
from verify.theories.integrals.numeric.intervals import Interval
from verify.theories.integrals.numeric.quadrature import as_a_number
from verify.theories.limits.numeric.far import Far, Periodic, Run, degree_of
from verify.theories.trigonometry.model import pi

Body = Callable[[Scalar], Value]
Result = TypeVar("Result")

VERY_FAR = 2**30
LONGEST_PERIOD = 12
FOR_A_LIMIT = ((VERY_FAR, 1), (VERY_FAR, 3), (VERY_FAR, 5))  # a start and a degree for each try
FOR_A_TAIL = ((16, 1), (128, 3))
TOLERANCE = 0.01  # of an enclosure, unless it is the last try
LINEAR = (1, 0)  # the order of t among the logarithms of scales


class Diverges(Exception):
    """It has a text for what the term needs."""


def _first(attempts: Iterable[Callable[[], Result]]) -> Result:
    doubt = Undecided()
    for attempt in attempts:
        try:
            return attempt()
        except Undecided as latest:
            doubt = latest
    raise doubt


def _far(run: Run, body: Body, place: Scalar) -> Value:
    def own(number: Scalar) -> Scalar:
        if isinstance(number, bool) or (isinstance(number, Far) and number.run is run):
            return number
        if not is_rational(number) and not isinstance(number, Irrational):
            raise Undecided("a limit depends on a number that is not fixed")
        return Far(run, [(FLAT, number)])

    try:
        value = body(place)
    except Cut:
        raise Undecided("a limit switches within an integral") from None
    return value if value is None else values.each(own, value)


def _classes(run: Run, body: Body, way: int = 1) -> list[Value]:
    """Its values at period*t + r, for each remainder r."""
    period = 1
    while period <= LONGEST_PERIOD:
        try:
            return [_far(run, body, (run.variable * period + each) * way) for each in range(period)]
        except Periodic as need:
            period *= need.multiple
    raise Undecided("a term has too long a period")


def _limits(paths: Sequence[Value], need: str) -> Iterator[Value]:
    """Of each. One that diverges settles it, whatever is not known of the others."""
    for entry in (entry for path in paths for entry in values.entries(path)):
        with suppress(Undecided):
            if entry.limit() is None:
                raise Diverges(need)
    return (values.each(Far.limit, path) for path in paths)


def _is_decided(path: Value) -> bool:
    with suppress(Undecided):
        return bool([entry.limit() for entry in values.entries(path)])
    return False


def _common_limit(paths: Sequence[Value]) -> Value:
    first, *others = _limits(paths, "a finite limit, but it grows without bound")
    if any(scalars.sign(gap) for other in others for gap in values.entries(values.subtract(first, other))):
        raise Diverges("a limit, but it nears more than one value")
    return first


def limit(fuel: Fuel, body: Body, is_whole: bool, way: int, point: Scalar) -> Value:
    """Towards infinity in this way, or else towards the point."""

    def paths(run: Run) -> list[Value]:
        places = [run.variable * way] if way else [run.variable.raised(-1) * side + point for side in (1, -1)]
        try:
            found = _classes(run, body, way) if is_whole else [_far(run, body, place) for place in places]
        except Undefined:
            raise Diverges("its term to be defined near the limit") from None
        return [each for each in found if each is not None]

    def attempt(start: int, degree: int) -> Value:
        run = Run(fuel, start, degree, is_whole)
        try:
            if not (found := paths(run)):
                raise Diverges("its filter to hold arbitrarily near the limit")
            return _common_limit(found)
        except Undecided:
            phases = [
                Run(fuel, start, degree, False, pi() * scalars.HALF * each) for each in range(4 * bool(run.angle))
            ]
            if found := [path for each in phases for path in paths(each) if _is_decided(path)]:
                _common_limit(found)  # to agree at these says nothing of the other phases
            raise

    return _first(partial(attempt, *each) for each in FOR_A_LIMIT)


def series(fuel: Fuel, body: Body, low: int) -> Value:
    """This body has no filter."""
    known: dict[int, Value] = {}

    def terms(end: int) -> list[Value]:
        known.update({index: body(index) for index in range(low, end) if index not in known})
        return [known[index] for index in range(low, end)]

    def attempt(start: int, degree: int) -> Value:
        run = Run(fuel, max(start, low + 1), degree, True)
        try:
            classes = _classes(run, body)
        except Undefined:
            raise Diverges("each of its terms to be defined") from None
        for found in _limits(classes, "its partial sums to converge, but its terms grow without bound"):
            if any(map(scalars.sign, values.entries(found))):
                raise Diverges("its partial sums to converge, but its terms do not tend to 0")
        blocks = reduce(values.add, classes)
        for scale, size in (each.as_one_term() for each in values.entries(blocks) if each.terms):
            if not is_integrable(scale) and size.sign():
                raise Diverges("its partial sums to converge, but they grow without bound")
        if start == VERY_FAR or run.start > FOR_A_TAIL[-1][0]:
            raise Undecided("a series converges too slowly")
        heads = zip(*map(values.entries, terms(len(classes) * run.start)), strict=True)
        return values.each(lambda block: _whole_sum(next(heads), block), blocks)

    terms(low + 3)  # so that a need which fails early is shown at its index
    return _first(partial(attempt, *each) for each in (*FOR_A_TAIL, (VERY_FAR, 3)))


def _whole_sum(head: Sequence[Scalar], block: Far) -> Scalar:
    if not all(is_rational(each) or isinstance(each, Irrational) for each in head):
        raise Undecided("a series depends on a number that is not fixed")
    exact = [None if isinstance(size, Interval) else _geometric(scale, block.start) for scale, size in block.terms]
    if None not in exact:
        return sum(head) + sum(size * tail for (_, size), tail in zip(block.terms, exact, strict=True))
    block.run.fuel.spend(Interval.STEPS * len(head))
    tails = [_enclosed(scale, block.start) * size for scale, size in block.terms]
    whole = Interval.of(sum([*map(Interval.of, head), *tails]))
    if whole.width > TOLERANCE * whole.size and block.start < FOR_A_TAIL[-1][0]:
        raise Undecided("a tail starts too early")
    return as_a_number(whole)


def _geometric(scale: Scale, start: int) -> Scalar | None:
    """The sum of t^m*r^t from the start."""
    rate = dict(scale).get(LINEAR, 0)
    if scalars.sign(rate) >= 0 or (degree := degree_of(scale - {(LINEAR, rate)})) is None:
        return None
    ratio, sums = scalars.exp(rate), list[Scalar]()
    for power in range(degree + 1):  # a shift by one index gives each sum from the lower ones
        lower = sum(math.comb(power, each) * sums[each] for each in range(power))
        sums.append(scalars.divide(start**power * scalars.power(ratio, start) + ratio * lower, 1 - ratio))
    return sums[-1]


def _enclosed(scale: Scale, start: int) -> Interval:
    """A falling function has a sum between its integral, and that plus its first value."""
    if not is_integrable(scale):
        raise Undecided("a series is not known to converge")
    if dict(scale).keys() != {POWER}:
        return tail_of(scale, start) + range_of(scale, start)
    exponent = dict(scale)[POWER] + 1
    return range_of(scale, start) - scalars.divide((Interval.of(start).log() * exponent).exp(), exponent)


def first_where(fuel: Fuel, test: Callable[[Scalar], bool], low: int) -> int | None:
    """An integer from `low` on that passes the test, which must be defined at them all. None if there is none."""

    def attempt(start: int, degree: int) -> int | None:
        start = max(start, low + 1)
        passing = [index for index in range(low, start) if test(index)]
        try:
            classes = _classes(Run(fuel, start, degree, True), test)
        except Undefined:
            raise Undecided("a statement is undefined from some index on") from None
        passing += [index for index in range(start, len(classes) * (start + 1)) if test(index)]
        return passing[0] if passing else None

    if abs(low) > FOR_A_TAIL[-1][0]:
        raise Undecided("a range starts too late")
    return _first(partial(attempt, *each) for each in FOR_A_TAIL)
