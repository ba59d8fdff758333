"""Checks the steps of a proof, each within a time limit of its own."""

from __future__ import annotations

from dataclasses import replace

from verify import prove
from verify.elaborate.claims import Fact, Need, Obligation, Proof
from verify.elaborate.walk import proof_checks
from verify.run import describe
from verify.run.advice import ADVICE_SHARE, with_edit
from verify.run.budget import Budget, History
from verify.run.options import Options
from verify.run.results import StepResult, overlap
from verify.run.trial import Trial

WORST_FIRST = ("undefined", "refuted", "unknown", "proved")


def check_steps(proof: Proof, prover: prove.Prover, options: Options, history: History) -> list[StepResult]:
    """One result for each step. A term that is not shown to be defined fails the step that it stands in."""
    steps: list[StepResult] = []
    links: dict[int, bool] = {}  # by the id of its statement: whether the link was refuted
    failed_needs: list[StepResult] = []
    for number, check in enumerate(proof_checks(proof)):
        if not options.thorough and (failed_needs or (steps and steps[-1].verdict != "proved")):
            break
        if isinstance(check, Obligation) and check.role == "sorry":
            steps.append(describe.gap(check))
            continue
        own_needs = [] if isinstance(check, Need) else [need for need in failed_needs if overlap(need.span, check.span)]
        failed_needs = [need for need in failed_needs if need not in own_needs]
        if any(need.verdict == "undefined" for need in own_needs):
            steps.append(_worst(own_needs))
            continue
        trial = Trial(f"step {number}", _on_its_own(check, links), prover, Budget(options.timeout, history))
        trial.quick()
        trial.full(trial.budget.left - ADVICE_SHARE * options.timeout)
        if isinstance(check, Need):
            failed_needs += [] if trial.verdict == "proved" else [describe.step(trial)]
            continue
        if check.role == "link":
            links[id(check.statement)] = trial.verdict == "refuted"
        step = with_edit(describe.step(trial), trial) if options.advice else describe.step(trial)
        steps.append(_worst([*own_needs, step]))
    return sorted([*steps, *failed_needs], key=lambda step: step.span.start)


def _worst(results: list[StepResult]) -> StepResult:
    return min(results, key=lambda result: WORST_FIRST.index(result.verdict))


def _on_its_own(check: Need | Obligation, links: dict[int, bool]) -> Need | Obligation:
    """Leaves the refuted links of a chain out of a later link's scope, where they would hide a second mistake."""
    if isinstance(check, Need) or check.role != "link" or not any(links.values()):
        return check
    before, chain = list(check.scope), []
    while before and isinstance(fact := before[-1], Fact) and id(fact.statement) in links:
        chain.append(fact)
        before.pop()
    sound = [fact for fact in reversed(chain) if not links[id(fact.statement)]]
    return check if len(sound) == len(chain) else replace(check, scope=(*before, *sound))
