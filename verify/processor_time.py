"""A limit for work that cannot be counted, such as some of z3's, which the machine's load does not eat into."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

Found = TypeVar("Found")

ENOUGH = 0.5  # of an allowance, which is several times what the work should take
GROWTH = 4


def with_processor_time(
    allowance: float, seconds_left: float, work: Callable[[float], Found | None]
) -> tuple[Found | None, bool]:
    """What `work` finds in `allowance` seconds of a processor, and whether `seconds_left` cut it short of those.

    `work` goes by the clock. If that stops it while it has been kept waiting, it is begun again with longer.
    """
    deadline, seconds = time.monotonic() + seconds_left, allowance
    while (seconds := min(seconds, deadline - time.monotonic())) > 0:
        started, used = time.monotonic(), time.thread_time()
        found = work(seconds)
        was_stopped = found is None and time.monotonic() - started > 0.9 * seconds
        if not was_stopped or (seconds >= allowance and time.thread_time() - used >= ENOUGH * allowance):
            return found, False
        seconds *= GROWTH
    return None, True
