"""From a file to its top-level statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.language.syntax.focus import Focus, everything
from verify.language.syntax.parser import parse
from verify.language.syntax.surface import Statements
from verify.language.syntax.tokens import Tokeniser, lines_of

if TYPE_CHECKING:
    from verify.documents.model import Document


def parse_text(text: str, file: str, focus: Focus = everything) -> Statements:
    """For normalised text in the language alone."""
    return Statements(tuple(parse(Tokeniser(file).tokens(lines_of(text)), focus)))


def parse_document(document: Document, focus: Focus = everything) -> Statements:
    from verify.language.syntax.notes import formulas_by_section, notes_of

    tokeniser = Tokeniser(document.file)
    items = tuple(parse(tokeniser.tokens(document.proof_lines()), focus))
    placed = list(notes_of(document.pieces, tokeniser))
    return Statements(items, tuple(note for _, note in placed), formulas_by_section(document.pieces, placed))
