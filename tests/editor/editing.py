"""An editor, as the tests play it."""

import asyncio
import os
import re
import sys
from pathlib import Path
from textwrap import dedent

from lsprotocol import types
from pytest_lsp import ClientServerConfig, make_test_lsp_client

from tests.support import ROOT

PATIENCE = 120  # seconds, for what takes one
COMMAND = [sys.executable, "-m", "verify", "lsp", "--jobs", "1", "--timeout", "1"]


def client_that_keeps_all():
    client = make_test_lsp_client()
    client.heard = []

    @client.feature("$/verify/marks")
    def marks(params):
        client.heard.append(params)

    return client


def config():
    return ClientServerConfig(COMMAND, client_that_keeps_all)


def with_the_checkout_on_the_path():
    return {"PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])}


async def until(is_met):
    async with asyncio.timeout(PATIENCE):
        while not (found := is_met()):
            await asyncio.sleep(0.01)
    return found


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Tab:
    """An open file. Its text is not saved unless it was before."""

    def __init__(self, client, path, text=None, uri=None, language=""):
        self.client, self.uri, self.version = client, uri or Path(path).as_uri(), 1
        self.text = Path(path).read_text(encoding="utf-8") if text is None else dedent(text).removeprefix("\n")
        self.name = types.TextDocumentIdentifier(self.uri)
        self._since = len(client.heard)
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri, language, 1, self.text))
        )

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.name))

    def write(self, text):
        self.text = text
        self.send(types.TextDocumentContentChangeWholeDocument(text))

    def replace(self, old, new):
        assert old in self.text
        self.write(self.text.replace(old, new, 1))

    def send(self, change):
        self.version += 1
        self.listen()
        name = types.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    def listen(self):
        """Forgets what was heard so far."""
        self._since = len(self.client.heard)

    @property
    def heard(self):
        return [
            each for each in self.client.heard[self._since :] if (each.uri, each.version) == (self.uri, self.version)
        ]

    async def done(self):
        """The verdict of each claim, in order."""
        await until(lambda: self.heard and self.heard[-1].done)
        return [mark.verdict for mark in self.heard[-1].marks if mark.kind == "claim"]

    @property
    def steps(self):
        return [(self.at(mark.range), mark.verdict) for mark in self.heard[-1].marks if mark.kind == "step"]

    @property
    def diagnostics(self):
        return list(self.client.diagnostics.get(self.uri, ()))

    def position(self, text):
        """At the `‸` in a stretch of the text, or else at its start."""
        before = self.text[: self.text.index(text.replace("‸", "")) + max(text.find("‸"), 0)]
        lines = re.split(r"\r\n|\r|\n", before)
        return types.Position(len(lines) - 1, units(lines[-1]))

    def offset(self, position):
        start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", self.text))][position.line]
        return start + len(self.text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))

    def at(self, place):
        return self.text[self.offset(place.start) : self.offset(place.end)]

    async def hover(self, text):
        found = await self.client.text_document_hover_async(types.HoverParams(self.name, self.position(text)))
        return found and found.contents.value

    async def definition(self, text):
        found = await self.client.text_document_definition_async(types.DefinitionParams(self.name, self.position(text)))
        return found and (found.uri.rpartition("/")[2], found.range.start.line + 1)

    async def completions(self, text):
        found = await self.client.text_document_completion_async(types.CompletionParams(self.name, self.position(text)))
        return {item.label: item for item in found}

    async def actions(self, text):
        place = types.Range(self.position(text), self.position(text))
        params = types.CodeActionParams(self.name, place, types.CodeActionContext([]))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def fix(self, text, title=""):
        """Takes the first quick fix there whose title starts so."""
        offered = await self.actions(text)
        action = next((action for name, action in offered.items() if name.startswith(title)), None)
        assert action, list(offered)
        (change,) = action.edit.document_changes
        assert (change.text_document.uri, change.text_document.version) == (self.uri, self.version)
        self.apply(change.edits)

    def apply(self, edits):
        text = self.text
        for edit in sorted(edits, key=lambda edit: self.offset(edit.range.start))[::-1]:
            text = text[: self.offset(edit.range.start)] + edit.new_text + text[self.offset(edit.range.end) :]
        self.write(text)
