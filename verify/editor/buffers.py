"""An editor's text, and places in it as the editor counts them and as spans do."""

from __future__ import annotations

import os
import re
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path

from verify.documents.disk import Disk
from verify.documents.files import normalise
from verify.documents.source import Page, Span
from verify.language.terms.locate import SUFFIXES

_LINE_END = re.compile(r"\r\n|\r|\n")  # the protocol knows no others, though `str.splitlines` does
_BOM = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # with the bytes of a unit
_SUFFIX_OF_LANGUAGE = {"proof": ".proof", "markdown": ".md", "latex": ".tex", "tex": ".tex", "quarto": ".qmd"}


@dataclass(frozen=True)
class Buffer:
    uri: str
    path: Path
    text: str  # with its own line ends and byte order mark
    encoding: str = "utf-16"  # whose units the editor counts along a line
    version: int | None = None

    @cached_property
    def key(self) -> Path:
        return Disk.key(self.path)

    @property
    def is_checked(self) -> bool:
        """Any other counts only as a file that these read. The text of a notebook is JSON, where no span fits."""
        return self.path.suffix.lower() in SUFFIXES and self.path.suffix.lower() != ".ipynb"

    @cached_property
    def page(self) -> Page:
        return Page(normalise(self.text), str(self.path))

    @cached_property
    def lines(self) -> list[str]:
        return self.page.text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""

    def position(self, line: int, column: int) -> types.Position:
        line = min(max(line, 1), len(self.lines))
        before = self._unseen(line) + self.line(line)[: max(column - 1, 0)]
        return types.Position(line - 1, len(before) if before.isascii() else self._units(before))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.column), self.position(span.end_line, span.end_column))

    def place(self, position: types.Position) -> Span:
        """An empty span."""
        line = position.line + 1
        unseen = self._unseen(line)
        column = max(self._characters(unseen + self.line(line), position.character) - len(unseen), 0) + 1
        return Span(str(self.path), line, column, line, column)

    def with_its_line_ends(self, text: str) -> str:
        return text.replace("\n", found[0]) if (found := _LINE_END.search(self.text)) else text

    def after(self, change: types.TextDocumentContentChangeEvent) -> Buffer:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return replace(self, text=change.text)
        start, end = self._offset(change.range.start), self._offset(change.range.end)
        return replace(self, text=self.text[:start] + change.text + self.text[end:])

    def _offset(self, position: types.Position) -> int:
        starts = [0, *(found.end() for found in _LINE_END.finditer(self.text))]
        if position.line >= len(starts):
            return len(self.text)
        line = position.line + 1
        return starts[position.line] + self._characters(self._unseen(line) + self.line(line), position.character)

    def _unseen(self, line: int) -> str:
        return _BOM if line == 1 and self.text.startswith(_BOM) else ""

    def _units(self, text: str) -> int:
        codec, size = _CODECS[self.encoding]
        return len(text.encode(codec, "surrogatepass")) // size

    def _characters(self, text: str, units: int) -> int:
        """How many of them start within so many units."""
        if text.isascii():
            return min(units, len(text))
        for count, character in enumerate(text):
            if units <= 0:
                return count
            units -= self._units(character)
        return len(text)


def path_of(uri: str, language: str) -> Path:
    """Text that was never saved gets a path in a folder that does not exist."""
    if uri.startswith("file:") and (path := to_fs_path(uri)):
        return Path(os.path.abspath(path))
    name = quote(uri, safe="")[-100:]
    suffix = "" if name.lower().endswith(SUFFIXES) else _SUFFIX_OF_LANGUAGE.get(language, "")
    # Deep enough that no search for its main file or its settings comes to the temporary folder.
    return Path(tempfile.gettempdir(), f"verify-{os.getpid()}", *["unsaved"] * 4, name + suffix)


class Edit(NamedTuple):
    """The lines that differ between two texts."""

    old: range
    new: range

    @staticmethod
    def between(before: Buffer, after: Buffer) -> Edit:
        old, new = before.lines, after.lines
        most = min(len(old), len(new))
        head = next((count for count in range(most) if old[count] != new[count]), most)
        tail = next((count for count in range(most - head) if old[-1 - count] != new[-1 - count]), most - head)
        return Edit(range(head + 1, len(old) - tail + 1), range(head + 1, len(new) - tail + 1))

    def moved(self, span: Span) -> Span | None:
        """None for one that it touches."""
        if span.end_line < self.old.start:
            return span
        shift = self.new.stop - self.old.stop
        if span.line < self.old.stop:
            return None
        return replace(span, line=span.line + shift, end_line=span.end_line + shift)

    def line_after(self, line: int) -> int:
        return line + self.new.stop - self.old.stop if line >= self.old.stop else line
