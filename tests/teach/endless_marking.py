"""Marks as usual, but for a claim with a written proof, which goes on for ever and keeps giving signs of life."""

from verify.run.workers.worker import at_most, sign_of_life
from verify.teach import marking
from verify.teach.marking import mark_submission

__all__ = ["mark_submission"]
_judge = marking.judge


def judge(claim, *arguments):
    if claim.proof:
        with at_most(0.1):
            while True:
                sign_of_life()
                sum(range(100_000))
    return _judge(claim, *arguments)


marking.judge = judge
