"""Typed terms as sums of monomials, so that like terms cancel. The atoms keep the form in which they were written."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from verify.fuel import Fuel
from verify.language.tree.built_ins import built_in
from verify.language.tree.expressions import REAL, Expr, Indexed, Number, Op, Row, Symbol
from verify.language.tree.nodes import is_plain_vector, same
from verify.language.tree.printing import show
from verify.language.tree.signs import is_even_power, natural_literal
from verify.language.tree.substitute import unfold_once
from verify.language.tree.walk import binder_of
from verify.refute.evaluation import build
from verify.refute.evaluation.structure import mentions
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.scalars import within_limits

MOST_MONOMIALS = 300
HIGHEST_POWER = 6


class Depth(IntEnum):
    """How much of a term is taken apart."""

    SUMS = auto()  # additions and constant factors
    PRODUCTS = auto()
    NAMES = auto()  # lets and definitions too


class Monomial(NamedTuple):
    """Powers of numbers, times a product of arrays in order. Each is an atom, named by its position."""

    powers: tuple[tuple[int, int], ...] = ()
    word: tuple[int, ...] = ()

    def times(self, other: Monomial) -> Monomial:
        powers = dict(self.powers)
        for atom, power in other.powers:
            powers[atom] = powers.get(atom, 0) + power
        return Monomial(tuple(sorted(pair for pair in powers.items() if pair[1])), self.word + other.word)


Polynomial = dict[Monomial, Fraction]
ONE: Polynomial = {Monomial(): Fraction(1)}


class Expander:
    """What it writes equals what it read, wherever that is defined."""

    def __init__(self, depth: Depth, sizes: Collection[Symbol], fuel: Fuel) -> None:
        self.depth = depth
        self.sizes = sizes  # each is at least 1
        self.fuel = fuel
        self._atoms: list[Expr] = []
        self._inner_products: dict[tuple[int, ...], Polynomial] = {}
        self._indices: list[Symbol] = []  # of the sums that are being read

    # Reading.

    def read(self, term: Expr) -> Polynomial:
        self.fuel.spend()
        args = term.args
        match term.kind:
            case Op.NUMBER | Op.ZERO:
                return _scaled(ONE, term.number or Fraction(0))
            case Op.ADD:
                return _total(map(self.read, args))
            case Op.NEGATE:
                return _scaled(self.read(args[0]), Fraction(-1))
            case Op.MULTIPLY | Op.PRODUCT:
                return self._product(self.read(args[0]), self.read(args[1]))
            case Op.DIVIDE:
                return self._product(self.read(args[0]), self._reciprocal(self.read(args[1])))
            case Op.TRANSPOSE:
                return self._transposed(self._factor(args[0]))
            case Op.POWER if isinstance(term.type, Number) and (natural_literal(args[1]) or 0) <= HIGHEST_POWER:
                return self._power(term)
            case "dot" if all(is_plain_vector(side.type) for side in args):
                return self._dot(self._factor(args[0]), self._factor(args[1]))
            case "sum" if self.depth > Depth.SUMS:
                return self._sum(term)
            case "trace" if self.depth > Depth.SUMS:
                return _total(self._trace(*pair) for pair in self.read(args[0]).items())
            case Op.SYMBOL | Op.CALL if self.depth is Depth.NAMES and (opened := unfold_once(term)) is not term:
                return self.read(opened)
        return self._atom(term)

    def _number_of(self, term: Expr) -> int:
        self.fuel.spend(len(self._atoms) // 8)
        for position, atom in enumerate(self._atoms):
            if atom.op is term.op and same(atom, term):
                return position
        self._atoms.append(term)
        return len(self._atoms) - 1

    def _atom(self, term: Expr) -> Polynomial:
        position = self._number_of(term)
        return {Monomial(((position, 1),)) if isinstance(term.type, Number) else Monomial((), (position,)): Fraction(1)}

    def _whole(self, polynomial: Polynomial) -> Polynomial:
        """As one monomial."""
        return polynomial if len(polynomial) <= 1 else self._atom(self.write(polynomial))

    def _factor(self, term: Expr) -> Polynomial:
        return self._whole(self.read(term)) if self.depth is Depth.SUMS else self.read(term)

    def _product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if self.depth is Depth.SUMS and left.keys() != ONE.keys() != right.keys():
            left, right = self._whole(left), self._whole(right)
        self.fuel.spend(len(left) * len(right))
        return _total(
            _scaled(self._monomial_product(first, second), one * other)
            for first, one in left.items()
            for second, other in right.items()
        )

    def _monomial_product(self, first: Monomial, second: Monomial) -> Polynomial:
        numbers, word = first.times(second)
        word = tuple(atom for atom in word if not self._atoms[atom].is_("eye")) or word[:1]
        shapes = [self._atoms[atom].type for atom in word]
        start = next((place for place, shape in enumerate(shapes) if isinstance(shape, Row)), len(word))
        end = next((place for place in range(start, len(word)) if isinstance(shapes[place], Indexed)), None)
        if end is None:
            return {Monomial(numbers, word): Fraction(1)}
        inner = word[start : end + 1]
        (number,) = self._inner_product(inner, self._write_word(inner))
        return self._monomial_product(Monomial(numbers, word[:start] + word[end + 1 :]), number)

    def _inner_product(self, word: tuple[int, ...], written: Expr) -> Polynomial:
        """A row times a column is one atom, written as it was first met."""
        key = min(word, self._transposed_word(word))
        return self._inner_products.setdefault(key, self._atom(written))

    def _dot(self, left: Polynomial, right: Polynomial, as_norm: bool = False) -> Polynomial:
        parts = []
        self.fuel.spend(len(left) * len(right))
        for first, one in left.items():
            for second, other in right.items():
                sides = self._write_word(first.word), self._write_word(second.word)
                written = build.node(built_in("dot"), REAL, *sides)
                if as_norm and first.word == second.word:
                    written = build.raised(build.node(built_in("norm"), REAL, sides[0]), 2)
                number = self._inner_product(self._transposed_word(first.word) + second.word, written)
                factors = self._monomial_product(Monomial(first.powers), Monomial(second.powers))
                parts.append(_scaled(self._product(factors, number), one * other))
        return _total(parts)

    def _power(self, term: Expr) -> Polynomial:
        base, exponent = term.args[0], natural_literal(term.args[1])
        if exponent is None:
            return self._atom(term)
        if (
            self.depth > Depth.SUMS
            and is_even_power(term)
            and base.is_("norm", "dist")
            and is_plain_vector(base.args[0].type)
        ):
            vector = self.read(build.total([base.args[0], *map(build.negated, base.args[1:])]))
            return reduce(self._product, [self._dot(vector, vector, as_norm=True)] * (exponent // 2), ONE)
        return reduce(self._product, [self._factor(base)] * exponent, ONE)

    def _reciprocal(self, polynomial: Polynomial) -> Polynomial:
        if not polynomial:
            raise Undecided("a denominator is 0")
        ((monomial, coefficient),) = self._whole(polynomial).items()
        return {Monomial(tuple((atom, -power) for atom, power in monomial.powers)): 1 / coefficient}

    def _transposed(self, polynomial: Polynomial) -> Polynomial:
        return {Monomial(powers, self._transposed_word(word)): value for (powers, word), value in polynomial.items()}

    def _transposed_word(self, word: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(self._number_of(build.transposed(self._atoms[atom])) for atom in reversed(word))

    def _trace(self, monomial: Monomial, coefficient: Fraction) -> Polynomial:
        trace = self._atom(build.node(built_in("trace"), REAL, self._write_word(monomial.word)))
        return self._product({Monomial(monomial.powers): coefficient}, trace)

    def _sum(self, term: Expr) -> Polynomial:
        """One sum for each monomial of the body. A factor comes out if it is free of every index."""
        self._indices.append(binder_of(term).symbol)
        parts = []
        for (powers, word), coefficient in self.read(term.args[0]).items():
            free = tuple(pair for pair in powers if mentions(self._atoms[pair[0]]).isdisjoint(self._indices))
            body = self.write({Monomial(tuple(pair for pair in powers if pair not in free), word): Fraction(1)})
            total = replace(term, args=(body, *term.args[1:]), type=build.fractional(term.type))
            parts.append(self._product({Monomial(free): coefficient}, self._counted(total)))
        self._indices.pop()
        return _total(parts)

    def _counted(self, total: Expr) -> Polynomial:
        """A sum over 1..k of what is free of the index is k times that, for a size k."""
        binder = binder_of(total)
        low, high = binder.domain.args if binder.domain else (total, total)
        is_constant = len(total.args) == 1 and binder.symbol not in mentions(total.args[0])
        if is_constant and natural_literal(low) == 1 and high.symbol in self.sizes:
            return self._product(self._atom(high), self.read(total.args[0]))
        return self._atom(total)

    # Writing.

    def write(self, polynomial: Polynomial) -> Expr:
        """Positive terms first. An empty polynomial is the number 0, whatever the shape was."""
        terms = sorted(polynomial.items(), key=lambda term: (term[1] < 0, term[0] == Monomial()))
        return build.total(self._write_term(monomial, coefficient) for monomial, coefficient in terms)

    def _write_term(self, monomial: Monomial, coefficient: Fraction) -> Expr:
        above, below = [build.number(abs(coefficient.numerator))], [build.number(coefficient.denominator)]
        texts = {atom: show(self._atoms[atom]) for atom, _ in monomial.powers}
        for atom, power in sorted(monomial.powers, key=lambda pair: (len(texts[pair[0]]), texts[pair[0]])):
            (above if power > 0 else below).append(build.raised(self._atoms[atom], abs(power)))
        arrays = [self._atoms[atom] for atom in monomial.word]
        numerator = reduce(build.matrix_product, arrays[1:], reduce(build.product, above + arrays[:1]))
        term = build.quotient(numerator, reduce(build.product, below))
        return build.negated(term) if coefficient < 0 else term

    def _write_word(self, word: Sequence[int]) -> Expr:
        return reduce(build.matrix_product, (self._atoms[atom] for atom in word))


def _scaled(polynomial: Polynomial, factor: Fraction) -> Polynomial:
    return {monomial: within_limits(coefficient * factor) for monomial, coefficient in polynomial.items() if factor}


def _total(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, Fraction(0)) + coefficient
        if len(total) > MOST_MONOMIALS:
            raise Undecided("an expansion is too long")
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}
