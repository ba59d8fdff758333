"""Conditions that list cases, as in "for x > 0 and x < 0". Taken together, they would leave nothing to check."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from verify.documents.source import Span
from verify.language.latex.reading.readings import Refusal, ambiguous
from verify.language.terms.operators import negated
from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import Expr, Number, Op
from verify.language.tree.nodes import conjuncts, same
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import free_symbols

_SIGNS: dict[Op | Operator, str] = {
    Op.EQUAL: "=",
    Op.UNEQUAL: "!=",
    Op.LESS: "<",
    Op.AT_MOST: "<=",
    Op.GREATER: ">",
    Op.NOT_LESS: ">=",
}
_MIRRORED = str.maketrans("<>", "><")


class _Bound(NamedTuple):
    subject: Expr
    sign: str
    limit: Expr


def both_or_each(span: Span) -> Refusal:
    return ambiguous(span, "conditions that hold together", "a list of cases", "write `\\text{or}` between cases")


def check_hold_together(conditions: Sequence[Expr]) -> None:
    for first, second in combinations(conditions, 2):
        for one, other in product(_bounds(first), _bounds(second)):
            if same(one.subject, other.subject) and (_excludes(one, other) or _excludes(other, one)):
                raise both_or_each(second.span)


def _bounds(condition: Expr) -> Iterator[_Bound]:
    for part in conjuncts(condition):
        if part.op is Op.MEMBER:
            yield _Bound(part.args[0], "in", part.args[1])
        elif part.op is Op.NOT and part.args[0].op is Op.MEMBER:
            yield _Bound(part.args[0].args[0], "not in", part.args[0].args[1])
        elif sign := _SIGNS.get(part.op):
            left, right = part.args
            yield from [_Bound(left, sign, right)] if free_symbols(left) else []
            yield from [_Bound(right, sign.translate(_MIRRORED), left)] if free_symbols(right) and sign != "=" else []


def _excludes(low: _Bound, high: _Bound) -> bool:
    if (low.sign, high.sign) in (("=", "!="), ("in", "not in")):
        return same(low.limit, high.limit)
    if low.sign == high.sign == "=":
        return not same(low.limit, high.limit)
    if low.sign not in (">", ">=", "=") or high.sign not in ("<", "<=", "=") or not isinstance(low.limit.type, Number):
        return False
    gap = constant_gap(low.limit, high.limit)
    if gap is None:  # `x > a` and `x < -a`
        return high.limit.op is Op.NEGATE and constant_gap(low.limit, negated(high.limit, high.limit.span)) == 0
    return gap > 0 or (gap == 0 and {low.sign, high.sign} not in ({"=", "<="}, {"=", ">="}))
