"""What the parser of the language reads, be it from a `.proof` file, a block or a mark."""

from __future__ import annotations

from typing import NamedTuple

from verify.documents.tex.macros import Macros


class Line(NamedTuple):
    """A line of the language, and where it stands in its file."""

    text: str
    number: int
    indent: int = 0  # the characters of the file's line that come before `text`
    cell: int | None = None
    macros: Macros | None = None  # for its formulas
