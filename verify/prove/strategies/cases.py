"""Splits on a condition that lets the terms simplify: that of an `if`, the sign under an `abs`, one side of an `or`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from verify.kernel.binders import for_each
from verify.kernel.formulas import at_least, disjuncts, greater, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.context import Context, RangeStyle
from verify.prove.derived import restate, supposing
from verify.prove.goals import Goal, Prove
from verify.prove.indexing import opened
from verify.prove.laws import enriched
from verify.prove.parts import about_integers, atoms, is_closed, is_quantified, subterms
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
    goal.search.trying("a split into cases")
    branches = []
    for case in (condition, negate(condition)):
        if (proof := prove(replace(goal.assuming(case), splits=goal.splits + 1))) is None:
            return None
        branches.append(supposing(case, proof))
    return restate(goal.statement, *branches)


def _conditions(context: Context) -> Iterator[Term]:
    parts = _closed_parts(context.focus)
    yield from (part.args[0] for part in parts if part.op == "indicator")
    for product in [part for part in parts if part.op == "prod"]:
        ranges, [factor] = opened(product, context.variables)
        if shows(context.under(ranges), at_least(factor)):
            yield for_each(ranges, greater(factor))
    wanted = {part for part in parts if part.op in ("variable", "apply")}
    for statement in context.facts:
        if statement.op == "or" and statement.args and _is_worth_a_split(statement, wanted):
            yield disjuncts(statement)[0]
    yield from (at_least(part.args[0]) for part in parts if part.op == "abs")
    yield from (part.args[0] for part in _closed_parts(context.facts) if part.op == "indicator")


def _closed_parts(statements: Iterable[Term]) -> list[Term]:
    return [part for statement in statements for part in subterms(statement) if is_closed(part)]


def _is_worth_a_split(choice: Term, wanted: set[Term]) -> bool:
    """Whether the first case of an `or` can be opened, or can rewrite something in the goal."""
    first = disjuncts(choice)[0]
    if is_quantified(first):
        return True
    if first.op != "eq" and not is_quantified(choice):
        return False
    relates_integers = about_integers(first) and len(atoms(first)) != 1
    return not relates_integers and not wanted.isdisjoint(atoms(first))
