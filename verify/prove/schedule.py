"""The order in which sets of facts and levels of effort are tried."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.kernel.theorem import Theorem
from verify.prove.goals import Goal, Prove

FEW_FACTS = 16


def attempts(goal: Goal, facts: Sequence[Theorem], full: bool, prove: Prove) -> Iterator[Theorem | None]:
    """`goal` comes with the binders' premises and the hints. Fewer facts make a search faster, so they come first."""
    sets = [goal] if goal.hints and facts else []
    if len(facts) > FEW_FACTS:
        sets.append(goal.knowing(*facts[: FEW_FACTS // 2], *facts[-FEW_FACTS // 2 :]))
    sets.append(goal.knowing(*facts))
    plan = [(each, level) for level in ((1, 2, 3) if full else (1,)) for each in sets]
    for place, (each, level) in enumerate(plan):
        proof = None
        with goal.search.share(1 if place == len(plan) - 1 else 0.6 if each is sets[-1] else 0.3):
            proof = prove(replace(each, level=level, room=0 if each is not sets[-1] and not full else each.room))
        yield proof
