"""The pieces of a TeX document as a stream with groups and options, and the paragraphs that it comes to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from verify.documents.model import Edge, Formula, Missing, Piece, Prose
from verify.report.markup import Content, joined, tag

_COMMAND = re.compile(r"(\\[A-Za-z@]+|\\.) ?", re.S)


class Apart(NamedTuple):
    """What stands between paragraphs. One without content just ends a paragraph."""

    html: Markup = Markup()


Flow = list[Markup | Apart]


def command_of(piece: Piece | None) -> str:
    """Its command or its brace, if it is one."""
    if type(piece) is not Prose:
        return ""
    if piece.text in ("{", "}"):
        return piece.text * piece.is_markup
    found = _COMMAND.fullmatch(piece.text)
    return found[1] if found else ""


def is_words(piece: Piece | None) -> bool:
    """The options of an environment are markup to the reader, but words here."""
    return type(piece) is Prose and not command_of(piece) and (not piece.is_markup or piece.text.startswith("["))


def spelt(pieces: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in pieces if isinstance(piece, Prose)).strip()


class Pieces:
    """Those that print something. Words that stand together are one piece, whatever macros they came from."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self._stack: list[Piece] = []
        for are_words, run in groupby(
            (each for each in pieces if isinstance(each, Prose | Formula | Missing)), is_words
        ):
            if are_words:
                words = [each for each in run if isinstance(each, Prose)]
                self._stack.append(replace(words[0], text="".join(each.text for each in words), is_markup=False))
            else:
                self._stack += run
        self._stack.reverse()

    def __bool__(self) -> bool:
        return bool(self._stack)

    def pop(self) -> Piece:
        return self._stack.pop()

    def peek(self) -> Piece | None:
        return self._stack[-1] if self._stack else None

    def take(self, pattern: str | re.Pattern[str]) -> str | None:
        """The start of the words that come next, if it matches."""
        piece = self.peek()
        found = re.match(pattern, piece.text) if isinstance(piece, Prose) and is_words(piece) else None
        if found and isinstance(piece, Prose):
            rest = piece.text[found.end() :]
            self._stack[-1:] = [replace(piece, text=rest)] if rest else []
        return found[0] if found else None

    def group(self) -> list[Piece] | None:
        """What stands in the braces that come next."""
        ahead = self._stack[-2] if len(self._stack) > 1 else None
        if command_of(ahead) == "{":
            self.take(r"[ \t]*\n?[ \t]*\Z")
        if command_of(self.peek()) != "{":
            return None
        self.pop()
        return self.rest_of_group()

    def rest_of_group(self) -> list[Piece]:
        inside, depth = list[Piece](), 0
        while self._stack and (depth := depth + _nesting(piece := self.pop())) >= 0:
            inside.append(piece)
        return inside

    def option(self) -> list[Piece] | None:
        before, size = self._stack[-1:], len(self._stack)
        if self.take(r"[ \t]*\n?[ \t]*\[") is None:
            return None
        inside, depth = list[Piece](), 0
        is_split = len(self._stack) == size
        while self._stack and depth >= 0:
            piece = self._stack[-1]
            if not depth and isinstance(piece, Prose) and (words := self.take(r"[^\]]*\]")):
                return [*inside, replace(piece, text=words[:-1])]
            depth += _nesting(piece)
            inside.append(self.pop())
        self._stack += [*reversed(inside[is_split:]), *before]
        return None

    def environment(self, opening: Edge) -> tuple[list[Piece], Edge | None]:
        """What it holds, and its closing edge."""
        inside, depth = list[Piece](), 0
        while self._stack:
            piece = self.pop()
            if isinstance(piece, Edge) and piece.name == opening.name and (depth := depth + _nesting(piece)) < 0:
                return inside, piece
            inside.append(piece)
        return inside, None

    def split(self, *commands: str) -> Iterator[Pieces]:
        """At each of the commands outside groups and environments. `&` is found within words."""
        part, depth = list[Piece](), 0
        while self._stack:
            piece = self._stack[-1]
            if not depth and "&" in commands and isinstance(piece, Prose) and (words := self.take("[^&]*&")):
                yield Pieces([*part, replace(piece, text=words[:-1])])
                part = []
            elif not depth and command_of(piece) in commands:
                self.pop()
                yield Pieces(part)
                part = []
            else:
                depth = max(depth + _nesting(piece), 0)
                part.append(self.pop())
        yield Pieces(part)


def _nesting(piece: Piece) -> int:
    if isinstance(piece, Edge):
        return 1 if piece.opens else -1
    return {"{": 1, "}": -1}.get(command_of(piece), 0)


def paragraphs(flow: Flow) -> Markup:
    parts: list[Content] = []
    for is_apart, run in groupby(flow, lambda each: isinstance(each, Apart)):
        html = joined(each.html if isinstance(each, Apart) else each for each in run)
        parts.append(html if is_apart else tag("p", html.strip()) if html.strip() else None)
    return joined(parts)


def in_a_line(flow: Flow) -> Markup:
    return joined(each.html or " " if isinstance(each, Apart) else each for each in flow).strip()


def in_style(flow: Flow, style: str) -> Flow:
    done: Flow = []
    for is_apart, run in groupby(flow, lambda each: isinstance(each, Apart)):
        parts = list(run)
        html = joined(each for each in parts if isinstance(each, Markup))
        done += parts if is_apart or not html.strip() else [tag("span", html, class_=style)]
    return done


def run_in(lead: Markup, flow: Flow) -> Flow:
    """With a heading at the start of its first paragraph."""
    while flow and not (flow[0].html if isinstance(flow[0], Apart) else flow[0].strip()):
        flow = flow[1:]
    return [lead, Markup(" "), *flow]
