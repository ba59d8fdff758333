"""Hunts for data on which an SVM trainer breaks one of the library's theorems."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from verify.svm.crosscheck.hunt import Finding, Hunt, Outcome, Progress
from verify.svm.crosscheck.sample import Sample
from verify.svm.crosscheck.settings import Settings
from verify.svm.crosscheck.targets import OURS, TargetError
from verify.svm.crosscheck.trainer import Trainer
from verify.svm.crosscheck.wording import as_json, as_text, describe
from verify.svm.points import Points

__all__ = ["Finding", "Outcome", "TargetError", "as_json", "as_text", "assert_obeys_theorems", "crosscheck"]


def crosscheck(target: Any = None, *, progress: Progress | None = None, **options: Any) -> Outcome:
    """The target is `"module:name"`, `"file.py:name"` or the trainer itself. The options are those of the command."""
    with _hunt(Settings(target, **options), progress) as hunt:
        return hunt.run()


def assert_obeys_theorems(target: Any, X: Any, y: Any, **options: Any) -> None:
    """Checks a trainer on one data set, with labels in {-1, 1}."""
    __tracebackhide__ = True
    points = Points(X, y)
    with _hunt(Settings(target, **options)) as hunt:
        if finding := hunt.check(Sample(points.values.astype(float), points.signs), hunt.settings.timeout):
            raise AssertionError("\n".join(describe(hunt.outcome(finding), finding)))


@contextmanager
def _hunt(settings: Settings, progress: Progress | None = None) -> Iterator[Hunt]:
    with Trainer(OURS if settings.target is None else settings.target, settings.C) as trainer:
        yield Hunt(trainer, settings, progress)
