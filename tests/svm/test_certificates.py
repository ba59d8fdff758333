"""The checker accepts right certificates and rejects every near miss."""

import ast
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from verify.svm import Overlap, Separation, certificates
from verify.svm.certificates import soft_bounds

TINY = F(1, 10**40)
APART = [[0, 0], [0, 2], [2, 1], [5, 5]]
TOUCHING = [[Decimal(x), Decimal(y)] for x, y in (("0", "0"), ("0.3", "0.3"), ("0.1", "0.1"), ("1", "0"))]
SIGNS = [-1, -1, 1, 1]
PLANE = Separation([F(1), F(0)], F(-1), (Decimal(1), Decimal(1)), {0: F(1, 2), 1: F(1, 2), 2: F(1)})
SHARED = Overlap({0: F(2, 3), 1: F(1, 3), 2: F(1)})


@pytest.mark.parametrize("form", [list, np.array, lambda rows: np.array(rows, dtype=float)])
def test_the_best_plane_is_accepted(form):
    assert PLANE.holds(form(APART), SIGNS)


@pytest.mark.parametrize(
    "change",
    [
        {"b": F(-1) + TINY},
        {"w": [F(1), TINY]},
        {"w": [F(-1), F(0)], "b": F(1)},
        {"w": [F(0), F(0)], "b": F(0)},
        {"margin": (Decimal("1.0000001"), Decimal("1.0000001"))},
        {"margin": (Decimal("0.9999999"), Decimal("0.9999999"))},
        {"margin": (Decimal("0.999998"), Decimal(1))},
        {"margin": (Decimal(-1), Decimal(-1))},
        {"weights": {0: F(1), 2: F(1)}},
        {"weights": {0: F(1, 4), 1: F(1, 4), 2: F(1, 2)}},
    ],
)
def test_a_near_miss_of_a_plane_is_rejected(change):
    assert not replace(PLANE, **change).holds(APART, SIGNS)


def test_a_plane_of_another_dimension_is_refused():
    with pytest.raises(ValueError, match="dimension"):
        replace(PLANE, w=[F(1)]).holds(APART, SIGNS)


def test_hulls_touch_in_decimals_but_not_in_floats():
    assert SHARED.holds(TOUCHING, SIGNS)
    assert not SHARED.holds(np.array(TOUCHING, dtype=float), SIGNS)


@pytest.mark.parametrize(
    "weights",
    [
        {0: F(2, 3) + TINY, 1: F(1, 3) - TINY, 2: F(1)},
        {0: F(4, 3), 1: F(2, 3), 2: F(2)},
        {0: F(2, 3), 1: F(1, 3), -2: F(1)},
        {0: F(1)},
        {},
    ],
)
def test_a_near_miss_of_a_shared_point_is_rejected(weights):
    assert not Overlap(weights).holds(TOUCHING, SIGNS)


def test_weights_below_zero_are_rejected():
    assert not Overlap({0: F(-1), 1: F(2), 2: F(1)}).holds([[0], [1], [2]], [-1, -1, 1])


def test_floats_of_every_size_are_read_exactly():
    rows = np.array([[5e-324, -1.7e308, 0.1, 0.0], [5e-324, -1.7e308, 0.1, 0.0]])
    w = [F(2**1074), F(1, 3), F(7), F(1)]
    score = sum(a * F(x) for a, x in zip(w, rows[0], strict=True))
    bounds = soft_bounds(rows, [1, -1], F(1), w, F(0), {0: F(1), 1: F(1)})
    assert (bounds.dual, bounds.primal) == (2, sum(a * a for a in w) / 2 + 1 - score)


@pytest.mark.parametrize("multipliers", [{0: F(2), 2: F(2)}, {0: F(-1), 2: F(-1)}, {0: F(1), 2: F(1, 2)}])
def test_infeasible_multipliers_give_no_bound(multipliers):
    with pytest.raises(ValueError, match="not feasible"):
        soft_bounds(APART, SIGNS, F(1), PLANE.w, PLANE.b, multipliers)


def test_the_checker_imports_nothing_of_the_package():
    tree = ast.parse(Path(certificates.__file__).read_text(encoding="utf-8"))
    imports = [ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert imports
    assert not [line for line in imports if "verify" in line or "from ." in line]
