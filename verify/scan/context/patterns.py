"""Finds a side of an earlier equation in a later formula, at other indices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verify.language.latex.parsing.binding import free_letters, index_letters
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.syntax.tokens import Token
from verify.scan.links import Link
from verify.scan.reading import trees

INDICES = (*"ijklmnst", "ell")
_ROUND = ("()", "[]")
Values = dict[str, Tex]


class Free(NamedTuple):
    """The letters of a pattern that may stand for something else."""

    indices: frozenset[str]
    bound: frozenset[str]  # by its own sums


def free_in(pattern: Tex, other: Tex, link: Link) -> Free:
    """Of an equation with two indices, such as `u_i^T u_j = 0`, the text may say that they differ."""
    bound = trees.bound_in(pattern)
    sizes = {each for node in link.tex.walk() if node.sup and node.base.kind == "operator" for each in node.sup.letters}
    loose = {each.text for side in (pattern, other) for each in free_letters(side.factors)}
    indices = index_letters(pattern).intersection(INDICES, loose) - sizes
    is_general = len(indices) == 1 and (indices <= other.letters or not other.letters)
    return Free(frozenset(indices if is_general else ()), frozenset(bound - loose))


def outline(factor: Tex) -> str:
    """What a factor shares with each of its instances."""
    return "()" if factor.base.is_("brackets", *_ROUND) else f"{factor.base.kind} {factor.base.text}"


def matched(pattern: Sequence[Tex], factors: Sequence[Tex], free: Free) -> Values | None:
    """What its free letters stand for, if the factors are an instance of the pattern."""
    values = Values()

    def fits(ours: Tex, theirs: Tex, is_a_script: bool = False) -> bool:
        if (own := counted(ours)) and own[0].text in (free.indices | free.bound if is_a_script else ()):
            other = counted(theirs)
            return other is not None and takes(own[0], later(other[0], other[1] - own[1]))
        if not any(ours.letters & each for each in free) and spelling(ours) == spelling(theirs):
            return True
        if derivative_of(ours) or not ours.parts or _layout(ours) != _layout(theirs):
            return spelling(ours) == spelling(theirs) and all(
                takes(each, each) for each in ours.walk() if is_free(each)
            )
        pairs = zip(ours.parts, theirs.parts, strict=True)
        return all(fits(a, b, is_a_script or a is ours.sub or a is ours.sup) for a, b in pairs)

    def is_free(tex: Tex) -> bool:
        return tex.kind == "letter" and any(tex.text in each for each in free)

    def takes(letter: Tex, value: Tex) -> bool:
        is_allowed = letter.text not in free.bound or value.kind == "letter"
        return is_allowed and spelling(values.setdefault(letter.text, value)) == spelling(value)

    if len(pattern) != len(factors) or not all(map(fits, pattern, factors)):
        return None
    renamed = [values[each].text for each in free.bound & values.keys()]
    others = {each for part in pattern for each in part.letters} - values.keys()
    others |= {letter for each in values.keys() - free.bound for letter in values[each].letters}
    if len({*renamed} - others) < len(renamed):
        return None  # a sum would capture another letter
    return {name: value for name, value in values.items() if name not in free.bound and spelling(value) != name}


def _layout(tex: Tex) -> tuple[object, ...]:
    text = "()" if tex.is_("brackets", *_ROUND) else tex.text
    return tex.kind, text, len(tex.children), bool(tex.sub), bool(tex.sup), *(sign.text for sign in tex.signs)


def counted(index: Tex) -> tuple[Tex, int] | None:
    """`t - 1` as `t` and -1."""
    if index.kind == "letter":
        return index, 0
    if index.kind != "sum" or [each.kind for each in index.children] != ["letter", "number"]:
        return None
    steps = index.signs[1].text + index.children[1].text
    return (index.children[0], int(steps)) if index.signs[0].text == "+" and steps[1:].isdigit() else None


def later(letter: Tex, steps: int) -> Tex:
    if not steps:
        return letter
    span = letter.span
    signs = (Token("", "+", span), Token("", "+" if steps > 0 else "-", span))
    return Tex("sum", span, children=(letter, Tex("number", span, str(abs(steps)))), signs=signs)
