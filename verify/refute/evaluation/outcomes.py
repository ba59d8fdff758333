"""Random variables at concrete values.

The probability space is a product of independent sources, and each random variable reads some of them. An outcome
starts with nothing settled. It is split where a term reads a source, so a term costs only the outcomes that it can
tell apart. A source with infinitely many values is a draw. The faces of the others are always settled first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from verify.documents.records import record
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import OUTCOME
from verify.language.tree.expressions import REAL, Expr, Indexed, Symbol, Type
from verify.refute.evaluation import build
from verify.refute.evaluation.models import model_of
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Environment, Planned, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.jets import standard_part
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar

SPACE = build.new_symbol("outcomes", REAL)  # a point holds the sources and their probabilities under it
STEPS_FOR_AN_OUTCOME = 3

Axis = tuple[tuple[int, ...], int]  # some sources, and the length at which the sum of their faces wraps round
Read = Callable[[Environment], Value]
Terms = Any  # the evaluator, which is built on this module
Named = Any  # a distribution at concrete parameters, as its theory's model gives it


@record()
class Written:
    """A term of an assumption, with the values of the indices around it."""

    term: Expr
    indices: tuple[tuple[Symbol, Value], ...]
    sources: tuple[tuple[Symbol, int], ...] = ()  # the symbols in it that stand for the value of a named source

    def at(self, env: Environment) -> Environment:
        for symbol, value in self.indices:
            env = env.bind(symbol, value)
        return env


@record()
class Die:
    """A source with finitely many faces. The space's numbers have all their probabilities but the last at `row`."""

    row: int


Source = Die | Written  # the second names a distribution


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
    """All the outcomes at which some sources show these faces, and some draws these values."""

    __slots__ = ("faces", "chance", "draws")

    def __init__(self, faces: dict[int, int], chance: Scalar, draws: dict[int, Value]) -> None:
        self.faces = faces
        self.chance = chance  # of the faces
        self.draws = draws

    def face(self, source: int) -> int:
        if source not in self.faces:
            raise _Unsettled(self, source)
        return self.faces[source]

    def draw(self, source: int) -> Value:
        if source not in self.draws:
            raise _Undrawn(self, source)
        return self.draws[source]


class _Unsettled(Exception):
    def __init__(self, outcome: Outcome, source: int) -> None:
        self.outcome = outcome
        self.source = source


class _Undrawn(_Unsettled):
    pass


def is_plain(symbol: Symbol) -> bool:
    """Whether an environment holds a value of its type under it."""
    return not symbol.is_random and symbol is not OUTCOME and symbol is not SPACE


def over_outcomes(
    at: Terms, env: Environment, compute: Read, within: Outcome | None = None
) -> Iterator[tuple[Outcome, Value]]:
    """What `compute` gives on each part of the space that has a positive probability. It must see to the draws."""
    waiting = [within or Outcome({}, 1, {})]
    while waiting:
        outcome = waiting.pop()
        at.fuel.spend(STEPS_FOR_AN_OUTCOME)
        try:
            found = compute(env.bind(OUTCOME, outcome))
        except _Unsettled as unsettled:
            if unsettled.outcome.faces is not outcome.faces:
                raise
            if isinstance(unsettled, _Undrawn):
                raise Undecided("a term has infinitely many values") from None
            waiting += reversed(_parts(at, env, outcome, unsettled.source))
        except Undefined as broken:
            broken.outcome = broken.outcome or outcome
            raise
        else:
            yield outcome, found


def through_draws(
    at: Terms, env: Environment, compute: Read, through: Callable[[int, Named, Callable[[Value], Value]], Value]
) -> Value:
    """For each open draw that `compute` reads, `through` is given its distribution and a function of its value."""
    outcome = present(env)
    try:
        return compute(env)
    except _Undrawn as undrawn:
        if undrawn.outcome is not outcome:
            raise
        source = undrawn.source
    except Undefined as broken:
        broken.outcome = broken.outcome or outcome
        raise

    def drawn(value: Value) -> Value:
        inner = env.bind(OUTCOME, Outcome(outcome.faces, outcome.chance, outcome.draws | {source: value}))
        return through_draws(at, inner, compute, through)

    return through(source, named_source(at, env, source), drawn)


def distribution_of(at: Terms, term: Expr, env: Environment) -> Named:
    if not isinstance(term.op, Operator) or (named := model_of(term.op).distribution) is None:
        raise TypeError("a source names no distribution")
    return named(at, term, env)


def named_source(at: Terms, env: Environment, source: int) -> Named:
    """At the point itself, as the formula of a random variable is."""
    root, key = env.root, (SPACE, source, at)
    if key not in root.lets:
        written = root.values[SPACE].plan[source]
        try:
            root.lets[key] = distribution_of(at, written.term, written.at(root))
        except Undefined:
            raise Undecided("the parameters of a source are not allowed") from None
    return root.lets[key]


def draws_in(at: Terms, env: Environment) -> list[int]:
    sources = enumerate(env.root.values[SPACE].plan if SPACE in env.root.values else ())
    return [place for place, each in sources if isinstance(each, Written) and _masses(at, env, place) is None]


def _masses(at: Terms, env: Environment, source: int) -> list[tuple[int, Scalar]] | None:
    root, key = env.root, (SPACE, source, at, "masses")
    if key not in root.lets:
        root.lets[key] = named_source(at, env, source).masses()
    return root.lets[key]


def _value_of_source(at: Terms, env: Environment, source: int) -> Value:
    masses = _masses(at, env, source)
    return present(env).draw(source) if masses is None else masses[present(env).face(source)][0]


def _parts(at: Terms, env: Environment, outcome: Outcome, source: int) -> list[Outcome]:
    space = env.root.values[SPACE]
    if isinstance(die := space.plan[source], Die):
        masses = chances(space, die)
    else:
        masses = [mass for _, mass in _masses(at, env, source) or ()]
    if not masses:
        raise Undecided("a source has no faces")
    return [
        Outcome(outcome.faces | {source: face}, outcome.chance * chance, outcome.draws)
        for face, chance in enumerate(masses)
        if _is_possible(chance)
    ]


def chances(space: Planned, die: Die) -> list[Scalar]:
    given = space.numbers.items[die.row].items
    return [*given, 1 - sum(given)]


def _is_possible(chance: Scalar) -> bool:
    """A probability that z3 is solving for is taken to be positive. The judge sees only exact ones."""
    try:
        sign = scalars.sign(standard_part(chance))
    except Undecided:
        if isinstance(chance, Irrational):
            raise
        return True
    if sign < 0:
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
    dice = [each for each in held.plan if isinstance(each, Die)] if isinstance(held.plan, tuple) else []
    return all(scalars.sign(chance) >= 0 for die in dice for chance in chances(held, die))


def value_of(at: Terms, symbol: Symbol, env: Environment) -> Value:
    """Of a random variable, at the present outcome. A plain value stands for one that is constant."""
    held = env.values[symbol]
    if not isinstance(held, Planned | Deferred):
        return held
    if isinstance(held, Deferred):
        return at.value(held.term, held.environment.bind(OUTCOME, present(env)))
    return _by_rule(at, symbol, held, held.plan, env)


def member_of(at: Terms, symbol: Symbol, index: Scalar, env: Environment) -> Value | None:
    """One member alone, which reads fewer sources than the whole. None if it cannot be had alone."""
    held = env.values.get(symbol)
    if type(index) is not int or not isinstance(held, Planned) or not isinstance(held.plan, Members):
        return None
    rules, place = held.plan.rules, index - held.plan.low
    return _by_rule(at, symbol, held, rules[place], env) if 0 <= place < len(rules) else None


def present(env: Environment) -> Outcome:
    if OUTCOME not in env.values:
        raise Undecided("a random term stands at no outcome")
    return env.values[OUTCOME]


def _by_rule(at: Terms, symbol: Symbol, held: Planned, rule: Rule, env: Environment) -> Value:
    if isinstance(rule, Members):
        at.fuel.spend(len(rule.rules))
        return Array(tuple([_by_rule(at, symbol, held, each, env) for each in rule.rules]), rule.low)
    outcome = present(env)
    if isinstance(rule, Lookup):
        place = 0
        for sources, length in rule.axes:
            place = place * length + sum(map(outcome.face, sources)) % length
        return held.numbers.items[rule.table].items[place]
    inner = rule.at(env.root)  # at the point itself: a derivative moves no random variable with what it is made of
    for name, source in rule.sources:
        inner = inner.bind(name, _value_of_source(at, env, source))
    try:
        value = at.value(rule.term, inner.bind(OUTCOME, outcome))
    except Undefined:
        raise Undecided("the formula of a random variable is undefined") from None
    if is_whole(symbol.type) and not is_whole(rule.term.type):
        raise Undecided("a random integer is given by a formula that need not be one")
    return value
