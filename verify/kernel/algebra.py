"""Identities between quotients, settled in sympy's polynomial rings. Each atom is a generator: sympy sees no text."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm, prod
from typing import Any

from verify.kernel.arithmetic import factors, summands
from verify.kernel.formulas import equal, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, _derive

MOST_GENERATORS = 60
MOST_DEGREE = 40


def algebra(goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
    """An equation whose numerator, over a common denominator, is a combination of those of the premises' equations.

    A reciprocal is cleared only if a premise says that its argument is not 0.
    """
    premises = tuple(premises)  # read twice: an iterator would lose its hypotheses
    known = {premise.conclusion: None for premise in premises}
    if goal.op != "eq":
        return None
    numbers = [goal.args[0], *[each.args[0] for each in known if each.op == "eq"]]
    roots: dict[Term, int] = {}  # the generator of an atom is this root of it

    def cleared(atom: Term) -> bool:
        return atom.op == "reciprocal" and negate(equal(atom.args[0])) in known

    def collect(number: Term) -> None:
        for atom, exponent in [each for monomial, _ in summands(number) for each in factors(monomial)]:
            degrees.append(abs(exponent))
            if cleared(atom):
                collect(atom.args[0])
            else:
                roots[atom] = lcm(roots.get(atom, 1), exponent.denominator)

    degrees: list[Any] = []
    for number in numbers:
        collect(number)
    if not 0 < len(roots) <= MOST_GENERATORS or max(degrees) * max(roots.values()) > MOST_DEGREE:
        return None

    from sympy.polys.domains import QQ
    from sympy.polys.fields import field

    quotients, *generators = field([f"x{place}" for place in range(len(roots))], QQ, "grevlex")
    generator = dict(zip(roots, generators, strict=True))

    def of_power(atom: Term, exponent: Any) -> Any:
        if cleared(atom):
            return (1 / of_number(atom.args[0])) ** exponent
        return generator[atom] ** int(exponent * roots[atom])

    def of_number(number: Term) -> Any:
        terms = (
            prod([of_power(*each) for each in factors(monomial)], start=quotients(QQ(c.numerator, c.denominator)))
            for monomial, c in summands(number)
        )
        return sum(terms, quotients.zero)

    try:
        target, *equations = [of_number(number).numer for number in numbers]
    except ZeroDivisionError:  # the premises contradict each other, which is not this rule's to show
        return None
    divisors = [equation for equation in equations if equation]
    return (
        None if (target.rem(divisors) if divisors else target) else _derive(("algebra", goal, premises), goal, premises)
    )
