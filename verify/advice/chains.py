"""A slip in the middle of a chain breaks two links, of which only the first needs mending."""

from __future__ import annotations

from dataclasses import replace

from verify.advice.sites import REVERSED, Site
from verify.language.tree.claims import Obligation
from verify.language.tree.expressions import Op, Symbol
from verify.language.tree.nodes import same
from verify.language.tree.substitute import free_symbols, mention, substitute


def bridge(before: Obligation, link: Obligation) -> Obligation | None:
    """The two links as one, without the side that they share."""
    first, second = _relation(Site(before.statement)), _relation(Site(link.statement))
    if not (first and second):
        return None
    theirs, ours = _bound_around(first), _bound_around(second)
    renamed = {symbol: mention(ours[name], link.span) for name, symbol in theirs.items() if name in ours}
    start, middle = (substitute(side, renamed) for side in first.term.args)
    if not same(middle, second.term.args[0]):
        return None
    op = first.term.op if second.term.op is Op.EQUAL else second.term.op
    joined = second.replaced(replace(second.term, op=op, args=(start, second.term.args[1])))
    if not free_symbols(joined) <= free_symbols(before.statement, link.statement):  # only the first binds one
        return None
    return replace(link, statement=joined, hints=(*before.hints, *link.hints), only=before.only and link.only)


def _relation(site: Site) -> Site | None:
    """Within the "for all" and "almost surely" that a link may stand in."""
    term = site.term
    if term.op is Op.EQUAL or term.op in REVERSED:
        return site
    if term.is_(Op.FORALL, Op.IMPLIES, "surely"):
        return _relation(Site(term.args[-1], site, len(term.args) - 1))
    return None


def _bound_around(site: Site) -> dict[str, Symbol]:
    """By name, since each link has its own copy of the letter of a `for`."""
    if site.parent is None:
        return {}
    binder = site.parent.term.binder
    return _bound_around(site.parent) | ({binder.symbol.name: binder.symbol} if binder else {})
