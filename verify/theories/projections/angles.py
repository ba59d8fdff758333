"""States the law of each projection that occurs, and finds its nearest point in a set that is said to be closed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verify.kernel.binders import apply, function, instance
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, instantiate
from verify.prove import extensions
from verify.prove.facts.forms import universals
from verify.prove.facts.generic import cited
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import VECTOR, as_function
from verify.prove.goals.proving import Strategy
from verify.prove.terms.derived import body_at, detach, is_existence, parts_of, restate, split
from verify.prove.terms.indexing import indices
from verify.prove.terms.parts import all_conjuncts, is_closed, is_elementary, subterms, unique, variables_of
from verify.prove.terms.polynomials import linear_root
from verify.theories.extremes.centring import ranges_of, slope_of


def _projections_in(*terms: Term) -> list[tuple[Term, ...]]:
    return unique(part.args[:2] for term in terms for part in subterms(term) if part.op == "project")


@extensions.groundwork(30)
def _laws_of_projections(goal: Goal, prove: Prove) -> Iterator[Theorem]:
    said = [goal.statement, *[each.conclusion for each in goal.known]]
    plain = [each for each in goal.known if not _projections_in(each.conclusion)]
    for point, collection in _projections_in(*said):
        if is_closed(point) and is_closed(collection):
            law = cited("projection_makes_obtuse_angles")(point.limits[1], as_function(point, point.free), collection)
            conditions, conclusion = law.conclusion.args
            is_new = not set(said).issuperset(all_conjuncts(conclusion))
            if is_new and (met := _met(conditions, goal.part(conditions, plain), prove)):
                inside, obtuse = split(detach(law, met))
                yield from (inside, obtuse, *_at_members(goal, inside, obtuse))


def _at_members(goal: Goal, inside: Theorem, obtuse: Theorem) -> Iterator[Theorem]:
    """The angle, at each vector that a fact puts in the set."""
    for fact in goal.known if inside.conclusion.op == "apply" else ():
        said = fact.conclusion
        if said.op == "apply" and said.args[0] is inside.conclusion.args[0] and said.args[1].op == "array":
            yield detach(instantiate(obtuse, as_function(said.args[1], said.free)), fact)


def _met(conditions: Term, goal: Goal, prove: Prove) -> Theorem | None:
    """Those of a projection of a projection are not searched for, which would not end."""
    if not _projections_in(conditions):
        return prove(goal)
    *others, nearest = [goal.showing(part) for part in all_conjuncts(conditions)]
    proofs = [*map(prove, others), next((way(nearest, prove) for way in _in_a_closed_set(nearest)), None)]
    return restate(conditions, *filter(None, proofs)) if all(proofs) else None


@extensions.reductions(55)
def _for_one_projected_step(goal: Goal) -> Iterator[Strategy]:
    """A fact about every step gives way to that about the goal's own, whose projection then has its law."""
    steps = [each for each in goal.known if each.conclusion.op == "forall" and each.conclusion.bound[0].sort == "int"]
    steps = [each for each in steps if not all(is_closed(point) for point, _ in _projections_in(each.conclusion))]
    if steps:
        context, others = goal.context(), [each for each in goal.known if each not in steps]
        counters = [each for each in variables_of(goal.statement) if each.sort == "int"]
        laws = [instantiate(fact, each) for fact in steps for each in counters]
        laws = [each for each in laws if each.conclusion.op == "implies"]
        own = [detach(law, met) for law in laws if (met := shows(context, law.conclusion.args[0]))]
        if own:
            yield lambda whole, prove: prove(replace(whole, facts=parts_of([*others, *own]), background=(), hints=()))


@extensions.reductions(60)
def _in_a_closed_set(goal: Goal) -> Iterator[Strategy]:
    """For a goal that some point of a set is the nearest."""
    statement = goal.statement
    if not is_existence(statement) or statement.args[0].bound[0].sort != VECTOR:
        return
    for fact in goal.known:
        general = fact.conclusion.args[1] if fact.conclusion.op == "implies" else fact.conclusion
        is_general = general.op == "forall" and general.bound[0].sort == VECTOR and is_existence(general.args[0])
        if is_general and (point := _point_in(goal)) and instance(general, point) is statement:
            yield partial(_at, point, fact, general)


def _point_in(goal: Goal) -> Term | None:
    """Where the squared distance of a rival has no slope."""
    is_nearest = all_conjuncts(body_at(goal.statement, goal.search.fresh(VECTOR)))[-1]
    for law in universals(goal.search, assume(is_nearest)):
        if len(law.variables) == 1 and law.body.op == "ge" and (ranges := ranges_of(law.variables[0], law.body)):
            slope = slope_of(law.body.args[0], law.variables[0], ranges)
            entry = apply(law.variables[0], indices(ranges))
            return (point := linear_root(slope, entry, law.variables[0])) and function(indices(ranges), point)
    return None


def _at(point: Term, fact: Theorem, general: Term, goal: Goal, prove: Prove) -> Theorem | None:
    if fact.conclusion is not general:
        members = [each for each in goal.known if is_elementary(each.conclusion) or is_existence(each.conclusion)]
        if (inhabited := prove(goal.part(fact.conclusion.args[0], members))) is None:
            return None
        fact = detach(fact, inhabited)
    return instantiate(fact, point)
