"""A report publishes what the notes print, and nothing else."""

import pytest

from tests.documents.papers import notebook, paper, write
from verify.report.page.document import page
from verify.run.checker import Checker
from verify.run.options import Options

pytestmark = pytest.mark.usefixtures("folder")
GOOD, GOOD_TEX = "<!-- verify: check -->\n$$1 = 1$$\n\nPUBLIC\n\n", "% verify: check\n\\[ 1 = 1 \\]\n\nPUBLIC\n\n"


def report(files, *paths):
    write(files)
    with Checker(Options(jobs=0, cache=False, advice=False, explain=True)) as checker:
        modules = checker.load(paths or ["."])
        return page(modules, checker.check(modules), checker.pool)


@pytest.mark.parametrize(
    ("preamble", "text"),
    [
        ("", r"\iffalse SECRET $\text{SECRET}$ \fi"),
        (r"\newif\ifanswers", r"\ifanswers SECRET \fi"),
        (r"\newtoggle{answers}", r"\iftoggle{answers}{SECRET}{}"),
        ("", r"\ifundecided SECRET \fi"),
        (r"\newcommand{\answer}[1]{}", r"\answer{SECRET}"),
        (r"\NewEnviron{answer}{}", r"\begin{answer}SECRET\end{answer}"),
        (r"\newenvironment{answer}{\setbox0=\vbox\bgroup}{\egroup}", r"\begin{answer}SECRET\end{answer}"),
        (r"\makeatletter\def\proof{\setbox\z@\vbox\bgroup}\let\endproof\egroup", r"\begin{proof}SECRET\end{proof}"),
        (r"\excludecomment{answer}", "\\begin{answer}\nSECRET\n\\end{answer}"),
        (r"\usepackage{exam}", r"\begin{solution}SECRET\end{solution}"),
        (r"\def\key{SECRET}\title{SECRET}", ""),
        ("", "\\begin{comment}\nSECRET\n\\end{comment}"),
        ("", "Text % SECRET\n\\[ 1 % SECRET\n \\iffalse \\text{SECRET} \\fi \\]"),
        ("", r"\todo[inline]{SECRET} \phantom{SECRET}"),
        ("", "% verify: check\n\\[ 1 = \\unknown \\] % SECRET"),
        ("", "% verify: check\n\\[ 1 = 1 % # SECRET\n\\]"),
        ("", r"\end{document} SECRET"),
        ("", r"\hphantom{SECRET} $x \phantom{\text{SECRET}} \vphantom{{a}\text{SECRET}}$ $\left( \phantom{SECRET}$"),
    ],
)
def test_what_tex_does_not_print(preamble, text):
    html = report({"a.tex": paper(GOOD_TEX + text, preamble)})
    assert "PUBLIC" in html and "SECRET" not in html


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: x\npassword: SECRET\n---\n" + GOOD,
        GOOD + "Text <!-- SECRET --> more <!-- first\n\nSECRET\n\n-->",
        GOOD + "::: {.content-hidden}\n::: {.callout}\nSECRET\n:::\nSECRET\n:::",
        GOOD + '::: {.content-visible when-profile="teacher"}\nSECRET\n:::',
        GOOD + "::: {.hidden}\n<!-- verify: given SECRET in Real check -->\n$$\\mathrm{SECRET} = 1$$\n:::",
        GOOD + "::: notes\n```proof\ntheorem SECRET show 1 = 1\ndefine SECRETS = 1\n```\n:::",
        GOOD + '<div style="display: none"><div>SECRET</div>\n\nSECRET</div>',
        GOOD + "%% SECRET %%\n\n%%\nSECRET\n%%\n\n% SECRET\n\n[//]: # (SECRET)",
        GOOD + "{% comment %}\nSECRET\n{% endcomment %}",
        GOOD + "```{r, include=FALSE}\nSECRET\n```\n```{python}\n#| echo: false\nSECRET\n```",
        GOOD + "Text [SECRET [a] $\\text{SECRET}$ SECRET]{.content-hidden}",
        GOOD + "SECRET\n{: .hidden}",
        GOOD + "## SECRET {.hidden}\n\nSECRET\n\n### Part\n\nSECRET",
        GOOD + 'SECRET {visibility="hidden"}\n------\n\nSECRET',
        GOOD + "---\nkey: SECRET\n---\n",
        GOOD + "<script>SECRET</script>\n\n<style>SECRET</style>",
        GOOD + "{% if false %}{% if a %}SECRET{% endif %}\n\nSECRET{% endif %}",
        GOOD + "\\iffalse\nSECRET\n\n$$\\text{SECRET}$$\n\\fi",
        GOOD + "```{block, include=params$solutions}\nSECRET\n```",
        GOOD + "```{asis, eval=FALSE}\nSECRET\n```",
        GOOD + "```{r}\nknitr::opts_chunk$set(dim = c(1, 2), echo = FALSE)\n```\n```{block}\nSECRET\n```",
        "---\nexecute:\n  echo: false\n---\n" + GOOD + "```{python}\nSECRET\n```",
        "---\nexecute:\n  echo: false\n---\n" + GOOD + "```{python}\n%%verify\ntheorem SECRET show 1 = 1\n```",
        GOOD + "```{solution}\n:class: hidden\nSECRET\n```",
    ],
)
def test_what_markdown_does_not_show(text):
    html = report({"a.qmd": text})
    assert "PUBLIC" in html and "SECRET" not in html


@pytest.mark.parametrize(
    "metadata",
    ['"tags": ["remove-cell"]', '"slideshow": {"slide_type": "skip"}', '"slideshow": {"slide_type": "notes"}'],
)
def test_hidden_cells(metadata):
    text = notebook(("markdown", GOOD), ("raw", "SECRET"), ("markdown", "SECRET"))
    html = report({"a.ipynb": text.replace('"SECRET"\n   ]\n  }\n ]', f'"SECRET"], "metadata": {{{metadata}}}}}]')})
    assert "PUBLIC" in html and "SECRET" not in html


@pytest.mark.parametrize(
    "text",
    [
        "AFTER [x]{.hidden}",
        "[x]{.hidden} AFTER",
        "\\newif\\ifanswers\n\nAFTER",
        "## A {.hidden}\n\nx\n\n## AFTER",
        "{% if a %}x{% endif %} AFTER",
        "`\\iffalse` and `{% if a %}` and $a \\iff b$ AFTER",
        "---\n\nAFTER: a rule\n\n---",
        "```{python}\n#| echo: true\nAFTER\n```",
        "```python\nAFTER\n```",
    ],
)
def test_what_stands_beside_hidden_markdown_is_shown(text):
    assert "AFTER" in report({"a.qmd": GOOD + text})


def test_what_follows_hidden_text_is_shown():
    assert "AFTER" in report({"a.qmd": GOOD + "::: {.hidden}\nx\n:::\n\n<p hidden>x</p>\n\nAFTER"})
    assert "AFTER" in report({"a.tex": paper(GOOD_TEX + r"\todo{x}{\setbox0\hbox{x}} AFTER")})


@pytest.mark.parametrize("inside", [True, False])
def test_no_folder_of_the_authors_is_named(folder, monkeypatch, inside):
    (folder / "other").mkdir()
    write({"a.tex": paper(GOOD_TEX + "% verify: check\n\\[ \\K = 1 \\]", r"\ifpdf\def\K{1}\fi")})
    monkeypatch.chdir(folder if inside else folder / "other")
    html = report({}, folder / "a.tex")
    assert "<title>a.tex</title>" in html and "a.tex:3" in html and folder.name not in html


def test_a_chapter_is_typeset_with_its_masters_macros_and_a_recursive_one_is_shown_as_written():
    macros = r"\def\a#1{\a{#1#1}}\def\half{\frac12}\def\name{Cauchy}"
    html = report({"main.tex": paper(r"\input{ch}", macros), "ch.tex": GOOD_TEX + r"\name: $\half$ and $\a{x}$."})
    assert "Cauchy" in html and "<mfrac>" in html and r"<code>\a{x}</code>" in html
