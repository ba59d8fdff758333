"""A hint may name the prelude without its being checked in that run, so it is checked here."""

from dataclasses import replace

import pytest

from tests.support import default_fuel
from verify import refute
from verify.language.statements.prelude import prelude
from verify.language.tree.obligations import checks
from verify.prove import Prover


@pytest.mark.parametrize("name", prelude())
def test_a_theorem_is_proved_and_an_axiom_is_defined_and_not_refuted(name):
    claim = replace(prelude()[name], in_prelude=False)
    prover = Prover(claim)
    if claim.kind == "theorem":
        assert all(prover.attempt(check, default_fuel(), "full").proved for check in checks(claim))
        assert prover.conclude(default_fuel()) == ()
    else:
        assert all(prover.attempt(need, default_fuel(), "full").proved for need in claim.needs)
        assert refute.refute(claim.scope, claim.conclusion, default_fuel(), "quick") is None
