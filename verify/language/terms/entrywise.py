"""A function of one number acts on each entry of a vector or matrix."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from verify.documents.source import Span
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.operators import indexed, transposed
from verify.language.terms.shapes import holds_numbers
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Matrix, Op, Row, Symbol
from verify.language.tree.nodes import integer_range, literal
from verify.language.tree.substitute import mention


def array_of(member: Callable[[Expr], Expr], low: Expr, high: Expr, span: Span, index: str = "j") -> Expr:
    binder = member_of(Symbol(index, INTEGER, span), integer_range(low, high, span), implicit=True)
    body = member(mention(binder.symbol, span))
    return Expr(Op.BUILD, (body,), Indexed(low, high, body.type), span, binder=binder)


def matrix_of(row: Callable[[Expr], Expr], shape: Matrix, span: Span) -> Expr:
    return replace(array_of(row, literal(1, span), shape.rows, span, "i"), type=shape)


def on_each_entry(function: Callable[[Expr], Expr], value: Expr, span: Span, context: Context) -> Expr:
    """Any value but a vector, row or matrix is given to the function as it is."""
    shape = value.type

    def at(*indices: Expr) -> Expr:
        return function(indexed(value, indices, value.span, context))

    if isinstance(shape, Matrix):
        return matrix_of(lambda i: array_of(lambda j: at(i, j), literal(1, span), shape.columns, span), shape, span)
    if isinstance(shape, Row):
        column = value.args[0] if value.op is Op.TRANSPOSE else transposed(value, value.span, context)
        return transposed(on_each_entry(function, column, span, context), span, context)
    return array_of(at, shape.low, shape.high, span) if holds_numbers(shape) else function(value)
