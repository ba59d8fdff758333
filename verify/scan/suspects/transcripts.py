"""A passage that a link copies from its left side, with one sign changed into what the file has nowhere else.

A step that renames a symbol does so throughout, or brings in a new one. A slip of the pen takes one that is at hand.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan import slips
from verify.scan.suspects.habits import Oddity
from verify.scan.suspects.signs import Sign, signs_of

# In signs. With these, 3,900 displays of clean notes gave no alarm for a letter.
_MARGIN, _COPIED = 2, 6  # on each side of the slip, and on both together
_LONGEST = 400  # of two sides that are compared
_START, _END = "start", "end"
_DATA_INDICES = ("i", "j", "l", "n")


class Transcripts:
    def __init__(self, formulas: Sequence[Tex]) -> None:
        self._text = " ; ".join(f" {' '.join(sign.text for sign in signs_of(each))} " for each in formulas)

    def oddities(self, left: Tex, right: Tex, is_an_equation: bool) -> Iterator[Oddity]:
        theirs, ours = ([Sign(_START, side), *signs_of(side), Sign(_END, side)] for side in (left, right))
        before, after = ([sign.text for sign in each] for each in (theirs, ours))
        if len(before) + len(after) > _LONGEST:
            return
        steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        changes = Counter((*before[i:j], "→", *after[start:end]) for tag, i, j, start, end in steps if tag != "equal")
        for earlier, (tag, i, j, start, end), later in zip(steps, steps[1:], steps[2:], strict=False):
            margins = [each[2] - each[1] for each in (earlier, later)]
            old, new = before[i:j], after[start:end]
            is_alone = changes[(*old, "→", *new)] == 1 < len(changes) and not changes[(*new, "→", *old)]
            if tag == "equal" or min(margins) < _MARGIN or sum(margins) < _COPIED or not is_alone:
                continue
            odd, usual = (
                self._count([*after[start - _MARGIN : start], *each, *after[end:][:_MARGIN]]) for each in (new, old)
            )
            if odd > 1:
                continue
            if len(old) == len(new) == 1 and theirs[i].is_a_letter and ours[start].is_a_letter:
                if new[0] in before and (old[0] in after or usual > 1):
                    yield Oddity(ours[start].node, new[0], old[0], theirs[i].node)
            elif (old, new) == ([], ["+", "1"]) and after[start - 2] == "_" and after[start - 1] in _DATA_INDICES:
                if usual > 1 and self._count([after[start - 1], "+", "1"]) == 1:
                    yield Oddity(ours[start - 1].node, f"{after[start - 1]}+1", after[start - 1], theirs[i - 1].node)
            elif {*old, *new} == {"+", "-"} and is_an_equation and _is_in_a_copy(ours[start].node, left, right):
                yield Oddity(ours[start].node, new[0], old[0], theirs[i].node)

    def _count(self, passage: Sequence[str]) -> int:
        return self._text.count(f" {' '.join(each for each in passage if each not in (_START, _END))} ")


def _is_in_a_copy(term: Tex, left: Tex, right: Tex) -> bool:
    """Whether the term's whole sum is one of the left side but for this sign. No minus was multiplied into it then."""
    copied = {spelling(node) for node in left.walk()}
    for holder in (node for node in right.walk() if node.kind == "sum" and term in node.children and node is not right):
        flipped = spelling(slips.Term(holder, holder.children.index(term), False).flipped().new)
        return len(holder.children) > 1 and flipped in copied and spelling(holder) not in copied
    return False
