"""Gets each claim judged: from the cache, or by a worker, and by another where that one is lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import cast

from verify.documents.source import Span
from verify.language.tree.claims import Claim
from verify.language.tree.obligations import cited
from verify.run.options import Options, Progress
from verify.run.results import ClaimResult, Statement, StepResult
from verify.run.store.cache import cache_for
from verify.run.store.lock import Locks
from verify.run.trials.stages import History, after_loss
from verify.run.workers.packing import fingerprint, packed
from verify.run.workers.pool import Lost, Pool, Task
from verify.run.workers.stack import deep
from verify.run.workers.worker import describe_failure, tell

JUDGE = "verify.run.verdicts.claim:judge"


class Dispatcher:
    """A result for each claim, which takes the claims that it cites as true. The pool is its alone until `results`."""

    def __init__(self, options: Options, pool: Pool) -> None:
        self._options, self._pool, self._cache, self._locks = options, pool, cache_for(options), Locks()
        self._results: dict[Claim, ClaimResult | None] = {}
        self._running: dict[Task, tuple[Claim, History]] = {}
        self._fingerprints: dict[Claim, tuple[str, list[Span]]] = {}
        self._distrusted: set[Claim] = set()  # whose certificates may have hung a worker
        self._twins: dict[str, list[Claim]] = {}  # by the key of a claim that is under way, those that wait for it
        self.on_step: Callable[[Claim, StepResult], object] | None = None  # hears of steps before their claim is done

    def begin(self, claims: Iterable[Claim]) -> None:
        """Sets the workers going, and does not wait for them. It needs a deep stack."""
        for claim in [claim for claim in claims if claim not in self._results]:
            try:
                self._results[claim] = (known := self._cached(claim)) and _as_named_now(known, claim)
                if self._results[claim] is None and not self._waits_for_a_twin(claim):
                    self._submit(claim, {})
            except RecursionError as error:
                self._results[claim] = _unknown(claim, Lost(describe_failure(error)))
            self._pool.keep_busy()

    def results(self, claims: Iterable[Claim], progress: Progress | None = None) -> dict[Claim, ClaimResult]:
        claims = list(claims)

        def show_progress() -> None:
            if progress and self._running:
                done = max(len(claims) - len(self._running), 0)
                progress(done, len(claims), next(iter(self._running.values()))[0].name)

        deep(self.begin, claims)
        show_progress()
        for task, outcome in self._pool.finished():
            self.take(task, outcome)
            show_progress()
        return {claim: cast(ClaimResult, self._results[claim]) for claim in claims}

    def result_so_far(self, claim: Claim) -> ClaimResult | None:
        return self._results.get(claim)

    def take(self, task: Task, outcome: ClaimResult | Lost) -> None:
        """The end of a task of the pool. Another's is passed over."""
        if task not in self._running:
            return
        claim, history = self._running.pop(task)
        self._take(claim, history, outcome)
        if self._cache and self._results[claim] and (twins := self._twins.pop(self._fingerprints[claim][0], None)):
            for twin in twins:
                del self._results[twin]
            deep(self.begin, twins)

    def _waits_for_a_twin(self, claim: Claim) -> bool:
        """One that says the same is under way, so the cache will soon have the result."""
        if self._cache is None:
            return False
        key = self._fingerprints[claim][0]
        if is_second := key in self._twins:
            self._twins[key].append(claim)
        self._twins.setdefault(key, [])
        return is_second

    def _certificates(self, claim: Claim) -> str:
        return "" if self._options.search or claim in self._distrusted else self._locks.certificates(claim)

    def _cached(self, claim: Claim) -> ClaimResult | None:
        if self._cache is None:
            return None
        key, spans = fingerprint(claim)
        self._fingerprints[claim] = key + self._certificates(claim), spans
        return self._cache.read(*self._fingerprints[claim])

    def _submit(self, claim: Claim, history: History) -> None:
        told, listener = ([tell], partial(self.on_step, claim)) if self.on_step else ([], id)
        call = packed(JUDGE, claim, self._options, history, self._certificates(claim), self._cache, *told)
        self._running[self._pool.submit(call, listener=listener)] = (claim, history)

    def _take(self, claim: Claim, history: History, outcome: ClaimResult | Lost) -> None:
        if not isinstance(outcome, Lost):
            result = replace(outcome, disturbed=outcome.disturbed or claim in self._distrusted)
            self._results[claim] = _as_named_now(result, claim)  # a failed step may come from the journal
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


def _as_named_now(result: ClaimResult, claim: Claim) -> ClaimResult:
    """A fingerprint leaves out the names that go by lines."""
    if result.name != claim.name:
        result = replace(result, name=claim.name, statement=result.statement.replace(result.name, claim.name, 1))
    if not any(step.cites for step in result.steps) and not result.rests_on:
        return result
    names = {each.span: each.name for each in cited(claim) if each.is_check or each.is_printed}

    def named(sources: tuple[Statement, ...]) -> tuple[Statement, ...]:
        return tuple(replace(each, label=names.get(each.span, each.label)) for each in sources)

    steps = tuple(replace(step, cites=named(step.cites), facts=named(step.facts)) for step in result.steps)
    return replace(result, rests_on=named(result.rests_on), steps=steps) if names else result


def _unknown(claim: Claim, lost: Lost) -> ClaimResult:
    note = f"the check did not finish: {lost.reason}"
    return ClaimResult(claim.name, claim.kind, claim.span, "unknown", notes=(note,), disturbed=True)
