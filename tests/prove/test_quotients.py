"""The exact algebra under the weights of a sum of squares, against sympy's."""

import operator
import subprocess
import sys
from functools import reduce
from random import Random

import pytest
from sympy.polys.domains import ZZ
from sympy.polys.fields import field

from verify.prove.solvers.squares.polynomials import factors, times
from verify.prove.solvers.squares.quotients import Quotient


def drawn(random, parameters, count):
    """Products of a few polynomials, so that they have factors in common."""

    def part():
        powers = [tuple(random.choice((0, 0, 1, 1, 2)) for _ in range(parameters)) for _ in range(random.randint(1, 3))]
        return {each: random.choice((-6, -2, -1, 1, 1, 2, 3, 31)) for each in powers}

    parts = [part() for _ in range(4)]
    return [reduce(times, random.choices(parts, k=random.randint(1, 3))) for _ in range(count)]


def sympys(parameters):
    return field([f"p{place}" for place in range(parameters)], ZZ)[0]


@pytest.mark.parametrize("parameters", range(4))
def test_arithmetic_ends_in_the_same_lowest_terms(parameters):
    random, theirs = Random(0), sympys(parameters)
    for _ in range(15):
        a, b, c, d = drawn(random, parameters, 4)
        ours = Quotient.of(a, b), Quotient.of(c, d)
        same = [theirs.new(theirs.ring.from_dict(p), theirs.ring.from_dict(q)) for p, q in ((a, b), (c, d))]
        for way in (operator.add, operator.sub, operator.mul, operator.truediv, lambda x, y: (x + y) * -2 / 2 + y + x):
            expected = way(*same)
            assert way(*ours) == Quotient(dict(expected.numer), dict(expected.denom))


@pytest.mark.parametrize("parameters", range(1, 4))
def test_the_factors_are_the_same(parameters):
    random, ring = Random(0), sympys(parameters).ring
    for _ in range(25):
        [polynomial] = drawn(random, parameters, 1)
        found, expected = factors(polynomial), ring.from_dict(polynomial).factor_list()
        assert found[0] == expected[0]
        assert sorted((sorted(p.items()), e) for p, e in found[1]) == sorted(
            (sorted(p.items()), e) for p, e in expected[1]
        )


def test_nothing_is_divided_by_zero():
    with pytest.raises(ZeroDivisionError):
        Quotient.of({(1,): 1}, {(0,): 1}) / Quotient.of({}, {(0,): 1})


def test_a_difference_of_squares_splits_without_sympy():
    script = (
        "import sys; from verify.prove.solvers.squares import exact;"
        "print(len(exact.factors({(2, 0): 4, (0, 2): -9})[1]), 'sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2", "False"]
