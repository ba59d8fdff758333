"""Ways to mend a failed step. Each is offered only after the kernel proved it, and none changes a verdict."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace

from verify import prove, refute
from verify.elaborate.claims import Claim, Hint, Need, Obligation
from verify.elaborate.printing import show
from verify.run.results import StepResult
from verify.run.trial import Trial

ADVICE_SHARE = 0.1  # of a check's time limit is kept back for this


def with_edit(step: StepResult, trial: Trial) -> StepResult:
    """Adds to a refuted step the difference of its sides, and a small edit that makes it true."""
    check = trial.check
    if step.verdict != "refuted" or isinstance(check, Need) or check.role not in ("link", "have", "claim"):
        return step

    def first_proved(seconds: float) -> refute.Edit | None:
        deadline = time.monotonic() + seconds
        for edit in refute.small_edits(check):
            asked = (Need(check.scope, edit.statement, check.span), replace(check, statement=edit.statement))
            if all(_proves(trial.prover, each, deadline - time.monotonic()) for each in asked):
                return edit
            if time.monotonic() > deadline:
                break
        return None

    seconds = 2 * ADVICE_SHARE * trial.budget.total
    step = replace(step, difference=trial.stage("subtraction", seconds, lambda _: refute.difference(check)))
    edit = trial.stage("search for an edit", seconds, first_proved)
    return replace(step, edit=show(edit.statement), change=edit.description) if edit else step


def closing_theorem(claim: Claim, step: Obligation, theorems: Sequence[Claim], seconds: float) -> int | None:
    """The position of the first of `theorems` with which `step` is proved."""
    prover, deadline = prove.Prover(claim), time.monotonic() + seconds
    for position, theorem in enumerate(theorems):
        hinted = replace(step, hints=(*step.hints, Hint(theorem, (), step.span)))
        if _proves(prover, hinted, min(deadline - time.monotonic(), seconds / 2)):
            return position
    return None


def _proves(prover: prove.Prover, check: Need | Obligation, seconds: float) -> bool:
    return seconds > 0 and prover.attempt(check, seconds, "quick").proved
