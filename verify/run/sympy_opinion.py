"""Has workers put each equality to sympy, and writes the answers into the results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from verify.documents.source import Span
from verify.language.files.modules import Module
from verify.language.statements.checks import for_the_same_variables
from verify.language.tree.claims import Claim, Obligation
from verify.opinion.steps import Checked, equalities
from verify.run.files import with_their_uses
from verify.run.gathering import claims_by_file
from verify.run.packing import pack, unpack_and_call
from verify.run.pool import Lost, Pool
from verify.run.results import ClaimResult, Results, StepResult
from verify.run.stack import deep

OPINIONS = "verify.opinion.judgement:opinions"
WATCHDOG_SECONDS = 120.0  # for each step, whose counted work takes a few seconds at most

Known = Mapping[tuple[Span, str | None], tuple[Claim, ClaimResult]]


def ask_sympy(modules: Sequence[Module], results: Results, pool: Pool) -> Results:
    """`results` are those of `modules`."""
    claims = claims_by_file(with_their_uses(modules))
    pairs = [pair for file in results.files for pair in zip(claims.get(file.file, ()), file.claims, strict=True)]
    known: Known = {(claim.span, claim.name): (claim, result) for claim, result in pairs}
    asked = {}
    for claim, result in pairs:
        if steps := deep(_checked, _as_judged(claim, result), result, known):
            call = deep(pack, OPINIONS, claim, list(steps.values()))
            asked[pool.submit(unpack_and_call, call, seconds=WATCHDOG_SECONDS * len(steps))] = result, list(steps)
    answered: dict[int, ClaimResult] = {}
    for task, outcome in pool.finished():
        result, places = asked[task]
        findings: Any = [("undecided", outcome.reason)] * len(places) if isinstance(outcome, Lost) else outcome
        with_answers = list(result.steps)
        for place, (answer, note) in zip(places, findings, strict=True):
            with_answers[place] = replace(with_answers[place], sympy=answer, sympy_note=note)
        answered[id(result)] = replace(result, steps=tuple(with_answers))
    files = (
        replace(file, claims=tuple(answered.get(id(each), each) for each in file.claims)) for file in results.files
    )
    return replace(results, files=tuple(files))


def _as_judged(claim: Claim, result: ClaimResult) -> Claim:
    """A formula with two readings fails only under the milder one, whose steps are then shown."""
    return claim.milder if claim.milder and result.verdict in ("refuted", "undefined", "flawed") else claim


def _checked(claim: Claim, result: ClaimResult, known: Known) -> dict[int, Checked]:
    """By the place of the step in the result. Steps may share a span, and then stand in the same order."""
    from verify.language.tree.printing import show

    waiting: dict[tuple[Span, str, str], list[Obligation]] = {}
    for equality in equalities(claim):
        waiting.setdefault((equality.span, equality.role, show(equality.statement)), []).append(equality)
    return {
        place: _with_verdict(claim, same.pop(0), step, known)
        for place, step in enumerate(result.steps)
        if (same := waiting.get((step.span, step.role, step.statement)))
    }


def _with_verdict(claim: Claim, equality: Obligation, step: StepResult, known: Known) -> Checked:
    named = {(hint.source.span, hint.name): hint.source for hint in equality.hints if isinstance(hint.source, Claim)}
    cited = [(each.span, each.label) for each in step.cites]
    # A check that stayed open was offered the checks before it, which its author never named.
    offered = [known[key][0] for key in cited if key not in named and key in known]
    hints = (*equality.hints, *(for_the_same_variables(other, claim.scope, claim.span) for other in offered))
    prelude = {key for key, source in named.items() if source.in_prelude}
    on_trust = any(key not in known or known[key][1].verdict != "proved" for key in {*cited, *named} - prelude)
    found = step.counterexample
    return Checked(
        replace(equality, hints=hints), step.verdict, {**found.at, **found.values} if found else {}, on_trust
    )
