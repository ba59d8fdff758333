"""Makes one atom of each pair of brackets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.limits import MAX_FORMULA_NESTING
from verify.documents.source import SourceError, between
from verify.language.latex.parsing.atom import ENDS_A_TERM, JOINS, SPACING, Atom, too_deep

_CLOSERS = {"(": ")]", "[": "])", "{": "}", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}


def nested(line: Sequence[Atom]) -> list[Atom]:
    """Each pair becomes one atom, of the kind "brackets"."""
    levels: list[list[Atom]] = [[]]
    openings: list[Atom] = []
    for atom in line:
        if atom.kind == "open":
            openings.append(atom)
            levels.append([])
            if len(openings) > MAX_FORMULA_NESTING:
                raise too_deep(atom.span)
        elif atom.kind == "close":
            if not openings:
                raise SourceError(atom.span, f"`{atom.text}` closes nothing: remove it, or open a bracket before it")
            opening, inside = openings.pop(), levels.pop()
            is_interval = any(each.is_("separator", ",") for each in inside)
            if atom.text not in _CLOSERS[opening.text][: 1 + is_interval]:
                raise _never_closed(opening)
            span = between(opening.span, atom.span)
            levels[-1].append(Atom("brackets", opening.text + atom.text, span, parts=(tuple(inside),)))
        else:
            levels[-1].append(atom)
    if openings:
        raise _never_closed(openings[-1])
    return levels[0]


def _never_closed(opening: Atom) -> SourceError:
    return SourceError(opening.span, f"`{opening.text}` is never closed: add `{_CLOSERS[opening.text][0]}`")


def with_angles(row: Sequence[Atom]) -> list[Atom]:
    """`<u, v>` is an inner product where it cannot be two inequalities."""
    result = list(row)
    starts: list[int | None] = [None]  # for each open bracket: the last `<` in it
    commas = [0]  # since that `<`
    for position, atom in enumerate(row):
        start = starts[-1]
        if atom.kind == "open":
            starts, commas = [*starts, None], [*commas, 0]
        elif atom.kind == "close":
            starts, commas = starts[:-1] or [None], commas[:-1] or [0]
        elif atom.kind in ("separator", "text", "gap"):
            commas[-1] += 1 if atom.is_("separator", ",") else 2
        elif atom.kind == "relation":
            if (
                atom.text == ">"
                and start is not None
                and commas[-1] == 1
                and not _has_terms_around(row, start, position)
            ):
                result[start] = replace(row[start], kind="open", text="⟨")
                result[position] = replace(atom, kind="close", text="⟩")
            starts[-1], commas[-1] = position if atom.text == "<" else None, 0
    return result


def _has_terms_around(row: Sequence[Atom], first: int, last: int) -> bool:
    before = next((atom for atom in reversed(row[:first]) if atom.kind not in ("space", "column")), None)
    after = next((atom for atom in row[last + 1 :] if atom.kind not in ("space", "column")), None)
    if before is None or after is None:
        return False
    no_terms = (*JOINS, *SPACING, "separator", "stop", "close", "script", "text")
    return before.kind in ENDS_A_TERM and (after.kind not in no_terms or after.text == "-")
