"""What the assumptions say, at given sizes, of how the random variables hang together. It only guides the search."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from verify.language.tree.chance import is_over_outcomes, known_in, operands, values_of
from verify.language.tree.expressions import Binder, Expr, Indexed, Op, Symbol
from verify.language.tree.printing import show
from verify.language.tree.substitute import substitute, unfold_once
from verify.language.tree.walk import is_index
from verify.refute.evaluation import build
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.outcomes import Written
from verify.refute.evaluation.structure import mentions
from verify.refute.evaluation.values import Environment, Point
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.searching.undoing import solutions

MOST_ATOMS = 40  # their pairs are gone through
FACES_OF_A_COUNT = 3  # of a `Binomial` whose count is no size
MOST_COUNTED = 8  # values of a variable that each get a face

# A random variable, or with an index one of its members or entries.
Atom = tuple[Symbol, int | None]


class Noise(NamedTuple):
    """A value with a named distribution, of which a variable is made."""

    symbol: Symbol
    distribution: Written
    faces: int  # 0 where it has infinitely many values


class Dependence:
    """With `tabled`, a named distribution of few values gives no noise."""

    def __init__(
        self, at: Interpreter, binders: Sequence[Binder], assumed: Iterable[Expr], frame: Point, tabled: bool = False
    ) -> None:
        self._at, self._env, self._tabled = at, Environment(frame), tabled
        self.atoms = {binder.symbol: self._atoms_of(binder.symbol) for binder in binders}
        if sum(map(len, self.atoms.values())) > MOST_ATOMS:
            raise Undecided("there are too many random variables")
        self.counts = {binder.symbol: count for binder in binders if (count := self._count(binder))}
        self.formulas: dict[Atom, Written] = {}
        self.wholes: dict[Symbol, Written] = {}  # where one formula gives all the members
        self.noises: dict[Atom, Noise] = {}
        self._differences: dict[str, Atom] = {}  # the noise that a term such as `Y - X` is
        self.apart: set[tuple[Atom, Atom]] = set()
        self.alike: dict[Atom, Atom] = {}  # with the first of its family
        self.given: dict[Atom, list[Atom]] = {}  # on what it is conditioned where it is independent
        self._made_of: dict[Atom, list[Atom]] = {}
        said = [each for statement in assumed for each in self._instances(Written(statement, ()))]
        for each in said:
            if each.term.op is Op.EQUAL:
                any(self._define(each, side, formula) for side, formula in itertools.permutations(each.term.args))
        for each in said:
            if each.term.is_("iid"):
                self._liken(each)
        for each in said:
            if each.term.is_("distributed"):
                self._name(each)
        for each in said:
            if each.term.is_("independent", "iid"):
                self._separate(each)
        self.free = [atom for atoms in self.atoms.values() for atom in atoms if atom not in self.formulas]

    def _atoms_of(self, symbol: Symbol) -> list[Atom]:
        if not isinstance(symbol.type, Indexed):
            return [(symbol, None)]
        indices = self._at.span(*[self._at.integer(end, self._env) for end in (symbol.type.low, symbol.type.high)])
        return [(symbol, index) for index in indices] or [(symbol, None)]

    def _count(self, binder: Binder) -> int:
        with suppress(Undecided, Undefined):
            count = len(self._at.members(self._at.value(binder.domain, self._env)) or ()) if binder.domain else 0
            return count if count <= MOST_COUNTED else 0
        return 0

    def _instances(self, said: Written) -> Iterator[Written]:
        """The statements that it makes, with each `forall` over a range written out."""
        term = said.term
        if term.is_(Op.AND, "surely"):
            parts: Iterable[Written] = [Written(part, said.indices) for part in term.args]
        elif term.op is Op.FORALL:
            parts = self._for_each(said, term.args[0])
        elif term.op is Op.IMPLIES:
            holds = self._value(term.args[0], said) is not False
            parts = [Written(term.args[1], said.indices)] if holds else []
        elif term.definition:
            parts = [Written(unfold_once(term), said.indices)]
        else:
            yield said
            return
        yield from itertools.chain.from_iterable(map(self._instances, parts))

    def _for_each(self, around: Written, body: Expr) -> list[Written]:
        binder = around.term.binder
        with suppress(Undecided, Undefined):
            if binder and is_index(binder) and (choices := self._at.choices(binder, around.at(self._env))) is not None:
                return [Written(body, (*around.indices, (binder.symbol, choice))) for choice in choices]
        return []

    def _value(self, term: Expr, around: Written) -> object:
        with suppress(Undecided, Undefined):
            return self._at.value(term, around.at(self._env))
        return None

    def _named(self, term: Expr, around: Written) -> list[Atom]:
        """The atoms that the term is, if it is a variable or one member."""
        if term.symbol in self.atoms:
            return self.atoms[term.symbol]
        if term.op is Op.INDEX and (symbol := term.args[0].symbol) in self.atoms:
            index = self._value(term.args[1], around)
            return [atom for atom in self.atoms[symbol] if index is not None and atom[1] == index]
        return []

    def _read_by(self, term: Expr, around: Written, under_means: bool = False) -> list[Atom]:
        if mentions(term).isdisjoint(self.atoms):
            return []
        self._at.fuel.spend()
        if named := self._named(term, around):
            return named
        if self._differences and (noise := self._differences.get(self._text(term, around))):
            return [noise]
        parts = known_in(term) if is_over_outcomes(term) and not under_means else term.args
        parts = (term.symbol.value,) if term.symbol and term.symbol.value else parts
        places = self._for_each(Written(term, around.indices), term) or [around]
        return [atom for place in places for part in parts for atom in self._read_by(part, place, under_means)]

    def _expanded(self, atoms: Iterable[Atom]) -> list[Atom]:
        """With each that has a formula in place of what it is made of."""
        parts = [self._expanded(self._made_of[atom]) if atom in self._made_of else [atom] for atom in atoms]
        return list(dict.fromkeys(itertools.chain.from_iterable(parts)))

    def _define(self, said: Written, side: Expr, formula: Expr, noises: Sequence[Atom] = ()) -> bool:
        """A variable that surely equals a term in others is that term."""
        named, read = self._named(side, said), [*noises, *self._read_by(formula, said, under_means=True)]
        if not named or any(atom in self.formulas or atom in self._expanded(read) for atom in named):
            return False
        if side.symbol is not None:
            self.wholes[side.symbol] = Written(formula, said.indices)
        self.formulas |= dict.fromkeys(named, Written(formula, said.indices))
        for atom in named:
            is_part = side.symbol is not None and atom[1] is not None and not noises
            self._made_of[atom] = self._read_by_member(formula, said, atom[1]) if is_part else read
        return True

    def _read_by_member(self, whole: Expr, around: Written, index: int | None) -> list[Atom]:
        """Of a sum of families, the members with that index."""
        if whole.op in (Op.ADD, Op.NEGATE):
            return [atom for part in whole.args for atom in self._read_by_member(part, around, index)]
        read = self._read_by(whole, around, under_means=True)
        return [atom for atom in read if atom[1] == index] if whole.symbol in self.atoms else read

    def _name(self, said: Written) -> None:
        """A variable with a named distribution is a noise. In `Y - X ~ D`, it is Y that is made of X and the noise."""
        subject, distribution = said.term.args
        if (noise := self._make_of_noise(said, subject, distribution)) and not self._named(subject, said):
            self._differences[self._text(subject, said)] = noise
        for model in self._named(subject, said) if subject.op is Op.INDEX else ():
            for symbol, index in (atom for atom, first in self.alike.items() if first == self.alike.get(model)):
                member = build.node(Op.INDEX, subject.type, build.use(symbol), build.number(index or 0))
                self._make_of_noise(said, member, distribution)

    def _make_of_noise(self, said: Written, subject: Expr, distribution: Expr) -> Atom | None:
        noise = Noise(
            build.new_symbol("N", values_of(distribution)),
            Written(distribution, said.indices),
            self._faces_of(distribution, said),
        )
        atom = noise.symbol, None
        ways = solutions(subject, build.use(noise.symbol), lambda part: len(self._named(part, said)))
        for way in () if noise.faces and self._tabled else ways:
            if sum(self._define(said, variable, formula, [atom]) for variable, formula in way):
                self.noises[atom] = noise
                return atom
        return None

    def _faces_of(self, distribution: Expr, around: Written) -> int:
        first = distribution.args[0]
        if distribution.is_("Categorical", "Binomial"):
            count = self._value(first.type.high if isinstance(first.type, Indexed) else first, around)
            known = isinstance(count, int) and count > 0
            return cast(int, count) + distribution.is_("Binomial") if known else FACES_OF_A_COUNT
        return 2 * distribution.is_("Bernoulli")

    def _text(self, term: Expr, around: Written) -> str:
        return show(substitute(term, {symbol: build.number(value) for symbol, value in around.indices}))

    def _parties(self, said: Written) -> list[list[Atom]]:
        families = [self._members(each, said) for each in operands(said.term)]
        return [list(itertools.chain(*members)) for members in zip(*families, strict=False)]

    def _liken(self, said: Written) -> None:
        parties = self._parties(said)
        self.alike |= {atom: first for party in parties for atom, first in zip(party, parties[0], strict=False)}

    def _separate(self, said: Written) -> None:
        found = operands(said.term)
        if said.term.is_("independent") and len(found) > 1:
            parties = [self._read_by(each, said) for each in found]
        else:
            parties = self._parties(said)
        known = self._expanded(atom for each in known_in(said.term) for atom in self._read_by(each, said))
        parties = [[atom for atom in self._expanded(party) if atom not in known] for party in parties]
        for one, other in itertools.permutations([*parties, known], 2):
            self.apart.update(itertools.product(one, other))
        for atom in itertools.chain(*parties):
            self.given.setdefault(atom, []).extend(known)

    def _members(self, family: Expr, around: Written) -> list[list[Atom]]:
        """What each member of the family reads."""
        while family.symbol and family.symbol.value:
            family = family.symbol.value
        if family.op is Op.BUILD:
            return [
                self._read_by(each.term, each)
                for each in self._for_each(Written(family, around.indices), family.args[0])
            ]
        if family.op is Op.LIST:
            return [self._read_by(each, around) for each in family.args]
        return [[atom] for atom in self._read_by(family, around)]
