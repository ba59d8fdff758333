"""Which steps of a claim get a second opinion. It does not import sympy, which only a worker needs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.expressions import Expr, Function, Op, SetOf
from verify.language.tree.obligations import obligations


@dataclass(frozen=True)
class Checked:
    """One of a claim's `equalities`, and what the checker made of it."""

    step: Obligation
    verdict: str
    counterexample: Mapping[str, Any] = field(default_factory=dict)  # by name: a string, or nested lists of them
    on_trust: bool = False  # it cites a claim that may be false, so it may be rightly proved and yet false


def equalities(claim: Claim) -> list[Obligation]:
    return [step for step in (claim.unaided, *obligations(claim)) if step.role != "sorry" and _is_one(step.statement)]


def _is_one(statement: Expr) -> bool:
    """Of numbers or arrays, perhaps under `forall`, `and` and the right of `implies`."""
    if statement.op in (Op.FORALL, Op.IMPLIES):
        return _is_one(statement.args[-1])
    if statement.op is Op.AND:
        return all(map(_is_one, statement.args))
    return statement.op is Op.EQUAL and not isinstance(statement.args[0].type, SetOf | Function)
