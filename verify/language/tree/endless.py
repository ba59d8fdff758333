"""`infinity`, which is no number: it stands as an end, and as the last index of a sequence."""

from __future__ import annotations

from verify.documents.source import Span
from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import INTEGER, REAL, Expr, Indexed, Op, SetOf, Type
from verify.language.tree.walk import binder_of


def infinity(span: Span, way: int = 1) -> Expr:
    endless = Expr(built_in("infinity"), (), REAL, span)
    return endless if way > 0 else Expr(Op.NEGATE, (endless,), REAL, span)


def way_of(end: Expr) -> int:
    """1 for `infinity`, -1 for `-infinity`, else 0."""
    return -way_of(end.args[0]) if end.op is Op.NEGATE else int(end.is_("infinity"))


def is_endless(type_: Type) -> bool:
    """Whether it is that of a sequence."""
    return isinstance(type_, Indexed) and type_.high.is_("infinity")


def indices_between(low: Expr, high: Expr, span: Span) -> Expr:
    """`low..high`, where `high` may be `infinity`."""
    if high.is_("infinity"):
        return Expr(Op.AT_LEAST, (low,), SetOf(INTEGER), span)
    return Expr(Op.RANGE, (low, high), SetOf(INTEGER), span)


def ends_of(indices: Expr) -> tuple[Expr, Expr]:
    """The reverse of `indices_between`."""
    return indices.args[0], indices.args[1] if indices.op is Op.RANGE else infinity(indices.span)


def start_of(term: Expr) -> Expr:
    """Of a series, or of a sequence with a `for`."""
    return _written(term)[0]


def target_of(limit: Expr) -> Expr:
    """What its variable tends to."""
    return _written(limit)[1]


def _written(term: Expr) -> tuple[Expr, ...]:
    domain = binder_of(term).domain
    return domain.args if domain else ()
