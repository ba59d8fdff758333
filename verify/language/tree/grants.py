"""What a claim takes to exist: its expectations and integrals of unknown distributions and functions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.source import Span
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.chance import as_written, is_random, surely
from verify.language.tree.claims import Fact, Scope
from verify.language.tree.expressions import TRUTH, Binder, Density, Expr, Function, Op, Symbol
from verify.language.tree.nodes import conjuncts, negation, proposition, same
from verify.language.tree.substitute import Substitution, free_symbols, unfold_once
from verify.language.tree.walk import subterms

Around = tuple[Binder | Expr, ...]  # the binders and the conditions that a term stands under


def grants(terms: Sequence[Expr], scope: Scope, span: Span, are_shown: bool = False) -> list[Fact]:
    """Those that the scope does not hold yet. Each is under the binders and conditions that its term is under."""
    if not has_totals(*terms):
        return []
    facts = [entry for entry in scope if isinstance(entry, Fact)]
    named = _named(terms, [fact.statement for fact in facts])
    found = [fact for fact in facts if fact.is_granted]
    before = len(found)
    # A conclusion that a total exists must not be granted by its other parts, as in `0 <= E(X^2) and defined(E(X^2))`.
    asked = subterms(*[part for part in subterms(*terms) if are_shown and part.is_("defined", "converges")])
    at_issue = [part for part in asked if _is_granted(part)]
    for whole, around in (each for term in terms for each in _totals(term, ())):
        unknowns = _unknowns(whole)
        if any(same(whole, each) for each in at_issue):
            continue
        if unknowns - named and unknowns.isdisjoint(each.symbol for each in around if isinstance(each, Binder)):
            said = _under(around, proposition(built_in("converges"), whole.span, whole))
            if not any(same(said, fact.statement) for fact in found):
                found.append(Fact(said, span, is_granted=True))
    return found[before:]


def taken_to_exist(scope: Scope) -> Iterator[Expr]:
    """The terms that its grants are about."""
    for said in (entry.statement for entry in scope if isinstance(entry, Fact) and entry.is_granted):
        while not said.is_("converges"):
            said = said.args[-1]
        yield said.args[0]


def has_totals(*terms: Expr) -> bool:
    """Of a kind that may be taken to exist."""
    return any(map(_is_granted, subterms(*terms)))


def _is_granted(term: Expr) -> bool:
    return isinstance(term.op, Aggregate) and term.op.is_granted


def _unknowns(term: Expr) -> set[Symbol]:
    symbols = (each for each in free_symbols(term) if each.value is None)
    return {each for each in symbols if each.is_random or isinstance(each.type, Function | Density)}


def _named(terms: Sequence[Expr], assumed: Sequence[Expr]) -> set[Symbol]:
    """The variables that have a named distribution, or are assumed equal to a term in only such."""
    named = set(free_symbols(*[part.args[0] for part in subterms(*terms, *assumed) if part.is_("distributed")]))
    for said in (as_written(part) for each in assumed for part in conjuncts(each)):
        for own, value in (said.args, said.args[::-1]) if said.op is Op.EQUAL else ():
            if own.symbol and own.symbol.is_random and (others := _unknowns(value)) and others <= named:
                named.add(own.symbol)
    return named


def _totals(term: Expr, around: Around) -> Iterator[tuple[Expr, Around]]:
    """Inner before outer. A `let` has had its own line."""
    if term.is_("defined", "converges") or not any(map(_is_granted, subterms(term, lets=False))):
        return
    inside = (*around, term.binder) if term.binder else around
    # To speak of E(exp(t*X)) for some t is not to say that it converges for every t.
    chosen = term.binder.symbol if term.binder and term.op is Op.EXISTS else None
    for place, part in enumerate(term.args):
        found = _totals(part, (*inside, *_conditions(term, place)))
        yield from (each for each in found if chosen not in free_symbols(each[0]))
    if term.definition:
        yield from _totals(unfold_once(term), around)
    if _is_granted(term):
        yield term, around


def _conditions(term: Expr, place: int) -> Sequence[Expr]:
    """Under which that argument is looked at."""
    if term.op in (Op.AND, Op.IMPLIES):  # that `E(X) = 0` holds is no condition for the `Var(X)` after it to exist
        return [part for part in term.args[:place] if term.op is Op.IMPLIES or not any(_totals(part, ()))]
    if term.op is Op.OR:
        return [negation(part) for part in term.args[:place]]
    if term.op is Op.IF and place:
        return [term.args[0] if place == 1 else negation(term.args[0])]
    return term.args[1:] if term.binder and place == 0 else ()


def _under(around: Around, said: Expr) -> Expr:
    for each in reversed(around):
        if isinstance(each, Binder) and each.symbol in free_symbols(said):
            inner, binder = Substitution({}).under(replace(each, implicit=False))
            said = Expr(Op.FORALL, (inner.term(said),), TRUTH, said.span, binder=binder)
        elif isinstance(each, Expr):
            said = proposition(Op.IMPLIES, said.span, each, said)
    return surely(said) if is_random(said) else said
