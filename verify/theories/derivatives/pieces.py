"""Terms that are given piece by piece: that they are smooth, and equations between them, one piece at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from verify.kernel.arithmetic import ZERO, subtract
from verify.kernel.binders import total
from verify.kernel.formulas import at_least, conjuncts, either, equal, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import for_each_proof
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.simplify import simplify
from verify.prove.terms.derived import TRUTH, restate, supposing
from verify.prove.terms.indexing import entrywise
from verify.prove.terms.parts import about_integers, is_closed, subterms
from verify.theories.derivatives.segments import can_move
from verify.theories.sums.summing import as_one_sum, summed_zero

MOST_DEPTH = 10  # of splits and sums within each other
MOST_LOOKED_AT, MOST_SUMS = 24, 2  # ways to write a number as one sum, and those that are tried


@extensions.reductions(5)
def _for_smoothness(goal: Goal) -> Iterator[Strategy]:
    statement = goal.statement
    if statement.op == "or" and statement.args and _says_that_pieces_agree(statement.args[-1]):
        yield _plainly_or_by_pieces


@extensions.shortcuts(5)
def _for_an_equation(goal: Goal) -> Iterator[Strategy]:
    if goal.strategies_left and (found := _equation(goal)) and list(_switches(found)):
        yield _piece_by_piece


def _says_that_pieces_agree(statement: Term) -> bool:
    """It is about every other point at which the pieces could be chosen."""
    return statement.op == "forall" and can_move(statement.bound[0]) and statement.switched


def _plainly_or_by_pieces(goal: Goal, prove: Prove) -> Theorem | None:
    *plainly, by_pieces = goal.statement.args
    for part, share in (
        (goal.leaf(either(*plainly)), 0.2),
        (goal.showing(by_pieces), 0.8),
        (goal.part(either(*plainly)), 1),
    ):
        with goal.search.share(share):
            if proof := prove(part):
                return restate(goal.statement, proof)
    return None


def _equation(goal: Goal) -> Term | None:
    """The number that the goal says is 0, perhaps throughout some ranges."""
    if goal.statement.op == "eq":
        return goal.statement.args[0]
    return (entrywise(goal.statement, frozenset()) or (None, None))[1]


def _switches(number: Term) -> Iterator[Term]:
    """The comparisons of reals on which it turns, the inner ones first."""
    for part in reversed(subterms(number)):
        condition = at_least(part.args[0]) if part.op == "abs" else part.args[0] if part.op == "indicator" else None
        if condition is not None and not about_integers(condition):
            yield condition


def _piece_by_piece(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("one piece at a time")
    ranges, number = entrywise(goal.statement, goal.context().variables) or ([], goal.statement.args[0])
    proof = _vanishes(goal.assuming(*conjuncts(within(ranges))), prove, number, MOST_DEPTH)
    return proof and restate(goal.statement, for_each_proof(goal.context(), ranges, proof))


def _as_sums(context: Context, number: Term) -> list[tuple[Range, Term, Theorem]]:
    """With the theorem that the sum is the number. Those come first that bring the most comparisons into the open."""
    ways = []
    for each, body in islice(as_one_sum(context, number), MOST_LOOKED_AT):
        rest = subtract(number, total([each], body))
        left, same = simplify(context, rest) or (rest, TRUTH)
        ways += [(each, body, same)] if left is ZERO else []
    return sorted(ways, key=lambda way: sum(not is_closed(each) for each in _switches(way[1])))[:MOST_SUMS]


def _vanishes(goal: Goal, prove: Prove, written: Term, depth: int) -> Theorem | None:
    context = goal.context()
    number, same = simplify(context, written) or (written, TRUTH)
    switches = list(_switches(number))
    conditions = [
        each for each in switches if is_closed(each) and not (shows(context, each) or shows(context, negate(each)))
    ]
    if number is ZERO or not depth:
        return same if number is ZERO else None
    if conditions:
        condition = min(conditions, key=lambda each: (len(list(_switches(each))), each.op != "eq"))
        cases = []
        for case in (condition, negate(condition)):
            if (proof := _vanishes(goal.assuming(case), prove, number, depth - 1)) is None:
                return None
            cases.append(supposing(case, proof))
        return goal.search.obvious(equal(written), same, restate(equal(number), *cases))
    for each, body, whole in _as_sums(context, number) if not all(map(is_closed, switches)) else ():
        with goal.search.share(0.6):
            if proof := _vanishes(goal.assuming(*conjuncts(within([each]))), prove, body, depth - 1):
                return goal.search.obvious(equal(written), same, whole, summed_zero(context, [each], body, proof))
    proof = prove(replace(goal.leaf(equal(number)), level=1 + (goal.level > 2)))
    return proof and goal.search.obvious(equal(written), same, proof)
