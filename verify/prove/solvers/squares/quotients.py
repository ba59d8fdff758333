"""Quotients of polynomials, in lowest terms."""

from __future__ import annotations

from dataclasses import dataclass

from verify.prove.solvers.squares.polynomials import Terms, cofactors, leading_sign, plus, scaled, times


@dataclass(slots=True)
class Quotient:
    """The two have no common divisor, and the leading term below is positive. So equal quotients look the same."""

    above: Terms
    below: Terms

    @staticmethod
    def of(above: Terms, below: Terms) -> Quotient:
        return _signed(*cofactors(above, below)[1:]) if above else Quotient({}, _one(below))

    def __bool__(self) -> bool:
        return bool(self.above)

    def __neg__(self) -> Quotient:
        return Quotient(scaled(self.above, -1), self.below)

    def __add__(self, other: Quotient) -> Quotient:
        if not (self and other):
            return self or other
        if self.below == other.below:
            return Quotient.of(plus(self.above, other.above), self.below)
        common, first, second = cofactors(self.below, other.below)
        total = Quotient.of(plus(times(self.above, second), times(other.above, first)), common)  # all that can cancel
        return total and _signed(total.above, times(total.below, times(first, second)))

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient | int) -> Quotient:
        if isinstance(other, int):
            return Quotient.of(scaled(self.above, other), self.below)
        if not (self and other):
            return self and other
        (_, a, d), (_, c, b) = cofactors(self.above, other.below), cofactors(other.above, self.below)
        return _signed(times(a, c), times(b, d))

    def __truediv__(self, other: Quotient | int) -> Quotient:
        if not other:
            raise ZeroDivisionError
        if isinstance(other, int):
            return Quotient.of(self.above, scaled(self.below, other))
        return self * _signed(other.below, other.above)


def _signed(above: Terms, below: Terms) -> Quotient:
    sign = leading_sign(below)
    return Quotient(scaled(above, sign), scaled(below, sign))


def _one(like: Terms) -> Terms:
    return {(0,) * len(next(iter(like))): 1}
