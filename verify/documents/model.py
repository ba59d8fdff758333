"""What a reader makes of a file: its pieces, in the order in which they are printed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from verify.documents.line import Line
from verify.documents.source import Page, SourceError, Span
from verify.documents.tex.macros import Macros

UsedMacros = Callable[[str, Path | None], Macros]  # those that `use name` brings into a file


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
class Edge(Prose):
    """Where an environment or a block of Markdown opens or closes. To whatever prints it, it is markup."""

    name: str = ""  # as written. That of a block of Markdown is its fence's line, or empty where it closes
    opens: bool = True
    printed_as: str = ""  # the "Lemma" of `\\newtheorem{lem}{Lemma}`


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
    # Of a whole TeX project: what its preamble and its packages say, such as `\title{…}`, and the text of each file.
    settings: list[Piece] = field(default_factory=list)
    sources: dict[Path, str] = field(default_factory=dict)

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
