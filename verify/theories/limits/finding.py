"""The limit of a term, for other theories too, and the order in which the ways to it are tried."""

from __future__ import annotations

from verify.kernel.limits import INFINITY, Approach
from verify.kernel.terms import Term
from verify.prove.goals.goal import Goal, Prove
from verify.theories.limits import comparing, settling  # noqa: F401  (they join the finder's tables)
from verify.theories.limits.finder import Finder, ways
from verify.theories.limits.growth import by_growth
from verify.theories.limits.nearby import Limit
from verify.theories.limits.sizes import vanishing
from verify.theories.limits.stretching import by_a_slope, by_stretching


def limit_of(goal: Goal, prove: Prove, along: Approach, body: Term) -> Limit | None:
    """With a theorem `tends(along, body, target)` from the goal's facts. They must not speak of the variable.

    The target may be infinite. `kernel.limits.limit_value` then gives what is known of `lim`.
    """
    at = Finder(goal, prove, along)
    found = at.limit(body)
    return found and at.tidied(found)


def _by_settling(at: Finder, term: Term) -> Limit | None:
    step = at.settled(term)
    found = step and at.limit(step[0])
    return step and found and at.like(term, found, by=[step[1]])


def _by_growth(at: Finder, term: Term) -> Limit | None:
    return by_growth(at, term) if at.along.end == INFINITY else None


ways(20)(by_a_slope)
ways(30)(by_stretching)
ways(40)(_by_settling)
ways(50)(vanishing)
ways(60)(_by_growth)
