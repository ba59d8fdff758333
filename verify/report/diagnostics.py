"""What to tell the author about a failed claim, in words that every format shares."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from verify.documents.source import Span
from verify.report.text import abridge, count, shorten, written
from verify.report.unsettled import notes_of
from verify.run.results import ClaimResult, Counterexample, Error, Opinion, Statement, StepResult, Value

Severity = Literal["error", "warning"]  # a warning says that something is not known, never that it is false
Detail = tuple[str, str]  # a heading, and a line under it

MOST_OUTCOMES = 16  # rows of a table
MOST_VALUE_LINES = 20
NOTHING_FOUND = "Nothing to check: found no theorem, refute or axiom."
_MORE_TIME = ("help", "a larger --timeout allows more work")
_FALSE = {
    "claim": "this statement is false",
    "link": "this link does not hold",
    "obtain": "no such values exist",
    "take": "this witness is not of the kind that the goal asks for",
    "suppose": "this does not follow from the negation of the goal",
    "contradiction": "the facts so far do not contradict each other",
    "cases": "these cases do not cover everything",
    "qed": "the goal does not follow from the steps so far",
    "counterexample": "these values are not a counterexample",
}
_OPEN = {
    "claim": "found neither a proof nor a counterexample",
    "need": "could not show that this is defined",
    "obtain": "could not show that such values exist",
    "contradiction": "could not derive the contradiction",
    "cases": "could not show that these cases cover everything",
    "qed": "could not reach the goal from the steps so far",
    "sorry": "the proof is unfinished",
}
_HELP = {
    "need": "say first, with `assume` or `have`, what it needs: a divisor that is not 0, an index in range, ...",
    "link": "put a link in between, or name what this one rests on with `by fact(arguments)`",
    "claim": "write a `proof ... qed` in small steps, and cite the theorems that it needs with `by`",
}


@dataclass(frozen=True)
class Diagnostic:
    severity: Severity
    tag: str  # a verdict, or "error"
    span: Span
    message: str
    details: tuple[Detail, ...] = ()


def of_error(error: Error) -> Diagnostic:
    return Diagnostic("error", "error", error.span, error.message)


def of_opinion(opinion: Opinion | None) -> list[Diagnostic]:
    if opinion is None:
        return []
    help_ = ("help", "one of the two solvers is wrong: please report this, with the query that --smtlib writes")
    return [
        Diagnostic("error", "disputed", span, f"{opinion.solver} does not accept this step of `{name}`", (help_,))
        for name, span in opinion.disputed
    ]


def of_claim(claim: ClaimResult, allow_axioms: bool = True) -> list[Diagnostic]:
    """At least one for a claim that fails. One that passes has them only for faults in a proof that it did not need."""
    of_steps = [of_step(claim, step) for step in telling_steps(claim) if step.verdict != "proved"]
    return of_steps if claim.passes(allow_axioms) else [*of_whole(claim, explained=bool(of_steps)), *of_steps]


def telling_steps(claim: ClaimResult) -> list[StepResult]:
    """What became of the statement itself is beside the point where it is vacuous, or false as expected."""
    is_moot = claim.verdict == "vacuous" or (claim.kind == "refute" and claim.passes())
    return [step for step in claim.steps if not (is_moot and step.role == "claim")]


def of_whole(claim: ClaimResult, explained: bool) -> Iterator[Diagnostic]:
    head = Span(claim.file, claim.line, claim.span.column, claim.line, claim.span.column, claim.span.cell)
    notes = tuple(("note", note) for note in claim.notes)
    in_a_step = any(
        step.role in ("claim", "need", "link") and step.counterexample == claim.counterexample for step in claim.steps
    )
    if claim.passes():
        message = "--no-axioms allows no axiom" if claim.kind == "axiom" else f"it rests on {axioms(claim)}"
        yield Diagnostic("error", claim.verdict, head, message)
    elif claim.verdict == "vacuous":
        clash = tuple(("these clash", f"{cite(entry)}   (line {entry.span.line})") for entry in claim.clash)
        help_ = ("help", "no values meet them all, so the claim says nothing; correct one, or `show false`")
        span = claim.clash[-1].span if claim.clash else head
        yield Diagnostic("error", "vacuous", span, "the assumptions contradict each other", (*clash, help_))
    elif claim.verdict == "proved":
        help_ = ("help", "if the statement is as you meant it, make it a `theorem`")
        yield Diagnostic("error", claim.verdict, head, "this should be false, but it was proved", (help_,))
    elif claim.counterexample and not in_a_step:
        message = _FALSE["claim"] if claim.verdict == "refuted" else claim.counterexample.need or "this is not defined"
        yield Diagnostic("error", claim.verdict, claim.conclusion or head, message, evidence(claim.counterexample))
    elif (notes and claim.verdict == "unknown") or not explained:
        more_time = (_MORE_TIME,) if claim.timed_out else ()
        yield Diagnostic("warning", "unknown", head, "this claim is not settled", (*notes, *more_time))


def of_step(claim: ClaimResult, step: StepResult) -> Diagnostic:
    notes = tuple(("note", note) for note in step.notes)
    if step.role == "counterexample" and step.verdict == "unknown":
        help_ = (
            "help",
            "in place of the proof, write `counterexample` and a value for each variable: `x = 1, v = [0, 2]`",
        )
        details = (("make false", shorten(step.statement)), *(("where", cite(entry)) for entry in step.scope), help_)
        return Diagnostic("warning", "unknown", step.span, "no counterexample is given yet", details)
    if step.verdict == "unknown":
        message = _OPEN.get(step.role, "could not prove this step")
        if not step.tried and step.notes:
            message = "this step is not settled"
        return Diagnostic("warning", "unknown", step.span, message, (*notes, *_way_forward(claim, step)))
    found = step.counterexample
    shown = evidence(found) if found else ()
    if step.verdict == "undefined":
        inner = found.span if found and found.span and _within(found.span, step.span) else step.span
        return Diagnostic("error", "undefined", inner, (found and found.need) or "this is not defined", shown)
    message = _FALSE.get(step.role, "this does not follow from what stands before it")
    if step.only:
        message = "this does not follow from the facts that `by only` names"
    goal = (("goal", shorten(step.statement)),) if step.role == "qed" else ()
    difference = (("difference", f"left - right = {shorten(step.difference)}"),) if step.difference else ()
    mended = step.fixed or step.edit
    edit = (("help", f"{step.change}; this is proved:"), ("help", f"  {shorten(mended)}")) if mended else ()
    return Diagnostic("error", "refuted", step.span, message, (*notes, *goal, *shown, *difference, *edit))


def _way_forward(claim: ClaimResult, step: StepResult) -> Iterator[Detail]:
    if step.role in ("sorry", "qed"):
        yield "goal", shorten(step.statement)
        yield from (("in scope", cite(entry)) for entry in step.scope)
    if not step.tried:
        return
    yield "tried", ", ".join(step.tried)
    yield from (("ended", ending) for ending in step.endings)
    yield from notes_of(step)
    if step.suggestion:
        use = f"`use {step.suggested_use}` and " if step.suggested_use else ""
        proof = f"by {step.nearest.citation if step.nearest else step.suggestion}"
        if step.role in ("claim", "qed", "cases", "take", "suppose"):
            proof = f"the step `have {shorten(step.statement)} {proof}`"
        else:
            proof = f"`{proof}`"
        yield "help", f"add {use}{proof}: with that theorem it was proved"
    elif claim.kind == "refute" and step.role != "need":
        yield "help", "give values after `counterexample`, with a `proof ... qed` if evaluation cannot confirm them"
    elif not step.lemma:
        yield "help", _HELP.get(step.role, "take a smaller step first, or name what it rests on: `by fact(arguments)`")
    if step.timed_out:
        yield _MORE_TIME


def evidence(found: Counterexample) -> tuple[Detail, ...]:
    values = [f"{name} = {abridge(written(value))}" for name, value in found.values.items()]
    a_line = -(-len(values) // MOST_VALUE_LINES) or 1
    return (
        *(("counterexample", shorten(", ".join(values[at : at + a_line]))) for at in range(0, len(values), a_line)),
        *(("outcomes", line) for line in _table(found.outcomes)),
        *(("so that", f"{name} = {abridge(value)}") for name, value in found.lets.items()),
        *(("at", shorten(f"{name} = {value}")) for name, value in found.at.items()),
        *(
            ("then", f"{shorten(side.term)} is {abridge(side.value)}{_about(side.approximately)}")
            for side in found.sides
            if side.term != side.value or side.approximately
        ),
    )


def _table(outcomes: Sequence[Mapping[str, Value]]) -> list[str]:
    if not outcomes:
        return []
    rows = [
        list(outcomes[0]),
        *([abridge(written(value)) for value in row.values()] for row in outcomes[:MOST_OUTCOMES]),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return lines + [f"… and {len(outcomes) - MOST_OUTCOMES} more"] * (len(outcomes) > MOST_OUTCOMES)


def _about(decimal: str | None) -> str:
    return f", about {decimal}" if decimal else ""


def _within(inner: Span, outer: Span) -> bool:
    return inner.file == outer.file and outer.start <= inner.start and inner.end <= outer.end


def cite(entry: Statement) -> str:
    return shorten(f"{entry.label}: {entry.text}" if entry.label else entry.text)


def axioms(claim: ClaimResult) -> str:
    return f"{count(len(claim.axioms), 'axiom')}: {', '.join(claim.axioms)}"
