"""The laws about matrices against their model, and a near miss of each."""

from collections import Counter

import pytest

from verify import refute
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.theory.laws import laws
from verify.language.tree.obligations import checks
from verify.prove import Prover
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.values import Environment
from verify.refute.searching.problem import Problem
from verify.refute.searching.search import Search
from verify.run.workers.stack import deep

POINTS = 8
# What is put for the first occurrence of some text in the law.
SLIPS = {
    "power_of_matrix": ("A*A^k", "A^T*A^k"),
    "power_of_matrix_commutes": ("A^k*A", "A^k*A^T"),
    "powers_of_matrix_add": ("(j + k)", "(j*k)"),
    "power_of_transpose": ("(A^k)^T", "A^k"),
    "frobenius_triangle": ("<=", "="),
    "det_of_product": ("det(A)*det(B)", "det(A) + det(B)"),
    "det_of_transpose": ("= det(A)", "= -det(A)"),
    "det_of_triangle": ("1..i - 1", "1..i - 2"),
    "det_of_block_triangle": ("B = 0 or C = 0 implies ", ""),
    "det_by_first_row": ("(-1)^(k + 1)*", ""),
    "invertible_iff_det": ("!= 0", "> 0"),
    "det_of_one_entry": ("(1, 1)", "(2, 2)"),
    "det_of_multiple": ("c^n", "c"),
    "det_of_inverse": ("1/det(A)", "det(A)"),
    "inverse_on_one_side": ("= B", "= B^T"),
    "det_by_first_block": ("D - C", "D + C"),
    "det_by_last_block": ("det(D)*", ""),
    "det_of_update": ("inv(A)", "A"),
    "inverse_of_update": ("inv(A) - ", "inv(A) + "),
    "inverse_of_diagonal": ("/d[i]", "*d[i]"),
    "det_of_power": ("det(A)^k", "k*det(A)"),
    "psd_definition": ("symmetric(A) and ", ""),
    "pd_definition": ("x > 0\n", "x >= 0\n"),
    "eigmax_definition": ("psd(", "pd("),
    "sqrtm_definition": ("psd(sqrtm", "pd(sqrtm"),
    "sqrtm_unique": ("psd(B)", "symmetric(B)"),
    "opnorm_bounds": ("<=", "="),
    "opnorm_attained": ("= opnorm(A)", "= 2*opnorm(A)"),
    "spectral_theorem": ("symmetric(A)", "true"),
    "identity_is_definite": ("eye(n)", "-eye(n)"),
    "semidefinite_cauchy_schwarz": ("psd(A)", "symmetric(A)"),
    "pd_iff_invertible": (" and invertible(A)", ""),
    "inverse_is_definite": ("pd(A)", "symmetric(A) and invertible(A)"),
    "schur_complement": ("(psd(M) implies psd(D", "(psd(D) implies psd(D"),
    "coordinates_in_a_basis": ("Q*Q^T = eye(n)", "true"),
    "signs_in_an_eigenbasis": ("d[i] > 0", "d[i] >= 0"),
    "det_in_an_eigenbasis": ("Q^T*Q = eye(n) and ", ""),
    "eigmax_in_an_eigenbasis": ("max(d[i]", "max(abs(d[i])"),
    "inverse_in_an_eigenbasis": ("1/d[i]", "d[i]"),
    "sqrtm_in_an_eigenbasis": ("sqrt(d[i])", "d[i]"),
    "power_in_an_eigenbasis": ("Q^T*Q = eye(n) and ", ""),
    "det_of_semidefinite": (">= 0", "> 0"),
    "semidefinite_below_trace": ("psd(A)", "symmetric(A)"),
    "trace_of_semidefinite_product": ("psd(B)", "symmetric(B)"),
    "entrywise_product_is_semidefinite": ("A ⊙ B", "A*B"),
    "opnorm_is_not_negative": (">= 0", "> 0"),
    "opnorm_as_form": ("opnorm(A)^2", "opnorm(A)"),
    "opnorm_as_eigenvalue": ("opnorm(A)^2", "opnorm(A)"),
    "opnorm_bounds_entries": ("row(A, i))", "row(A, i), 1)"),
    "opnorm_of_power": ("<=", "="),
    "two_forms_at_once": ("pd(A)", "symmetric(A)"),
    "signs_under_congruence": ("invertible(R) and ", ""),
    "opnorm_of_transpose": ("opnorm(A^T)", "norm(A^T)"),
}


def test_every_law_of_these_theories_has_a_near_miss():
    theories = ("matrices/", "determinants/", "spectra/", "blocks/")
    assert {name for name, law in laws().items() if law.file.startswith(theories)} == set(SLIPS)


@pytest.mark.parametrize("name", SLIPS)
def test_a_law_holds_in_the_model(name):
    claim, counted = laws()[name].claim, Counter()
    points = deep(Search(Problem(claim.scope), Fuel(2)).some, POINTS)
    is_existence = "exists" in laws()[name].text  # z3 finds its witness, which takes too long above size 2
    for point in (each for each in points if not (is_existence and any(value == 3 for value in each.values()))):
        try:
            counted[deep(Evaluator(Fuel(1)).value, claim.conclusion, Environment(point))] += 1
        except refute.Undecided:
            counted[None] += 1
    assert counted[False] == 0 and counted[True] >= 2


@pytest.mark.parametrize("name", SLIPS)
def test_a_near_miss_is_refuted_and_not_proved(name):
    text = laws()[name].text.replace("axiom ", "theorem ").replace(*SLIPS[name], 1)
    [claim] = Loader().load_text(text).claims
    assert any(deep(refute.attempt, claim.unaided, Fuel(2), effort) for effort in ("quick", "full"))
    prover = Prover(claim)
    assert not all(deep(prover.attempt, check, Fuel(0.15), "quick").proved for check in checks(claim))
