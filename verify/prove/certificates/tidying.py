"""Makes a proof that was found fit to keep and to show: each leaf with just the premises that it needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from verify.fuel import ENDLESS, Fuel
from verify.kernel.certificate import RULES, call
from verify.kernel.formulas import negate
from verify.kernel.query import SolverCall
from verify.kernel.terms import Range, Rejected, Term, TooLarge
from verify.kernel.theorem import Theorem
from verify.prove.certificates.farkas import by_weights
from verify.prove.solvers import solver
from verify.prove.terms.derived import by_fewest

FEW = 8  # premises, among which the cases find the needed ones sooner than z3 does
MOST_WEEDED = 24  # premises, of which each is tried for whether it can be left out


@lru_cache(maxsize=1 << 12)
def tidied(theorem: Theorem) -> Theorem:
    """The same conclusion from no more hypotheses."""
    with suppress(Rejected, TooLarge):
        return _rebuilt(theorem) or theorem
    return theorem


def _rebuilt(theorem: Theorem) -> Theorem | None:
    if theorem.rule == "decide":
        Fuel.sign_of_life()  # this work is bounded by the proof's size, and spends no fuel
        theorem = _smaller_leaf(theorem)
    elif theorem.rule == "tautology" and 2 < len(theorem.premises) <= MOST_WEEDED:
        theorem = by_fewest(theorem.conclusion, theorem.premises)
    premises = {premise: tidied(premise) for premise in theorem.premises}
    if all(old is new for old, new in premises.items()):
        return theorem
    rule = _decided if theorem.rule == "decide" else RULES[theorem.rule]
    return call(rule, _with(premises, theorem.arguments))


def _with(new: Mapping[Theorem, Theorem], value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with(new, each) for key, each in value.items()}
    if isinstance(value, list | tuple) and not isinstance(value, Range):
        return [_with(new, each) for each in value]
    return new[value] if isinstance(value, Theorem) else value


def _smaller_leaf(leaf: Theorem) -> Theorem:
    goal, premises, budget = leaf.arguments
    is_linear = budget.encoding == "linear"
    if len(premises) <= FEW and (proof := by_weights(goal, premises)):
        return proof
    core = solver.clashing([*[each.conclusion for each in premises], negate(goal)], budget) if premises else None
    needed = [premise for place, premise in enumerate(premises) if core is None or place in core]
    if len(needed) == len(premises):
        return leaf
    return (is_linear and by_weights(goal, needed)) or _decided(goal, needed, budget) or leaf


def _decided(goal: Term, premises: Sequence[Theorem], budget: SolverCall) -> Theorem | None:
    Fuel.sign_of_life()
    return solver.decide(goal, premises, budget, Fuel(ENDLESS))
