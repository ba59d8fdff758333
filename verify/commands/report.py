"""`verify report`."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify.commands import arguments, margins
from verify.language.files.modules import Module
from verify.language.terms.locate import SUFFIXES
from verify.report.margin.findings import Finding
from verify.report.outputs import check_output, write_outputs
from verify.report.progress import Progress
from verify.report.terminal import Terminal, wants_colour
from verify.report.text import neutral
from verify.run.checker import Checker
from verify.run.files import expand
from verify.run.options import SECONDS_FOR_A_LINK
from verify.run.results import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_paths(parser)
    about = "one page, or a package and verdicts that put marks in the margin of your own PDF (default: html)"
    parser.add_argument("--format", choices=("html", "latex"), default="html", help=about)
    about = "the page to write (default: report.html). For latex, the folder (default: that of the main file)"
    parser.add_argument("--output", "-o", type=Path, metavar="PATH", help=about)
    parser.add_argument(
        "--no-scan", action="store_true", help="look for no slips in the displays that no comment takes"
    )
    arguments.add_force(parser, "the report")
    arguments.add_options(parser)
    arguments.add_second_opinion(parser)


def run(args: argparse.Namespace) -> int:
    paths, is_a_page = arguments.paths_from(args), args.format == "html"
    output = _prepared_page(args.output or Path("report.html"), paths, args.force) if is_a_page else args.output
    if output and not is_a_page:
        if output.suffix and not output.is_dir():
            arguments.wrong_call(f"--format latex writes two files, so give -o a folder, not {output}")
        output.mkdir(parents=True, exist_ok=True)
    options = arguments.options_from(args, explain=True, second_opinion=args.second_opinion)
    with Checker(options) as checker, Progress(sys.stderr) as progress:
        shelf = checker.loader.shelf
        papers = [] if is_a_page else margins.papers_among(expand(paths), shelf)
        modules = checker.load(paths if is_a_page else [paper.path for paper in papers if paper.path])
        results = checker.check(modules, progress)
        leads = [] if args.no_scan else _scanned(modules, checker, progress)
        if is_a_page:
            from verify.report.page.document import page

            html = page(modules, results, checker.pool, leads, shelf)
    has_only_leads = bool(leads) and not results.claims and not results.errors
    _tell(results, leads, has_only_leads)
    if not is_a_page:
        if not margins.write_marks(papers, results, leads, output, args.force):
            return 2
    elif output and any(file.text for file in results.files):  # else a misspelt path would cost the last report
        write_outputs({output: html.encode("utf-8", "backslashreplace")}, results.inputs, args.force)
        print(neutral(f"Wrote {output}"))
    return 0 if has_only_leads else results.exit_status


def _prepared_page(output: Path, paths: Sequence[Path], force: bool) -> Path:
    """A bad name should not cost a whole run."""
    if output.suffix.lower() in SUFFIXES:
        arguments.wrong_call(f"{output} is a name for notes: give -o one that ends in .html")
    check_output(output, paths, force)
    output.parent.mkdir(parents=True, exist_ok=True)
    return output


def _scanned(modules: Sequence[Module], checker: Checker, progress: Progress) -> list[Finding]:
    """The leads in the displays that no comment takes."""
    parts = {part.file: part for module in modules for part in reversed([*module.with_its_parts()])}
    leads: list[Finding] = []
    timeout = min(checker.options.timeout, SECONDS_FOR_A_LINK)
    options = replace(checker.options, timeout=timeout, explain=False, second_opinion=False)
    for part in parts.values():
        untouched = {each.span for each in part.displays if each.coverage == "untouched"}
        displays = part.document.displays() if part.document else ()
        places = (each.place for each in displays if each.shown and each.span in untouched)
        lines = {(place.cell, line) for place in places for line in range(place.line, place.end_line + 1)}
        if lines and part.document:
            from verify.scan.digest import digest  # most runs of the checker alone never need these
            from verify.scan.scanner import Scanner

            scanner = Scanner(Checker(options, checker.loader, checker.pool))
            # A reading quotes what it borrows, which must not be a text that the notes hide.
            shown = replace(part.document, pieces=[piece for piece in part.document.pieces if piece.shown])
            scan = digest(scanner.scan(shown, partial(_tell_of_the_scan, progress, part.file)))
            leads += [each for each in margins.leads_of([scan]) if (each.span.cell, each.span.line) in lines]
    return leads


def _tell_of_the_scan(progress: Progress, file: str, done: int, total: int) -> None:
    progress.say(f"scanning, {done}/{total} links of {file}")


def _tell(results: Results, leads: Sequence[Finding], has_only_leads: bool) -> None:
    terminal = Terminal(results, wants_colour(sys.stdout))
    for line in (*terminal.errors(), *terminal.disputes(), *(() if has_only_leads else terminal.summary())):
        print(line)
    if leads:
        counts = Counter(lead.status for lead in leads)
        tally = f"{counts['holds']} holds, {counts['suspect']} suspect, the rest not checked"
        print(f"Links without a comment: {tally}. These are leads, not verdicts.")
