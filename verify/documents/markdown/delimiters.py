"""Where a formula of Markdown ends, and whether what looks like one is one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verify.documents.model import Formula, Piece, Prose

_CLOSING = {"\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_BLANK_LINE = r"\n[ \t>]*\n"
_MARK = r"(?:<!--+|%+)\s*(?i:verify)\s*[:：]"
_MARK_ABOVE_A_FORMULA = re.compile(r"(?:<!--.*?-->|%.*)[\s>]*(?:\$\$|\\\[|<!--|%+\s*verify)", re.I)
_LABEL = re.compile(r"^ *(?:\{#.*|\([\w:.-]+\) *$|\{:.*)")
_LONGEST_SYMBOL = 30
_MOST_NEIGHBOURS = 6  # pieces on each side of a formula that may share its line


def closer_of(opening: str) -> str:
    return _CLOSING.get(opening, opening)


class Closers:
    def __init__(self, text: str) -> None:
        self._text = text
        self._missing: dict[str, int] = {}  # up to where each was sought in vain, which keeps the search linear

    def find(self, pattern: str, start: int, end: int | None = None) -> re.Match[str] | None:
        end = len(self._text) if end is None else end
        found = None if self._missing.get(pattern, -1) >= end else re.compile(pattern).search(self._text, start, end)
        if found is None:
            self._missing[pattern] = max(end, self._missing.get(pattern, -1))
        return found

    def of_formula(self, closer: str, start: int, end: int, is_inline: bool) -> re.Match[str] | None:
        """A formula may hold a mark, but ends before one that stands above another: a stray `$$` hides no check."""
        if self._missing.get(closer, -1) >= end:
            return None
        signs = (
            rf"(?P<closer>{closer})|(?P<blank>{_BLANK_LINE})|(?P<mark>{_MARK})|\\(?:text\w*|mbox)\{{[^{{}}\n]*\}}|\\."
        )
        has_blank_line = False
        for found in re.compile(signs).finditer(self._text, start, end):
            if found.lastgroup == "closer":
                return found
            has_blank_line |= found.lastgroup == "blank"
            if (is_inline and found.lastgroup) or (
                found.lastgroup == "mark" and (has_blank_line or self._opens(found))
            ):
                return None
        self._missing[closer] = end
        return None

    def _opens(self, mark: re.Match[str]) -> bool:
        before = self._text[self._text.rfind("\n", 0, mark.start()) + 1 : mark.start()]
        return (mark[0][0] == "<" or not before.strip(" \t>")) and bool(
            _MARK_ABOVE_A_FORMULA.match(self._text, mark.start())
        )


def is_prose(opening: str, body: str, following: str) -> bool:
    """Prices, and brackets that Markdown escapes."""
    if opening == "$":
        is_price = body[:1].isdigit() and body[-1:] in (" ", "\n", "(") and not re.search(r"[\\=<>^_+]", body)
        return is_price or (body[:1].isdigit() and following.isdigit())
    return opening.startswith("\\") and opening.endswith("[") and not re.search(r"[\\=<>^_+≤≥≠]", body)


def settle_double_dollars(pieces: Sequence[Piece], is_jekyll: bool) -> None:
    """Jekyll writes `$$` within a sentence too. A page that names its symbols so has no display formula there."""
    formulas = [(place, piece) for place, piece in enumerate(pieces) if isinstance(piece, Formula)]
    crowded = [
        piece
        for place, piece in formulas
        if piece.kind == "display" and piece.page.text.startswith("$$", piece.start) and _is_crowded(pieces, place)
    ]
    symbols = sum("=" not in piece.text and len(piece.text) < _LONGEST_SYMBOL for piece in crowded)
    if is_jekyll or symbols > sum(piece.kind == "inline" for _, piece in formulas):
        for piece in crowded:
            piece.kind = "inline"


def _is_crowded(pieces: Sequence[Piece], place: int) -> bool:
    """Whether words stand on the formula's first or last line."""
    before, after = pieces[max(place - _MOST_NEIGHBOURS, 0) : place], pieces[place + 1 : place + 1 + _MOST_NEIGHBOURS]
    for step, neighbours in ((-1, before[::-1]), (1, after)):
        for neighbour in neighbours:
            if not isinstance(neighbour, Prose) or neighbour.is_markup:
                continue
            lines = neighbour.text.split("\n")
            if any(map(str.isalpha, lines[-1] if step < 0 else _LABEL.sub("", lines[0]))):
                return True
            if len(lines) > 1:
                break
    return False
