"""Integrals, series and limits as authors write them. An outcome after `!` is words of the error."""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.language.latex.notes import assert_reads, rows_of

SIGNS = r"""
given a, b, c, L, gamma in Real, f, g : Real -> Real, h : Real^n -> Real, u, v in Real^n, r[0..infinity] in Real, K : (Real, Real) -> Real
  \int_0^1Lt\,dt=\frac L2  ->  integral(L*t for t from 0 to 1) = L/2
  \int_a^b f(x) + g(x) \, \mathrm{d}x = \int_a^b f(x) dx + \int_a^b g(x) \mathrm dx  ->  integral(f(x) + g(x) for x from a to b) = integral(f(x) for x from a to b) + integral(g(x) for x from a to b)
  \int_a^b dx \, f(x) = c  ->  integral(f(x) for x from a to b) = c
  \int_a^b dx \, f(x) + g(x) = c  ->  !a term inside the integral and one after it
  \int_a^b f(x) dx \, g(x) = c  ->  !a factor inside the integral and one after it
  \int_a^b f(x) dx + c = c  ->  integral(f(x) for x from a to b) + c = c
  \int_0^\infty e^{-x} dx = \left[-e^{-x}\right]_0^\infty  ->  integral(exp(-x) for x from 0 to infinity) = lim(-exp(-x) for x in Real -> infinity) - -exp(-0)
  \int_0^1 x dx = \frac{x^2}{2} \Big|_0^1  ->  integral(x for x from 0 to 1) = 1^2/2 - 0^2/2
  \int_{-\infty}^{+\infty} e^{-x^2} dx = \sqrt\pi  ->  integral(exp(-x^2) for x from -infinity to infinity) = sqrt(pi)
  \int_{\mathbb R} f(x) dx = \int f(x) dx  ->  integral(f(x) for x in Real) = integral(f(x) for x in Real)
  \int x \, dx = c  ->  !an integral over the whole line and an antiderivative, or one over a part
  \int_{\mathbb R^n} h(w) \, dw = c  ->  integral(h(w) for w in Real^n) = c
  \int h(u) \, du = c  ->  integral(h(u) for u in Real^n) = c
  \int_0^1 \int_0^x K(x, y) \, dy \, dx = c  ->  integral(integral(K(x, y) for y from 0 to x) for x from 0 to 1) = c
  \int_0^1 dx \int_0^x dy \, K(x, y) = c  ->  integral(integral(K(x, y) for y from 0 to x) for x from 0 to 1) = c
  \iint K(x, y) \, dx \, dy = c  ->  integral(integral(K(x, y) for x in Real) for y in Real) = c
  \int_1^2 \frac{dx}{x} = \ln 2  ->  integral(1/x for x from 1 to 2) = log(2)
  \int_{[0, 1]} x \, dx = c  ->  integral(x for x from 0 to 1) = c
  \int_{[a, b]} x \, dx = c  ->  !an integral over an interval that may be empty is not read
  \int_0^1 f(x) \, d\mu = c  ->  !an integral against a measure or a function is not read
  \int_0^1 f(x) \, dg(x) = c  ->  !this differential is not read
  \int_0^1 f(x) = c  ->  !an integral without its differential is not read
  \int_0^1 \langle \nabla h(u + t v), v \rangle \, dt = h(u + v) - h(u)  ->  integral(dot(grad_h(u + t*v), v) for t from 0 to 1) = h(u + v) - h(u)
  \int_0^1 -x \, dx = c  ->  integral(-x for x from 0 to 1) = c
  \frac{d}{da} \int_0^a f(x) dx = f(a)  ->  grad(integral(f(x) for x from 0 to a), a) = f(a)
  \int_0^1 f(x) dx^2 = c  ->  !this differential is not read
  \int_0^1 f(x) dx / 2 = c  ->  integral(f(x) for x from 0 to 1)/2 = c
  \log \int_0^1 f(x) dx = c  ->  log(integral(f(x) for x from 0 to 1)) = c
  \int_0^1 \log x \, dx = -1  ->  integral(log(x) for x from 0 to 1) = -1
  \int_0^1 \sum_{k=1}^n x^k dx = c  ->  integral(sum(x^k for k in 1..n) for x from 0 to 1) = c
  \sum_{k=1}^n \int_0^1 x^k dx = c  ->  sum(integral(x^k for x from 0 to 1) for k in 1..n) = c
  \sum_{t=0}^\infty \gamma^t = \frac1{1-\gamma}  ->  sum(gamma^t for t in 0..infinity) = 1/(1 - gamma)
  \sum_{t \ge 0} \gamma^t r_t = \sum_t \gamma^t r_t  ->  sum(gamma^t*r[t] for t in 0..infinity) = sum(gamma^t*r[t] for t in 0..infinity)
  \sum_{k>0} \gamma^k = c  ->  sum(gamma^k for k in 1..infinity) = c
  \sum_{k>n} \gamma^k = c  ->  sum(gamma^k for k in n + 1..infinity) = c
  \sum_{k>c} \gamma^k = c  ->  !`k` indexes nothing
  \left[x^2\right]_1^2 = c  ->  2^2 - 1^2 = c
  \left[c x^2\right]_{x=0}^{x=1} = c  ->  c*1^2 - c*0^2 = c
  \left[x^2\right]_1^2 = x  ->  !`x` is not declared
  \left[x t\right]_1^2 = c  ->  !`x` is not declared
  \left[x\right]_1^2 = c  ->  !`x` is not declared
  \lim_{x \to +0} x = \lim_{x \to c - 0} x  ->  lim(x for x in Real -> 0 if x > 0) = lim(x for x in Real -> c if x < c)
  \sum_{k=1}^{+\infty} \frac1{k^2} < \infty  ->  defined(sum(1/k^2 for k in 1..infinity))
  \sum_{k=-\infty}^{\infty} \gamma^k = c  ->  !infinity here is not read
  \prod_{k=1}^\infty r_k = c  ->  !such a `\prod` over an infinite range is not read
  \lim_{t\to\infty}\gamma^t=0  ->  lim(gamma^t for t in Nat -> infinity) = 0
  \lim_{n\to\infty} (1 + a/n)^n = e^a  ->  lim((1 + a/n)^n for n in Nat -> infinity) = exp(a)
  \lim_{x \to 0} \frac{\sin x}{x} = 1  ->  lim(sin(x)/x for x in Real -> 0) = 1
  \lim_{x \to 0^+} x \log x = 0  ->  lim(x*log(x) for x in Real -> 0 if x > 0) = 0
  \lim_{x \downarrow 0} x + f(x) = c  ->  lim(x + f(x) for x in Real -> 0 if x > 0) = c
  \lim_{a \to 0} f(a) + g(a) = c  ->  !a term inside the limit and one after it
  \lim_{x \to 0} f(x) + c = c  ->  lim(f(x) for x in Real -> 0) + c = c
  \lim_{x \to 0} f(x) \lim_{x \to 0} g(x) = c  ->  lim(f(x) for x in Real -> 0)*lim(g(x) for x in Real -> 0) = c
  \lim_{x \to \infty} f(x) = \infty  ->  !infinity here is not read
  \lim_{k \to \infty} r_k = \lim_k r_k  ->  !this kind of limit is not read
  \lim_{x \to \infty} \sin(\pi x) = 0  ->  lim(sin(pi*x) for x in Real -> infinity) = 0
  \lim_{n \to \infty} \sin(\pi n) = 0  ->  lim(sin(pi*n) for n in Nat -> infinity) = 0
  r_k \to 0  ->  lim(r[k] for k in Nat -> infinity) = 0
  r_k \to 0 \text{ as } k \to \infty  ->  lim(r[k] for k in Nat -> infinity) = 0
  f(x) \to c \quad (x \to 0)  ->  lim(f(x) for x in Real -> 0) = c
  r_k \xrightarrow{k \to \infty} 0  ->  lim(r[k] for k in Nat -> infinity) = 0
  r_k \xrightarrow[k \to \infty]{} 0  ->  lim(r[k] for k in Nat -> infinity) = 0
  r_k \underset{k \to \infty}{\longrightarrow} 0  ->  lim(r[k] for k in Nat -> infinity) = 0
"""
ARROWS = r"""
given a, c in Real, f : Real -> Real, r[0..infinity] in Real, X[1..infinity] in Random(Real), u in Real^d
  r_k \to 0  ->  lim(r[k] for k in Nat -> infinity) = 0
  r_k + r_{k+1} \to -c + 1 \text{ as } k \to \infty  ->  lim(r[k] + r[k + 1] for k in Nat -> infinity) = -c + 1
  f(x) \to c \quad (x \to 0^+)  ->  lim(f(x) for x in Real -> 0 if x > 0) = c
  f(x) \to c \quad \text{as } x \downarrow 0  ->  lim(f(x) for x in Real -> 0 if x > 0) = c
  r_k \xrightarrow{k \to \infty} -1  ->  lim(r[k] for k in Nat -> infinity) = -1
  r_k \xrightarrow[k \to \infty]{} 2c + 1  ->  lim(r[k] for k in Nat -> infinity) = 2*c + 1
  r_k \underset{k \to \infty}{\longrightarrow} 0  ->  lim(r[k] for k in Nat -> infinity) = 0
  r_k \xrightarrow{p} 0  ->  !this text may change what the formula says, and is not read
  r_k \to \infty  ->  !infinity here is not read
  \frac1n \sum_{i=1}^n r_i \to c  ->  lim(1/n*sum(r[i] for i in 1..n) for n in Nat -> infinity) = c
  X_k \to 0  ->  !convergence almost surely and in probability or in distribution
  \mathbb E X_k \to 0  ->  lim(E(X[k]) for k in Nat -> infinity) = 0
  \lim_{k \to \infty} u_k = 0  ->  !`k` has no end, but indexes what ends at `d`
  r_k \to 0 \implies r_k^2 \to 0  ->  lim(r[k] for k in Nat -> infinity) = 0 implies lim(r[k]^2 for k in Nat -> infinity) = 0
"""


@pytest.mark.parametrize(("header", "formula", "outcome"), rows_of(SIGNS, ARROWS))
def test_a_formula_has_its_reading(header, formula, outcome):
    assert_reads(header, formula, outcome)
