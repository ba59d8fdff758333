"""The rules that hold for a whole family of binders, whether over a range, a set or a measure.

Each takes an atom that binds, and another body for it as a function of the same variables.
"""

from __future__ import annotations

from verify.kernel.arithmetic import add, multiply
from verify.kernel.binders import apply, built_binder, converges, forall, function
from verify.kernel.formulas import TRUE, at_least, both, equal, implies, negate, within
from verify.kernel.signature import BINDERS
from verify.kernel.terms import Range, Rejected, Term, free_in, fresh
from verify.kernel.theorem import Theorem, _derive


class _Opened:
    """An atom with fresh variables, which none of the other terms has."""

    def __init__(self, whole: Term, family: str | None, *others: Term) -> None:
        if not whole.bound or whole.op not in BINDERS or family not in (None, BINDERS[whole.op].family):
            raise Rejected("not a binder of this family")
        self._whole, self._is_finite = whole, BINDERS[whole.op].domain == "range"
        self.at = fresh([each.sort for each in whole.bound], free_in([whole, *others]))
        self.body, *self._filters = [apply(function(whole.bound, part), self.at) for part in whole.args]
        ranges = map(Range, self.at, whole.limits[::2], whole.limits[1::2]) if self._is_finite else ()
        self._inside = both(within(ranges), *self._filters)

    def everywhere(self, statement: Term) -> Term:
        statement = implies(self._inside, statement)
        for each in reversed(self.at):
            statement = forall(each, statement)
        return statement

    def of(self, body: Term) -> Term:
        return built_binder(self._whole.op, self.at, [body, *self._filters], self._whole.limits)

    def converge(self, *bodies: Term) -> Term:
        return TRUE if self._is_finite else both(*[converges(self.of(body)) for body in bodies])


def same_inside(whole: Term, other: Term) -> Theorem:
    own = _Opened(whole, None, other)
    body = apply(other, own.at)
    return _derive(
        ("same_inside", whole, other), implies(own.everywhere(equal(own.body, body)), equal(whole, own.of(body)))
    )


def total_linear(whole: Term, other: Term, factor: Term) -> Theorem:
    own = _Opened(whole, "total", other, factor)
    body = apply(other, own.at)
    combined = add(own.body, multiply(factor, body))
    law = both(own.converge(combined), equal(own.of(combined), add(whole, multiply(factor, own.of(body)))))
    return _derive(("total_linear", whole, other, factor), implies(own.converge(own.body, body), law))


def total_monotone(whole: Term, other: Term) -> Theorem:
    own = _Opened(whole, "total", other)
    body = apply(other, own.at)
    conditions = both(own.converge(own.body, body), own.everywhere(at_least(own.body, body)))
    return _derive(("total_monotone", whole, other), implies(conditions, at_least(whole, own.of(body))))


def least_upper_bound(whole: Term, bound: Term) -> Theorem:
    own = _Opened(whole, "extreme", bound)
    is_least = implies(negate(own.everywhere(negate(TRUE))), at_least(bound, whole))
    law = implies(own.everywhere(at_least(bound, own.body)), both(own.everywhere(at_least(whole, own.body)), is_least))
    return _derive(("least_upper_bound", whole, bound), law)
