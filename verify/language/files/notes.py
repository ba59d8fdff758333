"""Carries out the comments of notes in order, and keeps track of which formulas they cover."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verify.documents.source import Coverage, Reading, SourceError, Span
from verify.language.files.sections import Section, as_statement
from verify.language.statements.toplevel import elaborate_definition
from verify.language.syntax.surface import Check, Define, Faulty, Node, Note, Reset, Statement, Use
from verify.language.syntax.tokens import Token
from verify.language.terms.names import Names, Undeclared
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition
from verify.language.tree.printing import show_definition, show_header_line


class Notes:
    """Of one file. An included file starts with what is declared where it is included, and leaves only its checks."""

    def __init__(
        self, names: Names, use: Callable[[Use], Names], formulas: Sequence[Sequence[Node]], outer: Notes | None = None
    ) -> None:
        self.names, self._use, self._formulas = names, use, iter(formulas)
        # By the place of each formula that a comment took, which may be in an included file.
        self.coverage: dict[Span, Coverage] = outer.coverage if outer else {}
        self.readings: list[Reading] = []
        self._defined: list[str] = []
        self._own_formulas = next(self._formulas)
        self._inherited: list[Statement | Define] = [*outer._inherited, *outer._lines] if outer else []
        self._lines: list[Statement | Define] = []  # this file's, since its last `reset`
        if outer:
            names.claims.include(outer.names.claims)
        self._imports = dict(names.definitions.imported), dict(names.claims.imported)
        if outer:
            names.definitions.include(outer.names.definitions)
        shared = outer.sections[-1].formulas if outer and self._inherited else self._own_formulas
        self.sections: list[Section] = [Section(names, shared)]
        self.sections[0].spoilt = outer.sections[-1].spoilt if outer else None
        try:
            for line in self._inherited:
                self.sections[0].add(line)
        except SourceError as error:  # this file gives one of their names another meaning
            self.sections[0].spoilt = error.span

    def go_on_after(self, included: Names) -> None:
        self.names.claims.include(included.claims)
        self._imports[1].update(
            {name: included.claims.entries(name) for name in included.claims if name not in self._imports[1]}
        )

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
            case Use():
                self.names.include(self._use(note))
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
        try:
            section.add(line)
        except SourceError as error:
            if not self._inherited or isinstance(error, Undeclared):
                raise
            section = self._afresh(line, error)
            before = section.context
            section.add(line)
        self._lines.append(line)
        if any(node.kind == "latex" for written in as_statement(line).terms() for node in written.walk()):
            added = [
                entry for entry in section.context.scope[len(before.scope) :] if not getattr(entry, "implicit", False)
            ]
            functions = [each for name, each in section.context.functions.items() if name not in before.functions]
            texts = [*map(show_header_line, added), *(show_definition(each.definition) for each in functions)]
            self.readings += [Reading(line.span, text) for text in texts]

    def _cover(self, span: Span, coverage: Coverage) -> None:
        self.coverage[span] = coverage

    def _afresh(self, line: Statement | Define, clash: SourceError) -> Section:
        """A file that declares a name of the including file anew is about variables of its own."""
        trial, section = Section(self.names, self._own_formulas), Section(self.names, self._own_formulas)
        try:
            for each in (*self._lines, line):
                trial.add(each)
        except SourceError:
            raise clash from None
        for each in self._lines:
            section.add(each)
        section.spoilt, self._inherited = self.sections[-1].spoilt, []
        self.sections.append(section)
        return section

    def _reset(self) -> None:
        for name in self._defined:
            self.names.definitions.forget(name)
        self._defined = []
        definitions, claims = self._imports
        self.names.definitions.imported, self.names.claims.imported = dict(definitions), dict(claims)
        self._inherited, self._lines, self._own_formulas = [], [], next(self._formulas)
        self.sections.append(Section(self.names, self._own_formulas))

    def _check(self, check: Check, section: Section) -> Claim:
        place = check.formula.span if check.formula else check.span
        self._cover(place, "unread")
        if section.spoilt and section.spoilt.file != check.span.file:
            cause = f"{section.spoilt.file}:{section.spoilt.line}"
            raise SourceError(check.span, f"this is not checked, since a statement before it has an error: fix {cause}")
        name = check.name or Token("NAME", self._name_for(check.span), check.span)
        with self.names.claims.declaring(name):
            claim = self.names.claims.add(name.text, section.check(check, name.text))
        self._cover(place, "unread" if section.errors else "checked")
        return claim

    def _name_for(self, span: Span) -> str:
        name = f"line_{span.line}" if span.cell is None else f"cell_{span.cell}_line_{span.line}"
        return f"{name}_column_{span.column}" if name in self.names.claims.own else name
