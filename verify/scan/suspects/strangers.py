"""Symbols that stand where the file never has them, and has another: `n_{ij}` among `z_{ij}`, or `\\pi(s \\mid s)`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.language.latex.parsing.names import Lettered, lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan.context.patterns import counted

_OF_TWO_POINTS = (*"dDkKCSRB", "kappa", "rho", "delta")  # these may well be taken at one point twice
_DATA_INDICES = ("i", "j", "n")
_OFTEN = 3


class Oddity(NamedTuple):
    place: Tex
    own: str
    usual: str
    source: Tex  # where the usual one stands


class _Dress(NamedTuple):
    """All of a symbol but its letter."""

    marks: tuple[str, ...]
    sub: str
    upper: str
    is_bold: bool

    @property
    def outline(self) -> tuple[bool, ...]:
        return bool(self.sub), bool(self.upper)


class _Call(NamedTuple):
    function: str
    arguments: tuple[Tex, ...]

    @property
    def key(self) -> tuple[str, int]:
        return self.function, len(self.arguments)


def _dress(symbol: Lettered) -> _Dress:
    sub, upper = (spelling(each) if each else "" for each in (symbol.sub, symbol.upper))
    return _Dress(symbol.marks, sub, upper, symbol.font == "bold")


def _symbols(tex: Tex) -> Iterator[tuple[Tex, Lettered]]:
    """Not those in subscripts."""
    if (symbol := lettered(tex)) and tex.base.kind != "word":
        yield tex, symbol
        yield from (each for power in symbol.powers for each in _symbols(power))
    else:
        yield from (each for part in (*tex.children, *filter(None, [tex.sup])) for each in _symbols(part))


def _calls(side: Tex) -> Iterator[_Call]:
    for run in (node.children for node in side.walk() if node.kind == "run"):
        for head, brackets in zip(run, run[1:], strict=False):
            symbol, inside = lettered(head), brackets.base.children[:1] if brackets.base.is_("brackets", "()") else ()
            if symbol and head.base.kind == "letter" and inside and inside[0].kind == "list":
                members = inside[0].members
                yield _Call(symbol.stem, tuple(each.children[0] if each.kind == "chain" else each for each in members))


def _stem(tex: Tex) -> str:
    return symbol.stem if (symbol := lettered(tex)) else ""


class Wardrobe:
    """How a file dresses each letter, and which letters it gives to each function."""

    def __init__(self, sides: Sequence[Tex]) -> None:
        sides = list(dict.fromkeys(sides))
        self._wearers: dict[_Dress, dict[str, list[Tex]]] = defaultdict(lambda: defaultdict(list))
        self._outlines: Counter[tuple[str, tuple[bool, ...]]] = Counter()
        self._calls: dict[tuple[str, int], list[_Call]] = defaultdict(list)
        self._shifts: Counter[str] = Counter()
        for side in sides:
            for tex, symbol in _symbols(side):
                self._wearers[_dress(symbol)][symbol.stem].append(tex)
                self._outlines[symbol.stem, _dress(symbol).outline] += 1
            for call in _calls(side):
                self._calls[call.key].append(call)
            self._shifts.update(own[0].text for node in side.walk() if (own := counted(node)) and own[1])

    def oddities(self, side: Tex, beside: Tex) -> Iterator[Oddity]:
        """`beside` is the other side of its link."""
        near = [*_symbols(side), *_symbols(beside)]
        for tex, symbol in _symbols(side):
            if len(self._wearers[_dress(symbol)][symbol.stem]) == 1:
                yield from self._borrowed_dress(tex, symbol, near)
                yield from self._shifted(tex, symbol, near)
        for call in _calls(side):
            yield from self._twice(call)

    def _borrowed_dress(self, tex: Tex, symbol: Lettered, near: Sequence[tuple[Tex, Lettered]]) -> Iterator[Oddity]:
        dress, stem = _dress(symbol), symbol.stem
        is_new = any(dress.outline) and self._outlines[stem, dress.outline] == 1
        if not is_new or sum(each.stem == stem for _, each in near) < 2:
            return
        for other, worn in self._wearers[dress].items():
            is_near = any(each.stem == other for _, each in near)
            if other != stem and is_near and len(worn) >= 2 and other.lower() != stem.lower():
                yield Oddity(tex, stem, other, worn[0])

    def _shifted(self, tex: Tex, symbol: Lettered, near: Sequence[tuple[Tex, Lettered]]) -> Iterator[Oddity]:
        """An index of the data, which nothing else in the file counts on from."""
        own = counted(symbol.sub) if symbol.sub else None
        if own and own[1] and own[0].text in _DATA_INDICES and self._shifts[own[0].text] == 1:
            usual = self._wearers[_dress(symbol)._replace(sub=own[0].text)][symbol.stem]
            if len(usual) >= _OFTEN and any(own[0].text == _dress(each).sub for _, each in near):
                yield Oddity(tex, spelling(tex), spelling(usual[0]), usual[0])

    def _twice(self, call: _Call) -> Iterator[Oddity]:
        """One argument in two places, which elsewhere never have the same letter."""
        spelt, others = [*map(spelling, call.arguments)], [each for each in self._calls[call.key] if each != call]
        places = [n for n, each in enumerate(call.arguments) if spelt.count(spelt[n]) == 2 and _stem(each)]
        if len(places) != 2 or call.function in _OF_TWO_POINTS:
            return
        first, second = ({_stem(each.arguments[n]) for each in others} for n in places)
        own = _stem(call.arguments[places[0]])
        if others and first.isdisjoint(second) and own in first | second:
            place = places[own in first]
            usual = others[0].arguments[place]
            yield Oddity(call.arguments[place], own, _stem(usual) or spelling(usual), usual)
