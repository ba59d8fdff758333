"""For each tactic: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed

METHODS = {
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
        (" + l*eye(n)", ""),
    ),
    "vectors that differ are apart": (
        "given u, v in Real^n assume u != v show dist(u, v)^2 > 0",
        ("> 0", "> 1"),
    ),
    "Cauchy-Schwarz with the vector of ones": (
        "given x in Real^n show sum(abs(x[i]) for i in 1..n) <= sqrt(n)*norm(x)",
        ("<= sqrt", "< sqrt"),
    ),
    "the triangle inequality with weights": (
        "given u, v in Real^n, t in Real assume 0 <= t <= 1 show norm(t*u + (1 - t)*v) <= t*norm(u) + (1 - t)*norm(v)",
        ("0 <= t", "-1 <= t"),
    ),
    "squares of sums and differences": (
        "given a, b, c in Real^n show dot(a, b) + dot(b, c) + dot(c, a) <= dot(a, a) + dot(b, b) + dot(c, c)",
        ("+ dot(c, c)", ""),
    ),
    "both sides are multiplied by a matrix": (
        "given A, B in Real^(n, n) assume invertible(A) and invertible(B) show inv(A*B) = inv(B)*inv(A)",
        ("inv(B)*inv(A)", "inv(A)*inv(B)"),
    ),
    "a vector of a given length": (
        "given w in Real^n, r in Real assume r >= 0 show exists d in Real^n: norm(d) <= r and dot(w, d) = -r*norm(w)",
        ("norm(d) <= r", "norm(d) < r"),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)
