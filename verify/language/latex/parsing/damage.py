"""Confines an unbalanced bracket to its side of a chain, so that the other sides can still be read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.documents.source import SourceError
from verify.language.latex.parsing.atom import SPACING, Atom, solid, split
from verify.language.latex.parsing.brackets import nested
from verify.language.latex.parsing.layout import flattened
from verify.language.latex.parsing.remarks import as_mathematics, with_words_as_text
from verify.language.latex.parsing.wording import is_prose

_OF_ARGUMENTS = (",", ";", "|", ":")


def with_broken_sides_unread(atoms: Sequence[Atom]) -> list[Atom]:
    """Each side whose brackets do not balance becomes one "unread" atom. Raises where it is unclear what that hides."""
    if _has_a_bare_array(atoms):
        return list(atoms)
    result: list[Atom] = []
    is_left_open = False
    for stretch in _stretches(list(flattened(atoms))):
        remark = _start_of_remark(stretch)
        for side in _sides(stretch[:remark]):
            try:
                nested(side)
            except SourceError as error:
                surplus = sum(map(_step, side))
                if (is_left_open and surplus < 0) or _may_hide_a_statement(side):
                    raise  # in the first case, the rows between the two may stand within one pair
                is_left_open |= surplus > 0
                side = _as_unread(side, error)
            result += side
        result += stretch[remark:]
    return result


def _has_a_bare_array(atoms: Sequence[Atom]) -> bool:
    """Among other terms it may be a matrix that lost its bracket, and then its rows are none of the formula's."""
    content = solid(atoms)
    return any(
        (atom.is_("environment", "array") and len(content) > 1)
        or (atom.kind in ("environment", "group") and _has_a_bare_array(atom.parts[0]))
        for atom in content
    )


def _step(atom: Atom) -> int:
    return (atom.kind == "open") - (atom.kind == "close")


def _stretches(atoms: Sequence[Atom]) -> Iterator[Sequence[Atom]]:
    """Cut where the layout shows that no bracket is meant to be open: at aligned relations, and between statements."""
    places = [place for place, atom in enumerate(atoms) if atom.kind not in (*SPACING, "note") and atom.parts != ((),)]
    cuts = {0, len(atoms)}
    for before, after in pairwise(places):
        first, second = atoms[before], atoms[after]
        is_aligned = "row" in (first.kind, second.kind) or any(each.is_("column") for each in atoms[before:after])
        cuts |= {n for at in (before, after) if is_aligned and atoms[at].kind == "relation" for n in (at, at + 1)}
    for before, after in pairwise(place for place in places if atoms[place].kind != "row"):
        goes_on = atoms[before].kind in ("sign", "times", "open") or atoms[after].kind in ("sign", "times", "close")
        if not goes_on and any(each.kind == "row" for each in atoms[before:after]):
            cuts.add(after)
    return (atoms[start:end] for start, end in pairwise(sorted(cuts)))


def _sides(stretch: Sequence[Atom]) -> Iterator[list[Atom]]:
    """Cut at the signs that are surely outside: before a bracket that stays open, or after one that closes nothing."""
    surplus = sum(map(_step, stretch))
    outside: list[int] = []
    depth = 0
    for place in range(len(stretch)) if surplus >= 0 else reversed(range(len(stretch))):
        depth += _step(stretch[place]) * (1 if surplus >= 0 else -1)
        if depth < 0:
            break
        outside += [place] if depth == 0 and stretch[place].kind in ("relation", "separator") else []
    cuts = sorted({0, len(stretch), *outside, *(place + 1 for place in outside)})
    return (list(stretch[start:end]) for start, end in pairwise(cuts))


def _start_of_remark(stretch: Sequence[Atom]) -> int:
    """Of words that stand apart after a term. Their brackets are no part of its side."""
    has_a_term = False
    for place, (before, atom) in enumerate(pairwise(stretch), start=1):
        has_a_term |= bool(solid([before]))
        first = stretch[min(place + atom.is_("open", "("), len(stretch) - 1)]
        if has_a_term and before.kind in ("gap", "column") and _is_prose(first):
            return place
    return len(stretch)


def _is_prose(atom: Atom) -> bool:
    return atom.kind == "text" and (as_mathematics(atom).kind == "separator" or is_prose(atom.text))


def _may_hide_a_statement(side: Sequence[Atom]) -> bool:
    """Such as the `x > 0` of `f(a, x > 0`, on which the other links may rest."""
    joins = (atom.kind == "separator" and atom.text not in _OF_ARGUMENTS for atom in side)
    if any(joins) or any(map(_is_prose, with_words_as_text(side))):
        return True
    loose: list[Atom] = []  # what stands in no pair of brackets that are a function's
    openings: list[int] = []
    for atom in side:
        if atom.kind == "close" and openings:
            start = openings.pop()
            if not (start and loose[start - 1].kind in ("gap", "column")):
                del loose[start + 1 :]
        openings += [len(loose)] if atom.kind == "open" else []
        loose.append(atom)
    rows = (_trimmed(row) for row in split(loose, "row"))
    kinds = {atom.kind for row in rows for atom in row}
    return "relation" in kinds and bool(kinds & {"separator", "stop", "gap", "column"})


def _trimmed(atoms: Sequence[Atom]) -> Sequence[Atom]:
    start, end = _extent(atoms)
    return atoms[start:end]


def _extent(atoms: Sequence[Atom]) -> tuple[int, int]:
    """Without the layout and the punctuation around them."""
    places = [place for place, atom in enumerate(atoms) if solid([atom]) and atom.text not in (",", ";", ".")]
    return (places[0], places[-1] + 1) if places else (0, 0)


def _as_unread(side: Sequence[Atom], error: SourceError) -> list[Atom]:
    start, end = _extent(side)
    notes = [atom for atom in side[start:end] if atom.kind == "note"]
    return [*side[:start], Atom("unread", error.message, error.span), *notes, *side[end:]]
