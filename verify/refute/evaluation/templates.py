"""Families of functions, sequences and sets that can be written in the language, with numbers left open."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import cast

from verify.language.syntax.surface import Define
from verify.language.terms.names import Names
from verify.language.tree.applications import arguments_and_value
from verify.language.tree.built_ins import built_in
from verify.language.tree.endless import indices_between, infinity, is_endless
from verify.language.tree.expressions import (
    INTEGER,
    REAL,
    Binder,
    Expr,
    Function,
    Indexed,
    Matrix,
    Op,
    SetOf,
    Symbol,
    Type,
)
from verify.language.tree.nodes import joined
from verify.language.tree.walk import binder_of
from verify.refute.evaluation import build, values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Value
from verify.refute.evaluation.writing import shifted, type_of
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar

MOST_COORDINATES = 50  # each has its own open numbers, in each component

# The body of a function of x, or the condition of a set of x. A number stands for a listed set with so many members.
# Each `c` is an open number of its own. In each component of a function's value, `own` is the coordinate that gives
# the identity map, and `turned` the one that gives a quarter turn.
Template = str | int
Domains = tuple[tuple[Type, Value], ...]  # of each argument: its type, and a value of that shape
_HEADER = "define template(x in Real^n, c, own, turned in Real) ="

_LINEAR = "sum(c*x[i] for i in 1..n)"
_SQUARES = "sum(c*x[i]^2 for i in 1..n)"
_SQUARED_LENGTH = "sum(x[i]^2 for i in 1..n)"
_SQUARED_DISTANCE = "sum((x[i] + c)^2 for i in 1..n)"
_AT_A_POINT = "if (forall i in 1..n: x[i] = c) then c else "

# The simplest first. Examples in a lock name a template by its place.
_FUNCTIONS = (
    f"{_LINEAR} + c",
    f"{_SQUARES} + {_LINEAR} + c",
    f"sum(c*abs(x[i] + c) for i in 1..n) + {_LINEAR} + c",
    f"sum(c*x[i]^3 for i in 1..n) + {_SQUARES} + {_LINEAR} + c",
    "if x[1] > c then c else c",
    f"{_AT_A_POINT} c",
    f"{3 * _AT_A_POINT} c",
    f"c*max({_LINEAR} + c, 0) + c",
    f"sum(c*x[i]^4 for i in 1..n) + {_SQUARES} + c",
    f"c*(x[1]*x[n]) + {_SQUARES} + c",
    f"c*(1/(1 + {_SQUARED_DISTANCE})) + c",
    "c*(x[1]/(1 + abs(x[1]))) + c",
    f"c*min(abs({_LINEAR} + c), 1) + c",
    f"if x[1] > c then {_LINEAR} + c else {_LINEAR} + c",
)
_SETS: Sequence[Template] = (
    0,
    1,
    2,
    f"{_LINEAR} >= c",
    f"{_LINEAR} > c",
    f"{_SQUARED_DISTANCE} <= c",
    f"{_SQUARED_DISTANCE} < c",
    3,
    f"{_LINEAR} = c",
    f"{_LINEAR} != c",
    f"{_SQUARED_DISTANCE} >= c",
    f"{_LINEAR} > c and {_LINEAR} <= c",
)
CONSTANT, ARITHMETIC, GEOMETRIC = "c", "c*own + c", "c*c^own + c"
_SEQUENCES = (
    CONSTANT,
    GEOMETRIC,
    "c*(1/(own + 1)) + c",
    "c*(1/2)^own + c",
    "c*(-1)^own + c",
    ARITHMETIC,
    "if own = 0 then c else if own = 1 then c else c",
    "c*(1/(own + 1)^2)",
    "c*((-1)^own/(own + 1)) + c",
    "c*(1/sqrt(own + 1))",
    "c*c^own + c*c^own",
)
_WHOLE_SEQUENCES = ("0", "1", "if own = 1 then 1 else 0", "own")
# What a teacher would try first. These have no open numbers.
_FAMILIAR_FUNCTIONS = (
    "0",
    "own",
    "-own",
    _SQUARED_LENGTH,
    f"-{_SQUARED_LENGTH}",
    "abs(x[1])",
    "x[1]^3",
    f"{_SQUARED_LENGTH} - 1",
    "abs(x[1]) - 1",
    "if x[1] > 0 then 1 else 0",
    f"1/(1 + {_SQUARED_LENGTH})",
    "min(abs(x[1]), 1)",
    "turned",
    "x[1]*abs(x[1])",
)
# No other function but 0 has an integral over the whole space. On the line, all but the last two have mass 1.
_FALLING_OFF = (
    "if (forall i in 1..n: x[i] > 0 and x[i] < 1) then 1 else 0",
    f"exp(-pi*{_SQUARED_LENGTH})",
    "exp(-2*sum(abs(x[i] - 1) for i in 1..n))",
    "if (forall i in 1..n: x[i] > 0 and x[i] < 1/2) then 2 else 0",
    "if (forall i in 1..n: x[i] > -2 and x[i] < 0) then 1/2 else 0",
    "4*exp(-8*sum(abs(x[i]) for i in 1..n))",
    f"exp(-{_SQUARED_LENGTH})",
    f"x[1]*exp(-{_SQUARED_LENGTH})",
)
_FAMILIAR_SEQUENCES = (
    *_WHOLE_SEQUENCES,
    "(-1)^own",
    "1/(own + 1)",
    "(1/2)^own",
    "-1/(own + 1)",
    "2^own",
    "(-1)^own/(own + 1)",
    "1/sqrt(own + 1)",
    "(-1)^own/sqrt(own + 1)",
    "1/(own + 1)^2",
    "1 + 1/(own + 1)",
    "1 - 1/(own + 1)",
    "sqrt(own)",
    "-own",
)
_FAMILIAR_SETS: Sequence[Template] = (
    0,
    "x[1] >= 0",
    "x[1] > 0",
    "x[1] <= 0",
    "x[1] < 0",
    f"{_SQUARED_LENGTH} <= 1",
    f"{_SQUARED_LENGTH} < 1",
    "true",
)


def families(shape: Type) -> Sequence[Template]:
    """Empty for a number or an array, which needs none."""
    if is_endless(shape):
        return _SEQUENCES
    return _FUNCTIONS if isinstance(shape, Function) else _SETS if isinstance(shape, SetOf) else ()


def familiar(shape: Type) -> Sequence[Template]:
    if is_endless(shape):
        return _FAMILIAR_SEQUENCES
    return _FAMILIAR_FUNCTIONS if isinstance(shape, Function) else _FAMILIAR_SETS if isinstance(shape, SetOf) else ()


def falling_off(shape: Type) -> Sequence[Template]:
    return _FALLING_OFF if isinstance(shape, Function) and not is_endless(shape) else ()


def instance(
    interpreter: Interpreter, shape: Type, env: Environment, template: Template, fill: Callable[[], Scalar]
) -> Value:
    """The function or set of this type from one template, with coefficients from `fill`."""
    if isinstance(shape, SetOf):
        blank = interpreter.filled(shape.element, env, lambda: 0)
        if isinstance(template, int) and template and is_whole(shape.element):
            template = f"{_SQUARED_DISTANCE} <= c"  # a set-builder keeps to its type, whatever its coefficients are
        if isinstance(template, int):
            return Finite(tuple(values.each(lambda _: fill(), blank) for _ in range(template)))
        term, coefficients = _set(template, type_of(blank, shape.element), blank)
    elif isinstance(shape, Function) and isinstance(template, str) and not is_whole(shape.result):
        taken, given = arguments_and_value(shape)
        *arguments, result = (interpreter.filled(part, env, lambda: 0) for part in (*taken, given))
        domains = tuple(zip(map(type_of, arguments, taken), arguments, strict=True))
        term, coefficients = _function(template, domains, type_of(result, given), result)
    elif isinstance(shape, Indexed) and isinstance(template, str) and (low := interpreter.integer(shape.low, env)) >= 0:
        member = interpreter.filled(shape.element, env, lambda: 0)
        template = template if template in _WHOLE_SEQUENCES or not is_whole(shape) else _WHOLE_SEQUENCES[1]
        term, coefficients = _sequence(template, low, type_of(member, shape.element), member)
    else:
        raise Undecided("no template has this type")
    return Closure(term, Environment({coefficient: fill() for coefficient in coefficients}))


@lru_cache(maxsize=512)
def _sequence(template: str, low: int, element: Type, member: Value) -> tuple[Expr, list[Symbol]]:
    function, coefficients = _function(template, ((INTEGER, 0),), element, member, "k")
    shape = Indexed(build.number(low), infinity(build.NOWHERE), element)
    index = build.member_of(binder_of(function).symbol, indices_between(shape.low, shape.high, build.NOWHERE))
    return build.node(built_in("sequence"), shape, function.args[0], binder=index), coefficients


@lru_cache(maxsize=512)
def _function(
    template: str, domains: Domains, image: Type, result: Value, names: str = "xyz"
) -> tuple[Expr, list[Symbol]]:
    writer, components = (
        _Writer(names if len(domains) <= 3 else [f"x{n + 1}" for n in range(len(domains))], domains),
        itertools.count(),
    )

    def component(blank: Value, part: Type) -> Expr:
        if not isinstance(blank, Array):
            return writer.body(template, next(components))
        if not blank.items:
            raise Undecided("no list has these indices")
        element = part.element if isinstance(part, Indexed) else build.vector_type(len(blank.items[0].items))
        members = [component(item, element) for item in blank.items]
        if blank.low == 1 or not isinstance(part, Indexed):
            return build.node(Op.LIST, part, *members)
        return shifted(build.node(Op.LIST, type_of(Array(blank.items), part), *members), blank.low, part)

    term = component(result, image)
    for variable in reversed(writer.variables):
        term = build.node(
            Op.FUN, Function(variable.type, term.type if term.op is Op.FUN else image), term, binder=Binder(variable)
        )
        term = replace(term, continued=variable is not writer.variables[0])
    return term, writer.coefficients


@lru_cache(maxsize=512)
def _set(template: str, element: Type, blank: Value) -> tuple[Expr, list[Symbol]]:
    writer = _Writer("z", ((element, blank),))
    condition = writer.body(template)
    return build.node(Op.SUCH_THAT, SetOf(element), condition, binder=Binder(writer.variables[0])), writer.coefficients


class _Writer:
    """Writes templates out in the coordinates of variables of any shapes, laid end to end."""

    def __init__(self, names: Sequence[str], domains: Domains) -> None:
        self.variables: list[Symbol] = []
        self.coordinates: list[Expr] = []
        for name, (shape, blank) in zip(names, domains, strict=False):
            self.variables.append(build.new_symbol(name, type_of(blank, shape)))
            self.coordinates += _coordinates(build.use(self.variables[-1]), blank)
        self.coefficients: list[Symbol] = []
        if not 0 < len(self.coordinates) <= MOST_COORDINATES:
            raise Undecided("no function or set of this size is tried")

    def body(self, template: str, component: int = 0) -> Expr:
        x = self.coordinates
        turned = dict(enumerate([*map(build.negated, x[1:2]), x[0]])).get(component, build.number(0))
        return self._written(_parsed(template), {"own": x[component % len(x)], "turned": turned, "n": x[-1]})

    def _written(self, term: Expr, named: dict[str, Expr]) -> Expr:
        """In `named`, an index stands for the coordinate that it picks."""
        if term.symbol is not None and term.symbol.name == "c":
            self.coefficients.append(build.new_symbol("c", REAL))
            return build.use(self.coefficients[-1])
        if term.symbol is not None:
            return named[term.symbol.name]
        if term.op is Op.INDEX:
            return self.coordinates[0] if term.args[1].number else self._written(term.args[1], named)
        if term.binder is None:
            parts = [self._written(part, named) for part in term.args]
        else:
            parts = [self._written(term.args[0], named | {"i": coordinate}) for coordinate in self.coordinates]
        if term.op is Op.FORALL:
            return joined(Op.AND, parts, term.span)
        if term.binder is not None or term.op is Op.ADD:
            return build.total(each for part in parts for each in (part.args if part.op is Op.ADD else [part]))
        return replace(term, args=tuple(parts))


@cache
def _parsed(template: str) -> Expr:
    from verify.language.statements.toplevel import elaborate_definition  # a worker seldom needs the parser
    from verify.language.syntax.files import parse_text

    (define,) = parse_text(f"{_HEADER} {template}", build.NOWHERE.file).items
    return elaborate_definition(cast(Define, define), Names()).body


def _coordinates(term: Expr, blank: Value) -> Iterator[Expr]:
    if isinstance(term.type, Matrix):
        for row, items in enumerate(blank.items, 1):
            for column, _ in enumerate(items.items, 1):
                yield build.node(Op.INDEX, REAL, term, build.number(row), build.number(column))
    elif isinstance(term.type, Indexed):
        for index, item in enumerate(blank.items, blank.low):
            yield from _coordinates(build.node(Op.INDEX, term.type.element, term, build.number(index)), item)
    else:
        yield term
