"""Places in the author's files, and errors that point at them."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from verify.documents.records import record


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

    def stretch(self, span: Span) -> slice:
        """The reverse of `span`."""
        return slice(self._offset(span.line, span.column), self._offset(span.end_line, span.end_column))

    def _offset(self, line: int, column: int) -> int:
        row = min(max(line - self.line, 0), len(self.line_starts) - 1)
        return self.line_starts[row] + column - (1 if row else self.column)

    def _place(self, offset: int) -> tuple[int, int]:
        row = self.row(offset)
        return self.line + row, offset - self.line_starts[row] + (1 if row else self.column)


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
