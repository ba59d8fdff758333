"""`grad`, and the matrices whose rows are gradients."""

from __future__ import annotations

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.terms.entrywise import matrix_of
from verify.language.terms.operators import indexed
from verify.language.terms.shapes import Value, fitted, is_vector, said, widened
from verify.language.tree.expressions import REAL, Expr, Matrix, Number, Op
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral


def _gradient(expr: Expr, variable: Expr, span: Span, context: Context, word: str = "grad") -> Expr:
    root = variable
    while root.op is Op.INDEX:
        root = root.args[0]
    if root.symbol is None or not isinstance(variable.type, Value):
        raise SourceError(
            variable.span,
            f"`{word}` differentiates in a variable or in one member of it, not in `{brief(variable)}`: "
            "name the point with `let`",
        )
    if is_integral(root.type):
        raise SourceError(variable.span, f"`{word}` needs a real variable, but {said(variable)}: declare it `in Real`")
    context.check_can_vary(root.symbol, expr, span)
    if is_vector(expr.type, context) and is_vector(variable.type, context):
        problem = f"what `{word}` differentiates must be a real number, but {said(expr)}"
        raise SourceError(expr.span, f"{problem}: write one entry, or `jacobian(e, {brief(variable)})`")
    expr = fitted(expr, REAL, context, f"what `{word}` differentiates")
    return Expr(Op.GRAD, (expr, variable), widened(variable.type), span)


def _jacobian(expr: Expr, variable: Expr, span: Span, context: Context) -> Expr:
    if not is_vector(variable.type, context):
        raise SourceError(variable.span, f"`jacobian` is taken in a vector, but {said(variable)}: write `grad`")
    if not is_vector(expr.type, context):
        raise SourceError(expr.span, f"`jacobian` is of a vector, but {said(expr)}: write `grad` for a number")

    def row(index: Expr) -> Expr:
        return _gradient(indexed(expr, [index], expr.span, context), variable, span, context, "jacobian")

    return matrix_of(row, Matrix(expr.type.high, variable.type.high), span)


def _hessian(expr: Expr, variable: Expr, span: Span, context: Context) -> Expr:
    gradient = _gradient(expr, variable, span, context, "hessian")
    if isinstance(variable.type, Number):
        return _gradient(gradient, variable, span, context)
    if not is_vector(variable.type, context):
        raise SourceError(variable.span, f"`hessian` is taken in a vector, but {said(variable)}: nest two `grad`s")
    return _jacobian(gradient, variable, span, context)


DERIVATIVES = {"grad": _gradient, "jacobian": _jacobian, "hessian": _hessian}
