"""The active-set method's linear algebra with no rounding."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from verify.svm.points import Points, over_one_denominator
from verify.svm.solver.null_space import null_vector


class InFractions:
    tolerance = 0
    shortlist = 100

    def __init__(self, points: Points, C: Fraction | None, rounds: float = math.inf) -> None:
        self.points, self.C, self.rounds_left = points, C, rounds
        self.dimension = points.dimension
        self.signs = points.signs.astype(object)

    def dependence(self, free: list[int]) -> np.ndarray | None:
        if len(free) < 2:
            return None
        rows, _ = self.points.integers(free)
        factors = null_vector((rows[1:] - rows[0]).T)
        return None if factors is None else np.array([Fraction(c) for c in (-factors.sum(), *factors)])

    def face_optimum(self, free: list[int], alpha: np.ndarray) -> tuple[np.ndarray, list[Fraction]]:
        """w is C·pull from the rows at C, plus the differences of free rows that put those on the margin."""
        rows, denominator = self.points.all_integers
        C = self.C or Fraction(0)
        capped = np.setdiff1d(np.flatnonzero(alpha), np.array(free, dtype=int))
        anchor = free[0] if free else 0
        pull = self.signs[capped] @ (rows[capped] - rows[anchor])
        differences = rows[free[1:]] - rows[anchor]
        targets = (self.signs[free[1:]] - self.signs[anchor]) * denominator**2 * C.denominator
        targets -= C.numerator * (differences @ pull)
        solution = null_vector(np.column_stack([differences @ differences.T, -targets]))
        if solution is None:
            raise ArithmeticError("a system with more unknowns than equations has no null vector")
        factors, scale = solution[:-1], solution[-1] * C.denominator
        w = [Fraction(x, scale * denominator) for x in C.numerator * solution[-1] * pull + factors @ differences]
        first = -Fraction(factors.sum(), scale) - C * self.signs[capped].sum()
        signed = np.array([first, *(Fraction(factor, scale) for factor in factors)])
        return signed[: len(free)] * self.signs[free], w

    def residuals(self, w: list[Fraction], rows: np.ndarray | slice) -> tuple[np.ndarray, Fraction]:
        matrix, denominator = self.points.all_integers
        normal, scale = over_one_denominator(w)
        return self.signs[rows] * (scale * denominator) - matrix[rows] @ normal, Fraction(scale * denominator)

    def stalled(self, alpha: np.ndarray, w: list[Fraction]) -> bool:
        self.rounds_left -= 1
        return not self.rounds_left
