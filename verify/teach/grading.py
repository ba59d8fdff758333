"""Shares the submissions out among workers. What the limit or a lost worker leaves unmarked is tried again."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from verify.run.options import DEFAULT_TIMEOUT, LONGEST_TIMEOUT, Options
from verify.run.trials.stages import History, after_loss
from verify.run.workers.packing import call_by_name
from verify.run.workers.pool import Lost, Pool, Task
from verify.teach.marks import Graded, Mark, Round
from verify.teach.sheet import Sheet

MARKING = "verify.teach.marking"
PATIENCE = 3  # times the limit for one step, in the second round


def grade(
    sheet: Sheet, submissions: Sequence[Path], options: Options, pool: Pool, progress: Callable[[int, int, str], None]
) -> list[Graded]:
    names = [exercise.name for exercise in sheet.exercises]
    longer = replace(options, timeout=min(max(PATIENCE * options.timeout, DEFAULT_TIMEOUT), LONGEST_TIMEOUT))
    file = Path(sheet.module.file)
    marks: dict[Path, dict[str, Mark]] = {submission: {} for submission in submissions}
    unmarked = dict.fromkeys(submissions, names)
    for round_ in (Round(file, options, is_last=False), Round(file, longer, is_last=True)):
        for submission, made in _mark(unmarked, round_, pool, progress).items():
            marks[submission] |= {mark.name: mark for mark in made}
        unmarked = {each: left for each in unmarked if (left := [n for n in names if marks[each][n].passed is None])}
    return [Graded(str(submission), tuple(marks[submission].values())) for submission in submissions]


def _mark(
    wanted: Mapping[Path, list[str]], round_: Round, pool: Pool, progress: Callable[[int, int, str], None]
) -> dict[Path, list[Mark]]:
    """A submission that hangs or kills its worker goes on in another, with its next exercise."""
    marks: dict[Path, list[Mark]] = {submission: [] for submission in wanted}
    running: dict[Task, tuple[Path, History]] = {}

    def left(submission: Path) -> list[str]:
        return wanted[submission][len(marks[submission]) :]

    def go_on(submission: Path, history: History) -> None:
        if names := left(submission):
            call = (f"{MARKING}:mark_submission", round_, submission, names, history)
            running[pool.submit(call_by_name, *call)] = submission, history

    for submission in wanted:
        go_on(submission, {})
    for task, outcome in pool.finished():
        submission, history = running.pop(task)
        made, resumed = marks[submission], None
        if not isinstance(outcome, Lost):
            made += outcome
        elif outcome.notes:
            made += [note for note in outcome.notes if isinstance(note, Mark)]
            if (resumed := _resumed(history, outcome)) is None:
                made += [
                    Mark(name, None, f"the check did not finish: {outcome.reason}") for name in left(submission)[:1]
                ]
        else:
            made += [Mark(name, None, f"the file could not be read: {outcome.reason}") for name in left(submission)]
        go_on(submission, resumed or {})
        progress(len(wanted) - len(running), len(wanted), str(submission))
    return marks


def _resumed(history: History, lost: Lost) -> History | None:
    """z3 now and then crashes when it is stopped at its limit. That must not cost the mark."""
    moved_on = any(isinstance(note, Mark) for note in lost.notes)
    return (
        after_loss({} if moved_on else history, lost)
        if isinstance(lost.notes[-1], str) and not lost.timed_out
        else None
    )
