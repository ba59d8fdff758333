"""After an edit, only the steps whose goal or facts have changed are searched again."""

import pytest

import verify
from verify import prove, refute
from verify.language.tree.claims import Obligation

PROOF = """theorem t given u, v in Real^n, x in Real assume x > 1 show x > 0 proof
  have norm(u + v)^2 >= 4*dot(u, v)
  have x^2 > 1 proof
    have x^2 > x
  qed
  have norm(u + 2*v)^2 >= 8*dot(u, v)
  have x^3 > 1
qed
"""


@pytest.fixture
def after(tmp_path, monkeypatch):
    """Checks a text, and gives its claim and the lines of the steps that the prover or the refuter worked on."""
    monkeypatch.setenv("VERIFY_CACHE_DIR", str(tmp_path / "cache"))
    lines, by_proof, by_values = set(), prove.Prover.attempt, refute.attempt

    def noted(check):
        lines.update([check.span.line] if isinstance(check, Obligation) and check.role != "claim" else [])
        return check

    monkeypatch.setattr(prove.Prover, "attempt", lambda self, check, *rest: by_proof(self, noted(check), *rest))
    monkeypatch.setattr(refute, "attempt", lambda check, *rest: by_values(noted(check), *rest))

    def check(text, **options):
        lines.clear()
        (tmp_path / "a.proof").write_text(text)
        return verify.check(tmp_path / "a.proof", jobs=0, **options)["t"], sorted(lines)

    return check


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("x^3 > 1", "x^5 > 1", [7, 8]),
        ("x^2 > x", "x^2 >= x", [4, 5]),
        ("8*dot", "2*4*dot", []),
        ("x > 1 show", "x > 2 show", [2, 4, 5, 6, 7, 8]),
    ],
)
def test_only_what_changed_is_searched(after, old, new, lines):
    assert after(PROOF)[1] == [2, 4, 5, 6, 7, 8]
    claim, searched = after(PROOF.replace(old, new))
    assert (claim.verdict, searched) == ("proved", lines)


def test_a_failed_step_is_not_searched_again_and_follows_its_line(after):
    flawed = PROOF.replace("4*dot", "5*dot")
    edited = "\n" + flawed.replace("x^3 > 1", "x^5 > 1")
    assert after(flawed)[0].verdict == "flawed"
    (warm, searched), (cold, _) = after(edited), after(edited, cache=False)
    assert searched == [8, 9]
    assert warm.steps[0] == cold.steps[0] and warm.counterexample == cold.counterexample


def test_a_failed_step_that_is_written_another_way_is_shown_that_way(after):
    after(PROOF.replace("4*dot(u, v)", "5*dot(u, v)"))
    claim, _ = after(PROOF.replace("4*dot(u, v)", "dot(v, 5*u)"))
    assert claim.steps[0].statement.endswith("dot(v, 5*u)")


@pytest.mark.parametrize("timeout", [0.01, 0.03, 0.05])
def test_needs_that_the_cache_spares_do_not_help_the_others(after, timeout):
    lets = " ".join(f"let z{k} = 1/(x*y + {k})" for k in range(1, 13))
    text = f"theorem t given x, y in Real assume x > 0 and y > 0 {lets} show x > 0 proof have x > -1 have y > -1 qed"
    after(text, timeout=timeout)
    edited = text.replace("y > -1", "y > -2")
    assert after(edited, timeout=timeout)[0].verdict == after(edited, timeout=timeout, cache=False)[0].verdict


def test_a_proof_that_cannot_be_written_down_still_counts(after, monkeypatch):
    monkeypatch.setattr(prove.Archive, "for_the_cache", lambda _: {}["oops"])
    assert after(PROOF)[0].verdict == "proved"
