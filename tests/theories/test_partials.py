"""False claims about the slope of an unknown function in a later argument."""

import pytest

from verify.run.checker import Checker
from verify.run.options import Options

HEADER = """theorem partial
  given k : (Real, Real) -> Real, x, y in Real, u in Real^n
  assume forall a in Real: differentiable(fun b in Real: k(a, b))
  assume forall b in Real: differentiable(fun a in Real: k(a, b))
"""


def verdict(statement):
    with Checker(Options(jobs=0, cache=False, timeout=0.5, advice=False)) as checker:
        (module,) = checker.load_text(f"{HEADER}  show {statement}\n")
        assert not module.errors
        return checker.judge(module.claims)[module.claims[0]].verdict


def test_the_chain_rule_holds_in_a_later_argument():
    assert verdict("grad(k(x, y)^2, y) = 2*k(x, y)*grad(k(x, y), y)") == "proved"


@pytest.mark.parametrize(
    "statement",
    [
        "grad(k(x, y), y) = grad(k(x, y), x)",
        "grad(k(x, y), y) = grad(k(y, x), y)",
        "x = y implies grad(k(y, y), y) = grad(k(x, y), y)",
        "grad(k(x, 1/y), y) = grad(k(x, 1/y), y)",
        "grad(k(x, abs(y)), y) = grad(k(x, abs(y)), y)",
        "grad(sum(k(u[i], y) for i in 2..n), y) = grad(sum(k(u[i], y) for i in 1..n), y)",
        "grad(sum(k(u[i], y) for i in 1..n), y) = n*grad(k(u[1], y), y)",
    ],
)
def test_a_near_miss_is_not_proved(statement):
    assert verdict(statement) != "proved"
