"""The labelled true claims stay proved. `benchmarks/reach.py` measures the same within a time limit."""

import pytest

from tests.prove.proving import proves
from tests.refute.asking import labelled

OUT_OF_REACH = {
    "contraction_iterates",
    "factorial_below_power",
    "finite_jensen_inequality",
    "gradient_descent_sublinear_rate",
    "gradient_step_gap_sixth",
    "hyperplane_between_point_and_set",
    "imo_2007_p6",
    "induction_pord1p1on2powklt5on2",
    "inverse_roots_total",
    "lasso_zero_solution",
    "log_partition_chord_inequality",
    "power_of_mean",
    "ptolemy_with_origin",
    "reweighting_makes_last_learner_a_coin",
    "slope_of_squared_hinge",
    "vector_of_chosen_length",
}
CLAIMS = [claim for claim, _ in labelled("proved") if claim.name not in OUT_OF_REACH]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_a_true_claim_is_proved(claim):
    assert proves(claim)
