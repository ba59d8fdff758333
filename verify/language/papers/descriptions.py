"""What the adjectives of a clause are said of, and so what they state and declare."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from verify.documents.model import Formula
from verify.documents.source import SourceError
from verify.language.latex.parsing.clauses import FALLING, RISING, is_name
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.givens import named_in
from verify.language.papers import adjectives
from verify.language.papers.doubts import Doubts
from verify.language.papers.formulas import Formulas
from verify.language.papers.guesses import Guesses
from verify.language.papers.letters import declares, may_be_an_array, names_of_subjects, states, subjects
from verify.language.papers.sentences import Clause
from verify.language.statements.frames import Frame, Framed, closed
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import term
from verify.language.tree.expressions import INTEGER, Expr, Symbol
from verify.language.tree.nodes import integer_range


class Descriptions:
    def __init__(self, header: Framed, formulas: Formulas, guesses: Guesses, doubts: Doubts) -> None:
        self._header, self._formulas, self._guesses, self._doubts = header, formulas, guesses, doubts

    def declare(self, clause: Clause, frames: Sequence[Frame], restricted: Collection[Symbol]) -> None:
        """The numbers that they name. `restricted` has the variables of which earlier comments assume something."""
        names = [each.name for each in clause.adjectives]
        for tex, member in self._subjects(clause, self._header.inside(*frames)):
            if (type_ := adjectives.type_of_subject(names)) and not may_be_an_array(tex, self._formulas.body):
                self._guesses.declare_if_new(tex, type_, clause, frames)
            try:
                subject = term(self._formulas.part(tex, clause.formula), self._header.inside(*frames, member))
            except Undeclared:
                if not tex.is_("letter"):
                    raise
                fix = f"write `given {tex.text} {adjectives.likely_space(names[0])}` in a comment"
                raise Undeclared(tex.span, tex.text, fix) from None
            if subject.symbol in restricted and any(name in adjectives.DECLARING for name in names):
                fix = "declare it with `\\in` if it is new, or else leave the noun out"
                raise SourceError(tex.span, f"this may be a new variable, or the one that comments speak of: {fix}")
            for each in clause.adjectives:
                if each.constant:
                    type_ = adjectives.type_of_constant(each.name, subject)
                    self._guesses.declare_if_new(self._formulas.tree(each.constant), type_, clause, frames)

    def stated(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        formulas, outer, found = self._formulas, self._header.inside(*frames), []
        for rival in map(formulas.tree, clause.rivals):
            if declares(rival) or any(sign.text in ("=", ":=") for sign in rival.signs):
                raise SourceError(
                    clause.adjectives[0].span, "this may be said of two things: name the one that is meant"
                )
        for tex, member in self._subjects(clause, outer):
            context = outer.entered(*member.entries)
            subject = term(formulas.part(tex, clause.formula), context)
            for each in clause.adjectives:
                constant = term(formulas.node(each.constant), context) if each.constant else None
                said = adjectives.meaning(each.name, subject, constant, each.span, context, clause.role == "conclusion")
                found += [closed(one, member) for one in said]
                is_open = clause.role != "conclusion" and each.constant and not self._is_bounded(each.constant)
                if is_open and (sign := adjectives.implied_sign(each.name, constant, each.span, context)):
                    doubt = f'"{each.name}" may or may not say that its constant is positive: state that'
                    found += [sign] if self._doubts.takes_the_milder(each.span, doubt) else []
        return found

    def _is_bounded(self, constant: Formula) -> bool:
        trees = (self._formulas.tree(each.formula) for each in self._formulas.clauses if each.role != "conclusion")
        return any(spelling(self._formulas.tree(constant)) in names_of_subjects(tex) for tex in trees if states(tex))

    def _subjects(self, clause: Clause, context: Context) -> Iterator[tuple[Tex, Frame]]:
        """Of a family, one member, and the frame of its index."""
        tex = self._formulas.tree(clause.formula)
        if not clause.adjectives:
            return
        if declares(tex):
            for name, ends in named_in(tex, self._formulas.reader(clause.formula, context)):
                yield _a_member(name, ends, clause, context) if ends else (name, Frame(()))
            return
        found = self._bounded(tex, clause) if states(tex) else list(tex.members)
        if not found or any(each.has_dots for each in tex.members):
            fix = "name one thing, or declare a family as in `a_1, \\dots, a_n \\in \\mathbb{R}`"
            raise SourceError(tex.span, f"it is not clear what this speaks of: {fix}")
        yield from ((each, Frame(())) for each in found)

    def _bounded(self, tex: Tex, clause: Clause) -> list[Tex]:
        """In "Let a ≤ b be positive", that may be said of b too."""
        found = subjects(tex)
        is_ordered = tex.kind == "chain" and all(sign.text in RISING | FALLING for sign in tex.signs)
        names = [side for side in tex.children if is_name(side)] if is_ordered else []
        doubt = "an adjective may be said of one letter or of all: name those that are meant"
        if len(names) > 1 and self._doubts.takes_the_milder(tex.span, doubt) != (clause.role == "conclusion"):
            return names
        return found


def _a_member(name: Tex, ends: tuple[Expr, Expr], clause: Clause, context: Context) -> tuple[Tex, Frame]:
    if any(each.name in adjectives.POSSESSIONS for each in clause.adjectives) or not name.sub or name.sup:
        raise SourceError(name.span, 'this may be said of each member or of all together: say it with "for all"')
    letter = next((each for each in "ijklmnpqrs" if each not in context.values), "index")
    index = member_of(Symbol(letter, INTEGER, name.span), integer_range(*ends, name.span))
    return replace(name, sub=Tex("letter", name.span, letter)), Frame((index,))
