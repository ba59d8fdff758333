"""Settles a claim's verdict by the verdicts of the claims that it rests on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from verify.documents.source import Span
from verify.run.results import ClaimResult, Statement, StepResult


def settle_all(results: Iterable[ClaimResult]) -> list[ClaimResult]:
    """Each claim must come after those that it cites."""
    earlier: dict[tuple[Span, str | None], ClaimResult] = {}
    settled = []
    for result in results:
        settled.append(_settle(result, earlier))
        earlier[result.span, result.name] = settled[-1]
    return settled


def _settle(result: ClaimResult, earlier: Mapping[tuple[Span, str | None], ClaimResult]) -> ClaimResult:
    """`earlier` holds settled results by their span and name. A claim that is not there counts as failed."""

    def fault(cited: Statement) -> str | None:
        found = earlier.get((cited.span, cited.label))
        if found is None:
            return f"it rests on `{cited.label}`, which has an error"
        if found.verdict not in ("proved", "conditional"):
            return f"it rests on `{cited.label}`, which is {found.verdict}"
        return None

    def settle_step(step: StepResult) -> StepResult:
        faults = tuple(filter(None, (fault(cited) for cited in step.cites if cited in result.rests_on)))
        return replace(step, verdict="unknown", notes=faults) if faults and step.verdict == "proved" else step

    if not result.rests_on or result.verdict not in ("proved", "refuted"):
        return result
    if faults := tuple(filter(None, map(fault, result.rests_on))):
        steps = tuple(map(settle_step, result.steps))
        told = {note for step in steps for note in step.notes}
        notes = (*result.notes, *(fault for fault in faults if fault not in told))
        return replace(result, verdict="unknown", counterexample=None, steps=steps, notes=notes)
    axioms = tuple(sorted({axiom for cited in result.rests_on for axiom in earlier[cited.span, cited.label].axioms}))
    return replace(result, verdict="conditional" if axioms else result.verdict, axioms=axioms)
