"""The random variables of a counterexample, as a table of outcomes."""

from __future__ import annotations

from collections.abc import Mapping

from verify.fuel import ENDLESS, Fuel
from verify.language.tree.expressions import REAL, Symbol
from verify.refute.evaluation import build, writing
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.outcomes import over_outcomes
from verify.refute.evaluation.values import Environment, Point, Value
from verify.refute.numbers.quantity import Scalar


def table_of_outcomes(names: Mapping[Symbol, str], point: Point) -> list[dict[str, object]]:
    """Outcomes at which all the variables agree are one row."""
    evaluator = Evaluator(Fuel(ENDLESS), strict=False)
    rows: dict[tuple[Value, ...], Scalar] = {}

    def row(env: Environment) -> tuple[Value, ...]:
        return tuple(evaluator.value(build.use(symbol), env) for symbol in names)

    for outcome, found in over_outcomes(evaluator, Environment(point), row):
        rows[found] = rows.get(found, 0) + outcome.chance
    return [
        {"probability": writing.text(chance, REAL)}
        | {
            name: writing.nested_text(value, symbol.type)
            for (symbol, name), value in zip(names.items(), found, strict=True)
        }
        for found, chance in rows.items()
    ]
