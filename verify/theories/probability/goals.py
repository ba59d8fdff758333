"""Goals that something holds surely or is integrable, and the plain consequences of what holds surely."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.kernel import expectations
from verify.kernel.arithmetic import ONE, absolute, add, multiply
from verify.kernel.binders import substitute
from verify.kernel.expectations import mean, opened_at
from verify.kernel.formulas import at_least, equal, indicator, negate
from verify.kernel.outcomes import surely
from verify.kernel.terms import Term, free_in
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import COMPARISONS, is_closed, subterms
from verify.theories.probability.integrability import body_of, is_integrable
from verify.theories.probability.knowledge import instances, knowledge, stated
from verify.theories.probability.outcome import (
    INNER,
    at_one,
    at_the_outcome,
    is_about_chance,
    is_an_outcome,
    made_sure,
    new_outcome,
)
from verify.theories.probability.sizes import below_in_size, lies_within


def proved_surely(goal: Goal, said: Term, prove: Prove) -> Theorem | None:
    """That a statement at INNER holds surely."""
    goal, outcome = replace(goal, facts=(*goal.facts, *_at_its_time(goal, said))), new_outcome(goal)
    proof = prove(at_the_outcome(goal, outcome, substitute(said, {INNER: outcome})))
    return proof and made_sure(goal.search, outcome, proof)


def _at_its_time(goal: Goal, said: Term) -> Iterator[Theorem]:
    """The sure inequalities about each step of a run, at the one step that the statement is about."""
    entries = (part for part in subterms(said) if part.op == "apply" and part.args[1] is INNER and part.args[2:])
    times = free_in(each.args[2] for each in entries if is_closed(each.args[2]))
    if len(times) != 1 or any(each.sort != "int" for each in times):
        return
    for fact in (context := goal.context()).universals:
        is_of_a_step = len(fact.variables) == 1 and fact.over_indices and fact.body.op == "surely"
        if is_of_a_step and fact.body.args[0].op in ("ge", "gt"):
            yield from filter(None, [stated(context, fact, dict(zip(fact.variables, times, strict=True)))])


def _at_any_outcome(goal: Goal, prove: Prove) -> Theorem | None:
    return proved_surely(goal, opened_at(INNER, goal.statement)[0], prove)


def _by_a_mean_of_zero(goal: Goal, prove: Prove) -> Theorem | None:
    """The square of the difference has mean 0, or the exception has probability 0."""
    [said], search = opened_at(INNER, goal.statement), goal.search
    context = prepared(goal.context())
    for gap in (
        *([multiply(said.args[0], said.args[0]), absolute(said.args[0]), said.args[0]] if said.op == "eq" else []),
        indicator(negate(said)),
    ):
        with search.share(0.5):
            converges = is_integrable(context, gap)
            vanishes = converges and prove(goal.leaf(equal(mean(INNER, gap))))
            sign = vanishes and proved_surely(goal.leaf(goal.statement), at_least(gap), prove)
            if converges and vanishes and sign:
                zero = restate(
                    surely(INNER, equal(gap)), expectations.mean_sign(INNER, gap, ()), converges, vanishes, sign
                )
                return proved_surely(goal.leaf(goal.statement, [zero]), said, prove)
    return None


def _integrable(goal: Goal, prove: Prove) -> Theorem | None:
    [body] = opened_at(INNER, goal.statement)
    context = prepared(goal.context())
    if proof := is_integrable(context, body):
        return proof
    for fact in instances(context, knowledge(context).of("expect_converges"), body) if goal.strategies_left else ():
        size = absolute(body_of(fact))
        with goal.search.share(0.3):
            known = is_integrable(context, add(ONE, size)) if size.free & body.free - {INNER} else None
            if known and (proof := proved_surely(goal.leaf(goal.statement), lies_within(body, add(ONE, size)), prove)):
                return restate(goal.statement, below_in_size(body, add(ONE, size)), known, proof)
    return None


@extensions.reductions(1)
def _of_chance(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op == "surely":
        yield from (_at_any_outcome, _by_a_mean_of_zero) if goal.strategies_left else (_at_any_outcome,)
    elif goal.statement.op == "expect_converges":
        yield _integrable


@extensions.shortcuts(3)
def _of_known_means(goal: Goal) -> Iterator[Strategy]:
    if is_about_chance(goal.statement) and goal.statement.op in COMPARISONS and goal.strategies_left:
        yield _once_worked_out


def _once_worked_out(goal: Goal, prove: Prove) -> Theorem | None:
    """Where each mean has a value, what is left is a claim about numbers, with every strategy open to it."""
    step = simplify(prepared(goal.context()), goal.statement)
    if step is None or is_about_chance(step[0]):
        return None
    facts, background = [
        tuple(each for each in group if not is_about_chance(each.conclusion)) for group in (goal.facts, goal.background)
    ]
    proof = prove(replace(goal, statement=step[0], facts=facts, background=background))
    return proof and restate(goal.statement, proof, step[1])


@extensions.strategies(25)
def _from_one_outcome(goal: Goal, prove: Prove) -> Theorem | None:
    """As 0 ≤ c follows from 0 ≤ X ≤ c."""
    said = [each.conclusion for each in goal.known if is_about_chance(each.conclusion)]
    if not any(at_one(INNER, each) for each in said) or any(
        is_an_outcome(name) for each in goal.known for name in each.conclusion.free
    ):
        return None
    return proved_surely(goal.leaf(goal.statement), goal.statement, prove)
