"""Ways to mend a failed step. Each is offered only after the kernel proved it, and none changes a verdict."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from verify.language.tree.claims import Need
from verify.run.results import StepResult
from verify.run.trial import Trial

ADVICE_SHARE = 0.1  # of a check's limit is kept back for this


def with_edit(step: StepResult, trial: Trial) -> StepResult:
    """Adds to a refuted step the difference of its sides, and a small edit that makes it true."""
    check = trial.check
    if step.verdict != "refuted" or isinstance(check, Need) or check.role not in ("link", "have", "claim"):
        return step

    from verify.advice import confirmed  # most steps are right

    prover, seconds = trial.prover.aside(), 2 * ADVICE_SHARE * trial.budget.total
    edit, change = trial.stage("search for an edit", seconds, partial(confirmed.edit, check, prover)) or (None, None)
    difference = trial.stage("subtraction", seconds, partial(confirmed.difference, check, prover))
    return replace(step, difference=difference, edit=edit, change=change)
