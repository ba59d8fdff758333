"""Slips that show against the author's habits: a passage that the file has elsewhere, and here in another way.

Nothing needs to be understood for that, so it reaches definitions, and steps that no evaluation can follow.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import is_transposition
from verify.scan.suspects.signs import Sign, signs_of

# Lengths in signs. They were chosen on planted slips in 4,500 displays, for about one false alarm in a thousand.
_SHORT = 4  # any two passages may share less than this
_TELLING = 8
_COPIED = 6  # on each side of the slip
_FARTHEST = 16  # that are compared on each side
_CLOSE = 2  # on each side of a sign, which so stands between the same two terms
_OFTEN = 3  # times
_DRESSES = ("_", "(")  # what may follow a letter and belong to it


class Oddity(NamedTuple):
    place: Tex
    own: str
    usual: str
    source: Tex  # where the usual one stands


class _Match(NamedTuple):
    position: int
    before: int  # how many signs are alike
    after: int

    @property
    def length(self) -> int:
        return self.before + self.after

    @property
    def margin(self) -> int:
        return min(self.before, self.after)


class _Product(NamedTuple):
    """Of two symbols."""

    first: str
    second: str
    is_an_entry: bool  # the first has a subscript
    is_transposed: bool


class Habits:
    def __init__(self, sides: Sequence[Tex]) -> None:
        self._signs: list[Sign] = []
        self._sides: list[range] = []  # of each sign, the positions of its side
        self._ranges: dict[Tex, range] = {}
        self._products: dict[_Product, list[Tex]] = defaultdict(list)
        for side in dict.fromkeys(sides):
            own, start = list(signs_of(side)), len(self._signs) + _CLOSE
            self._ranges[side] = range(start, start + len(own))
            self._signs += [*[Sign(f"start {start}", side)] * _CLOSE, *own, *[Sign(f"end {start}", side)] * _CLOSE]
            self._sides += [self._ranges[side]] * (len(own) + 2 * _CLOSE)
            for product, place in _products_in(side):
                self._products[product].append(place)
        self._texts = [each.text for each in self._signs]
        self._pairs = Counter(pairwise(self._texts))
        self._places: dict[tuple[int, str, str], list[int]] = defaultdict(list)
        for position in (each for own in self._ranges.values() for each in own if self._sort(each)):
            for key in self._surroundings(position):
                self._places[key].append(position)

    def oddities(self, side: Tex) -> Iterator[Oddity]:
        for position in filter(self._sort, self._ranges[side]):
            yield from self._at(position)
        for product, place in _products_in(side):
            usual = self._products.get(product._replace(is_transposed=True), [])
            if len(self._products[product]) == 1 and len(usual) >= _OFTEN:
                yield Oddity(place, product.first, f"{product.first}^T", usual[0])

    def _sort(self, position: int) -> str:
        """A slip puts a sign in the place of one of its own sort."""
        sign = self._signs[position]
        if sign.is_a_letter:
            return "index" if sign.is_in_a_script else "letter"
        return "sign" if sign.text in ("+", "-") and not sign.is_in_a_script else ""

    def _surroundings(self, position: int) -> list[tuple[int, str, str]]:
        around = self._texts[position - _CLOSE : position] + self._texts[position + 1 : position + 1 + _CLOSE]
        return [(start, *pair) for start, pair in enumerate(pairwise(around))]

    def _match(self, ours: int, theirs: int) -> _Match:
        def alike(step: int) -> int:
            pairs = ((ours + step * n, theirs + step * n) for n in range(1, _FARTHEST))
            ends = (a not in self._sides[ours] or self._texts[a] != self._texts[b] for a, b in pairs)
            return next((n for n, is_over in enumerate(ends) if is_over), _FARTHEST)

        return _Match(theirs, alike(-1), alike(1))

    def _at(self, position: int) -> Iterator[Oddity]:
        own, sort = self._texts[position], self._sort(position)
        others = sorted({each for key in self._surroundings(position) for each in self._places[key]} - {position})
        longest = 0  # that is written in the same way elsewhere
        for other in (each for each in others if self._texts[each] == own):
            if (longest := max(longest, self._match(position, other).length)) >= _SHORT:
                return
        matches: dict[str, list[_Match]] = defaultdict(list)
        for other in (each for each in others if self._texts[each] != own and self._sort(each) == sort):
            if (match := self._match(position, other)).length >= _SHORT:
                matches[self._texts[other]].append(match)
        for usual in sorted(matches.values(), key=lambda found: -max(each.length for each in found))[:1]:
            best = max(usual, key=lambda each: each.length)
            if self._is_a_slip(position, best, usual, longest):
                ours, theirs = self._signs[position], self._signs[best.position]
                yield Oddity(ours.node, ours.text, theirs.text, theirs.node)

    def _sign_before(self, position: int) -> str:
        """That of the term before the one which this sign leads."""
        term, side = self._signs[position].node, self._signs[self._sides[position].start - 1].node
        holder = next((node for node in side.walk() if node.kind == "sum" and term in node.children[1:]), None)
        return holder.signs[holder.children.index(term) - 1].text if holder else ""

    def _is_a_slip(self, position: int, best: _Match, usual: Sequence[_Match], longest: int) -> bool:
        """Authors vary a passage on purpose, too. Then they set the two side by side, or bring in a new letter."""
        texts, sort = self._texts, self._sort(position)
        own, other = texts[position], texts[best.position]
        ours, theirs = ([texts[n] for n in self._sides[each]] for each in (position, best.position))
        span = slice(best.position - best.before, best.position + best.after + 1)
        is_a_variable = "∂" in texts[position - _CLOSE : position]  # each has its own derivative
        if " ".join(texts[span]) in " ".join(ours) or own.lower() == other.lower() or is_a_variable:
            return False
        if sort == "sign":
            side = self._signs[self._sides[position].start - 1].node
            is_movable = side.kind == "sum" and self._signs[position].node in side.children  # to the other side
            is_movable |= self._sign_before(position) != self._sign_before(best.position)  # all of it is negated
            letters = sum(each.is_a_letter for each in self._signs[span])
            return (
                not is_movable
                and longest < _SHORT - 1
                and min(letters, sum(each.margin >= _CLOSE for each in usual)) >= _OFTEN
            )
        is_copied = best.margin >= _COPIED and sum(each.length > _TELLING for each in usual) > 1
        if is_copied and (other in ours or own in theirs):
            return True
        if sort == "index":
            return False
        is_merged = own in texts[span] and best.margin >= _CLOSE  # two symbols have become one
        dress = texts[position + 1]
        is_misdressed = dress in _DRESSES and self._pairs[own, dress] == 1 < self._pairs[other, dress]
        if is_merged and best.length > _TELLING - _CLOSE * (len(usual) > 1):
            return True
        is_a_sign = other.endswith("_bb")  # of an expectation or a probability
        return is_misdressed and not is_a_sign and own in theirs and not longest and best.length > _SHORT


def _products_in(side: Tex) -> Iterator[tuple[_Product, Tex]]:
    for ours, theirs in (pair for node in side.walk() if node.kind == "run" for pair in pairwise(node.children)):
        first, second = lettered(ours), lettered(theirs)
        if first and second and all(map(is_transposition, first.powers)) and not second.powers:
            yield _Product(first.head, second.head, first.sub is not None, bool(first.powers)), ours
