"""Slips that show in the layout of a chain, whatever its steps mean."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from verify.documents.source import Span
from verify.language.latex.parsing.tree import Tex
from verify.scan.links import DIRECTIONS, Link
from verify.scan.suspects.signs import Sign, signs_of

# One symbol or sign for another; a lost minus, number or script; or one too many. Brackets do come and go.
_SLIP = re.compile(r"\w+→\w+|[+-]→[+-]|(?:-|\d+|[+-] 1|[_^] \S+ \})→|→(?:-|\d+|[+-] 1|[_^] \S+ \})")
_WIDTHS, _LEAST_SYMBOLS = (3, 4, 5, 6), 3  # signs on each side of a slip that are copied, and the symbols among them
_EDGE = ""


def goes_against(link: Link, chain: Sequence[Link]) -> bool:
    """In `a \\le b \\ge c \\le d` nothing follows. Where as many go each way, the later is blamed."""
    if any(each.sign.text not in DIRECTIONS for each in chain):
        return False
    ways = [way for each in chain if each.formula is link.formula and (way := DIRECTIONS[each.sign.text])]
    own, counts = DIRECTIONS.get(link.sign.text), Counter(ways)
    return bool(own and counts[own] == 1 and (counts[-own] > 1 or ways == [-own, own]))


def detour(before: Tex, side: Tex, after: Tex) -> Span | None:
    """The place of a small change in a passage that the sides around it share. No step goes there and back."""
    own = [Sign(_EDGE, side), *signs_of(side), Sign(_EDGE, side)]
    first, ours, last = ([_EDGE, *(sign.text for sign in signs_of(each)), _EDGE] for each in (before, side, after))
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
