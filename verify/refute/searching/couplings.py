"""How the variables with named distributions hang together, where the assumptions leave that open."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from verify.language.tree.built_ins import built_in
from verify.language.tree.chance import values_of
from verify.language.tree.expressions import INTEGER, REAL, Expr, Indexed, SetOf, Symbol, Type
from verify.language.tree.substitute import substitute
from verify.refute.evaluation import build
from verify.refute.evaluation.outcomes import Written
from verify.refute.evaluation.structure import mentions
from verify.refute.numbers.quantity import Rational
from verify.refute.numbers.scalars import HALF
from verify.refute.searching.dependence import Atom, Dependence, Noise


class Coupling(Enum):
    APART = auto()  # each has a source of its own
    SHARED = auto()  # those of one family have one source, unless they are to be independent
    COPIED = auto()  # and so does each variable of which no distribution is assumed
    MIRRORED = auto()  # a normal variable is another with a random sign: uncorrelated with it, but not independent


class Tail(NamedTuple):
    """In place of its table, each real variable is a power of a draw."""

    distribution: Expr
    power: Rational = 1


def _named(word: str, *parameters: Rational, values: Type = REAL) -> Expr:
    return build.node(built_in(word), SetOf(values), *map(build.number, parameters))


_STANDARD, _COIN = _named("Normal", 0, 1), _named("Bernoulli", HALF, values=INTEGER)
# No atom and no bound; no mean; no variance; no fourth moment; positive, and its reciprocal has no mean.
TAILS = (Tail(_STANDARD), *(Tail(_named("Uniform", 0, 1), power) for power in (-1, -HALF, Fraction(-1, 4), 1)))


class Coupled:
    """`sources` are the noises that lead, and `leader` gives the one whose source each noise reads."""

    def __init__(self, dependence: Dependence, coupling: Coupling, tail: Tail | None) -> None:
        self._dependence = dependence
        self._noises = dict(dependence.noises)
        self.formulas = dict(dependence.formulas)
        for atom in dependence.free:
            if made := tail or (self._copied(atom) if coupling is Coupling.COPIED else None):
                self._draw(atom, made)
        self.leader: dict[Atom, Atom] = {}
        for atom in self._noises:
            fitting = (
                each for each in self.leader.values() if coupling is not Coupling.APART and self._fits(atom, each)
            )
            self.leader[atom] = next(fitting, atom)
        self.sources = {atom: self._noises[atom] for atom in self.leader.values()}
        self._terms: dict[Symbol, Expr] = {}  # in place of a noise
        self._homes = {noise.symbol: self.leader[atom] for atom, noise in self._noises.items()}
        for atom, leader in self.leader.items():
            if len(self.sharing(leader)) > 1 and self._noises[atom].distribution.term.is_("Normal"):
                self._standardise(atom, mirrors=coupling is Coupling.MIRRORED and atom != leader)
        is_drawn = len(self._noises) > len(dependence.noises)
        self.is_idle = {
            Coupling.COPIED: not is_drawn,
            Coupling.MIRRORED: not any(noise.faces for atom, noise in self.sources.items() if atom not in self._noises),
        }.get(coupling, bool(tail) and not is_drawn)

    def sharing(self, atom: Atom) -> list[Atom]:
        return [each for each, leader in self.leader.items() if leader == atom] or [atom]

    def _copied(self, atom: Atom) -> Tail | Noise | None:
        noises = self._dependence.noises.items()
        near = (noise for each, noise in noises if (atom, each) not in self._dependence.apart and not noise.faces)
        return next((noise for noise in near if noise.symbol.type == _type_of(atom)), None)

    def _draw(self, atom: Atom, like: Tail | Noise) -> None:
        distribution, power = (Written(like[0], ()), like[1]) if isinstance(like, Tail) else (like.distribution, 1)
        if _type_of(atom) == (shape := values_of(distribution.term)) and atom[0] not in self._dependence.counts:
            self._noises[atom] = Noise(build.new_symbol("U", shape), distribution, 0)
            self.formulas[atom] = Written(
                build.raised(build.use(self._noises[atom].symbol), power), distribution.indices
            )

    def _fits(self, atom: Atom, leader: Atom) -> bool:
        one, other = [self._noises[each] for each in (atom, leader)]
        is_kin = one.distribution.term.op is other.distribution.term.op and one.symbol.type == other.symbol.type
        return is_kin and all((atom, each) not in self._dependence.apart for each in self.sharing(leader))

    def _standardise(self, atom: Atom, mirrors: bool) -> None:
        """Normal numbers can share a source whatever their parameters are."""
        noise, leader = self._noises[atom], self.leader[atom]
        if noise.symbol.type != REAL:
            return
        self.sources[leader] = Noise(self._noises[leader].symbol, Written(_STANDARD, ()), 0)
        centre, variance = noise.distribution.term.args
        step = build.product(build.raised(variance, HALF), build.use(noise.symbol))
        if mirrors:
            coin = build.new_symbol("B", INTEGER)
            self.sources[coin, None], self._homes[coin] = Noise(coin, Written(_COIN, ()), 2), (coin, None)
            sign = build.total([build.product(build.number(2), build.use(coin)), build.number(-1)])
            step = build.product(sign, step)
        self._terms[noise.symbol] = build.total([centre, step])

    def on_sources(self, formula: Written, places: Mapping[Atom, int]) -> Written:
        """With the place of the source that each noise in it reads."""
        term = formula.term if mentions(formula.term).isdisjoint(self._terms) else substitute(formula.term, self._terms)
        read = [(symbol, places[home]) for symbol, home in self._homes.items() if symbol in mentions(term)]
        return Written(term, formula.indices, tuple(read))


def _type_of(atom: Atom) -> Type:
    symbol, index = atom
    return symbol.type.element if index is not None and isinstance(symbol.type, Indexed) else symbol.type
