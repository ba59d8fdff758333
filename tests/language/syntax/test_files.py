import pytest

from tests.language.terms.reading import assert_error, load
from verify.documents import files
from verify.language.files.modules import Loader
from verify.language.tree.printing import show_claim

CLAIM = "theorem a\n  given x in Real # any\n  show x = x\n"
READ = ["theorem a\n  given x in Real\n  show x = x"]


def fenced(opening="```proof", closing="```", prefix=""):
    return "".join(f"{prefix}{line}\n" for line in [opening, *CLAIM.splitlines(), closing])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.proof", "\ufeff" + CLAIM),
        ("a.proof", CLAIM.replace("\n", "\r\n")),
        ("a.proof", CLAIM.replace("\n", "\r")),
        ("a.proof", CLAIM.replace(" ", "\t")),
        ("a.proof", CLAIM.replace(" ", "\u00a0")),
        ("a.proof", CLAIM.replace(" ", "\u3000")),
        ("a.proof", CLAIM.rstrip()),
        ("a.md", "# Title\n\ntheorem in prose\n\n" + fenced()),
        ("a.MD", "\ufeff" + fenced().replace("\n", "\r\n")),
        ("a.md", fenced("~~~proof", "~~~")),
        ("a.md", fenced("````  Proof title", "````")),
        ("a.md", "1. first\n\n" + fenced(prefix="   ")),
        ("a.md", "- first\n\n" + fenced(prefix="\t")),
        ("a.md", fenced(prefix="> > ")),
        ("a.md", fenced(prefix="> " * 30)),
        ("a.md", fenced(closing="")),
        ("a.md", "```python\nx = 1\n```\n" + fenced() + "````text\n```proof\nnot this\n```\n````\n"),
        ("a.md", "```proof\ntheorem a given x in Real\n```\nThen:\n```proof\nshow x = x\n```\n```proof\n```"),
    ],
)
def test_a_file_as_it_is_really_saved(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    module = Loader().load(tmp_path / name)
    assert not module.errors
    assert [show_claim(claim) for claim in module.claims] == READ


@pytest.mark.parametrize("prefix", ["", "  ", "\t", "> ", "  > "])
def test_positions_in_markdown_are_the_file_s_own(prefix):
    lines = ["```proof", "theorem a", "", "\tshow 1 = §zz", "```"]
    assert_error("# Notes\n\n- item\n\n" + "".join(f"{prefix}{line}\n" for line in lines), "`zz`", "a.md")


def test_names_in_any_script():
    (claim,) = load(
        "theorem 定理_1 given α, 权重, x\u0302, कि in ℝ, e\u0301 in ℕ show α*权重 = x\u0302 + कि + é"
    ).claims
    assert claim.name == "定理_1"


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (b"\x89PNG\r\n\x1a\n\0", 1),
        (CLAIM.encode("utf-16"), 1),
        (b"a\0b", 1),
        (b"#\ntheorem caf\xe9 show true", 2),
    ],
)
def test_a_file_that_is_not_text(tmp_path, content, line):
    (tmp_path / "a.proof").write_bytes(content)
    (error,) = Loader().load(tmp_path / "a.proof").errors
    assert "UTF-8" in error.message
    assert error.span.line == line


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.proof", b"# caf\xe9\ntheorem t show true # na\xefve"),
        ("a.md", b"Caf\xe9 $\xe9$\n\n<!-- verify: check -->\n$$1 = 1$$"),
        ("a.tex", b"Caf\xe9 % \xff\n% verify: check\n\\[ 1 = 1 % caf\xe9\n\\]"),
    ],
)
def test_a_stray_byte_in_prose_or_a_comment_does_no_harm(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    module = Loader().load(tmp_path / name)
    assert len(module.claims) == 1 and not module.errors


def test_a_stray_byte_in_a_checked_formula_is_an_error_there(tmp_path):
    (tmp_path / "a.tex").write_bytes(b"% verify: check\n\\[ 1 = 1 \\text{ \xb1 2} \\]")
    (error,) = Loader().load(tmp_path / "a.tex").errors
    assert "UTF-8" in error.message and (error.span.line, error.span.column) == (2, 17)


@pytest.mark.parametrize("name", ["missing.proof", "."])
def test_a_file_that_cannot_be_read(tmp_path, name):
    (error,) = Loader().load(tmp_path / name).errors
    assert "cannot be read" in error.message


def test_a_file_that_is_too_large(tmp_path):
    (tmp_path / "a.proof").write_text("#" * (files.MAX_FILE_BYTES + 1))
    (error,) = Loader().load(tmp_path / "a.proof").errors
    assert "10 MB" in error.message
