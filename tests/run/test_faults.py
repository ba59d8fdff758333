"""A solver that hangs, dies or raises costs one step."""

import pytest

from tests.support import check_text
from verify.run import dispatch
from verify.run.budget import Budget, Spent, after_loss
from verify.run.pool import Lost

SOURCE = """\
theorem first
  given x in Real show x + x = 2*x
proof
  have x = x + 0
  have x*1 = x
  have x - x = 0
qed
theorem second given x in Real show x^2 >= 0
"""


def check_with(monkeypatch, judge, timeout=10):
    monkeypatch.setattr(dispatch, "JUDGE", f"tests.run.faulty_judges:{judge}")
    return check_text(SOURCE, jobs=1, timeout=timeout)


@pytest.mark.parametrize(
    ("judge", "words"),
    [("prover_hangs", "was stopped"), ("prover_dies", "died with status 3"), ("prover_raises", "KeyError: 'oops'")],
)
def test_a_fault_in_the_prover_costs_one_step(monkeypatch, judge, words):
    results = check_with(monkeypatch, judge, timeout=3)
    steps = results["first"].steps
    assert [step.verdict for step in steps] == ["proved", "unknown", "proved", "proved"]
    assert words in steps[1].notes[0]
    assert [claim.verdict for claim in results.claims] == ["unknown", "proved"]


def test_the_prover_still_gets_its_turn_when_the_refuter_dies(monkeypatch):
    assert check_with(monkeypatch, "refuter_dies").ok


def test_a_death_outside_any_stage_costs_one_claim(monkeypatch):
    results = check_with(monkeypatch, "always_dies")
    assert [claim.verdict for claim in results.claims] == ["unknown", "proved"]
    assert "died" in results["first"].notes[0]


def test_time_lost_with_a_worker_counts_against_the_limit():
    lost = Lost("stopped", True, (("a", None), ("a", Spent(3.0)), ("b", None)), silent_seconds=7.0)
    budget, calls = Budget(10, after_loss({}, lost)), []
    outcomes = [budget.run(stage, 10, calls.append) for stage in "abc"]
    assert calls == []
    assert [(each.timed_out, each.failure) for each in outcomes] == [(False, None), (True, "stopped"), (True, None)]
