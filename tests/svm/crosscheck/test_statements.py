"""The library's statements as the cross-check reads them. These fail if a statement and its use drift apart."""

from fractions import Fraction as F

import numpy as np
import pytest

from verify.language.files.modules import Loader
from verify.language.tree.claims import Fact
from verify.svm import Overlap
from verify.svm.crosscheck import statements
from verify.svm.crosscheck.judge import HARD_THEOREMS, SOFT_THEOREMS, Judge
from verify.svm.crosscheck.sample import Sample
from verify.svm.crosscheck.statements import Reading, Tolerance
from verify.svm.crosscheck.trainer import Plane

# The best plane is x = 1.
APART = Sample(np.array([[0.0, 0], [0, 2], [2, 1], [5, 5]]), np.array([-1, -1, 1, 1]))
CROSSING = Sample(np.array([[0.0, 0], [2, 2], [0, 2], [2, 0], [3, 0]]), np.array([-1, -1, 1, 1, 1]))
PAIR = Sample(np.array([[-1.0, 0], [1, 0]]), np.array([-1, 1]))


def plane(*numbers):
    *w, b = map(F, numbers)
    return Plane(tuple(w), b)


@pytest.mark.parametrize(
    ("sample", "C", "answer", "theorem"),
    [
        (APART, None, plane(1, 0, -1), None),
        (APART, None, plane(7e200, 0, -7e200), None),
        (APART, None, plane(1, 0, -1 - 1e-7), None),
        (APART, None, plane(1, 0, -1 - 1e-5), "margin_half_hull_distance"),
        (APART, None, plane(1, 0, -F(1, 10**400)), "margin_half_hull_distance"),
        (APART, None, plane(1, 0, 0), "separable_iff_hulls_disjoint"),
        (APART, None, plane(-1, 0, 1), "separable_iff_hulls_disjoint"),
        (APART, None, plane(0, 0, 0), "separable_iff_hulls_disjoint"),
        (APART, None, None, "separable_iff_hulls_disjoint"),
        # This tilt costs only 5e-9 of the margin, but w is no longer the sum that stationarity asks for.
        (PAIR, None, plane(1, 1e-4, 0), "svm_strong_duality"),
        (CROSSING, None, None, None),
        (CROSSING, None, plane(1, 0, -1), "separable_hulls_disjoint"),
        (PAIR, 0.25, plane(0.5, 0, 0), None),
        (PAIR, 0.25, plane(0.5, 0, 0.5), None),  # b is not unique here
        (PAIR, 0.25, plane(0.5, 0, 0.51), "soft_margin_no_duality_gap"),
        (PAIR, 0.25, plane(1, 0, 0), "soft_margin_no_duality_gap"),
        (PAIR, 0.25, plane(1e300, 0, 0), "soft_margin_no_duality_gap"),
    ],
)
def test_the_theorem_that_an_answer_breaks(sample, C, answer, theorem):
    breach = Judge(sample, C, 1e-6).breach(answer)
    assert (breach and breach.theorem) == theorem


@pytest.mark.parametrize(("sample", "C"), [(APART, None), (CROSSING, None), (APART, 0.125), (CROSSING, 2.0)])
def test_the_exact_optimum_meets_every_assumption(sample, C):
    judge = Judge(sample, C, 1e-12)
    best = None if isinstance(judge.exact, Overlap) else Plane(judge.exact.w, judge.exact.b)
    for reading, _ in judge.readings(best):
        given = dict(reading.witnesses)
        # Names that only the assumptions bind.
        if "q" in given:
            given |= {"u": given["p"], "v": given["q"]}
        else:
            given |= {"u": given["w"], "d": given["b"], "v": given["w"], "c": given["b"]}
        reading.witnesses = given
        assert reading.claim.kind == "theorem"
        assert all(reading.holds(entry.statement) for entry in reading.claim.scope if isinstance(entry, Fact))
        assert reading.holds()


def test_every_theorem_that_is_named_is_in_the_library():
    assert {*HARD_THEOREMS, *SOFT_THEOREMS} <= statements.theorems().keys()


def with_statement(monkeypatch, name, text):
    [claim] = Loader().load_text(f"use svm.margin theorem changed {text}").claims
    changed = statements.theorems() | {name: claim}
    monkeypatch.setattr(statements, "theorems", lambda: changed)


def test_a_changed_statement_changes_the_check(monkeypatch):
    wrong = "given x[1..k], y[1..m] in Real^n, p, q, w in Real^n, b in Real show margin(w, b, x, y) = dist(p, q)/3"
    with_statement(monkeypatch, "margin_half_hull_distance", wrong)
    compared = Judge(APART, None, 1e-6).breach(plane(1, 0, -1)).comparison
    assert (compared.left, compared.right) == (1, F(2, 3))


@pytest.mark.parametrize(
    ("statement", "truth"),
    [("a = 1", True), ("a <= 1", True), ("1 >= a", True), ("a != 1", True), ("a < 1", False), ("a = 0.99", False)],
)
def test_only_closed_comparisons_are_tolerant(monkeypatch, statement, truth):
    with_statement(monkeypatch, "changed", f"given a in Real show {statement}")
    assert Reading("changed", {"a": [F("1.0001")]}, Tolerance(1e-3)).holds() is truth
