"""A solver that hangs, dies or raises costs one step."""

import pytest

from tests.support import check_text
from verify.run import dispatch
from verify.run.trials.stages import Ledger, Outcome, WorkLimit, after_loss
from verify.run.workers.pool import Lost

SOURCE = """\
theorem first
  given x in Real show x + x = 2*x
proof
  have x = x + 0
  have x^2 >= 0
  have x - x = 0
qed
theorem second given x in Real show x^2 >= 0
"""


def check_with(monkeypatch, judge):
    monkeypatch.setattr(dispatch, "JUDGE", f"tests.run.faulty_judges:{judge}")
    return check_text(SOURCE, jobs=1)


@pytest.mark.parametrize(
    ("judge", "words"),
    [
        ("prover_hangs", "the watchdog stopped it"),
        ("prover_dies", "died with status 3"),
        ("prover_raises", "KeyError: 'oops'"),
    ],
)
def test_a_fault_in_the_prover_costs_one_step(monkeypatch, judge, words):
    results = check_with(monkeypatch, judge)
    steps = results["first"].steps
    assert [step.verdict for step in steps] == ["proved", "unknown", "proved", "proved"]
    assert words in steps[1].notes[0]
    assert [(claim.verdict, claim.disturbed) for claim in results.claims] == [("unknown", True), ("proved", False)]


def test_the_prover_still_gets_its_turn_when_the_refuter_dies(monkeypatch):
    assert check_with(monkeypatch, "refuter_dies").ok


def test_a_death_outside_any_stage_costs_one_claim(monkeypatch):
    results = check_with(monkeypatch, "always_dies")
    assert [claim.verdict for claim in results.claims] == ["unknown", "proved"]
    assert "died" in results["first"].notes[0]


def test_a_stage_that_the_watchdog_stopped_has_used_up_the_limit():
    limit, calls = WorkLimit(10, Ledger(after_loss({}, Lost("stopped", True, ("a", "b"))))), []
    outcomes = [limit.run(stage, 1, calls.append) for stage in "abc"]
    assert len(calls) == 1 and limit.ledger.was_disturbed
    assert outcomes == [Outcome(), Outcome(failure="stopped"), Outcome(ran_out=True)]


def test_a_stage_that_crashed_is_run_once_more():
    crash = Lost("died", False, ("a",))
    once = after_loss({}, crash)
    assert WorkLimit(10, Ledger(once)).run("a", 1, lambda _: "found") == Outcome("found")
    assert WorkLimit(10, Ledger(after_loss(once, crash))).run("a", 1, lambda _: "found") == Outcome(failure="died")
