"""Small facts about logarithms and powers, each proved once for variables."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, exp, log, multiply, reciprocal, scale, square_root, subtract
from verify.kernel.formulas import at_least, both, equal, greater, implies
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, rewrite
from verify.prove.facts.generic import by_arithmetic, cited, law
from verify.prove.terms.derived import detach
from verify.theories.reals.lemmas import reciprocal_sign, root_sign

exp_increasing = cited("exp_increasing")
exp_tangent = cited("exp_tangent")
exp_tangent_touches_once = cited("exp_tangent_touches_once")
exp_log = cited("exp_log")
log_of_product = cited("log_of_product")


@law
def log_increasing(a: Term, b: Term) -> Theorem:
    same_order = [equal(at_least(one, other), at_least(log(one), log(other))) for one, other in ((a, b), (b, a))]
    reasons = exp_log(a), exp_log(b), exp_increasing(log(a), log(b))
    return by_arithmetic(implies(both(greater(a), greater(b)), both(*same_order)), *reasons)


@law
def log_of_reciprocal(a: Term) -> Theorem:
    product, inverse = multiply(a, reciprocal(a)), reciprocal(a)
    cancels = by_arithmetic(equal(product, ONE), rules.reciprocal_law(a), assume(greater(a)))
    reasons = rewrite(log(product), {product: (ONE, cancels)}), log_of_product(a, inverse), reciprocal_sign(a)
    return discharge(greater(a), by_arithmetic(equal(add(log(a), log(inverse))), *reasons, assume(greater(a))))


@law
def log_of_root(a: Term) -> Theorem:
    root = square_root(a)
    square, positive = multiply(root, root), assume(greater(a))
    same = by_arithmetic(equal(square, a), rules.root_law(a), positive)
    split = detach(log_of_product(root, root), detach(root_sign(a), positive))
    halved = by_arithmetic(equal(scale(log(root), 2), log(a)), rewrite(log(square), {square: (a, same)}), split)
    return discharge(greater(a), halved)


@law
def square_of_inverse_root(a: Term) -> Theorem:
    inverse = reciprocal(square_root(a))
    reasons = rules.root_law(a), rules.reciprocal_law(a), rules.reciprocal_law(square_root(a))
    return by_arithmetic(implies(at_least(a), equal(multiply(inverse, inverse), reciprocal(a))), *reasons)


@law
def log_of_factor(a: Term, b: Term) -> Theorem:
    product = multiply(a, b)
    statement = implies(both(greater(a), greater(product)), both(greater(b), equal(log(product), add(log(a), log(b)))))
    return by_arithmetic(statement, log_of_product(a, b))


@law
def power_increasing(a: Term, b: Term, exponent: Term) -> Theorem:
    logs = log(a), log(b)
    powers = [multiply(exponent, each) for each in logs]
    alike = at_least(multiply(subtract(a, b), subtract(*map(exp, powers))))
    reasons = exp_log(a), exp_log(b), exp_increasing(*logs), exp_increasing(*powers)
    return by_arithmetic(implies(both(greater(a), greater(b), at_least(exponent)), alike), *reasons)
