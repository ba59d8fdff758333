"""Inner products, lengths, traces and inverses, as sums over indices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from verify.documents.source import SourceError, Span
from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, multiply, square_root, subtract
from verify.kernel.binders import over, total
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering, indices
from verify.language.terms.context import Context
from verify.language.terms.operators import dot, square
from verify.language.terms.shapes import advice, fitted, holds_numbers, said, unified
from verify.language.theory.declaring import any_sign, no_need, not_negative
from verify.language.tree.built_ins import Layout, Operator, built_in
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Expr, Matrix, Number, Row, Type
from verify.language.tree.nodes import from_one, proposition

Shaped = tuple[Sequence[Expr], Type]


def _of_lengths(word: str, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    args, type_ = unified(args, [span], "the two points of `dist` need", context)
    if not (holds_numbers(type_) or isinstance(type_, Row | Matrix)):
        fix = ": write `abs(…)` for a number" if isinstance(type_, Number) else advice(type_, REAL)
        raise SourceError(span, f"`{word}` takes vectors or matrices, but {said(args[0])}{fix}")
    return args, REAL


def _of_size(type_: Callable[[Expr], Type], args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    return (), type_(fitted(args[0], INTEGER, context, "a size"))


def _of_square(word: str, type_: Type | None, args: Sequence[Expr], span: Span, context: Context) -> Shaped:
    matrix = square(args[0], f"`{word}`", context)
    return args, type_ or matrix


def _measure(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    axes = lowering.axes(term.args[0].type, env)
    entries = [lowering.at(each, env, indices(axes)) for each in term.args]
    entries = [subtract(*entries)] if term.is_("dist") else entries
    lowering.written_vectors |= {over("array", axes, entry): None for entry in entries}
    if not term.is_("dot") and len(axes) == 1:
        return over("norm", axes, entries[0])
    product = total(axes, multiply(entries[0], entries[-1]))
    return product if term.is_("dot") else square_root(product)


def _trace(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    rows, _ = lowering.axes(term.args[0].type, env)
    return total([rows], lowering.at(term.args[0], env, [rows.variable] * 2))


def _inversion(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    rows, columns = lowering.axes(term.args[0].type, env)
    entry = lowering.at(term.args[0], env, indices([rows, columns]))
    matrix = over("array", [rows, rows._replace(variable=columns.variable)], entry)
    return calculus.inverse_entry(matrix, *given) if term.is_("inv") else calculus.invertible(matrix)


def _operator(form: str, typeset: tuple[Layout, str], *latex: str, **meaning: Any) -> Operator:
    name = form.partition("(")[0]
    return Operator(name=name, form=form, typeset=typeset, latex=latex, sympy="", **meaning)


OPERATORS = [
    _operator(
        "dot(u, v)",
        ("fenced", "⟨⟩"),
        shape=lambda args, span, context: (dot(args[0], args[1], span, context).args, REAL),
        lower=_measure,
        needs=no_need,
        sign=lambda term, _: 0 if term.args[0] == term.args[1] else -1,
    ),
    _operator(
        "norm(v)",
        ("fenced", "‖‖"),
        shape=partial(_of_lengths, "norm"),
        lower=_measure,
        needs=no_need,
        sign=not_negative,
    ),
    _operator(
        "dist(u, v)",
        ("word", "dist"),
        "dist",
        shape=partial(_of_lengths, "dist"),
        lower=_measure,
        needs=no_need,
        sign=not_negative,
    ),
    _operator(
        "ones(n)",
        ("alone", "𝟏"),
        shape=partial(_of_size, lambda size: from_one(size, REAL)),
        lower=lambda *_: ONE,
        needs=no_need,
        sign=any_sign,
    ),
    _operator(
        "eye(n)",
        ("alone", "𝐈"),
        shape=partial(_of_size, lambda size: Matrix(size, size)),
        lower=lambda _, __, ___, given: indicator(equal(*given)),
        needs=no_need,
        sign=any_sign,
    ),
    _operator(
        "trace(A)",
        ("word", "tr"),
        "tr",
        "Tr",
        "trace",
        shape=partial(_of_square, "trace", REAL),
        lower=_trace,
        needs=no_need,
        sign=any_sign,
    ),
    _operator(
        "inv(A)",
        ("raised", "−1"),
        shape=partial(_of_square, "inv", None),
        lower=_inversion,
        needs=lambda term: proposition(built_in("invertible"), term.span, *term.args),
        sign=any_sign,
    ),
    _operator(
        "invertible(A)",
        ("word", "invertible"),
        shape=partial(_of_square, "invertible", TRUTH),
        lower=_inversion,
        needs=no_need,
        sign=any_sign,
    ),
]
