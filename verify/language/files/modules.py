"""Files to typed definitions and claims, with what they `use` and what they include."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from heapq import merge
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from verify.documents.disk import Disk
from verify.documents.files import is_notes, normalise
from verify.documents.limits import MAX_USE_DEPTH
from verify.documents.shelf import Resolve, Shelf
from verify.documents.source import Display, Reading, SourceError, Span
from verify.language.files.notes import Notes
from verify.language.files.paper import Paper
from verify.language.statements.toplevel import elaborate_item
from verify.language.syntax.files import parse_document, parse_text
from verify.language.syntax.focus import Focus, everything
from verify.language.syntax.surface import Broken, Faulty, Item, Note, Part, Statements, Unread, Use
from verify.language.terms.locate import SUFFIXES, resolve_use, usable_names
from verify.language.terms.names import Names, suggestion
from verify.language.theory.laws import Prelude
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition

if TYPE_CHECKING:
    from verify.documents.model import Document

# Terms nested to the documented limit take more frames than Python allows by default.
_RECURSION_LIMIT = 10_000


@dataclass(frozen=True, eq=False)
class Module:
    path: Path | None  # resolved; None for text that came from no file
    file: str  # the name as shown, and as spans have it
    text: str
    named_uses: tuple[tuple[str, Module], ...] = ()  # each `use` that leads to a file, by its name as written
    definitions: tuple[Definition, ...] = ()
    claims: tuple[Claim, ...] = ()  # those without an error
    errors: tuple[SourceError, ...] = ()  # of this file alone
    names: Names = field(default_factory=Names, repr=False)  # what a `use` of this file brings in
    displays: tuple[Display, ...] = ()
    readings: tuple[Reading, ...] = ()
    sections: tuple[tuple[Claim, ...], ...] = ()  # the checks between each two `reset`s
    parts: tuple[Module, ...] = ()  # the files that it includes, which are checked with it
    document: Document | None = field(default=None, repr=False)  # of notes
    is_a_part: bool = False  # it was read within a file that includes it

    @property
    def uses(self) -> tuple[Module, ...]:
        return tuple(dict.fromkeys(module for _, module in self.named_uses))

    @property
    def is_read(self) -> bool:
        return bool(self.text) or not self.errors

    def with_its_parts(self) -> Iterator[Module]:
        yield self
        for part in self.parts:
            yield from part.with_its_parts()


class Loader:
    """Reads each file once. Bad input ends up in `Module.errors`, and is never raised."""

    def __init__(self, resolve: Resolve = resolve_use, disk: Disk | None = None) -> None:
        """Whoever decides what a `use` means keeps files apart, so then no file is read as a part of another."""
        self._resolve = resolve
        self.on_loaded: Callable[[Module], object] = id  # is told of each file as soon as it is read
        self.meanwhile: Callable[[], object] = tuple  # called before each statement. What it raises ends the reading
        self.focus: Focus = everything
        self.resolved: dict[tuple[str, Path | None], Path | None] = {}  # what each `use` led to
        self.shelf = Shelf(resolve, disk, finds_masters=resolve is resolve_use)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self._modules: dict[Path, list[Module]] = {}
        self._of_document: dict[Document, Module] = {}
        self._loading: list[Path] = []
        self._serials = count()
        self.order: WeakKeyDictionary[Claim, int] = WeakKeyDictionary()  # each comes after those that it cites

    def modules(self) -> list[Module]:
        """All that it has read, the other chapters of a paper too."""
        return [*{*self._of_document.values(), *(each for modules in self._modules.values() for each in modules)}]

    def sibling(self, disk: Disk) -> Loader:
        """One that reads as this does, and has read nothing."""
        loader = Loader(self._resolve, disk)
        loader.meanwhile = self.meanwhile
        return loader

    def take_over(self, earlier: Loader, is_kept: Callable[[Path], bool]) -> None:
        """Spares the reading of some files. The caller knows that neither they nor what they read have changed."""
        self._modules |= {path: modules for path, modules in earlier._modules.items() if is_kept(path)}
        self._of_document |= {
            document: module
            for document, module in earlier._of_document.items()
            if module.path and is_kept(module.path)
        }
        self.shelf.take_over(earlier.shelf, is_kept)
        self.order, self._serials = earlier.order, earlier._serials

    def load(self, path: Path) -> Module:
        return self.load_each(path)[0]

    def load_each(self, path: Path) -> list[Module]:
        """A chapter has one module for each place that includes it, with the macros and declarations of that place."""
        disk = self.shelf.disk
        key, file = disk.key(path), disk.call(path)
        if key not in self._modules:
            try:
                if is_notes(path.name):
                    self._modules[key] = [self._part_of(root, part) for part, root in self.shelf.readings(path)]
                else:
                    statements = parse_text(text := disk.text(path), file, self.focus)
                    self._modules[key] = [_Elaboration(self, file, text, path).module(statements)]
            except SourceError as error:
                self._modules[key] = [Module(key, file, "", errors=(error,))]
            for module in self._modules[key]:
                self.on_loaded(module)
        return self._modules[key]

    def load_text(self, text: str, name: str = "input.proof") -> Module:
        """Text that is in no file: Markdown if `name` ends in `.md`. Its `use` looks in the library."""
        text = normalise(text)
        if not is_notes(name):
            return _Elaboration(self, name, text, None).module(parse_text(text, name))
        try:
            return self.elaborated(self.shelf.of_text(text, name))
        except SourceError as error:
            return Module(None, name, text, errors=(error,))

    def _part_of(self, root: Document, part: Document) -> Module:
        is_under_way = root.path is not None and Disk.key(root.path) in self._loading
        if part not in self._of_document and root not in self._of_document and not is_under_way:
            self.elaborated(root)
        return self._of_document.get(part) or self.elaborated(part)  # a chapter may `use` a later one

    def elaborated(self, document: Document, outer: Notes | None = None) -> Module:
        elaboration = _Elaboration(self, document.file, document.text, document.path, document)
        module = elaboration.module(parse_document(document, self.focus), outer)
        if document.path:
            self._of_document[document] = module
        return module

    @contextmanager
    def loading(self, path: Path | None) -> Iterator[None]:
        depth = len(self._loading)
        self._loading += [Disk.key(path)] if path else []
        try:
            yield
        finally:
            del self._loading[depth:]

    def sections_around(self, modules: Iterable[Module]) -> list[tuple[Claim, ...]]:
        """Those of the modules, and of the other chapters that were read with them."""
        return [each for module in dict.fromkeys([*modules, *self._of_document.values()]) for each in module.sections]

    def number(self, claim: Claim) -> None:
        self.order[claim] = next(self._serials)

    def used(self, use: Use, beside: Path | None) -> Module:
        name, span = use.name.text, use.name.span
        path = self.resolved[name, beside] = self._resolve(name, beside)
        if path is None:
            stem = name.replace(".", "/")
            fix = suggestion(name, usable_names(beside)) or "check the name"
            if name.lower().endswith(SUFFIXES):
                fix = "leave out the suffix"
            raise SourceError(
                span, f"there is no `{stem}.proof` or `{stem}.md` beside this file or in the library: {fix}"
            )
        resolved = Disk.key(path)
        if resolved in self._loading:
            cycle = " uses ".join(file.name for file in [*self._loading[self._loading.index(resolved) :], resolved])
            raise SourceError(span, f"`use` goes round in a cycle ({cycle}): move what is shared to a file of its own")
        if len(self._loading) > MAX_USE_DEPTH:
            raise SourceError(span, f"`use` is nested more than {MAX_USE_DEPTH} deep, which is the limit: merge files")
        return self.load(path)


class _Elaboration:
    """Of one file, or of one `%%verify` cell."""

    def __init__(
        self, loader: Loader, file: str, text: str, path: Path | None, document: Document | None = None
    ) -> None:
        self.loader, self.file, self.text, self.path, self.document = loader, file, text, path, document
        self.names = Names(Prelude())
        self.cells: dict[str, Module] = {}  # the earlier ones that have a name
        self._uses: dict[str, Module] = {}
        self._made: list[Definition | Claim | None] = []
        self._errors: list[SourceError] = []
        self._parts: list[Module] = []
        self._sections: list[tuple[Claim, ...]] = []

    def module(self, statements: Statements, outer: Notes | None = None) -> Module:
        with self.loader.loading(self.path):
            notes = self._carry_out(statements, outer)
        displays = self.document.displays() if self.document else ()
        if self.document:
            self.names.macros = self.document.macros
        return Module(
            Disk.key(self.path) if self.path else None,
            self.file,
            self.text,
            tuple(self._uses.items()),
            tuple(entry for entry in self._made if isinstance(entry, Definition)),
            tuple(entry for entry in self._made if isinstance(entry, Claim)),
            tuple(sorted(self._errors, key=lambda error: error.span.start)),
            self.names,
            tuple(Display(each.span, notes.coverage.get(each.span, "untouched")) for each in displays),
            tuple(notes.readings),
            (*self._sections, *(tuple(section.checks) for section in notes.sections)),
            tuple(self._parts),
            self.document,
            outer is not None,
        )

    def _carry_out(self, statements: Statements, outer: Notes | None) -> Notes:
        self.names.announce(statements.items)
        for item in statements.items:
            if isinstance(item, Use):
                with self._recording_errors(item):
                    self.names.include(self._use(item))
        paper = Paper(self.document) if self.document else None
        notes = Notes(self.names, self._use, statements.formulas, outer, paper, self.loader.focus)
        items = [item for item in statements.items if not isinstance(item, Use)]
        own = set(map(id, items))  # a `define` is of one class in a block and in a comment
        in_order: Iterable[Any] = merge(items, statements.notes, key=lambda each: _place(each).start)
        for statement in in_order:
            if isinstance(statement, Part):
                self._part(statement, notes)
                continue
            with self._recording_errors(statement):
                if isinstance(statement, Unread):
                    self.names.claims.pass_over(statement.name)
                    continue
                self.loader.meanwhile()
                made = elaborate_item(statement, self.names) if id(statement) in own else notes.read(statement)
                self._made.append(made)
                if isinstance(made, Claim):
                    self.loader.number(made)
            self._errors += notes.drained()
        return notes

    def _part(self, part: Part, notes: Notes) -> None:
        if part.cell is None:
            self._parts.append(self.loader.elaborated(part.document, notes))
            notes.go_on_after(self._parts[-1].names)
            return
        elaboration = _Elaboration(self.loader, self.file, self.text, self.path, part.document)
        elaboration.cells = self.cells
        self.cells[part.cell] = cell = elaboration.module(parse_document(part.document))
        self._uses |= dict(cell.named_uses)
        self._made += [*cell.definitions, *cell.claims]
        self._errors += cell.errors
        self._parts += cell.parts
        self._sections += cell.sections

    def _use(self, use: Use) -> Names:
        name = use.name.text
        if name in self.cells:
            return self.cells[name].names
        self._uses[name] = self.loader.used(use, self.path)
        return self._uses[name].names

    @contextmanager
    def _recording_errors(self, statement: Item | Note) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self._errors.append(SourceError(error.span, error.message))  # without the frames that it came through
        except RecursionError:
            self._errors.append(SourceError(_place(statement), "this is nested too deeply: name its parts with `let`"))


def _place(statement: Item | Note) -> Span:
    if isinstance(statement, Broken | Faulty):
        return statement.error.span
    return statement.name.span if isinstance(statement, Use) else statement.span
