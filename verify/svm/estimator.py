"""The SVM with scikit-learn's interface. scikit-learn itself is not needed."""

from __future__ import annotations

import math
import sys
import warnings
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np

from verify.svm.certificates import Overlap, Separation, SoftBounds
from verify.svm.certify import solve_hard, solve_soft
from verify.svm.optimum import as_penalty
from verify.svm.points import Points, as_matrix

LISTED_CLASSES = 10


class NotSeparableError(ValueError):
    """A hard margin was asked for, but the hulls meet. `certificate` has the weights of a shared point."""

    def __init__(self, certificate: Overlap) -> None:
        super().__init__(certificate)
        self.certificate = certificate

    def __str__(self) -> str:
        return "no plane separates the two classes, as their hulls share a point: give C for a soft margin, as SVM(C=1)"


class NotFittedError(ValueError, AttributeError):
    pass


def _not_fitted(message: str) -> NotFittedError:
    """It is scikit-learn's error of that name too, for a caller who has imported that."""
    theirs = sys.modules.get("sklearn.exceptions")
    if theirs is None:
        return NotFittedError(message)
    # A class that is made here cannot be pickled by its name, and a parallel search sends errors between processes.
    members = {"__reduce__": lambda _: (_not_fitted, (message,))}
    return type("NotFittedError", (NotFittedError, theirs.NotFittedError), members)(message)


class SVM:
    """A linear classifier for two classes: hard margin by default, soft margin when `C` is a finite number.

    After `fit`, `certificate_` holds the exactly checked evidence that the plane is the best one.
    """

    _estimator_type = "classifier"
    certificate_: Separation | SoftBounds

    def __init__(self, C: float | None = None) -> None:
        self.C = C

    def __repr__(self) -> str:
        return "SVM()" if self.C is None else f"SVM(C={self.C!r})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"C": self.C}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"SVM has no parameter {min(unknown)!r}: its only parameter is 'C'")
        self.C = params.get("C", self.C)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # only scikit-learn calls this method

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags(multi_class=False))

    def fit(self, X: Any, y: Any) -> Self:
        """Any two labels will do. The greater, `classes_[1]`, is on the positive side."""
        classes, signs = _two_classes(y)
        points = Points(X, signs)
        if self.C in (None, math.inf):
            solution, certificate = solve_hard(points)
            if isinstance(certificate, Overlap):
                raise NotSeparableError(certificate)
            self._store(points, solution.w or (), solution.b, solution.multipliers)
            self.certificate_ = certificate
        else:
            bounds = solve_soft(points, as_penalty(self.C))
            self._store(points, bounds.w, bounds.b, bounds.multipliers)
            self.certificate_ = bounds
        self.classes_ = classes
        self._columns = _column_names(X)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """w·x + b, measured from a support vector so that a large offset cancels before it can round."""
        if not hasattr(self, "classes_"):
            raise _not_fitted("this SVM is not fitted yet: call fit(X, y) first")
        matrix = as_matrix(X)
        if matrix.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {matrix.shape[1]} features, but SVM is expecting {self.n_features_in_} features as input"
            )
        if self._columns and (columns := _column_names(X)) and columns != self._columns:
            raise ValueError(f"X has the columns {columns}, but SVM was fitted on {self._columns}, in that order")
        if matrix.dtype == object:
            shifted = (np.frompyfunc(Fraction, 1, 1)(matrix) - self._origin).astype(float)
        else:
            shifted = matrix - self._origin.astype(float)
        return shifted @ self.coef_[0] + self._score_at_origin

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that are predicted rightly."""
        predicted, labels = self.predict(X), np.ravel(y)
        if len(labels) != len(predicted):
            raise ValueError(f"X has {len(predicted)} rows but y has {len(labels)} labels")
        return float(np.average(predicted == labels, weights=sample_weight))

    def _store(self, points: Points, w: Sequence[Fraction], b: Fraction, multipliers: Mapping[int, Fraction]) -> None:
        support = sorted(multipliers, key=lambda row: (points.signs[row], row))
        vectors = np.array([[_to_float(x) for x in points.values[row]] for row in support])
        coefficients = [_to_float(value) for value in w]
        origin = [Fraction(x) for x in vectors[0]]
        score = b + sum(a * x for a, x in zip(w, origin, strict=True))
        # Far from 0, rounding w swings the plane. This b keeps it in place at the data.
        intercept = _to_float(score - sum(Fraction(a) * x for a, x in zip(coefficients, origin, strict=True)))
        self.dual_coef_ = np.array([[points.signs[row] * _to_float(multipliers[row]) for row in support]])
        self.coef_ = np.array([coefficients])
        self.intercept_ = np.array([intercept])
        self.support_ = np.array(support, dtype=np.int32)
        self.support_vectors_ = vectors
        self.n_support_ = np.bincount(points.signs[support] > 0, minlength=2).astype(np.int32)
        self.n_features_in_ = points.dimension
        self._origin, self._score_at_origin = np.array(origin), float(score)


def _to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        raise ValueError("the optimum is beyond the range of floats: rescale X, or use exact_hard_margin") from None


def _column_names(X: Any) -> list[str]:
    return [name for name in getattr(X, "columns", ()) if isinstance(name, str)]


def _two_classes(y: Any) -> tuple[np.ndarray, np.ndarray]:
    labels = np.asarray(y)
    if labels.ndim == 2 and labels.shape[1] == 1:
        category = getattr(sys.modules.get("sklearn.exceptions"), "DataConversionWarning", UserWarning)
        warnings.warn("A column-vector y was passed when a 1d array was expected: pass y.ravel()", category, 3)
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise ValueError(f"y should be a 1d array with one label a row, but has shape {labels.shape}")
    for row, label in enumerate(labels.tolist()):
        if label is None or label != label:  # only NaN differs from itself, and a label may be text
            raise ValueError(f"y[{row}] is {label}: every row needs a label, and NaN is none")
    classes, which = np.unique(labels, return_inverse=True)
    if len(classes) != 2:
        found = f"{len(classes)} class{'' if len(classes) == 1 else 'es'}"
        if labels.dtype.kind == "f" and len(classes) > 2 and (classes % 1).any():
            found = f"continuous values, in {found}"
        raise ValueError(
            f"Only binary classification is supported, but y has {found}: {classes[:LISTED_CLASSES].tolist()}"
        )
    return classes, 2 * which - 1
