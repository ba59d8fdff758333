"""Everyday notation: true uses are proved, and their near misses are refuted or refused."""

from textwrap import dedent

import pytest

from tests.language.latex.notes import load
from tests.support import check_text, verdicts
from verify.language.tree.printing import show_claim


def outcome(header, formula):
    """The verdict, or the first error."""
    results = check_text(f"<!-- verify: {header} check -->\n$${formula}$$\n", "notes.md")
    return results.errors[0].message if results.errors else results.claims[0].verdict


def table(text):
    """Under each header, rows of `outcome | formula`. The outcome of an error is some of its words."""
    for block in text.strip().split("\n\n"):
        header, *rows = block.split("\n")
        yield from ((header, *row.strip().split(" | ", 1)) for row in rows)


DECLARATIONS = r"""
given $X \in \R^{n \times d}$, $w, v \in \R^d$, $y \in \R^n$ let $J(w) = \|Xw - y\|^2$
  proved | \nabla J(w) = 2 X^T (Xw - y)
  refuted | \nabla J(w) = X^T (Xw - y)
  refuted | J(v) = J(w)

given $a$, $b$ in Real, $\eta \in (0, 1]$, c in Real, $k \in \mathbb{N}$
  proved | 0 < \eta^2 \le \eta + k
  refuted | \eta < 1
  refuted | k \ge 1

given $f, g : \R^d \to \R$, $x \in \R^d$, $S \subseteq \R^d$
  proved | (f(x) - g(x))^2 \ge 0
  refuted | f(x) = g(x)

given $x_1, \dots, x_n \in \R^d$, $y_i \in \{\pm 1\}, i = 1, \dots, n$
  proved | \sum_i \|y_i x_i\|^2 = \sum_{i=1}^n \|x_i\|^2
  refuted | \sum_i y_i = n
  undefined | x_0 = x_0

given $x \in \R^d, x^{(i)} \in \R^d \text{ for all } i \in [m]$, $a_t \in [0, 1], 0 \le t < T$
  proved | \sum_i x^T x^{(i)} = x^T \sum_{i=1}^m x^{(i)}
  proved | a_0 \le 1
  undefined | a_T \le 1

given t in 1..T, $x_t \in [0, 1]$
  proved | x_1 + x_t \le 2

given $x_t \in \R^d$, $y_i \in \{\pm 1\}$
  proved | \|y_i x_t\| = \|x_t\|
  is one name | \sum_{i=1}^n y_i = n y_i
  not declared | x_{t+1} = x_t

given $x \in \R^d$, $x_1 \in [0, 1]$
  a part of `x` | x_1 \le 1

given i in 1..n, $x_i \in [0, i]$
  changes with the index | x_1 \le i

given $x_1, \dots, x_n, x \in \R^d$, $A \in [0, 1]^{n \times d}$
  proved | x_1^T x = x^T x_1
  proved | A_{11} \le 1
  refuted | A \in \{0, 1\}^{n \times d}

given $X \in \R^{2 \times 3 \times 4}$
  three axes | X = X

given x in Real, $x^2 \in [0, 1]$
  a term in `x` | x^2 \le 1

given f : Real -> Real, x in Real, $f(x) \in [0, 1]$
  a term in `f` | f(x) \le 1

given $A_{ij} \in [0, 1], i \in [n], j \in [m]$
  a family with these indices | 0 = 0

given $x = 1$
  declares nothing | x = 1

given $x \in \R \text{ or } y \in \R$
  declares nothing | x = x

given $f : \R \to [0, 1]$
  whole real spaces | f(0) = f(0)

given $x \in \R_+$
  two readings | x \ge 0

given $x \in \R_{>0}$, $v \in \R_{\ge 0}^n$, $k \in \mathbb{N}_{>0}$
  proved | x + v_1 + k > 1
  refuted | v_1 > 0

given $p \in \Delta_K$, $q \in [0, 1]^K$, $y \in \{0, \pm 1\}^K$
  proved | \sum_k p_k = 1
  proved | p \in [0, 1]^K
  proved | p \in \Delta^{K-1}
  refuted | q \in \Delta_K
  refuted | p \in (0, 1]^K
  refuted | y \in \{\pm 1\}^K
  two readings | p \in \Delta^K
  shapes do not fit | p \in [0, 1]^2

given p in Real^K, Delta in Real^K
  needs a set | p \in \Delta_K
"""

FUNCTIONS = r"""
given k : (Real^d, Real^d) -> Real, x, y in Real^d, a in Real
  proved | k(x + y, 2x) = k(y + x, x + x)
  refuted | k(x, y) = k(y, x)
  refuted | k(x, x) \ge 0
  refuted | k(x, 2y) = 2 k(x, y)
  too many | k(x, y, x) = 0
  must be a vector | k(x, a) = 0
  two readings | \nabla_x k(x, x) = 0
  two readings | \frac{\partial k}{\partial x}(y, y) = 0
  not clear | \nabla k(x, y) = 0

given $k : \R^d \times \R^d \to \R$, $x, y \in \R^d$ assume forall u, v in Real^d: k(u, v) = k(v, u)
  proved | k(x, y) + k(y, x) = 2 k(x, y)
  refuted | k(x, y) = k(x, x)

given f[1..T] : Real^d -> Real, x[1..T] in Real^d, u in Real^d, t, s in 1..T
  proved | \sum_t (f_t(x_t) - f_t(u)) = \sum_{t=1}^T f_t(x_t) - \sum_{t=1}^T f_t(u)
  proved | f_s(u) \le \max_t f_t(u)
  refuted | f_t(u) = f_s(u)
  refuted | \sum_t f_t(x_t) = \sum_t f_t(u)
  undefined | f_{t+1}(u) = f_{t+1}(u)
  takes one index | f(u) = f(u)

given $f_i : \R^d \to \R, i = 1, \dots, n$, $w, w_0 \in \R^d$, j in 1..n assume differentiable(f)
  proved | \nabla_w \sum_i f_i(w) = \sum_i \nabla f_i(w)
  proved | \nabla_w f_j(2w) = 2 \nabla f_j(2w)
  proved | \nabla_w f_j(w_0) = \nabla f_j(w_0)
  refuted | \nabla_w f_j(2w) = \nabla f_j(2w)
  refuted | \nabla f_j(w) = \nabla f_1(w)

given g[0..T] : Real -> Real, a in Real assume forall t in 0..T: differentiable(g[t])
  proved | \frac{d}{da} g_0(2a) = 2 g_0'(2a)
  proved | \frac{\partial g_1}{\partial a}(0) = g_1'(0)
  refuted | g_0(a) = g_1(a)

given g[1..T] : Real -> Real, a in Real
  undefined | g_1'(a) = g_1'(a)
"""

TABLES = r"""
given $V \in \R^{\mathcal S}$, $P \in \R^{|\mathcal S| \times |\mathcal S|}$, $s \in \mathcal S$
  proved | \sum_{s'} P(s' \mid s) V(s') = (PV)_s
  refuted | \sum_{s'} P(s \mid s') V(s') = (PV)_s
  proved | V(s) \le \|V\|_\infty
  proved | \sum_{s \in \mathcal S} V(s)^2 = \|V\|^2
  proved | \sum_{s \in \mathcal S} 1 = |\mathcal S|
  refuted | V(s) \ge 0
  two readings | V(1) = V_1

given $Q, \pi \in \R^{\mathcal S \times \mathcal A}$, $s \in \mathcal S$, $b \in \mathcal A$
  proved | Q(s, b) \le \max_a Q(s, a)
  proved | Q(s, b) \le \max_{a \in \mathcal A} Q(s, a)
  refuted | Q(s, b) \ge \max_a Q(s, a)
  proved | \pi(b \mid s) = \pi_{sb}
  its place in | Q(b, s) = 0

given $Q \in \R^{\mathcal S \times \mathcal A}$, $P : \mathcal S \times \mathcal A \times \mathcal S \to \R$
  proved | \sum_{s, a, s'} P(s' | s, a) = \sum_{s, a, s'} P(s, a, s')
  refuted | \sum_{s, a} P(s | s, a) = \sum_{s, a} Q(s, a)

given g : Real -> Real, a in 1..A
  proved | g(a) \le \max_a g(a)
  refuted | g(1) = \max_a g(a)

given x in Real^n, t in Nat
  two readings | \|x(t)\| \ge 0

given V in Real^S
  for a finite set | \sum_{s \in \mathcal S} V_s^2 = \|V\|^2

given $f : \mathcal X \to \R$
  not declared | 0 = 0
"""

UNITS = r"""
given A in Real^(m, n), B in Real^(n, n), x, y in Real^n, i in 1..m, j, k in 1..n, a in Real
  proved | (B + I)x = Bx + x
  refuted | (B + I)x = Bx
  proved | A (a I + A^T A) = (a I + A A^T) A
  two readings | \operatorname{tr}(I) = n
  one shape | a + I = I + a
  not declared | I(a > 0) \le 1
  not declared | I(x) = x
  not declared | \mathcal{I} x = x
  proved | e_j^\top x = x_j
  proved | e_i^T A e_j = A_{ij}
  proved | \sum_{l=1}^n x_l e_l = x
  refuted | e_j^\top x = x_k
  undefined | e_{j+1}^T x = e_{j+1}^T x
  two readings | \|e_j\| = 1
  not declared | e_a^T x = 0
  proved | \frac{\partial x_k}{\partial x_j} = \delta_{kj}
  proved | \sum_l \delta_{jl} x_l = x_j
  refuted | \delta_{jk} = 0
  not declared | \delta_j = 1
  not declared | \delta_{2j} = 0
  not declared | \delta_{ja} = 0

given I, delta in Real^(n, n), e[1..n], x in Real^n, i, j in 1..n
  refuted | I x = x
  refuted | \delta_{ij} = \delta_{ji}
  refuted | e_i^T x = x_i

given I, delta, e in Real, x in Real^n, i, j in 1..n
  refuted | I x = x
  not declared | \delta_{ii} = 1
  not declared | e_i^T x = x_i
"""

SIGNS = r"""
given a, b, c in Real, x, y in Real^n, A, B in Real^(n, n) let P = a > 0
  proved | [1 - a]_+ \ge 1 - a
  proved | (a)_+^2 + (-a)_+^2 = a^2
  refuted | [a]_+ = a
  proved | \operatorname{ReLU}(a) - \mathrm{relu}(-a) = a
  refuted | \operatorname{ReLU}(x) = x
  not declared | \operatorname{ReLU}'(a) \ge 0
  proved | [x]_+ - [-x]_+ = x
  two readings | [a]_- \ge 0
  two readings | [A]_+ = A
  proved | a \vee b \ge a \wedge b
  proved | (a \vee b) + (a \wedge b) = a + b
  proved | a \vee b \vee c \ge c
  refuted | a \wedge b \ge a
  proved | a > 0 \vee a \le 0
  refuted | a^2 \ge 0 \wedge b > 0
  a relation may be missing | a^2 \ge 0 \wedge b, c \le |b| + |c| - 1
  proved | P \vee a \le 0
  two readings | a \vee b + c \ge c
  two readings | a \vee b \wedge c \le c
  two readings | 2a \vee b \ge b
  two readings | a = 1 \vee 2
  proved | (a + 1)^2 = a^2 + 2a + 1 =: s
  proved | s \coloneqq (a + 1)^2 = a^2 + 2a + 1
  proved | 0 \le a^2 =: g(a) < a^2 + 1
  refuted | (a + 1)^2 = a^2 + 1 =: s
  refuted | (a + 1)^2 = a^2 + 2a + 1 =: b
  refuted | x_1 := a + a = 2a
  refuted | a + a = 2a =: e
  not declared | s := a
  not declared | s := a + a = 2s
  proved | \langle A, B \rangle_F = \operatorname{tr}(A^\top B)
  refuted | \langle x, y \rangle_A = x^T y
  proved | \|x\|_{A^\top A}^2 = \|Ax\|^2
  undefined | \|x\|_A^2 = x^T A x
  undefined | A^{-2} = A^{-1} A^{-1}

given A in Real^(n, n) assume invertible(A)
  proved | A^{-2} = A^{-1} A^{-1}
  refuted | A^{-2} = A^{-1}

given x, m in Real, T in Nat, f : Real -> Real let $p(x) = 3 e^{-(x - m)^2}$
  proved | p(x) \propto e^{-x^2 + 2mx}
  proved | p(x) = 3 e^{-(x - m)^2} \propto e^{-(x - m)^2}
  refuted | p(x) \propto e^{-x^2}
  refuted | p(x) \propto -p(x)
  refuted | p(x) \propto m p(x)
  refuted | f(x) \propto x
  may depend on | 2T \propto T
  these arguments | p(1) \propto 1

given x in Real, f : Real -> Real assume x = 1
  under a condition | f(x) \propto x f(x)

given x in Real, $p(x)$ in Real
  these arguments | p(x) \propto p(x)
"""

ENTRIES = r"""
given x, y, p in Real^n, A, B in Real^(n, n), i, j in 1..n, c in Real, g, sigma : Real -> Real
  proved | \mathbf{1}^\top \exp(x) > 0
  proved | (\tanh(x))_i = \tanh(x_i)
  refuted | (\exp(x))_i = \exp(x_j)
  proved | \operatorname{sign}(x) \le 1
  undefined | \log(x) = \log(x)
  two meanings | \exp(A) = B
  proved | (\sigma(x))_i = \sigma(x_i)
  refuted | \sigma(x) = \sigma(y)
  refuted | g(x) = g(y)
  proved | (g(A))_{ij} = g(A_{ij})
  proved | \operatorname{softmax}(x)_i > 0
  proved | x^\top \operatorname{diag}(p) x = \sum_k p_k x_k^2
  proved | \operatorname{diag}(p) x = p \odot x
  refuted | \operatorname{diag}(p) x = p
  refuted | \operatorname{diag}(A) = x
  proved | \mathbf{1}^\top \operatorname{softmax}(x) = 1
  refuted | \operatorname{softmax}(2x) = \operatorname{softmax}(x)
  proved | A \odot B = B \odot A
  proved | (A \odot B)_{ij} = A_{ij} B_{ij}
  refuted | A \odot B = AB
  two readings | A \odot B A = A
  proved | x \odot x \ge 0
  proved | -\|x\|_\infty \le x \le \|x\|_\infty
  refuted | x \le y
  refuted | x \le c
  compares numbers | x < y
  compares numbers | A \le B
  compares numbers | \mathbb{1}[x \ge 0] \le 1

given alpha in Real^n, C in Real assume $0 \le \alpha \le C$
  proved | \alpha_1 \le C
  refuted | \alpha_1 < C

given x in Real^n let $\sigma(z) = 1/(1 + e^{-z})$ let $f(w) = \|w\|^2$
  proved | (\sigma(x))_1 = \sigma(x_1)
  each entry | f(x) \ge 0
"""

LACKING = r"""
given A in Real^(n, n), x, y in Real^n
  an upper or lower limit | \limsup_{t \to 0} t = 0
  a pseudoinverse | A A^\dagger A = A
  Kronecker | x \otimes y = x y^T
"""
ROWS = [row for rows in (DECLARATIONS, FUNCTIONS, TABLES, UNITS, SIGNS, ENTRIES, LACKING) for row in table(rows)]


@pytest.mark.parametrize(("header", "expected", "formula"), ROWS)
def test_a_formula_has_its_outcome(header, expected, formula):
    assert expected in outcome(header, formula)


def test_a_letter_that_the_prose_defines_is_no_unit():
    notes = "Let $e_t = x - y$.\n\n<!-- verify: given x, y in Real^n, t in 1..n check -->\n$$e_t^T x = x_t$$\n"
    assert "gives it a meaning" in check_text(notes, "notes.md").errors[0].message


def test_functions_are_declared_printed_and_given_values_as_an_author_writes_them():
    source = """
        theorem by_a_hint
          given f[0..T] : (Real^d, Real) -> Real, x in Real^d
          assume bound: forall t in 0..T, z in Real^d, a in Real: f[t](z, a) <= a
          show f[0](x, 1) + f[T](2*x, 2) <= 3
        proof
          have f[0](x, 1) <= 1 by bound(0, x, 1)
        qed
        refute members_differ
          given f[0..T] : (Real^d, Real) -> Real, x in Real^d
          show f[0](x, 1) = f[T](x, 1)
    """
    results = check_text(source)
    assert [claim.verdict for claim in results.claims] == ["proved", "refuted"]
    printed = show_claim(load(dedent(source), "test.proof").claims[1])
    assert "given f[0..T] : (Real^d, Real) -> Real" in printed
    assert "f[0](x, 1) = f[T](x, 1)" in printed
    values = ", ".join(f"{name} = {text}" for name, text in results["members_differ"].counterexample.values.items())
    values = values.replace("'", "")  # a vector is a list of texts
    assert verdicts(f"{printed}\n  counterexample {values}") == {"members_differ": "refuted"}


def test_a_claim_declares_in_latex():
    source = r"""
        theorem in_a_header
          given $w \in \R^d$, $c \in \R$
          let $J(w) = c \|w\|^2$
          show J(2*w) = 4*J(w)
        proof
          let $u = 2w$
          have J(u) = 4*J(w)
        qed
        theorem under_induction
          given k in Nat
          let $g(x) = x + k$
          show g(0) >= 0
        proof induct k base proof qed step proof qed qed
    """
    results = check_text(source)
    assert results["in_a_header"].verdict == "proved"
    assert "which this induction changes" in results.errors[0].message
