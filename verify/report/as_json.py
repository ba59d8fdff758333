"""Results as one JSON object."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from verify.documents.changes import Change
from verify.documents.source import SourceError, Span
from verify.report import coverage
from verify.run.results import ClaimResult, Error, FileResult, Results, Statement, StepResult


def render(results: Results) -> str:
    report: dict[str, Any] = {
        "claims": [_claim(claim, results.allow_axioms) for claim in results.claims],
        "errors": list(map(of_error, results.errors)),
    }
    if covered := [_coverage(file) for file in results.files if file.requested and file.displays]:
        report["coverage"] = covered
    if opinion := results.opinion:
        disputed = [{"name": name, **of_span(span)} for name, span in opinion.disputed]
        report["second_opinion"] = {**asdict(opinion), "disputed": disputed}
    return json.dumps(report) + "\n"


def _coverage(file: FileResult) -> dict[str, Any]:
    places = [_place(display.span) for display in coverage.untouched(file)]
    return {"file": file.file, **coverage.tally(file.displays), "untouched_at": places}


def _claim(claim: ClaimResult, allow_axioms: bool) -> dict[str, Any]:
    return {
        "file": claim.file,
        **_place(claim.span),
        "name": claim.name,
        "kind": claim.kind,
        "verdict": claim.verdict,
        "passed": claim.passes(allow_axioms),
        "seconds": round(claim.seconds, 4),
        "work": round(claim.work, 4),
        "cached": claim.cached,
        "axioms": claim.axioms,
        "taken_to_exist": claim.taken_to_exist,
        "steps": [_step(step) for step in claim.steps],
        "counterexample": claim.counterexample.whole if claim.counterexample else None,
        **_filled(
            rests_on=[cited.label for cited in claim.rests_on],
            clash=[of_statement(entry) for entry in claim.clash],
            notes=claim.notes,
        ),
    }


def _step(step: StepResult) -> dict[str, Any]:
    found = step.counterexample
    return {
        **_place(step.span),
        "verdict": step.verdict,
        "role": step.role,
        "statement": step.statement,
        **({"counterexample": found.whole} if found else {}),
        **_filled(
            method=step.method,
            replayed=step.replayed,
            facts=[of_statement(fact) for fact in step.facts],
            rules=step.rules,
            at=found and found.at,
            sides=found and [{"term": side.term, "value": side.value} for side in found.sides],
            need=found and found.need,
            difference=step.difference,
            edit=step.edit,
            fix=step.fix and _change(step.fix),
            tried=step.tried,
            endings=step.endings,
            timed_out=step.timed_out,
            left=[asdict(part) for part in step.left],
            lemma=step.lemma and asdict(step.lemma),
            nearest=step.nearest and asdict(step.nearest),
            tries=step.tries and asdict(step.tries),
            suggestion=step.suggestion,
            suggested_use=step.suggested_use,
            scope=[of_statement(entry) for entry in step.scope],
            notes=step.notes,
            sympy=step.sympy,
            sympy_note=step.sympy_note,
        ),
    }


def _change(change: Change) -> dict[str, Any]:
    span = change.span
    return {**of_span(span), "end_line": span.end_line, "end_column": span.end_column, "text": change.text}


def of_error(error: Error | SourceError) -> dict[str, Any]:
    return {**of_span(error.span), "message": error.message}


def of_statement(statement: Statement) -> dict[str, Any]:
    return {"line": statement.span.line, "text": statement.text, **_filled(label=statement.label)}


def of_span(span: Span) -> dict[str, Any]:
    return {"file": span.file, **_place(span)}


def _place(span: Span) -> dict[str, Any]:
    return {"line": span.line, "column": span.column, **({} if span.cell is None else {"cell": span.cell})}


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
