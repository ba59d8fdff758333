"""Checks the steps of a proof, each within a limit of its own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from verify.language.tree.claims import Claim, Entry, Fact, Need, Obligation, Proof
from verify.language.tree.expressions import Binder
from verify.language.tree.grants import taken_to_exist
from verify.language.tree.obligations import proof_checks
from verify.language.tree.printing import show, show_binder
from verify.run.results import Statement, StepResult, overlap

WORST_FIRST = ("undefined", "refuted", "unknown", "proved")


def check_steps(
    proof: Proof,
    judge: Callable[[str, Need | Obligation], StepResult],
    thorough: bool,
    tell: Callable[[StepResult], object] = id,
    after_a_slip: Callable[[str, Obligation, StepResult, Obligation], StepResult] | None = None,
) -> list[StepResult]:
    """One result for each step. A term that is not shown to be defined fails the step that it stands in.

    `tell` hears of the steps as they are judged, but of none while a need is open that no step has answered for.
    `after_a_slip` may change the advice on a refuted link, given the refuted link before it.
    """
    steps: list[StepResult] = []
    links: dict[int, bool] = {}  # by the id of its statement: whether the link was refuted
    failed_needs: list[StepResult] = []
    slip: Obligation | None = None  # the last step, if it is a refuted link
    for number, check in enumerate(proof_checks(proof)):
        if not thorough and (failed_needs or (steps and steps[-1].verdict != "proved")):
            break
        if isinstance(check, Obligation) and check.role == "sorry":
            steps.append(gap(check))
            continue
        own_needs = [] if isinstance(check, Need) else [need for need in failed_needs if overlap(need.span, check.span)]
        failed_needs = [need for need in failed_needs if need not in own_needs]
        if any(need.verdict == "undefined" for need in own_needs):
            steps.append(_worst(own_needs))
            continue
        step = judge(f"step {number}", check := _on_its_own(check, links))
        if isinstance(check, Need):
            failed_needs += [] if step.verdict == "proved" else [step]
            continue
        if check.role == "link":
            links[id(check.statement)] = step.verdict == "refuted"
        is_a_slip = check.role == "link" and step.verdict == "refuted"
        if is_a_slip and slip and after_a_slip:
            step = after_a_slip(f"step {number}", check, step, slip)
        slip = check if is_a_slip else None
        steps.append(_worst([*own_needs, step]))
        if not failed_needs:
            tell(steps[-1])
    return sorted([*steps, *failed_needs], key=lambda step: step.span.start)


def gap(sorry: Obligation) -> StepResult:
    known = {entry.text: entry for entry in map(statement, sorry.scope)}  # a chain of one link says its fact twice
    return StepResult("sorry", sorry.span, show(sorry.statement), "unknown", scope=tuple(known.values()))


def statement(source: Entry | Claim) -> Statement:
    if isinstance(source, Claim):
        return Statement(show(source.conclusion), source.span, source.name)
    if isinstance(source, Fact) and source.is_granted:
        return Statement(f"{show(next(taken_to_exist((source,))))} is taken to exist", source.span)
    if isinstance(source, Fact):
        return Statement(show(source.statement), source.span, source.label)
    if isinstance(source, Binder):
        return Statement(f"{source.symbol.name} >= 1" if source.implicit else show_binder(source), source.symbol.span)
    return Statement(f"let {source.name} = {show(source.value)}" if source.value else source.name, source.span)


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
