"""What follows the bar in `E(e | X)` and its like."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.binders import member_of
from verify.language.terms.builtins import built_in_call
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.operators import indexed, value
from verify.language.tree.built_ins import Aggregate, built_in, by_word
from verify.language.tree.expressions import INTEGER, TRUTH, Expr, Indexed, Op, Symbol
from verify.language.tree.nodes import joined
from verify.language.tree.substitute import mention

NO_CONDITION = "only `E`, `Var`, `Cov`, `Pr`, `independent` and a density take `|`: write `abs(x)` for a size"


def conditional_call(word: str, arguments: Sequence[Node], span: Span, context: Context, term: Elaborate) -> Expr:
    *operands, given = arguments
    operator = by_word().get(word)
    if not isinstance(operator, Aggregate) or "|" not in operator.form:
        raise SourceError(given.span, NO_CONDITION)
    conditions = [_condition(each, context, term) for each in given.children]
    typed = [term(each, context) for each in operands]
    return built_in_call(word, [*typed, after_the_bar(conditions, given.span)], span, context)


def after_the_bar(conditions: Sequence[Expr], span: Span) -> Expr:
    """One statement, or any number of values."""
    statements = [each for each in conditions if each.type == TRUTH]
    if statements and len(statements) < len(conditions):
        raise SourceError(span, "a condition is either statements or variables: condition on one kind")
    parts = [joined(Op.AND, statements, span)] if statements else [value(each, "a condition") for each in conditions]
    return Expr(built_in("given"), tuple(parts), TRUTH, span)


def _condition(node: Node, context: Context, term: Elaborate) -> Expr:
    if node.kind == "index" and len(node.children) == 2 and node.children[1].kind == "range":
        return members_between(term(node.children[0], context), term(node.children[1], context), node.span, context)
    return term(node, context)


def members_between(family: Expr, ends: Expr, span: Span, context: Context) -> Expr:
    """`w[0..t]`."""
    binder = member_of(Symbol("s", INTEGER, span), ends)
    member = indexed(family, [mention(binder.symbol, span)], span, context.binding(binder))
    return Expr(Op.BUILD, (member,), Indexed(ends.args[0], ends.args[1], member.type), span, binder=binder)
