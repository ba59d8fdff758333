"""The verdict of a check whose formula was not read in just one way, not read whole, or read as saying nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from verify.language.tree.claims import Caveat, Claim
from verify.run.results import ClaimResult, StepResult
from verify.run.verdicts.reliance import Judge, Judged

_FAILURES = ("refuted", "undefined", "flawed")
_BOTH = "this has two readings and fails under both. The one that asks for less is shown"
_EMPTY = "a condition in this formula never holds as it was read, so nothing is checked: write `or` between cases"
PARTIAL = "only the links that could be read were judged"


def under_every_reading(claims: Iterable[Claim], judge: Judge) -> Judged:
    """A claim that fails under its strict reading is judged again under its mild one."""
    results = judge(claims)
    milder = {mild: claim for claim, result in results.items() if (mild := as_shown(claim, result)) is not claim}
    for mild, result in judge(milder).items():
        claim, fails_both = milder[mild], result.verdict in _FAILURES
        results[claim] = _with_a_note(result, _BOTH) if fails_both else _in_doubt(results[claim], claim.doubt)
    for claim, result in results.items():
        if result.verdict in _FAILURES and (caveats := as_shown(claim, result).caveats):
            results[claim] = _under_caveats(result, caveats)
        elif result.verdict == "unknown" and claim.is_printed and claim.doubt and claim not in milder.values():
            results[claim] = _with_a_note(result, f"it was taken in the reading that asks for more, as {claim.doubt}")
    return {claim: _with_a_note(result, PARTIAL) if claim.is_partial else result for claim, result in results.items()}


def as_shown(claim: Claim, result: ClaimResult) -> Claim:
    """A formula with two readings fails only under the milder one, whose steps are then shown."""
    return claim.milder if claim.milder and result.verdict in _FAILURES else claim


def unless_empty(results: Judged, judge: Judge) -> Judged:
    """Under a condition that never holds, anything is proved. Most likely the condition was misread."""
    asked = [each for claim, result in results.items() if result.verdict == "proved" for each in claim.impossible]
    empty = {each for each, result in judge(asked).items() if result.verdict == "proved"}
    return {
        claim: result
        if empty.isdisjoint(claim.impossible)
        else replace(result, verdict="unknown", steps=(), notes=(_EMPTY,))
        for claim, result in results.items()
    }


def _under_caveats(result: ClaimResult, caveats: Sequence[Caveat]) -> ClaimResult:
    """It stays a failure only if no caveat explains it."""
    failed = [step for step in result.steps if step.verdict in _FAILURES]
    whole = [each for each in caveats if not each.steps]
    excuses = [whole or [each for each in caveats if _is_about(each, step)] for step in failed]
    if not (whole or (result.verdict == "flawed" and all(excuses))):
        return result
    notes = [f"it fails as it was read, but {each[0].note}" for each in excuses or [whole]]
    doubted = (
        StepResult(step.role, step.span, step.statement, "unknown", notes=(note,))
        for step, note in zip(failed, notes, strict=False)
    )
    steps = (*(step for step in result.steps if step.verdict not in _FAILURES), *doubted)
    return replace(result, verdict="unknown", steps=steps, counterexample=None, notes=() if failed else (notes[0],))


def _is_about(caveat: Caveat, step: StepResult) -> bool:
    return any(each.file == step.span.file and each.start <= step.span.start <= each.end for each in caveat.steps)


def _in_doubt(strict: ClaimResult, doubt: str) -> ClaimResult:
    steps = tuple(step for step in strict.steps if step.verdict == "proved")
    note = f"it fails under one reading, and was not refuted under the other, as {doubt}"
    return replace(strict, verdict="unknown", steps=steps, counterexample=None, notes=(note,))


def _with_a_note(result: ClaimResult, note: str) -> ClaimResult:
    return replace(result, notes=(*result.notes, note))
