"""The named distributions at concrete parameters. `named_at` gives one, and `Named` says what it can be asked."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce

from verify.language.tree.expressions import Expr
from verify.refute.evaluation import values
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.square_matrices import sums_of_minors
from verify.refute.evaluation.values import Array, Environment, Value
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, is_nought
from verify.refute.numbers.scalars import HALF, Logical, as_integer, both, divide, negation
from verify.theories.counting.model import GAMMA, LARGEST
from verify.theories.distributions.values.areas import NO_FORMULA, area, beta_function, is_natural, raised
from verify.theories.distributions.values.varying import LINEAR, Cut, Piece, Shape, Varying, innermost_rank
from verify.theories.spectra.model import is_definite
from verify.theories.trigonometry.model import pi

Body = Callable[[Value], Value]  # from a value of the distribution to a number or an array


class Named:
    """Its values lie between `low` and `high`, of which None is infinite. A mean may raise Diverges."""

    low: Scalar | None = None
    high: Scalar | None = None
    is_whole = False

    def __init__(self, at: Interpreter, *parameters: Value) -> None:
        self.at, self.parameters = at, parameters

    def needs(self) -> Sequence[tuple[Logical, str]]:
        """By default, that each parameter is positive."""
        return [(self.at.less(0, each), f"{{{place}}} > 0") for place, each in enumerate(self.parameters)]

    def masses(self) -> list[tuple[int, Scalar]] | None:
        """Its values with their masses, some of which may be 0, if there are finitely many."""
        return None

    def density(self, point: Value) -> Scalar:
        raise NotImplementedError

    def has_mass_at(self, point: Value) -> Logical:
        return self.at.less(0, self.density(point))

    def log_density(self, point: Value) -> Scalar:
        """Where it has mass."""
        return scalars.log(self.at.inexact(self.density(point)))

    def mean(self, body: Body) -> Value:
        """The body is called with a number that stands for many values, so it must compare and choose through `at`."""
        raise NotImplementedError

    def _positive_powers(self, *pairs: tuple[Scalar, Scalar]) -> Scalar:
        return math.prod(raised(self.at.inexact(base), exponent) for base, exponent in pairs)

    def _where(self, inside: Logical, compute: Callable[[], Scalar]) -> Scalar:
        return self.at.select(inside, compute, lambda: 0)


def _exact(at: Interpreter) -> Interpreter:
    if not isinstance(at, Evaluator):
        raise Undecided("a mean over infinitely many values is worked out only in exact numbers")
    return at


class _Finite(Named):
    is_whole = True

    def density(self, point: Value) -> Scalar:
        table = self.masses() or ()
        return sum(self._where(self.at.equal_numbers(point, member), partial(sum, [mass])) for member, mass in table)

    def mean(self, body: Body) -> Value:
        parts = []
        for member, mass in self.masses() or ():
            try:
                parts.append(values.scale(mass, body(member)))
            except Undefined:
                if not self.at.equal_numbers(mass, 0):
                    raise
        if not parts:
            raise Undecided("no value has any mass")
        return reduce(self.at.add, parts)


class Binomial(_Finite):
    def needs(self) -> Sequence[tuple[Logical, str]]:
        count, chance = self.parameters
        return [(as_integer(count) >= 0, "{0} >= 0"), (self.at.within(0, chance, 1), "0 <= {1} <= 1")]

    def masses(self) -> list[tuple[int, Scalar]]:
        count, chance = as_integer(self.parameters[0]), self.parameters[1]
        if count > LARGEST:
            raise Undecided("a number is too large")
        return [
            (k, self.at.counted(math.comb(count, k) * scalars.power(chance, k) * scalars.power(1 - chance, count - k)))
            for k in self.at.span(0, count)
        ]


class Bernoulli(_Finite):
    def needs(self) -> Sequence[tuple[Logical, str]]:
        return [(self.at.within(0, self.parameters[0], 1), "0 <= {0} <= 1")]

    def masses(self) -> list[tuple[int, Scalar]]:
        return [(0, 1 - self.parameters[0]), (1, self.parameters[0])]


class Categorical(_Finite):
    def needs(self) -> Sequence[tuple[Logical, str]]:
        masses = self.parameters[0].items
        signs = self.at.conjunction(negation(self.at.less(each, 0)) for each in masses)
        return [(both(signs, self._add_up_to_one(sum(masses))), "{0}, to have no negative entry and the sum 1")]

    def _add_up_to_one(self, whole: Scalar) -> Logical:
        if isinstance(whole, Dual):  # the masses must add up nearby too, which no slope shows
            raise Undecided("the masses of a `Categorical` stand under a derivative")
        return self.at.equal_numbers(whole, 1)

    def masses(self) -> list[tuple[int, Scalar]]:
        return list(enumerate(self.parameters[0].items, 1))


class Poisson(Named):
    low, is_whole = 0, True

    def density(self, point: Value) -> Scalar:
        if not self.at.integral(point) or self.at.less(point, 0):
            return 0
        return self._mass(as_integer(point))

    def has_mass_at(self, point: Value) -> Logical:
        return negation(self.at.less(point, 0))

    def _mass(self, count: int) -> Scalar:
        if count > LARGEST:
            raise Undecided("a number is too large")
        [rate] = self.parameters
        return self.at.counted(divide(scalars.power(rate, count), math.factorial(count))) * scalars.exp(
            self.at.inexact(-rate)
        )

    def log_density(self, point: Value) -> Scalar:
        if not isinstance(point, Varying):
            return super().log_density(point)
        [rate] = self.parameters
        return point * scalars.log(rate) - rate - Varying(point.piece, {Shape(counts=1): 1})

    def mean(self, body: Body) -> Value:
        """From some count on the body is one formula. Before that, its values are taken one by one."""
        start = 0
        with innermost_rank(_exact(self.at)) as rank:
            while True:
                x = Varying(Piece(start - 1, None, self.at, rank), {LINEAR: 1})
                try:
                    formula = body(x)
                    break
                except Cut as cut:
                    if cut.piece is not x.piece:
                        raise
                    start = 1 - as_integer(scalars.floor(-cut.point))
                except Undefined:
                    body(start)
                    raise Undecided(NO_FORMULA) from None
        head = [values.scale(self._mass(k), body(k)) for k in self.at.span(0, start - 1)]
        return reduce(values.add, head, values.each(lambda each: self._from(start, x.terms_of(each)), formula))

    def _from(self, start: int, terms: dict[Shape, Scalar]) -> Scalar:
        [rate], total = self.parameters, 0
        for shape, coefficient in terms.items():
            if not is_natural(shape.power) or not shape.has_only("power", "tilt", "counts"):
                raise Undecided(NO_FORMULA)
            if shape.counts and not is_nought(coefficient):
                raise Undecided(NO_FORMULA)
            growth, moments = scalars.exp(shape.tilt), [1]
            for k in self.at.span(0, int(shape.power) - 1):  # Touchard's recurrence
                moments.append(rate * growth * sum(math.comb(k, j) * moments[j] for j in range(k + 1)))
            head = sum(k**shape.power * scalars.power(growth, k) * self._mass(k) for k in self.at.span(0, start - 1))
            total += coefficient * (moments[-1] * scalars.exp(rate * (growth - 1)) - head)
        return total


class _Continuous(Named):
    def weight(self) -> tuple[Shape, Scalar]:
        """The density between the ends."""
        raise NotImplementedError

    def has_mass_at(self, point: Value) -> Logical:
        return (self.low is None or self.at.less(self.low, point)) and (
            self.high is None or self.at.less(point, self.high)
        )

    def log_density(self, point: Value) -> Scalar:
        shape, factor = self.weight()
        logs = [(shape.power, point), (shape.rest_power, 1 - point), (1, factor)]
        return shape.tilt * point + sum(times * scalars.log(base) for times, base in logs if not is_nought(times))

    def mean(self, body: Body) -> Value:
        with innermost_rank(_exact(self.at)) as rank:
            return self._between(self.low, self.high, body, rank)

    def _between(self, low: Scalar | None, high: Scalar | None, body: Body, rank: float) -> Value:
        piece = Piece(low, high, self.at, rank)
        try:
            found, weight = body(Varying(piece, {LINEAR: 1})), Varying(piece, dict([self.weight()]))
            return values.each(lambda each: 0 if is_nought(each) else area(weight * each), found)
        except Cut as cut:
            if cut.piece is not piece:
                raise
            point = cut.point
        except Undefined:  # throughout the piece, so any value in it shows what is wrong
            body(high - 1 if low is None and high is not None else _inside(low, high))
            raise Undecided(NO_FORMULA) from None
        return values.add(self._between(low, point, body, rank), self._between(point, high, body, rank))


def _inside(low: Scalar | None, high: Scalar | None) -> Scalar:
    return 0 if low is None else low + 1 if high is None else (low + high) * HALF


class Normal(_Continuous):
    def needs(self) -> Sequence[tuple[Logical, str]]:
        return [(self.at.less(0, self.parameters[1]), "{1} > 0")]

    def log_density(self, point: Value) -> Scalar:
        centre, variance = self.parameters
        gap = point - centre
        return -HALF * (divide(gap * gap, variance) + _log_of_two_pi(self.at) + scalars.log(self.at.inexact(variance)))

    def density(self, point: Value) -> Scalar:
        return scalars.exp(self.log_density(point))

    def weight(self) -> tuple[Shape, Scalar]:
        centre, variance = self.parameters
        return Shape(tilt=divide(centre, variance), bend=divide(-HALF, variance)), self.density(0)

    def mean(self, body: Body) -> Value:
        centre, variance = self.parameters
        if isinstance(centre, Varying):  # whose square may have no place in an exponent
            return Normal(self.at, 0, variance).mean(lambda noise: body(centre + noise))
        return super().mean(body)


def _log_of_two_pi(at: Interpreter) -> Scalar:
    return math.log(2 * math.pi) if type(at.inexact(1)) is float else scalars.log(2 * pi())


class NormalVector(Named):
    def needs(self) -> Sequence[tuple[Logical, str]]:
        return [(is_definite(True, self.at, self.parameters[1]), "pd({1})")]

    def has_mass_at(self, point: Value) -> Logical:
        return True

    def log_density(self, point: Value) -> Scalar:
        centre, spread = self.parameters
        (sums, adjugate), gap = sums_of_minors(self.at, spread), values.subtract(point, centre)
        form = self.at.dot(gap, Array(tuple(self.at.dot(row, gap) for row in adjugate.items)))
        logs = len(gap.items) * _log_of_two_pi(self.at) + scalars.log(self.at.inexact(sums[-1]))
        return -HALF * (divide(form, sums[-1]) + logs)

    def density(self, point: Value) -> Scalar:
        return scalars.exp(self.log_density(point))

    def mean(self, body: Body) -> Value:
        """Entry by entry: given those before it, each is normal."""

        def from_entry(place: int, point: Array, spread: Array) -> Value:
            if place == len(spread.items):
                return body(point)
            row = spread.items[place]
            along = values.scale(divide(1, row.items[place]), row)
            left = values.subtract(spread, Array(tuple(values.scale(each, along) for each in row.items)))

            def moved(noise: Scalar) -> Array:
                return values.add(point, values.each(lambda each: 0 if is_nought(each) else noise * each, along))

            return Normal(self.at, 0, row.items[place]).mean(lambda noise: from_entry(place + 1, moved(noise), left))

        return from_entry(0, *self.parameters)


class Uniform(_Continuous):
    def __init__(self, at: Interpreter, low: Scalar, high: Scalar) -> None:
        super().__init__(at, low, high)
        self.low, self.high = low, high

    def needs(self) -> Sequence[tuple[Logical, str]]:
        return [(self.at.less(self.low, self.high), "{0} < {1}")]

    def density(self, point: Value) -> Scalar:
        return self._where(self.at.within(self.low, point, self.high), lambda: self.weight()[1])

    def weight(self) -> tuple[Shape, Scalar]:
        return Shape(), divide(1, self.parameters[1] - self.parameters[0])


class Gamma(_Continuous):
    low = 0

    def density(self, point: Value) -> Scalar:
        order, rate = self.parameters

        def height() -> Scalar:
            powers = self._positive_powers((rate, order), (point, order - 1))
            return divide(powers * scalars.exp(self.at.inexact(-rate * point)), GAMMA(self.at.inexact(order)))

        return self._where(self.at.less(0, point), height)

    def weight(self) -> tuple[Shape, Scalar]:
        order, rate = self.parameters
        return Shape(power=order - 1, tilt=-rate), divide(raised(rate, order), GAMMA(order))


class Exponential(_Continuous):
    low = 0

    def density(self, point: Value) -> Scalar:
        [rate] = self.parameters
        return self._where(negation(self.at.less(point, 0)), lambda: rate * scalars.exp(self.at.inexact(-rate * point)))

    def weight(self) -> tuple[Shape, Scalar]:
        return Shape(tilt=-self.parameters[0]), self.parameters[0]


class Beta(_Continuous):
    low, high = 0, 1

    def density(self, point: Value) -> Scalar:
        first, second = self.parameters

        def height() -> Scalar:
            powers = self._positive_powers((point, first - 1), (1 - point, second - 1))
            return divide(powers, beta_function(*map(self.at.inexact, self.parameters)))

        return self._where(both(self.at.less(0, point), self.at.less(point, 1)), height)

    def weight(self) -> tuple[Shape, Scalar]:
        first, second = self.parameters
        return Shape(power=first - 1, rest_power=second - 1), divide(1, beta_function(first, second))


KINDS: dict[str, Callable[..., Named]] = {
    "Gamma_distribution": Gamma,
    **{each.__name__: each for each in (Normal, Bernoulli, Binomial, Categorical, Poisson, Uniform, Exponential, Beta)},
}


def named_at(at: Interpreter, term: Expr, env: Environment) -> Named:
    """The distribution that a term such as `Normal(mu, v)` names. The evaluator is told of its needs."""
    parameters = at.arguments(term, env)
    is_vector = term.is_("Normal") and isinstance(parameters[0], Array)
    named = (NormalVector if is_vector else KINDS[term.op.name])(at, *parameters)
    is_a_softmax = term.is_("Categorical") and term.args[0].is_("softmax") and parameters[0].items
    for condition, need in () if is_a_softmax else named.needs():
        at.require(condition, term, need, *term.args)
    return named
