"""Python cannot keep a name private, so these tests keep the rest of the package to the kernel's front door."""

import ast
import subprocess
import sys

from tests.support import ROOT

PACKAGE = ROOT / "verify"
KERNEL = sorted((PACKAGE / "kernel").glob("*.py"))
TERM_FIELDS = {"op", "sort", "args", "numbers", "bound", "limits", "free", "height", "switched", "square"}


def nodes(paths, word="verify.kernel"):
    """The syntax of those files that have the word."""
    texts = {path: text for path in paths if word in (text := path.read_text(encoding="utf-8"))}
    return [(path, node) for path, text in texts.items() for node in ast.walk(ast.parse(text))]


def imports_from_kernel(path):
    found = [node for _, node in nodes([path]) if isinstance(node, ast.ImportFrom)]
    return {alias.name for node in found if (node.module or "").startswith("verify.kernel") for alias in node.names}


def test_nothing_outside_makes_or_edits_a_term_or_theorem():
    users = {
        path: names for path in PACKAGE.rglob("*.py") if path not in KERNEL and (names := imports_from_kernel(path))
    }
    assert users
    for path, names in users.items():
        assert not {name for name in names if name == "node" or name.startswith("_")}, path
    for path, node in nodes(users):
        if isinstance(node, ast.Attribute):
            owner = getattr(node.value, "id", "self")
            assert not (owner in users[path] and node.attr.startswith(("_", "node"))), (path, node.lineno)
            assert node.attr != "__setattr__", (path, node.lineno)
            is_edit = isinstance(node.ctx, ast.Store) and node.attr in TERM_FIELDS and owner != "self"
            assert not is_edit, (path, node.lineno)


def test_no_check_is_an_assert():
    sources = list(PACKAGE.rglob("*.py"))
    assert not [path for path, node in nodes(sources, "assert") if isinstance(node, ast.Assert)]
    assert not nodes(sources, "__debug__")


def test_a_near_miss_is_rejected_under_python_O():
    script = """
from tests.kernel import test_rules, test_theorem
for name, misuse in (test_rules.NEAR_MISSES | test_theorem.NEAR_MISSES).items():
    try:
        misuse()
        print("accepted:", name)
    except test_rules.Rejected:
        pass
print(__debug__)
"""
    run = subprocess.run([sys.executable, "-O", "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert (run.stdout, run.stderr) == ("False\n", "")
