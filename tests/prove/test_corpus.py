"""The labelled true claims stay proved. `benchmarks/reach.py` measures more of them."""

import pytest

from tests.prove.proving import proves
from tests.refute.asking import labelled

OUT_OF_REACH = {
    "hyperplane_between_point_and_set",
    "imo_2007_p6",
    "induction_pord1p1on2powklt5on2",
    "log_partition_chord_inequality",
    "reweighting_makes_last_learner_a_coin",
}
FILES = ("vectors.proof", "derivations.proof", "minif2f.proof", "errata.proof", "traps.proof", "more_everyday.proof")
CLAIMS = [claim for name in FILES for claim, _ in labelled("proved", files=name) if claim.name not in OUT_OF_REACH]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_true_claim_is_proved(claim):
    assert proves(claim)
