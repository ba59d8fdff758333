"""Writes a symmetric matrix as Q·diag(d)·Qᵀ, which turns a claim about it into one about each of its eigenvalues."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from verify.kernel.arithmetic import ONE, add, multiply, power, reciprocal, square_root
from verify.kernel.binders import apply, over
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.matching import solve
from verify.prove.facts.search import fallible
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.prepare import prepared
from verify.prove.rewriting.simplify import polynomial_form, simplify
from verify.prove.rewriting.steps import followed_by, joined, replaced
from verify.prove.terms.derived import TRUTH, Step, detach, restate, split
from verify.prove.terms.parts import atoms, head_of, is_closed, subterms, unique
from verify.theories.matrices.citing import Citing, as_array, matrices_under, matrix_atoms, without_groundwork
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import COLUMN, ROW, Axis, Word, ranges_of, turned
from verify.theories.spectra.matrices import psd, symmetric_variables
from verify.theories.sums.termwise import term_by_term

_LAWS = {
    "psd": "signs", "pd": "signs", "invertible": "signs", "det": "det", "eigmax": "eigmax",
    "inverse": "inverse", "sqrtm": "sqrtm", "matrix_power": "power",
}  # fmt: skip
_OF_AN_EIGENVALUE: dict[str, Callable[..., Term]] = {"inverse": reciprocal, "sqrtm": square_root, "matrix_power": power}


class _Basis:
    def __init__(self, matrix: Term, eigenvalues: Term) -> None:
        [self._word] = spelt_array(matrix)
        self._eigenvalue, self.axis = apply(eigenvalues, [ROW]), self._word[0].rows

    def eigenvalue_of(self, matrix: Term) -> Term | None:
        """At ROW, if the matrix is a function of the one that was diagonalised."""
        parts = [[number, *self._factors(word)] for word, number in spelt_array(matrix).items()]
        if axes_of(matrix) != (self.axis, self.axis) or any(None in each for each in parts):
            return None
        return add(*[multiply(*filter(None, each)) for each in parts])

    def _factors(self, word: Word) -> Iterator[Term | None]:
        while word:
            is_own = word[: len(self._word)] in (self._word, turned(self._word))
            function = None if word[0].is_diagonal else _OF_AN_EIGENVALUE.get(word[0].entry.op)
            inner = self.eigenvalue_of(word[0].entry.args[0]) if function else None
            yield (
                self._eigenvalue
                if is_own
                else function(inner, *word[0].entry.args[1:-2])
                if function and inner
                else None
            )
            word = word[len(self._word) if is_own else 1 :]


def _vectors_beside(statements: list[Term], axis: Axis) -> list[Term]:
    """Those that the statements sum over along the axis."""
    entries = (
        (part, whole)
        for each in statements
        for whole in subterms(each)
        if whole.op in ("sum", "norm")
        for part in atoms(whole.args[0])
    )
    return unique(
        over("array", [each], part)
        for part, whole in entries
        for each in whole.ranges
        if each[1:] == axis
        and part.op == "apply"
        and part.args[-1] is each.variable
        and is_closed(over("array", [each], part))
    )


def _only_symmetric_matrix(goal: Goal) -> Term | None:
    """A variable, or else a Gram matrix under a determinant, an eigenvalue or the like."""
    known = symmetric_variables(each.conclusion for each in goal.known)
    matrices = [each for each in unique(known) if head_of(each.args[0]) in goal.statement.free]
    words = (word for each in matrices_under([goal.statement]) for word in spelt_array(each))
    grams = [word for word in unique(words) if len(word) == 2 and word == turned(word) and not word[0].is_diagonal]
    matrices = matrices or [as_array({word: ONE}, word[0].rows, word[0].rows) for word in grams]
    return matrices[0] if len(matrices) == 1 and not goal.is_grounded else None


@extensions.shortcuts(8)
def _if_about_one_spectrum(goal: Goal) -> Iterator[Strategy]:
    """Where no other matrix takes part."""
    matrices = [each for each in goal.statement.free if isinstance(each.sort, tuple) and len(each.sort[0]) > 1]
    is_spectral = goal.strategies_left and len(matrices) == 1 and matrix_atoms(each.conclusion for each in goal.known)
    if is_spectral and (matrix := _only_symmetric_matrix(goal)) and matrix.args[0].op == "apply":
        yield partial(_in_an_eigenbasis, must_cancel=True)


@extensions.strategies(25)
def _in_an_eigenbasis(goal: Goal, prove: Prove, must_cancel: bool = False) -> Theorem | None:
    if (matrix := _only_symmetric_matrix(goal)) is None:
        return None
    goal.search.trying("the spectral theorem")
    written, before = list(without_groundwork(goal).known), Citing(goal, prove)
    written += filter(None, [before.met(psd(matrix))] if matrix.args[0].op == "sum" else [])
    statements = [goal.statement, *[each.conclusion for each in written]]
    names, facts = before.named(before.law("spectral_theorem", A=matrix))
    if len(names) != 2:
        return None
    basis = _Basis(matrix, names[1])
    rows = ranges_of((ROW, basis.axis))
    columns = over("array", ranges_of((ROW, basis.axis), (COLUMN, basis.axis)), apply(names[0], [ROW, COLUMN]))
    plain = [each for each in written if not matrix_atoms([each.conclusion], "psd", "pd", "invertible")]
    own = Citing(replace(goal.part(goal.statement, [*plain, *facts]), is_grounded=True), prove)
    given = {each.conclusion: each for each in written}
    for measured in matrices_under(statements, "opnorm"):
        own.learn(own.law_at_hand("opnorm_as_eigenvalue", A=measured))
    for atom in matrix_atoms([*statements, *own.known], *_LAWS):
        if (eigenvalue := basis.eigenvalue_of(atom.args[0])) is None:
            own.learn(given.get(atom))
            continue
        further = {"k": atom.args[1]} if atom.op == "matrix_power" else {}
        law = own.law(
            f"{_LAWS[atom.op]}_in_an_eigenbasis",
            A=atom.args[0],
            Q=columns,
            d=over("array", rows, eigenvalue),
            **further,
        )
        for part in split(law) if law else ():
            if atom.sort != "bool" or (atom not in given and atom in part.conclusion.args):
                own.learn(part)
            elif part.conclusion.op == "implies" and part.conclusion.args[0] is atom:
                own.learn(detach(part, given[atom]))
    for vector in _vectors_beside(statements, basis.axis):
        own.learn(*own.named(own.law_at_hand("coordinates_in_a_basis", Q=columns, x=vector))[1])
    turned_goal = replace(own.informed(goal.statement), strategies_left=max(own.goal.strategies_left, 1))
    return on_eigenvalues(turned_goal, names[0], prove, must_cancel)


def on_eigenvalues(goal: Goal, columns: Term, prove: Prove, must_cancel: bool) -> Theorem | None:
    """Where the basis cancels out of the goal, the facts about it are left behind."""
    context = prepared(goal.context())
    valued = replaced(goal.statement, _determinants(goal.known, goal.statement))  # before they are taken apart
    step = followed_by(context, goal.statement, valued, simplify) or simplify(context, goal.statement)
    step = step or (goal.statement, TRUTH)
    if _turns_with(step[0], columns) and (squared := polynomial_form(context, step[0])):
        step = joined(goal.statement, step, squared)
    if _turns_with(step[0], columns):
        return None if must_cancel else prove(goal)
    facts = tuple(fact for said, fact in context.facts.items() if not _turns_with(said, columns))
    # No matrix is left, so this is as a new claim about numbers, which may take an induction on their count.
    plain = Goal(goal.search, step[0], facts, level=goal.level, splits=goal.splits, is_grounded=True)
    is_one_sum = all(atom.op in ("sum", "variable", "reciprocal") for atom in atoms(step[0]))
    proof = (is_one_sum and fallible(term_by_term)(plain, prove)) or prove(plain)
    return proof and restate(goal.statement, proof, step[1])


def _determinants(facts: Sequence[Theorem], statement: Term) -> dict[Term, Step]:
    """Each of the statement's that a fact gives as a product of eigenvalues."""
    equations = [each for each in facts if each.conclusion.op == "eq"]
    return {
        atom: (value, fact)
        for atom, fact in product(matrix_atoms([statement], "det"), equations)
        if (value := solve(fact.conclusion.args[0], atom)) and not matrix_atoms([value])
    }


def _turns_with(term: Term, columns: Term) -> bool:
    """A determinant or an eigenvalue is a mere name by now."""
    if columns not in term.free or term.op in ("det", "eigmax", "opnorm"):
        return False
    return term is columns or any(_turns_with(part, columns) for part in term.args)
