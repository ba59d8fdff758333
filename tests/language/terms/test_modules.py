import pytest

from tests.language.terms.reading import assert_error
from verify.language.files.modules import Loader
from verify.language.terms import locate


@pytest.fixture
def write(tmp_path):
    def write_files(**texts):
        """Writes `.proof` files and loads the last."""
        for name, text in texts.items():
            (path := tmp_path / f"{name}.proof").write_text(text)
        return Loader().load(path)

    return write_files


def test_use_is_transitive_and_a_diamond_is_read_once(write):
    top = write(
        root="define one = 1 theorem fact show true",
        left="use root",
        right="use root",
        top="use left use right theorem t show one = 1 proof have true by fact qed",
    )
    assert not top.errors
    left, right = top.uses
    assert left.uses == right.uses


def test_a_file_s_own_name_hides_an_imported_one(write):
    top = write(other="define c = 1", top="use other define c = [1] theorem t show c = [1]")
    assert top.claims[0].conclusion.args[0].definition is top.definitions[0]


def test_a_name_from_two_files_is_an_error_only_where_it_is_used(write):
    top = write(a="define c = 1", b="define c = 2", top="use a use b theorem s show true theorem t show c = 1")
    assert [claim.name for claim in top.claims] == ["s"]
    assert "comes from both" in top.errors[0].message


def test_a_cycle_of_uses(write):
    top = write(a="use top theorem s show true", top="use a theorem t show true")
    assert "top.proof uses a.proof uses top.proof" in top.uses[0].errors[0].message
    assert len(top.claims) == len(top.uses[0].claims) == 1


def test_a_file_that_uses_itself(write):
    assert "cycle" in write(top="use top").errors[0].message


def test_a_neighbour_comes_before_the_library(tmp_path, monkeypatch):
    (library := tmp_path / "library" / "svm").mkdir(parents=True)
    monkeypatch.setattr(locate, "library_root", lambda: library.parent)
    (library / "margin.MD").write_text("")
    assert locate.resolve_use("svm.margin", tmp_path / "a.proof") == library / "margin.MD"
    (tmp_path / "svm").mkdir()
    (tmp_path / "svm" / "margin.proof").write_text("")
    assert locate.resolve_use("svm.margin", tmp_path / "a.proof") == tmp_path / "svm" / "margin.proof"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("use §no.such_file", "`no/such_file.proof`"),
        ("use §notes.md", "leave out the suffix"),
        ("define f(x in Real) = §f(x) + 1", "recursive"),
        ("define f(x in Real) = §g(x) define g(x in Real) = x", "further down"),
        ("theorem a show true\ntheorem §a show false", "first on line 1"),
        ("define a = 1\ndefine §a = 2", "repeated"),
        ("theorem a show true proof have true by §b qed theorem b show true", "further down"),
    ],
)
def test_errors(text, words):
    assert_error(text, words)


@pytest.mark.parametrize(
    "text",
    [
        "theorem a show 1 = theorem b show true proof have true by a qed",
        "theorem a show zz theorem b show true proof have true by a qed",
        "define exp(x in Real) = ( theorem b show exp(0) = 1",
    ],
)
def test_what_had_an_error_cannot_be_used(text):
    module = Loader().load_text(text)
    assert not module.claims
    assert "since it has an error" in module.errors[1].message


@pytest.mark.parametrize(("written", "meant"), [("inequalites", "inequalities"), ("margin", "svm.margin")])
def test_a_misspelt_use_is_told_the_nearest_file(written, meant):
    assert_error(f"use §{written}", f"did you mean `{meant}`?")


@pytest.mark.parametrize(
    ("text", "file"),
    [("show true proof have true by §cauchy_schwarz qed", "inequalities"), ("show §margin(1) > 0", "svm.margin")],
)
def test_a_name_from_the_library_is_told_its_file(text, file):
    assert_error(f"theorem a {text}", f"`use {file}`")
