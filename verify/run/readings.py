"""The verdict of a check whose formula was not read in just one way, or not read whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.elaborate.claims import Claim
from verify.run.results import ClaimResult

_FAILURES = ("refuted", "undefined", "flawed")


def under_every_reading(
    claims: Sequence[Claim], judge: Callable[[Sequence[Claim]], list[ClaimResult]]
) -> list[ClaimResult]:
    """A claim that fails under its strict reading is judged again under its mild one."""
    results = dict(zip(claims, judge(claims), strict=True))
    milder = {claim: claim.milder for claim in claims if claim.milder and results[claim].verdict in _FAILURES}
    for claim, result in zip(milder, judge(list(milder.values())) if milder else [], strict=True):
        results[claim] = result if result.verdict in _FAILURES else _in_doubt(results[claim], claim.doubt)
    return [_with_its_gap(results[claim]) if claim.is_partial else results[claim] for claim in claims]


def _in_doubt(strict: ClaimResult, doubt: str) -> ClaimResult:
    steps = tuple(step for step in strict.steps if step.verdict == "proved")
    note = f"it fails under one reading, and was not refuted under the other, as {doubt}"
    return replace(strict, verdict="unknown", steps=steps, counterexample=None, notes=(note,))


def _with_its_gap(result: ClaimResult) -> ClaimResult:
    return replace(result, notes=(*result.notes, "only the links that could be read were judged"))
