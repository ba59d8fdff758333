"""Takes determinants apart: those of products, multiples, inverses, diagonals and small fixed sizes."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel.arithmetic import ONE, subtract, value_of
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.matching import solve
from verify.prove.rewriting.simplify import by_simplifying
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.parts import atoms, subterms, unique
from verify.theories.matrices.citing import as_array, plainly, stated
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import Axis, Polynomial
from verify.theories.sums.ranges import Style

MOST_EXPANDED = 4  # rows of a matrix whose determinant is written out


def _factors(polynomial: Polynomial, axis: Axis) -> Iterator[tuple[Polynomial, Polynomial]]:
    """Two square matrices whose product it is: a common beginning or end of its words, and the rest."""
    first = next(iter(polynomial), ())
    for cut in range(1, len(first) + (len(polynomial) > 1)):
        if first[cut - 1].columns == axis and all(word[:cut] == first[:cut] for word in polynomial):
            yield {first[:cut]: ONE}, {word[cut:]: number for word, number in polynomial.items()}
        if first[-cut].rows == axis and all(word[-cut:] == first[-cut:] for word in polynomial):
            yield {word[:-cut]: number for word, number in polynomial.items()}, {first[-cut:]: ONE}


def _common_number(polynomial: Polynomial) -> Iterator[tuple[Term, Polynomial]]:
    """If all its words have the same coefficient."""
    numbers = unique(polynomial.values())
    if len(numbers) == 1 and numbers[0] is not ONE:
        yield numbers[0], dict.fromkeys(polynomial, ONE)


def _equations(context: Context, matrix: Term) -> Iterator[Theorem | None]:
    """Each gives its determinant by those of simpler matrices."""
    polynomial, (axis, _) = spelt_array(matrix), axes_of(matrix)
    rows = value_of(matrix.limits[1])
    is_diagonal = all(each.is_diagonal for word in polynomial for each in word)
    if rows == 1:
        yield plainly("det_of_one_entry", context, A=matrix)
    for number, rest in _common_number(polynomial):
        yield plainly("det_of_multiple", context, A=as_array(rest, axis, axis), c=number)
    if is_diagonal:
        yield stated("det_of_triangle", context.search, lambda each: by_simplifying(context, each), A=matrix)
    for left, right in _factors(polynomial, axis):
        yield plainly("det_of_product", context, A=as_array(left, axis, axis), B=as_array(right, axis, axis))
    for (only, *others), _ in polynomial.items() if len(polynomial) == 1 and not is_diagonal else ():
        if not others and only.transposed.rank < only.rank:
            yield plainly("det_of_transpose", context, A=as_array({(only.transposed,): ONE}, axis, axis))
        elif not others and only.entry.op == "inverse":
            yield plainly("det_of_inverse", context, A=only.entry.args[0])
        elif not others and only.entry.op == "matrix_power":
            yield plainly("det_of_power", context, A=only.entry.args[0], k=only.entry.args[1])
    if rows and 1 < rows <= MOST_EXPANDED:
        law = plainly("det_by_first_row", context, A=matrix, n=subtract(matrix.limits[1], ONE))
        yield law and _written_out(context, law)


def _written_out(context: Context, law: Theorem) -> Theorem:
    sums = [part for part in atoms(law.conclusion) if part.op == "sum"]
    step = replaced(law.conclusion, {whole: Style(written_out=MOST_EXPANDED)(context, whole) for whole in sums})
    return restate(step[0], law, step[1]) if step else law


@extensions.rewrites("det")
def _taken_apart(context: Context, atom: Term) -> Step | None:
    for law in filter(None, _equations(context, atom.args[0])):
        value = solve(law.conclusion.args[0], atom) if law.conclusion.op == "eq" else None
        if value and atom not in subterms(value):
            return value, law
    return None
