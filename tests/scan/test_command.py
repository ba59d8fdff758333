"""`verify scan` as a user runs it, and what `--write` does to a file."""

import gc
import json
import re

import pytest

from tests.support import run_verify
from verify.cli import main
from verify.language.files.modules import Loader
from verify.scan import output
from verify.scan.annotating.writing import Insertion, inserted
from verify.scan.scanner import Scan
from verify.scan.trials import Trial

CHAPTER = r"""# 最小二乘

$$J = \|\bm X \bm w - \bm y\|^2$$

> $$
> \nabla_{\bm w} J = 2 \bm X^T (\bm X \bm w - \bm y)
> $$

$$(a + b)^2 = a^2 - 2ab + b^2$$

$$\int x = (1$$
"""


def test_leads_are_no_failure_and_write_changes_no_other_byte(tmp_path):
    path = tmp_path / "chapter.md"
    original = ("\ufeff" + CHAPTER.replace("\n", "\r\n")).encode()
    path.write_bytes(original)
    path.chmod(0o640)
    done = run_verify("scan", ".", "--write", "--format", "json", "--jobs", 1, cwd=tmp_path)
    report = json.loads(done.stdout)
    assert done.returncode == 0
    assert [(link["file"], link["line"], link["status"]) for link in report["links"]] == [
        ("chapter.md", 6, "holds"),
        ("chapter.md", 9, "suspect"),
    ]
    assert report["links"][1]["rank"] == 1 and report["links"][1]["evidence"] == "sign"
    assert "let J = norm(X*w - y)^2" in report["links"][0]["reading"]
    assert [error["line"] for error in report["unparsed"]] == [11]

    written = path.read_bytes()
    assert re.sub(rb"((> )?<!-- verify: .* -->\r\n)+>?\r\n", b"", written) == original
    assert path.stat().st_mode & 0o777 == 0o640 and [each.name for each in tmp_path.iterdir()] == ["chapter.md"]
    checked = json.loads(run_verify("check", path, "--format", "json", "--jobs", 1).stdout)
    assert [claim["verdict"] for claim in checked["claims"]] == ["proved", "refuted"] and not checked["errors"]

    again = run_verify("scan", path, "--write", "--jobs", 1)
    assert again.returncode == 0 and path.read_bytes() == written
    assert "1 holds, 1 suspect, 0 not checked" in again.stdout


def test_a_file_that_cannot_be_read_does_not_stop_the_others(tmp_path):
    (tmp_path / "a.tex").write_bytes(b"\0\xe9")
    (tmp_path / "b.md").write_text("$$x = 1$$")
    done = run_verify("scan", tmp_path / "a.tex", tmp_path)
    assert done.returncode == 2 and "not UTF-8" in done.stderr and "1 display formula in 1 file" in done.stdout


STATEMENTS = ("given α in Real", "check")
CELL = 'Text with "quotes" and \\n.\n$$α = α$$\n'


@pytest.mark.parametrize("source", [CELL, CELL.splitlines(keepends=True), [CELL]], ids=["string", "lines", "one"])
@pytest.mark.parametrize("indent", [None, 1])
def test_comments_go_into_a_notebooks_cell(source, indent):
    cells = [
        {"cell_type": "code", "source": ["1"]},
        {"metadata": {"source": 0}, "source": source, "cell_type": "markdown"},
    ]
    before = json.dumps({"metadata": {"cells": []}, "cells": cells}, indent=indent)
    after = inserted(before, "n.ipynb", [Insertion(2, 2, STATEMENTS)])
    comments = "<!-- verify: given α in Real -->\n<!-- verify: check -->\n\n"
    assert "".join(json.loads(after)["cells"][1]["source"]) == CELL.replace("$$α", comments + "$$α")
    same_start = next(n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
    assert after.endswith(before[same_start:])
    assert len(Loader().load_text(after, "n.ipynb").claims) == 1


def test_comments_in_tex_start_with_a_percent_sign():
    after = inserted("Text\n  \\[ α = α \\]", "n.tex", [Insertion(None, 2, STATEMENTS)])
    assert after == "Text\n  % verify: given α in Real\n  % verify: check\n  \\[ α = α \\]"


def test_an_mdx_page_gets_the_comments_of_mdx():
    assert inserted("$$a$$", "n.mdx", [Insertion(None, 1, ("check",))]) == "{/* verify: check */}\n\n$$a$$"


def test_the_surest_suspect_comes_first_in_text_and_for_github(tmp_path):
    text = "$$(a + b)^2 = a^2 + 2ab + b^2$$\n\n$$L = \\sum_{i=1}^n y_j$$\n\n$$(a + b)^2 = a^2 - 2ab + b^2$$\n"
    (tmp_path / "notes.md").write_text(text)
    lines = run_verify("scan", "notes.md", "--jobs", 1, cwd=tmp_path).stdout.splitlines()
    assert [line.split(": ")[:2] for line in lines if line.startswith("notes.md")] == [
        ["notes.md:5:3", "suspect"],
        ["notes.md:3:3", "suspect"],
        ["notes.md:1:3", "holds"],
    ]
    assert lines[1] == "    write: a^2 + 2ab + b^2"
    done = run_verify("scan", "notes.md", "--jobs", 1, "--format", "github", cwd=tmp_path)
    assert done.returncode == 0
    assert re.findall(r"^::warning file=notes.md,line=(\d)", done.stdout, re.M) == ["5", "3"]


def test_a_file_leaves_no_trial_or_tree_of_its_links_behind(tmp_path, monkeypatch, capsys):
    for name in ("a.md", "b.md"):
        (tmp_path / name).write_text(r"$$(a + b)^2 = a^2 + ab + b^2$$ $$c = \left($$")
    gc.unfreeze()  # frozen objects are not listed
    before = {id(each) for each in gc.get_objects() if type(each) in (Trial, Scan)}
    left = []
    monkeypatch.setattr(
        output, "text_of", lambda _: left.extend(each for each in gc.get_objects() if type(each) in (Trial, Scan)) or ()
    )
    assert main(["scan", str(tmp_path), "--jobs", "1", "--no-cache"]) == 0
    assert [each for each in left if id(each) not in before] == []


def scanned(tmp_path, capsys, name, text, *options):
    (tmp_path / name).write_text(text)
    assert main(["scan", str(tmp_path / name), "--jobs", "1", "--no-cache", *options]) == 0
    return capsys.readouterr()


def test_the_end_of_the_text_leads_back_to_the_suspects(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(output, "MOST_RECALLED", 1)
    wrong, right = "$$(a + b)^2 = a^2 - 2ab + b^2$$\n\n", "$$(c - d)^2 = c^2 - 2cd + d^2$$\n\n"
    text = wrong + right + "$$L = \\sum_{i=1}^n y_j$$"
    before, end = scanned(tmp_path, capsys, "notes.md", text).out.split("Look first at these suspects")
    assert "read as: given c, d in Real" in before
    assert "notes.md:1:3  it becomes an identity" in end and "… and 1 more" in end
    assert all("Look first" not in scanned(tmp_path, capsys, "notes.md", each).out for each in (wrong, right))


LEMMA = r"Let $a, b \in \mathbb{R}^d$ and $\eta > 0$. Then $$2 a^T b \le \|a\|^2 / \eta + \eta \|b\|^2 + \dots$$"


@pytest.mark.parametrize(
    ("name", "text", "mark"),
    [
        (
            "a.tex",
            f"\\begin{{lemma}}\n{LEMMA}\n\\end{{lemma}}\n\\begin{{proof}}$$a = b$$\\end{{proof}}",
            "% verify: theorem",
        ),
        ("a.qmd", f"::: {{#lem-young}}\n{LEMMA}\n:::\n", "<!-- verify: theorem -->"),
        ("a.md", LEMMA, None),
    ],
)
def test_write_says_that_it_wrote_nothing_and_how_to_check_a_theorem(tmp_path, capsys, name, text, mark):
    told = scanned(tmp_path, capsys, name, text, "--write").err
    assert (tmp_path / name).read_text() == text and "No file was changed" in told
    assert f"1 theorem with unchecked formulas. Put `{mark}`" in told if mark else "verify: theorem" not in told
