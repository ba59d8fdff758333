"""Neither a lost worker nor a small limit costs the student a mark."""

import csv
import io

import pytest

from verify import prove, refute
from verify.language.files.modules import Loader
from verify.language.tree.claims import Obligation
from verify.run.options import Options
from verify.run.workers.pool import Lost, Pool
from verify.teach import marks
from verify.teach.grading import grade
from verify.teach.marks import Read
from verify.teach.sheet import Sheet

CLAIM = "theorem square given x in Real show x^2 >= 0"


class PoolThatLosesTasks:
    def __init__(self, losses):
        self.losses, self.waiting = losses, []

    def submit(self, function, *arguments):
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
@pytest.mark.parametrize("notes", [(), (Read(),), (Read(), "claim: quick search for a proof")])
def test_a_lost_worker_is_replaced(graded, timed_out, notes):
    assert graded(PoolThatLosesTasks([Lost("its process died", timed_out, notes)])).score == 1


def test_what_is_lost_again_is_not_marked(graded):
    result = graded(PoolThatLosesTasks([Lost("its process died", False, (Read(),))] * 2))
    _, row = csv.reader(io.StringIO(marks.as_csv([result])))
    assert row[1:] == ["", "", "square: not marked: the check did not finish: its process died"]


@pytest.mark.parametrize(("seconds_needed", "passed", "reason"), [(8, True, "proved"), (1000, False, "in 30 s")])
def test_a_proof_that_runs_out_of_work(graded, monkeypatch, seconds_needed, passed, reason):
    attempt = prove.Prover.attempt

    def slowly(prover, check, fuel, effort):
        fuel.ran_out = isinstance(check, Obligation) and fuel.seconds_left < seconds_needed
        return prove.Attempt(False) if fuel.ran_out else attempt(prover, check, fuel, effort)

    monkeypatch.setattr(prove.Prover, "attempt", slowly)
    monkeypatch.setattr(refute, "attempt", lambda *_: None)
    (mark,) = graded(Pool(0)).marks
    assert mark.passed is passed and reason in mark.reason
