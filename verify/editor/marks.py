"""What stands beside the text: a verdict at each step and claim, with the words of `verify check` where it fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.documents.source import Span
from verify.editor.buffers import Edit
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim
from verify.language.tree.obligations import obligations
from verify.report import diagnostics
from verify.report.diagnostics import Diagnostic
from verify.run.results import ClaimResult, Error, StepResult, overlap

PENDING = "pending"


class Mark(NamedTuple):
    span: Span
    verdict: str  # or PENDING
    passes: bool = False
    is_of_a_claim: bool = False


class Problem(NamedTuple):
    diagnostic: Diagnostic
    claim_line: int | None = None  # None for an error

    def after(self, edit: Edit) -> Problem | None:
        span = edit.moved(self.diagnostic.span)
        line = self.claim_line and edit.line_after(self.claim_line)
        return Problem(replace(self.diagnostic, span=span), line) if span else None


@dataclass(frozen=True)
class Findings:
    """Of one file and all that it reads, so far."""

    modules: Sequence[Module]
    results: Mapping[Claim, ClaimResult]
    steps: Mapping[Span, Sequence[StepResult]]  # of claims that have no result yet, by the claim's place

    @property
    def claims(self) -> list[Claim]:
        return list(dict.fromkeys(claim for module in self.modules for claim in module.claims))

    def problems(self) -> Iterator[Problem]:
        for error in (error for module in self.modules for error in module.errors):
            yield Problem(diagnostics.of_error(Error(error.span, error.message)))
        for claim, result, steps in self._each():
            if result:
                yield from (Problem(each, claim.span.line) for each in diagnostics.of_claim(result))
            else:
                so_far = ClaimResult(claim.name, claim.kind, claim.span, "unknown")
                failed = (step for step in steps if step.verdict != "proved")
                yield from (Problem(diagnostics.of_step(so_far, step), claim.span.line) for step in failed)

    def marks(self) -> list[Mark]:
        """A file that is read twice has two claims in one place. The worse mark stands."""
        failed = {result.span for result in self.results.values() if not result.passes()}
        found: dict[tuple[Span, bool], Mark] = {}
        for claim, result, steps in self._each():
            for mark in _of_a_result(result, failed) if result else _under_way(claim, steps):
                other = found.setdefault((mark.span, mark.is_of_a_claim), mark)
                found[mark.span, mark.is_of_a_claim] = min(other, mark, key=_rank)
        return list(found.values())

    def _each(self) -> Iterator[tuple[Claim, ClaimResult | None, Sequence[StepResult]]]:
        claims = self.claims
        readings = Counter(claim.span for claim in claims)
        for claim in claims:
            yield claim, self.results.get(claim), self.steps.get(claim.span, ()) if readings[claim.span] == 1 else ()


def _rank(mark: Mark) -> tuple[bool, bool, bool]:
    return mark.passes, mark.verdict == PENDING, mark.verdict in ("unknown", "proved")


def _head(span: Span) -> Span:
    return replace(span, end_line=span.line, end_column=span.column)


def _of_a_result(result: ClaimResult, failed: Collection[Span]) -> Iterator[Mark]:
    yield Mark(_head(result.span), result.verdict, result.passes(), is_of_a_claim=True)
    open_needs = [step.span for step in result.steps if step.role == "need" and step.verdict != "proved"]

    def would_mislead(step: StepResult) -> bool:
        """It follows from what stands before it, but its tick would be taken to say more."""
        return (
            result.verdict == "vacuous"
            or (step.role == "qed" and not result.passes())
            or any(source.span in failed for source in step.cites)
            or any(overlap(need, step.span) for need in open_needs)
        )

    for step in (step for step in result.steps if step.role != "claim"):
        if step.verdict != "proved" or not would_mislead(step):
            yield Mark(step.span, step.verdict, step.verdict == "proved")


def _under_way(claim: Claim, steps: Iterable[StepResult]) -> Iterator[Mark]:
    yield Mark(_head(claim.span), PENDING, is_of_a_claim=True)
    heard = {(step.role, step.span): step.verdict for step in steps}
    for step in (step for step in obligations(claim) if step.role != "qed"):
        verdict = heard.get((step.role, step.span), PENDING)
        yield Mark(step.span, verdict, verdict == "proved")
