"""`verify grade`."""

from __future__ import annotations

import argparse
import codecs
import io
import sys
from pathlib import Path

from verify.commands import arguments
from verify.language.lowering.terms import Lowering
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import count
from verify.run.checker import Checker
from verify.teach import marks
from verify.teach.grading import grade
from verify.teach.marks import Graded, Mark
from verify.teach.sheet import Sheet
from verify.teach.small_steps import is_small
from verify.teach.submissions import handed_in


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
        modules = checker.load([args.sheet], begin=False)
        read = checker.check(modules, only=())
        if read.errors:
            print(*Terminal(read, wants_colour(sys.stderr)).errors(), sep="\n", file=sys.stderr)
            arguments.wrong_call("the sheet has errors: mend them before grading")
        sheet = Sheet(modules[0])
        if not sheet.exercises:
            arguments.wrong_call(
                f"{args.sheet} has no exercise: write `sorry` in each proof that the student is to give"
            )
        _warn_of_one_step_exercises(sheet)
        found = handed_in(args.submissions, sheet)
        for file in found.left_out:
            why = "it is hidden" if file.name.startswith(".") else "no exercise was found in it"
            arguments.tell(f"verify: note: {file} is left out, as {why}")
        if not found.submissions and not found.unreadable:
            arguments.wrong_call("found no submission: give proof files, or a folder that holds some")
        graded = grade(sheet, found.submissions, options, checker.pool, progress)
    for file, reason in found.unreadable.items():
        graded.append(Graded(str(file), tuple(Mark(exercise.name, None, reason) for exercise in sheet.exercises)))
    gradebook = getattr(marks, f"as_{args.format}")(graded)
    if args.format == "csv" and not gradebook.isascii():
        _print_in_utf8()
    sys.stdout.write(gradebook)
    if unmarked := sum(each.score is None for each in graded):
        arguments.tell(
            f"verify: {count(unmarked, 'submission')} could not be marked in full: grade again, or mark by hand"
        )
    return 1 if unmarked else 0


def _print_in_utf8() -> None:
    """A code page cannot hold every name. Where one is the default, so it is for Excel, unless the file has a BOM."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not codecs.lookup(sys.stdout.encoding).name.startswith("utf"):
        sys.stdout.reconfigure(encoding="utf-8")
        sys.stdout.write("\ufeff")


def _warn_of_one_step_exercises(sheet: Sheet) -> None:
    for exercise in sheet.exercises if sheet.small_steps else ():
        if exercise.kind == "theorem" and is_small(exercise.unaided, Lowering()):
            arguments.tell(f"verify: note: `{exercise.name}` is a single small step as it stands")
