"""One claim for each move of a convergence proof, and a false neighbour that the move must not reach."""

import pytest

from tests.prove.proving import claim_of, proves
from tests.support import ROOT
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.tree.obligations import checks
from verify.prove import Prover
from verify.run.workers.stack import deep

SECONDS_FOR_A_FALSE_CLAIM = 0.4  # of counted work, which is enough to reach the move

# By file and name: what the claim needs, and for some a change that makes it false.
CLAIMS = {
    ("steps", "cocoercive"): ("two bounds are joined at a point that does not occur", "^2/L", "^2*2/L"),
    ("steps", "step_is_nonexpansive"): ("a weight makes an entry of the form vanish", "eta <= 2/L", "eta <= 3/L"),
    ("steps", "step_contracts_tightly"): ("a worst case fixes a weight", "2/(L + mu)", "2/L"),
    ("steps", "best_step_contracts"): ("norms with long factors are squared",),
    ("steps", "young_for_four"): ("four vectors, and no fact", "3*(1", "2*(1"),
    ("pepit", "accelerated_gradient_method"): ("a root among the parameters",),
    ("pepit", "gradient_descent_contraction"): ("each case of a maximum has its own weights",),
    ("pepit", "gradient_exact_line_search"): ("equations take weights of any sign", "))^2*", "))^3*"),
    ("pepit", "gradient_descent"): ("four steps are written out, and weights rounded",),
    ("harder", "distance_falls_linearly"): ("a rate is divided out; mu may equal L",),
    ("harder", "nesterov_rate"): ("the potential is in the other sequence",),
    ("harder", "projected_regret"): ("a fact bounds the potential",),
    ("harder", "averaged_subgradient_method"): ("Jensen, and then a potential",),
    ("harder", "tail_of_inverse_squares"): ("a tail that starts late",),
    ("harder", "iterations_for_accuracy"): ("a recurrence is unrolled",),
    ("lemmas", "discounted_return"): ("a geometric tail", "R/(1 - gamma)", "R/(1 - gamma^2)"),
    ("lemmas", "weighted_geometric"): ("a closed form",),
    ("lemmas", "adagrad_lemma"): ("a sum within a sum gets a name",),
    ("lemmas", "abel_with_growing_weights"): ("the last term is to spare", "w[t] >= w[t - 1]", "w[t] >= 0"),
    ("lemmas", "strongly_convex_weights_telescope"): ("bounds on the terms cancel",),
    ("lemmas", "jensen_with_weights"): ("Jensen", "a[i] >= 0", "a[i] >= -1"),
    ("lemmas", "split_along_a_vector"): ("one unknown is solved for in another",),
}

OTHERS = {
    "a run of vectors is measured in length and along another": (
        "given x[1..k] in Real^n, w[0..k] in Real^n, u in Real^n, R in Real assume w[0] = 0 and norm(u) = 1"
        " assume forall i in 1..k: w[i] = w[i - 1] + x[i] and dot(w[i - 1], x[i]) <= 0 and norm(x[i]) <= R"
        " and dot(u, x[i]) >= 1 show k <= R^2",
        ("k <= R^2", "k <= R"),
    ),
    "a concave function of a number": (
        "given f : Real -> Real, x in Real^k"
        " assume forall u, v, t in Real: 0 <= t <= 1 implies f(t*u + (1 - t)*v) >= t*f(u) + (1 - t)*f(v)"
        " show f(sum(x[i] for i in 1..k)/k) >= sum(f(x[i]) for i in 1..k)/k",
        ("/k) >=", "/k) <="),
    ),
    "a split along any number of vectors": (
        "given x[1..k] in Real^n, w in Real^n show exists a in Real^k, r in Real^n:"
        " w = sum(a[i]*x[i] for i in 1..k) + r and forall i in 1..k: dot(r, x[i]) = 0",
        ("dot(r, x[i]) = 0", "dot(r, x[i]) = 1"),
    ),
    "an absolute value is two bounds": (
        "given f : Real^n -> Real, G : Real^n -> Real^n, x, y in Real^n, L in Real assume L > 0"
        " assume forall u, v in Real^n: abs(f(v) - f(u) - dot(G(u), v - u)) <= L/2*norm(v - u)^2"
        " show norm(G(x) - G(y)) <= L*norm(x - y)",
        ("<= L*norm(x", "<= L/2*norm(x"),
    ),
    "a let keeps its name": (
        "given X in Real^(n, d), y in Real^n, u, w in Real^d"
        " let a = norm(X*w - y)^2 + dot(w, u) let b = norm(X*u - y)^2 - dot(u, w + u)"
        " show (a + b)^6 <= 32*(a^6 + b^6)",
        ("32*", "31*"),
    ),
}


def benchmark(file, name, change=("", "")):
    text = (ROOT / "benchmarks" / "optimisation" / f"{file}.proof").read_text(encoding="utf-8")
    definitions, *claims = text.split("# expect: proved")
    [own] = [each for each in claims if f"theorem {name}\n" in each]
    assert change[0] in own
    module = Loader().load_text(definitions + own.replace(*change, 1))
    assert not module.errors
    return module.claims[0]


def is_soon_proved(claim):
    prover = Prover(claim)
    return all(deep(prover.attempt, each, Fuel(SECONDS_FOR_A_FALSE_CLAIM), "quick").proved for each in checks(claim))


@pytest.mark.parametrize(("file", "name"), CLAIMS, ids=[needs for needs, *_ in CLAIMS.values()])
def test_a_benchmark_is_proved_and_its_false_neighbour_is_not(file, name):
    assert proves(benchmark(file, name))
    if change := CLAIMS[file, name][1:]:
        assert not is_soon_proved(benchmark(file, name, change))


@pytest.mark.parametrize("needs", OTHERS)
def test_a_claim_is_proved_and_its_false_neighbour_is_not(needs):
    text, change = OTHERS[needs]
    assert change[0] in text
    assert proves(claim_of(text))
    assert not is_soon_proved(claim_of(text.replace(*change, 1)))


def test_a_polynomial_in_five_numbers_is_a_sum_of_squares():
    assert proves(benchmark("harder", "quartic_in_five_numbers"))
