"""Counterexamples: an exact evaluator at concrete sizes, and a search for values that it confirms.

`refute`, `attempt`, `satisfy` and `confirm` return within their time and say nothing where they cannot tell.
Most statements are true, so what only z3 or a counterexample calls for is imported where it is used.
"""

from __future__ import annotations

import math
from contextlib import suppress

from verify.elaborate.claims import Claim, Need, Obligation, Scope
from verify.elaborate.printing import show
from verify.elaborate.substitute import sizes_in
from verify.elaborate.tree import Binder, Expr, Type
from verify.refute.evaluator import Evaluator, evaluate
from verify.refute.irrational import Irrational
from verify.refute.limits import CANNOT_TELL, MOST_ENTRIES, MOST_MEMBERS, Budget, Undecided, Undefined
from verify.refute.problem import Problem, Wanted, is_plainly_met
from verify.refute.results import Attempt, Counterexample, Effort, Prove, Rejection, Side
from verify.refute.search import Search
from verify.refute.structure import is_array

__all__ = [
    "Attempt",
    "Counterexample",
    "Effort",
    "Irrational",
    "Prove",
    "Rejection",
    "Side",
    "Undecided",
    "Undefined",
    "attempt",
    "confirm",
    "evaluate",
    "refute",
    "satisfy",
    "too_large",
    "witness_values",
]

SEARCH_SHARE = 0.92  # the rest of the time is for describing what was found


def refute(
    scope: Scope, statement: Expr, seconds: float, effort: Effort, prove: Prove | None = None
) -> Counterexample | None:
    """The smallest values found that meet the scope and make the statement false."""
    return attempt(Obligation("claim", scope, statement, statement.span), seconds, effort, prove).counterexample


def attempt(check: Need | Obligation, seconds: float, effort: Effort, prove: Prove | None = None) -> Attempt:
    """Seeks the smallest values that meet the check's scope, and make its statement false or its term undefined."""
    with suppress(*CANNOT_TELL):
        if isinstance(check, Obligation):
            return _solve(Problem(check.allowed, check.statement), seconds, effort, prove)
        if not is_plainly_met(check):
            return _solve(Problem(check.scope, check.term, Wanted.UNDEFINED), seconds, effort, prove)
    return Attempt()


def satisfy(scope: Scope, seconds: float, effort: Effort) -> bool:
    """Whether values were found that meet the scope."""
    with suppress(*CANNOT_TELL):
        return Search(Problem(scope), Budget(seconds)).first(effort) is not None
    return False


def confirm(claim: Claim, seconds: float, prove: Prove | None = None) -> Counterexample | Rejection | None:
    """Checks the author's counterexample. Binders that it leaves without a value are searched for."""
    from verify.refute.witness import fix_values

    with suppress(*CANNOT_TELL):
        budget = Budget(seconds)
        problem = Problem(claim.scope, claim.conclusion)
        rejection = fix_values(problem, claim, Evaluator(budget, strict=False))
        return rejection or _solve(problem, budget.seconds_left, "deep", prove).counterexample
    return None


def too_large(scope: Scope) -> list[str]:
    """The names of the arrays whose written sizes alone put them beyond the evaluator."""

    def is_too_large(shape: Type) -> bool:
        sizes = [size.number for size in sizes_in(shape) if size.number]
        return any(size > MOST_MEMBERS for size in sizes) or math.prod(sizes) > MOST_ENTRIES

    symbols = (entry.symbol for entry in scope if isinstance(entry, Binder))
    return [each.name for each in symbols if is_array(each.type) and is_too_large(each.type)]


def witness_values(claim: Claim) -> dict[str, str]:
    """The author's values, as written."""
    return {symbol.name: show(term) for symbol, term in claim.witness.values} if claim.witness else {}


def _solve(problem: Problem, seconds: float, effort: Effort, prove: Prove | None) -> Attempt:
    whole, budget = Budget(seconds), Budget(SEARCH_SHARE * seconds)
    with suppress(*CANNOT_TELL):
        search = Search(problem, budget, prove)
        if (found := search.first(effort)) is not None:
            from verify.refute.describe import describe
            from verify.refute.smallest import smallest

            return Attempt(describe(problem, smallest(search, found), whole))
    return Attempt(timed_out=budget.cut_short or whole.cut_short)
