"""Gets each claim judged: from the cache, or by a worker, and by another where that one is lost."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from verify.documents.source import Span
from verify.language.tree.claims import Claim
from verify.run.options import Options, Progress
from verify.run.results import ClaimResult
from verify.run.store.cache import cache_for
from verify.run.store.lock import Locks
from verify.run.trials.stages import History, after_loss
from verify.run.workers.packing import fingerprint, packed
from verify.run.workers.pool import Lost, Pool, Task
from verify.run.workers.stack import deep
from verify.run.workers.worker import describe_failure

JUDGE = "verify.run.verdicts.claim:judge"


class Dispatcher:
    """A result for each claim, which takes the claims that it cites as true. The pool is its alone until `results`."""

    def __init__(self, options: Options, pool: Pool) -> None:
        self._options, self._pool, self._cache, self._locks = options, pool, cache_for(options), Locks()
        self._results: dict[Claim, ClaimResult | None] = {}
        self._running: dict[Task, tuple[Claim, History]] = {}
        self._fingerprints: dict[Claim, tuple[str, list[Span]]] = {}
        self._distrusted: set[Claim] = set()  # whose certificates may have hung a worker

    def begin(self, claims: Iterable[Claim]) -> None:
        """Sets the workers going, and does not wait for them. It needs a deep stack."""
        for claim in [claim for claim in claims if claim not in self._results]:
            try:
                self._results[claim] = self._cached(claim)
                if self._results[claim] is None:
                    self._submit(claim, {})
            except RecursionError as error:
                self._results[claim] = _unknown(claim, Lost(describe_failure(error)))
            self._pool.keep_busy()

    def results(self, claims: Iterable[Claim], progress: Progress | None = None) -> dict[Claim, ClaimResult]:
        claims = list(claims)

        def tell() -> None:
            if progress and self._running:
                done = max(len(claims) - len(self._running), 0)
                progress(done, len(claims), next(iter(self._running.values()))[0].name)

        deep(self.begin, claims)
        tell()
        for task, outcome in self._pool.finished():
            self._take(*self._running.pop(task), outcome)
            tell()
        return {claim: cast(ClaimResult, self._results[claim]) for claim in claims}

    def _certificates(self, claim: Claim) -> str:
        return "" if self._options.search or claim in self._distrusted else self._locks.certificates(claim)

    def _cached(self, claim: Claim) -> ClaimResult | None:
        if self._cache is None:
            return None
        key, spans = fingerprint(claim)
        self._fingerprints[claim] = key + self._certificates(claim), spans
        return self._cache.read(*self._fingerprints[claim])

    def _submit(self, claim: Claim, history: History) -> None:
        call = packed(JUDGE, claim, self._options, history, self._certificates(claim), self._cache)
        self._running[self._pool.submit(call)] = (claim, history)

    def _take(self, claim: Claim, history: History, outcome: ClaimResult | Lost) -> None:
        if not isinstance(outcome, Lost):
            self._results[claim] = result = replace(outcome, disturbed=outcome.disturbed or claim in self._distrusted)
            if self._cache and not result.disturbed:
                key, spans = self._fingerprints[claim]
                self._cache.write(key, replace(result, cached=True), spans)
        elif outcome.timed_out and self._certificates(claim):
            self._distrusted.add(claim)
            self._submit(claim, {})
        elif resumed := after_loss(history, outcome):
            self._submit(claim, resumed)
        else:
            self._results[claim] = _unknown(claim, outcome)


def _unknown(claim: Claim, lost: Lost) -> ClaimResult:
    note = f"the check did not finish: {lost.reason}"
    return ClaimResult(claim.name, claim.kind, claim.span, "unknown", notes=(note,), disturbed=True)
