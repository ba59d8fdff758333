"""Proves the conditions of a hint as goals of their own, and goes on with what the hint then gives."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.formulas import disjuncts, negate
from verify.kernel.theorem import Theorem
from verify.prove.derived import restate
from verify.prove.goals import Goal, Prove
from verify.prove.instances import Chooser


def by_meeting_conditions(goal: Goal, prove: Prove) -> Theorem | None:
    if not goal.hints:
        return None
    plain = replace(goal, hints=())
    hints = [each for hint in goal.hints for each in _closed_forms(plain, hint)]
    met: list[Theorem] = []
    for hint in hints:
        met.append(_met(replace(plain, hints=tuple(met)), hint, prove))
    if met == hints:
        return None
    left = [hint for hint in goal.hints if hint not in hints]
    return prove(replace(goal, hints=(*left, *met), room=goal.room - 1))


def _closed_forms(plain: Goal, hint: Theorem) -> list[Theorem]:
    """The hint, or its best instances if it is about all vectors or numbers."""
    if hint.conclusion.op != "forall":
        return [hint]
    context = plain.denied()
    first = len(context.universals)
    context.add(hint)
    return list(Chooser(context, 0).instances(2, context.universals[first:])) or [hint]


def _met(goal: Goal, hint: Theorem, prove: Prove) -> Theorem:
    while hint.conclusion.op == "implies":
        unmet, rest = disjuncts(hint.conclusion)
        proof = None
        with goal.search.share(0.4):
            proof = prove(goal.part(negate(unmet)))
        if proof is None:
            break
        hint = restate(rest, hint, proof)
    return hint
