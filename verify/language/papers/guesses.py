"""Letters that a theorem brings in without saying where they lie."""

from __future__ import annotations

from collections.abc import Sequence

from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.papers.doubts import Doubts
from verify.language.papers.formulas import Formulas
from verify.language.papers.letters import compared, has_an_index, indexed_by, may_be_an_array, may_count, subjects
from verify.language.papers.sentences import Clause
from verify.language.statements.frames import Frame, Framed
from verify.language.terms.names import Undeclared
from verify.language.tree.expressions import INTEGER, REAL, Binder, Symbol, Type

_WITH_A_MEANING = ("e", "pi", "I")  # where they are not declared
_OFTEN_RANDOM = (*"UVWXYZ", "xi")


class Guesses:
    def __init__(self, header: Framed, formulas: Formulas, doubts: Doubts, speaks_of_chance: bool) -> None:
        self._header, self._formulas, self._doubts = header, formulas, doubts
        self.reals: set[Symbol] = set()  # those that may be integers too
        bound = set[str]().union(*map(formulas.bound_in, formulas.clauses))
        # The letter of a "for all" is no variable of the whole theorem, unless a hypothesis makes it one.
        self._compared = [
            (name, clause)
            for clause in formulas.clauses
            for name in compared(formulas.tree(clause.formula))
            if spelling(name) not in (bound if clause.role == "conclusion" else formulas.bound_in(clause))
            and not may_be_an_array(name, formulas.body)
            and not (speaks_of_chance and name.base.text in _OFTEN_RANDOM)
        ]
        self._taken_over = {
            name.text: clause
            for clause in reversed(formulas.clauses)
            for name in subjects(formulas.tree(clause.formula))
            if clause.role != "conclusion"
            and name.is_("letter", *_WITH_A_MEANING)
            and self._is_a_variable(name, clause)
        }

    def _is_a_variable(self, name: Tex, clause: Clause) -> bool:
        """ "Let e > 0" says nothing of Euler's number, but "Suppose e ≤ x" may."""
        tex = self._formulas.tree(clause.formula)
        if name.text in self._header.context.values or name.text in self._formulas.bound_in(clause):
            return False
        if clause.adjectives or [sign.text for sign in tex.members[-1].signs] in (["="], [":="], ["in"], ["→"]):
            return True
        doubt = f"`{name.text}` may be a variable or the constant: declare it, or put it on the right"
        is_compared = any(each is name for each, _ in self._compared)
        return is_compared and (len(tex.letters) == 1 or not self._doubts.takes_the_milder(name.span, doubt))

    def wait_for_its_letters(self, clause: Clause) -> None:
        """An `e` that the theorem takes over must not be read as the constant before it is declared."""
        for name in self._formulas.free_in(clause).intersection(self._taken_over):
            brings_it_in = self._taken_over[name] is clause and (
                clause.adjectives or all(spelling(each) != name for each, _ in self._compared)
            )
            if not brings_it_in and name not in self._header.inside().values:
                raise Undeclared(clause.formula.span, name)

    def declare_a_number(self, errors: Sequence[Undeclared]) -> bool:
        """The first missing letter that is compared with numbers."""
        for error in errors:
            for name, clause in self._compared:
                if error.message.startswith(f"`{spelling(name)}` ") and self._is_new(name, clause, ()):
                    self._header.enter(Binder(self._number(name, clause)))
                    return True
        return False

    def _number(self, name: Tex, clause: Clause) -> Symbol:
        tex, at = self._formulas.tree(clause.formula), self._formulas.reader(clause.formula, self._header.inside())
        doubt = f"`{spelling(name)}` may be any real or any integer: declare it as one of them"
        # `x_t` may yet become a name of its own, unless `x` is declared.
        heads = (lettered(each) for each in indexed_by(name, tex, self._formulas.body, at))
        if any(symbol is None or at.declared(symbol.head) for symbol in heads) or (
            may_count(name, tex) and self._doubts.takes_the_milder(name.span, doubt)
        ):
            return Symbol(spelling(name), INTEGER, name.span)
        self.reals.add(symbol := Symbol(spelling(name), REAL, name.span))
        return symbol

    def declare_if_new(self, name: Tex, type_: Type, clause: Clause, frames: Sequence[Frame]) -> None:
        if self._is_new(name, clause, frames):
            self._header.enter(Binder(Symbol(spelling(name), type_, name.span)))

    def _is_new(self, name: Tex, clause: Clause, frames: Sequence[Frame]) -> bool:
        """`L_t` may be one for each t."""
        symbol, at = lettered(name), self._formulas.reader(clause.formula, self._header.inside(*frames))
        if not symbol or not is_name(name) or has_an_index(name):
            return False
        return not any(map(at.declared, (symbol.head, symbol.name)))
