"""What grading finds."""

from __future__ import annotations

from dataclasses import dataclass

from verify.documents.source import Span


@dataclass(frozen=True)
class Fault:
    """Why an exercise earns nothing."""

    message: str
    span: Span | None = None


@dataclass(frozen=True)
class Mark:
    name: str
    passed: bool
    reason: str


@dataclass(frozen=True)
class Graded:
    file: str
    marks: tuple[Mark, ...]  # one for each exercise, in the sheet's order

    @property
    def score(self) -> int:
        return sum(mark.passed for mark in self.marks)
