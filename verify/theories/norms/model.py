"""The values of the p-norms, and of the largest entry."""

from __future__ import annotations

from verify.language.tree.expressions import Expr
from verify.refute.evaluation.models import Model, always, corners
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar, is_rational
from verify.refute.numbers.scalars import negation


def _sizes(at: Terms, vector: Array) -> list[Scalar]:
    return [at.extreme(1, [entry, -1 * entry]) for entry in vector.items]


def _raised(at: Terms, size: Scalar, exponent: Scalar) -> Scalar:
    """The size is not negative, and the exponent is positive."""
    if is_rational(exponent) and exponent.denominator == 1:
        return at.counted(scalars.power(size, exponent))

    def of_a_positive_size() -> Scalar:
        base = at.inexact(size)
        return scalars.power(base, exponent) if is_rational(exponent) else scalars.exp(exponent * scalars.log(base))

    return at.select(at.less(0, size), of_a_positive_size, lambda: 0)


def _p_norm(at: Terms, term: Expr, env: Environment) -> Scalar:
    vector, order = at.arguments(term, env)
    at.require(negation(at.less(order, 1)), term, "{0} >= 1", term.args[1], value=order)
    return _raised(
        at, at.counted(sum(_raised(at, size, order) for size in _sizes(at, vector))), scalars.divide(1, order)
    )


def _max_norm(at: Terms, term: Expr, env: Environment) -> Scalar:
    return at.extreme(1, _sizes(at, at.value(term.args[0], env)) or [0])


MODELS = {
    "p_norm": Model(value=_p_norm, is_plainly_defined=lambda term: (term.args[1].number or 0) >= 1, smoothness=corners),
    "max_norm": Model(value=_max_norm, is_plainly_defined=always, smoothness=corners),
}
