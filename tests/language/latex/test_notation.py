"""Everyday notation: true uses are proved, and their near misses are refuted or refused."""

import pytest

from tests.support import check_text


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


@pytest.mark.parametrize(("header", "expected", "formula"), [*table(DECLARATIONS)])
def test_a_formula_has_its_outcome(header, expected, formula):
    assert expected in outcome(header, formula)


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
