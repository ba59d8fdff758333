"""One check, put to the refuter and the prover in turn until one of them settles it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from verify import prove, refute
from verify.elaborate.claims import Need, Obligation
from verify.elaborate.tree import Expr
from verify.processor_time import with_processor_time
from verify.run.budget import Budget, CutShort, Spent
from verify.run.results import StepVerdict

QUICK_SEARCH, QUICK_PROOF = 0.3, 0.3  # of the time limit; quick efforts seldom come near it
SEARCH_SHARE = 1 / 4  # of what is left after them: a counterexample is found early or not at all
PROOF_SHARE = 0.75  # of the rest, which leaves the deep search enough for a few sizes
GLANCE_SECONDS = 1.0

Found = TypeVar("Found")


class Trial:
    def __init__(self, name: str, check: Need | Obligation, prover: prove.Prover, budget: Budget) -> None:
        self.name = name
        self.check = check
        self.prover = prover
        self.budget = budget
        self.counterexample: refute.Counterexample | None = None
        self.attempt: prove.Attempt | None = None  # the latest
        self.searched = False
        self.timed_out = False
        self.cut_short = False  # the latest search for a proof did not run to its end
        self.failures: list[str] = []
        self.unfinished: str | None = None  # why a search that had to run to its end did not

    @property
    def verdict(self) -> StepVerdict:
        if self.counterexample:
            return self.counterexample.verdict
        return "proved" if self.attempt and self.attempt.proved else "unknown"

    def quick(self) -> None:
        self.search("quick", QUICK_SEARCH * self.budget.total)
        self.prove("quick", QUICK_PROOF * self.budget.total)

    def full(self, seconds: float, search_share: float = SEARCH_SHARE) -> None:
        """Spends up to `seconds`. Most statements are true, so the deep search waits until the prover has given up."""
        reserved = self.budget.left - seconds
        self.search("full", search_share * seconds)
        self.prove("full", (1 - search_share) * PROOF_SHARE * (self.budget.left - reserved))
        self.search("deep", self.budget.left - reserved)

    def search(self, effort: refute.Effort, seconds: float) -> None:
        if self.verdict == "unknown":
            self.searched = True
            work = partial(self._counterexample, effort, prove.holds)
            self.counterexample = self.stage(f"{effort} search for a counterexample", seconds, work)

    def search_to_the_end(self, seconds: float) -> None:
        if self.verdict == "unknown":
            self.searched = True
            work = partial(self._counterexample, "full", _holds_at_a_glance)
            self.counterexample = self.to_the_end("search for a counterexample", seconds, work)

    def _counterexample(
        self, effort: refute.Effort, holds: refute.Prove, seconds: float
    ) -> refute.Counterexample | None:
        attempt = refute.attempt(self.check, seconds, effort, holds)
        if attempt.timed_out:
            raise CutShort
        return attempt.counterexample

    def prove(self, effort: prove.Effort, seconds: float) -> None:
        def work(seconds: float) -> bool | None:
            self.attempt = self.prover.attempt(self.check, seconds, effort)
            if self.attempt.timed_out:
                raise CutShort
            return self.attempt.proved or None

        if self.verdict == "unknown":
            outcome = self._run(f"{effort} search for a proof", seconds, work)
            self.cut_short = isinstance(outcome, Spent) and bool(outcome.timed_out or outcome.failure)

    def stage(self, stage: str, seconds: float, work: Callable[[float], Found | None]) -> Found | None:
        """Runs `work` on this check's budget, and keeps what went wrong with it for the report."""
        outcome = self._run(stage, seconds, work)
        return None if isinstance(outcome, Spent) else outcome

    def _run(self, stage: str, seconds: float, work: Callable[[float], Found | None]) -> Found | Spent:
        outcome = self.budget.run(f"{self.name}: {stage}", seconds, work)
        if isinstance(outcome, Spent):
            self.timed_out |= outcome.timed_out
            if outcome.failure:
                self.failures.append(f"the {stage} did not finish: {outcome.failure}")
        return outcome

    def to_the_end(self, stage: str, seconds: float, work: Callable[[float], Found | None]) -> Found | None:
        """Runs a search whose finding nothing would let a claim pass, in time of its own. See `unfinished`."""
        for name in (stage, f"{stage}, again"):  # z3 now and then crashes, and seldom twice
            outcome = self.budget.apart(seconds).run(f"{self.name}: {name}", seconds, work)
            if not isinstance(outcome, Spent):
                return outcome
            if not (outcome.timed_out or outcome.failure):
                return None
            reason = outcome.failure or "time ran out"
            if outcome.timed_out:
                self.timed_out = True
                break
        self.unfinished = f"the {stage} did not finish: {reason}"
        return None


def _holds_at_a_glance(statement: Expr, seconds: float) -> bool | None:
    """Most values that evaluation cannot judge are no counterexample, and the prover would toil at them for ever."""
    proved, cut_short = with_processor_time(GLANCE_SECONDS, seconds, partial(prove.holds, statement))
    return None if cut_short else bool(proved)
