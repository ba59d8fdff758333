"""Every mark is checked or is an error, and none passes over a formula."""

import os
from textwrap import indent

import pytest

from tests.documents.papers import check, notebook, outcome, paper, write

pytestmark = pytest.mark.usefixtures("folder")
GOOD = "<!-- verify: check good -->\n$$1 + 1 = 2$$\n\n"
GOOD_TEX = "% verify: check good\n\\[ 1 + 1 = 2 \\]\n\n"
MARK, FALSE, TRUE = "<!-- verify: check -->\n", "$$1 + 1 = 3$$\n", "\n\nLater\n\n$$2 = 2$$\n"
BAD, CLAIM = MARK + FALSE, "theorem bad show 1 = 2\n"
FENCE = f"```proof\n{CLAIM}```\n"
BAD_TEX = "% verify: check\n\\[ 1 + 1 = 3 \\]\n"

CONTAINERS = [
    lambda text: text,
    lambda text: "!!! note\n    We have\n\n" + indent(text, "    "),
    lambda text: '??? tip "Title"\n\n    One.\n\n    Two.\n\n' + indent(text, "    "),
    lambda text: '=== "Tab"\n\n    !!! note\n\n' + indent(text, "        "),
    lambda text: "- item\n\n    !!! note\n" + indent(text, "        "),
    lambda text: "Text[^1].\n\n[^1]: A note\nthat goes on.\n\n" + indent(text, "    "),
    lambda text: "Term\n:   Its meaning.\n\n" + indent(text, "    "),
    lambda text: f"<details>\n<summary>Proof</summary>\n{text}</details>\n",
    lambda text: "<details>\n    <summary>Proof</summary>\n\n" + indent(text, "    ") + "</details>\n",
    lambda text: f'<div class="theorem" markdown="1">\n{text}</div>\n',
    lambda text: f"````{{proof:theorem}} Title\n:label: a\n\n{text}````\n",
    lambda text: f"`````{{tab-set}}\n````{{grid-item-card}} A\n{text}````\n`````\n",
    lambda text: f'````{{theorem, label="a", name="B"}}\n{text}````\n',
    lambda text: f"````{{proof}}\nWe have\n\n{text}````\n",
    lambda text: f"````ad-note\n{text}````\n",
    lambda text: f':::: {{.callout-note title="x"}}\n::: {{#thm-a}}\n{text}:::\n::::\n',
    lambda text: ":::{note}\n" + indent(text, "    ") + ":::\n",
    lambda text: "> [!NOTE]\n" + indent(text, "> "),
    lambda text: "1. a\n   - b\n\n" + indent(text, "     "),
    lambda text: "A stray ` and $ here\n" + text + "and ` here.\n",
    lambda text: "{{< callout >}}\n\n" + indent(text, "    ") + "{{< /callout >}}\n",
    lambda text: "{% raw %}\n" + text + "{% endraw %}\n",
]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("text", [BAD, FENCE, "% verify: check\n" + FALSE])
def test_marks_and_fences_are_found_in_every_container(container, text):
    assert outcome({"a.md": GOOD + container(text)}) == "proved refuted"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"{mark}\n{FALSE}"
            for mark in (
                "<!--- verify: check --->",
                "<!--VERIFY : Check-->",
                "<!--\n  verify: check\n-->",
                "<!--\u00a0verify\u200b： check -->",
                "<!-- verify check -->",
                "% Verify: check",
                "%% verify: check",
                "%% verify: check %%",
                "[//]: # (verify: check)",
                '[comment]: <> "verify: check"',
                "{/* verify: check */}",
                "{::comment}verify: check{:/}",
                "{% comment %} verify: check {% endcomment %}",
            )
        ),
        *(
            f"{fence}\n{CLAIM}```\n"
            for fence in ("```{.proof}", "```{proof}", "``` {#a .proof .numberLines}", '```proof title="a"', "```PROOF")
        ),
        f"```{{code-block}} proof\n{CLAIM}```",
        f"```{{python}}\n%%verify\n{CLAIM}```",
        "$$\n% verify: check\n1 + 1 = 3\n$$" + TRUE,
        "$$\n1 + 1 = 3 % verify: check\n$$" + TRUE,
        "$$\n<!-- verify: check -->\n1 + 1 = 3\n$$" + TRUE,
        "```math\n% verify: check\n1 + 1 = 3\n```" + TRUE,
        "| a | <!-- verify: check --> $1 = 3$ |" + TRUE,
        MARK + "```{=tex}\n\\[ 1 + 1 = 3 \\]\n```" + TRUE,
        MARK + "```{raw} latex\n\\[ 1 + 1 = 3 \\]\n```" + TRUE,
        MARK + "(a-label)=\n```{math}\n---\nlabel: a\n---\n1 + 1 = 3\n```" + TRUE,
        MARK + "{% math %}1 + 1 = 3{% endmath %}" + TRUE,
        MARK + '<script type="math/tex; mode=display">1 + 1 = 3</script>' + TRUE,
        MARK + '<p align="center">\n$$1 + 1 = 3$$\n</p>' + TRUE,
        MARK + "\n$$\n1 + 1\n=\n3\n$$" + TRUE,
        MARK + "$$\n1\n\n    + 1 = 3\n$$" + TRUE,
        MARK + "With $$\\eta$$ and $$x$$ as above,\n\n" + FALSE,
        MARK + "It costs $5, and $1 + 1 = 3$." + TRUE,
        "$\\def\\is{=}$\n\n" + MARK + "$1 \\is 3$" + TRUE,
    ],
)
def test_a_mark_in_markdown_takes_its_own_formula(text):
    assert outcome({"a.qmd": GOOD + text}) == "proved refuted"


@pytest.mark.parametrize(
    ("preamble", "text"),
    [
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}", "% verify: check\n\\be 1 = 3 \\ee"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}", BAD_TEX),
        (r"\renewcommand{\[}{\begin{equation}}\renewcommand{\]}{\end{equation}}", BAD_TEX),
        (r"\newcommand{\m}[1]{$#1$}", "% verify: check\n\\m{1 = 3}"),
        (r"\newcommand{\m}[1]{$$#1$$}", "\\m{% verify: check\n1 = 3}"),
        (r"\newcommand{\m}[2]{\[#1=#2\]}", "\\m{1}% verify: check\n{3}"),
        (r"\newcommand{\m}{\ensuremath{1 = 3}}", "% verify: check\n\\m"),
        (r"\newenvironment{eq}{\equation}{\endequation}", "% verify: check\n\\begin{eq} 1 = 3 \\end{eq}"),
        (r"\newenvironment{eq}{\[\begin{aligned}}{\end{aligned}\]}", "% verify: check\n\\begin{eq}1&=3\\end{eq}"),
        (r"\NewEnviron{eq}{\begin{align}\BODY\end{align}}", "\\begin{eq}\n% verify: check\n1&=3\\end{eq}"),
        (r"\newcommand{\answer}[1]{\textbf{Answer.} #1}", "\\answer{\n" + BAD_TEX + "}"),
        (r"\newtheorem{satz}{Satz}", "% verify: check\n\\begin{satz}[Name]\\label{a} We have \\[1 = 3\\]\\end{satz}"),
        ("", "% verify: check\n\\begin{subequations}\\begin{align} 1 &= 3 \\end{align}\\end{subequations}"),
        ("", "% verify: check\n\\begin{math} 1 = 3 \\end{math}"),
        ("", "% verify: check\n\\begin{enumerate}[label=(a)]\\item \\centerline{$1 = 3$}\\end{enumerate}"),
        ("", "% verify: check\n$$ 1 = 3 $$"),
        ("", "% verify: check\n$$ 1 = 3 \\eqno(1) $$"),
        ("", "% verify: check\n\\[ \\resizebox{\\linewidth}{!}{$\\displaystyle 1 = 3$} \\]"),
        ("", "% verify: check\n% \\[ 2 = 2 \\]\n\\iffalse \\[ 2 = 2 \\] \\fi \\[ 1 = 3 \\]"),
        ("", "\\begin{align}\n 1 &= 3 % verify: check\n\\end{align}"),
        ("", "Text\\footnote{%verify: check\n$1 = 3$}"),
        ("", "\\\\% verify: check\n\\[ 1 = 3 \\]"),
        ("", "A stray $ here.\n\n" + BAD_TEX),
        ("", "A stray $$ here.\n\n" + BAD_TEX),
    ],
)
def test_a_mark_in_tex_takes_its_own_formula(preamble, text):
    assert outcome({"a.tex": paper(f"{GOOD_TEX}{text}\n\nLater \\[ 2 = 2 \\]", preamble)}) == "proved refuted"


@pytest.mark.parametrize(
    "between",
    [
        "# Heading",
        "Heading\n---",
        "<h2>Heading</h2>",
        "1 + 1 = 3",
        "`1 + 1 = 3`",
        "$1 + 1 = 3",
        "$$1 + 1 = 3\n\n```python\n```",
        "$1 \\approx 3$",
        "$1 ≈ 3$",
        "$1 \\mystery 3$",
        "\\[ x \\]",
        "![](formula.png)",
        '<img src="formula.png">',
        "<math><mn>1</mn></math>",
        "```latex\n1 + 1\n```",
        "```{eval-rst}\n.. math:: 1\n```",
        "\n    one and one make three",
        "\\begin{mystery} 1 \\end{mystery}",
        "{{< formula one >}}",
        "{{< include gone.qmd >}}",
        "%% $$1 = 3$$ %%",
        "{::comment}\n$$2 = 2$$\n{:/comment}",
        "```{python}\ndisplay(Math('1 = 3'))\n```",
        "Since $2 = 2$, we get $1 = 3$.",
    ],
)
def test_what_no_mark_passes_over_in_markdown(between):
    assert outcome({"a.md": MARK + between + TRUE}) == "error"


def test_no_mark_passes_over_a_cell_that_prints_a_formula():
    cells = ("markdown", MARK), ("code", "display(Math('1 = 3'))"), ("markdown", TRUE)
    assert outcome({"a.ipynb": notebook(*cells)}) == "error"


def test_the_marks_of_an_mdx_page_in_a_folder_are_checked():
    assert outcome({"a.md": GOOD, "b.mdx": "{/* verify: check */}\n\n" + FALSE}) == "proved refuted"


def test_a_quarto_include_may_start_from_the_folder_of_the_project():
    files = {"_quarto.yml": "", "_part.qmd": BAD, "one/a.qmd": GOOD + "{{< include /_part.qmd >}}"}
    assert outcome(files, "one/a.qmd") == "proved refuted"


@pytest.mark.parametrize(
    "between",
    [
        r"\section{Other}",
        r"\paragraph{Other}",
        r"\renewcommand{\section}[1]{\textbf{#1}}\section{Other}",
        r"\mystery{1 + 1}",
        r"\includegraphics{formula}",
        r"\begin{mystery} 1 \end{mystery}",
        r"\begin{tabular}{c} 1 \end{tabular}",
        "1 + 1 = 3",
        "$1 + 1 = 3",
        r"$1 \sim 3$",
        r"\input{gone}",
        r"\ifpdf \[ 2 = 2 \] \else \[ 1 = 3 \] \fi",
    ],
)
def test_what_no_mark_passes_over_in_tex(between):
    assert outcome({"a.tex": paper(f"% verify: check\n{between}\n\n\\[ 2 = 2 \\]")}) == "error"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("a.md", f"{mark}\n{FALSE}")
            for mark in (
                "<!-- verfiy: check -->",
                "<!-- verif: check bad -->",
                "<!-- varify: given x in Real -->",
                "<!-- verify - check -->",
                "<!-- verify; check -->",
                "<!-- @verify check -->",
                "<!-- verifycheck -->",
                "<!-- verify-proofs: check -->",
                "<!-- v\u0435rify: check -->",
                "<!— verify: check —>",
                "<!- verify: check ->",
                "<-- verify: check -->",
                "&lt;!-- verify: check --&gt;",
                "# verify: check",
                "// verify: check",
                "Text % verify: check",
                "<!-- old\n<!-- verify: check -->",
                "```{eval-rst}\n.. verify: check\n```",
                "```python\nnever closed\n<!-- verify: check -->",
            )
        ),
        ("a.md", f"```proofs\n{CLAIM}```"),
        ("a.md", f"```language-proof\n{CLAIM}```"),
        ("a.md", "```{proof}\n:label: a\nlemma bad show 1 = 2\n```"),
        ("a.md", f"```python\nnever closed\n\n{FENCE}"),
        ("a.md", f"\t{BAD}"),
        ("a.md", "-   ```\n    code\n    ```\nText.\n\n" + indent(BAD, "    ")),
        ("a.md", f"<!-- a note\nverify: check\n-->\n{FALSE}"),
        ("a.md", f"<!-- verification: check -->\n{FALSE}"),
        ("a.md", f"<!-- ｖｅｒｉｆｙ： check -->\n{FALSE}"),
        ("a.tex", "% verify: given x in Real\n% check\n\\[ 1 = 3 \\]"),
        ("a.md", f"```verify\n{CLAIM}```"),
        ("a.md", f"```porof\n{CLAIM}```"),
        ("a.md", f"::: proof\n{CLAIM}:::"),
        ("a.md", f"<!--\n{FENCE}-->"),
        ("a.md", f"Text {FENCE}"),
        ("a.md", "Text\n" + indent(FENCE, "     ")),
        ("a.md", f"---\ntitle: x\n# verify: check\n---\n{FALSE}"),
        ("a.md", f"$$1 = 3$$ {MARK}{TRUE}"),
        ("a.tex", "% verfy: check\n\\[ 1 = 3 \\]"),
        ("a.tex", "%! verify: check\n\\[ 1 = 3 \\]"),
        ("a.tex", "% % verify: check\n% \\[ 1 = 3 \\]"),
        ("a.tex", MARK + "\\[ 1 = 3 \\]"),
        ("a.tex", FENCE),
        ("a.tex", f"\\iffalse\n{BAD_TEX}\\fi"),
        ("a.tex", f"\\ifpdf\n{BAD_TEX}\\fi"),
        ("a.tex", f"\\begin{{comment}}\n{BAD_TEX}\\end{{comment}}"),
        ("a.tex", f"\\newcommand{{\\drop}}[1]{{}}\\drop{{\n{BAD_TEX}}}"),
        ("a.tex", f"\\newcommand{{\\unused}}{{\n{BAD_TEX}}}"),
        ("a.tex", f"\\endinput\n{BAD_TEX}"),
        ("a.tex", paper("") + BAD_TEX),
        ("a.tex", "\\[ 1 = 3 \\] % verify: check\n\\[ 2 = 2 \\]"),
        ("a.ipynb", notebook(("code", f"# first\n%%verify\n{CLAIM}"))),
        ("a.ipynb", notebook(("code", f"%verify\n{CLAIM}"))),
        ("a.ipynb", notebook(("code", f"%%verfy\n{CLAIM}"))),
    ],
)
def test_what_looks_like_a_mark_and_is_not_read_is_an_error(name, text):
    assert outcome({name: text, "good.md": GOOD}) == "proved error"


@pytest.mark.parametrize(
    "comment", ["<!-- verify -->", "<!-- verfiy: chek -->", "<!-- TODO verify: check -->", "verify: check\n"]
)
def test_beside_other_marks_less_is_enough_to_look_like_one(comment):
    assert outcome({"a.md": f"{GOOD}{comment}\n{FALSE}"}) == "proved error"
    assert outcome({"a.md": f"Text.\n\n{comment.replace('verfiy', 'TODO')}\n{FALSE}"}) == ""


def test_no_check_is_judged_after_a_misspelt_assumption():
    results = check({"a.md": f"<!-- verify: given x in Real -->\n<!-- verfy: assume x > 0 -->\n{MARK}$$x > 0$$"})
    assert not results.claims and [error.span.line for error in results.errors] == [2, 3]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "% verify this later\n% Verify that the sum converges\n% verify use of Jensen here\n\\[ 1 = 3 \\]"),
        ("a.tex", "% TODO verify: check the constant\n% verified by Ann\n% verify let us see\n\\[ 1 = 3 \\]"),
        ("a.tex", "% verify: is this constant right?\n\\[ 1 = 3 \\]"),
        ("a.tex", "It is easy to\nverify: let $x = 1$. We verify: assume $x > 0$."),
        (
            "a.tex",
            f"\\begin{{verbatim}}\n{BAD_TEX}\\end{{verbatim}} \\verb|% verify: check| \\texttt{{\\% verify: check}}",
        ),
        ("a.tex", f"\\begin{{lstlisting}}[language=TeX]\n{BAD_TEX}{FENCE}\\end{{lstlisting}}"),
        ("a.tex", paper("\\input{gone} \\[ 1 = 3 \\]")),
        ("a.md", f"<!-- verify this later -->\n{FALSE}\n# Verify\n\n## Verify the install\n\n- verify: run it"),
        ("a.md", "# verify check\n\nSee [it](#verify-check), and run\n\nverify check notes"),
        ("a.md", f"````markdown\n{BAD}{FENCE}````\n\n`{MARK.strip()}`\n\n<pre>\n{BAD}</pre>\n"),
        ("a.md", "Text.\n\n" + indent(BAD + FENCE, "    ")),
        ("a.md", "- a\n\n  ```text\n  <!-- verify: check -->\n  ```\nA ```` ```proof ```` block."),
        ("a.md", f"```{{code-block}} markdown\n{BAD}```\n```{{r}}\n# verify: check\n```"),
        ("a.Rmd", "```{proof}\nUse $x$ here.\n```\n\n::: {.proof}\nTheorem 1 gives it.\n:::"),
        ("a.ipynb", notebook(("code", "# verify: check\nx = '<!-- verify: check -->'"))),
    ],
)
def test_prose_and_code_raise_no_alarm(name, text):
    assert outcome({name: text, "good.md": GOOD}) == "proved"


def test_a_verify_cell_is_checked_as_the_magic_would():
    cells = [
        ("code", "%%verify basics --timeout 5\ndefine one = 1\ntheorem t show one = 1"),
        ("code", "\n%%verify\nuse basics\ntheorem t show one = 2"),
        ("code", "%%verify --markdown\n" + BAD),
        ("code", "%%markdown\n" + BAD),
        ("raw", BAD),
    ]
    results = check({"a.ipynb": notebook(*cells)})
    assert not results.errors
    assert [(claim.span.cell, claim.line, claim.verdict) for claim in results.claims] == [
        (1, 3, "proved"),
        (2, 4, "refuted"),
        (3, 2, "refuted"),
        (4, 2, "refuted"),
        (5, 1, "refuted"),
    ]


def test_a_linked_folder_is_checked_once():
    write({"elsewhere/a.md": BAD, "notes/good.md": GOOD})
    for name, target in {"linked": "../elsewhere", "again": "../elsewhere", "loop": ".", "up": ".."}.items():
        os.symlink(target, f"notes/{name}")
    assert outcome({}, "notes") == "proved refuted"


def test_unrelated_files_fail_no_folder():
    files = {
        "good.md": GOOD,
        "old.tex": "caf\xe9 $x$".encode("latin-1"),
        "empty.ipynb": "",
        "pointer.ipynb": "version https://git-lfs.github.com/spec/v1",
        "README.md": "# Title".encode("utf-16"),
        "env/conda-meta/history": "",
        "env/share/a.md": BAD,
    }
    assert outcome(files) == "proved"
    assert outcome({}, "pointer.ipynb") == "error"
    assert outcome({"README.md": BAD.encode("utf-16")}) == "proved error"
