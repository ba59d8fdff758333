"""No command replaces an input, or a file that is not an earlier output."""

import errno
import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from verify.cli import main

CLAIM = "theorem good given x, y in Real assume x > 1 and y > 1 show x*y > 1\n"
POINTS = "0,0,a\n1,1,b\n"
CALLS = {
    "report.html": "report a.proof --jobs 1",
    "out/0001-good-line1.smt2": "check a.proof --jobs 1 --smtlib out",
    **{f"p.{kind}": f"separate a.csv --plot p.{kind}" for kind in ("png", "jpg", "svg", "pdf")},
}
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.proof").write_text(CLAIM)
    Path("a.csv").write_text(POINTS)
    Path("out").mkdir()


def run(call):
    return main(call.split())


@pytest.mark.parametrize("name", CALLS)
def test_only_an_unedited_output_is_replaced(name, capsys):
    path = Path(name)
    path.write_text("my own work")
    assert run(CALLS[name]) == 2 and path.read_text() == "my own work"
    assert f"{path}: verify did not write this file" in capsys.readouterr().err
    assert run(CALLS[name] + " --force") == 0
    assert run(CALLS[name]) == 0
    output = path.read_bytes()
    for edited in (output[:40] + b"mine" + output[40:], output + b"mine"):
        path.write_bytes(edited)
        assert run(CALLS[name]) == 2 and path.read_bytes() == edited


@pytest.mark.parametrize("kind", ["png", "jpg", "svg", "pdf"])
def test_a_sealed_picture_is_well_formed(kind):
    from PIL import Image

    assert run(CALLS[f"p.{kind}"]) == 0
    if kind == "svg":
        assert ElementTree.parse("p.svg").getroot().tag.endswith("svg")
    elif kind == "pdf":
        content = Path("p.pdf").read_bytes()
        word, offset, end = content.split()[-3:]
        assert (word, end) == (b"startxref", b"%%EOF") and content[int(offset) :].startswith(b"xref")
    else:
        with Image.open(f"p.{kind}") as checked, Image.open(f"p.{kind}") as picture:
            checked.verify()
            assert picture.getpixel((0, 0))[:3] == (255, 255, 255)


@pytest.mark.parametrize("how", ["same name", pytest.param("symlink", marks=posix), "hard link"])
@pytest.mark.parametrize(("call", "content"), [("report in.png -o {}", CLAIM), ("separate in.png --plot {}", POINTS)])
def test_an_input_is_never_replaced(call, content, how, capsys):
    Path("in.png").write_text(content)
    if how != "same name":
        (os.symlink if how == "symlink" else os.link)("in.png", "other.png")
    assert run(call.format("in.png" if how == "same name" else "other.png") + " --force") == 2
    assert Path("in.png").read_text() == content and "this is an input" in capsys.readouterr().err


@posix
def test_nor_is_a_file_that_an_input_uses():
    Path("b.proof").write_text("use a theorem t show 1 = 1")
    os.symlink("a.proof", "b.html")
    assert run("report b.proof -o b.html --force --jobs 1") == 2
    assert Path("a.proof").read_text() == CLAIM


def test_a_failed_write_leaves_the_last_report_whole(monkeypatch, capsys):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    assert run(CALLS["report.html"]) == 0
    before = Path("report.html").read_bytes(), sorted(os.listdir())
    Path("a.proof").write_text("theorem other show 1 = 1")
    monkeypatch.setattr(os, "fsync", disk_full)
    assert run(CALLS["report.html"]) == 2
    assert (Path("report.html").read_bytes(), sorted(os.listdir())) == before
    assert "report.html: No space left on device" in capsys.readouterr().err


@pytest.mark.parametrize("state", ["empty", "checked out with CRLF", "from 0.1.0"])
def test_what_holds_no_work_is_replaced(state):
    assert run(CALLS["report.html"]) == 0
    output = Path("report.html").read_bytes()
    old = b'<!DOCTYPE html>\n<html lang="en"><head></head><body class="verify page"><main></main></body></html>\n'
    Path("report.html").write_bytes({"empty": b"", "from 0.1.0": old}.get(state, output.replace(b"\n", b"\r\n")))
    assert run(CALLS["report.html"]) == 0
    assert Path("report.html").read_bytes() == output


@posix
def test_a_link_stays_a_link_and_a_mode_is_kept():
    Path("out/page.html").touch(0o640)
    os.symlink("out/page.html", "report.html")
    assert run(CALLS["report.html"]) == 0
    status = Path("out/page.html").stat()
    assert Path("report.html").is_symlink() and status.st_size and status.st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("notes", "text", "macros"),
    [
        ("n.qmd", "---\ninclude-in-header: m.html\n---\n<!-- verify: check -->\n\n$$\\q = 1$$\n", "m.html"),
        ("p.tex", "\\usepackage{m}\\begin{document}\n% verify: check\n\\[\\q = 1\\]\n\\end{document}", "m.sty"),
    ],
)
def test_a_file_that_supplies_macros_is_an_input(notes, text, macros, capsys):
    Path(notes).write_text(text)
    Path(macros).write_text(definition := r"\newcommand{\q}{1}")
    assert run(f"report {notes} --jobs 1 -o {macros} --force") == 2
    assert Path(macros).read_text() == definition and "this is an input" in capsys.readouterr().err
