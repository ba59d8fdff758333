"""Expectations, probabilities and independence, outcome by outcome."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

from verify.language.tree.chance import event_of, known_in, operands
from verify.language.tree.expressions import Expr
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, never
from verify.refute.evaluation.outcomes import over_outcomes
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.quantity import Scalar
from verify.refute.numbers.scalars import Logical

Read = Callable[[Environment], Value]


class _Row(NamedTuple):
    chance: Scalar
    known: Array  # the values of the variables after the bar
    value: Value


def _rows(at: Interpreter, term: Expr, env: Environment, read: Read) -> list[_Row]:
    """With a chance of 0, and a blank value, where the statement after the bar fails."""
    event, known = event_of(term), known_in(term)

    def row(inner: Environment) -> tuple[Logical, Array, Value]:
        if event is None:
            return True, Array(tuple([at.value(each, inner) for each in known])), read(inner)
        holds = at.value(event, inner)
        return holds, Array(()), at.select(holds, partial(read, inner), partial(at.filled, term.type, env, int))

    return [
        _Row(_where(at, holds, outcome.chance), given, value)
        for outcome, (holds, given, value) in over_outcomes(at, env, row)
    ]


def _where(at: Interpreter, condition: Logical, chance: Scalar) -> Scalar:
    return at.select(condition, lambda: chance, int)


def _mean(at: Interpreter, term: Expr, env: Environment, read: Read, key: str) -> Value:
    """Under the condition that the term has."""
    rows = at.remembered(term, env, key, partial(_rows, at, term, env, read))
    if known := known_in(term):
        here = Array(tuple([at.value(each, env) for each in known]))
        rows = [row._replace(chance=_where(at, at.equal(row.known, here), row.chance)) for row in rows]
    at.fuel.spend(len(rows))
    total = reduce(at.add, [at.counted(values.scale(row.chance, row.value)) for row in rows])
    if not term.args[-1].is_("given"):
        return total
    whole = sum(row.chance for row in rows)
    if event := event_of(term):
        at.require(at.less(0, whole), term, "Pr({0}) > 0", event)
    return values.each(lambda entry: at.counted(scalars.divide(entry, whole)), total)


def _expectation(at: Interpreter, term: Expr, env: Environment) -> Value:
    return _mean(at, term, env, partial(at.value, term.args[0]), "first")


def _covariance(at: Interpreter, term: Expr, env: Environment) -> Value:
    first, second = operands(term)[0], operands(term)[-1]

    def product(inner: Environment) -> Value:
        one = at.value(first, inner)
        return _outer(one, one if first is second else at.value(second, inner))

    one = _mean(at, term, env, partial(at.value, first), "first")
    other = one if first is second else _mean(at, term, env, partial(at.value, second), "second")
    return values.subtract(_mean(at, term, env, product, "product"), _outer(one, other))


def _outer(first: Value, second: Value) -> Value:
    return (
        Array(tuple(values.scale(entry, second) for entry in first.items))
        if isinstance(first, Array)
        else first * second
    )


def _probability(at: Interpreter, term: Expr, env: Environment) -> Value:
    return _mean(at, term, env, lambda inner: _where(at, at.value(term.args[0], inner), 1), "first")


def _surely(at: Interpreter, term: Expr, env: Environment) -> Logical:
    """No short cut: the statement must be defined at every outcome."""
    return at.conjunction([truth for _, truth in over_outcomes(at, env, partial(at.value, term.args[0]))])


def _all_defined(at: Interpreter, term: Expr, env: Environment) -> Logical:
    at.arguments(term, env)
    return True


def _independent(at: Interpreter, term: Expr, env: Environment) -> Logical:
    found = operands(term)

    def parties(inner: Environment) -> Sequence[Value]:
        wholes = [at.value(each, inner) for each in found]
        if term.is_("independent") and len(found) > 1:
            return wholes
        return [Array(members) for members in zip(*(whole.items for whole in wholes), strict=False)]

    rows = _rows(at, term, env, parties)
    count = len(rows[0].value)
    truths = [_is_apart(at, rows, place) for place in range(1, count)]
    truths += [_is_alike(at, rows, place) for place in range(1, count) if term.is_("iid")]
    return at.conjunction(itertools.chain.from_iterable(truths))


def _is_apart(at: Interpreter, rows: Sequence[_Row], place: int) -> Iterator[Logical]:
    """That a party is independent of those before it together. A pair of values that never occurs would leave the
    others with too much probability, so it is enough to look at those that do."""
    sides = [
        [row.known for row in rows],
        [Array((row.known, row.value[place])) for row in rows],
        [Array((row.known, *row.value[:place])) for row in rows],
        [Array((row.known, *row.value[: place + 1])) for row in rows],
    ]
    for given, one, others, joint in zip(*[_masses(at, rows, side, side) for side in sides], strict=True):
        yield at.equal_numbers(joint * given, one * others)


def _is_alike(at: Interpreter, rows: Sequence[_Row], place: int) -> Iterator[Logical]:
    first, other = [[row.value[each] for row in rows] for each in (0, place)]
    return map(at.equal_numbers, _masses(at, rows, first, first), _masses(at, rows, other, first))


def _masses(at: Interpreter, rows: Sequence[_Row], shown: Sequence[Value], asked: Sequence[Value]) -> list[Scalar]:
    """The probability of each value in `asked`, for a variable that has those in `shown` at the rows."""
    at.fuel.spend(2 * len(rows))
    pooled: dict[Value, Scalar] = {}
    for row, value in zip(rows, shown, strict=True):
        pooled[value] = pooled.get(value, 0) + row.chance
    if all(type(entry) in values.EXACT_ON_THEIR_FACE for value in (*pooled, *asked) for entry in values.entries(value)):
        return [pooled.get(value, 0) for value in asked]
    at.fuel.spend(len(pooled) * len(asked))
    return [sum(_where(at, at.equal(value, each), chance) for each, chance in pooled.items()) for value in asked]


def _converges(at: Interpreter, term: Expr, env: Environment) -> Logical:
    """A finite sum does, whatever its terms are."""
    return True


def _has_no_event(term: Expr) -> bool:
    return event_of(term) is None


MODELS = {
    "E": Model(value=_expectation, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Var": Model(value=_covariance, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Cov": Model(value=_covariance, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Pr": Model(value=_probability, is_plainly_defined=_has_no_event, smoothness=jumps),
    "surely": Model(value=_surely, is_plainly_defined=always, smoothness=jumps),
    "independent": Model(value=_independent, is_plainly_defined=always, smoothness=jumps),
    "iid": Model(value=_independent, is_plainly_defined=always, smoothness=jumps),
    "given": Model(value=_all_defined, is_plainly_defined=always, smoothness=jumps),
}
