"""Adds to a step's facts what the theories take to go without saying."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.theorem import Theorem
from verify.prove.extensions import ByTurn
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import parts_of

SHARE = 0.3  # of the fuel

consequences = ByTurn()  # (goal, prove) -> theorems that follow from the goal's facts


def with_consequences(goal: Goal, prove: Prove) -> Goal:
    found: list[Theorem] = []
    with goal.search.share(SHARE):
        found.extend(consequences.all(goal, prove))
    return replace(goal, background=parts_of([*goal.background, *found])) if found else goal
