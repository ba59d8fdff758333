"""A part of a formula as its author typed it."""

from __future__ import annotations

import re

from verify.documents.model import Formula
from verify.documents.source import Page, Span
from verify.language.latex.parsing.vocabulary import FONTS

_COMMENT = re.compile(r"(?P<escaped>\\[\\%])|%.*|<!--(?s:.*?)-->|\\iffalse\b(?s:.*?)\\fi\b")


def stretch_of(span: Span, formula: Formula) -> slice:
    """In the formula's text."""
    whole = formula.span
    return Page(formula.text, whole.file, line=whole.line, column=whole.column).stretch(span)


def quoted(span: Span, formula: Formula) -> str:
    return on_one_line(formula.text[with_its_braces(stretch_of(span, formula), formula.text)])


def on_one_line(text: str) -> str:
    """Without comments: they would swallow the rest of the line, and a report must not publish them."""
    return " ".join(without_comments(text).split())


def without_comments(text: str) -> str:
    """Each sign stays in its place."""
    return _COMMENT.sub(lambda found: found["escaped"] or re.sub(r".", " ", found[0]), text)


def with_its_braces(stretch: slice, text: str) -> slice:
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
