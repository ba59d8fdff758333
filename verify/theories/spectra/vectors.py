"""The vectors at which to state a law about all vectors.

They come from the problem's own words: their ends, and what follows each beginning. A vector is tried on words alone,
so that a lemma is proved only if it brings in few new sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise

from verify.kernel.arithmetic import ONE, factors, monomial_of, multiply, scale, summands
from verify.kernel.binders import total
from verify.kernel.terms import Term
from verify.prove.lemmas.saturation import Saturation
from verify.prove.terms.parts import atoms, compared_numbers, deep_atoms_in, unique
from verify.theories.matrices.completion import MINUS_ONE, matrices_in
from verify.theories.matrices.normalising import in_normal_words, lies_in
from verify.theories.matrices.relations import algebra_of, letters_in
from verify.theories.matrices.spelling import readings, spelt_array, spelt_number
from verify.theories.matrices.words import (
    ROW,
    Axis,
    Letter,
    Polynomial,
    Word,
    at,
    collected,
    product,
    ranges_of,
    transposed,
)

MOST_PAIRED = 14  # vectors of one word, of which each two are tried together
STEPS_FOR_A_PAIR = 8  # of words


class Problem:
    """The sums of a problem as words."""

    def __init__(self, saturation: Saturation, matrices: Sequence[Term]) -> None:
        self.context = context = saturation.context
        self._focus = compared_numbers(saturation.focus)
        self.alphabet = algebra_of(context).alphabet | letters_in(map(spelt_array, matrices))
        self.atoms = deep_atoms_in(saturation.near())
        spelt = {atom: spelt_number(atom, self.alphabet, lambda place: lies_in(context, place)) for atom in self.atoms}
        self.words = {atom: found.word for atom, found in spelt.items() if found and not found.is_trace}
        self.traces = [found.word for found in spelt.values() if found and found.is_trace]
        self.traces += [(each,) for each in self.alphabet.values() if _trace_of(each) in self.atoms]
        self.present = {
            each for word in (*self.words.values(), *self.traces) for each in in_normal_words(context, word)
        }

    @cached_property
    def compared(self) -> list[set[Word]]:
        """The words of each number that the goal compares with 0."""
        spelt = ([self.words[atom] for atom in atoms(number) if atom in self.words] for number in self._focus)
        return [{each for word in words for each in in_normal_words(self.context, word)} for words in spelt]

    @cached_property
    def ends(self) -> list[Word]:
        """The vectors with which its words end, the short ones first."""
        ways = [way for word in self.words.values() for way in readings(word)]
        found = [way[cut:] for way in ways for cut in range(2, len(way)) if matrices_in(way[cut - 1 : cut + 1])]
        found += [(each, way[-1]) for way in ways if not matrices_in(way) for each in way[1:-1]]
        return sorted(unique(found), key=len)

    def rows(self) -> Iterator[Polynomial]:
        """For each way in which words of a compared number begin, the sum of what follows."""
        for number in self._focus:
            following: dict[Word, list[tuple[Word, Term]]] = {}
            for monomial, weight in summands(number):
                for atom, exponent in factors(monomial):
                    rest = scale(monomial_of(dict(factors(monomial)) | {atom: exponent - 1}), weight)
                    for way in readings(self.words[atom]) if atom in self.words else ():
                        for cut in range(2, len(way)):
                            following.setdefault(way[:cut], []).append((way[cut:], rest))
            yield from (row for parts in following.values() if len(row := collected(parts)) > 1)

    def single(self) -> list[Polynomial]:
        return [{word: ONE} for word in self.ends]

    def written(self) -> list[Polynomial]:
        """Those under a norm or in an inner product."""
        arrays = [each for each in self.context.search.written_vectors if each.op == "array" and len(each.bound) == 1]
        return [found for each in arrays if each.free <= self.context.variables and (found := spelt_array(each))]

    def vectors(self) -> list[Polynomial]:
        """A row times an inverse completes a square."""
        inverses: list[Polynomial] = [{(each,): ONE} for each in self.alphabet.values() if each.entry.op == "inverse"]
        rows = list(self.rows())
        solved = [product(inverse, row) for inverse in inverses for row in rows if fits(inverse, row)]
        return [*self.single(), *rows, *solved, *self.written()]

    def pairs(self, form: Polynomial, axis: Axis) -> Iterator[Polynomial]:
        """Sums and differences of two ends whose product under the form occurs."""
        for u, v in combinations([word for word in self.ends if word[0].rows == axis][:MOST_PAIRED], 2):
            across = self.value({u: ONE}, form, {v: ONE})
            if len(self.new_in(across)) < len(across):
                yield from ({u: ONE, v: sign} for sign in (MINUS_ONE, ONE))

    def value(self, left: Polynomial, form: Polynomial, right: Polynomial) -> Polynomial:
        self.context.search.spend(STEPS_FOR_A_PAIR * len(left) * len(form) * len(right))
        words = product(transposed(left), form, right).items()
        return collected(
            (each, multiply(number, own))
            for word, number in words
            for each, own in in_normal_words(self.context, word).items()
        )

    def new_in(self, value: Polynomial) -> Polynomial:
        """An outer product makes a word of several sums."""
        return {word: number for word, number in value.items() if not all(map(self._has, _sums_in(word)))}

    def _has(self, word: Word) -> bool:
        is_a_count = all(each.entry is ONE or each.entry.op == "indicator" for each in word)
        return is_a_count or word in self.present or self.present.issuperset(in_normal_words(self.context, word))


def _trace_of(letter: Letter) -> Term | None:
    return total(ranges_of((ROW, letter.rows)), at(letter.entry, ROW, ROW)) if letter.rows == letter.columns else None


def _sums_in(word: Word) -> Iterator[Word]:
    ends = [place + 1 for place, each in enumerate(word) if each.columns is None]
    return (word[start:end] for start, end in pairwise([0, *ends]))


def axis_of(vector: Polynomial) -> Axis:
    return next(iter(vector))[0].rows


def fits(matrix: Polynomial, vector: Polynomial) -> bool:
    return next(iter(matrix))[-1].columns == axis_of(vector)


def is_plain(vector: Polynomial) -> bool:
    return len(vector) == 1 and all(each.is_diagonal for word in vector for each in word[:-1])
