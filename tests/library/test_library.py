"""The library checks as a whole, and keeps the claims that users' files rely on."""

import pytest

import verify
from tests.library.shelf import CLAIMS, LOADER, MODULES, names
from verify import refute
from verify.language.terms.locate import library_root
from verify.language.tree.claims import Calc
from verify.prove.steps.answering import Answering
from verify.run.checker import Checker
from verify.run.files import library_files
from verify.run.options import Options
from verify.run.store import lock

THEOREMS = """
    point_in_hull hull_convex separable_hulls_disjoint closest_pair_exists nearer_to_own_side bisector_identity
    disjoint_hulls_separable separable_iff_hulls_disjoint gradient_zero_at_maximum lagrangian_gradients
    lagrange_multiplier_exists kkt_necessary kkt_sufficient distance_to_hyperplane margin_scale_invariant
    max_margin_iff_min_norm svm_stationarity svm_dual_objective svm_weak_duality svm_kkt_sufficient
    svm_strong_duality svm_weight_unique support_vector_on_margin svm_bias_formula margin_half_hull_distance
    soft_margin_dual_objective soft_margin_kkt_sufficient slack_is_hinge_loss sigmoid_range sigmoid_increasing
    sigmoid_onto sigmoid_symmetry sigmoid_threshold bias_as_extra_coordinate correct_iff_positive_margin
    sigmoid_derivative logistic_loss_gradient
"""
REFUTED = """
    nearer_than_other_hull opposite_side_shortest nearer_without_disjointness separable_through_origin
    disjoint_convex_sets_strictly_separable stationary_is_maximum gradients_cancel_without_multiplier
    multiplier_without_regularity lagrange_point_is_maximum active_multiplier_positive kkt_without_stationarity
    svm_maximises_sum_of_nearest sign_rule_matches_threshold
"""
DERIVATIONS = """
    bisector_identity lagrangian_gradients kkt_sufficient margin_scale_invariant margin_at_most_half_distance
    svm_stationarity svm_dual_objective svm_weak_duality svm_kkt_sufficient svm_bias_formula svm_weight_unique
    soft_margin_stationarity soft_margin_dual_objective soft_margin_weak_duality soft_margin_kkt_sufficient
"""


def test_every_theorem_is_proved_and_every_mistake_refuted():
    """By search alone. `proved` rules out a `sorry`, and an axiom under the theorem."""
    results = verify.check(library=True, search=True, allow_axioms=False)
    assert results.errors == ()
    assert {claim.name: claim.verdict for claim in results.claims} == {
        **dict.fromkeys(names("theorem"), "proved"),
        **dict.fromkeys(names("refute"), "refuted"),
    }
    assert results.exit_status == 0
    # A search for vacuity that finds no example spends the whole limit, and the claim still passes.
    assert [claim.name for claim in results.claims if claim.work > 5] == []


def test_its_certificates_are_fresh(monkeypatch):
    """If not: `verify check --library --record`."""

    def never(*arguments, **named):
        raise AssertionError("a certificate is missing or stale")

    for owner, search in ((Answering, "step"), (Answering, "glue"), (refute, "satisfy")):
        monkeypatch.setattr(owner, search, never)
    monkeypatch.setattr(lock, "record", lambda _, made: recorded.update(made) or ())
    recorded, locks = {}, lock.Locks()
    with Checker(Options(jobs=0, record=True)) as checker:
        results = checker.check(checker.load(library_files()))
    # No values that meet Hedge's assumptions are recorded, so `--record` seeks them anew. Its steps replay.
    searching = [claim for claim in results.claims if claim.disturbed]
    assert [claim.name for claim in searching] == ["hedge_regret", "hedge_tuned"]
    assert {step.verdict for claim in searching for step in claim.steps} == {"proved"}
    assert all(claim.verdict in ("proved", "refuted") for claim in results.claims if not claim.disturbed)
    replayed = {claim: result for claim, result in recorded.items() if not result.disturbed}
    assert [claim.name for claim, result in replayed.items() if result.certificates != locks.certificates(claim)] == []


def test_no_linear_leaf_of_its_certificates_needs_z3():
    assert '["linear",' not in (library_root() / lock.NAME).read_text(encoding="utf-8")


@pytest.mark.parametrize(("kind", "promised"), [("theorem", THEOREMS), ("refute", REFUTED)], ids=["theorem", "refute"])
def test_no_claim_is_missing(kind, promised):
    assert set(promised.split()) - set(names(kind)) == set()


def test_all_its_files_can_be_used_together():
    assert len(CLAIMS) == sum(len(module.claims) for module in MODULES.values())
    assert LOADER.load_text(" ".join(f"use {home}" for home in MODULES)).errors == ()


@pytest.mark.parametrize("name", DERIVATIONS.split())
def test_a_derivation_is_a_chain_of_links(name):
    assert any(isinstance(step, Calc) and len(step.links) > 1 for step in CLAIMS[name].proof.steps)


def test_a_score_that_has_lost_its_x_is_a_shape_error_at_the_plus():
    lines = ["use logistic", "define g(z in Real) = sigmoid(z)", "define h(w, x in Real^n, b in Real) = g(w^T + b)"]
    [error] = LOADER.load_text("\n".join(lines)).errors
    assert (error.span.line, error.span.column) == (3, lines[2].index("+") + 1)
    assert "`w^T` is a row" in error.message and "`b` is a real number" in error.message
    assert LOADER.load_text("\n".join(lines).replace("w^T", "w^T*x")).errors == ()
