"""Splits on a condition that lets the terms simplify: the sign under an `abs`, one side of an `or`."""

from __future__ import annotations

from dataclasses import replace

from verify.kernel.formulas import disjuncts, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.lemmas.enriching import enriched
from verify.prove.rewriting.prepare import prepared
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.parts import about_integers, atoms, is_closed, is_quantified, subterms

MOST_SPLITS = 4  # within each other


def by_cases(goal: Goal, prove: Prove) -> Theorem | None:
    if goal.splits >= MOST_SPLITS:
        return None
    context = enriched(prepared(goal.denied()), 1, thorough=False)
    known = goal.context()
    parts = [part for statement in context.focus for part in subterms(statement) if is_closed(part)]
    open_conditions = (
        each
        for each in extensions.splits.all(context, parts)
        if not shows(known, each) and not shows(known, negate(each))
    )
    condition = next(open_conditions, None)
    if condition is None:
        return None
    goal.search.trying("a split into cases")
    branches = []
    for case in (condition, negate(condition)):
        if (proof := prove(replace(goal.assuming(case), splits=goal.splits + 1))) is None:
            return None
        branches.append(supposing(case, proof))
    return restate(goal.statement, *branches)


@extensions.splits(30)
def _first_alternatives(context: Context, parts: list[Term]) -> list[Term]:
    wanted = {part for part in parts if part.op in ("variable", "apply")}
    return [each.args[0] for each in context.facts if each.op == "or" and each.args and _is_worth_a_split(each, wanted)]


def _is_worth_a_split(choice: Term, wanted: set[Term]) -> bool:
    """Whether the first case of an `or` can rewrite something in the goal."""
    first = disjuncts(choice)[0]
    if first.op != "eq" and not is_quantified(choice):
        return False
    relates_integers = about_integers(first) and len(atoms(first)) != 1
    return not relates_integers and not wanted.isdisjoint(atoms(first))
