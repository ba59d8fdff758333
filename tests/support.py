"""Helpers that the tests share."""

import os
import re
import shlex
import subprocess
import sys
import zlib
from pathlib import Path
from textwrap import dedent

from verify.cli import main
from verify.fuel import Fuel
from verify.run.checker import Checker
from verify.run.options import DEFAULT_TIMEOUT, Options

ROOT = Path(__file__).parent.parent
CORPUS = ROOT / "tests" / "corpus"
BLOCK = re.compile(r"(?P<prose>.*?)```(?P<language>\w+)\n(?P<body>.*?)```\n", re.S)


def is_sampled(name, one_in):
    """For a run that is too long for CI. It goes by the name, so a new claim changes the lot of no other."""
    return bool(os.environ.get("VERIFY_TEST_ALL")) or zlib.crc32(name.encode()) % one_in == 0


def default_fuel():
    return Fuel(DEFAULT_TIMEOUT)


def check_text(source, name="test.proof", **options):
    """The Results of `source`, checked in this process with no cache. `results["name"]` is one claim's."""
    with Checker(Options(**{"jobs": 0, "cache": False, "advice": False, **options})) as checker:
        return checker.check(checker.load_text(dedent(source), name))


def verdicts(source, **options):
    """Each claim's verdict by name. The source must have no errors."""
    results = check_text(source, **options)
    assert not results.errors
    return {claim.name: claim.verdict for claim in results.claims}


def run_verify(*arguments, cwd=None, env=None):
    """Runs the command as a user does, in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "verify", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def follow(page, capsys):
    """Saves or edits each file as a page of the manual does, and compares each command's output, where a line `...`
    stands for any lines. Gives the exit statuses."""
    statuses = []
    for prose, language, body in BLOCK.findall(page):
        if language == "console":
            command, _, shown = body.partition("\n")
            statuses.append(main([*shlex.split(command)[2:], "--jobs", "1"]))
            printed = capsys.readouterr().out
            pattern = r"(?:.*\n)*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
            assert re.fullmatch(pattern, printed), f"{command} printed:\n{printed}"
        elif names := re.findall(r"`([\w/]+\.(?:proof|md))`" if language != "diff" else r"`([\w/]+\.\w+)`", prose):
            file = Path(names[-1])
            file.write_text(_edited(file.read_text("utf-8"), body) if language == "diff" else body, encoding="utf-8")
    return statuses


def _edited(text, diff):
    for hunk in diff.split("@@\n"):
        old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-")
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text
