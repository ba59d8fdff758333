"""Functions of notes, whose bodies may use what has been declared around them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.documents.source import SourceError, Span
from verify.language.terms.context import Context, LocalFunction
from verify.language.terms.matching import accepts
from verify.language.tree.chance import is_random, speaks_of_chance
from verify.language.tree.claims import symbol_of
from verify.language.tree.expressions import Binder, Definition, Expr, Op
from verify.language.tree.printing import brief
from verify.language.tree.substitute import Substitution, free_symbols, mention, without_lets
from verify.language.tree.walk import sizes_in


def local_function(name: str, parameters: Sequence[Binder], body: Expr, span: Span, context: Context) -> LocalFunction:
    """A closed definition, in which each outer variable of the body is one more parameter, an implicit one."""
    lets = frozenset(symbol for symbol in free_symbols(body) if symbol.value)
    lets = lets.union(*(function.lets for function in context.called_in(body)))
    body = without_lets(body)
    own = {binder.symbol for binder in parameters}
    parts = [part for binder in parameters for part in (*sizes_in(binder.symbol.type), binder.premise) if part]
    used = free_symbols(body, *parts) - own
    outer = (symbol for symbol in map(symbol_of, context.scope) if symbol in used and symbol and not symbol.value)
    captured = tuple(dict.fromkeys(outer))
    shaped = free_symbols(*sizes_in(body.type), *(size for symbol in captured for size in sizes_in(symbol.type)))
    if sizes := [binder.symbol.name for binder in parameters if binder.symbol in shaped]:
        raise SourceError(span, f"`{sizes[0]}` is a size, so it cannot be a parameter of `{name}`: leave it out")
    copying, binders = Substitution({}), []
    for binder in (*(Binder(symbol, implicit=True) for symbol in captured), *parameters):
        copying, copy = copying.under(binder)
        binders.append(copy)
    return LocalFunction(
        Definition(name, tuple(binders), copying.term(body), span), captured, (*parameters,), body.type, lets
    )


def local_call(function: LocalFunction, arguments: Sequence[Expr], span: Span, context: Context) -> Expr:
    name, parameters = function.definition.name, function.parameters
    if function.definition.body.is_("given"):
        raise SourceError(span, f"`{name}` is a σ-algebra, and has no value: write it after the bar of an expectation")
    if len(arguments) != len(parameters):
        form = ", ".join(binder.symbol.name for binder in parameters)
        raise SourceError(span, f"`{name}` does not take these arguments: write `{name}({form})`")
    given = [
        accepts(binder, binder.symbol.type, argument, f"`{name}`", context)
        for binder, argument in zip(parameters, arguments, strict=True)
    ]
    check_takes_random_values(name, zip(parameters, given, strict=True), function.definition.body)
    outer = [mention(symbol, span) for symbol in function.captured]
    return Expr(Op.CALL, (*outer, *given), function.result, span, definition=function.definition)


def check_takes_random_values(name: str, arguments: Iterable[tuple[Binder, Expr]], body: Expr) -> None:
    """An expectation in the body holds a plain parameter fixed, and would take in the term that is put for it."""
    for binder, value in arguments:
        if not binder.symbol.is_random and is_random(value) and speaks_of_chance(body):
            problem = f"`{binder.symbol.name}` of `{name}` is not random, but `{brief(value)}` is"
            raise SourceError(value.span, f"{problem}: declare it `in Random(…)` there")
