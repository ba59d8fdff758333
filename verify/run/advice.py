"""Ways to mend a failed step. Each is offered only after the kernel proved it, and none changes a verdict."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify import prove
from verify.fuel import Fuel
from verify.language.tree.claims import Claim, Hint, Need, Obligation
from verify.language.tree.expressions import Expr
from verify.language.tree.printing import show
from verify.run.results import StepResult
from verify.run.trial import Trial

ADVICE_SHARE = 0.1  # of a check's limit is kept back for this


def with_edit(step: StepResult, trial: Trial) -> StepResult:
    """Adds to a refuted step the difference of its sides, and a small edit that makes it true."""
    check = trial.check
    if step.verdict != "refuted" or isinstance(check, Need) or check.role not in ("link", "have", "claim"):
        return step

    from verify.advice.difference import differences
    from verify.advice.edits import small_edits

    prover = trial.prover.aside()

    def holds(statement: Expr, fuel: Fuel) -> bool:
        with fuel.lent(fuel.seconds_left / 3) as share:  # a false guess must not take all
            asked = (Need(check.scope, statement, check.span), replace(check, statement=statement))
            return all(prover.attempt(each, share, "quick").proved for each in asked)

    def subtract(fuel: Fuel) -> str | None:
        with fuel.lent(fuel.seconds_left / 2) as half:
            found = differences(check, half)
        return next((show(term) for term, equation in found if not equation or holds(equation, fuel)), None)

    def mend(fuel: Fuel) -> tuple[str, str] | None:
        proved = (edit for edit in small_edits(check, fuel) if holds(edit.statement, fuel))
        return next(((show(edit.statement), edit.description) for edit in proved), None)

    seconds = 2 * ADVICE_SHARE * trial.budget.total
    edit, change = trial.stage("search for an edit", seconds, mend) or (None, None)
    return replace(step, difference=trial.stage("subtraction", seconds, subtract), edit=edit, change=change)


def closing_theorem(claim: Claim, step: Obligation, theorems: Sequence[Claim], seconds: float) -> int | None:
    """The position of the first of `theorems` that a proof of `step` uses. One found without it only lacked fuel."""
    prover, fuel = prove.Prover(claim, explain=True), Fuel(seconds)
    for position, theorem in enumerate(theorems):
        hinted = replace(step, hints=(*step.hints, Hint(theorem, (), step.span)))
        with fuel.lent(seconds / 2) as share:
            if share.seconds_left and theorem in prover.attempt(hinted, share, "quick").facts:
                return position
    return None
