"""The certificates, and all the code that must be right for an answer to be right.

Nothing here comes from the solver, and nothing rounds. Rows hold the numbers as they were given (int, float, Decimal
or Fraction), signs are -1 or 1, and weights are keyed by the index of a row, from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import lcm
from operator import lshift, mul
from typing import Any

import numpy as np

Rows = Any  # a list of lists, or a matrix
Weights = Mapping[int, Fraction]


@dataclass(frozen=True)
class Overlap:
    """Convex weights in each class that give one and the same point, so no plane separates the classes."""

    weights: Weights

    def holds(self, rows: Rows, signs: Sequence[int]) -> bool:
        return _convex(self.weights, signs) and not any(_signed_sum(self.weights, rows, signs))


@dataclass(frozen=True)
class Separation:
    """A plane with margin at least `margin[0]`, and a point of each hull at most `2 * margin[1]` apart."""

    w: Sequence[Fraction]
    b: Fraction
    margin: tuple[Decimal, Decimal]
    weights: Weights

    def holds(self, rows: Rows, signs: Sequence[int]) -> bool:
        low, high = map(Fraction, self.margin)
        scale, scores = _scores(self.w, self.b, rows, signs)
        least = min(scores) / scale
        return (
            0 < low <= high
            and high - low <= high / 10**6
            and least > 0
            and least**2 >= low**2 * _square(self.w)
            and _convex(self.weights, signs)
            and _square(_signed_sum(self.weights, rows, signs)) <= (2 * high) ** 2
        )


@dataclass(frozen=True)
class SoftBounds:
    """The least value of ‖w‖²/2 + C·Σ hinge is at least `dual`, which the multipliers show, and at most `primal`."""

    w: Sequence[Fraction]
    b: Fraction
    multipliers: Weights
    dual: Fraction
    primal: Fraction


def soft_bounds(
    rows: Rows, signs: Sequence[int], C: Fraction, w: Sequence[Fraction], b: Fraction, multipliers: Weights
) -> SoftBounds:
    """The objective of a plane, and the dual objective of multipliers, which must be feasible."""
    if not all(0 <= a <= C for a in multipliers.values()) or sum(int(signs[i]) * a for i, a in multipliers.items()):
        raise ValueError("the multipliers are not feasible, so they bound nothing")
    scale, scores = _scores(w, b, rows, signs)
    primal = _square(w) / 2 + C * sum(max(scale - score, 0) for score in scores) / scale
    dual = sum(multipliers.values()) - _square(_signed_sum(multipliers, rows, signs)) / 2
    return SoftBounds(w, b, multipliers, dual, primal)


def _convex(weights: Weights, signs: Sequence[int]) -> bool:
    return all(0 <= i < len(signs) and a >= 0 for i, a in weights.items()) and all(
        sum(a for i, a in weights.items() if signs[i] == sign) == 1 for sign in (-1, 1)
    )


def _scores(w: Sequence[Fraction], b: Fraction, rows: Rows, signs: Sequence[int]) -> tuple[int, Iterator[Fraction]]:
    """A positive scale, and scale·sign·(w·x + b) for each row."""
    (*normal, bias), scale = _whole([*w, b])
    return scale, (int(sign) * _dot(normal, row, bias) for row, sign in zip(rows, signs, strict=True))


def _signed_sum(weights: Weights, rows: Rows, signs: Sequence[int]) -> list[Fraction]:
    factors, scale = _whole(int(signs[i]) * a for i, a in weights.items())
    return [_dot(factors, column) / scale for column in np.array([rows[i] for i in weights], dtype=object).T]


def _dot(factors: Sequence[int], numbers: Iterable[Any], plus: int = 0) -> Fraction:
    numerators, denominator = _whole(numbers)
    if len(factors) != len(numerators):
        raise ValueError("the certificate and the data differ in dimension")
    return Fraction(sum(map(mul, factors, numerators)) + plus * denominator, denominator)


def _square(vector: Iterable[Fraction]) -> Fraction:
    numerators, denominator = _whole(vector)
    return Fraction(sum(x * x for x in numerators), denominator**2)


def _whole(numbers: Iterable[Any]) -> tuple[list[int], int]:
    """Numerators over one denominator: adding those is many times faster than adding fractions."""
    if isinstance(numbers, np.ndarray) and numbers.dtype == np.float64 and np.isfinite(numbers).all():
        mantissas, exponents = np.frexp(numbers)  # a float is a 53-bit integer times a power of two
        least = int(exponents.min(initial=0))
        whole = np.ldexp(mantissas, 53).astype(np.int64)
        return list(map(lshift, whole.tolist(), (exponents - least).tolist())), 2 ** (53 - least)
    plain = numbers.tolist() if isinstance(numbers, np.ndarray) else numbers
    ratios = [number.as_integer_ratio() for number in plain]
    common = lcm(*{q for _, q in ratios})
    return [p * (common // q) for p, q in ratios], common
