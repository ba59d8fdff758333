"""Graphs against one variable: of a statement's functions, or of the two sides of its comparison."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from verify.language.tree.expressions import INTEGER, Expr, Function, Indexed, Number, Op, Symbol, Type
from verify.language.tree.nodes import is_plain_vector
from verify.language.tree.printing import brief
from verify.language.tree.substitute import free_symbols
from verify.refute.evaluation.values import Array, Closure
from verify.refute.numbers.limits import Undecided, Undefined
from verify.report.drawing.scene import Extent, Mark, Path, Scene, Shape
from verify.report.drawing.subject import Subject, is_comparison, position, value_at

SAMPLES, MOST_DOTS = 160, 24
MOST_GRAPHS = 4
JUMP = 1 / 6  # of the picture's height, from one sample to the next

Height = Callable[[float], float | None]


def of_functions(subject: Subject) -> Scene | None:
    graphs: dict[str, Height] = {}
    marks = []
    for term in subject.variables:
        shape, function = term.type, subject.value(term)
        if not isinstance(shape, Function) or not isinstance(function, Closure) or len(graphs) == MOST_GRAPHS:
            continue
        if _is_on_a_line(subject, shape.argument) and _is_on_a_line(subject, shape.result):
            height = graphs[brief(term)] = partial(_applied, subject, function, shape.argument)
            for place in _arguments(subject, term, shape.argument):
                if (x := subject.number(place)) is not None and (y := height(x)) is not None:
                    marks.append(Mark(f"{brief(term)}({brief(place)})", (x, y)))
    return _scene(f"The graph{'s' * (len(graphs) > 1)} of {' and '.join(graphs)}", graphs, marks) if graphs else None


def of_sides(subject: Subject) -> Scene | None:
    comparisons = [term for term in subject.goal_terms if is_comparison(term) and subject.is_closed(term)]
    only_numbers = all(isinstance(variable.type, Number) for variable in subject.variables)  # else one may be a size
    for comparison in sorted(comparisons, key=lambda term: subject.value(term) is not False)[:1]:
        free = [symbol for symbol in subject.env.values if symbol in free_symbols(comparison)]
        for symbol in sorted(free, key=lambda symbol: symbol.type == INTEGER):
            if only_numbers if symbol.type == INTEGER else _is_on_a_line(subject, symbol.type):
                return _sides_against(subject, comparison, symbol)
    return None


def _sides_against(subject: Subject, comparison: Expr, variable: Symbol) -> Scene | None:
    present = subject.env.values[variable]

    def height(side: Expr, x: float) -> float | None:
        return subject.number(side, subject.env.bind(variable, value_at((x, 0.0), present)))

    graphs: dict[str, Height] = {brief(side): partial(height, side) for side in comparison.args}
    x = position(present)[0]
    heights = zip(("left side", "right side"), map(subject.number, comparison.args), strict=True)
    marks = [Mark(side, (x, y)) for side, y in heights if y is not None]
    return _scene(f"The two sides as {variable.name} alone varies", graphs, marks, [x], variable.type == INTEGER)


def _is_on_a_line(subject: Subject, shape: Type) -> bool:
    if isinstance(shape, Indexed):
        return is_plain_vector(shape) and subject.is_closed(shape.high) and subject.number(shape.high) == 1
    return isinstance(shape, Number)


def _arguments(subject: Subject, function: Expr, shape: Type) -> list[Expr]:
    """Where the statement applies the function, with the values of quantifiers at which it fails."""
    applied = [term.args[1] for term in subject.terms if term.op is Op.APPLY and term.args[0].symbol is function.symbol]
    names = {brief(place): place for place in applied}
    named = {brief(each): each for each in subject.variables if brief(each) in names and type(each.type) is type(shape)}
    return list(({name: place for name, place in names.items() if subject.is_closed(place)} | named).values())


def _applied(subject: Subject, function: Closure, shape: Type, x: float) -> float | None:
    with suppress(Undecided, Undefined):
        argument = value_at((x, 0.0), Array((0,)) if isinstance(shape, Indexed) else 0)
        return position(subject.evaluator.apply(function, argument))[0]
    return None


def _scene(
    caption: str, graphs: dict[str, Height], marks: list[Mark], places: Sequence[float] = (), whole: bool = False
) -> Scene | None:
    across = Extent.around([-1, 1, *places, *(mark.at[0] for mark in marks)])
    samples = sorted({float(round(x)) for x in across.samples(MOST_DOTS)}) if whole else across.samples(SAMPLES)
    heights = {label: [(x, height(x)) for x in samples] for label, height in graphs.items()}
    found = sorted(y for graph in heights.values() for _, y in graph if y is not None and math.isfinite(y))
    if not found:
        return None
    usual = found[len(found) // 8], found[-1 - len(found) // 8]  # so that a pole does not flatten the rest
    up = Extent.around([*usual, *(mark.at[1] for mark in marks)])
    shapes = [
        _dotted(label, graph) if whole else Shape(label, _unbroken(graph, up)) for label, graph in heights.items()
    ]
    return Scene(caption, across, up, marks, shapes)


def _dotted(label: str, graph: list[tuple[float, float | None]]) -> Shape:
    points = [(x, y) for x, y in graph if y is not None]
    return Shape(label, [points] if points else [], ends=[(point, True) for point in points])


def _unbroken(graph: list[tuple[float, float | None]], up: Extent) -> list[Path]:
    """The graph's pieces: it breaks where it has no value, and where it jumps."""
    pieces: list[Path] = []
    for _, run in groupby(graph, lambda point: point[1] is None):
        pieces.append([])
        for x, y in run:
            if y is not None:
                if pieces[-1] and abs(y - pieces[-1][-1][1]) > JUMP * up.length:
                    pieces.append([])
                pieces[-1].append((x, min(max(y, up.low - up.length), up.high + up.length)))
    return [piece for piece in pieces if piece]
