"""The letters that the words of a proof bring in, and hints that change with a step's letters."""

import pytest

from tests.support import check_text

TANGENT = r"Let $x > 0$. Then $-x^2 \le -x^2/2$."
FOR_EVERY = r"For $s > 0$, \[ -x^2 \le s^2 - 2sx. \]"


def checked(proof, statement=TANGENT):
    text = f"% verify: theorem t\n\\begin{{lemma}}{statement}\\end{{lemma}}\n\\begin{{proof}}\n{proof}\n\\end{{proof}}"
    return check_text(text, "a.tex", timeout=2)


@pytest.mark.parametrize(
    ("proof", "verdict"),
    [
        (r"Let $r = 2x$. Then \[ r^2 = 4x^2. \]", "proved"),
        (r"Let $r = 2x$. Then \[ r^2 = 2x^2. \]", "flawed"),
        (r"We have \[ r^2 = 4x^2, \] where $r = 2x$.", "proved"),
        (r"Let $u = x + 1$. Set $r = 2u$. Then \[ r = 2x + 2. \]", "proved"),
        (FOR_EVERY, "proved"),
        (r"For $s > 0$, \[ sx \le s. \]", "flawed"),
        (FOR_EVERY + r" Choosing $s = x$, \[ s^2 - 2sx = -x^2. \]", "proved"),
        (FOR_EVERY + r" Choosing $s = x$, \[ s^2 - 2sx = x^2. \]", "flawed"),
        # The words say more than was read, so a false step is no flaw.
        (r"For $s > 0$ small enough, \[ sx \le 1. \]", "unknown"),
        (r"Let $s > 0$ be small. Then \[ sx \le 1. \]", "unknown"),
        (r"Let $r = x$. Then \[ r = x. \] Now let $r = 2x$. Then \[ r = 2x. \]", "unknown"),
        # A comment comes first.
        ("Let $r = x$. % verify: let r = 2*x\n" + r"\[ r = 2x. \]", "proved"),
    ],
)
def test_the_words_introduce_a_letter(proof, verdict):
    results = checked(proof)
    assert not results.errors and results["t"].verdict == verdict


def test_a_choice_must_meet_the_bound():
    results = checked(r"For $s > 0$, \[ sx > 0. \] Choosing $s = -1$, \[ s^2 = 1. \]")
    assert results["t"].verdict == "flawed"


@pytest.mark.parametrize("words", [r"For $k \ge 1$,", r"If $k = x$,", r"Since $k = x$,"])
def test_other_words_declare_nothing(words):
    assert "`k` is not declared" in checked(words + r" \[ k x \ge 0. \]").errors[0].message


def test_an_end_closes_its_for_and_what_the_words_opened_within_it():
    proof = "% verify: for j in 1..3\n" + r"For $s > 0$, \[ s j > 0. \]" + "\n% verify: end\n" + r"\[ j > 0. \]"
    assert "`j` is not declared" in checked(proof).errors[0].message


MEMBERS = """
    axiom light_tail given X in Random(Real) assume 0 <= X <= 1 show E(exp(X)) <= 5
    theorem t given Z[1..k] in Random(Real) assume forall i in 1..k: 0 <= Z[i] <= {high}
    show sum(E(exp(Z[i])) for i in 1..k) <= 5*k
    proof have forall i in 1..k: E(exp(Z[i])) <= 5 by only light_tail, bounded qed
""".replace("assume forall", "assume bounded: forall")


@pytest.mark.parametrize(("high", "verdict"), [(1, "conditional"), (3, "refuted")])
def test_a_theorem_about_one_variable_is_cited_for_each_member(high, verdict):
    assert check_text(MEMBERS.format(high=high), timeout=2)["t"].verdict == verdict


@pytest.mark.parametrize(("said", "verdict"), [(r" with $0 \le X \le 1$", "proved"), ("", "flawed")])
def test_a_mean_that_only_the_proof_brings_in_must_be_shown_to_exist(said, verdict):
    statement = rf"Let $X$ be a random variable{said}. Then $\mathbb{{E}}[X] \le \mathbb{{E}}|X|$."
    assert checked(r"\[ \mathbb{E}[X^2] \ge 0. \]", statement)["t"].verdict == verdict
