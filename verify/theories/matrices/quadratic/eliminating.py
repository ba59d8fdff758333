"""Takes a monomial out of comparisons, by adding multiples of an equation."""

from __future__ import annotations

from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ZERO, factors, log, monomial_of, multiply, scale, signed_content
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, sign_of, times
from verify.prove.lemmas.products import as_sign
from verify.prove.terms.derived import TRUTH
from verify.prove.terms.parts import COMPARISONS, atoms, monomials, size
from verify.prove.terms.polynomials import multiple_of

MOST_PASSES = 12  # of one equation over one fact; each lowers a degree


class Elimination(NamedTuple):
    """The equation says that slope*monomial is something without the monomial."""

    monomial: Term
    slope: Sign
    equation: Theorem


def multiple(fact: Theorem, weight: Sign) -> tuple[Theorem, Rational]:
    """The fact times the weight's size, as a part of a weighted sum. The weight of an equation may have any sign."""
    whole = multiply(fact.conclusion.args[0], weight.size)
    if fact.conclusion.op == "eq":
        return rules.times_zero(fact, weight.size), signed_content(whole)[0]
    return times(as_sign(fact), weight).theorem, abs(signed_content(whole)[0])


def of_any_sign(term: Term) -> Sign:
    return Sign(term, 1, False, TRUTH)


def elimination(context: Context, equation: Theorem, monomial: Term) -> Elimination | None:
    """If the equation is linear in the monomial, with a slope of known sign."""
    slope = multiple_of(equation.conclusion.args[0], monomial) if equation.conclusion.op == "eq" else ZERO
    sign = sign_of(context, slope) if set(atoms(slope)).isdisjoint(atoms(monomial)) else None
    return Elimination(monomial, sign, equation) if sign and sign.strict else None


def reduced(context: Context, fact: Theorem, by: Elimination) -> Theorem:
    for _ in range(MOST_PASSES):
        multiples = multiple_of(fact.conclusion.args[0], by.monomial) if fact.conclusion.op in COMPARISONS else ZERO
        if multiples is ZERO:
            break
        context.search.spend(10 * (size(multiples) * size(by.equation.conclusion) + size(fact.conclusion)))
        weight = of_any_sign(scale(multiples, -by.slope.direction))
        fact = rules.weighted_sum([multiple(fact, by.slope), multiple(by.equation, weight)])
    return fact


def without_negative_powers(fact: Theorem) -> Theorem:
    """Only a power of e can have one."""
    powers = [pair for each in monomials(fact.conclusion) for pair in factors(each) if pair[1] < 0]
    factor = monomial_of({atom: -exponent for atom, exponent in sorted(powers, key=lambda pair: -pair[1])})
    return multiple(fact, Sign(factor, 1, True, rules.exp_sign(log(factor))))[0] if powers else fact
