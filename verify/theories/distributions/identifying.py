"""Shows by moment generating functions that variables are alike or independent, and draws what follows."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from verify.kernel import expectations
from verify.kernel.binders import built, function, substitute
from verify.kernel.expectations import opened_at
from verify.kernel.outcomes import alike
from verify.kernel.terms import Term, fresh
from verify.kernel.theorem import Theorem
from verify.kernel.transforms import independent_transforms, same_transform
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import detach, restate
from verify.prove.terms.parts import is_closed, subterms, unique
from verify.theories.distributions.draws import has_draws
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
