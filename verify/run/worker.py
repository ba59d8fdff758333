"""The inside of a worker process: runs the tasks that arrive on standard input, one at a time."""

from __future__ import annotations

import contextlib
import gc
import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from queue import SimpleQueue
from typing import IO, Any

from verify.run.stack import deep

MEMORY_BYTES = 1536 * 2**20
PR_SET_PDEATHSIG, SIGKILL = 1, 9

_to_parent: IO[bytes] | None = None
_latest = math.inf  # no heartbeat asks for time past this


def heartbeat(seconds: float, note: object = None) -> None:
    """Asks for `seconds` from now, in place of the task's present limit.

    If the task is lost, its notes come back to whoever submitted it. Outside a worker this does nothing.
    """
    if _to_parent is not None:
        send(_to_parent, ("alive", (min(seconds, _latest - time.monotonic()), note)))


@contextlib.contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """The task is stopped if this block takes longer, whatever its heartbeats ask for."""
    global _latest
    _latest = time.monotonic() + seconds
    heartbeat(seconds)
    try:
        yield
    finally:
        _latest = math.inf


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
    gc.set_threshold(50_000, 20, 20)  # terms are many and live long, so frequent collections find little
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
    for task in receive(parent):
        tasks.put(task)
    os._exit(0)


def _serve(tasks: SimpleQueue[bytes], parent: IO[bytes], preload: list[str]) -> None:
    for module in preload:
        with contextlib.suppress(Exception):  # the task that needs the module reports this
            __import__(module)
    while True:
        task = tasks.get()
        try:
            function, arguments, seconds = pickle.loads(task)
            heartbeat(seconds)
            send(parent, ("done", function(*arguments)))
        except Exception as error:
            send(parent, ("failed", describe_failure(error)))
