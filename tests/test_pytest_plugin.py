import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT
from verify.cli import main

NOTES = """\
theorem good given x in Real show x + x = 2*x
theorem bad given x in Real show x > 0
theorem unfinished given x in Real show x = x proof sorry qed
axiom trusted given x in Real show x*1 = x
theorem resting given x in Real show x*1 = x proof have x*1 = x by trusted(x) qed
theorem broken show 2x = 1
"""


@pytest.fixture
def run_pytest(tmp_path, tmp_path_factory):
    (tmp_path / "notes.proof").write_text(NOTES)
    site = tmp_path_factory.mktemp("site")  # as the wheel lays it out
    shutil.copy(ROOT / "verify" / "pytest_plugin.py", site / "pytest_verify_proofs.py")

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "pytest_verify_proofs", "-rA", *arguments]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": f"{site}{os.pathsep}{ROOT}"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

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
        "import sys\ndef test_light():\n    assert sorted(m for m in sys.modules if m.startswith('verify')) == []\n"
    )
    assert " 1 passed in " in run_pytest()


def test_a_check_may_use_an_earlier_one_as_it_does_for_the_command(run_pytest, tmp_path):
    (tmp_path / "a.md").write_text(
        "```proof\naxiom growth given k in Nat show 2^k >= k*k*k - 500\n```\n"
        "<!-- verify: given k in Nat check first by growth(k) -->\n$$2^k \\ge k^3 - 500$$\n"
        "<!-- verify: check second -->\n$$2^k + 1000 \\ge k^3$$\n"
    )
    assert "1 passed" in run_pytest("--verify", "--verify-timeout", "3", "a.md::second")


def test_a_chapter_is_one_test_whether_it_is_met_alone_or_through_its_master(run_pytest, tmp_path):
    (tmp_path / "notes.proof").unlink()
    (tmp_path / "book.tex").write_text(r"\def\K{3}\begin{document}\input{chapter}\end{document}")
    (tmp_path / "chapter.tex").write_text("% verify: check two\n\\[ 1 + 1 = \\K \\]")
    (tmp_path / "broken.ipynb").write_text("{")
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages" / "a.proof").write_text(NOTES)
    for paths, name in [([], "chapter.tex::two"), (["book.tex"], "book.tex::chapter.tex:two")]:
        output = run_pytest("--verify", *paths)
        assert f"FAILED {name}" in output and "refuted" in output and " 1 failed in " in output


@pytest.mark.parametrize("folder", [".", "deep/down"])
def test_a_project_keeps_its_own_option(run_pytest, tmp_path, folder):
    (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / folder / "conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--verify')")
    (tmp_path / folder / "test_own.py").write_text("def test_own(): pass")
    assert " 1 passed in " in run_pytest(*["--verify=mine"] * (folder == "."))
    assert "PASSED notes.proof::good" in run_pytest("--verify-proofs", "-k", "good")


def test_a_project_keeps_its_own_module(run_pytest, tmp_path):
    (tmp_path / "verify.py").write_text("MINE = True")
    (tmp_path / "test_own.py").write_text("import verify\ndef test_own(): assert verify.MINE")
    assert " 1 passed in " in run_pytest()
    output = run_pytest("--verify")
    assert "rename it" in output and "Traceback" not in output


@pytest.mark.parametrize("extra", [[], ["-p", "xdist.plugin", "-n", "2"]], ids=["alone", "xdist"])
def test_a_module_beside_the_tests_is_not_replaced_in_silence(run_pytest, tmp_path, extra):
    if extra:
        pytest.importorskip("xdist")
    (tests := tmp_path / "tests").mkdir()
    (tests / "verify.py").write_text("MINE = True")
    (tests / "test_own.py").write_text("import verify\ndef test_own(): assert verify.MINE")
    output = run_pytest("--verify-proofs", "tests", *extra)
    assert f"in place of {tests / 'verify.py'}: rename it" in output and "AttributeError" not in output


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.parametrize(("link", "passes"), [("gone.md", True), ("gone.proof", False)])
def test_a_dangling_link_counts_as_it_does_for_check(run_pytest, tmp_path, link, passes):
    (tmp_path / "notes.proof").write_text("theorem good show 1 = 1")
    (tmp_path / link).symlink_to("nowhere")
    assert (main(["check", str(tmp_path), "--jobs", "1"]) == 0) == passes
    assert ("= 1 passed in" if passes else "= 1 failed, 1 passed in") in run_pytest("--verify")
