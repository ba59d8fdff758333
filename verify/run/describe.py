"""Turns what the prover and the refuter return into results, which hold text in place of terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from verify import refute
from verify.language.tree.claims import Claim, Entry, Fact, Need, Obligation, Witness
from verify.language.tree.expressions import Binder
from verify.language.tree.printing import show, show_binder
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
        result = replace(result, method=attempt.method, replayed=attempt.replayed)
        return replace(result, facts=facts, rules=attempt.rules, queries=attempt.queries)
    tried = (
        *(attempt.tried if attempt else ()),
        *(["a search for a counterexample"] if trial.counterexample_search else ()),
    )
    sizes = (
        f"`{name}` has too many entries to search for its values: write its size as a letter, such as `n`"
        for name in refute.too_large(check.scope)
    )
    cut_short = bool(trial.proof_search and (trial.proof_search.ran_out or trial.proof_search.failure))
    result = replace(result, tried=tried, notes=(*trial.failures, *sizes), endings=tuple(_endings(trial)))
    return replace(result, timed_out=trial.ran_out, cut_short=cut_short)


def _endings(trial: Trial) -> Iterator[str]:
    method = trial.attempt and trial.attempt.ran_out_at
    searches = {
        "a proof": (trial.proof_search, f", at {method}" if method else ""),
        "a counterexample": (trial.counterexample_search, ""),
    }
    for sought, (ending, place) in searches.items():
        if ending and ending.ran_out:
            yield f"the search for {sought} ran out of work{place}"
        elif ending and not ending.failure:
            yield f"the search for {sought} ran dry: it had nothing left to try"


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
