"""For each method of the search: a claim that it proves, and the change to that claim which makes it false."""

import pytest

from tests.prove.proving import claim_of, proves, proves_changed

METHODS = {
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
    "a sign law stands against the denial of the goal": ("given v in Real^n show norm(v) >= 0", (">=", ">")),
    "an even power that is not multiplied out": ("given x in Real show (x + 1)^400 >= 0", ("400", "401")),
    "an even power that is": ("given a, b, c in Real show (a + b - c)^8 >= 0", ("^8", "^7")),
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
    "a bound on a whole family": (
        "given a in Real^k show exists c in Real: forall i in 1..k: a[i] < c",
        ("a[i] < c", "a[i] = c"),
    ),
    "an instance from the factors of a double sum": (
        "given K in Real^(m, m), g, c in Real^m assume forall v in Real^m: v^T*K*v >= 0"
        " show sum(c[i]*c[j]*g[i]*K[i, j]*g[j] for i, j in 1..m) >= 0",
        ("*g[j]", ""),
    ),
    "equal arrays as arguments": (
        "given f : Real^2 -> Real, u, v in Real^2 assume u[1] = v[1] and u[2] = v[2] show f(u) = f(v)",
        ("and u[2] = v[2]", ""),
    ),
    "a number is left to z3": ("given a, b in Real assume a < b show exists c in Real: a < c < b", ("a < b", "a <= b")),
    "a witness that makes an instance false outright": ("show exists c in Real: c > 0", ("c > 0", "c^2 < 0")),
    "a vector chain is put together entry by entry": (
        "given u, v, w in Real^n assume u = v and v = w show 2*u = u + w proof calc 2*u = u + v = u + w qed",
        ("assume u = v and", "assume"),
    ),
}


@pytest.mark.parametrize("method", METHODS)
def test_the_claim_is_proved_and_its_false_neighbour_is_not(method):
    text, change = METHODS[method]
    assert proves(claim_of(text))
    assert not proves_changed(text, *change)
