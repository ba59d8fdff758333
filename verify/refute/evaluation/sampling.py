"""Small values, in order or at random from a fixed seed."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial

from verify.language.tree.expressions import Binder, Density, Type
from verify.refute.evaluation import densities, templates, values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.outcomes import is_plain
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Array, Environment, Integers, Value
from verify.refute.evaluation.writing import is_writable
from verify.refute.numbers import scalars
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Rational, Scalar, is_rational, tidy

COST_OF_AN_IRRATIONAL = 10**9  # more than that of any fraction
CHANCE_OF_WRITTEN = 0.3  # thresholds lie at the numbers that a claim mentions
CHANCE_OF_FAMILIAR = 0.4  # these meet assumptions such as convexity, which drawn coefficients seldom do
CHANCE_OF_NO_TERM = 0.3  # a coefficient of 0 gives the special cases of a family
CHANCE_OF_A_REPEAT = 0.1  # of an earlier value: u = v is where strict inequalities fail
FAMILIES_FOR_A_LEVEL = 4  # the simplest families are drawn most
# Of one draw below 1. An array is constant, not negative, or 0 but for one entry of each row; above, it has no pattern.
CONSTANT, NOT_NEGATIVE, DIAGONAL, IDENTITY = 0.15, 0.3, 0.4, 0.5


def cost(number: Scalar) -> int:
    """Orders numbers as a reader would: 0, 1, -1, 2, -2, 3, -3, 1/2, -1/2 and so on."""
    if isinstance(number, Irrational):
        factors = sum(map(cost, number.terms.values()))
        return COST_OF_AN_IRRATIONAL * len(number.key) * (1 if is_writable(number) else 1000) + factors
    size = 2 * abs(number.numerator) - (number > 0) + (0 if number.denominator == 1 else 2 * number.denominator + 2)
    return min(size, COST_OF_AN_IRRATIONAL // 2 + size.bit_length())


SIMPLE: Sequence[Rational] = sorted(
    {tidy(Fraction(top, bottom)) for top in range(-5, 6) for bottom in range(1, 5)}, key=lambda n: (cost(n), n)
)
_POOLS: Sequence[Sequence[Rational]] = (
    (0, 1, -1),
    (0, 1, -1, 1, 2, -2, Fraction(1, 2)),
    (1, -1, 2, -2, 3, -3, 5),
    (0, 1, -1, 2, 3, *SIMPLE),
    (0, 1, -1, 2, 10, -10, 100, -100, 10**4, *(Fraction(sign, 10**k) for sign in (1, -1) for k in (1, 2, 4, 9))),
)
LEVELS = len(_POOLS)


def by_total(count: int) -> Iterator[tuple[int, ...]]:
    """Every tuple of so many natural numbers, those with the least sum first."""
    if count == 0:
        yield ()
        return
    for total in itertools.count():
        for cuts in itertools.combinations_with_replacement(range(total + 1), count - 1):
            yield tuple(high - low for low, high in itertools.pairwise((0, *cuts, total)))


class Sampler:
    """`level` picks the pool of numbers. Above the first levels it includes `written`, numbers from the claim."""

    def __init__(self, interpreter: Interpreter, written: Sequence[Scalar] = ()) -> None:
        self.interpreter = interpreter
        self.random = random.Random(0)
        self.written = written
        self.level = 0

    def number(self, whole: bool = False) -> Scalar:
        use_written = self.level >= 3 and self.written and self.random.random() < CHANCE_OF_WRITTEN
        number = self.random.choice(self.written if use_written else _POOLS[self.level])
        return number if not whole else round(number) if is_rational(number) else 0

    def draw(self, binder: Binder, env: Environment) -> Value:
        """A value of the binder's type, which lies in its domain where that is a range or a listed set.

        The values in `env` may break their own premises, so a need that they break here shows nothing.
        """
        with suppress(Undefined):
            return self._draw(binder, env)
        with suppress(Undefined):
            return self.interpreter.filled(binder.symbol.type, env, lambda: 0)
        raise Undecided("a size is undefined at these values")

    def _draw(self, binder: Binder, env: Environment) -> Value:
        shape = binder.symbol.type
        if isinstance(shape, Density):
            return densities.drawn(self.interpreter, shape, env, self.random)
        if families := templates.families(shape):
            simplest = families[: FAMILIES_FOR_A_LEVEL * (1 + self.level)]
            offered = templates.familiar(shape) if self.random.random() < CHANCE_OF_FAMILIAR else simplest
            return templates.instance(self.interpreter, shape, env, self.random.choice(offered), self._coefficient)
        blank = self.interpreter.filled(shape, env, lambda: 0)
        domain = None if binder.domain is None else self.interpreter.value(binder.domain, env)
        if binder.memberwise:
            return Array(tuple(self._member(item, shape, domain) for item in blank.items), blank.low)
        earlier = [value for symbol, value in env.values.items() if symbol.type == shape and is_plain(symbol)]
        if earlier and domain is None and self.random.random() < CHANCE_OF_A_REPEAT:
            return self.random.choice(earlier)
        return self._member(blank, shape, domain)

    def _coefficient(self) -> Scalar:
        return 0 if self.random.random() < CHANCE_OF_NO_TERM else self.number()

    def _member(self, blank: Value, shape: Type, domain: Value) -> Value:
        if isinstance(domain, Integers) and is_rational(domain.low):
            offset = abs(self.number(whole=True))
            if not is_rational(domain.high):
                return domain.low + offset
            return self.random.choice([domain.high, self.random.randint(domain.low, max(domain.low, domain.high))])
        if members := self.interpreter.members(domain):
            return self.random.choice(members)
        return self._array(blank, is_whole(shape))

    def _array(self, blank: Value, whole: bool) -> Value:
        """Arrays with some structure meet assumptions, and break inequalities, far more often than others."""
        number = partial(self.number, whole)
        if not isinstance(blank, Array):
            return number()
        style, count = self.random.random(), len(blank.items)
        if style < CONSTANT:
            constant = number() or 1
            return values.each(lambda _: constant, blank)
        if style < NOT_NEGATIVE:
            return values.each(lambda _: scalars.sign(each := number()) * each, blank)
        if not count or style > IDENTITY:
            return Array(tuple(self._array(item, whole) for item in blank.items), blank.low)
        if isinstance(blank.items[0], Array):
            rows = (_spike(row, place, number() if style < DIAGONAL else 1) for place, row in enumerate(blank.items))
            return Array(tuple(rows), blank.low)
        return _spike(blank, self.random.randrange(count), self.random.choice([1, number()]))

    def changed(self, binder: Binder, value: Value, env: Environment) -> Value:
        """A new value, or this one with one new entry."""
        return self.mixed(value, self.draw(binder, env), is_template=bool(templates.families(binder.symbol.type)))

    def mixed(self, value: Value, fresh: Value, is_template: bool = False) -> Value:
        numbers = list(values.entries(value))
        if len(numbers) < 2 or self.random.random() < 0.5:
            return fresh
        position = self.random.randrange(len(numbers))
        fresh_numbers = list(values.entries(fresh))
        if is_template:
            numbers[position] = self.number()
        elif len(fresh_numbers) == len(numbers):
            numbers[position] = fresh_numbers[position]
        else:
            return fresh
        return values.refill(value, iter(numbers))


def _spike(blank: Array, position: int, height: Scalar) -> Value:
    return values.refill(blank, (height * (index == position) for index in itertools.count()))
