"""Proves a goal about inner products as a weighted sum of the facts and of squares, found by a semidefinite solver."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.kernel import rules
from verify.kernel.arithmetic import log, scale
from verify.kernel.formulas import FALSE
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.guesses import VECTOR
from verify.prove.goals.instances import at_members, extended
from verify.prove.lemmas.enriching import enriched
from verify.prove.rewriting.prepare import prepared
from verify.prove.terms.derived import by_contradiction
from verify.prove.terms.indexing import has_offsets
from verify.prove.terms.parts import atoms, is_call, monomials, subterms, unique
from verify.prove.terms.polynomials import exp_part
from verify.theories.matrices.quadratic.checking import ABOUT_PARAMETERS
from verify.theories.matrices.quadratic.points import MOST_POINTS, instances_at_points
from verify.theories.matrices.quadratic.refuting import refuted

MANY_NUMBERS = 4


@extensions.shortcuts(20)
def _for_a_class_of_functions(goal: Goal) -> Iterator[Strategy]:
    """Where facts bound a function at all vectors, the search through their instances is long."""
    general = [part for fact in goal.known for part in subterms(fact.conclusion) if part.op == "forall"]
    inside = [each for part in general if part.bound[0].sort == VECTOR for each in subterms(part)]
    has_products = any(each.op in ("sum", "norm") for each in (*inside, *atoms(goal.statement)))
    if (
        goal.statement.op in ("ge", "gt")
        and has_products
        and any(is_call(each) and each.sort == "real" for each in inside)
    ):
        yield by_squares


@extensions.reductions(50)
def _for_a_polynomial(goal: Goal) -> Iterator[Strategy]:
    """In many numbers. The next thing to try would be a long query to z3, which seldom ends on those."""
    own = atoms(goal.statement)
    if goal.level > 1 and len(own) >= MANY_NUMBERS and all(each.op == "variable" for each in own):
        yield by_squares


@extensions.strategies(15)
def _at_full_effort(goal: Goal, prove: Prove) -> Theorem | None:
    """The solver takes longer to load than a quick search takes to fail."""
    return by_squares(goal, prove) if goal.level > 1 else None


def by_squares(goal: Goal, _: Prove) -> Theorem | None:
    if goal.statement.op not in ("ge", "gt") and goal.statement is not FALSE:
        return None
    key = ("squares", goal.statement, *[each.conclusion for each in goal.known])
    if goal.search.has_given_up(key):
        return None
    steps = list(at_members(goal.denied(), MOST_POINTS))
    others = [each for each in goal.known if each.conclusion.op != "forall" or not has_offsets([each.conclusion])]
    raw = extended(goal.part(goal.statement, others).denied(), steps)  # with its steps in the place of a recurrence
    context = enriched(prepared(raw), 1, thorough=False)
    given = [context.facts[each] for each in unique([*context.focus, *context.facts])]
    given += _tangents(given)
    for instances in instances_at_points(context, raw):
        bounds = [each for each in (*given, *instances) if _is_bound(each)]
        may_follow = not goal.statement.height and any(map(_is_bound, instances))
        if may_follow and (falsity := goal.search.decide(FALSE, bounds, ABOUT_PARAMETERS)):
            return by_contradiction(goal.statement, falsity)
        if falsity := refuted(extended(context, filter(_is_bound, instances)), [*given, *instances]):
            return by_contradiction(goal.statement, falsity)
    goal.search.give_up(key)
    return None


def _tangents(facts: Sequence[Theorem]) -> list[Theorem]:
    """A rate may be a power of e, where a step gives a linear one."""
    rates = unique(exp_part(each) for fact in facts for each in monomials(fact.conclusion))
    return [
        rules.exp_series(scale(log(each), way), 1) for each in rates if each.free and not each.height for way in (1, -1)
    ]


def _is_bound(fact: Theorem) -> bool:
    """On parameters, so that it may settle a sign."""
    return not fact.conclusion.height
