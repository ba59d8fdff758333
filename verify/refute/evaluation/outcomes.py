"""Random variables at concrete values.

The probability space is a product of independent sources, and each random variable reads some of them. An outcome
starts with nothing settled. It is split where a term reads a source, so a term costs only the outcomes that it can
tell apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from verify.documents.records import record
from verify.language.tree.chance import OUTCOME
from verify.language.tree.expressions import REAL, Expr, Indexed, Symbol, Type
from verify.refute.evaluation import build
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Environment, Planned, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Scalar

if TYPE_CHECKING:
    from verify.refute.evaluation.terms import Terms

SPACE = build.new_symbol("outcomes", REAL)  # a point holds the sources and their probabilities under it
STEPS_FOR_AN_OUTCOME = 3

Axis = tuple[tuple[int, ...], int]  # some sources, and the length at which the sum of their faces wraps round


@record()
class Written:
    """A term of an assumption, with the values of the indices around it."""

    term: Expr
    indices: tuple[tuple[Symbol, Value], ...]

    def at(self, env: Environment) -> Environment:
        for symbol, value in self.indices:
            env = env.bind(symbol, value)
        return env


@record()
class Die:
    """A source with finitely many faces. The space's numbers have all their probabilities but the last at `row`."""

    row: int


@record()
class Lookup:
    """A value from one of the variable's tables. Along each axis, the place is the sum of some sources' faces."""

    table: int
    axes: tuple[Axis, ...]


@record()
class Members:
    """How each member of a family, or entry of a vector, comes about."""

    rules: tuple[Rule, ...]
    low: int


Rule = Lookup | Written | Members


@record(slots=True)
class Deferred:
    """What a definition's random parameter stands for."""

    term: Expr
    environment: Environment


class Outcome:
    """All the outcomes at which some sources show these faces."""

    __slots__ = ("faces", "chance")

    def __init__(self, faces: dict[int, int], chance: Scalar) -> None:
        self.faces = faces
        self.chance = chance

    def face(self, source: int) -> int:
        if source not in self.faces:
            raise _Unsettled(self, source)
        return self.faces[source]


class _Unsettled(Exception):
    def __init__(self, outcome: Outcome, source: int) -> None:
        self.outcome = outcome
        self.source = source


def is_plain(symbol: Symbol) -> bool:
    """Whether an environment holds a value of its type under it."""
    return not symbol.is_random and symbol is not OUTCOME and symbol is not SPACE


def over_outcomes(
    at: Terms, env: Environment, compute: Callable[[Environment], Value]
) -> Iterator[tuple[Outcome, Value]]:
    """What `compute` gives on each part of the space that has a positive probability."""
    waiting = [Outcome({}, 1)]
    while waiting:
        outcome = waiting.pop()
        at.fuel.spend(STEPS_FOR_AN_OUTCOME)
        try:
            found = compute(env.bind(OUTCOME, outcome))
        except _Unsettled as unsettled:
            if unsettled.outcome is not outcome:
                raise
            waiting += reversed(_parts(at, env, outcome, unsettled.source))
        except Undefined as broken:
            broken.outcome = broken.outcome or outcome
            raise
        else:
            yield outcome, found


def _parts(at: Terms, env: Environment, outcome: Outcome, source: int) -> list[Outcome]:
    space = env.root.values[SPACE]
    faces = enumerate(chances(space, space.plan[source]))
    return [
        Outcome(outcome.faces | {source: face}, outcome.chance * chance)
        for face, chance in faces
        if _is_possible(chance)
    ]


def chances(space: Planned, die: Die) -> list[Scalar]:
    given = space.numbers.items[die.row].items
    return [*given, 1 - sum(given)]


def _is_possible(chance: Scalar) -> bool:
    """A probability that the search is solving for is taken to be positive. The judge sees only exact ones."""
    if isinstance(chance, Quantity) and not isinstance(chance, Irrational):
        return True
    if (sign := scalars.sign(chance)) < 0:
        raise Undecided("a probability is negative")
    return sign > 0


def fits(at: Terms, held: Planned, shape: Type, env: Environment) -> bool:
    """Whether the tables hold exact values of the variable's type, or the space holds probabilities."""
    if isinstance(held.plan, Members) and isinstance(shape, Indexed):
        low, high = at.integer(shape.low, env), at.integer(shape.high, env)
        if (held.plan.low, len(held.plan.rules)) != (low, high - low + 1):
            return False
        shape = shape.element
    if not all(at.fits(value, shape, env) for table in held.numbers.items for value in table.items):
        return False
    sources = held.plan if isinstance(held.plan, tuple) else ()
    return all(scalars.sign(chance) >= 0 for die in sources for chance in chances(held, die))


def value_of(at: Terms, symbol: Symbol, env: Environment) -> Value:
    """Of a random variable, at the present outcome. A plain value stands for one that is constant."""
    held = env.values[symbol]
    if not isinstance(held, Planned | Deferred):
        return held
    if isinstance(held, Deferred):
        return at.value(held.term, held.environment.bind(OUTCOME, _present(env)))
    return _by_rule(at, symbol, held, held.plan, env)


def member_of(at: Terms, symbol: Symbol, index: Scalar, env: Environment) -> Value | None:
    """One member alone, which reads fewer sources than the whole. None if it cannot be had alone."""
    held = env.values.get(symbol)
    if type(index) is not int or not isinstance(held, Planned) or not isinstance(held.plan, Members):
        return None
    rules, place = held.plan.rules, index - held.plan.low
    return _by_rule(at, symbol, held, rules[place], env) if 0 <= place < len(rules) else None


def _present(env: Environment) -> Outcome:
    if OUTCOME not in env.values:
        raise Undecided("a random term stands at no outcome")
    return env.values[OUTCOME]


def _by_rule(at: Terms, symbol: Symbol, held: Planned, rule: Rule, env: Environment) -> Value:
    if isinstance(rule, Members):
        at.fuel.spend(len(rule.rules))
        return Array(tuple([_by_rule(at, symbol, held, each, env) for each in rule.rules]), rule.low)
    outcome = _present(env)
    if isinstance(rule, Lookup):
        place = 0
        for sources, length in rule.axes:
            place = place * length + sum(map(outcome.face, sources)) % length
        return held.numbers.items[rule.table].items[place]
    try:  # at the point itself: a derivative moves no random variable with what it is made of
        value = at.value(rule.term, rule.at(env.root).bind(OUTCOME, outcome))
    except Undefined:
        raise Undecided("the formula of a random variable is undefined") from None
    if is_whole(symbol.type) and not is_whole(rule.term.type):
        raise Undecided("a random integer is given by a formula that need not be one")
    return value
