"""Shares out the time limit among the stages of a check, and lets a claim go on after its worker was lost.

A stage is one call of the prover or the refuter. It is announced before it starts, so that the pool can stop it. The
claim is then begun again with a history, which skips the stage that was lost and the slow ones that found nothing.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from verify.run.pool import Lost
from verify.run.worker import describe_failure, heartbeat

SLOW_SECONDS = 0.05  # a quicker stage is simply run again
RESTART_SECONDS = 1.0  # what a new worker costs the check that lost the old one
MOST_DEATHS = 6  # in one claim; after that, something is wrong with more than one step

Found = TypeVar("Found")


@dataclass(frozen=True)
class Spent:
    """A stage that found nothing."""

    seconds: float
    timed_out: bool = False
    failure: str | None = None


class CutShort(Exception):
    """Raised by a stage that found nothing, if the clock kept it from running to its end."""


History = dict[str, Spent]


def after_loss(history: History, lost: Lost) -> History | None:
    """The history to begin again with, or None if the loss cannot be blamed on one stage."""
    deaths = sum(bool(spent.failure) and not spent.timed_out for spent in history.values())
    if not lost.notes or lost.notes[-1][1] is not None or deaths >= MOST_DEATHS:
        return None
    blamed = Spent(lost.silent_seconds + RESTART_SECONDS, lost.timed_out, lost.reason)
    return {**history, **{stage: spent for stage, spent in lost.notes if spent}, lost.notes[-1][0]: blamed}


class Budget:
    def __init__(self, seconds: float, history: History) -> None:
        self.total = seconds
        self.left = seconds
        self._history = history

    def apart(self, seconds: float) -> Budget:
        """Time that does not come out of this budget."""
        return Budget(seconds, self._history)

    def run(self, stage: str, seconds: float, work: Callable[[float], Found | None]) -> Found | Spent:
        """What `work` finds within `seconds`, or within what is left if that is less."""
        outcome: Found | Spent
        if stage in self._history:
            outcome = self._history[stage]
            self.left -= outcome.seconds
            return outcome
        seconds = min(seconds, self.left)
        if seconds <= 0:
            return Spent(0.0, timed_out=True)
        heartbeat(seconds, (stage, None))
        started, found, failure, cut_short = time.monotonic(), None, None, False
        try:
            found = work(seconds)
        except CutShort:
            cut_short = True
        except Exception as error:
            failure = describe_failure(error)
        elapsed = time.monotonic() - started
        self.left -= elapsed
        # Searches stop a little short of their limit.
        outcome = Spent(elapsed, cut_short or elapsed > 0.9 * seconds, failure) if found is None else found
        if elapsed > SLOW_SECONDS:
            heartbeat(self.total, (stage, outcome) if found is None else None)
        return outcome
