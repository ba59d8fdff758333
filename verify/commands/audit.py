"""`verify audit`."""

from __future__ import annotations

import argparse
import sys

from verify.commands import arguments
from verify.report import diagnostics
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.run.checker import Checker
from verify.teach import findings
from verify.teach.audit import audit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_paths(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    arguments.add_options(parser)


def run(args: argparse.Namespace) -> int:
    paths = arguments.paths_from(args)
    with Checker(arguments.options_from(args, explain=True, advice=False)) as checker, Progress(sys.stderr) as progress:
        results = checker.check(modules := checker.load(paths), progress)
        audited = audit(modules, checker, progress)
    if args.format == "json":
        sys.stdout.write(findings.as_json(audited, results.errors))
    else:
        for line in Terminal(results, wants_colour(sys.stdout)).errors():
            print(line)
        sys.stdout.write(findings.as_text(audited) if audited or results.errors else f"{diagnostics.NOTHING_FOUND}\n")
    return results.exit_status
