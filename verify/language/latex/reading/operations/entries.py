"""What is made entry by entry: `\\odot`, the positive part and `diag`."""

from __future__ import annotations

from collections.abc import Callable

from verify.documents.source import Span, between
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.entrywise import on_each_entry
from verify.language.terms.shapes import is_vector, said, unified
from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import Expr, Matrix, Number, Op
from verify.language.tree.nodes import literal


def entrywise_product(left: Expr, right: Expr, sign: Tex, at: Reader) -> Expr:
    _, type_ = unified([left, right], [sign.span], "the two sides of `\\odot` need", at.context)
    span = between(left.span, right.span)

    def entry(*indices: Expr) -> Expr:
        return at.times(at.entry(left, indices, span), at.entry(right, indices, span))

    if not isinstance(type_, Matrix):
        return at.over(Op.BUILD, type_.low, type_.high, entry, span)  # type: ignore[union-attr]
    one, columns = literal(1, span), type_.columns
    return by_rows(type_.rows, lambda i: at.over(Op.BUILD, one, columns, lambda j: entry(i, j), span), span, at)


def by_rows(count: Expr, row: Callable[[Expr], Expr], span: Span, at: Reader) -> Expr:
    """A matrix as the sum of its rows, each under a unit vector."""

    def placed(index: Expr) -> Expr:
        return at.times(_unit_vector(index, count, span, at), operators.transposed(row(index), span, at.context))

    return at.over(built_in("sum"), literal(1, span), count, placed, span)


def _unit_vector(index: Expr, size: Expr, span: Span, at: Reader) -> Expr:
    def delta(other: Expr) -> Expr:
        return Expr(Op.IF, (at.compare(other, "=", index, span), literal(1, span), literal(0, span)), Number(), span)

    return at.over(Op.BUILD, literal(1, span), size, delta, span)


def positive_part(value: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(value.type, Matrix):
        raise ambiguous(span, "the positive part of each entry", "that of the eigenvalues", "write an entry")
    return on_each_entry(lambda number: at.call("max", span, number, literal(0, span)), value, span, at.context)


def _diagonal(value: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(value.type, Matrix):
        raise ambiguous(span, "the vector of a diagonal", "a diagonal matrix", "write an entry")
    if not is_vector(value.type, at.context):
        raise not_read(span, "this `diag`", f"it takes a vector, but {said(value)}")
    size = value.type.high
    return by_rows(size, lambda i: at.times(at.entry(value, [i], span), _unit_vector(i, size, span, at)), span, at)


# By the word that is written, where nothing declares it.
OF_AN_ARRAY = {"ReLU": positive_part, "relu": positive_part, "diag": _diagonal}
