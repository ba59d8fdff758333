"""LaTeX text to TeX's tokens, each with its place in the author's file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from verify.documents.limits import MAX_FORMULA_TOKENS
from verify.documents.source import SourceError, Span

_MACRO_NAME = re.compile(r"[A-Za-z]+")


class TexToken(NamedTuple):
    text: str  # a macro with its backslash, one character, or " " for a run of white space
    span: Span


def too_long(span: Span) -> SourceError:
    return SourceError(span, f"this formula has more than {MAX_FORMULA_TOKENS:,} signs, which is the limit: split it")


def tokenise(text: str, start: Span) -> list[TexToken]:
    """`start` is the place of the first character."""
    breaks = [match.end() for match in re.finditer("\n", text)]

    def place(offset: int, length: int) -> Span:
        row = bisect_right(breaks, offset)
        column = offset - breaks[row - 1] + 1 if row else start.column + offset
        return Span(start.file, start.line + row, column, start.line + row, column + length, start.cell)

    tokens = []
    for spelling, offset in _read(text):
        tokens.append(TexToken(spelling, place(offset, len(spelling))))
        if len(tokens) > MAX_FORMULA_TOKENS:
            raise too_long(tokens[0].span)
    return tokens


def _read(text: str) -> Iterator[tuple[str, int]]:
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
    from pylatexenc.macrospec import LatexContextDb

    # The space at the end completes a last backslash.
    walker, position = LatexWalker(text + " ", latex_context=LatexContextDb()), 0
    while position < len(text):
        try:
            token = walker.get_token(position, environments=False)
        except LatexWalkerEndOfStream:
            return
        if token.pre_space:
            yield " ", position
        position = token.pos + token.len
        if token.tok == "macro":
            # The library takes a letter of any script into a macro's name, and TeX does not.
            name = match[0] if (match := _MACRO_NAME.match(token.arg)) else token.arg[:1]
            position = position if name == token.arg else token.pos + 1 + len(name)
            yield "\\" + (" " if name.isspace() else name), token.pos
        elif token.tok != "comment":
            yield " " if token.arg.isspace() else token.arg, token.pos


class Stream:
    """Tokens that are taken from the front, and may be put back."""

    def __init__(self, tokens: list[TexToken]) -> None:
        self._stack = tokens[::-1]

    def __len__(self) -> int:
        return len(self._stack)

    def pop(self) -> TexToken:
        return self._stack.pop()

    def push(self, tokens: list[TexToken]) -> None:
        self._stack += reversed(tokens)

    def peek(self, past_spaces: bool = True) -> str:
        while past_spaces and self._stack and self._stack[-1].text == " ":
            self._stack.pop()
        return self._stack[-1].text if self._stack else ""

    def take(self, text: str, past_spaces: bool = True) -> TexToken | None:
        return self.pop() if self.peek(past_spaces) == text else None

    def argument(self, owner: TexToken) -> list[TexToken]:
        """What stands in the next braces, or else the next token."""
        if self.peek() in ("", "}"):
            raise SourceError(owner.span, f"`{owner.text}` lacks an argument: add it in braces")
        first = self.pop()
        return self.until("}", first) if first.text == "{" else [first]

    def option(self, past_spaces: bool = True) -> list[TexToken] | None:
        opening = self.take("[", past_spaces)
        return self.until("]", opening) if opening else None

    def until(self, closing: str, opening: TexToken) -> list[TexToken]:
        tokens: list[TexToken] = []
        depth = 0
        while self._stack:
            token = self.pop()
            if token.text == closing and depth == 0:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        raise SourceError(opening.span, f"`{opening.text}` is never closed: add `{closing}`")


def written(tokens: list[TexToken]) -> str:
    return "".join(token.text for token in tokens)
