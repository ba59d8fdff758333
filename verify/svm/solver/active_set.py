"""The active-set method for the SVM's dual, written once for floats and for fractions.

    maximise Σ αᵢ − ‖Σ αᵢtᵢxᵢ‖²/2   subject to   Σ αᵢtᵢ = 0,  0 ≤ αᵢ ≤ C

With no C this is Wolfe's search for the nearest points of two hulls, up to scale: the multipliers of each class,
divided by their sum, are convex weights. A row is *free* if its multiplier is strictly between the bounds. The method
goes to the best point that moves only free rows, drops a row that reaches a bound on the way, and then frees the row
that is most on the wrong side. In exact arithmetic each round raises the objective, so no face comes twice and it ends.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

Number = Any  # float or Fraction


class Arithmetic(Protocol):
    signs: np.ndarray
    dimension: int
    C: Number | None
    tolerance: Number
    shortlist: int

    def dependence(self, free: list[int]) -> np.ndarray | None:
        """Factors c, not all 0, with Σ cᵢxᵢ = 0 and Σ cᵢ = 0 over the free rows, if there are any."""

    def face_optimum(self, free: list[int], alpha: np.ndarray) -> tuple[np.ndarray, Any]:
        """The best multipliers of the free rows when their bounds are ignored, and the w that they give."""

    def residuals(self, w: Any, rows: np.ndarray | slice) -> tuple[np.ndarray, Number]:
        """scale·(tᵢ − w·xᵢ) for these rows, and that positive scale."""

    def stalled(self, alpha: np.ndarray, w: Any) -> bool:
        """Whether to stop short, as when rounding has ended all progress. Asked once a round."""


@dataclass(frozen=True)
class Plane:
    alpha: np.ndarray
    w: Any
    b: Number


@dataclass(frozen=True)
class Ray:
    """Multipliers that can grow for ever. Scaled, they are convex weights of a point in both hulls."""

    alpha: np.ndarray


def maximise(arithmetic: Arithmetic, start: np.ndarray) -> Plane | Ray:
    """Climbs from feasible multipliers to the optimum."""
    alpha = start.copy()
    free = _inside(arithmetic, alpha, np.flatnonzero(alpha))
    shortlist = np.zeros(0, dtype=int)
    while True:
        # Any n + 2 points are dependent, so a start with thousands of free rows is thinned out from the front.
        front = free[: arithmetic.dimension + 2]
        factors = arithmetic.dependence(front)
        if factors is not None:
            signs = arithmetic.signs[front]
            # w stays put along this line, so the objective is linear on it.
            direction = factors * signs if factors @ signs >= 0 else -factors * signs
            if not _move_to_bound(arithmetic, alpha, front, direction, None):
                ray = np.zeros_like(alpha)
                ray[front] = direction
                return Ray(ray)
            free[: len(front)] = _inside(arithmetic, alpha, np.array(front))
            continue
        target, w = arithmetic.face_optimum(free, alpha)
        blocked = _move_to_bound(arithmetic, alpha, free, target - alpha[free], 1)
        if not blocked:
            alpha[free] = target
        free = _inside(arithmetic, alpha, np.array(free, dtype=int))
        if blocked:
            continue
        stalled = arithmetic.stalled(alpha, w)
        entering = [] if stalled else _price_shortlist(arithmetic, alpha, free, w, shortlist)
        if not entering:
            entering, shortlist, b = _price_all(arithmetic, alpha, free, w)
            if stalled or not entering:
                return Plane(alpha, w, b)
        free += entering


def _inside(arithmetic: Arithmetic, alpha: np.ndarray, rows: np.ndarray) -> list[int]:
    return rows[(alpha[rows] > 0) & _below_bound(arithmetic, alpha[rows])].tolist()


def _below_bound(arithmetic: Arithmetic, values: np.ndarray) -> np.ndarray:
    return np.ones(len(values), dtype=bool) if arithmetic.C is None else values < arithmetic.C


def _move_to_bound(
    arithmetic: Arithmetic, alpha: np.ndarray, free: list[int], direction: np.ndarray, limit: int | None
) -> bool:
    """Moves the free multipliers until one reaches a bound, if one does in a step shorter than `limit`."""
    values = alpha[free]
    moving = np.flatnonzero(direction < 0 if arithmetic.C is None else direction != 0)
    if not len(moving):
        return False
    bounds = np.zeros_like(values[moving])
    if arithmetic.C is not None:
        bounds[direction[moving] > 0] = arithmetic.C
    steps = (bounds - values[moving]) / direction[moving]
    first = steps.argmin()
    if limit is not None and steps[first] >= limit:
        return False
    values += steps[first] * direction
    values[moving[first]] = bounds[first]
    alpha[free] = np.clip(values, 0, arithmetic.C)
    return True


def _price_shortlist(
    arithmetic: Arithmetic, alpha: np.ndarray, free: list[int], w: Any, shortlist: np.ndarray
) -> list[int]:
    rows = np.concatenate([np.array(free, dtype=int), shortlist])
    residuals, _ = arithmetic.residuals(w, rows)
    rising, falling = _movable(arithmetic, alpha, rows)
    return rows[_entering(arithmetic, residuals, rising, falling, list(range(len(free))))].tolist()


def _price_all(
    arithmetic: Arithmetic, alpha: np.ndarray, free: list[int], w: Any
) -> tuple[list[int], np.ndarray, Number]:
    """The rows to free, the rows most worth a look next time, and the best b."""
    everything = slice(None)
    residuals, scale = arithmetic.residuals(w, everything)
    rising, falling = _movable(arithmetic, alpha, everything)
    highest = rising[np.argsort(-residuals[rising])[: arithmetic.shortlist]]
    lowest = falling[np.argsort(residuals[falling])[: arithmetic.shortlist]]
    ends = np.concatenate([residuals[highest[:1]], residuals[lowest[:1]]])
    entering = _entering(arithmetic, residuals, highest, lowest, free)
    return entering, np.concatenate([highest, lowest]), ends.sum() / (len(ends) * scale)


def _movable(arithmetic: Arithmetic, alpha: np.ndarray, rows: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
    """Where among these rows αᵢtᵢ can rise, and where it can fall."""
    positive = arithmetic.signs[rows] > 0
    can_grow, can_shrink = _below_bound(arithmetic, alpha[rows]), alpha[rows] > 0
    rising, falling = np.where(positive, can_grow, can_shrink), np.where(positive, can_shrink, can_grow)
    return np.flatnonzero(rising), np.flatnonzero(falling)


def _entering(
    arithmetic: Arithmetic, residuals: np.ndarray, rising: np.ndarray, falling: np.ndarray, free: list[int]
) -> list[int]:
    """At the optimum b is at least each residual that can rise, and at most each that can fall. Who breaks that?"""
    if not len(rising) or not len(falling):
        return []
    top, bottom = int(rising[residuals[rising].argmax()]), int(falling[residuals[falling].argmin()])
    # The free rows' residuals are all b, so their spread measures the rounding.
    noise = residuals[free].max() - residuals[free].min() if free else 0
    if not residuals[top] - residuals[bottom] > arithmetic.tolerance + 4 * noise:
        return []
    if not free:
        return [top, bottom]
    return [top if residuals[top] + residuals[bottom] > 2 * residuals[free[0]] else bottom]
