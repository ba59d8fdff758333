"""`verify report`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from verify.commands import arguments
from verify.language.terms.locate import SUFFIXES
from verify.report.outputs import check_output, write_outputs
from verify.report.page.document import page
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import neutral
from verify.run.checker import Checker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_paths(parser)
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        default=Path("report.html"),
        metavar="FILE.html",
        help="the page to write (default: %(default)s)",
    )
    arguments.add_force(parser, "--output")
    arguments.add_options(parser)
    arguments.add_second_opinion(parser)


def run(args: argparse.Namespace) -> int:
    paths = arguments.paths_from(args)
    if args.output.suffix.lower() in SUFFIXES:
        arguments.wrong_call(f"{args.output} is a name for notes: give -o one that ends in .html")
    check_output(args.output, paths, args.force)
    args.output.parent.mkdir(parents=True, exist_ok=True)  # a bad folder should not cost a whole run
    options = arguments.options_from(args, explain=True, second_opinion=args.second_opinion)
    with Checker(options) as checker, Progress(sys.stderr) as progress:
        results = checker.check(modules := checker.load(paths), progress)
        html = page(modules, results, checker.pool)
    terminal = Terminal(results, wants_colour(sys.stdout))
    for line in (*terminal.errors(), *terminal.disputes()):
        print(line)
    print(*terminal.summary(), sep="\n")
    if any(file.text for file in results.files):  # else a misspelt path would cost the last report
        content = html.encode("utf-8", "backslashreplace")
        write_outputs({args.output: content}, results.inputs, args.force)
        print(neutral(f"Wrote {args.output}"))
    return results.exit_status
