"""The density of a counterexample: a table of masses if all its variables are finite, and else a formula."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import cast

from verify.language.tree.densities import values_in
from verify.language.tree.expressions import REAL, Density, Indexed, Matrix, Type, Variable
from verify.language.tree.printing import show_type
from verify.refute.evaluation import values, writing
from verify.refute.evaluation.densities import Axis, Cell, Table
from verify.refute.evaluation.values import Array, Planned, Value
from verify.refute.numbers.quantity import Rational, tidy

Named = Sequence[tuple[Variable, Axis]]


def density_text(held: Planned, shape: Density) -> tuple[str, object]:
    """As it is shown, and for the JSON. A table is nested in the order of the variables."""
    table = Table.of(held)
    variables = list(zip(shape.variables, table.layout.variables, strict=True))
    parameters = list(zip(shape.parameters, table.layout.parameters, strict=True))
    if not parameters and not table.rates:
        masses = _nested([axis.length for _, axis in variables], (), table)
        return _listed(masses), writing.nested_text(masses, REAL)
    binders = ", ".join(f"{each.name} in {_set_of(each, axis)}" for each, axis in (*variables, *parameters))
    height = math.prod(Fraction(rate, 2) ** len(_entries(*variables[place])) * 2 for place, rate in table.rates.items())
    falls = " - ".join(
        _times(rate, f"abs({entry})") for place, rate in table.rates.items() for entry in _entries(*variables[place])
    )
    body = _by_cell(parameters, (), lambda fixed: _masses(table, variables, parameters, fixed, height))
    text = f"fun {binders}: {'*'.join([body] * (body != '1' or not falls) + [f'exp(-{falls})'] * bool(falls))}"
    return text, text


def _nested(lengths: Sequence[int], cell: Cell, table: Table) -> Value:
    if not lengths:
        return tidy(Fraction(table.weights[cell], sum(table.weights.values())))
    return Array(tuple(_nested(lengths[1:], (*cell, place), table) for place in range(lengths[0])))


def _listed(value: Value) -> str:
    return f"[{', '.join(map(_listed, value.items))}]" if isinstance(value, Array) else str(value)


def _set_of(variable: Variable, axis: Axis) -> str:
    if axis.blank is None:
        return f"{axis.low}..{axis.low + axis.length - 1}"
    return show_type(writing.type_of(axis.blank, values_in(variable)))


def _entries(variable: Variable, axis: Axis) -> list[str]:
    shape: Type = values_in(variable)
    count = len(list(values.entries(axis.blank)))
    if isinstance(shape, Matrix):
        width = count // len(cast(Array, axis.blank).items)
        return [f"{variable.name}[{place // width + 1}, {place % width + 1}]" for place in range(count)]
    return (
        [f"{variable.name}[{place + 1}]" for place in range(count)] if isinstance(shape, Indexed) else [variable.name]
    )


def _times(number: Rational, text: str) -> str:
    return text if number == 1 else f"-{text}" if number == -1 else f"{number}*{text}"


def _by_cell(axes: Named, cell: Cell, text_at: Callable[[Cell], str]) -> str:
    if not axes:
        return text_at(cell)
    (variable, axis), *others = axes
    parts = [_by_cell(others, (*cell, place), text_at) for place in range(axis.length)]
    if len(set(parts)) == 1:
        return parts[0]
    if axis.blank is not None:
        return f"(if {_entries(variable, axis)[0]} > 0 then {parts[1]} else {parts[0]})"
    shift = "" if axis.low == 1 else f" + {1 - axis.low}" if axis.low < 1 else f" - {axis.low - 1}"
    return f"[{', '.join(parts)}][{variable.name}{shift}]"


def _masses(table: Table, variables: Named, parameters: Named, fixed: Cell, height: Rational) -> str:
    own = [cell for cell in table.weights if cell[: len(fixed)] == fixed]
    if len({table.tilts.get(cell, 0) for cell in own}) == 1:
        whole = sum(table.weights[cell] for cell in own)
        return _by_cell(variables, fixed, lambda cell: str(Fraction(height * table.weights[cell], whole)))
    real = [_entries(*each)[0] for each in parameters if each[1].blank is not None]
    moved = " + ".join(_times(count, entry) for count, entry in enumerate(real, 1))
    moved = f"({moved})" if len(real) > 1 else moved

    def quadratic(cells: Sequence[Cell], factor: Rational) -> str:
        numbers = [
            factor * sum(table.weights[cell] * table.tilts[cell] ** power for cell in cells) for power in range(3)
        ]
        parts = [
            _times(number, text) for number, text in zip(numbers[1:], (moved, f"{moved}^2"), strict=True) if number
        ]
        return f"({' + '.join([str(numbers[0]), *parts])})".replace("+ -", "- ") if parts else str(numbers[0])

    return f"{_by_cell(variables, fixed, lambda cell: quadratic([cell], height))}/{quadratic(own, 1)}"
