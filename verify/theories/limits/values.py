"""What a `lim` equals."""

from __future__ import annotations

from verify.kernel import limits
from verify.kernel.arithmetic import ZERO, scale, subtract
from verify.kernel.formulas import FALSE, TRUE, equal, greater, negate
from verify.kernel.limits import Approach, is_possible
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import Step, by_contradiction, restate
from verify.prove.terms.parts import is_closed, subterms
from verify.theories.limits.finder import Finder
from verify.theories.limits.nearby import Limit, opened


def finder_for(goal: Goal, prove: Prove, atom: Term) -> tuple[Finder, Term]:
    """With the atom's first part. Atoms with one approach share a finder, and what it has found."""
    search, said = goal.search, frozenset(each.conclusion for each in goal.known)
    key = ("limits", atom.bound[0].sort, said)
    if key not in search.kept or search.kept[key] in atom.free:
        search.kept[key] = search.fresh(atom.bound[0].sort)
    along, first = opened(atom, search.kept[key])
    search.trying("the rules of limits")
    own = ("finder", along, *goal.known)
    if own not in search.kept:
        search.kept[own] = Finder(goal, prove, along)
    return search.kept[own], first


def limits_in(term: Term) -> list[Term]:
    return [each for each in subterms(term) if each.op == "lim" and is_closed(each)] if term.height else []


@fallible
def is_neared(goal: Goal, prove: Prove, along: Approach) -> Theorem | None:
    """The filter holds all along one side."""
    x, end, passes = along
    wanted, law = is_possible(along), limits.variable_tends(along)
    if known := next((each for each in goal.known if each.conclusion is wanted), None):
        return known
    if passes is TRUE and end.way is not ZERO:
        return restate(wanted, law)
    for side in [greater(scale(subtract(x, end.value), way)) for way in (1, -1)] if end.way is ZERO else [TRUE]:
        at = Finder(goal, prove, Approach(x, end, side))
        if proof := at.holds(passes):
            never = at.eventually(restate(FALSE, at.held(negate(passes), assume(negate(wanted))), proof))
            return by_contradiction(wanted, restate(FALSE, never, law))
    return None


def as_value(at: Finder, found: Limit) -> Step | None:
    """That the `lim` of its body equals it."""
    atom, neared = limits.limit(at.along, found.body), is_neared(at.goal, at.prove, at.along)
    law = limits.limit_value(at.along, found.body, found.value)
    return (found.value, restate(equal(atom, found.value), law, found.theorem, neared)) if neared else None


@fallible
def value_of_limit(goal: Goal, prove: Prove, atom: Term) -> Step | None:
    at, body = finder_for(goal, prove, atom)
    found = at.finite_limit(body)
    return None if found is None or (found := at.tidied(found)).value is atom else as_value(at, found)
