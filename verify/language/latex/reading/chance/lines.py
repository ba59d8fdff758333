"""What a formula about random terms says, where it is a whole line."""

from __future__ import annotations

from dataclasses import replace

from verify.language.tree.chance import as_a_line, is_random
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.walk import outside


def as_stated(statement: Expr) -> Expr:
    """As `as_a_line`. Under a condition that is not random, as in "for all t > 0", there is only one meaning too."""
    if not is_random(statement):
        return statement
    if statement.op is Op.IMPLIES and not is_random(statement.args[0]):
        return replace(statement, args=(statement.args[0], as_stated(statement.args[1])))
    is_for_all = statement.op is Op.FORALL and statement.binder and not is_random(*outside(statement.binder))
    if is_for_all or statement.op is Op.AND:
        return replace(statement, args=tuple(map(as_stated, statement.args)))
    return as_a_line(statement)
