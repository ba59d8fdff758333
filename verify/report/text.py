"""Text that is safe to show, and places as reports name them."""

from __future__ import annotations

import unicodedata

from verify.run.results import Value
from verify.syntax.source import Span

# Controls, direction overrides, line separators, and what no encoding can write.
_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")


def neutral(text: str) -> str:
    """`text` with each character that a terminal would obey, or XML refuse, written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE or char in "\ufffe\uffff" else char for char in text
    )


def shorten(text: str, most: int = 400) -> str:
    return text if len(text) <= most else f"{text[: most * 2 // 3]} ... {text[-most // 3 :]}"


def place(span: Span) -> str:
    cell = "" if span.cell is None else f":cell {span.cell}"
    return f"{span.file}{cell}:{span.line}:{span.column}"


def written(value: Value) -> str:
    return value if isinstance(value, str) else f"[{', '.join(map(written, value))}]"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
