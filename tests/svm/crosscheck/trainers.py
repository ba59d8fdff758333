"""Trainers for the cross-check: right ones, and ones with a planted bug."""

import os
import sys
import time

import numpy as np

from verify.svm import Overlap, exact_hard_margin, exact_soft_margin


def rounded(X, y, C=None):
    best = exact_hard_margin(X, y) if C is None else exact_soft_margin(X, y, C)
    return None if isinstance(best, Overlap) else (np.array(best.w, dtype=float), float(best.b))


def _changing(change):
    """A trainer that spoils the right plane."""

    def fit(X, y):
        plane = rounded(X, y)
        return plane and change(*plane, X, y)

    fit.__name__ = change.__name__
    return fit


@_changing
def some_multiple(w, b, X, y):
    factor = 10.0 ** (len(X) * 37 % 200 - 100) / 3
    return factor * w, factor * b


# Hard margin, with a bug.


@_changing
def bias_has_the_wrong_sign(w, b, X, y):
    return w, -b


@_changing
def bias_between_the_class_means(w, b, X, y):
    return w, -(X[y > 0].mean(axis=0) + X[y < 0].mean(axis=0)) @ w / 2


@_changing
def rounds_to_four_decimals(w, b, X, y):
    return w.round(4), round(b, 4)


@_changing
def nearest_rows_for_nearest_hull_points(w, b, X, y):
    p, q = min(((p, q) for p in X[y > 0] for q in X[y < 0]), key=lambda pair: np.linalg.norm(pair[0] - pair[1]))
    return p - q, -(p - q) @ (p + q) / 2


@_changing
def calls_a_narrow_gap_an_overlap(w, b, X, y):
    return None if 1 / np.linalg.norm(w) < 1e-5 * np.ptp(X, axis=0).max() else (w, b)


@_changing
def has_an_absolute_epsilon(w, b, X, y):
    return None if 1 / np.linalg.norm(w) < 1e-8 else (w, b)


@_changing
def penalises_the_bias(w, b, X, y):
    lifted = np.column_stack([X, np.ones(len(X))]) * y[:, None]
    plane, _ = rounded(np.vstack([lifted, -lifted]), np.repeat([1, -1], len(X)))
    return plane[:-1], plane[-1]


@_changing
def inverts_the_gram_matrix_of_the_support(w, b, X, y):
    support = X[y * (X @ w + b) < 1 + 1e-9]
    np.linalg.cholesky((support[1:] - support[0]) @ (support[1:] - support[0]).T)
    return w, b


def single_precision(X, y):
    return rounded(X.astype(np.float32), y)


def standardises_the_features(X, y):
    scale = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    plane = rounded(X / scale, y)
    return plane and (plane[0] / scale, plane[1])


def skips_the_last_row(X, y):
    return rounded(X[:-1], y[:-1]) if len(set(y[:-1])) == 2 else rounded(X, y)


def large_c_for_a_hard_margin(X, y):
    return rounded(X, y) and rounded(X, y, 1e6)


def never_says_not_separable(X, y):
    return rounded(X, y) or rounded(X, y, 1)


def lets_the_hulls_touch(X, y):
    """As `>= 0` does for `> 0`."""
    apart = X + 1e-9 * y[:, None] * (X[y > 0].mean(axis=0) - X[y < 0].mean(axis=0))
    return rounded(X, y) or rounded(apart, y)


def drops_repeated_points_whatever_their_label(X, y):
    first = np.unique(X, axis=0, return_index=True)[1]
    return rounded(X[first], y[first]) if len(set(y[first])) == 2 else None


def takes_the_first_row_to_be_positive(X, y):
    return rounded(X, y * y[0])


def transposes_wide_data(X, y):
    return rounded(X.T if X.shape[1] > X.shape[0] else X, y)


def reads_only_the_first_batch(X, y):
    batch = np.concatenate([np.flatnonzero(y == sign)[:16] for sign in (1, -1)])
    return rounded(X[batch], y[batch])


# Soft margin, with a bug.


def averages_the_loss(X, y, C):
    return rounded(X, y, C / len(X))


def forgets_the_half(X, y, C):
    return rounded(X, y, C / 2)


def bias_from_all_support_vectors(X, y, C):
    best = exact_soft_margin(X, y, C)
    w, support = np.array(best.w, dtype=float), np.array(best.multipliers) > 0
    return w, np.mean(y[support] - X[support] @ w)


# No answer.


def loops_on_an_overlap(X, y):
    while (plane := rounded(X, y)) is None:
        pass
    return plane


def sleeps(X, y):
    time.sleep(1000)


def exits(X, y):
    sys.exit(0)


def dies(X, y):
    os._exit(3)


def asks_and_prints(X, y):
    print("epoch 1")
    return input()
