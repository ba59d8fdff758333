"""The determinant."""

from __future__ import annotations

from verify.kernel import calculus
from verify.kernel.arithmetic import multiply
from verify.kernel.binders import built
from verify.kernel.terms import Term
from verify.language.theory.declaring import any_sign, no_need
from verify.language.theory.of_matrices import everywhere, new_atom, of_square, on_arrays
from verify.language.tree.expressions import REAL


def _slope(matrix: Term, row: Term, column: Term) -> Term:
    """Jacobi's formula."""
    return multiply(built("det", [matrix]), calculus.inverse_entry(matrix, column, row))


OPERATORS = [
    on_arrays(
        "det(A)",
        ("word", "det"),
        "det",
        shape=of_square("det", REAL),
        lower=new_atom(
            "det", gives="real", integers=0, continuous=everywhere, differentiable=calculus.invertible, slope=_slope
        ),
        needs=no_need,
        sign=any_sign,
    )
]
