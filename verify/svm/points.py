"""Labelled points, kept exactly as given, with a view in floats for proposing and one in integers for deciding."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

ORIGIN_SAMPLE = 101


class Points:
    def __init__(self, X: Any, y: Any) -> None:
        self.values = as_matrix(X)
        labels = np.asarray(y)
        if labels.shape != (len(self.values),):
            raise ValueError(f"X has {len(self.values)} rows but y has shape {labels.shape}: give one label a row")
        if set(labels.tolist()) != {-1, 1}:
            raise ValueError("y must hold both -1 and 1, and nothing else")
        self.signs = labels.astype(np.int64)
        self.count, self.dimension = self.values.shape
        self.local, self.unit = _centred(self.values)

    def row(self, index: int) -> list[Fraction]:
        return [Fraction(value) for value in self.values[index]]

    def integers(self, rows: Sequence[int] | np.ndarray) -> tuple[np.ndarray, int]:
        """These rows as Python integers over one denominator."""
        numerators, denominator = over_one_denominator(self.values[rows].flat)
        return numerators.reshape(len(rows), self.dimension), denominator

    @cached_property
    def all_integers(self) -> tuple[np.ndarray, int]:
        return self.integers(np.arange(self.count))

    def hull_point(self, weights: Mapping[int, Fraction], sign: int) -> list[Fraction]:
        """The weighted sum of the rows of one class."""
        rows = [row for row in weights if self.signs[row] == sign]
        matrix, denominator = self.integers(rows)
        factors, scale = over_one_denominator(weights[row] for row in rows)
        return [Fraction(total, scale * denominator) for total in factors @ matrix]


def over_one_denominator(numbers: Iterable[Any]) -> tuple[np.ndarray, int]:
    ratios = [number.as_integer_ratio() for number in numbers]
    factors = dict.fromkeys((denominator for _, denominator in ratios), 1)
    common = math.lcm(*factors)
    factors = {denominator: common // denominator for denominator in factors}
    return np.array([top * factors[bottom] for top, bottom in ratios], dtype=object), common


def length_of(vector: Sequence[Fraction]) -> Fraction:
    """To a float's precision, at any size."""
    largest = max(map(abs, vector))
    return largest and largest * Fraction(math.hypot(*(entry / largest for entry in vector)))


def as_matrix(X: Any) -> np.ndarray:
    """X with no digit lost: floats if they can hold it, else all Decimals or all Fractions."""
    if hasattr(X, "toarray"):
        raise TypeError("sparse X is not supported: pass X.toarray()")
    # NumPy would round a long integer that stands beside a float in a list.
    matrix = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    if matrix.ndim == 2 and 0 in matrix.shape:
        lacking = "feature" if len(matrix) else "sample"
        raise ValueError(f"X has 0 {lacking}(s) (shape={matrix.shape}) while a minimum of 1 is required.")
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold real numbers")
    if matrix.ndim != 2:
        raise ValueError(
            f"X must have one row for each point, all of one length, but has shape {matrix.shape}. "
            "Reshape your data with X.reshape(-1, 1) if it has a single feature"
        )
    if matrix.dtype == object:
        kinds = set(map(type, matrix.flat))
        if kinds == {Decimal} and all(map(Decimal.is_finite, matrix.flat)):
            return matrix
        if kinds <= {float, np.float64}:
            matrix = matrix.astype(float)
    short_floats = matrix.dtype.kind == "f" and matrix.itemsize <= 8
    short_integers = matrix.dtype.kind in "biu" and max(-int(matrix.min()), int(matrix.max())) <= 2**53
    if (short_floats or short_integers) and np.isfinite(matrix).all():
        return matrix.astype(float, copy=False)
    exact = np.empty(matrix.shape, dtype=object)
    for place, value in np.ndenumerate(matrix):
        exact[place] = _fraction(value, place)
    return exact


def exact_number(value: Any) -> Fraction:
    return Fraction(*_unwrapped(value).as_integer_ratio())


def _unwrapped(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _fraction(value: Any, place: tuple[int, ...]) -> Fraction:
    try:
        return exact_number(value)
    except (AttributeError, ValueError, OverflowError):
        number = _unwrapped(value)
        problem = f"X{list(place)} is {number!r}: X must hold real numbers, with no NaN or infinity"
        if isinstance(number, Mapping | set):  # scikit-learn asks for the error that `float` gives
            raise TypeError(f"{problem} (float() argument must be a string or a real number)") from None
        raise ValueError(problem) from None


def _centred(values: np.ndarray) -> tuple[np.ndarray, Fraction]:
    """Floats in [-1, 1] near (values - origin) / unit, and that unit. Shifting before rounding undoes an offset."""
    sample = np.sort(values[:: max(1, len(values) // ORIGIN_SAMPLE)], axis=0)
    origin = sample[len(sample) // 2]
    reach = max(
        abs(Fraction(end) - Fraction(middle))
        for ends in (values.min(axis=0), values.max(axis=0))
        for end, middle in zip(ends, origin, strict=True)
    )
    exponent = reach.numerator.bit_length() - reach.denominator.bit_length() + 1
    unit = Fraction(2) ** exponent
    if values.dtype != object:
        local = values / 2  # the difference of two floats can overflow, that of their halves cannot
        local -= origin / 2
        return np.ldexp(local, 1 - exponent, out=local), unit
    with localcontext(Context(prec=17)):
        factor = type(origin[0])(2) ** -exponent
        return np.array([((row - origin) * factor).astype(float) for row in values]), unit
