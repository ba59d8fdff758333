"""Their values, from the characteristic polynomial: by formula up to size 2, and above that by isolating its roots."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cmp_to_key, partial, reduce

from verify.language.tree.expressions import Expr
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, corners, jumps, never
from verify.refute.evaluation.square_matrices import is_symmetric, sums_of_minors
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Array, Environment
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import polynomial_root
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Scalar, is_rational, tidy
from verify.refute.numbers.scalars import HALF, Logical, both, negation

LARGEST_SIZE = 6  # of a matrix whose eigenvalues are worked out exactly
STEPS_TO_FACTOR = 150  # for each degree of a polynomial
ISOLATED_WITHIN = Fraction(1, 2**40)


def is_definite(strictly: bool, at: Terms, matrix: Array) -> Logical:
    """The eigenvalues are real, so by Descartes' rule none is negative exactly if no sum of minors is."""
    symmetric = is_symmetric(at, matrix)
    if symmetric is False:
        return False
    sums, _ = sums_of_minors(at, matrix)
    signs = (at.less(0, each) if strictly else negation(at.less(each, 0)) for each in sums[1:])
    return both(symmetric, Interpreter.conjunction(signs))


def _root(at: Terms, square: Scalar) -> Scalar:
    """Of a number that is not negative wherever the result counts. Floats may miss that narrowly."""
    at.apart(square, 0)
    square = at.inexact(square)
    return scalars.power(max(square, 0.0) if type(square) is float else square, HALF)


def _eigenvalues(at: Terms, matrix: Array) -> list[Scalar]:
    """Of a symmetric matrix, ascending. Above size 2 an exact one is listed once."""
    rows = [row.items for row in matrix.items]
    if len(rows) == 1:
        return [rows[0][0]]
    if len(rows) == 2:
        (a, b), (_, d) = rows
        spread = _root(at, (a - d) * (a - d) + 4 * b * b)
        return [(a + d + side * spread) * HALF for side in (-1, 1)]
    entries = [at.inexact(each) for each in values.entries(matrix)]
    if all(type(each) is float for each in entries):
        import numpy

        return [float(each) for each in numpy.linalg.eigvalsh(numpy.reshape(entries, (len(rows), -1)))]
    sums, _ = sums_of_minors(at, matrix)
    if len(rows) > LARGEST_SIZE or not all(map(is_rational, sums)):
        raise Undecided("the eigenvalues of this matrix cannot be worked out")
    at.fuel.spend(STEPS_TO_FACTOR * len(rows))
    return _real_roots([(-1) ** size * each for size, each in enumerate(sums)])


def _real_roots(coefficients: Sequence[Scalar]) -> list[Scalar]:
    """Of a polynomial with rational coefficients, the leading one first."""
    from sympy import QQ, Poly, Symbol

    whole = Poly([QQ(each.numerator, each.denominator) for each in coefficients], Symbol("x"), domain=QQ)
    roots: list[Scalar] = []
    for factor, _ in whole.clear_denoms(convert=True)[1].factor_list()[1]:
        own = [int(each) for each in reversed(factor.all_coeffs())]
        if len(own) == 2:
            roots.append(tidy(Fraction(-own[0], own[1])))
            continue
        for ends, _ in factor.intervals(eps=QQ(ISOLATED_WITHIN.numerator, ISOLATED_WITHIN.denominator)):
            roots.append(polynomial_root(own, *[Fraction(int(end.p), int(end.q)) for end in ends]))
    return sorted(roots, key=cmp_to_key(_compared))


def _compared(first: Scalar, second: Scalar) -> int:
    return scalars.sign(first - second)


def _extreme_eigenvalue(place: int, at: Terms, term: Expr, env: Environment) -> Scalar:
    [matrix] = at.arguments(term, env)
    at.require(is_symmetric(at, matrix), term, "symmetric({0})", term.args[0], value=matrix)
    at.require(bool(matrix.items), term, "at least one row")
    return _eigenvalues(at, matrix)[place]


def _squared_stretch(at: Terms, term: Expr, env: Environment) -> Scalar:
    [matrix] = at.arguments(term, env)
    if not matrix.items or not matrix.items[0].items:
        return 0
    wide, tall = sorted([matrix, values.transpose(matrix)], key=lambda each: len(each.items))
    return _eigenvalues(at, at.matrix_product(wide, tall))[-1]


def _semidefinite_root(at: Terms, term: Expr, env: Environment) -> Array:
    """Up to size 2 by Cayley and Hamilton. Above, it is the polynomial that takes each eigenvalue to its root."""
    [matrix] = at.arguments(term, env)
    at.require(is_definite(False, at, matrix), term, "psd({0})", term.args[0], value=matrix)
    unit = values.identity(len(matrix.items))
    if len(matrix.items) < 2:
        return values.each(partial(_root, at), matrix)
    if len(matrix.items) == 2:
        (_, trace, determinant), _ = sums_of_minors(at, matrix)

        def scaled() -> Array:
            shift = _root(at, determinant)
            factor = scalars.divide(1, _root(at, trace + 2 * shift))
            return values.scale(factor, values.add(matrix, values.scale(shift, unit)))

        return at.select(at.less(0, trace), scaled, lambda: values.scale(0, unit))
    if any(isinstance(each, Quantity) for each in values.entries(matrix)):
        raise Undecided("the root of this matrix cannot be worked out")
    eigenvalues = list(dict.fromkeys(_eigenvalues(at, matrix)))

    def part(own: Scalar) -> Array:
        factors = [
            values.scale(scalars.divide(1, own - other), values.subtract(matrix, values.scale(other, unit)))
            for other in eigenvalues
            if other is not own
        ]
        return values.scale(_root(at, own), reduce(at.matrix_product, factors, unit))

    return reduce(values.add, map(part, eigenvalues))


def _gram(strictly: bool, at: Terms, matrix: Array) -> Array:
    unit = values.scale(int(strictly), values.identity(len(matrix.items)))
    return values.add(at.matrix_product(matrix, values.transpose(matrix)), unit)


def _definiteness(strictly: bool) -> Model:
    return Model(
        value=lambda at, term, env: is_definite(strictly, at, *at.arguments(term, env)),
        is_plainly_defined=always,
        smoothness=jumps,
        example=partial(_gram, strictly),
    )


MODELS = {
    "psd": _definiteness(strictly=False),
    "pd": _definiteness(strictly=True),
    "eigmin": Model(value=partial(_extreme_eigenvalue, 0), is_plainly_defined=never, smoothness=corners),
    "eigmax": Model(value=partial(_extreme_eigenvalue, -1), is_plainly_defined=never, smoothness=corners),
    "sqrtm": Model(value=_semidefinite_root, is_plainly_defined=never, smoothness=corners),
    "opnorm": Model(
        value=lambda at, term, env: _root(at, _squared_stretch(at, term, env)),
        square=_squared_stretch,
        is_plainly_defined=always,
        smoothness=corners,
    ),
}
