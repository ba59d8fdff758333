"""What the adjectives of a clause are said of, and so what they state and declare."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.documents.model import Formula
from verify.documents.source import SourceError
from verify.language.latex.parsing.clauses import FALLING, RISING, is_name
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import named
from verify.language.latex.reading.chance.conditions import is_a_notation
from verify.language.latex.reading.chance.signs import word_of
from verify.language.latex.reading.givens import named_in
from verify.language.papers import adjectives
from verify.language.papers.chance import Chance, as_a_declaration, without_its_square
from verify.language.papers.definitions import as_a_whole
from verify.language.papers.doubts import Doubts
from verify.language.papers.formulas import Formulas
from verify.language.papers.guesses import Guesses
from verify.language.papers.letters import declares, may_be_an_array, names_of_subjects, states, subjects
from verify.language.papers.sentences import Adjective, Clause
from verify.language.statements.frames import Frame, Framed, closed
from verify.language.syntax.tokens import Token
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import term
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import as_a_line, is_random
from verify.language.tree.endless import indices_between
from verify.language.tree.expressions import INTEGER, REAL, Expr, Op, Symbol
from verify.language.tree.nodes import literal, proposition
from verify.language.tree.printing import show


class Descriptions:
    def __init__(self, header: Framed, formulas: Formulas, guesses: Guesses, doubts: Doubts, chance: Chance) -> None:
        self._chance = chance
        self._header, self._formulas, self._guesses, self._doubts = header, formulas, guesses, doubts

    def declare(self, clause: Clause, frames: Sequence[Frame], restricted: Collection[Symbol]) -> None:
        """The numbers that they name. `restricted` has the variables of which earlier comments assume something."""
        names = [each.name for each in clause.adjectives]
        for tex, member in self._subjects(clause, self._header.inside(*frames)):
            if (type_ := adjectives.type_of_subject(names)) and not may_be_an_array(tex, self._formulas.body):
                self._guesses.declare_if_new(tex, type_, clause, frames)
            try:
                subject = self._subject(tex, clause, self._header.inside(*frames, member))
            except Undeclared:
                if not tex.is_("letter"):
                    raise
                fix = f"write `given {tex.text} {adjectives.likely_space(names[0])}` in a comment"
                raise Undeclared(tex.span, tex.text, fix) from None
            if subject.symbol in restricted and any(name in adjectives.DECLARING for name in names):
                fix = "declare it with `\\in` if it is new, or else leave the noun out"
                raise SourceError(tex.span, f"this may be a new variable, or the one that comments speak of: {fix}")
            for each in clause.adjectives:
                if each.constant and (each.name in adjectives.MOMENTS or each.name not in adjectives.OF_CHANCE):
                    type_, name = adjectives.type_of_constant(each.name, subject), self._formulas.tree(each.constant)
                    name = without_its_square(name) if each.name in adjectives.MOMENTS and type_ == REAL else name
                    self._guesses.declare_if_new(name, type_, clause, frames)

    def of_parameters(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        """Declares the new letters of `X \\sim D(a, b)`, which are whatever that distribution allows."""
        found = self._of_a_moment(clause, frames)
        if not self._chance.is_about_random_variables(clause):
            return found
        for law in self._chance.of_numbers(clause, self._formulas.reader(clause.formula, self._header.inside(*frames))):
            before, written = len(self._header.context.scope), law.brackets.children[0].members
            for place, name in enumerate(map(without_its_square, written)):
                type_ = INTEGER if (law.word, place) == ("Binomial", 0) else REAL
                if not may_be_an_array(name, self._formulas.body):
                    self._guesses.declare_if_new(name, type_, clause, frames)
            if len(self._header.context.scope) > before:
                context = self._header.inside(*frames)
                at = self._formulas.reader(clause.formula, context)
                whole = at.in_one_way(partial(named.distribution, law), show)
                found += [whole.op.needs(whole)] if isinstance(whole.op, Operator) else []
                found += self._sign_of_a_root(written[-1], clause, context)
        return found

    def _of_a_moment(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        """Declares the new letter of `\\mathbb{E}[X] = \\mu` or `\\operatorname{Var}(X) = \\sigma^2`."""
        tex, context = self._formulas.tree(clause.formula), self._header.inside(*frames)
        if tex.kind != "chain" or tex.signs[0].text != "=" or not self._chance.is_spoken_of(context):
            return []
        (sign, *rest), written, before = tex.children[0].factors, tex.children[1], self._header.context.scope
        at = self._formulas.reader(clause.formula, context)
        if not rest or not word_of(sign, rest[0], at) or is_a_notation(tex, at):
            return []
        moment = term(self._formulas.part(tex.children[0], clause.formula), context)
        if not is_random(moment):
            name = without_its_square(written) if moment.type == REAL else written
            self._guesses.declare_if_new(name, moment.type, clause, frames)
        is_new = self._header.context.scope is not before
        return self._sign_of_a_root(written, clause, self._header.inside(*frames)) if is_new else []

    def _sign_of_a_root(self, variance: Tex, clause: Clause, context: Context) -> list[Expr]:
        root = without_its_square(variance)
        if root is variance or not is_name(root) or self._is_bounded(root):
            return []
        doubt = f"`{spelling(root)}^2` may or may not say that `{spelling(root)}` is positive: state that"
        if not self._doubts.takes_the_milder(root.span, doubt):
            return []
        value = term(self._formulas.part(root, clause.formula), context)
        return [proposition(Op.GREATER, root.span, value, literal(0, root.span))]

    def stated(self, clause: Clause, frames: Sequence[Frame]) -> list[Expr]:
        formulas, outer, found = self._formulas, self._header.inside(*frames), []
        for rival in map(formulas.tree, clause.rivals):
            if declares(rival) or any(sign.text in ("=", ":=") for sign in rival.signs):
                raise SourceError(
                    clause.adjectives[0].span, "this may be said of two things: name the one that is meant"
                )
        for each in (each for each in clause.adjectives if each.name == "independent of"):
            sharing = [other for other in formulas.clauses if any(one is each for one in other.adjectives)]
            if sharing[1:] or [*self._subjects(clause, outer)][1:]:
                raise SourceError(each.span, "this may be said of each or of all together: write it with `\\perp`")
        for tex, member in self._subjects(clause, outer):
            context = outer.entered(*member.entries)
            subject = self._subject(tex, clause, context)
            for each in clause.adjectives:
                if each.constant and each.name in (adjectives.DISTRIBUTED, *adjectives.VALUES):
                    found += [closed(one, member) for one in self._related(tex, each, each.constant, clause, context)]
                    continue
                constant = term(formulas.node(each.constant), context) if each.constant else None
                said = adjectives.meaning(each.name, subject, constant, each.span, context, clause.role == "conclusion")
                found += [closed(one, member) for one in said]
                written = formulas.tree(each.constant) if each.constant and clause.role != "conclusion" else None
                found += (
                    self._sign_of_a_root(written, clause, context)
                    if written and "variance" in each.name.split()
                    else []
                )
                is_open = written and not self._is_bounded(written)
                if is_open and (sign := adjectives.implied_sign(each.name, constant, each.span, context)):
                    doubt = f'"{each.name}" may or may not say that its constant is positive: state that'
                    found += [sign] if self._doubts.takes_the_milder(each.span, doubt) else []
        for each in (each for each in clause.adjectives if each.name in adjectives.TOGETHER):
            found += self._chance.independence(each, clause, formulas.reader(clause.formula, outer).assumed)
        return found

    def _subject(self, tex: Tex, clause: Clause, context: Context) -> Expr:
        """Elsewhere the bare name of a defined function is its value, as `L` is `L(w)`."""
        defined = context.functions.get(spelling(tex)) if is_name(tex) and spelling(tex) not in context.values else None
        if defined and all(adjectives.is_of_functions(each.name) for each in clause.adjectives):
            return as_a_whole(defined, tex.span, context)
        return term(self._formulas.part(tex, clause.formula), context)

    def _related(self, subject: Tex, said: Adjective, other: Formula, clause: Clause, context: Context) -> list[Expr]:
        """`X \\sim D` or `X \\in S`. A hypothesis has declared the latter."""
        sign = Token("", "∼" if said.name == adjectives.DISTRIBUTED else "in", said.span)
        if sign.text == "in" and clause.role != "conclusion":
            return []
        chain = Tex("chain", said.span, children=(subject, self._formulas.tree(other)), signs=(sign,))
        return [as_a_line(term(self._formulas.part(chain, clause.formula), context))]

    def _is_bounded(self, constant: Tex) -> bool:
        trees = (self._formulas.tree(each.formula) for each in self._formulas.clauses if each.role != "conclusion")
        return any(spelling(constant) in names_of_subjects(tex) for tex in trees if states(tex))

    def _subjects(self, clause: Clause, context: Context) -> Iterator[tuple[Tex, Frame]]:
        """Of a family, one member, and the frame of its index."""
        tex = self._formulas.tree(clause.formula)
        if not clause.adjectives:
            return
        if any(each.name in adjectives.OF_CHANCE for each in clause.adjectives):
            tex = as_a_declaration(tex) or tex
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


def _may_be_of_all(said: Adjective) -> bool:
    return said.name in adjectives.POSSESSIONS and said.name not in (*adjectives.MOMENTS, *adjectives.VALUES)


def _a_member(name: Tex, ends: tuple[Expr, Expr], clause: Clause, context: Context) -> tuple[Tex, Frame]:
    if any(map(_may_be_of_all, clause.adjectives)) or not name.sub or name.sup:
        raise SourceError(name.span, 'this may be said of each member or of all together: say it with "for all"')
    letter = next((each for each in "ijklmnpqrs" if each not in context.values), "index")
    index = member_of(Symbol(letter, INTEGER, name.span), indices_between(*ends, name.span))
    return replace(name, sub=Tex("letter", name.span, letter)), Frame((index,))
