"""The values of inner products, lengths, traces and inverses."""

from __future__ import annotations

from functools import partial, reduce

from verify.language.tree.expressions import Expr
from verify.refute.evaluation import values
from verify.refute.evaluation.models import Model, always, jumps, never, smooth, smooth_square
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical, negation


def _squared_length(at: Terms, term: Expr, env: Environment) -> Scalar:
    flat = Array(tuple(values.entries(reduce(values.subtract, at.arguments(term, env)))))
    return at.dot(flat, flat)


def _length(at: Terms, term: Expr, env: Environment) -> Scalar:
    square = _squared_length(at, term, env)
    if at.is_corner(square):
        return at.corner()
    at.apart(square, 0)
    return scalars.power(at.inexact(square), scalars.HALF)


def _inverse(at: Terms, term: Expr, env: Environment) -> Array:
    [matrix] = at.arguments(term, env)
    determinant, adjugate = _determinant_and_adjugate(at, matrix)
    at.require(negation(at.equal_numbers(determinant, 0)), term, "invertible({0})", term.args[0], value=matrix)
    return values.scale(scalars.divide(1, determinant), adjugate)


def _invertible(at: Terms, term: Expr, env: Environment) -> Logical:
    determinant, _ = _determinant_and_adjugate(at, at.value(term.args[0], env))
    return negation(at.equal_numbers(determinant, 0))


def _determinant_and_adjugate(at: Terms, matrix: Array) -> tuple[Scalar, Array]:
    """By Faddeev and LeVerrier's recurrence, which has no pivots, and so suits unknown entries too."""
    size = len(matrix.items)
    unit = values.identity(size)
    adjugate, product = unit, values.scale(0, unit)
    coefficient: Scalar = 1
    for step in range(1, size + 1):
        adjugate = values.add(product, values.scale(coefficient, unit))
        product = at.matrix_product(matrix, adjugate)
        coefficient = scalars.divide(values.trace(product), -step)
    parity = -1 if size % 2 else 1
    return parity * coefficient, values.scale(-parity, adjugate)


_polynomial = partial(Model, is_plainly_defined=always, smoothness=smooth)
_LENGTH = Model(value=_length, square=_squared_length, is_plainly_defined=always, smoothness=smooth_square)

MODELS = {
    "dot": _polynomial(value=lambda at, term, env: at.dot(*at.arguments(term, env))),
    "norm": _LENGTH,
    "dist": _LENGTH,
    "ones": _polynomial(value=lambda at, term, env: at.filled(term.type, env, lambda: 1)),
    "eye": _polynomial(value=lambda at, term, env: values.identity(len(at.on_zero(term, env).items))),
    "trace": _polynomial(value=lambda at, term, env: values.trace(at.value(term.args[0], env))),
    "inv": Model(value=_inverse, is_plainly_defined=never, smoothness=smooth),
    "invertible": Model(value=_invertible, is_plainly_defined=always, smoothness=jumps),
}
