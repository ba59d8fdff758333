"""The sum of a power of the index is a polynomial in the ends of the range."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import comb

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, combine, factors, raised, scale, subtract
from verify.kernel.binders import forall, substitute, total
from verify.kernel.formulas import at_least, equal, implies
from verify.kernel.terms import Range, Term, variable
from verify.kernel.theorem import Theorem, generalise, induction, instantiate, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import LINEAR, by_arithmetic
from verify.prove.terms.derived import restate

MOST_DEGREE = 8  # the work on the law doubles with each
_INDEX, _LOW, _HIGH = [variable(f"law'{name}", "int") for name in ("i", "low", "high")]


@extensions.lemmas("sum")
def closed_form(context: Context, atom: Term) -> Iterator[Theorem]:
    powers = dict(factors(atom.args[0]))
    if len(powers) == 1 and tuple(powers) == atom.bound and (degree := int(powers[atom.bound[0]])) <= MOST_DEGREE:
        yield specialise(_law(degree), dict(zip((_LOW, _HIGH), atom.limits, strict=True)))


def _up_to(degree: int, end: Term) -> Term:
    """The sum from 1, by telescoping (i + 1)^(degree + 1) - i^(degree + 1)."""
    lower = combine((_up_to(each, end), comb(degree + 1, each)) for each in range(degree))
    return scale(subtract(raised(add(end, ONE), degree + 1), add(ONE, lower)), Fraction(1, degree + 1))


@cache
def _law(degree: int) -> Theorem:
    start, body, whole = subtract(_LOW, ONE), raised(_INDEX, degree), Range(_INDEX, _LOW, _HIGH)
    claim = equal(total([whole], body), subtract(_up_to(degree, _HIGH), _up_to(degree, start)))
    onward = implies(at_least(_HIGH, start), implies(claim, substitute(claim, {_HIGH: add(_HIGH, ONE)})))
    step = by_arithmetic(
        onward, rules.range_split("sum", whole._replace(high=add(_HIGH, ONE)), body, _HIGH), budget=LINEAR
    )
    always = forall(_HIGH, implies(at_least(_HIGH, start), claim))
    return instantiate(restate(always, induction(_HIGH, start, claim), generalise(_HIGH, step)), _HIGH)
