"""The solver's answers, checked again here from the definitions in plain fractions."""

import itertools
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from sklearn import datasets

from verify.svm import HardOptimum, Overlap, Separation, certify, exact_hard_margin, exact_soft_margin, separate
from verify.svm.solver import search
from verify.svm.solver.in_fractions import InFractions
from verify.svm.solver.null_space import _primes, null_vector
from verify.svm.solver.search import Solution


def fractions(X):
    return np.array([[F(value) for value in row] for row in X], dtype=object)


def awkward(seed, rows=(2, 12), columns=(1, 7)):
    """Repeated, collinear and lattice points, with thin gaps, uneven scales and offsets mixed in."""
    random = np.random.default_rng(seed)
    k, n = random.integers(*rows), random.integers(*columns)
    X = [
        random.integers(-2, 3, (k, n)).astype(float),
        random.normal(size=(k, n)),
        random.integers(-3, 4, (k, 1)) @ random.normal(size=(1, n)),
        random.normal(size=(3, n))[random.integers(0, 3, k)],
    ][seed % 4]
    w = random.normal(size=n)
    y = np.where(X @ w > np.median(X @ w), 1, -1) if random.random() < 0.6 else random.choice([-1, 1], k)
    if len(set(y)) == 1:
        y[0] *= -1
    if random.random() < 0.3:
        X = X - np.outer(X @ w, w) / (w @ w) + np.outer(y, w) * 10.0 ** -random.integers(3, 16)
    if random.random() < 0.3:
        X = X * 10.0 ** random.integers(-8, 8, n)
    if random.random() < 0.3:
        X = X + 1e8
    return X.tolist(), y.tolist()


def check_shared_point(X, y, overlap):
    weights = np.array([overlap.weights.get(row, F(0)) for row in range(len(y))])
    assert min(weights) >= 0 and sum(weights) == 2 and weights @ y == 0
    assert not any((weights * y) @ fractions(X))


def check_hard(X, y):
    best = exact_hard_margin(X, y)
    if isinstance(best, Overlap):
        check_shared_point(X, y, best)
        return best
    rows, w, alpha, weights = fractions(X), np.array(best.w), np.array(best.multipliers), np.array(best.weights)
    scores = (rows @ w + best.b) * y
    assert min(scores) == 1 and min(alpha) >= 0 and not any(alpha * (scores - 1))
    assert alpha @ y == 0 and list((alpha * y) @ rows) == list(w)
    assert sum(weights) == 2 and list(weights * sum(alpha) / 2) == list(alpha)
    assert list((weights * (np.array(y) > 0)) @ rows) == list(best.p)
    gap = np.array(best.p) - best.q
    assert gap @ gap == 4 * best.margin_squared
    return best


def check_soft(X, y, C):
    best = exact_soft_margin(X, y, C)
    rows, w, alpha = fractions(X), np.array(best.w), np.array(best.multipliers)
    assert list(best.slacks) == [max(0, 1 - score) for score in (rows @ w + best.b) * y]
    assert 0 <= min(alpha) <= max(alpha) <= C and alpha @ y == 0 and list((alpha * y) @ rows) == list(w)
    assert best.objective == w @ w / 2 + F(C) * sum(best.slacks) == sum(alpha) - w @ w / 2


def test_a_worked_example():
    best = exact_hard_margin([[0, 0], [0, 2], [2, 1], [5, 5]], [-1, -1, 1, 1])
    assert best == HardOptimum((1, 0), -1, (F(1, 4), F(1, 4), F(1, 2), 0), (F(1, 2), F(1, 2), 1, 0), (2, 1), (0, 1))


def test_the_hard_optimum_meets_the_kkt_conditions_exactly():
    kinds = [type(check_hard(*awkward(seed))) for seed in range(200)]
    assert min(kinds.count(Overlap), kinds.count(HardOptimum)) > 30


@pytest.mark.parametrize("C", [1e-6, F(1, 3), 1, Decimal("1e9")])
def test_the_soft_optimum_has_no_duality_gap(C):
    for seed in range(50):
        check_soft(*awkward(seed), C)


def test_the_exact_search_needs_no_help_from_floats(monkeypatch):
    monkeypatch.setattr(certify, "propose", lambda points, C=None: Solution({}))
    for seed in range(40):
        check_hard(*awkward(seed))
        check_soft(*awkward(seed), 2)


def test_a_thin_gap_with_many_rows_on_it_takes_few_exact_rounds(monkeypatch):
    random = np.random.default_rng(0)
    X, normal = random.normal(size=(400, 15)), np.full(15, 15**-0.5)
    y = random.choice([-1, 1], len(X))
    X += np.outer(1e-12 * y - X @ normal, normal)
    rounds, solve = [], InFractions.face_optimum
    monkeypatch.setattr(InFractions, "face_optimum", lambda *arguments: rounds.append(1) or solve(*arguments))
    zoomed, few = exact_hard_margin(X, y), len(rounds)
    monkeypatch.setattr(search, "ZOOMS", 0)
    assert exact_hard_margin(X, y).w == zoomed.w
    assert 3 * few < len(rounds) - few


def test_a_wrong_guess_is_never_the_answer(monkeypatch):
    X, y = np.eye(20), [1] + [-1] * 19
    guess = Solution({0: F(1), 1: F(1)}, [F(2)] + [F(0)] * 19, F(-1))
    monkeypatch.setattr(certify, "propose", lambda points, C=None: guess)
    low, high = map(F, separate(X, y).margin)
    assert low**2 <= F(20, 19) / 4 <= high**2 < F(27, 100)


def test_a_wrong_exact_answer_is_not_let_out(monkeypatch):
    monkeypatch.setattr(certify, "settle", lambda points, C, guess: Solution({0: F(1), 1: F(1)}))
    with pytest.raises(ArithmeticError, match="bug"):
        separate([[0], [1]], [-1, 1])


@pytest.mark.parametrize("seed", range(12))
def test_bounds_found_in_floats_enclose_the_exact_margin(seed):
    X, y = awkward(seed, rows=(14, 30), columns=(13, 16))
    best, certificate = check_hard(X, y), separate(X, y)
    assert isinstance(best, Overlap) == isinstance(certificate, Overlap)
    if isinstance(certificate, Separation):
        low, high = certificate.margin
        assert F(low) ** 2 <= best.margin_squared <= F(high) ** 2
        assert F(float(low)) ** 2 <= best.margin_squared <= F(float(high)) ** 2


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_a_soft_margin_with_most_rows_inside_it(share):
    random = np.random.default_rng(1)
    check_soft(random.normal(size=(400, 3)), np.where(random.random(400) < share, -1, 1).tolist(), 1)


@pytest.mark.parametrize(
    ("X", "margin"),
    [
        ([[0], [Decimal("1e-12")]], F(1, 2 * 10**12)),
        ([[10**30, 0.5], [10**30 + 1, 0.5]], F(1, 2)),
        (np.array([[2**62], [2**62 + 1]]), F(1, 2)),
        ([[-1.7e308], [1.7e308]], F(1.7e308)),
        ([[0.0], [5e-324]], F(5e-324) / 2),
        ([[Decimal("1e999"), Decimal(0)], [Decimal("1e999"), Decimal("2e-999")]], F(1, 10**999)),
    ],
)
def test_no_digit_is_lost(X, margin):
    assert exact_hard_margin(X, [-1, 1]).margin_squared == margin**2


@pytest.mark.parametrize(
    ("name", "overlapping"), [("iris", [(1, 2)]), ("wine", []), ("breast_cancer", []), ("digits", [])]
)
def test_every_pair_of_classes_is_certified(name, overlapping):
    X, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    for pair in itertools.combinations(np.unique(labels), 2):
        rows = X[np.isin(labels, pair)]
        y = np.where(labels[np.isin(labels, pair)] == pair[1], 1, -1).tolist()
        certificate = separate(rows, y)
        assert isinstance(certificate, Overlap) == (pair in overlapping)
        assert certificate.holds(rows, y)
        if known := {("wine", (0, 1)): 0.387514, ("breast_cancer", (0, 1)): 4.13714e-5}.get((name, pair)):
            assert float(certificate.margin[0]) == pytest.approx(known, rel=2e-6)


@pytest.mark.parametrize("seed", range(20))
def test_null_vectors(seed):
    random = np.random.default_rng(seed)
    rank = seed % 5 + 1
    left = random.integers(-(2**62), 2**62, (6, rank)).astype(object)
    matrix = left @ random.integers(-9, 10, (rank, rank + 2)).astype(object)
    vector = null_vector(matrix)
    assert any(vector) and not any(matrix @ vector)
    assert null_vector(left) is None


def test_a_matrix_that_is_singular_only_modulo_the_prime():
    assert null_vector(np.array([[1, 1], [1, 1 + next(_primes())]], dtype=object)) is None
