import subprocess
import sys
from dataclasses import replace

import pytest

import verify
from verify import prove
from verify.run.store import cache

LEMMA = "define small(x in Real) = x^2 <= 1\ntheorem lemma given x in Real assume small(x) show x <= 1\n"
MAIN = """use lemma
theorem uses given y in Real assume small(y) show y <= 2 proof have y <= 1 by lemma(y) qed
theorem wrong given v in Real^n show norm(v) > 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lemma.proof").write_text(LEMMA)
    (tmp_path / "main.proof").write_text(MAIN)
    return tmp_path


def check(**options):
    return verify.check("main.proof", jobs=0, **options)


def cached(results):
    return [claim.name for claim in results.claims if claim.cached]


def findings(results):
    return [replace(claim, seconds=0, cached=False) for claim in results.claims]


def entries(folder):
    return [path for path in (folder / "cache").rglob("*") if path.is_file()]


def test_a_second_run_says_the_same_from_the_cache():
    first, second = check(), check()
    assert (cached(first), cached(second)) == ([], ["lemma", "uses", "wrong"])
    assert findings(first) == findings(second)


def test_results_follow_their_lines(folder):
    check()
    (folder / "main.proof").write_text("# moved\n\n" + MAIN.replace(" show", "\n\tshow"))
    (folder / "lemma.proof").write_text("\n" + LEMMA)
    moved = check()
    assert cached(moved) == ["lemma", "uses", "wrong"]
    assert findings(moved) == findings(check(cache=False))


def test_a_changed_definition_is_checked_again_with_all_that_uses_it(folder):
    check()
    (folder / "lemma.proof").write_text(LEMMA.replace("x^2 <= 1", "x^2 <= 9"))
    results = check()
    assert cached(results) == ["wrong"]
    assert results["lemma"].verdict == "refuted" and not results["uses"].passes()


def test_a_cached_proof_falls_with_its_lemma(folder):
    check()
    (folder / "lemma.proof").write_text(LEMMA + "proof sorry qed")
    results = check()
    assert (results["uses"].cached, results["uses"].verdict) == (True, "unknown")


def test_a_new_file_that_takes_over_a_use_is_noticed(folder):
    (folder / "lemma.proof").unlink()
    (folder / "lemma.md").write_text(f"```proof\n{LEMMA}```\n")
    assert check()["lemma"].verdict == "proved"
    (folder / "lemma.proof").write_text(LEMMA.replace("show x <= 1", "show x <= 0"))
    assert check()["lemma"].verdict == "refuted"


def test_another_checker_has_its_own_entries(monkeypatch):
    check()
    monkeypatch.setattr(cache, "_checker_version", lambda: "other")
    assert cached(check()) == []


def test_what_the_watchdog_stopped_is_not_kept(monkeypatch):
    def stopped(prover, check, fuel, effort):
        fuel.was_stopped = True
        return prove.Attempt(False)

    with monkeypatch.context() as patch:
        patch.setattr(prove.Prover, "attempt", stopped)
        assert check()["lemma"].verdict == "unknown"
    assert "lemma" not in cached(again := check()) and again["lemma"].verdict == "proved"


def test_an_unknown_is_kept_for_its_limit_alone():
    assert check(timeout=1e-5)["lemma"].verdict == "unknown"
    assert "lemma" in cached(check(timeout=1e-5))
    assert check()["lemma"].verdict == "proved"


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: data.replace(b"refuted", b"proved")],
    ids=["cut", "empty", "altered"],
)
def test_a_damaged_entry_is_a_miss(folder, damage):
    first = check()
    for path in entries(folder):
        path.write_bytes(damage(path.read_bytes()))
    assert findings(check()) == findings(first)


def test_a_cache_that_cannot_be_written_is_no_error(folder):
    (folder / "cache").write_text("a file where the folder should be")
    assert check()["uses"].verdict == "proved"


def test_no_cache_leaves_nothing(folder):
    check(cache=False)
    assert entries(folder) == []


def test_axioms_are_refused_on_a_cached_run_too(folder):
    (folder / "main.proof").write_text("axiom a given x in Real show x = x")
    assert check().ok
    assert not check(allow_axioms=False).ok


def test_a_used_file_that_is_gone_is_an_error(folder):
    check()
    (folder / "lemma.proof").unlink()
    assert check().exit_status == 2


def test_a_cached_run_starts_no_worker_and_imports_no_solver():
    check()
    script = """
import subprocess, sys, verify
subprocess.Popen = None
print(len(verify.check('main.proof').claims), {'z3', 'sympy', 'hypothesis', 'numpy'} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "3 set()\n"
