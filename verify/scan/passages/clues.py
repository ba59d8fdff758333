"""What tells a slip from a passage that was varied on purpose, as named numbers. Counts go by their logarithms.

"own" is what the slot has, and "rival" what the other passage has. After a change here, fit the weights again.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from math import log1p
from typing import SupportsFloat

import numpy
from numpy.typing import NDArray

from verify.scan.links import DIRECTIONS
from verify.scan.passages.rivals import Comparison, Rival
from verify.scan.passages.row import KINDS, Likeness, Side, Term, Whole
from verify.scan.passages.slots import BLANK, NO_INDEX, TRANSPOSED, Within

Named = Iterator[tuple[str, SupportsFloat]]
_THRESHOLDS = (2, 5, 9, 15)  # bits, at each of which the passages for and against are counted
_BOTH_SIDES, _LONG = "best passage in both the sides around it", 15  # bits
_DIAGONAL = 24  # slots on each side of two places, which are compared one by one
# A step that brings in or takes away one of these changes signs, powers and coefficients on its way.
_OPERATIONS = {
    "derivatives": ("∂", "∇", "prime"),
    "sums": ("sum", "prod", "∫"),
    "logarithms": ("log", "ln", "exp", "^"),
    "fractions": ("fraction ", "/"),
    "brackets": ("(",),
    "lengths": ("brackets ‖‖", "brackets ||", "root "),
    "extremes": ("min", "max", "sup", "inf", "argmin", "argmax"),
    "dots": ("…",),
    "matrices": ("matrix ", "cases "),
}


class Clues:
    """To the rivals of one side."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._row, self._zones = comparison, comparison.row, comparison.zones
        self._counts = {zone: self._counts_in(side) for zone, side in self._zones.items()}
        self._terms = {zone: self._terms_in(side) for zone, side in self._zones.items()}
        self._operations = {name: self._row.codes_of(texts, "fixed") for name, texts in _OPERATIONS.items()}
        self._common = {name: float(value) for name, value in self._of_the_link()}

    def to(self, rival: Rival) -> dict[str, float]:
        parts = self._of_the_support, self._of_the_passage, self._of_the_diagonal, self._of_the_slot, self._of_the_terms
        return self._common | {name: float(value) for part in parts for name, value in part(*rival)}

    def _counts_in(self, side: Side) -> Whole:
        return numpy.bincount(self._row.codes[side.start : side.stop], minlength=len(self._row.counts))

    def _terms_in(self, side: Side) -> tuple[Whole, NDArray[numpy.floating]]:
        """Where each starts, inner ones too, and what it has besides its sign and coefficient."""
        row = self._row
        starts = [place for place in range(side.start, side.stop) if row.slots[place].length]
        return numpy.array(starts), numpy.array([row.bag(n + 2, n + row.slots[n].length) for n in starts])

    def _of_the_link(self) -> Named:
        row, link, own = self._row, self._comparison.link, self._counts["own"]
        yield "it is the right side", self._comparison.is_the_right
        yield "it is derived", link.role == "derived"
        yield "it is a definition", link.role == "definition"
        yield "it is a bound", bool(DIRECTIONS.get(link.sign.text))
        yield "it continues a chain", link.previous is not None
        yield "slots of the file", log1p(len(row.slots))
        for zone, side in self._zones.items():
            yield f"bits of the {zone} side", log1p(row.bits_between(side.start, side.stop))
        weights = 1 / numpy.sqrt(row.counts + 1)
        for zone in ("other", "next"):
            yield f"likeness to the {zone} side", _overlap(own * weights, self._counts[zone] * weights)
        yield from ((f"it has {name}", own[codes].any()) for name, codes in self._operations.items())

    def _of_the_support(self, place: int, source: int) -> Named:
        likeness = self._comparison.likenesses[place]
        codes = self._row.codes[likeness.places]
        ours, theirs = codes == self._row.codes[place], codes == self._row.codes[source]
        for name, chosen in (("own", ours), ("rival", theirs)):
            found = self._support(Likeness(*(each[chosen] for each in likeness)))
            yield from ((f"{name}: {key}", log1p(value)) for key, value in found)
        yield "best passage with a third", log1p(((likeness.before + likeness.after) * ~(ours | theirs)).max())

    def _support(self, likeness: Likeness) -> Named:
        places, before, after = likeness
        totals, margins = before + after, numpy.minimum(before, after)
        for name, values in (("passage", totals), ("margin", margins), ("before", before), ("after", after)):
            yield f"best {name}", values.max(initial=0)
        yield from ((f"passages of {bits} bits", int((totals >= bits).sum())) for bits in _THRESHOLDS)
        for name, values in (("before", before), ("after", after), ("on both sides", margins)):
            yield f"passages alike {name}", int((values > 1).sum())
        best = {}
        for zone, (start, stop, _) in self._zones.items():
            inside = slice(*places.searchsorted([start, stop]))
            best[zone] = totals[inside].max(initial=0)
            yield f"best passage in the {zone} side", best[zone]
            yield f"best margin in the {zone} side", margins[inside].max(initial=0)
        yield _BOTH_SIDES, min(best["other"], best["next"])

    def _of_the_passage(self, place: int, source: int) -> Named:
        row, ours, theirs = self._row, self._zones["own"], self._row.side_at(source)
        places, before, after = self._comparison.likenesses[place]
        number, counts = places.searchsorted(source), self._counts_in(theirs)
        yield "displays between", log1p(abs(ours.formula.displays_before - theirs.formula.displays_before))
        yield "the passage is earlier", source < place
        yield "the passage is inline", not theirs.formula.is_display
        yield "the passage is in its formula", theirs.formula is ours.formula
        for name, side, at in (("own", ours, place), ("rival", theirs, source)):
            yield f"{name}: alike from the start", row.bits_between(side.start, at) <= before[number]
            yield f"{name}: alike to the end", row.bits_between(at + 1, side.stop) <= after[number]
            yield f"{name}: in the passage's side", log1p(counts[row.codes[at]])
        for name, codes in self._operations.items():
            yield f"their {name} differ", (counts[codes] != self._counts["own"][codes]).any()
        here, there = (row.slots[at].within or Within() for at in (place, source))
        yield "one of the two is negated", here.is_negated != there.is_negated
        yield "their depths differ", here.depth != there.depth
        yield "their bound letters differ", here.bound != there.bound
        yield "one of the two leads its sum", bool(row.slots[place].position) != bool(row.slots[source].position)

    def _of_the_diagonal(self, place: int, source: int) -> Named:
        """A renaming or a negation changes more than one slot."""
        row, ours, theirs = self._row, self._zones["own"], self._row.side_at(source)
        back = max(min(_DIAGONAL, place - ours.start, source - theirs.start), 0)
        on = min(_DIAGONAL, ours.stop - place, theirs.stop - source)
        first, second = (row.codes[at - back : at + on] for at in (place, source))
        kinds, their_kinds = (row.kinds[at - back : at + on] for at in (place, source))
        differ = (first != second) & (numpy.arange(len(first)) != back)
        breaks = numpy.flatnonzero(differ & ((kinds != their_kinds) | (kinds == KINDS.index("fixed"))))
        aligned = slice(breaks[breaks < back].max(initial=-1) + 1, breaks[breaks > back].min(initial=len(first)))
        first, second, differ, kinds = first[aligned], second[aligned], differ[aligned], kinds[aligned]
        own, rival = row.codes[[place, source]]
        yield "slots of one outline", log1p(len(first))
        yield "other changes", log1p(differ.sum())
        yield "other changes of its kind", log1p((differ & (kinds == row.kinds[place])).sum())
        yield "the same change again", (differ & (first == own) & (second == rival)).any()
        yield "the opposite change", (differ & (first == rival) & (second == own)).any()

    def _of_the_terms(self, place: int, source: int) -> Named:
        """A step changes some terms and copies the rest. Only in a term that it copies is a change a slip."""
        ours, theirs = (list(self._row.terms_around(at)) or [Term(at, at + 1, at, at + 1)] for at in (place, source))
        for name, level in (("its term", 0), ("the term around it", 1), ("its outermost term", -1)):
            one, other = (each[min(level, len(each) - 1)] for each in (ours, theirs))
            yield f"{name}: bits", log1p(self._row.bits_between(one.start + 1, one.stop))
            for whole, a, b in ((name, one[:2], other[:2]), (f"the sum of {name}", one[2:], other[2:])):
                is_aligned = (place - a[0], a[1] - place) == (source - b[0], b[1] - source)
                codes = self._row.codes
                yield f"{whole}: likeness", _overlap(self._row.bag(a[0] + 1, a[1]), self._row.bag(b[0] + 1, b[1]))
                yield f"{whole}: is copied", is_aligned and (codes[slice(*a)] != codes[slice(*b)]).sum() == 1
        for zone in self._zones:
            for name, at in (("own", place), ("rival", source)):
                yield f"{name}: best term in the {zone} side", self._best_term(zone, ours[0], place, at)

    def _best_term(self, zone: str, term: Term, place: int, filler: int) -> float:
        """How like the slot's term is the likest there that has this in the slot, in any order of its factors."""
        row, (starts, bags) = self._row, self._terms[zone]
        if not len(starts) or row.slots[place].kind == "relation":
            return 0
        bag, code, is_a_factor = row.bag(term.start + 2, term.stop), row.codes[filler], place > term.start + 1
        bag[row.codes[place]] -= row.bits[place] * is_a_factor
        has_it = bags[:, code] > bag[code] if is_a_factor else row.codes[starts + place - term.start] == code
        return (_overlap(bags, bag) * has_it * (starts != term.start)).max()

    def _of_the_slot(self, place: int, source: int) -> Named:
        row, slot = self._row, self._row.slots[place]
        within, before = slot.within or Within(), row.slots[place - 1]
        terms = (len(slot.node.children) if slot.node.kind == "sum" else 1) if slot.kind == "sign" else 0
        yield from ((f"its kind is {kind}", slot.kind == kind) for kind in KINDS[:-1])
        yield "depth", log1p(within.depth)
        yield "it is squared", within.is_squared
        yield "it is an argument", within.is_an_argument
        yield "it is negated", within.is_negated
        yield "it is a limit", within.is_a_limit
        yield "it leads its sum", not slot.position
        yield from ((f"terms of its sum: {count}", terms == count) for count in (1, 2))
        yield "it is a sign after a number", slot.kind == "sign" and before.kind == "coefficient"
        yield "it leads an exponent", before.text == "^"
        yield "it is a variable of a derivative", before.text == "∂"
        yield "it is applied", [each.text for each in row.slots[place + 2 : place + 4]] == [BLANK, "("]
        texts = slot.text, row.slots[source].text
        stems = [re.sub(r"[+-]\d+$", "", text) for text in texts]
        yield "they differ by a shift", stems[0] == stems[1]
        yield "they differ in order or case", sorted(texts[0].lower()) == sorted(texts[1].lower())
        for name, at, text, stem in zip(("own", "rival"), (place, source), texts, stems, strict=True):
            code, itself = row.codes[at], at == place
            yield f"{name}: in the file", log1p(row.counts[code] - itself)
            others = numpy.flatnonzero(row.codes[:-3] == code)
            others = others[others != place]
            for step in (-1, 1, 3):  # `z_{ij}` may be the only letter that has a subscript, or arguments
                alike, codes = row.kinds[others + step] == row.kinds[place + step], row.codes[others + step]
                yield f"{name}: with such a slot at {step:+}", log1p(alike.sum())
                yield f"{name}: with this slot at {step:+}", log1p((codes == row.codes[place + step]).sum())
            yield (
                f"{name}: as an index",
                log1p(row.counts[row.codes_of([text], "index")].sum() * (slot.kind == "letter")),
            )
            for zone, counts in self._counts.items():
                yield f"{name}: in the {zone} side", log1p(max(counts[code] - (itself and zone == "own"), 0))
            yield from ((f"{name}: is {each}", text == each) for each in (BLANK, NO_INDEX, "2", TRANSPOSED, "-1", "-"))
            yield f"{name}: is a number", text[:1].isdigit()
            yield f"{name}: is shifted", text != stem
            yield f"{name}: is bound", stem in within.bound or (slot.kind == "index" and {*stem} <= within.bound)
            yield f"{name}: is a capital", text[:1].isupper()
            yield f"{name}: is long", len(stem) > 1


def is_a_detour(clues: Mapping[str, float]) -> bool:
    """Whether the sides before and after have a long passage alike, and its own side is alone in changing that."""
    return clues[f"rival: {_BOTH_SIDES}"] >= log1p(_LONG) > clues["own: best passage"]


def _overlap(one: numpy.ndarray, other: numpy.ndarray) -> numpy.ndarray:
    """Of two bags, from 0 to 1. The first may be several."""
    return (numpy.minimum(one, other).sum(-1) + 0.5) / (numpy.maximum(one, other).sum(-1) + 1)
