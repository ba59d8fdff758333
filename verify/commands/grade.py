"""`verify grade`."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from verify.commands import arguments
from verify.elaborate.lower import Lowering
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import neutral
from verify.run.checker import Checker
from verify.run.files import expand, with_their_uses
from verify.teach import gradebook
from verify.teach.grading import grade
from verify.teach.sheet import Sheet
from verify.teach.small_steps import is_small


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", type=Path, metavar="SHEET", help="a proof file with `sorry` where the student writes")
    parser.add_argument("submissions", nargs="+", type=Path, metavar="SUBMISSION", help="a file, or a folder of them")
    parser.add_argument("--format", choices=("text", "json", "csv"), default="text")
    arguments.add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.sheet.is_dir():
        arguments.wrong_call(f"{args.sheet} is a folder: give the sheet's file first, and then the submissions")
    options = arguments.options_from(args)
    with Checker(options) as checker, Progress(sys.stderr, "submissions") as progress:
        modules, loader = checker.load([args.sheet])
        read = checker.check_modules(modules, loader, only=())
        if read.errors:
            print(*Terminal(read, wants_colour(sys.stderr)).errors(), sep="\n", file=sys.stderr)
            arguments.wrong_call("the sheet has errors: mend them before grading")
        sheet = Sheet(modules[0])
        if not sheet.exercises:
            arguments.wrong_call(
                f"{args.sheet} has no exercise: write `sorry` in each proof that the student is to give"
            )
        _warn_of_one_step_exercises(sheet)
        graded = grade(sheet, _submissions(args.submissions, sheet), options, checker.pool, progress)
    sys.stdout.write(getattr(gradebook, f"as_{args.format}")(graded))
    return 0


def _submissions(paths: list[Path], sheet: Sheet) -> list[Path]:
    """In a folder, the sheet and copies of the files that it uses are no submissions."""
    used = {Path(module.file).name for module in with_their_uses([sheet.module])[:-1]}
    files = [
        file
        for file in expand(paths)
        if file in paths or not (file.name in used or Path(os.path.realpath(file)) == sheet.module.path)
    ]
    return files or arguments.wrong_call("found no submission: give proof files, or a folder that holds some")


def _warn_of_one_step_exercises(sheet: Sheet) -> None:
    for exercise in sheet.exercises if sheet.small_steps else ():
        if exercise.kind == "theorem" and is_small(exercise.unaided, Lowering()):
            print(neutral(f"verify: note: `{exercise.name}` is a single small step as it stands"), file=sys.stderr)
