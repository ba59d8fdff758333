import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from verify.teach.notebook import CheckFailed


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "verify")
    yield shell
    shell.restore_sys_module_state()


@pytest.fixture
def cell(shell):
    return lambda text, line="": shell.run_cell_magic("verify", line, text)


def test_a_cell_shows_the_reports_view_or_the_terminals(cell):
    with pytest.raises(CheckFailed, match="1 failed") as failure:
        cell("# <script>alert(1)</script>\ntheorem t given x in Real show x^2 > 0")
    shown = failure.value.cell
    assert "<math" in shown._repr_html_() and "Counterexample" in shown._repr_html_()
    assert "<script" not in shown._repr_html_()
    assert "x = 0" in repr(shown)


def test_a_cell_uses_named_cells_and_files(cell, tmp_path):
    (tmp_path / "mine.proof").write_text("define one = 1")
    cell("use mine define two = one + one", "basics")
    assert cell("use basics theorem t show two = 2").results.ok


@pytest.mark.parametrize(
    ("text", "succeeds"),
    [("theorem t show 1 = 2", False), ("theorem t show", False), ("refute t show 1 = 2", True), ("define a = 1", True)],
)
def test_a_cell_fails_as_the_command_would_and_shows_no_traceback(shell, capsys, text, succeeds):
    assert shell.run_cell(f"%%verify\n{text}").success == succeeds
    assert "Traceback" not in capsys.readouterr().out


def test_a_wrong_option_gets_the_usage(cell):
    with pytest.raises(UsageError, match="Usage"):
        cell("theorem t show true", "--timeout soon")
