"""Runs the prover alone, without the search for counterexamples."""

from tests.support import default_fuel
from verify.language.files.modules import Loader
from verify.language.tree.obligations import checks
from verify.prove import Prover
from verify.run.workers.stack import deep


def claim_of(text):
    module = Loader().load_text(f"theorem example {text}")
    assert not module.errors
    return module.claims[0]


def proves(claim, effort="full"):
    """False only if the search ran dry."""
    return deep(concluded, claim, effort) == ()


def concluded(claim, effort):
    """The claims that it rests on, or None. A search that runs out of work shows nothing, and fails the test."""
    prover = Prover(claim)
    for check in checks(claim):
        if not prover.attempt(check, fuel := default_fuel(), effort).proved:
            assert not fuel.ran_out and not fuel.was_stopped
            return None
    return prover.conclude(default_fuel())


def proves_changed(text, old, new):
    assert old in text
    return proves(claim_of(text.replace(old, new, 1)), "quick")
