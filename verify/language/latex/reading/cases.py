"""`cases` as nested `if`s. Where no row applies, the term is undefined; where two do, they must agree."""

from __future__ import annotations

from dataclasses import replace

from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal
from verify.language.latex.reading.sentences.arrows import statement
from verify.language.terms.shapes import unified
from verify.language.tree.expressions import REAL, Expr, Op
from verify.language.tree.nodes import joined, literal, negation, proposition


def cases(tex: Tex, at: Reader) -> Expr:
    rows = [_value_and_condition(row) for row in tex.children]
    if not rows or any(condition is None for _, condition in rows[:-1]):
        raise Refusal(tex.span, "each row of `cases` needs a condition, and only the last may be `otherwise`")
    conditions = [statement(condition, at) for _, condition in rows if condition]
    written = [
        (at.assuming(conditions[number]) if condition else at)(value) for number, (value, condition) in enumerate(rows)
    ]
    values, type_ = unified(written, [value.span for value in written[1:]], "the rows of `cases` need", at.context)
    result = values[-1]
    for condition, value in reversed(list(zip(conditions, values[:-1], strict=False))):
        result = Expr(Op.IF, (condition, value, result), type_, tex.span)
    needs = [] if len(conditions) < len(rows) else [joined(Op.OR, conditions, tex.span)]
    for later, second in enumerate(conditions):
        for earlier, first in enumerate(conditions[:later]):
            both = negation(proposition(Op.AND, tex.span, first, second))
            needs.append(proposition(Op.OR, tex.span, both, at.compare(values[earlier], "=", values[later], tex.span)))
    if not needs or _are_opposites(conditions):
        return result
    # The language has no `undefined`, so a quotient by 0 stands for it.
    sound = Expr(Op.IF, (joined(Op.AND, needs, tex.span), literal(1, tex.span), literal(0, tex.span)), REAL, tex.span)
    return replace(at.times(result, sound, "/"), span=tex.span)


_OPPOSITES = ({Op.LESS, Op.NOT_LESS}, {Op.GREATER, Op.AT_MOST}, {Op.EQUAL, Op.UNEQUAL})


def _are_opposites(conditions: list[Expr]) -> bool:
    """Whether exactly one holds: `x < 0` and `x \\ge 0`, or `x < 0`, `x = 0` and `x > 0`."""
    signs = {condition.op for condition in conditions}
    alike = all(condition.args == conditions[0].args for condition in conditions) and len(signs) == len(conditions)
    return alike and signs in (*_OPPOSITES, {Op.LESS, Op.EQUAL, Op.GREATER})


def _value_and_condition(row: Tex) -> tuple[Tex, Tex | None]:
    value, *rest = row.children
    if not rest and value.kind == "list" and len(value.children) > 1:  # the row has no `&`
        rest = [replace(value, children=value.children[1:], signs=value.signs[1:])]
        value = value.children[0]
    if not rest:
        raise Refusal(row.span, "this row of `cases` has no condition: add one, or `\\text{otherwise}`")
    condition = rest[0]
    if condition.kind != "list":
        return value, condition
    if [sign.text for sign in condition.signs] == ["otherwise"]:
        return value, None
    first = condition.signs[0]
    signs = (
        first._replace(text="") if first.text in ("if", "for", "forall", "where", ",") else first,
        *condition.signs[1:],
    )
    return value, replace(condition, signs=signs)
