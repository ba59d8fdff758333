"""False claims about random variables, put to the prover alone, and true ones put to the search alone."""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.refute.asking import claim
from verify import refute
from verify.fuel import Fuel
from verify.language.tree.obligations import checks
from verify.prove import Prover
from verify.run.workers.stack import deep

GIVEN = "given X, Y, Z in Random(Real), H[1..n] in Random(Real), N in Random(1..n), f : Real -> Real"
FALSE = """
assume forall x in Real: X != x show false
assume forall x in Real: Pr(X = x) = 0 show Pr(X = Y) = 0
assume independent(X, X) show X = 0
assume independent(X, Y | Z) show E(X | Y) = E(X)
assume independent(X, Y) show E(X | Y, Z) = E(X | Z)
assume independent(H) show E(H[1]*H[n]) = E(H[1])*E(H[n])
assume iid(H) show E(H[N]) = E(H[1])
assume iid(H) show E(H[1]*X) = E(H[n]*X)
assume iid(H) show E(H[1] | X) = E(H[n] | X)
assume iid(H) show H[1] = H[n]
show E(H[N] | H) = H[N]
show E(sum(H[i] for i in 1..N) | H) = sum(H[i] for i in 1..N)
show E(X | X^2) = X
show E(X | f(X)) = X
show E(X | X > 0)*Pr(X > 0) = E(max(X, 0))
show defined(E(X - X*indicator(Y > 0)))
assume defined(E(X + Y)) show defined(E(X))
assume defined(E(X)) and X >= Y show defined(E(Y))
assume independent(X, Y) and defined(E(X*Y)) show defined(E(X))
assume independent(X, Y | Z) and defined(E(X)) and defined(E(Y)) show defined(E(X*Y))
assume defined(E(X | Y > 0)) show defined(E(X))
assume E(X | Y) = 0 show defined(E(X*Y))
assume 0 < X <= 1 show defined(E(1/X))
assume 0 < X <= 1 show defined(E(log(X)))
assume abs(X) <= 1 show defined(E(f(X)))
assume X > 0 show exists c in Real: c > 0 and surely(X >= c)
assume X ~ Normal(0, 1) show E(X/X^2) = 0
assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) show E(X*Y) = 1
assume X ~ Normal(0, 1) show E(E(x*X for x ~ Normal(0, 1))) = 1
assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) and independent(X, Y) show E(X/Y) = 0
assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) and Cov(X, Y) = 0 show independent(X, Y)
assume X ~ Uniform(0, 1) show E(Y | X = 0) = E(Y | X = 0)
show E((fun a in Real: E(a*Y))(X)) = E(X*Y)
show abs(X) = X proof case X >= 0 proof qed case X < 0 proof have false qed qed
show surely(X >= 0) or surely(X < 0) proof case X >= 0 proof qed case X < 0 proof qed qed
"""
TRUE = """
assume X ~ Normal(0, 1) show Pr(X = 0) = 0 and X^2/X = X
assume X ~ Uniform(0, 1) show E(log(X)) = -1 and 0 < X < 1
assume X ~ Poisson(1) show E(1/X | X > 0) <= 1
assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) show Var(X + Y) <= 4 and E(X*Y)^2 <= 1
assume X ~ Normal(0, 1) and Y ~ Normal(0, 4) and independent(X, Y) show E(X | X + Y) = (X + Y)/5
assume X ~ Normal(0, 1) and Y ~ Normal(0, 1) and independent(X, Y) show independent(X + Y, X - Y) and X*Y != 1
assume X ~ Normal(0, 1) and Y = X^2 show E(X*Y) = 0 and not independent(X, Y)
assume X ~ Bernoulli(1/2) and Y ~ Bernoulli(1/2) and Cov(X, Y) = 0 show independent(X, Y)
assume X ~ Exponential(1) and Y ~ Exponential(1) and independent(X, Y) show X + Y ~ Gamma(2, 1)
assume defined(E(X^2)) and defined(E(Y^2)) show defined(E(X*Y))
assume abs(X) <= 1 show exists c in Real: surely(X^2 < c)
show exists c in Real: Pr(X <= c) > 0
assume E(X) = 0 show E(abs(X)) >= 0 proof have E(X + 1) = 1 have E(E(X | Y)) = 0 qed
"""


@pytest.mark.parametrize("text", FALSE.strip().splitlines())
def test_a_false_claim_is_not_proved(text):
    stated = claim(f"{GIVEN} {text}")
    prover = Prover(stated)
    assert not all(deep(prover.attempt, check, Fuel(0.15), "full").proved for check in checks(stated))


@pytest.mark.parametrize("text", TRUE.strip().splitlines())
def test_a_true_claim_is_not_refuted(text):
    stated = claim(f"given X, Y in Random(Real) {text}")
    assert not [found for check in checks(stated) if (found := refute.attempt(check, Fuel(0.1), "full"))]
