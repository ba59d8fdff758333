"""A function that a theorem defines before it says where the argument lies."""

import pytest

from tests.support import check_text
from verify.cli import main

DATA = r"Let $X \in \R^{n \times d}$ and $y \in \R^n$, and define "
LOSS = r"F(w) = \norm{Xw - y}^2"
GRADIENT = r". Then for all $w \in \R^d$, $\nabla F(w) = 2 X^\top (Xw - y)$."


def lemma(statement):
    return f"% verify: theorem t\n\\begin{{lemma}}{statement}\\end{{lemma}}\n"


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        (f"{DATA}${LOSS}${GRADIENT}", "proved"),
        (f"{DATA}${LOSS}${GRADIENT}".replace("= 2 X", "= X"), "refuted"),
        (rf"{DATA}${LOSS}$ for $w \in \R^d${GRADIENT}", "proved"),
        (rf"{DATA}${LOSS}$ for all $w \in \R^d${GRADIENT}", "proved"),
        (rf"{DATA}${LOSS}, w \in \R^d${GRADIENT}", "proved"),
        (r"Let $g(x) = \norm{x}^2$. Then for all $u, v \in \R^d$, $g(u + v) \le 2g(u) + 2g(v)$.", "proved"),
        (r"Let $u \in \R^d$ and $g(x, t) = t\norm{x}^2$. Then $g(u, 2) \ge g(u, 1)$.", "proved"),
        (rf"{DATA}${LOSS}$ for $w \in \R^d$. Then $F$ is convex.", "proved"),
        (rf"{DATA}${LOSS}$ for $w \in \R^d$. Then $F$ is concave.", "refuted"),
        # It is said of the function, and not of its value at the declared point.
        (r"Let $x \in \R$ and $x = 0$, and define $g(x) = x^3$. Then $g$ is convex.", "refuted"),
        (r"Let $c \in \R$, and define $g(x) = cx^2$ for $x \in \R$. Suppose $g$ is convex. Then $c \ge 0$.", "proved"),
        (r"Define $g(x) = \log x$ for $x \in \R$. Then $g$ is concave.", "undefined"),
        # It is true of numbers alone.
        (r"Let $g(x) = \norm{x}^2$. Then for all $u, v \in \R^d$, $g(u) g(v) = \langle u, v \rangle^2$.", "refuted"),
        # It is applied to numbers, whatever else is called `x`.
        (r"Let $h(x) = x^2$. Then for all $x \in \R^d$, $\sum_{i=1}^d h(x_i) = \norm{x}^2$.", "proved"),
    ],
)
def test_a_parameter_has_the_space_of_its_argument(statement, verdict):
    results = check_text(lemma(statement), "a.tex", timeout=2)
    assert not results.errors and results["t"].verdict == verdict


def test_arguments_of_two_shapes_are_an_error():
    statement = r"Let $g(x) = \norm{x}^2$. Then for all $u \in \R^d$ and for all $v \in \R^m$, $g(u) + g(v) \ge 0$."
    assert "`x` of `g` must be" in check_text(lemma(statement), "a.tex").errors[0].message


def test_an_error_says_that_a_parameter_was_taken_for_a_number():
    [error] = check_text(lemma(f"{DATA}${LOSS}$. Then $F$ is convex."), "a.tex").errors
    assert "The parameter `w` is not declared" in error.message


@pytest.mark.parametrize("definition", [r"g(x, y) = xy", r"g(x) = \log x, x > 0"])
def test_an_adjective_needs_one_argument_in_a_whole_space(definition):
    text = f"% verify: given x, y in Real\n% verify: let ${definition}$\n" + lemma("Then $g$ is concave.")
    assert "no function of one argument" in check_text(text, "a.tex").errors[0].message


def test_an_adjective_is_not_claimed_on_a_guessed_space():
    [error] = check_text(lemma(r"Let $g(x) = \norm{x}^2$. Then $g$ is convex."), "a.tex").errors
    assert "nothing says where the argument of `g` lies" in error.message


def test_the_audit_calls_no_link_of_a_printed_chain_unused(tmp_path, capsys):
    proof = r"\begin{proof}\[ (x - 1)^2 = x^2 - 2x + 1 \le x^2 + 1. \]\end{proof}"
    (tmp_path / "a.tex").write_text(lemma(r"Let $x > 0$. Then $(x - 1)^2 \le x^2 + 1$.") + proof)
    assert main(["audit", str(tmp_path / "a.tex"), "--jobs", "1"]) == 0
    assert "unused step" not in capsys.readouterr().out
