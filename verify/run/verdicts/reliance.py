"""Settles a claim's verdict by the verdicts of the claims that it rests on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from verify.documents.source import Span
from verify.language.statements.checks import citing
from verify.language.tree.claims import Claim
from verify.language.tree.obligations import cited
from verify.run.results import ClaimResult, Statement, StepResult

MOST_CITED = 8  # of the checks before one that stays open, the nearest

Judged = dict[Claim, ClaimResult]
Judge = Callable[[Iterable[Claim]], Judged]


def with_their_cited(claims: Iterable[Claim]) -> set[Claim]:
    found, waiting = set(), list(claims)
    while waiting:
        if (claim := waiting.pop()) not in found:
            found.add(claim)
            waiting += [source for source in cited(claim) if not source.in_prelude]
    return found


def with_what_they_need(claims: Iterable[Claim], sections: Sequence[Sequence[Claim]]) -> set[Claim]:
    """So that a claim has the same verdict whether it is checked alone or with its file."""
    needed = with_their_cited(claims)
    while True:
        earlier: set[Claim] = set()
        for section in sections:
            earlier.update(section[: max((place for place, each in enumerate(section) if each in needed), default=0)])
        if earlier <= needed:
            return needed
        needed |= with_their_cited(earlier)


def settled(results: Judged) -> Judged:
    """Each claim must come after those that it cites."""
    earlier: dict[tuple[Span, str | None], ClaimResult] = {}
    found = {}
    for claim, result in results.items():
        found[claim] = earlier[result.span, result.name] = settle(result, earlier)
    return found


def with_earlier_checks(sections: Iterable[Sequence[Claim]], results: Judged, judge: Judge) -> Judged:
    """New results for the open checks that follow from those before them. A failed check is never offered."""
    improved: Judged = {}
    for section in sections:
        proved: list[Claim] = []
        for check in filter(results.__contains__, section):
            if results[check].verdict == "unknown" and proved and (hinted := citing(check, proved[-MOST_CITED:])):
                again = judge([hinted])[hinted]
                improved |= {check: again} if again.verdict == "proved" else {}
            if improved.get(check, results[check]).verdict in ("proved", "conditional"):
                proved.append(check)
    return improved


def settle(result: ClaimResult, earlier: Mapping[tuple[Span, str | None], ClaimResult]) -> ClaimResult:
    """`earlier` holds settled results by their span and name. A claim that is not there counts as failed."""

    def fault(source: Statement) -> str | None:
        found = earlier.get((source.span, source.label))
        if found is None:
            return f"it rests on `{source.label}`, which has an error"
        if found.verdict not in ("proved", "conditional"):
            return f"it rests on `{source.label}`, which is {found.verdict}"
        return None

    def settle_step(step: StepResult) -> StepResult:
        faults = tuple(filter(None, (fault(each) for each in dict.fromkeys(step.cites) if each in result.rests_on)))
        return replace(step, verdict="unknown", notes=faults) if faults and step.verdict == "proved" else step

    if not result.rests_on or result.verdict not in ("proved", "refuted", "conditional"):
        return result
    if faults := tuple(filter(None, map(fault, result.rests_on))):
        steps = tuple(map(settle_step, result.steps))
        told = {note for step in steps for note in step.notes}
        notes = (*result.notes, *(fault for fault in faults if fault not in told))
        return replace(result, verdict="unknown", counterexample=None, axioms=(), steps=steps, notes=notes)
    beneath = [result, *[earlier[source.span, source.label] for source in result.rests_on]]
    axioms = tuple(sorted({axiom for each in beneath for axiom in each.axioms}))
    return replace(result, verdict="conditional" if axioms else result.verdict, axioms=axioms)
