"""Runs the prover alone, without the search for counterexamples."""

from verify.elaborate.modules import Loader
from verify.elaborate.walk import checks
from verify.prove import Prover
from verify.run.stack import deep

AMPLE_SECONDS = 120


def claim_of(text):
    module = Loader().load_text(f"theorem example {text}")
    assert not module.errors
    return module.claims[0]


def proves(claim, effort="full", seconds=AMPLE_SECONDS):
    def work():
        prover = Prover(claim)
        return all(prover.attempt(check, seconds, effort).proved for check in checks(claim)) and prover.conclude() == ()

    return deep(work)
