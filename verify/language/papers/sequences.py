"""An endless sequence, read as its first terms. They refute a theorem only if they can go on for ever."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.source import SourceError
from verify.language.papers.doubts import Doubts
from verify.language.statements.frames import Frame, Framed
from verify.language.terms.binders import member_of
from verify.language.terms.undeclared import size_binder
from verify.language.tree.claims import Fact, Scope, symbol_of
from verify.language.tree.endless import infinity
from verify.language.tree.expressions import Binder, Expr, Indexed, Number, Op, Symbol
from verify.language.tree.nodes import conjuncts, integer_range, proposition, same
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import free_symbols, mention, substitute
from verify.language.tree.walk import outside, subterms

_ALWAYS_DEFINED = (Op.NUMBER, Op.SYMBOL, Op.ADD, Op.NEGATE, Op.MULTIPLY)
_SOLVABLE = (Op.EQUAL, Op.AT_MOST, Op.LESS, Op.NOT_LESS, Op.GREATER)


class Horizon:
    """The last index of all of a theorem's sequences. It is any size, so it may be taken to be past a given index."""

    def __init__(self, header: Framed, doubts: Doubts, is_needed_whole: bool) -> None:
        self._is_needed_whole = is_needed_whole
        self._header, self._doubts = header, doubts
        self._binder: Binder | None = None

    def ended(self, frame: Frame) -> Frame:
        if not frame.is_open_ended:
            return frame
        binders = [entry for entry in frame.entries if isinstance(entry, Binder)]
        span = binders[0].symbol.span
        if self._is_needed_whole:
            starts = ((each.symbol, each.domain.args[0]) for each in binders if each.domain)
            return Frame(tuple(member_of(symbol, integer_range(low, infinity(span), span)) for symbol, low in starts))
        if not self._binder or self._binder not in self._header.context.scope:
            self._binder = size_binder("last_index", span)
            self._header.enter(self._binder)
        last = mention(self._binder.symbol, span)
        ranges = ((each.symbol, integer_range(each.domain.args[0], last, span)) for each in binders if each.domain)
        return Frame(tuple(member_of(*each) for each in ranges))

    def check_is_never_reached(self, statements: Sequence[Expr]) -> None:
        """The first terms, however many, say nothing of a sum over all of them."""
        for node in subterms(*statements, definitions=False) if self._binder else ():
            ends = [*outside(node.binder)] if node.binder and node.op not in (Op.FORALL, Op.BUILD) else []
            if isinstance(node.type, Number) and node.op is not Op.INDEX:  # such as its norm
                ends += [each.type.high for each in node.args if isinstance(each.type, Indexed)]
            if self._binder and self._binder.symbol in free_symbols(*ends):
                raise SourceError(node.span, "this runs over a whole sequence, which is not read: write its limits")

    def move_past(self, statements: Sequence[Expr]) -> None:
        """Brings a term such as `a_5` or `a_T` among the first terms."""
        if not self._binder:
            return
        header, span = self._header, self._binder.symbol.span
        last, known = mention(self._binder.symbol, span), set(map(symbol_of, header.context.scope))
        if not _always_go_on(header.context.scope, self._binder.symbol):
            doubt = "first terms that meet the hypotheses may not go on for ever: give the sequence a last index"
            self._doubts.warn(span, doubt)
        facts: list[Fact] = []
        for index in _furthest_indices(statements, last):
            is_fixed = free_symbols(index) <= known - {last.symbol}
            if is_fixed and all(node.op in _ALWAYS_DEFINED for node in subterms(index)):
                enough = proposition(Op.NOT_LESS, span, last, index)
                if index.number not in (0, 1) and not any(same(enough, each.statement) for each in facts):
                    facts.append(Fact(enough, span))
            elif (gap := constant_gap(index, last)) is None or gap > 0:
                self._doubts.warn(span, "the sequence is read up to a last index, which an index may pass: give it one")
        header.enter(*facts)
        header.needs = [replace(need, scope=(*need.scope, *_stated_in(need.scope, facts))) for need in header.needs]


def _stated_in(scope: Scope, facts: Sequence[Fact]) -> list[Fact]:
    known = set(map(symbol_of, scope))
    return [fact for fact in facts if free_symbols(fact.statement) <= known]


def _furthest_indices(statements: Sequence[Expr], last: Expr) -> Iterator[Expr]:
    """Those into sequences, with each bound letter at the end of its range."""
    nodes = list(subterms(*statements, definitions=False))
    ranges = ((node.binder.symbol, node.binder.domain) for node in nodes if node.binder and node.binder.domain)
    ends = {symbol: domain.args[1] for symbol, domain in ranges if domain.op is Op.RANGE}
    for node in nodes:
        if node.op is Op.INDEX and isinstance(array := node.args[0].type, Indexed) and array.high.symbol is last.symbol:
            index = node.args[1]
            while not free_symbols(index).isdisjoint(ends) and (later := substitute(index, ends)) is not index:
                index = later
            yield index


def _always_go_on(scope: Scope, last: Symbol) -> bool:
    """They do if each sequence may repeat its last term, or has one rule for its next term and no other bound."""
    repeating = {entry.symbol for entry in scope if isinstance(entry, Binder) and entry.domain}
    ruled: list[Symbol] = []
    for stated in _for_every_term(scope, last):
        if stated.op is not Op.FORALL or not stated.binder or last not in free_symbols(*outside(stated.binder)):
            return False
        body, index = stated.args[0], stated.binder.symbol
        nodes = subterms(body, definitions=False)
        terms = [node for node in nodes if node.op is Op.INDEX and index in free_symbols(node.args[1])]
        offsets = {constant_gap(each.args[1], mention(index, body.span)) for each in terms}
        if len(offsets) == 1 and None not in offsets and _only_indexes(index, body):
            repeating |= free_symbols(*(each.args[0] for each in terms))
        elif family := _ruled_by(body, index):
            ruled.append(family)
        else:
            return False
    return len(set(ruled)) == len(ruled) and repeating.isdisjoint(ruled)


def _for_every_term(scope: Scope, last: Symbol) -> Iterator[Expr]:
    for stated in (each for entry in scope if isinstance(entry, Fact) for each in conjuncts(entry.statement)):
        binders = (node.binder for node in subterms(stated, definitions=False) if node.binder)
        if any(last in free_symbols(*outside(binder)) for binder in binders):
            yield stated


def _only_indexes(index: Symbol, term: Expr) -> bool:
    if index not in free_symbols(term):
        return True
    if term.symbol or (term.binder and index in free_symbols(*outside(term.binder))):
        return False
    return all(_only_indexes(index, each) for each in (term.args[:1] if term.op is Op.INDEX else term.args))


def _ruled_by(body: Expr, index: Symbol) -> Symbol | None:
    """The sequence whose term is one side, if the other side has only earlier terms of it."""
    for side, other in (body.args, body.args[::-1]) if body.op in _SOLVABLE else ():
        family = side.args[0].symbol if side.op is Op.INDEX and index in free_symbols(side.args[1]) else None
        terms = (node for node in subterms(other) if node.op is Op.INDEX and node.args[0].symbol is family)
        if family and all((constant_gap(side.args[1], each.args[1]) or 0) > 0 for each in terms):
            return family
    return None
