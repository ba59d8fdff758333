"""Marks as usual, but for a claim with a written proof, which goes on for ever and keeps asking for more time."""

import time

from verify.run.worker import at_most, heartbeat
from verify.teach import marking
from verify.teach.marking import mark_submission

__all__ = ["mark_submission"]
_judge = marking.judge


def judge(claim, *arguments):
    if claim.proof:
        with at_most(0.1):
            while True:
                heartbeat(100)
                time.sleep(0.05)
    return _judge(claim, *arguments)


marking.judge = judge
