"""The whole page: a summary, the graph, and each file with its claims in the place where they stand."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from verify.documents.model import Cell, Document, Formula, ProofBlock
from verify.documents.source import Span
from verify.language.files.modules import Module
from verify.language.terms.locate import library_root
from verify.report import diagnostics
from verify.report.excerpt import excerpt
from verify.report.markup import Content, joined, tag
from verify.report.page.blocks import problem_view
from verify.report.page.claim import ClaimView, definition_view
from verify.report.page.graph import dependency_graph
from verify.report.page.prose import passages
from verify.report.page.verdicts import badge
from verify.report.terminal import Terminal
from verify.run.checker import claims_by_file
from verify.run.files import with_their_uses
from verify.run.results import Error, FileResult, Results, overlap
from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep

# Should any markup ever slip through, the browser still runs and fetches nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_FOLDERS = re.compile(r"(?<![^\s(`])(?:[A-Za-z]:\\|/)[^`():\n]*[/\\](?=[^/\\\s]+\.\w)")  # of an absolute path


def page(modules: Sequence[Module], results: Results, pool: Pool) -> str:
    """`results` are those of `modules`, checked with `explain`. The pool makes the drawings."""
    report = _Report(modules, results, pool)
    names = [_shown(file.file) for file in results.files if file.requested and (file.claims or file.errors)]
    title = names[0] if len(names) == 1 else "Checked notes"
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><meta http-equiv="Content-Security-Policy" content="{}">'
    ).format(_POLICY)
    summary = tag("header", tag("h1", title), map(_tally, Terminal(results).summary()))
    body = tag(
        "body", tag("main", summary, report.overview(), deep(report.files, everything=True)), class_="verify page"
    )
    return f"<!DOCTYPE html>\n{tag('html', tag('head', head, tag('title', title), _style()), body, lang='en')}\n"


def fragment(modules: Sequence[Module], results: Results, pool: Pool) -> str:
    """The files that were asked for, to stand inside another page."""
    files = deep(_Report(modules, results, pool).files, everything=False)
    return tag("div", _style(), files, map(_tally, Terminal(results).summary()), class_="verify")


def _tally(text: str) -> Markup:
    return tag("p", text, class_="tally")


def _style() -> Markup:
    return tag("style", Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8")))


def _shown(file: str) -> str:
    """A page is for publishing, so it tells nothing of the folders around the notes."""
    path = Path(file)
    if path.is_relative_to(library_root()):
        return f"library: {path.relative_to(library_root())}"
    near = Path(os.path.relpath(path)) if path.is_relative_to(Path.cwd()) else path
    return path.name if near.is_absolute() or ".." in near.parts else str(near)


def _hidden_places(document: Document | None) -> Iterator[Span]:
    for piece in document.pieces if document else ():
        if isinstance(piece, Formula | ProofBlock | Cell) and not piece.shown:
            yield piece.place


class _Report:
    def __init__(self, modules: Sequence[Module], results: Results, pool: Pool) -> None:
        self.results, self.pool = results, pool
        everything = with_their_uses(modules)
        self.modules = {module.file: module for module in reversed(everything)}
        self.claims = claims_by_file(everything)
        self.hidden = [place for module in everything for place in _hidden_places(module.document)]
        self.anchors = {
            claim.span: f"{number}-{claim.name}"
            for number, claim in enumerate(results.claims, start=1)
            if not self._is_hidden(claim.span, claim.conclusion)
        }

    def _is_hidden(self, *spans: Span | None) -> bool:
        return any(span and place.file == span.file and overlap(place, span) for place in self.hidden for span in spans)

    def overview(self) -> Content:
        """The claims that were asked for, with those that they rest on and any that failed."""
        wanted = {claim.span for file in self.results.files if file.requested for claim in file.claims}
        for claim in reversed(self.results.claims):
            if claim.span in wanted or not claim.passes():
                wanted |= {claim.span, *(cited.span for cited in claim.rests_on)}
        claims = [claim for claim in self.results.claims if claim.span in wanted and claim.span in self.anchors]
        key = tag("p", "An arrow leads from a claim to each that rests on it. A diamond is an axiom.", class_="tally")
        graph = tag(
            "details", tag("summary", "What rests on what"), key, dependency_graph(claims, self.anchors), open=""
        )
        return tag("nav", graph, aria_label="Claims") if claims else None

    def files(self, everything: bool) -> Markup:
        """Those that were asked for come first."""
        parts = []
        for file in sorted(self.results.files, key=lambda file: not file.requested):
            module = self.modules.get(file.file) or Module(None, file.file, "")
            passes = not file.errors and all(claim.passes() for claim in file.claims)
            if not (file.claims or module.definitions or file.errors):
                continue
            if file.requested:
                name = tag("p", _shown(file.file), class_="file") if everything else None
                parts.append(tag("article", name, self._contents(module, file)))
            elif everything or not passes:
                summary = tag("summary", f"Used: {_shown(file.file)}", class_="file")
                parts.append(tag("details", summary, self._contents(module, file), open=None if passes else ""))
        return joined(parts)

    def _contents(self, module: Module, file: FileResult) -> Iterator[Markup]:
        lines = module.text.split("\n")
        views = [(each.span, definition_view(each)) for each in module.definitions if not self._is_hidden(each.span)]
        if file.errors:
            public = _without_comments(module.text, module.file).split("\n")
            views += [
                (each.span, _error_view(each, [] if self._is_hidden(each.span) else public)) for each in file.errors
            ]
        for claim, result in zip(self.claims.get(file.file, ()), file.claims, strict=True):
            if claim.span in self.anchors:
                source = [] if claim.is_check or claim.is_printed else lines
                view = ClaimView(claim, result, self.anchors, source, self.pool).html()
                views.append((claim.span, view))
            elif not result.passes():
                told = tag("p", f"A claim in text that is not shown, on line {claim.span.line}.")
                views.append((claim.span, tag("section", badge(result.verdict, False), told, class_="card bad")))
        placed = [((each.cell or 0, each.line), each.html) for each in passages(module.text, module.document)]
        placed += [((span.cell or 0, span.end_line), view) for span, view in views]
        return (html for _, html in sorted(placed, key=lambda item: item[0]))


def _without_comments(text: str, file: str) -> str:
    """On the same lines and columns. Marks stay."""
    comment = (
        r"(?<![\\%])%++(?!\s*verify).*" if file.lower().endswith(".tex") else r"(?s)<!--(?!-*\s*verify).*?(?:-->|\Z)"
    )
    return re.sub(comment, lambda found: re.sub(r".", " ", found[0]), text, flags=re.I)


def _error_view(error: Error, lines: Sequence[str]) -> Markup:
    rows = excerpt(lines, error.span) if error.span.cell is None else []
    source = tag("pre", "\n".join(f"{text}\n{carets}" for _, text, carets in rows), tabindex=0) if rows else None
    message = _FOLDERS.sub("", error.message)
    problem = problem_view(diagnostics.of_error(replace(error, message=message)), source)
    return tag("section", badge("error"), problem, class_="card bad")
