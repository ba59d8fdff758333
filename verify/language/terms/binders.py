"""Binders and `let`s."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Binding, Declared, Node
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.densities import read_densities
from verify.language.terms.shapes import Value, fitted, said, widened
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import is_random, surely
from verify.language.tree.densities import declared as declaration_of
from verify.language.tree.densities import values_in
from verify.language.tree.endless import ends_of, indices_between
from verify.language.tree.expressions import INTEGER, Binder, Expr, Function, Indexed, Op, SetOf, Symbol, Type
from verify.language.tree.nodes import integer_range, literal, proposition, quantified
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral, mention, unfold_once


def bind(
    bindings: Sequence[Binding], context: Context, term: Elaborate, hides: bool = True
) -> tuple[list[Binder], Context]:
    """The binders of a list, and the context after it. Names that share a set are not in scope in that set.

    Densities share a variable with the rest of the list, and unless it `hides` outer names, with those too.
    """
    binders: dict[str, Binder] = {}
    for binding in bindings:
        if _is_of_densities(binding, context):
            shared = {name: context.values[name] for name in binders} if hides else context.values
            made = density_binders(binding.names, read_densities(binding.sets[0], context, term), shared, context)
        else:
            made = list(_binders(binding, context, term))
        for binder in made:
            name = binder.symbol.name
            if name in binders:
                raise SourceError(binder.symbol.span, f"the name `{name}` is repeated: rename one")
            binders[name] = binder
        context = context.binding(*made)
    return list(binders.values()), context


def _is_of_densities(binding: Binding, context: Context) -> bool:
    is_a_call = binding.form == "in" and binding.sets[0].kind == "call"
    return is_a_call and context.is_built_in(binding.sets[0].children[0], "Density")


def density_binders(
    names: Sequence[Declared], domain: Expr, shared: Mapping[str, Expr], context: Context
) -> list[Binder]:
    """Members of a `Density(…)`, and then those of its variables and parameters that are not `shared`."""
    for each in (each for each in names if each.indices):
        raise SourceError(each.span, "there are no families of densities: add a parameter, as in `; t in 1..k`")
    if is_random(domain):
        raise SourceError(domain.span, "the set of a density's variable is not random: give it a fixed size")
    own = declaration_of(domain)
    made = [member_of(Symbol(each.name, own, each.span), domain) for each in names]
    for variable in (*own.variables, *own.parameters):
        if variable.name in shared:
            place = f"`{variable.name}` of this density"
            fitted(shared[variable.name].at(variable.domain.span), values_in(variable), context, place)
        else:
            binder = member_binder(variable.name, variable.domain.span, variable.domain, None, context)
            made.append(replace(binder, is_of_a_density=True))
    return made


def bind_ranges(bindings: Sequence[Binding], context: Context, term: Elaborate) -> tuple[list[Binder], Context]:
    """The binders of a `for`."""

    def written_out(node: Node, context: Context, expected: Type | None = None) -> Expr:
        domain = term(node, context)
        if domain.op is Op.AT_LEAST and node.kind == "range":
            raise SourceError(domain.span, "only a `sum` runs to `infinity`: write `lim(… for n in Nat -> infinity)`")
        if (opened := _as_a_range(domain)) is None:
            raise SourceError(domain.span, f"`for` takes a range, not `{brief(domain)}`: write `for i in 1..k`")
        return opened

    for binding in bindings:
        if binding.form != "in" or any(declared.indices for declared in binding.names):
            raise SourceError(binding.span, "`for` takes an index and a range: write `for i in 1..k`")
    binders, inner = bind(bindings, context, written_out)
    plain(binders)
    return binders, inner


def bind_for(operator: Operator, node: Node, context: Context, term: Elaborate) -> tuple[list[Binder], Context]:
    """The binders of an operator's `for`. A name for a range is written out."""

    def opened(node: Node, context: Context, expected: Type | None = None) -> Expr:
        domain = term(node, context)
        return _as_a_range(domain) or domain

    return bind(node.binders, context, opened) if operator.binds_anything else bind_ranges(node.binders, context, term)


def _as_a_range(domain: Expr) -> Expr | None:
    # A call with arguments stays closed, since opening it would drop its premises.
    while not domain.args and (inner := unfold_once(domain)) is not domain:
        domain = inner
    return domain if domain.op is Op.RANGE else None


def member_of(symbol: Symbol, domain: Expr, implicit: bool = False) -> Binder:
    premise = proposition(Op.MEMBER, symbol.span, mention(symbol, symbol.span), domain)
    return Binder(symbol, domain, premise=premise, implicit=implicit)


def _binders(binding: Binding, context: Context, term: Elaborate) -> Iterator[Binder]:
    if binding.form == "formula":
        stated = term(Node("declaration", binding.sets, binding.span), context)
        while stated.binder:
            yield stated.binder
            stated = stated.args[0]
        return
    if binding.form == "subset" and (family := next((name for name in binding.names if name.indices), None)):
        raise SourceError(family.span, "there are no families of sets: declare each by itself")
    if binding.form == "function":
        taken, values = binding.sets
        spaces = [term(node, context) for node in (*(taken.children if taken.kind == "pair" else [taken]), values)]
        for declared in binding.names:
            yield function_binder(declared.name, declared.span, spaces, _indices(declared, context, term))
        return
    drawn = _values_at_random(binding, context)
    domain, copies = _domain(drawn or binding.sets[0], context, term)
    _element(domain)
    if drawn and (is_random(domain) or not isinstance(_element(domain), Value)):
        raise SourceError(
            domain.span, "a random variable takes its values in a fixed set of numbers or arrays: write `Random(Real)`"
        )
    for declared in binding.names:
        name, span, indices = declared.name, declared.span, _indices(declared, context, term)
        if copies and indices:
            raise _no_family(name, indices)
        if binding.form == "in":
            indices = integer_range(literal(1, copies.span), copies, span) if copies else indices
            yield member_binder(name, span, domain, indices, context, at_random=drawn is not None)
        elif copies:
            raise SourceError(binding.span, "a set of such vectors is not supported: write `subset Real^n`")
        else:
            yield subset_binder(name, span, domain)


def _values_at_random(binding: Binding, context: Context) -> Node | None:
    """The `S` of `X in Random(S)`."""
    node = binding.sets[0]
    is_written = binding.form == "in" and node.kind == "call" and len(node.children) == 2
    return node.children[1] if is_written and context.is_built_in(node.children[0], "Random") else None


def plain(binders: Sequence[Binder]) -> None:
    """Only a claim, a definition and a quantifier may declare a random variable."""
    for symbol in (binder.symbol for binder in binders if binder.symbol.is_random):
        raise SourceError(symbol.span, f"`{symbol.name}` cannot be random here: declare it with `given`")


def _indices(declared: Declared, context: Context, term: Elaborate) -> Expr | None:
    indices = term(declared.indices, context) if declared.indices else None
    if indices and indices.op not in (Op.RANGE, Op.AT_LEAST):
        raise _no_family(declared.name, indices)
    return indices


def _no_family(name: str, indices: Expr) -> SourceError:
    return SourceError(indices.span, f"a family has one range: write `{name}[1..k] in Real^n`")


def subset_binder(name: str, span: Span, domain: Expr) -> Binder:
    symbol = Symbol(name, SetOf(_element(domain)), span)
    premise = proposition(Op.SUBSET, span, mention(symbol, span), domain)
    return Binder(symbol, premise=None if domain.op is Op.EVERYTHING else premise)


def function_binder(name: str, span: Span, spaces: Sequence[Expr], indices: Expr | None) -> Binder:
    """`spaces` has that of each argument, and then that of the values."""
    first, *others, type_ = map(_whole_space, spaces)
    if indices:
        type_ = Indexed(*ends_of(indices), type_)
    for argument in reversed(others):
        type_ = Function(argument, type_)
    return Binder(Symbol(name, Function(first, type_, is_family=indices is not None), span))


def _domain(node: Node, context: Context, term: Elaborate) -> tuple[Expr, Expr | None]:
    """The set, and the k of `{-1, 1}^k`, which is read as a family of k members."""
    if node.kind == "power" and node.children[0].kind in ("name", "listed", "range"):
        base = term(node.children[0], context)
        if isinstance(base.type, SetOf) and base.op is not Op.EVERYTHING:
            return base, fitted(term(node.children[1], context), INTEGER, context, "a size")
    return term(node, context), None


def _element(domain: Expr) -> Type:
    if not isinstance(domain.type, SetOf):
        fix = "write `Real`, `Real^n` or `1..k`"
        if domain.op is Op.LIST and len(domain.args) == 2:
            low, high = map(brief, domain.args)
            fix = f"for an interval, write `{{t in Real | {low} <= t <= {high}}}`"
        raise SourceError(domain.span, f"a binder needs a set, but {said(domain)}: {fix}")
    return domain.type.element


def _whole_space(space: Expr) -> Type:
    if space.op is not Op.EVERYTHING or is_integral(space.type):
        raise SourceError(
            space.span,
            f"a function goes between whole real spaces, not `{brief(space)}`: "
            "write `Real` or `Real^n`, or declare a family `a[0..k] in Real`",
        )
    return _element(space)


def member_binder(
    name: str, span: Span, domain: Expr, indices: Expr | None, context: Context, at_random: bool = False
) -> Binder:
    """A member of the set, or a family of them over a range."""
    if indices and is_random(indices):
        raise SourceError(indices.span, "the length of a family is not random: declare it up to a fixed bound")
    binder = _member_binder(name, span, domain, indices, context, at_random)
    return replace(binder, premise=surely(binder.premise)) if at_random and binder.premise else binder


def _member_binder(
    name: str, span: Span, domain: Expr, indices: Expr | None, context: Context, at_random: bool
) -> Binder:
    element = _element(domain)
    if domain.op is Op.LISTED and name in context.moved:
        element = widened(element)
    if indices and not isinstance(element, Value):
        raise _no_family(name, indices)
    type_ = Indexed(*ends_of(indices), element) if indices else element
    symbol = Symbol(name, type_, span, is_random=at_random)
    if domain.op is Op.EVERYTHING:
        return Binder(symbol)
    if type_ is element or not isinstance(type_, Indexed):
        return member_of(symbol, domain)
    index = Symbol("i", INTEGER, span)
    member = Expr(Op.INDEX, (mention(symbol, span), mention(index, span)), element, span)
    over = member_of(index, indices_between(type_.low, type_.high, span))
    premise = quantified(Op.FORALL, [over], proposition(Op.MEMBER, span, member, domain), span)
    return Binder(symbol, domain, memberwise=True, premise=premise)


def let(name: str, value: Expr, span: Span, context: Context) -> Symbol:
    # A `grad` moves its variable off the integers.
    return Symbol(name, widened(value.type) if name in context.moved else value.type, span, value)
