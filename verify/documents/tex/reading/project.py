"""The files that a TeX document asks for: where they are, and what to do about those that are not there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from verify.documents.disk import Disk
from verify.documents.limits import MAX_INPUT_DEPTH, MAX_INPUTS
from verify.documents.source import Page, SourceError
from verify.documents.tex.commands.hooks import for_later
from verify.documents.tex.input import END, MARK, Runaway, Tok, spelt, split, texts
from verify.documents.tex.machine import Machine
from verify.documents.tex.meanings import Macro

_CONTENTS = re.compile(r"\s*(?:\[(?P<options>[^\]]*)\])?\s*\{(?P<name>[^{}]+)\}.*\n")


@dataclass
class Options:
    """Of the class or package that is being read."""

    given: list[str]
    declared: dict[str, list[Tok]] = field(default_factory=dict)
    at_end: list[Tok] = field(default_factory=list)


class Project:
    def __init__(self, disk: Disk, path: Path | None, page: Page) -> None:
        self.disk = disk
        self.folders = [path.parent] if path else []  # the innermost `\import` comes first
        self.pages = {disk.key(path): page} if path else {}
        self.written: dict[Path, Page] = {}  # by `filecontents`
        self.only: list[str] | None = None  # what `\includeonly` lists
        self.class_options: list[str] = []
        self.passed_options: dict[str, list[str]] = {}
        self.options = Options([])
        self._open = [page]
        self._count = 0

    def find(self, machine: Machine, name: str, suffix: str = ".tex") -> Path | None:
        listed = machine.state.meanings.get("\\input@path")
        extra = "".join(map(str, listed.body)).strip("{}").split("}{") if isinstance(listed, Macro) else []
        folders = [*self.folders, *(root / each for root in self.folders[-1:] for each in extra)]
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        paths = (folder / each for folder in folders for each in names)
        found = (
            path if self.written and self.disk.key(path) in self.written else self.disk.find(path) for path in paths
        )
        return next(filter(None, found), None)

    def write(self, page: Page, start: int, end: int) -> None:
        """For what a `filecontents` holds. TeX leaves a file that is there alone, unless it is told otherwise."""
        head = _CONTENTS.match(page.text, start, end)
        if head is None or not self.folders or "\0" in head["name"]:
            return
        path = self.folders[-1] / head["name"].strip()
        if re.search("overwrite|force", head["options"] or "") or not self.disk.find(path):
            line = page.span(head.end(), end).line
            self.written[self.disk.key(path)] = Page(page.text[head.end() : end], page.file, line=line)

    def page(self, path: Path, asker: Tok) -> Page:
        """Raises a SourceError for a file that is not to be read."""
        key, name = self.disk.key(path), self.disk.name(path)
        self._count += 1
        if self._count > MAX_INPUTS:
            raise SourceError(asker.span, f"more than {MAX_INPUTS:,} files are read, which is the limit: merge some")
        if key in self.written:
            self.pages[key] = self.written[key]
        elif key not in self.pages:
            try:
                self.pages[key] = Page(self.disk.text(path), name)
            except SourceError as error:
                raise SourceError(asker.span, f"`{name}` is not read: {error.message}") from None
        # A file may read itself once more, if a conditional then stops it.
        if self._open.count(self.pages[key]) > 1:
            files = [page.file for page in self._open[self._open.index(self.pages[key]) :]]
            cycle = " reads ".join([*dict.fromkeys(files), name])
            raise SourceError(asker.span, f"the files go round in a cycle ({cycle}): remove one `{asker.text}`")
        if len(self._open) > MAX_INPUT_DEPTH:
            message = f"files are nested more than {MAX_INPUT_DEPTH} deep, which is the limit: merge some"
            raise SourceError(asker.span, message)
        return self.pages[key]

    @contextmanager
    def within(self, page: Page, folder: Path | None) -> Iterator[None]:
        folders = self.folders
        self.folders = [folder, *folders] if folder else folders
        self._open.append(page)
        try:
            yield
        finally:
            self.folders = folders
            self._open.pop()

    def leaves_out(self, name: str) -> bool:
        return self.only is not None and os.path.normpath(name.removesuffix(".tex")) not in self.only

    def include_only(self, machine: Machine, token: Tok) -> None:
        self.only = [
            os.path.normpath(name.removesuffix(".tex")) for name in listed_in(machine, machine.input.argument())
        ]

    def pass_options(self, machine: Machine, token: Tok) -> None:
        options = listed_in(machine, machine.input.argument())
        for name in listed_in(machine, machine.input.argument()):
            self.passed_options.setdefault(name, []).extend(options)

    def at_end(self, machine: Machine, token: Tok) -> None:
        self.options.at_end += for_later(machine, token)

    def declare_option(self, machine: Machine, token: Tok) -> None:
        name = "*" if machine.input.take("*") else spelt(machine.input.argument())
        self.options.declared[name] = machine.input.argument()

    def execute_options(self, machine: Machine, token: Tok) -> None:
        names = listed_in(machine, machine.input.argument())
        machine.input.push([each for name in names for each in self.options.declared.get(name, [])])

    def process_options(self, machine: Machine, token: Tok) -> None:
        declared, given = self.options.declared, [*self.class_options, *self.options.given]
        names = given if machine.input.take("*") else [name for name in declared if name in given]
        code = [each for name in names for each in declared.get(name, [])]
        for name in (name for name in self.options.given if name not in declared and "*" in declared):
            code += [*token.saying("\\def", "\\CurrentOption", "{", *name, "}"), *declared["*"]]
        machine.input.push(code)


def listed_in(machine: Machine, tokens: list[Tok]) -> list[str]:
    """The names between commas. One that cannot be spelt out stays as it is written."""
    names = (machine.text_of(part) or spelt(part) for part in split(tokens, ","))
    return [name for listed in names for name in map(str.strip, listed.split(",")) if name]


def file_name(machine: Machine) -> tuple[str, bool]:
    """The name after `\\input`, with or without braces, and whether it could be spelt out."""
    source = machine.input
    if source.take("{"):
        tokens = source.until("}")
    else:
        tokens, is_quoted = [], False
        while True:
            place, token = source.place(), source.next()
            is_quoted ^= token.text == '"'
            is_macro = isinstance(machine.state.meanings.get(token.text), Macro)
            is_sign = len(token.text) == 1 and token.text not in "{}$\n" + MARK and (is_quoted or token.text != " ")
            if token.text == END or not (is_sign or is_macro):
                source.go_to(place)
                break
            tokens.append(token)
            source.last = token
        if not tokens:
            raise Runaway
    name = machine.text_of(tokens)
    return (name.replace('"', ""), True) if name else ("".join(texts(tokens)), False)
