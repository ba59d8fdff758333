"""Files to typed definitions and claims, with what they `use`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from heapq import merge
from pathlib import Path
from typing import Any

from verify.documents.files import normalise, read_text
from verify.documents.limits import MAX_USE_DEPTH
from verify.documents.source import Display, Reading, SourceError, Span
from verify.elaborate.claims import Claim
from verify.elaborate.locate import SUFFIXES, resolve_use, usable_names
from verify.elaborate.names import Names, suggestion
from verify.elaborate.notes import Notes
from verify.elaborate.prelude import prelude
from verify.elaborate.toplevel import elaborate_item
from verify.elaborate.tree import Definition
from verify.syntax.files import parse_text
from verify.syntax.surface import Broken, Document, Faulty, Input, Item, Note, Use

# Terms nested to the documented limit take more frames than Python allows by default.
_RECURSION_LIMIT = 10_000


@dataclass(frozen=True, eq=False)
class Module:
    path: Path | None  # resolved; None for text that came from no file
    file: str  # the name as shown, and as spans have it
    text: str
    named_uses: tuple[tuple[str, Module], ...] = ()  # each `use` that leads somewhere, by its name as written
    definitions: tuple[Definition, ...] = ()
    claims: tuple[Claim, ...] = ()  # those without an error
    errors: tuple[SourceError, ...] = ()  # of this file alone
    names: Names = field(default_factory=Names, repr=False)  # what a `use` of this file brings in
    displays: tuple[Display, ...] = ()
    readings: tuple[Reading, ...] = ()
    sections: tuple[tuple[Claim, ...], ...] = ()  # the checks between each two `reset`s

    @property
    def uses(self) -> tuple[Module, ...]:
        return tuple(dict.fromkeys(module for _, module in self.named_uses))


class Loader:
    """Reads each file once. Bad input ends up in `Module.errors`, and is never raised."""

    def __init__(self, resolve: Callable[[str, Path | None], Path | None] = resolve_use) -> None:
        self._resolve = resolve
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self._modules: dict[Path, Module] = {}
        self._loading: list[Path] = []

    def load(self, path: Path) -> Module:
        resolved = _resolved(path)
        if resolved not in self._modules:
            self._loading.append(resolved)
            try:
                self._modules[resolved] = self._elaborate(read_text(path, str(path)), str(path), path)
            except SourceError as error:
                self._modules[resolved] = Module(resolved, str(path), "", errors=(error,))
            finally:
                self._loading.pop()
        return self._modules[resolved]

    def load_text(self, text: str, name: str = "input.proof") -> Module:
        """Text that is in no file: Markdown if `name` ends in `.md`. Its `use` looks in the library."""
        return self._elaborate(text, name, None)

    def _elaborate(self, text: str, file: str, path: Path | None) -> Module:
        text = normalise(text)
        try:
            document = parse_text(text, file)
        except SourceError as error:
            document = Document((Broken("", None, error),))
        names = Names(prelude)
        names.announce(document.items)
        uses: dict[str, Module] = {}
        made: list[Definition | Claim | None] = []
        errors: list[SourceError] = []

        def use(statement: Use | Input) -> Names | None:
            if isinstance(statement, Input) and not (path and self._resolve(statement.name.text, path)):
                return None  # it is TeX's own, or lies elsewhere
            uses[statement.name.text] = self._use(statement, path)
            return uses[statement.name.text].names

        @contextmanager
        def recording_errors(statement: Item | Note) -> Iterator[None]:
            try:
                yield
            except SourceError as error:
                errors.append(SourceError(error.span, error.message))  # without the frames that it came through
            except RecursionError:
                errors.append(SourceError(_place(statement), "this is nested too deeply: name its parts with `let`"))

        for item in document.items:
            with recording_errors(item):
                if isinstance(item, Use) and (used := use(item)):
                    names.include(used)
        notes = Notes(names, use, document)
        items = [item for item in document.items if not isinstance(item, Use)]
        own = set(map(id, items))  # a `define` is of one class in a block and in a comment
        statements: Iterable[Any] = merge(items, document.notes, key=lambda each: _place(each).start)
        for statement in statements:
            with recording_errors(statement):
                made.append(elaborate_item(statement, names) if id(statement) in own else notes.read(statement))
            errors += notes.drained()
        return Module(
            _resolved(path) if path else None,
            file,
            text,
            tuple(uses.items()),
            tuple(entry for entry in made if isinstance(entry, Definition)),
            tuple(entry for entry in made if isinstance(entry, Claim)),
            tuple(sorted(errors, key=lambda error: error.span.start)),
            names,
            tuple(replace(each, coverage=notes.coverage.get(each.span, each.coverage)) for each in document.displays),
            tuple(notes.readings),
            tuple(tuple(section.checks) for section in notes.sections),
        )

    def _use(self, use: Use | Input, beside: Path | None) -> Module:
        name, span = use.name.text, use.name.span
        path = self._resolve(name, beside)
        if path is None:
            stem = name.replace(".", "/")
            fix = suggestion(name, usable_names(beside)) or "check the name"
            if name.lower().endswith(SUFFIXES):
                fix = "leave out the suffix"
            raise SourceError(
                span, f"there is no `{stem}.proof` or `{stem}.md` beside this file or in the library: {fix}"
            )
        resolved = _resolved(path)
        if resolved in self._loading:
            cycle = " uses ".join(file.name for file in [*self._loading[self._loading.index(resolved) :], resolved])
            raise SourceError(span, f"`use` goes round in a cycle ({cycle}): move what is shared to a file of its own")
        if len(self._loading) > MAX_USE_DEPTH:
            raise SourceError(span, f"`use` is nested more than {MAX_USE_DEPTH} deep, which is the limit: merge files")
        return self.load(path)


def _place(statement: Item | Note) -> Span:
    if isinstance(statement, Broken | Faulty):
        return statement.error.span
    return statement.name.span if isinstance(statement, Use | Input) else statement.span


def _resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on a loop of links
