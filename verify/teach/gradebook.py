"""Marks as text, JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict

from verify.report.text import count, neutral
from verify.teach.marks import Graded


def as_text(graded: Sequence[Graded]) -> str:
    lines = []
    for each in graded:
        lines.append(f"{each.file}: {each.score} of {len(each.marks)}")
        for mark in each.marks:
            lines.append(f"  passed  {mark.name}" if mark.passed else f"  failed  {mark.name}: {mark.reason}")
        lines.append("")
    full = sum(each.score == len(each.marks) for each in graded)
    lines.append(f"{count(len(graded), 'submission')}, {full} with full marks")
    return "".join(f"{neutral(line)}\n" for line in lines)


def as_json(graded: Sequence[Graded]) -> str:
    rows = [{"file": each.file, "score": each.score, "claims": list(map(asdict, each.marks))} for each in graded]
    return json.dumps({"submissions": rows}) + "\n"


def as_csv(graded: Sequence[Graded]) -> str:
    """A row for each submission: its score, 1 or 0 for each exercise, and the reasons for the zeros."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["file", "score", *(_as_text(mark.name) for mark in graded[0].marks), "reasons"])
    for each in graded:
        reasons = " | ".join(f"{mark.name}: {mark.reason}" for mark in each.marks if not mark.passed)
        writer.writerow(
            [_as_text(each.file), each.score, *(int(mark.passed) for mark in each.marks), _as_text(reasons)]
        )
    return stream.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + neutral(cell) if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else neutral(cell)
