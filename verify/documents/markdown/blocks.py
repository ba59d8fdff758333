"""The blocks of Markdown that are not running text: fences, indented code, and headings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from verify.documents.markdown.fences import Kind, is_hidden, kind_of

_NESTING = 200  # markdown-it skips what lies deeper in lists and quotes; its own default is 20
_MOST_CONTAINERS = 20  # within each other
_COLON_FENCE = re.compile(
    r"^(?P<margin>[ >]*)(?P<colons>:{3,})(?P<inside> ?\{(?:math|code[\w-]*|include)\}.*(?:\n(?![ >]*:::).*)*+\n[ >]*)"
    r"(?P=colons)",
    re.M,
)
_RAW = re.compile(r"<!--|<(?P<tag>pre|script|style|textarea)\b|(?P<math>\$\$)(?!.*\$\$)", re.I)
_ELEMENTS = "details|summary|div|section|article|aside|center|blockquote|figure|p|ul|ol|li|dl|dd|table|tr|td"
# What is indented under these is their content: an admonition, a tab, a footnote, a definition, a shortcode.
_INDENTS_ITS_CONTENT = re.compile(
    r"(?:!!!|\?\?\?\+?)\s*[\w\"]|===[+!]?\s+\"|\[\^[^\]]+\]:|[:~][ \t]+\S|\{\{[<%]\s*\w|\{%-?\s*(?!end|raw|highlight)\w"
)
_WRAPS = re.compile(rf"</?(?:{_ELEMENTS})\b|:{{3,}}", re.I)
_OPENS = re.compile(
    r"<(?:details|div|section|article|aside|center|blockquote|figure|li|dd|td)\b|^[ >]*:{3,} *[\w{]", re.M
)
_CLOSES = re.compile(
    r"</(?:details|div|section|article|aside|center|blockquote|figure|li|dd|td)\b|^[ >]*:{3,} *$", re.M
)
_ONLY_MARKS = re.compile(r"(?i)(?:[ \t]*(?:<!--|%)[-% ]*verify.*\n)+")
_IS_A_FORMULA = re.compile(r"\s*(?:\$\$|\\begin\b)(?!.*verify)", re.S | re.I)


class Block(NamedTuple):
    """Lines count from 0."""

    kind: Kind | Literal["indented", "heading", "edge", "start"]  # the "edge" of a container; the "start" of any text
    first: int
    last: int  # just past it
    content: tuple[str, ...] = ()  # the lines after a fence, each of which ends like its source
    info: str = ""
    is_meant: bool = True  # false for code that seems to be code by accident, so that a mark in it is an error
    is_hidden: bool = False


def blocks_of(text: str) -> list[Block]:
    """In order. None overlaps another."""
    return list(_blocks(_COLON_FENCE.sub(_with_tildes, text), 0, _MOST_CONTAINERS))


def _with_tildes(fence: re.Match[str]) -> str:
    tildes = "~" * len(fence["colons"])
    return f"{fence['margin']}{tildes}{fence['inside']}{tildes}"


def _blocks(text: str, offset: int, containers: int) -> Iterator[Block]:
    indented, lines = _Indented(), text.split("\n")
    for token in _parser().parse(text):
        if not token.map or token.type == "inline":
            continue
        first, last = (offset + line for line in token.map)
        if token.type == "fence":
            yield from _fence(token, first, last, containers)
        elif token.type == "code_block":
            if containers and (indented.is_content or _IS_A_FORMULA.match(token.content)):
                yield from _blocks(token.content, first, containers - 1)
            else:
                is_above_text = token.map[1] < len(lines) and bool(lines[token.map[1]].strip(" \t>"))
                is_stray_mark = is_above_text and bool(_ONLY_MARKS.fullmatch(token.content))
                yield Block("indented", first, last, is_meant=not (is_stray_mark or indented.may_be_content))
        elif token.type == "heading_open":
            yield Block("heading", last - 1, last)
        elif token.type in ("paragraph_open", "raw", "opener"):
            yield Block("start", first, first)
        indented.follow(token, first, last)


class _Indented:
    """Whether indented lines would be code, or the content of what stands above them."""

    def __init__(self) -> None:
        self.is_content = False
        self.may_be_content = False  # pandoc lets a list go on over an unindented line, even after a fence
        self._goes_on_unindented = False
        self._wrappers = self._end = self._level = 0

    def follow(self, token: Token, first: int, last: int) -> None:
        if token.type == "opener":
            opened = len(_OPENS.findall(token.content)) - len(_CLOSES.findall(token.content))
            self._wrappers = max(self._wrappers + opened, 0)
            self._goes_on_unindented = bool(_INDENTS_ITS_CONTENT.match(token.content))
            self.is_content = self._goes_on_unindented or self._wrappers > 0
        elif token.type != "code_block":
            self.is_content &= self._goes_on_unindented and first <= self._end
        self.may_be_content = token.type == "paragraph_open" and first <= self._end and token.level < self._level
        self._end, self._level = last, token.level


def _fence(token: Token, first: int, last: int, containers: int) -> Iterator[Block]:
    content = tuple(token.content.removesuffix("\n").split("\n")) if token.content else ()
    kind, is_closed = kind_of(token.info, token.content), last > first + 1 + len(content)
    # A fence like its own opens within it, so the one that closes it is most likely another's.
    is_meant = is_closed and not any(re.match(rf" *{token.markup}[ {{.]*\w", line) for line in content)
    hidden = is_hidden(token.info, token.content)
    if kind == "text" and containers:
        yield Block("edge", first, first + 1, info=token.info, is_hidden=hidden)
        yield from _blocks(token.content, first + 1, containers - 1)
        yield Block("edge", first + 1 + len(content), last)
    else:
        yield Block("unknown" if kind == "text" else kind, first, last, content, token.info, is_meant, hidden)


@cache
def _parser() -> MarkdownIt:
    """CommonMark takes all up to a blank line for HTML. Pandoc does not, nor do authors expect it."""
    parser = MarkdownIt("commonmark", {"maxNesting": _NESTING}).disable(
        ["inline", "text_join", "html_block", "reference"]
    )
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("fence", "raw", _raw, {"alt": interrupts})
    parser.block.ruler.before("fence", "opener", _opener, {"alt": interrupts})
    return parser


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _raw(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A comment, a script or a formula, within which no line starts a block."""
    opening = None if state.is_code_block(first) else _RAW.match(_line(state, first))
    if opening is None:
        return False
    closer = "$$" if opening["math"] else f"</{opening['tag'].lower()}" if opening["tag"] else "-->"
    if closer in state.env:
        return False
    for number in range(first, end):
        line = _line(state, number)[opening.end() if number == first else 0 :]
        if closer in line.lower():
            return _emit(state, "raw", first, number + 1, silent)
        if opening["math"] and number > first and (not line or line.startswith("```")):
            return False
    if end == state.lineMax:
        state.env[closer] = "is missing from here on"
    return False


def _opener(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    line = _line(state, first)
    is_opener = not state.is_code_block(first) and (_INDENTS_ITS_CONTENT.match(line) or _WRAPS.match(line))
    return bool(is_opener) and _emit(state, "opener", first, first + 1, silent)


def _emit(state: StateBlock, kind: str, first: int, last: int, silent: bool) -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.map, token.content = [first, last], _line(state, first) if kind == "opener" else ""
        state.line = last
    return True
