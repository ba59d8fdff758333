"""The author's words as HTML. Raw HTML stays text, nothing is fetched, and a link leads only to the web."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from verify.documents.files import is_notes
from verify.documents.source import SourceError
from verify.report.markup import Content, joined, tag
from verify.report.page.latex import typeset_latex
from verify.syntax.documents import Page, pages_of

_HTML_COMMENT = re.compile(r"<!--.*?-->", re.S)
_WEB_LINK = re.compile(r"https?://|mailto:", re.I)
# Stands for a formula while Markdown is read, which would take its underscores for emphasis.
_STAND_IN = re.compile("\ue000([0-9]+)\ue001")
_TEX_AS_MARKDOWN = (
    (re.compile(r"(?<!\\)%.*|\\label\{[^{}]*\}|\\maketitle|\\end\{document\}|^[ \t]+", re.M), ""),
    (re.compile(r"^\\section\*?\{(.*)\}", re.M), r"# \1"),
    (re.compile(r"^\\(?:sub)+section\*?\{(.*)\}", re.M), r"## \1"),
    (re.compile(r"\\(?:emph|textit)\{([^{}]*)\}"), r"*\1*"),
    (re.compile(r"\\textbf\{([^{}]*)\}"), r"**\1**"),
    (re.compile(r"\\(?:begin|end)\{(?:itemize|enumerate|center)\}"), ""),
    (re.compile(r"^\\item\b", re.M), "-"),
    (re.compile("~"), "\u00a0"),
)


@dataclass(frozen=True)
class Passage:
    cell: int | None
    line: int  # its first
    html: Markup


def passages(text: str, file: str) -> list[Passage]:
    """The outermost blocks of notes, without the ```proof ones; or the comments at the margin of a proof file."""
    if not is_notes(file):
        return list(_comments(text))
    with suppress(SourceError):  # the file's errors say so
        macros: list[str] = []
        return [each for page in pages_of(text, file) for each in _Reader(page, macros).passages(file)]
    return []


def _comments(text: str) -> Iterator[Passage]:
    for is_comment, run in groupby(enumerate(text.split("\n"), start=1), lambda line: line[1].startswith("#")):
        if is_comment:
            numbers, lines = zip(*run, strict=True)
            words = "\n".join(line.lstrip("#").removeprefix(" ") for line in lines)
            yield Passage(None, numbers[0], joined(passage.html for passage in passages(words, "comment.md")))


class _Reader:
    def __init__(self, page: Page, macros: list[str]) -> None:
        self.page, self.macros = page, macros
        self.formulas: list[Markup] = []

    def passages(self, file: str) -> Iterator[Passage]:
        text = "".join(self._with_stand_ins())
        if file.lower().endswith(".tex"):
            preamble, _, body = text.rpartition("\\begin{document}")
            text = "\n" * preamble.count("\n") + body
            for pattern, replacement in _TEX_AS_MARKDOWN:
                text = pattern.sub(replacement, text)
        block: list[Token] = []
        for token in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                yield Passage(self.page.cell, block[0].map[0] + 1 if block[0].map else 1, self._html(block))
                block = []

    def _with_stand_ins(self) -> Iterator[str]:
        """The page's text, on the same lines, without its formulas, macros and `verify:` comments."""
        text, done = self.page.text.replace("\ue000", "\ufffd"), 0
        for piece in self.page.pieces:
            if piece.kind == "macro":
                self.macros.append(piece.text)
            if piece.kind == "unclosed":
                continue
            yield text[done : piece.start]
            if piece.kind in ("display", "inline"):
                yield f"\ue000{len(self.formulas)}\ue001"
                self.formulas.append(typeset_latex(piece.text, piece.kind == "display", self.macros))
            yield "\n" * text.count("\n", max(done, piece.start), piece.end)
            done = max(done, piece.end)
        yield text[done:]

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
                is_proof = token.info.lower().split()[:1] == ["proof"]
                return None if is_proof else tag("pre", tag("code", self._text(token.content)))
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
