"""Tells the editor what has changed: diagnostics, and the marks in the way that it can show them."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer

from verify.documents.source import Span
from verify.editor.buffers import Buffer
from verify.editor.marks import PENDING, Mark
from verify.editor.places import is_within
from verify.editor.session import View
from verify.language.terms.locate import library_root
from verify.report.diagnostics import Diagnostic
from verify.report.page.verdicts import SIGNS
from verify.report.text import neutral

Style = Literal["inlay", "diagnostics", "notification", "none"]
MARKS = "$/verify/marks"
REFRESH_EVERY = 0.05  # seconds. Each has the editor ask for all hints again

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Publisher:
    def __init__(self, server: LanguageServer, style: Style) -> None:
        self._server, self.style = server, style
        self.can_refresh = get_capability(server.client_capabilities, "workspace.inlay_hint.refresh_support", False)
        self._diagnostics: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}  # as last sent, by URI
        self._marks: dict[str, object] = {}
        self._refresh: asyncio.TimerHandle | None = None

    def show(self, changed: Iterable[View], every: Iterable[View]) -> None:
        views = {view.buffer.uri: view for view in every}
        changed = [view for view in changed if view.buffer.is_checked]
        for view in changed:
            if views.get(view.buffer.uri) is view:
                self._send_marks(view)
                self._send_own(view)
            else:
                self._marks.pop(view.buffer.uri, None)
        if any(view.has_reached("settled") or view.buffer.uri not in views for view in changed):
            self._send_the_others(views)

    def hints(self, view: View) -> list[types.InlayHint]:
        """An editor that cannot be told to ask again would keep a tick after a change of another file."""
        library = library_root()
        modules = view.reading.modules if view.reading else ()
        own = {each.path for each in modules if each.path and not each.path.is_relative_to(library)}
        is_alone = own <= {view.buffer.key} and not any(each.is_a_part for each in modules)
        return [
            types.InlayHint(_widened(mark.span, view.buffer).end, _label(mark), padding_left=True)
            for mark in view.marks
            if self.style == "inlay" and mark.verdict != PENDING and (self.can_refresh or is_alone)
        ]

    def _send_own(self, view: View) -> None:
        """Until there is news, the editor moves the old ones along. Each version of a text gets one list at least."""
        found = list(diagnostics_of(view))
        if self.style == "diagnostics":
            found += [_tick(mark, view.buffer) for mark in view.marks if mark.passes]
        elif view.stage is None or _is_still_open(view):
            return
        version, sent = self._diagnostics.get(view.buffer.uri, (None, []))
        is_due = view.has_reached("settled") and (
            view.buffer.uri not in self._diagnostics or version != view.buffer.version
        )
        if found != sent or is_due:
            self._publish(view.buffer.uri, view.buffer.version, found)

    def _send_the_others(self, views: dict[str, View]) -> None:
        """Those of files that are not open, but that an open one includes or uses."""
        opened = {view.buffer.key for view in views.values()}
        others: dict[str, list[types.Diagnostic]] = {}
        for view in views.values():
            for path, problems in view.elsewhere.items():
                if path not in opened and path.as_uri() not in others:
                    buffer = buffer_of(path, view)
                    others[buffer.uri] = [as_sent(each.diagnostic, buffer) for each in problems]
        for uri in (self._diagnostics.keys() | others.keys()) - views.keys():
            if others.get(uri, []) != self._diagnostics.get(uri, (None, []))[1]:
                self._publish(uri, None, others.get(uri, []))
            if uri not in others:
                del self._diagnostics[uri]

    def _publish(self, uri: str, version: int | None, found: list[types.Diagnostic]) -> None:
        self._diagnostics[uri] = version, found
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def _send_marks(self, view: View) -> None:
        uri, is_done = view.buffer.uri, view.stage == "done" and view.annotations is not None
        state = (view.marks, view.buffer.version, is_done) if self.style == "notification" else view.marks
        if self._marks.get(uri, []) == state:
            return
        self._marks[uri] = state
        if self.style == "notification":
            if is_done:
                self._send_own(view)  # whoever waits for the end finds the diagnostics there
            marks = [_plain(mark, view.buffer) for mark in view.marks]
            self._server.protocol.notify(
                MARKS, {"uri": uri, "version": view.buffer.version, "marks": marks, "done": is_done}
            )
        elif self.style == "inlay" and self.can_refresh and self._refresh is None:
            self._refresh = asyncio.get_running_loop().call_later(
                REFRESH_EVERY * bool(view.marks), self._ask_to_refresh
            )

    def _ask_to_refresh(self) -> None:
        self._refresh = None
        self._server.workspace_inlay_hint_refresh(None)


def _is_still_open(view: View) -> bool:
    """The edited step, so that a list without its failure would seem to say that it holds."""
    lines = view.edit.new
    is_pending = any(mark.verdict == PENDING and is_within(mark.span, lines) for mark in view.marks)
    return is_pending and not view.problems and not view.has_reached("read")


def buffer_of(path: Path, view: View) -> Buffer:
    """A file that is not open, as the view has read it."""
    text = view.reading.loader.shelf.disk.text_or_nothing(path) if view.reading else ""
    return Buffer(path.as_uri(), path, text, view.buffer.encoding)


def diagnostics_of(view: View) -> Iterator[types.Diagnostic]:
    suspects = (lead.diagnostic for lead in view.leads if lead.diagnostic.tag == "suspect")
    every = [*(each.diagnostic for each in (*view.problems, *view.earlier)), *suspects]
    return (as_sent(each, view.buffer) for each in sorted(every, key=lambda each: each.span.start))


def as_sent(diagnostic: Diagnostic, buffer: Buffer) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Hint if diagnostic.tag == "suspect" else _SEVERITIES[diagnostic.severity]
    place = diagnostic.span if diagnostic.span.cell is None else replace(diagnostic.span, line=1, end_line=1)
    return types.Diagnostic(_widened(place, buffer), in_words(diagnostic), severity, diagnostic.tag, source="verify")


def in_words(diagnostic: Diagnostic) -> str:
    first = diagnostic.message if diagnostic.tag == "error" else f"{diagnostic.tag}: {diagnostic.message}"
    lines = first.removesuffix(": ").split("\n")
    for heading, details in groupby(diagnostic.details, key=lambda detail: detail[0]):
        texts = [text for _, text in details]
        head, *rest = [", ".join(texts)] if heading == "counterexample" else texts
        lines += [f"{heading}: {head}", *(f"  {text.strip()}" for text in rest)]
    return "\n".join(map(neutral, lines))


def _widened(span: Span, buffer: Buffer) -> types.Range:
    """An empty one to the end of its line, and any other over the braces that it opens."""
    line = buffer.line(span.end_line)
    if span.start == span.end:
        return buffer.range(replace(span, end_column=max(len(line.rstrip()) + 1, span.column)))
    text, end = buffer.page.text[buffer.page.stretch(span)], span.end_column
    for _ in range(text.count("{") - text.count("}")):
        end += line[end - 1 : end] == "}"
    return buffer.range(replace(span, end_column=end))


def _label(mark: Mark) -> str:
    if mark.passes and mark.verdict == "refuted":
        return f"{SIGNS['proved']} refuted, as expected"
    sign = SIGNS.get(mark.verdict, "")
    return f"{sign} {mark.verdict}".strip() if mark.is_of_a_claim else sign


def _tick(mark: Mark, buffer: Buffer) -> types.Diagnostic:
    label = _label(mark._replace(is_of_a_claim=True))
    return types.Diagnostic(
        _widened(mark.span, buffer), label, types.DiagnosticSeverity.Hint, mark.verdict, source="verify"
    )


def _plain(mark: Mark, buffer: Buffer) -> dict[str, Any]:
    place = _widened(mark.span, buffer)
    ends = {
        name: {"line": end.line, "character": end.character}
        for name, end in (("start", place.start), ("end", place.end))
    }
    kind = "claim" if mark.is_of_a_claim else "step"
    return {"range": ends, "kind": kind, "verdict": mark.verdict, "passes": mark.passes, "label": _label(mark)}
