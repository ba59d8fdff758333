"""Small laws about any numbers. Each is proved once, for variables, and then costs only a substitution."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from inspect import signature

from verify.fuel import Fuel
from verify.kernel import rules
from verify.kernel.arithmetic import ONE, absolute, add, exp, log, multiply, reciprocal, scale, square_root, subtract
from verify.kernel.formulas import at_least, both, either, equal, greater, implies, negate
from verify.kernel.query import Budget
from verify.kernel.terms import Rejected, Term, variable
from verify.kernel.theorem import Theorem, assume, discharge, rewrite, specialise
from verify.prove import solver
from verify.prove.derived import detach

_AMPLE = Budget("real", 10_000_000, "qfnra-nlsat")
LINEAR = Budget("linear", 10_000_000)


def by_arithmetic(statement: Term, *reasons: Theorem, budget: Budget = _AMPLE) -> Theorem:
    """For a law that is proved once in a process, and so costs no fuel."""
    proof = solver.decide(statement, reasons, budget, Fuel(0), is_easy=True)
    if proof is None:
        raise Rejected(f"z3 does not confirm {statement}")
    return proof


def law(proof: Callable[..., Theorem]) -> Callable[..., Theorem]:
    variables = [variable(f"law'{name}", "real") for name in signature(proof).parameters]
    general = cache(lambda: proof(*variables))
    return lru_cache(1 << 10)(lambda *values: specialise(general(), dict(zip(variables, values, strict=True))))


def _not_negative(a: Term) -> Term:
    return either(at_least(a), greater(a))  # either form of the premise then serves


@law
def weakened(a: Term) -> Theorem:
    return by_arithmetic(implies(greater(a), both(at_least(a), negate(equal(a)))))


@law
def product_sign(a: Term, b: Term) -> Theorem:
    weak = implies(both(_not_negative(a), _not_negative(b)), at_least(multiply(a, b)))
    return by_arithmetic(both(weak, implies(both(greater(a), greater(b)), greater(multiply(a, b)))))


@law
def square_sign(a: Term) -> Theorem:
    return by_arithmetic(implies(negate(equal(a)), greater(multiply(a, a))))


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
    gap, room = subtract(multiply(a, a), multiply(b, b)), at_least(b)
    same = [equal(holds(a, b), holds(gap)) for holds in (at_least, greater, equal)]
    above = both(at_least(a, b), greater(a, b), negate(equal(a, b)))
    return by_arithmetic(implies(_not_negative(a), both(implies(room, both(*same)), either(room, above))))


@law
def within_product(a: Term, b: Term, inner: Term) -> Theorem:
    """From Cauchy-Schwarz in squares to Cauchy-Schwarz in lengths."""
    product = multiply(a, b)
    conditions = both(at_least(a), at_least(b), at_least(multiply(product, product), multiply(inner, inner)))
    return by_arithmetic(implies(conditions, both(at_least(product, inner), at_least(product, scale(inner, -1)))))


@law
def log_of_reciprocal(a: Term) -> Theorem:
    product, inverse = multiply(a, reciprocal(a)), reciprocal(a)
    cancels = by_arithmetic(equal(product, ONE), rules.reciprocal_law(a), assume(greater(a)))
    reasons = rewrite(log(product), {product: (ONE, cancels)}), rules.log_of_product(a, inverse), reciprocal_sign(a)
    return discharge(greater(a), by_arithmetic(equal(add(log(a), log(inverse))), *reasons, assume(greater(a))))


@law
def log_of_root(a: Term) -> Theorem:
    root = square_root(a)
    square, positive = multiply(root, root), assume(greater(a))
    same = by_arithmetic(equal(square, a), rules.root_law(a), positive)
    split = detach(rules.log_of_product(root, root), detach(root_sign(a), positive))
    halved = by_arithmetic(equal(scale(log(root), 2), log(a)), rewrite(log(square), {square: (a, same)}), split)
    return discharge(greater(a), halved)


@law
def log_of_factor(a: Term, b: Term) -> Theorem:
    product = multiply(a, b)
    statement = implies(both(greater(a), greater(product)), equal(log(product), add(log(a), log(b))))
    return by_arithmetic(statement, rules.log_of_product(a, b))


@law
def power_increasing(a: Term, b: Term, exponent: Term) -> Theorem:
    logs = log(a), log(b)
    powers = [multiply(exponent, each) for each in logs]
    alike = at_least(multiply(subtract(a, b), subtract(*map(exp, powers))))
    reasons = rules.log_law(a), rules.log_law(b), rules.exp_increasing(*logs), rules.exp_increasing(*powers)
    return by_arithmetic(implies(both(greater(a), greater(b), at_least(exponent)), alike), *reasons)


@law
def root_of_product(a: Term, b: Term) -> Theorem:
    product = multiply(a, b)
    same = equal(square_root(product), multiply(square_root(a), square_root(b)))
    return by_arithmetic(implies(both(at_least(a), at_least(b)), same), *map(rules.root_law, (a, b, product)))


@law
def root_of_square(a: Term) -> Theorem:
    square = multiply(a, a)
    return by_arithmetic(implies(at_least(a), equal(square_root(square), a)), rules.root_law(square))


@law
def mean_above_root(a: Term, b: Term, root: Term) -> Theorem:
    conditions = both(at_least(a), at_least(b), equal(multiply(a, b), multiply(root, root)))
    return by_arithmetic(implies(conditions, both(*[at_least(add(a, b), scale(root, way)) for way in (2, -2)])))
