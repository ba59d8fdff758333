"""Carries out the comments of notes in order, and keeps track of which formulas they cover."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable

from verify.documents.source import Coverage, Reading, SourceError, Span
from verify.elaborate.claims import Claim
from verify.elaborate.names import Names, Undeclared
from verify.elaborate.printing import show_definition, show_header_line
from verify.elaborate.sections import Section, as_statement
from verify.elaborate.toplevel import elaborate_definition
from verify.elaborate.tree import Definition
from verify.syntax.surface import Check, Define, Document, Faulty, Input, MacroSource, Node, Note, Reset, Statement, Use
from verify.syntax.tokens import Token


class Notes:
    def __init__(self, names: Names, use: Callable[[Use | Input], Names | None], document: Document) -> None:
        self.names, self._use = names, use
        resets = [note.span.start for note in document.notes if isinstance(note, Reset)]
        self._formulas: list[list[Node]] = [[] for _ in range(len(resets) + 1)]
        for formula in document.formulas:
            self._formulas[bisect(resets, formula.span.start)].append(formula)
        self.sections = [Section(names, self._formulas[0])]
        self.coverage: dict[Span, Coverage] = {}  # by the place of each formula that a comment took
        self.readings: list[Reading] = []
        self._defined: list[str] = []
        self._imports = dict(names.definitions.imported), dict(names.claims.imported)

    def read(self, note: Note) -> Definition | Claim | None:
        section = self.sections[-1]
        try:
            return self._read(note, section)
        except RecursionError:
            section.spoilt = section.spoilt or getattr(note, "span", None)
            raise
        except SourceError as error:
            if section.spoilt and isinstance(error, Undeclared):
                return None  # it most likely follows from the earlier error
            # Without one of its declarations, a later check might be misread or refuted wrongly.
            if not (isinstance(note, Check) or (isinstance(note, Faulty) and note.keyword == "check")):
                section.spoilt = section.spoilt or error.span
            raise

    def drained(self) -> list[SourceError]:
        """The errors of a check that was made all the same, each given once."""
        errors = self.sections[-1].errors.copy()
        self.sections[-1].errors.clear()
        return errors

    def _read(self, note: Note, section: Section) -> Definition | Claim | None:
        match note:
            case Faulty(error=error):
                raise error
            case MacroSource(text, span):
                from verify.documents.tex.macros import define

                define(text, span, self.names.macros)
            case Use() | Input():
                self._include(note)
            case Reset():
                self._reset()
            case Define() if not section.uses_its_variables(note):
                self._defined += [] if note.name.text in self.names.definitions.own else [note.name.text]
                with self.names.declaring(note):
                    return self.names.definitions.add(note.name.text, elaborate_definition(note, self.names))
            case Check():
                return self._check(note, section)
            case Define():
                self._add(note, section)
            case Statement(term=formula):
                self._cover(formula.span if formula else note.span, "unread")
                self._add(note, section)
                self._cover(formula.span if formula else note.span, "assumed")
        return None

    def _add(self, line: Statement | Define, section: Section) -> None:
        before = section.context
        section.add(line)
        if any(node.kind == "latex" for written in as_statement(line).terms() for node in written.walk()):
            added = [
                entry for entry in section.context.scope[len(before.scope) :] if not getattr(entry, "implicit", False)
            ]
            functions = [each for name, each in section.context.functions.items() if name not in before.functions]
            texts = [*map(show_header_line, added), *(show_definition(each.definition) for each in functions)]
            self.readings += [Reading(line.span, text) for text in texts]

    def _cover(self, span: Span, coverage: Coverage) -> None:
        self.coverage[span] = coverage

    def _include(self, note: Use | Input) -> None:
        used = self._use(note)
        if used and isinstance(note, Use):
            self.names.include(used)
        elif used:
            self.names.macros.update(used.macros)

    def _reset(self) -> None:
        for name in self._defined:
            self.names.definitions.forget(name)
        self._defined = []
        definitions, claims = self._imports
        self.names.definitions.imported, self.names.claims.imported = dict(definitions), dict(claims)
        self.sections.append(Section(self.names, self._formulas[len(self.sections)]))

    def _check(self, check: Check, section: Section) -> Claim:
        place = check.formula.span if check.formula else check.span
        self._cover(place, "unread")
        name = check.name or Token("NAME", self._name_for(check.span), check.span)
        with self.names.claims.declaring(name):
            claim = self.names.claims.add(name.text, section.check(check, name.text))
        self._cover(place, "unread" if section.errors else "checked")
        return claim

    def _name_for(self, span: Span) -> str:
        name = f"line_{span.line}" if span.cell is None else f"cell_{span.cell}_line_{span.line}"
        return f"{name}_column_{span.column}" if name in self.names.claims.own else name
