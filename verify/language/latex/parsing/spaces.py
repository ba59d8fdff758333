"""Spaces of a given length, as the thin or wide ones that they look like."""

from __future__ import annotations

import re

from verify.documents.source import SourceError
from verify.documents.tex.tokens import Stream, TexToken, written
from verify.language.latex.parsing.atom import Atom

BRACED, BARE = ("\\hspace", "\\mspace"), ("\\kern", "\\mkern", "\\hskip", "\\mskip")

_POINTS = {
    "pt": 1.0, "bp": 1.0, "px": 0.75, "pc": 12.0, "mm": 2.85, "cm": 28.5, "in": 72.3, "em": 10.0, "ex": 4.3,
    "mu": 0.556, "\\thinmuskip": 1.67, "\\medmuskip": 2.22, "\\thickmuskip": 2.78, "\\nulldelimiterspace": 1.2,
}  # fmt: skip
_LENGTH = re.compile(rf"([-+]?)(\d+\.?\d*|\.\d+)?({'|'.join(map(re.escape, _POINTS))})")
_MOST_TOKENS = 12  # of a length without braces
_THIN, _WIDE = 2.0, 5.0  # in points: `\,` is less than the one, and `\enspace` is the other


def space_of(command: TexToken, stream: Stream) -> list[Atom]:
    """Takes the length that follows the command."""
    if command.text in BRACED:
        stream.take("*")
        length = written(stream.argument(command)).replace(" ", "")
    else:
        length = _bare_length(command, stream)
    if "-" in length:
        return []
    found = _LENGTH.fullmatch(length)
    points = float(found[2] or 1) * _POINTS[found[3]] if found else _WIDE
    if points >= _WIDE:
        return [Atom("gap", "\\hspace", command.span)]
    return [Atom("space", "\\," if points < _THIN else "\\;", command.span)] if points else []


def _bare_length(command: TexToken, stream: Stream) -> str:
    taken: list[TexToken] = []
    while stream.peek() and len(taken) < _MOST_TOKENS:
        taken += stream.argument(command) if stream.peek() == "{" and not taken else [stream.pop()]
        if _LENGTH.fullmatch(length := written(taken).replace(" ", "")):
            if command.text.endswith("skip") and _stretches(stream):
                break
            return length
    raise SourceError(command.span, f"the length after `{command.text}` is not read: write `\\,` or `\\quad`")


def _stretches(stream: Stream) -> bool:
    """The `plus 1fil` of a skip, which would else be taken for factors."""
    stream.peek()
    ahead = [stream.pop() for _ in range(min(len(stream), len("minus")))]
    stream.push(ahead)
    return written(ahead).startswith(("plus", "minus"))
