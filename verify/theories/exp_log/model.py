"""The values of `exp`, `log` and `softmax`."""

from __future__ import annotations

from verify.language.tree.expressions import Expr
from verify.language.tree.signs import least_sign
from verify.refute.evaluation import values
from verify.refute.evaluation.models import Model, always, of_one_number, smooth
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar


def _log(at: Terms, term: Expr, env: Environment) -> Scalar:
    [argument] = at.arguments(term, env)
    at.require(at.less(0, argument), term, "{0} > 0", term.args[0], value=argument)
    return scalars.log(at.inexact(argument))


def _softmax(at: Terms, term: Expr, env: Environment) -> Value:
    weights = values.each(lambda score: scalars.exp(at.inexact(score)), at.value(term.args[0], env))
    whole = sum(weights.items)
    return values.each(lambda weight: at.counted(scalars.divide(weight, whole)), weights)


MODELS = {
    "softmax": Model(value=_softmax, is_plainly_defined=always, smoothness=smooth),
    "exp": of_one_number(scalars.exp),
    "log": Model(
        value=_log,
        is_plainly_defined=lambda term: least_sign(term.args[0]) > 0,
        smoothness=smooth,
    ),
}
