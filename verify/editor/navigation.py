"""Where what stands at a place is declared."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from verify.documents.files import start_of
from verify.documents.labels import as_a_name
from verify.documents.model import Document, Included
from verify.documents.outline import Outline
from verify.documents.references import IN_PROSE, names_of
from verify.documents.source import Page, Span
from verify.editor import places
from verify.editor.language import is_in_the_language
from verify.editor.session import View
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition
from verify.run.files import is_shipped

_USE = re.compile(r"\buse\s+([\w.-]+)")
_DEFINER = r"\\(?:[A-Za-z]*[cC]ommandx?|[gex]?def|let|Declare[A-Z]\w+)\*?\s*\{?\s*"


def declaration(view: View, place: Span) -> Span | None:
    return next(filter(None, _candidates(view, place)), None)


def named_at(view: View, place: Span) -> Claim | Definition | None:
    """Going by the word alone, which works in a claim that has an error too."""
    word = _match_at(re.compile(r"\w+"), view, place)
    if not word or not is_in_the_language(view.buffer, place):
        return None
    for names in (module.names for module in view.modules):
        for entry in (*names.claims.entries(word[0]), *names.definitions.entries(word[0])):
            if not isinstance(entry, Span):
                return entry
    return None


def _candidates(view: View, place: Span) -> Iterator[Span | None]:
    yield _used_file(view, place)
    yield _label(view, place)
    yield _included_file(view, place)
    claim = places.claim_at((claim for module in view.modules for claim in module.claims), place)
    if claim and (hint := places.hint_at(claim, place)):
        yield hint.source.span
    terms = places.terms_at(view.modules, [claim] if claim else places.claims_after(view.modules, place), place)[:1]
    yield from (term.symbol.span for term in terms if term.symbol)
    yield _macro(view, place)
    yield from (term.definition.span for term in terms if term.definition)
    if named := named_at(view, place):
        yield named.span


def _match_at(pattern: re.Pattern[str], view: View, place: Span) -> re.Match[str] | None:
    matches = pattern.finditer(view.buffer.line(place.line))
    return next((found for found in matches if found.start() < place.column <= found.end() + 1), None)


def _used_file(view: View, place: Span) -> Span | None:
    found = _match_at(_USE, view, place)
    used = (each for module in view.modules for name, each in module.named_uses if found and name == found[1])
    return next((start_of(each.file) for each in used), None)


def _wholes(view: View) -> Iterator[Document]:
    """The documents of which the file is a part, or else its own."""
    for placed in view.reading.loader.shelf.readings(view.buffer.path) if _is_notes(view) and view.reading else ():
        yield placed.root


def _is_notes(view: View) -> bool:
    return any(module.document for module in view.modules)


def _label(view: View, place: Span) -> Span | None:
    found = _match_at(IN_PROSE, view, place)
    if not found:
        return None
    names, line = names_of(found), view.buffer.line(place.line)
    begun = [name for name in names if line.find(name, found.start()) < place.column]
    wanted = (begun or names[:1] or [""])[-1]
    for outline in map(Outline, _wholes(view)):
        for name, targets in outline.targets.items():
            if as_a_name(name) == as_a_name(wanted):
                return targets[0].label.span
    return None


def _included_file(view: View, place: Span) -> Span | None:
    pieces = (piece for module in view.modules if module.document for piece in module.document.pieces)
    parts = (piece for piece in pieces if isinstance(piece, Included) and piece.place.line == place.line)
    return next((start_of(piece.document.file) for piece in parts), None)


def _macro(view: View, place: Span) -> Span | None:
    """The last line that seems to define it, in the files that were read."""
    found = _match_at(re.compile(r"\\[A-Za-z]+"), view, place)
    if not found or not view.reading:
        return None
    pattern, disk = (
        re.compile(rf"(?m)^[^%\n]*?{_DEFINER}({re.escape(found[0])})(?![A-Za-z])"),
        view.reading.loader.shelf.disk,
    )
    read = (path for question, path, _ in view.reading.sightings if question == "text")
    for file in (file for file in dict.fromkeys([place.file, *read]) if not is_shipped(file)):
        page = Page(disk.text_or_nothing(Path(file)), file)
        if definitions := list(pattern.finditer(page.text)):
            return page.span(*definitions[-1].span(1))
    return None
