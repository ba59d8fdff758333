"""Rewrites that take logarithms apart, and turn powers and products of positive terms into `exp`."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    common_factors,
    constant,
    exp,
    factors,
    log,
    monomial_of,
    multiply,
    raised,
    reciprocal,
    scale,
    subtract,
    summands,
    value_of,
)
from verify.kernel.binders import total
from verify.kernel.formulas import at_least, compare, equal, greater, negate
from verify.kernel.terms import Term
from verify.prove import extensions
from verify.prove.facts import generic
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, show_all, shows, sign_of
from verify.prove.facts.throughout import for_each_proof
from verify.prove.rewriting.simplify import Divisor, Powers
from verify.prove.rewriting.steps import joined, replaced
from verify.prove.terms.derived import Step, detach, restate
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import atoms, monomials
from verify.prove.terms.polynomials import divide, exact_quotient, positive_part, size_of
from verify.theories.exp_log.lemmas import (
    exp_increasing,
    exp_log,
    log_increasing,
    log_of_factor,
    log_of_product,
    log_of_reciprocal,
    log_of_root,
    square_of_inverse_root,
)
from verify.theories.reals.quotients import as_one_quotient

# Of a comparison that e is raised to: its terms become factors, and their coefficients powers.
MOST_TERMS, MOST_POWER = 6, 4
MANY_EXPONENTIALS = 4  # with fewer, their growth is compared pair by pair


@extensions.rewrites("log")
def split_logarithm(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    if value_of(inner) is not None:
        return None
    if quotient := as_one_quotient(context, atom):
        # At once, since simplifying the quotient would take it apart again.
        logs = [each for each in atoms(quotient[0]) if each.op == "log" and each.free]
        step = replaced(quotient[0], {each: _of_product(context, each) for each in logs})
        return step and joined(atom, quotient, step)
    return _of_product(context, atom) or _of_single_factor(context, atom)


def _of_product(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    size, shared, rest = common_factors(inner)

    def without(factor: Term, exponent: Fraction | int) -> Term:
        return multiply(scale(rest, size), monomial_of(shared | {factor: shared[factor] - exponent}))

    ways = [(constant(abs(size)), scale(inner, 1 / abs(size)))] if abs(size) != 1 else []
    for factor, exponent in shared.items():
        if factor.op == "exp":
            ways.append((raised(factor, exponent), without(factor, exponent)))
        elif (sign := sign_of(context, factor)) and sign.strict:
            ways.append((sign.size, scale(without(factor, 1), sign.direction)))
    for first, second in ways:
        if second is not ONE and (positive := show_all(context, [greater(first), greater(inner)])):
            value, law = add(log(first), log(second)), log_of_factor(first, second)
            context.shown[greater(second)] = restate(greater(second), law, *positive)  # for its own split
            return value, restate(equal(atom, value), law, *positive)
    return None


def _of_single_factor(context: Context, atom: Term) -> Step | None:
    [(base, direction), *others] = summands(atom.args[0])
    if others or abs(direction) != 1 or base.op not in ("reciprocal", "sqrt"):
        return None
    needed = scale(base.args[0], direction)
    power, law = (Fraction(1, 2), log_of_root) if base.op == "sqrt" else (-1, log_of_reciprocal)
    value, positive = scale(log(needed), power), shows(context, greater(needed))
    return (value, restate(equal(atom, value), law(needed), positive)) if positive else None


@extensions.rewrites("prod")
def product_as_exp(context: Context, atom: Term) -> Step | None:
    ranges, [body] = opened(atom, context.variables)
    positive = shows(context.under(ranges), greater(body))
    if positive is None:
        return None
    value, everywhere = exp(total(ranges, log(body))), for_each_proof(context, ranges, positive)
    return value, restate(equal(atom, value), rules.product_law(ranges[0], body), everywhere)


@extensions.polynomial_forms(40)
def without_logarithm(context: Context, comparison: Term) -> Step | None:
    """Raises e to both sides, where each logarithm stands by itself with a small whole coefficient."""
    [number] = comparison.args
    logs = [
        (each, weight) for each, weight in summands(number) if any(atom.op in ("log", "exp") for atom in atoms(each))
    ]
    if not any(each.free for each, _ in logs) or len(number.args) > MOST_TERMS:
        return None
    if not all(
        each.op == "log" and size_of(weight) <= MOST_POWER and shows(context, greater(each.args[0]))
        for each, weight in logs
    ):
        return None
    above = positive_part(number)
    below = subtract(above, number)
    new = compare(comparison.op, subtract(exp(above), exp(below)))
    return new, context.search.obvious(equal(comparison, new), exp_increasing(above, below))


@extensions.polynomial_forms(5)
def _between_exponents(context: Context, comparison: Term) -> Step | None:
    """Takes the logarithm of two positive products of many exponentials, such as densities."""
    [number] = comparison.args
    above = positive_part(number)
    sides = above, subtract(above, number)
    if len(list(summands(number))) != 2 or sum(atom.op == "exp" for atom in atoms(number)) < MANY_EXPONENTIALS:
        return None
    if (positive := show_all(context, map(greater, sides))) is None:
        return None
    new, law = compare(comparison.op, subtract(*map(log, sides))), log_increasing(*sides)
    return new, context.search.obvious(equal(comparison, new), law, *positive)


@extensions.polynomial_forms(6)
def _with_logarithms_factored(context: Context, comparison: Term) -> Step | None:
    """The normal form has multiplied (1 - a)·(1 - b) out."""
    logs = [each for each in atoms(comparison) if each.op == "log" and len(monomials(each.args[0])) > 2]
    return replaced(comparison, {each: _by_a_known_factor(context, each) for each in logs})


def _by_a_known_factor(context: Context, atom: Term) -> Step | None:
    [inner] = atom.args
    for fact in (each for each in context.simple if each.conclusion.op == "gt"):
        [factor] = fact.conclusion.args
        rest = exact_quotient(inner, factor) if factor.op == "add" and factor.free <= inner.free else None
        if rest and value_of(rest) is None and (positive := shows(context, greater(rest))):
            whole = restate(greater(inner), generic.product_sign(factor, rest), fact, positive)
            context.shown[negate(equal(inner))] = restate(negate(equal(inner)), whole, generic.weakened(inner))
            value = add(log(factor), log(rest))
            return value, restate(equal(atom, value), log_of_product(factor, rest), fact, positive)
    return None


@extensions.signs("log")
def _log_sign(context: Context, atom: Term) -> Sign | None:
    [inner] = atom.args
    side = sign_of(context, subtract(inner, ONE))
    if side is None or not (positive := shows(context, greater(inner))):
        return None
    laws = side.theorem, positive, exp_log(inner), exp_increasing(atom, ZERO)
    goal = compare("gt" if side.strict else "ge", scale(atom, side.direction))
    return Sign(atom, side.direction, side.strict, context.search.obvious(goal, *laws))


@extensions.divisors("exp")
def _exp_of_log(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    [inner] = atom.args
    positive = shows(context, greater(inner.args[0])) if inner.op == "log" and powers[atom] >= 1 else None
    return (atom, inner.args[0], detach(exp_log(inner.args[0]), positive)) if positive else None


@extensions.divisors("exp")
def _without_a_root_below(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    """Denominators are cleared only outside an exponent, so there (1/√a)² becomes 1/a."""
    [exponent] = atom.args
    for below, times in factors(exponent):
        is_a_root = times >= 2 and below.op == "reciprocal" and below.args[0].op == "sqrt"
        if is_a_root and (sign := shows(context, at_least(inner := below.args[0].args[0]))):
            rest = divide(exponent, multiply(below, below)) or ONE
            same = rules.times_zero(detach(square_of_inverse_root(inner), sign), rest)
            whole = raised(atom, powers[atom])
            step = replaced(whole, {exponent: (multiply(rest, reciprocal(inner)), same)})
            return step and (whole, *step)
    return None
