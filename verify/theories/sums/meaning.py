"""Sums and products over a range."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel.arithmetic import ONE, multiply
from verify.kernel.binders import over, total
from verify.kernel.formulas import choose, indicator
from verify.kernel.terms import Term
from verify.language.lowering.terms import Env, Lowering
from verify.language.terms.operators import value
from verify.language.terms.shapes import fitted
from verify.language.theory.declaring import SignOf, no_need, over_a_range, sign_of_argument
from verify.language.tree.expressions import REAL, Expr
from verify.language.tree.walk import range_of


def _sum(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    each, body, passes = lowering.member(term, env, given)
    return total([each], multiply(indicator(passes), body))


def _product(lowering: Lowering, term: Expr, env: Env, given: Sequence[Term]) -> Term:
    each, body, passes = lowering.member(term, env)
    return over("prod", [each], choose(passes, body, ONE))


def _sign_of_sum(term: Expr, of: SignOf) -> int:
    low, high = range_of(term)
    has_a_term = len(term.args) == 1 and low.number in (0, 1) and of(high) > 0
    return min(of(term.args[0]), int(has_a_term))


OPERATORS = [
    over_a_range(
        "sum", "sum", "∑", shape=lambda body, _: value(body, "`sum`"), lower=_sum, needs=no_need, sign=_sign_of_sum
    ),
    over_a_range(
        "prod",
        "prod",
        "∏",
        shape=lambda body, context: fitted(body, REAL, context, "each term of `prod`"),
        lower=_product,
        needs=no_need,
        sign=sign_of_argument,
    ),
]
