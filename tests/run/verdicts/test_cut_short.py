"""A search that has spent its fuel has found nothing. One that the clock or a crash cuts short has not."""

import pytest

from tests.support import check_text
from verify import prove, refute
from verify.fuel import OutOfFuel
from verify.report.terminal import Terminal

VACUOUS = """
theorem t given u, v in Real^n
  assume norm(u) = 1 and norm(v) = 1
  assume dot(u, v) > 1
  show norm(u + v)^2 >= 0
"""
FALSE_AXIOM = "axiom t given x in Real assume x > 0 show x*log(x) >= -0.367879"
UNDEFINED_SOMEWHERE = "refute t given x in Real show 1/(x^3 + x - 1234) > 0"
HARD_TO_MEET = "theorem t given x in Real assume exp(x) + exp(-x) = 4 show x^2 >= 0"


def stopped(found):
    """A search in which the watchdog stops z3."""

    def search(*arguments):
        next(each for each in arguments if hasattr(each, "was_stopped")).was_stopped = True
        return found

    return search


@pytest.fixture
def no_example(monkeypatch):
    monkeypatch.setattr(refute, "satisfy", lambda *_, **__: None)


@pytest.mark.parametrize(
    ("source", "verdict"), [(VACUOUS, "vacuous"), (FALSE_AXIOM, "refuted"), (UNDEFINED_SOMEWHERE, "undefined")]
)
def test_no_limit_is_so_small_that_a_bad_claim_passes(source, verdict):
    claims = [check_text(source, timeout=timeout)["t"] for timeout in (1e-6, 1e-4, 1e-3, 0.01, 0.1, 1, 10)]
    assert not any(claim.passes() for claim in claims)
    assert claims[-1].verdict == verdict and {claim.verdict for claim in claims} <= {verdict, "unknown"}


def test_the_author_hears_which_search_was_cut_short(monkeypatch, no_example):
    monkeypatch.setattr(prove.Prover, "contradiction", stopped(prove.Attempt(False)))
    results = check_text(VACUOUS)
    assert (results["t"].verdict, results["t"].disturbed) == ("unknown", True)
    assert "the search for a contradiction among the assumptions did not finish: z3" in Terminal(results).render()


def test_what_rests_on_an_axiom_that_was_not_searched_is_unknown(monkeypatch):
    monkeypatch.setattr(refute, "attempt", stopped(None))
    results = check_text(FALSE_AXIOM + " theorem u show log(1) >= -1 proof have 1*log(1) >= -1 by t(1) qed")
    assert [claim.verdict for claim in results.claims] == ["unknown", "unknown"]


def test_a_search_that_raises_lets_nothing_pass(monkeypatch, no_example):
    monkeypatch.setattr(prove.Prover, "contradiction", lambda *_: {}["oops"])
    claim = check_text(VACUOUS)["t"]
    assert (claim.verdict, claim.disturbed) == ("unknown", True)


def test_a_search_that_spent_all_its_fuel_is_enough(monkeypatch, no_example):
    def exhaust(prover, fuel, effort):
        with pytest.raises(OutOfFuel):
            fuel.spend(10**12)
        return prove.Attempt(False)

    monkeypatch.setattr(prove.Prover, "contradiction", exhaust)
    claim = check_text(HARD_TO_MEET)["t"]
    assert (claim.verdict, claim.disturbed) == ("proved", False)


def test_unknown_says_that_a_search_ran_out_and_at_what():
    results = check_text("theorem t given u, v, w in Real^n show dist(u, w) <= dist(u, v) + dist(v, w)", timeout=0.03)
    said = Terminal(results).render()
    assert results["t"].timed_out and "--timeout" in said
    assert "the search for a proof ran out of work, at linear arithmetic" in said


def test_unknown_says_that_a_search_ran_dry():
    (step,) = check_text("theorem t given k, m in Int show k^2 != 2*m^2 or m = 0")["t"].steps
    assert "the search for a proof ran dry: it had nothing left to try" in step.endings


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("given A in Real^(n, n) assume invertible(A) show invertible(A^T)", "proved"),
        ("show sum(1/sqrt(k) for k in 2..10000) < 198", "unknown"),
        ("given x in Real assume x >= 2 show exp(x) <= x^20", "refuted"),
    ],
)
def test_work_on_huge_numbers_and_polynomials_is_counted(claim, verdict):
    result = check_text(f"theorem t {claim}", timeout=4)["t"]
    assert (result.verdict, result.disturbed) == (verdict, False)
