"""Carries out the comments of notes in order, and keeps track of which formulas they cover."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from verify.documents.labels import as_a_name
from verify.documents.source import Coverage, Reading, SourceError, Span
from verify.language.files.paper import Paper
from verify.language.files.sections import HeaderLine, Section, add_line, as_statement
from verify.language.statements.toplevel import elaborate_definition
from verify.language.syntax.focus import Focus, PassedOver, everything
from verify.language.syntax.surface import (
    Check,
    Define,
    End,
    Faulty,
    Loop,
    Node,
    Note,
    Reason,
    Reset,
    Skip,
    Statement,
    Theorem,
    Use,
    place_of,
)
from verify.language.syntax.tokens import Token
from verify.language.terms.names import Names, Undeclared
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition
from verify.language.tree.printing import show_definition, show_header_line

_CLAIMING, _CLAIMING_WORDS = (Check, Theorem, Reason, Skip), ("check", "theorem", "axiom", "by", "skip")


class Notes:
    """Of one file. An included file starts with what is declared where it is included, and leaves only its checks."""

    def __init__(
        self,
        names: Names,
        use: Callable[[Use], Names],
        formulas: Sequence[Sequence[Node]],
        outer: Notes | None = None,
        paper: Paper | None = None,
        focus: Focus = everything,
    ) -> None:
        self._focus = focus
        self.paper: Paper | None = outer.paper if outer else paper
        self.names, self._use, self._formulas = names, use, iter(formulas)
        # By the place of each formula that a comment took, which may be in an included file.
        self.coverage: dict[Span, Coverage] = outer.coverage if outer else {}
        self.readings: list[Reading] = []
        self._defined: list[str] = []
        self._own_formulas = next(self._formulas)
        self._inherited: list[HeaderLine] = [*outer._inherited, *outer._lines] if outer else []
        self._lines: list[HeaderLine] = []  # this file's, since its last `reset`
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
        if self.paper and not isinstance(note, Reset) and self.paper.is_handed_over(place_of(note)):
            return None
        try:
            return self._read(note, section)
        except RecursionError:
            section.spoilt = section.spoilt or getattr(note, "span", None)
            raise
        except SourceError as error:
            if section.spoilt and isinstance(error, Undeclared):
                return None  # it most likely follows from the earlier error
            # Without one of its declarations, a later check might be misread or refuted wrongly.
            if not (isinstance(note, _CLAIMING) or (isinstance(note, Faulty) and note.keyword in _CLAIMING_WORDS)):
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
            case Theorem() if self.paper:
                return self._theorem(note, section, self.paper)
            case Reason():
                raise SourceError(note.span, "this `by` is in no formula that is checked: put it in a row of one")
            case Skip() | Statement(keyword="have"):
                raise SourceError(note.span, "this belongs in the proof of a marked theorem: add `verify: theorem`")
            case Define() | Loop() | End():
                self._add(note, section)
            case Statement(term=formula):
                self._cover(formula.span if formula else note.span, "unread")
                self._add(note, section)
                self._cover(formula.span if formula else note.span, "assumed")
        return None

    def _add(self, line: HeaderLine, section: Section) -> None:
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

    def _afresh(self, line: HeaderLine, clash: SourceError) -> Section:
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

    def _check(self, check: Check, section: Section) -> Claim | None:
        place = check.formula.span if check.formula else check.span
        self._cover(place, "unread")
        _check_is_not_spoilt(section, check.span)
        labels = [as_a_name(each.name) for each in check.references if each.is_label]
        name = check.name or Token("NAME", self._name_for(check.span, labels), check.span)
        labelled = self.paper.labelled if self.paper else {}

        def label(claims: Sequence[Claim]) -> None:
            # A check that is named after its label can be cited by its line too.
            labelled.update(dict.fromkeys([*labels, self._name_for(check.span, ())] if labels else [], claims))

        if not self._focus(name.text, check.span, place):
            self.names.claims.pass_over(name)
            label(PassedOver(name.text))
            return None
        with self.names.claims.declaring(name):
            claim = self.names.claims.add(name.text, section.check(check, name.text, labelled))
        label([claim])
        self._cover(place, "unread" if section.errors else "checked")
        return claim

    def _theorem(self, mark: Theorem, section: Section, paper: Paper) -> Claim | None:
        from verify.language.papers.theorems import Comments, PrintedTheorem, marked_by

        block = marked_by(mark, paper.outline)
        if block in paper.marked:
            raise SourceError(mark.span, "the next theorem is marked twice: remove one mark")
        places = paper.hand_over(blocks := [block, *(block.proofs if mark.kind == "theorem" else [])])
        printed = PrintedTheorem(mark, block, paper.outline, paper.labelled, self.coverage)
        name = mark.name or Token("NAME", self._name_for(mark.span, printed.labels), mark.span)
        if not self._focus(name.text, mark.span, *places):
            self.names.claims.pass_over(name)
            paper.labelled |= dict.fromkeys([*printed.labels, *paper.labels_in(blocks)], PassedOver(name.text))
            return None
        with self.names.claims.declaring(name):
            _check_is_not_spoilt(section, mark.span)
            claim = printed.claim(
                name.text, Comments(section.lines, self.names, partial(section.anew, mark.span), add_line)
            )
            self.names.claims.add(name.text, claim)
        # A step holds only under its own theorem's hypotheses, so a reference to it gets what the step cites.
        paper.labelled |= printed.rests_on | dict.fromkeys(printed.labels, [claim])
        section.errors += printed.errors
        self.readings += printed.readings
        return claim

    def _name_for(self, span: Span, labels: Sequence[str]) -> str:
        if labels and labels[0] not in self.names.claims.announced:
            return labels[0]
        name = f"line_{span.line}" if span.cell is None else f"cell_{span.cell}_line_{span.line}"
        return f"{name}_column_{span.column}" if name in self.names.claims.own else name


def _check_is_not_spoilt(section: Section, span: Span) -> None:
    if section.spoilt and section.spoilt.file != span.file:
        cause = f"{section.spoilt.file}:{section.spoilt.line}"
        raise SourceError(span, f"this is not checked, since a statement before it has an error: fix {cause}")
