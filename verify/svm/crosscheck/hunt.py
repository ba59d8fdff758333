"""The search: Hypothesis draws data until a trainer breaks a theorem, and then that data is shrunk."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

import hypothesis

from verify.refute.searching.hypothesis_setup import SETTINGS, isolated
from verify.svm.certificates import Overlap
from verify.svm.crosscheck.generate import Cases, Recipe, recipes
from verify.svm.crosscheck.judge import Breach, Exact, Judge
from verify.svm.crosscheck.sample import Move, Sample
from verify.svm.crosscheck.settings import EXAMPLES, Settings
from verify.svm.crosscheck.shrink import shrink
from verify.svm.crosscheck.statements import theorems
from verify.svm.crosscheck.targets import TargetError
from verify.svm.crosscheck.trainer import Answer, Mishap, Trainer

SHRINK_SECONDS = 15.0
LEAST_SHRINK_SECONDS = 3.0
# Hypothesis follows each recipe with up to six near copies. A trainer's time is better spent on fresh ones.
THINNING = 7
MOST_DRAWS = 50 * THINNING  # for each example: data that is unfair does not count
ROWS_FOR_A_TIMEOUT = 20  # on more, a trainer gets longer in proportion
# While shrinking, a call counts as hung after this many times the slowest answer. The result is then confirmed.
HASTE, LEAST_PATIENCE = 10, 0.25
PLAIN = 0.1

Progress = Callable[[int, int, str], None]  # told the examples that are done, and their total


@dataclass(frozen=True)
class Finding:
    sample: Sample
    answer: Answer
    exact: Exact
    fault: Breach | Mishap
    move: Move | None = None  # set if the trainer is right on `before`, and this move leads from there to `sample`
    before: Sample | None = None

    @property
    def kind(self) -> str:
        return self.fault.kind if isinstance(self.fault, Mishap) else "theorem"

    @property
    def plainness(self) -> float:
        """The relative error, up to the size that nobody would put down to a solver's tolerance."""
        compared = self.fault.comparison if isinstance(self.fault, Breach) else None
        if compared is None:
            return PLAIN
        return min(PLAIN, float(abs(compared.left - compared.right) / max(abs(compared.left), abs(compared.right))))


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    examples: int
    finding: Finding | None
    notes: tuple[str, ...]


class Unfair(ValueError):
    """No answer of this trainer on this data would show anything."""


class _Stop(BaseException):
    """Hypothesis would catch an Exception, and call the trainer again."""


class Hunt:
    def __init__(self, trainer: Trainer, settings: Settings, progress: Progress | None = None) -> None:
        self.trainer, self.settings, self.progress = trainer, settings, progress
        about = trainer.about()
        self.separable_only = about.is_estimator and settings.C is None
        self.notes = list(about.notes)
        self.examples = 0
        self.slowest = 0.0

    def run(self) -> Outcome:
        finding = self._search()
        if not self.examples:
            raise TargetError("; ".join(["no example could be checked", *self.notes]))
        if finding and finding.kind == "hung":
            self.notes.append("if the trainer is only slow, give a longer --timeout")
        return self.outcome(finding and self._shrunk(finding))

    def outcome(self, finding: Finding | None) -> Outcome:
        return Outcome(self.settings, self.examples, finding, tuple(self.notes))

    def check(self, sample: Sample, seconds: float) -> Finding | None:
        judge = Judge(sample, self.settings.C, self.settings.tolerance)
        if not judge.is_fair:
            raise Unfair("rounding alone could change the answer on this data by more than 1%")
        if self.separable_only and isinstance(judge.exact, Overlap):
            raise Unfair("the classes are not separable, and an estimator cannot say so")
        asked = time.monotonic()
        answer = self.trainer.ask(sample, seconds * max(1, len(sample.y) // ROWS_FOR_A_TIMEOUT))
        if isinstance(answer, Mishap):
            return Finding(sample, answer, judge.exact, answer)
        self.slowest = max(self.slowest, time.monotonic() - asked)
        breach = judge.breach(answer)
        return None if breach is None else Finding(sample, answer, judge.exact, breach)

    def _check_moved(self, sample: Sample, move: Move | None, seconds: float) -> Finding | None:
        """Two answers that are both at the optimum agree, so invariance needs no comparison of its own."""
        finding = self.check(sample, seconds)
        if finding is None and move is not None:
            with contextlib.suppress(Unfair):
                if finding := self.check(move.apply(sample), seconds):
                    return replace(finding, move=move, before=sample)
        return finding

    def _search(self) -> Finding | None:
        settings = self.settings
        cases = Cases(settings.seed, settings.C is None, self.separable_only)
        wanted = settings.examples or EXAMPLES
        draws = itertools.count()

        @hypothesis.seed(settings.seed)
        @hypothesis.settings(SETTINGS, max_examples=MOST_DRAWS * wanted, derandomize=False)
        @hypothesis.given(recipes(settings.C))
        def explore(recipe: Recipe) -> None:
            if next(draws) % THINNING:
                return
            try:
                finding = self._check_moved(*cases.make(recipe), settings.timeout)
            except Unfair:
                return
            except Exception as error:
                raise _Stop(None) from error
            self.examples += 1
            if finding or self.examples == wanted:
                raise _Stop(finding)
            if self.progress:
                self.progress(self.examples, wanted, "the trainer")

        theorems()  # loading raises the recursion limit, which Hypothesis warns of if it happens in a test
        with isolated():
            try:
                explore()
            except _Stop as stop:
                if stop.__cause__:
                    raise stop.__cause__ from None
                return stop.args[0]
        return None

    def _shrunk(self, first: Finding) -> Finding:
        timeout = self.settings.timeout
        patience = min(timeout, max(LEAST_PATIENCE, HASTE * self.slowest))
        spare = SHRINK_SECONDS - (timeout if first.kind == "hung" else 0)
        deadline = time.monotonic() + max(spare, LEAST_SHRINK_SECONDS)
        best = smallest = first  # the latest finding, and the first that had its shape

        def fails(sample: Sample) -> bool:
            nonlocal best, smallest
            try:
                finding = self._check_moved(sample, best.move, patience)
            except Unfair:
                return False
            if finding is None or finding.kind != first.kind:
                return False
            if finding.sample.X.shape != smallest.sample.X.shape:
                smallest = finding
            elif finding.plainness < smallest.plainness / 2:  # rounder numbers are not worth a fainter error
                return False
            best = finding
            return True

        shrink(first.before or first.sample, fails, lambda: time.monotonic() < deadline)
        if best.kind != "hung" or best is first:
            return best
        return self._check_moved(best.before or best.sample, best.move, timeout) or first
