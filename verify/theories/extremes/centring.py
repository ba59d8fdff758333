"""Completes the square: about the best point, a quadratic is its form in the step, and the rest is not negative."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, combine, factors, multiply, subtract, summands
from verify.kernel.binders import apply, built, for_each, function, substitute, total
from verify.kernel.formulas import at_least, conjuncts, equal, implies, within
from verify.kernel.rules import times_zero
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, instantiate, specialise
from verify.prove import extensions
from verify.prove.facts.forms import universals
from verify.prove.facts.matching import solve
from verify.prove.facts.throughout import at_indices
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import as_function
from verify.prove.goals.proving import Strategy
from verify.prove.rewriting.simplify import polynomial_form, simplify
from verify.prove.terms.derived import parts_of, restate
from verify.prove.terms.indexing import entrywise, index_names, indices, is_named_by_the_search
from verify.prove.terms.parts import is_closed, subterms, unique, variables_of
from verify.theories.derivatives.segments import can_move
from verify.theories.extremes.entropies import summed_tangents
from verify.theories.sums.summing import summed_zero


def degree_in(monomial: Term, unknown: Term) -> int | None:
    """None unless it is a polynomial in the unknown's entries."""
    degree = 0
    for atom, exponent in factors(monomial):
        if atom is unknown or (atom.op == "apply" and atom.args[0] is unknown):
            degree += int(exponent)
        elif unknown in atom.free:
            if atom.op != "sum" or (inner := degree_in(atom.args[0], unknown)) is None:
                return None
            degree += inner * int(exponent)
    return degree


def part_of_degree(number: Term, unknown: Term, degree: int | None) -> Term:
    return combine(part for part in summands(number) if degree_in(part[0], unknown) == degree)


def ranges_of(unknown: Term, *terms: Term) -> list[Range] | None:
    """Those over which the unknown's entries are taken, with free indices."""
    if isinstance(unknown.sort, str):
        return []
    for binder in [part for term in terms for part in subterms(term) if part.limits and unknown in part.free]:
        ends = {each.variable: each[1:] for each in binder.ranges if all(map(is_closed, each[1:]))}
        for entry in subterms(binder):
            if entry.op == "apply" and entry.args[0] is unknown and all(index in ends for index in entry.args[1:]):
                names = index_names(len(entry.args) - 1, frozenset().union(*[term.free for term in terms]))
                return [Range(name, *ends[index]) for name, index in zip(names, entry.args[1:], strict=True)]
    return None


def slope_of(number: Term, unknown: Term, ranges: Sequence[Range]) -> Term:
    """The entry of the gradient at indices that are in range."""
    entry = calculus.derivative(number, unknown, indices(ranges))
    inside = set(conjuncts(within(ranges)))
    return substitute(
        entry, {each: ONE for each in subterms(entry) if each.op == "indicator" and each.args[0] in inside}
    )


def _as_a_polynomial(goal: Goal, statement: Term, unknown: Term) -> tuple[Term, list[Theorem]]:
    """Distances compare as their squares do, and the square of a root goes."""
    has_roots = all(part.op in ("norm", "sqrt") for part, _ in summands(statement.args[0]))
    is_polynomial = part_of_degree(statement.args[0], unknown, None) is ZERO
    step = None if is_polynomial else (polynomial_form if has_roots else simplify)(goal.context(), statement)
    return (step[0], [step[1]]) if step and step[0].op == "ge" else (statement, [])


@extensions.reductions(30)
def _for_a_best_point(goal: Goal) -> Iterator[Strategy]:
    statement = goal.statement
    if statement.op != "ge":
        return
    own = variables_of(statement)
    for unknown in own:
        if is_named_by_the_search(unknown) and unknown.sort != "real" and can_move(unknown):
            written = (as_function(each, statement.free) for each in goal.search.written_vectors)
            for centre in unique([*own, *written]):
                is_possible = centre.sort == unknown.sort and centre.free <= statement.free - {unknown}
                if is_possible and substitute(statement.args[0], {unknown: centre}) is ZERO:
                    yield partial(about, unknown, centre)
                    break


def about(unknown: Term, centre: Term, goal: Goal, prove: Prove) -> Theorem | None:
    """For a goal that a number is at least 0, which it is where the unknown is the centre."""
    if tangents := tuple(summed_tangents(goal.context(), goal.statement, unknown, centre)):
        is_new = all(each.conclusion is not tangents[0].conclusion for each in goal.facts)
        return prove(replace(goal, facts=(*goal.facts, *tangents))) if is_new else None
    statement, same = _as_a_polynomial(goal, goal.statement, unknown)
    square = _Square.of(statement.args[0], unknown, centre, goal)
    if square is None or (form := square.of_any_step(at_least(square.form), prove)) is None:
        return None
    rest = square.rest_is_not_negative(prove)
    return rest and restate(goal.statement, goal.search.obvious(statement, form, rest), *same)


class _Square:
    """`form` is the part of the number that is quadratic in the unknown."""

    def __init__(self, number: Term, unknown: Term, centre: Term, ranges: list[Range], goal: Goal) -> None:
        self.number, self.unknown, self.centre, self.ranges = number, unknown, centre, ranges
        self.goal = replace(goal, strategies_left=max(goal.strategies_left, 1))
        self.form = part_of_degree(number, unknown, 2)
        self.step = subtract(*[apply(each, indices(ranges)) for each in (unknown, centre)])

    @classmethod
    def of(cls, number: Term, unknown: Term, centre: Term, goal: Goal) -> _Square | None:
        ranges = ranges_of(unknown, number, *[each.conclusion for each in goal.known])
        if ranges is None or part_of_degree(number, unknown, 2) is ZERO:
            return None
        goal.search.trying("completing the square")
        return cls(number, unknown, centre, ranges, goal)

    def of_any_step(self, statement: Term, prove: Prove) -> Theorem | None:
        """Proves the statement for any value of the unknown, and puts the step for that."""
        search, free = self.goal.search, self.goal.search.fresh(self.unknown.sort)
        proof = prove(self._apart(substitute(statement, {self.unknown: free})))
        if proof is None:
            return None
        return specialise(search.release(proof, [free]), {free: function(indices(self.ranges), self.step)})

    def _apart(self, statement: Term) -> Goal:
        goal = self.goal
        facts = [each for each in goal.facts if self.unknown not in each.conclusion.free]
        return replace(goal, statement=statement, facts=tuple(facts))

    def rest_is_not_negative(self, prove: Prove) -> Theorem | None:
        goal, ranges = self.goal, self.ranges
        rest = subtract(self.number, substitute(self.form, {self.unknown: function(indices(ranges), self.step)}))
        is_free = all(self.unknown not in each.conclusion.free for each in goal.facts)
        slope = slope_of(rest, self.unknown, ranges)
        product = multiply(slope, self.step)
        if is_free and self.unknown not in slope.free and total(ranges, product) is rest:
            if (flat := prove(goal.showing(for_each(ranges, equal(slope))))) is None:
                return None
            if slope is not ZERO:
                each = times_zero(at_indices(flat, ranges, equal(slope)), self.step)
                flat = summed_zero(goal.context(), ranges, product, each) if ranges else each
            return goal.search.obvious(at_least(rest), flat)
        return prove(goal.showing(at_least(rest)))


@extensions.reductions(40)
def _for_the_only_best_point(goal: Goal) -> Iterator[Strategy]:
    """The goal says where an unknown is, of which a fact says that no rival is better."""
    statement = goal.statement
    ranges, gap = entrywise(statement, statement.free) or ([], statement.args[0] if statement.op == "eq" else ZERO)
    for fact in goal.known:
        rival = fact.conclusion.bound[0] if fact.conclusion.op == "forall" else None
        for unknown in variables_of(gap) if rival and can_move(rival) else ():
            if rival and unknown.sort == rival.sort and unknown in fact.conclusion.free:
                is_whole = len(ranges) == (0 if unknown.sort == "real" else len(unknown.sort[0]))
                entry = solve(gap, apply(unknown, indices(ranges))) if is_whole else None
                if entry and unknown not in entry.free and is_met_by_itself(goal, fact, unknown):
                    yield partial(_is_the_centre, fact, unknown, function(indices(ranges), entry))


def is_met_by_itself(goal: Goal, fact: Theorem, unknown: Term) -> bool:
    laws = list(universals(goal.search, fact))
    if len(laws) != 1 or laws[0].body.op != "ge" or len(laws[0].variables) != 1:
        return False
    return substitute(laws[0].body.args[0], {laws[0].variables[0]: unknown}) is ZERO


def _with_definite_matrices(goal: Goal, prove: Prove) -> Goal:
    """An invertible matrix of a sum of squares is definite, which says more of its quadratic form."""
    said = [built("pd", each.conclusion.args) for each in goal.known if each.conclusion.op == "invertible"]
    proofs = [prove(goal.part(each)) for each in said]
    return replace(goal, facts=(*goal.facts, *filter(None, proofs)))


def _is_the_centre(fact: Theorem, unknown: Term, centre: Term, goal: Goal, prove: Prove) -> Theorem | None:
    goal = replace(
        goal,
        facts=tuple(each for each in goal.facts if each is not fact),
        background=tuple(each for each in goal.background if each is not fact),
        strategies_left=max(goal.strategies_left, 1),
    )
    no_better = instantiate(fact, centre)
    while no_better.conclusion.op == "implies":
        if (inside := prove(goal.showing(no_better.conclusion.args[0]))) is None:
            return None
        no_better = restate(no_better.conclusion.args[1], no_better, inside)
    plainly = replace(goal, facts=(*goal.facts, *parts_of([no_better])))
    if no_better.conclusion.op != "ge":
        return prove(plainly)
    statement, same = _as_a_polynomial(goal, no_better.conclusion, unknown)
    square = _Square.of(subtract(ZERO, statement.args[0]), unknown, centre, goal)
    if square is None or unknown.sort == "real":
        return prove(plainly)
    vanishes = for_each(square.ranges, equal(apply(unknown, indices(square.ranges))))
    square.goal = _with_definite_matrices(square.goal, prove)
    definite = square.of_any_step(implies(at_least(ZERO, square.form), vanishes), prove)
    if definite is None or (rest := square.rest_is_not_negative(prove)) is None:
        return None
    flat = goal.search.obvious(definite.conclusion.args[0], restate(statement, no_better, *same), rest)
    return restate(goal.statement, definite, flat)
