"""Splits on a condition that lets the terms simplify: that of an `if`, the sign under an `abs`, one side of an `or`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.kernel.binders import for_each
from verify.kernel.formulas import at_least, disjuncts, greater, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.context import Context, RangeStyle
from verify.prove.derived import restate, supposing
from verify.prove.goals import Goal, Prove
from verify.prove.laws import enriched
from verify.prove.parts import about_integers, atoms, is_closed, is_quantified, opened, subterms
from verify.prove.prepare import prepared
from verify.prove.signs import shows

MOST_SPLITS = 4  # within each other


def by_cases(goal: Goal, prove: Prove) -> Theorem | None:
    if goal.splits >= MOST_SPLITS:
        return None
    context = enriched(prepared(goal.denied(), RangeStyle()), 1, thorough=False)
    known = goal.context()
    open_conditions = (
        each for each in _conditions(context) if not shows(known, each) and not shows(known, negate(each))
    )
    condition = next(open_conditions, None)
    if condition is None:
        return None
    goal.search.tried["a split into cases"] = None
    branches = []
    for case in (condition, negate(condition)):
        if (proof := prove(replace(goal.assuming(case), splits=goal.splits + 1))) is None:
            return None
        branches.append(supposing(case, proof))
    return restate(goal.statement, *branches)


def _conditions(context: Context) -> Iterator[Term]:
    parts = [part for statement in context.focus for part in subterms(statement) if is_closed(part)]
    yield from (part.args[0] for part in parts if part.op == "indicator")
    for product in [part for part in parts if part.op == "prod"]:
        ranges, [factor] = opened(product, context.variables)
        if shows(context.under(ranges), at_least(factor)):
            yield for_each(ranges, greater(factor))
    wanted = {part for part in parts if part.op in ("variable", "apply")}
    for statement in context.facts:
        first = disjuncts(statement)[0]
        is_choice = statement.op == "or" and (first.op == "eq" or is_quantified(statement))
        if is_choice and (
            is_quantified(first) or (not about_integers(first) or len(atoms(first)) == 1) and wanted & set(atoms(first))
        ):
            yield first
    yield from (at_least(part.args[0]) for part in parts if part.op == "abs")
    others = [part for statement in context.facts for part in subterms(statement) if is_closed(part)]
    yield from (part.args[0] for part in others if part.op == "indicator")
