"""docs/theories.md, carried out on a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

from tests.support import ROOT


def test_a_new_folder_is_all_that_a_new_function_takes(tmp_path):
    for name in ("verify", "tests", "proofs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    folder = tmp_path / "verify" / "theories" / "softsign"
    folder.mkdir()
    (folder / "__init__.py").touch()
    page = (ROOT / "docs" / "theories.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"(?ms)^```\w+ (\S+)\n(.*?)^```", page):
        is_a_test = name == "claims.proof"
        (tmp_path / "tests/theories/claims/softsign.proof" if is_a_test else folder / name).write_text(text, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "--import-mode=importlib", "tests/theories", "-k", "softsign"]
    run = subprocess.run(
        command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert run.returncode == 0 and "14 passed" in run.stdout, run.stdout
