"""`verify crosscheck`: planted bugs are found and shrunk, right trainers pass, and bad targets are refused."""

import doctest
import itertools
import json
import re
import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from tests.support import ROOT, run_verify
from tests.svm.crosscheck import trainers
from verify.cli import main
from verify.svm import SVM, Overlap, exact_hard_margin
from verify.svm.crosscheck import TargetError, as_text, assert_obeys_theorems, crosscheck, hunt
from verify.svm.crosscheck.generate import recipes

IFF, ONLY_IF, MARGIN = "separable_iff_hulls_disjoint", "separable_hulls_disjoint", "margin_half_hull_distance"
NOT_THE_BEST = {IFF, MARGIN, "svm_strong_duality"}
BUGS = {
    trainers.bias_has_the_wrong_sign: NOT_THE_BEST,
    trainers.bias_between_the_class_means: NOT_THE_BEST,
    trainers.rounds_to_four_decimals: NOT_THE_BEST,
    trainers.nearest_rows_for_nearest_hull_points: NOT_THE_BEST,
    trainers.penalises_the_bias: NOT_THE_BEST,
    trainers.standardises_the_features: NOT_THE_BEST,
    trainers.large_c_for_a_hard_margin: NOT_THE_BEST,
    trainers.takes_the_first_row_to_be_positive: {IFF},
    trainers.calls_a_narrow_gap_an_overlap: {IFF},
    trainers.has_an_absolute_epsilon: {IFF},
    trainers.never_says_not_separable: {ONLY_IF},
    trainers.lets_the_hulls_touch: {ONLY_IF},
    trainers.drops_repeated_points_whatever_their_label: {ONLY_IF},
    trainers.single_precision: {ONLY_IF, *NOT_THE_BEST},
    trainers.skips_the_last_row: {ONLY_IF, *NOT_THE_BEST},
}
SOFT_BUGS = [trainers.averages_the_loss, trainers.forgets_the_half, trainers.bias_from_all_support_vectors]
MANUAL = (ROOT / "docs" / "crosscheck.md").read_text(encoding="utf-8")
X, Y = [[0, 0], [0, 2], [2, 1], [5, 5]], [-1, -1, 1, 1]


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """A loaded machine must not cut a run short."""
    monkeypatch.setattr(hunt, "SHRINK_SECONDS", 600)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(trainers.__file__, "trainers.py")

    def run(*arguments):
        try:
            status = main(["crosscheck", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def only(monkeypatch):
    """Fixes parts of every recipe, so that a rare kind of data comes at once."""
    return lambda **fixed: monkeypatch.setattr(hunt, "recipes", lambda C: recipes(C).map(lambda r: replace(r, **fixed)))


def name(function):
    return getattr(function, "__name__", "")


@pytest.mark.parametrize("fit", BUGS, ids=name)
def test_the_default_run_finds_and_shrinks_a_planted_bug(fit):
    finding = crosscheck(fit).finding
    assert finding.fault.theorem in BUGS[fit]
    assert len(finding.sample.y) <= 6
    assert_obeys_theorems(trainers.rounded, finding.sample.X, finding.sample.y)
    with pytest.raises(AssertionError, match=finding.fault.theorem):
        assert_obeys_theorems(fit, finding.sample.X, finding.sample.y)


@pytest.mark.parametrize("fit", SOFT_BUGS, ids=name)
def test_a_planted_bug_in_a_soft_margin(fit):
    finding = crosscheck(fit, C=10).finding
    assert finding.fault.theorem == "soft_margin_no_duality_gap"
    assert len(finding.sample.y) <= 6


@pytest.mark.parametrize("fit", [trainers.inverts_the_gram_matrix_of_the_support, trainers.transposes_wide_data])
def test_a_trainer_that_raises_is_a_finding(fit):
    finding = crosscheck(fit).finding
    assert finding.kind == "raised" and len(finding.sample.y) <= 6
    assert re.match(r"it raised \w+Error at trainers.py:\d+: ", finding.fault.message)


def test_a_bug_that_needs_many_rows(only):
    only(crowd=70, dimension=1)
    assert 18 <= len(crosscheck(trainers.reads_only_the_first_batch).finding.sample.y) < 35


@pytest.mark.parametrize(
    ("fit", "C"), [(trainers.some_multiple, None), (trainers.rounded, 1e-3), (trainers.rounded, 1e6)], ids=name
)
def test_no_false_alarm_even_with_no_tolerance_beyond_rounding(fit, C):
    outcome = crosscheck(fit, C=C, examples=40, seed=1, tolerance=0, timeout=60)
    assert (outcome.finding, outcome.examples) == (None, 40)


def is_on_a_line(X):
    return X.shape[1] > 1 and np.linalg.matrix_rank(X - X[0]) == 1


def test_the_data_has_every_hard_kind(monkeypatch):
    monkeypatch.setattr(hunt.Judge, "breach", lambda judge, answer: None)
    seen = []

    def record(X, y):
        best = exact_hard_margin(X, y)
        spread = np.linalg.norm(np.ptp(X, axis=0))
        margin = 0 if isinstance(best, Overlap) else float(best.margin_squared) ** 0.5 / spread
        seen.append((X, y, spread, margin))

    crosscheck(record, examples=150, timeout=60)
    kinds = {
        "wide": lambda X, y, spread, margin: margin > 0.1,
        "narrow": lambda X, y, spread, margin: 0 < margin < 2e-6,
        "overlapping": lambda X, y, spread, margin: margin == 0,
        "repeated": lambda X, y, spread, margin: len(np.unique(X, axis=0)) < len(X),
        "collinear": lambda X, y, spread, margin: len(np.unique(X, axis=0)) > 2 and is_on_a_line(X),
        "one-point class": lambda X, y, spread, margin: sum(y > 0) == 1 < sum(y < 0),
        "n > k": lambda X, y, spread, margin: X.shape[1] > len(X),
        "uneven": lambda X, y, spread, margin: 0 < np.ptp(X, axis=0).min() < spread / 100,
        "offset": lambda X, y, spread, margin: abs(X).max() > 1e6 * spread > 0,
    }
    assert [kind for kind, holds in kinds.items() if not any(holds(*entry) for entry in seen)] == []


def test_a_failure_after_a_move_names_the_invariance(only):
    only(offset=None, doublings=None, uneven=None)

    def near_the_origin_only(X, y):
        plane = trainers.rounded(X, y)
        return plane and (plane[0], np.clip(plane[1], -1e9, 1e9))

    outcome = crosscheck(near_the_origin_only)
    assert outcome.finding.move.kind == "shifts"
    assert "broken under shifts" in as_text(outcome)
    assert_obeys_theorems(near_the_origin_only, outcome.finding.before.X, outcome.finding.before.y)


def test_a_seed_gives_one_run():
    first, again, other = ([] for _ in range(3))
    for seen, seed in ((first, 5), (again, 5), (other, 6)):
        crosscheck(lambda X, y, seen=seen: seen.append(X.tolist()) or trainers.rounded(X, y), seed=seed, examples=4)
    assert first == again != other


def test_an_estimator_gets_separable_data_only():
    assert crosscheck(SVM(), examples=25, timeout=60).finding is None


@pytest.mark.parametrize(
    ("target", "C"),
    [
        (SVM, None),
        (SVM, 0.01),
        (lambda: SVM(), None),
        (make_pipeline(FunctionTransformer(), SVM()), None),
        (lambda X, y: SVM().fit(X, y), None),
        (lambda X, y: ([[1], [0]], [-1]), None),
        (lambda X, y, *, C=5: trainers.rounded(X, y, C), 0.01),
        (lambda X, y, penalty: trainers.rounded(X, y, penalty), 0.01),
        (lambda X, y: trainers.rounded(X, y, 0.01), 0.01),
    ],
)
def test_the_forms_of_a_trainer(target, C):
    assert_obeys_theorems(target, X, Y, C=C, timeout=60)


def test_a_pipeline_is_read_through_its_decision_function():
    with pytest.raises(AssertionError, match=MARGIN):
        assert_obeys_theorems(make_pipeline(StandardScaler(), SVM()), [[0, 0], [1, 3]], [-1, 1], timeout=60)
    with pytest.raises(TargetError, match="not linear"):
        crosscheck(SVC(kernel="rbf"), timeout=60)


def test_another_penalty_is_pointed_out():
    assert "it has C = 1, but is checked for C = 0.01" in as_text(crosscheck(SVM(C=1), C=0.01, timeout=60))


@pytest.mark.parametrize(
    "result", [[1, 0, -1], ([1], 0), ([1, 0], [0, 0]), ([np.nan, 0], 0), ([1, 0], np.inf), (None, None), "no", False]
)
def test_a_malformed_answer_is_a_finding(result):
    with pytest.raises(AssertionError, match="it returned .* not \\(w, b\\) with w of length 2"):
        assert_obeys_theorems(lambda X, y: result, X, Y)


def test_a_soft_margin_always_has_a_plane():
    with pytest.raises(AssertionError, match="returned None"):
        assert_obeys_theorems(lambda X, y: None, X, Y, C=1)


def test_data_that_rounding_decides_is_refused():
    with pytest.raises(ValueError, match="rounding alone"):
        assert_obeys_theorems(trainers.rounded, [[1e15], [1e15 + 1]], [-1, 1])


def test_a_loop_is_a_finding_and_is_shrunk():
    finding = crosscheck(trainers.loops_on_an_overlap, timeout=0.05).finding
    assert finding.kind == "hung" and len(finding.sample.y) <= 6


def test_many_rows_get_longer_and_a_hang_on_them_is_a_finding(monkeypatch):
    allowed = []

    def hang(_, sample, seconds):
        allowed.append(seconds)
        return hunt.Mishap("hung", "it gave no answer")

    monkeypatch.setattr(hunt.Trainer, "ask", hang)
    with pytest.raises(AssertionError, match="it gave no answer"):
        assert_obeys_theorems(trainers.rounded, [[n] for n in range(100)], [-1] * 50 + [1] * 50, timeout=2)
    assert allowed == [10]


def test_a_slow_trainer_gets_every_example(monkeypatch):
    monkeypatch.setattr(hunt, "EXAMPLES", 5)
    monkeypatch.setattr(hunt, "time", SimpleNamespace(monotonic=itertools.count(step=100).__next__))
    assert crosscheck(trainers.rounded, timeout=60).examples == 5


@pytest.mark.parametrize(
    ("target", "words"),
    [("sleeps", "no answer within"), ("exits", "SystemExit"), ("dies", "status 3"), ("asks_and_prints", "EOFError")],
)
def test_what_a_trainer_does_to_its_process_is_a_finding(target, words):
    with pytest.raises(AssertionError, match=words):
        assert_obeys_theorems(f"{trainers.__file__}:{target}", X, Y, timeout=0.1 if target == "sleeps" else 60)


@pytest.mark.parametrize("options", [(), ("--C", "2")])
def test_our_own_svm_passes(run, options):
    status, out, _ = run("--examples", "10", "--format", "json", "--timeout", "60", *options)
    answer = json.loads(out)
    assert (status, answer["ok"], answer["examples"], answer["finding"]) == (0, True, 10, None)


def test_a_finding_as_json_and_its_pytest_case(run, tmp_path):
    done = run_verify("crosscheck", "trainers:bias_between_the_class_means", "--format", "json", cwd=tmp_path)
    finding = json.loads(done.stdout)["finding"]
    assert (done.returncode, done.stderr, finding["kind"]) == (1, "", "theorem")
    assert finding["trainer"]["w"] and finding["exact"]["multipliers"] and len(finding["X"]) <= 6
    assert [path.name for path in tmp_path.iterdir()] == ["trainers.py"]
    case = {}
    exec(finding["pytest"], case)
    with pytest.raises(AssertionError, match=finding["theorem"]):
        case[f"test_{finding['theorem']}"]()
    (tmp_path / "trainers.py").write_text(
        "from tests.svm.crosscheck.trainers import rounded as bias_between_the_class_means"
    )
    case[f"test_{finding['theorem']}"]()


def test_a_file_inside_a_package(run, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "__init__.py").touch()
    (tmp_path / "trainers.py").rename(tmp_path / "lab" / "core.py")
    (tmp_path / "lab" / "random.py").write_text("from .core import rounded as fit")
    assert run("lab/random.py:fit", "--examples", "1")[0] == 0


def test_a_trainers_words_stay_text():
    def fit(X, y):
        raise ValueError("\x1b[2J")

    assert "\\x1b[2J" in as_text(crosscheck(fit))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["trainers.py"], "such as trainers.py:fit"),
        (["nothing.py:fit"], "there is no file nothing.py"),
        (["no_such_module:fit"], "there is no module no_such_module"),
        (["trainers:roundde"], "did you mean 'rounded'"),
        (["trainers:np.pi"], "of type float"),
        (["trainers:forgets_the_half"], "give --C"),
        (["broken.py:fit"], "broken.py:1:8"),
        (["--C", "0"], "--C is 0.0, but must be"),
        (["--C", "nan"], "--C is nan"),
        (["--examples", "0"], "--examples is 0"),
    ],
)
def test_a_wrong_call_exits_2(run, tmp_path, arguments, words):
    (tmp_path / "broken.py").write_text("def fit(\n")
    status, out, err = run(*arguments)
    assert (status, out) == (2, "") and words in err


def test_the_findings_in_the_manual_are_real():
    sessions = re.findall(r"\$ verify crosscheck \S+(.*)\n\S+ (.*)\n\n  X +(.*)\n  y +(.*)\n.*\n(.*)", MANUAL)
    assert len(sessions) == 3
    for flags, headline, rows, labels, exact in sessions:
        options = {name: float(value) for name, value in re.findall(r"--(\w+) (\S+)", flags)}
        with pytest.raises(AssertionError) as failure:
            assert_obeys_theorems(SVC, json.loads(rows), json.loads(labels), timeout=60, **options)
        assert headline in str(failure.value) and exact in str(failure.value)


def test_the_python_in_the_manual():
    examples = doctest.DocTestParser().get_doctest(MANUAL.replace("```", ""), {}, "crosscheck.md", None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted and not outcome.failed
