"""Text that is safe to show, and places as reports name them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from verify.documents.source import SourceError, Span
from verify.run.results import Value

# Controls, direction overrides, line separators, and what no encoding can write.
_UNSAFE = ("Cc", "Cf", "Cs", "Zl", "Zp")
LONGEST = 400
# Of equal entries, and of equal rows.
_RUNS = (re.compile(r"(?:(?<=\[)|(?<=, ))([^\[\], ]+)(?:, \1(?=[,\]])){5,}"), re.compile(r"(\[[^\[\]]*\])(?:, \1){2,}"))


def neutral(text: str) -> str:
    """`text` with each character that a terminal would obey, or XML refuse, written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _UNSAFE or char in "\ufffe\uffff" else char for char in text
    )


def shorten(text: str, most: int = LONGEST) -> str:
    return text if len(text) <= most else f"{text[: most * 2 // 3]} ... {text[-most // 3 :]}"


def abridge(value: str) -> str:
    """A long array with its runs counted, as in `[1, 0 (783 times)]`: cutting it could hide the entries that matter."""
    if len(value) > LONGEST:
        for run in _RUNS:
            value = run.sub(lambda found: f"{found[1]} ({(len(found[0]) + 2) // (len(found[1]) + 2)} times)", value)
    return shorten(value)


def place(span: Span) -> str:
    cell = "" if span.cell is None else f":cell {span.cell}"
    return f"{span.file}{cell}:{span.line}:{span.column}"


def error_line(error: SourceError) -> str:
    return neutral(f"{place(error.span)}: error: {error.message}")


def pasteable(values: Mapping[str, Any], outcomes: Sequence[Mapping[str, Any]]) -> str:
    """As a `counterexample` line has them."""
    columns = {name: [row[name] for row in outcomes] for row in outcomes[:1] for name in row}
    named = {"Pr" if name == "probability" else name: column for name, column in columns.items()} | dict(values)
    return ", ".join(f"{name} = {written(value)}" for name, value in named.items())


def written(value: Value) -> str:
    return value if isinstance(value, str) else f"[{', '.join(map(written, value))}]"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
