"""Marks as text, JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict

from verify.report.text import count, neutral
from verify.teach.marks import Graded

_WORDS = {True: "passed", False: "failed", None: "not marked"}


def as_text(graded: Sequence[Graded]) -> str:
    lines = []
    for each in graded:
        unmarked = sum(mark.passed is None for mark in each.marks)
        lines.append(
            f"{each.file}: {each.earned} of {len(each.marks)}" + (f", {unmarked} not marked" if unmarked else "")
        )
        for mark in each.marks:
            lines.append(f"  {_WORDS[mark.passed]}  {mark.name}" + ("" if mark.passed else f": {mark.reason}"))
        lines.append("")
    full = sum(each.score == len(each.marks) for each in graded)
    lines.append(f"{count(len(graded), 'submission')}, {full} with full marks")
    return "".join(f"{neutral(line)}\n" for line in lines)


def as_json(graded: Sequence[Graded]) -> str:
    rows = [{"file": each.file, "score": each.score, "claims": list(map(asdict, each.marks))} for each in graded]
    return json.dumps({"submissions": rows}) + "\n"


def as_csv(graded: Sequence[Graded]) -> str:
    """A row for each submission: its score, 1, 0 or nothing for each exercise, and the reasons for what is not 1."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["file", "score", *(_as_text(mark.name) for mark in graded[0].marks), "reasons"])
    for each in graded:
        reasons = " | ".join(
            f"{mark.name}: {'not marked: ' if mark.passed is None else ''}{mark.reason}"
            for mark in each.marks
            if not mark.passed
        )
        points = [None if mark.passed is None else int(mark.passed) for mark in each.marks]
        writer.writerow([_as_text(each.file), each.score, *points, _as_text(reasons)])
    return stream.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + neutral(cell) if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else neutral(cell)
