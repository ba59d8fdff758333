"""From a file to its top-level statements."""

from __future__ import annotations

from verify.documents.files import is_notes
from verify.documents.source import Display
from verify.syntax.parser import parse
from verify.syntax.surface import Document, Node
from verify.syntax.tokens import Tokeniser, lines_of


def parse_text(text: str, file: str) -> Document:
    """The statements of normalised text. The suffix of `file` says what kind of text it is."""
    tokeniser = Tokeniser(file)
    if not is_notes(file):
        return Document(tuple(parse(tokeniser.tokens(lines_of(text)))))
    from verify.syntax.documents import pages_of
    from verify.syntax.notes import notes_of

    pages = pages_of(text, file)
    items = tuple(parse(tokeniser.tokens(line for page in pages for line in page.proof_lines)))
    formulas = (piece for page in pages for piece in page.pieces if piece.kind == "display")
    displays = tuple(Display(piece.span, "untouched", " ".join(piece.text.split())) for piece in formulas)
    found = (piece for page in pages for piece in page.pieces if piece.kind in ("display", "inline"))
    nodes = tuple(Node("latex", (), piece.span, piece.text, text_span=piece.span) for piece in found)
    return Document(items, tuple(notes_of(pages, tokeniser)), displays, nodes)
