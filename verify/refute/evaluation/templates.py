"""Families of functions and sets that can be written in the language, with numbers left open."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce

from verify.language.tree.built_ins import Operator, built_in
from verify.language.tree.expressions import REAL, Binder, Expr, Function, Indexed, Matrix, Op, SetOf, Symbol, Type
from verify.refute.evaluation import build, values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Value
from verify.refute.evaluation.writing import type_of
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Scalar

MOST_COORDINATES = 50


class _Shape:
    """The variable of a template, and the coefficients that it has used so far."""

    def __init__(self, name: str, shape: Type, blank: Value) -> None:
        self.variable = build.new_symbol(name, type_of(blank, shape))
        self.coordinates = list(_coordinates(build.use(self.variable), blank))
        self.coefficients: list[Symbol] = []
        self.component = 0  # of a function's value, which is being written
        if not 0 < len(self.coordinates) <= MOST_COORDINATES:
            raise Undecided("no function or set of this size is tried")

    def coefficient(self) -> Expr:
        self.coefficients.append(build.new_symbol("c", REAL))
        return build.use(self.coefficients[-1])

    def combination(self, *terms: Expr) -> Expr:
        return build.total([*(build.product(self.coefficient(), term) for term in terms), self.coefficient()])

    def affine(self) -> Expr:
        return self.combination(*self.coordinates)

    def powers(self, exponent: int) -> list[Expr]:
        return [build.raised(coordinate, exponent) for coordinate in self.coordinates]

    def shifted(self) -> list[Expr]:
        return [build.total([coordinate, self.coefficient()]) for coordinate in self.coordinates]

    def compared(self, op: Op, term: Expr) -> Expr:
        return build.statement(op, term, self.coefficient())

    def at_a_point(self) -> Expr:
        tests = [self.compared(Op.EQUAL, coordinate) for coordinate in self.coordinates]
        return tests[0] if len(tests) == 1 else build.statement(Op.AND, *tests)

    def cases(self, *conditions: Expr) -> Expr:
        def branch(otherwise: Expr, condition: Expr) -> Expr:
            return build.node(Op.IF, REAL, condition, self.coefficient(), otherwise)

        return reduce(branch, conditions, self.coefficient())

    def linear(self) -> Expr:
        return build.total(build.product(self.coefficient(), coordinate) for coordinate in self.coordinates)

    def squared_length(self) -> Expr:
        return build.total(self.powers(2))

    def first_against(self, op: Op, bound: int) -> Expr:
        return build.statement(op, self.first, build.number(bound))

    @property
    def first(self) -> Expr:
        return self.coordinates[0]

    @property
    def own(self) -> Expr:
        """The coordinate that makes the identity map."""
        return self.coordinates[self.component % len(self.coordinates)]

    def turned(self) -> Expr:
        """A quarter turn in the plane of the first two coordinates."""
        images = [build.negated(coordinate) for coordinate in self.coordinates[1:2]] + [self.first]
        return images[self.component] if self.component < len(images) else build.number(0)

    def squared_distance(self) -> Expr:
        return build.total(build.raised(shifted, 2) for shifted in self.shifted())


# Gives the body of a function, or the condition of a set. A number stands for a listed set with so many members.
Template = Callable[[_Shape], Expr] | int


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


def _of(op: Op | Operator, *args: Expr) -> Expr:
    return build.node(op, REAL, *args)


def _one_plus(term: Expr) -> Expr:
    return build.total([build.number(1), term])


def _less_one(term: Expr) -> Expr:
    return build.total([term, build.number(-1)])


# The simplest first.
_FUNCTIONS: Sequence[Template] = (
    lambda x: x.affine(),
    lambda x: x.combination(*x.powers(2), *x.coordinates),
    lambda x: x.combination(*(_of(built_in("abs"), shifted) for shifted in x.shifted()), *x.coordinates),
    lambda x: x.combination(*x.powers(3), *x.powers(2), *x.coordinates),
    lambda x: x.cases(x.compared(Op.GREATER, x.first)),
    lambda x: x.cases(x.at_a_point()),
    lambda x: x.cases(x.at_a_point(), x.at_a_point(), x.at_a_point()),
    lambda x: x.combination(_of(built_in("max"), x.affine(), build.number(0))),
    lambda x: x.combination(*x.powers(4), *x.powers(2)),
    lambda x: x.combination(build.product(x.first, x.coordinates[-1]), *x.powers(2)),
    lambda x: x.combination(build.quotient(build.number(1), _one_plus(x.squared_distance()))),
    lambda x: x.combination(build.quotient(x.first, _one_plus(_of(built_in("abs"), x.first)))),
    lambda x: x.combination(_of(built_in("min"), _of(built_in("abs"), x.affine()), build.number(1))),
    lambda x: x.combination(_of(built_in("exp"), x.linear())),
    lambda x: _of(Op.IF, x.compared(Op.GREATER, x.first), x.affine(), x.affine()),
    lambda x: x.cases(*(x.at_a_point() for _ in range(6))),
)
_SETS: Sequence[Template] = (
    0,
    1,
    2,
    lambda z: z.compared(Op.NOT_LESS, z.linear()),
    lambda z: z.compared(Op.GREATER, z.linear()),
    lambda z: z.compared(Op.AT_MOST, z.squared_distance()),
    lambda z: z.compared(Op.LESS, z.squared_distance()),
    3,
    lambda z: z.compared(Op.EQUAL, z.linear()),
    lambda z: z.compared(Op.UNEQUAL, z.linear()),
    lambda z: z.compared(Op.NOT_LESS, z.squared_distance()),
    lambda z: build.statement(Op.AND, z.compared(Op.GREATER, z.linear()), z.compared(Op.AT_MOST, z.linear())),
    4,
)
# What a teacher would try first. These have no open numbers.
_FAMILIAR_FUNCTIONS: Sequence[Template] = (
    lambda x: build.number(0),
    lambda x: x.own,
    lambda x: build.negated(x.own),
    lambda x: x.squared_length(),
    lambda x: build.negated(x.squared_length()),
    lambda x: _of(built_in("abs"), x.first),
    lambda x: build.raised(x.first, 3),
    lambda x: _less_one(x.squared_length()),
    lambda x: _less_one(_of(built_in("abs"), x.first)),
    lambda x: _of(Op.IF, x.first_against(Op.GREATER, 0), build.number(1), build.number(0)),
    lambda x: build.quotient(build.number(1), _one_plus(x.squared_length())),
    lambda x: _of(built_in("min"), _of(built_in("abs"), x.first), build.number(1)),
    lambda x: x.turned(),
)
_FAMILIAR_SETS: Sequence[Template] = (
    0,
    lambda z: z.first_against(Op.NOT_LESS, 0),
    lambda z: z.first_against(Op.GREATER, 0),
    lambda z: z.first_against(Op.AT_MOST, 0),
    lambda z: z.first_against(Op.LESS, 0),
    lambda z: build.statement(Op.AT_MOST, z.squared_length(), build.number(1)),
    lambda z: build.statement(Op.LESS, z.squared_length(), build.number(1)),
    lambda z: build.statement(Op.TRUE),
)


def families(shape: Type) -> Sequence[Template]:
    """Empty for a number or an array, which needs none."""
    return _FUNCTIONS if isinstance(shape, Function) else _SETS if isinstance(shape, SetOf) else ()


def familiar(shape: Type) -> Sequence[Template]:
    return _FAMILIAR_FUNCTIONS if isinstance(shape, Function) else _FAMILIAR_SETS if isinstance(shape, SetOf) else ()


def instance(
    interpreter: Interpreter, shape: Type, env: Environment, template: Template, fill: Callable[[], Scalar]
) -> Value:
    """The function or set of this type from one template, with coefficients from `fill`."""
    if isinstance(shape, SetOf):
        blank = interpreter.filled(shape.element, env, lambda: 0)
        if isinstance(template, int) and template and is_whole(shape.element):
            template = _SETS[5]  # a set-builder keeps to its type, whatever its coefficients are
        if isinstance(template, int):
            return Finite(tuple(values.each(lambda _: fill(), blank) for _ in range(template)))
        term, coefficients = _set(template, type_of(blank, shape.element), blank)
    elif isinstance(shape, Function) and not is_whole(shape.result):
        argument, result = (interpreter.filled(part, env, lambda: 0) for part in (shape.argument, shape.result))
        domain, image = type_of(argument, shape.argument), type_of(result, shape.result)
        term, coefficients = _function(template, domain, argument, image, result)
    else:
        raise Undecided("no template has this type")
    return Closure(term, Environment({coefficient: fill() for coefficient in coefficients}))


@lru_cache(maxsize=512)
def _function(
    template: Callable[[_Shape], Expr], domain: Type, argument: Value, image: Type, result: Value
) -> tuple[Expr, list[Symbol]]:
    shape = _Shape("x", domain, argument)

    def component(blank: Value, part: Type) -> Expr:
        if not isinstance(blank, Array):
            written = template(shape)
            shape.component += 1
            return written
        if not blank.items or blank.low != 1:
            raise Undecided("no list has these indices")
        element = part.element if isinstance(part, Indexed) else build.vector_type(len(blank.items[0].items))
        return build.node(Op.LIST, part, *(component(item, element) for item in blank.items))

    body = component(result, image)
    return build.node(Op.FUN, Function(domain, image), body, binder=Binder(shape.variable)), shape.coefficients


@lru_cache(maxsize=512)
def _set(template: Callable[[_Shape], Expr], element: Type, blank: Value) -> tuple[Expr, list[Symbol]]:
    shape = _Shape("z", element, blank)
    return build.node(Op.SUCH_THAT, SetOf(element), template(shape), binder=Binder(shape.variable)), shape.coefficients
