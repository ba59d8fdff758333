"""An invertible matrix sends only 0 to 0. That shows a matrix invertible, and lets both sides be multiplied by one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ONE, combine, multiply, reciprocal, scale, summands
from verify.kernel.binders import apply, function, over, substitute, total
from verify.kernel.formulas import at_least, conjuncts, equal, indicator, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.matching import solve
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.guesses import VECTOR
from verify.prove.terms.derived import Step, body_at, detach, exhibit, restate, split
from verify.prove.terms.indexing import entrywise, index_names, indices, opened
from verify.prove.terms.parts import compared_numbers, subterms, unique, variables_of
from verify.theories.matrices.citing import Citing, as_array, stated
from verify.theories.matrices.spelling import spelt_array
from verify.theories.matrices.words import COLUMN, ROW, diagonal, entry_in, entry_of, is_connected, letter, ones


@extensions.reductions(20)
def _about_an_inverse(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op == "invertible":
        yield _invertible
    elif any(is_pieced(matrix) for matrix, _ in solved_for(goal.statement, "inverse")):
        yield _by_the_product


def is_pieced(matrix: Term) -> bool:
    """Of blocks or with an outer product, about which no rule between words says enough."""
    return any(not is_connected(word) or entry_of(word).switched and word for word in spelt_array(matrix))


def solved_for(statement: Term, op: str) -> Iterator[tuple[Term, Term]]:
    """For an equation between matrices: each matrix under `op` that stands alone in it, and what that is to equal."""
    ranges, gap = entrywise(statement, frozenset()) or ([], statement)
    for atom, _ in summands(gap) if len(ranges) == 2 else ():
        if atom.op == op and list(atom.args[1:]) == indices(ranges) and (value := solve(gap, atom)):
            yield atom.args[0], over("array", ranges, value)


def _by_the_product(goal: Goal, prove: Prove) -> Theorem | None:
    for matrix, value in solved_for(goal.statement, "inverse"):
        if law := stated("inverse_on_one_side", goal.search, lambda each: prove(goal.showing(each)), A=matrix, B=value):
            return restate(goal.statement, law)
    return None


def _injective(invertible: Theorem) -> Theorem:
    return detach(split(rules.inverse_law(invertible.conclusion.args[0]))[1], invertible)


def _invertible(goal: Goal, prove: Prove) -> Theorem | None:
    criterion = split(rules.inverse_law(goal.statement.args[0]))[-1]
    vector = goal.search.name_for("goal", criterion.conclusion.args[0])
    statement = instantiate(assume(criterion.conclusion.args[0]), vector).conclusion
    proof = prove(goal.showing(statement))
    return proof and restate(goal.statement, criterion, goal.search.generalise(vector, proof))


@extensions.strategies(10)
def _multiplied(goal: Goal, prove: Prove) -> Theorem | None:
    context = goal.context()
    ranges, gap = entrywise(goal.statement, context.variables) or ([], goal.statement)
    for rows, invertible in _leading_inverses(goal, ranges, gap):
        goal.search.trying("multiplying both sides by a matrix")
        others = [each for each in ranges if each is not rows]
        law = instantiate(_injective(invertible), function([rows.variable], gap))
        proof = prove(goal.assuming(*conjuncts(within(others))).part(law.conclusion.args[0]))
        if proof:
            vanishes = at_indices(detach(law, proof), [rows], equal(gap))
            return restate(goal.statement, for_each_proof(context, ranges, vanishes))
    return None


def _leading_inverses(goal: Goal, ranges: list[Range], gap: Term) -> Iterator[tuple[Range, Theorem]]:
    """The matrices whose inverse has one of the goal's indices as its row."""
    known = {fact.conclusion: fact for fact in goal.known}
    for rows in ranges[:1]:
        for matrix in unique(
            part.args[0] for part in subterms(gap) if part.op == "inverse" and part.args[1] is rows.variable
        ):
            if fact := known.get(calculus.invertible(matrix)):
                yield rows, fact


@extensions.lemmas("inverse", "invertible")
def _inverse_laws(context: Context, atom: Term) -> list[Theorem]:
    matrix = atom.args[0]
    known = context.facts.get(calculus.invertible(matrix))
    return [detach(split(rules.inverse_law(matrix))[0], known)] if known else []


@extensions.rewrites("inverse")
def _of_a_diagonal(context: Context, atom: Term) -> Step | None:
    matrix, row, column = atom.args
    if not matrix.args[0].switched or not all(each.is_diagonal for word in spelt_array(matrix) for each in word):
        return None
    (axis, other), [entry] = opened(matrix, context.variables | atom.free)
    own = substitute(entry, {other.variable: axis.variable})
    nonzero = shows(context.under([axis]), negate(equal(own))) if axis.low is ONE else None
    inside = nonzero and shows(context, within(axis._replace(variable=each) for each in (row, column)))
    if not nonzero or not inside:
        return None
    law = cited("inverse_of_diagonal")(axis.high, function([axis.variable], own), row, column)
    value = multiply(indicator(equal(row, column)), reciprocal(substitute(own, {axis.variable: row})))
    reasons = for_each_proof(context, [axis], nonzero), inside, shows(context, at_least(axis.high, ONE))
    return value, restate(equal(atom, value), law, *filter(None, reasons))


@extensions.instances(10)
def newton_steps(context: Context, _: Term, unknown: Term) -> Iterator[Term]:
    """An inverse in the goal, times the goal's gradient in a vector in which it is quadratic."""
    matrices = unique(part.args[0] for each in context.focus for part in subterms(each) if part.op == "inverse")
    row, column = index_names(2, context.variables)
    for number, matrix in product(compared_numbers(context.focus), matrices) if unknown.sort == VECTOR else ():
        outside = combine(part for part in summands(number) if all(each.op != "inverse" for each in subterms(part[0])))
        for moving in [each for each in variables_of(outside) if each.sort == VECTOR]:
            gradient = calculus.derivative(outside, moving, [column])
            if moving in gradient.free:
                step = multiply(calculus.inverse_entry(matrix, row, column), gradient)
                yield function([row], total([matrix.ranges[0]._replace(variable=column)], step))


@extensions.groundwork(15)
def _inverses_on_one_side(goal: Goal, prove: Prove) -> list[Theorem]:
    """Square matrices whose product is the identity are each other's inverses."""
    own = Citing(goal, prove)
    for ranges, gap in filter(None, (entrywise(each, frozenset()) for each in own.written()[1:])):
        is_square = len(ranges) == 2 and ranges[0][1:] == ranges[1][1:] and gap.switched
        polynomial = spelt_array(over("array", ranges, gap)) if is_square else {}
        if len(polynomial) == 2 and () in polynomial:
            word, axis = max(polynomial, key=len), ranges[0][1:]
            if len(word) > 1 and word[0].columns == axis and word[0].entry.op == "apply":
                left, right = [as_array({each: ONE}, axis, axis) for each in (word[:1], word[1:])]
                own.learn(own.law_at_hand("inverse_on_one_side", A=left, B=right))
    return own.laid()


@extensions.for_existence(12)
def _by_solving(goal: Goal, prove: Prove) -> Theorem | None:
    """A linear system with an invertible matrix."""
    unknown = goal.search.name_for("goal", goal.statement.args[0])
    ranges, gap = entrywise(body_at(goal.statement, unknown), frozenset()) or ([], goal.statement)
    if len(ranges) != 1 or unknown.sort != VECTOR:
        return None
    axis, polynomial = ranges[0][1:], spelt_array(over("array", ranges, gap))
    ending = (diagonal(apply(unknown, [ROW]), axis), ones(axis))
    matrix = as_array({word[:-2]: number for word, number in polynomial.items() if word[-2:] == ending}, axis, axis)
    rest = {word: scale(number, -1) for word, number in polynomial.items() if word[-2:] != ending}
    own = Citing(goal, prove)
    if len(rest) == len(polynomial) or unknown in entry_in(rest).free or not own.met(calculus.invertible(matrix)):
        return None
    inverse = letter(calculus.inverse_entry(matrix, ROW, COLUMN), axis, axis)
    solution = function([ROW], entry_in({(inverse, *word): number for word, number in rest.items()}))
    proof = prove(own.informed(body_at(goal.statement, solution)))
    return proof and exhibit(goal.statement, solution, proof)
