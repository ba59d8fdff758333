"""The commands that read another file: `\\input` and its kin, and `\\usepackage` for a package that lies beside it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Protocol

from verify.documents.disk import Disk
from verify.documents.limits import WORK_PER_CHARACTER
from verify.documents.model import Document, Fault, Included, Mark, Missing, Piece
from verify.documents.source import Page, SourceError
from verify.documents.tex import known
from verify.documents.tex.commands.conditionals import choose
from verify.documents.tex.commands.hooks import IN_DOCUMENT
from verify.documents.tex.input import AT_IS_A_LETTER, END, EXPL3, MARK, Tok, spelt
from verify.documents.tex.machine import Handler, Machine
from verify.documents.tex.meanings import Builtin
from verify.documents.tex.reading.project import Options, Project, file_name, listed_in

_IMPORTS = ("\\import", "\\inputfrom", "\\includefrom", "\\subimport", "\\subinputfrom", "\\subincludefrom")
_GENERATED = (".pgf", ".tikz", ".pdf_tex", ".eps_tex", ".pstex_t", ".pdf_t", ".bbl", ".aux", ".toc", ".ind", ".csv")
_LONGEST_OWN_PACKAGE = 10_000  # a longer file with the name of a common package is a copy of it


class TextReader(Protocol):
    """Reads running text from the machine's input into `document`."""

    document: Document
    is_over: bool

    def read(self) -> None: ...
    def run(self, code: list[Tok]) -> None: ...
    def mark(self, token: Tok) -> None: ...
    def add(self, piece: Piece) -> None: ...


class Inclusion:
    def __init__(self, reader: TextReader, machine: Machine, disk: Disk) -> None:
        self.reader, self.machine, self._root = reader, machine, machine.input.page
        self.project = project = Project(disk, reader.document.path, self._root)
        self.first_readings: dict[Page, Document] = {}
        self._has_class = False
        self.whole_documents: set[Page] = set()
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(("\\input", "\\@input", "\\@@input", "\\include", "\\includestandalone"), self._input),
            **dict.fromkeys(("\\subfile", "\\subfileinclude"), self._input),
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage", "\\RequirePackageWithOptions"), self._packages),
            **dict.fromkeys(("\\documentclass", "\\LoadClass", "\\LoadClassWithOptions"), self._packages),
            **dict.fromkeys(("\\PassOptionsToPackage", "\\PassOptionsToClass"), project.pass_options),
            **{f"\\use{kind}theme": self._themes for kind in ("", "color", "font", "inner", "outer")},
            "\\includeonly": project.include_only,
            **dict.fromkeys(("\\AtEndOfPackage", "\\AtEndOfClass"), project.at_end),
            "\\DeclareOption": project.declare_option,
            "\\ExecuteOptions": project.execute_options,
            "\\ProcessOptions": project.process_options,
            "\\IfFileExists": self._if_file_exists,
        }

    def _input(self, machine: Machine, token: Tok) -> None:
        command = machine.name(token)
        if command == "\\includestandalone":
            machine.input.option()
        name, is_known = file_name(machine)
        token = machine.input.with_arguments(token)
        path = self.project.find(machine, name) if is_known else None
        is_left_out = command in ("\\include", "\\subfileinclude") and self.project.leaves_out(name)
        if path is None:
            if not is_left_out and name.removesuffix(".tex") not in known.INSTALLED_INPUTS:
                self._missing(token, name)
        elif is_left_out:  # its marks are checked all the same, but what it defines does not last
            before = machine.state.checkpoint()
            self._read(token, path, is_shown=False)
            machine.state.rewind(before)
        else:
            self._read(token, path, path.parent if command.startswith("\\subfile") else None)

    def _import(self, machine: Machine, token: Tok) -> None:
        machine.input.take("*")
        written = machine.input.argument()
        folder, (name, _) = machine.text_of(written) or spelt(written), file_name(machine)
        token = machine.input.with_arguments(token)
        folders = self.project.folders
        base = folders[0 if machine.name(token).startswith("\\sub") else -1] / folder if folders else None
        found = (self.project.disk.find(base / each) for each in (f"{name}.tex", name)) if base else ()
        path = next(filter(None, found), None)
        if path is None:
            self._missing(token, os.path.join(folder, name))
        else:
            self._read(token, path, base)

    def _if_file_exists(self, machine: Machine, token: Tok) -> None:
        name, is_known = file_name(machine)
        is_there = is_known and self.project.find(machine, name) is not None
        may_be_installed = not is_known or name.endswith((".sty", ".cls", ".def", ".fd"))
        choose(machine, token, True if is_there else None if may_be_installed else False)

    def within_formula(self, machine: Machine, token: Tok) -> None:
        name, is_known = file_name(machine)
        path = self.project.find(machine, name) if is_known else None
        try:
            if path is None:
                raise SourceError(token.span, f"`{name}` is missing: add it, or mend the name")
            page = self.project.page(path, token)
        except SourceError as error:
            machine.troubles.append(error)
            return
        if page not in self.project.written.values():
            self._include(token, page, path)
        with machine.input.within(page):
            tokens = machine.input.rest()
        machine.input.push(tokens)

    def _missing(self, token: Tok, name: str, error: SourceError | None = None) -> None:
        state = self.machine.state
        shown = name if Path(name).suffix else f"{name}.tex"
        is_picture = name.endswith(_GENERATED) or any(group.environment in known.FLOATS for group in state.groups)
        is_preamble = IN_DOCUMENT not in state.meanings and (self._has_class or "\\begin{document}" in self._root.text)
        may_hold_marks = error is not None or not (
            is_picture or is_preamble or self.machine.in_package or self.machine.undecided
        )
        if not is_picture:
            self._lose_sight(f"`{shown}` {'cannot be read' if error else 'is missing'}", of_switches=True)
        error = error or SourceError(token.span, f"`{shown}` is missing, so it is not read: add it, or mend the name")
        self.reader.add(Missing(*token[1:], error, may_hold_marks))

    def _lose_sight(self, why: str, of_switches: bool) -> None:
        """What a package reads at `\\begin{document}` is its own business, and leaves the author's macros alone."""
        state = self.machine.state
        if self.machine.in_package and IN_DOCUMENT in state.meanings:
            state.unseen = state.unseen or why
        else:
            state.lose_sight(why, of_switches)

    def _include(self, token: Tok, page: Page, path: Path) -> Document:
        document = Document(page.file, page.text, path, self.machine.state.macros())
        self.reader.add(Included(*token[1:], document))
        if page is not self._root and page not in self.first_readings:
            self.first_readings[page] = document
            self.machine.most_work += WORK_PER_CHARACTER * len(page.text)
        return document

    def _read(self, token: Tok, path: Path, folder: Path | None = None, is_shown: bool = True) -> Document | None:
        reader, machine, state = self.reader, self.machine, self.machine.state
        try:
            page = self.project.page(path, token)
        except SourceError as error:
            self._missing(token, path.name, error)
            return None
        if page in self.project.written.values():  # its text is the master's own, so it is no document
            with self.project.within(page, folder), machine.input.within(page), machine.afresh():
                reader.read()
            return None
        outer, doubt = reader.document, state.doubt
        reader.document = document = self._include(token, page, path)
        is_grouped = machine.name(token).startswith(("\\subfile", "\\includestandalone"))
        if is_grouped:
            state.open_group("subfile")
        try:
            with self.project.within(page, folder), machine.input.within(page), machine.afresh():
                reader.read()
                # The `\end{document}` of a file that is a document of its own ends that file alone.
                reader.is_over &= page not in self.whole_documents
        finally:
            document.macros, reader.document, state.doubt = state.macros(), outer, doubt
        if is_grouped:
            state.close_environment("subfile")
        for piece in document.flattened() if not is_shown else ():
            piece.shown = False
        return document

    def _packages(self, machine: Machine, token: Tok) -> None:
        command = machine.name(token)
        options = listed_in(machine, machine.input.option() or [])
        names = listed_in(machine, machine.input.argument())
        machine.input.option()
        if command == "\\documentclass" and IN_DOCUMENT in machine.state.meanings:
            self._skip_preamble()
            return
        if command == "\\documentclass":
            self._has_class, self.project.class_options = True, options
        if command.endswith("WithOptions"):
            options = self.project.options.given
        for name in names:
            self._package(token, name, ".cls" if "class" in command.lower() else ".sty", options)

    def _themes(self, machine: Machine, token: Tok) -> None:
        """One that is not beside the document is taken for beamer's own."""
        options = listed_in(machine, machine.input.option() or [])
        for theme in listed_in(machine, machine.input.argument()):
            name = "beamer" + machine.name(token).removeprefix("\\use") + theme
            if self.project.find(machine, name, ".sty"):
                self._package(token, name, ".sty", options)

    def _skip_preamble(self) -> None:
        source = self.machine.input
        self.whole_documents.add(source.page)
        while (token := source.next()).text != END:
            if token.text == MARK:
                self.reader.mark(token)
            elif token.text == "\\begin" and source.sees("{") and spelt(source.argument()) == "document":
                return

    def _package(self, token: Tok, name: str, suffix: str, options: list[str]) -> None:
        machine, state, project = self.machine, self.machine.state, self.project
        stem, loaded = Path(name).name, f"loaded {name}{suffix}"
        if state.meanings.get(loaded) == Builtin(name) or stem == known.MARGIN_PACKAGE:
            return
        state.assign(loaded, Builtin(name), is_global=True)
        path = project.find(machine, name, suffix)
        if name in known.INSTALLED and (path is None or len(project.disk.text_or_nothing(path)) > _LONGEST_OWN_PACKAGE):
            state.packages |= {name}
            return
        state.packages |= {stem} - known.INSTALLED
        if path is None:
            self._lose_sight(f"`{name}{suffix}` is neither beside the document nor a common package", of_switches=False)
            return
        modes = {mode: state.meanings.get(mode) for mode in (AT_IS_A_LETTER, EXPL3)}
        outer = machine.in_package, project.options
        machine.in_package, project.options = True, Options([*project.passed_options.get(name, []), *options])
        state.assign(AT_IS_A_LETTER, Builtin("@"))
        state.assign(EXPL3, None)
        groups, conditionals, pieces = len(state.groups), machine.conditionals, self.reader.document.pieces
        document = self._read(token, path)
        self.reader.run(project.options.at_end)
        if len(state.groups) > groups:  # what opened them was not followed, so its definitions are taken to last
            del state.groups[groups:]
        machine.in_package, project.options = outer
        machine.conditionals = conditionals
        for mode, meaning in modes.items():
            state.assign(mode, meaning)
        if document:
            document.pieces[:] = [each for each in document.pieces if isinstance(each, Mark | Fault | Included)]
            if not document.pieces and "verif" not in document.text.lower():
                pieces.pop()
