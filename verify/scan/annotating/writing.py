"""Puts comments into a file's text, and changes no other byte."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.scan.annotating.enclosures import margin_of

_LINE_END = re.compile(r"\r\n|\r|\n")
_BLANK = re.compile(r"[\s,:]*")
_ESCAPED_LINE_END = re.compile(r"(\\r\\n|\\r|\\n|\\u000[aA])|\\.")


class Insertion(NamedTuple):
    """Statements, to stand on lines of their own above a line."""

    cell: int | None
    line: int
    statements: tuple[str, ...]


def inserted(source: str, file: str, insertions: Sequence[Insertion]) -> str:
    """`source` is the file's text with its own line ends and byte order mark."""
    edit = _in_notebook if file.lower().endswith(".ipynb") else _in_text
    pieces, done = [], 0
    for offset, text in sorted(edit(source, file, insertion) for insertion in insertions):
        pieces += [source[done:offset], text]
        done = offset
    return "".join([*pieces, source[done:]])


def comment_for(statement: str, file: str) -> str:
    if file.lower().endswith(".tex"):
        return f"% verify: {statement}"
    opening, closing = ("{/*", "*/}") if file.lower().endswith(".mdx") else ("<!--", "-->")
    return f"{opening} verify: {statement} {closing}"


def _comments(insertion: Insertion, line: str, file: str) -> list[str]:
    margin, comments = margin_of(line), [comment_for(statement, file) for statement in insertion.statements]
    if file.lower().endswith(".tex"):
        return [margin.partition(">")[0] + each for each in comments]
    # kramdown takes a `$$` directly under a comment for an inline formula.
    return [*(margin + each for each in comments), margin.rstrip()]


def _in_text(source: str, file: str, insertion: Insertion) -> tuple[int, str]:
    ends = list(_LINE_END.finditer(source))
    above = ends[insertion.line - 2] if insertion.line > 1 else None
    offset = above.end() if above else int(source.startswith("\ufeff"))
    line_end = above[0] if above else ends[0][0] if ends else "\n"
    return offset, "".join(comment + line_end for comment in _comments(insertion, source[offset:], file))


def _members(source: str, start: int) -> Iterator[tuple[object, int, int]]:
    """The members of the JSON array at `start`, or the keys and values of the object, each with its place."""
    position = start + 1
    while source[position := _skip(source, position)] not in "]}":
        yield (member := _value(source, position))
        position = member[2]


def _value(source: str, start: int) -> tuple[object, int, int]:
    value, end = json.JSONDecoder().raw_decode(source, start)
    return value, start, end


def _skip(source: str, position: int) -> int:
    return match.end() if (match := _BLANK.match(source, position)) else position


def _value_at(source: str, start: int, key: str) -> int:
    members = list(_members(source, start))
    return {name: value[1] for (name, _, _), value in zip(members[::2], members[1::2], strict=True)}[key]


def _in_notebook(source: str, file: str, insertion: Insertion) -> tuple[int, str]:
    cells = list(_members(source, _value_at(source, source.index("{"), "cells")))
    start = _value_at(source, cells[(insertion.cell or 1) - 1][1], "source")
    is_list = source[start] == "["
    strings = list(_members(source, start)) if is_list else [_value(source, start)]
    line = _LINE_END.split("".join(str(value) for value, _, _ in strings))[insertion.line - 1]
    lines = [json.dumps(comment + "\n", ensure_ascii=False) for comment in _comments(insertion, line, file)]
    starts = [strings[0][1] + 1]
    for position, (_, first, last) in enumerate(strings):
        breaks = [found.end() for found in _ESCAPED_LINE_END.finditer(source, first, last) if found[1]]
        following = strings[position + 1][1] + 1 if position + 1 < len(strings) else last - 1
        starts += [following if offset == last - 1 else offset for offset in breaks]
    offset = starts[insertion.line - 1]
    if is_list and any(offset == first + 1 for _, first, _ in strings):  # as Jupyter saves it: a string for each line
        margin = source[len(source[: offset - 1].rstrip()) : offset - 1]
        return offset - 1, "".join(f"{each},{margin}" for each in lines)
    return offset, "".join(each[1:-1] for each in lines)
