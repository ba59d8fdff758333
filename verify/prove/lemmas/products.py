"""Multiplies facts so that the products speak of the monomials at hand. Linear arithmetic can then combine them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, factors, monomial_of, summands
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import Sign, monomial_sign, times
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import distinct
from verify.prove.terms.parts import COMPARISONS, monomials, size
from verify.prove.terms.polynomials import divide

MOST_TERMS = 120  # in a product
MOST_FACTORS = 6  # atoms of a monomial, and powers of one, that a divisor picks from: the choices multiply


@lru_cache(maxsize=1 << 14)
def divisors(monomial: Term) -> tuple[tuple[Term, Term], ...]:
    """Each divisor other than 1 with its quotient. Powers of e are taken whole or not at all."""
    powers = list(factors(monomial))
    choices = [
        (0, e) if atom.op == "exp" or e > MOST_FACTORS else range(int(e) + 1) for atom, e in powers[:MOST_FACTORS]
    ]
    parts = [monomial_of({atom: e for (atom, _), e in zip(powers, taken, strict=False)}) for taken in product(*choices)]
    return tuple((part, rest) for part in parts if part is not ONE and (rest := divide(monomial, part)) is not None)


def as_sign(inequality: Theorem) -> Sign:
    return Sign(inequality.conclusion.args[0], 1, inequality.conclusion.op == "gt", inequality)


class Multipliers:
    """The comparisons among some facts, by the monomials in them."""

    def __init__(self, context: Context, facts: Iterable[Theorem]) -> None:
        self.context = context
        self.having: dict[Term, list[Theorem]] = {}
        for fact in distinct(fact for fact in facts if fact.conclusion.op in COMPARISONS):
            for monomial in monomials(fact.conclusion):
                self.having.setdefault(monomial, []).append(fact)

    def signed_with(self, monomial: Term) -> Iterator[Sign]:
        """Terms of known sign in which the monomial stands."""
        if sign := monomial_sign(self.context, monomial):
            yield sign
        for fact in self.having.get(monomial, ()):
            # A fact about one monomial alone only gives its sign.
            if fact.conclusion.op != "eq" and len(list(summands(fact.conclusion.args[0]))) > 1:
                yield as_sign(fact)


def products(
    context: Context, facts: Sequence[Theorem], targets: Iterable[Term], seen: set[object], most: int
) -> list[Theorem]:
    multipliers, found = Multipliers(context, facts), list[Theorem]()
    for target in targets:
        context.search.spend(20)
        for divisor, quotient in divisors(target):
            for fact in multipliers.having.get(divisor, ()) if quotient is not ONE else ():
                if len(found) >= most:
                    return found
                if (fact.conclusion, quotient) not in seen:
                    seen.add((fact.conclusion, quotient))
                    found += _multiples(multipliers, fact, quotient, seen) or ()
    return found


@fallible
def _multiples(multipliers: Multipliers, fact: Theorem, quotient: Term, seen: set[object]) -> list[Theorem]:
    if fact.conclusion.op == "eq":
        multipliers.context.search.spend(10 * size(fact.conclusion))
        law = rules.times_zero(fact, quotient)
        return distinct([law, simplify_fact(multipliers.context, law)])
    found = []
    for sign in multipliers.signed_with(quotient):
        pair = frozenset([fact.conclusion, sign.theorem.conclusion])
        if pair not in seen and len(monomials(fact.conclusion)) * len(monomials(sign.term)) <= MOST_TERMS:
            seen.add(pair)
            multipliers.context.search.spend(10 * size(fact.conclusion) * size(sign.term))
            found.append(simplify_fact(multipliers.context, times(as_sign(fact), sign).theorem))
    return found
