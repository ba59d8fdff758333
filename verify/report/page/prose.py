"""The author's words as HTML. Raw HTML stays text, nothing is fetched, and a link leads only to the web."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from verify.documents.model import Cell, Document, Formula, Prose
from verify.documents.shelf import Shelf
from verify.documents.source import Page
from verify.report.markup import Content, joined, tag
from verify.report.page.latex import typeset_latex

_HTML_COMMENT = re.compile(r"<!--.*?-->", re.S)
_WEB_LINK = re.compile(r"https?://|mailto:", re.I)
# Stands for a formula while Markdown is read, which would take its underscores for emphasis.
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")
_TEX_AS_MARKDOWN = (
    (re.compile(r"\\label\{[^{}\n]*\}|\\maketitle|^[ \t]+", re.M), ""),
    (re.compile(r"^\\section\*?\{(.*)\}", re.M), r"# \1"),
    (re.compile(r"^\\(?:sub)+section\*?\{(.*)\}", re.M), r"## \1"),
    (re.compile(r"\\(?:emph|textit)\{([^{}]*)\}"), r"*\1*"),
    (re.compile(r"\\textbf\{([^{}]*)\}"), r"**\1**"),
    (re.compile(r"\\(?:begin|end)\{(?:itemize|enumerate|center)\}"), ""),
    (re.compile(r"^\\item\b", re.M), "-"),
    (re.compile("(?<!~)~(?!~)"), "\u00a0"),
)


@dataclass(frozen=True)
class Passage:
    cell: int | None
    line: int  # its first
    html: Markup


def passages(text: str, document: Document | None) -> list[Passage]:
    """The outermost blocks of what notes show their readers; or the comments at the margin of a proof file."""
    if document is None:
        return list(_comments(text))
    pieces = (
        each for piece in document.pieces for each in (piece.document.pieces if isinstance(piece, Cell) else [piece])
    )
    shown = (piece for piece in pieces if piece.shown and isinstance(piece, Prose | Formula))
    is_tex = document.file.lower().endswith(".tex")
    return [
        each for page, run in groupby(shown, lambda piece: piece.page) for each in _Reader(page).passages(run, is_tex)
    ]


def _comments(text: str) -> Iterator[Passage]:
    shelf = Shelf(lambda name, beside: None)
    for is_comment, run in groupby(enumerate(text.split("\n"), start=1), lambda line: line[1].startswith("#")):
        if is_comment:
            numbers, lines = zip(*run, strict=True)
            words = "\n".join(line.lstrip("#").removeprefix(" ") for line in lines)
            found = passages(words, shelf.of_text(words, "comment.md"))
            yield Passage(None, numbers[0], joined(passage.html for passage in found))


class _Reader:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.formulas: list[Markup] = []
        self.rows: list[int] = []  # for each line of the text that is put together, that of the page
        self._is_at_a_line_start = True

    def passages(self, pieces: Iterable[Prose | Formula], is_tex: bool) -> Iterator[Passage]:
        text = "".join(map(self._with_stand_ins, pieces))
        for pattern, replacement in _TEX_AS_MARKDOWN if is_tex else ():
            text = pattern.sub(replacement, text)
        block: list[Token] = []
        for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                line = min(block[0].map[0] if block[0].map else 0, len(self.rows) - 1)
                yield Passage(self.page.cell, self.rows[line] + 1, self._html(block))
                block = []

    def _with_stand_ins(self, piece: Prose | Formula) -> str:
        row = self.page.row(piece.start)
        if self._is_at_a_line_start:
            self.rows[-1:] = [row]
        if isinstance(piece, Formula):
            self.formulas.append(typeset_latex(piece))
            text = f"\ue000{len(self.formulas) - 1}\ue001"
        else:
            text = piece.text.replace("\ue000", "\ufffd")
            self.rows += range(row + 1, row + 1 + text.count("\n"))
        self._is_at_a_line_start = text.endswith("\n")
        return text

    def _html(self, tokens: Sequence[Token]) -> Markup:
        return joined(self._token(token) for token in tokens if not token.hidden)

    def _token(self, token: Token) -> Content:
        """No attribute of the author's is kept, but a link's address."""
        match token.type:
            case "inline":
                return self._html(token.children or ())
            case "softbreak":
                return "\n"
            case "hardbreak" | "hr":
                return Markup(f"<{token.tag}>")
            case "code_inline":
                return tag("code", self._text(token.content))
            case "fence" | "code_block":
                return tag("pre", tag("code", self._text(token.content)))
            case "html_inline" | "html_block":
                words = _HTML_COMMENT.sub("", token.content).strip()
                return tag("p" if token.block else "span", self._text(words)) if words else None
            case "image":
                return tag("em", self._text(f"[image: {token.content or token.attrGet('src')}]"))
            case "link_open" if _WEB_LINK.match(target := str(token.attrGet("href"))):
                return Markup('<a href="{}" rel="noreferrer">').format(target)
            case "ordered_list_open":
                return Markup('<ol start="{}">').format(token.attrGet("start") or 1)
        if not token.nesting:
            return self._text(token.content)
        # A heading goes one level down: the page has its own title.
        name = f"h{min(int(token.tag[1]) + 1, 6)}" if token.type.startswith("heading") else token.tag
        return Markup(f"<{name}>" if token.nesting > 0 else f"</{name}>")

    def _text(self, text: str) -> Markup:
        parts = _STAND_IN.split(text)
        known = {str(number): self.formulas[number] for number in map(int, parts[1::2]) if number < len(self.formulas)}
        return joined(known.get(part, "") if place % 2 else part for place, part in enumerate(parts))
