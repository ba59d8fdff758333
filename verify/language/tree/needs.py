"""What each operation asks of its operands, as a statement."""

from __future__ import annotations

from verify.language.tree.built_ins import Operator
from verify.language.tree.expressions import INTEGER, Expr, Op
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.signs import natural_literal


def own_need(term: Expr) -> Expr | None:
    """Of two alternatives, the first is the usual one. The needs of an index, a call and a `grad` are not here."""

    def compared(op: Op, operand: Expr) -> Expr:
        return proposition(op, operand.span, operand, literal(0, operand.span))

    if isinstance(term.op, Operator):
        return term.op.needs(term)
    if term.op is Op.DIVIDE:
        return compared(Op.UNEQUAL, term.args[1])
    if term.op is not Op.POWER or natural_literal(term.args[1]) is not None:
        return None
    base, exponent = term.args
    if exponent.type == INTEGER:
        return proposition(Op.OR, term.span, compared(Op.UNEQUAL, base), compared(Op.NOT_LESS, exponent))
    vanishes = proposition(Op.AND, term.span, compared(Op.NOT_LESS, base), compared(Op.GREATER, exponent))
    return proposition(Op.OR, term.span, compared(Op.GREATER, base), vanishes)
