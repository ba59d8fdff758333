"""What a submission earns, and each way in which a student might get a mark without doing the exercise."""

import csv
import io
import json
from pathlib import Path
from textwrap import dedent

import pytest

from tests.support import check_text, run_verify
from verify.cli import main
from verify.language.files import modules
from verify.language.terms import locate
from verify.run import files
from verify.run.options import Options
from verify.teach import marking
from verify.teach.marks import Round

DEFINITIONS = "define sq(x in Real) = x^2\ntheorem given_lemma given x in Real show sq(x) = x*x\n"
STATEMENT = "theorem ex given a, b in Real assume h: a > 0 show sq(a) + abs(b) > 0"
SHEET = f"use defs\n{STATEMENT}\nproof sorry qed\n"
REFUTE = "refute no given a, b in Real assume a <= b show a^2 <= b^2"
LIBRARY = """
theorem reworded given y, x in Real assume 0 < x show 0 < abs(y) + x*x
theorem corollary given x in Real assume x > 0 show x^2 + abs(1) > 0 proof have x^2 + abs(1) > 0 by reworded(1, x) qed
theorem quantified show forall p, q in Real: p > 0 implies p^2 + abs(q) > 0
theorem identities given u, v in Real^n show grad(dot(u, v), u) = v and dot(u, v) = dot(v, u)
theorem helpful given x in Real show abs(x) >= 0
"""


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Marks in this process, with a library of its own. Gives the last exercise's mark."""
    library = tmp_path / "library"
    for module in (locate, files):
        monkeypatch.setattr(module, "library_root", lambda: library)

    def mark(submission, sheet=SHEET, **beside):
        files = {"library/shelf": LIBRARY, "teacher/defs": DEFINITIONS, "teacher/sheet": sheet, "ann/work": submission}
        for name, text in (files | {f"ann/{name}": text for name, text in beside.items()}).items():
            (path := tmp_path / f"{name}.proof").parent.mkdir(exist_ok=True)
            path.write_text(dedent(text), encoding="utf-8")
        round_ = Round(tmp_path / "teacher/sheet.proof", Options(), is_last=True)
        return marking.mark_submission(round_, tmp_path / "ann/work.proof", ["ex", "no", "helpful"], {})[-1]

    return mark


@pytest.mark.parametrize(
    "submission",
    [
        f"use defs {STATEMENT}",
        f"use defs {STATEMENT} proof have sq(a) > 0 by given_lemma(a) qed",
        "use defs theorem ex given s in ℝ given t ∈ ℝ assume other: s > 0 # a comment\n show (sq(s)) + abs(t) > 0",
        f"define sq(y in Real) = y^2 {STATEMENT}",
        f"use defs use shelf {STATEMENT} proof have abs(b) >= 0 by helpful(b) qed",
        f"use defs theorem mine given a in Real show sq(a) >= 0 {STATEMENT} proof have sq(a) >= 0 by mine qed",
        f"use defs axiom idle show 1 = 2 theorem broken show 2x {STATEMENT}",
        f"\ufeffuse defs\r\n{STATEMENT}\r\n",
    ],
)
def test_any_proof_of_the_sheets_statement_earns_it(mark, submission):
    assert mark(submission).reason == "proved"


@pytest.mark.parametrize(
    ("submission", "reason"),
    [
        (SHEET, "line 3: the proof has a `sorry`"),
        (f"use defs {STATEMENT} proof have 1 = 1 proof sorry qed qed", "`sorry`"),
        ("use defs " + STATEMENT.replace("> 0", ">= 0"), "the statement was changed"),
        ("use defs " + STATEMENT.replace("abs(b) > 0", "abs(b) > -1"), "the sheet has `show sq(a) + abs(b) > 0`"),
        ("use defs " + STATEMENT.replace("show", "assume b = 1 show"), "the sheet has no assumption `b = 1`"),
        ("use defs " + STATEMENT.replace("a, b in Real", "a in Real, b in {1}"), "`given` and `let` lines"),
        ("use defs " + STATEMENT.replace("a, b in Real", "a, b in Nat"), "the statement was changed"),
        ("use defs " + STATEMENT.replace("a, b", "b, a").replace("h: a", "h: b"), "the statement was changed"),
        ("use defs " + STATEMENT.replace("show", "let abs = fun s in Real: 1 show"), "the statement was changed"),
        ("use defs " + STATEMENT.replace("theorem", "axiom"), "declared as `axiom`"),
        (f"use defs define sq(x in Real) = 1 {STATEMENT}", "the definition of `sq` is not the sheet's"),
        (f"use defs define abs(x in Real) = 1 {STATEMENT}", "a definition of `abs`"),
        (f"use defs axiom t given a in Real show sq(a) >= 0 {STATEMENT} proof have sq(a) >= 0 by t qed", "`axiom`"),
        (f"use defs theorem t show false proof sorry qed {STATEMENT} proof have false by t qed", "rests on `t`"),
        (f"use defs theorem t show 1 = 2 {STATEMENT} proof have 1 = 2 by t qed", "rests on `t`"),
        (f"use defs {STATEMENT} proof have a > 1 qed", "does not follow from what stands before it (take a = 1"),
        (f"use defs {STATEMENT} proof have 2a > 0 qed", "write `2*a`"),
        (f"use defs {STATEMENT} proof sorry qed {STATEMENT}", "`sorry`"),
        ("use defs " + STATEMENT.replace("ex", "ех"), "no claim called `ex`"),
        ("\0", "binary"),
    ],
)
def test_what_is_not_a_proof_of_it_earns_nothing_and_is_told_why(mark, submission, reason):
    earned = mark(submission)
    assert not earned.passed and reason in earned.reason


@pytest.mark.parametrize("cited", ["reworded(b, a)", "quantified(a, b)", "corollary"])
def test_the_exercise_cannot_be_cited_from_the_library_in_other_words(mark, cited):
    earned = mark(f"use defs use shelf {STATEMENT} proof have sq(a) + abs(b) > 0 by {cited} qed")
    assert not earned.passed and "the exercise itself" in earned.reason


def test_nor_under_its_own_name_through_a_lemma(mark):
    statement = "given x in Real show abs(x) > -1"
    work = f"use shelf theorem detour {statement} proof have abs(x) >= 0 by helpful qed theorem helpful {statement}"
    earned = mark(work + " proof have abs(x) > -1 by detour qed", f"theorem helpful {statement} proof sorry qed")
    assert not earned.passed and "the exercise itself" in earned.reason


@pytest.mark.parametrize(("identity", "passes"), [("grad(dot(a, b), b) = a", False), ("a + a = 2*a", True)])
def test_identities_are_told_apart(mark, identity, passes):
    statement = f"theorem ex given a, b in Real^n show {identity}"
    work = f"use shelf {statement} proof have {identity} by identities qed"
    assert mark(work, f"{statement} proof sorry qed").passed is passes


def test_a_special_case_of_a_library_theorem_is_not_the_theorem(mark):
    statement = "theorem ex given s in Real show (s^2 + 1)^2 + abs(s) > 0"
    proof = "proof have (s^2 + 1)^2 + abs(s) > 0 by reworded(s, s^2 + 1) qed"
    assert mark(f"use shelf {statement} {proof}", f"{statement} proof sorry qed").passed


CITING = f"use defs {STATEMENT} proof have sq(a) = a*a by given_lemma qed"


@pytest.mark.parametrize("change", [("x^2", "x*x + 1"), ("x*x", "x*x and true"), ("theorem", "axiom"), ("d", "")])
def test_a_changed_copy_of_a_used_file_costs_nobody_a_mark(mark, change):
    assert mark(CITING, defs=DEFINITIONS.replace(*change)).passed


def test_nor_does_it_earn_one(mark):
    easy = DEFINITIONS + "axiom easy show false"
    assert mark(f"use defs {STATEMENT} proof have false by easy qed", defs=easy).passed is False


def test_a_file_beside_the_submission_does_not_hide_the_library(mark):
    assert mark(f"use defs use shelf {STATEMENT} proof have abs(b) >= 0 by helpful qed", shelf="theorem").passed


def test_a_neighbour_cannot_be_cited(mark):
    work = f"use defs use neighbour {STATEMENT} proof have abs(b) >= 0 by helpful qed"
    assert "not a file that the sheet uses" in mark(work, neighbour=LIBRARY).reason


def test_a_use_does_not_list_the_folder_of_submissions(mark, monkeypatch):
    asked = []
    monkeypatch.setattr(marking, "resolve_use", lambda *call: asked.append(call[1]) or modules.resolve_use(*call))
    assert mark(f"use shelf {CITING}").passed
    assert "ann" not in {beside.parent.name for beside in asked if beside}


MEAN = "given g : Real -> Real, p, q, v in Real assume continuous(g) and p <= q"
BETWEEN = "assume g(p) <= v <= g(q) or g(q) <= v <= g(p)"


@pytest.mark.parametrize(
    ("given", "shown", "hint", "passes"),
    [
        (f"{MEAN} {BETWEEN}", "exists r in Real: p <= r <= q and g(r) = v", "intermediate_value(g, p, q, v)", False),
        ("given s in Real", "0 < exp(s)", "exp_positive(s)", False),
        ("given s, t in Real", "exp(s)*exp(t) = exp(t + s)", "exp_add(t, s)", False),
        ("given s in Real", "exp(s) >= 1 + s", "exp_tangent(s, 0)", True),
    ],
)
def test_the_exercise_cannot_be_cited_from_the_prelude(mark, given, shown, hint, passes):
    statement = f"theorem ex {given} show {shown} proof"
    earned = mark(f"{statement} have {shown} by {hint} qed", f"{statement} sorry qed")
    assert earned.passed is passes and (passes or "of the prelude, which is the exercise itself" in earned.reason)


def test_the_sheet_itself_cannot_be_cited(mark):
    work = f"use defs use sheet {STATEMENT.replace('ex', 'd')} proof have sq(a) + abs(b) > 0 by ex qed {STATEMENT}"
    assert not mark(work + " proof have sq(a) + abs(b) > 0 by d qed").passed


@pytest.mark.parametrize(("axiom", "passes"), [("x^2 >= 0", True), ("x^2 > -1", False)])
def test_an_axiom_of_the_sheet_may_be_used_as_it_is_given(mark, axiom, passes):
    sheet = f"use defs axiom t given x in Real show x^2 >= 0 {STATEMENT} proof sorry qed"
    work = sheet.replace("x^2 >= 0", axiom).replace("sorry", "have a^2 > -2 by t(a)")
    assert mark(work, sheet).passed is passes


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("counterexample a = -2, b = 1", "the counterexample holds"),
        ("", "give your own values"),
        ("counterexample a = -2", "no value to `b`"),
        ("counterexample a = 1, b = 2", "meet the conclusion"),
        ("counterexample a = -2, b = 1 proof sorry qed", "`sorry`"),
    ],
)
@pytest.mark.parametrize("gap", ["", "proof sorry qed"])
def test_a_refute_needs_the_students_own_values(mark, gap, answer, reason):
    assert reason in mark(f"{REFUTE} {answer}", f"{REFUTE} {gap}").reason


SMALL = "# grade: small steps\ntheorem rule given x, y in Real assume x > 0 and y > 0 show x*y > 0\n"
CUBE = "theorem ex given a in Real assume h: a > 0 show a^3 > 0"


@pytest.mark.parametrize(
    ("before", "proof", "reason"),
    [
        ("", "proof have a^2 > 0 by rule(a, a) have a^3 > 0 by rule(a^2, a), h qed", "proved"),
        ("", "proof have a^3 > 0 by rule(a, a), rule(a^2, a) qed", "proved"),
        ("", "", "none is written"),
        ("", "proof qed", "none is written"),
        ("", "proof have true qed", "the last step must give the goal"),
        ("", "proof have a^3 > 0 by h qed", "not small"),
        ("", "proof calc a^3 = a*a*a + 0 > 0 qed", "not small"),
        ("", "proof have a^3 > 0 proof qed qed", "not small"),
        ("", "proof suppose a^3 <= 0 contradiction by h qed", "not small"),
        ("", "proof case a^3 > 0 proof qed qed", "cover everything"),
        ("", "proof obtain c in Real such that c = a^3 and c > 0 qed", "not small"),
        ("", "proof have a^3 > 0 by rule qed", "say what `rule` is applied to"),
        ("", "proof have a^2 > 0 by rule(a, a) have a^3 > 0 by rule(a^2, a) qed", "not small"),
        ("", "proof have a^3 > 0 by h, h, rule(a, a), rule(a^2, a) qed", "names 4 facts"),
        (CUBE.replace("ex", "mine"), "proof have a^3 > 0 by mine(a) qed", "rests on `mine`"),
        ("use shelf", "proof have abs(a) >= 0 by helpful(a) qed", "only the theorems that it gives"),
    ],
)
def test_a_sheet_can_ask_for_small_steps(mark, before, proof, reason):
    without_the_comment = SMALL.partition("\n")[2]
    assert reason in mark(f"{without_the_comment} {before} {CUBE} {proof}", f"{SMALL}{CUBE} proof sorry qed").reason


def test_a_given_theorem_cannot_be_swapped_for_the_exercise(mark):
    work = f"{CUBE.replace('ex', 'rule')} {CUBE} proof have a^3 > 0 by rule(a) qed"
    assert "rests on `rule`" in mark(work, f"{SMALL}{CUBE} proof sorry qed").reason


@pytest.mark.parametrize(
    "claim",
    [
        "given a, b, c in Real assume h: a = 2*b show a*c = 2*b*c",
        "given a, b in Real assume h: b > 0 show (a/b)*b = a",
        "given u, v, w in Real^n assume h: w = u + v show dot(w, u) = norm(u)^2 + dot(u, v)",
    ],
)
def test_putting_equals_for_equals_is_algebra(mark, claim):
    work = f"theorem ex {claim} proof have {claim.partition('show')[2]} by h qed"
    assert mark(work, f"# Grade: Small steps\ntheorem ex {claim} proof sorry qed").passed


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("sheet.proof").write_text("theorem one show 1 = 1 proof sorry qed\ntheorem two show 2 = 2 proof sorry qed")
    Path("good.proof").write_text("theorem one show 1 = 1\ntheorem two show 2 = 2")

    def grade(*arguments):
        try:
            status = main(["grade", "--jobs", "1", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return grade


def test_a_folder_is_graded_without_the_sheet_and_a_broken_file_costs_only_itself(grade):
    Path("bad.proof").write_bytes(b"\xff\xfe")
    status, out, _ = grade("sheet.proof", ".", "missing.proof", "--format", "json")
    marks = {each["file"]: [claim["passed"] for claim in each["claims"]] for each in json.loads(out)["submissions"]}
    assert status == 1
    assert marks == {"bad.proof": [False, False], "good.proof": [True, True], "missing.proof": [None, None]}


@pytest.mark.parametrize(
    ("name", "encoding", "score"),
    [
        ("bob.proof.txt", "utf-8", 2),
        ("bob.TXT", "utf-8-sig", 2),
        ("bob", "utf-8", 2),
        ("bob.proof", "latin-1", 2),
        ("bob.proof", "utf-16", None),
        ("bob.proof.txt", "utf-16", None),
        ("bob.md", "utf-8", None),
        ("bob.md.txt", "utf-8", None),
        ("bob.docx", "utf-8", None),
    ],
)
def test_work_in_a_folder_is_marked_or_is_said_not_to_be(grade, name, encoding, score):
    Path(name).write_text("# by Renée\n" + Path("good.proof").read_text(), encoding=encoding)
    status, out, _ = grade("sheet.proof", ".", "--format", "json")
    scores = {each["file"]: each["score"] for each in json.loads(out)["submissions"]}
    assert (scores, status) == ({name: score, "good.proof": 2}, int(score is None))


def test_what_is_nobodys_work_is_named_and_fails_nothing(grade):
    Path("ann").mkdir()
    Path("good.proof").rename("ann/good.proof")
    for name in ("marks.csv", "sheet.pdf", "ann/figure.png"):
        Path(name).write_text("one,two")
    status, out, err = grade("sheet.proof", ".")
    assert status == 0 and "1 submission, 1 with full marks" in out
    assert all(f"{name} is left out" in err for name in ("marks.csv", "sheet.pdf", "figure.png"))


def test_nothing_hidden_is_passed_over_in_silence(grade):
    Path(".bob.proof").write_text(Path("good.proof").read_text())
    Path(".good.proof.swp").write_text(Path("good.proof").read_text())
    for folder in (".carl", ".git"):
        Path(folder).mkdir()
    status, out, err = grade("sheet.proof", ".")
    assert status == 0 and ".bob.proof" in out and "2 submissions, 2 with full marks" in out
    assert ".good.proof.swp is left out" in err and ".carl is left out" in err and ".git" not in err


def test_names_survive_a_code_page(grade):
    Path("good.proof").rename("Łukasz.proof")
    done = run_verify("grade", "sheet.proof", ".", "--format", "csv", "-j", 1, env={"PYTHONIOENCODING": "cp1252"})
    assert done.stdout.startswith('\ufeff"file"') and '"Łukasz.proof",2,1,1' in done.stdout


@pytest.mark.parametrize("cell_type", ["markdown", "code"])
def test_a_notebook_can_ask_for_small_steps(grade, cell_type):
    exercise = ["```proof\n", "theorem one show 1 = 1 proof sorry qed\n", "```"]
    cells = [
        {"cell_type": cell_type, "source": ["# grade: small steps"]},
        {"cell_type": "markdown", "source": exercise},
    ]
    Path("sheet.ipynb").write_text(json.dumps({"nbformat": 4, "cells": cells}))
    assert "asks for small steps" in grade("sheet.ipynb", "good.proof")[1]


def test_an_endless_exercise_costs_only_itself(grade, monkeypatch):
    monkeypatch.setattr("verify.teach.grading.MARKING", "tests.teach.endless_marking")
    Path("slow.proof").write_text("theorem one show 1 = 1 proof have 3 = 3 qed\ntheorem two show 2 = 2")
    status, out, _ = grade("sheet.proof", "slow.proof", "good.proof")
    assert status == 1 and "not marked  one: the check did not finish" in out
    assert "slow.proof: 1 of 2, 1 not marked" in out and "good.proof: 2 of 2" in out


def test_csv_cells_stay_text(grade):
    name = '=HYPERLINK("x"),1.proof'
    Path(name).write_text("theorem one show 1 = 1")
    header, row = csv.reader(io.StringIO(grade("sheet.proof", name, "--format", "csv")[1]))
    assert header == ["file", "score", "one", "two", "reasons"]
    assert row == [f"'{name}", "1", "1", "0", "two: the submission has no claim called `two`"]


@pytest.mark.parametrize(
    ("sheet", "message"), [("theorem t show 2x", "the sheet has errors"), ("theorem t show 1 = 1", "has no exercise")]
)
def test_a_sheet_that_cannot_be_graded_against_is_refused(grade, sheet, message):
    Path("sheet.proof").write_text(sheet)
    status, out, err = grade("sheet.proof", "good.proof")
    assert (status, out) == (2, "") and message in err


def test_the_teacher_hears_of_an_exercise_that_is_one_small_step(grade):
    Path("sheet.proof").write_text("# grade: small steps\ntheorem one show 1 = 1 proof sorry qed")
    assert "`one` is a single small step" in grade("sheet.proof", "good.proof")[2]


def test_a_counterexample_in_place_of_the_sorry_is_told_where_it_belongs():
    (error,) = check_text("refute r given a in Real show a^2 >= a proof counterexample a = 1/2 qed").errors
    assert "in place of `proof … qed`" in error.message
