"""An invertible matrix sends only 0 to 0. That shows a matrix invertible, and lets both sides be multiplied by one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import combine, multiply, summands
from verify.kernel.binders import apply, function, substitute, total
from verify.kernel.formulas import conjuncts, equal, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import VECTOR
from verify.prove.terms.derived import detach, restate, split
from verify.prove.terms.indexing import entrywise, index_names
from verify.prove.terms.parts import compared_numbers, subterms, unique, variables_of


@extensions.strategies(10)
def by_injectivity(goal: Goal, prove: Prove) -> Theorem | None:
    return _invertible(goal, prove) if goal.statement.op == "invertible" else _multiplied(goal, prove)


def _injective(invertible: Theorem) -> Theorem:
    return detach(split(rules.inverse_law(invertible.conclusion.args[0]))[1], invertible)


def _invertible(goal: Goal, prove: Prove) -> Theorem | None:
    criterion = split(rules.inverse_law(goal.statement.args[0]))[-1]
    vector = goal.search.name_for("goal", criterion.conclusion.args[0])
    known = [fact for fact in goal.known if fact.conclusion.op == "invertible"]
    images = [vector, *[_times(fact.conclusion.args[0], vector) for fact in known]]
    laws = [instantiate(_injective(fact), image) for fact in known for image in images]
    statement = instantiate(assume(criterion.conclusion.args[0]), vector).conclusion
    proof = prove(goal.part(statement, [*goal.known, *laws]))
    return proof and restate(goal.statement, criterion, goal.search.generalise(vector, proof))


def _times(matrix: Term, vector: Term) -> Term:
    row, column = index_names(2, matrix.free | vector.free)
    inner = Range(column, *matrix.limits[:2])
    return function([row], total([inner], multiply(matrix_entry(matrix, row, column), apply(vector, [column]))))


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


def matrix_entry(matrix: Term, row: Term, column: Term) -> Term:
    return substitute(matrix.args[0], dict(zip(matrix.bound, (row, column), strict=True)))
