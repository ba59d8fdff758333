"""The values of inner products, lengths, traces, the parts of a matrix, and its inverse and powers."""

from __future__ import annotations

from functools import partial, reduce
from operator import mul

from verify.language.tree.expressions import Expr, Matrix
from verify.language.tree.walk import sizes_in
from verify.refute.evaluation import values
from verify.refute.evaluation.models import Model, always, jumps, never, smooth, smooth_square
from verify.refute.evaluation.square_matrices import is_symmetric, squared_up, sums_of_minors
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical, negation


def _flat(array: Array) -> Array:
    return Array(tuple(values.entries(array)))


def _squared_length(at: Terms, term: Expr, env: Environment) -> Scalar:
    flat = _flat(reduce(values.subtract, at.arguments(term, env)))
    return at.dot(flat, flat)


def _length(at: Terms, term: Expr, env: Environment) -> Scalar:
    square = _squared_length(at, term, env)
    if at.is_corner(square):
        return at.corner()
    at.apart(square, 0)
    return scalars.power(at.inexact(square), scalars.HALF)


def _inverse(at: Terms, term: Expr, env: Environment) -> Array:
    [matrix] = at.arguments(term, env)
    (*_, determinant), adjugate = sums_of_minors(at, matrix)
    at.require(negation(at.equal_numbers(determinant, 0)), term, "invertible({0})", term.args[0], value=matrix)
    return values.scale(scalars.divide(1, determinant), adjugate)


def _invertible(at: Terms, term: Expr, env: Environment) -> Logical:
    (*_, determinant), _ = sums_of_minors(at, at.value(term.args[0], env))
    return negation(at.equal_numbers(determinant, 0))


def _diagonal(at: Terms, term: Expr, env: Environment) -> Array:
    [array] = at.arguments(term, env)
    if isinstance(term.type, Matrix):
        return Array(tuple(map(values.scale, array.items, values.identity(len(array.items)).items)))
    return Array(tuple(row.items[place] for place, row in enumerate(squared_up(array).items)))


def _line(axis: int, at: Terms, term: Expr, env: Environment) -> Array:
    matrix, index = at.arguments(term, env)
    count = at.integer(list(sizes_in(term.args[0].type))[axis], env)
    at.require(at.within(1, index, count), term, f"{{0}} in 1..{max(count, 0)}", term.args[1], value=index)
    return Array(tuple(at.entry(row, index) for row in matrix.items)) if axis else at.entry(matrix, index)


def _power(at: Terms, term: Expr, env: Environment) -> Array:
    matrix, exponent = at.arguments(term, env)
    at.require(not at.less(exponent, 0), term, "{0} >= 0", term.args[1], value=exponent)
    return at.matrix_power(matrix, exponent)


_polynomial = partial(Model, is_plainly_defined=always, smoothness=smooth)
_LENGTH = Model(value=_length, square=_squared_length, is_plainly_defined=always, smoothness=smooth_square)

MODELS = {
    "dot": _polynomial(value=lambda at, term, env: at.dot(*map(_flat, at.arguments(term, env)))),
    "norm": _LENGTH,
    "dist": _LENGTH,
    "ones": _polynomial(value=lambda at, term, env: at.filled(term.type, env, lambda: 1)),
    "eye": _polynomial(value=lambda at, term, env: values.identity(len(at.on_zero(term, env).items))),
    "trace": _polynomial(value=lambda at, term, env: values.trace(at.value(term.args[0], env))),
    "inv": Model(value=_inverse, is_plainly_defined=never, smoothness=smooth),
    "invertible": Model(value=_invertible, is_plainly_defined=always, smoothness=jumps),
    "diag": _polynomial(value=_diagonal),
    "row": Model(value=partial(_line, 0), is_plainly_defined=never, smoothness=smooth),
    "col": Model(value=partial(_line, 1), is_plainly_defined=never, smoothness=smooth),
    "hadamard": _polynomial(value=lambda at, term, env: values.pairwise(mul, *at.arguments(term, env))),
    "symmetric": Model(
        value=lambda at, term, env: is_symmetric(at, *at.arguments(term, env)),
        is_plainly_defined=always,
        smoothness=jumps,
        example=lambda _, matrix: values.add(matrix, values.transpose(matrix)),
    ),
    "matrix_power": Model(value=_power, is_plainly_defined=never, smoothness=smooth),
}
