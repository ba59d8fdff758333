"""Where a draw surely lies, and so where a variable does that is like it."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import expectations
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, subtract
from verify.kernel.binders import function, substitute
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import at_least, both, equal, greater, indicator, negate
from verify.kernel.terms import Term, variable
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import under_ranges
from verify.prove.terms.parts import is_closed, unique
from verify.prove.terms.polynomials import linear_in
from verify.theories.distributions.draws import WORDS, by_law, draws_in, met
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.outcome import INNER, holding, made_sure


def surely_by_chance(context: Context, event: Term, *reasons: Theorem) -> Theorem:
    """That an event at INNER holds surely, where the reasons give it the probability 1."""
    search, fails = context.search, subtract(ONE, indicator(event))
    conditions = [
        search.obvious(equal(mean(INNER, fails)), *reasons),
        made_sure(search, INNER, search.obvious(at_least(fails))),
        *filter(None, [is_integrable(Context(search), fails)]),
    ]
    never = holding(search, INNER, equal(fails), expectations.mean_sign(INNER, fails, ()), *conditions)
    return made_sure(search, INNER, search.obvious(event, never))


def _between_the_ends(draw: Term, number: Term, start: Term = ZERO, stretch: Term = ONE) -> Term:
    """That the number lies where `start + stretch*draw` does."""
    above = at_least if draw.sort == "int" else greater
    high = {"drawn_Beta": ONE, "drawn_Binomial": draw.args[1]}.get(draw.op)
    return both(above(number, start), *[above(add(start, multiply(stretch, high)), number)] if high else [])


def _support(context: Context, draw: Term) -> Theorem | None:
    """Of a draw at INNER."""
    if "normal" in draw.op or any(INNER in each.free for each in draw.args[1:]):
        return None
    laws = by_law(context, f"{WORDS[draw.op]}_support", *draw.args[1:])
    return surely_by_chance(context, _between_the_ends(draw, draw), *laws) if laws else None


def avoided(context: Context, draw: Term, point: Term) -> Theorem | None:
    """At INNER, that a draw with a density is not at a point."""
    laws, event = by_law(context, f"{WORDS[draw.op]}_no_atom", *draw.args[1:], point), negate(equal(draw, point))
    return holding(context.search, INNER, event, surely_by_chance(context, event, *laws)) if laws else None


@fallible
def _support_of_a_variable(context: Context, fact: Theorem) -> Theorem | None:
    [own], [drawn] = [each.args[:1] for each in opened_at(INNER, fact.conclusion)]
    search, [draw, *_] = context.search, draws_in(drawn)
    parts = linear_in(drawn, draw) if own.op != "array" else None
    if parts is None or not (sure := _support(context, draw)) or not (grows := met(context, greater(parts[0]))):
        return None
    x = variable("drawn'", "real")
    inside = _between_the_ends(draw, x, parts[1], parts[0])
    here, there = [substitute(inside, {x: each}) for each in (own, drawn)]
    held = search.obvious(
        equal(indicator(there), ONE), holding(search, INNER, _between_the_ends(draw, draw), sure), grows
    )
    certain = restate(
        equal(mean(INNER, indicator(there)), ONE),
        expectations.mean_of_zero(INNER, subtract(indicator(there), ONE), ()),
        made_sure(search, INNER, held),
    )
    law = expectations.same_distribution(INNER, [own], [drawn], function([x], indicator(inside)))
    converges = filter(None, [is_integrable(Context(search), indicator(here))])
    same = restate(equal(*[mean(INNER, indicator(each)) for each in (here, there)]), law, fact, *converges)
    return surely_by_chance(context, here, same, certain)


def _supports_from(context: Context, fact: Theorem) -> Iterator[Theorem]:
    ranges, said = under_ranges(fact.conclusion, context.variables)
    if said.op == "alike" and draws_in(said.args[1]):
        here, [draw, *_] = context.under(ranges), draws_in(opened_at(INNER, said)[1])
        for found in (_support_of_a_variable(here, at_indices(fact, ranges, said)), fallible(_support)(here, draw)):
            yield from [for_each_proof(context, ranges, found)] if found else []


@extensions.groundwork(5)
def _supports(goal: Goal, prove: Prove) -> list[Theorem]:
    statements = [goal.statement, *[each.conclusion for each in goal.known]]
    draws = [each for said in statements for each in draws_in(said) if "normal" not in each.op]
    key = (
        _supports,
        *unique(draws),
        *[each for each in goal.known if not each.conclusion.height or draws_in(each.conclusion)],
    )
    if not draws:
        return []
    if key not in goal.search.kept:
        context = goal.context()
        own = unique(substitute(each, {each.args[0]: INNER}) for each in draws)
        found = [fallible(_support)(context, each) for each in own if is_closed(each)]
        found += [each for fact in goal.known if draws_in(fact.conclusion) for each in _supports_from(context, fact)]
        goal.search.kept[key] = [each for each in found if each]
    known = {each.conclusion for each in goal.known}
    return [each for each in goal.search.kept[key] if each.conclusion not in known]
