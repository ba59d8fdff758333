"""Between a limit and its definition with ε and N, as an author writes that."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import limits
from verify.kernel.arithmetic import ONE, ZERO, add, scale, subtract
from verify.kernel.binders import built, instance
from verify.kernel.formulas import at_least, conjuncts, greater, negate
from verify.kernel.limits import INFINITY, Approach, finite
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.generic import cited
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import body_at, detach, exhibit, is_existence, restate
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import Limit


def from_some_index_on(goal: Goal, prove: Prove) -> Theorem | None:
    """`exists N: forall k: k >= N implies P`, where P holds eventually."""
    search, start = goal.search, goal.search.fresh(goal.statement.args[0].bound[0].sort)
    *_, always = conjuncts(body_at(goal.statement, start))
    if always.op != "forall" or always.bound[0].sort not in ("int", "real"):
        return None
    at = Finder(goal, prove, Approach(search.fresh(always.bound[0].sort), INFINITY))
    said = instance(always, at.x)
    while said.op == "implies":
        said = said.args[1]
    if start in said.free or (here := at.holds(said)) is None:
        return None
    meaning = limits.eventually_means(at.along, said)
    somewhere = restate(meaning.conclusion.args[0].args[1], meaning, at.eventually(here))
    beyond = detach(search.witness(negate(somewhere.conclusion)), somewhere)
    margin = search.name_of_witness(negate(somewhere.conclusion))
    index = add(built("floor", [margin]), ONE)
    facts = [*goal.facts, beyond, cited("floor_bounds")(margin)]
    evidence = prove(goal.leaf(body_at(goal.statement, index), facts))
    return evidence and exhibit(goal.statement, index, evidence)


def defined_by_margins(at: Finder, term: Term) -> list[Limit]:
    """From `forall eps > 0: exists N: forall k >= N: size < eps`, that the size tends to 0."""
    if at.along.end != INFINITY:
        return []
    facts = [each for each in at.everything.universals if is_existence(each.body) and len(each.variables) == 1]
    found = [
        _by_margins(at, each)
        for each in facts
        if each.variables[0].sort == "real" and not term.free.isdisjoint(each.body.free)
    ]
    return [each for each in found if each]


@fallible
def _by_margins(at: Finder, fact: Universal) -> Limit | None:
    def below(margin: Term, positive: Theorem) -> Theorem | None:
        values = dict.fromkeys(fact.variables, margin)
        guards = [at.search.linear(each, [positive]) for each in fact.guards_at(values)]
        if not all(guards):
            return None
        context = Context(at.search)
        context.add(existence := fact.body_at(values, filter(None, guards)))
        start = at.search.name_of_witness(negate(existence.conclusion))
        for inner in [each for each in context.universals if each.body.op in ("ge", "gt") and len(each.variables) == 1]:
            here = dict.fromkeys(inner.variables, at.x)
            near = [at.within(at.of_variable(), start), *at.plain.facts, *context.simple]
            met = [at.search.linear(each, near) for each in inner.guards_at(here)]
            if all(met):
                return inner.body_at(here, filter(None, met))
        return None

    probe = at.search.fresh("real")
    said = below(probe, assume(greater(probe)))
    size = subtract(probe, said.conclusion.args[0]) if said else None
    if size is None or size.op not in ("abs", "norm") or probe in size.free or not (sign := at.show(at_least(size))):
        return None

    def reasons(margin: Term, positive: Theorem) -> list[Theorem]:
        half = scale(margin, Fraction(1, 2))
        return [sign, *filter(None, [below(half, restate(greater(half), positive))])]

    return at.by_definition(size, finite(ZERO), reasons)
