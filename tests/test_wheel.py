import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT


def test_a_built_wheel_carries_the_library_and_finds_it(tmp_path):
    pytest.importorskip("build")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(command, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("verify_proofs-*.whl")
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)

    library = [path.relative_to(ROOT) for path in (ROOT / "proofs").rglob("*") if path.suffix in (".proof", ".md")]
    assert library
    assert [path for path in library if not (site / "verify" / path).is_file()] == []

    scripts = next(site.glob("*.dist-info/entry_points.txt")).read_text().splitlines()
    assert {"verify = verify.cli:main", "verify-proofs = verify.cli:main"} <= set(scripts)

    assert "verify = pytest_verify_proofs" in scripts and (site / "pytest_verify_proofs.py").is_file()
    assert (site / "verify" / "documents" / "tex" / "provided.sty").is_file()
    assert (site / "verify" / "language" / "syntax" / "tables" / "note.json").is_file()

    (site / "mine.proof").write_text("theorem t given x in Real show x + x = 2*x")
    script = """
import verify, verify.run.files
print(verify.run.files.library_files()[0], verify.check('mine.proof').ok)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=site, capture_output=True, text=True)
    assert done.stdout.startswith(str(site.resolve() / "verify" / "proofs")), done.stderr
    assert done.stdout.endswith(" True\n")
