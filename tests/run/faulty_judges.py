"""The real judge, with a prover or refuter that hangs or dies on line 5."""

import os
from unittest.mock import patch

from verify import prove, refute
from verify.kernel.certificate import Replay
from verify.language.tree.claims import Obligation
from verify.run.verdicts.claim import judge
from verify.run.workers import worker


def _with_prover_fault(fault, arguments):
    attempt = prove.Prover.attempt

    def faulty(prover, check, fuel, effort):
        if isinstance(check, Obligation) and check.span.line == 5:
            fault()
        return attempt(prover, check, fuel, effort)

    with patch.object(prove.Prover, "attempt", faulty):
        return judge(*arguments)


def _hang(*_):
    """Before it does, it has the watchdog come at once."""
    with patch.object(worker, "SILENT_SECONDS", 0.01):
        worker.sign_of_life()
    while True:
        pass


def prover_hangs(*arguments):
    return _with_prover_fault(_hang, arguments)


def replay_hangs(*arguments):
    with patch.object(Replay, "theorem", _hang):
        return judge(*arguments)


def prover_dies(*arguments):
    return _with_prover_fault(lambda: os._exit(3), arguments)


def prover_raises(*arguments):
    return _with_prover_fault(lambda: {}["oops"], arguments)


def refuter_dies(*arguments):
    def faulty(check, *rest):
        return os._exit(3) if check.span.line == 5 else None

    with patch.object(refute, "attempt", faulty):
        return judge(*arguments)


def always_dies(claim, *rest):
    return os._exit(3) if claim.name == "first" else judge(claim, *rest)
