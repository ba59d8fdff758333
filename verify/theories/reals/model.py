"""The values of `abs`, `sqrt`, `sign`, `indicator`, `min` and `max`."""

from __future__ import annotations

from verify.language.tree.expressions import Expr
from verify.language.tree.signs import least_sign
from verify.refute.evaluation.models import Model, Smoothness, always, corners, jumps, smooth_square
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import negation


def _abs(at: Terms, term: Expr, env: Environment) -> Scalar:
    [number] = at.arguments(term, env)
    return at.corner() if at.is_corner(number) else at.select(at.less(number, 0), lambda: -number, lambda: number)


def _sqrt(at: Terms, term: Expr, env: Environment) -> Scalar:
    [radicand] = at.arguments(term, env)
    at.require(negation(at.less(radicand, 0)), term, "{0} >= 0", term.args[0], value=radicand)
    return scalars.power(at.inexact(radicand), scalars.HALF)


def _sign(at: Terms, term: Expr, env: Environment) -> Scalar:
    [number] = at.arguments(term, env)
    return at.select(at.less(0, number), lambda: 1, lambda: at.select(at.less(number, 0), lambda: -1, lambda: 0))


def _indicator(at: Terms, term: Expr, env: Environment) -> Scalar:
    return at.select(at.value(term.args[0], env), lambda: 1, lambda: 0)


def _extreme(way: int) -> Model:
    return Model(
        value=lambda at, term, env: at.extreme(way, at.arguments(term, env)),
        is_plainly_defined=always,
        smoothness=corners,
    )


MODELS = {
    "abs": Model(value=_abs, is_plainly_defined=always, smoothness=smooth_square),
    "sqrt": Model(
        value=_sqrt,
        is_plainly_defined=lambda term: least_sign(term.args[0]) >= 0,
        smoothness=lambda term: Smoothness.SMOOTH if least_sign(term.args[0]) > 0 else Smoothness.CORNERS,
    ),
    "sign": Model(value=_sign, is_plainly_defined=always, smoothness=jumps),
    "indicator": Model(value=_indicator, is_plainly_defined=always, smoothness=jumps),
    "min": _extreme(-1),
    "max": _extreme(1),
}
