"""Proves the conditions of a hint as goals of their own, so that the search starts from what the hint gives."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.formulas import both, implies
from verify.kernel.theorem import Theorem
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.instances import Chooser
from verify.prove.terms.derived import is_existence, parts_of, restate
from verify.prove.terms.parts import all_conjuncts, is_elementary

MOST_KNOWN = 3  # instances of one hint; the conditions of each become goals


def with_conditions_met(goal: Goal, prove: Prove) -> Goal:
    hints = list(goal.hints)
    for place in sorted(range(len(hints)), key=lambda each: len(hints[each].conclusion.args)):
        others = tuple(each for each in hints if each is not hints[place] and each.conclusion.op != "implies")
        for_conditions = replace(goal, background=(*goal.background, *parts_of(others)), hints=())
        hints[place] = _met(for_conditions, hints[place], prove)
    return replace(goal, hints=parts_of(hints))


def with_hints_instantiated(goal: Goal, prove: Prove) -> Goal | None:
    """Each hint about all vectors or numbers gives way to its best instances, if it has such hints."""
    general = [hint for hint in goal.hints if hint.conclusion.op == "forall" and not is_elementary(hint.conclusion)]
    if not general:
        return None
    others = tuple(hint for hint in goal.hints if hint not in general)
    goal = replace(goal, hints=others, background=tuple(dict.fromkeys([*goal.background, *general])))
    speaks_of_members = any(is_existence(fact.conclusion) for fact in goal.facts)
    said = {hint.conclusion for hint in general}
    facts = parts_of(each for each in goal.background if each.conclusion not in said)
    context = replace(goal, background=facts, opens=speaks_of_members).denied()
    first = len(context.universals)
    for hint in general:
        context.add(hint)
    instances = Chooser(context, 0).instances(1, context.universals[first:], most_known=MOST_KNOWN)
    return with_conditions_met(replace(goal, hints=(*goal.hints, *instances)), prove)


def _met(goal: Goal, hint: Theorem, prove: Prove) -> Theorem:
    """The hint without its leading conditions, up to the first that is not proved."""
    easier = replace(goal, strategies_left=min(goal.strategies_left, 1), level=max(1, goal.level - 1))
    while hint.conclusion.op == "implies":
        condition, rest = hint.conclusion.args
        proofs, unmet = [], list(all_conjuncts(condition))
        with goal.search.share(0.5):
            while unmet and (proof := prove(easier.showing(unmet[0]))):
                proofs.append(proof)
                unmet.pop(0)
        hint = restate(implies(both(*unmet), rest), hint, *proofs)
        if unmet:
            break
    return hint
