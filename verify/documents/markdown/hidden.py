"""The stretches of a page that a sign hides from outside: an attribute, a condition, a block of settings.

Where it depends on the tool or on a setting whether readers see one, it counts as hidden.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.markdown.blocks import Block
from verify.documents.markdown.signs import HIDES
from verify.documents.model import Formula, Included, Piece, ProofBlock, Prose
from verify.documents.source import Page

Stretch = tuple[int, int]

_ATTRIBUTES = re.compile(r"(?<!\{)\{(?=[ \t]*[:#.]|[\w-]+=|hidden\})[^{}\n]*\}")
_SPEAKERS_NOTES = re.compile(r"\.(?:notes|comment)(?![\w-])")
_SETTINGS = re.compile(r"(?<=\n\n)---[ \t]*\n(?:#.*\n)*[\w\"'-]+[ \t]*:(?s:.*?)^(?:---|\.\.\.)[ \t]*$", re.M)
_CONDITIONALS = (
    re.compile(r"\{%-?\s*(?P<end>end)?(?:if|unless|case|capture)\b[^%]*%\}"),
    re.compile(r"(?<!\\newif)\\if(?!f\b|thenelse)[A-Za-z]*|(?P<end>\\fi)(?![A-Za-z])"),
    re.compile(r"\\(?:begin|(?P<end>end))\{comment\}"),
    re.compile(r"\{\{[<%]\s*(?P<end>/)?\s*(?:comment|hidden|hide)\b[^{}]*\}\}"),
)
_CODE = re.compile(r"(?<!`)(`+)[^`\n]+\1")
_WIDEST_MARGIN = 200  # before the signs of a heading


def without_the_hidden(pieces: Sequence[Piece], page: Page, blocks: Sequence[Block]) -> list[Piece]:
    """The pieces of the page, with words cut where a hidden stretch starts or ends."""
    text = _running_text(pieces, page)
    stretches = [*_by_attributes(text, page, blocks), *(found.span() for found in _SETTINGS.finditer(text))]
    stretches += [each for signs in _CONDITIONALS for each in _between(signs, text)]
    cut = [part for piece in pieces for part in _cut(piece, stretches)]
    for piece in cut:
        if any(start < piece.end and piece.start < end for start, end in stretches):
            for each in (piece, *(piece.document.flattened() if isinstance(piece, Included) else ())):
                each.shown = False
    return cut


def _running_text(pieces: Sequence[Piece], page: Page) -> str:
    """With formulas and code crossed out."""
    text = list(page.text)
    for piece in pieces:
        is_code = isinstance(piece, Prose) and piece.is_markup and "\n" in piece.text
        if is_code or isinstance(piece, Formula | ProofBlock):
            text[piece.start : piece.end] = "*" * (piece.end - piece.start)
    return _CODE.sub(lambda code: "*" * len(code[0]), "".join(text))


def _cut(piece: Piece, stretches: Sequence[Stretch]) -> Iterator[Piece]:
    if not isinstance(piece, Prose) or piece.is_markup:
        yield piece
        return
    cuts = sorted({at for stretch in stretches for at in stretch if piece.start < at < piece.end})
    for start, end in zip([piece.start, *cuts], [*cuts, piece.end], strict=True):
        yield replace(piece, start=start, end=end, text=piece.page.text[start:end])


def _between(signs: re.Pattern[str], text: str) -> Iterator[Stretch]:
    """From each opening sign to its own closing one, or else to the end."""
    opened: list[int] = []
    for sign in signs.finditer(text):
        if not sign["end"]:
            opened.append(sign.start())
        elif opened:
            yield opened.pop(), sign.end()
    if opened:
        yield opened[0], len(text)


def _by_attributes(text: str, page: Page, blocks: Sequence[Block]) -> Iterator[Stretch]:
    """Those of a span, of a heading with its section, or of the paragraph that they touch."""
    levels = dict(_heading(page, block) for block in blocks if block.kind == "heading")
    for found in _ATTRIBUTES.finditer(text):
        if not (HIDES.search(found[0]) or _SPEAKERS_NOTES.search(found[0])):
            continue
        row = page.row(found.start())
        if text[found.start() - 1 : found.start()] == "]":
            yield _opening_bracket(text, found.start() - 1), found.end()
        elif row in levels:
            ends = (page.line_starts[other] for other, level in levels.items() if other > row and level <= levels[row])
            yield page.line_starts[row], next(ends, len(text))
        elif not re.search(r":::|```|~~~", text[page.line_starts[row] : found.start()]):
            end = text.find("\n\n", found.end())
            yield _paragraph_start(text, found.start()), len(text) if end < 0 else end


def _heading(page: Page, block: Block) -> tuple[int, int]:
    """The row of its words, and its level. The block is its last line, which may be an underline."""
    start = page.line_starts[block.first]
    line = page.text[start : start + _WIDEST_MARGIN].partition("\n")[0]
    if signs := re.search("#+", line):
        return block.first, len(signs[0])
    return block.first - 1, 1 if "=" in line else 2


def _opening_bracket(text: str, closing: int) -> int:
    depth, start = 0, _paragraph_start(text, closing)
    for at in range(closing, start - 1, -1):
        if text[at - 1 : at] != "\\":
            depth += (text[at] == "]") - (text[at] == "[")
        if depth == 0:
            return at
    return start


def _paragraph_start(text: str, position: int) -> int:
    return 0 if (gap := text.rfind("\n\n", 0, position)) < 0 else gap + 2
