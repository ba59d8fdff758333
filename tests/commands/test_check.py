"""`verify check`, as a user calls it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import run_verify
from verify.cli import main
from verify.documents.source import Span
from verify.run import files, second_opinion
from verify.run.results import ClaimResult, FileResult, Results, StepResult
from verify.run.workers.pool import Pool

GOOD = "theorem good given x, y in Real assume x > 1 and y > 1 show x*y > 1\n"
BAD = "theorem bad given α in Real show α > 0\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"good.proof": GOOD, "bad.proof": BAD, "empty.md": "# Notes"}.items():
        Path(name).write_text(text, encoding="utf-8")


def status(*arguments):
    try:
        return main(list(arguments))
    except SystemExit as stop:
        return stop.code


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("check good.proof", 0),
        ("check good.proof --timeout 10 empty.md", 0),
        ("check bad.proof", 1),
        ("check empty.md", 1),
        ("check missing.proof", 2),
        ("check", 2),
        ("check good.proof --timeout 0", 2),
        ("check good.proof --timeout nan", 2),
        ("check good.proof --jobs 0", 2),
        ("check good.proof --smtlib bad.proof", 2),
        ("chek", 2),
        ("", 2),
        ("--version", 0),
    ],
)
def test_exit_status(arguments, expected):
    assert status(*arguments.split()) == expected


@pytest.mark.parametrize(("word", "meant"), [("good.proof", "verify check good.proof"), ("chek", "check")])
def test_a_missing_or_misspelt_command_is_named(word, meant, capsys):
    assert status(word) == 2
    assert f"did you mean `{meant}`?" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("path", "fix"), [("good", "`good.proof`?"), ("god.proof", "`good.proof`?"), ("a/b", "the path")]
)
def test_a_missing_file_is_told_the_nearest_one(path, fix, capsys):
    assert status("check", path) == 2
    assert fix in capsys.readouterr().out


def test_notes_without_comments_are_sent_to_scan(capsys):
    Path("plain.md").write_text("$$a = b$$")
    assert status("check", "plain.md") == 1
    hints = capsys.readouterr().out
    assert "`verify scan`" in hints and "`verify: theorem`" in hints


def test_a_used_file_is_checked_once_and_its_failure_counts(capsys):
    Path("top.proof").write_text("use bad\n" + GOOD)
    assert status("check", "top.proof", "./top.proof", "--format", "json") == 1
    assert [claim["name"] for claim in json.loads(capsys.readouterr().out)["claims"]] == ["bad", "good"]


def test_a_folder_leaves_out_what_is_hidden_or_installed():
    for name in ("deep/er/NOTES.MD", ".git/a.proof", "env/pyvenv.cfg", "env/lib/a.proof", "deep/data.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    assert [path.as_posix() for path in files.expand(["."])] == [
        "bad.proof",
        "empty.md",
        "good.proof",
        "deep/er/NOTES.MD",
    ]


def test_the_library_leaves_out_its_exercises(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "library_root", lambda: tmp_path)
    Path("exercises").mkdir()
    Path("exercises/sheet.proof").touch()
    assert [path.name for path in files.library_files()] == ["bad.proof", "empty.md", "good.proof"]


def test_a_console_without_unicode_gets_escapes():
    done = run_verify("check", "bad.proof", env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "") and r"\u03b1 = 0" in done.stdout


def test_a_closed_pipe_gives_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "verify", "check", "empty.md"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_queries_are_written_and_cvc5_confirms_them(capsys):
    pytest.importorskip("cvc5")
    assert status("check", "good.proof", "--smtlib", "out", "--second-opinion", "--format", "json") == 0
    opinion = json.loads(capsys.readouterr().out)["second_opinion"]
    scripts = [path.read_text() for path in Path("out").glob("*-good-line1.smt2")]
    assert opinion["queries"] == opinion["confirmed"] == len(scripts) > 0
    assert all(script.startswith("; good.proof:1") and "(check-sat)" in script for script in scripts)


def test_a_satisfiable_query_fails_the_run():
    pytest.importorskip("cvc5")
    span = Span("f", 1, 1, 1, 1)
    script = "(declare-const x Real)(assert (> x 0.0))"
    step = StepResult("claim", span, "", "proved", queries=(script, "(nonsense"))
    claims = (FileResult("f", "", (ClaimResult("t", "theorem", span, "proved", steps=(step,)),)),)
    opinion = second_opinion.ask_cvc5(Results(claims).claims, Pool(0), 10)
    assert (opinion.confirmed, opinion.disputed, len(opinion.problems)) == (0, (("t", span),), 1)
    assert Results(claims, opinion=opinion).exit_status == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_watch_checks_again_when_a_used_file_is_saved():
    Path("top.proof").write_text("use bad\n")
    with subprocess.Popen(
        [sys.executable, "-m", "verify", "check", "top.proof", "--watch", "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), signal.alarm(120)),
    ) as process:
        first = json.loads(process.stdout.readline())
        Path("draft").write_text(GOOD)
        Path("draft").replace("bad.proof")
        second = json.loads(process.stdout.readline())
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130 and b"Traceback" not in process.stderr.read()
    assert [report["claims"][0]["verdict"] for report in (first, second)] == ["refuted", "proved"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize(
    ("call", "expected", "said"),
    [
        ("check good.proof >&-", 0, ""),
        ("check bad.proof <&- >&- 2>&-", 1, ""),
        ("--version >&-", 0, ""),
        ("check good.proof >/dev/full", 2, "verify: No space left on device\n"),
    ],
)
def test_an_output_that_is_closed_or_full_gives_no_traceback(call, expected, said):
    done = subprocess.run(["sh", "-c", f'"$0" -m verify {call}', sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (expected, said)


def test_the_course_says_the_name_that_was_typed(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["verify-proofs.exe", "course"])
    assert main() == 0
    assert "  verify-proofs check 1_numbers.proof" in capsys.readouterr().out
