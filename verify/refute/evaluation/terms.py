"""The meaning of numbers and arrays at concrete sizes, with what each operation needs.

It is written once for every kind of number. A subclass says how its numbers compare and what a broken need does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from typing import ClassVar

from verify.fuel import Fuel
from verify.language.tree.built_ins import Operator
from verify.language.tree.endless import is_endless, start_of
from verify.language.tree.expressions import Expr, Function, Indexed, Matrix, Number, Op, Row, SetOf, Symbol, Type
from verify.language.tree.signs import is_even_power
from verify.language.tree.walk import binder_of, range_of
from verify.refute.evaluation import outcomes, values
from verify.refute.evaluation.models import model_of
from verify.refute.evaluation.structure import at_every_outcome, depends_on, is_whole, mentions
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Planned, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.jets import Dual, Kink, standard_part
from verify.refute.numbers.limits import MOST_ENTRIES, MOST_MEMBERS, Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Scalar, bits, is_nought, is_rational, tidy
from verify.refute.numbers.scalars import HALF, Logical, as_integer, both, either, negation, within_limits

STEPS_FOR_AN_IRRATIONAL = 25
BITS_FOR_A_STEP = 500
STEPS_FOR_A_TERM = 4  # of an irrational number


def _limited(members: Iterable[Value]) -> tuple[Value, ...]:
    """The members of an array, unless they are arrays with too many entries between them."""
    kept = []
    for member in members:
        kept.append(member)
        if isinstance(member, Array) and len(kept) * len(member.items) > MOST_ENTRIES:
            raise Undecided("an array is too large")
    return tuple(kept)


class _Rules(dict[Op | Operator, Callable[..., Value]]):
    def __missing__(self, operator: Operator) -> Callable[..., Value]:
        return self.setdefault(operator, model_of(operator).value)


class Terms:
    """Each `on_…` method gives the value of one Op, and its theory's model that of an Operator."""

    _rules: ClassVar[_Rules]

    def __init_subclass__(cls) -> None:
        cls._rules = _Rules({op: getattr(cls, f"on_{op.name.lower()}") for op in Op})

    def __init__(self, fuel: Fuel) -> None:
        self.fuel = fuel
        self.depth = 0  # how many derivatives are being taken

    def value(self, term: Expr, env: Environment) -> Value:
        self.fuel.spend()
        return self._rules[term.op](self, term, env)

    def arguments(self, term: Expr, env: Environment) -> list[Value]:
        return [self.value(part, env) for part in term.args]

    # What a subclass may change.

    def below(self, first: Scalar, second: Scalar) -> Logical:
        if isinstance(first, Quantity) or isinstance(second, Quantity):
            self.fuel.spend(STEPS_FOR_AN_IRRATIONAL)
            return scalars.sign(second - first) > 0
        return first < second

    def same(self, first: Scalar, second: Scalar) -> Logical:
        if isinstance(first, Quantity) or isinstance(second, Quantity):
            self.fuel.spend(STEPS_FOR_AN_IRRATIONAL)
            return scalars.sign(second - first) == 0
        return first == second

    def require(self, condition: Logical, term: Expr, need: str, *operands: Expr, value: Value = None) -> None:
        if not condition:
            raise Undefined(term, need, *operands, value=value)

    def require_smooth(self, condition: Logical) -> None:
        if not condition:
            raise Kink("the chain rule does not apply here")

    def select(self, condition: Logical, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        """Each branch must be defined only where it is taken."""
        return then() if condition else otherwise()

    def entry(self, array: Array, index: Scalar) -> Value:
        return array.items[as_integer(index) - array.low]

    def inexact(self, number: Scalar) -> Scalar:
        """The argument of a function with irrational values, in the form in which that is to be worked out."""
        self.fuel.spend(STEPS_FOR_AN_IRRATIONAL)
        return number

    def counted(self, result: Value) -> Value:
        if type(result) is Irrational:
            self.fuel.spend(STEPS_FOR_AN_IRRATIONAL // 2 * len(result.terms))
            self.fuel.charge(STEPS_FOR_A_TERM * len(result.terms) ** 2)
        elif type(result) is Fraction and (length := bits(result)) > BITS_FOR_A_STEP:
            self.fuel.charge((length // BITS_FOR_A_STEP) ** 2)  # the next sum or comparison with it takes a gcd
        elif type(result) is Dual:
            for part in (result.value, *result.slopes.values()):
                self.counted(part)
        return within_limits(result)

    # Comparisons.

    def less(self, first: Scalar, second: Scalar) -> Logical:
        return self.below(*self.apart(first, second))

    def equal_numbers(self, first: Scalar, second: Scalar) -> Logical:
        return self.same(*self.apart(first, second))

    def apart(self, first: Scalar, second: Scalar) -> tuple[Scalar, Scalar]:
        """Under a derivative, a comparison must come out the same at all points nearby."""
        if isinstance(first, Dual) or isinstance(second, Dual):
            first, second = standard_part(first), standard_part(second)
            self.require_smooth(negation(self.same(first, second)))
        return first, second

    def within(self, low: Scalar, number: Scalar, high: Scalar) -> Logical:
        return both(negation(self.less(number, low)), negation(self.less(high, number)))

    # Shapes and ranges.

    def integer(self, term: Expr, env: Environment) -> int:
        return as_integer(self.value(term, env))

    def filled(self, shape: Type, env: Environment, fill: Callable[[], Scalar]) -> Value:
        match shape:
            case Indexed(low, high, element):
                indices = self.span(self.integer(low, env), self.integer(high, env))
                return Array(_limited(self.filled(element, env, fill) for _ in indices), indices.start)
            case Row(size):
                return Array(tuple(fill() for _ in self.span(1, self.integer(size, env))))
            case Matrix(rows, columns):
                indices = self.span(1, self.integer(rows, env))
                return Array(_limited(self.filled(Row(columns), env, fill) for _ in indices))
            case Number():
                return fill()
        raise Undecided("a set or function has no entries")

    def fits(self, value: Value, shape: Type, env: Environment) -> bool:
        """Whether a number or array that was proposed for a variable is exact and has the variable's type."""
        if isinstance(value, Planned):
            return outcomes.fits(self, value, shape, env)
        if isinstance(shape, SetOf) and isinstance(value, Finite):
            return all(self.fits(member, shape.element, env) for member in value.members)
        if isinstance(shape, SetOf | Function):
            return True
        if isinstance(shape, Indexed) and isinstance(value, Closure):
            first = self.integer(start_of(value.term), value.environment)
            is_aligned = is_endless(shape) and first == self.integer(shape.low, env)
            return is_aligned and self.fits(self.apply(value, first), shape.element, env)
        if values.each(lambda _: 0, value) != self.filled(shape, env, lambda: 0):
            return False
        if is_whole(shape):
            return all(is_rational(entry) and entry.denominator == 1 for entry in values.entries(value))
        return all(is_rational(entry) or isinstance(entry, Irrational) for entry in values.entries(value))

    def span(self, low: int, high: int) -> range:
        if high - low >= MOST_MEMBERS:
            raise Undecided("a range is too long")
        self.fuel.spend(max(high - low, 0))
        return range(low, high + 1)

    def indices(self, term: Expr, env: Environment) -> range:
        return self.span(*[self.integer(end, env) for end in range_of(term)])

    def under(self, symbol: Symbol, value: Value, env: Environment, compute: Callable[[Environment], Value]) -> Value:
        """Computes with one more symbol bound, which a broken need will name."""
        try:
            return compute(env.bind(symbol, value))
        except Undefined as broken:
            broken.at.insert(0, (symbol, value))
            raise

    def over_range(self, term: Expr, env: Environment, neutral: Callable[[], Value]) -> Iterator[Value]:
        def member(inner: Environment) -> Value:
            if len(term.args) == 1:
                return self.value(term.args[0], inner)
            return self.select(self.value(term.args[1], inner), lambda: self.value(term.args[0], inner), neutral)

        return (self.under(binder_of(term).symbol, index, env, member) for index in self.indices(term, env))

    # Names.

    def on_number(self, term: Expr, env: Environment) -> Value:
        return tidy(term.number or 0)

    def on_symbol(self, term: Expr, env: Environment) -> Value:
        symbol = term.symbol
        if symbol in env.values:
            return outcomes.value_of(self, symbol, env) if symbol.is_random else env.values[symbol]
        if symbol is None or symbol.value is None:
            raise Undecided("a variable has no value")
        env = env.outermost(depends_on(term))
        if symbol not in env.lets:
            value = self.value(symbol.value, env)
            env.lets[symbol] = values.add(value, env.moved[symbol]) if symbol in env.moved else value
        return env.lets[symbol]

    def remembered(self, term: Expr, env: Environment, key: str, compute: Callable[[], Value]) -> Value:
        """What is the same at every outcome, and depends only on the symbols of the term."""
        known, place = env.outermost(mentions(term)).lets, (id(term), key, self)
        if place not in known:
            known[place] = term, compute()
        return known[place][1]

    def entered(self, call: Expr, env: Environment) -> tuple[Expr, Environment]:
        """The body of the definition that is called, and the environment in which to read it."""
        if call.definition is None:
            raise TypeError("a call has no definition")
        binders = call.definition.binders
        pairs = list(zip(binders, call.args, strict=True))
        inner = env.afresh({binder.symbol: self._passed(binder.symbol, argument, env) for binder, argument in pairs})
        for binder, argument in pairs:
            if binder.premise is not None:
                met = self.value(binder.premise, inner)
                need = "{0} >= 1, as a size" if binder.implicit else f"{{1}}, where {binder.symbol.name} is {{0}}"
                value = None if binder.symbol.is_random else inner.values[binder.symbol]
                self.require(met, call, need, argument, binder.premise, value=value)
        return call.definition.body, inner

    def _passed(self, parameter: Symbol, argument: Expr, env: Environment) -> Value:
        if not parameter.is_random:
            return self.value(argument, env)
        self.value(at_every_outcome(argument), env)  # it must be defined, used or not
        return outcomes.Deferred(argument, env)

    def on_call(self, term: Expr, env: Environment) -> Value:
        return self.value(*self.entered(term, env))

    # Arithmetic.

    def on_zero(self, term: Expr, env: Environment) -> Value:
        return self.filled(term.type, env, lambda: 0)

    def on_add(self, term: Expr, env: Environment) -> Value:
        return reduce(self.add, self.arguments(term, env))

    def add(self, first: Value, second: Value) -> Value:
        total = values.add(first, second)
        if type(total) is Irrational:
            self.fuel.charge(STEPS_FOR_A_TERM * len(total.terms))
        return total

    def on_negate(self, term: Expr, env: Environment) -> Value:
        return values.scale(-1, self.value(term.args[0], env))

    def on_multiply(self, term: Expr, env: Environment) -> Value:
        first, second = self.arguments(term, env)
        return self.counted(values.scale(second, first) if isinstance(first, Array) else values.scale(first, second))

    def on_divide(self, term: Expr, env: Environment) -> Value:
        numerator, denominator = self.arguments(term, env)
        self.require(negation(self.equal_numbers(denominator, 0)), term, "{0} != 0", term.args[1], value=denominator)
        return values.each(lambda entry: self.counted(scalars.divide(entry, denominator)), numerator)

    def on_power(self, term: Expr, env: Environment) -> Value:
        inner = term.args[0].op
        if isinstance(inner, Operator) and (square := model_of(inner).square) and is_even_power(term):
            return scalars.power(square(self, term.args[0], env), self.integer(term.args[1], env) // 2)
        base, exponent = self.arguments(term, env)
        if isinstance(base, Array):
            return self.matrix_power(base, exponent)
        if is_whole(term.args[1].type):
            if self.less(exponent, 0) if isinstance(exponent, Quantity) else as_integer(exponent) < 0:
                need = "{0} != 0, as its exponent is negative"
                self.require(negation(self.equal_numbers(base, 0)), term, need, term.args[0], value=base)
            if isinstance(exponent, Quantity):
                return exponent.as_exponent(base)
            return self.counted(scalars.power(base, as_integer(exponent)))
        positive = self.less(0, base)
        vanishes = positive is not True and both(self.equal_numbers(base, 0), self.less(0, exponent))
        need = "{0} > 0, or {0} = 0 and {1} > 0, as its exponent need not be an integer"
        self.require(either(positive, vanishes), term, need, *term.args, value=base)

        def of_a_positive_base() -> Value:
            if is_rational(exponent):
                return scalars.power(self.inexact(base), exponent)
            return scalars.exp(exponent * scalars.log(self.inexact(base)))

        return self.select(positive, of_a_positive_base, lambda: 0)

    def on_if(self, term: Expr, env: Environment) -> Value:
        condition, then, otherwise = term.args
        return self.select(
            self.value(condition, env), lambda: self.value(then, env), lambda: self.value(otherwise, env)
        )

    def extreme(self, direction: int, numbers: Iterable[Scalar]) -> Scalar:
        def better(first: Scalar, second: Scalar) -> Scalar:
            if self.depth and self.is_corner(first - second):
                return (first + second + direction * self.corner()) * HALF
            return self.select(self.less(direction * first, direction * second), lambda: second, lambda: first)

        return reduce(better, numbers)

    def is_corner(self, number: Scalar) -> bool:
        return self.depth == 1 and isinstance(number, Dual) and is_nought(number.value)

    def corner(self) -> Dual:
        """A number that is 0 here and grows at most linearly, as a variable of its own.

        If its coefficient in the result is 0, as in `abs(x)^2`, it has done the derivative no harm.
        """
        return Dual(1, 0, {object(): 1})

    # Arrays.

    def dot(self, first: Array, second: Array) -> Scalar:
        self.fuel.spend(len(first.items))
        product = values.dot(first, second)
        if type(product) is Dual:  # each slope takes a product of its own
            self.fuel.spend(len(first.items) * len(product.slopes))
        return self.counted(product)

    def on_index(self, term: Expr, env: Environment) -> Value:
        if (symbol := term.args[0].symbol) and symbol.is_random and len(term.args) == 2:
            member = outcomes.member_of(self, symbol, self.value(term.args[1], env), env)
            if member is not None:
                return member
        array, *indices = self.arguments(term, env)
        for index, written in zip(indices, term.args[1:], strict=True):
            if isinstance(array, Closure):
                low = self.integer(start_of(array.term), array.environment)
                self.require(negation(self.less(index, low)), term, f"{{0}} >= {low}", written, value=index)
                array = self.apply(array, index)
                continue
            high = array.low + len(array.items) - 1
            self.require(
                self.within(array.low, index, high), term, f"{{0}} in {array.low}..{high}", written, value=index
            )
            array = self.entry(array, index)
        return array

    def apply(self, function: Closure, argument: Value) -> Value:
        return self.value(function.term.args[0], function.environment.bind(binder_of(function.term).symbol, argument))

    def on_list(self, term: Expr, env: Environment) -> Value:
        return Array(tuple(self.arguments(term, env)))

    def on_product(self, term: Expr, env: Environment) -> Value:
        first, second = self.arguments(term, env)
        left, right = (part.type for part in term.args)
        if not first.items or not second.items:
            return self.on_zero(term, env)  # an array with no rows has forgotten its columns
        if isinstance(left, Indexed):
            self.fuel.spend(len(first.items) * len(second.items))
            return Array(_limited(values.scale(entry, second) for entry in first.items))
        if isinstance(left, Row):
            return (
                self.matrix_product(Array((first,)), second).items[0]
                if isinstance(right, Matrix)
                else self.dot(first, second)
            )
        if isinstance(right, Matrix):
            return self.matrix_product(first, second)
        return Array(tuple(self.dot(row, second) for row in first.items))

    def matrix_product(self, first: Array, second: Array) -> Array:
        columns = values.transpose(second).items
        return Array(tuple(Array(tuple(self.dot(row, column) for column in columns)) for row in first.items))

    def matrix_power(self, base: Array, exponent: Scalar) -> Array:
        result = values.identity(len(base.items))
        if isinstance(exponent, Quantity) and len(base.items) == 1 and not self.less(exponent, 0):
            return values.each(exponent.as_exponent, base)
        for _ in self.span(1, as_integer(exponent)):
            result = self.matrix_product(result, base)
        return result

    def on_transpose(self, term: Expr, env: Environment) -> Value:
        array = self.value(term.args[0], env)
        if not isinstance(term.type, Matrix):
            return array
        return values.transpose(array) if array.items else self.on_zero(term, env)

    # Over ranges.

    def on_build(self, term: Expr, env: Environment) -> Value:
        return Array(_limited(self.over_range(term, env, lambda: 0)), self.indices(term, env).start)
