"""Ways to mend a failed step. Each is offered only after the kernel proved it, and none changes a verdict."""

from __future__ import annotations

from dataclasses import replace

from verify import prove
from verify.advice.chains import bridge
from verify.advice.difference import differences
from verify.advice.edits import small_edits
from verify.advice.patches import patches
from verify.documents.changes import Patch
from verify.fuel import Fuel
from verify.language.tree.claims import Claim, Need, Obligation
from verify.language.tree.expressions import Expr
from verify.language.tree.printing import show


def edit(step: Obligation, prover: prove.Prover, fuel: Fuel) -> tuple[str, str, tuple[Patch, ...]] | None:
    """A statement near the refuted one that is true, how it differs, and how the author might write that."""
    proved = (each for each in small_edits(step, fuel) if _holds(each.statement, step, prover, fuel))
    return next(((show(new), words, patches(step.statement, new)) for new, words in proved), None)


def difference(step: Obligation, prover: prove.Prover, fuel: Fuel) -> str | None:
    with fuel.lent(fuel.seconds_left / 2) as half:
        found = differences(step, half)
    return next((show(term) for term, equation in found if not equation or _holds(equation, step, prover, fuel)), None)


def is_bridged(before: Obligation, link: Obligation, prover: prove.Prover, fuel: Fuel) -> bool:
    """Whether the chain is right without the side that these two links share."""
    joined = bridge(before, link)
    return joined is not None and _holds(joined.statement, joined, prover, fuel)


def is_proved(claim: Claim, step: Obligation, seconds: float) -> bool:
    """For an edit as it was read back from the author's text."""
    return _holds(step.statement, step, prove.Prover(claim), Fuel(seconds))


def _holds(statement: Expr, step: Obligation, prover: prove.Prover, fuel: Fuel) -> bool:
    with fuel.lent(fuel.seconds_left / 3) as share:  # a false guess must not take all
        asked = (Need(step.scope, statement, step.span), replace(step, statement=statement))
        return all(prover.attempt(each, share, "quick").proved for each in asked)
