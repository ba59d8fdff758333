"""`lim(e for x in Real -> a if P)`, `sum(e for k in a..infinity)` and `[e for k in a..infinity]`.

From typed parts: make the binder with `nearing` or `counting_from`, read the body under it, and call `limit_of`,
`series_of` or `sequence_of`. A sequence is declared by `binders.member_binder`, over `indices_between(a, infinity)`.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.binders import member_of
from verify.language.terms.calls import with_a_for
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.integrals import end
from verify.language.terms.shapes import fitted
from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import indices_between, infinity, way_of
from verify.language.tree.expressions import INTEGER, TRUTH, Binder, Expr, Number, Op, SetOf, Symbol
from verify.language.tree.printing import brief


def nearing(name: str, span: Span, space: Expr, target: Expr) -> Binder:
    """`name in space -> target`. The space is `Real`, `Int`, `Nat` or `a..infinity`."""
    element = space.type.element if isinstance(space.type, SetOf) else None
    if space.op not in (Op.EVERYTHING, Op.AT_LEAST) or not isinstance(element, Number):
        fix = "write `for k in Nat -> infinity` or `for x in Real -> a`, and put a side after `if`"
        raise SourceError(space.span, f"the variable of a limit cannot run over `{brief(space)}`: {fix}")
    if element.integer and way_of(target) not in ((1,) if space.op is Op.AT_LEAST else (1, -1)):
        fix = "write `-> infinity`, or declare it `in Real`"
        raise SourceError(target.span, f"a member of `{brief(space)}` cannot tend to `{brief(target)}`: {fix}")
    return member_of(Symbol(name, element, span), Expr(built_in("nearing"), (space, target), space.type, span))


def counting_from(name: str, span: Span, start: Expr) -> Binder:
    """`name in start..infinity`."""
    return member_of(Symbol(name, INTEGER, span), indices_between(start, infinity(span), span))


def limit_of(binder: Binder, body: Expr, filters: Sequence[Expr], span: Span, context: Context) -> Expr:
    return with_a_for(built_in("lim"), [binder], body, filters, span, context)


def series_of(binder: Binder, body: Expr, filters: Sequence[Expr], span: Span, context: Context) -> Expr:
    return with_a_for(built_in("series"), [binder], body, filters, span, context)


def sequence_of(binder: Binder, body: Expr, span: Span, context: Context) -> Expr:
    return with_a_for(built_in("sequence"), [binder], body, [], span, context)


def runs_to_infinity(node: Node, context: Context) -> bool:
    """Whether a range of its `for` is written so."""
    ranges = [each for binding in node.binders for each in binding.sets if each.kind == "range"]
    return any(context.is_built_in(each.children[1], "infinity") for each in ranges)


def over_no_end(node: Node, context: Context, term: Elaborate) -> Expr:
    """A limit, a series or a sequence."""
    [binding, *others], [declared, *more] = node.binders, node.binders[0].names
    if node.text == "lim" and binding.form != "tending":
        raise SourceError(binding.span, "a limit says what its variable tends to: write `for x in Real -> a`")
    if others or more or declared.indices or binding.form not in ("in", "tending"):
        raise SourceError(node.span, "only one index runs to `infinity` at a time: write one `sum` inside another")
    if node.text == "lim":
        space, target = term(binding.sets[0], context), end(binding.sets[1], context, term)
        binder = nearing(declared.name, declared.span, space, target)
    else:
        binder = counting_from(declared.name, declared.span, term(binding.sets[0], context).args[0])
    inner = context.binding(binder)
    filters = [fitted(term(child, inner), TRUTH, inner, "a filter") for child in node.children[1:]]
    body = term(node.children[0], inner.assuming(filters[0]) if filters else inner)
    if node.kind == "build":
        return sequence_of(binder, body, node.span, context)
    return (limit_of if node.text == "lim" else series_of)(binder, body, filters, node.span, context)
