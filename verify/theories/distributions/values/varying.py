"""A number as a function of one drawn value x, in a form whose mean can be worked out exactly."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from verify.refute.evaluation.terms import STEPS_FOR_A_TERM, Terms
from verify.refute.numbers import scalars
from verify.refute.numbers.jets import Dual, Series
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, is_nought, is_rational, repeated_product

_OTHER_FORM = "this function of a drawn value has no exact mean here"


class Shape(NamedTuple):
    """x^power * exp(tilt*x + bend*x^2) * log(x)^logs * (1 - x)^rest_power * log(1 - x)^rest_logs * log(x!)^counts."""

    power: Scalar = 0
    tilt: Scalar = 0
    bend: Scalar = 0
    logs: int = 0
    rest_power: Scalar = 0
    rest_logs: int = 0
    counts: int = 0

    def times(self, other: Shape) -> Shape:
        return Shape(*[first + second for first, second in zip(self, other, strict=True)])

    def has_only(self, *parts: str) -> bool:
        return all(is_nought(each) for name, each in zip(self._fields, self, strict=True) if name not in parts)


CONSTANT, LINEAR = Shape(), Shape(power=1)


@dataclass(eq=False)
class Piece:
    """The values strictly between two ends, of which None is infinite."""

    low: Scalar | None
    high: Scalar | None
    at: Terms
    rank: float

    def side_of(self, point: Scalar) -> int:
        """1 if it lies above the point, -1 if below, and 0 if around it."""
        if self.low is not None and scalars.sign(self.low - point) >= 0:
            return 1
        return -1 if self.high is not None and scalars.sign(self.high - point) <= 0 else 0


class Cut(Undecided):
    """A comparison comes out differently on the two sides of a point."""

    def __init__(self, piece: Piece, point: Scalar) -> None:
        super().__init__("a comparison depends on a drawn value")
        self.piece, self.point = piece, point


_open_ranks: list[float] = []


@contextmanager
def innermost_rank(at: Terms) -> Iterator[float]:
    """Above that of every number there is so far, and below that of a derivative which is taken from here on."""
    outer = max([Dual(at.depth, 0, {}).rank, *_open_ranks])
    _open_ranks.append((outer + int(outer) + 1) / 2)
    try:
        yield _open_ranks[-1]
    finally:
        _open_ranks.pop()


class Varying(Quantity):
    """A term whose coefficient has become 0 stays, since it may hide that a mean does not converge absolutely."""

    def __init__(self, piece: Piece, terms: dict[Shape, Scalar]) -> None:
        if any(isinstance(each, Series) for each in terms.values()):
            raise Undecided("a mean is not followed through a kink")
        piece.at.fuel.spend(STEPS_FOR_A_TERM * len(terms))
        self.piece, self.terms, self.rank = piece, terms, piece.rank

    def terms_of(self, number: Scalar) -> dict[Shape, Scalar]:
        return number.terms if isinstance(number, Varying) and number.piece is self.piece else {CONSTANT: number}

    @property
    def live(self) -> dict[Shape, Scalar]:
        return {shape: each for shape, each in self.terms.items() if not is_nought(each)}

    def plus(self, other: Scalar) -> Scalar:
        terms = dict(self.terms)
        for shape, each in {} if is_nought(other) else self.terms_of(other).items():
            terms[shape] = terms.get(shape, 0) + each
        return Varying(self.piece, terms)

    def times(self, other: Scalar) -> Scalar:
        terms: dict[Shape, Scalar] = {}
        for left, first in self.terms.items():
            for right, second in self.terms_of(other).items():
                shape = left.times(right)
                terms[shape] = terms.get(shape, 0) + self.piece.at.counted(first * second)
        return Varying(self.piece, terms)

    def _as_one_term(self) -> tuple[Shape, Scalar]:
        live = self.live
        if live.keys() == {CONSTANT, LINEAR} and is_nought(live[CONSTANT] + live[LINEAR]):
            live = {Shape(rest_power=1): live[CONSTANT]}
        if len(live) != 1 or not next(iter(live)).has_only("power", "tilt", "bend", "rest_power"):
            raise Undecided(_OTHER_FORM)
        return next(iter(live.items()))

    def _signs_of_bases(self, shape: Shape) -> Iterator[int]:
        """Of x and of 1 - x, where the shape has them."""
        for point, way, parts in ((0, 1, (shape.power, shape.logs)), (1, -1, (shape.rest_power, shape.rest_logs))):
            if not all(map(is_nought, parts)):
                yield way * self._side_of(point)

    def _side_of(self, point: Scalar) -> int:
        if side := self.piece.side_of(point):
            return side
        raise Cut(self.piece, point)

    def _as_a_positive_term(self) -> tuple[Shape, Scalar]:
        shape, coefficient = self._as_one_term()
        if -1 in self._signs_of_bases(shape):
            raise Undecided(_OTHER_FORM)
        return shape, coefficient

    def raised(self, exponent: Rational) -> Scalar:
        if exponent.denominator == 1 and exponent >= 0:
            return repeated_product(self, int(exponent))
        if exponent.denominator == 2 and (root := self._root_of_a_square()) is not None:
            return root.raised(2 * exponent)
        shape, coefficient = self._as_one_term() if exponent.denominator == 1 else self._as_a_positive_term()
        raised = Shape._make(each if is_nought(each) else each * exponent for each in shape)
        return Varying(self.piece, {raised: scalars.power(coefficient, exponent)})

    def _root_of_a_square(self) -> Varying | None:
        """Of a·(x - c)², with numbers a > 0 and c."""
        live = self.live
        constant, linear, square = parts = [live.pop(Shape(power=k), 0) for k in range(3)]
        if live or not all(map(is_rational, parts)) or square <= 0 or linear * linear != 4 * square * constant:
            return None
        centre = scalars.divide(-linear, 2 * square)
        slope = self._side_of(centre) * scalars.power(square, scalars.HALF)
        return Varying(self.piece, {LINEAR: slope, CONSTANT: -slope * centre})

    def exp(self) -> Scalar:
        live = self.live
        parts = {part: live.pop(shape, 0) for part, shape in _EXPONENTS.items()}
        coefficient = scalars.exp(live.pop(CONSTANT, 0))
        if live:
            raise Undecided(_OTHER_FORM)
        return Varying(self.piece, {Shape(**parts): coefficient})

    def log(self) -> Scalar:
        shape, coefficient = self._as_a_positive_term()
        terms = {each: getattr(shape, part) for part, each in _EXPONENTS.items() if not is_nought(getattr(shape, part))}
        return Varying(self.piece, {CONSTANT: scalars.log(coefficient), **terms})

    def sign(self) -> int:
        """Throughout the piece."""
        live = self.live
        if live.keys() <= {CONSTANT, LINEAR, Shape(power=2)} and not live.keys() <= {CONSTANT}:
            return self._sign_of_quadratic(*[live.get(Shape(power=k), 0) for k in range(3)])
        signs = {scalars.sign(each) * self._sign_of_shape(shape) for shape, each in live.items()} - {0}
        return self._sign_of_two(live) if len(signs) > 1 else sum(signs)

    def _sign_of_two(self, live: dict[Shape, Scalar]) -> int:
        """Of two terms with opposite signs, whose ratio is a power of x or exp(t*x), and so passes 1 only once."""
        (first, above), (second, below), *others = live.items()
        ratio = Shape._make(one - other for one, other in zip(first, second, strict=True))
        if others or self._sign_of_shape(first) < 0 or self._sign_of_shape(second) < 0:
            raise Undecided(_OTHER_FORM)
        level = scalars.divide(-below, above)
        if ratio.has_only("power") and is_rational(ratio.power) and self._side_of(0) > 0:
            rise, point = ratio.power, scalars.power(level, scalars.divide(1, ratio.power))
        elif ratio.has_only("tilt") and scalars.sign(ratio.tilt):
            rise, point = ratio.tilt, scalars.divide(scalars.log(level), ratio.tilt)
        else:
            raise Undecided(_OTHER_FORM)
        return scalars.sign(above) * scalars.sign(rise) * self._side_of(point)

    def _sign_of_shape(self, shape: Shape) -> int:
        if not shape.has_only("power", "tilt", "bend", "rest_power"):
            raise Undecided(_OTHER_FORM)
        if -1 not in list(self._signs_of_bases(shape)):
            return 1
        if not (is_nought(shape.rest_power) and is_rational(shape.power) and shape.power.denominator == 1):
            raise Undecided(_OTHER_FORM)
        return -1 if shape.power % 2 else 1

    def _sign_of_quadratic(self, constant: Scalar, linear: Scalar, square: Scalar) -> int:
        if not scalars.sign(square):
            way = scalars.sign(linear)
            return way * self._side_of(scalars.divide(-constant, linear)) if way else scalars.sign(constant)
        gap = linear * linear - 4 * square * constant
        if (has_roots := scalars.sign(gap)) < 0:
            return scalars.sign(square)
        spread = scalars.power(gap, scalars.HALF) if has_roots else 0
        first, second = [self._side_of(scalars.divide(way * spread - linear, 2 * square)) for way in (1, -1)]
        return scalars.sign(square) * first * second


# For each part of a shape, what it multiplies in the shape's logarithm.
_EXPONENTS = {"power": Shape(logs=1), "tilt": LINEAR, "bend": Shape(power=2), "rest_power": Shape(rest_logs=1)}
