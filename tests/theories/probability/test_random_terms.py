"""What a statement about random variables says, what it takes to exist, and what a proof may do with one."""

import json

import pytest

from tests.support import check_text, verdicts
from verify.cli import main

MARKOV = "theorem markov given X in Random(Real), t in Real assume t > 0 assume X >= 0 show Pr(X >= t) <= E(X)/t "
GIVEN = "theorem t given X, Y in Random(Real), c in Real, f : Real -> Real "


def claim(lines, **options):
    results = check_text(GIVEN + lines, **options)
    assert not results.errors
    return results["t"]


@pytest.mark.parametrize(
    ("lines", "granted"),
    [
        ("show E(X + Y) = E(Y + X)", ("E(X + Y)", "E(Y + X)")),
        ("assume Var(X) = 1 show E(f(X)) = E(f(X))", ("Var(X)", "E(f(X))")),
        ("show Pr(X > 0) <= 1", ()),
        ("assume defined(E(X^2)) show defined(E(X))", ()),
        ("assume X ~ Normal(0, 1) show E(X) = 0", ()),
        ("assume exists t in Real: defined(E(t*X)) and E(t*X) = 1 show not surely(X = 0)", ()),
        ("show exists t in Real: E(X - t) = 0 and E(X) = t proof take t = E(X) qed", ("E(X)",)),
        ("show E(X) = E(X) proof have E(X + 1) = E(X) + 1 qed", ("E(X)",)),
    ],
)
def test_what_is_taken_to_exist(lines, granted):
    result = claim(lines)
    assert (result.verdict, result.taken_to_exist) == ("proved", granted)


def test_the_grants_are_shown_with_the_verdict(tmp_path, capsys):
    file, page = tmp_path / "a.proof", tmp_path / "a.html"
    file.write_text(GIVEN + "show Var(X) >= 0")
    assert main(["check", str(file), "--jobs", "1", "--verbose"]) == 0
    assert "taken to exist: Var(X)" in capsys.readouterr().out
    main(["check", str(file), "--jobs", "1", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["claims"][0]["taken_to_exist"] == ["Var(X)"]
    main(["report", str(file), "--jobs", "1", "-o", str(page)])
    assert "Taken to exist" in page.read_text("utf-8") and ">assume<" not in page.read_text("utf-8")


def test_a_grant_can_clash():
    assert claim("assume not defined(E(X)) show E(X) = 1").verdict == "vacuous"


@pytest.mark.parametrize(
    "lines",
    [
        "show defined(E(X))",
        "show E(X) = E(X) proof have E(X^2) >= 0 qed",
        "show E(X + Y) = E(X + Y) proof have E(X + Y) = E(X) + E(Y) qed",
        "assume defined(E(X)) and defined(E(Y)) show defined(E(X*Y))",
        "assume defined(E(X*Y)) assume independent(X, Y) show defined(E(X))",
        "assume defined(E(c*X)) show defined(E(X))",
        "assume defined(E(E(X^2 | Y) - X^2)) show defined(E(X^4))",
        "show forall Z in Random(Real): E(Z) = E(Z)",
        "assume exists t in Real: E(exp(t*X)) = 1 show defined(E(exp(X)))",
        "assume exists t in Real: defined(E(exp(t*X))) and E(exp(t*X)) = 1 show defined(E(exp(X)))",
        "show (exists t in Real: E(exp(t*X)) = 1) implies defined(E(exp(X)))",
        "assume X ~ Normal(0, 1) and Y = exp(X^2) show E(Y) >= 1",
        "show exists t in Real: t > 0 and E(exp(t*X)) > 0",
        "assume defined(E(X)) show 0 <= E(X^2) and defined(E(X^2))",
        "show exists b in Real: surely(X <= b)",
        "show X^2 >= 0 proof case X >= 0 proof qed case X < 0 proof qed qed",
    ],
)
def test_nothing_else_is_free(lines):
    assert claim(lines, timeout=0.3).verdict != "proved"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("assume X > 0 or Y > 0 show true", "two meanings"),
        ("assume not X = 0 show true", "two meanings"),
        ("show X > 0 implies X >= 0", "two meanings"),
        ("show exists b in Real: X <= b", "two meanings"),
        ("show exists b in Real: surely(X <= b) proof take b = X qed", "take a fixed value"),
        ("assume X > 0 show 1 <= E(X)/X proof have 1 <= E(X)/X by markov(X, X) qed", "`t` is not random in `markov`"),
    ],
)
def test_what_could_be_misread_is_refused(lines, words):
    [error] = check_text(MARKOV + GIVEN + lines).errors
    assert words in error.message


def test_a_random_variable_is_taken_and_obtained():
    assert set(
        verdicts(
            """
            theorem taken given X in Random(Real) show exists Y in Random(Real): surely(Y > X) proof take Y = X + 1 qed
            theorem fixed show exists Y in Random(Real): surely(Y = 1) proof take Y = 1 qed
            theorem obtained given X in Random(Real) assume exists Y in Random(Real): surely(X = Y^2) show E(X) >= 0
            proof obtain Y in Random(Real) such that X = Y^2 qed
            """
        ).values()
    ) == {"proved"}
