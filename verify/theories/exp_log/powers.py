"""Powers whose exponent is an integer that is not known."""

from __future__ import annotations

from fractions import Fraction

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, exp, log, multiply, power, reciprocal, scale, subtract, summands, value_of
from verify.kernel.formulas import at_least, both, compare, either, equal, greater, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.signs import Sign, shows, sign_of
from verify.prove.terms.derived import Step, restate, split
from verify.prove.terms.indexing import opened
from verify.prove.terms.parts import atoms
from verify.prove.terms.polynomials import size_of

MOST_TIMES = 8  # in a multiple of an exponent, which is split off one at a time


@extensions.signs("power")
def _power_sign(context: Context, atom: Term) -> Sign | None:
    base, half = atom.args[0], scale(atom.args[1], Fraction(1, 2))
    if half.sort == "int" and (natural := shows(context, at_least(half))):
        laws = rules.power_sum(base, half, half), rules.square(power(base, half)), natural
        return Sign(atom, 1, False, context.search.obvious(at_least(atom), *laws))
    sign = sign_of(context, base)
    if sign is None or sign.direction < 0:
        return None
    goal = compare("gt" if sign.strict else "ge", atom)
    return Sign(atom, 1, sign.strict, context.search.obvious(goal, sign.theorem, rules.power_law(*atom.args)))


@extensions.lemmas("power")
def _power_laws(context: Context, atom: Term) -> list[Theorem]:
    """Those that go through `exp` only distract the search while the base may be 0."""
    nonzero = shows(context, negate(equal(atom.args[0])))
    laws = split(rules.power_law(*atom.args))
    return [law for law in laws if nonzero or all(each.op != "exp" for each in atoms(law.conclusion))]


@extensions.rewrites("power")
def split_power(context: Context, atom: Term) -> Step | None:
    base, exponent = atom.args
    if value_of(exponent) is None and (positive := shows(context, greater(base))):
        value = exp(multiply(exponent, log(base)))
        return value, restate(equal(atom, value), rules.power_law(base, exponent), positive)
    parts = [scale(monomial, number) for monomial, number in summands(exponent)]
    [(monomial, times), *others] = summands(exponent)
    if not others and monomial is not ONE and times == -1:
        value, nonzero = reciprocal(power(base, monomial)), shows(context, negate(equal(base)))
        laws = rules.power_sum(base, monomial, exponent), rules.reciprocal_law(power(base, monomial))
        return (value, context.search.obvious(equal(atom, value), nonzero, *laws)) if nonzero else None
    if not others:
        parts = (
            [scale(monomial, 1 if times > 0 else -1)]
            if monomial is not ONE and 1 < size_of(times) <= MOST_TIMES
            else []
        )
    for part in sorted(parts, key=lambda each: value_of(each) is None):
        rest = subtract(exponent, part)
        if allowed := shows(context, either(negate(equal(base)), both(at_least(part), at_least(rest)))):
            value = multiply(power(base, part), power(base, rest))
            return value, restate(equal(atom, value), rules.power_sum(base, part, rest), allowed)
    return None


@extensions.rewrites("prod")
def _of_a_constant(context: Context, atom: Term) -> Step | None:
    [each], [body] = opened(atom, context.variables)
    counts = shows(context, at_least(each.high)) if each.low is ONE and each.variable not in body.free else None
    if counts is None:
        return None
    value = power(body, each.high)
    return value, restate(equal(atom, value), cited("product_of_a_constant")(body, each.high), counts)
