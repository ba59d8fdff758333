"""The whole page: a summary, the graph, and each document with its claims in the place where they stand."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from itertools import count, groupby
from pathlib import Path
from zlib import crc32

from markupsafe import Markup

from verify.documents.model import Cell, Document, Formula, ProofBlock
from verify.documents.shelf import Shelf
from verify.documents.source import Span
from verify.language.files.modules import Module
from verify.language.terms.locate import library_root
from verify.report import diagnostics
from verify.report.excerpt import excerpt
from verify.report.margin.findings import Finding, Findings
from verify.report.markup import Content, joined, tag
from verify.report.page.blocks import problem_view, without_phantoms
from verify.report.page.claim import ClaimView, definition_view
from verify.report.page.graph import dependency_graph
from verify.report.page.notes.markdown import markdown_view
from verify.report.page.notes.sheet import Card, Heading, Sheet
from verify.report.page.notes.tex import tex_view
from verify.report.page.summary import contents_of, summary_of, tally_of
from verify.report.page.verdicts import badge
from verify.report.terminal import Terminal
from verify.run.checker import claims_by_file
from verify.run.files import outermost, with_their_uses
from verify.run.results import Error, FileResult, Results, overlap
from verify.run.workers.pool import Pool
from verify.run.workers.stack import deep

# Should any markup ever slip through, the browser still runs and fetches nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; base-uri 'none'; form-action 'none'"
_FOLDERS = re.compile(r"(?<![^\s(`])(?:[A-Za-z]:\\|/)[^`():\n]*[/\\](?=[^/\\\s]+\.\w)")  # of an absolute path
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}  # each has its own glyphs
_FEWEST_CHARACTERS = 20  # of such a script, for a document to be in its language


def page(
    modules: Sequence[Module], results: Results, pool: Pool, leads: Iterable[Finding] = (), shelf: Shelf | None = None
) -> str:
    """`results` are those of `modules`, checked with `explain`. The pool makes the drawings.

    With the shelf that they were read from, a chapter has the numbers of its book, and a paper its bibliography.
    """
    report = _Report(modules, results, pool, leads, shelf)
    articles = deep(report.files, everything=True)
    sheets, names = report.sheets, report.names
    only = sheets[0] if len(sheets) == len(names) == 1 else None
    title = (only and only.title) or joined(names[0] if len(names) == 1 else "Checked notes")
    head = Markup(
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><meta http-equiv="Content-Security-Policy" content="{}">'
    ).format(_POLICY)
    summary = tag(
        "section",
        map(_tally, tally_of(results, sheets)),
        summary_of(sheets, [_shown(sheet.document.file) for sheet in sheets], report.placed.values()),
        aria_label="Summary",
        class_="summary",
    )
    header = tag("header", tag("h1", title), tag("p", only.byline) if only and only.byline else None, class_="title")
    main = tag("main", header, summary, contents_of(sheets), report.overview(), articles)
    top = tag("head", head, tag("title", title.striptags()), _style(_font()))
    return f"<!DOCTYPE html>\n{tag('html', top, tag('body', main, class_='verify page'), lang='en')}\n"


def fragment(modules: Sequence[Module], results: Results, pool: Pool) -> str:
    """The files that were asked for, to stand inside another page. It has no font, which every cell would repeat."""
    files = deep(_Report(modules, results, pool).files, everything=False)
    return tag("div", _style(), files, map(_tally, Terminal(results).summary()), class_="verify")


def _tally(text: str) -> Markup:
    return tag("p", text, class_="tally")


def _style(more: str = "") -> Markup:
    return tag("style", Markup(files(__package__).joinpath("style.css").read_text(encoding="utf-8") + more))


def _font() -> str:
    folder = files(__package__).joinpath("font")
    source = f"url(data:font/woff2;base64,{b64encode(folder.joinpath('verify-math.woff2').read_bytes()).decode()})"
    licence = folder.joinpath("OFL.txt").read_text(encoding="utf-8")
    credit = f"/* The font is a subset of STIX Two Math.\n{licence} */"
    return f'{credit}\n@font-face {{ font-family: "Verify Math"; src: {source}; }}'


def _public(message: str) -> str:
    return without_phantoms(_FOLDERS.sub("", message))


def _language(text: str) -> str | None:
    return next((name for name, signs in _SCRIPTS.items() if len(re.findall(signs, text)) >= _FEWEST_CHARACTERS), None)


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
    def __init__(
        self,
        modules: Sequence[Module],
        results: Results,
        pool: Pool,
        leads: Iterable[Finding] = (),
        shelf: Shelf | None = None,
    ) -> None:
        self.results, self.pool, self.shelf = results, pool, shelf
        self.findings = Findings(results, leads)
        self.sheets: list[Sheet] = []  # of the notes that were asked for
        self.names: list[str] = []  # of all that was asked for and is shown
        self.modules = everything = with_their_uses(modules)
        self._unplaced = {file.file: file for file in results.files}
        self._serials = count(1)
        # The cells of a notebook share one page, on which a mark must not open another cell's reasons.
        self._prefix = format(crc32(repr([(each.file, each.text) for each in modules]).encode()), "x")
        self.claims = claims_by_file(everything)
        self.hidden = [place for module in everything for place in _hidden_places(module.document)]
        self.anchors = {
            claim.span: f"{number}-{claim.name}"
            for number, claim in enumerate(results.claims, start=1)
            if not self._is_hidden(claim.span, claim.conclusion)
        }
        self.placed = {
            each.span: (each, self.anchors[each.span]) for each in results.claims if each.span in self.anchors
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
        is_open = "" if any(claim.rests_on for claim in claims) else None
        picture = dependency_graph(claims, self.anchors)
        graph = tag("details", tag("summary", "What rests on what"), key, picture, open=is_open)
        return tag("nav", graph, aria_label="Claims") if claims else None

    def files(self, everything: bool) -> Markup:
        """Those that were asked for come first. A paper is one, with all that it includes."""
        wholes = outermost(self.modules)
        wholes += [Module(None, name, "") for name in self._unplaced if all(name != each.file for each in self.modules)]
        asked = [module for module in wholes if self._unplaced[module.file].requested]
        shown = [module for module in asked if self._has_mathematics(module)] or asked[:1]
        used = [module for module in wholes if module not in asked and self._has_mathematics(module)]
        parts = [
            self._article(module, is_named=everything and len(shown) > 1, is_titled=len(shown) > 1 or not everything)
            for module in shown
        ]
        for module in used:
            passes = all(not file.errors and all(each.passes() for each in file.claims) for file in self._of(module))
            if everything or not passes:
                summary = tag("summary", f"Used: {_shown(module.file)}", class_="file")
                parts.append(tag("details", summary, self._contents(module)[0], open=None if passes else ""))
        return joined(parts)

    def _of(self, module: Module) -> list[FileResult]:
        names = dict.fromkeys(part.file for part in module.with_its_parts())
        return [self._unplaced[name] for name in names if name in self._unplaced]

    def _has_mathematics(self, module: Module) -> bool:
        has_definitions = any(part.definitions for part in module.with_its_parts())
        return has_definitions or any(file.claims or file.errors or file.displays for file in self._of(module))

    def _article(self, module: Module, is_named: bool, is_titled: bool) -> Markup:
        """One that is alone has its title at the head of the page."""
        (html, sheet), name, anchor = self._contents(module), _shown(module.file), self._anchor()
        self.names.append(name)
        self.sheets += [sheet] if sheet else []
        head: Content = None
        if is_titled:
            head = [
                tag("p", name, id=anchor, class_="file") if is_named else None,
                tag("h2", sheet.title) if sheet and sheet.title else None,
            ]
            if sheet:
                sheet.headings.insert(0, Heading(0, sheet.title or joined(name), anchor))
        return tag("article", head, html, lang=_language(html))

    def _anchor(self) -> str:
        return f"at-{self._prefix}-{next(self._serials)}"

    def _contents(self, module: Module) -> tuple[Markup, Sheet | None]:
        parts = {part.file: part for part in reversed([*module.with_its_parts()])}
        cards = [card for file in self._of(module) for card in self._cards(parts[file.file], file)]
        for file in self._of(module):  # a file that two papers include has its claims in the first
            self._unplaced[file.file] = replace(file, claims=(), errors=())
            self.claims.pop(file.file, None)
        if module.document is None:
            placed = [*self._comments(module.text), *((card.span.end_line, card.html) for card in cards)]
            return joined(html for _, html in sorted(placed, key=lambda item: item[0])), None
        return self._notes(module.document, cards, self._whole(module.document))

    def _whole(self, document: Document) -> Document:
        readings = self.shelf.readings(document.path) if self.shelf and document.path else []
        return next((root for part, root in readings if part is document), document)

    def _notes(self, document: Document, cards: list[Card], whole: Document) -> tuple[Markup, Sheet]:
        sheet = Sheet(document, whole, self.findings.beside(document), cards, self.placed, self._anchor, _public)
        is_tex = document.file.lower().endswith(".tex")
        html = tex_view(sheet, self._bibliography(whole)) if is_tex else markdown_view(sheet)
        fill = sheet.references.filled_in
        sheet.title = sheet.title and fill(sheet.title)
        sheet.headings = [each._replace(html=fill(each.html)) for each in sheet.headings]
        return fill(html + joined(card.html for card in sheet.cards)), sheet

    def _bibliography(self, paper: Document) -> Document | None:
        path = self.shelf.disk.find(paper.path.with_suffix(".bbl")) if self.shelf and paper.path else None
        text = self.shelf.disk.text_or_nothing(path) if self.shelf and path else ""
        return self.shelf.of_text(text, "bibliography.tex") if self.shelf and "thebibliography" in text else None

    def _comments(self, text: str) -> Iterator[tuple[int, Markup]]:
        """Those at the margin of a proof file, each with its first line."""
        shelf = Shelf(lambda name, beside: None)
        for is_comment, run in groupby(enumerate(text.split("\n"), start=1), lambda line: line[1].startswith("#")):
            if is_comment:
                numbers, lines = zip(*run, strict=True)
                words = shelf.of_text("\n".join(line.lstrip("#").removeprefix(" ") for line in lines), "comment.md")
                html, sheet = self._notes(words, [], words)
                yield numbers[0], joined([sheet.title and tag("h2", sheet.title), html])

    def _cards(self, module: Module, file: FileResult) -> list[Card]:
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
        return [Card(*view) for view in views]


def _without_comments(text: str, file: str) -> str:
    """On the same lines and columns. Marks stay."""
    comment = (
        r"(?<![\\%])%++(?!\s*verify).*" if file.lower().endswith(".tex") else r"(?s)<!--(?!-*\s*verify).*?(?:-->|\Z)"
    )
    return re.sub(comment, lambda found: re.sub(r".", " ", found[0]), text, flags=re.I)


def _error_view(error: Error, lines: Sequence[str]) -> Markup:
    rows = excerpt(lines, error.span) if error.span.cell is None else []
    source = tag("pre", "\n".join(f"{text}\n{carets}" for _, text, carets in rows), tabindex=0) if rows else None
    problem = problem_view(diagnostics.of_error(replace(error, message=_public(error.message))), source)
    return tag("section", badge("error"), problem, class_="card bad")
