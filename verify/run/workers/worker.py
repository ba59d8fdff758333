"""The inside of a worker process: runs the tasks that arrive on standard input, one at a time."""

from __future__ import annotations

import contextlib
import gc
import math
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Iterator
from itertools import takewhile
from queue import SimpleQueue
from typing import IO, Any

from verify.fuel import Fuel
from verify.run.workers.stack import deep

MEMORY_BYTES = 1536 * 2**20
PR_SET_PDEATHSIG, SIGKILL = 1, 9

# The watchdog. Counted work gives a sign of life several times a second, so only a hang is silent for this long.
SILENT_SECONDS = 20.0  # of the processor, which other programs do not eat into
WAITING_SECONDS = 300.0  # by the clock, for a hang that uses no processor, or a system that has no such timer

_to_parent: IO[bytes] | None = None
_latest = math.inf  # no sign of life gains processor time past this
_begun = 0  # the tasks so far
_cancelled = -1  # the latest of them whose value is no longer wanted


class Cancelled(BaseException):
    """The work is no longer wanted. It is no `Exception`, so that nothing takes it for a failed search."""


def heartbeat(seconds: float, note: object = None) -> None:
    """Asks for `seconds` by the clock, in place of the task's present limit.

    If the task is lost, its notes come back to whoever submitted it. Outside a worker this does nothing.
    """
    if _to_parent is not None:
        send(_to_parent, ("alive", (seconds, note)))


def sign_of_life(note: object = None) -> None:
    """A heartbeat for a task whose work is counted. Here a task that was cancelled ends."""
    if _cancelled == _begun:
        raise Cancelled
    heartbeat(WAITING_SECONDS, note)
    if (left := _latest - time.process_time()) > 0:  # else the timer is about to go off
        _end_after(min(SILENT_SECONDS, left))


def tell(news: object) -> None:
    """Hands a part of the task's value to its `listener` ahead of the rest. Outside a worker this does nothing."""
    if _to_parent is not None:
        send(_to_parent, ("news", news))


def _end_after(processor_seconds: float) -> None:
    """The signal ends the process, even while a huge multiplication holds the interpreter. 0 is never."""
    if _to_parent is not None and sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, processor_seconds)


@contextlib.contextmanager
def at_most(processor_seconds: float) -> Iterator[None]:
    """The task is stopped if this block takes longer, whatever signs of life it gives."""
    global _latest
    _latest = time.process_time() + processor_seconds
    sign_of_life()
    try:
        yield
    finally:
        _latest = math.inf
        sign_of_life()


def send(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def receive(stream: IO[bytes]) -> Iterator[Any]:
    """The messages on a pipe, until its other end is gone."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def describe_failure(error: BaseException) -> str:
    if isinstance(error, MemoryError) or "out of memory" in str(error):
        return "it ran out of memory"
    if isinstance(error, RecursionError):
        return "a term is nested too deeply"
    return f"internal error, which is a bug in verify: {type(error).__name__}: {str(error)[:200]}"


def main() -> None:
    global _to_parent
    _to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not be taken for a message
    # On Windows, loading NumPy's libraries hangs while a thread waits on standard input (numpy#24290).
    from_parent = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    _confine()
    Fuel.sign_of_life = sign_of_life
    gc.set_threshold(2_000_000, 10, 10)  # terms are many and live long, so a collection costs much and finds little
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(from_parent, tasks), daemon=True).start()
    deep(_serve, tasks, _to_parent, sys.argv[1:])


def _confine() -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError, OSError):  # a lower limit already stands, or the system has none
                resource.setrlimit(kind, (most, most))
    if sys.platform == "linux":
        import ctypes

        # `_listen` cannot notice the parent's death while a huge multiplication holds the interpreter.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, SIGKILL)


def _listen(parent: IO[bytes], tasks: SimpleQueue[bytes]) -> None:
    global _cancelled
    received = 0
    for task in receive(parent):
        if task is None:
            _cancelled = received
        else:
            received += 1
            tasks.put(task)
    os._exit(0)


def _serve(tasks: SimpleQueue[bytes], parent: IO[bytes], preload: list[str]) -> None:
    global _begun
    for module in takewhile(lambda _: tasks.empty(), preload):
        with contextlib.suppress(Exception):  # the task that needs the module reports this
            __import__(module)
    while True:
        task = tasks.get()
        _begun += 1
        try:
            function, arguments, seconds = pickle.loads(task)
            if seconds is None:
                sign_of_life()
            else:
                heartbeat(seconds)
            send(parent, ("done", function(*arguments)))
        except (Exception, Cancelled) as error:
            send(parent, ("failed", describe_failure(error)))
        _end_after(0)
