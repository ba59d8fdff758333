"""`scan --write` assumes only what the notes print as an assumption, so a false formula does not come to pass."""

import re

import pytest

from verify.cli import main

ONLY_AT_Y_Z = r"$$(y + z)^2 + y z = 2y^2 + 2z^2 + z^2$$"
GRADIENT = r"$$\nabla_{\bm x} \bm x^T \bm A \bm x = 2 \bm A \bm x$$"
LOGARITHM = r"$$\log(x^2) + x = 2 \log x + x$$"


@pytest.fixture
def written(tmp_path, capsys):
    def written(text, name="notes.md"):
        """The `let`s and `assume`s that are written, or None for no check. The scan must have seen the relation."""
        (path := tmp_path / name).write_text(text + "\n", encoding="utf-8")
        assert main(["scan", str(path), "--write", "--jobs", "1"]) == 0
        assert re.search(": holds|only an aim, a case or an example|only of another", capsys.readouterr().out)
        comments = re.findall(r"verify: (.*?)(?: -->)?$", path.read_text(encoding="utf-8"), re.M)
        return [each for each in comments if each.startswith(("let", "assume"))] if comments else None

    return written


@pytest.mark.parametrize(
    "text",
    [
        "{}\nwith equality only if $y = z$.",
        "{}\nand for $y = z$ the two sides agree.",
        "{}\nwhich gives $y = z$.",
        "The bound is tight when $y = z$. We have\n{}",
        "Equality holds if and only if\n$$y = z$$\nWe have\n{}",
        "If $y = z$, the matter is trivial. We have\n{}",
        "For example, let $y = z$. We have\n{}",
        "Setting $y = z$ gives a square. We have\n{}",
        "Suppose that the slope vanishes. Then $y = z$. We have\n{}",
        "Let us show that $y = z$. We have\n{}",
        "Suppose $y = z$ or $y = 0$. We have\n{}",
        "Let $y = z$. That is easy.\n\n## Another matter\n\n{}",
        "Let $y = z$. That is easy. For all $y$ and $z$,\n{}",
        "::: {{#thm-a}}\nLet $y = z$. That is easy.\n:::\n\nWe have\n\n{}",
        ":::{{prf:theorem}}\nLet $y = z$. That is easy.\n:::\n\nWe have\n\n{}",
        "```{{prf:theorem}}\nLet $y = z$. That is easy.\n```\n\nWe have\n\n{}",
        "> Let $y = z$. That is easy.\n\nWe have\n\n{}",
        "> Let $y = z$. That is easy.\n\n> We have\n> {}",
        "**Theorem.** Let $y = z$. That is easy.\n\nWe have\n\n{}",
        "!!! tip\n\n    Let $y = z$.\n\nWe have\n\n{}",
        "- Let $y = z$.\n\nWe have\n\n{}",
        "<aside>\n\nLet $y = z$.\n\n</aside>\n\nWe have\n\n{}",
        "A word.[^1]\n\n[^1]: Let $y = z$.\n\nWe have\n\n{}",
        "A word.^[Let $y = z$.] We have\n\n{}",
        "A word. (Let $y = z$.) We have\n\n{}",
        "Suppose $y = z$ is false. Then\n{}",
        "Suppose $y = z$ breaks down. Then\n{}",
        "Even when $y = z$ is violated,\n{}",
        "Even if $y = z$,\n{}",
        "We don't assume $y = z$. We have\n{}",
        "Some authors assume $y = z$. We have\n{}",
        "{}\nwhere $y = z$ is ruled out.",
        "当且仅当 $y = z$ 时等号成立。我们有\n{}",
        "Minimise over $y + z > 0$. Solving gives\n$$y = 2z - z$$\nWe have\n{}",
    ],
)
def test_a_relation_that_is_only_mentioned_is_not_assumed(written, text):
    assert written(text.format(ONLY_AT_Y_Z)) is None


@pytest.mark.parametrize(
    "text",
    [
        "Let $y = z$. Then\n{}",
        "Suppose that $y = z$. This is common.\n\nWe have\n\n{}",
        "If $y = z$, then\n\n{}",
        "Setting $y = z$ gives\n{}",
        "{}\nwhere $y = z$.",
        "Assume\n$$y = z.$$\nThen\n{}",
        "::: {{#thm-a}}\nLet $y = z$. Then\n\n{}\n:::",
        "> Let $y = z$. Then\n>\n> {}",
        "- Let $y = z$. Then\n\n  {}",
        "We also assume that $y = z$.\n\n```python\nf(1)\n```\n\nWe have\n\n{}",
        "设 $y = z$，则\n{}",
    ],
)
def test_one_that_is_assumed_is(written, text):
    assert written(text.format(ONLY_AT_Y_Z)) == ["let y = z"]


@pytest.mark.parametrize(("between", "expected"), [("proof", ["let y = z"]), ("remark", None)])
def test_a_hypothesis_ends_with_its_theorem_and_proof(written, between, expected):
    text = f"\\begin{{lemma}}Let $y = z$.\\end{{lemma}}\n\\begin{{{between}}}\n{ONLY_AT_Y_Z}\n\\end{{{between}}}"
    assert written(text, "notes.tex") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Some matrices are symmetric. We have\n{GRADIENT}", None),
        (f"Let $\\bm B$ be symmetric. We have\n{GRADIENT}", None),
        (f"Let $\\bm A$ be symmetric. We have\n{GRADIENT}", ["assume A^T = A"]),
        (f"For a symmetric matrix $\\bm A$,\n{GRADIENT}", ["assume A^T = A"]),
        (f"We have\n{LOGARITHM}", None),
        (r"$$(\bm A \bm B)^T = \bm B^T \bm A^T = \bm I$$", None),
        (r"The mean is $c$, and $$(a + b)^2 = a^2 + 2ab + b^2 = c$$", None),
        (f"For $x > 0$, we have\n{LOGARITHM}", ["assume x > 0"]),
        (
            "Let $s > 0$. The ratio is\n$$r = a/s$$\nSo\n$$r s + a = 2a + s - s$$",
            ["assume s > 0", "let r = a/s"],
        ),
    ],
)
def test_a_guess_is_written_only_where_the_notes_bear_it_out(written, text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        r"A word.\footnote{Let $y = z$.}",
        r"\newcommand{\aside}[1]{#1}\aside{Let $y = z$.}",
        r"\newenvironment{aside}{}{}\begin{aside}Let $y = z$.\end{aside}",
        r"\begin{itemize}\item Let $y = z$.\end{itemize}",
    ],
)
def test_an_assumption_ends_with_its_group(written, text):
    assert written(f"{text} We have\n{ONLY_AT_Y_Z}", "notes.tex") is None
