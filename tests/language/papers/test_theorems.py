"""Marked theorems: each sentence and mark, beside a near miss that must not pass."""

import pytest

from tests.support import check_text

PREAMBLE = r"\newtheorem{lemma}{Lemma}\newtheorem{assumption}{Assumption}\newcommand{\R}{\mathbb{R}}" + "\n"
F = r"Let $f : \R^d \to \R$ be "
SEQUENCE = r"Let $a_t \in \R$ for all $t \ge 0$. "
A = r"Let $A \in \R^{n \times n}$ be "


def lemma(text, proof="", label="a", mark="theorem"):
    proved = f"\\begin{{proof}}\n{proof}\n\\end{{proof}}\n" if proof else ""
    return f"% verify: {mark}\n\\begin{{lemma}}\\label{{{label}}}\n{text}\n\\end{{lemma}}\n{proved}"


def outcome(text, name="a.tex"):
    """The verdicts, then the errors."""
    results = check_text(PREAMBLE * name.endswith("tex") + text, name, timeout=2)
    return " ".join([*(claim.verdict for claim in results.claims), *(error.message for error in results.errors)])


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"Let $a > 1$. Then $a^2 > a$.", "a > 1", "a > 0"),
        (r"Let $a, b > 0$. Then $ab > 0$.", ", b > 0", r", b \ge 0"),
        (r"If $a > 1$, then $a^2 > 1$.", "a > 1", "a < 1"),
        (r"Let $a \in \R$. Then $a^2 > 1$ whenever $a > 1$.", "$a > 1", "$a > 0"),
        (r"Let $a \in \R$. If $a > 1$, then $a > 0$. If $a < 0$, then $a < 1$.", "a < 1", "a > 1"),
        (r"Suppose that $a > 0$ and let $b := 2a$; then $b > a$.", "2a", "a/2"),
        (r"Let $a > 0$. Then $b > a$, where $b = a + 1$.", "a + 1", "a - 1"),
        (r"Let $a > 1$. Then $a > 0$. Moreover, $a^2 > 1$.", "a^2 > 1", "a^2 > 2"),
        (r"Let $a > 1$. Then \[a > 0.\] Moreover, \[a^2 > 1\]", "a^2 > 1", "a^2 > 2"),
        (r"For all $x, y \in \R^d$, we have $2 x^\top y \le \|x\|^2 + \|y\|^2$.", "2 x", "3 x"),
        (r"For all $0 \le t \le 1$, $t^2 \le t$.", "t^2 \\le t", "t^2 = t"),
        (r"For every $x \in \R$ with $x > 1$, $x^2 > x$.", "x > 1", "x > 0"),
        (r"Let $f : \R \to \R$. Assume $f(x) > 0$ for all $x > 0$. Then $f(1) > 0$.", "f(1)", "f(0)"),
        (r"Let $f : \R \to \R$. If $f(x) > 0$ for all $x > 0$, then $f(1) > 0$.", "f(1)", "f(0)"),
        (
            r"Let $f : \R \to \R$ and $x > 0$. If for all $x > 0$, $f(x) > 0$, then $f(x) > 0$.",
            "and $x > 0",
            "and $x < 0",
        ),
        (r"Let $a_t \in [0, 1]$ for all $t \ge 1$. Then $\sum_{i=1}^t a_i \le t$ for all $t \ge 1$.", "0, 1", "0, 2"),
        (r"Let $a \in \R$. Then $a^2 > 1$ if $a < 5$ and $a > 1$.", "$a > 1", "$a > 0"),
        (r"Suppose $a > 0$ and we have $a > 1$. Then $a^2 > 1$.", "$a > 1", "$a < 1"),
        (r"For all $x > 1$ we have $x > 0$, and for all $y > 0$ we have $x + y > 1$.", "y > 1", "y > 2"),
        (r"Let $x \in \R^n$. Then $x_i^2 \ge 0$, where $i \in [n]$.", "^2", ""),
        (SEQUENCE + r"Suppose $a_t \ge t$ for all $t > 0$. Then $a_2 \ge 2$.", "\\ge 2", "\\ge 3"),
        (r"Let $k$ be a positive integer. Then $k \ge 1$.", "integer", "real number"),
        (r"Let $u \in \R^d$ be a \emph{unit vector}. Then $u^\top u = 1$.", "unit ", ""),
        (A + r"symmetric. Then $A^\top A = A A^\top$.", "symmetric", "a matrix"),
        (A + r"positive definite and $x \in \R^n$. If $x \ne 0$, then $x^\top A x > 0$.", " definite", " semidefinite"),
        (A + r"a matrix. Then $A + A^\top$ is symmetric.", "A + A", "A - A"),
        (A + r"invertible. Then $A^{-1} A A = A$.", "= A$", "= 2A$"),
        (
            F + r"convex. Then $2f(0) \le f(x) + f(-x)$ for all $x \in \R^d$.".replace("f(0)", "f(x - x)"),
            "\\le",
            "\\ge",
        ),
        (r"Let $f : \R \to \R$ be $L$-Lipschitz. Then $f(1) - f(0) \le L$.", "f(1)", "f(2)"),
        (r"Let $f : \R \to \R$ be $\mu$-strongly convex. Then $2f(0) + \mu \le f(1) + f(-1)$.", "+ \\mu", "+ 2\\mu"),
        (F + r"$L$-smooth. Then $L > 0$ and $f$ is differentiable.", "L > 0", "L > 1"),
        (r"Suppose $f : \R \to \R$ has a minimiser $z$. Then $f(z) \le f(0)$.", "\\le", "="),
        (
            r"Suppose $a_t \in \R$ and $a_{t+1} = a_t + 1$ for all $t \ge 0$. Then for all $t \ge 0$, $a_{t+1} > a_t$.",
            "a_t + 1",
            "a_t - 1",
        ),
    ],
)
def test_a_sentence_and_its_near_miss(text, right, wrong):
    assert outcome(lemma(text)) == "proved"
    assert right in text and outcome(lemma(text.replace(right, wrong))) in ("refuted", "unknown")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"Let $a > 0$ be small enough. Then $a > 0$.", 'no place for "small"'),
        (r"Let $a > 0$. Then $a > 0$. This bound is tight.", "may claim something"),
        (r"Let $a > 0$. Then $a > 0$ and the bound is tight.", "may claim something"),
        (r"Let $a > 0$. Then $a > b$ for some $b > 0$.", '"some"'),
        (r"Let $a > 0$. Then it is not true that $a > 0$.", "is not read"),
        (r"Let $a > 0$. Then there is $b > 0$ with $b > 0$.", "is not read"),
        (r"Let $a \in \R$. Then $a^2 \ge 0$, with $a > 0$.", "assumed or claimed"),
        (r"Let $a \in \R$. Then $a > 0$ and $a > 1$ if $a > 1$.", "last statement or of all"),
        (r"Let $a \in \R$. Then $a > 0$ and $a > 1$ for $a > 1$.", "nearest statement alone"),
        (r"Let $a \in \R$. If $a > 1$, then $a > 0$. Moreover $a > 0$.", "may hold for it or not"),
        (r"Let $a \in \R$. Then $a > 0$ if $a > 1$, and $a^2 > 1$.", "more of the condition"),
        (r"Let $a \in \R$. Then $a > 0$, provided $a > 1$; $a^2 > 1$.", "more of the condition"),
        (r"Suppose $a > 1$, we have $a > 2$. Moreover $a > 1.5$.", "assumed or claimed"),
        (r"Let $a \in \R$. Then $a \ge 0$, where $b \in [0, a]$.", "has a member"),
        (r"Let $a \in \R$. Then $a > 0$, and the iterate $a$ with $a > 1$ satisfies $a > 0$.", "new sentence"),
        (r"Let $a \in \R$. For $a > 1$ we have $a > 0$, and for $a < 0$ we have $a > 7$.", "replace it"),
        (r"Let $a \in \R$. For $a > 1$ we have $a > 0$, and for all $b > 0$ we have $ab > 0$.", "nearest statement"),
        (r"Let $a \in \R$. Then $a^2 \ge 0$, and $\sqrt{a}$ is a real number.", "claims nothing"),
        (SEQUENCE + r"Then $\|a\| \ge 0$.", "whole sequence"),
        (r"For all $a > 0$, $a > 1$, $a > 0$.", 'more of the "for all"'),
        (r"Let $a > 0$. Then $a > 0$. Suppose $a > 1$. Then $a > 1$.", "assumes more"),
        (r"Let $X$ be an unbiased random variable. Then $X = X$.", "unbiased"),
        (r"Let $a, b \in \R$ be linearly independent. Then $a = a$.", "linearly"),
        (r"Let $x \ge 0$. Then $\|x\| \ge 0$.", "`x` is not declared"),
        (r"Then $ab = ba$.", "not declared"),
        (r"Let $a \in \R^n$ and $n \ge 0$. Then $n > 0$.", "is a size"),
        (r"Let $f : \R \to \R$. Suppose $f(n) > 0$ for all $n \ge 1$. Then $f(1.5) > 0$.", "any real or any integer"),
        (r"Let $a \in \R$ be convex. Then $a = a$.", "is said of a function or set"),
        (r"Let $a > 0$.", "claims nothing"),
        (r"Let $f$ be convex. Then $1 > 0$.", "given f : Real^d -> Real"),
        (r"Let $f : \R \to \R$ be convex and $g : \R \to \R$, with minimiser $z$. Then $f(z) \le f(0)$.", "two things"),
        (r"Let $x \in \R$. Suppose for all $x > 1$, $x^2 > 1$ and $x > 0$. Then $x = x$.", "nearest statement alone"),
        ("% verify: given a[0..T] in Real\nFor all $T \\ge 0$, $T > 0$.", "is a size"),
        (r"Then $1 > 0$\ifpdf\ and $1 > 2$\fi.", "is not read"),
        (r"\paragraph{Note} It is false that" + "\n$1 > 0$.", "is not read"),
        (r"Under \ref{a}, $1 > 0$.", "not that of an `assumption`"),
        (r"Let $a_t \in \R$ for all $t \ge 1$. Then $\sum_t a_t = \sum_t a_t$.", "whole sequence"),
        ("% verify: assume a > 0\nLet $a \\in \\R$. Then $a > 0$. Oddly, $a > 1$.", "may claim something"),
        ("% verify: given a in Real\nWe need $a > 0$. Then $a^2 \\ge 0$.", "is not read"),
        ("% verify: given a, b in Real\nOddly,\n% verify: check\n\\[a = a\\] and $b > 0$.", "may claim something"),
    ],
)
def test_what_is_not_read_is_an_error(text, said):
    found = outcome(lemma(text))
    assert said in found and not found.startswith("proved")


def test_an_error_points_at_its_sentence():
    (error,) = check_text(PREAMBLE + lemma("Let $a > 0$. Pick it well. Then $a > 0$."), "a.tex").errors
    assert (error.span.line, error.span.column) == (4, 14)


def test_the_words_after_a_title_are_read():
    text = "% verify: theorem\n\\begin{lemma}[On $a$] WORDS $a > 1$. Then $a > 0$.\\end{lemma}"
    assert outcome(text.replace("WORDS", "Let")) == "proved"
    assert "is not read" in outcome(text.replace("WORDS", "Never"))


def test_comments_stand_in_for_sentences():
    assert outcome(lemma("% verify: given a in Real assume a > 1\nTake $a$ large. Then $a^2 > a$.")) == "proved"
    assert outcome(lemma("Let $a > 1$. Oddly,\n% verify: check\n\\[a^2 > a.\\]")) == "proved"
    assert outcome(lemma("Let $a > 0$. Oddly,\n% verify: check\n\\[a^2 > a.\\]")) == "refuted"


def test_what_a_theorem_declares_ends_with_it():
    first = lemma("% verify: assume a < 5\nLet $a > 1$. Then $a > 0$.")
    assert outcome(first + lemma(r"Let $a \in \R$. Then $a > 0$.", label="b")) == "proved refuted"
    assert outcome("% verify: given a in Real\n" + first + "% verify: check\n\\[a < 5\\]") == "proved refuted"
    assert outcome("% verify: given a in Real assume a > 0\n" + lemma(r"Let $a \in \R$. Then $a > 0$.")) == "refuted"
    assert "open `for`" in outcome("% verify: for t in 1..n\n" + lemma(r"Let $t \in \R$. Then $t > 0$."))


def test_a_noun_does_not_take_over_what_comments_assume():
    text = lemma("Let $a$ be a real number. Then $a > 0$.")
    assert "may be a new variable" in outcome("% verify: given a in Real assume a > 0\n" + text)
    assert outcome("% verify: given a in Real\n" + text) == "refuted"


@pytest.mark.parametrize("text", ["* Suppose $a > 1$. Then $a > 0$.\n* $a^2 > 1$.", "Let ~~$a > 1$~~. Then $a > 0$."])
def test_bullets_and_struck_text_are_no_emphasis(text):
    found = outcome(f"<!-- verify: theorem -->\n\n::: {{#thm-a}}\nLet $a < 9$.\n\n{text}\n:::\n", "a.md")
    assert "is not read" in found and not found.startswith("proved")


@pytest.mark.parametrize(
    ("hypothesis", "conclusion", "verdict"),
    [
        (r"$a_t = a_{t+1}^2$", r"a_t \ge 0", "unknown"),
        (r"$a_{t+1} = a_t - c$ and $a_t \ge 0$", r"c \le 0", "unknown"),
        (r"$c \le a_t$ and $a_t (t + 1) = 1$", r"c \le 0", "unknown"),
        (r"$a_{t+1} = a_t - c$", r"a_t \ge 0", "refuted"),
        (r"$c \le a_t \le 1$", r"c \le 0", "refuted"),
    ],
)
def test_first_terms_refute_only_if_they_go_on(hypothesis, conclusion, verdict):
    text = (
        SEQUENCE + rf"Let $c \in \R$. Suppose {hypothesis} for all $t \ge 0$. Then for all $t \ge 0$, ${conclusion}$."
    )
    assert outcome(lemma(text)) == verdict


def test_only_a_cited_assumption_holds():
    assumption = "\\begin{assumption}\\label{big}We assume $a > 1$.\\end{assumption}\n"
    assert outcome(assumption + lemma(r"Under Assumption~\ref{big}, $a > 0$.")) == "proved"
    assert outcome(assumption + lemma(r"Suppose \cref{big} holds. Then $a > 0$.")) == "proved"
    assert outcome(assumption + lemma(r"Then $a > 0$.", r"By \cref{big}.")) == "refuted"


def test_the_displays_of_a_proof_are_its_steps():
    text = r"Let $a > 1$. Then $a^2 > 1$."
    assert outcome(lemma(text, r"\[a^2 > a > 1\]")) == "proved"
    assert outcome(lemma(text, r"\[a^2 > 2a > 1\]")) == "flawed"
    assert outcome(lemma(text, "% verify: skip\n\\[a^2 > 2a\\]\\[a > 0\\]")) == "proved"
    assert outcome(lemma(text, "% verify: skip\n\\[a > 0\\]\\[a^2 > 2a\\]")) == "flawed"
    assert outcome(lemma(text, r"\[a \approx 1\]")).startswith("unknown ")
    assert outcome(lemma(text, r"\begin{odd}a\end{odd}")).startswith("unknown ")
    assert "a proof takes" in outcome(lemma(text, "% verify: assume a > 2\n\\[a^2 > 2a\\]"))


def test_a_proof_may_come_later_and_its_comments_end_with_it():
    text = "% verify: given a in Real\n" + lemma(r"Let $a > 1$. Then $a^2 > 1$.") + "\\[x\\]\n"
    proof = "\\begin{proof}[Proof of \\ref{a}]\n% verify: let b = 2*a\n\\[b > 3\\]\\end{proof}\n"
    assert outcome(text + proof + "% verify: check\n\\[b = 2a\\]").startswith("flawed `b` is not declared")


def test_every_proof_of_a_theorem_is_read():
    text = lemma("Let $a > 1$. Then $a > 0$.", "A sketch.") + r"\begin{proof}[Proof of \ref{a}]\[a > B\]\end{proof}"
    assert outcome(text.replace("B", "1")) == "proved"
    assert outcome(text.replace("B", "2")) == "flawed"


@pytest.mark.parametrize(
    "between",
    [
        r"\begin{remark}Nice.\end{remark}",
        r"\[a\]",
        r"\begin{proof}A sketch.\end{proof}",
        r"\begin{lemma}Other.\end{lemma}\section{Proof of \ref{a}}",
    ],
)
def test_a_displaced_proof_is_not_passed_over(between):
    found = outcome(lemma("Let $a > 1$. Then $a > 0$.") + between + r"\begin{proof}\[a > 2\]\end{proof}")
    assert "name what it proves" in found and not found.startswith("proved")


def test_a_title_may_name_what_a_proof_uses():
    text = lemma("Let $a > 1$. Then $a > 0$.") + lemma("Let $a > 1$. Then $a^2 > 0$.", label="b")
    assert outcome(text + r"\begin{proof}[Proof using \ref{a}]\[a > 2\]\end{proof}") == "proved flawed"
    assert outcome(text + r"\begin{proof}[Proof of \ref{a} using \ref{b}]\[a > 2\]\end{proof}") == "flawed proved"


def test_references_and_rows_give_hints():
    axiom = "% verify: given f : Real -> Real\n" + lemma(r"Then \[\label{eq:one} \sin 1 < 1\]", mark="axiom")
    for row in (r"\overset{\eqref{eq:one}}{<} 2", r"< 2 \quad \text{(by \cref{a})}", "< 2 % verify: by eq_one\n"):
        assert outcome(axiom + lemma("Then $1 < 2$.", rf"\[\sin 1 {row}\]", "b")) == "conditional conditional"
    assert outcome(axiom + lemma("Then $1 < 2$.", r"\[\sin 1 < 2\]", "b")) == "conditional proved"


def test_by_in_a_row_is_for_that_link():
    head = "% verify: given a, b in Real assume one: a > 1 assume two: b > a\n% verify: check\n"
    rows = "\\begin{align} b &> a \\\\ %% verify: by only %s\n &> 1 \\label{eq:b} %% verify: by only %s\n\\end{align}"
    assert outcome(head + rows % ("two", "one")) == "proved"
    assert outcome(head + rows % ("one", "two")) == "refuted"
    assert check_text(head + rows % ("two", "one"), "a.tex").claims[0].name == "eq_b"


def test_a_labelled_check_is_cited_by_its_label_or_its_line():
    first = "% verify: check\n\\[\\label{eq:a} 1 < 2\\]\n"
    for name in ("eq_a", "line_2"):
        assert outcome(first + f"% verify: check by {name}\n\\[1 < 3\\]") == "proved proved"


def test_each_for_of_a_statement_covers_only_what_follows_it():
    text = "% verify: given a[0..3] in Real for t in 0..1\nSuppose $a_t > 0$.\n"
    text += "% verify: end for t in 0..N\nThen $a_t > 0$."
    assert outcome(lemma(text.replace("N", "1"))) == "proved"
    assert outcome(lemma(text.replace("N", "2"))) == "refuted"


def test_for_and_end():
    head = "% verify: given a[0..T] in Real\n% verify: for t in 0..T - 1\n% verify: let g = a[t + 1] - a[t]\n"
    loop = head + "% verify: assume g >= 1\n% verify: check\n\\[a_{t+1} > a_t\\]\n% verify: end\n% verify: check\n"
    assert outcome(loop + r"\[a_T \ge a_0 + T\]") == "proved proved"
    assert outcome(loop + r"\[a_T \ge a_0 + 2T\]") == "proved refuted"
    assert "`t` is not declared" in outcome(loop + r"\[a_t = a_t\]")
    assert "`g` is not declared" in outcome(loop + r"\[g = g\]")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("% verify: end", "closes no `for`"),
        ("% verify: skip\n\\[a\\]", "proof of a marked theorem"),
        ("% verify: by h\n\\[a\\]", "no formula that is checked"),
        ("% verify: theorem\n\\[a\\]\\begin{lemma}$1 > 0$\\end{lemma}", "none follows"),
        ("% verify: theorem a b\n", "at most a name"),
        ("% verify: theorem\n\\begin{lemma}$1 > 0$", "never closed"),
        ("\\begin{lemma}\n% verify: theorem\n$1 > 0$\\end{lemma}", "put it before"),
        ("% verify: assume\n" + lemma("$1 > 0$"), "none follows"),
        ("% verify: for t in 1..n given x in Real^t", "cannot change with `t`"),
    ],
)
def test_a_mark_out_of_place(text, said):
    assert said in outcome(text)


@pytest.mark.parametrize(
    "text",
    [
        "```{prf:lemma} Name\n:label: lem-a\n\nLet $a > 1$. Then\n\n$$a^2 > B$$ (eq)\n```\n",
        ":::{prf:theorem}\nLet $a > 1$. Then $a > 0$.\n:::\n\n:::{prf:proof}\n$$a^2 > B$$\n:::\n",
        "::: {#lem-a}\n\n## Name\n\nLet $a$ be *positive*. Then\n$$a^2 + 1 > B$$ {#eq-a}\n:::\n",
    ],
)
def test_blocks_of_myst_and_quarto(text):
    text = f"<!-- verify: theorem -->\n\n{text}"
    assert outcome(text.replace("B", "1"), "a.md") == "proved"
    assert outcome(text.replace("B", "2"), "a.md") in ("refuted", "flawed")
