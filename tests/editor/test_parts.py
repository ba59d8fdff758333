"""What needs no server: places, marks in other styles, and the extension's files."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from lsprotocol import types

from tests.support import ROOT
from verify.documents.disk import Disk
from verify.editor.buffers import Buffer
from verify.editor.checking import Checking, Target, Workshop
from verify.editor.hover import Section, as_markdown
from verify.editor.publishing import Publisher
from verify.editor.session import View
from verify.language.syntax.tokens import KEYWORDS
from verify.run.options import Options
from verify.run.workers.pool import Pool

EXTENSION = ROOT / "editors" / "vscode"


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 10), ("utf-16", 4), ("utf-32", 3)])
def test_a_place_is_counted_in_the_editors_units(encoding, units):
    buffer = Buffer("", Path("a.md"), "\ufeff中😀x\ry\r\nz", encoding)
    assert buffer.position(1, 3) == types.Position(0, units)
    assert buffer.place(types.Position(0, units)).column == 3
    assert buffer.place(types.Position(2, 99)).start == (0, 3, 2)
    change = types.TextDocumentContentChangePartial(types.Range(types.Position(0, units), types.Position(2, 0)), "-")
    assert buffer.after(change).text == "\ufeff中😀-z"


def test_an_unsaved_text_has_the_limit_of_a_file(monkeypatch):
    monkeypatch.setattr("verify.documents.files.MAX_FILE_BYTES", 10)
    assert Disk({Path("a.md"): "x" * 11}).text_or_nothing(Path("a.md")) == ""


def test_the_authors_text_cannot_close_its_fence():
    assert as_markdown([Section("Read as", ["``` [a](b)\x1b"])]) == "**Read as**\n````proof\n``` [a](b)\\x1b\n````"


def view_of(path, text):
    view = View(Buffer(path.as_uri(), path, text, version=1))
    workshop = Workshop(Options(cache=False), pool := Pool(1), warmed_at=0)
    with pool:
        Checking(workshop, {path: text}, [Target(path)], lambda _, update: view.take(update)).run()
    return view


def publisher(style, can_refresh):
    sent, wishes = (
        [],
        types.WorkspaceClientCapabilities(inlay_hint=types.InlayHintWorkspaceClientCapabilities(can_refresh)),
    )
    server = SimpleNamespace(
        client_capabilities=types.ClientCapabilities(wishes), text_document_publish_diagnostics=sent.append
    )
    return Publisher(server, style), sent


def test_ticks_are_inlay_hints_or_diagnostics_and_only_where_they_can_be_taken_back(tmp_path):
    (tmp_path / "other.proof").write_text("define one() = 1")
    view = view_of(tmp_path / "a.proof", "use other\ntheorem t show one = 1\nproof have one > 0 qed")
    hints = publisher("inlay", can_refresh=True)[0].hints(view)
    assert [(each.position.line, each.position.character, each.label) for each in hints] == [
        (1, 22, "✓ proved"),
        (2, 18, "✓"),
        (2, 22, "✓"),
    ]
    assert publisher("inlay", can_refresh=False)[0].hints(view) == []

    plain, sent = publisher("diagnostics", can_refresh=False)
    plain.show([view], [view])
    view.forget()
    plain.show([view], [view])
    assert [len(each.diagnostics) for each in sent] == [3, 0]


def test_the_extension_highlights_each_keyword():
    grammar = json.loads((EXTENSION / "syntaxes" / "proof.json").read_text(encoding="utf-8"))
    patterns = [each["match"] for each in grammar["repository"]["language"]["patterns"]]
    assert {word for word in KEYWORDS if not any(re.fullmatch(each, word) for each in patterns)} == set()


def test_an_untrusted_workspace_sets_nothing_of_the_extensions():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    restricted = manifest["capabilities"]["untrustedWorkspaces"]["restrictedConfigurations"]
    assert set(restricted) == set(manifest["contributes"]["configuration"]["properties"])
