"""Numbers that are proved to be 0, and what stays 0: their multiples, sums, and sums over ranges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, multiply, signed_content
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import conjuncts, equal, indicator, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, chain, congruence, rewrite
from verify.prove.terms.derived import TRUTH, restate


class Zero(NamedTuple):
    """The theorem's own form of the number has lost a constant factor."""

    number: Term
    theorem: Theorem

    def times(self, factor: Term) -> Zero:
        if factor is ONE or self.number is ZERO:
            return self
        return Zero(multiply(self.number, factor), rules.times_zero(self.theorem, factor))

    def summed(self, ranges: Sequence[Range]) -> Zero:
        if not ranges or self.number is ZERO:
            return self
        return Zero(total(ranges, self.number), congruence("sum", ranges, [self.number], [ZERO], self.theorem))

    def where(self, conditions: Iterable[Theorem]) -> Zero:
        """Without the indicators of these."""
        switches = {
            switch: (ONE, restate(equal(switch, ONE), rules.indicator_law(each.conclusion), each))
            for each in (conditions if self.number.switched else ())
            if (switch := indicator(each.conclusion)).op == "indicator"
        }
        plain = substitute(self.number, dict.fromkeys(switches, ONE))
        if plain is self.number:
            return self
        return Zero(plain, chain(plain, self.number, ZERO, rewrite(self.number, switches), self.theorem))


def added(zeros: Iterable[Zero]) -> Zero:
    parts = [each for each in zeros if each.number is not ZERO]
    if len(parts) < 2:
        return parts[0] if parts else Zero(ZERO, TRUTH)
    weighted = [(each.theorem, signed_content(each.number)[0]) for each in parts]
    return Zero(add(*[each.number for each in parts]), rules.weighted_sum(weighted))


def assumed_inside(ranges: Sequence[Range]) -> list[Theorem]:
    return [assume(each) for each in conjuncts(within(ranges))]
