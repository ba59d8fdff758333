"""What the cache keeps of a proof step by step, so that an edit costs only the steps that it changes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.language.tree.claims import Claim
from verify.language.tree.obligations import obligations
from verify.prove import Archive
from verify.run.results import StepResult
from verify.run.store.cache import Cache
from verify.run.trials.trial import Trial
from verify.run.workers.packing import fingerprint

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
        cache = self._cache
        digest = cache and trial.on_top("digest", lambda _: trial.prover.digest(trial.check), failures=[])
        if not cache or not digest:
            return settle()
        # The refuter reads the author's terms, not the kernel's. Their fingerprint is slow, and seldom needed.
        exactly = partial(fingerprint, trial.check)
        if cache.read(mark := f"failed {digest}"):
            key, spans = exactly()
            if known := cache.read(f"{mark} {key}", spans):
                return known
        result = settle()
        if result.verdict != "proved" and not trial.limit.ledger.was_disturbed:
            key, spans = exactly()
            cache.write(f"{mark} {key}", result, spans)
            cache.write(mark, True)
        return result
