"""Room for deep recursion: terms are trees, and everything that reads them recurses."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

RECURSION_LIMIT = 30_000
STACK_BYTES = 255 * 2**20  # Windows refuses 256 MB

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def deep(function: Callable[Parameters, Result], *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
    """Calls `function` on a stack so large that Python's recursion limit is met before the stack's end."""
    outcome: Future[Result] = Future()

    def call() -> None:
        try:
            outcome.set_result(function(*args, **kwargs))
        except BaseException as error:
            outcome.set_exception(error)

    limit, size = sys.getrecursionlimit(), threading.stack_size(STACK_BYTES)
    sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
    try:
        threading.Thread(target=call, daemon=True).start()
        threading.stack_size(size)
        return outcome.result()
    finally:
        sys.setrecursionlimit(limit)
