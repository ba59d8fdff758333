"""Places in the author's files, and errors that point at them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

from verify.documents.records import record

if TYPE_CHECKING:
    from verify.documents.tex.macros import Macros


@record(slots=True)
class Span:
    """A stretch of a file. Lines and columns count from 1; `end_column` is just past the last character."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None  # in a notebook, lines count within this cell

    @property
    def start(self) -> tuple[int, int, int]:
        """Orders the places of one file."""
        return self.cell or 0, self.line, self.column

    @property
    def end(self) -> tuple[int, int, int]:
        return self.cell or 0, self.end_line, self.end_column


def between(first: Span, last: Span) -> Span:
    return Span(first.file, first.line, first.column, last.end_line, last.end_column, first.cell)


class Line(NamedTuple):
    """A line of the language, and where it stands in its file."""

    text: str
    number: int
    indent: int = 0  # the characters of the file's line that come before `text`
    cell: int | None = None
    macros: Macros | None = None  # for its formulas


# What the comments of notes do with a formula. It is "unread" where one takes it, but it has an error.
Coverage = Literal["checked", "assumed", "unread", "untouched"]


@record()
class Display:
    """A display formula of notes."""

    span: Span
    coverage: Coverage


@record()
class Reading:
    """A statement of notes that holds LaTeX, in the plain language."""

    span: Span
    text: str


class SourceError(Exception):
    """Input that cannot be read, parsed or typed. The message gives the cause and a likely fix."""

    def __init__(self, span: Span, message: str) -> None:
        super().__init__(span, message)
        self.span = span
        self.message = message
