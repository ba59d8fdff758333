"""What follows from the facts about a differentiable function. It joins them before the search starts.

A law that is tagged `consequence` is stated where its assumptions are among the facts. And an inequality about all
values is differentiated where it is an equation: chords give tangents, and a least value has no slope.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from verify.fuel import STEPS_A_SECOND
from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, ZERO, scale, subtract, summands
from verify.kernel.binders import apply, built, for_each, function, substitute
from verify.kernel.formulas import TRUE, at_least, both, equal
from verify.kernel.terms import Term, fits, free_in
from verify.kernel.theorem import Theorem, assume
from verify.language.theory.index import index_of_laws
from verify.language.theory.laws import Law
from verify.prove.facts.forms import Universal, universals
from verify.prove.facts.generic import cited
from verify.prove.facts.matching import Values, match
from verify.prove.facts.search import fallible
from verify.prove.goals.consequences import consequences
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import detach, for_all, restate, supposing
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import all_conjuncts, is_call, is_closed, subterms, unique
from verify.theories.derivatives.segments import between, can_move, differentiable_functions, places_in

PLAINLY = STEPS_A_SECOND // 10  # for a condition, which is nearly always among the facts


@consequences(10)
def of_differentiable_functions(goal: Goal, prove: Prove) -> Iterator[Theorem]:
    if not (smooth := differentiable_functions(goal)):
        return
    about = [fact for fact in goal.known if not smooth.isdisjoint(fact.conclusion.free)]
    facts = [each for fact in about for each in universals(goal.search, fact)]
    for fact in facts:
        if fact.body.op == "differentiable":
            laws = index_of_laws().find("consequence", "differentiable")
            found = [_by_law(goal.assuming(*fact.guards), prove, law, fact, facts) for law in laws]
            yield from (for_all(fact.variables, supposing(both(*fact.guards), each)) for each in found if each)
        elif fact.body.op == "ge" and not any(part.op == "slope" for part in subterms(fact.body)):
            for unknown in filter(can_move, fact.variables):
                for differentiated in (_at_an_end, _at_its_least):
                    yield from filter(None, [differentiated(goal, prove, fact, unknown, facts)])


def _plainly(goal: Goal, prove: Prove, statement: Term, facts: Sequence[Theorem] | None = None) -> Theorem | None:
    with goal.search.fuel.portion(PLAINLY):
        return prove(replace(goal.leaf(statement, facts), level=1))
    return None


@fallible
def _by_law(goal: Goal, prove: Prove, law: Law, smooth: Universal, facts: Sequence[Universal]) -> Theorem | None:
    curve, shape = smooth.body.args
    [(head, like), *_] = [each.args for each in all_conjuncts(law.parts[0]) if each.op == "differentiable"]
    if not fits(curve.sort, head.sort) or len(like.limits) != len(shape.limits):
        return None
    values = {each: curve for each in head.free if each.sort == head.sort}
    values |= {size: own for size, own in zip(like.limits, shape.limits, strict=True) if size.op == "variable"}
    if substitute(built("differentiable", [head, like]), values) is not smooth.body:
        return None
    for condition in all_conjuncts(substitute(law.parts[0], values)):
        if condition.op == "forall" and (found := _found_among(goal, condition, law, values, smooth, facts)) is None:
            return None
        values |= found if condition.op == "forall" and found else {}
    theorem = cited(law.name)(*[values[each] for each in law.variables.values()])
    met = _plainly(goal, prove, substitute(law.parts[0], values))
    return met and restate(substitute(law.parts[1], values), theorem, met)


def _found_among(
    goal: Goal, condition: Term, law: Law, values: Values, smooth: Universal, facts: Sequence[Universal]
) -> Values | None:
    """The value of the law's constant, if it has one, at which a fact says what this condition does."""
    constants = [each for each in law.variables.values() if each not in values]
    [wanted, *_] = universals(goal.search, assume(condition))
    for fact in [each for each in facts if each.body.op == wanted.body.op]:
        goal.search.spend(50)
        names = (*smooth.variables, *wanted.variables)
        if [each.sort for each in fact.variables] != [each.sort for each in names]:
            continue
        said = substitute(fact.body, dict(zip(fact.variables, names, strict=True)))
        if said is wanted.body:
            return {}
        pattern, weights = wanted.body.args[0], dict(summands(said.args[0]))
        for monomial, weight in summands(pattern) if len(constants) == 1 else ():
            if weights.get(monomial, 0) * weight > 0:
                value = match(pattern, scale(said.args[0], Fraction(weight) / weights[monomial]), constants[0])
                if value and value.free.isdisjoint(wanted.variables):
                    return {constants[0]: value}
    return None


def _slope_at_start(goal: Goal, prove: Prove, fact: Universal, unknown: Term, path: Term, step: Term) -> Theorem | None:
    """That the fact's gap does not start to fall along the path. The goal assumes the guards that do not move."""
    curve = function([step], substitute(fact.body.args[0], {unknown: path}))
    smooth, slope = built("differentiable", [curve, ZERO]), built("slope", [curve, ZERO])
    laws = rules.regularity(smooth), rules.slope_law(slope)
    met = _plainly(goal, prove, both(*[each.conclusion.args[0] for each in laws if each.conclusion.op == "implies"]))
    if met is None:
        return None
    inside = both(at_least(step), at_least(ONE, step))
    guards = _plainly(goal.assuming(inside), prove, both(*fact.guards_at({unknown: path})))
    if guards is None:
        return None
    stays = goal.search.generalise(step, supposing(inside, fact.body_at({unknown: path}, [guards])))
    rises = restate(at_least(slope), cited("slope_at_a_least_value")(curve, ZERO), detach(laws[0], met), stays)
    value = substitute(calculus.derivative(apply(curve, [step]), step), {step: ZERO})
    return goal.search.obvious(at_least(value), rises, detach(laws[1], met))


@fallible
def _at_an_end(goal: Goal, prove: Prove, fact: Universal, unknown: Term, facts: Sequence[Universal]) -> Theorem | None:
    """Of a number that runs from 0 to 1."""
    still = [guard for guard in fact.guards if unknown not in guard.free]
    if (
        unknown.sort != "real"
        or len(still) == len(fact.guards)
        or substitute(fact.body.args[0], {unknown: ZERO}) is not ZERO
    ):
        return None
    others = [each for each in fact.variables if each is not unknown]
    value = substitute(calculus.derivative(fact.body.args[0], unknown), {unknown: ZERO})
    if at_least(value) is TRUE or _is_among(at_least(value), others, facts):
        return None
    step = goal.search.fresh("real")
    found = _slope_at_start(goal.assuming(*still), prove, fact, unknown, step, step)
    return found and for_all(others, supposing(both(*still), found))


def _is_among(body: Term, variables: Sequence[Term], facts: Sequence[Universal]) -> bool:
    return any(
        substitute(fact.body, dict(zip(fact.variables, order, strict=True))) is body
        for fact in facts
        if fact.body.op == body.op and len(fact.variables) == len(variables)
        for order in permutations(variables)
        if [each.sort for each in order] == [each.sort for each in fact.variables]
    )


@fallible
def _at_its_least(goal: Goal, prove: Prove, fact: Universal, unknown: Term, _: Sequence[Universal]) -> Theorem | None:
    """Of a number or array that is free to move. A step down the slope would make the gap negative."""
    [gap], others = fact.body.args, [each for each in fact.variables if each is not unknown]
    if unknown in free_in(fact.guards) or any(each.sort != "int" for each in others):
        return None
    points = unique(part.args[1] for part in subterms(gap) if is_call(part) and is_closed(part))
    for point in [each for each in points if unknown not in each.free and fits(each.sort, unknown.sort)]:
        if substitute(gap, {unknown: point}) is ZERO:
            ranges = opened(point, gap.free)[0] if point.op == "array" else []
            places, step = [each.variable for each in ranges] or places_in(point), goal.search.fresh("real")
            slope = substitute(calculus.derivative(gap, unknown, places), {unknown: point})
            path = between(point, function(places, subtract(apply(point, places), slope)), step)
            falls = _slope_at_start(goal.assuming(*fact.guards), prove, fact, unknown, path, step)
            flat = falls and _plainly(goal, prove, for_each(ranges, equal(slope)), [falls])
            return flat and for_all(others, supposing(both(*fact.guards), flat))
    return None
