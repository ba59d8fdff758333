"""`verify check`."""

from __future__ import annotations

import argparse
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from verify.commands import arguments
from verify.report.outputs import write_outputs
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import count
from verify.run.files import expand
from verify.run.options import Options
from verify.run.results import Results
from verify.run.start import check_files
from verify.run.workers.pool import Pool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_paths(parser)
    formats = ("text", "json", "junit", "github", "latex")
    about = "what to print (default: text). latex prints text, and writes marks for the margin of your own PDF"
    parser.add_argument("--format", choices=formats, default="text", help=about)
    parser.add_argument("--verbose", "-v", action="store_true", help="show each step, and the facts that it used")
    parser.add_argument("--untouched", action="store_true", help="list the display formulas that no comment takes")
    arguments.add_options(parser)
    parser.add_argument("--record", action="store_true", help="write the certificates to verify.lock, to be committed")
    parser.add_argument("--no-axioms", action="store_true", help="fail on an axiom, and on all that rests on one")
    parser.add_argument("--smtlib", type=Path, metavar="DIR", help="write each accepted query there, as SMT-LIB")
    arguments.add_force(parser, "--smtlib or --format latex")
    arguments.add_second_opinion(parser)
    parser.add_argument("--watch", action="store_true", help="check again whenever a file is saved")


def run(args: argparse.Namespace) -> int:
    paths = arguments.paths_from(args)
    if args.smtlib:
        args.smtlib.mkdir(parents=True, exist_ok=True)  # a bad folder should not cost a whole run
    explain = bool(args.verbose or args.smtlib or args.format == "latex" or (args.second_opinion and find_spec("cvc5")))
    wanted = {"allow_axioms": not args.no_axioms, "record": args.record, "second_opinion": args.second_opinion}
    options = arguments.options_from(args, explain=explain, **wanted)
    with Pool(options.jobs) as pool:
        if args.watch:
            from verify.commands.watch import watch

            watch(paths, lambda: _check(paths, options, pool, args))
        return _check(paths, options, pool, args).exit_status


def _check(paths: list[Path], options: Options, pool: Pool, args: argparse.Namespace) -> Results:
    with Progress(sys.stderr) as progress:
        if args.format == "latex":
            from verify.commands import margins
            from verify.run.checker import Checker

            checker = Checker(options, pool=pool)
            papers = margins.papers_among(expand(paths), checker.loader.shelf)
            results = checker.check(checker.load([*paths, *(each.path for each in papers if each.path)]), progress)
        else:
            results = check_files(paths, options, pool, progress)
    if args.format in ("text", "latex"):
        sys.stdout.write(Terminal(results, wants_colour(sys.stdout), args.verbose, args.untouched).render())
    else:
        sys.stdout.write(import_module(f"verify.report.as_{args.format}").render(results))
    if args.format == "latex" and not margins.write_marks(papers, results, force=args.force) and not args.watch:
        raise SystemExit(2)
    sys.stdout.flush()
    for lock in results.recorded:
        done = f"has the certificates of {count(lock.claims, 'claim')} ({lock.changed} changed)"
        arguments.tell(f"verify: {lock.file}: {lock.failure}" if lock.failure else f"{lock.file} {done}")
    if args.smtlib:
        from verify.run.second_opinion import query_files

        queries = query_files(results.claims, args.smtlib)
        write_outputs(queries, results.inputs, args.force)
        arguments.tell(f"Wrote {count(len(queries), 'query', 'queries')} to {args.smtlib}")
    return results
