"""Shares the submissions out among workers. One that hangs or kills its worker loses at most that exercise."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from verify.run.budget import History, after_loss
from verify.run.options import Options
from verify.run.packing import call_by_name
from verify.run.pool import Lost, Pool, Task
from verify.teach.marks import Graded, Mark
from verify.teach.sheet import Sheet

MARKING = "verify.teach.marking"
LIMITS_PER_EXERCISE = 3  # times the limit for one step
LEAST_SECONDS = 10.0  # for an exercise, however small that limit is


def grade(
    sheet: Sheet, submissions: Sequence[Path], options: Options, pool: Pool, progress: Callable[[int, int, str], None]
) -> list[Graded]:
    names = [exercise.name for exercise in sheet.exercises]
    seconds = max(LIMITS_PER_EXERCISE * options.timeout, LEAST_SECONDS)
    marks: dict[Path, list[Mark]] = {submission: [] for submission in submissions}
    running: dict[Task, tuple[Path, History]] = {}

    def go_on(submission: Path, history: History) -> None:
        if (done := len(marks[submission])) < len(names):
            call = (f"{MARKING}:mark_submission", Path(sheet.module.file), submission, done, history, options, seconds)
            running[pool.submit(call_by_name, *call, seconds=seconds)] = submission, history

    for submission in submissions:
        go_on(submission, {})
    for task, outcome in pool.finished():
        submission, history = running.pop(task)
        made, resumed = marks[submission], None
        if not isinstance(outcome, Lost):
            made += outcome
        elif outcome.notes:
            made += [note for note in outcome.notes if isinstance(note, Mark)]
            if (resumed := _resumed(history, outcome)) is None:
                reason = f"the check did not finish: {outcome.reason}"
                made += [Mark(name, False, reason) for name in names[len(made) :][:1]]
        else:
            made += [Mark(name, False, f"the file could not be read: {outcome.reason}") for name in names[len(made) :]]
        go_on(submission, resumed or {})
        progress(len(submissions) - len(running), len(submissions), str(submission))
    return [Graded(str(submission), tuple(marks[submission])) for submission in submissions]


def _resumed(history: History, lost: Lost) -> History | None:
    """z3 now and then crashes when it is stopped at its limit. That costs one stage of the check, not the mark."""
    stages = list(takewhile(lambda note: isinstance(note, tuple), reversed(lost.notes)))[::-1]
    moved_on = any(isinstance(note, Mark) for note in lost.notes)
    return None if lost.timed_out else after_loss({} if moved_on else history, replace(lost, notes=tuple(stages)))
