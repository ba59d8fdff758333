"""Ways to mend a failed step. Each is offered only after the kernel proved it, and none changes a verdict."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from verify import prove
from verify.elaborate.claims import Claim, Hint, Need, Obligation
from verify.elaborate.printing import show
from verify.elaborate.tree import Expr
from verify.run.results import StepResult
from verify.run.trial import Trial

ADVICE_SHARE = 0.1  # of a check's time limit is kept back for this


def with_edit(step: StepResult, trial: Trial) -> StepResult:
    """Adds to a refuted step the difference of its sides, and a small edit that makes it true."""
    check = trial.check
    if step.verdict != "refuted" or isinstance(check, Need) or check.role not in ("link", "have", "claim"):
        return step

    from verify.refute.difference import differences
    from verify.refute.edits import small_edits

    def holds(statement: Expr, deadline: float) -> bool:
        seconds = (deadline - time.monotonic()) / 3  # a false guess must not take all of the time
        asked = (Need(check.scope, statement, check.span), replace(check, statement=statement))
        return all(_proves(trial.prover, each, seconds) for each in asked)

    def subtract(seconds: float) -> str | None:
        deadline = time.monotonic() + seconds
        sure = (term for term, equation in differences(check, seconds / 2) if not equation or holds(equation, deadline))
        return next(map(show, sure), None)

    def mend(seconds: float) -> tuple[str, str] | None:
        deadline = time.monotonic() + seconds
        proved = (edit for edit in small_edits(check, seconds) if holds(edit.statement, deadline))
        return next(((show(edit.statement), edit.description) for edit in proved), None)

    seconds = 2 * ADVICE_SHARE * trial.budget.total
    edit, change = trial.stage("search for an edit", seconds, mend) or (None, None)
    return replace(step, difference=trial.stage("subtraction", seconds, subtract), edit=edit, change=change)


def closing_theorem(claim: Claim, step: Obligation, theorems: Sequence[Claim], seconds: float) -> int | None:
    """The position of the first of `theorems` that a proof of `step` uses. One found without it only lacked time."""
    prover, deadline = prove.Prover(claim, explain=True), time.monotonic() + seconds
    for position, theorem in enumerate(theorems):
        hinted = replace(step, hints=(*step.hints, Hint(theorem, (), step.span)))
        left = min(deadline - time.monotonic(), seconds / 2)
        if left > 0 and theorem in prover.attempt(hinted, left, "quick").facts:
            return position
    return None


def _proves(prover: prove.Prover, check: Need | Obligation, seconds: float) -> bool:
    return seconds > 0 and prover.attempt(check, seconds, "quick").proved
