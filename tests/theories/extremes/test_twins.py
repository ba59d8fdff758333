"""Each way to a proof about extremes and norms, beside a near miss that the prover alone must not accept."""

import pytest

from tests.soundness.twins import check_twins

TWINS = {
    "a parabola that opens upwards": "given a in Real assume a «>¦!=» 0 show min(a*x^2 + x for x in Real) = -1/(4*a)",
    "a bound that is not attained": "show «inf¦min»(exp(x) for x in Real) = 0",
    "an open end": "show max(x for x in Real if 0 <= x «<=¦<» 1) = 1",
    "no bound": "given c in Real show sup(c*x «- x^2¦» for x in Real) >= 0",
    "no member": "given S subset Real, p in «S¦Real» show inf(x^2 for x in S) >= 0",
    "no member, and a constant": "given c in Real assume c «>¦<» 0 show sup(1 for x in Real if x^2 < c) = 1",
    "two optimisers": "show argmin((x^2 - 1)^2 for x in Real «if x > 0¦») = {1}",
    "an optimiser outside the set": "show «1¦0» in argmin(x^2 for x in Real if x >= 1)",
    "an optimiser that is no integer": "show «0¦1/2» in argmin((2*m - 1)^2 for m in {«0, 1¦0, 1, 2»})",
    "integers and reals": "show inf(k^2 - k for k in «Real¦Nat») = -1/4",
    "one member in all": "given a in Real^k show defined(max(a[i] for i, j in 1..k if i «<=¦<» j))",
    "two variables": "show min((x - 1)^2 + (x + y)^2 for x, y in Real) = «0¦1»",
    "a listed set": "given z in Real show max(s*z for s in {«-1¦0», 1}) = abs(z)",
    "a step of any length": (
        "given w, g in Real^n, eta in Real assume eta > 0"
        " show argmin(dot(g, x) + norm(x - w)^2/(2*eta) for x in Real^n) = {w «-¦+» eta*g}"
    ),
    "the only solution of the normal equations": (
        "given X in Real^(m, n), y in Real^m, w in Real^n assume w in argmin(norm(X*v - y)^2 for v in Real^n)"
        " show «X^T*X*w = X^T*y¦X*w = y»"
    ),
    "a matrix": "given A in Real^(m, n) show min(norm(X - A)^2 + norm(X)^2 for X in Real^(m, n)) = norm(A)^2/«2¦4»",
    "a weight on a supremum": (
        "given f : Real -> Real, c in Real assume forall x in Real: f(x) <= 1 assume c «>=¦<» 0"
        " show c*sup(f(x) for x in Real) <= c"
    ),
    "a strict bound on each member": (
        "given f : Real -> Real assume forall x in Real: f(x) < 1 show sup(f(x) for x in Real) «<=¦<» 1"
    ),
    "a member near the supremum": (
        "given f : Real -> Real assume defined(sup(f(x) for x in Real)) and sup(f(x) for x in Real) «>¦>=» 1"
        " show exists z in Real: f(z) >= 1"
    ),
    "the order of two extremes": (
        "given L : (Real, Real) -> Real"
        " assume defined(sup(inf(L(x, y) for x in Real) for y in Real) + inf(sup(L(x, y) for y in Real) for x in Real))"
        " show sup(inf(L(x, y) for x in Real) for y in Real) «<=¦>=» inf(sup(L(x, y) for y in Real) for x in Real)"
    ),
    "what is defined": "given x in Real assume defined(«log(x)¦sqrt(x)») show x > 0",
    "what is not defined": "given x in Real assume not defined(«sqrt(x)¦log(x)») show x < 0",
    "what is defined in one branch": "given x in Real show defined(if x «>¦>=» 0 then 1/x else 0)",
    "a need beside `defined`": "given x in Real show defined(1/x) «implies¦or» 1/x != 0",
    "the order of a norm": "given v in Real^n, p in Real assume p «>= 1¦> 0» show defined(norm(v, p))",
    "the largest of no entries": (
        "given k in Nat, v[1..k] in Real show defined(«norm(v, infinity)¦max(v[i] for i in 1..k)»)"
    ),
    "a projection": "given K subset Real^n, v in Real^n assume «defined(project(v, K))¦true» show project(v, K) in K",
    "a goal that is opened": (
        "given c in Real show c in «argmin¦argmax»((x - c)^2 for x in Real) proof fix y in Real have (y - c)^2 >= 0 qed"
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_only_the_true_twin_is_proved(name):
    check_twins(TWINS[name])
