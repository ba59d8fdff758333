"""What grading is asked, what it finds, and how that is told."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from verify.documents.source import Span
from verify.report.text import count, neutral
from verify.run.options import Options

LIMITS_PER_EXERCISE = 10  # times the limit for one step
LEAST_SECONDS = 30.0  # for an exercise, however small that limit is


@dataclass(frozen=True)
class Round:
    """One pass over the exercises that have no mark yet."""

    sheet: Path
    options: Options
    is_last: bool

    @property
    def seconds(self) -> float:
        """Of the processor, for reading a submission and for each exercise. What this stops has no mark."""
        return max(LIMITS_PER_EXERCISE * self.options.timeout, LEAST_SECONDS)


class Read:
    """A worker's note that it has read the submission."""


@dataclass(frozen=True)
class Fault:
    """Why an exercise earns nothing, or has no mark."""

    message: str
    span: Span | None = None
    is_settled: bool = True  # false where the work may be right, and the check is what failed


@dataclass(frozen=True)
class Mark:
    name: str
    passed: bool | None  # None is not marked
    reason: str


@dataclass(frozen=True)
class Graded:
    file: str
    marks: tuple[Mark, ...]  # one for each exercise, in the sheet's order

    @property
    def score(self) -> int | None:
        """None until every exercise is marked, so that a part is never taken for the whole."""
        return None if any(mark.passed is None for mark in self.marks) else self.earned

    @property
    def earned(self) -> int:
        return sum(mark.passed is True for mark in self.marks)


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
