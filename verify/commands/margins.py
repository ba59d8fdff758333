"""What the commands that put marks in a margin share: the leads of a scan, and the files of `--format latex`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from verify.commands import arguments
from verify.documents.model import Document
from verify.documents.shelf import Shelf
from verify.documents.source import SourceError
from verify.report.margin.findings import Finding
from verify.report.margin.package import OWN_LINE, package_files
from verify.report.outputs import write_outputs
from verify.report.text import error_line, neutral
from verify.run.results import Results
from verify.run.workers.stack import deep

if TYPE_CHECKING:
    from verify.scan.digest import Digest


def leads_of(scans: Iterable[Digest]) -> Iterator[Finding]:
    from verify.scan.output import details_of

    for scan in scans:
        for entry in scan.entries:
            details = details_of(entry) if entry.status != "not checked" else ()
            yield Finding(entry.span, entry.status, entry.why, tuple(details))
        for what, spans in (("definition", scan.definitions), ("condition", scan.conditions)):
            yield from (Finding(span, "not checked", f"the scan took it for a {what}") for span in spans)
        for error in scan.unparsed:
            yield Finding(error.span, "not checked", f"the formula is not read: {error.message}")


def papers_among(paths: Iterable[Path], shelf: Shelf) -> list[Document]:
    """The main file of each that is TeX. A call with none is a wrong one."""
    papers: dict[Document, None] = {}
    for path in (each for each in paths if each.suffix.lower() == ".tex"):
        try:
            papers |= {
                root: None for _, root in deep(shelf.readings, path) if "\\document" in "".join(root.sources.values())
            }
        except SourceError as error:
            print(error_line(error), file=sys.stderr)
    if not papers:
        arguments.wrong_call("--format latex needs a .tex file with `\\documentclass`, or a file that one includes")
    return list(papers)


def write_marks(
    papers: Sequence[Document],
    results: Results,
    leads: Iterable[Finding] = (),
    folder: Path | None = None,
    force: bool = False,
) -> bool:
    """Says whether it could."""
    try:
        contents = deep(package_files, papers, results, leads, folder)
    except SourceError as error:
        print(error_line(error), file=sys.stderr)
        return False
    write_outputs(contents, [path for paper in papers for path in paper.sources], force)
    print(neutral(f"Wrote {', '.join(map(str, contents))}"))
    if not all(any(OWN_LINE in text for text in paper.sources.values()) for paper in papers):
        print(f"Put {OWN_LINE} on a line of its own in the preamble, and run LaTeX twice.")
    return True
