"""`integral(e for x from a to b)` and `integral(e for x in Real^n)`."""

from __future__ import annotations

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.binders import bind, member_of
from verify.language.terms.calls import with_a_for
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.shapes import fitted
from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import infinity as infinity
from verify.language.tree.expressions import REAL, Binder, Expr, SetOf, Symbol


def integral(node: Node, context: Context, term: Elaborate) -> Expr:
    binding = node.binders[0]
    if len(node.children) > 1:
        raise SourceError(node.children[1].span, "an integral has no filter: multiply by `indicator(P)`")
    if binding.form != "from":
        binders, _ = bind(node.binders, context, term)
    elif len(binding.names) > 1 or binding.names[0].indices:
        raise SourceError(binding.span, "one number runs between two ends: write one `integral` inside another")
    else:
        low, high = (end(each, context, term) for each in binding.sets)
        binders = [between(binding.names[0].name, binding.names[0].span, low, high)]
    result = term(node.children[0], context.binding(*binders))
    for binder in reversed(binders):
        result = with_a_for(built_in("integral"), [binder], result, [], node.span, context)
    return result


def between(name: str, span: Span, low: Expr, high: Expr) -> Binder:
    return member_of(Symbol(name, REAL, span), Expr(built_in("between"), (low, high), SetOf(REAL), span))


def end(node: Node, context: Context, term: Elaborate) -> Expr:
    """A number, `infinity` or `-infinity`."""
    if context.is_built_in(node.children[0] if node.kind == "negate" else node, "infinity"):
        return infinity(node.span, -1 if node.kind == "negate" else 1)
    return fitted(term(node, context), REAL, context, "an end")
