"""An edit in the author's own LaTeX."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from verify.documents.source import Page, SourceError, Span
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.parsing.vocabulary import FONTS
from verify.scan.slips import Edit
from verify.scan.stand_ins import parsed
from verify.scan.survey import Formula


def _stretch(span: Span, formula: Formula) -> slice:
    """In the formula's text."""
    whole = formula.piece.span
    starts = Page(formula.piece.text, whole.file).line_starts

    def offset(line: int, column: int) -> int:
        row = min(max(line - whole.line, 0), len(starts) - 1)
        return starts[row] + column - (1 if row else whole.column)

    return slice(offset(span.line, span.column), offset(span.end_line, span.end_column))


def source(span: Span, formula: Formula) -> str:
    return " ".join(formula.piece.text[_whole(_stretch(span, formula), formula.piece.text)].split())


def _whole(stretch: slice, text: str) -> slice:
    """With its font, and the braces that it opens or closes. A node's span leaves them out."""
    start, stop, depth, least = stretch.start, stretch.stop, 0, 0
    if (command := re.search(r"(\\[A-Za-z]+)\s*\{?\s*$", text[:start])) and command[1] in FONTS:
        start = command.start()
    for brace in re.findall(r"(?<!\\)[{}]", text[start:stop]):
        depth += 1 if brace == "{" else -1
        least = min(least, depth)
    for _ in range(-least):
        start = found.start() if (found := re.search(r"(?:\\[A-Za-z]+\s*)?\{\s*$", text[:start])) else start
    for _ in range(depth - least):
        stop += found.end() if (found := re.match(r"\s*\}", text[stop:])) else 0
    return slice(start, stop)


def in_words(edit: Edit, formula: Formula) -> str:
    return edit.words.format(*(source(span, formula) for span in edit.quoted))


def fixed(edit: Edit, side: Tex, mended: Tex, formula: Formula) -> str | None:
    """The side as it should be written. None unless that is read as `mended`, as within a macro it may not be."""
    text = formula.piece.text
    place, whole = (_whole(_stretch(span, formula), text) for span in (edit.place, side.span))
    written = edit.written.format(*(source(span, formula) for span in edit.quoted))
    is_a_word = written[-1:].isalpha() and text[place.stop : place.stop + 1].isalpha()
    new = text[whole.start : place.start] + written + " " * is_a_word + text[place.stop : whole.stop]
    with suppress(SourceError):
        tree = parsed(replace(formula.piece, text=text[: whole.start] + new + text[whole.stop :]))
        if any(_said(node) == _said(mended) for node in tree.walk() if node.kind == mended.kind):
            return " ".join(new.split())
    return None


def _said(tex: Tex) -> str:
    """Whether a product is written with a dot, and how a transpose is, make no difference."""
    return spelling(tex).replace("dot", "").replace("_", "")
