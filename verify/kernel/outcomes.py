"""The terms of probability. A random variable is a function of the outcome, which is named by a real number."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel.binders import built, built_binder, substitute
from verify.kernel.signature import BINDERS, Binder, declare, declare_total
from verify.kernel.terms import Term, free_in, fresh

declare_total("expect", (), is_a_mean=True)
declare_total("expect_given", ("tuple", "real"), is_a_mean=True)
declare(BINDERS, "surely", Binder("statement", "set", ("bool",), True))
declare(BINDERS, "independent", Binder("statement", "set", ("tuple", "tuple", "tuple"), True))
declare(BINDERS, "alike", Binder("statement", "set", ("tuple", "tuple"), True))


def expectation(outcome: Term, body: Term) -> Term:
    return built_binder("expect", [outcome], [body], ())


def integrable(outcome: Term, body: Term) -> Term:
    """That the expectation converges absolutely."""
    return built_binder("expect_converges", [outcome], [body], ())


def expectation_given(outcome: Term, body: Term, known: Sequence[Term], at: Term) -> Term:
    """The value at the outcome `at` of one version of the conditional expectation, which is linear in the body."""
    parts = [body, built("tuple", known)]
    [other] = fresh(["real"], free_in([*parts, at]))
    return built_binder("expect_given", [other], [*[substitute(part, {outcome: other}) for part in parts], at], ())


def surely(outcome: Term, statement: Term) -> Term:
    """That it holds with probability 1."""
    return built_binder("surely", [outcome], [statement], ())


def independent(outcome: Term, left: Sequence[Term], right: Sequence[Term], known: Sequence[Term] = ()) -> Term:
    """Of two groups of numbers and arrays, given a third."""
    return built_binder("independent", [outcome], [built("tuple", each) for each in (left, right, known)], ())


def alike(outcome: Term, left: Sequence[Term], right: Sequence[Term]) -> Term:
    """That the two groups have the same joint distribution."""
    return built_binder("alike", [outcome], [built("tuple", each) for each in (left, right)], ())
