"""Shares the submissions out among workers. One that hangs or kills its worker loses only the exercise that did it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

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
    running: dict[Task, Path] = {}

    def go_on(submission: Path) -> None:
        if (done := len(marks[submission])) < len(names):
            call = (f"{MARKING}:mark_submission", Path(sheet.module.file), submission, done, options, seconds)
            running[pool.submit(call_by_name, *call, seconds=seconds)] = submission

    for submission in submissions:
        go_on(submission)
    for task, outcome in pool.finished():
        submission = running.pop(task)
        made = marks[submission]
        if not isinstance(outcome, Lost):
            made += outcome
        elif outcome.notes:
            made += [note for note in outcome.notes if isinstance(note, Mark)]
            made += [
                Mark(name, False, f"the check did not finish: {outcome.reason}") for name in names[len(made) :][:1]
            ]
        else:
            made += [Mark(name, False, f"the file could not be read: {outcome.reason}") for name in names[len(made) :]]
        go_on(submission)
        progress(len(submissions) - len(running), len(submissions), str(submission))
    return [Graded(str(submission), tuple(marks[submission])) for submission in submissions]
