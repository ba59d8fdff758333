"""What grading is asked, and what it finds."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from verify.documents.source import Span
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
