"""Nothing built in stands in for a macro that the project around a document defines otherwise."""

import pytest

from tests.documents.papers import check, notebook, outcome, paper, write
from verify.documents import survey

pytestmark = pytest.mark.usefixtures("folder")
CLAIM = "<!-- verify: given x in Real^n -->\n<!-- verify: check -->\n$$\\norm{x}^2 = x^\\top x$$\n"
TEX_CLAIM = "% verify: given x in Real^n\n% verify: check\n\\[\\norm{x}^2 = x^\\top x\\]"
OTHER = "\\newcommand{\\norm}[1]{\\|#1\\|_1}\n"
SCRIPT = r'MathJax = {tex: {macros: {norm: ["\\|#1\\|_1", 1]}}};'


@pytest.mark.parametrize(
    "files",
    [
        {"a.Rmd": CLAIM, "index.Rmd": OTHER, "_bookdown.yml": ""},
        {"ch/a.qmd": CLAIM, "ch/_metadata.yml": "include-before-body: ../m.tex\n", "m.tex": OTHER},
        {"docs/a.md": CLAIM, "mkdocs.yml": "extra_javascript:\n  - js/m.js\n", "docs/js/m.js": SCRIPT},
        {"a.md": f'<script src="m.js"></script>\n\n{CLAIM}', "m.js": SCRIPT},
        {"a.md": f"![[m]]\n\n{CLAIM}", "m.md": OTHER},
        {"a.md": "{{#include m.md}}\n\n" + CLAIM, "m.md": OTHER},
        {"a.tex": paper(TEX_CLAIM, r"\usetheme{own}"), "beamerthemeown.sty": OTHER},
    ],
)
def test_a_definition_that_surely_applies_is_read(files):
    assert outcome(files, next(iter(files))) == "refuted"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("preamble.sty", OTHER),
        ("far/other.md", r"$\def\norm#1{|#1|}$"),
        ("far/m.tex", r"\DeclarePairedDelimiter\norm{\lvert}{\rvert}"),
        ("far/m.tex", r"\newcommand{\norm}[2][1]{\|#2\|_{#1}}"),
        (".vscode/settings.json", r'{"markdown.math.macros": {"\\norm": "\\|#1\\|_1"}}'),
        ("layouts/partials/math.html", f"<script>{SCRIPT}</script>"),
        ("katex.txt", r"\norm:{\|#1\|_1}"),
        ("hugo.toml", "[params.macros]\nnorm = '\\|#1\\|_1'"),
        ("b.ipynb", notebook(("code", f'Latex(r"${OTHER.strip()}$")'))),
    ],
)
def test_any_other_is_an_error_that_names_its_file(name, text):
    (error,) = check({"a/b/c/d/e/a.md": CLAIM, name: text}, "a/b/c/d/e/a.md").errors
    assert f"{name}` seems to define it otherwise" in error.message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.tex", r"\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}"),
        ("m.tex", r"\DeclarePairedDelimiter{\norm}{\lVert}{\rVert}"),
        ("m.js", r'macros: {norm: ["\\left\\|#1\\right\\|", 1]}'),
        ("m.yml", 'macros:\n  abs: "|#1|"\nnorm: "batch"'),
        ("m.md", r"$\norm{x} = 1$ and $\norm: V \to \R$"),
        ("node_modules/m.js", SCRIPT),
    ],
)
def test_the_same_meaning_is_no_cause_for_doubt(name, text):
    assert outcome({"a.md": CLAIM, name: text}, "a.md") == "proved"


def test_a_package_that_is_loaded_settles_it():
    assert outcome({"a.tex": paper(TEX_CLAIM, r"\usepackage{physics}"), "old.tex": OTHER}, "a.tex") == "proved"


def test_a_chapter_may_undo_the_index():
    claim = "<!-- verify: check -->\n$$\\K = 1$$"
    files = {"index.Rmd": r"\def\K{1}", "_bookdown.yml": "", "1.Rmd": r"\def\K{2}", "2.Rmd": claim}
    assert outcome(files, "2.Rmd") == "error"


def test_a_home_folder_is_no_project(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    assert outcome({"a.md": CLAIM, "notes/a.md": CLAIM, "m.tex": OTHER}, "a.md", "notes") == "proved proved"


def test_a_project_past_the_limit_is_not_taken_for_searched(monkeypatch):
    monkeypatch.setattr(survey, "MAX_SURVEYED_ENTRIES", 1)
    assert "too large" in check({"a.md": CLAIM, "b.md": ""}, "a.md").errors[0].message


def test_the_cache_notices_a_new_definition():
    assert check({"a.md": CLAIM}, "a.md", cache=True).ok
    assert check({}, "a.md", cache=True).claims[0].cached
    write({"new/m.js": SCRIPT})
    assert check({}, "a.md", cache=True).errors
