"""What a sentence may be taken to say: a false theorem never passes, and one that is true as meant never fails."""

import pytest

from tests.language.papers.test_theorems import PREAMBLE, lemma, outcome
from tests.support import check_text


def table(text):
    """Rows of `outcome | theorem`, or `outcome | theorem PROOF proof`. The outcome of an error is some of its words."""
    return [row.split(" | ", 1) for row in text.strip().split("\n") if row]


def judged(text):
    statement, _, proof = text.partition(" PROOF ")
    return outcome(lemma(statement, proof))


def has(wanted, found):
    is_a_verdict = wanted in ("proved", "refuted", "flawed", "unknown")
    return found == wanted if is_a_verdict else wanted in found and not found.startswith("proved")


INTEGERS = r"""
refuted | Let $L_s \in \R$. Then $s^2 + L_s \ge s + L_s$ for all $s \ge 0$.
refuted | Let $w_\lambda \in \R$ for all $\lambda \ge 0$. Then $\lambda^2 \ge \lambda$ for all $\lambda \ge 0$.
refuted | Let $x_t \in \R$ for all $t \ge 0$. Then $t^2 = t$ for all $0 \le t \le 1$.
refuted | Let $t > 0$ and $x_t = 2t$. Then $t \ge 1$.
refuted | Let $a \in \R^n$ and $c > 0$. Then $c \ge 1 + \sum_{i : a_i > c} 0$.
refuted | For all $s \ge 0$, $s^2 \ge s + \sum_{i=1}^{\lfloor s \rfloor} 0$.
refuted | Let $s > 0$. Then $s \ge 1$ and $\sum_{s=1}^{2} s = 3$.
any real or any integer | Let $c \in \R$. Suppose $n^2 - n \ge c$ for all $n \ge 0$. Then $c < 0$.
any real or any integer | Let $k > 0$ and $f : \R \to \R$. Suppose $f(k) \ge 0$ for all $k \ge 0$. Then $f(1/2) \ge 0$.
unknown | Let $n \ge 1$. Then $(n - 1)(n - 2) \ge 0$.
unknown | For all $T \ge 0$, $T^2 \ge T$.
unknown | Let $0 < a \le b$ be integers. Then $(b - 1)(b - 2) \ge 0$.
refuted | Let $n \ge 1$. Then $n^2 \ge 2n$.
proved | Let $n \ge 1$. Then $n^2 \ge n$.
proved | Let $n \ge 0$. Then $\sum_{i=1}^n 1 = n$.
proved | For every integer $x \ge 0$, $x^2 \ge x$.
refuted | For every real $n \ge 0$, $n^2 \ge n$.
"""

CONSTANTS = r"""
refuted | Let $e > 0$. Then $e > 2$.
refuted | Let $\pi \ge 0$. Then $\pi > 3$.
refuted | Let $A \in \R^{n \times n}$ and $x \in \R^n$. Suppose $Ix = 0$, where $I = 2A$. Then $x = 0$.
unknown | Suppose $e \le x$. Then $x > 2$.
proved | Let $x \ge e$. Then $x > 2$.
proved | Let $0 < x < \pi$. Then $x < 4$.
"""

REACH = r"""
or for some | Let $x \in \R$. Suppose $x^2 \le R$ for $R > 0$. Then $x \le 1$.
proved | Let $f : \R \to \R$. Suppose $f(x) \ge 0$ for $x > 0$. Then $f(1) \ge 0$.
unknown | Let $f : \R \to \R$ and $x \in \R$. Suppose $f(x) \ge 0$ for $x > 0$. Then $f(1) \ge 0$.
may be about the `x` | Let $x > 1$. Then $y > 1$ for all $x \in \R$, where $y = x^2$.
may be about the `x` | Let $f : \R \to \R$. Suppose $f(x) \ge 0$ for all $x \in \R$, with $x > 0$. Then $f(-1) \ge 0$.
proved | Let $f : \R \to \R$. Suppose $f(x) \ge f(x^*)$ for all $x \in \R$, where $x^* \in \R$. Then $f(0) \ge f(x^*)$.
another for each | Let $a \in \R^n$. Suppose for all $i \in [n]$, there is $c \in \R$ with $a_i = c$. Then $a_1 = a_n$.
for each | Let $f_t : \R \to \R, t \in [T]$. Suppose $f_t$ has a minimiser $z$ for all $t \in [T]$. Then $z = z$.
in use | Let $a, b \in \R$. Suppose there is $c > 0$ with $a = c$, and there is $c > 0$ with $b = c$. Then $a = b$.
or for some | Let $x \in \R$. Suppose $x \le 1/k$ for $k \in \mathbb{N}_{>0}$. Then $x \le 1$.
proved | Let $a_t \in \R$ for $t \ge 0$. Suppose $a_t > 0$ for $t \ge 0$. Then $a_1 > 0$.
its letters | Let $c, x \in \R$. Suppose for all $y \in \R$ with $y^2 < c$, $x > 1$ and $y < 1$. Then $x > 1$.
its letters | Let $x \in \R$. Suppose $x > 1$ for all $y > 0$ with $y < x$. Then $x > 1$.
unknown | Let $x \in [0, 1]$. Then $x \le 1$ for all $x > 0$.
unknown | Let $x > 1$. Then $x^2 > 1$ for all $x$.
unknown | If $x > 1$, then $x^2 > 1$ for all $x \in \R$.
refuted | Let $x > 1$. Then $x^2 > 1$ for all $x \in \R$.
refuted | Let $a \in \R^n$ and $i \in [n]$. Suppose $a_i \ge 0$. Then $a_i \ge 0$ for $i \in [n]$.
refuted | Let $a \in \R^n$ and $i \in [n]$. Suppose $a_i \ge 0$. Then $a_i \ge 0$ for $i = 1, \dots, n$.
`x` is not declared | For all $x > 1$, $x^2 > 1$. Moreover, $x > 0$.
unknown | Let $a > 0$. For $a \le 1$, we have $a^2 \le a$. Moreover, $a^3 \le 1$.
unknown | Let $a \in \R$. Then $a^2 \ge 2\xi a^2$, where $\xi \in (0, 1)$.
an earlier "if" | Let $a \in \R$. If $a > 0$, then $a^3 > 0$. If, in addition, $a < 1$, then $a^2 < a$.
proved | Let $a > 0$. Then $a^3 > 0$. If, in addition, $a < 1$, then $a^2 < a$.
refuted | Let $A, B, C, D \in \R^{n \times n}$. Suppose $A \preceq B$ and $C, D$ are invertible. Then $A$ is invertible.
"""

MATRICES = r"""
proved | Let $A \in \R^{n \times n}$ be symmetric positive definite. Then $\det A > 0$.
refuted | Let $A \in \R^{n \times n}$ be positive semi-definite. Then $\det A > 0$.
proved | Let $Q \in \R^{n \times n}$ be an orthogonal matrix and $x \in \R^n$. Then $\|Qx\| = \|x\|$.
refuted | Let $Q \in \R^{n \times n}$ be orthogonal. Then $\det Q = 1$.
proved | Let $D \in \R^{n \times n}$ be diagonal. Then $D$ is symmetric.
refuted | Let $D \in \R^{n \times n}$ be symmetric. Then $D$ is diagonal.
proved | Let $A \in \R^{n \times n}$ be negative definite and $x \in \R^n$. Then $x^T A x \le 0$.
proved | Let $A \in \mathbb{S}^n_{++}$. Then $A$ is nonsingular and $A^{-1} \succ 0$.
proved | Let $X \in \R^{n \times d}$ and $\lambda > 0$. Then $X^T X + \lambda I$ is positive definite.
refuted | Let $X \in \R^{n \times d}$. Then $X^T X$ is positive definite.
proved | Let $A, B \in \mathbb{S}^n$ with $0 \preceq A \preceq B$. Then $\operatorname{tr}(A) \le \operatorname{tr}(B)$.
"""

RESTATEMENTS = r"""
proved | Let $x > 0$, i.e. $-x < 0$. Then $x^3 > 0$.
unknown | Suppose $x > 0$, i.e. $x > 1$. Then $x^2 > 1$.
unknown | Suppose $x \ge 0$, that is, $x \in [1, 2]$. Then $x \ge 1$.
unknown | Let $x, y \in \R$. If $x > 0$, i.e. $y > 0$, then $y > 0$. If $x > 1$, then $x > 0$.
proved | Suppose $x > 0$, i.e. $2x > 0$, and $x < 1$. Then $x^2 < x$.
refuted | Suppose $x > 0$, i.e. $x > 1$. Then $x > 2$.
"""

SEQUENCES = r"""
proved | Let $a_t \in [0, 1]$ for all $t \ge 0$. Let $T \ge 1$. Then $a_T \le 1$.
refuted | Let $a_t \in [0, 1]$ for all $t \ge 0$. Let $T \ge 1$. Then $a_T \le a_0$.
proved | Let $a_t \in [0, 1]$ for all $t \ge 1$. Then $\sum_{t=1}^T a_t \le T$.
proved | Let $a_t \in [0, 1]$ for all $t \ge 0$. Then $a_t \le 1$ for all $t \in [T]$.
proved | Let $a_t \in [0, 1]$ for all $t \ge 0$. Then $a_0 \le 1$. PROOF \[a_7 \le 1\]
unknown | Let $a_t \in [0, 1]$ for all $t \ge 0$. Then $a_{2t} \le 1$ for all $t \ge 0$.
unknown | Suppose $a_t \in [0, 1]$ and $a_{t+1} = 2a_t$ for all $t \ge 0$. Then $a_0 \le 1$. PROOF \[a_0 = 0\]
flawed | Suppose $a_t \in \R$ and $a_{t+1} = 2a_t$ for all $t \ge 0$. Then $a_1 = 2a_0$. PROOF \[a_0 = 0\]
"""

WORDS = r"""
proved | Given $x \in \R$, it follows that $1 + x \le e^x$.
proved | For $x > 0$, the following inequality holds: \[\log x \le x - 1.\]
refuted | For any vectors $u, v \in \R^d$, the inequality $u^T v \ge 0$ holds.
assumed or claimed | Let $a \in \R$, $a > 0$ holds. Moreover $a^3 > 0$.
proved | Let $a, b > 0$ be such that $a + b = 1$, and choose $c = ab$. Then $c \le 1/4$.
proved | Let $\gamma \in [0, 1)$ be the discount factor. Let $c \in \R$ be a nonzero constant. Then $c^2 > \gamma - 1$.
cannot be checked | Let $a \in \R$. Then $a^2 + 1$ is a positive constant.
all of them are equal | Let $a \in \R^n$. Suppose $a_i$ is constant for all $i \in [n]$. Then $a_1 = a_n$.
proved | Let $x \in \R$. Then $x^2 = 0$ if and only if $x = 0$.
refuted | Let $x \in \R$. Then $x^2 > 0$ if and only if $x > 0$.
refuted | Let $x \in \R$. Then $x > 0$ if and only if $x^2 > 0$.
proved | Let $f : \R \to \R$, and let $z$ be a minimiser of $f$. Then $f(z) \le f(1)$.
proved | Let $f : \R \to \R$ be concave. Then $2f(0) \ge f(1) + f(-1)$.
refuted | Let $f : \R \to \R$ be concave. Then $2f(0) \le f(1) + f(-1)$.
proved | Let $x_1, \dots, x_n \in \R^d$ be unit vectors. Then $\|x_n\| = 1$.
proved | Let $f_1, \dots, f_n : \R \to \R$ be convex. Then $2f_n(0) \le f_n(1) + f_n(-1)$.
unknown | Let $f : \R \to \R$ be $\mu$-strongly convex. Then $2f(0) \le f(1) + f(-1)$.
proved | Let $k : \R \times \R \to \R$ be differentiable. Let $x, y \in \R$. Then $(\nabla_y k(x, y))^2 \ge 0$.
refuted | Let $k : \R \times \R \to \R$ be differentiable. Let $x, y \in \R$. Then $\nabla_y k(x, y) = 0$.
several arguments | Let $k : \R \times \R \to \R$ be convex. Then $k(0, 0) = k(0, 0)$.
"""

PROOFS = r"""
proved | Let $x \in \R$. Then $(x + 1)^2 \ge 4x$. PROOF \[(x + 1)^2 - 4x = (x - 1)^2 =: b\] \[b \ge 0\]
flawed | Let $x \in \R$. Then $x^2 \ge 0$. PROOF \[x^2 =: b\] \[b \ge 1\]
proved | Let $x \in \R$. Then $x^2 \ge 0$. PROOF \[g(y) := y^2\] \[g(x) \ge 0\]
flawed | Let $x \in \R$. Then $x^2 \ge 0$. PROOF \[b := 1/x\]
flawed | Let $a_t \in \R$ for all $t \ge 0$. Then for all $t \ge 0$, $a_t^2 \ge 0$. PROOF \[b := a_t\] \[b = a_0\]
unknown | Let $x \in \R$. Then $x^2 \ge 0$. PROOF \[b := x\] \[b := x + 1\]
unknown | Let $x \in \R$. Then $|x| \ge x$. PROOF If $x \ge 0$, then \[|x| = x.\]
unknown | Let $x > 0$. Then $1/x > 0$. PROOF For a contradiction, \[1/x \le 0.\]
flawed | Let $x \in \R$. Then $x^2 \ge 0$. PROOF \[x \ge 1.\] If $x > 0$, we are done.
unknown | Let $a \in \R$. If $a > 1$, then $a^2 > 1$. If $a < 0$, then $a^3 < 0$. PROOF \[a^2 > a\]
"""

ROWS = [
    row
    for rows in (INTEGERS, MATRICES, CONSTANTS, REACH, RESTATEMENTS, SEQUENCES, WORDS, PROOFS)
    for row in table(rows)
]


@pytest.mark.parametrize(("wanted", "text"), ROWS)
def test_a_theorem_has_its_outcome(wanted, text):
    assert has(wanted, found := judged(text)), found


def test_a_doubt_says_where_it_is():
    (claim,) = check_text(PREAMBLE + lemma("Let $n \\ge 1$.\nThen $(n - 1)(n - 2) \\ge 0$."), "a.tex").claims
    assert "on line 4, `n` may be any real or any integer" in claim.notes[0]


def test_an_axiom_says_no_more_than_its_author_may_mean():
    axiom = lemma(r"Let $n \ge 1$. Then $(n - 1)(n - 2) \ge 0$.", mark="axiom")
    user = lemma(r"Let $x \ge 1$. Then $(x - 1)(x - 2) \ge 0$.", r"By \cref{a}.", "b")
    assert outcome(axiom + user) == "conditional refuted"
    assert "or of some" in outcome(lemma(r"Then $\xi^2 \le 1$, where $\xi \in (0, 1)$.", mark="axiom"))


def test_a_comment_does_not_stand_in_for_what_more_is_added_to():
    text = "% verify: given f : Real -> Real\nThe function $f$ is bounded. WORD $f(0)^2 \\ge 0$."
    assert "may claim something" in outcome(lemma(text.replace("WORD", "Moreover,")))
    assert outcome(lemma(text.replace("WORD", "Then"))) == "proved"


@pytest.mark.parametrize(
    ("environment", "comment", "wanted"),
    [
        ("assumption", "given a in Real assume a > 1", "unknown"),
        ("lemma", "given a in Real assume a > 1", "refuted"),
        ("proof", "given a in Real assume a > 1", "refuted"),
        ("assumption", r"given $a \in [1, 2]$", "in another environment"),
        ("algorithm", "given a in Real assume a > 1", "proved"),
    ],
)
def test_what_another_environment_assumes_is_no_hypothesis(environment, comment, wanted):
    before = f"\\begin{{{environment}}}\\label{{big}}\n% verify: {comment}\nHere $a$ is large.\\end{{{environment}}}\n"
    assert has(wanted, outcome(before + lemma("Then $a > 0$.")))
    assert outcome(before + "% verify: check\n\\[a > 0\\]") == "proved"
    if environment == "assumption":
        assert outcome(before + lemma(r"Under \cref{big}, $a > 0$.")) == "proved"


def test_the_text_outside_a_theorem_is_not_read():
    before = "Throughout, let $f$ be convex.\n"
    assert "outside a theorem is not read" in outcome(before + lemma(r"Then $2f(0) \le f(1) + f(-1)$."))
    assert outcome(before + lemma(r"Let $f : \R \to \R$. Then $2f(0) \le f(1) + f(-1)$.")) == "unknown"
    assert outcome(before + lemma(r"Let $g : \R \to \R$. Then $2g(0) \le g(1) + g(-1)$.")) == "refuted"


@pytest.mark.parametrize(
    ("prose", "formula", "wanted"),
    [
        (r"Let $\delta_{ij}$ be the distance.", r"\delta_{nn} = 1", "may give it a meaning"),
        (r"Let $I \in \R^{n \times n}$ be the information.", "Ix = x", "may give it a meaning"),
        (r"The error $e_t$ is small.", "e_1^T x = x_1", "may give it a meaning"),
        (r"Let $I$ be the identity, and multiply by $I$.", "Ix = x", "proved"),
        (r"A step $\delta_t$ is small.", r"\delta_{11} = 1", "proved"),
    ],
)
def test_a_letter_that_the_text_speaks_of_is_no_unit(prose, formula, wanted):
    text = prose + "\n" + lemma(rf"Let $x \in \R^n$. Then ${formula}$.")
    assert has(wanted, outcome(text))


TRUE = lemma("Let $a > 1$. Then $a > 0$.")


@pytest.mark.parametrize(
    "proof",
    [
        r"\paragraph{Proof.} STEP \qed \[a > 9\]",
        r"\noindent\textbf{Proof.} STEP \hfill $\blacksquare$ \[a > 9\]",
        r"{\bf Proof:} STEP $\square$",
        r"\proof STEP \endproof",
        r"\begin{IEEEproof} STEP \end{IEEEproof}",
        r"\newenvironment{pr}{{\it Proof.}}{\hfill$\Box$} \begin{pr} STEP \end{pr}",
        r"\[a > 9\] \section{Proof of Lemma~\ref{a}} \paragraph{First.} STEP \section{More} \[a > 9\]",
    ],
)
def test_a_proof_needs_no_environment(proof):
    assert outcome(TRUE + proof.replace("STEP", r"\[a > 1\]")) == "proved"
    assert outcome(TRUE + proof.replace("STEP", r"\[a > 2\]")) == "flawed"


def test_a_proof_in_markdown_needs_no_block():
    text = (
        "<!-- verify: theorem -->\n\n::: {#thm-a}\nLet $a > 1$. Then $a > 0$.\n:::\n\n*Proof.* So\n\n$$a > 2$$\n\n∎\n"
    )
    assert outcome(text, "a.md") == "flawed"


@pytest.mark.parametrize(
    "proof",
    [
        r"\paragraph{Proof.} \[a > 2\] More follows.",
        r"\section{Proof of the lemma} \[a > 2\] \qed",
        r"\section{Proof of \ref{a}} \begin{lemma}Other.\end{lemma} \[a > 2\]",
    ],
)
def test_a_proof_with_no_clear_end_or_theorem_is_an_error(proof):
    assert has("but is not read", outcome(TRUE + proof))


@pytest.mark.parametrize(
    "text",
    [
        r"The Proof of \ref{a} comes later. \[a > 2\]",
        r"\paragraph{Proof.} It is clear.",
        r"\section{Proof of \ref{a}} Recall \[b > 2\] \begin{proof}[Proof of \ref{a}] \[a > 1\] \end{proof}",
    ],
)
def test_other_text_is_no_proof(text):
    assert outcome(TRUE + text) == "proved"
