"""`verify crosscheck`: hunts for data on which an SVM trainer breaks a theorem."""

from __future__ import annotations

import argparse
import sys

from verify.commands.arguments import wrong_call
from verify.report.progress import Progress
from verify.svm.crosscheck import TargetError, as_json, as_text, crosscheck
from verify.svm.crosscheck.settings import EXAMPLES, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="module:name or file.py:name of a function fit(X, y) or an estimator (default: verify's own SVM)",
    )
    parser.add_argument("--C", "-C", type=float, metavar="C", help="check a soft-margin trainer with this penalty")
    parser.add_argument("--seed", type=int, default=Settings.seed, metavar="N", help="default: %(default)s")
    parser.add_argument("--examples", type=int, metavar="N", help=f"data sets to try (default: {EXAMPLES})")
    parser.add_argument(
        "--tolerance",
        type=float,
        default=Settings.tolerance,
        metavar="SHARE",
        help="the relative error allowed beyond rounding (default: %(default)g)",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=Settings.timeout,
        metavar="SECONDS",
        help="a call that takes longer for each 20 rows has hung (default: %(default)g)",
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    options = {name: getattr(args, name) for name in ("C", "seed", "examples", "tolerance", "timeout")}
    try:
        Settings(**options)
    except ValueError as error:
        wrong_call(f"--{error}")
    try:
        with Progress(sys.stderr, "examples") as progress:
            outcome = crosscheck(args.target, progress=progress, **options)
    except TargetError as error:
        wrong_call(f"cannot check {args.target!r}: {error}")
    print((as_json if args.format == "json" else as_text)(outcome))
    return 0 if outcome.finding is None else 1
