"""All the formulas of a file as one row of slots, and how much of what surrounds one slot surrounds each other."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy
from numpy.typing import NDArray

from verify.language.latex.parsing.tree import Tex
from verify.scan.links import Link
from verify.scan.passages.slots import Kind, Slot, of_a_relation, of_a_side
from verify.scan.survey import Formula

KINDS = get_args(Kind)
LONGEST_SIDE = 1_000  # slots. A longer one is not compared
_REACH = 6_000  # slots before a side and after it that it is compared with
_SPARE, _MOST_BITS = 8, 6
Whole = NDArray[numpy.integer]


class Side(NamedTuple):
    start: int
    stop: int
    formula: Formula


class Term(NamedTuple):
    """From its sign on."""

    start: int
    stop: int
    sum_start: int
    sum_stop: int


class Likeness(NamedTuple):
    """Of one slot to the others of its kind: the bits of information in what stands alike before them, and after."""

    places: Whole
    before: Whole
    after: Whole


class Row:
    def __init__(self, formulas: Sequence[Formula], links: Sequence[Link]) -> None:
        self.slots: list[Slot] = []
        self.sides: dict[Tex, Side] = {}
        own: dict[Formula, list[Link]] = {formula: [] for formula in formulas}
        for link in links:
            own[link.formula].append(link)
        for formula, its_links in own.items():
            for link in its_links:
                self._add(link.left, formula)
                self.slots.append(of_a_relation(link.tex, is_a_link=True))
                self._add(link.right, formula)
            if formula.tree and not its_links:
                self._add(formula.tree, formula)
        self.slots += self.slots[-1:] * 2  # so that each slot within a side has three after it
        self._numbers: dict[tuple[Kind, str], int] = {}
        self.codes = numpy.array([self._code(each) for each in self.slots], dtype=numpy.int32)
        self.kinds = numpy.array([KINDS.index(each.kind) for each in self.slots], dtype=numpy.int8)
        self._count()
        self._signs: dict[Tex, list[int]] = defaultdict(list)
        for place, slot in enumerate(self.slots):
            if slot.length:
                self._signs[slot.node].append(place)
        self._ordered = list(self.sides.values())

    def _add(self, side: Tex, formula: Formula) -> None:
        if side not in self.sides:
            start = len(self.slots)
            self.slots += of_a_side(side)
            self.sides[side] = Side(start, len(self.slots), formula)

    def _code(self, slot: Slot) -> int:
        return self._numbers.setdefault((slot.kind, slot.text), len(self._numbers))

    def _count(self) -> None:
        self.counts = numpy.bincount(self.codes, minlength=len(self._numbers))
        # What is printed nearly everywhere tells little. The spare counts keep a short file from making all of it so.
        rarity = numpy.log2((numpy.bincount(self.kinds)[self.kinds] + _SPARE) / self.counts[self.codes])
        self.bits = numpy.clip(numpy.rint(rarity), 0, _MOST_BITS).astype(numpy.int16)
        self._bits_before = numpy.concatenate([[0], numpy.cumsum(self.bits)])

    def rewrite(self, place: int, text: str) -> None:
        """This is how the slips are planted that the weights are fitted to."""
        self.slots[place] = self.slots[place]._replace(text=text)
        self.codes[place] = self._code(self.slots[place])
        self._count()

    def codes_of(self, texts: Sequence[str], kind: Kind) -> list[int]:
        return [self._numbers[kind, text] for text in texts if (kind, text) in self._numbers]

    def side_at(self, place: int) -> Side:
        """A relation goes with the side before it."""
        return self._ordered[bisect_right(self._ordered, place, key=lambda side: side.start) - 1]

    def terms_around(self, place: int) -> Iterator[Term]:
        """The innermost first."""
        side = self.side_at(place)
        for start in range(place, side.start, -1):
            if start + (slot := self.slots[start]).length > place:
                own = [n for n in self._signs[slot.node] if side.start < n < side.stop]
                yield Term(start, start + slot.length, own[0], own[-1] + self.slots[own[-1]].length)

    def bits_between(self, start: int, stop: int) -> int:
        return int(self._bits_before[stop] - self._bits_before[start])

    def bag(self, start: int, stop: int) -> numpy.ndarray:
        """What stands there in any order, each by its bits."""
        return numpy.bincount(self.codes[start:stop], self.bits[start:stop], len(self.counts))

    def likenesses(self, start: int, stop: int) -> dict[int, Likeness]:
        """Of the slots between these that can have a slip."""
        low, high = max(start - _REACH, 0), min(stop + _REACH, len(self.slots))
        gains = self.codes[start:stop, None] == self.codes[None, low:high]
        before, after = (numpy.zeros(gains.shape, dtype=numpy.int16) for _ in range(2))
        bits = self.bits[start:stop]
        for n in range(1, stop - start):
            numpy.multiply(before[n - 1, :-1] + bits[n - 1], gains[n - 1, :-1], out=before[n, 1:])
            numpy.multiply(after[-n, 1:] + bits[-n], gains[-n, 1:], out=after[-n - 1, :-1])
        columns = [numpy.flatnonzero(self.kinds[low:high] == kind) for kind in range(len(KINDS) - 1)]
        found = {}
        for place in range(start, stop):
            if self.slots[place].kind != "fixed":
                own = columns[self.kinds[place]]
                own = own[own != place - low]
                found[place] = Likeness(own + low, before[place - start, own], after[place - start, own])
        return found
