import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell


@pytest.fixture
def cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell()
    shell.run_line_magic("load_ext", "verify")
    yield lambda text, line="": shell.run_cell_magic("verify", line, text)
    shell.restore_sys_module_state()


def test_a_cell_shows_the_reports_view_or_the_terminals(cell):
    shown = cell("# <script>alert(1)</script>\ntheorem t given x in Real show x^2 > 0")
    assert "<math" in shown._repr_html_() and "Counterexample" in shown._repr_html_()
    assert "<script" not in shown._repr_html_()
    assert "x = 0" in repr(shown)


def test_a_cell_uses_named_cells_and_files(cell, tmp_path):
    (tmp_path / "mine.proof").write_text("define one = 1")
    cell("use mine define two = one + one", "basics")
    assert cell("use basics theorem t show two = 2").results.ok


def test_a_wrong_option_gets_the_usage(cell):
    with pytest.raises(UsageError, match="Usage"):
        cell("theorem t show true", "--timeout soon")
