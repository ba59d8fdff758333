"""At a best point the slope is 0, and a concave function lies below its tangent there."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, absolute, add, multiply, reciprocal, subtract
from verify.kernel.binders import apply, forall, function, substitute, total
from verify.kernel.formulas import at_least, both, greater
from verify.kernel.terms import Term, variable
from verify.kernel.theorem import Theorem, assume, discharge, instantiate
from verify.prove import extensions
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.proving import Strategy
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.indexing import entrywise, indices, is_named_by_the_search
from verify.prove.terms.parts import subterms, variables_of
from verify.theories.extremes.centring import is_met_by_itself, part_of_degree, ranges_of, slope_of
from verify.theories.extremes.entropies import log_tangent, tangent_of_log
from verify.theories.extremes.guessing import turning_points
from verify.theories.sums.summing import vanishes_with_squares


@extensions.reductions(50)
def _for_normal_equations(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op == "eq" or entrywise(goal.statement, frozenset()):
        for fact in [
            each for each in goal.known if each.conclusion.op == "forall" and each.conclusion.args[0].op == "ge"
        ]:
            for best in variables_of(goal.statement):
                is_an_array = best.sort == fact.conclusion.bound[0].sort and not isinstance(best.sort, str)
                if is_an_array and best in fact.conclusion.free and is_met_by_itself(goal, fact, best):
                    yield partial(_with_no_slope, fact, best)


def _with_no_slope(fact: Theorem, best: Term, goal: Goal, prove: Prove) -> Theorem | None:
    """Of a quadratic that is least there: else a short step against the slope would lower it."""
    rival, step = goal.search.fresh(best.sort), goal.search.fresh("real")
    [excess] = instantiate(fact, rival).conclusion.args
    form, ranges = part_of_degree(excess, rival, 2), ranges_of(rival, excess)
    if not ranges or add(form, *[part_of_degree(excess, rival, degree) for degree in (0, 1)]) is not excess:
        return None
    slope = substitute(slope_of(excess, rival, ranges), {rival: best})
    steepness, bend = total(ranges, multiply(slope, slope)), substitute(form, {rival: function(indices(ranges), slope)})
    moved = function(indices(ranges), subtract(apply(best, indices(ranges)), multiply(step, slope)))
    along = goal.search.generalise(step, instantiate(fact, moved))
    flat = restate(at_least(ZERO, steepness), along, _short_step(steepness, bend))
    others = [each for each in goal.known if each is not fact]
    return prove(goal.part(goal.statement, [*others, detach(vanishes_with_squares(ranges, slope), flat)]))


@law
def _short_step(steepness: Term, bend: Term) -> Theorem:
    step = variable("law'step", "real")
    no_gain = forall(step, at_least(multiply(step, step, bend), multiply(step, steepness)))
    room = add(ONE, absolute(bend))
    there = instantiate(assume(no_gain), multiply(steepness, reciprocal(room)))
    reasons = there, rules.abs_law(bend), rules.reciprocal_law(room)
    return discharge(no_gain, by_arithmetic(at_least(ZERO, steepness), *reasons))


@extensions.strategies(12)
def _below_the_tangents(goal: Goal, prove: Prove) -> Theorem | None:
    """Each logarithm of a number that the search has named gives way to its tangent at the turning point."""
    statement = goal.statement
    for unknown in variables_of(statement) if statement.op == "ge" else ():
        logs = [each for each in subterms(statement) if each.op == "log" and unknown in each.free]
        if not logs or unknown.sort != "real" or not is_named_by_the_search(unknown):
            continue
        for point in turning_points(statement.args[0], unknown)[:1]:
            goal.search.trying("tangents at the turning point")
            laws, tangents = [], {}
            for each in logs:
                [inside], touch = each.args, substitute(each.args[0], {unknown: point})
                if (signs := prove(goal.leaf(both(greater(inside), greater(touch))))) is None:
                    return None
                tangents[each] = tangent_of_log(inside, touch)
                laws.append(restate(at_least(tangents[each], each), log_tangent(inside, touch), signs))
            if weaker := prove(goal.leaf(substitute(statement, tangents))):
                return prove(goal.leaf(statement, [*goal.known, *laws, weaker]))
    return None
