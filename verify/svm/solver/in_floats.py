"""The active-set method's linear algebra in floats. What it finds is only ever a proposal."""

from __future__ import annotations

import numpy as np

# A difference of rows lies in the span of others if this little of each coordinate's range is left over.
FLAT = 1e-13
# An update that shrinks the basis' coefficients this much has cancelled too many digits.
CANCELLATION = 1e3
PATIENCE = 50


class AffineBasis:
    """Orthonormal rows `axes` that span the differences of the member points, kept up to date in O(n²) a change.

    `axes = recipe @ points[members]`, and each row of `recipe` sums to 0.
    """

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.negligible = FLAT * np.maximum(points.max(axis=0), -points.min(axis=0))
        self.clear()

    def clear(self) -> None:
        self.members: list[int] = []
        self.axes = np.zeros((0, self.points.shape[1]))
        self.recipe = np.zeros((0, 0))
        self.peak = 0.0

    def add(self, row: int) -> np.ndarray | None:
        """Makes the row a member. If it is in the members' affine hull, returns the dependence instead."""
        recipe = np.hstack([self.recipe, np.zeros((len(self.recipe), 1))])
        if self.members:
            rest = self.points[row] - self.points[self.members[0]]
            factors = np.zeros(len(self.members) + 1)
            factors[0], factors[-1] = -1, 1
            for _ in range(3):  # each pass removes the rounding of the one before
                along = self.axes @ rest
                rest -= along @ self.axes
                factors -= along @ recipe
            length = np.linalg.norm(rest)
            if len(self.axes) == len(rest) or length == 0 or (abs(rest) <= self.negligible).all():
                return np.where(abs(factors) > FLAT * abs(factors).max(), factors, 0)
            self.axes = np.vstack([self.axes, rest / length])
            recipe = np.vstack([recipe, factors / length])
            self.peak = max(self.peak, abs(recipe[-1]).max())
        self.recipe = recipe
        self.members.append(row)
        return None

    def remove(self, row: int) -> None:
        if len(self.members) <= 2:
            self.clear()
            return
        place = self.members.index(row)
        # Reflect the axes so that only the last one uses this row.
        mirror = self.recipe[:, place].copy()
        mirror[-1] += np.copysign(np.linalg.norm(mirror), mirror[-1])
        mirror /= np.linalg.norm(mirror)
        self.axes = self.axes[:-1] - np.outer(2 * mirror[:-1], mirror @ self.axes)
        self.recipe = np.delete(self.recipe[:-1] - np.outer(2 * mirror[:-1], mirror @ self.recipe), place, axis=1)
        del self.members[place]
        if self.peak > CANCELLATION * abs(self.recipe).max():
            self.clear()


class InFloats:
    tolerance = 1e-11
    shortlist = 200

    def __init__(self, points: np.ndarray, signs: np.ndarray, C: float | None) -> None:
        self.points, self.signs, self.C = points, signs, C
        self.dimension = points.shape[1]
        self.basis = AffineBasis(points)
        self.best = -np.inf
        self.idle_rounds = 0

    def dependence(self, free: list[int]) -> np.ndarray | None:
        # The members stay a prefix of `free`: rows join both at the end, and leave without changing the order.
        for row in sorted(set(self.basis.members).difference(free)):
            if self.basis.members:
                self.basis.remove(row)
        if self.basis.members != free[: len(self.basis.members)]:
            self.basis.clear()
        for row in free[len(self.basis.members) :]:
            factors = self.basis.add(row)
            if factors is not None:
                return np.concatenate([factors, np.zeros(len(free) - len(factors))])
        return None

    def face_optimum(self, free: list[int], alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        w, signed = np.zeros(self.points.shape[1]), np.zeros(len(free))
        if self.C is not None:
            fixed = alpha * self.signs
            fixed[free] = 0
            w = fixed @ self.points
            if free:
                signed[0] = -fixed.sum()
                w += signed[0] * self.points[free[0]]
        if free:
            differences = self.points[free] - self.points[free[0]]
            targets = self.signs[free] - self.signs[free[0]]
            for _ in range(3):  # solve, then refine
                step = self.basis.recipe @ (targets - differences @ w)
                w += step @ self.basis.axes
                signed += step @ self.basis.recipe
        return signed * self.signs[free], w

    def residuals(self, w: np.ndarray, rows: np.ndarray | slice) -> tuple[np.ndarray, float]:
        return self.signs[rows] - self.points[rows] @ w, 1.0

    def stalled(self, alpha: np.ndarray, w: np.ndarray) -> bool:
        objective = alpha.sum() - w @ w / 2
        self.idle_rounds = 0 if objective > self.best else self.idle_rounds + 1
        self.best = max(self.best, objective)
        return self.idle_rounds > PATIENCE
