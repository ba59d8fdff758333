"""z3's count of its own work, and a watchdog for the little that it does not count.

The watchdog goes by processor time, which other programs do not eat into, and it lies far above what the count allows.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

LEAST_SECONDS = 2.0
SECONDS_FOR_A_UNIT = 2e-5
MOST_SECONDS = 15.0
POLL_SECONDS = 0.1


class Session:
    """A context of z3's. Its heuristics depend on all that one has seen, so most queries get their own."""

    def __init__(self) -> None:
        import z3

        self.context = z3.Context()
        self.units = 0  # that z3 counted in the latest block
        self.was_stopped = False  # it is then of no further use
        self._meter = z3.Tactic("skip", self.context).solver()
        self._counted = 0

    @contextmanager
    def watched(self, units: int) -> Iterator[Any]:
        """Gives the context, for a query of at most so many units."""
        _start_watchdog()
        with _lock:
            _deadlines[self] = time.process_time() + min(LEAST_SECONDS + units * SECONDS_FOR_A_UNIT, MOST_SECONDS)
        try:
            yield self.context
        finally:
            with _lock:
                del _deadlines[self]
        before, self._counted = self._counted, 0 if self.was_stopped else self._count()
        self.units = units if self.was_stopped else min((self._counted - before) % 2**32, units)

    def _count(self) -> int:
        statistics = self._meter.statistics()
        return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118


_deadlines: dict[Session, float] = {}
_lock = threading.Lock()


@cache
def _start_watchdog() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(POLL_SECONDS)
        with _lock:
            for session in [each for each, deadline in _deadlines.items() if time.process_time() > deadline]:
                session.was_stopped = True
                session.context.interrupt()
