"""Proves a goal from facts: opens it, denies it, and tries each way to a contradiction, the cheap ones first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.kernel.binders import instance
from verify.kernel.formulas import FALSE, TRUE, conjuncts, disjuncts, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, propagates, tautology
from verify.prove import ranges
from verify.prove.context import Context, RangeStyle
from verify.prove.derived import by_contradiction, restate, supposing
from verify.prove.goals import Goal
from verify.prove.ground import LEVELS, clash
from verify.prove.instances import Chooser, recurrence_steps
from verify.prove.parts import about_integers, entrywise, is_quantified
from verify.prove.prepare import prepared
from verify.prove.search import fallible
from verify.prove.signs import shows
from verify.prove.strategies import STRATEGIES

MOST_DEPTH = 3  # of strategies within strategies


def side_condition(context: Context, statement: Term) -> Theorem | None:
    search = context.search
    search.on_side_condition = True
    try:
        denied = context.copy()
        denied.focus = {}
        if is_quantified(statement):
            return prove(Goal(search, statement, tuple(context.plain_facts()), level=1, depth=MOST_DEPTH))
        denied.add(assume(negate(statement)), focused=True)
        falsity = fallible(clash)(denied, LEVELS[0])
        return falsity and by_contradiction(statement, falsity)
    finally:
        search.on_side_condition = False


@fallible
def prove(goal: Goal) -> Theorem | None:
    statement, search = goal.statement, goal.search
    search.left()
    known = [*goal.facts, *goal.hints]
    if statement is TRUE or propagates(statement, [each.conclusion for each in known]):
        return restate(statement) if statement is TRUE else search.linear(statement, known)
    if len(parts := conjuncts(statement)) > 1:
        return _each_part(goal, parts)
    if statement.op == "forall" and not entrywise(statement, frozenset()):
        name = search.fresh(statement.bound[0].sort)
        proof = prove(replace(goal, statement=instance(statement, name)))
        return proof and restate(statement, search.generalise(name, proof))
    if statement.op == "implies":
        proof = prove(goal.assuming(statement.args[0]).showing(statement.args[1]))
        return proof and restate(statement, supposing(statement.args[0], proof))
    return _directly(goal) or _by_strategy(goal)


def _each_part(goal: Goal, parts: Sequence[Term]) -> Theorem | None:
    proofs: list[Theorem] = []
    for part in parts:
        if (proof := prove(goal.showing(part))) is None:
            return None
        proofs.append(proof)
    return restate(goal.statement, *proofs)


def _directly(goal: Goal) -> Theorem | None:
    raw = goal.denied()
    if (
        about_integers(goal.statement)
        and goal.statement is not FALSE
        and (proof := shows(goal.context(), goal.statement))
    ):
        return proof
    falsity = goal.search.linear(FALSE, raw.plain_facts()) or _refuted(goal, raw)
    return falsity and by_contradiction(goal.statement, falsity)


def _refuted(goal: Goal, raw: Context) -> Theorem | None:
    level = LEVELS[goal.level]
    for context in _with_instances(goal, raw):
        for style in _styles(context, goal.level):
            if falsity := fallible(clash)(prepared(context, style), level):
                return falsity
    return None


def _styles(context: Context, level: int) -> Iterator[RangeStyle]:
    statements = list(context.facts)
    longest, ends = ranges.longest_fixed_range(statements), ranges.common_ends(statements)
    if 0 < longest <= ranges.SHORT:
        yield RangeStyle(written_out=ranges.SHORT, ends=ends)
    elif ends:
        yield RangeStyle(ends=ends)
    if level > 1 or not (ends or 0 < longest <= ranges.SHORT):
        yield RangeStyle()
    if ranges.has_offsets(statements):
        shifted = prepared(context, RangeStyle(shifted=True))
        yield RangeStyle(shifted=True, ends=ranges.common_ends([*shifted.facts]))
    if longest > ranges.SHORT and level > 1:
        yield RangeStyle(written_out=longest)


def _with_instances(goal: Goal, raw: Context) -> Iterator[Context]:
    """The facts, with more and more instances of those that hold for all vectors or numbers."""
    raw = _extended(goal, raw, recurrence_steps(raw))
    if all(fact.over_indices and not fact.focused for fact in raw.universals):
        yield raw
        return
    goal.search.tried["instances of the quantified facts"] = None
    sizes = set()
    for plan in _PLANS[goal.level]:
        context = raw
        for boldness, most in plan:
            context = _extended(goal, context, Chooser(context, boldness).instances(most))
        if (size := frozenset(context.facts)) not in sizes:
            sizes.add(size)
            yield context


# Rounds of instantiation: how bold the guesses are, and how many instances each fact gets.
_PLANS: dict[int, list[list[tuple[int, int]]]] = {
    0: [[]],
    1: [[], [(0, 3)]],
    2: [[], [(0, 3)], [(0, 8)], [(0, 4), (0, 4)], [(1, 8)], [(2, 6)]],
    3: [[], [(0, 3)], [(0, 4), (0, 4)], [(1, 6), (0, 8), (0, 8)], [(2, 24)]],
}


def _extended(goal: Goal, context: Context, instances: Iterable[Theorem]) -> Context:
    found = list(instances)
    if not found:
        return context
    context = context.copy()
    for each in found:
        context.add(each)
    for each in found:
        context.add(_discharged(context, each))
    return context


def _discharged(context: Context, fact: Theorem) -> Theorem:
    """Without the conditions that are known, so that an equation in it can rewrite and a quantifier can open."""
    *conditions, last = disjuncts(fact.conclusion)
    if not conditions:
        return fact
    known = {each: shows(context, negate(each)) for each in conditions}
    if not all(known.values()):
        return fact
    return _discharged(context, tautology(last, fact, *filter(None, known.values())))


def _by_strategy(goal: Goal) -> Theorem | None:
    for strategy, least_level in STRATEGIES if goal.depth < MOST_DEPTH else ():
        if goal.level >= least_level and (proof := fallible(strategy)(goal, prove)):
            return proof
    return None
