"""A density, or a product of them, where a distribution stands: in `E(e for z ~ q(z | x))`, `KL`, `entropy`, `density`.

Each form has a function that builds it from typed parts, which the reader of LaTeX uses too. A `weight` is the value of
a distribution's density at the variables that are bound: a product of `density_at`, or `density(D, z)` of a named one.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.binders import member_binder
from verify.language.terms.calls import check_shape_is_fixed
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.densities import by_name, form_of, sections, variable_named
from verify.language.terms.operators import value
from verify.language.terms.shapes import fitted, same_shape, widened
from verify.language.tree.built_ins import built_in
from verify.language.tree.densities import declared, factors_of, mention_of, values_in
from verify.language.tree.expressions import REAL, Binder, Density, Expr, Op, Symbol, Variable
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.printing import brief
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.substitute import free_symbols, is_integral, mention, substitute


class Drawn(NamedTuple):
    binders: list[Binder]
    weight: Expr


def binder_for(variable: Variable, name: str, span: Span, context: Context) -> Binder:
    """A new symbol that runs over the values of a density's variable."""
    return member_binder(name, span, variable.domain, None, context)


def density_mean(binders: Sequence[Binder], body: Expr, weight: Expr, span: Span, context: Context) -> Expr:
    """The body and the weight were read in `context.binding(*binders)`, as for the next two."""
    for binder in binders:
        check_shape_is_fixed(binder, body)
    return _average("density_mean", binders, [value(body, "`E`")], [weight], span, context)


def density_divergence(binders: Sequence[Binder], first: Expr, second: Expr, span: Span, context: Context) -> Expr:
    return _average("density_KL", binders, [], [first, second], span, context)


def density_entropy(binders: Sequence[Binder], weight: Expr, span: Span, context: Context) -> Expr:
    return _average("density_entropy", binders, [], [weight], span, context)


def _average(
    name: str, binders: Sequence[Binder], bodies: list[Expr], weights: list[Expr], span: Span, context: Context
) -> Expr:
    for weight in weights:
        _check_is_a_distribution(binders, weight, context)
    type_ = widened(bodies[0].type) if bodies else REAL
    inner = Expr(built_in("weighted"), (*bodies, *weights), type_, span)
    for binder in reversed(binders):
        inner = Expr(built_in("running"), (inner,), type_, span, binder=binder)
    return Expr(built_in(name), (inner,), type_, span)


def _check_is_a_distribution(binders: Sequence[Binder], weight: Expr, context: Context) -> None:
    """Each variable stands once before a bar, and the factors can be drawn from one after another."""
    unseen = {binder.symbol: binder for binder in binders}
    is_named = weight.is_("density") and [weight.args[1].symbol] == [*unseen]
    if is_named and unseen.keys().isdisjoint(free_symbols(weight.args[0])):
        return
    names = ", ".join(f"`{symbol.name}`" for symbol in unseen)
    misfit = SourceError(
        weight.span, f"`{brief(weight)}` is no distribution of {names}: put each of these, and no other, before one bar"
    )
    waiting: list[tuple[set[Symbol], frozenset[Symbol]]] = []
    for factor in factors_of(weight):
        if not factor.is_("density_at"):
            raise misfit
        own, drawn = mention_of(factor), set()
        for variable, written in own.left:
            if written.symbol not in unseen or not _runs_over(unseen.pop(written.symbol), variable, context):
                raise misfit
            drawn.add(written.symbol)
        waiting.append((drawn, free_symbols(*[each for _, each in (*own.right, *own.parameters)])))
    if unseen:
        raise misfit
    while waiting:
        undrawn = set().union(*[drawn for drawn, _ in waiting])
        if len(later := [each for each in waiting if each[1] & undrawn]) == len(waiting):
            problem = f"the conditions of `{brief(weight)}` go in a circle, so it is no distribution"
            raise SourceError(weight.span, f"{problem}: write a chain such as `p(x)*p(z | x)`")
        waiting = later


def _runs_over(binder: Binder, variable: Variable, context: Context) -> bool:
    if binder.domain is None or variable.domain.op is not Op.RANGE:
        is_whole = binder.premise is None and variable.domain.op is Op.EVERYTHING
        return (
            is_whole
            and not is_integral(binder.symbol.type)
            and same_shape(binder.symbol.type, values_in(variable), context)
        )
    ends = zip(binder.domain.args, variable.domain.args, strict=True)
    return binder.domain.op is Op.RANGE and all(equal_sizes(one, other, context.known()) for one, other in ends)


def _factors(node: Node) -> list[Node]:
    is_a_product = node.kind == "product" and all(each.text != "/" for each in node.operators)
    return [each for child in node.children for each in _factors(child)] if is_a_product else [node]


def _density_in(factor: Node, context: Context) -> Expr | None:
    head = factor.children[0] if factor.kind == "call" else factor
    found = context.values.get(head.text) if head.kind == "name" else None
    return found if found and isinstance(found.type, Density) else None


def is_unnamed(node: Node, context: Context) -> bool:
    """Whether a distribution, as it is written, is made of declared densities."""
    return any(_density_in(factor, context) for factor in _factors(node))


def _written_out(node: Node, context: Context) -> Node:
    """`p` alone is the joint density."""
    if node.kind != "name" or (density := _density_in(node, context)) is None:
        return node
    if declared(density).parameters:
        raise SourceError(node.span, f"`{node.text}` needs its parameters: write `{form_of(density)}`")
    names = [Node("name", (), node.span, each.name) for each in declared(density).variables]
    return Node("call", (node, *names), node.span)


def read_drawn(node: Node, context: Context, term: Elaborate) -> Drawn:
    """What stands before a bar is bound, under its own name or the one that it is set equal to."""
    node, binders = _written_out(node, context), dict[str, Binder]()
    for factor in _factors(node):
        if factor.kind != "call" or (density := _density_in(factor, context)) is None:
            raise SourceError(factor.span, "each factor of a distribution is a density: write `p(x)*p(z | x)`")
        for name, written in by_name(density, sections(factor)[0]).items():
            if written.kind != "name":
                raise SourceError(written.span, f"a distribution is of a variable, not of one value: write `{name}`")
            variable = variable_named(density, name, written.span)
            binders.setdefault(written.text, binder_for(variable, written.text, written.span, context))
    return Drawn([*binders.values()], term(node, context.binding(*binders.values())))


def _renamed(drawn: Drawn, binders: Sequence[Binder], context: Context) -> Expr:
    """The weight at other variables: those of the same names, or the only one."""
    names = {binder.symbol.name: binder for binder in binders}
    if len(binders) == len(drawn.binders) == 1:
        names = {drawn.binders[0].symbol.name: binders[0]}
    _check_is_a_distribution(drawn.binders, drawn.weight, context)
    if names.keys() != {binder.symbol.name for binder in drawn.binders}:
        wanted = ", ".join(f"`{name}`" for name in names)
        raise SourceError(
            drawn.weight.span, f"`{brief(drawn.weight)}` is no distribution of {wanted}: name the same variables"
        )
    symbols = {old.symbol: names[old.symbol.name].symbol for old in drawn.binders}
    return substitute(drawn.weight, {old: mention(new, old.span) for old, new in symbols.items()})


def read_mean(node: Node, context: Context, term: Elaborate) -> Expr:
    [binding] = node.binders
    drawn = read_drawn(binding.sets[0], context, term)
    own = {binder.symbol.name: binder for binder in drawn.binders}
    names = [each.name for each in binding.names]
    if any(each.indices for each in binding.names) or len(set(names)) != len(names):
        raise SourceError(binding.span, f"each variable is drawn once, by its name: write `for {', '.join(own)} ~ …`")
    if set(names) == own.keys():
        binders = [own[name] for name in names]
    elif len(names) == len(own) == 1 and not _is_a_variable(names[0], drawn.weight):
        binders = [binder_for(mention_of(drawn.weight).left[0][0], names[0], binding.names[0].span, context)]
    else:
        problem = f"`{brief(drawn.weight)}` is no distribution of {', '.join(f'`{name}`' for name in names)}"
        raise SourceError(binding.span, f"{problem}: write `for {', '.join(own)} ~ …`")
    body = term(node.children[0], context.binding(*binders))
    return density_mean(binders, body, _renamed(drawn, binders, context), node.span, context)


def _is_a_variable(name: str, weight: Expr) -> bool:
    own = declared(weight.args[0])
    return any(each.name == name for each in (*own.variables, *own.parameters))


def divergence_between(first: Drawn | Expr, second: Drawn | Expr, span: Span, context: Context) -> Expr:
    """One of the two may be a named distribution."""
    binders = next(each.binders for each in (first, second) if isinstance(each, Drawn))

    def weight(side: Drawn | Expr) -> Expr:
        if isinstance(side, Drawn):
            return _renamed(side, binders, context)
        point = mention(binders[0].symbol, side.span)
        if len(binders) > 1 or is_integral(side.type) != is_integral(point.type):
            problem = f"`{brief(side)}` is no distribution of {', '.join(f'`{each.symbol.name}`' for each in binders)}"
            raise SourceError(side.span, f"{problem}: `KL` compares two distributions of one kind of value")
        taken, type_ = built_in("density").shape([side, point], span, context)
        return Expr(built_in("density"), tuple(taken), type_, side.span)

    return density_divergence(binders, weight(first), weight(second), span, context)


def density_of(drawn: Drawn, at: Expr, span: Span, context: Context) -> Expr:
    """`density(p(z | x), at)`, which is 0 outside a range."""
    _check_is_a_distribution(*drawn, context)
    if len(drawn.binders) > 1:
        raise SourceError(span, f"`density` is of one variable: write `{brief(drawn.weight)}` by itself")
    [binder] = drawn.binders
    at = fitted(at, binder.symbol.type, context, f"a value of `{binder.symbol.name}`")
    inside = substitute(drawn.weight, {binder.symbol: at}).at(span)
    if binder.domain is None:
        return inside
    return Expr(Op.IF, (proposition(Op.MEMBER, span, at, binder.domain), inside, literal(0, span)), REAL, span)
