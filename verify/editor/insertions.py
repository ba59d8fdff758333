"""New statements, put where the language has them in each kind of file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.documents.changes import Change
from verify.documents.source import Span
from verify.editor.buffers import Buffer
from verify.editor.language import is_in_a_proof_block, text_before
from verify.scan.annotating.writing import Insertion, inserted

_STATEMENT = re.compile(r"(?m)^[ \t>]*(?:use|define|theorem|refute|axiom)\b")
_STARTS_A_MARK = re.compile(r"(?i)(?:<!--|%|\{/\*|\[//\]: # \()\s*verify\s*:")
_MARGIN = re.compile(r"[ \t>]*")


def at(buffer: Buffer, line: int, column: int = 1) -> Span:
    return Span(str(buffer.path), line, column, line, column)


def end_of(span: Span) -> Span:
    return replace(span, line=span.end_line, column=span.end_column)


def margin(buffer: Buffer, line: int) -> str:
    return found[0] if (found := _MARGIN.match(buffer.line(line))) else ""


def line_above(buffer: Buffer, line: int, statement: str) -> Change:
    return Change(at(buffer, line), f"{margin(buffer, line)}{statement}\n")


def statements_before(buffer: Buffer, place: Span, statements: Sequence[str], indent: str = "") -> Change:
    """On lines of their own, if what stands at `place` starts its line."""
    if buffer.line(place.line)[: place.column - 1].strip(" \t>"):
        return Change(at(buffer, place.line, place.column), "".join(f"{each} " for each in statements))
    return Change(
        at(buffer, place.line), "".join(f"{margin(buffer, place.line)}{indent}{each}\n" for each in statements)
    )


def marks_above(buffer: Buffer, line: int, statements: Sequence[str]) -> Change:
    """Spelt as `verify scan --write` spells them."""
    below = buffer.line(line)
    text = inserted(below, str(buffer.path), [Insertion(None, 1, tuple(statements))]).removesuffix(below)
    is_above_a_mark = _STARTS_A_MARK.match(below, len(margin(buffer, line)))
    return Change(at(buffer, line), re.sub(r"(?<=\n)[ \t>]*\n\Z", "", text) if is_above_a_mark else text)


def last_mark(buffer: Buffer, place: Span) -> int | None:
    """The line on which it opens."""
    text = text_before(buffer, place)
    return next((text.count("\n", 0, found.start()) + 1 for found in reversed([*_STARTS_A_MARK.finditer(text)])), None)


def with_a_use(buffer: Buffer, place: Span, name: str) -> Change:
    """For the claim that starts at `place` or holds it."""
    if not is_in_a_proof_block(buffer, place):
        return marks_above(buffer, last_mark(buffer, place) or place.line, [f"use {name}"])
    starts = (buffer.page.span(*found.span()) for found in _STATEMENT.finditer(buffer.page.text))
    first = next((start.line for start in starts if is_in_a_proof_block(buffer, start)), 1)
    return line_above(buffer, first, f"use {name}")
