"""Small facts about sizes, roots and quotients, each proved once for variables."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import absolute, add, multiply, reciprocal, scale, square_root, subtract
from verify.kernel.formulas import at_least, both, either, equal, greater, implies, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.generic import by_arithmetic, law, not_negative


@law
def reciprocal_sign(a: Term) -> Theorem:
    laws = [implies(holds(a), holds(reciprocal(a))) for holds in (greater, at_least)]
    return by_arithmetic(both(*laws), rules.reciprocal_law(a))


@law
def abs_sign(a: Term) -> Theorem:
    size = absolute(a)
    return by_arithmetic(both(at_least(size), implies(negate(equal(a)), greater(size))), rules.abs_law(a))


@law
def abs_bounds(a: Term) -> Theorem:
    return by_arithmetic(both(at_least(absolute(a), a), at_least(absolute(a), scale(a, -1))), rules.abs_law(a))


@law
def root_sign(a: Term) -> Theorem:
    return by_arithmetic(implies(greater(a), greater(square_root(a))), rules.root_law(a))


@law
def positive_root(a: Term) -> Theorem:
    return by_arithmetic(implies(at_least(a), equal(greater(multiply(a, a)), greater(a))))


@law
def scaled_by_positive(factor: Term, a: Term, product: Term) -> Theorem:
    same = [equal(holds(a), holds(product)) for holds in (at_least, greater, equal)]
    return by_arithmetic(implies(both(greater(factor), equal(product, multiply(factor, a))), both(*same)))


@law
def scaled_by_nonzero(factor: Term, a: Term, product: Term) -> Theorem:
    conditions = both(negate(equal(factor)), equal(product, multiply(factor, a)))
    return by_arithmetic(implies(conditions, equal(equal(a), equal(product))))


@law
def compare_squares(a: Term, b: Term) -> Theorem:
    """How a number `a` that is not negative compares with any `b`."""
    gap, same_side = subtract(multiply(a, a), multiply(b, b)), at_least(b)
    same = [equal(holds(a, b), holds(gap)) for holds in (at_least, greater, equal)]
    above = both(at_least(a, b), greater(a, b), negate(equal(a, b)))
    return by_arithmetic(implies(not_negative(a), both(implies(same_side, both(*same)), either(same_side, above))))


@law
def within_product(a: Term, b: Term, inner: Term) -> Theorem:
    """From Cauchy-Schwarz in squares to Cauchy-Schwarz in lengths."""
    product = multiply(a, b)
    conditions = both(at_least(a), at_least(b), at_least(multiply(product, product), multiply(inner, inner)))
    return by_arithmetic(implies(conditions, both(at_least(product, inner), at_least(product, scale(inner, -1)))))


@law
def root_of_product(a: Term, b: Term) -> Theorem:
    product = multiply(a, b)
    same = equal(square_root(product), multiply(square_root(a), square_root(b)))
    return by_arithmetic(implies(both(at_least(a), at_least(b)), same), *map(rules.root_law, (a, b, product)))


@law
def mean_above_root(a: Term, b: Term, root: Term) -> Theorem:
    conditions = both(at_least(a), at_least(b), equal(multiply(a, b), multiply(root, root)))
    return by_arithmetic(implies(conditions, both(*[at_least(add(a, b), scale(root, way)) for way in (2, -2)])))
