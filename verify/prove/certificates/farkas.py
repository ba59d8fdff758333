"""Proves without z3 what it has decided by linear arithmetic: by cases, down to sums of comparisons with weights."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, factors, log, monomial_of
from verify.kernel.formulas import FALSE, TRUE, disjuncts, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, tautology
from verify.prove.solvers import elimination
from verify.prove.terms.derived import by_contradiction, restate, split
from verify.prove.terms.parts import COMPARISONS, literals, monomials
from verify.prove.terms.polynomials import exp_part

# Beyond these a leaf is left to z3, whose replay is then the shorter.
MOST_CASES = 400
MOST_ROWS = 400

Known = Mapping[Term, Theorem]


class _TooManyCases(Exception):
    pass


def by_weights(goal: Term, premises: Sequence[Theorem]) -> Theorem | None:
    """None where that takes too many cases, or more about integers than rounding a bound."""
    facts = [*premises, assume(negate(goal))]
    with suppress(_TooManyCases):
        falsity = _Cases().clash({}, [*facts, *_laws([fact.conclusion for fact in facts])])
        return falsity and by_contradiction(goal, falsity)
    return None


def _laws(statements: Sequence[Term]) -> Iterator[Theorem]:
    """What a linear query says of its own accord: the values of an indicator, and that a power of e is positive."""
    pending, seen = [each for statement in statements for each in monomials(statement)], set()
    while pending:
        if (monomial := pending.pop()) in seen or monomial is ONE:
            continue
        seen.add(monomial)
        powers = dict(factors(monomial))
        if switch := next((atom for atom in powers if atom.op == "indicator"), None):
            rest = monomial_of(powers | {switch: 0})
            pending += [rest, *monomials(switch.args[0])]
            for case in split(rules.indicator_law(switch.args[0])):
                condition, value = case.conclusion.args
                yield discharge(condition, rules.times_zero(tautology(value, case, assume(condition)), rest))
        elif exp_part(monomial) is monomial:
            yield rules.exp_sign(log(monomial))


class _Cases:
    def __init__(self) -> None:
        self._left = MOST_CASES

    def clash(self, before: Known, new: Sequence[Theorem]) -> Theorem | None:
        """A proof of `false`, which has among its hypotheses only those cases that it needs."""
        self._left -= 1
        if self._left < 0:
            raise _TooManyCases
        known = dict(before)
        for part in (part for fact in new for part in split(fact) if part.conclusion is not TRUE):
            if part.conclusion is FALSE or negate(part.conclusion) in known:
                return restate(FALSE, part, *filter(None, [known.get(negate(part.conclusion))]))
            known.setdefault(part.conclusion, part)
        if falsity := _by_adding(known):
            return falsity
        choices = [choice for fact in known.values() if (choice := _choice(fact, known))]
        if not choices:
            return None
        reasons, cases = min(choices, key=lambda choice: len(choice[1]))
        denied: list[Theorem] = []  # without these, each later choice on the same condition would be made afresh
        for case in cases:
            falsity = self.clash(known, [*denied, assume(case)])
            if falsity is None or case not in falsity.hypotheses:
                return falsity
            denied.append(restate(negate(case), discharge(case, falsity)))
        return tautology(FALSE, *reasons, *denied)


def _choice(fact: Theorem, known: Known) -> tuple[list[Theorem], list[Term]] | None:
    """If the fact leaves a choice that is not made yet: the reasons that one of some cases holds, and those cases."""
    statement, reasons = fact.conclusion, [fact]
    if statement.op == "not" and statement.args[0].op == "eq":
        reasons.append(rules.trichotomy(statement.args[0].args[0]))
        statement = reasons[-1].conclusion
    cases = disjuncts(statement)
    if len(cases) < 2 or any(case in known or _is_met(case, known) for case in cases):
        return None
    reasons += [known[negate(case)] for case in cases if negate(case) in known]
    return reasons, [case for case in cases if negate(case) not in known]


def _is_met(case: Term, known: Known) -> bool:
    """For a case that was split into its parts when it was assumed."""
    return len(literals(case)) > 1 and all(part.conclusion in known for part in split(assume(case)))


def _by_adding(known: Known) -> Theorem | None:
    comparisons = [each for each in known if each.op in COMPARISONS]
    try:
        weights = elimination.weights(comparisons, MOST_ROWS)
    except elimination.TooMany:
        raise _TooManyCases from None
    return rules.weighted_sum([(known[comparisons[place]], w) for place, w in weights.items()]) if weights else None
