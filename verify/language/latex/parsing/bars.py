"""Pairs the bars of a formula. Every pairing is tried, and one is taken only where no reader would take another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from verify.documents.limits import MAX_FORMULA_NESTING, MAX_FORMULA_TOKENS
from verify.documents.source import SourceError, between
from verify.language.latex.parsing.atom import ENDS_A_TERM, Atom, has_relation, solid

_MOST_STEPS = 5 * MAX_FORMULA_TOKENS
_MOST_ALONE = 4  # bars without a partner between two relations: those of `p(x | y)`, `P || Q` and `F(x) |_a^b`


class _Pair(NamedTuple):
    first: int
    last: int
    width: int  # 2 for a norm that is written `||`
    depth: int


def with_bars_paired(atoms: Sequence[Atom]) -> list[Atom]:
    """A pair becomes "brackets". A bar alone becomes an "at" where it has a script, and else a "separator"."""
    kept = _with_evaluations([atom for atom in atoms if atom.kind not in ("gap", "column", "row", "note")])
    if not any(atom.kind == "bar" for atom in kept):
        return kept
    sides = [atom.side for atom in kept if atom.kind == "bar"]
    if sides.count("left") != sides.count("right"):  # the author's directions do not add up
        kept = [replace(atom, side="") if atom.kind == "bar" else atom for atom in kept]
    stretches = groupby(kept, lambda atom: atom.kind == "relation" or (atom.kind == "separator" and atom.text != "|"))
    return [atom for _, stretch in stretches for atom in _paired(list(stretch))]


def _with_evaluations(atoms: Sequence[Atom]) -> list[Atom]:
    """`\\left. a + b \\right|_{x=0}` is about all of `a + b`."""
    result: list[Atom] = []
    starts: list[int] = []
    for position, atom in enumerate(atoms):
        if atom.is_("blank"):
            starts += [len(result)] if atom.side == "left" else []
        elif atom.is_("bar", "|") or atom.is_("separator", "|"):
            scripts = [each for each in atoms[position + 1 : position + 3] if each.is_("script", "_")]
            has_two_ends = sum(each.is_("script") for each in atoms[position + 1 : position + 3]) == 2
            sides = [each.side for each in result[starts[-1] :] if each.kind == "bar"] if starts else ["left"]
            is_closing = has_two_ends and atom.side == "right" and sides.count("left") == sides.count("right")
            if not (
                scripts and atoms[position + 1].is_("script") and (is_closing or has_relation(scripts[0].parts[0]))
            ):
                result.append(atom)
            elif atom.side == "right" and starts and solid(inside := result[starts[-1] :]):
                whole = Atom("brackets", "()", between(inside[0].span, atom.span), parts=(tuple(inside),))
                result[starts.pop() :] = [whole, replace(atom, kind="at", text="closed")]
            else:
                result.append(replace(atom, kind="at", text=""))
        else:
            result.append(atom)
    return result


def _paired(stretch: list[Atom]) -> list[Atom]:
    if not any(atom.kind == "bar" for atom in stretch):
        return stretch
    places = [position for position, atom in enumerate(stretch) if atom.kind != "space"]
    atoms = [stretch[position] for position in places]
    search = _Search(atoms)
    pairings = next(filter(None, (list(search.pairings(alone)) for alone in range(_MOST_ALONE + 1))), None)
    if pairings is None:
        raise no_partner(next(atom for atom in atoms if atom.kind == "bar"))
    chosen = _likeliest([each for each in pairings if _keeps_directions(each, atoms)] or pairings, atoms)
    if chosen is None:
        message = (
            "these bars have two readings, side by side and one pair within another: write `\\left|` and `\\right|`"
        )
        return [Atom("unread", message, between(atoms[0].span, atoms[-1].span))]
    ends = {places[pair.first]: (places[pair.first + pair.width - 1], places[pair.last], pair) for pair in chosen}
    inner_ends = {pair: places[pair.last - pair.width + 1] for pair in chosen}
    result: list[Atom] = []
    position = 0
    while position < len(stretch):
        atom = stretch[position]
        if position in ends:
            opened, position, pair = ends[position]
            inside = [_facing(stretch[n], n, ends) for n in range(opened + 1, inner_ends[pair])]
            text = "||" if atom.text == "|" and pair.width == 1 else "‖‖"
            atom = Atom("brackets", text, between(atom.span, stretch[position].span), parts=(tuple(inside),))
        elif atom.kind == "bar":
            atom = _alone(atom, stretch[position + 1 : position + 2], result)
        result.append(atom)
        position += 1
    return result


def _keeps_directions(pairing: Sequence[_Pair], atoms: Sequence[Atom]) -> bool:
    """The partner of a `\\left|` is a `\\right|`, and none of the plain bars between them."""
    return all((atoms[pair.first].side == "left") == (atoms[pair.last].side == "right") for pair in pairing)


def _facing(atom: Atom, position: int, ends: dict[int, tuple[int, int, _Pair]]) -> Atom:
    """An inner bar keeps its direction, so that the inside is paired again in the same way."""
    opens = any(first <= position <= opened for first, (opened, _, _) in ends.items())
    return replace(atom, side="left" if opens else "right") if atom.kind == "bar" else atom


def _alone(bar: Atom, following: Sequence[Atom], before: list[Atom]) -> Atom:
    if following and following[0].kind == "script" and bar.text == "|":
        return replace(bar, kind="at", text="")
    if before and before[-1].is_("separator", "|") and before[-1].side == "bar":
        return replace(before.pop(), text="‖")
    return replace(bar, kind="separator", side="bar")


def no_partner(bar: Atom) -> SourceError:
    return SourceError(bar.span, "this bar has no partner: pair it, with `\\left` and `\\right` if need be")


def _likeliest(pairings: Sequence[Sequence[_Pair]], atoms: Sequence[Atom]) -> Sequence[_Pair] | None:
    """`|a| - b|c|` could be `|a |-b| c|`, but a sign straight after a bar is rare. `|a|b|c|` has no such clue."""

    def oddity(pair: _Pair) -> int:
        first, second = atoms[pair.first + pair.width : pair.first + pair.width + 2]
        if first.kind == "sign":
            return 3 if first.text == "+" or second.kind == "number" else 1
        return int(first.kind == "number" and pair.last - pair.first == 2 * pair.width)

    def oddities(pairing: Sequence[_Pair]) -> int:
        return sum(map(oddity, pairing))

    def nesting(pairing: Sequence[_Pair]) -> int:
        return sum(pair.depth for pair in pairing)

    def is_of_norms(pairing: Sequence[_Pair]) -> bool:
        return any(pair.width == 2 or atoms[pair.first].text == "‖" for pair in pairing)

    best, *rivals = sorted(pairings, key=lambda pairing: (oddities(pairing), nesting(pairing)))
    for rival in rivals:
        if oddities(rival) > oddities(best) + 1 or (
            oddities(rival) > oddities(best) and nesting(rival) >= nesting(best)
        ):
            continue
        if nesting(best) or not (is_of_norms(best) or is_of_norms(rival)):
            return None
    return best


class _Search:
    def __init__(self, atoms: Sequence[Atom]) -> None:
        self.atoms, self.steps = atoms, 0
        self.bars = [position for position, atom in enumerate(atoms) if atom.kind == "bar"]
        # How many more bars can close than must open, from each bar on: that bounds how many may be open there.
        self.room = [0]
        for position in reversed(self.bars):
            # Among more bars, the dot of `|a| \cdot |b|` would pass for that of `\| \cdot \|`.
            ends = (*ENDS_A_TERM, "times") if len(self.bars) == 2 else ENDS_A_TERM
            closes = position > 0 and atoms[position - 1].kind in ends and atoms[position].side != "left"
            self.room.insert(0, self.room[0] + (1 if closes else -1))

    def pairings(self, alone: int) -> Iterator[tuple[_Pair, ...]]:
        """Those that leave this many bars without a partner."""
        pending: list[tuple[int, tuple[tuple[int, int], ...], tuple[_Pair, ...], int]] = [(0, (), (), alone)]
        while pending:
            number, opened, pairs, left = pending.pop()
            self.steps += 1
            if self.steps > _MOST_STEPS:
                first = self.atoms[self.bars[0]]
                raise SourceError(
                    first.span, "these bars can be paired in too many ways: write `\\left|` and `\\right|`"
                )
            if sum(width for _, width in opened) > self.room[number] + left or len(opened) > MAX_FORMULA_NESTING:
                continue
            if number == len(self.bars):
                yield from [] if opened or left else [pairs]
                continue
            at = self.bars[number]
            after_a_term = self._follows_a_term(at, opened)
            for width in (1, 2) if self._is_doubled(at) else (1,):
                if self._may_open(at, width):
                    pending.append((number + width, (*opened, (at, width)), pairs, left))
                if after_a_term and opened and self._may_close(at, width, opened[-1], pairs):
                    pair = _Pair(opened[-1][0], at + width - 1, width, len(opened) - 1)
                    pending.append((number + width, opened[:-1], (*pairs, pair), left))
            if left and not opened and at > 0:
                pending.append((number + 1, opened, pairs, left - 1))

    def _is_doubled(self, at: int) -> bool:
        return at + 1 < len(self.atoms) and all(atom.is_("bar", "|") for atom in self.atoms[at : at + 2])

    def _follows_a_term(self, at: int, opened: Sequence[tuple[int, int]]) -> bool:
        before = next((atom for atom in reversed(self.atoms[max(at - 3, 0) : at]) if atom.kind != "script"), None)
        if before and (before.kind == "operator" or before.font == "operator"):
            return False  # the bar of `\max_i |x_i|`
        is_cdot = at > 0 and self.atoms[at - 1].is_("times", "·") and bool(opened) and sum(opened[-1]) == at - 1
        return at > 0 and (self.atoms[at - 1].kind in ENDS_A_TERM or is_cdot) and not (opened and sum(opened[-1]) == at)

    def _may_open(self, at: int, width: int) -> bool:
        if at + width >= len(self.atoms) - 1 or any(atom.side == "right" for atom in self.atoms[at : at + width]):
            return False
        following = self.atoms[at + width]
        is_cdot = following.is_("times", "·") and self.atoms[at + width + 1].kind == "bar"
        return is_cdot or following.kind not in ("script", "times", "mark", "at", "separator", "stop")

    def _may_close(self, at: int, width: int, opening: tuple[int, int], pairs: Sequence[_Pair]) -> bool:
        first, bars = opening[0], self.atoms[at : at + width]
        if opening[1] != width or bars[0].text != self.atoms[first].text or any(bar.side == "left" for bar in bars):
            return False
        # `||x||` is a norm, and no absolute value of one.
        return not (width == 1 and self._is_doubled(first) and pairs and pairs[-1][:2] == (first + 1, at - 1))
