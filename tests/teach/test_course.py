"""Each exercise of the course has a solution that earns it, and neither a typical mistake nor an empty answer does."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from tests.support import ROOT, check_text, run_verify
from verify.language.files.modules import Loader
from verify.language.tree.printing import show
from verify.run.files import library_files
from verify.teach.sheet import Sheet

COURSE = ROOT / "proofs" / "exercises"
SHEETS = [Sheet(Loader().load(path)) for path in sorted(COURSE.glob("[0-9]*.proof"))]
EXERCISES = [exercise.name for sheet in SHEETS for exercise in sheet.exercises]
ANSWERS = tomllib.loads((Path(__file__).parent / "answers.toml").read_text(encoding="utf-8"))


def answered(sheet, answer):
    """The sheet's text, with `answer(name, unfinished proof)` after each exercise's statement."""
    lines = sheet.module.text.split("\n")
    for exercise in reversed(sheet.exercises):
        proof = slice(exercise.unaided.span.end_line, exercise.span.end_line)
        lines[proof] = [answer(exercise.name, "\n".join(lines[proof]))]
    return "\n".join(lines)


def submissions(sheet):
    """Each attempt is made among the worked solutions, so that it cannot fail because of another exercise."""
    yield "right", answered(sheet, lambda name, _: ANSWERS[name]["right"])
    for exercise in sheet.exercises:
        attempts = {
            "wrong": lambda name, _: ANSWERS[name]["wrong"],
            "deleted": lambda _, proof: re.sub(r"\bsorry\b", "", proof),
            "unproved": lambda *_: "",
            "restated": lambda *_, exercise=exercise: f"proof have {show(exercise.conclusion)} qed",
        }
        for kind, attempt in attempts.items():

            def answer(name, proof, tried=exercise.name, attempt=attempt):
                return attempt(name, proof) if name == tried else ANSWERS[name]["right"]

            yield f"{kind}-{exercise.name}", answered(sheet, answer)


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    """By the kind of submission, and the exercise."""
    found = {}
    for sheet in SHEETS:
        folder = tmp_path_factory.mktemp("submissions")
        for name, text in submissions(sheet):
            (folder / f"{name}.proof").write_text(text, encoding="utf-8")
        done = run_verify("grade", sheet.module.file, folder, "--format", "json", "--jobs", 1)
        assert (done.returncode, done.stderr) == (0, "")
        for submission in json.loads(done.stdout)["submissions"]:
            kind, _, tried = Path(submission["file"]).stem.partition("-")
            found |= {(kind, mark["name"]): mark for mark in submission["claims"] if tried in ("", mark["name"])}
    return found


def test_every_exercise_has_answers_and_asks_for_small_steps():
    assert list(ANSWERS) == EXERCISES
    assert all(sheet.small_steps and not sheet.module.errors for sheet in SHEETS)


def test_the_worked_solutions_earn_their_marks(marks):
    assert {name: marks["right", name]["reason"] for name in EXERCISES if not marks["right", name]["passed"]} == {}


def test_typical_mistakes_earn_nothing_and_are_told_why(marks):
    for name in EXERCISES:
        assert not marks["wrong", name]["passed"], name
        assert ANSWERS[name]["reason"] in marks["wrong", name]["reason"], name


@pytest.mark.parametrize("kind", ["deleted", "unproved", "restated"])
def test_the_prover_cannot_do_an_exercise_for_the_student(marks, kind):
    assert [name for name in EXERCISES if marks[kind, name]["passed"]] == []


def test_no_exercise_passes_the_checker_as_it_is_handed_out():
    results = check_text("use exercises.rules\n" + SHEETS[0].module.text.replace("use rules", ""))
    assert [claim.name for claim in results.failures] == [exercise.name for exercise in SHEETS[0].exercises]


def test_the_library_leaves_the_course_out():
    assert library_files() and not any(COURSE in file.parents for file in library_files())


def test_the_course_is_copied_and_never_over_a_students_work(tmp_path):
    copied = run_verify("course", "my work", cwd=tmp_path)
    folder = tmp_path / "my work"
    (folder / "1_numbers.proof").write_text(answered(SHEETS[0], lambda name, _: ANSWERS[name]["right"]), "utf-8")
    assert run_verify("course", "my work", cwd=tmp_path).returncode == 0
    suggested = copied.stdout.splitlines()[-1].split()
    assert "1_numbers.proof: 6 of 6" in run_verify(*suggested[1:], "--jobs", 1, cwd=folder).stdout
