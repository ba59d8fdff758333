"""Definite matrices, extreme eigenvalues, the semidefinite root and the spectral norm. Their laws define them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.kernel.arithmetic import multiply, scale, subtract
from verify.kernel.binders import apply, built, function
from verify.kernel.formulas import FALSE, equal, indicator
from verify.kernel.terms import Term, fresh
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.context import Context
from verify.language.terms.operators import negated
from verify.language.terms.shapes import as_matrix, said
from verify.language.theory.declaring import any_sign, no_need, not_negative
from verify.language.theory.of_matrices import Shaped, everywhere, new_atom, nowhere, of_square, on_arrays
from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import REAL, TRUTH, Expr, Matrix, Op
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.walk import sizes_in

_largest = new_atom("eigmax", gives="real", integers=0, continuous=nowhere)


def _least(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    return scale(_largest(lowering, replace(term, args=(negated(term.args[0], term.span),)), env, given), -1)


def _has_eigenvalues(term: Expr) -> Expr:
    has_rows = proposition(Op.NOT_LESS, term.span, next(sizes_in(term.args[0].type)), literal(1, term.span))
    return proposition(Op.AND, term.span, proposition(built_in("symmetric"), term.span, *term.args), has_rows)


def _of_any_matrix(args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    matrix = as_matrix(args[0], context)
    if not isinstance(matrix.type, Matrix):
        raise SourceError(span, f"`opnorm` takes a matrix, but {said(matrix)}: write `norm(v)` or `abs(a)`")
    return [matrix], REAL


def _stays_definite(matrix: Term) -> Term:
    """Nearby, if it is symmetric by its very form, as `diag(v)` and `L*L^T` are."""
    row, column = fresh(["int", "int"], matrix.free)
    entry = function(matrix.bound, matrix.args[0])
    gap = subtract(apply(entry, [row, column]), apply(entry, [column, row]))
    return built("pd", [matrix]) if multiply(gap, indicator(equal(row, column))) is gap else FALSE


def _definite(word: str, sign: str, stays: Callable[..., Term]) -> Operator:
    lower = new_atom(word, gives="bool", integers=0, continuous=stays)
    return on_arrays(
        f"{word}(A)", ("ordered", sign), shape=of_square(word, TRUTH), lower=lower, needs=no_need, sign=any_sign
    )


OPERATORS = [
    _definite("psd", "⪰", nowhere),
    _definite("pd", "≻", _stays_definite),
    *[
        on_arrays(
            f"{word}(A)",
            ("word", shown),
            shape=of_square(word, REAL),
            lower=lower,
            needs=_has_eigenvalues,
            sign=any_sign,
        )
        for word, shown, lower in (("eigmin", "λ_min", _least), ("eigmax", "λ_max", _largest))
    ],
    on_arrays(
        "sqrtm(A)",
        ("raised", "1/2"),
        shape=of_square("sqrtm", None),
        lower=new_atom("sqrtm", gives="real", integers=2, continuous=nowhere),
        needs=lambda term: proposition(built_in("psd"), term.span, *term.args),
        sign=any_sign,
    ),
    on_arrays(
        "opnorm(A)",
        ("subscripted", "‖‖2"),
        shape=_of_any_matrix,
        lower=new_atom("opnorm", gives="real", integers=0, continuous=everywhere, is_square=False),
        needs=no_need,
        sign=not_negative,
    ),
]
