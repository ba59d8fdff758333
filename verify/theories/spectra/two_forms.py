"""Writes a definite matrix as RRᵀ and a symmetric one as R·diag(d)·Rᵀ, for a claim about their determinants."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from verify.kernel.arithmetic import ONE, ZERO, add, combine, multiply, subtract, summands
from verify.kernel.binders import apply, over
from verify.kernel.formulas import at_least
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.goals.guesses import VECTOR
from verify.prove.terms.derived import detach, split
from verify.prove.terms.parts import head_of, unique
from verify.theories.matrices.citing import Citing, matrices_under, without_groundwork
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import COLUMN, ROW, ranges_of
from verify.theories.spectra.diagonalising import on_eigenvalues
from verify.theories.spectra.matrices import pd, symmetric_variables


def _pair(goal: Goal) -> tuple[Term, Term] | None:
    """The definite one first, and of two such the one that the goal inverts."""
    known = [each.conclusion for each in goal.known]
    if goal.is_grounded or goal.statement.op not in ("ge", "gt") or not matrices_under([goal.statement], "det"):
        return None
    matrices = [each for each in unique(symmetric_variables(known)) if head_of(each.args[0]) in goal.statement.free]
    pairs = [(a, b) for a, b in permutations(matrices if len(matrices) == 2 else (), 2) if pd(a) in known]
    inverted = matrices_under([goal.statement], "inverse")
    return (
        min(pairs, key=lambda pair: pair[0] not in inverted)
        if pairs and matrices[0].limits == matrices[1].limits
        else None
    )


@extensions.shortcuts(9)
def _if_about_two_forms(goal: Goal) -> Iterator[Strategy]:
    if goal.strategies_left and _pair(goal):
        yield _both_diagonal


@extensions.shortcuts(8)
def _if_beside_vectors(goal: Goal) -> Iterator[Strategy]:
    """As in the divergence of two normal vectors, whose means have a form of their own."""
    if goal.statement.op == "ge" and goal.strategies_left and _pair(goal) and _with_vectors(goal.statement) is not ZERO:
        yield _each_by_itself


def _with_vectors(comparison: Term) -> Term:
    parts = summands(comparison.args[0])
    return combine(part for part in parts if any(each.sort == VECTOR for each in part[0].free))


def _each_by_itself(goal: Goal, prove: Prove) -> Theorem | None:
    form = _with_vectors(goal.statement)
    rest = subtract(goal.statement.args[0], form)
    first = prove(goal.leaf(at_least(form))) if rest is not ZERO else None
    second = first and prove(goal.showing(at_least(rest)))
    return goal.search.linear(goal.statement, [first, second]) if first and second else None


def _both_diagonal(goal: Goal, prove: Prove) -> Theorem | None:
    if (pair := _pair(goal)) is None:
        return None
    goal.search.trying("two forms at once")
    before = Citing(goal, prove)
    names, facts = before.named(before.law_at_hand("two_forms_at_once", A=pair[0], B=pair[1]))
    if len(names) != 2:
        return None
    axis, written = axes_of(pair[0])[0], without_groundwork(goal).known
    basis = over("array", ranges_of((ROW, axis), (COLUMN, axis)), apply(names[0], [ROW, COLUMN]))
    diagonals = {
        word: value
        for each, value in zip(pair, (ONE, apply(names[1], [ROW])), strict=True)
        for word in spelt_array(each)
    }
    plain = [each for each in written if each.conclusion.op not in ("psd", "pd")]
    plain += [each for each in goal.known if each.conclusion.op == "invertible"]  # no need says so of a divergence
    own = Citing(replace(goal.part(goal.statement, [*plain, *facts]), is_grounded=True), prove)
    own.learn(*own.following(own.law_at_hand("invertible_iff_det", A=basis)))
    for fact in (each for each in written if each.conclusion.op in ("psd", "pd")):
        polynomial = spelt_array(matrix := fact.conclusion.args[0])
        if polynomial.keys() <= diagonals.keys():
            entry = add(*[multiply(number, diagonals[word]) for word, number in polynomial.items()])
            law = own.law("signs_under_congruence", A=matrix, R=basis, d=over("array", ranges_of((ROW, axis)), entry))
            parts = [each for each in split(law) if each.conclusion.args[:1] == (fact.conclusion,)] if law else []
            own.learn(*[detach(each, fact) for each in parts if each.conclusion.op == "implies"])
    return on_eigenvalues(replace(own.informed(goal.statement), strategies_left=1), names[0], prove, must_cancel=True)
