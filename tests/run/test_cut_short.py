"""A search that the clock or a crash cuts short is not one that found nothing."""

import time
from itertools import count

import pytest

from tests.support import check_text
from verify import prove, refute
from verify.processor_time import with_processor_time
from verify.report.terminal import Terminal
from verify.run.cache import worth_keeping

VACUOUS = """
theorem t given u, v in Real^n
  assume norm(u) = 1 and norm(v) = 1
  assume dot(u, v) > 1
  show norm(u + v)^2 >= 0
"""
FALSE_AXIOM = "axiom t given x in Real assume x > 0 show x*log(x) >= -0.367879"
UNDEFINED_SOMEWHERE = "refute t given x in Real show 1/(x^3 + x - 1234) > 0"
HARD_TO_MEET = "theorem t given x in Real assume exp(x) + exp(-x) = 4 show x^2 >= 0"


def slow_down(monkeypatch, tick):
    """Each look at the clock finds it later by `tick`, and none of that time was spent on a processor."""
    monkeypatch.setattr(time, "monotonic", count(step=tick).__next__)
    monkeypatch.setattr(time, "thread_time", lambda: 0.0)


@pytest.mark.parametrize(
    ("source", "verdict"), [(VACUOUS, "vacuous"), (FALSE_AXIOM, "refuted"), (UNDEFINED_SOMEWHERE, "undefined")]
)
def test_no_machine_is_so_slow_that_a_bad_claim_passes(monkeypatch, source, verdict):
    seen = set()
    for tick in (1e-6, 1e-3, 0.01, 0.03, 0.1, 0.3, 1):
        slow_down(monkeypatch, tick)
        claim = check_text(source)["t"]
        assert not claim.passes()
        assert claim.verdict == verdict or not worth_keeping(claim)
        seen.add(claim.verdict)
    assert seen == {verdict, "unknown"}


def test_the_author_hears_which_search_was_cut_short(monkeypatch):
    monkeypatch.setattr(prove.Prover, "contradiction", lambda *_: prove.Attempt(False, timed_out=True))
    monkeypatch.setattr(refute, "satisfy", lambda *_: False)
    said = Terminal(check_text(VACUOUS)).render()
    assert "the search for a contradiction among the assumptions did not finish: time ran out" in said
    assert "--timeout" in said


def test_what_rests_on_an_axiom_that_was_not_searched_is_unknown(monkeypatch):
    monkeypatch.setattr(refute, "attempt", lambda *_: refute.Attempt(timed_out=True))
    results = check_text(FALSE_AXIOM + " theorem u show log(1) >= -1 proof have 1*log(1) >= -1 by t(1) qed")
    assert [claim.verdict for claim in results.claims] == ["unknown", "unknown"]


def test_a_failure_that_more_time_might_change_is_not_kept(monkeypatch):
    monkeypatch.setattr(prove.Prover, "contradiction", lambda *_: prove.Attempt(False, timed_out=True))
    assert not worth_keeping(check_text(VACUOUS + "proof sorry qed")["t"])


@pytest.mark.parametrize(("crashes", "verdict"), [(1, "vacuous"), (2, "unknown")])
def test_a_search_that_crashes_is_run_once_more(monkeypatch, crashes, verdict):
    monkeypatch.setattr(refute, "satisfy", lambda *_: False)
    calls, contradiction = count(), prove.Prover.contradiction
    monkeypatch.setattr(
        prove.Prover, "contradiction", lambda *call: {}["oops"] if next(calls) < crashes else contradiction(*call)
    )
    assert check_text(VACUOUS, timeout=60)["t"].verdict == verdict


def test_a_search_that_ran_to_its_end_is_enough(monkeypatch):
    monkeypatch.setattr(refute, "satisfy", lambda *_: False)
    claim = check_text(HARD_TO_MEET, timeout=100)["t"]
    assert claim.verdict == "proved" and worth_keeping(claim)


@pytest.mark.parametrize(
    ("share_of_a_processor", "left", "allowed", "cut_short"),
    [(1, 100, [1], False), (0.2, 100, [1, 4], False), (0.01, 10, [1, 4, 5], True), (1, 0.75, [0.75], True)],
)
def test_work_that_was_kept_waiting_gets_longer(monkeypatch, share_of_a_processor, left, allowed, cut_short):
    given = []
    monkeypatch.setattr(time, "monotonic", lambda: sum(given))
    monkeypatch.setattr(time, "thread_time", lambda: share_of_a_processor * sum(given))
    assert with_processor_time(1, left, given.append) == (None, cut_short)
    assert given == allowed
