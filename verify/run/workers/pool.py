"""Worker processes that live for a whole run, and are killed and replaced when one overstays its time.

`multiprocessing` is of no use here: its pools cannot kill one task, `fork` is unsafe beside a notebook's threads, and
`spawn` runs the caller's script a second time.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from queue import Empty, SimpleQueue
from typing import IO, Any, Self, TypeVar, cast

from verify.run.workers.launch import FOR_CHECKING, launch
from verify.run.workers.stack import deep
from verify.run.workers.worker import describe_failure, receive, send

GRACE_SECONDS = 1.5  # past its limit, a task has this long to stop by itself
START_SECONDS = 120.0  # for a worker's imports, on a cold and busy machine

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Task:
    """A call of an importable function. It may renew its `seconds` with `worker.heartbeat`.

    One with no `seconds` counts its own work, and is stopped only if it gives no `worker.sign_of_life`.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    seconds: float | None
    listener: Callable[[Any], object] = id  # of what it passes to `worker.tell`


@dataclass(frozen=True)
class Lost:
    """Stands for the value of a task that hung, raised, or took its worker with it."""

    reason: str
    timed_out: bool = False
    notes: tuple[Any, ...] = ()  # of its heartbeats


@dataclass(eq=False)
class _Worker:
    process: subprocess.Popen[bytes]
    task: Task | None = None
    number: int | None = None  # of its latest task
    deadline: float = 0.0
    notes: list[Any] = field(default_factory=list)
    has_begun: bool = False  # on its task, so it is past its imports
    has_served: bool = False  # it has begun some task
    is_cancelled: bool = False  # its task is

    def write(self, message: bytes | None) -> None:
        with contextlib.suppress(OSError):  # if the worker has died, its reader says so
            send(cast(IO[bytes], self.process.stdin), message)

    def allow(self, seconds: float, note: object = None) -> None:
        self.deadline = time.monotonic() + (0 if self.is_cancelled else seconds) + GRACE_SECONDS
        if note is not None:
            self.notes.append(note)

    def lost(self, reason: str, timed_out: bool = False) -> Lost:
        return Lost(reason, timed_out, tuple(self.notes))


class Pool:
    """Use it in a `with`. Workers start when there is work for them, and until it
    comes they import the modules in `preload`. With `jobs=0`, tasks run in this process."""

    def __init__(self, jobs: int | None = None, preload: Sequence[str] = FOR_CHECKING) -> None:
        self.jobs = _cores() if jobs is None else jobs
        self._preload = preload
        self._workers: list[_Worker] = []
        self._waiting: dict[int, Task] = {}  # by their numbers
        self._numbers = count()
        self._ended: deque[tuple[Task, Any]] = deque()
        self._messages: SimpleQueue[tuple[_Worker, str, Any] | None] = SimpleQueue()
        self.meanwhile: Callable[[], object] = tuple  # called while `finished` waits. What it raises ends the wait
        self.handed_out = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waiting.clear()
        self._ended.clear()
        self.stop_the_workers()

    def stop_the_workers(self) -> None:
        """New ones start when there is work."""
        for worker in self._workers:
            worker.process.kill()
        for worker in list(self._workers):
            self._remove(worker)

    def warm_up(self) -> None:
        """Starts a worker now, so that its imports run while the caller prepares tasks."""
        if self.jobs and not self._workers:
            self._start()

    def submit(
        self,
        function: Callable[..., Any],
        *arguments: Any,
        seconds: float | None = None,
        listener: Callable[[Any], object] = id,
    ) -> Task:
        task = self._waiting[next(self._numbers)] = Task(function, arguments, seconds, listener)
        return task

    def cancel(self) -> None:
        """Drops all tasks. A worker stops at its next sign of life and stays warm, or else is killed."""
        self._waiting.clear()
        self._ended.clear()
        for worker in self._at_work():
            worker.is_cancelled = True
            worker.write(None)
            if worker.has_begun:
                worker.allow(0)

    def wake(self) -> None:
        """Ends a wait for the workers. This alone may be called from another thread."""
        self._messages.put(None)

    def ended(self, seconds: float) -> list[tuple[Task, Any]]:
        """The tasks that have ended. If there are none, it waits for the next message, but at most `seconds`."""
        self.keep_busy()
        if self._busy() and not self._ended:
            self._ended.extend(filter(None, [self._next_event(seconds)]))
            self.keep_busy()
        return [self._ended.popleft() for _ in range(len(self._ended))]

    @property
    def has_work(self) -> bool:
        return bool(self._ended or self._waiting or self._at_work())

    def keep_busy(self) -> None:
        """Gives idle workers their next tasks, without waiting. `finished` gives what has ended meanwhile."""
        while self._busy() and not self._messages.empty():
            self._ended.extend(filter(None, [self._next_event()]))
        self._hand_out()

    def finished(self) -> Iterator[tuple[Task, Any]]:
        """Runs all tasks, also those submitted meanwhile. Gives each, as it ends, with its value or a `Lost`."""
        while self._waiting and not self.jobs:
            task = self._waiting.pop(next(iter(self._waiting)))
            yield task, _run_here(task)
        while self.has_work:
            self.meanwhile()
            self._hand_out()
            if ended := self._ended.popleft() if self._ended else self._next_event():
                yield ended

    def map(
        self, function: Callable[..., Result], calls: Iterable[tuple[Any, ...]], seconds: float | None = None
    ) -> list[Result | Lost]:
        """The value of `function(*call)` for each call, in order. No other task may be pending."""
        tasks = [self.submit(function, *call, seconds=seconds) for call in calls]
        values = dict(self.finished())
        return [values[task] for task in tasks]

    def _busy(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.task]

    def _at_work(self) -> list[_Worker]:
        return [worker for worker in self._busy() if not worker.is_cancelled]

    def _hand_out(self) -> None:
        for worker in [worker for worker in self._workers if not worker.task and worker.process.poll() is not None]:
            self._remove(worker)
        while len(self._workers) < min(self.jobs, len(self._busy()) + len(self._waiting)):
            self._start()
        for worker in self._workers:
            if self._waiting and not worker.task:
                worker.number = self._next_for(worker)
                task = worker.task = self._waiting.pop(worker.number)
                worker.notes, worker.has_begun, worker.is_cancelled = [], False, False
                worker.allow(START_SECONDS)
                worker.write(deep(pickle.dumps, (task.function, task.arguments, task.seconds)))
                self.handed_out += 1

    def _next_for(self, worker: _Worker) -> int:
        """Neighbouring claims share terms and laws, which a worker keeps. So each has a run of its own."""
        if worker.number is not None and worker.number + 1 in self._waiting:
            return worker.number + 1
        first = next(iter(self._waiting))
        is_taken = any(other.number == first - 1 for other in self._busy())
        return next(islice(self._waiting, len(self._waiting) // 2, None)) if is_taken else first

    def _next_event(self, seconds: float = 0.5) -> tuple[Task, Any] | None:
        worker = min(self._busy(), key=lambda worker: worker.deadline)
        try:
            # Short waits, because a heartbeat may move the deadline, and Windows delivers Ctrl-C only between them.
            message = self._messages.get(timeout=min(max(worker.deadline - time.monotonic(), 0), seconds))
        except Empty:
            message = None if time.monotonic() < worker.deadline else (worker, "late", None)
        if message is None or (task := message[0].task) is None:
            return None
        worker, kind, content = message
        if kind == "news":
            if not worker.is_cancelled:
                task.listener(content)
            return None
        worker.task = None
        if kind not in ("done", "failed"):
            self._remove(worker)
        if worker.is_cancelled:
            return None
        if kind == "gone" and worker.has_served and not worker.has_begun:  # it died idle, so the task is not to blame
            self._waiting[next(self._numbers)] = task
            return None
        if kind == "done":
            return task, content
        if kind == "failed":
            return task, worker.lost(content)
        if kind == "late" or -worker.process.returncode == getattr(signal, "SIGPROF", None):
            return task, worker.lost("it ran on far past its limit, and the watchdog stopped it", timed_out=True)
        return task, worker.lost(f"its process died with status {worker.process.returncode}, perhaps out of memory")

    def _start(self) -> None:
        started: SimpleQueue[_Worker | OSError] = SimpleQueue()
        threading.Thread(target=self._attend, args=(started,), daemon=True).start()
        if isinstance(worker := started.get(), OSError):
            raise worker
        self._workers.append(worker)

    def _attend(self, started: SimpleQueue[_Worker | OSError]) -> None:
        """Starts a worker and reads its messages, in a thread that lives as long as it does."""
        try:
            started.put(worker := _Worker(launch(self._preload)))
        except OSError as error:
            started.put(error)
            return
        try:
            with cast(IO[bytes], worker.process.stdout) as stream:
                for kind, content in receive(stream):
                    if kind == "alive":
                        worker.has_begun = worker.has_served = True
                        worker.allow(*content)
                    else:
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


def _run_here(task: Task) -> Any:
    try:
        return deep(task.function, *task.arguments)
    except Exception as error:
        return Lost(describe_failure(error))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
