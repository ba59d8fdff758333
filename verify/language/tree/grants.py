"""What a claim takes to exist: its expectations and integrals of unknown distributions and functions."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from verify.documents.source import Span
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.chance import as_written, is_random, surely
from verify.language.tree.claims import Entry, Fact, Need, Scope, implicit_symbols
from verify.language.tree.expressions import TRUTH, Binder, Density, Expr, Function, Op, Symbol
from verify.language.tree.nodes import conjuncts, negation, proposition, same
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import Substitution, free_symbols, mention, unfold_once
from verify.language.tree.walk import outside, subterms

_ANY_SET = (Op.SYMBOL, Op.SUCH_THAT, Op.CALL)  # and so perhaps an empty one

Around = tuple[Binder | Expr, ...]  # the binders and the conditions that a term stands under


def grants(terms: Sequence[Expr], scope: Scope, span: Span, are_shown: bool = False) -> list[Fact]:
    """Those that the scope does not hold yet. Each is under the binders and conditions that its term is under."""
    if not has_totals(*terms):
        return []
    facts = [entry for entry in scope if isinstance(entry, Fact)]
    named = _named(terms, [fact.statement for fact in facts])
    found = [fact for fact in facts if fact.is_granted]
    before = len(found)
    for whole, said in _stated(terms, scope, are_shown):
        if _unknowns(whole) - named and not any(same(said, fact.statement) for fact in found):
            found.append(Fact(said, span, is_granted=True))
    return found[before:]


def without_idle_grants(scope: Scope, needs: Sequence[Need], shown: Sequence[Expr]) -> tuple[Scope, list[Need]]:
    """A `let` grants its totals to the rest of a claim only if an assumption or the conclusion uses them."""
    lets = [entry.value for entry in scope if isinstance(entry, Symbol) and entry.value and has_totals(entry.value)]
    if not lets:
        return scope, list(needs)
    assumed = [entry.statement for entry in scope if isinstance(entry, Fact)]
    assumed += [part for entry in scope if isinstance(entry, Binder) for part in outside(entry)]
    wanted = [*_stated(_with_their_lets(assumed), scope, False), *_stated(_with_their_lets(shown), scope, True)]
    of_lets = (said for _, said in _stated(lets, scope, False))
    idle = [said for said in of_lets if not any(same(said, other) for _, other in wanted)]

    def pruned(entries: Scope) -> Scope:
        return tuple(each for each in entries if not (is_a_grant(each) and any(same(each.statement, x) for x in idle)))

    own = set(map(id, lets))
    return pruned(scope), [need if id(need.term) in own else replace(need, scope=pruned(need.scope)) for need in needs]


def is_a_grant(entry: Entry) -> TypeGuard[Fact]:
    return isinstance(entry, Fact) and entry.is_granted


def taken_to_exist(scope: Scope) -> Iterator[Expr]:
    """The terms that its grants are about."""
    for said in (entry.statement for entry in scope if is_a_grant(entry)):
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


def _stated(terms: Sequence[Expr], scope: Scope, are_shown: bool) -> Iterator[tuple[Expr, Expr]]:
    """Each total that may be granted, and the statement that it converges."""
    # A conclusion that a total exists must not be granted by its other parts, as in `0 <= E(X^2) and defined(E(X^2))`.
    asked = subterms(*[part for part in subterms(*terms) if are_shown and part.is_("defined", "converges")])
    at_issue = [part for part in asked if _is_granted(part)]
    sizes = implicit_symbols(scope)
    for whole, around in (each for term in terms for each in _totals(term, ())):
        bound = (each.symbol for each in around if isinstance(each, Binder))
        if _unknowns(whole).isdisjoint(bound) and not any(same(whole, each) for each in at_issue):
            yield whole, _under(around, proposition(built_in("converges"), whole.span, whole), sizes)


def _with_their_lets(terms: Sequence[Expr]) -> list[Expr]:
    """And the values of the `let`s that they use outside `defined(…)`."""
    found, waiting, seen = list(terms), list(terms), set[int]()
    while waiting:
        if id(term := waiting.pop()) in seen or term.is_("defined", "converges"):
            continue
        seen.add(id(term))
        values = [term.symbol.value] if term.symbol and term.symbol.value else []
        found += values
        waiting += [*values, *term.args, *(outside(term.binder) if term.binder else ())]
        waiting += [term.definition.body] if term.definition else []
    return found


def _totals(term: Expr, around: Around) -> Iterator[tuple[Expr, Around]]:
    """Inner before outer. A `let` has had its own line."""
    if term.is_("defined", "converges") or not any(map(_is_granted, subterms(term, lets=False))):
        return
    inside = (*around, term.binder) if term.binder else around
    # To speak of E(exp(t*X)) for some t is not to say that it converges for every t.
    chosen = term.binder.symbol if term.binder and term.op is Op.EXISTS else None
    for place, part in enumerate(term.args):
        found = _totals(part, (*inside, *conditions_at(term, place)))
        yield from (each for each in found if chosen not in free_symbols(each[0]))
    if term.definition:
        yield from _totals(unfold_once(term), around)
    if _is_granted(term):
        yield term, around


def conditions_at(term: Expr, place: int) -> Sequence[Expr]:
    """Under which that argument is looked at."""
    if term.op in (Op.AND, Op.IMPLIES):  # that `E(X) = 0` holds is no condition for the `Var(X)` after it to exist
        return [part for part in term.args[:place] if term.op is Op.IMPLIES or not any(_totals(part, ()))]
    if term.op is Op.OR:
        return [negation(part) for part in term.args[:place]]
    if term.op is Op.IF and place:
        return [term.args[0] if place == 1 else negation(term.args[0])]
    return term.args[1:] if term.binder and place == 0 else ()


def _under(around: Around, said: Expr, sizes: Container[Symbol]) -> Expr:
    for each in reversed(around):
        if isinstance(each, Expr):
            said = proposition(Op.IMPLIES, said.span, each, said)
        elif each.symbol not in free_symbols(said) and each.domain and each.domain.op is Op.RANGE:
            low, high = each.domain.args
            if _may_be_empty(low, high, sizes):
                said = proposition(Op.IMPLIES, said.span, proposition(Op.AT_MOST, said.span, low, high), said)
        elif each.symbol in free_symbols(said) or (each.domain and each.domain.op in _ANY_SET):
            inner, binder = Substitution({}).under(replace(each, implicit=False))
            said = Expr(Op.FORALL, (inner.term(said),), TRUTH, said.span, binder=binder)
    return surely(said) if is_random(said) else said


def _may_be_empty(low: Expr, high: Expr, sizes: Container[Symbol]) -> bool:
    if high.is_("infinity"):
        return False
    if (length := constant_gap(high, low)) is not None:
        return length < 0
    # As `0..T - 1` is not, since a size is at least 1.
    reaches = (constant_gap(high, mention(each, high.span)) for each in free_symbols(high) if each in sizes)
    return low.number is None or not any(gap is not None and 1 + gap >= low.number for gap in reaches)
