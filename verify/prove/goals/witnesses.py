"""Proves that something exists by trying likely values, each as a goal of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.kernel.arithmetic import ONE, add, multiply, subtract
from verify.kernel.binders import apply, function, total
from verify.kernel.formulas import negate
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.search import Search
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.instances import Chooser
from verify.prove.terms.derived import body_at, exhibit, is_existence
from verify.prove.terms.indexing import indices, under_ranges
from verify.prove.terms.parts import COMPARISONS, all_conjuncts, unique
from verify.prove.terms.polynomials import linear_in, linear_root

MOST_TRIES = {1: 4, 2: 10, 3: 24}  # by level
SHARE = 0.4  # of the fuel for one value, since most are wrong
LIKELIEST = 2  # of the values that fit the facts; the others wait until the bounds have been tried


def by_witness(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("likely witnesses")
    for value in islice(_candidates(goal), MOST_TRIES[goal.level]):
        body = body_at(goal.statement, value)
        part = goal.showing(body) if is_existence(body) else goal.part(body)
        with goal.search.share(SHARE):
            if proof := prove(replace(part, level=max(1, goal.level - 1))):
                return exhibit(goal.statement, value, proof)
    return None


def _candidates(goal: Goal) -> list[Term]:
    denial = negate(goal.statement)
    unknown = goal.search.name_for("fact", denial)
    parts = conditions_on(goal.search, goal.statement, unknown)
    solved = [value for part in parts for value in _solutions(part, unknown)]
    context = goal.denied()
    solved += extensions.witnesses.all(context, parts, unknown)
    facts = [fact for fact in context.universals if unknown in fact.variables]
    chosen = [each[unknown] for fact in facts for each in Chooser(context, goal.level).values(fact) if unknown in each]
    found = [*solved, *chosen[:LIKELIEST], *_near_bounds(parts, unknown), *chosen[LIKELIEST:]]
    return [each for each in unique(found) if fits(each.sort, unknown.sort)]


def conditions_on(search: Search, existence: Term, unknown: Term) -> list[Term]:
    """What is asked of the unknown. A further one that an equation fixes is replaced by its value."""
    parts = all_conjuncts(body_at(existence, unknown))
    for inner in list(filter(is_existence, parts)):
        other = search.name_for("fact", negate(inner))
        solutions = (value for part in all_conjuncts(body_at(inner, other)) for value in _solutions(part, other))
        if value := next((each for each in solutions if fits(each.sort, other.sort)), None):
            parts += all_conjuncts(body_at(inner, value))
    return parts


def _solutions(statement: Term, unknown: Term) -> Iterator[Term]:
    """The value that an equation forces on the unknown. For a number in an equation of arrays: by least squares."""
    ranges, inner = under_ranges(statement, frozenset())
    if inner.op != "eq":
        return
    [number] = inner.args
    if isinstance(unknown.sort, str):
        slope = (linear_in(number, unknown) or (ONE,))[0] if ranges else ONE
        yield from filter(None, [linear_root(total(ranges, multiply(slope, number)), unknown, unknown)])
    elif unknown.sort[0] == ("int",) * len(ranges) and (
        root := linear_root(number, apply(unknown, indices(ranges)), unknown)
    ):
        yield function(indices(ranges), root)


def _near_bounds(parts: list[Term], unknown: Term) -> Iterator[Term]:
    for part in parts if isinstance(unknown.sort, str) else ():
        if part.op in COMPARISONS and (bound := linear_root(part.args[0], unknown, unknown)):
            yield from (bound, add(bound, ONE), subtract(bound, ONE))
