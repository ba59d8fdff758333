"""Proves an equation between small arrays of fixed size one entry at a time, where each is about numbers alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import inf, prod

from verify.kernel import rules
from verify.kernel.arithmetic import subtract, value_of
from verify.kernel.formulas import both, conjuncts, equal, within
from verify.kernel.terms import Range
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.throughout import throughout
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import entrywise

MOST_ENTRIES = 9  # each is a goal of its own


def _length(each: Range) -> float:
    steps = value_of(subtract(each.high, each.low))
    return inf if steps is None else int(steps) + 1


@extensions.shortcuts(6)
def _if_small(goal: Goal) -> Iterator[Strategy]:
    found = entrywise(goal.statement, frozenset()) if goal.strategies_left else None
    if found and 1 < prod(map(_length, found[0])) <= MOST_ENTRIES:
        yield _entry_by_entry


def _entry_by_entry(goal: Goal, prove: Prove) -> Theorem | None:
    if (found := entrywise(goal.statement, goal.context().variables)) is None:
        return None
    goal.search.trying("each entry by itself")
    ranges, entry, cases = found[0], equal(found[1]), []
    for place in product(*[[equal(each.variable, member) for member in rules.members(each)] for each in ranges]):
        if (proof := prove(goal.assuming(*place).leaf(entry))) is None:
            return None
        cases.append(supposing(both(*place), proof))
    anywhere = goal.search.obvious(entry, *cases, *map(assume, conjuncts(within(ranges))))
    return restate(goal.statement, throughout(ranges, anywhere))
