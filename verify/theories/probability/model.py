"""Expectations, probabilities and independence, outcome by outcome."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import NamedTuple

from verify.language.tree.chance import OUTCOME, event_of, known_in, operands
from verify.language.tree.expressions import Expr, Type
from verify.refute.evaluation import values
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.models import Model, always, jumps, never
from verify.refute.evaluation.outcomes import Outcome, Read, draws_in, over_outcomes, present, through_draws
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import TO_CONVERGE, Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_nought
from verify.refute.numbers.scalars import Logical
from verify.theories.distributions.values.affine import (
    Affine,
    as_affine,
    constant_of,
    covariance,
    pattern,
    slopes_of,
    told_by,
)
from verify.theories.distributions.values.areas import Diverges
from verify.theories.distributions.values.drawn import averaged, averaged_given, expected, monomial
from verify.theories.distributions.values.named import Body, Named, NormalVector


class _Row(NamedTuple):
    chance: Scalar
    known: Array  # the numbers in the variables after the bar, as forms in the draws
    value: Value


def _known(at: Interpreter, term: Expr, env: Environment) -> Array:
    def read(inner: Environment) -> Array:
        return Array(tuple([entry for each in known_in(term) for entry in values.entries(at.value(each, inner))]))

    if not known_in(term):
        return Array(())
    if present(env).draws:
        env = env.bind(OUTCOME, Outcome(present(env).faces, 1, {}))
    return as_affine(at, env, read)


def _rows(at: Interpreter, term: Expr, env: Environment, read: Read) -> list[_Row]:
    found = over_outcomes(at, env, lambda inner: (_known(at, term, inner), read(inner)))
    return [_Row(outcome.chance, *row) for outcome, row in found]


def _drawn_forms(at: Interpreter, rows: Sequence[_Row]) -> Sequence[Scalar]:
    """What the known variables say of the draws. All that they tell of the faces must be in their other numbers."""
    if not any(isinstance(form, Affine) for row in rows for form in row.known.items):
        return ()
    at.fuel.spend(len(rows) ** 2)
    for one, other in itertools.combinations([row.known for row in rows], 2):
        is_alike = all(slopes_of(a) == slopes_of(b) for a, b in values.paired(one, other))
        is_apart = at.equal(_undrawn(one), _undrawn(other)) is False
        if not (is_alike and (is_apart or [*map(constant_of, one.items)] == [*map(constant_of, other.items)])):
            raise Undecided("a condition mixes what is drawn with what is not known")
    return rows[0].known.items


def _undrawn(known: Array) -> Array:
    return Array(tuple([0 if isinstance(form, Affine) else form for form in known.items]))


def _where(at: Interpreter, condition: Logical, chance: Scalar) -> Scalar:
    return at.select(condition, lambda: chance, int)


def _means(at: Interpreter, term: Expr, env: Environment, key: str, forms: Sequence[Scalar] = ()) -> list[_Row]:
    """For each row: the probability there of the statement after the bar, and the mean of the value where it holds."""
    event, (read, shape) = event_of(term), _reads(at, term)[key]

    def weighted(inner: Environment) -> Array:
        holds = at.value(event, inner) if event else True
        value = at.select(holds, partial(read, inner), partial(at.filled, shape, env, int))
        return Array((_where(at, holds, 1), value))

    def row(inner: Environment) -> Array:
        if event:
            return averaged(at, inner, weighted)
        return Array((1, averaged_given(at, forms, present(env), inner, read) if forms else averaged(at, inner, read)))

    try:
        return _rows(at, term, env, row)
    except Diverges:
        raise Undefined(term, TO_CONVERGE) from None


def _mean(at: Interpreter, term: Expr, env: Environment, key: str) -> Value:
    """Under the condition that the term has."""
    rows = at.remembered(term, env, key, partial(_means, at, term, env, key))
    if known_in(term):
        if forms := at.remembered(term, env, "forms", partial(_drawn_forms, at, rows)):
            rows = _means(at, term, env, key, forms)
        here = _undrawn(_known(at, term, env))
        rows = [row._replace(chance=_where(at, at.equal(_undrawn(row.known), here), row.chance)) for row in rows]
    at.fuel.spend(len(rows))
    total = reduce(at.add, [at.counted(values.scale(row.chance, row.value.items[1])) for row in rows])
    if not term.args[-1].is_("given"):
        return total
    whole = sum(row.chance * row.value.items[0] for row in rows)
    if event := event_of(term):
        at.require(at.less(0, whole), term, "Pr({0}) > 0", event)
    return values.each(lambda entry: at.counted(scalars.divide(entry, whole)), total)


def _reads(at: Interpreter, term: Expr) -> dict[str, tuple[Read, Type]]:
    """What the term takes the means of, with their shapes."""
    first, second = operands(term)[0], operands(term)[-1]

    def product(inner: Environment) -> Value:
        one = at.value(first, inner)
        return _outer(one, one if first is second else at.value(second, inner))

    if term.is_("Pr"):
        return {"first": (lambda inner: _where(at, at.value(first, inner), 1), term.type)}
    reads: dict[str, tuple[Read, Type]] = {"first": (partial(at.value, first), first.type)}
    if first is not second:
        reads["second"] = partial(at.value, second), second.type
    return reads if term.is_("E") else reads | {"product": (product, term.type)}


def _moment(at: Interpreter, term: Expr, env: Environment) -> Value:
    means = [_mean(at, term, env, key) for key in _reads(at, term)]
    return means[0] if len(means) == 1 else values.subtract(means[-1], _outer(means[0], means[-2]))


def _outer(first: Value, second: Value) -> Value:
    return (
        Array(tuple(values.scale(entry, second) for entry in first.items))
        if isinstance(first, Array)
        else first * second
    )


def _probability(at: Interpreter, term: Expr, env: Environment) -> Value:
    """z3 is told of a draw only whether it makes a probability 0, 1 or neither."""
    if isinstance(at, Evaluator) or term.args[-1].is_("given"):
        return _moment(at, term, env)

    def roughly(_: int, named: Named, body: Body) -> Scalar:
        never_, always_ = [_almost(at, named, lambda x, end=end: at.equal_numbers(body(x), end)) for end in (0, 1)]  # type: ignore[misc]
        return at.select(never_, int, lambda: at.select(always_, lambda: 1, at.some_chance))

    [(read, _)] = _reads(at, term).values()
    parts = over_outcomes(at, env, lambda inner: through_draws(at, inner, read, roughly))
    return sum(outcome.chance * chance for outcome, chance in parts)


def _surely(at: Interpreter, term: Expr, env: Environment) -> Logical:
    """No short cut: the statement must be defined at every outcome."""

    def holds(inner: Environment) -> Logical:
        return through_draws(at, inner, partial(at.value, term.args[0]), lambda _, *draw: _almost(at, *draw))

    return at.conjunction([truth for _, truth in over_outcomes(at, env, holds)])


def _almost(at: Interpreter, named: Named, holds: Callable[[Value], Logical]) -> Logical:
    """Whether a statement holds for almost all values that are drawn."""
    if not isinstance(at, Evaluator):
        if named.is_whole or isinstance(named, NormalVector):
            raise Undecided("z3 is told only of a number that is drawn from an interval")
        return at.almost_everywhere(named.low, named.high, holds)
    truths: list[Logical] = []

    def note(value: Value) -> int:
        truths.append(holds(value))
        return 0

    named.mean(note)  # which goes through each stretch of values that has a positive probability
    return all(truths)


def _all_defined(at: Interpreter, term: Expr, env: Environment) -> Logical:
    at.arguments(term, env)
    return True


def _parties(term: Expr, wholes: Sequence[Value]) -> Sequence[Value]:
    if term.is_("independent") and len(wholes) > 1:
        return wholes
    return [Array(members) for members in zip(*(whole.items for whole in wholes), strict=False)]


def _independent(at: Interpreter, term: Expr, env: Environment) -> Logical:
    found = operands(term)

    def parties(inner: Environment) -> Sequence[Value]:
        return _parties(term, [at.value(each, inner) for each in found])

    if not draws_in(at, env):
        return _factorises(at, term, _rows(at, term, env, parties))
    for each in (*found, *known_in(term)):
        at.require_surely(each, env)
    with suppress(Undecided):
        rows = _rows(at, term, env, lambda inner: as_affine(at, inner, parties))
        if not any(slopes_of(form) for row in rows for form in values.entries(Array((row.known, *row.value)))):
            return _factorises(at, term, rows)
        if _is_apart_in_its_draws(at, term, rows):
            return True
    if not known_in(term) and _moments_differ(at, term, env, parties):
        return False
    raise Undecided("what is drawn may or may not be independent")


def _factorises(at: Interpreter, term: Expr, rows: Sequence[_Row]) -> Logical:
    count = len(rows[0].value)
    truths = [_is_apart(at, rows, place) for place in range(1, count)]
    truths += [_is_alike(at, rows, place) for place in range(1, count) if term.is_("iid")]
    return at.conjunction(itertools.chain.from_iterable(truths))


def _is_apart_in_its_draws(at: Interpreter, term: Expr, rows: Sequence[_Row]) -> bool:
    """Enough for independence: at given faces the parties are independent, and so are the patterns that they have."""
    if (told := told_by(_drawn_forms(at, rows))) is None:
        return False
    for row in rows:
        for parties in itertools.combinations(row.value, 2):
            for first, second in itertools.product(*map(values.entries, parties)):
                at.fuel.spend()
                if (shared := covariance(first, second, told)) is None or not is_nought(shared):
                    return False
    labels: dict[object, int] = {}

    def label(party: Value) -> int:
        return labels.setdefault(pattern(values.entries(party), told), len(labels))

    labelled = [_Row(row.chance, _undrawn(row.known), [*map(label, row.value)]) for row in rows]
    return _factorises(at, term, labelled) is True


def _moments_differ(at: Interpreter, term: Expr, env: Environment, parties: Read) -> bool:
    """Whether the numbers of two parties, or their squares, are correlated, or have unlike means in an iid family."""

    def mean(*places: int) -> Scalar:
        return expected(at, env, lambda inner: monomial(places, Array(tuple(parties(inner)))))

    found = [at.filled(each.type, env, int) for each in operands(term)]
    counts = [len(list(values.entries(party))) for party in _parties(term, found)]
    starts = [0, *itertools.accumulate(counts)]
    numbers = [range(*ends) for ends in itertools.pairwise(starts)]
    for times, other_times in ((1, 1), (2, 1), (1, 2), (2, 2)):
        for one, other in itertools.combinations(numbers, 2):
            for first, second in itertools.product(one, other):
                with suppress(Undecided, Diverges):
                    left, right = mean(*[first] * times), mean(*[second] * other_times)
                    is_a_copy = term.is_("iid") and times == other_times and first - one[0] == second - other[0]
                    if (is_a_copy and scalars.sign(left - right)) or scalars.sign(
                        mean(*[first] * times, *[second] * other_times) - left * right
                    ):
                        return True
    return False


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
    """A finite sum does, whatever its terms are. Any other need that is broken makes the term undefined anyway."""
    for key in _reads(at, term) if draws_in(at, env) else ():
        try:
            at.remembered(term, env, key, partial(_means, at, term, env, key))
        except Undefined as broken:
            return broken.term is not term
    return True


def _has_no_event(term: Expr) -> bool:
    return event_of(term) is None


MODELS = {
    "E": Model(value=_moment, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Var": Model(value=_moment, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Cov": Model(value=_moment, is_plainly_defined=never, smoothness=jumps, converges=_converges),
    "Pr": Model(value=_probability, is_plainly_defined=_has_no_event, smoothness=jumps),
    "surely": Model(value=_surely, is_plainly_defined=always, smoothness=jumps),
    "independent": Model(value=_independent, is_plainly_defined=always, smoothness=jumps),
    "iid": Model(value=_independent, is_plainly_defined=always, smoothness=jumps),
    "given": Model(value=_all_defined, is_plainly_defined=always, smoothness=jumps),
}
