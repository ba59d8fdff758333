"""Random variables at concrete values: the evaluator, the search, and the author's own counterexample."""

import json

import pytest

from tests.language.terms.reading import load
from tests.refute.asking import broken_need, claim, counterexample
from tests.support import ROOT, check_text, default_fuel, verdicts
from verify import refute
from verify.language.tree.printing import show_claim
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.values import Environment
from verify.refute.searching.problem import Problem
from verify.refute.witness import fix_values
from verify.report import as_json

THREE = "given X, Y, Z in Random(Real)"
TABLE = "Pr = [1/4, 1/2, 1/4], X = [-1, 0, 1], Y = [1, 0, 1], Z = 2"
PARITY = "Pr = [1/4, 1/4, 1/4, 1/4], X = [0, 0, 1, 1], Y = [0, 1, 0, 1], Z = [0, 1, 1, 0]"
NORMALS = "X = Normal(0, 1), Y = Normal(0, 1), Z = X + Y"
MIRRORED = "X = Normal(0, 1), Z = Bernoulli(1/2), Y = (2*Z - 1)*X"
MIXED = "Pr = [1/3, 2/3], Z = [0, 3], Y = Normal(0, 2), X = Z + Y"
HEAVY = "Z = Uniform(0, 1), X = 1/Z, Y = 1/sqrt(Z)"


def value_at(values, statement, given=THREE):
    stated = claim(f"{given} show {statement} counterexample {values}", "refute")
    problem, evaluator = Problem(stated.scope, stated.conclusion), Evaluator(default_fuel())
    fix_values(problem, stated, evaluator)
    return evaluator.value(stated.conclusion, Environment(problem.fixed))


TRUE = {
    TABLE: [
        "E(X) = 0 and Var(X) = 1/2 and Cov(X, Y) = 0 and Pr(X > 0) = 1/4",
        "E(X | Y) = 0 and E(Y | X) = Y and Var(X | Y) = Y and Pr(X > 0 | Y) = Y/2",
        "E(1/X | X != 0) = 0 and Var(X | X >= 0) = 2/9 and Cov(X, Y | X >= 0) = 2/9",
        "Cov([X, Y], [X, Z, Y] | Y > 0) = [[1, 0, 0], [0, 0, 0]]",
        "independent(X, Z) and independent(X, Y | Y) and not independent(X, Y) and not independent(X, X)",
        "Y ~ Bernoulli(1/2) and X + 1 ~ Binomial(2, 1/2) and not X ~ Bernoulli(1/4) and not X ~ Normal(0, 1/2)",
    ],
    PARITY: [
        "independent(X, Y) and independent(X, Z) and not independent(X, Y, Z) and not independent(X, Y | Z)",
        "iid([X, Z]) and not iid([X, 2*Z]) and not iid([X, Y, Z])",
    ],
    NORMALS: [
        "E(Z^4) = 12 and Cov(X, Z) = 1 and E(exp(Z)) = exp(1) and Pr(X > 0 and Y < 0) = 1/4 and Pr(X = 0) = 0",
        "E(Z | X) = X and Var(Z | X) = 1 and E(X | Y, Z) = X and E(E(Z | X)^2) = 1 and E(X | X > 0) = sqrt(2/pi)",
        "E(X | Z) = Z/2 and Var(X | Z) = 1/2 and Cov(X, Y | 2*Z, Z + 1) = -1/2 and E(X^2 | Z, X - Y) = X^2",
        "Z ~ Normal(0, 2) and not Z ~ Normal(0, 1) and [X, Z] ~ Normal(0, [[1, 1], [1, 2]])",
        "iid([X, Y]) and independent(Z, X - Y) and not independent(X, Z) and not iid([X, 2*Y])",
        "independent(Z, 2*X | X) and surely(X != 1) and not surely(X < 100)",
        "not (exists c in Real: surely(abs(X) <= c)) and not (exists c in Real: Pr(X = c) > 0)",
        "not defined(E(1/X)) and not defined(E(exp(X^2))) and not defined(E(Y | X = 0)) and not defined(E(log(X)))",
    ],
    "X = Normal(1, 2), Y = Normal(-1, 3), Z = X - 2*Y": ["E(X | Z) = 1 + (Z - 3)/7 and Var(X | Z) = 12/7"],
    MIRRORED: [
        "Y ~ Normal(0, 1) and Cov(X, Y) = 0 and not independent(X, Y) and not X + Y ~ Normal(0, 2)",
        "Pr(X = Y) = 1/2 and independent(X, Z) and not defined(E(1/Y))",
    ],
    MIXED: ["E(X | Z) = Z and Var(X) = 4 and E(Y | X, Z) = Y and not X ~ Normal(2, 4) and not independent(X, Z)"],
    HEAVY: [
        "not defined(E(X)) and E(Y) = 2 and not defined(Var(Y)) and not defined(E(X | Z > 0))",
        "E(X | Z > 1/2) = 2*log(2) and Pr(Y > 2) = 1/4 and Pr(exp(-Z) < 1/2) = 1 - log(2)",
        "Pr(X > 4) = 1/4 and not X ~ Uniform(0, 1) and exists c in Real: surely(Z <= c)",
    ],
}


@pytest.mark.parametrize(("values", "statement"), [(values, each) for values, said in TRUE.items() for each in said])
def test_what_is_true_at_these_values(values, statement):
    assert value_at(values, statement) is True


@pytest.mark.parametrize(
    ("values", "statement"),
    [
        ("X = Exponential(1), Y = Exponential(1), Z = X + Y", "E(X | Z) = Z/2"),
        (MIXED, "E(Z | X) = 2"),
        (MIRRORED, "E(Z | X, Y) = 1/2"),
        (NORMALS, "independent(X, Y | Z)"),
        (NORMALS, "E(X*exp(Y^2)) = 0"),
    ],
)
def test_it_does_not_guess_where_a_condition_tells_part_of_a_draw_or_a_mean_only_seems_to_cancel(values, statement):
    with pytest.raises((refute.Undecided, refute.Undefined)):
        value_at(values, statement)


def test_an_entry_of_a_normal_vector_tells_of_the_others():
    values, given = "X = Normal([1, 0], [[2, 1], [1, 3]])", "given X in Random(Real^2)"
    assert value_at(values, "E(X[2] | X[1]) = (X[1] - 1)/2 and Var(X[2] | X[1]) = 5/2 and E(X | X) = X", given)


def test_a_family_keeps_its_indices():
    given = "given w[0..T] in Random(Real^n)"
    assert value_at("Pr = [1/2, 1/2], w = [[[1], [2]], [[1], [4]]]", "E(w[0]) = ones(n) and E(w[T][1]) = 3", given)


def test_the_table_is_the_smallest():
    found = counterexample("given X in Random(Real) show E(X^2) = E(X)^2")
    assert sorted(found.outcomes, key=str) == [{"probability": "1/2", "X": "0"}, {"probability": "1/2", "X": "1"}]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("given X in Random(Real) assume X ~ Exponential(2) show E(X) = 2", {"X": "Exponential(2)"}),
        ("given X in Random(Real) show exists c in Real: surely(abs(X) <= c)", {"X": "Normal(0, 1)"}),
        ("given X in Random(Real) show defined(E(X))", {"X": "Uniform(0, 1)^(-1)"}),
        (
            "given X, Y in Random(Real) assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) show Var(X + Y) = 2",
            {"X": "Normal(0, 1)", "Y": "X"},
        ),
        (
            "given X, Y in Random(Real) assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) and Cov(X, Y) = 0 "
            "show independent(X, Y)",
            {"X": "Normal(0, 1)", "Y": "(2*Bernoulli(1/2) - 1)*X"},
        ),
        (
            "given X, Y in Random(Real) assume X ~ Normal(0, 1) and Y - X ~ Normal(0, 1) and independent(Y - X, X) "
            "show Var(Y) = 1",
            {"X": "Normal(0, 1)", "Y": "X + Normal(0, 1)"},
        ),
        (
            "given X[1..2] in Random(Real) assume iid(X) and X[1] ~ Poisson(1) show Var(X[1] - X[2]) = 0",
            {"X": ["Poisson(1)", "Poisson(1)"]},
        ),
    ],
)
def test_named_distributions_are_shown_as_they_can_be_pasted_back(text, shown):
    found = counterexample(text)
    assert (found.data, found.outcomes) == (shown, ())
    pasted = claim(f"{text} counterexample {', '.join(f'{a} = {b}' for a, b in found.values.items())}", "refute")
    assert refute.confirm(pasted, default_fuel()).data == shown


@pytest.mark.parametrize(
    ("text", "need"),
    [
        ("given X in Random(Real) show E(X | X > 0) > 0", "`E(X | X > 0)` needs `Pr(X > 0) > 0`"),
        ("given X in Random(Real) assume E(X) = 1 show E(log(X)) <= 0", "`log(X)` needs `X > 0`"),
        ("given X in Random(Real) assume X ~ Normal(0, 1) show E(1/X) = 0", "`E(1/X)` needs to converge absolutely"),
        ("given X in Random(Real) assume X ~ Normal(0, 1) show Pr(sqrt(X) > 1) < 1", "`sqrt(X)` needs `X >= 0`"),
    ],
)
def test_a_need_that_fails(text, need):
    assert broken_need(text).need == need


def test_a_mean_that_is_taken_to_exist_is_not_broken_by_a_heavy_tail():
    assert broken_need("given X in Random(Real) assume E(X) = 0 show E(X^4) >= Var(X)", ("quick", "full")) is None


@pytest.mark.parametrize(
    "assumed",
    [
        "given g[1..k] in Random(Real^n) assume iid(g) and E(g[1]) = 0",
        "given I in Random(1..k), w in Random(Real^n) assume I ~ Categorical(ones(k)/k) and independent(I, w)",
        "given x, e in Random(Real^n), b in Real assume 0 < b < 1 and e ~ Normal(0, b*eye(n)) and independent(x, e)",
        "given w[0..T], g[0..T] in Random(Real^n), eta in Real, D : Real^n -> Real^n "
        "assume forall t in 0..T - 1: w[t + 1] = w[t] - eta*g[t] and E(g[t] | w[0..t]) = D(w[t])",
    ],
)
def test_the_quick_search_meets_everyday_assumptions(assumed):
    assert refute.satisfy(claim(f"{assumed} show true").scope, default_fuel(), "quick") is not None


def test_the_json_has_the_table_beside_the_other_values():
    results = check_text("""
        refute noise
          given X, N in Random(Real), c in Real
          assume N ~ Normal(0, 1) and independent(X, N)
          show Var(X + c*N) = c^2
          counterexample Pr = [1/4, 3/4], X = [-1, 1], N = Normal(0, 1), c = 2
    """)
    assert json.loads(as_json.render(results))["claims"][0]["counterexample"] == {
        "c": "2",
        "N": "Normal(0, 1)",
        "outcomes": [{"probability": "1/4", "X": "-1"}, {"probability": "3/4", "X": "1"}],
    }


OWN = "given X, Y in Random(Real), t in Real assume independent(X, Y) show Var(X - Y) <= t*Var(X) counterexample "


def test_the_search_finds_the_plain_values_that_the_author_leaves_out():
    assert verdicts(f"refute own {OWN} X = 0, Y = Bernoulli(1/3)") == {"own": "refuted"}


def test_the_authors_values_are_printed_as_written():
    values = "Pr = [1/2, 1/2], X = [0, 1], Y = 2*Normal(0, 1), t = 0"
    assert values in " ".join(show_claim(claim(OWN + values, "refute")).split())


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ("Pr = [1/2, 1/2], X = [0, 1], Y = [1, 0], t = 1", "break an assumption: `independent(X, Y)` is false"),
        ("Pr = [1/2, 1/2], X = [0, 1], Y = 0, t = 1", "meet the conclusion"),
        ("Pr = [1/2, 1/3], X = [0, 1], Y = 0, t = 0", "must add up to 1"),
        ("Pr = [3/2, -1/2], X = [0, 1], Y = 0, t = 0", "may not be negative"),
        ("X = Normal(0, -1), Y = 0, t = 0", "needs `-1 > 0`"),
    ],
)
def test_values_that_are_no_counterexample(values, reason):
    assert reason in refute.confirm(claim(OWN + values, "refute"), default_fuel()).reason


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("X = [0, 1], Y = 0", "add `Pr = [1/2, 1/2]`"),
        ("Pr = [1/2, 1/2], X = [0, 1, 2], Y = 0", "has 2 outcomes, but this list has 3"),
        ("Pr = 1, X = [0], Y = 0", "lists the probabilities"),
        ("Pr = [1], X = 0, Y = 0", "no value depends on these outcomes"),
        ("Pr = [1/2, 1/2], X = [0, 1]", "`Y` has no value"),
        ("X = Normal(0, 1), Y = 0, t = X", "may not depend on the outcome"),
        ("X = Normal(0, 1), Y = Normal(X, 1)", "may not depend on the outcome"),
        ("X = sum(Normal(0, 1) for i in 1..2), Y = 0", "list each member"),
        ("X = 0, Y = Normal(0, 1), t = 1 proof qed", "leave out the proof"),
    ],
)
def test_values_that_cannot_be_read(values, message):
    [error] = check_text(f"refute own {OWN}{values}").errors
    assert message in error.message


SLIPS = load((ROOT / "benchmarks" / "probability" / "slips.proof").read_text(encoding="utf-8")).claims
ONE_OF_EACH_KIND = """
    sgd_next_iterate_is_known sgd_smooth_step_loses_noise sgd_convex_gap_wrong_way importance_weight_lost
    randomly_stopped_iterate hoeffding_without_independence gaussian_tail_without_half
    independence_survives_conditioning
    conditional_independence_is_independence separately_independent_is_jointly covariance_of_an_image_transposed
    langevin_noise_scale denoising_returns_the_observation product_of_integrable_variables
"""


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND.split())
def test_a_slip_is_caught(name):
    assert counterexample(next(each for each in SLIPS if each.name == name), ("quick", "full")).verdict == "refuted"
