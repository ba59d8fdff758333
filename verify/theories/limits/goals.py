"""Where limits join the search: goals that one exists or that something holds near an end, and the values of limits."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import limits
from verify.kernel.arithmetic import ZERO, scale, subtract
from verify.kernel.formulas import FALSE, TRUE, equal, greater, negate
from verify.kernel.limits import Approach, is_possible
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, by_contradiction, restate
from verify.prove.terms.parts import is_closed, subterms
from verify.theories.limits import finding  # noqa: F401  (it joins the finder's tables)
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import opened, target_of


def finder_for(goal: Goal, prove: Prove, atom: Term) -> tuple[Finder, Term]:
    """With the atom's first part."""
    along, first = opened(atom, goal.search.fresh(atom.bound[0].sort))
    goal.search.trying("the rules of limits")
    return Finder(goal, prove, along), first


def limits_in(statement: Term) -> list[Term]:
    return [each for each in subterms(statement) if each.op == "lim" and is_closed(each)] if statement.height else []


@extensions.reductions(2)
def _about_a_limit(goal: Goal) -> Iterator[Strategy]:
    statement = goal.statement
    if statement.op == "tends":
        yield _that_it_tends
    elif statement.op == "eventually":
        yield _that_it_holds
    elif statement.op == "not" and statement.args[0].op == "eventually":
        yield _that_the_end_is_neared
    elif not goal.is_grounded and limits_in(statement):
        yield _with_values


def _that_it_tends(goal: Goal, prove: Prove) -> Theorem | None:
    at, body = finder_for(goal, prove, goal.statement)
    target, found = target_of(goal.statement), at.limit(body)
    if found is None or found.target.way is not target.way:
        return None
    if target.value is limits.limit(at.along, body):
        return restate(goal.statement, limits.limit_value(at.along, body, found.value), found.theorem)
    same = prove(goal.part(equal(found.value, target.value)))
    return same and restate(goal.statement, at.like(body, found, by=[same], target=target).theorem)


def _that_it_holds(goal: Goal, prove: Prove) -> Theorem | None:
    plain, said = finder_for(goal, prove, goal.statement)
    passes, rest = said.args if said.op == "implies" else (TRUE, said)
    at = Finder(goal, prove, plain.along._replace(filter=passes))
    proof = at.holds(rest)
    return proof and restate(goal.statement, at.eventually(proof))


def _that_the_end_is_neared(goal: Goal, prove: Prove) -> Theorem | None:
    at, fails = finder_for(goal, prove, goal.statement.args[0])
    return is_neared(goal, prove, at.along._replace(filter=negate(fails)))


@fallible
def is_neared(goal: Goal, prove: Prove, along: Approach) -> Theorem | None:
    """The filter holds all along one side."""
    x, end, passes = along
    wanted, law = is_possible(along), limits.variable_tends(along)
    if known := next((each for each in goal.known if each.conclusion is wanted), None):
        return known
    for side in [greater(scale(subtract(x, end.value), way)) for way in (1, -1)] if end.way is ZERO else [TRUE]:
        at = Finder(goal, prove, Approach(x, end, side))
        if proof := at.holds(passes):
            never = at.eventually(restate(FALSE, at.held(negate(passes), assume(negate(wanted))), proof))
            return by_contradiction(wanted, restate(FALSE, never, law))
    return None


@fallible
def value_of_limit(goal: Goal, prove: Prove, atom: Term) -> Step | None:
    at, body = finder_for(goal, prove, atom)
    found = at.finite_limit(body)
    if found is None or atom in subterms((found := at.tidied(found)).value):
        return None
    neared = is_neared(goal, prove, at.along)
    law = limits.limit_value(at.along, body, found.value)
    return (found.value, restate(equal(atom, found.value), law, found.theorem, neared)) if neared else None


def _with_values(goal: Goal, prove: Prove) -> Theorem | None:
    steps = {atom: value_of_limit(goal, prove, atom) for atom in limits_in(goal.statement)}
    if (step := replaced(goal.statement, steps)) is None:
        return None
    proof = prove(goal.showing(step[0]))
    return proof and restate(goal.statement, proof, step[1])
