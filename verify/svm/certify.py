"""Turns the solver's answers into certificates, and lets none out that the checker has not accepted."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from math import isqrt, log10
from typing import Any

import numpy as np

from verify.svm.certificates import Overlap, Separation, SoftBounds, soft_bounds
from verify.svm.points import Points, over_one_denominator
from verify.svm.solver.search import Solution, is_small, propose, settle

MARGIN_DIGITS = 10
# A plane found in floats is kept only if its bounds agree this closely. Otherwise the exact search takes over.
HARD_GAP = Fraction(1, 10**8)
SOFT_GAP = Fraction(1, 10**9)
SHORT_DENOMINATOR = 10**6


def separate(X: Any, y: Any) -> Separation | Overlap:
    """Decides whether a plane strictly separates the rows with y = 1 from those with y = -1, with a checked proof."""
    return solve_hard(Points(X, y))[1]


def solve_hard(points: Points, *, exactly: bool = False) -> tuple[Solution, Separation | Overlap]:
    signs = points.signs.tolist()
    guess = propose(points)
    if not exactly and not is_small(points) and guess.w is not None:
        plane = _separation(points, guess.w, guess.convex_weights(), _nearest_rows(points, guess.w))
        low, high = map(Fraction, plane.margin)
        if high - low <= HARD_GAP * high and plane.holds(points.values, signs):
            return guess, plane
    solution = settle(points, None, guess)
    weights = solution.convex_weights()
    every_row = list(range(points.count))
    certificate = Overlap(weights) if solution.w is None else _separation(points, solution.w, weights, every_row)
    if not certificate.holds(points.values, signs):
        raise ArithmeticError("the exact solver's certificate failed its check: this is a bug in verify")
    return solution, certificate


def solve_soft(points: Points, C: Fraction, *, exactly: bool = False) -> SoftBounds:
    signs = points.signs.tolist()
    guess = propose(points, C)
    if not exactly and not is_small(points) and guess.w is not None:
        bounds = soft_bounds(points.values, signs, C, guess.w, guess.b, guess.multipliers)
        if bounds.primal - bounds.dual <= SOFT_GAP * bounds.primal:
            return bounds
    solution = settle(points, C, guess)
    if solution.w is not None:
        bounds = soft_bounds(points.values, signs, C, solution.w, solution.b, solution.multipliers)
        if bounds.primal == bounds.dual:
            return bounds
    raise ArithmeticError("the exact solver left a duality gap: this is a bug in verify")


def _nearest_rows(points: Points, w: list[Fraction]) -> list[int]:
    """The rows of each class that floats put nearest to the plane: the support vectors and their runners-up."""
    scores = points.signs * (points.local @ np.array([float(value * points.unit) for value in w]))
    order = np.argsort(scores)
    nearest = [order[points.signs[order] == sign][: 2 * points.dimension + 2] for sign in (1, -1)]
    return np.concatenate(nearest).tolist()


def _separation(points: Points, w: list[Fraction], weights: dict[int, Fraction], nearest: list[int]) -> Separation:
    """A short plane near w, for which the nearest rows score about ±1. Its lower bound looks at `nearest` only."""
    # Rounding moves the score of every row, after b has taken up the offset, by less than 1e-10.
    places = 11 + len(str(points.dimension))
    w = _shortened(w, places + _magnitude(points.unit))
    normal, scale = over_one_denominator(w)
    rows, denominator = points.integers(nearest)
    scores, signs = rows @ normal, points.signs[nearest]
    above = Fraction(scores[signs > 0].min(), scale * denominator)
    below = Fraction(scores[signs < 0].max(), scale * denominator)
    [b] = _shortened([-(above + below) / 2], places)
    least = max(min(above + b, -below - b), Fraction(0))
    low_square = least**2 / Fraction(normal @ normal or 1, scale**2)
    p, q = points.hull_point(weights, 1), points.hull_point(weights, -1)
    gap, gap_scale = over_one_denominator(a - c for a, c in zip(p, q, strict=True))
    high_square = Fraction(gap @ gap, 4 * gap_scale**2)
    return Separation(w, b, (_root_bound(low_square, -1), _root_bound(high_square, 1)), weights)


def _shortened(values: list[Fraction], places: int) -> list[Fraction]:
    if all(value.denominator <= SHORT_DENOMINATOR for value in values):
        return values
    return [round(value, places) for value in values]


def _root_bound(square: Fraction, side: int) -> Decimal:
    """A short decimal below (side -1) or above (side 1) the root, that stays so if a reader rounds it to a float."""
    if not square:
        return Decimal(0)
    exponent = _magnitude(square) // 2 - MARGIN_DIGITS
    digits = isqrt(int(square / Fraction(100) ** exponent))
    bound = Decimal(f"{digits}e{exponent}")
    if Fraction(bound) ** 2 == square and Decimal.from_float(float(bound)) == bound:
        return bound
    # The root is in [digits, digits + 1). One more unit outwards is far more than a float's rounding.
    return Decimal(f"{digits + 2 if side > 0 else digits - 1}e{exponent}")


def _magnitude(positive: Fraction) -> int:
    """The power of ten just above a number, even beyond the range of floats."""
    return int((log10(positive.numerator) - log10(positive.denominator)) // 1) + 1
