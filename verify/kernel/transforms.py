"""A moment generating function tells a distribution."""

from __future__ import annotations

from verify.kernel.arithmetic import ZERO, exp, multiply
from verify.kernel.binders import apart, apply, forall, total
from verify.kernel.formulas import TRUE, both, equal, greater, implies
from verify.kernel.outcomes import alike, expectation, integrable
from verify.kernel.terms import Rejected, Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive


def same_transform(outcome: Term, left: Term, right: Term) -> Theorem:
    """Of two numbers or two arrays. It is enough that they agree on an open set: for numbers, the negative ones."""
    ranges = left.ranges if left.op == "array" else ()
    if (right.limits if right.op == "array" else ()) != (left.limits if ranges else ()) or outcome in free_in(
        end for each in ranges for end in each[1:]
    ):
        raise Rejected("the shapes differ, or are random")
    taken = free_in([outcome, left, right])
    [tilt] = fresh([(("int",) * len(ranges), "real") if ranges else "real"], taken)
    axes, _ = apart(ranges, [], taken | {tilt})
    places = [each.variable for each in axes]
    bodies = [exp(total(axes, multiply(apply(tilt, places), apply(side, places)))) for side in (left, right)]
    agree = both(
        *[integrable(outcome, each) for each in bodies], equal(*[expectation(outcome, each) for each in bodies])
    )
    everywhere = forall(tilt, implies(TRUE if ranges else greater(ZERO, tilt), agree))
    return _derive(("same_transform", outcome, left, right), implies(everywhere, alike(outcome, [left], [right])))
