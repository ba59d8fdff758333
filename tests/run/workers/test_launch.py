"""Python files that lie beside the notes are not run, however the checker is started."""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT

CLAIM = "theorem good given x, y in Real assume x > 1 and y > 1 show x*y > 1\n"
CALL = "import verify; assert verify.check('a.proof', cache=False, jobs=1).ok"
CELL = f"%load_ext verify\nassert get_ipython().run_cell_magic('verify', '', {CLAIM!r}).results.ok"
WAYS_IN = {
    "script": ["-P", "-c", "import sys, verify.cli; sys.exit(verify.cli.main())", "check", "a.proof", "--no-cache"],
    "module": ["-m", "verify", "check", "a.proof", "--no-cache"],
    "module, grading": ["-m", "verify", "grade", "sheet.txt", "a.proof"],
    "command": ["-c", CALL],
    "own script": ["test_mine.py"],
    "pytest": ["-m", "pytest", "test_mine.py"],
    "pytest plugin": ["-m", "pytest", "--verify", "--verify-no-cache", "a.proof"],
    "IPython": ["-m", "IPython", "--HistoryManager.enabled=False", "-c", CELL],
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_module_beside_the_notes_is_not_run(tmp_path, way):
    if way == "IPython":
        pytest.importorskip("IPython")
    # sympy looks for the last two, and does without them.
    for name in ("z3", "sympy", "mpmath", "gmpy2", "flint"):
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w')")
    (tmp_path / "a.proof").write_text(CLAIM + "theorem r given x in Real assume x > 0 show 1/x + 1/(x + 1) > 0")
    (tmp_path / "sheet.txt").write_text(f"# grade: small steps\n{CLAIM} proof sorry qed")
    (tmp_path / "test_mine.py").write_text(f"def test_it(): {CALL}\nif __name__ == '__main__': test_it()")
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "IPYTHONDIR": str(tmp_path / ".ipython")}
    done = subprocess.run([sys.executable, *WAYS_IN[way]], cwd=tmp_path, env=environment, capture_output=True)
    assert [path.name for path in tmp_path.glob("*.ran")] == []
    assert done.returncode == 0, done.stdout + done.stderr
