"""Turns what the prover and the refuter return into results, which hold text in place of terms."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from verify import refute
from verify.elaborate.claims import Claim, Entry, Fact, Need, Obligation, Witness
from verify.elaborate.printing import show, show_binder
from verify.elaborate.tree import Binder
from verify.run.results import Counterexample, Side, Statement, StepResult, Value

if TYPE_CHECKING:
    from verify.run.trial import Trial


def step(trial: Trial) -> StepResult:
    check, attempt = trial.check, trial.attempt
    if isinstance(check, Need):
        result = StepResult("need", check.span, show(check.term), trial.verdict)
    else:
        cites = tuple(statement(hint.source) for hint in check.hints if isinstance(hint.source, Claim))
        result = StepResult(check.role, check.span, show(check.statement), trial.verdict, cites=cites, only=check.only)
    if trial.counterexample:
        return replace(result, counterexample=counterexample(trial.counterexample))
    if attempt and attempt.proved:
        facts = tuple(map(statement, attempt.facts))
        return replace(result, method=attempt.method, facts=facts, rules=attempt.rules, queries=attempt.queries)
    tried = (*(attempt.tried if attempt else ()), *(["a search for a counterexample"] if trial.searched else ()))
    sizes = (
        f"`{name}` has too many entries to search for its values: write its size as a letter, such as `n`"
        for name in refute.too_large(check.scope)
    )
    notes = (*trial.failures, *sizes)
    return replace(result, tried=tried, timed_out=trial.timed_out, cut_short=trial.cut_short, notes=notes)


def gap(sorry: Obligation) -> StepResult:
    known = {entry.text: entry for entry in map(statement, sorry.scope)}  # a chain of one link says its fact twice
    return StepResult("sorry", sorry.span, show(sorry.statement), "unknown", scope=tuple(known.values()))


def rejection(witness: Witness, why: refute.Rejection) -> StepResult:
    return StepResult("counterexample", witness.span, show(witness.proof.goal), "refuted", notes=(why.reason,))


def statement(source: Entry | Claim) -> Statement:
    if isinstance(source, Claim):
        return Statement(show(source.conclusion), source.span, source.name)
    if isinstance(source, Fact):
        return Statement(show(source.statement), source.span, source.label)
    if isinstance(source, Binder):
        return Statement(f"{source.symbol.name} >= 1" if source.implicit else show_binder(source), source.symbol.span)
    return Statement(f"let {source.name} = {show(source.value)}" if source.value else source.name, source.span)


def counterexample(found: refute.Counterexample) -> Counterexample:
    sides = tuple(Side(side.term, side.value, side.approximately) for side in found.sides)
    values = cast(dict[str, Value], {**found.values, **found.data})
    return Counterexample(values, found.lets, found.at, sides, found.span, found.need)
