"""What the cache keeps of a proof step by step, so that an edit costs only the steps that it changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.language.tree.claims import Claim
from verify.language.tree.obligations import obligations
from verify.prove import Archive
from verify.run.cache import Cache
from verify.run.packing import fingerprint
from verify.run.results import StepResult
from verify.run.trial import Trial

FEWEST_STEPS = 3  # with fewer, the cache's result for the whole claim does as well


def goes_step_by_step(claim: Claim) -> bool:
    return len(obligations(claim)) >= FEWEST_STEPS


class Journal:
    def __init__(self, claim: Claim, cache: Cache | None) -> None:
        self._cache = cache if goes_step_by_step(claim) else None
        self._key = repr(("proofs", claim.span.file, claim.name))

    def proofs(self) -> str:
        return (self._cache and self._cache.read(self._key)) or ""

    def keep_proofs(self, archive: Archive) -> None:
        if self._cache and archive.has_news:
            self._cache.write(self._key, archive.for_the_cache())

    def settled(self, trial: Trial, settle: Callable[[], StepResult]) -> StepResult:
        """The result of `settle`, unless it has failed on this very check before."""
        cache, budget = self._cache, trial.ample
        if cache is None:
            return settle()
        digest = budget.run(f"{trial.name}: digest", budget.total, lambda _: trial.prover.digest(trial.check))
        if not isinstance(digest, str):
            return settle()
        # The refuter reads the author's terms, not the kernel's. Their fingerprint is slow, and seldom needed.
        exactly = partial(fingerprint, trial.check)
        if cache.read(mark := f"failed {digest}"):
            key, spans = exactly()
            if known := cache.read(f"{mark} {key}", spans):
                return known
        result = settle()
        if result.verdict != "proved" and not budget.ledger.was_disturbed:
            key, spans = exactly()
            cache.write(f"{mark} {key}", result, spans)
            cache.write(mark, True)
        return result
