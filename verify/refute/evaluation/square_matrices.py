"""What the models of several theories ask of a square matrix."""

from __future__ import annotations

from itertools import combinations

from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical


def squared_up(matrix: Array) -> Array:
    """Its two sizes may be equal only by an assumption, which these values need not meet."""
    if any(len(row.items) != len(matrix.items) for row in matrix.items):
        raise Undecided("a matrix is not square")
    return matrix


def is_symmetric(at: Terms, matrix: Array) -> Logical:
    rows = [row.items for row in squared_up(matrix).items]
    return Interpreter.conjunction(
        at.equal_numbers(rows[i][j], rows[j][i]) for i, j in combinations(range(len(rows)), 2)
    )


def sums_of_minors(at: Terms, matrix: Array) -> tuple[list[Scalar], Array]:
    """The sum of the principal minors of each size from 0 on, so the determinant last, and the adjugate.

    By Faddeev and LeVerrier's recurrence, which has no pivots, and so suits unknown entries too.
    """
    unit = values.identity(len(squared_up(matrix).items))
    adjugate, product = unit, values.scale(0, unit)
    sums: list[Scalar] = [1]
    for step in range(1, len(unit.items) + 1):
        adjugate = values.subtract(values.scale(sums[-1], unit), product)
        product = at.matrix_product(matrix, adjugate)
        sums.append(scalars.divide(values.trace(product), step))
    return sums, adjugate
