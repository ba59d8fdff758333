"""Theorems about random variables and limits. Under each stands its reading, or after `!` words of its error."""

# ruff: noqa: E501  (each row of a table is one case)

import pytest

from tests.support import check_text
from verify.language.files.modules import Loader
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Binder
from verify.language.tree.printing import show, show_header_line

THEOREMS = r"""
Let $X$ be a nonnegative random variable and $a > 0$. Then $\Pr(X \ge a) \le \E X / a$.
  given X in Random(Real); assume X >= 0; given a in Real; assume a > 0; show Pr(X >= a) <= E(X)/a
Let $X \ge 0$ be a random variable with mean $\mu$ and variance $\sigma^2$. Then $\E X^2 = \mu^2 + \sigma^2$.
  given X in Random(Real); assume X >= 0; assume X >= 0; given mu in Real; given sigma in Real; assume E(X) = mu; assume Var(X) = sigma^2; show E(X^2) = mu^2 + sigma^2
Let $X$ and $Y$ be independent random variables with mean zero and finite variance. Then $\E[XY] = 0$.
  given X in Random(Real); given Y in Random(Real); assume independent(X, Y); assume E(X) = 0; assume defined(Var(X)); assume E(Y) = 0; assume defined(Var(Y)); show E(X*Y) = 0
Let $X, Y$ be i.i.d. Then $\E X = \E Y$.
  given X in Random(Real); given Y in Random(Real); assume iid([X, Y]); show E(X) = E(Y)
Let $X_1, \dots, X_n$ be i.i.d.\ random variables with mean $\mu$, and let $\bar X = \frac1n \sum_{i=1}^n X_i$. Then $\E \bar X = \mu$.
  given X in Random(Real^n); assume iid(X); given mu in Real; assume forall i in 1..n: E(X[i]) = mu; let X_bar = 1/n*sum(X[i] for i in 1..n); show E(X_bar) = mu
Let $X_1,\dots,X_n$ be independent with $X_i\in[a,b]$ a.s., and $S_n=\sum_{i=1}^n(X_i-\E X_i)$. For $t>0$, $\Pr(S_n\ge t)\le 1$.
  given X in Random(Real^n); assume independent(X); let S_n = sum(X[i] - E(X[i]) for i in 1..n); given a in Real; given b in Real; assume forall i in 1..n: a <= X[i] and X[i] <= b; show forall t in Real: t > 0 implies Pr(S_n >= t) <= 1
Let $X_1, \dots, X_n$ be independent, and suppose that $|X_i| \le M$ almost surely for all $i \in [n]$. Then $\E X_1 \le M$.
  given X in Random(Real^n); assume independent(X); given M in Real; assume forall i in 1..n: abs(X[i]) <= M; show E(X[1]) <= M
Let $X_1, \dots, X_n$ be independent. Suppose that $\E X_i = 0$ and $|X_i| \le M$ a.s. Then $\E X_1 \le M$.
  given X in Random(Real^n); assume independent(X); assume forall i in 1..n: E(X[i]) = 0; given M in Real; assume forall i in 1..n: abs(X[i]) <= M; show E(X[1]) <= M
Let $X_1, \dots, X_n$ be independent, and let $Y_i = X_i^2$. Then $\E Y_1 \ge 0$.
  given X in Random(Real^n); assume independent(X); let Y = [X[i]^2 for i in 1..n]; show E(Y[1]) >= 0
Let $X_1, X_2, \dots$ be i.i.d. with mean $\mu$. Then $\E X_5 = \mu$.
  given X[1..infinity] in Random(Real); assume iid(X); given mu in Real; assume forall i in 1..infinity: E(X[i]) = mu; show E(X[5]) = mu
Let $X \sim \mathcal N(\mu, \sigma^2)$ with $\sigma > 0$. Then $\E X = \mu$.
  given X in Random(Real); given mu in Real; given sigma in Real; assume sigma^2 > 0; assume X ~ Normal(mu, sigma^2); assume sigma > 0; show E(X) = mu
Let $X \sim \mathcal N(\mu, \Sigma)$. Then $\E X = \mu$.
  !this may be a vector or a matrix
Let $X \in \R^d$ be a random vector with mean $\mu$ and covariance $\Sigma$. Then $\E XX^\top = \Sigma + \mu\mu^\top$.
  given X in Random(Real^d); assume X in Real^d; given mu in Real^d; given Sigma in Real^(d, d); assume E(X) = mu; assume Cov(X) = Sigma; show E(X*X^T) = Sigma + mu*mu^T
Let $X$ be a random vector in $\R^d$. Then $\E \|X\|^2 \ge 0$.
  given X in Random(Real^d); show E(norm(X)^2) >= 0
Let $X$ be a random variable. Then $\E \|X\|^2 \ge 0$.
  !this may be a vector or a matrix
Let $X_1, \dots, X_n$ be independent. Then $\E \|X_1\|^2 \ge 0$.
  !this may be a vector or a matrix
Let $X$ be a random variable with values in $[0, 1]$. Then $X^2 \le X$ almost surely.
  given X in Random({t in Real | 0 <= t <= 1}); assume 0 <= X and X <= 1; show X^2 <= X
Let $X$ be a random variable taking values in $\{0, 1\}$. Then, almost surely, $X^2 = X$.
  given X in Random({0, 1}); show X^2 = X
Let $x_1,\dots,x_n\overset{\text{iid}}{\sim}\mathcal N(\mu,\sigma^2)$. Then $\E x_1 = \mu$.
  given x in Random(Real^n); given mu in Real; given sigma in Real; assume sigma^2 > 0; assume (forall i in 1..n: x[i] ~ Normal(mu, sigma^2)) and iid(x); show E(x[1]) = mu
Let $X_1, \dots, X_n$ be i.i.d. $\text{Bernoulli}(p)$ random variables. Then $\sum_i X_i \sim \text{Bin}(n, p)$.
  given X in Random(Int^n); given p in Real; assume 0 <= p <= 1; assume forall i in 1..n: X[i] ~ Bernoulli(p); assume iid(X); show sum(X[i] for i in 1..n) ~ Binomial(n, p)
Let $X \sim \text{Bin}(n, p)$. Then $\E X = np$.
  given X in Random(Int); given n in Int; given p in Real; assume n >= 0 and 0 <= p <= 1; assume X ~ Binomial(n, p); show E(X) = n*p
Let $X_i \sim \text{Exp}(\lambda)$ be independent for $i = 1, \dots, n$. Then $\E X_1 = 1/\lambda$.
  given X in Random(Real^n); given lambda in Real; assume lambda > 0; assume forall i in 1..n: X[i] ~ Exponential(lambda); assume independent(X); show E(X[1]) = 1/lambda
Let $Z$ be a standard normal random variable, and let $X$ be a random variable independent of $Z$. Then $\E[XZ] = 0$.
  given Z in Random(Real); given X in Random(Real); assume Z ~ Normal(0, 1); assume independent(X, Z); show E(X*Z) = 0
Let $X$ be a random variable and $Y \ge X$. Then $\E[X] \le Y$.
  !`Y` is not declared
Let $X$ be a random variable and $Y \in \R$. Suppose that $Y = X^2$. Then $\E X^2 = Y$.
  !`Y` is not random, but is assumed equal to a term that is
Let $X$ be a random variable. If $X \ge 0$, then $\E X \ge 0$.
  given X in Random(Real); assume X >= 0; show E(X) >= 0
Let $X$ be a random variable. If $X \ge 1$, then $X^2 \ge X$.
  !a condition at each outcome and one that holds surely
Let $X$ be a random variable. If $X \ge 1$ a.s., then $X^2 \ge X$ a.s.
  given X in Random(Real); assume X >= 1; show X^2 >= X
Let $X$ be a random variable. Then $X \ge 0$ if and only if $X^3 \ge 0$.
  !a random statement under `iff` has two meanings
Let $X$ be a random variable. Then $t \le 1$ for all $t > 0$ such that $X > t$.
  !a "for all" has no random condition
Let $X$ be a random variable. Then almost surely $X \ne t$ for all $t \in \R$.
  !"almost surely" may be of each value or of all at once
Let $X$ and $Y$ be pairwise independent. Then $X = X$.
  !the grammar has no place for "pairwise"
Let $X, Y$ be independent. Then $X^2$ and $Y^2$ are independent.
  given X in Random(Real); given Y in Random(Real); assume independent(X, Y); show independent(X^2, Y^2)
Let $X, Y$ be random variables. Then $X$ and $Y$ are independent.
  given X in Random(Real); given Y in Random(Real); show independent(X, Y)
Let $X \sim \mathcal N(0, 1)$. Then $X$ has mean $0$ and variance $1$.
  given X in Random(Real); assume X ~ Normal(0, 1); show E(X) = 0 and Var(X) = 1
given X in Real ;; Let $X$ be a random variable. Then $X = X$.
  !"random variable" is said of something random
given X in Random(Real) ;; Let $X$ be a random variable. Then $\E X = \E X$.
  given X in Random(Real); show E(X) = E(X)
Let $a, b \in \R$ be independent. Then $a = a$.
  given a in Random(Real); given b in Random(Real); assume independent(a, b); show a = a
Let $a_k \in \R$ for all $k \ge 0$. Suppose that $a_{k+1} = a_k / 2$ for all $k \ge 0$. Then $a_k \to 0$ as $k \to \infty$.
  given a[0..infinity] in Real; assume forall k in Nat: a[k + 1] = a[k]/2; show lim(a[k] for k in Nat -> infinity) = 0
Let $a_k \in \R$ for all $k \ge 0$. Suppose that $a_{k+1} = a_k / 2$ for all $k \ge 0$. Then $\sum_{k=0}^\infty a_k = 2a_0$.
  given a[0..infinity] in Real; assume forall k in Nat: a[k + 1] = a[k]/2; show sum(a[k] for k in 0..infinity) = 2*a[0]
Let $0 < \gamma < 1$. Then $\sum_{t=0}^\infty \gamma^t = \frac{1}{1 - \gamma}$.
  given gamma in Real; assume 0 < gamma < 1; show sum(gamma^t for t in 0..infinity) = 1/(1 - gamma)
Let $a > 0$. Then $a^2 > 0$ as $a > 0$.
  !the text "as" is not read
Let $X$ be a random variable, and let $c$ be a constant. Then $\E[cX] = c \E X$.
  given X in Random(Real); given c in Real; show E(c*X) = c*E(X)
Let $X_1, \dots, X_n$ be independent with mean $\mu_i$. Then $\E X_1 = \mu_1$.
  !`mu` is not declared
Let $X_1, \dots, X_n$ and $Y$ be independent. Then $\E X_1 = 0$.
  !a family among other variables is not read
Let $X$ be a random variable with $\E[X] = \mu$ and $\mathrm{Var}(X) = \sigma^2 < \infty$. Then $\E X^2 = \mu^2 + \sigma^2$.
  given X in Random(Real); given mu in Real; assume E(X) = mu; given sigma in Real; assume Var(X) = sigma^2 and defined(Var(X)); show E(X^2) = mu^2 + sigma^2
Let $X_1, \dots, X_n$ be independent random variables with $\E(X_i) = \mu$. Then $\E X_1 = \mu$.
  given X in Random(Real^n); assume independent(X); given mu in Real; assume forall i in 1..n: E(X[i]) = mu; show E(X[1]) = mu
Let $X$ be a random variable and $\mu = \E X$. Then $\E(X - \mu) = 0$.
  given X in Random(Real); let mu = E(X); show E(X - mu) = 0
Let $X$ be a random variable such that $0 \le X \le 1$. Then for all $\lambda \in \R$, $\E e^{\lambda X} > 0$.
  given X in Random(Real); assume 0 <= X and X <= 1; show forall lambda in Real: E(exp(lambda*X)) > 0
Let $g_t \in \R^d$ be a random vector for all $t \ge 0$. Then $\E \|g_0\|^2 \ge 0$.
  given g[0..last_index] in Random(Real^d); show E(norm(g[0])^2) >= 0
Let $X$ and $Y$ be random variables with $X \le Y$ a.s. Then $\E X \le \E Y$.
  given X in Random(Real); given Y in Random(Real); assume X <= Y; show E(X) <= E(Y)
Let $X$ and $Y$ be independent, and let $Z$ be a random variable with mean $0$. Then $\E Z = 0$.
  given X in Random(Real); given Y in Random(Real); given Z in Random(Real); assume independent(X, Y); assume E(Z) = 0; show E(Z) = 0
Let $X$ be a random variable, and let $Y$ and $Z$ be independent of $X$. Then $\E Z = 0$.
  !this may be said of each or of all together
Let $X$ and $Y$ be independent and non-negative. Then $\E[XY] \ge 0$.
  given X in Random(Real); given Y in Random(Real); assume X >= 0; assume Y >= 0; assume independent(X, Y); show E(X*Y) >= 0
Let $X$ and $Y$ be standard normal. Then $\E[XY] = 0$.
  given X in Random(Real); given Y in Random(Real); assume X ~ Normal(0, 1); assume Y ~ Normal(0, 1); show E(X*Y) = 0
Let $X$ be a random variable. Suppose $\Pr(X \ge t) \le e^{-t}$ for all $t \ge 0$. Then $\E X \le 1$.
  given X in Random(Real); assume forall t in Real: t >= 0 implies Pr(X >= t) <= exp(-t); show E(X) <= 1
""".strip().splitlines()


def paper(text):
    comment, _, words = text.rpartition(" ;; ")
    macros = r"\newcommand{\E}{\mathbb{E}}\newcommand{\R}{\mathbb{R}}"
    return f"{macros}\n% verify: {comment} theorem lemma\n\\begin{{lemma}} {words} \\end{{lemma}}"


def is_printed(entry):
    return not (isinstance(entry, Fact) and entry.is_granted or isinstance(entry, Binder) and entry.implicit)


@pytest.mark.parametrize(("text", "outcome"), list(zip(THEOREMS[::2], map(str.strip, THEOREMS[1::2]), strict=True)))
def test_a_theorem_has_its_reading(text, outcome):
    module = Loader().load_text(paper(text), "paper.tex")
    if outcome.startswith("!"):
        assert outcome[1:] in module.errors[0].message
    else:
        [claim] = module.claims
        lines = [*map(show_header_line, filter(is_printed, claim.scope)), f"show {show(claim.conclusion)}"]
        assert "; ".join(lines) == outcome


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"Let $X$ and $Y$ be independent. Then $\E[XY] = \E X \, \E Y$.", "proved"),
        (r"Let $X$ and $Y$ be random variables. Then $\E[XY] = \E X \, \E Y$.", "refuted"),
        (
            r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$. Then $\E X^2 = \mu^2 + \sigma^2$.",
            "proved",
        ),
        (r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$. Then $\E X^2 = \sigma^2$.", "refuted"),
        (r"Let $X$ be a random variable with variance $\sigma^2$. Then $\sqrt{\mathrm{Var}(X)} = \sigma$.", "unknown"),
        (r"Let $X \sim \text{Bernoulli}(p)$. Then $\E X = p$.", "proved"),
    ],
)
def test_a_theorem_has_its_verdict(text, verdict):
    assert check_text(paper(text), "paper.tex")["lemma"].verdict == verdict


def test_the_steps_of_a_printed_proof_hold_surely():
    proof = (
        "\\begin{proof}\n% verify: have X^2 >= 0\n\\[ 2X \\le X^2 + 1 \\le X^2 + 2 \\label{eq:ends} \\] \\end{proof}"
    )
    text = paper(r"Let $X$ be a random variable. Then $2X \le X^2 + 2$.") + proof
    steps = Loader().load_text(text, "paper.tex").claims[0].proof.steps
    assert [show(step.fact.statement) for step in steps][-1] == "2*X <= X^2 + 2"
    assert all(step.fact.statement.is_("surely") for step in steps)
    assert check_text(text, "paper.tex")["lemma"].verdict == "proved"


@pytest.mark.parametrize(
    ("sentences", "is_proved"),
    [
        (r"Suppose that $a_k \to 0$ as $k \to \infty$. Then $a_k^2 \to 0$ as $k \to \infty$.", True),
        (r"Suppose that $\sum_{k=0}^\infty a_k^2 \le 1$. Then $\sum_{k=0}^\infty 2 a_k^2 \le 2$.", True),
        (r"Suppose that $a_k \to 0$ as $k \to \infty$. Then $\sum_{k=0}^\infty a_k^2 \ge 0$.", False),
        (r"Suppose that $\sum_{k=0}^\infty a_k^2 > 0$. Then $\sum_{k=0}^\infty a_k^2 < \infty$.", False),
        (r"Suppose that $\sum_{k=0}^\infty a_k \le 1$. Then $a_k \to 0$ as $k \to \infty$.", False),
        (r"Suppose that $\lim_{k \to \infty} a_k \ne 0$. Then $\lim_{k \to \infty} a_k^2 > 0$.", False),
        (
            r"Suppose that $\sum_{k=0}^\infty a_k^2 = \sum_{k=0}^\infty a_k^4$. "
            r"Then $\sum_{k=0}^\infty a_k^2 < \infty$.",
            False,
        ),
        (r"Let $X$ be an integrable random variable. Then $0 \le \mathbb{E}[X^2] < \infty$.", False),
    ],
)
def test_a_hypothesis_says_that_its_limit_exists_and_a_conclusion_does_not(sentences, is_proved):
    text = rf"\begin{{lemma}}Let $a_k \in \mathbb{{R}}$ for all $k \ge 0$. {sentences}\end{{lemma}}"
    [claim] = check_text(f"% verify: theorem\n{text}", "a.tex", timeout=1).claims
    assert (claim.verdict == "proved") == is_proved
