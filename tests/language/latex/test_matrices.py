"""Matrices as authors write them: true uses are proved, and their near misses are refuted or refused."""

import pytest

from tests.language.latex.test_notation import outcome, table

SHORT_FOR_A_MATRIX = r"\def\m#1{\begin{bmatrix} #1 \end{bmatrix}}"
CLAIMS = r"""
given A, B in Real^(n, n), x, y in Real^n, c in Real, k in Nat, i, j in 1..n
  proved | \det AB = \det A \det B
  proved | \det(cA) = c^n \det A
  refuted | \det cA = c \det A
  proved | |AB| = |A| \, |B|
  refuted | |A + B| = |A| + |B|
  proved | \left| A^\top \right| = \det(A)
  proved | \det A^T A \ge 0
  a norm, as of the vector | |Ax| \le |A| |x|
  proved | \|Ax\|_2 \le \|A\|_2 \|x\|_2
  refuted | \|Ax\| \ge \|A\|_{\mathrm{op}} \|x\|
  proved | \sigma_{\max}(A)^2 = \lambda_{\max}(A^\top A)
  proved | \langle A, B \rangle = \operatorname{tr}(A^\top B)
  refuted | \langle A, B \rangle_F = \operatorname{tr}(AB)
  proved | A \bullet B = \operatorname{tr}(A^\top B)
  proved | 2 A • x x^T = 2 \bullet x^T A x
  refuted | A \bullet B = \operatorname{tr}(AB)
  refuted | A \bullet A \le 0
  proved | A \bullet x = A x
  an inner product of matrices | A \bullet B x = A B x
  an inner product of matrices | A \bullet B \bullet A = A B A
  an entrywise product | A \ast B = AB
  an entrywise product | A * B = B * A
  proved | A * x = c * Ax + (1 - c) \ast Ax
  between two terms | A : B = \operatorname{tr}(A^T B)
  between two terms | \operatorname{tr}(A^T B) = A : B
  not read | A \star B = AB
  not read | A \otimes B = AB
  proved | A^\top A \succeq 0
  refuted | A^\top A \succ 0
  proved | x x^T \preceq \|x\|^2 I
  proved | A A^T \in \mathbb{S}^n_+
  refuted | A + A^T \in \mathbb{S}_+^n
  proved | A + A^T \in \mathbb{S}^n
  undefined | \lambda_{\max}(A) = \lambda_{\max}(A)
  proved | A^{k+1} = A A^k
  refuted | A^{k+1} = A^k
  proved | (AB)_{ij} = A_{i,:} B_{:,j}
  proved | \operatorname{diag}(x_1, \dots, x_n) y = x \circ y
  proved | \det \operatorname{diag}(x) = \prod_l x_l
  proved | \operatorname{diag}(x y^T) = x \odot y
  proved | \operatorname{diag}(A) = A \odot I
  proved | \begin{vmatrix} c & 1 \\ 1 & c \end{vmatrix} = c^2 - 1
  proved | [x; c]^\top [y; 1] = x^\top y + c
  refuted | [x; c]^\top [y; 1] = x^\top y + 1
  proved | \begin{pmatrix} A & y \\ \mathbf{0}^T & 1 \end{pmatrix} \begin{pmatrix} x \\ 1 \end{pmatrix} = [Ax + y; 1]

given $\Sigma, K \in \mathbb{S}^n_{++}$, $x, y \in \R^n$, c in Real, k in Nat assume c > 0
  proved | \ln |\Sigma^{-1}| = -\ln |\Sigma|
  proved | \log\det \Sigma K = \log\det \Sigma + \operatorname{logdet}(K)
  proved | \left| \Sigma \right|^{-1/2} > 0
  proved | \Sigma^{1/2} \Sigma^{\frac12} = \Sigma
  proved | \Sigma^{-1/2} \Sigma \Sigma^{-1/2} = I
  refuted | \sqrt{\Sigma + K} = \sqrt{\Sigma} + \sqrt{K}
  proved | \|x\|_{\Sigma^{-1}}^2 = x^\top \Sigma^{-1} x
  proved | \langle x, y \rangle_K \le \|x\|_K \|y\|_K
  proved | \lambda_{\min}(K) I \preceq K \preceq \lambda_{\max}(K) I
  proved | \Sigma + K \succ 0
  proved | \Sigma^{-k} = (\Sigma^{-1})^k

given A in Real^(n, n), x in Real^n, mu, L in Real assume $\mu I \preceq A \preceq L I$
  proved | \mu \|x\|^2 \le x^T A x \le L \|x\|^2
  refuted | A \succcurlyeq 0

given A in Real^(n, n), B in Real^(n, m), C in Real^(m, n), D in Real^(m, m), x in Real^n assume invertible(A)
  proved | \begin{bmatrix} A & B \\ C & D \end{bmatrix} \begin{bmatrix} x \\ 0 \end{bmatrix} = [Ax; Cx]
  proved | \begin{bmatrix} I & B \\ 0 & I \end{bmatrix} \begin{bmatrix} I & -B \\ 0 & I \end{bmatrix} = I
  proved | \det \begin{pmatrix} A & B \\ C & D \end{pmatrix} = \det(A) \det(D - C A^{-1} B)
  refuted | \det \begin{pmatrix} A & B \\ C & D \end{pmatrix} = \det(A) \det(D + C A^{-1} B)
  proved | \left[\begin{array}{c|c} A & B \\ \hline 0 & D \end{array}\right]^T = \m{A^T & 0 \\ B^T & D^T}
  proved | \det \operatorname{diag}(A, D) = |A| |D|
  proved | \m{I & B \\ 0 & I} \m{I & -B \\ 0 & I} = \m{I & 0 \\ 0 & I}
  proved | \m{B & B \\ D & D} \m{Cx \\ -Cx} = \m{0 \\ 0}
  side by side | \begin{bmatrix} A & C \\ B & D \end{bmatrix} = 0

given A in Real^(n, n), T in Nat, x[0..T] in Real^n
  a transpose | x_T = A^T x_0
  a transpose | (I - A) \sum_{t=0}^{T-1} A^t = I - A^T
  proved | A^{T+1} = A (A)^{(T)}

given $x \in \mathbb{S}^{n-1}$
  a sphere | \|x\| = 1

given A in Real^(n, n), lambda in Real^n, det in Real
  proved | \lambda_{\max}(A^T A) \ge 0
  declared as a value | \det A = 0
"""


@pytest.mark.parametrize(("header", "expected", "formula"), list(table(CLAIMS)))
def test_a_formula_has_its_outcome(header, expected, formula):
    assert expected in outcome(header, SHORT_FOR_A_MATRIX + formula)
