"""The exact means against numerical integration and summation, which share nothing with them."""

import math

import pytest
from scipy import integrate, stats

from verify.language.files.modules import Loader
from verify.language.tree.claims import symbol_of
from verify.refute import Undecided, Undefined, evaluate

REFERENCE = {
    "Normal(1/2, 9/4)": stats.norm(0.5, 1.5),
    "Uniform(1/2, 3)": stats.uniform(0.5, 2.5),
    "Uniform(0, 2)": stats.uniform(0, 2),
    "Exponential(3/2)": stats.expon(scale=2 / 3),
    "Gamma(3, 2)": stats.gamma(3, scale=0.5),
    "Gamma(7/3, 2)": stats.gamma(7 / 3, scale=0.5),
    "Beta(2, 3)": stats.beta(2, 3),
    "Beta(5/2, 4/3)": stats.beta(2.5, 4 / 3),
    "Poisson(5/2)": stats.poisson(2.5),
    "Binomial(4, 1/3)": stats.binom(4, 1 / 3),
    "Bernoulli(1/4)": stats.bernoulli(0.25),
    "Categorical([1/2, 0, 1/2])": stats.rv_discrete(values=([1, 3], [0.5, 0.5])),
}
BODIES = {
    "(x - 1)^3": lambda x: (x - 1) ** 3,
    "x^2*exp(-x/2)": lambda x: x * x * math.exp(-x / 2),
    "x*exp(-x^2)": lambda x: x * math.exp(-x * x),
    "abs(x - 3/4)*x": lambda x: abs(x - 0.75) * x,
    "indicator(x^2 >= 1/2)": lambda x: x * x >= 0.5,
    "indicator(x = 1)": lambda x: x == 1,
    "if x > 0 then x*log(x) else 0": lambda x: x * math.log(x) if x > 0 else 0,
    "if x > 0 then 1/sqrt(x) else 0": lambda x: x**-0.5 if x > 0 else 0,
}


def value_of(text):
    module = Loader().load_text(f"theorem example let it = {text} show true")
    assert not module.errors, module.errors[0].message
    return evaluate(symbol_of(module.claims[0].scope[-1]).value)


def by_numbers(reference, body):
    if hasattr(reference, "pmf"):
        return sum(mass * body(k) for k, mass in enumerate(reference.pmf(range(60))) if mass)
    low, high = max(reference.support()[0], -30), min(reference.support()[1], 60)
    corners = [each for each in (-(0.5**0.5), 0, 0.5**0.5, 0.75) if low < each < high]
    return integrate.quad(lambda x: body(x) * reference.pdf(x), low, high, points=corners, epsabs=1e-7)[0]


@pytest.mark.parametrize("named", REFERENCE)
def test_means_agree_with_numbers(named):
    exact = 0
    for text, body in BODIES.items():
        try:
            found = value_of(f"E({text} for x ~ {named})")
        except Undecided:
            continue
        exact += 1
        assert float(found) == pytest.approx(by_numbers(REFERENCE[named], body), abs=1e-6), text
    assert exact >= 3


@pytest.mark.parametrize("named", REFERENCE)
def test_densities_and_entropies_agree_with_numbers(named):
    reference = REFERENCE[named]
    for point in ("-1", "1/4", "3/4", "1", "3", "7"):
        expected = (reference.pmf if hasattr(reference, "pmf") else reference.pdf)(float(value_of(point)))
        assert float(value_of(f"density({named}, {point})")) == pytest.approx(expected), point
    if "Poisson" not in named:
        assert float(value_of(f"entropy({named})")) == pytest.approx(reference.entropy())


@pytest.mark.parametrize(
    "text",
    [
        "E(1/x for x ~ Normal(0, 1))",
        "E(exp(x^2/2) for x ~ Normal(0, 1))",
        "E(log(x) for x ~ Normal(5, 1))",
        "E(exp(x) for x ~ Exponential(1))",
        "E(1/x for x ~ Gamma(1, 1))",
        "E(1/x for x ~ Uniform(-1, 1))",
        "E(1/x for x ~ Poisson(1))",
        "E(1/(x - 7) for x ~ Binomial(7, 1/2))",
        "E(exp(norm(x)^2) for x ~ Normal(0, eye(2)))",
        "KL(Uniform(0, 2), Uniform(0, 1))",
        "KL(Normal(0, 1), Exponential(1))",
        "KL(Bernoulli(1/2), Bernoulli(0))",
        "KL(Poisson(1), Binomial(3, 1/2))",
        "entropy(Categorical([1/2, 1/3]))",
        "density(Normal(0, [[1, 2], [2, 1]]), [0, 0])",
    ],
)
def test_what_has_no_value_is_undefined(text):
    with pytest.raises(Undefined):
        value_of(text)


def test_a_mean_that_cancels_entry_by_entry_is_not_given_a_value():
    with pytest.raises((Undecided, Undefined)):
        value_of("E(x[2]*exp(x[1]^2) for x ~ Normal(0, eye(2)))")


@pytest.mark.parametrize(
    "statement",
    [
        "E(x*x^T for x ~ Normal([1, 0], [[2, 1], [1, 3]])) = [[3, 1], [1, 3]]",
        "E(exp(x[1] + x[2]) for x ~ Normal([1, 0], [[2, 1], [1, 3]])) = exp(9/2)",
        "E(E(y^2 for y ~ Normal(x, 1)) for x ~ Normal(1, 2)) = 4",
        "E(E(k^2 for k ~ Poisson(r)) for r ~ Gamma(2, 1)) = 8",
        "E(1/x for x ~ Bernoulli(1)) = 1",
        "E(E(indicator(y < x) for y ~ Uniform(0, 1)) for x ~ Uniform(0, 2)) = 3/4",
        "KL(Bernoulli(0), Bernoulli(1/2)) = log(2)",
        "KL(Poisson(2), Poisson(1)) = 2*log(2) - 1",
        "forall m in {3}: E(grad(log(density(Normal(m, 2), x)), m)^2 for x ~ Normal(m, 2)) = 1/2",
        "forall m in {3}: grad(E(x^3 for x ~ Normal(m, 2)), m) = 33",
        "forall m in {3}: grad(E(indicator(x < 1) for x ~ Uniform(0, m)), m) = -1/9",
    ],
)
def test_vectors_nested_means_and_derivatives(statement):
    assert value_of(statement) is True
