import pytest

pytest.register_assert_rewrite("tests.language.latex.notes", "tests.documents.papers")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, with nothing of other tests above it."""
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path
