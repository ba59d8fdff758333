"""The small pieces of MathML that formulas are made of."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from verify.language.syntax.greek import GREEK
from verify.report.markup import joined, separated, tag

LONGEST_UNBROKEN = 700  # characters of markup between two brackets

# Elements side by side. Browsers do not wrap a formula, so it is cut into several at each BREAK.
Pieces = list[Markup]
BREAK = Markup("")
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}
_LETTERS = {name: sign for sign, name in reversed(GREEK.items())}
_TALL = ("<mfrac", "<munder", "<mtable")


def math_of(pieces: Pieces) -> Markup:
    runs = [list(run) for is_break, run in groupby(pieces, lambda piece: piece is BREAK) if not is_break]
    return joined(separated((tag("math", run, displaystyle="true") for run in runs), Markup("<wbr>")))


def infix(sign: str) -> Markup:
    return tag("mo", sign, form="infix")


def spaced_word(word: str) -> Markup:
    return tag("mo", word, lspace="0.45em", rspace="0.45em")


def mrow(pieces: Pieces) -> Markup:
    return tag("mrow", pieces)


def commas(parts: Iterable[Pieces], gap: str | None = None) -> Pieces:
    return [piece for part in parts for piece in (tag("mo", ",", rspace=gap), BREAK, *part)][2:]


def fenced(pieces: Pieces, fences: str = "()") -> Pieces:
    tall = any(mark in piece for piece in pieces for mark in _TALL)
    wraps = sum(map(len, pieces)) > (2 if tall else 1) * LONGEST_UNBROKEN  # only in one piece can fences stretch
    left, right = (tag("mo", fence, stretchy=str(tall and not wraps).lower(), lspace=0, rspace=0) for fence in fences)
    return [left, *pieces, right] if wraps else [mrow([left, *pieces, right])]


def mtable(rows: Iterable[Iterable[Pieces]], **attributes: str) -> Markup:
    return tag("mtable", (tag("mtr", (tag("mtd", cell) for cell in row)) for row in rows), **attributes)


def letter_of(name: str) -> str:
    return _LETTERS.get(name, name)


def named(name: str) -> Markup:
    stem, _, suffix = name.rpartition("_")
    if len(letter_of(stem)) == 1 and suffix:
        if suffix in _ACCENTS:
            return tag("mover", named(stem), tag("mo", _ACCENTS[suffix], stretchy="false"), accent="true")
        if suffix == "star":
            return tag("msup", named(stem), tag("mo", "∗"))
        return tag("msub", named(stem), tag("mn" if suffix.isdecimal() else "mi", suffix))
    return tag("mi", letter_of(name))
