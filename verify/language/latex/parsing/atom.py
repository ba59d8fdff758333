"""One sign of a formula, as a reader sees it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from verify.documents.limits import MAX_FORMULA_NESTING
from verify.documents.source import SourceError, Span

SPACING = ("space", "gap", "column")
JOINS = ("sign", "times", "relation")
ENDS_A_TERM = (
    *("number", "letter", "word", "symbol", "close", "bar", "script", "mark", "accent", "fraction", "root", "group"),
    *("environment", "binomial", "blank", "brackets", "unread"),
)


@dataclass(frozen=True)
class Atom:
    kind: str
    text: str
    span: Span
    font: str = ""
    parts: tuple[tuple[Atom, ...], ...] = ()
    # Of a bar: "left" or "right", where the author said which. Of a separator or relation: how it is set apart.
    side: str = ""

    def is_(self, kind: str, *texts: str) -> bool:
        return self.kind == kind and (not texts or self.text in texts)


def too_deep(span: Span) -> SourceError:
    return SourceError(span, f"this is nested more than {MAX_FORMULA_NESTING} deep, which is the limit: name its parts")


def split(atoms: Sequence[Atom], kind: str) -> list[list[Atom]]:
    pieces: list[list[Atom]] = [[]]
    for atom in atoms:
        pieces.append([]) if atom.kind == kind else pieces[-1].append(atom)
    return pieces


def solid(atoms: Sequence[Atom]) -> list[Atom]:
    return [atom for atom in atoms if atom.kind not in (*SPACING, "row", "note")]


def touches(first: Atom, second: Atom) -> bool:
    """Whether no white space stands between them in the source."""
    return second.span.start <= first.span.end


def has_relation(atoms: Sequence[Atom], ends: Sequence[str] = ("separator",)) -> bool:
    """Whether a relation comes, outside brackets, before anything of the kinds `ends`."""
    depth = 0
    for atom in atoms:
        depth += (atom.kind == "open") - (atom.kind == "close")
        if depth == 0 and (atom.kind == "relation" or atom.kind in ends):
            return atom.kind == "relation"
    return False
