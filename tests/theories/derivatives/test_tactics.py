"""For each tactic: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed
from tests.support import verdicts

METHODS = {
    "a gradient that is not 0 has a positive square": (
        "given f : Real^n -> Real, x in Real^n assume differentiable(f) assume grad(f(x), x) != 0"
        " show norm(grad(f(x), x))^2 > 0",
        ("> 0", "> 1"),
    ),
    "an instance at a turning point": (
        "given f : Real^n -> Real, x, g in Real^n, low in Real assume forall y in Real^n: low <= f(y)"
        " assume forall y in Real^n: f(y) <= f(x) + dot(g, y - x) + norm(y - x)^2/2 show norm(g)^2 <= 2*(f(x) - low)",
        ("2*(f(x)", "(f(x)"),
    ),
    "a gradient's need is lowered alike each time": (
        "given f, g : Real^n -> Real, x in Real^n, s in Real assume differentiable(f) and differentiable(g)"
        " show grad(f(x) + s*g(x), x) = grad(f(x), x) + s*grad(g(x), x)",
        (" and differentiable(g)", ""),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)


def test_a_theorem_about_any_function_applies_to_one_that_is_given_by_a_term():
    source = """
        use lagrange
        define gain(w in Real^n) = sum(w[i] - exp(w[i]) for i in 1..n)
        theorem best given x in Real^n assume forall z in Real^n: gain(z) <= gain(x)
          show forall i in 1..n: exp(x[i]) = 1
        proof have forall i in 1..n: exp(x[i]) = 1 by gradient_zero_at_maximum(gain, x) qed
    """
    assert verdicts(source)["best"] == "proved"
