"""False or ambiguous claims at the limits of the rules for kinks, matrices and extremes, and of their LaTeX."""

# ruff: noqa: E501  (each row of the table is one case)

import pytest

from tests.support import check_text

TRIES = r"""
undefined  given x in Real assume x = 0 show grad(abs(x), x) = 0
undefined  given x in Real assume x = 0 show grad(if x >= 0 then 1 else 0, x) = 0
undefined  given x in Real assume x = 0 show grad(if x = 0 then 0 else x + 1, x) = 1
refuted  given x in Real assume x = 0 show grad(if x = 0 then 0 else x, x) = 0
unknown  given x in Real assume x = 0 show grad(if x = 0 then 0 else x^2*sin(1/x) + x, x) = 0
undefined  given x in Real assume x = 0 show grad(if x > 0 then sqrt(x) else 0, x) = 0
undefined  given x in Real^1 assume x = 0 show grad(norm(x), x) = 0
undefined  given x in Real^n assume x = 0 show grad(norm(x) - abs(x[1]), x) = 0
undefined  given x in Real, a in Real^n assume x = 0 show grad(sum(abs(x - a[i]) for i in 1..n), x) = sum(sign(x - a[i]) for i in 1..n)
refuted  given x in Real, k in Int show grad(sum(x*abs(x) for i in 1..k), x) = 2*k*abs(x)
undefined  given x, c in Real show grad((if c > 0 then abs(x) else 0) - abs(x), x) = 0
refuted  given x in Real, i in 1..n, a in Real^n show grad(sum(max(0, x - a[i])^2 for i in 1..n), x) = 2*n*max(0, x - a[i])
refuted  given a, b in Real assume a < b show exists c in Real: a < c < b and abs(b) - abs(a) = sign(c)*(b - a)
refuted  given f : Real -> Real, a, b in Real assume differentiable(f) show exists c in Real: a < c < b and f(b) - f(a) = grad(f(c), c)*(b - a)
refuted  given a, b in Real assume a < b and a != 0 and b != 0 show 1/b <= 1/a
refuted  given x in Real assume x >= 0 show exp(x) - floor(x)*10 >= 1
refuted  given f : Real -> Real assume differentiable(f) show differentiable(fun t in Real: grad(f(t), t))
refuted  show differentiable(fun t in Real: abs(t))
refuted  given A in Real^(n, n) show grad(det(A), A) = 0
refuted  given A in Real^(2, 2) assume A = [[1, 1], [1, 1]] show grad(det(A), A) = 0
refuted  given A in Real^(n, n) assume invertible(A) show grad(log(abs(det(A))), A) = inv(A)
refuted  given A in Real^(n, n) assume invertible(A) show grad(trace(inv(A)), A) = -inv(A)*inv(A)
undefined  given A in Real^(n, n) assume psd(A) show grad(eigmax(A + A^T), A) = 0
undefined  given A in Real^(m, n) show grad(opnorm(A), A) = 0
refuted  given A in Real^(n, n), k in Nat show grad(trace(A^k), A) = 0
refuted  given n in Nat, A in Real^(n, n) assume n = 0 show exists v in Real^n: norm(v) = 1 and norm(A*v) = opnorm(A)
refuted  given n in Nat, A in Real^(n, n) assume symmetric(A) show exists v in Real^n: dot(v, v) = 1 and A*v = eigmax(A)*v
refuted  given n in Nat show det(0*eye(n)) = 0
refuted  given A in Real^(1, 1) show det(-A) = det(A)
refuted  given A in Real^(n, n), c in Real assume invertible(A) show invertible(c*A)
refuted  given A in Real^(m, n), B in Real^(n, m) assume A*B = eye(m) show B*A = eye(n)
refuted  given X in Real^(m, n), l in Real assume l >= 0 show invertible(X^T*X + l*eye(n))
undefined  show sup(x for x in Real if x < x) <= 0
undefined  show sup(x + y for x, y in Real if x <= 0) <= 1
refuted  given x in Real show sup(x*y for y in Real if 0 <= y <= 1) = x
refuted  given y in Real assume y = 5 show sup(inf(x + y for y in Real if y >= 0) for x in Real if x <= y) = 10
undefined  given a in Real^n show max(a[i] - a[j] for i in 1..n, j in 1..i - 1) >= max(a[i] - a[j] for i in 1..n, j in 1..i - 1)
undefined  given c in Real show inf(c*x^2 for x in Real) = 0
undefined  show min(1/x for x in Real if x > 0) = 0
refuted  given n in Nat, v in Real^n show sum(softmax(v)[i] for i in 1..n) = 1
refuted  given v in Real^n, i in 1..n show softmax([v[i] for j in 1..n])[i] = softmax(v)[i]
refuted  given n in Nat, v in Real^n assume n = 0 show norm(v, infinity) = 1
undefined  given S subset Real^n, v in Real^n assume closed(S) show project(v, S) in S
error  given A in Real^(n, n) assume invertible(A) show $A^{-1}_{11} = 1/A_{11}$
refuted  given A in Real^(n, n) show $|A| \ge 0$
error  given A in Real^(n, n) show $\|A\|^2 = \operatorname{tr}(A^\top A)$
error  given A, B in Real^(n, n) show $A \circ B = B \circ A$
refuted  given A in Real^(n, n) assume forall i, j in 1..n: A[i, j] >= 0 show $A \succeq 0$
error  given A in Real^(n, n) assume psd(A) show $A \ge 0$
refuted  given s in Real assume s > 0 show $\frac{\partial}{\partial s^2} s^4 = 12 s^2$
error  given A in Real^(n, n), x in Real^n show $\frac{\partial A x}{\partial x} = A$
error  given x in Real^n show $\|x\|_0 \le \|x\|_1$
error  given A in Real^(n, n) show $\exp(A)_{11} = \exp(A_{11})$
"""


@pytest.mark.parametrize(("outcome", "claim"), [row.split("  ", 1) for row in TRIES.strip().splitlines()])
def test_it_is_not_proved(outcome, claim):
    results = check_text(f"theorem t {claim}", timeout=3)
    assert [each.verdict for each in results.claims] == ([] if outcome == "error" else [outcome])
    assert not results.ok
