"""`f(v)`, `jacobian` and `hessian` are shown as they were written, and refused where they have no meaning."""

import re

import pytest

from tests.support import check_text
from verify.language.files.modules import Loader
from verify.language.tree.claims import symbol_of
from verify.language.tree.printing import show
from verify.report.page.typeset import formula

HEADER = """define cube(t in Real) = t^3
    theorem example given a in Real, u, j in Real^n, A in Real^(m, n), w[1..k] in Real^n
    given f : Real -> Real, g : Real^(m, n) -> Real, K : (Real, Real) -> Real"""


def loaded(term):
    return Loader().load_text(f"{HEADER} let it = {term} show true")


@pytest.mark.parametrize(
    ("term", "typeset"),
    [
        ("f(A*j)", "f(Aj)"),
        ("cube(abs(A))", "cube(abs(A))"),
        ("[f(u[i]) for i in 1..n]", "(f(ui))i=1n"),
        ("jacobian(tanh(A*u), u)", "Jutanh(Au)"),
        ("hessian(norm(w[1])^4, w[1])", "∇w12(‖w1‖4)"),
        ("grad(g(f(A)), A)", "∇Ag(f(A))"),
    ],
)
def test_it_is_shown_as_written(term, typeset):
    value = symbol_of(loaded(term).claims[0].scope[-1]).value
    assert show(value) == term and re.sub("<.*?>", "", str(formula(value))) == typeset


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        ("sqrt(A)", "two meanings"),
        ("f(w)", "must be a real number"),
        ("K(u, a)", "must be a real number"),
        ("softmax(A)", "takes a vector"),
        ("grad(A*u, u)", "`jacobian(e, u)`"),
        ("jacobian(a, u)", "is of a vector"),
        ("jacobian(u, a)", "is taken in a vector"),
        ("jacobian(u, 2*u)", "name the point"),
        ("hessian(g(A), A)", "nest two `grad`s"),
    ],
)
def test_an_error_names_its_cause(term, cause):
    [error] = loaded(term).errors
    assert cause in error.message


def test_the_words_are_not_reserved():
    source = (
        "define softmax(t in Real) = 2*t theorem t given hessian, jacobian in Real show softmax(hessian) + jacobian"
    )
    assert check_text(f"{source} = jacobian + 2*hessian")["t"].verdict == "proved"
