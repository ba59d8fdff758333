"""Short ways to make typed nodes, and to compare them and their types as they are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from verify.documents.source import Span
from verify.language.tree.built_ins import Operator
from verify.language.tree.endless import is_endless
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
    SetOf,
    Symbol,
    Type,
)
from verify.language.tree.substitute import is_integral
from verify.language.tree.walk import sizes_in, written_sizes

RELATIONS = {"=": Op.EQUAL, "!=": Op.UNEQUAL, "<": Op.LESS, "<=": Op.AT_MOST, ">": Op.GREATER, ">=": Op.NOT_LESS}


def literal(value: int | Fraction, span: Span) -> Expr:
    return Expr(Op.NUMBER, (), INTEGER if value.denominator == 1 else REAL, span, number=Fraction(value))


def from_one(size: Expr, element: Type) -> Indexed:
    return Indexed(literal(1, size.span), size, element)


def integer_range(low: Expr, high: Expr, span: Span) -> Expr:
    return Expr(Op.RANGE, (low, high), SetOf(INTEGER), span)


def at_least(start: int, span: Span) -> Expr:
    return Expr(Op.AT_LEAST, (literal(start, span),), SetOf(INTEGER), span)


def proposition(op: Op | Operator, span: Span, *args: Expr) -> Expr:
    return Expr(op, args, TRUTH, span)


def negation(statement: Expr) -> Expr:
    return proposition(Op.NOT, statement.span, statement)


def joined(op: Op, statements: Sequence[Expr], span: Span) -> Expr:
    """The AND or OR of one or more statements."""
    return statements[0] if len(statements) == 1 else proposition(op, span, *statements)


def conjuncts(statement: Expr) -> Iterator[Expr]:
    if statement.op is Op.AND:
        for part in statement.args:
            yield from conjuncts(part)
    else:
        yield statement


def quantified(op: Op, binders: Sequence[Binder], body: Expr, span: Span) -> Expr:
    for position in reversed(range(len(binders))):
        body = Expr(op, (body,), TRUTH, span, binder=binders[position], continued=position > 0)
    return body


def depth_of(type_: Type) -> int:
    """How many indices lead to a number."""
    if isinstance(type_, Indexed):
        return 1 + depth_of(type_.element)
    return 2 if isinstance(type_, Matrix) else int(isinstance(type_, Row))


def is_plain_vector(type_: Type) -> bool:
    """Numbers whose indices start at a written 1. `shapes.is_vector` also reasons from what is known."""
    return (
        isinstance(type_, Indexed)
        and type_.low.number == 1
        and isinstance(type_.element, Number)
        and not is_endless(type_)
    )


def is_square(type_: Type) -> bool:
    return isinstance(type_, Matrix) and same(type_.rows, type_.columns)


def same(left: Expr, right: Expr) -> bool:
    """Whether two terms differ only in their bound names, and in `let`s written out."""
    return _Comparison().terms(left, right, through_lets=True)


class _Comparison:
    def __init__(self) -> None:
        self._paired: dict[Symbol, Symbol] = {}
        self._known: dict[tuple[int, int, bool], bool] = {}

    def terms(self, left: Expr, right: Expr, through_lets: bool) -> bool:
        key = (id(left), id(right), through_lets)
        if key not in self._known:
            self._known[key] = self._compare(left, right, through_lets)
        return self._known[key]

    def _compare(self, left: Expr, right: Expr, through_lets: bool) -> bool:
        if left.symbol and self._paired.get(left.symbol, left.symbol) is right.symbol:
            return True
        if through_lets and left.symbol and left.symbol.value:
            return self.terms(left.symbol.value, right, through_lets)
        if through_lets and right.symbol and right.symbol.value:
            return self.terms(left, right.symbol.value, through_lets)
        if left.symbol or (left.op, left.number, left.definition) != (right.op, right.number, right.definition):
            return False
        if isinstance(left.op, Operator) and left.op.binds_anything and left.continued != right.continued:
            return False
        if left.op is Op.ZERO or written_sizes(left):
            return self._types(left.type, right.type)
        if left.binder and right.binder and not self._binders(left.binder, right.binder):
            return False
        # A `let` that is differentiated in is not its value.
        return self._all(left.args, right.args, through_lets and left.op is not Op.GRAD)

    def _binders(self, left: Binder, right: Binder) -> bool:
        self._paired[left.symbol] = right.symbol
        premises = [[binder.premise] if binder.premise else [] for binder in (left, right)]
        return self._types(left.symbol.type, right.symbol.type) and self._all(premises[0], premises[1], False)

    def _types(self, left: Type, right: Type) -> bool:
        alike = type(left) is type(right) and is_integral(left) == is_integral(right)
        return alike and self._all(list(sizes_in(left)), list(sizes_in(right)), True)

    def _all(self, left: Sequence[Expr], right: Sequence[Expr], through_lets: bool) -> bool:
        return len(left) == len(right) and all(self.terms(a, b, through_lets) for a, b in zip(left, right, strict=True))
