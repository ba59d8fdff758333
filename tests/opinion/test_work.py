"""Counted work follows the time that it stands for."""

from verify.opinion.algebra import Algebra
from verify.opinion.limits import Work

PLENTY = 10_000


def cost_of_a_square(width):
    algebra = Algebra(width, Work(PLENTY))
    total = sum(algebra.atom(name) for name in "abcd")
    algebra.times(total, total)
    return PLENTY - algebra.work.left


def test_a_product_costs_more_in_a_wide_ring():
    assert cost_of_a_square(16) == cost_of_a_square(32) < cost_of_a_square(256) / 4
