"""What an audit finds, and how it is told."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verify.report import diagnostics
from verify.report.as_json import of_error, of_statement
from verify.report.text import count, neutral, shorten
from verify.run.results import ClaimResult, Counterexample, Error, Statement


@dataclass(frozen=True)
class Assumption:
    statement: Statement
    needed: bool | None  # None where neither a counterexample nor a proof was found without it
    reason: str
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Weakening:
    line: int
    strict: str
    weak: str


@dataclass(frozen=True)
class Audited:
    result: ClaimResult
    assumptions: tuple[Assumption, ...]
    unused_steps: tuple[Statement, ...]
    weakenings: tuple[Weakening, ...]
    prelude: tuple[str, ...]  # under it, directly or through the theorems that it cites
    rules: tuple[str, ...]  # of the kernel, likewise


_STATUS = {True: "needed", False: "not needed", None: "undecided"}


def as_text(audited: Sequence[Audited]) -> str:
    lines = [line for each in audited for line in (*_claim_lines(each), "")]
    verdicts = [assumption.needed for each in audited for assumption in each.assumptions]
    tally = ", ".join(f"{verdicts.count(needed)} {word}" for needed, word in _STATUS.items())
    lines.append(f"{count(len(audited), 'claim')}, {count(len(verdicts), 'assumption')}: {tally}")
    if any(sum(assumption.needed is False for assumption in each.assumptions) > 1 for each in audited):
        lines.append("Each was dropped alone. Remove one, and audit again before you remove the next.")
    return "".join(f"{neutral(line)}\n" for line in lines)


def _claim_lines(audited: Audited) -> Iterator[str]:
    result = audited.result
    yield f"{result.file}:{result.line}: {result.kind} {result.name} ({result.verdict})"
    for assumption in audited.assumptions:
        said = assumption.statement
        yield f"  {_STATUS[assumption.needed]:<12} line {said.span.line}: {diagnostics.cite(said)}"
        yield f"{'':15}{assumption.reason}"
        details = diagnostics.evidence(assumption.counterexample) if assumption.counterexample else ()
        for heading, text in details:
            yield f"{'':17}{'' if heading in ('counterexample', 'outcomes') else heading + ' '}{text}"
    for each in audited.weakenings:
        yield f"  {'can be weak':<12} line {each.line}: `{each.weak}` will do for `{each.strict}`"
    yield from (
        f"  {'unused step':<12} line {step.span.line}: {diagnostics.cite(step)}" for step in audited.unused_steps
    )
    for heading, names in (("axioms", result.axioms), ("prelude", audited.prelude), ("rules", audited.rules)):
        if names:
            yield f"  {heading:<12} {shorten(', '.join(names))}"


def as_json(audited: Sequence[Audited], errors: Sequence[Error]) -> str:
    return json.dumps({"claims": list(map(_claim, audited)), "errors": list(map(of_error, errors))}) + "\n"


def _claim(audited: Audited) -> dict[str, Any]:
    result = audited.result
    assumptions = [
        {
            **of_statement(each.statement),
            "needed": each.needed,
            "counterexample": each.counterexample and each.counterexample.whole,
            "reason": each.reason,
        }
        for each in audited.assumptions
    ]
    return {
        **{key: getattr(result, key) for key in ("name", "file", "line", "kind", "verdict", "axioms")},
        "assumptions": assumptions,
        "unused_steps": list(map(of_statement, audited.unused_steps)),
        "can_be_weakened": list(map(vars, audited.weakenings)),
        "prelude": audited.prelude,
        "rules": audited.rules,
    }
