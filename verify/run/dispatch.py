"""Gets each claim judged: from the cache, or by a worker, and by another where that one is lost."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from verify.elaborate.claims import Claim
from verify.elaborate.walk import cited
from verify.run.budget import History, after_loss
from verify.run.cache import Cache
from verify.run.lock import Locks
from verify.run.options import Options
from verify.run.packing import fingerprint, pack, unpack_and_call
from verify.run.pool import Lost, Pool, Task
from verify.run.results import ClaimResult
from verify.run.stack import deep
from verify.run.worker import describe_failure

JUDGE = "verify.run.verdict:judge"


def judge_all(
    claims: Sequence[Claim],
    options: Options,
    pool: Pool,
    cache: Cache | None,
    progress: Callable[[int, int, str], None] | None,
) -> list[ClaimResult]:
    """A result for each claim, in order, which takes the claims that it cites as true."""
    results: dict[Claim, ClaimResult] = {}
    running: dict[Task, tuple[Claim, History]] = {}
    fingerprints, locks, distrusted = {}, Locks(), set[Claim]()

    def certificates(claim: Claim) -> str:
        return "" if options.search or claim in distrusted else locks.certificates(claim)

    def submit(claim: Claim, history: History) -> None:
        call = pack(JUDGE, claim, options, history, certificates(claim), cache)
        running[pool.submit(unpack_and_call, call)] = (claim, history)

    def begin() -> None:
        for claim in claims:
            try:
                if cache:
                    key, spans = fingerprint(claim)
                    fingerprints[claim] = key + certificates(claim), spans
                    if known := cache.read(*fingerprints[claim]):
                        results[claim] = known
                        continue
                submit(claim, {})
            except RecursionError as error:
                results[claim] = _unknown(claim, Lost(describe_failure(error)))

    def tell() -> None:
        if progress and running:
            progress(len(results), len(claims), next(iter(running.values()))[0].name)

    deep(begin)
    tell()
    for task, outcome in pool.finished():
        claim, history = running.pop(task)
        if not isinstance(outcome, Lost):
            results[claim] = outcome = replace(outcome, disturbed=True) if claim in distrusted else outcome
            if cache and not outcome.disturbed:
                key, spans = fingerprints[claim]
                cache.write(key, replace(outcome, cached=True), spans)
        elif outcome.timed_out and certificates(claim):  # they may be what hung
            distrusted.add(claim)
            deep(submit, claim, {})
        elif resumed := after_loss(history, outcome):
            deep(submit, claim, resumed)
        else:
            results[claim] = _unknown(claim, outcome)
        tell()
    return [results[claim] for claim in claims]


def with_their_cited(claims: Iterable[Claim]) -> set[Claim]:
    found, waiting = set(), list(claims)
    while waiting:
        if (claim := waiting.pop()) not in found:
            found.add(claim)
            waiting += [source for source in cited(claim) if not source.in_prelude]
    return found


def _unknown(claim: Claim, lost: Lost) -> ClaimResult:
    note = f"the check did not finish: {lost.reason}"
    return ClaimResult(claim.name, claim.kind, claim.span, "unknown", notes=(note,), disturbed=True)
