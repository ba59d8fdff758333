"""Bounds a length by bounding its square, where the bound's sign takes a proof of its own."""

from __future__ import annotations

from verify.kernel.arithmetic import add, multiply, scale, subtract, summands
from verify.kernel.formulas import at_least, compare
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import restate
from verify.theories.reals.lemmas import compare_squares


@extensions.strategies(12)
def by_squares(goal: Goal, prove: Prove) -> Theorem | None:
    statement = goal.statement
    parts = summands(statement.args[0]) if statement.op in ("ge", "gt") else ()
    lengths = [scale(monomial, -weight) for monomial, weight in parts if monomial.op == "norm" and weight < 0]
    if len(lengths) != 1 or shows(goal.context(), at_least(bound := add(statement.args[0], lengths[0]))):
        return None
    sign = prove(goal.leaf(at_least(bound)))
    squares = sign and prove(
        goal.showing(compare(statement.op, subtract(multiply(bound, bound), multiply(*lengths * 2))))
    )
    return (
        restate(
            statement,
            compare_squares(bound, lengths[0]),
            sign,
            squares,
            *filter(None, [shows(goal.context(), at_least(lengths[0]))]),
        )
        if sign and squares
        else None
    )
