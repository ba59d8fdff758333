"""For each slot of a link's side, what the passages that are most like its own have in its place."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy

from verify.scan.links import Link
from verify.scan.passages.row import LONGEST_SIDE, Likeness, Row, Side

_LEAST_BITS = 5  # that another passage must share
_LEAST_SHARE = 0.6  # of what the best passage that agrees with the slot shares


class Rival(NamedTuple):
    place: int
    source: int  # the place in the passage that is most alike


class Comparison:
    """Of one side of a link with the rest of its file."""

    def __init__(self, row: Row, link: Link, following: Link | None, is_the_right: bool = True) -> None:
        self.row, self.link, self.is_the_right = row, link, is_the_right
        left, right = row.sides[link.left], row.sides[link.right]
        self.side, other = (right, left) if is_the_right else (left, right)
        after = row.sides[following.right] if following and is_the_right else Side(0, 0, link.formula)
        self.zones = {"own": self.side, "other": other, "next": after}

    @cached_property
    def likenesses(self) -> dict[int, Likeness]:
        """An inequality's sign goes with its right side, and is compared by both."""
        (start, stop, _), left = self.side, self.zones["other"]
        has_a_sign = self.is_the_right and left.stop + 1 == start and self.row.slots[left.stop].kind == "relation"
        first = left.start if has_a_sign else start
        if max(stop - start, start - first) > LONGEST_SIDE:
            return {}
        return {place: each for place, each in self.row.likenesses(first, stop).items() if place >= start - 1}

    def rivals(self) -> Iterator[Rival]:
        return (rival for place in self.likenesses for rival in self.rivals_at(place))

    def rivals_at(self, place: int) -> Iterator[Rival]:
        """The best in the file, and the best in the sides beside it."""
        places, before, after = self.likenesses[place]
        codes, totals = self.row.codes[places], before + after
        agrees = codes == self.row.codes[place]
        merits = (totals + numpy.minimum(before, after)) * ~agrees
        floor = max(_LEAST_BITS, _LEAST_SHARE * (totals * agrees).max(initial=0))
        if merits.max(initial=0) < floor:
            return
        beside = self.zones["other"], self.zones["next"]
        one, other = ((places >= side.start) & (places < side.stop) for side in beside)
        best = {codes[n]: n for n in ((merits * (one | other)).argmax(), merits.argmax()) if merits[n] >= floor}
        yield from (Rival(place, int(places[n])) for n in best.values())
