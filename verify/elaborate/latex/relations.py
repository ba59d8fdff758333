"""The links of a chain."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.source import SourceError, Span, between
from verify.elaborate import operators
from verify.elaborate.latex.ranges import written_range
from verify.elaborate.latex.reader import Reader, not_read
from verify.elaborate.nodes import from_one, integer_range, joined, literal, negation, proposition
from verify.elaborate.shapes import adapted, holds_numbers
from verify.elaborate.substitute import mention
from verify.elaborate.tree import REAL, TRUTH, Binder, Expr, Matrix, Op, SetOf, Symbol
from verify.syntax.latex.tree import Tex
from verify.syntax.tokens import Token

EQUALITIES = ("=", ":=", "=:", "≡", "≐")
_PLAIN = ("!=", "<", "<=", ">", ">=", "subset")
_ORDERS = {"≻": ">", "≽": ">=", "⪰": ">=", "≺": "<", "≼": "<=", "⪯": "<="}
_UNREAD = {"≈": "an approximation", "≃": "an approximation", "∝": "proportionality", "←": "an update"}


def links(chain: Tex, at: Reader) -> list[Expr]:
    """Each has the place of its own row, or of both sides where they share one."""
    found: list[Expr] = []
    left = at(chain.children[0])
    for sign, side in zip(chain.signs, chain.children[1:], strict=True):
        span = between(left.span if not found and left.span.line == sign.span.line else sign.span, side.span)
        if sign.text in ("in", "not in") and side is chain.children[-1]:
            link = _membership(left, sign, side, at)
            found.append(replace(negation(link) if sign.text == "not in" else link, span=span))
            break
        if sign.text not in (*EQUALITIES, *_PLAIN, *_ORDERS):
            raise not_read(sign.span, _UNREAD.get(sign.text, f"the relation `{sign.text}`"))
        if (
            sign.text == "!="
            and len(chain.signs) > 1
            and any(each.text not in EQUALITIES for each in chain.signs if each is not sign)
        ):
            raise SourceError(sign.span, "`\\ne` chains only with `=`: write the relations apart")
        right = at(side)
        if sign.text in _ORDERS:
            link = _ordered(left, sign, right, at)
        else:
            link = at.compare(left, "=" if sign.text in EQUALITIES else sign.text, right, sign.span)
            right = link.args[1]
        found.append(replace(link, span=span))
        left = right
    return found


def _membership(member: Expr, sign: Token, collection: Tex, at: Reader) -> Expr:
    if collection.is_("brackets") and collection.children and not collection.text.startswith(("{", "|", "‖", "⟨")):
        ends = collection.children[0].members
        if len(ends) == 2:
            return _in_interval(member, collection, at)
    return at.compare(member, "in", set_of(collection, at), sign.span)


def set_of(collection: Tex, at: Reader) -> Expr:
    if ends := written_range(collection, at):
        return integer_range(*ends, collection.span)
    value = at(collection)
    if collection.is_("brackets", "{}") and not isinstance(value.type, SetOf):
        return Expr(Op.LISTED, (operators.value(value, "a set"),), SetOf(value.type), collection.span)
    return value


def _in_interval(member: Expr, interval: Tex, at: Reader) -> Expr:
    low, high = interval.children[0].members
    bounds = []
    if not (_is_infinite(low) and low.kind == "sum" and low.signs[0].text == "-"):
        bounds.append(at.compare(at(low), "<=" if interval.text[0] == "[" else "<", member, low.span))
    if not (_is_infinite(high) and (high.kind != "sum" or high.signs[0].text == "+")):
        bounds.append(at.compare(member, "<=" if interval.text[1] == "]" else "<", at(high), high.span))
    return joined(Op.AND, bounds, interval.span) if bounds else proposition(Op.TRUE, interval.span)


def _is_infinite(end: Tex) -> bool:
    return (end.children[0] if end.kind == "sum" and len(end.children) == 1 else end).is_("symbol", "∞")


def _ordered(left: Expr, sign: Token, right: Expr, at: Reader) -> Expr:
    """`\\succeq` compares vectors entry by entry, and symmetric matrices by their quadratic forms."""
    order, span = _ORDERS[sign.text], sign.span
    if left.number and isinstance(right.type, Matrix) or right.number and isinstance(left.type, Matrix):
        raise SourceError(span, "a matrix is compared with a matrix or with 0: write the number times `I`")
    equation = at.compare(left, "=", right, span)
    first, second = equation.args
    if holds_numbers(type_ := first.type):

        def entrywise(index: Expr) -> Expr:
            a, b = (literal(0, span) if each.op is Op.ZERO else at.entry(each, [index], span) for each in equation.args)
            return at.compare(a, order, b, span)

        return at.over(Op.FORALL, type_.low, type_.high, entrywise, span)
    if not isinstance(type_, Matrix):
        return at.compare(first, order, second, span)
    larger, smaller = (first, second) if order[0] == ">" else (second, first)
    gap = (
        larger
        if smaller.op is Op.ZERO
        else operators.added([larger, smaller], [sign._replace(text="-")], span, at.context)
    )
    return _definite(gap, strictly=len(order) == 1, span=span, at=at)


def _definite(matrix: Expr, strictly: bool, span: Span, at: Reader) -> Expr:
    size = operators.square(matrix, "`\\succeq`", at.context).rows
    binder = Binder(Symbol("v", from_one(size, REAL), span))
    vector, zero = mention(binder.symbol, span), literal(0, span)
    form = at.times(at.times(operators.transposed(vector, span, at.context), matrix), vector)
    positive = at.compare(form, ">" if strictly else ">=", zero, span)
    if strictly:
        positive = proposition(
            Op.IMPLIES, span, at.compare(vector, "!=", adapted(zero, vector.type, at.context), span), positive
        )
    parts = [
        at.compare(operators.transposed(matrix, span, at.context), "=", matrix, span),
        Expr(Op.FORALL, (positive,), TRUTH, span, binder=binder),
        *([at.call("invertible", span, matrix)] if strictly else []),
    ]
    return joined(Op.AND, parts, span)
