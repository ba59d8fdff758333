"""The rules that hold for a whole family of binders.

Each takes an atom that binds, and another body for it as a function of the same variables.
"""

from __future__ import annotations

from verify.kernel.binders import apply, built_binder, forall, function
from verify.kernel.formulas import TRUE, at_least, both, equal, implies, negate, within
from verify.kernel.signature import BINDERS
from verify.kernel.terms import Range, Rejected, Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive


class _Opened:
    """An atom with fresh variables, which none of the other terms has."""

    def __init__(self, whole: Term, *others: Term) -> None:
        if not whole.bound or whole.op not in BINDERS or (whole.op != "sum" and BINDERS[whole.op].family != "extreme"):
            raise Rejected("not a sum or an extreme")
        self._whole = whole
        self.at = fresh([each.sort for each in whole.bound], free_in([whole, *others]))
        self.body, *self._filters = [apply(function(whole.bound, part), self.at) for part in whole.args]
        self._inside = both(within(map(Range, self.at, whole.limits[::2], whole.limits[1::2])), *self._filters)

    def everywhere(self, statement: Term) -> Term:
        statement = implies(self._inside, statement)
        for each in reversed(self.at):
            statement = forall(each, statement)
        return statement

    def of(self, body: Term) -> Term:
        return built_binder(self._whole.op, self.at, [body, *self._filters], self._whole.limits)


def same_inside(whole: Term, other: Term) -> Theorem:
    own = _Opened(whole, other)
    body = apply(other, own.at)
    return _derive(
        ("same_inside", whole, other), implies(own.everywhere(equal(own.body, body)), equal(whole, own.of(body)))
    )


def least_upper_bound(whole: Term, bound: Term) -> Theorem:
    own = _Opened(whole, bound)
    if whole.op == "sum":
        raise Rejected("not an extreme")
    is_least = implies(negate(own.everywhere(negate(TRUE))), at_least(bound, whole))
    law = implies(own.everywhere(at_least(bound, own.body)), both(own.everywhere(at_least(whole, own.body)), is_least))
    return _derive(("least_upper_bound", whole, bound), law)
