"""Helpers that the tests share."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from verify.run.checker import Checker
from verify.run.options import Options

ROOT = Path(__file__).parent.parent
CORPUS = ROOT / "tests" / "corpus"


def check_text(source, name="test.proof", **options):
    """The Results of `source`, checked in this process with no cache. `results["name"]` is one claim's."""
    with Checker(Options(**{"jobs": 0, "cache": False, "advice": False, **options})) as checker:
        return checker.check_text(dedent(source), name)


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
