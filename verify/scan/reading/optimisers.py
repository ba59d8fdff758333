"""Two objectives have the same optimisers if they rank any two points alike."""

from __future__ import annotations

from dataclasses import replace

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees
from verify.scan.reading.enumerating import word_of
from verify.scan.reading.means import variables_of

OTHER = "other"  # the accent of the second point


def same_ranking(equation: Tex) -> Tex | None:
    """For `\\arg\\max_x f = \\arg\\min_x g`, the statement that f rises just where g falls."""
    left, right = map(_objective, equation.children)
    if not (left and right) or spelling(left[1]) != spelling(right[1]) or not (variables := variables_of(left[1])):
        return None
    if not all(name.is_("letter") for name, _ in variables):
        return None
    letters = {name.text for name, _ in variables}

    def elsewhere(tex: Tex) -> Tex:
        if tex.is_("letter", *letters):
            return Tex("accent", tex.span, OTHER, (tex,))
        symbol = lettered(tex) if tex.base.text in letters else None
        steps = [each for each in (symbol.upper, *symbol.powers) if each] if symbol else []
        is_an_iterate = any(each.letters & {"t", "k"} or each.kind == "word" for each in steps)
        return tex if tex.kind == "accent" or is_an_iterate else trees.mapped(tex, elsewhere)

    orders = [trees.related(body, "<=" if is_least else ">=", elsewhere(body)) for is_least, _, body in (left, right)]
    return trees.joined(orders, "iff")


def _objective(side: Tex) -> tuple[bool, Tex, Tex] | None:
    """Whether it is minimised, over what, and the objective itself."""
    first, *later = side.children if side.kind == "sum" else [side]
    count = 2 if word_of(first.factors[0]) == "arg" else 1
    word, limit = "".join(map(word_of, first.factors[:count])), first.factors[:count][-1].sub
    if word not in ("argmin", "argmax") or limit is None or (side.kind == "sum" and side.signs[0].text != "+"):
        return None
    own = [run_of(first.factors[count:])] if first.factors[count:] else []
    if later:
        return word == "argmin", limit, replace(side, children=(*own, *later), signs=side.signs[not own :])
    return (word == "argmin", limit, own[0]) if own else None
