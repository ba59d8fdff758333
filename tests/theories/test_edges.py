"""False claims at the edges of the laws and binders, and formulas that an author may mean the other way."""

import pytest

from tests.support import check_text

FALSE = [
    "given n in Nat show sum(exp(i) for i in 1..n) > 0",
    "given n in Nat show sum(indicator(i >= 1) for i in 1..n) >= 1",
    "given n in Nat show prod(factorial(i) for i in 1..n) > 1",
    "given x in Real^n, i in 1..n show sum(sin(x[j]) for j in 1..n) = n*sin(x[i])",
    "given x in Real^n show sum(floor(x[i]) for i in 1..n) = floor(sum(x[i] for i in 1..n))",
    "given x in Real^n show sum(cosh(x[i]) for i in 1..n) > 1",
    "given x in Real show sin(x)/sin(x) = 1",
    "given x in Real show tan(x)*cos(x) = sin(x)",
    "given x in Real show sign(x)*sign(x) = 1",
    "given x in Real show exp(log(x)) = x",
    "given x, y in Real assume x*y > 0 show log(x*y) = log(x) + log(y)",
    "given n in Nat show factorial(n) = n*factorial(n - 1)",
    "given n in Nat show binomial(n, 1) >= 1",
    "given x in Real show Gamma(x + 1) = x*Gamma(x)",
    "given x in Real show grad(floor(x), x) = 0",
    "given x in Real show grad(sign(x), x) = 0",
    "given x in Real assume -pi <= x < 0 show sin(x) < 0",
    "given x in Real assume pi/2 <= x <= pi show cos(x) < 0",
    "given x in Real assume x >= 0 show grad(sqrt(x), x)*2*sqrt(x) = 1",
    "given x in Real show grad(abs(x), x)^2 = 1",
    "given x in Real show grad(1/x, x)*x^2 = -1",
    "given x in Real, k in Int show grad(x^k, x)*x = k*x^k",
    "show continuous(fun x in Real: floor(x))",
    "show differentiable(fun x in Real: abs(sin(x)))",
    "given k in Int show (-1)^(3*k) = 1",
    "given k : (Real, Real) -> Real, x, y in Real show k(x, y) = k(y, x)",
    "given f[1..T] : Real -> Real, x in Real show f[1](x) = f[T](x)",
    r"given n in Nat show $\sin(n + 1)\pi = \pi \sin(n + 1)$",
    r"given x in Real show $\mathbb{1}_{x > 0}(x) = \max(x, 0)$",
    r"given n in Nat show $\log (n + 1)! = \log(n + 1)$",
    r"given x in Real show $\cos xe^{x} = \cos(x e^{x})$",
    r"given x, y in Real^n, I in Real^(n, n) show $I x = x$",
    r"given delta in Real^(n, n), i in 1..n show $\delta_{ii} = 1$",
    r"given e[1..n] in Real^n, a in Real^n, i in 1..n show $e_i^\top a = a_i$",
]


@pytest.mark.parametrize("claim", FALSE)
def test_it_is_refuted_undefined_or_refused(claim):
    result = check_text(f"theorem t {claim}", timeout=2)
    verdicts = [each.verdict for each in result.claims]
    assert verdicts in (["refuted"], ["undefined"]) or (result.errors and "$" in claim and not verdicts)
