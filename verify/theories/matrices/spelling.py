"""Reads the kernel's sums as words: each sum is a graph on its indices, and a word is a path or a cycle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.kernel.arithmetic import factors, monomial_of, scale, summands
from verify.kernel.binders import rebuild, substitute
from verify.kernel.formulas import equal, indicator
from verify.kernel.terms import Range, Rational, Term, free_in
from verify.prove.terms.indexing import is_matrix_entry
from verify.theories.matrices.words import (
    COLUMN,
    ROW,
    Axis,
    Letter,
    Polynomial,
    Word,
    at,
    collected,
    diagonal,
    joined,
    letter,
    ones,
    turned,
    unit_vector,
)

MOST_REPEATS = 8  # of a diagonal; a higher power is one letter

Powers = dict[Term, Rational]
Alphabet = Mapping[Term, Letter]  # by their entries


class Spelt(NamedTuple):
    """A number: a word from a row to a column, or the trace of one."""

    word: Word
    places: tuple[Range, ...] = ()  # the indices at which it is an entry, which must lie in these ranges

    @property
    def is_trace(self) -> bool:
        return self.word[0].rows is not None


def readings(word: Word) -> list[Word]:
    """The words that are the same number."""
    starts = range(len(word)) if word and word[0].rows else [0]
    return [joined(way[start:], way[:start]) for way in (word, turned(word)) for start in starts]


def _diagonals(powers: Powers, index: Term, axis: Axis) -> Word:
    def letters(atom: Term, exponent: Rational) -> list[Letter]:
        repeats = int(exponent) if exponent in range(MOST_REPEATS + 1) and atom.op != "exp" else 1
        return [
            diagonal(substitute(atom if repeats > 1 else monomial_of({atom: exponent}), {index: ROW}), axis)
        ] * repeats

    return tuple(each for atom, exponent in powers.items() for each in letters(atom, exponent))


class _Graph:
    """The factors of a sum atom, by the indices that they hold."""

    def __init__(self, atom: Term, ends: Mapping[Term, Axis]) -> None:
        self.axes: dict[Term, Axis] = {each.variable: each[1:] for each in atom.ranges} | dict(ends)
        self.parts: dict[frozenset[Term], Powers] = {}
        for factor, exponent in factors(atom.args[0]):
            self.parts.setdefault(factor.free.intersection(self.axes), {})[factor] = exponent
        self.is_thin = free_in(atom.limits).isdisjoint(ends) and all(len(held) in (1, 2) for held in self.parts)

    def neighbours(self, index: Term) -> list[Term]:
        return [other for held in self.parts if index in held for other in held if other is not index]

    def walked(self, start: Term) -> tuple[Word, Term]:
        """Takes factors out along a path, and says where that ends."""
        word: list[Letter] = []
        while True:
            word += _diagonals(self.parts.pop(frozenset([start]), {}), start, self.axes[start])
            if not (onward := self.neighbours(start)):
                return tuple(word), start
            entry = monomial_of(self.parts.pop(frozenset([start, onward[0]])))
            word.append(self.letter(entry, start, onward[0]))
            start = onward[0]

    def letter(self, entry: Term, row: Term, column: Term) -> Letter:
        return letter(substitute(entry, {row: ROW, column: COLUMN}), self.axes[row], self.axes[column])


def _path(atom: Term, ends: Mapping[Term, Axis]) -> Word | None:
    """From the first of the ends to the second, or to a vector if there is no second."""
    graph, (first, *last) = _Graph(atom, ends), ends
    word, end = graph.walked(first) if graph.is_thin else ((), first)
    if graph.parts or end is first or (last and end is not last[0]) or (not last and end in ends):
        return None
    passed = sum(not each.is_diagonal for each in word)
    return None if passed != len(graph.axes) - 1 else word if last else (*word, ones(graph.axes[end]))


def _vector(powers: Powers, index: Term, axis: Axis) -> Word:
    for atom in (atom for atom, exponent in powers.items() if atom.op == "sum" and exponent == 1 and axis):
        if path := _path(atom, {index: axis}):
            return _diagonals({each: e for each, e in powers.items() if each is not atom}, index, axis) + path
    return (*_diagonals(powers, index, axis), ones(axis)) if axis else ()


def _word(monomial: Term, rows: Axis, columns: Axis) -> tuple[Word, Term]:
    def holding(*indices: Term) -> Powers:
        return {atom: e for atom, e in factors(monomial) if atom.free & {ROW, COLUMN} == {*indices}}

    number, left, right, between = monomial_of(holding()), holding(ROW), holding(COLUMN), holding(ROW, COLUMN)
    if not between:
        return joined(_vector(left, ROW, rows), turned(_vector(right, COLUMN, columns))), number
    if rows == columns and between.pop(indicator(equal(ROW, COLUMN)), 0):
        entry = at(monomial_of(left | right | between), ROW, ROW)
        return joined(_diagonals(dict(factors(entry)), ROW, rows)), number
    entry = monomial_of(between)
    path = _path(entry, {ROW: rows, COLUMN: columns}) if entry.op == "sum" else None
    middle = path or (letter(entry, rows, columns),)
    return joined(_diagonals(left, ROW, rows), middle, _diagonals(right, COLUMN, columns)), number


@lru_cache(maxsize=1 << 11)
def polynomial_of(entry: Term, rows: Axis, columns: Axis) -> Polynomial:
    """From its entry at ROW and COLUMN."""
    words = ((_word(monomial, rows, columns), weight) for monomial, weight in summands(entry))
    return collected((word, scale(number, weight)) for (word, number), weight in words)


def axes_of(array: Term) -> tuple[Axis, Axis]:
    rows, *columns = [each[1:] for each in array.ranges]
    return rows, columns[0] if columns else None


def spelt_array(array: Term) -> Polynomial:
    entry = substitute(array.args[0], dict(zip(array.bound, (ROW, COLUMN), strict=False)))
    return polynomial_of(entry, *axes_of(array))


def _rows_of(entry: Term, alphabet: Alphabet) -> Iterator[tuple[Letter, Term, Term]]:
    """The letters of which this is an entry, with its row and its column there."""
    if is_matrix_entry(entry) and (known := alphabet.get(rebuild(entry, [*entry.args[:-2], ROW, COLUMN]))):
        yield known, entry.args[-2], entry.args[-1]
        yield known.transposed, entry.args[-1], entry.args[-2]


def _beginning(graph: _Graph, index: Term, alphabet: Alphabet, lies: Callable[[Range], object]) -> Spelt:
    """The row with which a path begins at the index. It takes out a factor that is a row of a known letter."""
    powers = graph.parts.get(frozenset([index]), {})
    for factor in powers:
        for known, row, column in _rows_of(factor, alphabet):
            is_whole_row = column is index and known.columns == graph.axes[index] and row.free.isdisjoint(graph.axes)
            if is_whole_row and known.rows and lies(place := Range(row, *known.rows)):
                powers[factor] -= 1
                if not powers[factor]:
                    del powers[factor]
                return Spelt((*turned(unit_vector(row, known.rows)), known), (place,))
    return Spelt((ones(graph.axes[index]).transposed,))


def spelt_number(atom: Term, alphabet: Alphabet, lies: Callable[[Range], object]) -> Spelt | None:
    """A sum, or one entry of a known letter. `lies` says whether an index is known to be in a range."""
    if atom.op != "sum":
        for known, row, column in _rows_of(atom, alphabet):
            places = Range(row, *known.rows or ()), Range(column, *known.columns or ())
            before, after = turned(unit_vector(row, known.rows)), unit_vector(column, known.columns)
            return Spelt(joined(before, (known,), after), places) if all(map(lies, places)) else None
        return None
    graph = _Graph(atom, {})
    degrees = {index: len(graph.neighbours(index)) for index in atom.bound}
    if not graph.is_thin or max(degrees.values()) > 2:
        return None
    ends = [index for index, degree in degrees.items() if degree < 2]
    if len(atom.bound) == 2 and sum((pair := graph.parts.get(frozenset(atom.bound), {})).values()) == 2:
        return _trace_of_two(graph, atom.bound, [each for each in pair for _ in range(2 // len(pair))])
    if not ends:
        return Spelt(joined(graph.walked(atom.bound[0])[0]))
    first, last = [_beginning(graph, index, alphabet, lies) for index in (ends[0], ends[-1])]
    return Spelt(joined(first.word, graph.walked(ends[0])[0], turned(last.word)), first.places + last.places)


def _trace_of_two(graph: _Graph, indices: Sequence[Term], entries: Sequence[Term]) -> Spelt:
    halves = [
        (*_diagonals(graph.parts.get(frozenset([row]), {}), row, graph.axes[row]), graph.letter(entry, row, column))
        for entry, (row, column) in zip(entries, (indices, indices[::-1]), strict=False)
    ]
    return Spelt(joined(*halves))
