"""The exact optimum in fractions, with every multiplier and witness that the theorems speak of."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

from verify.svm.certificates import Overlap
from verify.svm.certify import solve_hard, solve_soft
from verify.svm.points import Points

Vector = tuple[Fraction, ...]


@dataclass(frozen=True)
class HardOptimum:
    """The least ‖w‖ with tᵢ(w·xᵢ + b) ≥ 1. `multipliers` and `weights` have one entry for each row.

    The weights are convex in each class and give p and q, a closest pair of the positive and the negative hull.
    """

    w: Vector
    b: Fraction
    multipliers: Vector
    weights: Vector
    p: Vector
    q: Vector

    @property
    def margin_squared(self) -> Fraction:
        return Fraction(1) / sum(value**2 for value in self.w)


@dataclass(frozen=True)
class SoftOptimum:
    """The least `objective`, ‖w‖²/2 + C·Σ slacks. Where a whole interval of b is best, b is its middle."""

    w: Vector
    b: Fraction
    multipliers: Vector
    slacks: Vector
    objective: Fraction


def exact_hard_margin(X: Any, y: Any) -> HardOptimum | Overlap:
    """The optimum for labels in {-1, 1}, or a point of both hulls. A float means its exact binary value."""
    points = Points(X, y)
    solution, certificate = solve_hard(points, exactly=True)
    if solution.w is None:
        return Overlap(certificate.weights)
    return HardOptimum(
        w=tuple(solution.w),
        b=solution.b,
        multipliers=_dense(solution.multipliers, points.count),
        weights=_dense(certificate.weights, points.count),
        p=tuple(points.hull_point(certificate.weights, 1)),
        q=tuple(points.hull_point(certificate.weights, -1)),
    )


def exact_soft_margin(X: Any, y: Any, C: float | Fraction | Decimal) -> SoftOptimum:
    """The optimum for labels in {-1, 1}. Its primal and dual objectives have been checked to be equal."""
    points = Points(X, y)
    best = solve_soft(points, as_penalty(C), exactly=True)
    scores = (sum(a * x for a, x in zip(best.w, points.row(i), strict=True)) + best.b for i in range(points.count))
    slacks = (max(1 - sign * score, Fraction(0)) for sign, score in zip(points.signs.tolist(), scores, strict=True))
    return SoftOptimum(tuple(best.w), best.b, _dense(best.multipliers, points.count), tuple(slacks), best.primal)


def as_penalty(C: Any) -> Fraction:
    if not isinstance(C, Real | Decimal) or math.isnan(C) or C <= 0 or math.isinf(C):
        raise ValueError(f"C is {C!r}, but must be a finite number above 0")
    return Fraction(C) if isinstance(C, int | Fraction | Decimal) else Fraction(float(C))


def _dense(sparse: Mapping[int, Fraction], count: int) -> Vector:
    return tuple(sparse.get(row, Fraction(0)) for row in range(count))
