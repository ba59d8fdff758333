"""Formulas and comments are found wherever authors put them, and errors point into the author's own file."""

import json
import subprocess
import sys

import pytest

from tests.language.latex.notes import assert_error, claim_of, load
from verify.language.files.modules import Loader
from verify.language.tree.printing import show

GIVEN = "<!-- verify: given a, b in Real -->\n"
CHECK = f"{GIVEN}<!-- verify: check -->\n"
TEX = "% verify: given a, b in Real\n% verify: check\n"


def notebook(*cells):
    kinds = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": kinds, "nbformat": 4}, indent=1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.md", CHECK + "$$a = b$$"),
        ("n.md", CHECK + "$$\na\n=\nb\n$$ (eq:label)"),
        ("n.qmd", CHECK + "$$\na = b\n$$ {#eq-label}"),
        ("n.md", CHECK + "\\[ a = b \\]"),
        ("n.md", CHECK + "\\\\[ a = b \\\\]"),
        ("n.md", CHECK + "\\begin{equation*} a = b \\end{equation*}"),
        ("n.md", CHECK + "```math\na = b\n```"),
        ("n.md", CHECK + "```{math}\n:label: eq\na = b\n```"),
        ("n.md", CHECK + ":::{math}\n:label: eq\na = b\n:::"),
        ("n.md", CHECK + "Hence {math}`a = b`."),
        ("n.md", CHECK + "Hence $`a = b`$."),
        ("n.md", CHECK + "Hence \\(a = b\\)."),
        ("n.md", CHECK + "With a step $a$ and `$$code$$`, at $5 or $6:\n\n$$a = b$$"),
        ("n.md", CHECK + "```python\nprint('$$b = a$$')\n```\n<!-- $$b = a$$ -->\n$$a = b$$"),
        ("n.md", "> <!-- verify: given a,\n> b in Real check -->\n> $$\n> a\n> = b\n> $$"),
        ("n.md", "1. Step\n\n   <!-- verify: given a, b in Real -->\n   <!-- verify: check -->\n   $$a = b$$"),
        ("n.md", f"````{{prf:theorem}} Title\n{CHECK}```{{math}}\na = b\n```\n````"),
        ("n.md", "!!! note\n\n    <!-- verify: given a, b in Real check -->\n    $$a = b$$"),
        ("n.md", TEX + "$$a = b$$"),
        ("N.MD", "\ufeff" + (CHECK + "$$\na = b\n$$").replace("\n", "\r\n")),
        ("n.md", "<!--Verify：Given a, b in Real--><!--verify:check-->$$a = b$$"),
        ("n.tex", TEX + "\\begin{align}\n a &= b % not $b = a$\n\\end{align}"),
        ("n.tex", TEX + "50\\% \\verb|$b=a$| % $b = a$\n\\begin{verbatim}\\[b=a\\]\\end{verbatim}\n\\[ a = b \\]"),
        (
            "n.tex",
            TEX + "\\iffalse \\[b = a\\] \\fi \\begin{equation}\\begin{split} a &= b \\end{split}\\end{equation}",
        ),
        ("n.tex", "%% verify: given a,\n% verify:   b in Real\nText. % verify: check\n$a = b$"),
        ("n.ipynb", notebook(("markdown", CHECK), ("code", "'$$b = a$$'"), ("markdown", "$$a = b$$"))),
    ],
)
def test_a_check_takes_its_formula(name, text):
    assert show(claim_of(text, name).conclusion) == "a = b"


@pytest.mark.parametrize("text", [f"```markdown\n{CHECK}$$a = b$$\n```", "`<!-- verify: check -->`", "    " + GIVEN])
def test_a_comment_that_readers_see_is_no_comment(text):
    module = load(text)
    assert not module.claims and not module.errors


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        (f"{GIVEN}<!-- verify: §check -->\nNothing follows.", "none follows"),
        (f"{GIVEN}<!-- verify: §assume -->\n<!-- verify: check -->\n$$a = b$$", "none follows"),
        (f"{GIVEN}<!-- verify: §check --><!-- verify: reset -->\n$$1 = 1$$", "none follows"),
        (f"{CHECK}For $§a > 0$ we have\n\n$$a = b$$", "may mean this formula"),
        (f"{CHECK}§$$a = b\n<!-- verify: check -->\n$$a = a$$", "never closed"),
        ("§<!-- verify: check\n$$1 = 1$$", "never closed"),
        ("<!-- verify: §chek -->", "did you mean `check`"),
        ("<!-- verify: §lemma t show true -->", "cannot start"),
        ("<!-- verify:§ -->", "empty"),
        (f"{CHECK}> $$\n> a = b\n> + §c\n> $$", "`c` is not declared"),
        (f"{CHECK}中文 $$a = §c$$", "`c` is not declared"),
        (f"{GIVEN}<!-- verify: given §a in Real -->", "verify: reset"),
        (f"{GIVEN}<!-- verify: reset --><!-- verify: check -->\n$$§a = a$$", "`a` is not declared"),
        ("<!-- verify: define f(x in Real) = x reset check -->\n$$§f(1) = 1$$", "`f` is not declared"),
        ("<!-- verify: check t -->$$1=1$$<!-- verify: check §t -->$$1=1$$", "repeated"),
        ("<!-- verify: given §$a + b$ in Real -->", "no name"),
    ],
)
def test_errors_have_their_place(marked, words):
    assert_error(marked, words)


def test_an_error_in_a_notebook_has_its_cell_and_line():
    (error,) = load(notebook(("code", "x = 1"), ("markdown", CHECK + "$$a = c$$")), "n.ipynb").errors
    assert (error.span.cell, error.span.line, error.span.column) == (2, 3, 7)


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": 3}', '{"cells": [{"source": 1, "cell_type": "markdown"}]}'])
def test_a_broken_notebook_is_an_error(text):
    (error,) = load(text, "n.ipynb").errors
    assert "Jupyter" in error.message


def test_no_check_is_judged_without_one_of_its_assumptions():
    text = f"{GIVEN}<!-- verify: assume a >> 0 -->\n<!-- verify: check t -->$$a > 0$$\n"
    text += "<!-- verify: reset check u -->$$1=1$$"
    module = load(text)
    assert [claim.name for claim in module.claims] == ["u"]
    assert "fix line 2" in module.errors[1].message


def test_latex_stands_for_a_term_or_statement_of_the_plain_language():
    text = r"theorem t given α in Real, x in $\mathbb{R}^n$ assume $\alpha > 0$ show alpha*$\|x\|^2$ >= $\sum_i 0 x_i$"
    assert show(claim_of(text, "t.proof").conclusion) == "α*norm(x)^2 >= sum(0*x[i] for i in 1..n)"


def test_a_formula_in_a_proof_may_run_over_lines():
    text = "theorem t given a, b in Real\n  show $$a =\n    b$$ and $a\n = §b$ or true"
    assert show(claim_of(text.replace("§", ""), "t.proof").conclusion) == "a = b and a = b or true"
    assert_error(text.replace("§b", "§c"), "`c` is not declared", "t.proof")
    assert_error("theorem t show §$1 = 1\ntheorem u show $1 = 1$", "never closed", "t.proof")


def test_a_definition_in_a_comment_may_use_the_declared_variables():
    text = f"{GIVEN}<!-- verify: define f(t in Real) = a*t check -->\n$$f(b) = ab$$"
    call = claim_of(text).conclusion.args[0]
    assert [show(argument) for argument in call.args] == ["a", "b"]


@pytest.mark.parametrize(
    ("definition", "use", "plain"),
    [
        (r"\newcommand{\half}{\frac{1}{2}}", r"\half a", "1/2*a"),
        (r"$$\newcommand\sq[1]{\left(#1\right)^2}$$", r"\sq{a + b}", "(a + b)^2"),
        (r"$\newcommand*{\f}[2][2]{#1 #2}$", r"\f{a} + \f[3]b", "2*a + 3*b"),
        (r"\def\p#1#2{(#1 + #2)} \def\q{\p a}", r"\q b", "a + b"),
        (r"\DeclareMathOperator*{\Exp}{exp}", r"\Exp(a)", "exp(a)"),
        (r"\DeclarePairedDelimiter{\ab}{\lvert}{\rvert}", r"\ab*{a} + \ab[\big]{b}", "abs(a) + abs(b)"),
        (r"\let\oldexp\exp \renewcommand{\exp}{\oldexp 2}", r"\exp", "exp(2)"),
        (r"\newcommand{\x}{a} \providecommand{\x}{b}", r"\x", "a"),
        (r"\newcommand{\x}{a + b}", r"2\x", "2*a + b"),
    ],
)
def test_the_authors_macros_mean_what_tex_makes_of_them(definition, use, plain):
    assert show(claim_of(f"{definition}\n\n{CHECK}$${use} = 0$$").conclusion) == f"{plain} = 0"


@pytest.mark.parametrize(
    ("definition", "formula", "words"),
    [
        (r"\def\x{\x}", r"§\x", "limit"),
        (r"\def\x#1{\x{#1#1}}", r"§\x a", "limit"),
        (r"\def\x#2{#1}", r"§\x a", "not understood"),
        ("", r"§\input{notes.md}", "not known"),
        ("", "§" + "a+" * 11_000 + "a", "limit"),
        ("", "a " * 201 + "§a", "limit"),
        ("", "(" * 60 + "§(" + "a" + ")" * 61, "limit"),
        ("", "{" * 60 + "§{" + "a" + "}" * 61, "limit"),
    ],
    ids=range(8),
)
def test_limits(definition, formula, words):
    assert_error(f"{definition}\n\n{CHECK}$${formula} = 0$$", words)


def test_scripts_on_nested_groups_are_read_once_each():
    assert claim_of(f"<!-- verify: given f : Real -> Real -->{CHECK}$$" + "{f(" * 25 + "a" + ")}^2" * 25 + " = 0$$")


def test_bars_that_do_not_pair_up_end_quickly():
    (error,) = load(f"{CHECK}$$" + "|a|| + " * 50 + "(a|$$").errors
    assert error.span.line == 3


def test_macros_come_from_the_preambles_input_and_from_use(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\x}{a}")
    (tmp_path / "main.tex").write_text("\\input{macros}\\input{glyphtounicode}\n" + TEX + r"\[ \x = b \]")
    (tmp_path / "part.md").write_text("<!-- verify: use macros -->" + CHECK + r"$$\x = b$$")
    for name in ("main.tex", "part.md"):
        module = Loader().load(tmp_path / name)
        assert not module.errors and show(module.claims[0].conclusion) == "a = b"


def test_a_plain_file_does_not_load_the_latex_reader():
    program = (
        "import sys; from verify.language.files.modules import Loader;"
        "assert Loader().load_text('theorem t show 1 = 1').claims;"
        "print([name for name in sys.modules if 'latex' in name or 'markdown' in name])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
