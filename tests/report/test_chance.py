"""Random variables in the report, the audit, the advice and the second opinion."""

import json
import re

import pytest

from tests.report.pages import page_of
from tests.support import check_text
from verify.cli import main
from verify.report.drawing.chance import of_chance
from verify.run.results import Counterexample

TABLE = """
    refute uncorrelated
      given t in Real, X, Y in Random(Real), c in Real
      assume Cov(X, Y) = t
      show independent(X, Y)
      counterexample Pr = [1/4, 1/2, 1/4], X = [-1, 0, 1], Y = X^2, t = 0, c = 7
"""


def test_the_page_has_the_table_and_its_drawing():
    page = page_of(TABLE, "notes.proof")
    [table] = re.findall(r"<caption>Outcomes</caption>.*?</table>", page)
    assert table.count("<tr>") == 4 and "1/2 at (0, 0)" in page and "X (across) and Y (up)" in page
    assert "<dt>outcomes" not in page_of(TABLE.replace("refute", "theorem").split("counterexample")[0], "notes.proof")


def test_one_variable_is_drawn_by_its_masses():
    rows = [{"probability": p, "C": "1", "X": [x]} for p, x in (("1/4", "0"), ("1/2", "2"), ("1/4", "0"))]
    scene = of_chance(Counterexample({}, outcomes=tuple(rows)))
    assert [(mark.label, mark.at) for mark in scene.marks] == [("1/2", (0, 0.5)), ("1/2", (2, 0.5))]
    assert scene.caption == "The distribution of X" and scene.shapes[1].lines[0][0][0] == 1


def test_a_named_distribution_is_drawn_by_its_density():
    normal, poisson = of_chance(Counterexample({"c": "2", "X": "Normal(5, 4)", "Y": "X", "N": "Poisson(1)"})).shapes
    assert max(normal.lines[0], key=lambda point: point[1]) == pytest.approx((5, 0.19947), rel=1e-4)
    assert dict(point for point, _ in poisson.ends)[2] == pytest.approx(0.18394, rel=1e-4)


@pytest.mark.parametrize(
    "found",
    [
        Counterexample({"X": "Uniform(0, 1)^(-1)", "Y": "Gamma(3)"}),
        Counterexample({}, outcomes=({"probability": "1/2", "X": "sqrt(2)"}, {"probability": "1/2", "X": "0"})),
    ],
)
def test_what_cannot_be_drawn_is_left_out(found):
    assert of_chance(found) is None


def test_the_audit_says_what_is_needed_and_skips_what_is_taken_to_exist(tmp_path, capsys):
    (tmp_path / "notes.proof").write_text(
        """
        theorem markov given X in Random(Real) assume X >= 0 show Pr(X >= 1) <= E(X)
        theorem adds given X, Y in Random(Real) assume independent(X, Y) assume E(X) = 0 show Cov(X, Y) = 0
        theorem centred given X in Random(Real) assume X ~ Normal(0, 1) show E(X) = 0
        """,
        encoding="utf-8",
    )
    assert main(["audit", str(tmp_path / "notes.proof"), "--format", "json", "--jobs", "1", "--no-cache"]) == 0
    found = [each for claim in json.loads(capsys.readouterr().out)["claims"] for each in claim["assumptions"]]
    assert [(each["text"], each["needed"]) for each in found] == [
        ("X >= 0", True),
        ("independent(X, Y)", True),
        ("E(X) = 0", False),
        ("X ~ Normal(0, 1)", True),
    ]
    assert found[0]["counterexample"] == {"outcomes": [{"probability": "1", "X": "-1"}]}
    assert found[-1]["reason"] == "without it the claim is false:"


def test_what_is_taken_to_exist_can_clash():
    [claim] = check_text("theorem t given X in Random(Real) assume not defined(E(X)) show E(X) = 1").claims
    assert claim.verdict == "vacuous" and claim.clash[-1].text == "E(X) is taken to exist"


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("Var(a*X) = a*Var(X)", "Var(a*X) = a^2*Var(X)"), ("E(X + X | Y) = E(X | Y)", "E(X + X | Y) = 2*E(X | Y)")],
)
def test_a_slip_gets_a_proved_edit(wrong, right):
    [claim] = check_text(f"theorem t given X, Y in Random(Real), a in Real show {wrong}", advice=True).claims
    assert claim.steps[0].edit == right


def test_the_second_opinion_is_undecided(tmp_path, capsys):
    (tmp_path / "notes.proof").write_text(
        "theorem t given X in Random(Real), c, m in Real assume X = c and m = E(X) show m = c and Var(X) = 0", "utf-8"
    )
    main(["check", str(tmp_path / "notes.proof"), "--format", "json", "--jobs", "1", "--no-cache", "--second-opinion"])
    [step] = json.loads(capsys.readouterr().out)["claims"][0]["steps"]
    assert (step["verdict"], step["sympy"]) == ("proved", "undecided")
