"""The values of sums and products."""

from __future__ import annotations

from functools import reduce

from verify.language.tree.expressions import Expr
from verify.refute.evaluation.models import Model, always, smooth
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment, Value


def _sum(at: Terms, term: Expr, env: Environment) -> Value:
    zero = at.on_zero(term, env)
    return at.counted(reduce(at.add, at.over_range(term, env, lambda: zero), zero))


def _product(at: Terms, term: Expr, env: Environment) -> Value:
    return reduce(lambda first, second: at.counted(first * second), at.over_range(term, env, lambda: 1), 1)


MODELS = {
    "sum": Model(value=_sum, is_plainly_defined=always, smoothness=smooth),
    "prod": Model(value=_product, is_plainly_defined=always, smoothness=smooth),
}
