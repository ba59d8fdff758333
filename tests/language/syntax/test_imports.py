"""Imports are most of the time that a small file takes, so each case pins what must stay out."""

import subprocess
import sys

from tests.support import ROOT

LOAD = "from verify.language.files.modules import Loader\nassert not Loader().load_text({!r}).errors"


def imported(script, *prefixes):
    command = [sys.executable, "-c", f"{script}\nimport sys\nprint(*sys.modules)"]
    modules = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout.split()
    return [name for name in modules if name.startswith(prefixes)]


def test_a_proof_file_needs_no_parser_generator_and_no_reader_of_notes():
    script = LOAD.format("theorem t given x in Real^n show dot(x, x) >= 0")
    ours = ("documents.markdown", "documents.model", "documents.tex.machine", "language.latex")
    assert imported(script, "lark", "markdown_it", "z3", *(f"verify.{name}" for name in ours)) == []


def test_sizes_that_are_assumed_equal_need_no_solver():
    script = LOAD.format("theorem t given x in Real^n, y in Real^m assume m = n show dot(x, y) = dot(y, x)")
    assert imported(script, "z3") == []


def test_typed_claims_can_be_used_without_the_parser():
    script = "from verify.language.tree import claims, expressions, obligations, printing, substitute"
    assert imported(script, "verify.language.syntax") == []
