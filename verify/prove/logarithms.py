"""Rewrites that take logarithms apart, and turn powers and products of positive terms into `exp`."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    absolute,
    add,
    common_factors,
    constant,
    exp,
    log,
    monomial_of,
    multiply,
    power,
    raised,
    reciprocal,
    scale,
    square_root,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import total
from verify.kernel.formulas import at_least, both, compare, either, equal, greater, negate
from verify.kernel.terms import Term
from verify.prove import generic
from verify.prove.context import Context
from verify.prove.derived import Step, restate
from verify.prove.indexing import opened
from verify.prove.parts import atoms
from verify.prove.polynomials import positive_part, size_of
from verify.prove.quotients import as_one_quotient
from verify.prove.rewriting import Rewrite, joined, replaced
from verify.prove.signs import shows, sign_of
from verify.prove.sums import for_each_proof


def split_logarithm(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    if value_of(inner) is not None:
        return None
    if quotient := as_one_quotient(context, atom):
        return _then_split(context, atom, quotient, _of_product)
    return _of_product(context, atom) or _of_single_factor(context, atom)


def _then_split(context: Context, atom: Term, quotient: Step, split: Rewrite) -> Step | None:
    """At once, since simplifying the quotient would take it apart again."""
    inner = [each for each in atoms(quotient[0]) if each.op == atom.op and each.free]
    step = replaced(quotient[0], {each: split(context, each) for each in inner})
    return step and joined(atom, quotient, step)


def _of_product(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    size, shared, rest = common_factors(inner)

    def without(factor: Term, exponent: Fraction | int) -> Term:
        return multiply(scale(rest, size), monomial_of(shared | {factor: shared[factor] - exponent}))

    ways = [(constant(abs(size)), scale(inner, 1 / abs(size)))] if abs(size) != 1 else []
    for factor, exponent in shared.items():
        if factor.op == "exp":
            ways.append((raised(factor, exponent), without(factor, exponent)))
        elif (sign := sign_of(context, factor, harder=exponent % 2 == 1)) and sign.strict:
            ways.append((sign.size, scale(without(factor, 1), sign.direction)))
        elif exponent >= 2:
            ways.append((absolute(factor), multiply(without(factor, 2), absolute(factor))))
    for first, second in ways:
        positive = second is not ONE and shows(context, greater(first), True) and shows(context, greater(inner), True)
        if positive and (own := shows(context, greater(first), True)):
            value = add(log(first), log(second))
            return value, restate(equal(atom, value), generic.log_of_factor(first, second), own, positive)
    return None


def _of_single_factor(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    [(base, direction), *others] = summands(inner)
    if others or abs(direction) != 1 or base.op not in ("reciprocal", "sqrt", "norm"):
        return None
    if base.op == "norm":
        square = multiply(base, base)
        value, needed, law = scale(log(square), Fraction(1, 2)), base, rules.log_of_product(base, base)
    elif base.op == "sqrt":
        value, needed, law = scale(log(base.args[0]), Fraction(1, 2)), base.args[0], generic.log_of_root(base.args[0])
    else:
        needed = scale(base.args[0], direction)
        value, law = scale(log(needed), -1), generic.log_of_reciprocal(needed)
    positive = shows(context, greater(needed), harder=True)
    return (value, restate(equal(atom, value), law, positive)) if positive else None


def split_root(context: Context, atom: Term) -> Step | None:
    if value_of(atom.args[0]) is not None:
        return None
    if quotient := as_one_quotient(context, atom):
        return _then_split(context, atom, quotient, _root_of_product)
    return _root_of_product(context, atom)


def _root_of_product(context: Context, atom: Term) -> Step | None:
    """Takes squares, and factors that are not negative, out of a root."""
    [inner] = atom.args
    size, shared, rest = common_factors(inner)
    for factor, exponent in shared.items():
        if factor.op == "exp":
            outside, taken = raised(factor, Fraction(exponent) / 2), exponent
        elif exponent >= 2:
            outside, taken = absolute(factor), 2
        elif (rest is not ONE or len(shared) > 1) and shows(context, at_least(factor)):
            outside, taken = square_root(factor), 1
        else:
            continue
        other = multiply(scale(rest, size), monomial_of(shared | {factor: exponent - taken}))
        part = raised(factor, taken)
        if (allowed := shows(context, at_least(other))) and (own := shows(context, at_least(part))):
            split = restate(
                equal(atom, multiply(square_root(part), square_root(other))),
                generic.root_of_product(part, other),
                allowed,
                own,
            )
            value = multiply(outside, square_root(other))
            if taken == 1 and factor.op != "exp":
                return value, split
            root = generic.root_of_square(outside), shows(context, at_least(outside)) or own
            scaled = restate(equal(square_root(part), outside), *root)
            return value, context.search.obvious(
                equal(atom, value), split, rules.times_zero(scaled, square_root(other))
            )
    return None


def split_power(context: Context, atom: Term) -> Step | None:
    base, exponent = atom.args
    if value_of(exponent) is None and (positive := shows(context, greater(base), harder=True)):
        value = exp(multiply(exponent, log(base)))
        return value, restate(equal(atom, value), rules.power_law(base, exponent), positive)
    parts = [scale(monomial, number) for monomial, number in summands(exponent)]
    [(monomial, times), *others] = summands(exponent)
    if not others and monomial is not ONE and times == -1:
        value, nonzero = reciprocal(power(base, monomial)), shows(context, negate(equal(base)), harder=True)
        laws = rules.power_sum(base, monomial, exponent), rules.reciprocal_law(power(base, monomial))
        return (value, context.search.obvious(equal(atom, value), nonzero, *laws)) if nonzero else None
    if not others:
        parts = [scale(monomial, 1 if times > 0 else -1)] if monomial is not ONE and 1 < size_of(times) <= 8 else []
    for part in sorted(parts, key=lambda each: value_of(each) is None):
        rest = subtract(exponent, part)
        if allowed := shows(context, either(negate(equal(base)), both(at_least(part), at_least(rest)))):
            value = multiply(power(base, part), power(base, rest))
            return value, restate(equal(atom, value), rules.power_sum(base, part, rest), allowed)
    return None


def product_as_exp(context: Context, atom: Term) -> Step | None:
    ranges, [body] = opened(atom, context.variables)
    positive = shows(context.under(ranges), greater(body))
    if positive is None:
        return None
    value, everywhere = exp(total(ranges, log(body))), for_each_proof(context, ranges, positive)
    return value, restate(equal(atom, value), rules.product_law(ranges[0], body), everywhere)


def without_logarithm(context: Context, comparison: Term) -> Step | None:
    """Raises e to both sides, where each logarithm stands by itself with a small whole coefficient."""
    [number] = comparison.args
    logs = [
        (each, weight) for each, weight in summands(number) if any(atom.op in ("log", "exp") for atom in atoms(each))
    ]
    if not any(each.free for each, _ in logs) or len(number.args) > 6:
        return None
    if not all(
        each.op == "log" and size_of(weight) <= 4 and shows(context, greater(each.args[0])) for each, weight in logs
    ):
        return None
    above = positive_part(number)
    below = subtract(above, number)
    new = compare(comparison.op, subtract(exp(above), exp(below)))
    return new, context.search.obvious(equal(comparison, new), rules.exp_increasing(above, below))
