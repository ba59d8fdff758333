"""Takes "a small enough t > 0": so small that each polynomial in t that occurs has the sign of its lowest term."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    absolute,
    add,
    combine,
    factors,
    monomial_of,
    multiply,
    raised,
    scale,
    summands,
)
from verify.kernel.binders import exists, substitute
from verify.kernel.formulas import FALSE, at_least, both, either, equal, greater, implies, negate
from verify.kernel.query import SolverCall
from verify.kernel.terms import Term, free_in, variable
from verify.kernel.theorem import Theorem, assume, discharge, generalise, instantiate, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import LINEAR, by_arithmetic
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.instances import Chooser, extended
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import polynomial_form
from verify.prove.terms.derived import by_contradiction, detach, restate, split, supposing
from verify.prove.terms.parts import COMPARISONS, literals, unique, variables_of
from verify.theories.reals.lemmas import abs_sign

MOST_DEGREE = 3  # z3 proves the law of each degree
MOST_TRIES, MOST_FURTHER = 4, 3  # instances of one fact: at the step, and at what that brings in
_QUANTIFIED = SolverCall("quantified", 10_000_000, "nlqsat")


@extensions.strategies(50)
def by_small_step(goal: Goal, prove: Prove) -> Theorem | None:
    raw, search = goal.denied(), goal.search
    if goal.strategies_left < 2 or not any(each.sort == "real" for fact in raw.universals for each in fact.variables):
        return None
    search.trying("a small enough step")
    step = search.fresh("real")
    outer = raw.variables
    raw.add(assume(greater(step)))
    raw.add(assume(greater(ONE, step)))
    for choice in Chooser(raw, 0, forced=step).instances(MOST_TRIES):
        context = extended(raw, [choice])
        if step not in choice.conclusion.free:
            continue
        context = extended(
            context, (each for each in Chooser(context, 0).instances(MOST_FURTHER) if step in each.conclusion.free)
        )
        with search.share(0.5):
            if falsity := _clash(goal, prove, context, step, outer):
                return by_contradiction(goal.statement, falsity)
    return None


def _clash(goal: Goal, prove: Prove, raw: Context, step: Term, outer: frozenset[Term]) -> Theorem | None:
    search, context = goal.search, prepared(raw)
    smallness, radii, laws = [greater(step), greater(ONE, step)], [], []
    for unknown, coefficients in _polynomials(context, outer):
        existence = _eventually(coefficients)
        if existence.conclusion.op == "not":
            denied = existence.conclusion.args[0]
            positive, always = split(detach(search.witness(denied), existence))
            smallness.append(at_least(search.witness_name(denied), step))
            radii.append(positive)
            laws.append(instantiate(always, unknown))
    facts = [fact for statement, fact in context.facts.items() if not _is_about_all_values(statement)]
    hints = tuple(fact for fact in facts if fact.conclusion in context.focus or step in fact.conclusion.free)
    others = (*[fact for fact in facts if fact not in hints], *laws, *map(assume, smallness))
    falsity = prove(replace(goal.leaf(FALSE, others), hints=hints, instantiates=False))
    if falsity is None:
        return None
    never = search.generalise(step, supposing(both(*smallness), falsity))
    return search.decide(FALSE, [never, *radii], _QUANTIFIED)


def _is_about_all_values(statement: Term) -> bool:
    return statement.op == "forall" and statement.bound[0].sort != "int"


def _polynomials(context: Context, outer: frozenset[Term]) -> list[tuple[Term, tuple[Term, ...]]]:
    """Polynomials in the step, or in a number that was named after it, by their coefficients from the lowest on."""
    found = []
    for statement in context.facts:
        step = None if statement.free <= outer or statement.op == "forall" else polynomial_form(context, statement)
        for leaf in literals(step[0] if step else statement):
            unknowns = [each for each in variables_of(leaf) if each not in outer]
            if leaf.op in COMPARISONS and len(unknowns) == 1 and unknowns[0].sort == "real":
                coefficients = _coefficients(leaf.args[0], unknowns[0])
                if free_in(coefficients) <= outer and len(coefficients) <= MOST_DEGREE + 1:
                    tails = [coefficients[start:] for start in range(len(coefficients) - 1)]
                    found += [(unknowns[0], tail) for tail in tails if tail[0].free]
    return unique(found)


def _coefficients(number: Term, unknown: Term) -> tuple[Term, ...]:
    parts = [(dict(factors(monomial)), weight) for monomial, weight in summands(number)]
    degrees = [int(powers.get(unknown, 0)) for powers, _ in parts]
    return tuple(
        combine(
            (monomial_of(powers | {unknown: 0}), weight) for powers, weight in parts if powers.get(unknown, 0) == degree
        )
        for degree in range(min(degrees), max(degrees) + 1)
    )


def _eventually(coefficients: tuple[Term, ...]) -> Theorem:
    """There is a radius up to which the polynomial has the sign of its constant term."""
    names, law = _eventually_law(len(coefficients))
    return specialise(law, dict(zip(names, coefficients, strict=True)))


@cache
def _eventually_law(length: int) -> tuple[list[Term], Theorem]:
    t, radius, bound, rest, *names = [
        variable(f"law'{name}", "real") for name in ("t", "radius", "bound", "rest", *range(length))
    ]

    def near(rest: Term) -> Term:
        value = add(names[0], multiply(t, rest))
        signs = both(*[implies(greater(scale(names[0], way)), greater(scale(value, way))) for way in (1, -1)])
        return implies(both(greater(t), at_least(radius, t)), signs)

    # Up to 1, the higher terms are at most t times the sum of their coefficients' sizes.
    higher = add(*[multiply(name, raised(t, degree)) for degree, name in enumerate(names[1:])])
    sizes = add(*map(absolute, names[1:]))
    fits_within = both(at_least(bound, rest), at_least(bound, scale(rest, -1)))
    small = both(greater(ONE, radius), either(equal(names[0]), greater(absolute(names[0]), multiply(radius, bound))))
    general = by_arithmetic(implies(both(small, fits_within), near(rest)), rules.abs_law(names[0]))
    values = {bound: sizes, rest: higher}
    bounded = by_arithmetic(
        implies(both(greater(t), at_least(ONE, t)), substitute(fits_within, values)), *map(rules.abs_law, names[1:])
    )
    chosen = substitute(small, values)
    always = generalise(
        t, by_arithmetic(near(higher), specialise(general, values), bounded, assume(chosen), budget=LINEAR)
    )
    existence = exists(radius, greater(radius), always.conclusion)
    denial = instantiate(assume(negate(existence)), radius)
    never = generalise(radius, restate(implies(greater(radius), negate(chosen)), discharge(chosen, always), denial))
    return names, by_contradiction(existence, by_arithmetic(FALSE, never, *map(abs_sign, names), budget=_QUANTIFIED))
