"""A paper in several files is read as TeX would read it, whichever of them is named."""

import json
import os
from pathlib import Path

import pytest

from tests.documents.papers import check, last_formula, outcome, paper, write
from tests.support import run_verify

pytestmark = pytest.mark.usefixtures("folder")
NORM = r"\newcommand{\norm}[1]{\|#1\|_1}"
# True of the built-in `\norm`, and false of the author's.
CHAPTER = "% verify: given x in Real^n\n% verify: check\n\\[ \\norm{x}^2 = x^\\top x \\]\n"
GOOD, BAD = "% verify: check\n\\[ 1 = 1 \\]\n", "% verify: check\n\\[ 1 = 3 \\]\n"
SUBFILE = (
    "\\documentclass[../main.tex]{subfiles}\n\\renewcommand{\\norm}[1]{\\|#1\\|}\n\\begin{document}\n%s\\end{document}"
)

LAYOUTS = {
    "input": {"main.tex": paper(r"\input{ch/a}", NORM)},
    "suffix": {"main.tex": paper(r"\input{./ch/a.tex}", NORM)},
    "no braces": {"main.tex": paper("\\input ch/a\n", NORM)},
    "include": {"main.tex": paper(r"\include{ch/a}", NORM)},
    "letter case": {"main.tex": paper(r"\input{ch/A}", NORM)},
    "in a macro": {"main.tex": paper(r"\chap{a}", NORM + r"\def\dir{ch}\newcommand{\chap}[1]{\input{\dir/#1}}")},
    "in a loop": {"main.tex": paper(r"\foreach \c in {a}{\input{ch/\c}}", NORM)},
    "nested": {"main.tex": paper(r"\input{ch/all}", NORM), "ch/all.tex": r"\input{ch/a}"},
    "import": {"main.tex": paper(r"\import{ch/}{all}", NORM), "ch/all.tex": r"\input{a}"},
    "subimport": {"main.tex": paper(r"\subimport{ch/}{all}", NORM), "ch/all.tex": r"\subimport{./}{a.tex}"},
    "subfile": {"main.tex": paper(r"\subfile{ch/a} after", NORM), "ch/a.tex": SUBFILE % CHAPTER},
    "preamble": {"main.tex": paper(r"\input{ch/a}", r"\input{defs}"), "defs.tex": NORM + "\\endinput\n\\def\\norm{}"},
    "package": {"main.tex": paper(r"\input{ch/a}", r"\usepackage{bm, sty/defs}"), "sty/defs.sty": NORM},
    "class": {
        "main.tex": paper(r"\input{ch/a}").replace("{article}", "[one]{mine}"),
        "mine.cls": r"\LoadClass{article}\newif\if@one\DeclareOption{one}{\@onetrue}\ProcessOptions\relax"
        r"\def\equation{\@internal}\def\[{\@internal}\if@one\RequirePackage{defs}\fi",
        "defs.sty": r"\ProvidesPackage{defs}[2020]" + NORM,
    },
    "earlier chapter": {"main.tex": paper(r"\input{ch/z}\input{ch/a}"), "ch/z.tex": NORM},
    "includeonly": {
        "main.tex": paper(r"\include{ch/z}\include{ch/a}", NORM + r"\includeonly{ch/a}"),
        "ch/z.tex": r"\renewcommand{\norm}[1]{\|#1\|}",
    },
    "left out": {"main.tex": paper(r"\include{ch/a}", NORM + r"\includeonly{other}")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("paths", [["main.tex"], ["ch/a.tex"], ["."], ["ch"], ["ch/a.tex", "main.tex"]], ids=str)
def test_a_chapter_has_the_macros_of_its_master_and_is_reported_once(layout, paths):
    results = check({"ch/a.tex": CHAPTER, **LAYOUTS[layout]}, *paths)
    assert not results.errors
    line = 5 if layout == "subfile" else 2
    assert [(claim.file, claim.line, claim.verdict) for claim in results.claims] == [("ch/a.tex", line, "refuted")]


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": paper("% \\input{ch/a}", NORM)},
        {"main.tex": paper("", NORM), "ch/a.tex": "% !TEX root = ../main.tex\n" + CHAPTER},
        {
            "far/away/main.tex": paper(r"\input{../../ch/a}", NORM),
            "ch/a.tex": "%!TeX root=../far/away/main\n" + CHAPTER,
        },
        {"paper/main.tex": paper(r"\input{../ch/a}", NORM)},
    ],
)
def test_other_ways_to_a_master(files):
    assert outcome({"ch/a.tex": CHAPTER, **files}, "ch/a.tex") == "refuted"


def test_a_chapter_whose_master_is_far_away_in_the_folder_is_read_within_it_alone():
    assert outcome({"x/y/z/main.tex": paper(r"\input{../../../ch/a}", NORM), "ch/a.tex": CHAPTER}) == "refuted"


def test_what_an_own_package_makes_of_latexs_commands_counts():
    package = r"\renewcommand{\[}{\left[}\renewcommand{\]}{\right]}\DeclareMathOperator{\cor}{cor}\def\dots{1}"
    files = {"a.tex": paper(r"$\cor\[\dots\]$", r"\usepackage{own}"), "own.sty": package}
    assert last_formula(files, "a.tex") == r"\operatorname{cor}\left[1\right]"


def test_a_chapter_is_named_as_the_user_wrote_it(monkeypatch):
    write({"main.tex": paper(r"\input{ch/a}", NORM), "ch/a.tex": CHAPTER})
    monkeypatch.chdir("ch")
    assert [(claim.file, claim.verdict) for claim in check({}, "a.tex").claims] == [("a.tex", "refuted")]


@pytest.mark.parametrize(
    "files",
    [
        {"a.tex": paper(CHAPTER, r"\input{gone}")},
        {"a.tex": paper(CHAPTER, r"\usepackage{gone}")},
        {"a.tex": paper(CHAPTER).replace("article", "gone")},
        {"a.tex": "% !TEX root = gone.tex\n" + CHAPTER},
        {"a.tex": CHAPTER, "gone_astray.sty": NORM},
    ],
)
def test_no_built_in_macro_stands_in_for_one_that_may_be_in_a_missing_file(files):
    results = check(files)
    assert not results.claims and "gone" in results.errors[0].message


def test_a_missing_chapter_fails_a_paper_with_marks_but_a_missing_picture_does_not():
    assert outcome({"a.tex": paper(GOOD + r"\input{gone}")}) == "proved error"
    pictures = r"\input{plot.pgf}\begin{figure}\input{gone}\end{figure}"
    assert outcome({"a.tex": paper(pictures + "\n" + GOOD, r"\input{glyphtounicode}\usepackage{gone}")}) == "proved"


def test_a_chapter_is_checked_under_each_meaning_that_it_is_given():
    files = {"eq.tex": "% verify: check two\n\\[ \\K = 2 \\]", "a.tex": paper(r"\def\K{2}\input{eq}\input{eq}")}
    assert outcome(files) == "proved"
    assert outcome({"b.tex": paper(r"\def\K{3}\input{eq}")}, "eq.tex") == "proved refuted"
    assert outcome({"a.tex": paper(r"\def\K{2}\input{eq}\def\K{3}\input{eq}")}, "a.tex") == "proved refuted"


@pytest.mark.parametrize("path", ["main.tex", "."])
def test_what_a_chapter_sees_and_leaves(path):
    positive = "% verify: check\n\\[ x > 0 \\]\n"
    files = {
        "main.tex": paper(
            "% verify: given x in Real assume x > 0\n\\input{a}\\input{b}\\input{c}\\input{d}\n" + positive
        ),
        "a.tex": "% verify: assume x > 1\n% verify: check\n\\[ x > 1 \\]",
        "b.tex": positive + "% verify: check\n\\[ x > 1 \\]",
        "c.tex": "% verify: given x in Real\n" + positive,
        "d.tex": "% verify: reset given x in Real\n" + positive,
    }
    results = check(files, path)
    assert not results.errors
    assert {file.file: [claim.verdict for claim in file.claims] for file in results.files} == {
        "main.tex": ["proved"],
        "a.tex": ["proved"],
        "b.tex": ["proved", "refuted"],
        "c.tex": ["refuted"],
        "d.tex": ["refuted"],
    }


@pytest.mark.parametrize("hint", ["", "% verify: use a\n"])
def test_a_chapter_may_cite_an_earlier_one_that_was_not_asked_for(hint):
    files = {
        "main.tex": paper(r"\input{a}\input{b}"),
        "a.tex": "% verify: check first\n\\[ 1 = 1 \\]",
        "b.tex": hint + "% verify: check second by only first\n\\[ 1 = 1 \\]",
    }
    results = check(files, "b.tex")
    assert results.ok and [claim.name for claim in results.claims] == ["first"] * bool(hint) + ["second"]


def test_a_formula_may_come_from_another_file():
    files = {"main.tex": paper("% verify: check\n\\input{eq}\n% verify: check\n\\[ \\input{side} = 2 \\]")}
    results = check({**files, "eq.tex": "\n\\[ 1 = 3 \\]", "side.tex": "1 + 1"})
    assert [(claim.file, claim.verdict) for claim in results.claims] == [
        ("main.tex", "refuted"),
        ("main.tex", "proved"),
    ]
    assert [display.coverage for file in results.files for display in file.displays] == ["checked"] * 2


def test_the_end_of_the_document_in_a_chapter_ends_the_paper():
    assert outcome({"a.tex": paper("\\input{b}\n" + BAD), "b.tex": GOOD + r"\end{document}"}) == "proved error"


@pytest.mark.parametrize("path", ["a.tex", "."])
def test_files_that_read_each_other(path):
    results = check({"a.tex": GOOD + r"\input{b}", "b.tex": r"\input{a}"}, path)
    assert len(results.claims) == 1 and "cycle" in results.errors[0].message


@pytest.mark.parametrize("command", ["newcommand", "providecommand"])
def test_a_macro_from_use_gives_way_to_what_tex_would_print(command):
    files = {"m.tex": r"\def\K{1}\def\J{1}", "a.tex": f"% verify: use m\n\\{command}{{\\K}}{{2}} \\[ \\K\\J \\]"}
    assert last_formula(files, "a.tex") == "21"


def test_a_guard_against_a_second_reading_is_no_cycle():
    guarded = "\\ifdefined\\K\\expandafter\\endinput\\fi\n\\def\\K{2}\\input{defs}"
    assert last_formula({"a.tex": paper(r"\[ \K \]", r"\input{defs}"), "defs.tex": guarded}, "a.tex") == "2"


def test_files_nested_past_the_limit():
    files = {f"f{number}.tex": rf"\input{{f{number + 1}}}" for number in range(60)}
    assert "limit" in check({**files, "a.tex": paper(GOOD + r"\input{f0}")}, "a.tex").errors[0].message


def test_a_part_of_a_quarto_book_is_read_within_it():
    files = {
        "book.qmd": f"${NORM}$\n\n{{{{< include _part.qmd >}}}}\n",
        "_part.qmd": "<!-- verify: given x in Real^n check -->\n$$\\norm{x}^2 = x^\\top x$$",
    }
    assert [outcome(files, path) for path in ("book.qmd", "_part.qmd", ".")] == ["refuted"] * 3


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"a.tex": paper("% verify: check\n\\[ 1 \\le 2 \\]", r"\input{m}")}, {"m.tex": r"\let\le\ge"}),
        (
            {"a.tex": paper("% verify: check\n\\[ 1 \\le 2 \\]", r"\usepackage{m}"), "m.sty": ""},
            {"m.sty": r"\let\le\ge"},
        ),
        ({"a.tex": CHAPTER}, {"main.tex": paper(r"\input{a}", NORM)}),
        ({"a.tex": CHAPTER, "main.tex": paper("")}, {"main.tex": paper(r"\input{a}", NORM)}),
    ],
)
def test_the_cache_notices_any_file_that_matters(before, change):
    assert check(before, "a.tex", cache=True).ok
    assert check({}, "a.tex", cache=True).claims[0].cached
    assert check(change, "a.tex", cache=True).claims[0].verdict == "refuted"


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_the_cache_keeps_no_text_and_is_the_owners_alone(monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(Path(".cache").resolve()))
    Path(".cache").mkdir(mode=0o755)
    files = {"a.tex": paper(f"Confidential prose. \\[ confidential \\]\n{GOOD}")}
    assert check(files, cache=True).files[0].text == check({}, cache=True).files[0].text == files["a.tex"]
    entries = [Path(".cache"), *Path(".cache").rglob("*")]
    assert not any(path.stat().st_mode & 0o077 for path in entries)
    assert not any(b"onfidential" in path.read_bytes() for path in entries if path.is_file())


def test_scan_reads_the_project_and_names_what_is_missing(folder):
    write({"main.tex": paper(r"\input{gone}\input{a}", r"\def\sq#1{(#1)^2}"), "a.tex": r"\[ \sq{a+b} = a^2+2ab+b^2 \]"})
    done = run_verify("scan", "main.tex", "a.tex", "--format", "json", "--jobs", 1, cwd=folder)
    report = json.loads(done.stdout)
    assert done.returncode == 0 and "gone.tex" in report["missing"][0]["message"]
    assert [(link["file"], link["status"]) for link in report["links"]] == [("a.tex", "holds")]


def test_scan_writes_into_a_chapter_what_holds_under_the_masters_macros(folder):
    chapter = b"Caf\xe9\n\\be \\sq{a+b} = a^2+2ab+b^2 \\ee\n"
    macros = r"\def\sq#1{(#1)^2}\def\be{\begin{equation}}\def\ee{\end{equation}}"
    write({"main.tex": paper(r"\input{a}", macros), "a.tex": chapter})
    assert run_verify("scan", "main.tex", "--write", "--jobs", 1, cwd=folder).returncode == 0
    assert Path("a.tex").read_bytes().startswith(b"Caf\xe9\n% verify: reset")
    assert outcome({}) == "proved"
