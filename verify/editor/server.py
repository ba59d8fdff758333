"""The protocol: what an editor may send, and what it is answered."""

from __future__ import annotations

import asyncio
import copy
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, get_args

from lsprotocol import types
from pygls.capabilities import get_capability
from pygls.lsp.server import LanguageServer

from verify import __version__
from verify.documents.changes import Change
from verify.documents.source import Span
from verify.editor import completion, hover, navigation
from verify.editor.actions import Action, actions
from verify.editor.buffers import Buffer, path_of
from verify.editor.places import extents, is_within
from verify.editor.publishing import Publisher, Style, as_sent, buffer_of
from verify.editor.session import Session, View, key_of
from verify.language.tree.claims import Claim, Obligation
from verify.report.text import neutral, shorten
from verify.run.options import Options
from verify.run.workers.packing import packed
from verify.run.workers.pool import Lost, Pool
from verify.run.workers.stack import deep

# Seconds that a request waits, before it is answered with what is known by then.
FOR_THE_READING, FOR_A_VERDICT, FOR_ADVICE, FOR_NAMES = 30.0, 3.0, 10.0, 0.5
EXPLANATION_SECONDS = 2.0  # of counted work

Result = TypeVar("Result")
_KINDS = {
    "label": types.CompletionItemKind.Variable,
    "theorem": types.CompletionItemKind.Function,
    "law": types.CompletionItemKind.Constant,
    "file": types.CompletionItemKind.Module,
}


class Server:
    def __init__(self, options: Options) -> None:
        self._options = options
        # pygls would count a form feed as the end of a line, so it is told nothing of parts of a text.
        self.lsp = lsp = LanguageServer("verify", __version__, types.TextDocumentSyncKind.Full)
        self._session: Session | None = None
        # What a request needs of a reader or a prover is done aside, so that it never waits behind a check.
        self._thread, self._pool = ThreadPoolExecutor(1), Pool(1)
        self._reasons: tuple[Obligation | None, asyncio.Future[Any] | None] = None, None
        self._actions: tuple[object, asyncio.Future[list[Action]] | None] = None, None
        handlers: dict[str, Callable[..., Any]] = {
            types.INITIALIZE: self._initialize,
            types.TEXT_DOCUMENT_DID_OPEN: self._open,
            types.TEXT_DOCUMENT_DID_CHANGE: self._change,
            types.TEXT_DOCUMENT_DID_CLOSE: self._close,
            types.TEXT_DOCUMENT_HOVER: self._hover,
            types.TEXT_DOCUMENT_DEFINITION: self._definition,
            types.TEXT_DOCUMENT_COMPLETION: self._completion,
            types.TEXT_DOCUMENT_CODE_ACTION: self._code_actions,
            types.TEXT_DOCUMENT_INLAY_HINT: self._inlay_hints,
        }
        settings = {
            types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=[" "]),
            types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix]),
        }
        for method, handler in handlers.items():
            lsp.feature(method, settings.get(method))(partial(handler))  # pygls sets attributes on what it is given
        for method in (types.TEXT_DOCUMENT_DID_SAVE, types.WORKSPACE_DID_CHANGE_CONFIGURATION):
            lsp.feature(method)(lambda params: None)  # editors send these unasked

    def serve(self, *streams: Any) -> int:
        try:
            self.lsp.start_io(*streams)
        finally:
            if self._session:
                self._session.close()
        return 0 if self.lsp.protocol._shutdown else 1

    @property
    def session(self) -> Session:
        if self._session is None:
            raise RuntimeError("`initialize` must come first")
        return self._session

    def _initialize(self, params: types.InitializeParams) -> None:
        wishes = params.initialization_options if isinstance(params.initialization_options, dict) else {}
        style = wishes.get("marks", "inlay")
        if style not in get_args(Style):
            problem = f"verify: `marks` is {shorten(repr(style))}: choose from {', '.join(get_args(Style))}"
            self.lsp.window_show_message(types.ShowMessageParams(types.MessageType.Warning, neutral(problem)))
            style = "inlay"
        self._publisher = Publisher(self.lsp, style)
        self._session = Session(self._options, self._show, scans=wishes.get("scan") is not False)

    def _show(self, changed: Iterable[View]) -> None:
        self._publisher.show(changed, self.session.views.values())

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        item, encoding = params.text_document, self.lsp.workspace.position_encoding or "utf-16"
        path, units = path_of(item.uri, item.language_id), getattr(encoding, "value", encoding)
        self.session.open(Buffer(item.uri, path, item.text, units, item.version))

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if view := self.session.views.get(params.text_document.uri):
            buffer = replace(view.buffer, version=params.text_document.version)
            for change in params.content_changes:
                buffer = buffer.after(change)
            self.session.change(buffer)

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.session.shut(params.text_document.uri)

    async def _wait(self, view: View, buffer: Buffer, is_met: Callable[[], object], seconds: float) -> bool:
        """Whether the text is still the one that was asked about, and read."""
        await self.session.until(lambda: view.buffer is not buffer or view.stage == "done" or is_met(), seconds)
        return view.buffer is buffer and view.has_reached("read")

    async def _read(self, uri: str) -> View | None:
        view = self.session.views.get(uri)
        if view is None or not view.buffer.is_checked:
            return None
        return view if await self._wait(view, view.buffer, partial(view.has_reached, "read"), FOR_THE_READING) else None

    def _aside(self, work: Callable[..., Result], *arguments: object) -> asyncio.Future[Result]:
        return asyncio.get_running_loop().run_in_executor(self._thread, deep, work, *arguments)

    async def _hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (view := await self._read(params.text_document.uri)):
            return None
        buffer, place = view.buffer, _place(view, params.position)
        subject = deep(hover.subject_at, view, place)
        if subject.claim and not subject.result:
            if not await self._wait(view, buffer, lambda: subject.claim in view.findings.results, FOR_A_VERDICT):
                return None
            subject = deep(hover.subject_at, view, place)
        reasons, reading = None, view.reading
        if subject.claim and subject.step and subject.outcome and subject.outcome.verdict == "proved":
            reasons = await self._reasons_for(subject.claim, subject.step)
        if view.buffer is not buffer or view.reading is not reading or not view.has_reached("read"):
            return None
        found = deep(hover.sections, view, place, subject, reasons)
        formats = get_capability(self.lsp.client_capabilities, "text_document.hover.content_format")
        if formats and types.MarkupKind.Markdown not in formats:
            content = types.MarkupContent(types.MarkupKind.PlainText, hover.as_text(found))
        else:
            content = types.MarkupContent(types.MarkupKind.Markdown, hover.as_markdown(found))
        return types.Hover(content) if found else None

    async def _reasons_for(self, claim: Claim, step: Obligation) -> hover.Reasons | None:
        asked, answer = self._reasons
        if asked is not step or answer is None:
            call = packed("verify.editor.tasks:reasons", claim, step, EXPLANATION_SECONDS)
            self._reasons = step, (answer := self._aside(self._pool.map, call, [()]))
        with suppress(TimeoutError):
            (found,) = await asyncio.wait_for(asyncio.shield(answer), FOR_A_VERDICT)
            return None if isinstance(found, Lost) else found
        return None

    async def _definition(self, params: types.DefinitionParams) -> types.Location | None:
        view = await self._read(params.text_document.uri)
        span = view and deep(navigation.declaration, view, _place(view, params.position))
        if not view or not span or not Path(span.file).is_absolute():
            return None
        opened = (each.buffer for each in self.session.views.values() if each.is_here(span))
        buffer = next(opened, None) or buffer_of(key_of(span.file), view)
        start = buffer.position(span.line, span.column) if span.cell is None else types.Position(0, 0)
        return types.Location(buffer.uri, types.Range(start, start))

    async def _completion(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        view = self.session.views.get(params.text_document.uri)
        if view is None or not view.buffer.is_checked:
            return []
        buffer = view.buffer
        if not (wanted := completion.word_to_complete(buffer, buffer.place(params.position))):
            return []
        keyword, word = wanted
        if keyword == "by":  # an earlier reading has nearly the same names
            await self._wait(
                view, buffer, lambda: view.has_reached("read"), FOR_NAMES if view.reading else FOR_THE_READING
            )
        then = copy.copy(view)
        then.buffer = buffer
        offers = deep(completion.hints, then, word) if keyword == "by" else completion.files(buffer)
        return [
            types.CompletionItem(
                offer.name,
                kind=_KINDS[offer.kind],
                detail=neutral(offer.detail) or None,
                sort_text=f"{rank:05}",
                text_edit=_edit(Change(word, offer.name), buffer),
                additional_text_edits=[_edit(offer.also, buffer)] if offer.also else None,
            )
            for rank, offer in enumerate(offers)
        ]

    async def _code_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        only = params.context.only
        if (only and types.CodeActionKind.QuickFix not in only) or not (
            view := await self._read(params.text_document.uri)
        ):
            return []
        buffer, lines = view.buffer, range(params.range.start.line + 1, params.range.end.line + 2)
        if not await self._wait(view, buffer, lambda: not _awaits_advice(view, lines), FOR_ADVICE):
            return []
        if any(is_within(span, lines) for span in view.untouched):
            await self.session.until(lambda: view.annotations is not None or view.buffer is not buffer, FOR_ADVICE)
        if view.buffer is not buffer or not view.has_reached("read"):
            return []
        state = (buffer, lines, id(view.findings), id(view.leads), view.annotations)
        asked, answer = self._actions
        if asked != state or answer is None:  # an editor asks at each move of the cursor
            self._actions = (
                state,
                (answer := self._aside(actions, copy.copy(view), lines, self._pool, self._options.timeout)),
            )
        found = await asyncio.shield(answer)
        return [self._code_action(each, buffer) for each in found] if view.buffer is buffer else []

    def _code_action(self, action: Action, buffer: Buffer) -> types.CodeAction:
        edits = [_edit(change, buffer) for change in action.changes]
        edit = types.WorkspaceEdit({buffer.uri: edits})
        if get_capability(self.lsp.client_capabilities, "workspace.workspace_edit.document_changes"):
            document = types.OptionalVersionedTextDocumentIdentifier(buffer.uri, buffer.version)
            edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
        return types.CodeAction(
            neutral(shorten(action.title, 120)),
            types.CodeActionKind.QuickFix,
            [as_sent(action.mends, buffer)] if action.mends else None,
            action.is_preferred,
            edit=edit,
        )

    async def _inlay_hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        view = self.session.views.get(params.text_document.uri)
        if view is None or not view.buffer.is_checked:
            return []
        if not self._publisher.can_refresh:  # it will not ask again before the next edit
            await self._wait(view, view.buffer, partial(view.has_reached, "settled"), FOR_THE_READING)
        first, last = params.range.start.line, params.range.end.line
        return [hint for hint in self._publisher.hints(view) if first <= hint.position.line <= last]


def _place(view: View, position: types.Position) -> Span:
    """Under the name that the file has in its own spans."""
    place = view.buffer.place(position)
    return replace(place, file=view.modules[0].file) if view.modules else place


def _edit(change: Change, buffer: Buffer) -> types.TextEdit:
    return types.TextEdit(buffer.range(change.span), buffer.with_its_line_ends(change.text))


def _awaits_advice(view: View, lines: range) -> bool:
    """A theorem to cite is sought last."""
    claims = (claim for module in view.modules for claim in module.claims if claim not in view.findings.results)
    pending = (span for claim in claims for span in extents(claim))
    unknown = (each.diagnostic.span for each in view.problems if each.diagnostic.tag == "unknown")
    return any(is_within(span, lines) for span in (*pending, *unknown))
