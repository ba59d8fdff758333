"""No matrix stretches a vector by more than its spectral norm, and it stretches some vector by that much."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.kernel import rules
from verify.kernel.arithmetic import multiply
from verify.kernel.binders import over
from verify.kernel.formulas import TRUE, equal
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, signed
from verify.prove.goals.goal import Goal, Prove
from verify.prove.lemmas.products import products
from verify.prove.lemmas.saturation import Saturation
from verify.prove.rewriting.simplify import simplify, simplify_fact
from verify.prove.terms.derived import restate
from verify.prove.terms.indexing import is_matrix_entry
from verify.prove.terms.parts import atoms, deep_atoms, deep_atoms_in, is_closed, subterms, unique
from verify.prove.terms.polynomials import nonlinear_monomials
from verify.theories.matrices.citing import Citing, as_array, matrices_under, matrix_atoms, plainly, turned_array
from verify.theories.matrices.completion import Scalars
from verify.theories.matrices.relations import algebra_of
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import Polynomial, product
from verify.theories.reals.lemmas import compare_squares
from verify.theories.spectra.matrices import gram_of, may_be_too_large, trace_of
from verify.theories.spectra.vectors import Problem, axis_of, is_plain

MOST_LEMMAS = 16
MOST_FACTORS = 4  # of a product of matrices whose norms are multiplied together
MOST_PRODUCTS = 60  # of facts, for each factor


@extensions.groundwork(20)
def _lay(goal: Goal, prove: Prove) -> list[Theorem]:
    own = Citing(goal, prove)
    written, present = own.written(), {*deep_atoms(goal.statement)}
    has_vectors = any(each.op in ("sum", "norm") for each in present) or any(
        may_be_too_large(each, goal.statement, ()) for each in present if each.op == "opnorm"
    )
    for atom in matrix_atoms(written, "opnorm"):
        [matrix] = atom.args
        if not has_vectors or may_be_too_large(atom, goal.statement, written[1:]):
            own.learn(*own.named(own.law_at_hand("opnorm_attained", A=matrix))[1])
        if _picks_entries(goal.statement):
            own.learn(own.law_at_hand("opnorm_bounds_entries", A=matrix))
        if turned_array(matrix) in matrices_under(written, "opnorm"):
            own.learn(own.law_at_hand("opnorm_of_transpose", A=matrix))
        for power in matrix_atoms(written, "matrix_power"):
            if power.args[0] is matrix and is_closed(power.args[1]):
                own.learn(own.law_at_hand("opnorm_of_power", A=matrix, k=power.args[1]))
        if gram_of(matrix) in matrices_under(written, "eigmax"):
            own.learn(own.law_at_hand("opnorm_as_eigenvalue", A=matrix))
        if {*atoms(trace_of(gram_of(matrix)))} <= present:
            own.learn(own.law("semidefinite_below_trace", A=gram_of(matrix)))
        if any(
            each.op in ("sqrt", "psd", "pd") or (each.op == "sum" and len(each.bound) > 1)
            for each in atoms(goal.statement)
        ):
            own.learn(own.law_at_hand("opnorm_as_form", A=matrix))
    return own.laid()


def _picks_entries(statement: Term) -> bool:
    """Whether it has one entry or one row of a matrix, or the greatest of some."""
    parts = subterms(statement)
    return any(each.op == "max" or (is_matrix_entry(each) and is_closed(each.args[-2])) for each in parts)


@extensions.signs("opnorm")
def _not_negative(context: Context, atom: Term) -> Sign | None:
    law = plainly("opnorm_is_not_negative", context, A=atom.args[0])
    return signed(atom, 1, False, law) if law else None


def _inner_vectors(vector: Polynomial) -> Iterator[Polynomial]:
    """It, and what is left as each matrix that begins all its words is taken off."""
    yield vector
    first = next(iter(vector))[0]
    if first.columns and not first.is_diagonal and all(word[0] is first for word in vector):
        yield from _inner_vectors({word[1:]: number for word, number in vector.items()})


def _bounds(problem: Problem, matrix: Term) -> Iterator[Theorem | None]:
    measured = [spelt_array(over("array", each.ranges, each.args[0])) for each in problem.atoms if each.op == "norm"]
    context = problem.context
    vectors = [each for vector in measured for each in _inner_vectors(vector)]
    for way in unique([matrix, turned_array(matrix)]):
        polynomial, (_, columns) = spelt_array(way), axes_of(way)
        for vector in (
            each for each in vectors + (problem.single() if way is matrix else []) if axis_of(each) == columns
        ):
            image, _ = algebra_of(context).rules.reduced(product(polynomial, vector), Scalars(context))
            if image in vectors or (
                way is matrix and (is_plain(vector) or all(word in problem.ends for word in image))
            ):
                yield plainly("opnorm_bounds", context, A=way, x=as_array(vector, columns, None))
                yield None if way is matrix else plainly("opnorm_of_transpose", context, A=matrix)


def _equal_lengths(context: Context, present: Sequence[Term]) -> Iterator[Theorem]:
    """An orthogonal matrix shows only in the squares."""
    norms = [atom for atom in present if atom.op == "norm"] if algebra_of(context).alphabet else []
    for first, second in combinations(norms, 2):
        squares = equal(multiply(first, first), multiply(second, second))
        if (step := simplify(context, squares)) and step[0] is TRUE:
            signs = rules.norm_law(first), rules.norm_law(second)
            yield restate(equal(first, second), compare_squares(first, second), step[1], *signs)


@extensions.stages(25)
def _learn_bounds(saturation: Saturation) -> Theorem | None:
    """Before norms are squared, so that the bounds can be chained as they stand."""
    context, statements = saturation.context, saturation.near()
    matrices = [atom.args[0] for atom in deep_atoms_in(statements) if atom.op == "opnorm"]
    if not matrices:
        return None
    context.search.trying("the spectral norm")
    problem = Problem(saturation, matrices)
    laws = unique(law for matrix in matrices for law in _bounds(problem, matrix) if law)[:MOST_LEMMAS]
    saturation.learn(saturation.laws, [simplify_fact(context, law) for law in laws])
    saturation.learn(saturation.laws, _equal_lengths(context, deep_atoms_in(saturation.near())))
    facts, statements = saturation.known(), saturation.near()
    for _ in range(MOST_FACTORS):
        found = products(context, facts, nonlinear_monomials(statements), saturation.seen, MOST_PRODUCTS)
        statements = saturation.learn(saturation.multiples, found)
        if proof := saturation.linear():
            return proof
    return None
