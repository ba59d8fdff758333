import json
import os
import re
import subprocess
import sys
from itertools import count

import pytest

from tests.refute.asking import broken_need, claim, counterexample, labelled, symbols
from tests.support import ROOT, default_fuel
from verify import refute
from verify.language.tree.expressions import Function, SetOf
from verify.refute.evaluation import templates, writing
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.values import Array, Environment
from verify.refute.searching.descent import Estimator
from verify.refute.searching.judge import Judge
from verify.refute.searching.problem import Condition, Problem, Wanted
from verify.refute.searching.search import Search

# Their only counterexamples are logs or powers of irrational numbers.
OUT_OF_REACH = {"amc12a_2019_p12", "exp_equation_in_two_places"}
BAD = [pair for pair in labelled("refuted", "undefined") if pair[0].name not in OUT_OF_REACH]
GOOD = [stated for stated, _ in labelled("proved")]


@pytest.mark.parametrize(("stated", "label"), BAD, ids=[stated.name for stated, _ in BAD])
def test_each_bad_claim_of_the_corpus_is_caught(stated, label):
    found = broken_need(stated) if label == "undefined" else counterexample(stated)
    assert found.verdict == label
    sizes = [int(found.values[binder.symbol.name]) for binder in stated.scope if getattr(binder, "implicit", False)]
    assert max(sizes, default=1) <= 8


def test_no_true_claim_of_the_corpus_is_refuted():
    assert [each.name for each in GOOD if counterexample(each, ["quick"]) or broken_need(each, ["quick"])] == []
    assert [each.name for each in GOOD[::35] if counterexample(each, ["full"])] == []


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("given x in Real show x^2 >= x", {"x": "1/2"}),
        ("given x in Real show 2*x != -3", {"x": "-3/2"}),
        ("given x in Real show x^2 != 2", {"x": "sqrt(2)"}),
        ("given x in Real assume exp(x) = 3 show x < 1", {"x": "log(3)"}),
        ("given k in Nat show sum(1/i for i in 1..k) < 3", {"k": "11"}),
        ("given m in Int show m^2 > m or m < 1", {"m": "1"}),
        ("given a in Real^n show sum(a[i] for i in 1..n)^2 <= 3*norm(a)^2", {"n": "4", "a": ["1"] * 4}),
        ("given A in Real^(m, n) show A^T*A = 0", {"m": "1", "n": "1", "A": [["1"]]}),
        ("given f : Real -> Real assume continuous(f) show differentiable(f)", {"f": "fun x in Real: abs(x)"}),
        ("given S subset Real^n show exists z in S: true", {"n": "1", "S": "{z in Real^n | false}"}),
    ],
)
def test_the_counterexample_is_the_simplest_and_is_written_in_the_language(text, values):
    assert counterexample(text).data == values


def test_sizes_are_least_even_where_the_quick_search_found_larger_ones():
    found = counterexample("""given x, g in Real^n, fx, fnext, L, t in Real assume L > 0 assume 0 < t < 2/L
        assume fnext <= fx - t*norm(g)^2 + L/2*norm(t*g)^2 show fnext <= fx - t/2*norm(g)^2""")
    assert found.values["n"] == "1"


@pytest.mark.parametrize(
    "text",
    [
        "given x[0..k] in Real^n, t in Real assume t^2 = 3 show t*x[0] = x[k]",
        "given A in Real^(n, n), y[1..n] in {-1, 1} show A*y = A^T*y",
        "given f : Real^n -> Real, x, y in Real^n show f(x + y) = f(x) + f(y)",
        "given S, T subset Real^n assume convex(S) and convex(T) show convex({z in Real^n | z in S or z in T})",
    ],
)
def test_a_counterexample_can_be_pasted_back(text):
    stated = claim(text)
    values = counterexample(stated).values
    written = [name for name, symbol in symbols(stated).items() if name not in "nk"]
    assert any(isinstance(symbols(stated)[name].type, Function | SetOf) or "[" in values[name] for name in written)
    pasted = claim(f"{text} counterexample {', '.join(f'{name} = {values[name]}' for name in written)}", "refute")
    assert refute.confirm(pasted, default_fuel()).verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "given a in Real^100 assume sum(a[i]^2 for i in 1..100) = 1 show sum(a[i] for i in 1..100) <= 9",
        "given A in Real^(8, 8) assume invertible(A) show inv(A)^T = inv(A)",
        "given x in Real assume 0 < x < 0.000001 show log(x) > -20",
    ],
)
def test_large_fixed_sizes_and_tiny_numbers_are_reached(text):
    stated = claim(text)
    assert Search(Problem(stated.scope, stated.conclusion), default_fuel()).first("full") is not None


def test_a_long_vector_is_shrunk_to_a_few_entries():
    found = counterexample("given x in Real^784 show norm(x)^2 <= 1")
    assert len(found.data["x"]) - found.data["x"].count("0") <= 2


@pytest.mark.parametrize(
    "text",
    [
        "given x in Real^784 show norm(x) > 0",
        "given x in Real^50, W in Real^(3, 50) show grad(norm(W*x)^2, x) = W^T*W*x",
        "given x[1..20] in Real^20, y in {-1, 1}^20 show sum(y[i]*x[i][1] for i in 1..20) >= 0",
    ],
)
def test_large_fixed_sizes_get_a_counterexample_that_is_nearly_all_zeros(text):
    assert len(re.findall(r"'-?[1-9]", str(counterexample(text, ["full"]).data["x"]))) <= 2


def test_a_long_vector_may_be_zero_in_a_divisor():
    assert broken_need("given x in Real^784 show norm(x/norm(x)) = 1", ["full"]).data["x"] == ["0"] * 784


def test_of_many_numbers_only_those_that_matter_are_not_zero():
    names = [f"x{index}" for index in range(300)]
    found = counterexample(f"given {', '.join(names)} in Real show {' + '.join(names)} = {' + '.join(names[1:])}")
    assert [name for name, value in found.data.items() if value != "0"] == ["x0"]


def test_the_authors_values_settle_a_claim_that_the_search_misses():
    stated = claim(
        "given x in Real assume exp(x) + exp(-x) = 4 show x > 0 counterexample x = log(2 - sqrt(3))", "refute"
    )
    assert refute.confirm(stated, default_fuel()).verdict == "refuted"


def test_the_report_names_the_instance_the_lets_and_both_sides():
    found = counterexample("given a in Real^2 assume a = [0, 3] let s = a[2] - 1 show forall i in 1..2: a[i] <= s")
    assert (found.at, found.lets) == ({"i": "2"}, {"s": "2"})
    assert [(side.term, side.value) for side in found.sides] == [("a[i]", "3"), ("s", "2")]


def test_a_broken_need_is_named():
    found = broken_need("given x in Real assume x > 0 show 1/(exp(x) - 3) != 0")
    assert (found.values, found.need) == ({"x": "log(3)"}, "`1/(exp(x) - 3)` needs `exp(x) - 3 != 0`")


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ("x = -1", "these values break an assumption: `x > 0` is false, as `x` is -1"),
        ("x = 2", "these values meet the conclusion: `x^2 >= x` is true, as `x^2` is 4, `x` is 2"),
        ("x = 1/0", "the value of x is not defined: `1/0` needs `0 != 0`"),
    ],
)
def test_values_that_are_no_counterexample_are_turned_down_with_the_reason(values, reason):
    stated = claim(f"given x in Real assume x > 0 show x^2 >= x counterexample {values}", "refute")
    assert refute.confirm(stated, default_fuel()).reason == reason


def test_values_that_the_author_leaves_out_are_searched_for():
    stated = claim("given x, y in Real show x*y != 6 counterexample x = 4", "refute")
    assert refute.confirm(stated, default_fuel()).values == {"x": "4", "y": "3/2"}


def test_an_assumption_that_evaluation_cannot_decide_needs_a_proof():
    stated = claim("given c in Real assume forall x in Real: exp(x) >= c*x show c < 2 counterexample c = 2", "refute")
    assert refute.confirm(stated, default_fuel(), lambda statement, seconds: False) is None
    assert refute.confirm(stated, default_fuel(), lambda statement, seconds: True).values == {"c": "2"}


@pytest.mark.parametrize(
    "text",
    [
        "given t in Real, x[1..(if t > 0 then 1 else 2)] in Real assume t > 0 show norm(x)^2 = x[1]^2",
        "show not (exists t in Real, k in Nat, x[1..k] in Real: k = 0 and norm(x + ones(k)) > 0) or false",
        "given m in Int show 2*m != 1",
        "given y[1..k] in Int show 2*y[1] != 1",
        "given S subset Int, z in S show 2*z != 1",
        "given x in Real assume 1/x = 0 show false",
        "given x in Real assume x^3 - x = 1 show x^4 = x^2 + x",
        "given x in Real show sqrt(x^2 + 2*abs(x) + 1) = abs(x) + 1",
    ],
)
def test_values_of_the_wrong_type_or_a_solvers_guess_raise_no_alarm(text):
    assert counterexample(text, ["quick", "full"]) is None


@pytest.mark.parametrize(
    "text",
    [
        "show forall x in {z in Real | z > 0}, y in {z in Real | z > 1/x}: y > 0",
        "given a[1..2] in Nat show forall i in {z in Int | 1 <= z <= 2}, v in Real^(a[i]): v = v",
        "show forall x in {z in Real | z < z}, y in {z in Real | z > 1/0}: y > 0",
    ],
)
def test_a_binder_need_only_be_defined_where_the_binders_before_it_hold(text):
    assert broken_need(text, ["quick", "full"]) is None


@pytest.mark.parametrize(
    "text",
    [
        "given a[1..k] in Nat show forall v in Real^(a[0]): v = v",
        "given a[1..k] in Nat show ones(a[0]) = ones(a[0])",
        "show forall T subset {z in Real | 1/z > 0}: true",
        "show forall x in Real, y in {z in Real | z > 1/x}: y = y",
    ],
)
def test_a_need_in_a_size_or_a_binder_is_found(text):
    assert broken_need(text).verdict == "undefined"
    assert counterexample(text, ["quick", "full"]) is None


def test_the_judge_turns_down_a_value_that_does_not_fit_its_type():
    stated = claim("given x in Real^n show norm(x) = 0")
    judge, (n, x) = Judge(Problem(stated.scope, stated.conclusion), default_fuel()), symbols(stated).values()
    assert judge.accepts({n: 1, x: Array((1,))})
    assert not judge.accepts({n: 1, x: Array((1, 1))})
    assert not judge.accepts({n: 1, x: Array((1.0,))})


def test_z3_models_are_replayed():
    # A model holds algebraic numbers, leaves out `free`, and would be free to give 1/0 a value.
    found = counterexample("given x, free in Real assume x^3 - x = 1 show x < 1")
    assert found.values == {"x": "(the root of t^3 - t - 1 near 1.324717957)", "free": "0"}
    assert (
        refute.satisfy(claim("given x in Real assume x^2 <= 0 and 1/x = 5 show true").scope, default_fuel(), "full")
        is None
    )


def test_local_search_leaves_the_continuity_of_a_step_to_the_judge():
    stated = claim("given f : Real -> Real show continuous(f)")
    (f,), estimator = symbols(stated).values(), Estimator(default_fuel())
    step = templates.instance(estimator, f.type, Environment({}), "if x[1] > c then 1 else 0", lambda: 0.0)
    assert estimator.shortfall(Condition(stated.conclusion, Wanted.TRUE), Environment({f: step})) == 0


@pytest.mark.parametrize("declared", ["f : Real -> Real", "f : Real^2 -> Real^3", "f subset Real^(2, 2)"])
def test_every_template_is_written_so_that_it_can_be_read_back(declared):
    shape = symbols(claim(f"given {declared} show true"))["f"].type
    for template in (*templates.familiar(shape), *templates.families(shape)):
        value = templates.instance(Evaluator(default_fuel()), shape, Environment({}), template, count(2).__next__)
        written = writing.text(value, shape)
        pasted = claim(f"given {declared} show false counterexample f = {written}", "refute")
        assert refute.confirm(pasted, default_fuel()).values == {"f": written}


def test_satisfy_finds_values_that_meet_equalities():
    stated = claim("given a in Real^k assume k >= 3 and weights(a) assume forall i in 1..k: a[i] > 0 show true")
    assert refute.satisfy(stated.scope, default_fuel(), "full")


def test_the_search_gives_up_once_z3_has_ruled_everything_out():
    stated, fuel = claim("given x, y in Real show x^2 + y^2 >= 2*x*y"), default_fuel()
    assert Search(Problem(stated.scope, stated.conclusion), fuel).first("deep") is None
    assert fuel.spent < 15_000


@pytest.mark.parametrize(
    "text",
    [
        "show 9^9^9^9 > 0",
        "given x in Real show x^2000 >= 0",
        "given x in Real assume x^2000 = x + 1 show x != 0",
        "given a, b, c, d, e, f in Real show (a + b + c + d + e + f)^400 >= 0",
        "given x in Real^1000000000 show norm(x) >= 0",
        "given A in Real^(90000, 90000) show trace(A^T*A) >= 0",
        "show trace(ones(90000)*ones(90000)^T) > 0",
        "show sum(i for i in 1..10^30) > 0",
        "show exp(exp(exp(exp(10)))) > 2",
        "given k in Nat show 2^2^2^k > 0",
    ],
)
def test_huge_terms_end_the_search_by_its_count_of_work(text):
    stated, fuel = claim(text), default_fuel()
    assert Search(Problem(stated.scope, stated.conclusion), fuel).first("full") is None
    assert fuel.seconds_left > 0


def run_python(code, folder, **env):
    prelude = "import sys, json; from tests.refute.asking import *\n"
    done = subprocess.run(
        [sys.executable, "-c", prelude + code],
        cwd=folder,
        env={**{k: v for k, v in os.environ.items() if k != "CI"}, "PYTHONPATH": str(ROOT), **env},
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def test_the_quick_search_of_a_true_claim_imports_nothing_heavy(tmp_path):
    code = """
stated = claim("given x, y in Real^n assume y != 0 show norm(x + y)/norm(y) <= norm(x)/norm(y) + 1")
before = set(sys.modules)
assert not counterexample(stated, ["quick"]) and not broken_need(stated, ["quick"])
assert refute.satisfy(stated.scope, default_fuel(), "quick")
print(json.dumps([sorted(set(sys.modules) - before), sorted(sys.modules)]))"""
    new, loaded = run_python(code, tmp_path)
    assert all(name.endswith((".model", ".square_matrices")) or ".values" in name for name in new) and {
        "hypothesis",
        "mpmath",
        "numpy",
        "sympy",
        "verify.refute.evaluation.solver",
    }.isdisjoint(loaded)


def test_hypothesis_meets_equalities_leaves_no_folder_and_ignores_the_environment(tmp_path):
    code = """
from verify.refute.searching.generated import search_with_hypothesis
from verify.refute.searching.search import Search, Problem, Fuel
stated = claim("given a in Real^3 assume sum(a[i] for i in 1..3) = 1 show a[1] < 100")
search = Search(Problem(stated.scope, stated.conclusion), default_fuel())
(found,) = search_with_hypothesis(search.guesser, [{}]).values()
others = [counterexample(f"given u, v, w in Real^n assume {fact} show dot(u, w) > 0").values
          for fact in ("dot(u, v) > 0 and dot(v, w) > 0", "norm(u) = 1 and dist(u, w) = 1")]
print(json.dumps([str(sum(found.items)), str(found.items), others]))"""
    first = run_python(code, tmp_path, PYTHONHASHSEED="1")
    assert first[0] == "1"
    assert run_python(code, tmp_path, PYTHONHASHSEED="2", CI="true") == first
    assert list(tmp_path.iterdir()) == []


def test_hypothesis_draws_the_same_whatever_is_imported(tmp_path):
    (tmp_path / "mine.py").write_text(f"NUMBERS = {list(range(500, 900))}")
    code = "from verify.refute.searching.generated import _examples\nprint(json.dumps(str(_examples())))"
    assert run_python(code, tmp_path) == run_python(f"import mine\n{code}", tmp_path)
