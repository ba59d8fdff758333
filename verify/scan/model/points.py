"""Moves a random point until it meets some facts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

import numpy

from verify.scan.model.places import CURVATURE, Place, Point


class Gap(NamedTuple):
    """Of a fact."""

    size: float  # its left side less its right
    sign: int  # that the size may have besides 0
    may_be_tight: bool = True


Gaps = Callable[[Place], Sequence[Gap]]
_MET = 1e-10
_CLEARANCE = 0.05  # inside an inequality
_MOST_STEPS, _MOST_SETBACKS, _MOST_EQUATIONS = 20, 2, 20
_NUDGE, _LONGEST_STEP, _FAR = 1e-6, 1.5, 20
_SPARE_DIRECTIONS = 1


def meet(point: Point, gaps: Gaps, is_tight: bool, subjects: Collection[str] = ()) -> bool:
    """Whether it got there. Where it `is_tight`, inequalities are met as equations.

    The `subjects` are the symbols to solve for first. To move all may end where most terms are 0, as at `x = y`.
    """
    active: dict[int, float] = {}
    for _ in range(3):
        found = gaps(Place(point))
        missed = {
            number: 0.0 if is_tight and gap.may_be_tight else _CLEARANCE * gap.sign
            for number, gap in enumerate(found)
            if ((is_tight and gap.may_be_tight) or gap.size * gap.sign <= 0) and number not in active
        }
        if not missed:
            return True
        active |= missed
        if len(active) > _MOST_EQUATIONS or not _solve_simply(point, gaps, active, subjects):
            return False
        if len(active) == len(found):
            return True
    return False


def _solve_simply(point: Point, gaps: Gaps, aims: dict[int, float], subjects: Collection[str]) -> bool:
    """One fact about a function is soonest met by bending it, which also leaves its points apart."""
    start = dict(point.numbers)
    curvatures = [key for key in start if isinstance(key, tuple) and key[-1] == CURVATURE]
    if len(aims) <= len(curvatures) and _solve(point, gaps, aims, curvatures, _FAR):
        return True
    point.numbers.update(start)
    own = [key for key in start if isinstance(key, tuple) and key[0] in subjects]
    if len(aims) <= len(own) and _solve(point, gaps, aims, own, _FAR):
        return True
    point.numbers.update(start)
    return _solve(point, gaps, aims, list(start), _LONGEST_STEP)


def _solve(point: Point, gaps: Gaps, aims: dict[int, float], keys: Sequence[Hashable], longest: float) -> bool:
    """By Broyden's method along a few random directions, which keeps the values as general as they were."""
    start, stays_positive = (
        numpy.array([point.numbers[key] for key in keys]),
        numpy.array([key in point.positive for key in keys]),
    )
    directions = numpy.random.default_rng(point.turn).normal(size=(len(keys), len(aims) + _SPARE_DIRECTIONS))

    def errors(position: numpy.ndarray) -> numpy.ndarray:
        moves = directions @ position
        moved = numpy.where(stays_positive, start * numpy.exp(moves * stays_positive), start + moves * point.spread)
        point.numbers.update(zip(keys, moved.tolist(), strict=True))
        found = gaps(Place(point))
        return numpy.array([found[number].size - aim for number, aim in aims.items()])

    position, slopes, setbacks = numpy.zeros(directions.shape[1]), None, 0
    error = errors(position)
    for _ in range(_MOST_STEPS):
        if abs(error).max() < _MET:
            return True
        if slopes is None:
            slopes = numpy.array([errors(position + _NUDGE * each) - error for each in numpy.eye(len(position))]).T
            slopes /= _NUDGE
        step = numpy.linalg.lstsq(slopes, -error, rcond=1e-7)[0]
        if (length := abs(directions @ step).max(initial=0)) == 0:
            return False
        step *= min(1, longest / length)
        position, before, error = position + step, error, errors(position + step)
        is_gaining = abs(error).max() < 0.7 * abs(before).max()
        if (setbacks := setbacks + (not is_gaining)) > _MOST_SETBACKS:
            return False
        slopes = slopes + numpy.outer(error - before - slopes @ step, step) / (step @ step) if is_gaining else None
    return False
