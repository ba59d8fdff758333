"""Integrals of anything that the evaluator can compute. This is the interface.

`body` takes a point and gives a number or an array. It is called with curves, and with the points between them.
An end is a number or a float infinity. `Diverges` and the body's own `Undefined` are certain; `Undecided` says nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce

from verify.refute.evaluation import values
from verify.refute.evaluation.terms import Terms
from verify.refute.evaluation.values import Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Quantity, Scalar
from verify.theories.integrals.numeric.closed import exactly, of_a_polynomial
from verify.theories.integrals.numeric.curves import Curve, Cut, Piece, compare
from verify.theories.integrals.numeric.quadrature import Diverges, enclosed
from verify.theories.integrals.numeric.signs import plain_sign, sign_of

MOST_PIECES = 40
MOST_DIMENSIONS = 4
Body = Callable[[Value], Value]

_open: list[None] = []  # one for each integral that is being worked out


@contextmanager
def _ranked(at: Terms) -> Iterator[float]:
    """Above the variables of the derivatives and integrals around it, and below those of derivatives inside it."""
    _open.append(None)
    try:
        yield 11 + at.depth - 1 / (len(_open) + 1)
    finally:
        _open.pop()


def integrate(at: Terms, body: Body, low: Scalar, high: Scalar, almost_everywhere: bool = False) -> Value:
    """With `almost_everywhere`, the body need not be defined at single points."""
    return _between(at, body, low, high, (lambda _: None) if almost_everywhere else body)


def _between(at: Terms, body: Body, low: Scalar, high: Scalar, at_a_cut: Body) -> Value:
    if type(at.inexact(1)) is float:
        raise Undecided("an integral is not estimated")
    if (order := compare(low, high)) == 0:
        return None
    with _ranked(at) as rank:
        pending, smooth = [(low, high)[::-order]], []
        while pending:
            start, stop = pending.pop()
            piece = Piece(start, stop, rank, at.fuel, sign_of)
            try:
                smooth.append((piece, body(piece.variable)))
            except Cut as cut:
                if cut.piece is not piece:
                    raise
                if len(pending) + len(smooth) > MOST_PIECES:
                    raise Undecided("an integrand switches too often") from None
                at_a_cut(cut.point)
                pending += [(cut.point, piece.high), (piece.low, cut.point)]
            except Undefined:
                body(piece.middle)  # it is so throughout, and the reader is shown a number
                raise Undecided("an integrand is not defined on a part of its interval") from None
        return values.scale(-order, _total(smooth))


def _total(smooth: list[tuple[Piece, Value]]) -> Value:
    """One part that diverges settles it, whatever is not known of the others."""
    doubts: list[Undecided] = []

    def area(piece: Piece, number: Scalar) -> Scalar:
        try:
            return _area(piece, number)
        except Undecided as doubt:
            doubts.append(doubt)
            return 0

    areas = [values.each(lambda number, piece=piece: area(piece, number), value) for piece, value in smooth]  # type: ignore[misc]
    if doubts:
        raise doubts[0]
    return reduce(values.add, areas)


def _area(piece: Piece, number: Scalar) -> Scalar:
    total: Scalar = 0
    if isinstance(number, Curve) and number.piece is piece:
        try:
            total, number = exactly(number)
            if isinstance(number, Curve) and number.piece is piece:
                return total + enclosed(number)
        except Cut as cut:
            if cut.piece is not piece:
                raise
            raise Undecided("the derivative of an integrand switches") from None
    if isinstance(number, Quantity) and number.rank >= piece.rank:
        raise Undecided("this kind of number is not integrated")
    return total + of_a_polynomial([number], piece.low, piece.high)


def integrate_over(at: Terms, body: Body, blank: Value, almost_everywhere: bool = False) -> Value:
    """Over all arrays with the shape of `blank`, one entry after another.

    That shows absolute convergence only for a body of one sign. For any other, Cauchy-Schwarz does: its square times
    each 1 + x[i]^2 has an integral.
    """
    count = len(list(values.entries(blank)))
    if count > MOST_DIMENSIONS:
        raise Undecided("an integral has too many dimensions")
    signs: dict[int, set[int | None]] = {}

    def noting_signs(point: Value) -> Value:
        value = body(point)
        for place, entry in enumerate(values.entries(value) if count > 1 else ()):
            signs.setdefault(place, set()).add(plain_sign(entry, weakly=True))
        return value

    def weighted_square(point: Value) -> Scalar:
        weight = math.prod(1 + entry * entry for entry in values.entries(point))
        return weight * sum(entry * entry for entry in values.entries(body(point)))

    def iterated(inner: Body, fixed: list[Scalar]) -> Value:
        if len(fixed) == count:
            return inner(values.refill(blank, iter(fixed)))

        def at_a_cut(entry: Scalar) -> None:
            with suppress(Diverges):  # a slice has no volume
                iterated(inner, [*fixed, entry]) if not almost_everywhere else None

        return _between(at, lambda entry: iterated(inner, [*fixed, entry]), -math.inf, math.inf, at_a_cut)

    value = iterated(noting_signs, [])
    if any(None in each or each >= {1, -1} for each in signs.values()):
        try:
            iterated(weighted_square, [])
        except Diverges:
            raise Undecided("an integral may not converge absolutely") from None
    return value
