"""Slips that show in the layout of a chain, whatever its steps mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from verify.documents.source import Span
from verify.language.latex.parsing.tree import Tex
from verify.scan.links import DIRECTIONS, Link

# One symbol or sign for another; a lost minus, number or script; or one too many. Brackets do come and go.
_SLIP = re.compile(r"\w+→\w+|[+-]→[+-]|(?:-|\d+|[+-] 1|[_^] \S+ \})→|→(?:-|\d+|[+-] 1|[_^] \S+ \})")
_WIDTHS, _LEAST_SYMBOLS = (3, 4, 5, 6), 3  # signs on each side of a slip that are copied, and the symbols among them
_EDGE = ""


class _Sign(NamedTuple):
    text: str
    node: Tex  # the least term that it belongs to


def goes_against(link: Link, chain: Sequence[Link]) -> bool:
    """In `a \\le b \\ge c \\le d` nothing follows. Where as many go each way, the later is blamed."""
    if any(each.sign.text not in DIRECTIONS for each in chain):
        return False
    ways = [way for each in chain if each.formula is link.formula and (way := DIRECTIONS[each.sign.text])]
    own, counts = DIRECTIONS.get(link.sign.text), Counter(ways)
    return bool(own and counts[own] == 1 and (counts[-own] > 1 or ways == [-own, own]))


def detour(before: Tex, side: Tex, after: Tex) -> Span | None:
    """The place of a small change in a passage that the sides around it share. No step goes there and back."""
    own = [_Sign(_EDGE, side), *_signs(side), _Sign(_EDGE, side)]
    first, ours, last = ([_EDGE, *(sign.text for sign in _signs(each)), _EDGE] for each in (before, side, after))
    for tag, i, j, start, end in SequenceMatcher(None, first, ours, autojunk=False).get_opcodes():
        if tag == "equal" or not _SLIP.fullmatch(f"{' '.join(first[i:j])}→{' '.join(ours[start:end])}"):
            continue
        contexts = ((ours[max(start - width, 0) : start], ours[end : end + width]) for width in _WIDTHS)
        left, right = next((each for each in contexts if _is_telling([*each[0], *each[1]])), ([], []))
        usual, unusual = [*left, *first[i:j], *right], [*left, *ours[start:end], *right]
        is_lost = _count(usual, ours) < min(_count(usual, first), _count(usual, last))
        if left and is_lost and not (_count(unusual, first) or _count(unusual, last)):
            return own[start if end > start else start - 1].node.span
    return None


def _is_telling(context: Sequence[str]) -> bool:
    return sum(each.isalnum() for each in context) >= _LEAST_SYMBOLS


def _count(passage: Sequence[str], signs: Sequence[str]) -> int:
    return sum(signs[start : start + len(passage)] == passage for start in range(len(signs)))


def _signs(tex: Tex) -> Iterator[_Sign]:
    if tex.kind == "script":
        yield from _signs(tex.children[0])
    elif tex.kind in ("run", "group"):
        yield from (sign for each in tex.children if not each.is_("times", "·", "×", "*") for sign in _signs(each))
    elif tex.signs and len(tex.signs) == len(tex.children):
        for position, (sign, part) in enumerate(zip(tex.signs, tex.children, strict=True)):
            yield from [_Sign(sign.text, part)] if position or sign.text == "-" else ()
            yield from _signs(part)
    elif tex.children:
        yield _Sign("(" if tex.is_("brackets", "()", "[]", "{}") else f"{tex.kind} {tex.text}", tex)
        for part, end in zip(
            tex.children, (*(each.text for each in tex.signs), *")" * len(tex.children)), strict=False
        ):
            yield from (*_signs(part), _Sign(end, tex))
    else:
        yield _Sign("⊤" if tex.text == "T" else tex.text, tex)
    for opening, script in (("_", tex.sub), ("^", tex.sup)):
        yield from (_Sign(opening, tex), *_signs(script), _Sign("}", tex)) if script else ()
