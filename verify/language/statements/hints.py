"""What follows `by`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from verify.documents.source import SourceError
from verify.language.syntax.surface import Citation
from verify.language.syntax.tokens import Token
from verify.language.terms.context import Context
from verify.language.terms.locate import shipped_in
from verify.language.terms.matching import Matcher, Slot
from verify.language.terms.names import suggestion
from verify.language.terms.terms import term
from verify.language.tree.chance import is_random, speaks_of_chance
from verify.language.tree.claims import Claim, Fact, Hint
from verify.language.tree.expressions import Binder, Expr, Op, Type
from verify.language.tree.interchange import INTERCHANGE, interchange
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import Substitution


def hint(citation: Citation, context: Context) -> Hint:
    source = _source(citation.name, context)
    if not citation.arguments:
        return Hint(source, (), citation.span)
    met: list[Binder] = []
    slots: list[Slot] = []
    statement = statement_of(source) if isinstance(source, Claim) else source.statement
    for binder, type_ in _leading(statement):
        met.append(binder)
        if not binder.implicit:
            slots.append(Slot(binder, type_, citation.arguments[len(slots)]))
        if len(slots) == len(citation.arguments):
            break
    else:
        variables = ", ".join(slot.binder.symbol.name for slot in slots)
        has = f"only the leading variables `{variables}`" if slots else "no leading variables"
        raise SourceError(citation.arguments[len(slots)].span, f"`{citation.name.text}` has {has}: drop this argument")
    matcher = Matcher([binder.symbol for binder in met if binder.implicit], f"`{citation.name.text}`", context, term)
    matcher.read(slots)
    matcher.check(slots)
    values = tuple((binder.symbol, matcher.values[binder.symbol]) for binder in met if binder.symbol in matcher.values)
    for symbol, value in values:
        if is_random(value) and not symbol.is_random and speaks_of_chance(statement):
            problem = f"`{symbol.name}` is not random in `{citation.name.text}`, which speaks of chance"
            raise SourceError(value.span, f"{problem}: give it a fixed value, or state that with `in Random(…)`")
    return Hint(source, values, citation.span)


def _leading(statement: Expr) -> Iterator[tuple[Binder, Type]]:
    """The source's own binders, each with its type as seen from outside the definitions that it lies in."""
    outside = Substitution({})
    while True:
        if statement.op is Op.FORALL and statement.binder:
            yield statement.binder, outside.type(statement.binder.symbol.type)
            statement = statement.args[0]
        elif statement.op is Op.IMPLIES:
            statement = statement.args[1]
        elif definition := statement.definition:
            arguments = zip(definition.binders, statement.args, strict=True)
            outside = Substitution({binder.symbol: outside.term(argument) for binder, argument in arguments})
            statement = definition.body
        elif statement.symbol and statement.symbol.value:
            statement = statement.symbol.value
        else:
            return


def _source(token: Token, context: Context) -> Fact | Claim:
    name, claims = token.text, context.names.claims
    if name in context.labels:
        return context.labels[name]
    if name == claims.current:
        raise SourceError(token.span, f"`{name}` cannot cite itself: use `induct`, or prove a lemma first")
    claim = claims.find(name, token.span) or context.names.prelude.get(name)
    claim = claim or (interchange() if name == INTERCHANGE else None)
    if claim and claim.kind != "refute":
        return claim
    if claim:
        problem = "is a `refute`, so it is false: cite a theorem"
    elif name in claims.announced:
        problem = f"comes only further down, on line {claims.announced[name].line}: move it up"
    elif context.names.definitions.entries(name):
        problem = "is a definition, which needs no citing: leave it out"
    elif file := shipped_in("theorem", name):
        problem = f"is a theorem of the library: add `use {file}`"
    else:
        fix = suggestion(name, chain(context.labels, claims, context.names.prelude)) or (
            "label the fact, or `use` the theorem's file. Algebra and the facts in scope need no `by`"
        )
        problem = f"is no label in scope and no earlier theorem: {fix}"
    raise SourceError(token.span, f"`{name}` {problem}")
