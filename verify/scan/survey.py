"""The formulas of one file, parsed, each with the prose that leads up to it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from verify.documents.source import SourceError, Span
from verify.documents.tex.macros import Macros, define
from verify.syntax.documents import Piece, pages_of
from verify.syntax.latex.parser import parse_formula
from verify.syntax.latex.tree import Tex

_PROSE = 400  # characters on each side of a formula
_NO_PROSE = re.compile(r"(?s).*(?:```|\n#+ [^\n]*|\\(?:sub)*section)|:\w+:`.*?`|\\(?:label|ref|eqref)\{.*?\}")
_REST_OF_SENTENCE = re.compile(
    r"\s*(?:[a-z,，]|Here|其中|这里|여기서)(?:(?!\$\$\s*\n|\\\[|\\begin|\n\s*\n|[.。]\s).|\n(?!\s*\n))*"
)


@dataclass(frozen=True, eq=False)
class Formula:
    number: int  # among the file's formulas, inline ones included
    first_line: int  # that of its opening delimiter
    piece: Piece
    before: str
    after: str
    tree: Tex | None = None
    remarks: tuple[Span, ...] = ()
    error: SourceError | None = None

    @property
    def is_display(self) -> bool:
        return self.piece.kind == "display"


@dataclass(frozen=True)
class Survey:
    file: str
    text: str
    formulas: tuple[Formula, ...]
    is_annotated: bool


def survey(text: str, file: str) -> Survey:
    formulas: list[Formula] = []
    macros = Macros()
    annotated = False
    for page in pages_of(text, file):
        counted, line, display_end = 0, 1, 0
        for piece in page.pieces:
            counted, line = piece.start, line + page.text.count("\n", counted, piece.start)
            annotated |= piece.kind == "comment"
            if piece.kind == "macro":
                define(piece.text, piece.span, macros)
            elif piece.kind in ("display", "inline"):
                before = _NO_PROSE.sub(" ", page.text[max(display_end, piece.start - _PROSE) : piece.start])
                rest = _REST_OF_SENTENCE.match(page.text[piece.end : piece.end + _PROSE])
                after = rest[0] if rest else ""
                place = len(formulas), line, piece, before, after
                try:
                    parsed = parse_formula(piece.text, piece.span, macros)
                    formulas.append(Formula(*place, parsed, tuple(remark.span for remark in parsed.remarks)))
                except SourceError as error:
                    formulas.append(Formula(*place, error=error))
                display_end = piece.end if piece.kind == "display" else display_end
    return Survey(file, text, tuple(formulas), annotated)
