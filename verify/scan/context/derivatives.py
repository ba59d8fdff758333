"""The derivative of one name in another, as the chain rule has them.

In `\\partial L / \\partial z`, the definition of L is written out as far as z, which stays a variable. That z has the
value of its own definition is then a fact about the point.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.links import Link, has_derivative
from verify.scan.reading import trees
from verify.scan.reading.equations import Equation, stem_of, stems_in
from verify.scan.reading.uses import outermost_symbols

_DEEPEST = 5  # definitions within definitions


def through_names(statement: Tex, equations: Sequence[Equation]) -> tuple[list[Equation], list[Link]]:
    """An equation for each such derivative, and the definitions of the names that are left."""
    latest: dict[str, Equation] = {}
    for each in equations:
        if each.link.defines and each.steps is None and not has_derivative(each.right):
            latest.setdefault(spelling(each.left.factors[0]), each)
    definitions = list(latest.values())
    worked = {spelling(each.left): each for node in statement.walk() for each in _worked_out(node, definitions)}
    for each in worked.values():
        statement = each.applied(statement)
    facts: list[Equation] = []
    for _ in range(_DEEPEST if worked else 0):
        parts = trees.joined([statement, *(each.right for each in facts)])
        named = trees.joined([tex for tex, _ in outermost_symbols(parts)] or [statement])
        facts += [
            each
            for each in definitions
            if each not in facts and lettered(each.left) and each.applied(named) is not named
        ]
    return [*worked.values()], [
        replace(each.link, right=each.right) if each.right is not each.link.right else each.link for each in facts
    ]


def _worked_out(node: Tex, definitions: Sequence[Equation]) -> Iterator[Equation]:
    if node.kind == "fraction" and (derivative := derivative_of(node)) and derivative.operand:
        if (found := _as_far_as(derivative.operand, derivative.variables, definitions)) is not None:
            top = node.children[0]
            sign = (top.children[0] if top.kind == "group" else top).factors[0]
            new = replace(node, children=(run_of([sign, trees.bracketed(found[1])]), node.children[1]))
            yield Equation(found[0], new, pattern=node)
    elif node.kind == "run" and node.children[-2].base.is_("operator", "∇") and lettered(node.children[-1]):
        sign, name = node.children[-2:]
        variable = sign.sub or _parameter(name, definitions)
        if variable and (found := _as_far_as(name, [variable], definitions)) is not None:
            sign_in_it = Tex("script", sign.span, children=(sign.base,), sub=variable, sup=sign.sup)
            yield Equation(found[0], run_of([sign_in_it, trees.bracketed(found[1])]), pattern=run_of([sign, name]))


def _parameter(name: Tex, definitions: Sequence[Equation]) -> Tex | None:
    """The x of `f(x) = …`, for `\\nabla f`."""
    own = next((each.left for each in definitions if spelling(each.left.factors[0]) == spelling(name)), name)
    inside = own.factors[-1].children[0] if own.kind == "run" and own.factors[-1].kind == "brackets" else None
    return inside if inside and lettered(inside) else None


def _as_far_as(operand: Tex, variables: Sequence[Tex], definitions: Sequence[Equation]) -> tuple[Link, Tex] | None:
    """The first definition that is written out in it, and what it comes to."""
    kept = {stem_of(each) for each in variables}
    used: list[Equation] = []
    for _ in range(_DEEPEST):
        stems = set(stems_in(operand)) - kept
        for each in (each for each in definitions if each.stem in stems and each not in used):
            new = each.applied(operand)
            used, operand = [*used, each] if new is not operand else used, new
    return (used[0].link, operand) if used and kept <= set(stems_in(operand)) else None
