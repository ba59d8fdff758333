import os
import subprocess
import sys

import pytest

NOTES = """\
theorem good given x in Real show x + x = 2*x
theorem bad given x in Real show x > 0
theorem unfinished given x in Real show x = x proof sorry qed
axiom trusted given x in Real show x*1 = x
theorem resting given x in Real show x*1 = x proof have x*1 = x by trusted(x) qed
theorem broken show 2x = 1
"""


@pytest.fixture
def run_pytest(tmp_path):
    (tmp_path / "notes.proof").write_text(NOTES)

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "verify.pytest_plugin", "-rA", *arguments]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize("extra", [[], ["-p", "xdist.plugin", "-n", "2"]], ids=["alone", "xdist"])
def test_each_claim_is_a_test_with_the_checkers_own_text(run_pytest, extra):
    if extra:
        pytest.importorskip("xdist")
    output = run_pytest("--verify", *extra)
    assert "3 failed, 3 passed" in output and "PASSED notes.proof::good" in output
    assert "counterexample: x = 0" in output and "2*x" in output and "Traceback" not in output


def test_k_picks_claims_and_axioms_can_be_refused(run_pytest):
    assert "1 failed, 1 passed, 4 deselected" in run_pytest("--verify", "--verify-no-axioms", "-k", "good or resting")


def test_a_failure_in_a_used_file_fails_the_run(run_pytest, tmp_path):
    (tmp_path / "top.proof").write_text("use notes")
    assert "FAILED top.proof::(files used)" in run_pytest("--verify", "top.proof")


def test_without_the_option_nothing_is_collected_or_imported(run_pytest, tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test_light():\n"
        "    assert sorted(m for m in sys.modules if m.startswith('verify')) == ['verify', 'verify.pytest_plugin']\n"
    )
    assert " 1 passed in " in run_pytest()
