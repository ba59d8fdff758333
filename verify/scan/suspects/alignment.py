"""Where the two sides of a link differ, if they are alike in the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees

_LEAST_LIKENESS = 0.5  # of two terms that are taken for one term before and after the step


class Difference(NamedTuple):
    left: Tex  # a term of the left side, or a factor
    start: int  # which of its factors differ
    end: int
    theirs: Sequence[Tex]  # those that stand in their place on the right
    is_whole: bool  # nothing else of the term is alike

    @property
    def ours(self) -> Sequence[Tex]:
        return self.left.factors[self.start : self.end]


def differences(left: Tex, right: Tex) -> Iterator[Difference]:
    if spelling(left) == spelling(right):
        return
    if "sum" in (left.kind, right.kind):
        yield from _of_sums(*(each.children if each.kind == "sum" else (each,) for each in (left, right)))
        return
    ours, theirs = left.factors, right.factors
    matcher = SequenceMatcher(None, [*map(_outline, ours)], [*map(_outline, theirs)], autojunk=False)
    is_whole = not any(block.size for block in matcher.get_matching_blocks())
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        if tag != "equal":
            yield Difference(left, start, end, theirs[other_start:other_end], is_whole)
            continue
        for one, other in zip(ours[start:end], theirs[other_start:other_end], strict=True):
            if not (lettered(one) or derivative_of(one)):
                for pair in zip(one.base.children, other.base.children, strict=True):
                    for members in zip(pair[0].members, pair[1].members, strict=True):
                        yield from differences(*members)


def _outline(factor: Tex) -> str:
    """Factors with the same outline are compared part by part. Their powers are left to the edits."""
    base = factor.base
    if symbol := lettered(factor):
        return symbol.spellings(symbol.sub, symbol.upper)[0]
    if base.kind not in ("brackets", "fraction", "root", "group") or derivative_of(base):
        return spelling(factor)
    text = "()" if base.text in ("[]", "{}") else base.text
    return f"{base.kind} {text} {[len(each.members) for each in base.children]}"


def _of_sums(ours: Sequence[Tex], theirs: Sequence[Tex]) -> Iterator[Difference]:
    likeness = {(a, b): _likeness(a, b) for a in ours for b in theirs}
    left, right = list(ours), list(theirs)
    for a, b in sorted(likeness, key=lambda pair: -likeness[pair]):
        if a in left and b in right and likeness[a, b] >= _LEAST_LIKENESS:
            left.remove(a)
            right.remove(b)
            yield from differences(a, b)
    if len(left) == len(right) == 1:
        yield Difference(left[0], 0, len(left[0].factors), right[0].factors, True)


def _likeness(one: Tex, other: Tex) -> float:
    ours, theirs = ([node.text for node in each.walk() if node.text] for each in (one, other))
    return SequenceMatcher(None, ours, theirs, autojunk=False).ratio()


def taken_for_granted(left: Tex, granted: Sequence[Difference]) -> Tex:
    """The left side, with these parts as the right side has them."""
    own = sorted((each for each in granted if each.left is left), key=lambda each: -each.start)
    if not own:
        return trees.mapped(left, lambda part: taken_for_granted(part, granted))
    others = [each for each in granted if each.left is not left]
    factors = [trees.mapped(each, lambda part: taken_for_granted(part, others)) for each in left.factors]
    for each in own:
        factors[each.start : each.end] = each.theirs
    return run_of(factors)
