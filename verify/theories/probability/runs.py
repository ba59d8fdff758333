"""Along a run, as of the iterates of a stochastic method: each member is integrable, by induction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.fuel import STEPS_A_SECOND
from verify.kernel.arithmetic import ONE, add, constant, multiply, subtract, value_of
from verify.kernel.binders import apply, forall, substitute
from verify.kernel.expectations import opened_at
from verify.kernel.formulas import at_least, both, implies
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, induction
from verify.prove import extensions
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.recurrences import Ranged, recurrences
from verify.prove.terms.derived import parts_of, restate, supposing
from verify.prove.terms.indexing import has_offsets
from verify.prove.terms.parts import subterms
from verify.theories.probability.outcome import INNER, is_about_chance
from verify.theories.probability.sizes import finite

BRIEFLY = STEPS_A_SECOND // 8  # for one power of one family


@extensions.groundwork(3)
def _along_a_run(goal: Goal, prove: Prove) -> list[Theorem]:
    general = [each.conclusion for each in goal.known if each.conclusion.op == "forall"]
    runs = [each for each in general if is_about_chance(each) and has_offsets([each])]
    key = ("runs", *runs)
    if not runs or not is_about_chance(goal.statement):
        return []
    if key not in goal.search.kept:
        found: list[Theorem] = []
        for run in (each for each in recurrences(goal.context()) if each.fact.body.op == "surely"):
            for entry in _states(run):
                here = replace(goal, background=(*goal.background, *found), is_grounded=True)
                found += parts_of(filter(None, [_highest_moment(here, run, entry, prove)]))
        goal.search.kept[key] = found
    given = {each.conclusion for each in goal.known} | {h for each in goal.known for h in each.hypotheses}
    return [each for each in goal.search.kept[key] if given.issuperset(each.hypotheses)]


def _states(run: Ranged) -> Iterator[Term]:
    """The earliest member of each random family that the fact takes at two times."""
    [said], time = opened_at(INNER, run.fact.body), run.range.variable
    entries = [part for part in subterms(said) if part.op == "apply" and part.args[0] in run.states]
    for family in run.states:
        earliest = add(time, constant(min(run.offsets[family])))
        own = next((each for each in entries if each.args[0] is family and earliest in each.args[2:3]), None)
        if own and len(run.offsets[family]) == 2:
            places = run.fact.variables[1 : len(own.args) - 2]
            if len(places) == len(own.args) - 3:
                yield apply(family, [INNER, earliest, *places])


def _highest_moment(goal: Goal, run: Ranged, entry: Term, prove: Prove) -> Theorem | None:
    for body in (multiply(entry, entry), entry):
        with goal.search.fuel.portion(BRIEFLY):
            if proof := _at_each_time(goal, run, entry.args[2], body, prove):
                return proof
    return None


@fallible
def _at_each_time(goal: Goal, run: Ranged, index: Term, body: Term, prove: Prove) -> Theorem | None:
    time, search = run.range.variable, goal.search
    offset, count = constant(value_of(subtract(index, time)) or 0), search.fresh("int")
    first, last = add(run.range.low, offset), add(run.range.high, offset, ONE)
    shape = both(*[guard for guard in run.fact.guards if time not in guard.free])
    said = implies(shape, finite(substitute(body, {time: subtract(count, offset)})))
    for place in reversed(run.fact.variables[1:]):
        said = forall(place, said)

    def at(value: Term) -> Term:
        return implies(at_least(last, value), substitute(said, {count: value}))

    base = prove(goal.leaf(at(first)))
    inside = goal.assuming(at_least(count, first), at_least(last, add(count, ONE)), said)
    step = base and prove(inside.leaf(substitute(said, {count: add(count, ONE)})))
    if not base or not step:
        return None
    following = supposing(at_least(last, add(count, ONE)), supposing(said, step))
    onward = search.obvious(implies(at(count), at(add(count, ONE))), following)
    steps = search.generalise(count, supposing(at_least(count, first), onward))
    always = forall(count, implies(at_least(count, first), at(count)))
    return restate(always, induction(count, first, at(count)), base, steps)
