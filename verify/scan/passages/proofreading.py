"""The places at which a link is likeliest to have been miswritten, each with the edit that another passage suggests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.language.latex.parsing.quoting import quoted
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan import slips
from verify.scan.links import Link
from verify.scan.passages import weighing
from verify.scan.passages.clues import Clues, is_a_detour
from verify.scan.passages.rivals import Comparison
from verify.scan.passages.row import Row
from verify.scan.passages.slots import TRANSPOSED, Slot
from verify.scan.reading import trees
from verify.scan.slips import Edit
from verify.scan.survey import Formula


class Variant(NamedTuple):
    odds: float
    edit: Edit
    side: Tex  # for a relation, the whole link
    source: Tex  # where the other passage stands
    is_a_detour: bool  # the sides before and after it agree against it
    terms: Sequence[tuple[Tex, Tex]]  # those around it, each with that around the other passage


class Proofreader:
    """Of one file."""

    def __init__(self, formulas: Sequence[Formula], links: Sequence[Link]) -> None:
        self._row = Row(formulas, links)

    def variants(self, link: Link, following: Link | None, least_odds: float) -> list[Variant]:
        """The likeliest first."""
        row, found = self._row, []
        for side in (link.right, *([] if link.previous else [link.left])):
            comparison = Comparison(row, link, following, side is link.right)
            rivals = list(comparison.rivals())
            for rival, clues in zip(rivals, map(Clues(comparison).to, rivals) if rivals else (), strict=True):
                odds, (ours, theirs) = weighing.fitted().odds(clues), (row.slots[each] for each in rival)
                if odds >= least_odds and (edit := _edit(ours, theirs, row.side_at(rival.source).formula)):
                    terms = list(zip(*map(self._signed_terms_around, rival), strict=False))
                    whole = link.tex if ours.kind == "relation" else side
                    found.append(Variant(odds, edit, whole, theirs.node, is_a_detour(clues), terms))
        return sorted(found, key=lambda each: -each.odds)

    def _signed_terms_around(self, place: int) -> Iterator[Tex]:
        for term in self._row.terms_around(place):
            whole, position = (sign := self._row.slots[term.start]).node, sign.position
            own = slice(position, position + 1)
            yield replace(whole, children=whole.children[own], signs=whole.signs[own]) if whole.kind == "sum" else whole


def _edit(ours: Slot, theirs: Slot, source: Formula) -> Edit | None:
    """That which gives our slot what theirs has."""
    node, new = ours.node, theirs.node if ours.kind == "letter" else theirs.shown
    written = quoted(new.span, source.piece).replace("{", "{{").replace("}", "}}") if new else ""
    braced = written if len(written) == 1 else f"{{{{{written}}}}}"
    match ours.kind:
        case "sign":
            return slips.Term(node, ours.position, False).flipped()
        case "relation":
            return slips.reversed_relation(node)
        case "coefficient":
            return _of_a_coefficient(node, ours.shown, new, written)
        case "power":
            kind: slips.Kind = "transpose" if TRANSPOSED in (ours.text, theirs.text) else "power"
            return _of_a_power(kind, node, ours.shown, new, braced)
        case "index":
            return _of_an_index(node, ours.shown, new, braced)
    return slips.rewritten("symbol", node, theirs.node, written)


def _of_a_coefficient(term: Tex, ours: Tex | None, theirs: Tex | None, written: str) -> Edit:
    if ours is None and theirs:
        return slips.Term(term, 0, False).times(theirs, written)
    old = ours or term
    if theirs or term is ours:
        return slips.rewritten("factor", old, theirs or Tex("number", old.span, "1"), written or "1")
    rest = term.factors[2:] if term.factors[1].is_("times", "·", "×", "*") else term.factors[1:]
    return Edit("factor", term, run_of(rest or term.factors), "drop the factor `{0}`", old.span, "", (old.span,))


def _of_a_power(kind: slips.Kind, factor: Tex, ours: Tex | None, theirs: Tex | None, written: str) -> Edit | None:
    if ours and theirs:
        return slips.rewritten(kind, ours, theirs, written)
    if theirs and not factor.sup:
        raised = replace(factor, sup=theirs) if factor.sub else trees.raised(factor, [theirs])
        return slips.rewritten(kind, factor, raised, f"{{0}}^{written}")
    if theirs:
        return slips.rewritten(kind, factor, trees.raised(factor, [theirs]), f"{{{{{{0}}}}}}^{written}")
    if factor.sup is not ours:
        return None  # it shares its superscript with an index
    bare, written, parts = slips.without_superscript(factor)
    return slips.rewritten(kind, factor, bare, written, *parts)


def _of_an_index(factor: Tex, ours: Tex | None, theirs: Tex | None, written: str) -> Edit | None:
    if ours and theirs:
        return slips.rewritten("index", ours, theirs, written)
    letter = factor.children[0] if factor.kind == "script" else factor
    if theirs:
        new = Tex("script", factor.span, children=(letter,), sub=theirs, sup=factor.sup)
        return replace(slips.rewritten("index", letter, new, f"{{0}}_{written}"), old=factor)
    if factor.sub is not ours:
        return None  # it is one of several
    if factor.sup:
        return slips.rewritten("index", factor, replace(factor, sub=None), "{1}^{{{2}}}", letter, factor.sup)
    return slips.rewritten("index", factor, letter, "{1}", letter)
