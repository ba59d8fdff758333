"""Products of matrices as words, and the kernel's terms for their entries.

A vector is its diagonal matrix times the vector of ones, so a number such as xᵀAy is a word too.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from weakref import WeakValueDictionary

from verify.kernel.arithmetic import ONE, ZERO, add, multiply
from verify.kernel.binders import of_matrices, substitute, total
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Range, Term, variable
from verify.prove.terms.indexing import is_named_by_the_search, is_opened
from verify.prove.terms.parts import head_of
from verify.prove.terms.polynomials import constant_part

ROW, COLUMN = variable("word'row", "int"), variable("word'column", "int")
MATRIX_WEIGHT = 8  # against 1 for a diagonal, so that A outweighs uvᵀ
NAMED_WEIGHT = 3  # of a matrix that the search has named, so that the author's are written by those
NESTED_WEIGHT = 4  # times more for each depth, so that an inverse outweighs a short word of what it is made of
LEAST_OFFSET = -4  # of the exponents k - 4, k - 3, … each outweighs the one before

Axis = tuple[Term, Term] | None  # the ends of an index. A vector has no columns


@dataclass(frozen=True, eq=False)
class Letter:
    """Made by `letter` alone, so `is` compares them."""

    entry: Term  # at ROW and COLUMN. A diagonal has ROW alone
    rows: Axis
    columns: Axis
    is_diagonal: bool

    @cached_property
    def transposed(self) -> Letter:
        return self if self.is_diagonal else letter(at(self.entry, COLUMN, ROW), self.columns, self.rows)

    @cached_property
    def weight(self) -> int:
        if self.is_diagonal or self.entry is ONE:
            return 1
        if self.entry.op not in of_matrices():
            return NAMED_WEIGHT if is_named_by_the_search(head_of(self.entry)) else MATRIX_WEIGHT
        offset = sum(max(int(constant_part(each)) - LEAST_OFFSET, 0) for each in self.entry.args[1:-2])
        return int(MATRIX_WEIGHT * NESTED_WEIGHT**self.entry.height * (1 + offset))

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """A matrix comes just before its transpose. Of two opened indices, the row's comes first."""
        own, other = self.entry, self.transposed.entry
        is_turned = own.args[-2] is COLUMN if own.args[-2:] in ((ROW, COLUMN), (COLUMN, ROW)) else own.key > other.key
        opened = sorted((len(each.name), each.name) for each in own.free if is_opened(each))
        ends = [end.key for axis in (self.rows, self.columns) for end in axis or ()]
        return self.weight, opened, min(own.key, other.key), is_turned, self.rows is None, ends


Word = tuple[Letter, ...]
Polynomial = Mapping[Word, Term]  # the coefficients are numbers

_letters: WeakValueDictionary[tuple[object, ...], Letter] = WeakValueDictionary()


def letter(entry: Term, rows: Axis, columns: Axis, is_diagonal: bool = False) -> Letter:
    return _letters.setdefault((entry, rows, columns, is_diagonal), Letter(entry, rows, columns, is_diagonal))


def diagonal(entry: Term, axis: Axis) -> Letter:
    return letter(entry, axis, axis, is_diagonal=True)


def ones(axis: Axis) -> Letter:
    return letter(ONE, axis, None)


def unit_vector(index: Term, axis: Axis) -> Word:
    return diagonal(indicator(equal(ROW, index)), axis), ones(axis)


def at(entry: Term, row: Term, column: Term) -> Term:
    return substitute(entry, {ROW: row, COLUMN: column})


def ranges_of(*axes: tuple[Term, Axis]) -> list[Range]:
    return [Range(index, *axis) for index, axis in axes if axis]


@lru_cache(maxsize=1 << 14)
def joined(*words: Word) -> Word:
    """Diagonals commute, so neighbouring ones are put in order."""
    runs = groupby((each for word in words for each in word), attrgetter("is_diagonal"))
    return tuple(each for commute, run in runs for each in (sorted(run, key=attrgetter("rank")) if commute else run))


def turned(word: Word) -> Word:
    return joined(tuple(each.transposed for each in reversed(word)))


@lru_cache(maxsize=1 << 14)
def order_of(word: Word) -> tuple[object, ...]:
    return sum(each.weight for each in word), [each.rank for each in word]


def is_connected(word: Word) -> bool:
    """Whether it is one sum. An outer product is a product of two."""
    return all(each.columns for each in word[:-1])


def collected(parts: Iterable[tuple[Word, Term]]) -> dict[Word, Term]:
    found: dict[Word, Term] = {}
    for word, number in parts:
        found[word] = add(found[word], number) if word in found else number
    return {word: number for word, number in found.items() if number is not ZERO}


def product(first: Polynomial, *others: Polynomial) -> Polynomial:
    for other in others:
        first = collected((joined(v, w), multiply(a, b)) for v, a in first.items() for w, b in other.items())
    return first


def transposed(polynomial: Polynomial) -> Polynomial:
    return {turned(word): number for word, number in polynomial.items()}


@lru_cache(maxsize=1 << 13)
def entry_of(word: Word) -> Term:
    """At ROW and COLUMN."""
    steps = [place for place, each in enumerate(word) if not each.is_diagonal]
    index, ranges, entries = ROW, list[Range](), [] if steps else [indicator(equal(ROW, COLUMN))]
    for place, each in enumerate(word):
        following = index if each.is_diagonal else COLUMN if place == steps[-1] else variable(f"word'{place}", "int")
        ranges += ranges_of((following, each.columns)) if following not in (index, COLUMN) else []
        entries.append(at(each.entry, index, following))
        index = following
    return total(ranges, multiply(*entries))


def entry_in(polynomial: Polynomial) -> Term:
    return add(*[multiply(number, entry_of(word)) for word, number in polynomial.items()])
