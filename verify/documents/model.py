"""What a reader makes of a file: its pieces, in the order in which they are printed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from verify.documents.source import Line, SourceError, Span

if TYPE_CHECKING:
    from verify.documents.tex.macros import Macros


@dataclass(eq=False)
class Page:
    """A file or one cell of a notebook. With `line` and `column`, a stretch of one that starts there."""

    text: str
    file: str
    cell: int | None = None
    line: int = 1
    column: int = 1
    accounted: list[tuple[int, int]] = field(default_factory=list)  # what was read as a mark, or is shown as code

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def row(self, offset: int) -> int:
        """Counts from 0."""
        return bisect_right(self.line_starts, offset) - 1

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, *self._place(start), *self._place(end), self.cell)

    def _place(self, offset: int) -> tuple[int, int]:
        row = self.row(offset)
        return self.line + row, offset - self.line_starts[row] + (1 if row else self.column)


@dataclass(eq=False, slots=True)
class Piece:
    page: Page
    start: int  # in the text of its page, delimiters included
    end: int
    shown: bool = field(default=True, kw_only=True)  # false for what the author keeps from readers

    @property
    def place(self) -> Span:
        return self.page.span(self.start, self.end)


@dataclass(eq=False, slots=True)
class Prose(Piece):
    text: str  # with the author's macros written out
    is_markup: bool = False


@dataclass(eq=False, slots=True)
class Formula(Piece):
    """`span` is that of `text`, which has the shape of its source: what is not part of it is blanked out."""

    kind: Literal["display", "inline"]
    text: str
    span: Span
    macros: Macros


@dataclass(eq=False, slots=True)
class Mark(Piece):
    """A `verify:` comment. `text` is what follows the colon, and stands at `span`."""

    text: str
    span: Span
    macros: Macros
    ends_with_its_line: bool = False
    is_held: bool = False  # it stands within the formula that comes next among the pieces

    def lines(self) -> Iterator[Line]:
        for offset, line in enumerate(self.text.split("\n")):
            indent = 0 if offset else self.span.column - 1
            yield Line(line, self.span.line + offset, indent, self.span.cell, self.macros)


@dataclass(eq=False, slots=True)
class ProofBlock(Piece):
    lines: list[Line]


@dataclass(eq=False, slots=True)
class Barrier(Piece):
    """What no mark passes over, since it may be the formula that was meant, or starts another subject."""

    what: str  # as in "a heading"
    error: SourceError | None = None  # to give instead, where the fault is not the mark's


@dataclass(eq=False, slots=True)
class Fault(Piece):
    error: SourceError
    spoils: bool = False  # a declaration may have been lost with it
    needs_marks: bool = False  # it is none in a document that has no marks


@dataclass(eq=False, slots=True)
class Missing(Piece):
    """A file that is asked for and cannot be read, or the rest of a project that is past a limit."""

    error: SourceError
    may_hold_marks: bool


@dataclass(eq=False, slots=True)
class Included(Piece):
    document: Document


@dataclass(eq=False, slots=True)
class Cell(Piece):
    """A `%%verify` cell, which is like a file of its own. A later cell can `use` it by its name."""

    document: Document
    name: str


@dataclass(eq=False)
class Document:
    """One reading of a file. A file that is included twice is read twice, since its macros may differ."""

    file: str  # as spans name it
    text: str
    path: Path | None
    macros: Macros  # those that hold at its end
    pieces: list[Piece] = field(default_factory=list)

    def with_its_parts(self) -> Iterator[Document]:
        yield self
        for piece in self.pieces:
            if isinstance(piece, Included):
                yield from piece.document.with_its_parts()

    def displays(self) -> Iterator[Formula]:
        return (piece for piece in self.pieces if isinstance(piece, Formula) and piece.kind == "display")

    def proof_lines(self) -> Iterator[Line]:
        return (line for piece in self.pieces if isinstance(piece, ProofBlock) for line in piece.lines)

    def flattened(self) -> Iterator[Piece]:
        """With the pieces of each included file in its place."""
        for piece in self.pieces:
            yield from piece.document.flattened() if isinstance(piece, Included) else (piece,)
