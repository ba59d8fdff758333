"""A worker that dies in one stage of a check does not cost the student the mark."""

import pytest

from verify.elaborate.modules import Loader
from verify.run.options import Options
from verify.run.pool import Lost
from verify.teach.grading import grade
from verify.teach.sheet import Sheet

CLAIM = "theorem square given x in Real show x^2 >= 0"


class PoolThatLosesItsFirstTask:
    def __init__(self, loss):
        self.loss, self.waiting = loss, []

    def submit(self, function, *arguments, seconds):
        self.waiting.append(task := lambda: function(*arguments))
        return task

    def finished(self):
        yield self.waiting.pop(), self.loss
        while self.waiting:
            yield (task := self.waiting.pop()), task()


@pytest.mark.parametrize(("timed_out", "passed"), [(False, True), (True, False)])
def test_a_death_is_resumed_and_a_hang_is_not(tmp_path, timed_out, passed):
    (sheet := tmp_path / "sheet.proof").write_text(f"{CLAIM} proof sorry qed")
    (submission := tmp_path / "answer.proof").write_text(CLAIM)
    loss = Lost("its process died", timed_out, ("read", ("claim: quick search for a proof", None)))
    pool = PoolThatLosesItsFirstTask(loss)
    [graded] = grade(Sheet(Loader().load(sheet)), [submission], Options(), pool, lambda *_: None)
    assert [mark.passed for mark in graded.marks] == [passed]
