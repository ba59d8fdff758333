"""Functions of a matrix: what the kernel refuses to build, and to differentiate."""

import pytest

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, multiply
from verify.kernel.binders import apply, built, over, substitute
from verify.kernel.formulas import FALSE, TRUE, indicator
from verify.kernel.signature import OF_MATRICES
from verify.kernel.terms import Range, Rejected, variable
from verify.language.tree.built_ins import built_ins

built_ins()
i, j, k, m, n = (variable(name, "int") for name in "ijkmn")
t, A = variable("t", "real"), variable("A", (("int", "int"), "real"))


def matrix(entry, rows=n, columns=n, low=ONE):
    return over("array", [Range(i, ONE, rows), Range(j, low, columns)], entry)


def atom(op, array):
    return built(op, [array, *[k] * OF_MATRICES[op].integers])


PLAIN, MOVING = matrix(apply(A, [i, j])), matrix(multiply(t, apply(A, [i, j])))


@pytest.mark.parametrize("op", OF_MATRICES)
def test_it_takes_a_matrix_and_just_so_many_integers(op):
    integers = [k] * OF_MATRICES[op].integers
    wrong = [[A, *integers], [over("array", [Range(i, ONE, n)], ZERO), *integers], [PLAIN, *integers, k]]
    for arguments in wrong + ([[PLAIN, *integers[1:], t]] if integers else []):
        with pytest.raises(Rejected):
            built(op, arguments)


@pytest.mark.parametrize("op", [each for each in OF_MATRICES if each != "opnorm"])
@pytest.mark.parametrize("array", [matrix(ONE, columns=m), matrix(ONE, low=ZERO)])
def test_a_square_one_refuses_other_ranges(op, array):
    with pytest.raises(Rejected):
        atom(op, array)


def test_matrices_of_two_sizes_have_two_determinants():
    assert atom("det", matrix(ONE)) is not atom("det", matrix(ONE, m, m))
    assert substitute(atom("det", matrix(ONE)), {n: m}) is atom("det", matrix(ONE, m, m))


def test_a_determinant_is_smooth_only_where_its_formula_holds():
    assert calculus.regular_at("continuous", atom("det", MOVING), [t]) is TRUE
    assert calculus.smooth_at(atom("det", MOVING), t) is calculus.invertible(MOVING)


@pytest.mark.parametrize("op", ["eigmax", "opnorm", "sqrtm", "matrix_power"])
def test_the_others_are_never_taken_to_be_smooth(op):
    assert calculus.smooth_at(atom(op, MOVING), t) is FALSE


@pytest.mark.parametrize("op", ["psd", "pd"])
def test_definiteness_is_not_taken_to_hold_nearby(op):
    assert calculus.holds_near(atom(op, MOVING), t) is FALSE
    assert calculus.smooth_at(indicator(atom(op, MOVING)), t) is FALSE
