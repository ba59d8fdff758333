"""A sum of differences is the difference of its ends. That sums a power of a fixed base, times a power of the index."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, factors, monomial_of, multiply, raised, scale, subtract
from verify.kernel.binders import apply, forall, function, substitute, total
from verify.kernel.formulas import at_least, equal, implies
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, generalise, induction, instantiate, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import LINEAR, by_arithmetic
from verify.prove.goals.guesses import VECTOR
from verify.prove.goals.stepping import ratio_of
from verify.prove.rewriting.simplify import simplified, simplify_fact
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import opened

MOST_DEGREE = 3  # of the index
_RANGE = Range(*[variable(f"law'{name}", "int") for name in ("i", "low", "high")])
_TERMS = variable("law'a", VECTOR)


def telescoped(each: Range, term: Term) -> Theorem:
    """For the sum of how much the term grows from each index to the next."""
    values = {_RANGE.low: each.low, _RANGE.high: each.high, _TERMS: function([each.variable], term)}
    return specialise(_law(), values)


@cache
def _law() -> Theorem:
    index, low, high = _RANGE
    start, body = subtract(low, ONE), subtract(apply(_TERMS, [add(index, ONE)]), apply(_TERMS, [index]))
    claim = equal(total([_RANGE], body), subtract(apply(_TERMS, [add(high, ONE)]), apply(_TERMS, [low])))
    onward = implies(at_least(high, start), implies(claim, substitute(claim, {high: add(high, ONE)})))
    last = rules.range_split("sum", _RANGE._replace(high=add(high, ONE)), body, high)
    always = forall(high, implies(at_least(high, start), claim))
    step = generalise(high, by_arithmetic(onward, last, budget=LINEAR))
    return instantiate(restate(always, induction(high, start, claim), step), high)


@extensions.lemmas("sum")
def geometric_sum(context: Context, atom: Term) -> Iterator[Theorem]:
    if len(atom.bound) != 1 or not any(each.op in ("power", "exp") for each, _ in factors(atom.args[0])):
        return
    [each], [body] = opened(atom, context.variables)
    index, powers = each.variable, dict(factors(body))
    degree, growth = int(powers.pop(index, 0)), monomial_of(powers)
    ratio = multiply(*[ratio_of(raised(factor, exponent), index) for factor, exponent in powers.items()])
    if index in ratio.free or degree > MOST_DEGREE:
        return
    # The weight w solves ratio*w(t + 1) - w(t) = (ratio - 1)^(degree + 1)*t^degree.
    ratio, weight, difference = simplified(context, ratio), ZERO, raised(index, degree)
    for order in range(degree + 1):
        share = multiply(raised(scale(ratio, -1), order), raised(subtract(ratio, ONE), degree - order))
        weight = add(weight, multiply(share, difference))
        difference = subtract(substitute(difference, {index: add(index, ONE)}), difference)
    context.search.spend(1000 * (degree + 1))
    yield simplify_fact(context, telescoped(each, multiply(weight, growth)))
