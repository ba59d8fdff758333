"""The certificates, and all the code that must be right for an answer to be right.

Nothing here comes from the solver, and nothing rounds. Rows hold the numbers as they were given (int, float, Decimal
or Fraction), signs are -1 or 1, and weights are keyed by the index of a row, from 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal, Inexact, localcontext
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

Rows = Any  # a list of lists, or a matrix
Weights = Mapping[int, Fraction]
BLOCK = 256
NO_ROUNDING = Context(prec=MAX_PREC, traps=[Inexact])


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
        least = min(Fraction(scores.min(), scale) for scores, scale in _scores(self.w, self.b, rows, signs))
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
    imbalance = sum(int(signs[i]) * a for i, a in multipliers.items())
    if imbalance or not all(0 <= a <= C for a in multipliers.values()):
        raise ValueError("the multipliers are not feasible, so they bound nothing")
    losses = [Fraction(np.maximum(scale - scores, 0).sum(), scale) for scores, scale in _scores(w, b, rows, signs)]
    primal = _square(w) / 2 + C * sum(losses)
    dual = sum(multipliers.values()) - _square(_signed_sum(multipliers, rows, signs)) / 2
    return SoftBounds(w, b, multipliers, dual, primal)


def _convex(weights: Weights, signs: Sequence[int]) -> bool:
    return all(0 <= i < len(signs) and a >= 0 for i, a in weights.items()) and all(
        sum(a for i, a in weights.items() if signs[i] == sign) == 1 for sign in (-1, 1)
    )


def _scores(w: Sequence[Fraction], b: Fraction, rows: Rows, signs: Sequence[int]) -> Iterator[tuple[np.ndarray, int]]:
    """sign·(w·x + b) for every row, a block at a time, as numerators over one denominator."""
    table = _table(rows)
    if table.shape != (len(signs), len(w)):
        raise ValueError("the certificate, the rows and the signs differ in dimension")
    plane, scale = _whole([*w, b])
    for start in range(0, len(table), BLOCK):
        products, denominator = _times(table[start : start + BLOCK], plane[:-1])
        values = products + plane[-1] * denominator
        yield values * np.array(signs[start : start + BLOCK], dtype=int).astype(object), scale * denominator


def _times(block: np.ndarray, integers: np.ndarray) -> tuple[np.ndarray, int]:
    if block.dtype == object and set(map(type, block.flat)) == {Decimal}:
        with localcontext(NO_ROUNDING):
            return _whole(block @ np.array([Decimal(integer) for integer in integers]))
    numerators, denominator = _whole(block)
    return numerators @ integers, denominator


def _signed_sum(weights: Weights, rows: Rows, signs: Sequence[int]) -> list[Fraction]:
    factors, scale = _whole([int(signs[i]) * a for i, a in weights.items()])
    block, denominator = _whole(_table(rows)[list(weights)])
    return [Fraction(total, scale * denominator) for total in factors @ block]


def _square(vector: Sequence[Fraction]) -> Fraction:
    numerators, denominator = _whole(vector)
    return Fraction(numerators @ numerators, denominator**2)


def _whole(numbers: Any) -> tuple[np.ndarray, int]:
    """Python integers over one denominator: adding those is many times faster than adding fractions."""
    table = _table(numbers)
    if table.dtype == np.float64 and np.isfinite(table).all():
        mantissas, exponents = np.frexp(table)  # a float is a 53-bit integer times a power of two
        least = int(exponents.min(initial=0))
        whole = np.ldexp(mantissas, 53).astype(np.int64).astype(object)
        return whole << (exponents - least).astype(object), 2 ** (53 - least)
    ratios = [number.as_integer_ratio() for number in table.ravel().tolist()]
    common = lcm(*{q for _, q in ratios})
    return np.array([p * (common // q) for p, q in ratios], dtype=object).reshape(table.shape), common


def _table(numbers: Any) -> np.ndarray:
    return numbers if isinstance(numbers, np.ndarray) else np.array(numbers, dtype=object)
