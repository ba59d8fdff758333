"""Shows by moment generating functions that variables are alike or independent, and draws what follows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from verify.kernel import expectations
from verify.kernel.arithmetic import ZERO, multiply
from verify.kernel.binders import built, function, substitute
from verify.kernel.expectations import opened_at
from verify.kernel.integrals import INTEGRALS
from verify.kernel.outcomes import alike
from verify.kernel.terms import Term, fresh
from verify.kernel.theorem import Theorem
from verify.kernel.transforms import independent_transforms, same_transform
from verify.prove import extensions
from verify.prove.facts.generic import cited
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.indexing import indices, opened
from verify.prove.terms.parts import is_closed, subterms, unique
from verify.prove.terms.polynomials import linear_in
from verify.theories.distributions.draws import draws_in, has_draws
from verify.theories.probability.outcome import INNER


def _by_its_transform(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("moment generating functions")
    left, right, *_ = [each.args for each in opened_at(INNER, goal.statement)]
    is_alike = goal.statement.op == "alike"
    law = same_transform(INNER, *left, *right) if is_alike else independent_transforms(INNER, left, right)
    proof = prove(goal.showing(law.conclusion.args[0])) if law.conclusion.op == "implies" else law
    return proof and restate(goal.statement, law, proof)


@extensions.reductions(2)
def _of_a_distribution(goal: Goal) -> Iterator[Strategy]:
    said, groups = goal.statement, [len(each.args) for each in goal.statement.args]
    is_plain = groups == [1, 1] if said.op == "alike" else said.op == "independent" and not groups[2]
    if is_plain and has_draws(goal):
        yield _by_its_transform


def _arguments(atom: Term) -> Iterator[tuple[Term, Term]]:
    """For the mean of an unknown function: its body as a formula, and the random argument that this is taken at."""
    [body] = opened_at(INNER, atom)
    for call in (part for part in subterms(body) if part.op == "apply" and is_closed(part)):
        head, argument, *others = call.args
        if argument is not INNER and INNER in argument.free:
            [name] = fresh([head.sort[0][0]], body.free)
            formula = function([name], substitute(body, {call: built("apply", [head, name, *others])}))
            yield from [] if INNER in formula.free else [(formula, argument)]


def _pairs_of_arguments(goal: Goal) -> list[tuple[Term, Term, Term]]:
    means = [part for part in subterms(goal.statement) if part.op == "expect" and is_closed(part)]
    found = unique(each for atom in means for each in _arguments(atom))
    return [(formula, one, other) for (formula, one), (same, other) in combinations(found, 2) if formula is same]


def _reparameterised(goal: Goal, prove: Prove) -> Theorem | None:
    laws = [
        detach(expectations.same_distribution(INNER, [one], [other], formula), proof)
        for formula, one, other in _pairs_of_arguments(goal)
        if (proof := prove(goal.part(alike(INNER, [one], [other]))))
    ]
    facts = [*goal.known, *laws]
    return (goal.search.linear(goal.statement, facts) or prove(goal.leaf(goal.statement, facts))) if laws else None


@extensions.shortcuts(20)
def _of_one_function(goal: Goal) -> Iterator[Strategy]:
    if goal.strategies_left and has_draws(goal) and _pairs_of_arguments(goal):
        yield _reparameterised


def _as_an_integral(formula: Term, argument: Term) -> Theorem | None:
    ranges, [entry] = opened(argument, formula.free) if argument.op == "array" else ([], [argument])
    for draw in draws_in(entry)[:1]:
        slope, centre = linear_in(entry, draw) or (ZERO, INNER)
        if INNER not in centre.free and draw.op == "standard_normal":
            variance = slope.args[0] if slope.op == "sqrt" else multiply(slope, slope)
            return cited("normal_as_an_integral")(centre, variance, formula)
        if INNER not in centre.free and draw.op == "centred_normal" and len(ranges) == 1:
            arrays = function(indices(ranges), centre), function(draw.args[1].bound, draw.args[1].args[0])
            return cited("normal_vector_as_an_integral")(ranges[0].high, *arrays, formula)
    return None


@extensions.groundwork(8)
def _means_as_integrals(goal: Goal, _: Prove) -> list[Theorem]:
    """Of an unknown function, where the goal has both."""
    parts = subterms(goal.statement) if draws_in(goal.statement) else ()
    means = [each for each in parts if each.op == "expect" and is_closed(each)]
    pairs = [pair for each in means for pair in _arguments(each)] if any(each.op in INTEGRALS for each in parts) else []
    return [law for pair in pairs if (law := fallible(_as_an_integral)(*pair))]
