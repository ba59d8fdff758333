"""One check, put to the refuter and the prover in turn until one of them settles it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from verify import prove, refute
from verify.elaborate.claims import Need, Obligation
from verify.run.budget import Budget, Spent
from verify.run.results import StepVerdict

QUICK_SEARCH, QUICK_PROOF = 0.3, 0.3  # of the time limit; quick efforts seldom come near it
SEARCH_SHARE = 1 / 4  # of what is left after them: a counterexample is found early or not at all
PROOF_SHARE = 0.75  # of the rest, which leaves the deep search enough for a few sizes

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
        self.failures: list[str] = []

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
        def work(seconds: float) -> refute.Counterexample | None:
            if isinstance(self.check, Need):
                return refute.break_need(self.check, seconds, effort, prove.holds)
            return refute.refute(self.check.allowed, self.check.statement, seconds, effort, prove.holds)

        if self.verdict == "unknown":
            self.searched = True
            self.counterexample = self.stage(f"{effort} search for a counterexample", seconds, work)

    def prove(self, effort: prove.Effort, seconds: float) -> None:
        def work(seconds: float) -> bool | None:
            self.attempt = self.prover.attempt(self.check, seconds, effort)
            self.timed_out |= self.attempt.timed_out
            return self.attempt.proved or None

        if self.verdict == "unknown":
            self.stage(f"{effort} search for a proof", seconds, work)

    def stage(self, stage: str, seconds: float, work: Callable[[float], Found | None]) -> Found | None:
        """Runs `work` on this check's budget, and keeps what went wrong with it for the report."""
        outcome = self.budget.run(f"{self.name}: {stage}", seconds, work)
        if not isinstance(outcome, Spent):
            return outcome
        self.timed_out |= outcome.timed_out
        if outcome.failure:
            self.failures.append(f"the {stage} did not finish: {outcome.failure}")
        return None
