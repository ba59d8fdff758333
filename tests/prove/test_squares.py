"""The search for a sum of squares, apart from the kernel."""

from fractions import Fraction
from math import prod

import numpy as np
import pytest

from verify.fuel import Fuel, OutOfFuel
from verify.prove.solvers.squares.choosing import certificates
from verify.prove.solvers.squares.floats import points_in
from verify.prove.solvers.squares.problem import Problem, Row
from verify.prove.solvers.squares.recognising import formula_for
from verify.prove.solvers.squares.units import units_of

ONE, P = (0,), (1,)
POSITIVE = [{P: 1}]


def young(weight=1):
    """The denial of 2p(u·v) ≤ weight·p²|u|² + |w|², given that |v|² ≤ |w|²."""
    denial = Row("gt", {(0, 1): {P: 2}, (0, 0): {(2,): -weight}, (2, 2): {ONE: -1}})
    return Problem(1, 3, [denial, Row("ge", {(2, 2): {ONE: 1}, (1, 1): {ONE: -1}})], POSITIVE)


def at(polynomial, p):
    return sum(c * p**exponent for (exponent,), c in dict(polynomial).items())


@pytest.mark.parametrize("weight", [1, 2])
def test_the_rows_and_the_squares_cancel_exactly(weight):
    problem, p = young(weight), Fraction(7, 3)
    certificate = next(certificates(problem, Fuel(1)))
    vectors = np.array([[1, 2, -5], [3, -1, 4], [2, 2, 7]], object)

    def size(each):
        return each.number * prod(at(factor, p) ** exponent for factor, exponent in each.factors.items())

    rows = [sum(at(c, p) * vectors[a] @ vectors[b] for (a, b), c in row.terms.items()) for row in problem.rows]
    squares = [(w, sum(at(c, p) * vectors[a] for a, c in vector.items())) for w, vector in certificate.squares]
    assert all(size(each) > 0 for each in (*certificate.rows.values(), *[w for w, _ in squares]))
    assert sum(size(w) * rows[k] for k, w in certificate.rows.items()) + sum(size(w) * v @ v for w, v in squares) == 0


@pytest.mark.parametrize(
    "weight", [Fraction(1, 2), 1 - Fraction(1, 10**12)], ids=["plainly", "below the floats' error"]
)
def test_a_false_bound_has_no_certificate(weight):
    assert list(certificates(young(weight), Fuel(5))) == []


def test_a_number_too_large_for_floats_is_a_miss():
    assert list(certificates(young(10**400), Fuel(1))) == []


def test_the_work_is_paid_for_and_is_the_same_each_time():
    first, second = Fuel(1), Fuel(1)
    assert next(certificates(young(), first)) == next(certificates(young(), second))
    assert first.spent == second.spent
    with pytest.raises(OutOfFuel):
        next(certificates(young(), Fuel(first.seconds_used / 2)))


def test_a_parameter_is_a_unit_only_if_the_region_scales_with_it():
    assert [unit.parameter for unit in units_of(young(), [(2.0,)], Fuel(1))] == [0]
    bounded = Problem(1, 3, young().rows, [*POSITIVE, {ONE: 3, P: -1}])
    assert units_of(bounded, [(2.0,)], Fuel(1)) == []


def test_a_formula_is_recognised_and_a_root_is_not():
    points = points_in(young(), 16, Fuel(1))[:16]
    p = np.array(points)[:, 0]
    above, below = formula_for((1 - p) / (3 + p**2), points, [0])
    assert at(above, 5) / at(below, 5) == Fraction(-4, 28)
    assert formula_for(np.sqrt(p), points, [0]) is None
