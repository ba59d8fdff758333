"""TeX's tokens, each with its place in the author's file."""

from __future__ import annotations

from typing import NamedTuple

from verify.documents.limits import MAX_FORMULA_TOKENS
from verify.documents.source import SourceError, Span


class TexToken(NamedTuple):
    text: str  # a macro with its backslash, one character, or " " for a run of white space
    span: Span


def too_long(span: Span) -> SourceError:
    return SourceError(span, f"this formula has more than {MAX_FORMULA_TOKENS:,} signs, which is the limit: split it")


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
