"""Which terms are random, and what a statement about them says."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from verify.documents.source import SourceError, Span
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.expressions import REAL, TRUTH, Definition, Expr, Op, SetOf, Symbol, Type
from verify.language.tree.walk import outside, subterms, written_sizes

OUTCOME = Symbol("outcome", REAL, Span("", 0, 0, 0, 0))  # an environment holds the present outcome under it
_SIGNS = {Op.NOT: "not", Op.OR: "or", Op.IMPLIES: "implies", Op.IFF: "iff", Op.EXISTS: "exists", Op.IF: "if"}
_NAMES_RANDOM: WeakKeyDictionary[Symbol | Definition, bool] = WeakKeyDictionary()


def is_over_outcomes(term: Expr) -> bool:
    return isinstance(term.op, Aggregate) and term.op.over_outcomes


def operands(term: Expr) -> tuple[Expr, ...]:
    """Of `E(e | …)` and its like: what stands before the bar."""
    return term.args[:-1] if term.args[-1].is_("given") else term.args


def event_of(term: Expr) -> Expr | None:
    """The statement after the bar."""
    last = term.args[-1]
    return last.args[0] if last.is_("given") and last.args[0].type == TRUTH else None


def known_in(term: Expr) -> tuple[Expr, ...]:
    """The variables after the bar."""
    return term.args[-1].args if term.args[-1].is_("given") and not event_of(term) else ()


def values_of(distribution: Expr) -> Type:
    return distribution.type.element if isinstance(distribution.type, SetOf) else distribution.type


def is_random(*terms: Expr) -> bool:
    """Whether the value of one may depend on the outcome."""
    seen, waiting = set[int](), list(terms)
    while waiting:
        term = waiting.pop()
        if id(term) in seen:
            continue
        seen.add(id(term))
        if is_over_outcomes(term):
            if term.type != TRUTH and known_in(term):
                return True
        elif _names_something_random(term):
            return True
        else:
            waiting += _parts_at_the_same_outcome(term)
    return False


def _names_something_random(term: Expr) -> bool:
    if term.symbol and not term.symbol.value:
        return term.symbol.is_random
    named = term.symbol or term.definition
    meaning = named.body if isinstance(named, Definition) else named.value if named else None
    if named is None or meaning is None:
        return False
    if named not in _NAMES_RANDOM:
        _NAMES_RANDOM[named] = is_random(meaning)
    return _NAMES_RANDOM[named]


def _parts_at_the_same_outcome(term: Expr) -> Iterator[Expr]:
    if term.definition:
        pairs = zip(term.definition.binders, term.args, strict=True)
        yield from (argument for binder, argument in pairs if not binder.symbol.is_random)
    else:
        yield from term.args or written_sizes(term)
        yield from outside(term.binder) if term.binder else ()


def speaks_of_chance(*terms: Expr) -> bool:
    """Whether anything random is in them, be it under `E` or `Pr`."""
    return any(is_over_outcomes(part) or (part.symbol and part.symbol.is_random) for part in subterms(*terms))


def surely(statement: Expr) -> Expr:
    """With `continued` set, since the word was not written."""
    return Expr(built_in("surely"), (statement,), TRUTH, statement.span, continued=True)


def as_written(statement: Expr) -> Expr:
    return statement.args[0] if statement.continued and statement.is_("surely") else statement


def as_a_line(statement: Expr) -> Expr:
    """A comparison of random terms holds surely, if it stands under only `forall` and `and`."""
    if not is_random(statement):
        return statement
    if statement.op is Op.AND or (
        statement.op is Op.FORALL and statement.binder and not is_random(*outside(statement.binder))
    ):
        return replace(statement, args=tuple(map(as_a_line, statement.args)))
    if statement.op is Op.FORALL:
        as_a_line(statement.args[0])  # for its errors
    elif isinstance(statement.op, Op) and statement.op in _SIGNS:
        problem = f"a random statement under `{_SIGNS[statement.op]}` has two meanings"
        raise SourceError(statement.span, f"{problem}: put `surely(…)` around the whole or its parts, or use `Pr(…)`")
    return surely(statement)
