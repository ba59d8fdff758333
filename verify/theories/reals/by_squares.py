"""Bounds a length by bounding its square, where the bound's sign takes a proof of its own."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import rules
from verify.kernel.arithmetic import add, multiply, scale, subtract, summands
from verify.kernel.formulas import at_least, compare
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import restate
from verify.prove.terms.parts import atoms
from verify.theories.reals.lemmas import compare_squares


def _length_and_bound(goal: Goal) -> tuple[Term, Term] | None:
    parts = summands(goal.statement.args[0]) if goal.statement.op in ("ge", "gt") else ()
    lengths = [scale(monomial, -weight) for monomial, weight in parts if monomial.op == "norm" and weight < 0]
    if len(lengths) != 1 or shows(goal.context(), at_least(bound := add(goal.statement.args[0], lengths[0]))):
        return None
    return lengths[0], bound


@extensions.shortcuts(6)
def _if_a_multiple_of_a_length(goal: Goal) -> Iterator[Strategy]:
    found = _length_and_bound(goal) if goal.strategies_left else None
    if found and sum(atom.op == "norm" for atom in atoms(found[1])) == 1:
        yield by_squares


def by_squares(goal: Goal, prove: Prove) -> Theorem | None:
    if (found := _length_and_bound(goal)) is None:
        return None
    length, bound = found
    sign = prove(goal.leaf(at_least(bound)))
    squares = sign and prove(
        goal.showing(compare(goal.statement.op, subtract(multiply(bound, bound), multiply(length, length))))
    )
    return (
        restate(goal.statement, compare_squares(bound, length), sign, squares, rules.norm_law(atoms(length)[0]))
        if sign and squares
        else None
    )
