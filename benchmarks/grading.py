"""Times `verify grade` on a class of 200, with a sheet of the course's first ten exercises.

    python benchmarks/grading.py [--students N] [--jobs N] [--any-proof]

Of the answers, 70% are the worked solution, 20% a typical mistake, and 10% left as they were. Each written proof gets
a `let` that is the student's own, so that no result is shared between two students.
"""

import argparse
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from verify.language.files.modules import Loader
from verify.teach.sheet import Sheet

ROOT = Path(__file__).resolve().parent.parent
COURSE = ROOT / "proofs" / "exercises"
ANSWERS = tomllib.loads((ROOT / "tests" / "teach" / "answers.toml").read_text(encoding="utf-8"))


def submission(sheet, student):
    chance, lines = random.Random(student), sheet.module.text.split("\n")
    for exercise in reversed(sheet.exercises):
        if kind := chance.choices(["right", "wrong", None], [7, 2, 1])[0]:
            answer = ANSWERS[exercise.name][kind].replace("proof", f"proof let mine = {student}", 1)
            lines[exercise.unaided.span.end_line : exercise.span.end_line] = [answer]
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--any-proof", action="store_true", help="do not ask for small steps")
    args = parser.parse_args()
    text = "".join((COURSE / name).read_text(encoding="utf-8") for name in ("1_numbers.proof", "2_vectors.proof"))
    text = text[: text.index("# **11.")].replace(
        "# grade: small steps", "" if args.any_proof else "# grade: small steps"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(COURSE / "rules.proof", folder)
        (folder / "sheet.proof").write_text(text, encoding="utf-8")
        sheet = Sheet(Loader().load(folder / "sheet.proof"))
        (folder / "class").mkdir()
        for student in range(args.students):
            (folder / "class" / f"{student}.proof").write_text(submission(sheet, student), encoding="utf-8")
        command = [
            sys.executable,
            "-m",
            "verify",
            "grade",
            "sheet.proof",
            "class",
            "--format=json",
            "--jobs",
            args.jobs,
        ]
        started = time.perf_counter()
        output = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout
        seconds = time.perf_counter() - started
    marks = [claim["passed"] for each in json.loads(output)["submissions"] for claim in each["claims"]]
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"{len(marks)} exercises, {sum(marks)} earned: {seconds:.0f} s, and {processor:.0f} s of processor time")


if __name__ == "__main__":
    main()
