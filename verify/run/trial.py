"""One check, put to the prover and the refuter in turn until one of them settles it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from verify import prove, refute
from verify.fuel import Fuel
from verify.language.tree.claims import Need, Obligation
from verify.language.tree.expressions import Expr
from verify.run.budget import Budget, Spent
from verify.run.options import DEFAULT_TIMEOUT
from verify.run.results import StepVerdict

QUICK_SEARCH, QUICK_PROOF = 0.3, 0.3  # of the limit; quick efforts seldom come near it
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
        self.proof_search: Spent | None = None  # how the latest ended, if it found nothing
        self.counterexample_search: Spent | None = None
        self.failures: list[str] = []
        self.unfinished: str | None = None  # why a search that had to run to its end did not

    @property
    def verdict(self) -> StepVerdict:
        if self.counterexample:
            return self.counterexample.verdict
        return "proved" if self.attempt and self.attempt.proved else "unknown"

    @property
    def ran_out(self) -> bool:
        return any(search and search.ran_out for search in (self.proof_search, self.counterexample_search))

    @property
    def ample(self) -> Budget:
        """For work that a small limit must not cut short, since it is no search or a pass depends on it."""
        return self.budget.apart(max(self.budget.total, DEFAULT_TIMEOUT))

    def replay(self) -> None:
        """Whatever goes wrong here is a miss."""
        if self.verdict == "unknown":
            budget = self.ample
            found = budget.run(f"{self.name}: replay", budget.total, partial(self.prover.replay, self.check))
            self.attempt = found if isinstance(found, prove.Attempt) and found.proved else None

    def quick_search(self) -> None:
        self.search("quick", QUICK_SEARCH * self.budget.total)

    def quick_proof(self) -> None:
        self.prove("quick", QUICK_PROOF * self.budget.total)

    def quick(self) -> None:
        """The evaluator goes first, so that it can object to what the kernel would accept."""
        self.quick_search()
        self.replay()
        self.quick_proof()

    def full(self, seconds: float, search_share: float = SEARCH_SHARE) -> None:
        """Spends up to `seconds`. Most statements are true, so the deep search waits until the prover has given up."""
        reserved = self.budget.left - seconds
        self.search("full", search_share * seconds)
        self.prove("full", (1 - search_share) * PROOF_SHARE * (self.budget.left - reserved))
        self.search("deep", self.budget.left - reserved)

    def search(self, effort: refute.Effort, seconds: float) -> None:
        def work(fuel: Fuel) -> refute.Counterexample | None:
            return refute.attempt(self.check, fuel, effort, prove.holds)

        if self.verdict == "unknown":
            self._note_search(self._run(f"{effort} search for a counterexample", seconds, work))

    def search_to_the_end(self) -> None:
        def work(fuel: Fuel) -> refute.Counterexample | None:
            return refute.attempt(self.check, fuel, "full", _holds_at_a_glance)

        if self.verdict == "unknown":
            self._note_search(self.to_the_end("search for a counterexample", work) or Spent())

    def _note_search(self, outcome: refute.Counterexample | Spent) -> None:
        if isinstance(outcome, Spent):
            self.counterexample_search = outcome
        else:
            self.counterexample = outcome

    def prove(self, effort: prove.Effort, seconds: float) -> None:
        def work(fuel: Fuel) -> bool | None:
            self.attempt = self.prover.attempt(self.check, fuel, effort)
            return self.attempt.proved or None

        if self.verdict == "unknown":
            outcome = self._run(f"{effort} search for a proof", seconds, work)
            self.proof_search = outcome if isinstance(outcome, Spent) else None

    def stage(self, stage: str, seconds: float, work: Callable[[Fuel], Found | None]) -> Found | None:
        """Runs `work` on this check's budget, and keeps what went wrong with it for the report."""
        outcome = self._run(stage, seconds, work)
        return None if isinstance(outcome, Spent) else outcome

    def apart(self, stage: str, seconds: float, work: Callable[[Fuel], Found | None]) -> Found | None:
        """The same, on top of the budget."""
        outcome = self._run(stage, seconds, work, self.budget.apart(seconds))
        return None if isinstance(outcome, Spent) else outcome

    def _run(
        self, stage: str, seconds: float, work: Callable[[Fuel], Found | None], budget: Budget | None = None
    ) -> Found | Spent:
        outcome = (budget or self.budget).run(f"{self.name}: {stage}", seconds, work)
        if isinstance(outcome, Spent) and outcome.failure:
            self.failures.append(f"the {stage} did not finish: {outcome.failure}")
        return outcome

    def to_the_end(self, stage: str, work: Callable[[Fuel], Found | None]) -> Found | None:
        """Runs a search whose finding nothing would let a claim pass. The end of its fuel is its end."""
        budget = self.ample
        outcome = budget.run(f"{self.name}: {stage}", budget.total, work)
        if not isinstance(outcome, Spent):
            return outcome
        if outcome.failure:
            self.unfinished = f"the {stage} did not finish: {outcome.failure}"
        return None


def _holds_at_a_glance(statement: Expr, fuel: Fuel) -> bool:
    """Most values that evaluation cannot judge are no counterexample, and the prover would toil at them for ever."""
    with fuel.lent(GLANCE_SECONDS) as glance:
        return prove.holds(statement, glance)
