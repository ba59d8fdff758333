"""Room for deep recursion: terms are trees, and everything that reads them recurses."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeVar

RECURSION_LIMIT = 30_000
STACK_BYTES = 255 * 2**20  # Windows refuses 256 MB

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_this_thread = threading.local()


def deep(function: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
    """Calls `function` on a stack so large that Python's recursion limit is met before the stack's end."""
    if getattr(_this_thread, "is_deep", False):  # a second such stack would count against a worker's memory
        return function(*args, **kwargs)
    outcome: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

    def call() -> None:
        _this_thread.is_deep = True
        try:
            outcome.put((function(*args, **kwargs), None))
        except BaseException as error:
            outcome.put((None, error))

    limit, size = sys.getrecursionlimit(), threading.stack_size(STACK_BYTES)
    sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
    try:
        threading.Thread(target=call, daemon=True).start()
        threading.stack_size(size)
        value, error = outcome.get()
    finally:
        sys.setrecursionlimit(limit)
    if error is not None:
        raise error
    return value
