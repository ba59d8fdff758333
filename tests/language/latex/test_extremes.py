"""Extremes, optimisers, projections and norms as authors write them. An outcome after `!` is words of the error."""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.support import check_text
from verify.language.files.modules import Loader
from verify.language.tree.printing import show

HEADER = (
    "given x, w, w_star, v, g in Real^n, y in Real^m, X in Real^(m, n), r, p, c in Real, f, h : Real^n -> Real,"
    " S subset Real^n, a in Real^k"
)
READINGS = r"""
w^* = \arg\min_w \|Xw - y\|^2 + c\|w\|^2  ->  argmin(norm(X*w - y)^2 + c*norm(w)^2 for w in Real^n) = {w_star}
w = \underset{w}{\operatorname{argmin}} \; \frac12\|Xw - y\|^2 + c\|w\|_1  ->  argmin(1/2*norm(X*w - y)^2 + c*norm(w, 1) for w in Real^n) = {w}
w \in {\arg\min}_{u} \|Xu - y\|^2  ->  w in argmin(norm(X*u - y)^2 for u in Real^n)
\text{arg min}_{u \in S} f(u) = v  ->  argmin(f(u) for u in S) = {v}
\sup_{\|x\| \le 1} g^\top x = \|g\|  ->  sup(g^T*x for x in Real^n if norm(x) <= 1) = norm(g)
\sup_{\|x\| \le r} r x^\top g = r^2\|g\|  ->  sup(r*x^T*g for x in Real^n if norm(x) <= r) = r^2*norm(g)
\sup_{\|u\|_\infty \le 1} \langle g, u \rangle = \|g\|_1  ->  sup(dot(g, u) for u in Real^n if norm(u, infinity) <= 1) = norm(g, 1)
\sup_{x \ne v} \frac{|f(x) - f(v)|}{\|x - v\|} \le c  ->  !one in which `v` varies and one in which it is fixed
\sup_{x \ne 0} \frac{\|Xx\|}{\|x\|} \le c  ->  sup(norm(X*x)/norm(x) for x in Real^n if x != 0) <= c
\sup_x \langle v, x\rangle - f(x) \ge -f(0)  ->  sup(dot(v, x) - f(x) for x in Real^n) >= -f(0)
\sup_x \{\langle v, x\rangle - f(x)\} \ge \langle v, x\rangle - f(x)  ->  sup(dot(v, x) - f(x) for x in Real^n) >= dot(v, x) - f(x)
\min_x f(x) - f(x) \le 0  ->  !a term inside the `\min` and one after it
\min_x f(x) + h(x) \le f(x) + h(x)  ->  !a term inside the `\min` and one after it
\min_x f(x) + h(x) \ge \min_x f(x) + \min_x h(x)  ->  min(f(x) + h(x) for x in Real^n) >= min(f(x) for x in Real^n) + min(h(x) for x in Real^n)
\min_w f(w) + h(w) = f(w^*) + h(w^*)  ->  min(f(w) + h(w) for w in Real^n) = f(w_star) + h(w_star)
f(x) - \min_x f(x) \ge 0  ->  f(x) - min(f(x) for x in Real^n) >= 0
-\min_x f(x) + h(x) + c \ge 0  ->  !a term inside the `\min` and one after it
\min_t t^2 - 2ct = -c^2  ->  min(t^2 - 2*c*t for t in Real) = -c^2
\min_{t > 0} c/t + t \ge 0  ->  min(c/t + t for t in Real if t > 0) >= 0
\max_{0 \le t \le 1} t c = c  ->  max(t*c for t in Real if 0 <= t <= 1) = c
\max_{t \in [0, 1]} t(1-t) = 1/4  ->  max(t*(1 - t) for t in {t in Real | 0 <= t <= 1}) = 1/4
\inf_{j \in \mathbb{N}} \frac{1}{j+1} = 0  ->  inf(1/(j + 1) for j in Nat) = 0
\sup_i a_i = \max_{1 \le i \le k} a_i  ->  sup(a[i] for i in 1..k) = max(a[i] for i in 1..k)
1 \in \arg\max_i a_i  ->  1 in argmax(a[i] for i in 1..k)
\max_{1 \le t \le k} t = k  ->  !a `\max` over a real variable and an integer
\inf\{f(x) : \|x\| \le 1\} \le f(0)  ->  inf(f(x) for x in Real^n if norm(x) <= 1) <= f(0)
\inf\{\|x - u\| \mid u \in S\} \ge 0  ->  inf(norm(x - u) for u in S) >= 0
\inf\{t : x \in S, t > 0\} \ge 0  ->  !it is not clear what this runs over
\max\{a_i : 1 \le i \le k\} \ge a_1  ->  max(a[i] for i in 1..k) >= a[1]
c = \min_x f(x) + h(x) \quad \text{s.t.} \quad Xx = y, \; x \ge 0  ->  c = min(f(x) + h(x) for x in Real^n if X*x = y and (forall j in 1..n: x[j] >= 0))
c = \min_x f(x) \quad \text{s.t.} \quad x_i \ge 0, \; i = 1, \dots, n  ->  c = min(f(x) for x in Real^n if forall i in 1..n: x[i] >= 0)
c = \min_x f(x) \quad \text{s.t.} \quad x_i \ge 0 \ \forall i  ->  c = min(f(x) for x in Real^n if forall i in 1..n: x[i] >= 0)
\begin{aligned} c = \underset{x, t}{\text{minimize}} \quad & t \\ \text{subject to} \quad & f(x) \le t \\ & h(x) \le t \end{aligned}  ->  c = min(t for x in Real^n, t in Real if f(x) <= t and h(x) <= t)
c = \min_x f(x) \quad \text{s.t.} \quad \|x\| \le 1, \quad c > 0  ->  !a constraint and a further statement
\max_{s \ge 0} \min_x f(x) + s h(x) \le c  ->  max(min(f(x) + s*h(x) for x in Real^n) for s in Real if s >= 0) <= c
\min_{x, s \ge 0} f(x) + s \le c  ->  !a bound for all these variables and one for the last
\min_{x \in S, s \ge 0} f(x) + s \le c  ->  min(f(x) + s for x in S, s in Real if s >= 0) <= c
\min_{u \in \mathbb{R}^n, b \in \mathbb{R}} \|u\|^2 + b^2 = 0  ->  min(norm(u)^2 + b^2 for u in Real^n, b in Real) = 0
\max_{q \in \Delta_k} q^\top a = \max_i a_i  ->  max(q^T*a for q in {v in Real^k | (forall j in 1..k: v[j] >= 0) and sum(v[j] for j in 1..k) = 1}) = max(a[i] for i in 1..k)
\min_x f(x) c = 0  ->  !a factor inside the `\min` and one after it
\min_x x^\top g = 0  ->  min(x^T*g for x in Real^n) = 0
\min_u \|u\|^2 = 0  ->  !`u` in `Real` and `u` in `Real^n`
\|\Pi_S(x) - \operatorname{proj}_S(v)\| \le \|x - v\|  ->  norm(project(x, S) - project(v, S)) <= norm(x - v)
\|x\|_p^p \ge \|x\|_3 + \|x\|_\infty  ->  norm(x, p)^p >= norm(x, 3) + norm(x, infinity)
\|x\|_0 \ge 0  ->  !this norm is not read
\sup f \ge 0  ->  !it is not clear what this `\sup` runs over
\arg\min_x f(x) = \arg\max_x -f(x)  ->  argmin(f(x) for x in Real^n) = argmax(-f(x) for x in Real^n)
\sup_{x \in S} -f(x) = -\inf_{x \in S} f(x)  ->  sup(-f(x) for x in S) = -inf(f(x) for x in S)
"""


def read(lines):
    return Loader().load_text(f"theorem example {HEADER} {lines}")


@pytest.mark.parametrize(("formula", "outcome"), [row.split("  ->  ") for row in READINGS.strip().splitlines()])
def test_a_formula_has_its_reading(formula, outcome):
    module = read(f"show ${formula}$")
    if outcome.startswith("!"):
        assert outcome[1:] in module.errors[0].message
    else:
        assert not module.errors and show(module.claims[0].conclusion) == outcome


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (r"show c > 0 and $w = \arg\min_x f(x)$", "the only optimiser"),
        (r"assume $w = \arg\min_x f(x) = v$ show true", "the only optimiser"),
        (r"assume c >= 0 show $\max_c -c^2 = 0$", "what is assumed of it"),
        (r"given z in S show $\min_z f(z) \le c$", "what is assumed of it"),
        (r"let J = f(w) show $\min_w J \le c$", "a `let` runs with `w`"),
        (r"show true proof let $z = \arg\min_x f(x)$ qed", "`obtain` one"),
        (r"let $z = \arg\min_t (t - c)^2$ show $\frac{d}{dc} (z + c) = 1$", "cannot vary with it"),
        (r"let $z = \arg\min_t (t - c)^2$ let b = z + c show grad(b, c) = 1", "cannot vary with it"),
        (r"let $z = \arg\min_t (t - c)^2$ let $b = \arg\min_t (t - z)^2$ show grad(b, c) = 0", "cannot vary with it"),
        (r"let $z = \arg\min_t (t - c)^2$ let $G(c) = z + c$ show G(1) - G(0) = 1", "cannot vary with it"),
        (r"let $z = \arg\min_t (t - c)^2$ show $\left.(z + c)\right|_{c=0}^{c=1} = 1$", "`z`"),
        (r"let $z = \arg\min_t (t - c)^2$ show $\min_{c \in [0, 1]} z = z$", "cannot vary with it"),
        (r"given i in 1..k let $z = \arg\min_t (t - a_i)^2$ show $\sum_{i=1}^k z = k z$", "cannot vary with it"),
        (r"assume $r = \arg\min_t (t - c)^2$ show $\frac{d}{dc} (r + c) = 1$", "ties `r` to `c`"),
        (r"let $z = \arg\min_t (t - c)^2$ let J = z + c show $J(1) - J(c) = 1 - c$", "cannot vary with it"),
        (r"assume $c = 7 \text{ if } c = \arg\min_t (t^2 - 1)^2$ show c != 1", "the only optimiser"),
        (r"assume c = 5 show $\max_{c \in [0, 1]} (c - c^2) + c = 1$", "one after it"),
        (r"assume c = 1 let $z = \arg\min_t (t - c)^2$ show $z = 1 \quad \forall c$", "cannot vary with it"),
        (r"assume c = 1 let $z = \arg\min_t (t - c)^2$ show $z = 1 \quad \forall c \in \R$", "cannot vary with it"),
        (r"let $z = \arg\min_t (t - c)^2$ let $G(c) = c$ show $G(c) \propto (z^2 + 1) c$", "under a condition on"),
        (r"assume r = c^2 + 1 show $\min_c r = r$", "`r` runs with `c`"),
        (r"assume c = 5 show $\max_{c \in [0, 1]} \{c\} + c = 2$", "one after it"),
        (r"assume not $c = \arg\min_t (t^2 - 1)^2$ show c != 1", "the only optimiser"),
        (r"assume $c = \arg\min_t (t^2 - 1)^2$ implies false show c != 1", "the only optimiser"),
        (r"assume $c = \arg\min_t (t^2 - 1)^2 \implies r > r$ show c != 1", "the only optimiser"),
    ],
)
def test_what_has_two_readings_is_refused(lines, words):
    assert words in read(lines).errors[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"define best(w in Real) = $w = \arg\min_{x \in \R} (x^2 - 1)^2$", "the only optimiser"),
        (r"theorem t given n in Nat show $\max_{\|x\|_\infty \le 1} \|x\|_2 = 1$", "has no size"),
        (r"theorem t given u, v in Real^2 show $\min_{\mathbf W} \|\mathbf W u - v\|^2 = 1$", "`W` in `Real^(2, 2)`"),
    ],
)
def test_neither_a_shape_nor_a_reading_is_guessed(text, words):
    assert words in Loader().load_text(text).errors[0].message


def test_a_printed_proof_may_not_suppose_that_an_optimiser_exists():
    module = Loader().load_text(
        r"""
% verify: theorem
\begin{lemma} Let $a \in \mathbb{R}$. Then $a^2 \ge 0$. \end{lemma}
\begin{proof} \[ w := \arg\min_{x \in \mathbb{R}} x \] \[ 1 = 2 \] \end{proof}
""",
        "paper.tex",
    )
    assert "there may be no optimiser" in module.errors[0].message


def test_an_optimiser_is_any_one_where_it_is_assumed_and_the_only_one_where_it_is_claimed():
    claims = check_text(
        r"""
<!-- verify: given w in Real -->
<!-- verify: check is_the_only_one -->
$$1 = \arg\min_t (t^2 - 1)^2$$
<!-- verify: check is_one -->
$$1 \in \arg\min_t (t^2 - 1)^2$$
<!-- verify: assume -->
$$w = \arg\min_t (t^2 - 1)^2$$
<!-- verify: let -->
$$z = \arg\min_t (t^2 - 1)^2$$
<!-- verify: check are_alike -->
$$w^2 = z^2$$
<!-- verify: check are_the_same -->
$$w = z$$
""",
        "notes.md",
    )
    verdicts = [claims[name].verdict for name in ("is_the_only_one", "is_one", "are_alike", "are_the_same")]
    assert verdicts == ["refuted", "proved", "proved", "refuted"]
