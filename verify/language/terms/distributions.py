"""Where a distribution may stand: after `~`, and in `density`, `KL` and `entropy`. It is read nowhere else.

Each form has a function that builds it from typed parts, which the reader of LaTeX uses too.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from verify.documents.source import SourceError, Span, between
from verify.language.syntax.surface import Node
from verify.language.terms import density_means
from verify.language.terms.binders import member_of
from verify.language.terms.calls import with_a_for
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.names import suggestion
from verify.language.tree.built_ins import Distribution, Operator, built_in, built_ins
from verify.language.tree.chance import values_of
from verify.language.tree.expressions import Binder, Expr, Symbol

DISTRIBUTIONS_TAKEN = {"density": 1, "KL": 2, "entropy": 1}  # how many of the first arguments are distributions


@cache
def named_distributions() -> dict[str, Distribution]:
    return {each.word: each for each in built_ins().values() if isinstance(each, Distribution)}


def _built(operator: Operator, args: Sequence[Expr], span: Span, context: Context) -> Expr:
    if operator.form and len(args) != operator.arity:
        raise SourceError(span, f"`{operator.word}` does not take these arguments: write `{operator.form}`")
    taken, type_ = operator.shape(args, span, context)
    return Expr(operator, tuple(taken), type_, span)


def named_distribution(word: str, parameters: Sequence[Expr], span: Span, context: Context) -> Expr:
    """`Normal(mu, v)`. Its type is that of the set of its values."""
    return _built(named_distributions()[word], parameters, span, context)


def distributed(variable: Expr, named: Expr, context: Context) -> Expr:
    """`X ~ D`."""
    return _built(built_in("distributed"), [variable, named], between(variable.span, named.span), context)


def of_distributions(word: str, args: Sequence[Expr], span: Span, context: Context) -> Expr:
    """`density(D, x)`, `KL(D1, D2)` or `entropy(D)`."""
    return _built(built_in(word), args, span, context)


def drawn_from(name: str, span: Span, named: Expr) -> Binder:
    """The `x ~ D` of a mean. Its premise is that x is in the support."""
    return member_of(Symbol(name, values_of(named), span), named)


def mean_under(binder: Binder, body: Expr, span: Span, context: Context) -> Expr:
    """`E(e for x ~ D)`, whose body was read in `context.binding(binder)`."""
    return with_a_for(built_in("mean_under"), [binder], body, [], span, context)


def read_distribution(node: Node, context: Context, term: Elaborate) -> Expr:
    head = node.children[0] if node.kind == "call" else node
    if head.kind == "name" and head.text in named_distributions():
        if not context.is_built_in(head, head.text):
            raise SourceError(head.span, f"`{head.text}` is declared here, which hides the distribution: rename it")
        return named_distribution(head.text, [term(each, context) for each in node.children[1:]], node.span, context)
    close = suggestion(head.text, named_distributions()) if head.kind == "name" else None
    fix = close or f"write `Normal(mean, variance)`, or another of {', '.join(named_distributions())}"
    raise SourceError(node.span, f"a distribution is needed here: {fix}")


def read_distributed(node: Node, context: Context, term: Elaborate) -> Expr:
    variable, named = node.children
    return distributed(term(variable, context), read_distribution(named, context, term), context)


def takes_distributions(call: Node, context: Context) -> bool:
    head = call.children[0]
    return head.text in DISTRIBUTIONS_TAKEN and context.is_built_in(head, head.text)


def read_call(call: Node, context: Context, term: Elaborate) -> Expr:
    head, *written = call.children
    count = DISTRIBUTIONS_TAKEN[head.text]
    if len(written) == built_in(head.text).arity and any(
        density_means.is_unnamed(each, context) for each in written[:count]
    ):
        return _read_of_densities(head.text, written, call.span, context, term)
    args = [read_distribution(each, context, term) for each in written[:count]]
    return of_distributions(head.text, [*args, *[term(each, context) for each in written[count:]]], call.span, context)


def _read_of_densities(word: str, written: Sequence[Node], span: Span, context: Context, term: Elaborate) -> Expr:
    if word == "KL":
        first, second = [
            (density_means.read_drawn if density_means.is_unnamed(each, context) else read_distribution)(
                each, context, term
            )
            for each in written
        ]
        return density_means.divergence_between(first, second, span, context)
    drawn = density_means.read_drawn(written[0], context, term)
    if word == "entropy":
        return density_means.density_entropy(*drawn, span, context)
    return density_means.density_of(drawn, term(written[1], context), span, context)


def read_mean(node: Node, context: Context, term: Elaborate) -> Expr:
    [binding] = node.binders
    if density_means.is_unnamed(binding.sets[0], context):
        return density_means.read_mean(node, context, term)
    named = read_distribution(binding.sets[0], context, term)
    if len(binding.names) > 1 or binding.names[0].indices:
        raise SourceError(binding.span, "one variable is drawn from a named distribution: write one `E` inside another")
    binder = drawn_from(binding.names[0].name, binding.names[0].span, named)
    return mean_under(binder, term(node.children[0], context.binding(binder)), node.span, context)
