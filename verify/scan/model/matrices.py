"""Eigenvalues, norms, blocks and products of arrays. A number is a matrix of one entry."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy

from verify.language.latex.parsing.tree import Tex
from verify.scan.model import values
from verify.scan.model.values import Misfit, Value

_REAL = 1e-9  # the most that the imaginary part of a real eigenvalue may be


def _eigenvalues(value: Value) -> Value:
    found = numpy.linalg.eigvals(numpy.atleast_2d(value))
    if abs(found.imag).max() > _REAL:
        raise ValueError("an eigenvalue is not real")
    return found.real


def singular_values(value: Value) -> Value:
    return numpy.linalg.svd(numpy.atleast_2d(value), compute_uv=False)


def _softmax(value: Value) -> Value:
    if values.kind_of(value) != "vector":
        raise TypeError("along which axis is not known")
    return numpy.exp(value) / numpy.exp(value).sum()


FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "det": values.determinant,
    "diag": values.diagonal,
    "Diag": values.diagonal,
    "softmax": _softmax,
    "lambda_max": lambda value: float(_eigenvalues(value).max()),
    "lambda_min": lambda value: float(_eigenvalues(value).min()),
    "sigma_max": lambda value: float(singular_values(value).max()),
    "sigma_min": lambda value: float(singular_values(value).min()),
}


def induced_norm(value: Value, order: float) -> float:
    is_known = values.kind_of(value) == "matrix" and order in (1, 2, math.inf)
    return float(numpy.linalg.norm(value, order)) if is_known else values.length(value, order)


def spectrum_of_the_gap(left: Value, right: Value) -> Value:
    """One matrix is above another where all of these are positive."""
    gap = left - right
    return numpy.linalg.eigvalsh((gap + gap.T) / 2)[:, None]


def of_blocks(rows: Sequence[Sequence[Value]], where: Tex) -> Value:
    """0 fills whichever place it has."""
    parts = [[None if type(each) is float and each == 0 else numpy.atleast_2d(each) for each in row] for row in rows]
    try:
        heights = [max((each.shape[0] for each in row if each is not None), default=1) for row in parts]
        columns = zip(*parts, strict=True)
        widths = [max((each.shape[1] for each in column if each is not None), default=1) for column in columns]
        filled = [
            [numpy.zeros((height, width)) if each is None else each for each, width in zip(row, widths, strict=True)]
            for row, height in zip(parts, heights, strict=True)
        ]
        return values.tidy(numpy.block(filled))
    except ValueError:
        raise Misfit(where) from None


def hadamard(left: Value, right: Value, where: Tex) -> Value:
    if float not in (type(left), type(right)) and left.shape != right.shape:
        raise Misfit(where)
    return left * right
