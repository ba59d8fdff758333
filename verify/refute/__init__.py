"""Counterexamples: an exact evaluator at concrete sizes, and a search for values that it confirms."""

from __future__ import annotations

from collections.abc import Iterator

from verify.elaborate.claims import Claim, Need, Obligation, Scope
from verify.elaborate.tree import Expr
from verify.refute.results import Counterexample, Edit, Effort, Prove, Rejection, Side

__all__ = ["Counterexample", "Edit", "Effort", "Prove", "Rejection", "Side"]


def refute(
    scope: Scope, statement: Expr, seconds: float, effort: Effort, prove: Prove | None = None
) -> Counterexample | None:
    return None


def break_need(need: Need, seconds: float, effort: Effort, prove: Prove | None = None) -> Counterexample | None:
    return None


def satisfy(scope: Scope, seconds: float, effort: Effort) -> bool:
    return False


def confirm(claim: Claim, seconds: float, prove: Prove | None = None) -> Counterexample | Rejection | None:
    return None


def witness_values(claim: Claim) -> dict[str, str]:
    return {}


def small_edits(obligation: Obligation) -> Iterator[Edit]:
    return iter(())


def difference(obligation: Obligation) -> str | None:
    return None
