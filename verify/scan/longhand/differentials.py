"""`dx` is a direction in which x moves, and `d(x^T A x)` is the derivative in that direction."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees
from verify.scan.reading.templates import written

_DIRECTION = "dot"  # the accent that it gets
_STEP = "varsigma"  # a letter that notes hardly use


def _is_the_sign(tex: Tex) -> bool:
    return tex.text == "d" and not tex.parts


def _is_a_variable(tex: Tex) -> bool:
    return lettered(tex) is not None and tex.base.kind == "letter"


def moving_in(sides: Sequence[Tex]) -> set[str]:
    """The letters whose differentials stand in them."""
    runs = (node.children for side in sides for node in side.walk() if node.kind == "run")
    return {
        after.base.text for run in runs for each, after in pairwise(run) if _is_the_sign(each) and _is_a_variable(after)
    }


def under_differentials(tex: Tex) -> Iterator[Tex]:
    """The terms, other than symbols, whose differentials it has."""
    for run in (node.children for node in tex.walk() if node.kind == "run"):
        for position, (each, after) in enumerate(pairwise(run)):
            if _is_the_sign(each) and not _is_a_variable(after):
                yield run_of(_operand(run[position + 1 :]))


def can_be_read(tex: Tex) -> bool:
    """Each `d` leads a symbol or a term, and none is within the reach of another."""
    nodes = list(tex.walk())
    signs = [node for node in nodes if node.text == "d"]
    leading = [each for node in nodes if node.kind == "run" for each in node.children[:-1] if _is_the_sign(each)]
    is_mixed = any(derivative_of(node) and "d" in node.letters for node in nodes) or any(
        node.text == "∫" for node in nodes
    )
    is_nested = any(node.text == "d" for each in under_differentials(tex) for node in each.walk())
    return len(signs) == len(leading) and not (is_mixed or is_nested)


def _operand(factors: Sequence[Tex]) -> Sequence[Tex]:
    is_closed = factors[0].base.kind == "word" and len(factors) > 1 and factors[1].base.kind == "brackets"
    return factors[:2] if is_closed else factors if factors[0].base.kind == "word" else factors[:1]


def without_differentials(tex: Tex, moving: set[str]) -> Tex:
    tex = trees.mapped(tex, lambda part: without_differentials(part, moving))
    factors, result = list(tex.children if tex.kind == "run" else ()), list[Tex]()
    while factors:
        first = factors.pop(0)
        if not (_is_the_sign(first) and factors):
            result.append(first)
        elif _is_a_variable(factors[0]) and not _is_an_inverse(factors[0]):
            result.append(_direction(factors.pop(0)))
        else:
            operand = _operand(factors)
            step, moved = Tex("letter", tex.span, _STEP), _moved(run_of(operand), moving)
            result.append(
                written(
                    r"(\left. \frac{\partial F}{\partial t} \right|_{t = 0})",
                    tex.span,
                    F=trees.bracketed(moved),
                    t=step,
                )
            )
            del factors[: len(operand)]
    return trees.with_factors(tex, result) if result else tex


def _is_an_inverse(symbol: Tex) -> bool:
    """Or another power: `dx^2` and `dX^{-1}` are the differentials of these, and `dx^T` is a transpose either way."""
    found = lettered(symbol)
    return bool(found and any(spelling(power) != "T" for power in found.powers))


def _direction(symbol: Tex) -> Tex:
    return trees.replaced(symbol, symbol.base, Tex("accent", symbol.span, _DIRECTION, (symbol.base,)))


def _moved(tex: Tex, moving: set[str]) -> Tex:
    if not (_is_a_variable(tex) and tex.base.text in moving):
        return trees.mapped(tex, lambda part: part if part is tex.sub else _moved(part, moving))
    bare = (replace(tex, sup=None) if tex.sub else tex.children[0]) if tex.sup else tex
    moved = written("(x + t y)", tex.span, x=bare, t=Tex("letter", tex.span, _STEP), y=_direction(bare))
    return trees.raised(moved, filter(None, [tex.sup]))
