"""The whole page: a summary, the graph, and each file with its claims in the place where they stand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from markupsafe import Markup

from verify.elaborate.locate import library_root
from verify.elaborate.modules import Module
from verify.report import diagnostics
from verify.report.excerpt import excerpt
from verify.report.markup import Content, joined, tag
from verify.report.page.blocks import problem_view
from verify.report.page.claim import ClaimView, definition_view
from verify.report.page.graph import dependency_graph
from verify.report.page.prose import passages
from verify.report.page.verdicts import badge
from verify.report.terminal import Terminal
from verify.run.files import with_their_uses
from verify.run.pool import Pool
from verify.run.results import Error, FileResult, Results
from verify.run.stack import deep

# Should any markup ever slip through, the browser still runs and fetches nothing.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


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
    path = Path(file)
    return f"library: {path.relative_to(library_root())}" if path.is_relative_to(library_root()) else file


class _Report:
    def __init__(self, modules: Sequence[Module], results: Results, pool: Pool) -> None:
        self.results, self.pool = results, pool
        self.pairs = list(zip(with_their_uses(modules), results.files, strict=True))
        self.anchors = {claim.span: f"{number}-{claim.name}" for number, claim in enumerate(results.claims, start=1)}

    def overview(self) -> Content:
        """The claims that were asked for, with those that they rest on and any that failed."""
        wanted = {claim.span for file in self.results.files if file.requested for claim in file.claims}
        for claim in reversed(self.results.claims):
            if claim.span in wanted or not claim.passes():
                wanted |= {claim.span, *(cited.span for cited in claim.rests_on)}
        claims = [claim for claim in self.results.claims if claim.span in wanted]
        key = tag("p", "An arrow leads from a claim to each that rests on it. A diamond is an axiom.", class_="tally")
        graph = tag(
            "details", tag("summary", "What rests on what"), key, dependency_graph(claims, self.anchors), open=""
        )
        return tag("nav", graph, aria_label="Claims") if claims else None

    def files(self, everything: bool) -> Markup:
        """Those that were asked for come first."""
        parts = []
        for module, file in sorted(self.pairs, key=lambda pair: not pair[1].requested):
            passes = not file.errors and all(claim.passes() for claim in file.claims)
            if not (module.claims or module.definitions or module.errors):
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
        views = [(definition.span, definition_view(definition)) for definition in module.definitions]
        views += [(error.span, _error_view(error, lines)) for error in file.errors]
        for claim, result in zip(module.claims, file.claims, strict=True):
            views.append((claim.span, ClaimView(claim, result, self.anchors, lines, self.pool).html()))
        placed = [((each.cell or 0, each.line), each.html) for each in passages(module.text, module.file)]
        placed += [((span.cell or 0, span.end_line), view) for span, view in views]
        return (html for _, html in sorted(placed, key=lambda item: item[0]))


def _error_view(error: Error, lines: Sequence[str]) -> Markup:
    rows = excerpt(lines, error.span) if error.span.cell is None else []
    source = tag("pre", "\n".join(f"{text}\n{carets}" for _, text, carets in rows), tabindex=0) if rows else None
    return tag("section", badge("error"), problem_view(diagnostics.of_error(error), source), class_="card bad")
