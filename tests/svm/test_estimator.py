import doctest
import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests.support import ROOT
from verify.svm import SVM, NotFittedError, NotSeparableError

X = [[0, 0], [0, 2], [2, 1], [5, 5]]


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("cat", "dog"), (False, True), (2.5, 7.0)])
def test_any_two_labels(labels):
    y = np.repeat(labels, 2)
    model = SVM().fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert model.decision_function(X).tolist() == [-1, -1, 1, 4]
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([[1, 0]], [-1])
    assert (model.support_.tolist(), model.n_support_.tolist()) == ([0, 1, 2], [2, 1])
    assert model.dual_coef_.tolist() == [[-0.25, -0.25, 0.5]]


@pytest.mark.parametrize("C", [0.01, 1, 50])
def test_it_agrees_with_svc_on_easy_data(C):
    data, labels = load_wine(return_X_y=True)
    data, labels = StandardScaler().fit_transform(data), labels == 1
    ours, theirs = SVM(C).fit(data, labels), SVC(kernel="linear", C=C, tol=1e-9).fit(data, labels)
    for attribute in ("coef_", "intercept_", "support_", "dual_coef_", "support_vectors_", "n_support_"):
        np.testing.assert_allclose(getattr(ours, attribute), getattr(theirs, attribute), atol=1e-4)
    assert 0 <= ours.certificate_.primal - ours.certificate_.dual <= 1e-9 * ours.certificate_.primal


def test_it_works_inside_scikit_learn():
    data, labels = load_iris(return_X_y=True)
    assert is_classifier(SVM())
    assert clone(SVM(C=3)).get_params() == {"C": 3}
    assert cross_val_score(SVM(), data, labels == 0, cv=3).min() == 1
    search = GridSearchCV(make_pipeline(StandardScaler(), SVM()), {"svm__C": [1e-6, 1]}, cv=3)
    assert search.fit(data, labels == 2).best_params_ == {"svm__C": 1}
    assert OneVsRestClassifier(SVM(C=1)).fit(data, labels).score(data, labels) > 0.9


def test_it_imports_neither_scikit_learn_nor_scipy():
    program = "import sys, verify.svm as s; s.SVM().fit([[0], [1]], [0, 1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "scipy", "matplotlib"}.intersection(loaded)


@pytest.mark.parametrize("C", [None, float("inf"), 1e14])
def test_a_thin_margin_far_from_the_origin(C):
    random = np.random.default_rng(0)
    y = np.repeat([-1, 1], 20)
    data = random.normal(size=(40, 1)) * [1, -1] + y[:, None] * 1e-6 + 1e8
    model = pickle.loads(pickle.dumps(SVM(C).fit(data, y)))
    assert min(model.decision_function(data) * y) == pytest.approx(1, abs=1e-6)
    assert (np.sign(data @ model.coef_[0] + model.intercept_) == y).all()


def test_decimals_are_taken_exactly():
    data = [[Decimal(x), Decimal(x)] for x in ("0", "0.3", "0.1")]
    with pytest.raises(NotSeparableError, match="give C") as caught:
        SVM().fit(data, [0, 0, 1])
    assert pickle.loads(pickle.dumps(caught.value)).certificate.holds(data, [-1, -1, 1])
    assert SVM().fit(data, [0, 1, 0]).predict(data).tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("model", "data", "y", "message"),
    [
        (SVM(), [[0], [np.nan]], [0, 1], r"X\[1, 0\] is nan"),
        (SVM(), np.array([[0], [np.inf]]), [0, 1], r"X\[1, 0\] is inf"),
        (SVM(), [[0], ["1"]], [0, 1], r"X\[1, 0\] is '1'"),
        (SVM(), [0, 1], [0, 1], "Reshape"),
        (SVM(), [[0, 1], [1]], [0, 1], "all of one length"),
        (SVM(), X, [0, 1], "4 rows"),
        (SVM(), X, [1, 1, 1, 1], "1 class"),
        (SVM(), X, [0, 1, 2, 2], "3 classes"),
        (SVM(), X, [0, 0, np.nan, np.nan], r"y\[2\]"),
        (SVM(), [[0.0], [1e-300]], [0, 1], "range of floats"),
        *((SVM(C), X, [0, 0, 1, 1], "C is") for C in (0, -1, np.nan, "1")),
    ],
)
def test_bad_input_is_named(model, data, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(data, y)


@pytest.mark.filterwarnings("ignore:Estimator SVM does not inherit")
def test_it_passes_the_checks_of_scikit_learn():
    pytest.importorskip("sklearn", minversion="1.6")
    from sklearn.utils.estimator_checks import check_estimator

    outcomes = check_estimator(SVM(C=1), on_fail=None, on_skip=None)
    assert len(outcomes) > 50
    assert [each["check_name"] for each in outcomes if each["status"] == "failed"] == []
    with pytest.raises(NotFittedError) as caught:
        SVM().predict(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), NotFittedError)


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        SVM().predict(X)
    with pytest.raises(ValueError, match="no parameter 'kernel'"):
        SVM().set_params(kernel="rbf")
    with pytest.raises(ValueError, match="expecting 2 features"):
        SVM().fit(X, [0, 0, 1, 1]).predict([[1]])


def test_the_python_examples_in_the_manual():
    text = (ROOT / "docs" / "svm.md").read_text(encoding="utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "svm.md", None, 0))
    assert outcome.attempted and not outcome.failed
