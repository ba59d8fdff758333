"""Expectations, distributions and densities as authors write them. An outcome after `!` is words of the error."""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.language.latex.notes import assert_reads, reading_of, rows_of
from tests.support import check_text

MEANS = r"""
given X, Y, Z in Random(Real), U, W in Random(Real^n), g[0..T] in Random(Real^n), A[1..m] in Random(Real), a, b, mu in Real, v in Real^n, t in 0..T, f : Real -> Real
  \mathbb{E}[X + Y] = \mathbb E X + \mathbb E Y  ->  E(X + Y) = E(X) + E(Y)
  \mathbb E X^2 \ge (\mathbb E X)^2  ->  E(X^2) >= E(X)^2
  \mathbb E[X]^2 \ge 0  ->  E(X)^2 >= 0
  \mathbb E[X^2] - \mathbb E[X]^2 = \mathbb V[X]  ->  E(X^2) - E(X)^2 = Var(X)
  \mathbb E[X - Y]^2 \ge 0  ->  !a power inside the expectation and one outside it
  \mathbb E(X - \mu)^2 \ge 0  ->  !a power inside the expectation and one outside it
  \mathbb E(X - \mathbb E X)^2 = \operatorname{Var} X  ->  E((X - E(X))^2) = Var(X)
  \mathbb E(X^2) - \mathbb E(X)^2 = \mathrm{Var}(X)  ->  E(X^2) - E(X)^2 = Var(X)
  \mathbb E^2[X] \le \mathbb E[X^2]  ->  E(X)^2 <= E(X^2)
  \mathbb E X Y = \mathbb E X \mathbb E Y  ->  E(X*Y) = E(X)*E(Y)
  \mathbb E X Y = Y \mathbb E X  ->  !a factor inside the expectation and one after it
  \mathbb E[X] Y = 0  ->  E(X)*Y = 0
  \mathbb E X \cdot Y = 0  ->  !a factor inside the expectation and one after it
  \mathbb E X / Y = 0  ->  !a factor inside the expectation and one after it
  \mathbb E X / a = 0  ->  E(X)/a = 0
  \mathbb E aX = a \mathbb E X  ->  E(a*X) = a*E(X)
  \mathbb E X + Y = 0  ->  E(X) + Y = 0
  \mathbb E \sum_i A_i = \sum_i \mathbb E A_i  ->  E(sum(A[i] for i in 1..m)) = sum(E(A[i]) for i in 1..m)
  \mathbb E \|U\|^2 = \|\mathbb E U\|^2 + \operatorname{tr} \operatorname{Cov}(U)  ->  E(norm(U)^2) = norm(E(U))^2 + trace(Cov(U))
  \mathbb E |X| \le \sqrt{\mathbb E X^2}  ->  E(abs(X)) <= sqrt(E(X^2))
  \mathbb E e^{aX} \ge e^{a \mathbb E X}  ->  E(exp(a*X)) >= exp(a*E(X))
  \mathbb E f(X) \ge f(\mathbb E X)  ->  E(f(X)) >= f(E(X))
  \mathbb E f(X)^2 \ge 0  ->  E(f(X)^2) >= 0
  \mathbb E (X - a)(Y - b) = 0  ->  E((X - a)*(Y - b)) = 0
  \mathbb E[U]\mathbb E[U]^\top = \mathbb E[UU^\top] - \operatorname{Cov}[U]  ->  E(U)*E(U)^T = E(U*U^T) - Cov(U)
  \mathbb E U^\top W = 0  ->  E(U^T*W) = 0
  \mathbb E[\mathbb E[X | Y]] = \mathbb E[X]  ->  E(E(X | Y)) = E(X)
  \mathbb E \mathbb E[X \mid Y] = \mathbb E X  ->  E(E(X | Y)) = E(X)
  \mathbb E[|X| | Y] \ge 0  ->  E(abs(X) | Y) >= 0
  \mathbb E[X | Y | Z] \ge 0  ->  !an absolute value and two conditions
  \mathbb E[X |Y|] \ge 0  ->  E(X*abs(Y)) >= 0
  \mathbb E[a |X| | |Y|] \ge 0  ->  E(a*abs(X) | abs(Y)) >= 0
  \mathbb E[X \mid Y = a] = 0  ->  E(X | Y = a) = 0
  \mathbb E[X \mid a] = 0  ->  !`a` is not random, so nothing can be given it
  \mathbb E\left[X \,\middle|\, Y, Z\right] = 0  ->  E(X | Y, Z) = 0
  \mathbb E_Y[\mathbb E_{X|Y}[X]] = \mathbb E[X]  ->  E(E(X | Y)) = E(X)
  \mathbb E_X[XY] = 0  ->  !a mean over `Y` too and one with `Y` fixed
  \mathbb E_{X, Y}[XY] = 0  ->  E(X*Y) = 0
  \mathbb E_t[g_t] = v  ->  !`E_t` is not declared
  let $\mathcal F_t = \sigma(g_0, \dots, g_{t-1})$ let $\mathbb E_t[\cdot] = \mathbb E[\cdot \mid \mathcal F_t]$ ;; \mathbb E_t \|g_t\|^2 = \mathbb E[\|g_t\|^2 \mid \mathcal F_{t}]  ->  E(norm(g[t])^2 | [g[s] for s in 0..t - 1]) = E(norm(g[t])^2 | [g[s] for s in 0..t - 1])
  \mathbb E[g_t \mid g_{0:t-1}] = \mathbb E[g_t \mid g_{<t}]  ->  E(g[t] | [g[s] for s in 0..t - 1]) = E(g[t] | [g[s] for s in 0..t - 1])
  \mathbb E[X \mid \mathcal F_t] = 0  ->  !`F` is not declared
  \Pr(X \ge a) \le \frac{\mathbb E[X]}{a}  ->  Pr(X >= a) <= E(X)/a
  \mathbb P(|X - \mathbb E X| \ge a) \le 1  ->  Pr(abs(X - E(X)) >= a) <= 1
  \Pr[X > 0, Y > 0] = \Pr\{X > 0\} P(Y > 0 | X > 0)  ->  Pr(X > 0 and Y > 0) = Pr(X > 0)*Pr(Y > 0 | X > 0)
  \Pr(|X| > a | |Y| > b) \ge 0  ->  Pr(abs(X) > a | abs(Y) > b) >= 0
  \Pr(X) = 1  ->  !a probability is of an event, but `X` is a real number
  \Pr(\exists i \in [m] : A_i > a) \le \sum_i \Pr(A_i > a)  ->  Pr(exists i in 1..m: A[i] > a) <= sum(Pr(A[i] > a) for i in 1..m)
  \Pr(\bigcup_{i=1}^m \{A_i > a\}) \le 1  ->  Pr(exists i in 1..m: A[i] > a) <= 1
  \Pr(\max_i A_i > a) \le 1  ->  Pr(max(A[i] for i in 1..m) > a) <= 1
  \mathbb E[\mathbb 1\{X > a\}] = \mathbb E \mathbf 1_{X > a}  ->  E(indicator(X > a)) = E(indicator(X > a))
  \mathbb E[X; X > a] \ge 0  ->  E(X*indicator(X > a)) >= 0
  \operatorname{Var}(aX) = a^2 \operatorname{Var}(X)  ->  Var(a*X) = a^2*Var(X)
  \operatorname{Var} X a = 0  ->  !a factor inside the variance and one after it
  \operatorname{Var}(X)^2 \ge 0  ->  Var(X)^2 >= 0
  \operatorname{Var}(U) = \operatorname{Cov}(U, U)  ->  Cov(U) = Cov(U, U)
  \operatorname{Var}(X \mid Y) \ge \text{Cov}(X, Z | Y)  ->  Var(X | Y) >= Cov(X, Z | Y)
  E[X] + Var(X) = \mathbf E[X] + \mathsf{E} X  ->  E(X) + Var(X) = E(X) + E(X)
  X \le Y \quad \text{a.s.}  ->  X <= Y
  X \le Y \text{ almost surely}  ->  X <= Y
  X > 0 \implies Y > 0  ->  !a random statement under `implies` has two meanings
  \mathbb E[X^2] < \infty  ->  defined(E(X^2))
  \mathbb E[a] = a  ->  !nothing is random in this expectation
  \hat{\mathbb E}[X] = 0  ->  !an expectation, variance or probability with this mark is not read
  \mathbb E_{t}[X] = 0  ->  !`E_t` is not declared
  \mathbb E_{a}[X] = 0  ->  !`E_a` is not declared
  \frac{d}{da} \mathbb E[(X - a)^2] = -2 \mathbb E[X - a]  ->  grad(E((X - a)^2), a) = -(2*E(X - a))
  \mathbb E \log X \le \log \mathbb E X  ->  E(log(X)) <= log(E(X))
  \mathbb E \max_i A_i \ge \max_i \mathbb E A_i  ->  E(max(A[i] for i in 1..m)) >= max(E(A[i]) for i in 1..m)
  \mathbb E[X]_+ \ge 0  ->  !a positive part inside the expectation and one outside it
  \mathbb E (X)_+ \ge 0  ->  E(max(X, 0)) >= 0
  \mathbb E [X - a]_+ \ge 0  ->  !a positive part inside the expectation and one outside it
  \mathbb E [a - X]^+ \ge 0  ->  !a power inside the expectation and one outside it
  \mathbb E \lfloor X \rfloor \le \mathbb E X  ->  E(floor(X)) <= E(X)
"""
DISTRIBUTIONS = r"""
given X, Y, Z in Random(Real), U, W in Random(Real^d), A[1..n] in Random(Real), a, b, mu, sigma, lambda, beta, x, tau in Real, m, v in Real^d, Sigma in Real^(d, d), k in Nat, p, q in Real^n, f : Real -> Real
  X \sim \mathcal N(\mu, \sigma^2)  ->  X ~ Normal(mu, sigma^2)
  X \sim N(0, 1), \quad Y \sim N(0, 4)  ->  X ~ Normal(0, 1); Y ~ Normal(0, 4)
  X \sim \mathcal N(\mu, \sigma)  ->  !a variance and a standard deviation
  X \sim \mathcal N(\mu, \sigma / \sqrt n)  ->  !a variance and a standard deviation
  X \sim \mathcal N(\mu, \frac{\sigma^2}{n})  ->  X ~ Normal(mu, sigma^2/n)
  X \sim \mathcal N(\mu, (\sigma/2)^2)  ->  X ~ Normal(mu, (sigma/2)^2)
  X \sim \mathcal N(\mu, \tau)  ->  !a variance and a precision
  X \sim \text{Normal}(0, 10)  ->  !a variance and a standard deviation
  X \sim \text{Normal}(0, \text{sd} = 10)  ->  X ~ Normal(0, 10^2)
  assume X ~ Normal(0, sigma) ;; 2X \sim \mathcal N(0, \sigma)  ->  2*X ~ Normal(0, sigma)
  U \sim \mathcal N(0, I)  ->  U ~ Normal(0, eye(d))
  U \sim \mathcal N_d(m, \Sigma)  ->  U ~ Normal(m, Sigma)
  U \sim \mathcal N(\mathbf 0, \sigma^2 \mathbf I_d)  ->  U ~ Normal(0, sigma^2*eye(d))
  U \sim \mathcal N(m, \sigma I)  ->  !a variance and a standard deviation
  U \sim \mathcal N(m, \Sigma^{1/2})  ->  !a variance and a standard deviation
  U \sim \mathcal N(m, \Sigma^{-1})  ->  U ~ Normal(m, inv(Sigma))
  aX + b \sim \mathcal N(a\mu + b, a^2\sigma^2)  ->  a*X + b ~ Normal(a*mu + b, a^2*sigma^2)
  X \sim \mathrm{Bern}(a)  ->  X ~ Bernoulli(a)
  X \sim Bernoulli(1/2)  ->  X ~ Bernoulli(1/2)
  X \sim \operatorname{Bin}(n, a)  ->  X ~ Binomial(n, a)
  X \sim \text{Cat}(p)  ->  X ~ Categorical(p)
  X \sim p  ->  X ~ Categorical(p)
  X \sim \text{Poisson}(\lambda)  ->  X ~ Poisson(lambda)
  X \sim U[0, 1]  ->  X ~ Uniform(0, 1)
  X \sim \mathcal U(a, b)  ->  X ~ Uniform(a, b)
  X \sim \text{Unif}([a, b])  ->  X ~ Uniform(a, b)
  X \sim \text{Unif}\{1, \dots, n\}  ->  X ~ Categorical(ones(n)/n)
  X \sim \text{Unif}([n])  ->  X ~ Categorical(ones(n)/n)
  X \sim U(1, n)  ->  !an interval and its integers
  X \sim U(0, n)  ->  X ~ Uniform(0, n)
  X \sim \text{Unif}\{-1, 1\}  ->  !a uniform choice from listed values is not read
  X \sim \text{Exp}(\lambda)  ->  X ~ Exponential(lambda)
  X \sim \text{Exp}(1/\lambda)  ->  !a rate and a scale
  X \sim \text{Exp}(\beta)  ->  !a rate and a scale
  X \sim \text{Exp}(\text{scale} = \beta)  ->  X ~ Exponential(1/beta)
  X \sim \Gamma(a, \lambda)  ->  X ~ Gamma(a, lambda)
  X \sim \text{Gamma}(a, \beta)  ->  !a rate and a scale
  X \sim \text{Beta}(a, b)  ->  X ~ Beta(a, b)
  X \sim \text{Laplace}(a, b)  ->  !this `\sim` is not read
  X \sim Y  ->  !this is no distribution that is known
  x \sim \mathcal N(0, 1)  ->  !`x` is not random
  X \mid Y \sim \mathcal N(Y, 1)  ->  X - Y ~ Normal(0, 1); independent(X - Y, Y)
  X | Y, Z \sim \mathcal N(aY + Z, \sigma^2)  ->  X - (a*Y + Z) ~ Normal(0, sigma^2); independent(X - (a*Y + Z), concat(Y, Z))
  X \mid Y \sim \mathrm{Exp}(1)  ->  X ~ Exponential(1); independent(X, Y)
  X \mid Y \sim \mathrm{Bern}(Y)  ->  X = 0 or X = 1; E(X | Y) = Y
  X \mid Y \sim \mathcal N(Z, 1)  ->  !this conditional distribution after `\sim` is not read
  X \mid Y \sim \mathcal N(0, Y^2)  ->  !this conditional distribution after `\sim` is not read
  X \mid Y \sim \mathrm{Exp}(Y)  ->  !this conditional distribution after `\sim` is not read
  X \sim U(0, k - 1)  ->  !an interval and its integers
  X \sim U([0, k])  ->  X ~ Uniform(0, k)
  \Pr(\exists i : (A_i > a \implies X > 0)) \le 1  ->  !let no implication stand under it
  \Pr(\exists i : (A_i > a \text{ if } X > 0)) \le 1  ->  !let no implication stand under it
  X \sim \mathcal N(Y, 1)  ->  !`Y` is random, which a parameter after `~` may not be
  X, Y \sim \mathcal N(0, 1)  ->  X ~ Normal(0, 1); Y ~ Normal(0, 1)
  X, Y \overset{iid}{\sim} \mathcal N(0, 1)  ->  X ~ Normal(0, 1); Y ~ Normal(0, 1); independent(X, Y)
  A_1, \dots, A_n \overset{\text{i.i.d.}}{\sim} \mathcal N(0, 1)  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  A_2, \dots, A_n \sim \mathcal N(0, 1)  ->  forall i in 2..n: A[i] ~ Normal(0, 1)
  A_i \stackrel{iid}{\sim} \mathcal N(0, 1)  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  A_i \stackrel{iid}{\sim} \mathcal N(0, 1), \quad i = 2, \dots, n  ->  forall i in 2..n: A[i] ~ Normal(0, 1); forall i in 2..n: iid([A[s] for s in 2..n])
  A_i \stackrel{iid}{\sim} \mathcal N(p_i, 1), \quad i = 1, \dots, n  ->  !this changes with the index, so the members are not alike
  A_i \stackrel{ind}{\sim} \mathcal N(p_i, 1), \quad i = 1, \dots, n  ->  forall i in 1..n: A[i] ~ Normal(p[i], 1); independent(A)
  A_i \sim \mathcal N(0, 1) \text{ i.i.d.}  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  X \overset{iid}{\sim} \mathcal N(0, 1)  ->  !it is not clear which variables are independent
  X \overset{a}{\sim} \mathcal N(0, 1)  ->  !the relation `∼ with this label` is not read
  X \overset{\cdot}{\sim} \mathcal N(0, 1)  ->  !the relation `∼ with this label` is not read
  X \perp Y  ->  independent(X, Y)
  X \perp\!\!\!\perp Y \mid Z  ->  independent(X, Y | Z)
  X \perp Y, Z  ->  independent(X, concat(Y, Z))
  (X, Y) \perp Z \mid U, W  ->  independent(concat(X, Y), Z | U, W)
  X \perp Y \perp Z  ->  !the relation `⊥` is not read
  X \not\perp Y  ->  !the relation `negated ⊥` is not read
  U \perp W  ->  !independent and orthogonal
  m \perp v  ->  dot(m, v) = 0
  X \perp Y \implies \mathbb E[XY] = \mathbb E X \, \mathbb E Y  ->  independent(X, Y) implies E(X*Y) = E(X)*E(Y)
  \mathcal N(x; \mu, \sigma^2) = \mathcal N(x \mid \mu, \sigma^2)^2  ->  density(Normal(mu, sigma^2), x) = density(Normal(mu, sigma^2), x)^2
  \log \mathcal N(v | m, \Sigma) = 0  ->  log(density(Normal(m, Sigma), v)) = 0
  \mathcal N(\mu, \sigma^2) = 0  ->  !this is a distribution, which has no value
  \mathrm{Bin}(k \mid n, a) = \text{Poisson}(k; \lambda)  ->  density(Binomial(n, a), k) = density(Poisson(lambda), k)
  \int \mathcal N(t; \mu, \sigma^2) \, dt = 1  ->  integral(density(Normal(mu, sigma^2), t) for t in Real) = 1
  \mathbb E_{z \sim \mathcal N(0, 1)}[z^2] = 1  ->  E(z^2 for z ~ Normal(0, 1)) = 1
  \mathbb E_{z \sim \mathcal N(0, 1)} z^2 f(z) a = E_{x \sim U(0,1)} f(x) \mathbb E_{x \sim U(0, 1)} x  ->  E(z^2*f(z) for z ~ Normal(0, 1))*a = E(f(x) for x ~ Uniform(0, 1))*E(x for x ~ Uniform(0, 1))
  \mathbb E_{x \sim \mathcal N(0, 1)} x^2 - x = 1  ->  !a term inside the expectation and one after it
  \mathbb E_{x \sim \mathcal N(0, 1)} [x^2] x = 1  ->  !a factor inside the expectation and one after it
  \mathbb E_{x \sim \mathcal N(0, 1)} [x Y] = 1  ->  !a mean over its other random variables too and one with those fixed
  \mathbb E_{x \sim \mathcal N(0, 1)} (x - a)^2 = 1  ->  !a power inside the expectation and one outside it
  \mathbb E_{x \sim \mathcal N(0, 1), y \sim \mathcal N(x, 1)} [x y] = 1  ->  E(E(x*y for y ~ Normal(x, 1)) for x ~ Normal(0, 1)) = 1
  \mathbb E_{X \sim \mathcal N(0, 1)} [X] = 0  ->  E(X for X ~ Normal(0, 1)) = 0
  \mathbb E_{\epsilon \sim \mathcal N(0, I)} \|m + \epsilon\|^2 = d  ->  E(norm(m + epsilon)^2 for epsilon ~ Normal(0, eye(d))) = d
  \mathbb E_{\mathcal N(x; 0, 1)} [x] = 0  ->  E(x for x ~ Normal(0, 1)) = 0
  \mathbb E_{i \sim p} [q_i] = p^\top q  ->  E(q[i] for i ~ Categorical(p)) = p^T*q
  \operatorname{Var}_{x \sim U(0, 1)}[x] = \Pr_{x \sim U(0,1)}[x > a]  ->  E(x*x for x ~ Uniform(0, 1)) - E(x for x ~ Uniform(0, 1))*E(x for x ~ Uniform(0, 1)) = E(indicator(x > a) for x ~ Uniform(0, 1))
  \mathbb E_{x \sim \mathcal D}[f(x)] = 0  ->  !this is no distribution that is known
  D_{KL}(\mathcal N(\mu, \sigma^2) \| \mathcal N(0, 1)) \ge 0  ->  KL(Normal(mu, sigma^2), Normal(0, 1)) >= 0
  \mathrm{KL}\left(\mathcal N(m, \Sigma) \,\|\, \mathcal N(0, I)\right) \ge 0  ->  KL(Normal(m, Sigma), Normal(0, eye(d))) >= 0
  \mathbb{KL}[p || q] = D(p \parallel q) + KL(p, q) + D_\text{KL}(p \mid q)  ->  KL(Categorical(p), Categorical(q)) = KL(Categorical(p), Categorical(q)) + KL(Categorical(p), Categorical(q)) + KL(Categorical(p), Categorical(q))
  H(p) = H(p, q) + \mathbb H[\mathcal N(0, 1)]  ->  entropy(Categorical(p)) = -E(log(density(Categorical(q), x)) for x ~ Categorical(p)) + entropy(Normal(0, 1))
  H(p) \le \log_2 n  ->  !natural logarithms and those of this formula
  H(X) = 0  ->  !the distribution of this variable is not known
  assume X ~ Exponential(1) ;; H(X) = 1  ->  entropy(Exponential(1)) = 1
  \mathbb E[X^2] - \mathbb E X^2 \ge 0  ->  !a power inside the expectation and one outside it
  \mathbb E (X - a)_+ \ge 0  ->  E(max(X - a, 0)) >= 0
  \mathbb E [X - a]_+ \ge 0  ->  !a positive part inside the expectation and one outside it
  \mathbb E[X | Y | Z] \ge 0  ->  !an absolute value and two conditions
"""
DENSITIES = r"""
given p in Density(x in Real^n, z in 1..K; theta in Real^d), q in Density(z in 1..K), r in Density(x in Real^n, z in 1..K), s in Density(w in Real), f : Real -> Real, y in Real, theta_old in Real^d, x_[1..m] in Real^n
  p_\theta(x, z) = p_\theta(x \mid z) p(z; \theta)  ->  p(x, z; theta) = p(x | z; theta)*p(z; theta)
  p(x | z, \theta) = p(x \mid z; \theta_{old})  ->  p(x | z; theta) = p(x | z; theta_old)
  p(x) = 1  ->  !this density does not take these parameters
  p(\theta \mid x) = 1  ->  !this density does not take these parameters
  \log p_\theta(x) = \log \sum_z q(z) \frac{p_\theta(x, z)}{q(z)}  ->  log(p(x; theta)) = log(sum(q(z)*(p(x, z; theta)/q(z)) for z in 1..K))
  \sum_{k=1}^K r(x, z = k) = r(x)  ->  sum(r(x, z = k) for k in 1..K) = r(x)
  \sum_{z'} r(x, z') = \sum_k q(k)  ->  sum(r(x, z = z_prime) for z_prime in 1..K) = sum(q(z = k) for k in 1..K)
  \prod_{i=1}^m r(x_i) \ge 0  ->  prod(r(x = x_[i]) for i in 1..m) >= 0
  r(x) = \int r(x) \, dx  ->  r(x) = integral(r(x) for x in Real^n)
  \int r(x, z) dz = 1  ->  !any `z` and one that meets what is assumed of it
  \int s(w) \, dw = \int_{-\infty}^\infty s(t) dt  ->  integral(s(w) for w in Real) = integral(s(w = t) for t from -infinity to infinity)
  s(y) = s(2w) + s(0) + s^2(w)  ->  !it is not clear which variable of `s(w)` this is
  s(w = y) = s(W = y)  ->  s(w = y) = s(w = y)
  r(y) = 0  ->  !it is not clear which variable of `r(x, z)` this is
  r_\theta(x) = 0  ->  !`r(x, z)` takes no subscript
  \log p_\theta(x) \ge \mathbb E_{z \sim q}\Big[\log\frac{p_\theta(x,z)}{q(z)}\Big]  ->  log(p(x; theta)) >= E(log(p(x, z; theta)/q(z)) for z ~ q(z))
  \mathbb E_q[\log q(z)] = -H(q)  ->  E(log(q(z)) for z ~ q(z)) = -entropy(q(z))
  \mathbb E_{q(z)} \log r(x, z) - \log q(z) = 0  ->  !a term inside the expectation and one after it
  \mathbb E_{q(z)} \log r(x, z) - \mathbb E_{q(z)} \log q(z) = 0  ->  E(log(r(x, z)) for z ~ q(z)) - E(log(q(z)) for z ~ q(z)) = 0
  \mathbb E_{z \sim r}[f(z)] = 0  ->  !a joint or marginal density and a conditional one
  \mathbb E_{z \sim r}[\log r(z \mid x)] = 0  ->  E(log(r(z | x)) for z ~ r(z | x)) = 0
  \mathbb E_r[\log r(z \mid x)] = 0  ->  !a joint or marginal density and a conditional one
  \mathbb E_r[\log r(x, z)] = -H(r)  ->  E(log(r(x, z)) for x, z ~ r(x, z)) = -entropy(r(x, z))
  \mathbb E_{z \sim r(\cdot \mid x)}[f(z)] = \mathbb E_{(x, z) \sim r}[f(z)]  ->  E(f(z) for z ~ r(z | x)) = E(f(z) for x, z ~ r(x, z))
  \mathbb E_{x \sim r(x)} \mathbb E_{z \sim r(z | x)} f(z) = \mathbb E_{r(x) r(z | x)} [f(z)]  ->  E(E(f(z) for z ~ r(z | x)) for x ~ r(x)) = E(f(z) for x, z ~ r(x)*r(z | x))
  \mathbb E_{x \sim r(z | x)} [f(z)] = 0  ->  !this is a distribution of `z`
  \mathbb E_{t \sim s} [f(t)] = \mathbb E_{t \sim s(w)} [f(t)]  ->  E(f(t) for t ~ s(w = t)) = E(f(t) for t ~ s(w = t))
  \mathbb E_z [f(z)] = 0  ->  !nothing is random in this expectation
  \mathrm{KL}(q(z) \| p_\theta(z \mid x)) \ge 0  ->  KL(q(z), p(z | x; theta)) >= 0
  \mathrm{KL}(q \| p_\theta(\cdot | x)) \ge D_{KL}(r \| p_\theta)  ->  !a joint or marginal density and a conditional one
  \mathrm{KL}(q \| r) \ge 0  ->  !`r(x, z)` is no distribution of `z`
  \mathrm{KL}(s \| \mathcal N(0, 1)) = H(s, \mathcal N(0, 1)) - H[s(w)]  ->  KL(s(w), Normal(0, 1)) = -E(log(density(Normal(0, 1), w)) for w ~ s(w)) - entropy(s(w))
  \nabla_\theta \log p_\theta(x) = \frac{\nabla_\theta p_\theta(x)}{p_\theta(x)}  ->  grad(log(p(x; theta)), theta) = grad(p(x; theta), theta)/p(x; theta)
  r(z \mid x) \propto r(x, z)  ->  forall z in 1..K: r(z | x)*r(x, z = z_1) = r(z = z_1 | x)*r(x, z) and sign(r(z | x)) = sign(r(x, z))
"""
MIXED = r"""
given p in Density(x in Real, z in 1..K; theta in Real), q in Density(z in 1..K), r in Density(x in Real, z in 1..K), u, v in Real^n, X, Y in Random(Real), A[1..n] in Random(Real), sigma in Real, f : Real -> Real
  r(z \mid x) \propto r(x, z)  ->  forall z in 1..K: r(z | x)*r(x, z = z_1) = r(z = z_1 | x)*r(x, z) and sign(r(z | x)) = sign(r(x, z))
  assume $q(z) = r(z \mid x)$ ;; \mathrm{KL}(q(z) \| r(z | x)) = 0  ->  !one in which the assumed equation holds for every `z` and one for the declared value
  assume $q(z) = r(z \mid x)$ ;; \sum_z q(z) z = \sum_z r(z | x) z  ->  !one in which the assumed equation holds for every `z` and one for the declared value
  assume $q(z) = r(z \mid x) \quad \forall z$ assume u = u ;; \mathbb E_q [z] = \sum_z r(z | x) z  ->  E(z for z ~ q(z)) = sum(r(z | x)*z for z in 1..K)
  assume $r(x) = \mathcal N(x; 0, 1)$ ;; \int x r(x) dx = 0  ->  !one in which the assumed equation holds for every `x` and one for the declared value
  let $\mathcal L(\theta) = \mathbb E_{q(z)}[\log p_\theta(x, z)]$ ;; \nabla_\theta \mathcal L(\theta) = \mathbb E_q[\nabla_\theta \log p_\theta(x, z)]  ->  grad(L(theta), theta) = E(grad(log(p(x, z; theta)), theta) for z ~ q(z))
  let $\mathcal L(q, \theta) = \mathbb E_{q(z)}[\log p_\theta(x, z)]$ ;; \mathcal L(q, \theta) \le 0  ->  L(q, theta) <= 0
  let $w(z) = r(x, z) / q(z)$ ;; \mathbb E_q[w(z)] = r(x)  ->  E(w(z) for z ~ q(z)) = r(x)
  let $w = r(x, z) / q(z)$ ;; \mathbb E_q[w] = r(x)  ->  !one in which a `let` runs with `z` and one in which it is fixed
  \mathbb E_q[\log q(z)] =: \mathcal L(q, \theta) \le 0  ->  E(log(q(z)) for z ~ q(z)) <= 0
  \sum_{z'} r(x, z') = \sum_k q(k)  ->  sum(r(x, z = z_prime) for z_prime in 1..K) = sum(q(z = k) for k in 1..K)
  D(u \| v) \ge 0  ->  !`D` is not declared
  \operatorname{Var}(X) = \sigma^2 < \infty  ->  Var(X) = sigma^2; defined(Var(X))
  \mathbb E|X| + \mathbb E|Y| < \infty  ->  defined(E(abs(X)) + E(abs(Y)))
  \sigma < \infty  ->  !infinity here is not read
  X \mid Y \sim \mathcal N(Y, 1)  ->  X - Y ~ Normal(0, 1); independent(X - Y, Y)
  A_i \sim \mathcal N(0, 1) \text{ i.i.d.}  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  A_1, \dots, A_n \sim \mathcal N(0, 1) \quad \text{i.i.d.}  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  A_1, \dots, A_n \text{ i.i.d. } \sim \mathcal N(0, 1)  ->  forall i in 1..n: A[i] ~ Normal(0, 1); iid(A)
  X \overset{a}{\sim} \mathcal N(0, 1)  ->  !the relation `∼ with this label` is not read
  X \ne t \quad \forall t \in \mathbb R \quad \text{a.s.}  ->  !this text may change what the formula says, and is not read
  A_i \le 1 \quad \forall i \quad \text{a.s.}  ->  forall i in 1..n: A[i] <= 1
  \mathbb E_X[X] = f(Y)  ->  !a mean given the other random variables and one given nothing
  \mathbb E_Y[Y \mathbb E_X[X]] = 0  ->  !a mean given the other random variables and one given nothing
  \mathbb E_X[X] = 0  ->  E(X) = 0
  \forall i, \ X \perp Y  ->  independent(X, Y)
  X \perp Y \implies X, Y \perp A_1  ->  independent(X, Y) implies independent(concat(X, Y), A[1])
  X \perp Y, A_1, A_2 \perp Y  ->  !a variable of the statement before and one of the next
  \lim_{n \to \infty} \frac1n \sum_i A_i = 0  ->  !the size `n` varies
  assume $X \sim N(\sigma, 1)$ ;; \lim_{\sigma \to 0} \mathbb E X = 0  ->  !`X` runs with `sigma`
  let $g(a) = \mathbb E[(X - a)^2]$ ;; g(X) = 0  ->  !`a` of `g` is not random
  \mathbb E[X - \sigma] |_{\sigma = X} = 0  ->  !put into an expectation
  X = 1 \text{ if } Y > 0  ->  !has two meanings
  X \overset{d}{=} Y  ->  !may change what the formula says
  X \perp A_1, \dots, A_n  ->  independent(X, A)
  A_i \perp A_j, \quad i \ne j  ->  !`j` is not declared
  X \perp Y, \ Y \sim N(0, 1)  ->  independent(X, Y); Y ~ Normal(0, 1)
  \mathbb E X = 0, \ X \sim N(0, 1)  ->  E(X) = 0; X ~ Normal(0, 1)
  \Pr(X \le x) = \int_{-\infty}^x \mathcal N(t; 0, 1) dt  ->  Pr(X <= x) = integral(density(Normal(0, 1), t) for t from -infinity to x)
  \mathbb E[X^\top] = \mathbb E[X]^{-1}  ->  E(X) = E(X)^(-1)
  \mathbb{E}\left[\frac{1}{n}\sum_{i=1}^n A_i\right] = \frac1n \sum_{i=1}^n \mathbb E [A_i]  ->  E(1/n*sum(A[i] for i in 1..n)) = 1/n*sum(E(A[i]) for i in 1..n)
  \mathbb P\{X \in [0, 1]\} \le \mathbb P(0 \le X \le 1)  ->  Pr(0 <= X <= 1) <= Pr(0 <= X <= 1)
  \mathbb P(X > 0 \text{ and } Y > 0) \le \mathbb P(X > 0 \text{ or } Y > 0)  ->  Pr(X > 0 and Y > 0) <= Pr(X > 0 or Y > 0)
  \mathbb P(A_1 \le 1, \dots, A_n \le 1) \le 1  ->  !a row of dots is not read
  \mathbb P(\forall i: A_i \le 1) = \mathbb P(A_i \le 1 \ \forall i)  ->  Pr(forall i in 1..n: A[i] <= 1) = Pr(forall i in 1..n: A[i] <= 1)
  \mathbb P(X > 0, Y > 0 \text{ if } X > 1) \le 1  ->  !a qualifier of its own row alone and one of other rows too
  \mathbb P(X, Y > 0) \le 1  ->  Pr(X > 0 and Y > 0) <= 1
  \mathbb P(X = 1, 2) \le 1  ->  !this states nothing
  \mathrm{Var}(X) = \mathbb E[\mathrm{Var}(X | Y)] + \mathrm{Var}(\mathbb E[X | Y])  ->  Var(X) = E(Var(X | Y)) + Var(E(X | Y))
  \mathbb E \left( X - \mathbb E X \right)^2 = \mathbb E |X - \mathbb EX|^2  ->  E((X - E(X))^2) = E(abs(X - E(X))^2)
  \mathbb E \frac{X}{Y} \mathbb 1\{Y > 0\} = 0  ->  E(X/Y*indicator(Y > 0)) = 0
  \frac{\mathbb E X}{\mathbb E Y} = \mathbb E X / \mathbb E Y  ->  E(X)/E(Y) = E(X)/E(Y)
  \mathbb E \mathbb 1\{X > 0\} Y = \mathbb E Y \mathbb 1_{X > 0}  ->  E(indicator(X > 0)*Y) = E(Y*indicator(X > 0))
  \mathbb E \exp(X) Y = 0  ->  E(exp(X)*Y) = 0
  \mathbb E \sum_i A_i \mathbb E Y = 0  ->  E(sum(A[i]*E(Y) for i in 1..n)) = 0
  \mathbb E \max_i A_i \mathbb E Y = 0  ->  !a factor inside the `\max` and one after it
  \int_0^1 \mathbb E[X t] \, dt = \mathbb E \int_0^1 X t \, dt  ->  integral(E(X*t) for t from 0 to 1) = E(integral(X*t for t from 0 to 1))
  \mathbb E X = \int_0^\infty \Pr(X > t) \, dt  ->  E(X) = integral(Pr(X > t) for t from 0 to infinity)
  \int_0^1 (-t) t \, dt + \lim_{s \to 0} s = 0  ->  integral(-t*t for t from 0 to 1) + lim(s for s in Real -> 0) = 0
  \int_0^1 d \, t \, dt = 0  ->  !`d` is not declared
  \int_0^1 f(t) \, d t \int_0^1 f(t) \, dt = 0  ->  integral(f(t) for t from 0 to 1)*integral(f(t) for t from 0 to 1) = 0
  \int_0^1 f(t) \int_0^t f(s) \, ds \, dt = 0  ->  integral(f(t)*integral(f(s) for s from 0 to t) for t from 0 to 1) = 0
  \int_0^1 \frac{d}{dt} f(t) \, dt = \int_0^1 \frac{df}{dt}(t) dt  ->  integral(grad(f(t), t) for t from 0 to 1) = integral(grad(f(t), t) for t from 0 to 1)
  \int_0^1 f(t) + \int_0^1 f(s) \, ds = 0  ->  !an integral without its differential is not read
  \int_0^1 1 + t \, dt - 1 = 0  ->  integral(1 + t for t from 0 to 1) - 1 = 0
  \lim_{t \to 0} \frac{f(x + t) - f(x)}{t} = f'(x)  ->  lim((f(x + t) - f(x))/t for t in Real -> 0) = grad(f(x), x)
  \lim_{t \to 0} t f(t) / 2 + 1 = 1  ->  lim(t*f(t)/2 for t in Real -> 0) + 1 = 1
  -\lim_{t \to 0} t + f(t) = 1  ->  -lim(t + f(t) for t in Real -> 0) = 1
  \log \lim_{t \to 0} f(t) \cdot 2 = 1  ->  !a factor inside `log` and one after it
  (\lim_{t \to 0} f(t))^2 = \lim_{t \to 0} f(t)^2  ->  lim(f(t) for t in Real -> 0)^2 = lim(f(t)^2 for t in Real -> 0)
  \lim_{t \to 0} \lim_{s \to 0} f(t + s) = \lim_{s, t \to 0} f(t)  ->  !this kind of limit is not read
"""
HEADER = (
    "given X, Y in Random(Real), a, mu, sigma, beta, lambda in Real, f : Real -> Real, u, v in Real^n,"
    " U, W in Random(Real^n), p in Density(x in Real, z in 1..K), q in Density(z in 1..K)"
)
# What might be meant in two ways, how to write each, and which of them it is read as. 0 is an error.
TWO_WAYS = r"""
\mathbb E X^2 ;; \mathbb E[X^2] ;; (\mathbb E X)^2 ;; 1
\mathbb E[X^2] - \mathbb E X^2 ;; \mathbb E[X^2] - \mathbb E[X^2] ;; \mathbb E[X^2] - (\mathbb E X)^2 ;; 0
\mathbb E[X]^2 ;; \mathbb E[X^2] ;; (\mathbb E[X])^2 ;; 2
\mathbb E[X - a]^2 ;; \mathbb E[(X - a)^2] ;; (\mathbb E[X - a])^2 ;; 0
\mathbb E(X - a)^2 ;; \mathbb E[(X - a)^2] ;; (\mathbb E[X - a])^2 ;; 0
\mathbb E(X - \mathbb E X)^2 ;; \mathbb E[(X - \mathbb E X)^2] ;; (\mathbb E[X - \mathbb E X])^2 ;; 1
\mathbb E X Y ;; \mathbb E[X Y] ;; \mathbb E[X] Y ;; 1
X Y - \mathbb E X Y ;; X Y - \mathbb E[X Y] ;; X Y - \mathbb E[X] Y ;; 0
\mathbb E X \cdot Y ;; \mathbb E[X Y] ;; \mathbb E[X] Y ;; 0
\mathbb E X \mathbb E Y ;; \mathbb E[X] \mathbb E[Y] ;; \mathbb E[X \mathbb E[Y]] ;; 1
\mathbb E [X - a]_+ ;; \mathbb E[(X - a)_+] ;; (\mathbb E[X - a])_+ ;; 0
\operatorname{Var} X a ;; \operatorname{Var}(X a) ;; \operatorname{Var}(X) a ;; 0
\mathbb E_X[X Y] ;; \mathbb E[X Y] ;; \mathbb E[X Y \mid Y] ;; 0
\mathbb E_X[X] - Y ;; \mathbb E[X] - Y ;; \mathbb E[X \mid Y] - Y ;; 0
\mathbb E[X | Y | X] ;; \mathbb E[X \cdot |Y| X] ;; \mathbb E[X \mid Y, X] ;; 0
\mathbb E[X |Y|] ;; \mathbb E[X \cdot \lvert Y \rvert] ;; \mathbb E[X \mid Y] ;; 1
\mathbb E_{z \sim q} f(z) - z ;; \mathbb E_{z \sim q}[f(z) - z] ;; \mathbb E_{z \sim q}[f(z)] - z ;; 0
\mathbb E_{z \sim p}[z] ;; \mathbb E_{z \sim p(z)}[z] ;; \mathbb E_{z \sim p(z \mid x)}[z] ;; 0
\mathbb E_p[\log p(z \mid x)] ;; \mathbb E_{p(x, z)}[\log p(z \mid x)] ;; \mathbb E_{p(z \mid x)}[\log p(z \mid x)] ;; 0
\mathcal N(a; \mu, \sigma) ;; \mathcal N(a; \mu, \text{var} = \sigma) ;; \mathcal N(a; \mu, \sigma^2) ;; 0
\mathcal N(a; \mu, \beta) ;; \mathcal N(a; \mu, \text{var} = \beta) ;; \mathcal N(a; \mu, \text{precision} = \beta) ;; 1
\text{Exp}(a; \lambda) ;; \text{Exp}(a; \text{rate} = \lambda) ;; \text{Exp}(a; \text{scale} = \lambda) ;; 1
\text{Exp}(a; \beta) ;; \text{Exp}(a; \text{rate} = \beta) ;; \text{Exp}(a; \text{scale} = \beta) ;; 0
\text{Gamma}(a; 2, \beta) ;; \text{Gamma}(a; 2, \text{rate} = \beta) ;; \text{Gamma}(a; 2, \text{scale} = \beta) ;; 0
\mathbb E_{i \sim U(1, n)}[i] ;; \mathbb E_{i \sim U([1, n])}[i] ;; \mathbb E_{i \sim U\{1, \dots, n\}}[i] ;; 0
\int_0^1 dt \, t + f(t) ;; \int_0^1 t + f(t) \, dt ;; \int_0^1 t \, dt + f(a) ;; 0
\int_0^1 t \, dt + a ;; \left(\int_0^1 t \, dt\right) + a ;; \int_0^1 (t + a) \, dt ;; 1
\lim_{a \to 0} a + f(a) ;; \lim_{a \to 0} (a + f(a)) ;; (\lim_{a \to 0} a) + f(a) ;; 0
\lim_{t \to 0} t + f(t) ;; \lim_{t \to 0} (t + f(t)) ;; (\lim_{t \to 0} t) + f(a) ;; 1
"""


@pytest.mark.parametrize(("header", "formula", "outcome"), rows_of(MEANS, DISTRIBUTIONS, DENSITIES, MIXED))
def test_a_formula_has_its_reading(header, formula, outcome):
    assert_reads(header, formula, outcome)


@pytest.mark.parametrize("row", TWO_WAYS.strip().splitlines())
def test_each_way_can_be_written_and_the_short_form_is_one_or_an_error(row):
    *terms, which = row.split(" ;; ")
    short, *ways = (reading_of(HEADER, f"{each} = 0") for each in terms)
    assert ways[0] != ways[1] and not any(each.startswith("!") for each in ways)
    assert short == ways[int(which) - 1] if int(which) else "two readings" in short


def test_a_term_that_is_declared_whole_stays_one_name():
    header = r"given $\mathbb{E}[X]$, $\mathrm{Var}(X)$, $P(a \mid b)$, $H(p)$ in Real"
    read = reading_of(header, r"\mathbb{E}[X] + \mathrm{Var}(X) = P(a \mid b) H(p)")
    assert read == "E_bb_of_X + Var_of_X = P_of_a_given_b*H_of_p"


def test_a_function_of_the_authors_comes_before_a_distribution():
    header = "given a in Real define Gam(x, a, b in Real) = x*a*b given H : Real -> Real"
    assert reading_of(header, r"\mathrm{Gam}(1; a, a) = H(a)") == "Gam(1, a, a) = H(a)"


def test_a_proved_edit_quotes_the_authors_latex():
    notes = r"""$$\newcommand{\E}{\mathbb{E}}$$

<!-- verify: given X in Random(Real), a in Real check square -->
$$\E[(X - a)^2] = \E[X^2] - a \, \E[X] + a^2$$
<!-- verify: check jensen -->
$$\E[X^2] \le (\E X)^2$$
"""
    claims = check_text(notes, "notes.md", advice=True)
    assert claims["square"].steps[0].change == r"multiply `a \, \E[X]` by 2"
    assert claims["jensen"].steps[0].change == r"reverse the inequality: write `\ge` for `\le`"
