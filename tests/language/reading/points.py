"""Values for a claim's variables, by name, so that two readings of it can be taken at one point."""

from collections import defaultdict

from tests.language.reading.variables import POSITIVE
from verify.language.tree.expressions import Function, Indexed, Matrix, Number, SetOf
from verify.refute.evaluation.values import Array, Finite

SMALL = (-2.0, -1.0, 0.0, 1.0, 2.0)  # these tie, and meet the ends of intervals


def draw_points(binders, random, count):
    """`binders` are those of the meaning. In ten points, each number takes each of the SMALL values."""
    decks = defaultdict(list)

    def small(name):
        if not decks[name]:
            decks[name] = random.sample(SMALL, len(SMALL))
        return decks[name].pop()

    def generic(name):
        return random.uniform(-2, 2)

    return (_draw_point(binders, random, small if number % 2 else generic) for number in range(count))


def _draw_point(binders, random, draw):
    point = dict(zip("nm", random.choice(((2, 3), (3, 2), (3, 4), (4, 2), (3, 3))), strict=True))

    def number(name):
        return random.uniform(0.3, 2.5) if name in POSITIVE else draw(name)

    def end(term):
        return point[term.symbol.name] if term.symbol else int(term.number)

    def value(name, shape):
        match shape:
            case Number(integer=True):
                return random.randint(1, point["n"])
            case Indexed(low, high, element):
                return Array(tuple(value(name, element) for _ in range(end(low), end(high) + 1)), end(low))
            case Matrix(rows, columns):
                return Array(tuple(Array(tuple(number(name) for _ in range(end(columns)))) for _ in range(end(rows))))
            case SetOf():
                return Finite(tuple(index for index in range(1, point["n"] + 1) if random.random() < 0.6))
            case Function(argument):
                return _cubic if isinstance(argument, Number) else _weighted_cubics
        return number(name)

    for binder in binders:
        if binder.symbol.name not in point:
            point[binder.symbol.name] = value(binder.symbol.name, binder.symbol.type)
    return point


def _cubic(x):
    return 0.25 * x * x * x - 0.5 * x * x + x + 0.75


def _weighted_cubics(vector):
    return sum(weight * _cubic(entry) for weight, entry in enumerate(vector.items, start=1))
