"""Neither a lost worker nor a slow machine costs the student a mark."""

import csv
import io
import time
from itertools import count

import pytest

from verify import prove, refute
from verify.elaborate.claims import Obligation
from verify.elaborate.modules import Loader
from verify.run.options import Options
from verify.run.pool import Lost, Pool
from verify.teach import gradebook
from verify.teach.grading import grade
from verify.teach.sheet import Sheet

CLAIM = "theorem square given x in Real show x^2 >= 0"


class PoolThatLosesTasks:
    def __init__(self, losses):
        self.losses, self.waiting = losses, []

    def submit(self, function, *arguments, seconds):
        self.waiting.append(task := lambda: function(*arguments))
        return task

    def finished(self):
        while self.waiting:
            task = self.waiting.pop()
            yield task, self.losses.pop() if self.losses else task()


@pytest.fixture
def graded(tmp_path):
    (sheet := tmp_path / "sheet.proof").write_text(f"{CLAIM} proof sorry qed")
    (submission := tmp_path / "answer.proof").write_text(CLAIM)
    return lambda pool: grade(Sheet(Loader().load(sheet)), [submission], Options(), pool, lambda *_: None)[0]


@pytest.mark.parametrize("timed_out", [False, True])
@pytest.mark.parametrize("notes", [(), ("read",), ("read", ("claim: quick search for a proof", None))])
def test_a_lost_worker_is_replaced(graded, timed_out, notes):
    assert graded(PoolThatLosesTasks([Lost("its process died", timed_out, notes)])).score == 1


def test_what_is_lost_again_is_not_marked(graded):
    result = graded(PoolThatLosesTasks([Lost("its process died", False, ("read",))] * 2))
    _, row = csv.reader(io.StringIO(gradebook.as_csv([result])))
    assert row[1:] == ["", "", "square: not marked: the check did not finish: its process died"]


@pytest.mark.parametrize(
    ("seconds_needed", "share_of_a_processor", "passed", "reason"),
    [(8, 0.1, True, "proved"), (1000, 0.1, None, "the machine was busy"), (1000, 1, False, "in 30 s")],
)
def test_a_proof_that_runs_out_of_time(graded, monkeypatch, seconds_needed, share_of_a_processor, passed, reason):
    ticks, attempt = count(step=1e-6), prove.Prover.attempt

    def slowly(prover, check, seconds, effort):
        slow = isinstance(check, Obligation) and seconds < seconds_needed
        return prove.Attempt(False, timed_out=True) if slow else attempt(prover, check, seconds, effort)

    monkeypatch.setattr(prove.Prover, "attempt", slowly)
    monkeypatch.setattr("verify.refute.attempt", lambda *_: refute.Attempt())
    monkeypatch.setattr(time, "monotonic", ticks.__next__)
    monkeypatch.setattr(time, "process_time", lambda: share_of_a_processor * next(ticks))
    (mark,) = graded(Pool(0)).marks
    assert mark.passed is passed and reason in mark.reason
