"""A thread that works on the latest job alone."""

from __future__ import annotations

import threading
from queue import Empty, SimpleQueue

from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep
from verify.run.workers.worker import Cancelled

IDLE_SECONDS = 1.0  # between two looks at workers whose tasks were cancelled


class Job:
    def __init__(self) -> None:
        self.cancelled = threading.Event()

    def go_on(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def run(self) -> None:
        raise NotImplementedError

    def fail(self, error: Exception) -> None:
        raise NotImplementedError


class Background:
    """The pool is this thread's alone."""

    def __init__(self, pool: Pool) -> None:
        self.pool, self.job = pool, Job()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = threading.Thread(target=deep, args=(self._work,), daemon=True)
        self._thread.start()

    def start(self, job: Job) -> None:
        self.cancel()
        self.job = job
        self._jobs.put(job)

    def cancel(self) -> None:
        if not self.job.cancelled.is_set():
            self.job.cancelled.set()
            self.pool.wake()

    def close(self, seconds: float) -> None:
        self.cancel()
        self._jobs.put(None)
        self._thread.join(seconds)

    def _work(self) -> None:
        with self.pool:
            while job := self._next():
                self.pool.meanwhile = job.go_on
                try:
                    job.go_on()
                    job.run()
                except Cancelled:
                    pass
                except Exception as error:
                    job.fail(error)
                self.pool.cancel()

    def _next(self) -> Job | None:
        while True:
            try:
                return self._jobs.get(timeout=IDLE_SECONDS)
            except Empty:
                self.pool.ended(0)
