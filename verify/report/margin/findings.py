"""What is known of each link of notes, from the checker's results and a scan's leads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from verify.documents.model import Document, Formula
from verify.documents.source import Span
from verify.report import diagnostics
from verify.report.diagnostics import Detail
from verify.run.results import ClaimResult, Results, StepResult, overlap
from verify.run.verdicts.readings import PARTIAL

# The worst first. A scan gives "suspect" and "holds", which are leads and no verdicts.
Status = Literal[
    "refuted",
    "undefined",
    "vacuous",
    "flawed",
    "error",
    "suspect",
    "unknown",
    "not checked",
    "assumed",
    "holds",
    "conditional",
    "proved",
]
STATUSES: tuple[Status, ...] = get_args(Status)
FAILURES = STATUSES[: STATUSES.index("not checked")]
SUCCESSES = STATUSES[STATUSES.index("holds") :]
MEANINGS: dict[Status, str] = {
    "refuted": "false: there is a counterexample",
    "undefined": "a term has no value for some of the values that are allowed",
    "vacuous": "the assumptions contradict each other",
    "flawed": "a step of its proof is false",
    "error": "marked for checking, but it cannot be read",
    "suspect": "it looks like a slip, for the reason that its note gives. A lead, not a verdict",
    "unknown": "neither proved nor refuted",
    "not checked": "nothing is known of it. Definitions and conditions that have no comment are among these",
    "assumed": "a hypothesis or a definition: taken as given, and not checked",
    "holds": "true as the scan read it, with shapes and assumptions that it guessed. A lead, not a verdict",
    "conditional": "proved only from an axiom, or from a step that is not proved",
    "proved": "proved for all values and sizes, under the stated assumptions",
}


@dataclass(frozen=True)
class Finding:
    span: Span
    status: Status
    message: str = ""  # backticks mark code
    details: tuple[Detail, ...] = ()
    claim: Span | None = None


def worst(findings: Iterable[Finding]) -> Status:
    return min((each.status for each in findings), key=STATUSES.index)


class Findings:
    """`leads` count only in the displays that no comment takes."""

    def __init__(self, results: Results, leads: Iterable[Finding] = ()) -> None:
        self._coverage = {each.span: each.coverage for file in results.files for each in file.displays}
        self._leads = _by_line(leads)
        self._verdicts = _by_line(dict.fromkeys(_of_results(results)))
        self._conclusions = _by_line(_of_conclusions(results))

    def beside(self, document: Document) -> dict[Formula, list[Finding]]:
        """For each formula of the document and its parts. A display has at least one."""
        found: dict[Formula, list[Finding]] = {}
        for part in document.with_its_parts():
            own = {each: self._of(each) for each in part.pieces if isinstance(each, Formula)}
            # The formulas that one use of a macro prints have one place, so it is not known which of them is meant.
            takers = Counter(finding for findings in own.values() for finding in set(findings))
            for formula, findings in own.items():
                sure = [each for each in findings if takers[each] == 1 or each.status not in SUCCESSES]
                found[formula] = sure or [Finding(formula.span, "not checked")] * (formula.kind == "display")
        return found

    def _of(self, formula: Formula) -> list[Finding]:
        place, coverage = formula.place, self._coverage.get(formula.span, "untouched")
        found = _within(place, self._verdicts)
        if formula.kind == "inline":
            return found
        if coverage == "untouched":
            return found or _within(place, self._leads)
        if coverage == "checked":
            found += [replace(each, span=_cut(each.span, place)) for each in _within(place, self._conclusions)]
        elif coverage == "assumed":
            found.append(Finding(formula.span, "assumed"))
        elif not any(each.status == "error" for each in found):
            found.append(Finding(formula.span, "error", "an error keeps this from being read"))
        return found


_Index = dict[tuple[str, int | None, int], list[Finding]]


def _by_line(findings: Iterable[Finding]) -> _Index:
    index: _Index = {}
    for finding in findings:
        for line in range(finding.span.line, finding.span.end_line + 1):
            index.setdefault((finding.span.file, finding.span.cell, line), []).append(finding)
    return index


def _within(place: Span, index: _Index) -> list[Finding]:
    lines = (index.get((place.file, place.cell, line), ()) for line in range(place.line, place.end_line + 1))
    near = dict.fromkeys(each for findings in lines for each in findings)
    return [each for each in near if overlap(each.span, place) or place.start <= each.span.start < place.end]


def _cut(span: Span, place: Span) -> Span:
    (_, line, column), (_, end_line, end_column) = max(span.start, place.start), min(span.end, place.end)
    return Span(span.file, line, column, end_line, end_column, span.cell)


def _of_results(results: Results) -> Iterator[Finding]:
    yield from (Finding(error.span, "error", error.message) for error in results.errors)
    verdicts = {claim.span: claim.verdict for claim in results.claims}
    for claim in results.claims:
        yield from _of_steps(claim, verdicts)


def _of_conclusions(results: Results) -> Iterator[Finding]:
    """Of printed theorems. That of a check is just its links."""
    for claim in results.claims:
        conclusion = claim.conclusion
        if conclusion and not any(_is_a_link(step) and overlap(step.span, conclusion) for step in claim.steps):
            yield Finding(conclusion, claim.verdict, f"the claim `{claim.name}` is {claim.verdict}", claim=claim.span)


def _is_a_link(step: StepResult) -> bool:
    return step.role in ("link", "need")


def _of_steps(claim: ClaimResult, verdicts: Mapping[Span, str]) -> Iterator[Finding]:
    needs = [step.span for step in claim.steps if step.role == "need" and step.verdict != "proved"]
    for step in filter(_is_a_link, claim.steps):
        if step.verdict == "proved" and any(overlap(step.span, need) for need in needs):
            continue  # the kernel's terms all have values, so it may prove a link that is not defined
        if claim.verdict == "vacuous":
            yield Finding(step.span, "vacuous", claim=claim.span)
        elif step.verdict != "proved":
            problem = diagnostics.of_step(claim, step)
            yield Finding(step.span, step.verdict, problem.message, problem.details, claim.span)
        else:
            status, message = _standing(step, claim, verdicts)
            yield Finding(step.span, status, message, (("read as", step.statement),), claim.span)


def _standing(step: StepResult, claim: ClaimResult, verdicts: Mapping[Span, str]) -> tuple[Status, str]:
    """A step is proved from all that stands before it, true or not. By itself in a margin, a tick would say more."""
    failed = [each for each in claim.steps if each.verdict != "proved"]
    if claim.axioms:
        return "conditional", f"its claim rests on {diagnostics.axioms(claim)}"
    if not failed and claim.verdict != "proved" and claim.notes != (PARTIAL,):  # as where one of two readings fails
        return "unknown", f"this step was proved, but its claim is {claim.verdict}"
    if need := next((each for each in failed if each.role == "need" and _is_of_a_hypothesis(each, claim)), None):
        return "unknown", f"what is assumed on line {need.line} is not shown to be defined"
    used, waiting = {step.span}, [step]
    while waiting:
        latest = waiting.pop()
        if cited := next((each for each in latest.cites if verdicts.get(each.span, "proved") != "proved"), None):
            return "conditional", f"it follows from `{cited.label}`, which is {verdicts[cited.span]}"
        spans = {fact.span for fact in latest.facts}
        if doubt := next((each for each in failed if _is_among(each, spans)), None):
            return "conditional", f"it follows from line {doubt.line}, which is {doubt.verdict}"
        waiting += [each for each in claim.steps if each.span in spans - used]
        used |= spans
    return "proved", ""


def _is_of_a_hypothesis(need: StepResult, claim: ClaimResult) -> bool:
    return need.span.file != claim.file or need.span.start < (claim.conclusion or claim.span).start


def _is_among(step: StepResult, facts: set[Span]) -> bool:
    """A need stands in for the step that holds its term."""
    return step.span in facts or (step.role == "need" and any(overlap(step.span, fact) for fact in facts))
