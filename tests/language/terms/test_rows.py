"""A table that is written by rows is a matrix where one is expected, under a name or in a sum too."""

import pytest

from tests.language.terms.reading import assert_error, claim_of
from tests.support import check_text, verdicts
from verify.language.tree.printing import show, show_type
from verify.language.tree.substitute import unfold

HEADER = """
define outer(u in Real^a, v in Real^b) = [[u[i]*v[j] for j in 1..b] for i in 1..a]
define square(u in Real^a) = outer(u, u)
define inverses(u in Real^a, c in 1..2) = [[c/u[i] for j in 1..a] for i in 1..a]
define copies(u in Real^a) = [u for i in 1..a]
theorem t
  given u, v in Real^n, w in Real^m, x[1..n] in Real^n
  let G = outer(u, v)
  let H = G - square(u)
"""


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("outer(u, w) = u*w^T", "proved"),
        ("outer(u, w)[1] = u[1]*w", "proved"),
        ("outer(u, v) = v*u^T", "refuted"),
        ("psd(square(u) + 2*square(v))", "proved"),
        ("psd(square(u) - square(v))", "refuted"),
        ("psd(-square(u)/2)", "refuted"),
        ("G*u = dot(u, v)*u", "proved"),
        ("H = u*(v - u)^T", "proved"),
        ("trace(H) = dot(u, v)", "refuted"),
        ("grad(trace(G), u) = v", "proved"),
        ("trace(inverses(u, 1)) = trace(inverses(u, 1))", "undefined"),
        ("trace(inverses(ones(n), 3)) = 3*n", "undefined"),
    ],
)
def test_it_is_the_matrix_with_those_rows(statement, verdict):
    assert verdicts(f"{HEADER} show {statement}") == {"t": verdict}


@pytest.mark.parametrize("family", ["x", "copies(u)", "square(u) + x"])
def test_no_other_family_is_a_matrix(family):
    assert_error(f"{HEADER} show psd(§{family})", "takes a square matrix")


def test_a_call_keeps_its_name_and_unfolds_to_a_matrix():
    [call] = claim_of(f"{HEADER} let d = trace(square(u)) show true").scope[-1].value.args
    assert show(call) == "square(u)"
    assert show_type(unfold(call).type) == "Real^(n, n)"


def test_a_size_of_zero_is_named_as_a_size():
    text = "define total(v in Real^n) = dot(v, ones(n)) theorem t given k in Nat show total([1 for i in 1..k]) = k"
    assert check_text(text)["t"].counterexample.need.endswith("needs `k >= 1`, as a size")
