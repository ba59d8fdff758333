"""`--format latex`: the files that it writes, and what pdflatex makes of them."""

import re
import shutil
import subprocess
from math import dist
from pathlib import Path

import pytest

from tests.support import run_verify
from verify.commands.margins import papers_among
from verify.documents.source import SourceError
from verify.report.margin.package import OWN_LINE, package_files
from verify.run.checker import Checker
from verify.run.options import Options

PAPER = Path(__file__).with_name("paper")
needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs `pdflatex` and `pdftotext` on the PATH"
)
WORD = re.compile(r'<page|<word xMin="([\d.]+)" yMin="([\d.]+)" xMax="([\d.]+)" yMax="([\d.]+)">(.*?)</word>')
STATUSES = ("proved", "refuted", "holds", "suspect", "checked")
# In the order of the paper: the word of each mark, and a part of the row that it stands beside.
MARKS = [
    *[("proved", "(1)"), ("proved", "+2x"), ("proved", "(2)"), ("proved", "4ab"), ("refuted", "(4)")],
    *[("proved", "≤0"), ("proved", "=2a"), ("refuted", "=b−a"), ("proved", "+3a"), ("proved", "(a−b)(a+b)")],
    *[("refuted", "≥a"), ("proved", "a+a"), ("proved", "3a−a"), ("proved", "(7)"), ("refuted", "(8)")],
    *[("holds", "2u−u"), ("suspect", "+uv"), ("checked", "M=")],
]


def typeset(folder, *arguments, runs=2):
    """The words of the PDF, each with its page and its box. Also the log."""
    for _ in range(runs):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", *(arguments or ["main"])]
        log = subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=True).stdout
    newest = max(folder.glob("*.pdf"), key=lambda path: path.stat().st_mtime_ns)
    boxes = subprocess.run(["pdftotext", "-bbox", newest, "-"], capture_output=True, check=True).stdout.decode()
    words, page = [], 0
    for found in WORD.finditer(boxes):
        page += found[5] is None
        words += [(found[5], page, *(float(each) for each in found.groups()[:4]))] if found[5] else []
    return words, log.decode(errors="replace").replace("\n", "")


def marks_among(words):
    """Each with the words at its height. The key at the foot of the first page is none."""
    foot = max(word[5] for word in words if word[0] == "verify:") if any(word[0] == "verify:" for word in words) else 0
    marks = [word for word in words if word[0] in STATUSES and not (word[1] == 1 and abs(word[5] - foot) < 3)]
    return [
        (mark[0], "".join(word[0] for word in sorted(words, key=lambda word: word[2]) if is_beside(word, mark)))
        for mark in sorted(marks, key=lambda mark: (mark[1], mark[5]))
    ]


def is_beside(word, mark):
    return word[1] == mark[1] and abs(word[5] - mark[5]) < 2.5


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = shutil.copytree(PAPER, tmp_path_factory.mktemp("pdf") / "paper")
    done = run_verify("report", "main.tex", "--format", "latex", "--jobs", 1, cwd=folder)
    assert done.returncode == 1 and OWN_LINE in done.stdout
    return folder


@pytest.fixture(scope="module")
def printed(checked, tmp_path_factory):
    """The paper without the package, and with it."""
    folder = shutil.copytree(checked, tmp_path_factory.mktemp("pdf") / "paper")
    plain, _ = typeset(folder)
    edit(folder / "main.tex", "\\input{macros}\n", f"\\input{{macros}}\n{OWN_LINE}\n")
    return folder, plain, *typeset(folder)


@pytest.fixture
def folder(printed, tmp_path):
    return shutil.copytree(printed[0], tmp_path / "paper")


@needs_tex
def test_each_mark_stands_beside_its_own_row(printed):
    *_, words, log = printed
    marks = marks_among(words)
    assert [status for status, _ in marks] == [status for status, _ in MARKS]
    assert [(part, row) for (_, part), (_, row) in zip(MARKS, marks, strict=True) if part not in row] == []
    assert "verify-marks Warning" not in log


@needs_tex
def test_no_word_of_the_paper_moves(printed):
    _, plain, words, _ = printed
    moved = [old for old in plain if not any(old[:2] == new[:2] and dist(old[2:], new[2:]) < 0.05 for new in words)]
    assert len(plain) > 200 and not moved


@needs_tex
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("sections/chains.tex", "&= 4ab", "&= 5ab"),
        ("macros.tex", r"\left\|#1\right\|", "#1"),
        ("main.tex", r"\section{Norms}", "\\[ 1 = 2 \\]\n\\section{Norms}"),
    ],
)
def test_an_edit_leaves_no_mark_even_on_the_first_run(folder, file, old, new):
    edit(folder / file, old, new)
    words, log = typeset(folder, runs=1)
    assert not marks_among(words) and f"{file} has changed" in log and "changed" in [word[0] for word in words]


@needs_tex
def test_a_copy_of_the_main_file_does_not_get_its_marks(folder):
    (folder / "copy.tex").write_text((folder / "main.tex").read_text().replace(r"\le 2\norm", r"\ge 2\norm"))
    words, log = typeset(folder, "-recorder", "-jobname=main", "copy", runs=1)
    assert not marks_among(words) and "no copy.verdicts" in log


@needs_tex
def test_another_job_name_and_other_line_ends_as_on_overleaf(folder):
    for path in folder.rglob("*.tex"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(marks_among(typeset(folder, "-recorder", "-jobname=output", "main")[0])) == len(MARKS)


def write_marks(folder, text, files=()):
    for name, content in {"main.tex": text, **dict(files)}.items():
        (folder / name).write_text(content, encoding="utf-8")
    with Checker(Options(jobs=0, cache=False, explain=True, advice=False)) as checker:
        papers = papers_among([folder / "main.tex"], checker.loader.shelf)
        results = checker.check(checker.load([folder / "main.tex"]))
    for path, content in package_files(papers, results).items():
        path.write_bytes(content)
    return papers, results


def short_paper(body, options=""):
    preamble = f"\\documentclass[{options}]{{article}}\\usepackage{{amsmath}}\n{OWN_LINE}\n"
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"


@needs_tex
def test_each_column_has_the_margin_on_its_own_side(tmp_path):
    body = "% verify: check\n\\[ 1 = 1 \\]\n\\newpage\n\\input{é 2}"
    write_marks(tmp_path, short_paper(body, "twocolumn"), {"é 2.tex": "\ufeff% verify: check\n\\[ 1 = 2 \\]"})
    lefts = {word[0]: word[2] for word in typeset(tmp_path)[0] if word[5] < 300}
    assert lefts["proved"] < 72 and lefts["refuted"] > 530


@needs_tex
def test_a_row_with_more_marks_than_the_margin_holds_shows_its_worst(tmp_path):
    write_marks(tmp_path, short_paper("% verify: check\n\\[ " + "1 = " * 9 + "2 \\]", "twocolumn"))
    assert [status for status, _ in marks_among(typeset(tmp_path)[0])] == ["refuted"]


@needs_tex
def test_a_file_that_a_comment_uses_may_be_missing_but_not_changed(tmp_path):
    body = "% verify: use mine given a in Real assume big(a) check\n\\[ a > 0 \\]"
    write_marks(tmp_path, short_paper(body), {"mine.proof": "define big(x in Real) = x > 1"})
    edit(tmp_path / "mine.proof", "> 1", "> -1")
    assert "mine.proof has changed" in typeset(tmp_path, runs=1)[1]
    (tmp_path / "mine.proof").unlink()
    assert [status for status, _ in marks_among(typeset(tmp_path)[0])] == ["proved"]


@needs_tex
def test_a_display_that_verify_did_not_see_takes_no_mark_from_another(tmp_path):
    body = "\\newtoks\\kept \\csname kept\\endcsname={\\[ 1 = 2 \\]}\n% verify: check\n\\[ 1 = 1 \\] \\the\\kept"
    write_marks(tmp_path, short_paper(body))
    words, log = typeset(tmp_path)
    assert not marks_among(words) and "have no mark" in log


def test_the_verdicts_hold_nothing_that_the_author_wrote(checked):
    lines = (checked / "main.verdicts").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"%.*|source [\dA-F ]+ \./[\w/.]+|[a-z\d ,-]+", line)] == []


def test_a_file_that_changes_during_the_check_gets_no_marks(tmp_path):
    papers, results = write_marks(tmp_path, short_paper("% verify: check\n\\[ 1 = 1 \\]"))
    edit(tmp_path / "main.tex", "1 = 1", "1 = 2")
    with pytest.raises(SourceError, match="changed during the check"):
        package_files(papers, results)


@pytest.mark.parametrize(("command", "name"), [("check", "verify-marks.sty"), ("scan", "main.verdicts")])
def test_only_its_own_files_are_replaced(tmp_path, command, name):
    (tmp_path / "main.tex").write_text(short_paper("% verify: check\n\\[ 1 + 1 = 2 \\]"))
    arguments = command, "main.tex", "--format", "latex", "--jobs", 1
    assert run_verify(*arguments, cwd=tmp_path).returncode == 0
    assert ("proved" in (tmp_path / "main.verdicts").read_text()) == (command == "check")
    (tmp_path / name).write_text("% mine")
    assert run_verify(*arguments, cwd=tmp_path).returncode == 2 and (tmp_path / name).read_text() == "% mine"


def test_markdown_has_no_pdf(tmp_path):
    (tmp_path / "a.md").write_text("$$1 = 1$$")
    done = run_verify("report", "a.md", "--format", "latex", "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 2 and "needs a .tex file" in done.stderr
