"""For each method of the search: a claim that needs it, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves

CONVEX = "forall u, v in S, t in Real: 0 <= t <= 1 implies t*u + (1 - t)*v in S"

METHODS = {
    "powers with one exponent are in the order of their bases": (
        "given a, b, p in Real assume a > 0 and b > 0 and p >= 0 show (a - b)*(a^p - b^p) >= 0",
        ("p >= 0", "p <= 0"),
    ),
    "an equation rewrites under sums": (
        "given x[1..k] in Real^n, a in Real^k, w, v in Real^n assume w = sum(a[i]*x[i] for i in 1..k)"
        " show dot(w, v) = sum(a[i]*dot(x[i], v) for i in 1..k)",
        ("sum(a[i]*dot", "sum(dot"),
    ),
    "a rewrite of the whole array reaches a fact about one entry": (
        "given u : Real -> Real, a, r in Real assume forall k in Nat: u(k) = a*r^k assume u(1) = 2 show a*r = 2",
        ("a*r = 2", "a = 2"),
    ),
    "a label has two values": (
        "given y[1..m] in {-1, 1}, a in Real^m assume sum(a[i]*y[i] for i in 1..m) = 0"
        " show sum(a[i] for i in 1..m if y[i] = 1) = sum(a[i] for i in 1..m)/2",
        ("/2", "/3"),
    ),
    "a listed set gives bounds": (
        "given y[1..k] in {-1, 1} show sum(y[i] for i in 1..k) <= k",
        ("<= k", "< k"),
    ),
    "a symmetric matrix has a symmetric inverse": (
        "given Q in Real^(n, n) assume Q^T = Q assume invertible(Q) show inv(Q)^T = inv(Q)",
        ("assume Q^T = Q", ""),
    ),
    "the inverse of the identity": (
        "given v in Real^n assume invertible(eye(n)) show inv(eye(n))*(eye(n)*v) = v",
        ("= v", "= -v"),
    ),
    "only 0 is sent to 0": (
        "given X in Real^(m, n), l in Real assume l > 0 show invertible(X^T*X + l*eye(n))",
        ("l > 0", "l >= 0"),
    ),
    "the logarithm of a quotient splits": (
        "given p in Real assume 0 < p < 1 show grad(-p*log(p) - (1 - p)*log(1 - p), p) = log((1 - p)/p)",
        ("log((1 - p)/p)", "log(p/(1 - p))"),
    ),
    "a fractional power of a number": (
        "given x in Real assume 11^(1/4)*x = 1 show x^4 = 1/11",
        ("1/11", "11"),
    ),
    "facts about each term are multiplied and summed": (
        "given a, s in Real^k assume forall i in 1..k: a[i] >= 0 and s[i] > 0 assume sum(a[i] for i in 1..k) = 1"
        " show sum(a[i]*s[i] for i in 1..k) > 0",
        ("s[i] > 0", "s[i] >= 0"),
    ),
    "a sum bounds each of its terms": (
        "given a in Real^k, j in 1..k show exp(a[j]) <= sum(exp(a[i]) for i in 1..k)",
        ("<= sum", "< sum"),
    ),
    "vectors that differ are apart": (
        "given u, v in Real^n assume u != v show dist(u, v)^2 > 0",
        ("> 0", "> 1"),
    ),
    "Cauchy-Schwarz with the vector of ones": (
        "given x in Real^n show sum(abs(x[i]) for i in 1..n) <= sqrt(n)*norm(x)",
        ("sqrt(n)*", ""),
    ),
    "the triangle inequality with weights": (
        "given u, v in Real^n, t in Real assume 0 <= t <= 1 show norm(t*u + (1 - t)*v) <= t*norm(u) + (1 - t)*norm(v)",
        ("0 <= t", "-1 <= t"),
    ),
    "a square is completed": (
        "given a, b, c in Real^n show dot(a, b) + dot(b, c) + dot(c, a) <= dot(a, a) + dot(b, b) + dot(c, c)",
        ("+ dot(c, c)", ""),
    ),
    "the mean of two monomials": (
        "given a, b, c in Real assume a > 0 and b > 0 and c > 0 show a^2/b + b^2/c + c^2/a >= a + b + c",
        (">= a", "> a"),
    ),
    "tangents of log under a sum": (
        "given p, q in Real^k assume forall i in 1..k: p[i] > 0 and q[i] > 0"
        " assume sum(p[i] for i in 1..k) = 1 and sum(q[i] for i in 1..k) = 1"
        " show sum(p[i]*log(p[i]/q[i]) for i in 1..k) >= 0",
        (">= 0", "> 0"),
    ),
    "a sign law stands against the denial of the goal": ("given v in Real^n show norm(v) >= 0", (">=", ">")),
    "an even power that is not multiplied out": ("given x in Real show (x + 1)^400 >= 0", ("400", "401")),
    "an even power that is": ("given a, b, c in Real show (a + b - c)^8 >= 0", ("^8", "^7")),
    "a gradient that is not 0 has a positive square": (
        "given f : Real^n -> Real, x in Real^n assume differentiable(f) assume grad(f(x), x) != 0"
        " show norm(grad(f(x), x))^2 > 0",
        ("> 0", "> 1"),
    ),
    "a range splits anywhere": (
        "given a in Real^k, m in 1..k"
        " show sum(a[i] for i in 1..k) = sum(a[i] for i in 1..m) + sum(a[i] for i in m + 1..k)",
        ("m + 1..k", "m..k"),
    ),
    "triangular sums are exchanged": (
        "given A in Real^(k, k)"
        " show sum(sum(A[i, j] for j in 1..i) for i in 1..k) = sum(sum(A[i, j] for i in j..k) for j in 1..k)",
        ("i in j..k", "i in 1..j"),
    ),
    "both sides are multiplied by a matrix": (
        "given A, B in Real^(n, n) assume invertible(A) and invertible(B) show inv(A*B) = inv(B)*inv(A)",
        ("inv(B)*inv(A)", "inv(A)*inv(B)"),
    ),
    "an induction keeps a potential in hand": (
        "given g[1..k] in Real^n, x[0..k] in Real^n assume forall i in 1..k: x[i] = x[i - 1] - g[i]"
        " show sum(2*dot(g[i], x[i - 1]) - norm(g[i])^2 for i in 1..k) <= norm(x[0])^2",
        ("norm(x[0])^2", "norm(x[0])^2/2"),
    ),
    "a fact about all numbers is left to z3": (
        "given x, y in Real^n assume forall t in Real: norm(x) <= norm(x + t*y) show dot(x, y) = 0",
        ("norm(x) <=", "t < 0 or norm(x) <="),
    ),
    "a number by least squares": (
        "given x, y in Real^n assume x != 0 assume abs(dot(x, y)) = norm(x)*norm(y) show exists c in Real: y = c*x",
        ("assume x != 0", ""),
    ),
    "a vector of a given length": (
        "given w in Real^n, r in Real assume r >= 0 show exists d in Real^n: norm(d) <= r and dot(w, d) = -r*norm(w)",
        ("norm(d) <= r", "norm(d) < r"),
    ),
    "a bound on a whole family": (
        "given a in Real^k show exists c in Real: forall i in 1..k: a[i] < c",
        ("a[i] < c", "a[i] = c"),
    ),
    "an instance from the factors of a double sum": (
        "given K in Real^(m, m), g, c in Real^m assume forall v in Real^m: v^T*K*v >= 0"
        " show sum(c[i]*c[j]*g[i]*K[i, j]*g[j] for i, j in 1..m) >= 0",
        ("*g[j]", ""),
    ),
    "decimal bounds": ("show 0.693 < log(2) < 0.694", ("0.693 <", "0.6932 <")),
    "equal arrays as arguments": (
        "given f : Real^2 -> Real, u, v in Real^2 assume u[1] = v[1] and u[2] = v[2] show f(u) = f(v)",
        ("and u[2] = v[2]", ""),
    ),
    "a maximum is attained": (
        "given a in Real^k, s in Real assume s > 0 show max(s*a[i] for i in 1..k) = s*max(a[i] for i in 1..k)",
        ("s > 0", "s != 0"),
    ),
    "a recurrence telescopes": (
        "given f[0..k] in Real, g in Real^k assume forall i in 1..k: f[i] <= f[i - 1] - g[i]"
        " show sum(g[i] for i in 1..k) <= f[0] - f[k]",
        ("f[0] - f[k]", "f[1] - f[k]"),
    ),
    "powers of the index have closed sums": (
        "given n in Nat show sum(k^3 for k in 1..n) = sum(k for k in 1..n)^2",
        ("k^3", "k^2"),
    ),
    "induction with a base of any sign": (
        "given v[0..k] in Real, g, beta in Real assume v[0] = 0"
        " assume forall t in 1..k: v[t] = beta*v[t - 1] + (1 - beta)*g show v[k] = (1 - beta^k)*g",
        ("assume v[0] = 0", ""),
    ),
    "induction with a base that may be 0": (
        "given e[0..k] in Real, r in Real assume r >= 0 assume forall i in 1..k: e[i] <= r*e[i - 1]"
        " show e[k] <= r^k*e[0]",
        ("assume r >= 0", ""),
    ),
    "a number is left to z3": ("given a, b in Real assume a < b show exists c in Real: a < c < b", ("a < b", "a <= b")),
    "a witness that makes an instance false outright": ("show exists c in Real: c > 0", ("c > 0", "c^2 < 0")),
    "an instance at a turning point": (
        "given f : Real^n -> Real, x, g in Real^n, low in Real assume forall y in Real^n: low <= f(y)"
        " assume forall y in Real^n: f(y) <= f(x) + dot(g, y - x) + norm(y - x)^2/2 show norm(g)^2 <= 2*(f(x) - low)",
        ("2*(f(x)", "(f(x)"),
    ),
    "a small enough step": (
        f"given S subset Real^n, p, y in S, a in Real^n assume {CONVEX}"
        " assume forall z in S: dist(a, p) <= dist(a, z) show dot(a - p, y - p) <= 0",
        (f"assume {CONVEX}", ""),
    ),
    "the least of finitely many": (
        "given a in Real^k show exists r in 1..k: forall i in 1..k: a[r] <= a[i]",
        ("<= a[i]", "< a[i]"),
    ),
    "a least value on a closed and bounded set": (
        "given c in Real^n show exists p in Real^n: norm(p) <= 1 and"
        " forall z in Real^n: norm(z) <= 1 implies dot(c, p) <= dot(c, z)",
        ("norm(p) <= 1", "norm(p) < 1"),
    ),
    "a vector chain is put together entry by entry": (
        "given u, v, w in Real^n assume u = v and v = w show 2*u = u + w proof calc 2*u = u + v = u + w qed",
        ("assume u = v and", "assume"),
    ),
    "a gradient's need is lowered alike each time": (
        "given f, g : Real^n -> Real, x in Real^n, s in Real assume differentiable(f) and differentiable(g)"
        " show grad(f(x) + s*g(x), x) = grad(f(x), x) + s*grad(g(x), x)",
        (" and differentiable(g)", ""),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved(method):
    assert proves(claim_of(METHODS[method][0]))


@pytest.mark.parametrize("method", METHODS)
def test_its_false_neighbour_is_not(method):
    text, (old, new) = METHODS[method]
    assert old in text
    assert not proves(claim_of(text.replace(old, new, 1)), "quick")
