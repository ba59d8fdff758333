"""Makes typed terms, leaving out zeros and ones as a person would."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from verify.documents.source import Span
from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import (
    INTEGER,
    REAL,
    TRUTH,
    Binder,
    Expr,
    Indexed,
    Matrix,
    Number,
    Op,
    Row,
    Symbol,
    Type,
)
from verify.refute.evaluation.structure import is_whole
from verify.refute.numbers.quantity import Rational

NOWHERE = Span("<counterexample>", 1, 1, 1, 1)
PRODUCTS = (Op.MULTIPLY, Op.DIVIDE, Op.PRODUCT)


def node(op: Op | Operator, shape: Type, *args: Expr, binder: Binder | None = None) -> Expr:
    return Expr(op, args, shape, NOWHERE, binder=binder)


def statement(op: Op, *args: Expr, binder: Binder | None = None) -> Expr:
    return node(op, TRUTH, *args, binder=binder)


def new_symbol(name: str, shape: Type) -> Symbol:
    return Symbol(name, shape, NOWHERE)


def use(symbol: Symbol) -> Expr:
    return Expr(Op.SYMBOL, (), symbol.type, NOWHERE, symbol=symbol)


def member_of(symbol: Symbol, domain: Expr) -> Binder:
    return Binder(symbol, domain, premise=statement(Op.MEMBER, use(symbol), domain))


def number(value: Rational) -> Expr:
    if value < 0:
        return negated(number(-value))
    if value.denominator != 1:
        return quotient(number(value.numerator), number(value.denominator))
    return Expr(Op.NUMBER, (), INTEGER, NOWHERE, number=Fraction(value))


def constant(term: Expr) -> Fraction | None:
    """The value of a literal, with its sign and denominator."""
    if term.op in (Op.NEGATE, Op.DIVIDE):
        first, last = constant(term.args[0]), constant(term.args[-1]) if term.op is Op.DIVIDE else -1
        return first / last if first is not None and last else None
    return term.number


def vector_type(size: int, element: Type = REAL) -> Indexed:
    return Indexed(number(1), number(size), element)


def negated(term: Expr) -> Expr:
    return term.args[0] if term.op is Op.NEGATE else node(Op.NEGATE, term.type, term)


def flipped(term: Expr) -> Expr:
    """As `negated`, but a minus on the first factor of a product is taken off."""
    first = term
    while first.op in PRODUCTS:
        first = first.args[0]
    if first.op is not Op.NEGATE or first is term:
        return negated(term)
    return replace(term, args=(flipped(term.args[0]), term.args[1]))


def tidied(term: Expr) -> Expr:
    """Moves each leading minus onto the first factor, so that `-(3/2)` is printed `-3/2`."""
    if term.op is Op.NEGATE and (inner := term.args[0]).op in PRODUCTS:
        return tidied(replace(inner, args=(negated(inner.args[0]), inner.args[1])))
    subtracted = [term.op is Op.ADD and part.op is Op.NEGATE and place > 0 for place, part in enumerate(term.args)]
    args = (
        negated(tidied(part.args[0])) if is_subtracted else tidied(part)
        for part, is_subtracted in zip(term.args, subtracted, strict=True)
    )
    return replace(term, args=tuple(args)) if term.args else term


def total(terms: Iterable[Expr]) -> Expr:
    kept = [term for term in terms if constant(term) != 0]
    if len(kept) <= 1:
        return kept[0] if kept else number(0)
    return node(Op.ADD, _widest(kept), *kept)


def product(first: Expr, second: Expr) -> Expr:
    """At least one of the two is a number."""
    if first.op is Op.NEGATE or second.op is Op.NEGATE:
        return negated(product(negated(first), second) if first.op is Op.NEGATE else product(first, negated(second)))
    if first.number == 1 or second.number == 1:
        return second if first.number == 1 else first
    shape = _widest([first, second])
    if isinstance(shape, Number) and 0 in (first.number, second.number):
        return number(0)
    if first.op is Op.DIVIDE and constant(first) is not None:
        return quotient(product(first.args[0], second), first.args[1])
    return node(Op.MULTIPLY, shape, first, second)


def matrix_product(first: Expr, second: Expr) -> Expr:
    left, right = first.type, second.type
    width = right.size if isinstance(right, Row) else right.columns if isinstance(right, Matrix) else None
    height = left.high if isinstance(left, Indexed) else left.rows if isinstance(left, Matrix) else None
    if height is None:
        return node(Op.PRODUCT, REAL if width is None else Row(width), first, second)
    return node(Op.PRODUCT, Indexed(number(1), height, REAL) if width is None else Matrix(height, width), first, second)


def transposed(term: Expr) -> Expr:
    match term.type:
        case _ if term.is_(Op.TRANSPOSE, "eye"):
            return term.args[0] if term.args else term
        case Matrix(rows, columns):
            return node(Op.TRANSPOSE, Matrix(columns, rows), term)
        case Row(size):
            return node(Op.TRANSPOSE, Indexed(number(1), size, REAL), term)
        case Indexed(high=size):
            return node(Op.TRANSPOSE, Row(size), term)
    return term


def quotient(numerator: Expr, denominator: Expr) -> Expr:
    return numerator if denominator.number == 1 else node(Op.DIVIDE, fractional(numerator.type), numerator, denominator)


def raised(base: Expr, exponent: Rational) -> Expr:
    if exponent == Fraction(1, 2):
        return node(built_in("sqrt"), REAL, base)
    shape = base.type if exponent.denominator == 1 and exponent >= 0 else REAL
    return base if exponent == 1 else node(Op.POWER, shape, base, number(exponent))


def fractional(shape: Type) -> Type:
    if isinstance(shape, Indexed):
        return Indexed(shape.low, shape.high, fractional(shape.element))
    return REAL if isinstance(shape, Number) else shape


def _widest(terms: Sequence[Expr]) -> Type:
    shape = next((term.type for term in terms if not isinstance(term.type, Number)), INTEGER)
    return shape if all(is_whole(term.type) for term in terms) else fractional(shape)
