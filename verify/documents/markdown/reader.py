"""A Markdown file or a notebook to its pieces, with every file that it includes in its place."""

from __future__ import annotations

import re
from pathlib import Path

from verify.documents.accounting import account_for_marks, lost_in_a_cell
from verify.documents.disk import Disk
from verify.documents.files import MARKDOWN_SUFFIXES
from verify.documents.limits import MAX_INPUT_DEPTH, MAX_INPUTS
from verify.documents.markdown.fences import typesets
from verify.documents.markdown.running_text import OtherFiles, PageReader
from verify.documents.markdown.settings import named_from
from verify.documents.model import Barrier, Cell, Document, Included, Missing, Piece, UsedMacros
from verify.documents.notebook import NotebookCell, cells_of
from verify.documents.source import Page, SourceError
from verify.documents.tex.macros import Macros

_MAGIC = re.compile(r"\s*%%(?P<magic>verify|markdown|latex)(?![^ \t\n])(?P<options>.*)")
_OPTION = re.compile(r"--timeout(?:=|\s+)\S+|--\S+")


def read_markdown(root: Document, disk: Disk, used_macros: UsedMacros) -> Document:
    """Fills in the document, which comes with the macros that hold at its start."""
    book = Book(disk, used_macros)
    book.read(root)
    account_for_marks(root, book.pages)
    return root


class Book:
    def __init__(self, disk: Disk, used_macros: UsedMacros) -> None:
        self._disk, self._others = disk, OtherFiles(disk, used_macros, self._included)
        self.pages: list[tuple[Page, Document]] = []
        self._open: list[Path] = []

    def read(self, document: Document) -> None:
        self._open += [self._disk.key(document.path)] if document.path else []
        if document.file.lower().endswith(".ipynb"):
            for number, cell in cells_of(document.text, document.file).items():
                self._cell(Page(cell.text, document.file, number), cell, document)
        else:
            self._page(Page(document.text, document.file), document)
        del self._open[-1:]

    def _page(self, page: Page, document: Document, start: int = 0, is_shown: bool = True) -> None:
        self.pages.append((page, document))
        PageReader(page, document, self._others, is_shown).read(start)

    def _cell(self, page: Page, cell: NotebookCell, document: Document) -> None:
        magic = _MAGIC.match(page.text) if cell.kind == "code" else None
        if cell.kind != "code" or (magic and magic["magic"] != "verify"):
            self._page(page, document, magic.end() if magic else 0, cell.is_shown and cell.kind != "raw")
        elif magic:
            inner = Document(
                document.file, document.text, document.path, Macros(surroundings=document.macros.surroundings)
            )
            page.accounted.append(magic.span())
            if "--markdown" in magic["options"]:
                self._page(page, inner, magic.end(), cell.is_shown)
            else:
                PageReader(page, inner, self._others, cell.is_shown).proof_cell(page.row(magic.end()) + 1)
            name = _OPTION.sub("", magic["options"]).strip()
            document.pieces.append(Cell(page, 0, len(page.text), inner, name, shown=cell.is_shown))
        elif fault := lost_in_a_cell(page, 0, len(page.text)):
            document.pieces.append(fault)
        elif typesets(page.text):
            document.pieces.append(Barrier(page, 0, 0, "a cell that prints a formula"))

    def _included(self, name: str, asker: Piece, document: Document) -> Piece:
        disk, place = self._disk, (asker.page, asker.start, asker.end)
        path = disk.find(named_from(document.path, name, disk)) if document.path else None
        if not name.lower().endswith((*MARKDOWN_SUFFIXES, ".tex")):
            return Barrier(*place, "an included file")
        try:
            if path is None:
                raise SourceError(asker.place, f"`{name}` is missing, so it is not read: add it, or mend the name")
            if disk.key(path) in self._open:
                raise SourceError(asker.place, f"`{name}` includes itself, which goes round in a cycle: remove this")
            if len(self._open) > MAX_INPUT_DEPTH or len(self.pages) > MAX_INPUTS:
                raise SourceError(asker.place, "more files are included than the limit allows: merge some")
            part = Document(disk.name(path), disk.text(path), path, document.macros)
        except SourceError as error:
            document.macros = document.macros.blind(f"`{name}` is not read")
            return Missing(*place, SourceError(asker.place, error.message), may_hold_marks=True)
        self.read(part)
        document.macros = part.macros
        for piece in part.flattened():
            piece.shown &= asker.shown
        return Included(*place, part)
