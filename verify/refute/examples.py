"""Values that meet a claim's assumptions, as plain data: confirming them is quicker than finding them again."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from typing import Any

from verify.language.tree.expressions import Binder, Density, Type
from verify.language.tree.printing import show
from verify.refute.evaluation import densities, templates, values
from verify.refute.evaluation.values import Closure, Environment, Finite, Point, Value
from verify.refute.numbers.limits import CANNOT_TELL, Undecided, Undefined
from verify.refute.numbers.quantity import is_rational, tidy
from verify.refute.searching.judge import Judge
from verify.refute.searching.tables import is_tabled

# For each binder: which template its function or set is from, and its numbers as pairs of integers.
Example = list[list[Any]]


def written(judge: Judge, point: Point) -> Example:
    """Empty if a value cannot be written so."""
    with suppress(*CANNOT_TELL, Undefined):
        example: Example = []
        for symbol in (binder.symbol for binder in _in_order(judge)):
            numbers = list(values.entries(point[symbol]))
            if not all(map(is_rational, numbers)):
                return []
            template = _template_of(judge, point[symbol], symbol.type, Environment(point))
            example.append([template, [[number.numerator, number.denominator] for number in numbers]])
        return example
    return []


def is_met_by(judge: Judge, example: Any) -> bool:
    """`example` is not trusted."""
    with suppress(*CANNOT_TELL, Undefined, TypeError, ValueError, LookupError, ZeroDivisionError):
        env = Environment({})
        for binder, (template, numbers) in zip(_in_order(judge), example, strict=True):
            symbol = binder.symbol
            blank = _blank_table(judge, binder, env) if is_tabled(binder) else _blank(judge, template, symbol.type, env)
            pairs = zip(numbers, values.entries(blank), strict=True)
            env.values[symbol] = values.refill(blank, iter([tidy(Fraction(a, b)) for (a, b), _ in pairs]))
        judge.allow_solver()
        return judge.accepts(env.values)
    return False


def _in_order(judge: Judge) -> list[Binder]:
    """The other values say how the tables of the random variables are laid out."""
    return sorted(judge.problem.binders.values(), key=is_tabled)


def _blank_table(judge: Judge, binder: Binder, env: Environment) -> Value:
    def table(cell: Binder, length: int) -> list[Value]:
        return [_blank(judge, 0, cell.symbol.type, env)] * length

    return judge.tables.filled(binder, env, table, lambda faces: [0] * (faces - 1))


def _templates(shape: Type) -> list[templates.Template]:
    return [*templates.familiar(shape), *templates.families(shape), *templates.falling_off(shape)]


def _blank(judge: Judge, template: int, shape: Type, env: Environment) -> Value:
    if isinstance(shape, Density):
        return densities.simplest(judge.plain, shape, env)
    if listed := _templates(shape):
        return templates.instance(judge.plain, shape, env, listed[template], lambda: 0)
    return judge.plain.filled(shape, env, lambda: 0)


def _template_of(judge: Judge, value: Value, shape: Type, env: Environment) -> int:
    if not isinstance(value, Closure | Finite):
        return 0
    for template in range(len(_templates(shape))):
        if _form(_blank(judge, template, shape, env)) == _form(value):
            return template
    raise Undecided("the value is from no template")


def _form(value: Closure | Finite) -> str | int:
    return show(value.term) if isinstance(value, Closure) else len(value.members)
