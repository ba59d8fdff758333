"""Whether first terms that meet a theorem's hypotheses can go on for ever. Only then do they refute it."""

from __future__ import annotations

from collections.abc import Iterator

from verify.language.tree.claims import Fact, Scope
from verify.language.tree.expressions import Binder, Expr, Op, Symbol
from verify.language.tree.nodes import conjuncts
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import outside, subterms

_SOLVABLE = (Op.EQUAL, Op.AT_MOST, Op.LESS, Op.NOT_LESS, Op.GREATER)


def always_go_on(scope: Scope, last: Symbol) -> bool:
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
