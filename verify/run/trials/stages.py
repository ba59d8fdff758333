"""Shares out the limit of work among the stages of a check, and lets a claim go on after its worker was lost.

A stage is one call of the prover or the refuter. It is announced before it starts, so that the watchdog or a crash can
be blamed on it. The claim is then begun again with a history, which skips that stage.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from verify.fuel import Fuel
from verify.run.workers.pool import Lost
from verify.run.workers.worker import describe_failure, sign_of_life

MOST_LOSSES = 8  # in one claim; after that, something is wrong with more than one step
STOPPED_QUERY = "z3 did not count its work, and was stopped by the clock"
UNFINISHED = "did not finish"

Found = TypeVar("Found")


@dataclass(frozen=True)
class Outcome(Generic[Found]):
    """Of a stage: what it found, or else how it ended."""

    found: Found | None = None
    ran_out: bool = False
    failure: str | None = None  # what ended it, or a part of it, other than the fuel


def is_of_a_mishap(note: str) -> bool:
    """A hang, a crash or an error, which more work on the step would meet again. One stopped query is none."""
    return UNFINISHED in note and STOPPED_QUERY not in note


History = dict[str, tuple[Lost, ...]]  # by stage


def after_loss(history: History, lost: Lost) -> History | None:
    """The history to begin again with, or None if the loss cannot be blamed on one stage."""
    if not lost.notes or sum(map(len, history.values())) >= MOST_LOSSES:
        return None
    stage = lost.notes[-1]
    return {**history, stage: (*history.get(stage, ()), Lost(lost.reason, lost.timed_out))}


@dataclass
class Ledger:
    """Of one claim."""

    history: History = field(default_factory=dict)
    seconds: float = 0.0  # of counted work
    was_disturbed: bool = False  # by the clock or a crash, so another run might end otherwise


class WorkLimit:
    def __init__(self, seconds: float, ledger: Ledger) -> None:
        self.total = seconds
        self.left = seconds
        self.ledger = ledger

    def apart(self, seconds: float) -> WorkLimit:
        """Work that does not come out of this limit."""
        return WorkLimit(seconds, self.ledger)

    def run(self, stage: str, seconds: float, work: Callable[[Fuel], Found | None]) -> Outcome[Found]:
        """What `work` finds within `seconds`, or within what is left if that is less."""
        losses = self.ledger.history.get(stage, ())
        if len(losses) > 1 or (losses and losses[0].timed_out):  # z3 now and then crashes, and seldom twice
            self.ledger.was_disturbed = True
            self.left = 0 if losses[-1].timed_out else self.left - seconds
            return Outcome(failure=losses[-1].reason)
        if min(seconds, self.left) <= 0:
            return Outcome(ran_out=True)
        sign_of_life(stage)
        fuel, found, failure = Fuel(min(seconds, self.left)), None, None
        try:
            found = work(fuel)
        except Exception as error:
            failure = describe_failure(error)
        self.left -= fuel.seconds_used
        self.ledger.seconds += fuel.seconds_used
        self.ledger.was_disturbed |= fuel.was_stopped or failure is not None
        if found is not None:
            return Outcome(found)
        return Outcome(None, fuel.ran_out, failure or (STOPPED_QUERY if fuel.was_stopped else None))
