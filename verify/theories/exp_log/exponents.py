"""Compares products, and powers of e with a curved exponent as in Hoeffding's lemma, by their logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.kernel.arithmetic import log, scale, subtract, summands
from verify.kernel.formulas import at_least, greater
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.parts import atoms
from verify.prove.terms.polynomials import degree, exp_part
from verify.theories.exp_log.lemmas import exp_increasing, exp_log


@extensions.strategies(43)
def _by_logarithms(goal: Goal, prove: Prove) -> Theorem | None:
    """Derivatives of the logarithms get simpler, where those of the sides do not."""
    said = goal.statement
    parts = list(summands(said.args[0])) if said.op == "ge" and goal.strategies_left > 1 else []
    powers = [(degree(log(each)), each, weight) for each, weight in parts if each.free and exp_part(each) is each]
    highest, top, weight = max(powers, key=lambda each: each[0], default=(0, said, 0))
    if highest < 2 or weight < 0 or len(parts) < 3:
        return None
    rest = subtract(top, scale(said.args[0], 1 / Fraction(weight)))
    positive = prove(goal.part(greater(rest)))
    below = positive and prove(goal.showing(at_least(log(top), log(rest))))
    if not positive or not below:
        return None
    laws = exp_increasing(log(rest), log(top)), exp_increasing(log(top), log(rest)), exp_log(rest)
    return goal.search.obvious(said, positive, below, *laws)


@extensions.shortcuts(4)
def _of_products(goal: Goal) -> Iterator[Strategy]:
    said = goal.statement
    if goal.strategies_left > 1 and said.op == "ge" and any(atom.op == "prod" for atom in atoms(said)):
        yield _by_exponents


def _by_exponents(goal: Goal, prove: Prove) -> Theorem | None:
    """A product of positive factors is e to a sum, and sums can be compared term by term."""
    step = simplify(prepared(goal.context()), goal.statement)
    parts = sorted(summands(step[0].args[0]), key=lambda each: each[1]) if step and step[0].op == "ge" else []
    if not step or [weight for each, weight in parts if exp_part(each) is each] != [-1, 1] or len(parts) != 2:
        return None
    low, high = [log(each) for each, _ in parts]
    ordered = prove(goal.showing(at_least(high, low)))
    return ordered and goal.search.obvious(goal.statement, step[1], ordered, exp_increasing(high, low))
