"""Runs the active-set method in floats, and again in fractions from where the floats stopped."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.svm.points import Points
from verify.svm.solver.active_set import Number, Plane, Ray, maximise
from verify.svm.solver.in_floats import InFloats
from verify.svm.solver.in_fractions import InFractions
from verify.svm.solver.interior_point import approximate_multipliers

UNEVEN_SCALES = 1e4
ROWS_FOR_HEAD_START = 200
LARGEST_C = Fraction(10**100)
# An exact round costs as much as thousands in floats. After this many, floats get another try, on magnified data.
ROUNDS_BEFORE_ZOOM, ZOOMS = 2, 6
ZOOMED_MARGIN = 1e-4
SMALL_RANK, SMALL_SIZE = 12, 5000


@dataclass(frozen=True)
class Solution:
    """Exactly feasible multipliers (those that are not 0), with a normal vector unless they seem to be a ray."""

    multipliers: dict[int, Fraction]
    w: list[Fraction] | None = None
    b: Fraction = Fraction(0)

    def convex_weights(self) -> dict[int, Fraction]:
        class_total = Fraction(sum(self.multipliers.values()), 2)
        return {row: alpha / class_total for row, alpha in self.multipliers.items()}


def propose(points: Points, C: Fraction | None = None) -> Solution:
    """A guess at the optimum, found in floats."""
    local_C = None if C is None else float(min(max(C * points.unit**2, 1 / LARGEST_C), LARGEST_C))
    outcome = _overlap_at_even_scales(points) if C is None else None
    outcome = outcome or _climb(points.local, points.signs, local_C)
    if outcome is None:
        return Solution({})
    scale = points.unit**-2 if C is None or local_C is None else C / Fraction(local_C)
    multipliers = _feasible(outcome.alpha, scale, points, C)
    if isinstance(outcome, Ray) or not multipliers:
        return Solution(multipliers)
    w = [Fraction(value) / points.unit for value in outcome.w]
    anchor = min(multipliers)
    score = Fraction(points.local[anchor] @ outcome.w + outcome.b)
    return Solution(multipliers, w, score - sum(a * x for a, x in zip(w, points.row(anchor), strict=True)))


def settle(points: Points, C: Fraction | None, guess: Solution) -> Solution:
    """The exact optimum. A good guess makes this one linear system; a bad one only makes it slower."""
    for _ in range(ZOOMS if C is None and not is_small(points) else 0):
        arithmetic = InFractions(points, None, ROUNDS_BEFORE_ZOOM)
        guess = _continued(arithmetic, guess)
        if arithmetic.rounds_left:
            return guess
        guess = _zoomed(arithmetic, guess)
    return _continued(InFractions(points, C), guess)


def _continued(arithmetic: InFractions, guess: Solution) -> Solution:
    start = np.zeros(len(arithmetic.signs), dtype=object)
    for row, alpha in guess.multipliers.items():
        start[row] = alpha
    outcome = maximise(arithmetic, start)
    multipliers = {row: outcome.alpha[row] for row in np.flatnonzero(outcome.alpha).tolist()}
    return Solution(multipliers) if isinstance(outcome, Ray) else Solution(multipliers, outcome.w, outcome.b)


def _zoomed(arithmetic: InFractions, near: Solution) -> Solution:
    """A better guess, from floats on data that is stretched along w until the margin is wide enough for them.

    The heights above the plane are worked out exactly, so they keep the digits that floats had lost.
    """
    points = arithmetic.points
    largest = max(map(abs, near.w or [Fraction(0)]))
    if near.w is None or largest * points.unit < 1 / ZOOMED_MARGIN:
        return near
    normal = np.array([float(value / largest) for value in near.w])
    normal /= np.linalg.norm(normal)
    residuals, scale = arithmetic.residuals(near.w, slice(None))
    whole = scale.numerator
    scores = arithmetic.signs * whole - residuals + residuals[min(near.multipliers)]
    farthest = whole * round(1 / ZOOMED_MARGIN)
    heights = (np.clip(scores, -farthest, farthest) / farthest).astype(float)
    outcome = _climb(points.local + np.outer(heights - points.local @ normal, normal), points.signs, None)
    if outcome is None:
        return near
    return Solution(_feasible(outcome.alpha, (largest * Fraction(ZOOMED_MARGIN)) ** 2, points, None))


def _feasible(alpha: np.ndarray, scale: Fraction, points: Points, C: Fraction | None) -> dict[int, Fraction]:
    multipliers = {row: Fraction(alpha[row]) * scale for row in np.flatnonzero(alpha > 0).tolist()}
    return _balanced(multipliers, points.signs.tolist(), C)


def is_small(points: Points) -> bool:
    """Whether the exact optimum costs so little that there is no reason to keep a rounded one."""
    return min(points.count, points.dimension) <= SMALL_RANK and points.values.size <= SMALL_SIZE


def _overlap_at_even_scales(points: Points) -> Plane | Ray | None:
    """Stretching a column changes the margin but not whether hulls meet, and floats do better on even columns."""
    ranges = np.ptp(points.local, axis=0)
    ranges[ranges == 0] = ranges.max()
    if ranges.max() <= UNEVEN_SCALES * ranges.min():
        return None
    outcome = _climb(points.local / ranges, points.signs, None)
    return outcome if isinstance(outcome, Ray) else None


def _climb(matrix: np.ndarray, signs: np.ndarray, C: float | None) -> Plane | Ray | None:
    """None if the numbers leave the range of floats."""
    try:
        with np.errstate(all="raise", under="ignore"):
            outcome = maximise(InFloats(matrix, signs, C), _start(matrix, signs, C))
    except FloatingPointError:
        return None
    return None if C is not None and isinstance(outcome, Ray) else outcome


def _start(matrix: np.ndarray, signs: np.ndarray, C: float | None) -> np.ndarray:
    start = np.zeros(len(signs))
    if C is not None and len(signs) > max(ROWS_FOR_HEAD_START, matrix.shape[1]):
        near = _balanced(dict(enumerate(approximate_multipliers(matrix, signs, C).tolist())), signs.tolist(), C)
        start[list(near)] = list(near.values())
    return start


def _balanced(multipliers: dict[int, Number], signs: list[int], C: Number | None) -> dict[int, Number]:
    """Lowers the heavier class, free rows first, until both classes weigh exactly the same."""
    excess = sum(signs[row] * alpha for row, alpha in multipliers.items())
    balanced = dict(multipliers)
    for row in sorted(multipliers, key=lambda row: (multipliers[row] == C, -multipliers[row])):
        if signs[row] * excess > 0:
            cut = min(balanced[row], abs(excess))
            balanced[row] -= cut
            excess -= signs[row] * cut
    return {row: alpha for row, alpha in balanced.items() if alpha}
