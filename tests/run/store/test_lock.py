"""`verify.lock` spares the search, and is trusted for nothing."""

import json
import subprocess

import pytest

import verify
from tests.support import run_verify
from verify.language.terms.locate import library_root
from verify.prove.certificates import recording
from verify.run import dispatch

PROOF = """
theorem half given u, v in Real^n, t in Real
  assume small: 0 < t < 1
  show t*dot(u, v) <= (norm(u)^2 + norm(v)^2)/2
proof
  have dot(u, v) <= (norm(u)^2 + norm(v)^2)/2
  have (1 - t)*(norm(u)^2 + norm(v)^2) >= 0 by small
qed
"""
ORDER = "theorem order given x, y in Real assume x < y show x < y + 1\n"
NOTES = "<!-- verify: given x in Real -->\n\n<!-- verify: check -->\n$$x^2 + 1 \\ge 2x$$\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(tmp_path / ".cache"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.proof").write_text(PROOF + ORDER)
    return tmp_path


@pytest.fixture
def lock(folder):
    assert check(record=True).ok
    return folder / "verify.lock"


def check(path="a.proof", **options):
    return verify.check(path, **{"jobs": 0, "cache": False, **options})


def searched(results):
    return [
        step.line
        for claim in results.claims
        for step in claim.steps
        if not step.replayed and step.method != "normal form"
    ]


def entries(lock):
    rows = [line.split("\t") for line in lock.read_text().splitlines() if "\t" in line]
    return {tuple(json.loads(key)): text for key, text in rows}


def test_a_recorded_proof_is_replayed_under_any_limit(lock):
    assert not check(search=True, timeout=1e-4).ok
    assert (results := check(timeout=1e-4)).ok and searched(results) == []
    assert searched(check(search=True)) == [7, 8, 9]


def test_nothing_is_written_unasked(folder):
    check()
    assert [path.name for path in folder.iterdir()] == ["a.proof"]


def test_it_is_the_same_from_run_to_run(lock):
    first = lock.read_bytes()
    for seed, arguments in enumerate([(), ("--search", "--jobs", 2), ("--search", "--verbose")]):
        assert run_verify("check", ".", "--record", *arguments, env={"PYTHONHASHSEED": str(seed)}).returncode == 0
        assert lock.read_bytes() == first


def test_a_linear_step_is_replayed_without_z3(folder):
    cases = "theorem t given x, y in Real assume x != y assume x < y or y < x - 1 show abs(x - y) > 0 or x < y"
    (folder / "a.proof").write_text(cases.replace("abs(x - y) > 0", "(if x < y then 0 else x - y) > 1"))
    assert check(record=True).ok and '"decide"' not in (folder / "verify.lock").read_text()


def test_a_nonlinear_query_is_still_written_out(lock, folder):
    assert run_verify("check", "a.proof", "--no-cache", "--smtlib", "queries").returncode == 0
    assert any("(* c" in path.read_text() for path in (folder / "queries").iterdir())


def test_recording_one_file_keeps_the_others_and_drops_what_is_gone(lock, folder):
    (folder / "more").mkdir()
    (folder / "more/b.proof").write_text(ORDER)
    check("more/b.proof", record=True)
    assert list(entries(lock)) == [("a.proof", "half"), ("a.proof", "order"), ("more/b.proof", "order")]
    (folder / "a.proof").write_text(PROOF)
    (folder / "more/b.proof").unlink()
    check(record=True)
    assert list(entries(lock)) == [("a.proof", "half")]


def test_a_claim_that_fails_keeps_its_entry(lock):
    before = lock.read_bytes()
    assert not check(record=True, search=True, timeout=1e-4).ok and lock.read_bytes() == before


def test_the_command_says_what_it_recorded(lock, folder):
    (folder / "a.proof").write_text(PROOF + ORDER.replace("+ 1", "+ 2"))
    assert run_verify("check", ".", "--record").stderr == f"{lock} has the certificates of 2 claims (1 changed)\n"


def test_a_used_file_elsewhere_gets_no_lock(folder, monkeypatch):
    (work := folder / "work").mkdir()
    (work / "a.proof").symlink_to(folder / "a.proof")
    (work / "main.proof").write_text("use a " + ORDER.replace("order", "mine"))
    monkeypatch.chdir(work)
    assert check("main.proof", record=True).ok and list(folder.rglob("verify.lock")) == [work / "verify.lock"]


def test_a_certificate_that_never_ends_is_a_miss(folder, monkeypatch):
    (folder / "a.proof").write_text(
        "theorem t given x, y in Real assume x < y show x < y + 2 proof calc x < y < y + 2 qed"
    )
    assert check(record=True).ok
    with monkeypatch.context() as patch:
        patch.setattr(recording, "STEPS_FOR_A_LINE", 10**12)
        assert check().ok
    monkeypatch.setattr(dispatch, "JUDGE", "tests.run.faulty_judges:replay_hangs")
    assert (results := check(jobs=1)).ok and results["t"].disturbed


def test_a_claim_with_an_error_keeps_its_entry(lock, folder):
    before = entries(lock)
    (folder / "a.proof").write_text(PROOF.replace("show", "show +)") + ORDER)
    assert check(record=True).exit_status == 2 and entries(lock) == before


def test_git_merges_changes_to_neighbouring_claims(lock, folder):
    versions = {"base": lock.read_bytes()}
    for side, text in (("ours", PROOF.replace("1 - t", "2 - 2*t") + ORDER), ("theirs", PROOF + ORDER[:-2] + "2")):
        (folder / "a.proof").write_text(
            text.replace("/2\n  have", "/2 + 0\n  have").replace("0 < t <", "0 <= t <=", side == "ours")
        )
        lock.write_bytes(versions["base"])
        check(record=True, search=True)
        versions[side] = lock.read_bytes()
    assert len(set(versions.values())) == 3
    for side, data in versions.items():
        (folder / side).write_bytes(data)
    assert subprocess.run(["git", "merge-file", "ours", "base", "theirs"]).returncode == 0


def test_a_check_keeps_its_entry_when_its_line_moves(folder):
    (folder / "notes.md").write_text(NOTES)
    check("notes.md", record=True)
    (folder / "notes.md").write_text("# Title\n\n" + NOTES)
    assert searched(check("notes.md")) == []


def test_it_is_found_from_another_folder(lock, folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert searched(check(folder / "a.proof")) == []


def test_the_librarys_lock_is_left_alone(folder):
    shipped = library_root() / "verify.lock"
    before = shipped.stat().st_mtime_ns
    (folder / "a.proof").write_text("use inequalities\n" + ORDER)
    assert searched(check(record=True)) == [2]
    assert list(entries(folder / "verify.lock")) == [("a.proof", "order")] and shipped.stat().st_mtime_ns == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: bytes(range(256)) * 9,
        lambda data: data.replace(b'"steps":[', b'"steps":[[0],'),
        lambda data: data.replace(b'"lines":[', b'"lines":[0,'),
        lambda data: data.replace(b'"lines":', b'"lines":' + b"[" * 100_000),
        lambda data: data.replace(b'"example":[', b'"example":[[7,[[1e999,0]]],'),
        lambda data: data.replace(b"gt", b"ge"),
        lambda data: data.replace(b"\t{", b"\t[{"),
        lambda data: b"<<<<<<< ours\n" + data + b"=======\n" + data + b">>>>>>> theirs\n",
    ],
)
def test_a_damaged_lock_is_a_miss(lock, damage):
    lock.write_bytes(damage(lock.read_bytes()))
    assert (results := check()).ok and not any(claim.disturbed for claim in results.claims)


def test_a_lock_as_windows_saves_it_is_no_miss(lock):
    lock.write_bytes(b"\xef\xbb\xbf" + lock.read_bytes().replace(b"\n", b"\r\n"))
    assert searched(check()) == []


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("0 < t < 1", "0 < t < 2", "refuted"),
        ("0 < t < 1", "0 < t < 1 assume norm(u)^2 < 0", "vacuous"),
        (">= 0 by small", ">= 0 by only dull", "flawed"),
    ],
)
def test_a_stale_certificate_passes_nothing(lock, folder, old, new, verdict):
    (folder / "a.proof").write_text(PROOF.replace(old, new).replace("  show", "  assume dull: t != 7\n  show"))
    assert check()["half"].verdict == verdict


def test_a_step_keeps_its_certificate_while_the_facts_that_it_used_stay(lock, folder):
    (folder / "a.proof").write_text(PROOF.replace("proof\n", "proof have t^2 < 1\n") + ORDER)
    assert searched(check()) == [5]


def test_a_certificate_that_assumes_its_goal_is_a_miss(folder):
    false = "theorem t given x in Real assume x > 26 show x != 2^200 + 1"
    (folder / "a.proof").write_text(false.replace("x > 26", "x > 26 assume x != 2^200 + 1"))
    assert check(record=True).ok
    (folder / "a.proof").write_text(false)
    assert check(timeout=1e-6)["t"].verdict == "unknown"


def test_a_forged_example_hides_no_contradiction(folder):
    claim = "theorem t given x in Real assume x > 1 assume x < 2 show x^2 >= 0"
    (folder / "a.proof").write_text(claim)
    assert check(record=True).ok and '"example":[[' in (folder / "verify.lock").read_text()
    (folder / "a.proof").write_text(claim.replace("x < 2", "x < 1"))
    assert check()["t"].verdict == "vacuous"


def test_the_cache_does_not_outlive_the_lock(lock):
    assert check(cache=True, timeout=1e-4).ok
    lock.unlink()
    assert not check(cache=True, timeout=1e-4).ok


def test_a_lock_that_cannot_be_written_is_said(folder):
    (folder / "verify.lock").mkdir()
    done = run_verify("check", "a.proof", "--record")
    assert done.returncode == 2 and "verify.lock" in done.stderr and "Traceback" not in done.stderr
    assert "2 proved" in done.stdout
