"""Times the certified SVM against HiGHS, and measures how it grows. Run: python benchmarks/svm.py

Needs SciPy, scikit-learn and threadpoolctl. Times are CPU seconds of this process with one BLAS thread, so the ratios
hold on a busy machine. Exits 1 if a target is missed.
"""

import itertools
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from scipy.optimize import linprog
from sklearn import datasets
from threadpoolctl import threadpool_limits

from verify.svm import SVM, Separation, separate
from verify.svm.tables.dataset import read_dataset

REPEATS = 3


def separable(rows, columns):
    """Gaussian points labelled by a random plane. No gap is planted, so the margin shrinks as rows are added."""
    random = np.random.default_rng(0)
    normal = random.normal(size=columns)
    X = random.normal(size=(rows, columns))
    return X, np.where(X @ normal > 0, 1, -1)


def thin_gap(rows, columns):
    """Hundreds of rows lie 1e-12 from the plane, and only their rounding tells which are support vectors."""
    X, y = separable(rows, columns)
    normal = np.random.default_rng(0).normal(size=columns)
    normal /= np.linalg.norm(normal)
    heights = X @ normal
    return X + np.outer(np.where(abs(heights) < 0.1, 1e-12 * y - heights, 0), normal), y


def random_labels(rows, columns):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, columns)), random.choice([-1, 1], rows)


def highs(X, y):
    """Whether HiGHS finds w and b with y(w·x + b) ≥ 1."""
    constraints = -y[:, None] * np.column_stack([X, np.ones(len(X))])
    return linprog(np.zeros(X.shape[1] + 1), constraints, -np.ones(len(X)), bounds=(None, None), method="highs").success


def certified(X, y):
    return isinstance(separate(X, y), Separation)


def certified_from_csv(path):
    data = read_dataset(path)
    return certified(data.rows, data.signs)


def timed(function, *arguments):
    """The answer, and the best time of a few runs."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        answer = function(*arguments)
        times.append(time.process_time() - start)
    return answer, min(times)


def peak_megabytes(function, *arguments):
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def against_highs(make, rows, columns):
    X, y = make(rows, columns)
    ours, seconds = timed(certified, X, y)
    theirs, their_seconds = timed(highs, X, y)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        np.savetxt(path, np.column_stack([X, y]), fmt="%.17g", delimiter=",")
        _, csv_seconds = timed(certified_from_csv, path)
    print(
        f"{make.__name__} {rows} x {columns}: certified {seconds:.2f} s, from CSV {csv_seconds:.2f} s, "
        f"HiGHS {their_seconds:.2f} s, ratio {seconds / their_seconds:.2f}; separable: {ours}, HiGHS says {theirs}"
    )
    return seconds <= their_seconds


def growth(make, rows, columns):
    small, large = make(rows, columns), make(10 * rows, columns)
    seconds = [timed(certified, *data)[1] for data in (small, large)]
    memory = [peak_megabytes(certified, *data) for data in (small, large)]
    print(
        f"{make.__name__} {rows} -> {10 * rows} rows: {seconds[0]:.2f} -> {seconds[1]:.2f} s "
        f"({seconds[1] / seconds[0]:.1f}x), {memory[0]:.1f} -> {memory[1]:.1f} MB ({memory[1] / memory[0]:.1f}x)"
    )
    return seconds[1] <= 15 * seconds[0] and memory[1] <= 10 * memory[0]


def every_pair(load):
    X, y = load(return_X_y=True)
    masks = [(np.isin(y, pair), pair[1]) for pair in itertools.combinations(np.unique(y), 2)]
    answers, seconds = timed(lambda: [certified(X[mask], np.where(y[mask] == top, 1, -1)) for mask, top in masks])
    print(f"{load.__name__}: {sum(answers)} of {len(answers)} pairs separable, all certified in {seconds:.2f} s")


def main():
    cases = [(separable, 10_000, 50), (random_labels, 3_000, 30)]
    met = [measure(*case) for measure in (against_highs, growth) for case in cases]
    for load in (datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer, datasets.load_digits):
        every_pair(load)
    for make in (separable, random_labels):
        print(f"{make.__name__} 1000 x 300: certified {timed(certified, *make(1000, 300))[1]:.2f} s")
    print(f"thin_gap 10000 x 50: certified {timed(certified, *thin_gap(10_000, 50))[1]:.2f} s")
    for rows in (3_000, 30_000):
        seconds = timed(SVM(C=1).fit, *random_labels(rows, 30))[1]
        print(f"soft margin, C = 1, random_labels {rows} x 30: {seconds:.2f} s")
    print("every target is met" if all(met) else "a target is missed")
    return 0 if all(met) else 1


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
