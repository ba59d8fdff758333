"""False statements that would pass if a notation were read the other way, or an edge case were passed over."""

import pytest

from tests.support import check_text

RANDOM = "Let $X$ and $Y$ be random variables. "
STATEMENTS = {
    "a wave that has no improper integral either": r"Then $\int_1^\infty \sin x \, dx < \infty$.",
    "a growing wave": r"Then $\int_1^\infty (2 + \sin x) x \, dx < \infty$.",
    "the old sign for a limit from the left": r"Then $\lim_{x \to -0} \frac{|x|}{x} = 1$.",
    "a limit from the left of a point": r"Then $\lim_{x \to 1 - 0} \frac{|x - 1|}{x - 1} = 1$.",
    "a strict start is no term": r"Then $\sum_{k > 0} (1/2)^k = 2$.",
    "a strict start at a fraction": r"Then $\sum_{k > 1.5} (1/2)^k = 1/4$.",
    "a strict start at a negative fraction": r"Then $\sum_{k > -0.5} (1/2)^k = 1$.",
    "an end before a strict start": r"Then $\sum_{k < 3, k > 0} (1/2)^k = 0$.",
    "an end before a start": r"Then $\sum_{k < 3, k \ge 1} (1/2)^k = 1/8$.",
    "a gap before a strict start": r"Then $\sum_{k \ne 2, k > 0} (1/2)^k = 1/4$.",
    "the square of an entry": r"Let $x \in \mathbb{R}^3$. Then $\left[2 x\right]_1^2 = 2$.",
    "ends the other way round": r"Then $\left[x^2\right]_1^2 = -3$.",
    "ends around a zero divisor": r"Then $\left[1/x\right]_0^1 = 1$.",
    "uniform on the integers": r"Let $k \in \mathbb{N}$ and $X \sim U(0, k + 1)$. Then $\Pr(X = 0) = 0$.",
    "a conditional law is not the marginal one": RANDOM
    + r"Suppose $X \mid Y \sim \mathcal N(Y, 1)$. Then $\mathrm{Var}(X) = 1$.",
    "a conditional law is no independence": RANDOM
    + r"Suppose $X \mid Y \sim \mathcal N(Y, 1)$. Then $\mathrm{Cov}(X, Y) = 0$.",
    "a variable given itself": RANDOM + r"Suppose $X \mid X \sim \mathcal N(X, 1)$. Then $\mathbb{E}[X] = 7$.",
    "a parameter that a later letter would capture": r"Let $y \in \mathbb{R}$ and define $g(x) = x y$. "
    r"Then for all $u \in \mathbb{R}^d$, $\|g(u)\| = \|u\|^2$.",
    "a defined function of size 1 alone": r"Let $g(x) = \|x\|^2$. Then for all $u \in \mathbb{R}^d$, $g(u) = u_1^2$.",
}
PROOFS = {
    "a letter for which no value exists": r"For $0 < s < -x$, \[ s x \le -1. \] Choosing $s = 1$, \[ x \le -1. \]",
    "a choice at the open end": r"For $s > 0$, \[ s x > 0. \] Choosing $s = 0$, \[ x \le -1. \]",
    "a choice that divides by zero": r"For $s > 0$, \[ s x > 0. \] Choosing $s = 1/(x - x)$, \[ x \le -1. \]",
    "a value for the theorem's own letter": r"Let $x = -2$. Then \[ x \le -1. \]",
}
GRANTS = {
    "an empty range": "given X in Random(Real) show sum(E(X^2) for i in 1..0) = 0 and defined(E(X^4))",
    "a range that is empty at size 1": "given X in Random(Real), v in Real^n "
    "assume sum(E(X^2) for i in 2..n) >= 0 show defined(E(X^2))",
    "a let that is not used": "given X in Random(Real) let m = E(X^2) show defined(E(X))",
    "a total that cannot converge": "given f : Real -> Real show integral(1 + f(x)^2 for x in Real) = -1",
}


def passes(text, name):
    results = check_text(text, name, timeout=1)
    return not results.errors and results["t"].verdict in ("proved", "conditional")


def lemma(statement, proof=""):
    proof = proof and f"\\begin{{proof}}\n{proof}\n\\end{{proof}}"
    return f"% verify: theorem t\n\\begin{{lemma}}{statement}\\end{{lemma}}\n{proof}"


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_statement_does_not_pass_by_another_reading(name):
    assert not passes(lemma(STATEMENTS[name]), "a.tex")


@pytest.mark.parametrize("name", PROOFS)
def test_the_words_of_a_proof_make_no_false_step_pass(name):
    assert not passes(lemma(r"Let $x > 0$. Then $x \ge 0$.", PROOFS[name]), "a.tex")


@pytest.mark.parametrize("name", GRANTS)
def test_nothing_false_follows_from_what_is_taken_to_exist(name):
    assert not passes(f"theorem t {GRANTS[name]}", "a.proof")


@pytest.mark.parametrize(
    "statement",
    [
        r"Then $\lim_{x \to -0} \frac{|x|}{x} = -1$.",
        r"Then $\sum_{k > 0} (1/2)^k = 1$.",
        r"Then $\left[x^2\right]_1^2 = 3$.",
    ],
)
def test_their_true_neighbours_pass(statement):
    assert passes(lemma(statement), "a.tex")
