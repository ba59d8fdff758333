"""What a claim takes to exist must be able to exist, and must be something that the claim speaks of."""

import pytest

from tests.support import check_text


def claim_of(text, **options):
    results = check_text(f"theorem t {text}", **options)
    assert not results.errors
    return results["t"]


@pytest.mark.parametrize(
    ("scope", "total"),
    [
        ("given f : Real -> Real", "integral(1 + f(x)^2 for x in Real)"),
        ("given X in Random(Real), B in Random({0, 1}) assume X ~ Normal(0, 1)", "E(exp(X^2) + B)"),
        # Its written assumption cannot be met either, as it holds the total.
        (
            "given f : Real -> Real assume integral(exp(f(x)) + 1 for x in Real) <= 3",
            "integral(exp(f(x)) + 1 for x in Real)",
        ),
    ],
)
def test_a_total_that_diverges_for_all_values_proves_nothing(scope, total):
    claim = claim_of(f"{scope} show {total} >= 0")
    assert claim.verdict == "unknown"
    assert f"`{total}` can be taken to exist, but no values were found" in claim.notes[0]


@pytest.mark.parametrize(
    "claim",
    [
        "given f : Real -> Real show integral(f(x)^2 for x in Real) >= 0",
        "given f : Real -> Real show E(f(x)^2 for x ~ Normal(0, 1)) >= 0",
        "given f : Real -> Real show forall t in Real: integral(f(x + t) - f(x + t) for x from 0 to 1) = 0",
        "given X in Random(Real) show integral(0*E(exp(t*X)) for t from 0 to 1) = 0",
        "given X in Random(Real) let m = E(X^2) show m >= 0",
        "given X in Random(Real) let m = E(X^2) show E(X^2) >= 0",
        "given X in Random(Real) let m = E(X^2) let v = m + 1 assume v <= 2 show defined(E(X))",
        "given X, Y in Random(Real) let m = E(Y) show E(X^2) >= 0",
        "given X in Random(Real), k in Nat assume k >= 1 show sum(E(X^2) for i in 1..k) >= 0",
        "given X in Random(Real), a in Real^n assume forall i in 0..n - 1: E(X) = a[i + 1] show defined(E(X))",
    ],
)
def test_one_that_can_converge_does(claim):
    assert claim_of(claim).verdict == "proved"


def test_a_function_under_a_named_distribution_can_be_a_counterexample():
    assert claim_of("given f : Real -> Real show E(f(x) for x ~ Normal(0, 1)) >= 0").verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "let m = E(X^2) show defined(m)",
        "let m = E(X^2) let v = m + 1 show defined(E(X))",
        "let m = E(X^2) show m >= 0 and defined(m)",
    ],
)
def test_a_let_that_the_claim_does_not_use_grants_nothing(claim):
    found = claim_of(f"given X in Random(Real) {claim}", timeout=0.5)
    assert (found.verdict, found.taken_to_exist) == ("unknown", ())


def test_nor_does_it_in_notes():
    notes = "<!-- verify: given X in Random(Real) let m = E(X^2) check -->\n$$\\mathbb{E}[X^2] < \\infty$$"
    assert check_text(notes, "notes.md").claims[0].verdict == "refuted"


@pytest.mark.parametrize("assumed", ["forall i in 1..0: E(X) = i", "sum(E(X) for i in 1..k) <= 1"])
def test_an_empty_range_grants_nothing(assumed):
    assert claim_of(f"given X in Random(Real), k in Nat assume {assumed} show defined(E(X))").verdict == "refuted"


@pytest.mark.parametrize(("body", "verdict"), [(r"\frac{\sin x}{x}", "unknown"), (r"\frac{1}{x}", "refuted")])
def test_an_integral_that_may_converge_as_an_improper_one_is_not_called_infinite(body, verdict):
    [claim] = check_text(f"<!-- verify: check -->\n$$\\int_1^\\infty {body} \\, dx < \\infty$$", "notes.md").claims
    assert claim.verdict == verdict
    assert ("absolute convergence" in "".join(claim.notes)) == (verdict == "unknown")
