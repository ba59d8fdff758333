"""Calls the trainer under test, and turns whatever happens into an answer."""

from __future__ import annotations

import contextlib
import ctypes
import random
import threading
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from verify.report.text import shorten
from verify.run.workers.pool import Lost, Pool
from verify.run.workers.worker import heartbeat
from verify.svm.crosscheck.sample import Sample
from verify.svm.crosscheck.targets import About, TargetError, adapt
from verify.svm.points import exact_number

IMPORT_SECONDS = 20.0
LONGEST_RESULT = 200


@dataclass(frozen=True)
class Plane:
    w: tuple[Fraction, ...]
    b: Fraction


@dataclass(frozen=True)
class Mishap:
    """A call that gave no answer to judge."""

    kind: Literal["raised", "hung", "malformed"]
    message: str


Answer = Plane | Mishap | None


class Trainer:
    """Use it in a `with`. A target that is named runs in a process of its own, and an object in this one."""

    def __init__(self, target: Any, C: float | None) -> None:
        self.target, self.C = target, C
        self._pool = Pool(jobs=int(isinstance(target, str)), preload=[__name__])

    def __enter__(self) -> Self:
        self._pool.warm_up()
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.__exit__(*exception)

    def about(self) -> About:
        [about] = self._pool.map(_about, [(self.target, self.C)], IMPORT_SECONDS)
        if isinstance(about, Lost):
            raise TargetError(
                f'loading it failed, as {about.reason}; keep other work under `if __name__ == "__main__"`'
            )
        if isinstance(about, TargetError):
            raise about
        return about

    def ask(self, sample: Sample, seconds: float) -> Answer:
        [answer] = self._pool.map(_answer, [(self.target, self.C, sample, seconds)], IMPORT_SECONDS)
        if isinstance(answer, Lost):
            return _hung(seconds) if answer.timed_out else Mishap("raised", answer.reason)
        if isinstance(answer, TargetError):
            raise answer
        return answer


def _about(target: Any, C: float | None) -> About | TargetError:
    try:
        return adapt(target, C)[1]
    except TargetError as error:
        return error


def _answer(target: Any, C: float | None, sample: Sample, seconds: float) -> Answer | TargetError:
    try:
        fit, _ = adapt(target, C)
        heartbeat(seconds)
        if isinstance(target, str):  # the process is the trainer's own, so a finding can be made to repeat
            random.seed(0)
            np.random.seed(0)
        with _interrupted_after(seconds):
            result = fit(sample.X.copy(), sample.y.copy())
    except TargetError as error:
        return error
    except _Late:
        return _hung(seconds)
    except BaseException as error:  # `sys.exit` too
        return Mishap("raised", _describe(error))
    if result is None:
        return None if C is None else Mishap("malformed", "it returned None, but a soft margin always has a plane")
    return _plane(result, sample.X.shape[1])


def _plane(result: Any, dimension: int) -> Plane | Mishap:
    with contextlib.suppress(Exception):  # the result is the trainer's, and so is whatever reading it raises
        w, [b] = (list(map(exact_number, np.asarray(part).flat)) for part in result)
        if len(w) == dimension:
            return Plane(tuple(w), b)
    shown = shorten(" ".join(repr(result).split()), LONGEST_RESULT)
    return Mishap("malformed", f"it returned {shown}, not (w, b) with w of length {dimension} and all numbers finite")


def _hung(seconds: float) -> Mishap:
    return Mishap("hung", f"it gave no answer within {seconds:g} s")


def _describe(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    place = f" at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return shorten(f"it raised {type(error).__name__}{place}: {error}".removesuffix(": "))


class _Late(BaseException):
    """A trainer's `except Exception` must not catch this."""


@contextlib.contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    """Ends a loop in Python at once. The pool ends any other hang, but takes seconds to replace the process."""
    this_thread, done = ctypes.c_ulong(threading.get_ident()), threading.Event()

    def watch() -> None:
        # More than once, as Python drops an exception that lands in a finaliser.
        for pause in (seconds, 0.4, 0.4):
            if done.wait(pause):
                return
            ctypes.pythonapi.PyThreadState_SetAsyncExc(this_thread, ctypes.py_object(_Late))

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        yield
    finally:
        done.set()
        watcher.join()
