"""Holds a trainer's answer against the theorems. Their other variables come from the exact optimum."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.svm.certificates import Overlap
from verify.svm.crosscheck.sample import Sample
from verify.svm.crosscheck.statements import Comparison, Reading, Tolerance
from verify.svm.crosscheck.trainer import Plane
from verify.svm.optimum import HardOptimum, SoftOptimum, exact_hard_margin, exact_soft_margin
from verify.svm.points import length_of

SEPARABLE_IFF = "separable_iff_hulls_disjoint"
SEPARABLE_ONLY_IF = "separable_hulls_disjoint"
MARGIN = "margin_half_hull_distance"
DUALITY = "svm_strong_duality"
SOFT_DUALITY = "soft_margin_no_duality_gap"
HARD_THEOREMS, SOFT_THEOREMS = (SEPARABLE_IFF, SEPARABLE_ONLY_IF, MARGIN, DUALITY), (SOFT_DUALITY,)

# How far floats may misplace a plane: these shares of the data's spread, and of its distance from the origin.
OF_SPREAD, OF_REACH = 1e-9, 1e-14
# Where that alone could change a result by more than this share, the data is too hard to be fair.
MOST_ROUNDING = 0.01

Exact = HardOptimum | SoftOptimum | Overlap


@dataclass(frozen=True)
class Breach:
    theorem: str
    message: str
    comparison: Comparison | None = None
    tolerance: float = 0.0


class Judge:
    """Of answers for one sample."""

    def __init__(self, sample: Sample, C: float | None, tolerance: float) -> None:
        self.sample, self.C = sample, C
        X, y = sample.X, sample.y
        self.exact: Exact = exact_hard_margin(X, y) if C is None else exact_soft_margin(X, y, C)
        rounding = self._rounding()
        self.is_fair = rounding <= MOST_ROUNDING
        self.tolerance = tolerance + rounding

    def breach(self, plane: Plane | None) -> Breach | None:
        for reading, message in self.readings(plane):
            if not reading.holds():
                allowed = reading.tolerance.relative
                return Breach(reading.claim.name, message, reading.failed if allowed else None, allowed)
        return None

    def readings(self, plane: Plane | None) -> Iterator[tuple[Reading, str]]:
        """Each theorem at this answer, and what it means if it fails. A later one relies on the earlier ones."""
        if isinstance(self.exact, SoftOptimum):
            yield self._soft_margin(self.exact, plane), "its objective is above the least"
        elif isinstance(self.exact, Overlap):
            yield self._overlap(self.exact, plane), "it gives a plane, but the hulls share a point"
        else:
            yield from self._hard_margin(self.exact, plane)

    def _rounding(self) -> float:
        """The relative change in what is compared that the rounding of a right plane could cause."""
        if isinstance(self.exact, Overlap):
            return 0.0
        X = self.sample.X
        misplaced = OF_SPREAD * math.hypot(*np.ptp(X, axis=0)) + OF_REACH * math.hypot(*abs(X).max(axis=0))
        of_a_score = Fraction(misplaced) * length_of(self.exact.w) + Fraction(OF_REACH)
        if isinstance(self.exact, SoftOptimum) and self.C is not None:
            return float(Fraction(self.C) * len(X) * of_a_score / self.exact.objective)
        return float(min(of_a_score, Fraction(1)))

    def _overlap(self, overlap: Overlap, plane: Plane | None) -> Reading:
        weights = np.array([overlap.weights.get(row, 0) for row in range(len(self.sample.y))], dtype=object)
        hulls = _hulls(self.sample.in_fractions(), self.sample.y, weights)
        # A plane is the trainer's word for the assumption `separable`.
        theorem = SEPARABLE_IFF if plane is None else SEPARABLE_ONLY_IF
        return Reading(theorem, hulls | {"w": [], "b": []})

    def _hard_margin(self, best: HardOptimum, plane: Plane | None) -> Iterator[tuple[Reading, str]]:
        X, signs, weights = self.sample.in_fractions(), self.sample.y, np.array(best.weights)
        if plane is None:
            reading = Reading(SEPARABLE_IFF, _hulls(X, signs, weights) | {"w": [], "b": []})
            yield reading, "it says that the classes are not separable, but their hulls are disjoint"
            return
        w, b = np.array(plane.w), plane.b
        scores = (X @ w + b) * signs
        # Only the support vectors and this plane's nearest rows bear on the statements, and the dual is quadratic.
        kept = weights != 0
        for sign in (1, -1):
            kept[min(np.flatnonzero(signs == sign), key=scores.__getitem__)] = True
        X, signs = X[kept], signs[kept]
        hulls = _hulls(X, signs, weights[kept])
        reading = Reading(SEPARABLE_IFF, hulls | {"w": [w], "b": [b]})
        yield reading, f"the hulls are disjoint, but its plane does not put X[{scores.argmin()}] on the right side"

        w, b = w / scores.min(), b / scores.min()
        reading = Reading(MARGIN, hulls | {"w": [w], "b": [b]}, Tolerance(self.tolerance))
        yield reading, "its margin is less than half the distance between the hulls"

        # With the margin as the unit of length, every side of every condition is of about the size 1.
        stretch = length_of(best.w)
        alpha = np.array(best.multipliers)[kept] / stretch**2
        witnesses = {"x": [X * stretch], "t": [signs], "w": [w / stretch], "b": [b], "alpha": [alpha]}
        reading = Reading(DUALITY, witnesses, Tolerance(self.tolerance, floor=1))
        yield reading, "its plane is no KKT point without a duality gap (lengths are in units of the margin)"

    def _soft_margin(self, best: SoftOptimum, plane: Plane | None) -> Reading:
        if plane is None:
            raise TypeError("a soft-margin trainer has no answer but a plane")
        witnesses = {"x": self.sample.X, "t": self.sample.y, "C": self.C, "v": plane.w, "c": plane.b}
        witnesses |= {"w": best.w, "b": best.b, "xi": best.slacks, "alpha": best.multipliers}
        single = {name: [value] for name, value in witnesses.items()}
        return Reading(SOFT_DUALITY, single, Tolerance(self.tolerance))


def _hulls(X: np.ndarray, signs: np.ndarray, weights: np.ndarray) -> dict[str, list[np.ndarray]]:
    """The classes, and a point of each hull with its weights. If the hulls meet at all, these two points are one."""
    positive, negative = signs > 0, signs < 0
    p, q = (weights[side] @ X[side] for side in (positive, negative))
    return {
        "x": [X[positive]],
        "y": [X[negative]],
        "p": [p],
        "q": [q],
        "z": [p],
        "a": [weights[positive], weights[negative]],
    }
