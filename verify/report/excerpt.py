"""The author's lines with a stretch underlined."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import Span
from verify.report.text import neutral

MOST_LINES = 4
MOST_BEFORE, MOST_MARKED, MOST_AFTER = 80, 160, 40  # characters of a long line


def excerpt(lines: Sequence[str], span: Span) -> list[tuple[int, str, str]]:
    """For each line of the span: its number, its text, and carets to print beneath it."""
    from wcwidth import wcswidth  # slow to import, and most runs show no line

    rows = []
    for number in range(max(span.line, 1), min(span.end_line, span.line + MOST_LINES - 1, len(lines)) + 1):
        line = lines[number - 1].rstrip()
        start = span.column - 1 if number == span.line else len(line) - len(line.lstrip())
        end = span.end_column - 1 if number == span.end_line else len(line)
        before, marked, after = line[:start], line[start:end], line[max(start, end) :]
        if len(before) > MOST_BEFORE:
            before = "..." + before[-MOST_BEFORE:]
        if len(marked) > MOST_MARKED:
            marked, after = marked[:MOST_MARKED] + "...", ""
        if len(after) > MOST_AFTER and len(line) > MOST_MARKED:
            after = after[:MOST_AFTER] + "..."
        before, marked, after = (neutral(part.replace("\t", "    ")) for part in (before, marked, after))
        if line:
            rows.append((number, before + marked + after, " " * wcswidth(before) + "^" * max(wcswidth(marked), 1)))
    return rows
