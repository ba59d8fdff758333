"""The built-in sets and functions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.terms.shapes import Value, fitted, said, widened
from verify.language.tree.built_ins import by_word
from verify.language.tree.expressions import REAL, Expr, Number, Op, SetOf
from verify.language.tree.nodes import at_least
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral

SETS = ("Real", "Int", "Nat", "ℝ", "ℤ", "ℕ")


def built_in_set(name: str, span: Span) -> Expr:
    if name in ("Nat", "ℕ"):
        return at_least(0, span)
    return Expr(Op.EVERYTHING, (), SetOf(Number(integer=name in ("Int", "ℤ"))), span)


@cache
def forms() -> dict[str, str]:
    """How each function is written."""
    return {word: each.form for word, each in (by_word(binds=True) | by_word()).items()} | {"grad": "grad(e, w)"}


def built_in_call(name: str, args: Sequence[Expr], span: Span, context: Context) -> Expr:
    if name == "grad" and len(args) == 2:
        return _gradient(args[0], args[1], span, context)
    operator, over = by_word().get(name), by_word(binds=True).get(name)
    if operator and over and len(args) > 2:  # what can run over a range can take any number
        halves = [args[: (len(args) + 1) // 2], args[(len(args) + 1) // 2 :]]
        args = [half[0] if len(half) == 1 else built_in_call(name, half, span, context) for half in halves]
    if operator is None or len(args) != operator.arity:
        other = f" or `{over.form}`" if operator and over else ""
        raise SourceError(span, f"`{name}` does not take these arguments: write `{forms()[name]}`{other}")
    taken, type_ = operator.shape(args, span, context)
    return Expr(operator, tuple(taken), type_, span)


def _gradient(expr: Expr, variable: Expr, span: Span, context: Context) -> Expr:
    root = variable
    while root.op is Op.INDEX:
        root = root.args[0]
    if root.symbol is None or not isinstance(variable.type, Value):
        raise SourceError(
            variable.span,
            f"`grad` differentiates in a variable or in one member of it, not in `{brief(variable)}`: "
            "name the point with `let`",
        )
    if is_integral(root.type):
        raise SourceError(variable.span, f"`grad` needs a real variable, but {said(variable)}: declare it `in Real`")
    context.check_can_vary(root.symbol, expr, span)
    expr = fitted(expr, REAL, context, "what `grad` differentiates")
    return Expr(Op.GRAD, (expr, variable), widened(variable.type), span)
