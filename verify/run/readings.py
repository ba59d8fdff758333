"""The verdict of a check whose formula was not read in just one way, not read whole, or read as saying nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from verify.language.tree.claims import Claim
from verify.run.results import ClaimResult

_FAILURES = ("refuted", "undefined", "flawed")
_BOTH = "this formula has two readings and fails under both. The one that asks for less is shown"
_EMPTY = "a condition in this formula never holds as it was read, so nothing is checked: write `or` between cases"
_PARTIAL = "only the links that could be read were judged"


def under_every_reading(
    claims: Sequence[Claim], judge: Callable[[Sequence[Claim]], list[ClaimResult]]
) -> list[ClaimResult]:
    """A claim that fails under its strict reading is judged again under its mild one."""
    results = dict(zip(claims, judge(claims), strict=True))
    milder = {claim: claim.milder for claim in claims if claim.milder and results[claim].verdict in _FAILURES}
    for claim, result in zip(milder, judge(list(milder.values())) if milder else [], strict=True):
        fails_both = result.verdict in _FAILURES
        results[claim] = _with_a_note(result, _BOTH) if fails_both else _in_doubt(results[claim], claim.doubt)
    return [_with_a_note(results[claim], _PARTIAL) if claim.is_partial else results[claim] for claim in claims]


def unless_empty(
    claims: Sequence[Claim], results: Sequence[ClaimResult], judge: Callable[[Sequence[Claim]], list[ClaimResult]]
) -> list[ClaimResult]:
    """Under a condition that never holds, anything is proved. Most likely the condition was misread."""
    pairs = list(zip(claims, results, strict=True))
    asked = [each for claim, result in pairs if result.verdict == "proved" for each in claim.impossible]
    empty = {
        each for each, result in zip(asked, judge(asked) if asked else [], strict=True) if result.verdict == "proved"
    }
    return [
        result if empty.isdisjoint(claim.impossible) else replace(result, verdict="unknown", steps=(), notes=(_EMPTY,))
        for claim, result in pairs
    ]


def _in_doubt(strict: ClaimResult, doubt: str) -> ClaimResult:
    steps = tuple(step for step in strict.steps if step.verdict == "proved")
    note = f"it fails under one reading, and was not refuted under the other, as {doubt}"
    return replace(strict, verdict="unknown", steps=steps, counterexample=None, notes=(note,))


def _with_a_note(result: ClaimResult, note: str) -> ClaimResult:
    return replace(result, notes=(*result.notes, note))
