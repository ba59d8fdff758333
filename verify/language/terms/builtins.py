"""The built-in sets and functions."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context
from verify.language.terms.operators import dot, length, square
from verify.language.terms.shapes import Value, fitted, said, widened
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Expr, Function, Matrix, Number, Op, SetOf
from verify.language.tree.nodes import at_least, from_one, proposition
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral

SETS = ("Real", "Int", "Nat", "ℝ", "ℤ", "ℕ")

# How each function is written, which also gives the number of its arguments.
FUNCTIONS = {
    "abs": "abs(x)",
    "sqrt": "sqrt(x)",
    "exp": "exp(x)",
    "log": "log(x)",
    "min": "min(a, b)",
    "max": "max(a, b)",
    "dot": "dot(u, v)",
    "norm": "norm(v)",
    "dist": "dist(u, v)",
    "ones": "ones(n)",
    "eye": "eye(n)",
    "trace": "trace(A)",
    "inv": "inv(A)",
    "invertible": "invertible(A)",
    "continuous": "continuous(f)",
    "differentiable": "differentiable(f)",
    "grad": "grad(e, w)",
    "sum": "sum(e for i in 1..k)",
    "prod": "prod(e for i in 1..k)",
}
ON_NUMBERS = {"abs": Op.ABS, "sqrt": Op.SQRT, "exp": Op.EXP, "log": Op.LOG, "min": Op.MIN, "max": Op.MAX}


def built_in_set(name: str, span: Span) -> Expr:
    if name in ("Nat", "ℕ"):
        return at_least(0, span)
    return Expr(Op.EVERYTHING, (), SetOf(Number(integer=name in ("Int", "ℤ"))), span)


def built_in_call(name: str, args: Sequence[Expr], span: Span, context: Context) -> Expr:
    form = FUNCTIONS[name]
    if name in ("min", "max") and len(args) > 2:
        halves = [args[: (len(args) + 1) // 2], args[(len(args) + 1) // 2 :]]
        args = [half[0] if len(half) == 1 else built_in_call(name, half, span, context) for half in halves]
    if " for " in form or len(args) != form.count(",") + 1:
        other = f" or `{name}(e for i in 1..k)`" if name in ("min", "max") else ""
        raise SourceError(span, f"`{name}` does not take these arguments: write `{form}`{other}")
    if name in ON_NUMBERS:
        numbers = tuple(fitted(arg, REAL, context, f"the argument of `{name}`") for arg in args)
        whole = name in ("abs", "min", "max") and all(is_integral(arg.type) for arg in numbers)
        return Expr(ON_NUMBERS[name], numbers, Number(whole), span)
    first = args[0]
    match name:
        case "dot":
            return dot(first, args[1], span, context)
        case "norm" | "dist":
            return length(Op[name.upper()], args, span, context)
        case "ones" | "eye":
            size = fitted(first, INTEGER, context, "a size")
            return Expr(Op[name.upper()], (), from_one(size, REAL) if name == "ones" else Matrix(size, size), span)
        case "trace" | "inv" | "invertible":
            matrix = square(first, f"`{name}`", context)
            if name == "inv":
                return Expr(Op.INVERSE, (first,), matrix, span)
            return Expr(Op[name.upper()], (first,), REAL if name == "trace" else TRUTH, span)
        case "grad":
            return _gradient(first, args[1], span, context)
    type_ = first.type
    if not isinstance(type_, Function) or is_integral(type_.argument) or isinstance(type_.result, Function):
        raise SourceError(
            first.span, f"`{name}` takes a function of one real variable, but {said(first)}: write `fun x in Real: e`"
        )
    return proposition(Op[name.upper()], span, first)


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
