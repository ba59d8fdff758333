"""Worker processes that live for a whole run, and are killed and replaced when one overstays its time.

`multiprocessing` is of no use here: its pools cannot kill one task, `fork` is unsafe beside a notebook's threads, and
`spawn` runs the caller's script a second time.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar, cast

from verify.run.stack import deep
from verify.run.worker import describe_failure, receive, send

GRACE_SECONDS = 1.5  # past its limit, a task has this long to stop by itself
START_SECONDS = 120.0  # for a worker's imports, on a cold and busy machine

_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
# A `z3.py` beside the notes must not run. So a worker has the interpreter's own path, and only then the folders that a
# script, pytest or IPython added to ours. `verify` itself is the copy in the first of those, whichever is installed.
_START = """
import importlib.machinery, importlib.util, os, sys
folders = sys.argv.pop(1).split(os.pathsep)
sys.path += [folder for folder in folders if folder not in sys.path]
spec = importlib.machinery.PathFinder.find_spec("verify", folders[:1])
sys.modules["verify"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["verify"])
from verify.run.worker import main
main()
"""

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Task:
    """A call of an importable function. It may renew its `seconds` with `worker.heartbeat`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float


@dataclass(frozen=True)
class Lost:
    """Stands for the value of a task that hung, raised, or took its worker with it."""

    reason: str
    timed_out: bool = False
    notes: tuple[Any, ...] = ()  # of its heartbeats
    silent_seconds: float = 0.0  # since the last of them


@dataclass(eq=False)
class _Worker:
    process: subprocess.Popen[bytes]
    task: Task | None = None
    heard: float = 0.0
    deadline: float = 0.0
    notes: list[Any] = field(default_factory=list)

    def allow(self, seconds: float) -> None:
        self.heard = time.monotonic()
        self.deadline = self.heard + seconds + GRACE_SECONDS

    def lost(self, reason: str, timed_out: bool = False) -> Lost:
        return Lost(reason, timed_out, tuple(self.notes), time.monotonic() - self.heard)


class Pool:
    """Use it in a `with`. Workers start when there is work for them. With `jobs=0`, tasks run in this process."""

    def __init__(self, jobs: int | None = None, preload: Sequence[str] = ()) -> None:
        self.jobs = _cores() if jobs is None else jobs
        self._preload = preload
        self._workers: list[_Worker] = []
        self._waiting: deque[Task] = deque()
        self._messages: SimpleQueue[tuple[_Worker, str, Any]] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waiting.clear()
        for worker in self._workers:
            worker.process.kill()
        for worker in list(self._workers):
            self._remove(worker)

    def warm_up(self) -> None:
        """Starts a worker now, so that its imports run while the caller prepares tasks."""
        if self.jobs and not self._workers:
            self._start()

    def submit(self, function: Callable[..., Any], *arguments: Any, seconds: float) -> Task:
        self._waiting.append(Task(function, arguments, seconds))
        return self._waiting[-1]

    def finished(self) -> Iterator[tuple[Task, Any]]:
        """Runs all tasks, also those submitted meanwhile. Gives each, as it ends, with its value or a `Lost`."""
        while self._waiting and not self.jobs:
            task = self._waiting.popleft()
            yield task, _run_here(task)
        while self._waiting or self._busy():
            self._hand_out()
            if ended := self._next_event():
                yield ended

    def map(
        self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], seconds: float
    ) -> list[Result | Lost]:
        """The value of `function(*call)` for each call, in order. No other task may be pending."""
        tasks = [self.submit(function, *call, seconds=seconds) for call in calls]
        values = dict(self.finished())
        return [values[task] for task in tasks]

    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.task]

    def _hand_out(self) -> None:
        for worker in [worker for worker in self._workers if not worker.task and worker.process.poll() is not None]:
            self._remove(worker)
        while len(self._workers) < min(self.jobs, len(self._busy()) + len(self._waiting)):
            self._start()
        for worker in self._workers:
            if self._waiting and not worker.task:
                task = worker.task = self._waiting.popleft()
                worker.notes = []
                worker.allow(START_SECONDS)
                message = deep(pickle.dumps, (task.function, task.arguments, task.seconds))
                with contextlib.suppress(OSError):  # if the worker has died, its reader says so
                    send(cast(IO[bytes], worker.process.stdin), message)

    def _next_event(self) -> tuple[Task, Any] | None:
        worker = min(self._busy(), key=lambda worker: worker.deadline)
        try:
            # Short waits, because Windows delivers Ctrl-C only between them.
            worker, kind, content = self._messages.get(timeout=min(max(worker.deadline - time.monotonic(), 0), 0.5))
        except Empty:
            if time.monotonic() < worker.deadline:
                return None
            kind, content = "late", None
        task = worker.task
        if task is None:
            return None
        if kind == "alive":
            seconds, note = content
            worker.allow(seconds)
            if note is not None:
                worker.notes.append(note)
            return None
        worker.task = None
        if kind == "done":
            return task, content
        if kind == "failed":
            return task, worker.lost(content)
        self._remove(worker)
        if kind == "late":
            return task, worker.lost("it ran past the time limit and was stopped", timed_out=True)
        return task, worker.lost(f"its process died with status {worker.process.returncode}, perhaps out of memory")

    def _start(self) -> None:
        inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        last = os.pathsep.join([_HOME, *_without_working_folder(sys.path)])
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, last, *self._preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(_without_working_folder(inherited)),
                "PYTHONHASHSEED": "0",
                "OPENBLAS_NUM_THREADS": "1",  # its buffers for each core would use up the memory limit
            },
            start_new_session=True,  # Ctrl-C goes to the parent alone
        )
        self._workers.append(_Worker(process))
        threading.Thread(target=self._read, args=(self._workers[-1],), daemon=True).start()

    def _read(self, worker: _Worker) -> None:
        try:
            with cast(IO[bytes], worker.process.stdout) as stream:
                for kind, content in receive(stream):
                    self._messages.put((worker, kind, content))
        finally:
            self._messages.put((worker, "gone", None))

    def _remove(self, worker: _Worker) -> None:
        worker.process.kill()
        worker.process.wait()
        with contextlib.suppress(OSError):
            cast(IO[bytes], worker.process.stdin).close()
        worker.task = None
        self._workers.remove(worker)


def _without_working_folder(folders: Iterable[str]) -> list[str]:
    here = os.path.realpath(os.curdir)
    return [os.path.abspath(folder) for folder in folders if os.path.realpath(folder) != here]


def _run_here(task: Task) -> Any:
    try:
        return deep(task.function, *task.arguments)
    except Exception as error:
        return Lost(describe_failure(error))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
