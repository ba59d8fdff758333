"""A moment generating function tells a distribution."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from verify.kernel.arithmetic import ZERO, add, exp, multiply
from verify.kernel.binders import apart, apply, forall, total
from verify.kernel.formulas import TRUE, both, equal, greater, implies
from verify.kernel.outcomes import alike, expectation, independent, integrable
from verify.kernel.terms import Rejected, Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive


def _tilts(outcome: Term, members: Sequence[Term], others: Sequence[Term] = ()) -> Sequence[Term]:
    """A new variable for each number or array."""
    if any(each.op == "array" and outcome in free_in(each.limits) for each in members):
        raise Rejected("a shape is random")
    sorts = [(("int",) * len(each.bound), "real") if each.op == "array" else "real" for each in members]
    return fresh(sorts, free_in([outcome, *members, *others]))


def _tilted(tilts: Sequence[Term], members: Sequence[Term]) -> Term:
    """The exponential of their inner product."""
    products = []
    for tilt, member in zip(tilts, members, strict=True):
        axes, _ = apart(member.ranges if member.op == "array" else (), [], free_in([tilt, member]))
        places = [each.variable for each in axes]
        products.append(total(axes, multiply(apply(tilt, places), apply(member, places))))
    return exp(add(*products))


def same_transform(outcome: Term, left: Term, right: Term) -> Theorem:
    """Of two numbers or two arrays. It is enough that they agree on an open set: for numbers, the negative ones."""
    if len({each.limits if each.op == "array" else () for each in (left, right)}) > 1:
        raise Rejected("the shapes differ")
    [tilt] = _tilts(outcome, [left], [right])
    bodies = [_tilted([tilt], [side]) for side in (left, right)]
    same = equal(*[expectation(outcome, each) for each in bodies])
    agree = both(*[integrable(outcome, each) for each in bodies], same)
    everywhere = forall(tilt, implies(TRUE if left.op == "array" else greater(ZERO, tilt), agree))
    return _derive(("same_transform", outcome, left, right), implies(everywhere, alike(outcome, [left], [right])))


def independent_transforms(outcome: Term, left: Sequence[Term], right: Sequence[Term]) -> Theorem:
    """Two groups are independent if the transform of both converges everywhere, and is the product of theirs."""
    tilts = _tilts(outcome, [*left, *right])
    bodies = _tilted(tilts[: len(left)], left), _tilted(tilts[len(left) :], right)
    joint = multiply(*bodies)
    splits = equal(expectation(outcome, joint), multiply(*[expectation(outcome, each) for each in bodies]))
    everywhere = reduce(lambda said, tilt: forall(tilt, said), tilts, both(integrable(outcome, joint), splits))
    law = implies(everywhere, independent(outcome, left, right))
    return _derive(("independent_transforms", outcome, left, right), law)
