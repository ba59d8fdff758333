"""Finds the draw in the body of a mean, and states the laws about it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.arithmetic import ONE, ZERO
from verify.kernel.binders import substitute
from verify.kernel.formulas import conjuncts, equal, negate
from verify.kernel.terms import Term, fits, variable
from verify.kernel.theorem import Theorem
from verify.language.theory.laws import laws
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal
from verify.prove.rewriting.simplify import by_simplifying, polynomial_form, simplify
from verify.prove.rewriting.steps import followed_by, replaced
from verify.prove.terms.derived import restate, split
from verify.prove.terms.parts import is_closed, subterms
from verify.theories.probability.integrability import is_integrable
from verify.theories.probability.outcome import INNER

# The word with which the laws about each draw begin. They take its parameters first.
WORDS = {
    "standard_normal": "normal",
    "centred_normal": "normal_vector",
    "drawn_Gamma": "gamma",
    "drawn_Beta": "beta",
    "drawn_Poisson": "poisson",
    "drawn_Binomial": "binomial",
}


@lru_cache(maxsize=1 << 12)
def draws_in(term: Term) -> tuple[Term, ...]:
    return tuple(part for part in subterms(term) if part.op in WORDS) if term.free or term.height else ()


def has_draws(goal: Goal) -> bool:
    return any(map(draws_in, [goal.statement, *[each.conclusion for each in goal.known]]))


def is_a_variable(atom: Term) -> bool:
    """A random one, at INNER."""
    return atom.op == "apply" and atom.args[1] is INNER


def value_named(draw: Term) -> Term:
    """A variable that stands for the draw."""
    return variable("drawn'", draw.sort)


def of_one_draw(body: Term, outcome: Term = INNER) -> tuple[Term, Term] | None:
    """The draw of a number through which alone the body is random, and the body at `value_named` of it."""
    found = [each for each in draws_in(body) if each.args[0] is outcome]
    if len(found) != 1 or found[0].op == "centred_normal" or not is_closed(found[0]):
        return None
    plain = substitute(body, {found[0]: value_named(found[0])})
    return (
        None if outcome in plain.free or any(outcome in each.free for each in found[0].args[1:]) else (found[0], plain)
    )


def is_uniform(draw: Term) -> bool:
    return draw.op == "drawn_Beta" and draw.args[1:] == (ONE, ONE)


def met(context: Context, condition: Term) -> Theorem | None:
    """A side condition, which may have quotients in it, or say that a mean converges."""
    if len(parts := conjuncts(condition)) != 1:
        proofs = []
        for part in parts:
            if (proof := met(context, part)) is None:
                return None
            proofs.append(proof)
        return restate(condition, *proofs)
    if condition.op == "expect_converges":
        return is_integrable(context, substitute(condition.args[0], {condition.bound[0]: INNER}))
    if proof := by_simplifying(context, condition):
        return proof
    step = followed_by(context, condition, simplify(context, condition), polynomial_form)
    step = step or polynomial_form(context, condition)
    return (proof := step and shows(context, step[0])) and step and restate(condition, proof, step[1]) or None


def by_law(context: Context, name: str, *values: Term) -> list[Theorem]:
    """The parts of the law's conclusion, if its conditions are met, without the switches that are plainly on or off."""
    law = laws()[name]
    pairs = dict(zip(law.variables.values(), values, strict=True))
    if not all(fits(value.sort, each.sort) for each, value in pairs.items()):
        return []
    context.search.spend(100)
    if (conditions := met(context, substitute(law.parts[0], pairs))) is None:
        return []
    theorem = restate(substitute(law.parts[1], pairs), cited(name)(*values), conditions)
    return [_switched(context, each) for each in split(theorem)]


def _switched(context: Context, theorem: Theorem) -> Theorem:
    while step := replaced(theorem.conclusion, dict(_settled_switches(context, theorem.conclusion))):
        theorem = restate(step[0], theorem, step[1])
    return theorem


def _settled_switches(context: Context, statement: Term) -> Iterator[tuple[Term, tuple[Term, Theorem]]]:
    for switch in subterms(statement) if statement.switched else ():
        if switch.op == "indicator" and is_closed(switch) and not switch.args[0].switched:
            for value, condition in ((ONE, switch.args[0]), (ZERO, negate(switch.args[0]))):
                if known := met(context, condition):
                    yield switch, (value, context.search.obvious(equal(switch, value), known))
                    break
