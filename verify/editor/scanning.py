"""The scan of an open file. It takes seconds, so it runs in a worker, which has one of its own for the prover."""

from __future__ import annotations

import gc
import os
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.documents.changes import Change
from verify.documents.disk import Disk
from verify.documents.model import Document, Formula
from verify.documents.shelf import Shelf
from verify.documents.source import Page
from verify.editor.leads import Annotations, Lead, Leads
from verify.language.latex.parsing.quoting import stretch_of, with_its_braces, without_comments
from verify.language.terms.locate import resolve_use
from verify.report.diagnostics import Diagnostic
from verify.run.checker import Checker
from verify.run.options import Options
from verify.run.workers.pool import Pool
from verify.run.workers.worker import sign_of_life, tell
from verify.scan import leads, output
from verify.scan.annotating.annotations import insertions_for
from verify.scan.digest import digest
from verify.scan.scanner import Scan, Scanner

FEW_DISPLAYS = 20  # a file with no more is scanned whole at once
TYPING_PAUSE = 0.3  # seconds, before the scan of a long file, which cannot stop while it parses
BEFORE, AFTER = 6, 2  # displays around an edit, which a first scan takes for the whole file


@cache
def _pool() -> Pool:
    with suppress(AttributeError, OSError):
        os.nice(5)  # a verdict comes before a lead
    pool = Pool(1)
    pool.meanwhile = sign_of_life
    return pool


def scan(path: Path, texts: Mapping[Path, str], line: int, options: Options) -> Annotations:
    scanner = Scanner(Checker(options, pool=_pool()))
    scanner.shelf = Shelf(resolve_use, Disk(texts))
    try:
        file = scanner.shelf.disk.call(path)
        document = next(each for each in scanner.documents(path) if each.file == file)
        if near := _near(document, line):
            tell(Leads(near[1], _leads(scanner.scan(near[0], _go_on))))
            time.sleep(TYPING_PAUSE)
            sign_of_life()
        whole = scanner.scan(document, _go_on)
        tell(Leads(range(sys.maxsize), _leads(whole)))
        places = {each.first_line: each.piece.span for each in reversed(whole.displays)}
        annotations = Annotations({places[each.line]: each.statements for each in insertions_for(whole, path, scanner)})
        del whole
        gc.collect()  # its trials refer to each other in circles
        return annotations
    finally:
        _pool().cancel()


def _go_on(done: int, total: int) -> None:
    sign_of_life()


def _near(document: Document, line: int) -> tuple[Document, range] | None:
    """A part of the document, and the lines of the display there and the next, whose left side may be in it."""
    displays = list(document.displays())
    if len(displays) <= FEW_DISPLAYS:
        return None
    here = next((place for place, each in enumerate(displays) if each.span.end_line >= line), len(displays) - 1)
    first, last = displays[max(here - BEFORE - 1, 0)], displays[min(here + AFTER, len(displays) - 1)]
    start = document.pieces.index(first) + 1 if here > BEFORE else 0
    part = replace(document, pieces=document.pieces[start : document.pieces.index(last) + 1])
    return part, range(displays[here].span.line, displays[min(here + 1, len(displays) - 1)].span.end_line + 1)


def _leads(scanned: Scan) -> list[Lead]:
    return [
        Lead(Diagnostic("warning", entry.status, entry.span, entry.why, tuple(output.details_of(entry))), _fix(lead))
        for lead, entry in zip(scanned.leads, digest(scanned).entries, strict=True)
    ]


def _fix(lead: leads.Lead) -> Change | None:
    """The lead has the whole side on one line. Only what differs is replaced, so the author's layout stays."""
    formula: Formula = lead.link.formula.piece
    if lead.side is None or lead.fix is None:
        return None
    text, side = without_comments(formula.text), with_its_braces(stretch_of(lead.side.span, formula), formula.text)
    old = [place for place in range(side.start, side.stop) if not text[place].isspace()]
    new = [place for place, sign in enumerate(lead.fix) if not sign.isspace()]
    before, after = "".join(text[place] for place in old), "".join(lead.fix[place] for place in new)
    head = len(os.path.commonprefix([before, after]))
    tail = len(os.path.commonprefix([before[head:][::-1], after[head:][::-1]]))
    # From the end of what is the same to where it is the same again, with the spaces between.
    start, stop = old[head - 1] + 1 if head else side.start, old[-tail] if tail else side.stop
    written = lead.fix[new[head - 1] + 1 if head else 0 : new[-tail] if tail else None]
    while start < stop and text[start].isspace() and written[:1].isspace():
        start, written = start + len(text[start:stop]) - len(text[start:stop].lstrip()), written.lstrip()
    if start < stop and text[stop - 1].isspace() and written[-1:].isspace():
        stop, written = start + len(text[start:stop].rstrip()), written.rstrip()
    page = Page(text, formula.span.file, line=formula.span.line, column=formula.span.column)
    return None if "\n" in text[start:stop] else Change(page.span(start, stop), written)
