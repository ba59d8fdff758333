"""Makes the numbers of a counterexample simpler, keeping it one."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from verify.refute.evaluation import values
from verify.refute.evaluation.sampling import SIMPLE, cost
from verify.refute.evaluation.structure import is_whole
from verify.refute.evaluation.values import Point, refilled
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Rational, Scalar, is_rational, tidy
from verify.refute.searching.guessing import Guesser

SIMPLEST_TRIED = 13  # for one entry: the integers up to 5, the halves and 1/3
MOST_ENUMERATED = 400  # points, in search of a simpler solution far from this one
MOST_ENTRIES_PAIRED = 12  # the pairs grow as the square
DENOMINATORS = (1, 2, 3, 5, 10, 20, 50, 100, 10**3, 10**4, 10**6)  # to which one entry is rounded
COMMON_DENOMINATORS = (1, 2, 10, 1000)  # to which all are rounded at once


class Shrinker:
    """`best` is a solution at every moment, so the fuel may end the work anywhere."""

    def __init__(self, guesser: Guesser, point: Point) -> None:
        self.guesser = guesser
        self.best = point
        self.symbols = [binder.symbol for binder in guesser.problem.unknowns]
        self._owners = values.owners_in(point, self.symbols)

    def numbers(self, point: Point) -> list[Scalar]:
        return values.numbers_in(point, self.symbols)

    def cost(self, point: Point) -> int:
        return sum(map(cost, self.numbers(point)))

    def offer(self, point: Point | None) -> bool:
        """Takes a solution if it is simpler."""
        is_simpler = point is not None and self.cost(point) < self.cost(self.best)
        self.best = point if point is not None and is_simpler else self.best
        return is_simpler

    def shrink(self) -> None:
        before = None
        while before is not self.best:
            before = self.best
            for numbers in self._all_at_once():
                self._try(dict(enumerate(numbers)))
            self._zero(self._nonzero())
            for position in self._nonzero():
                simpler = _simpler(self.numbers(self.best)[position], self.guesser.problem.landmarks)
                any(self._try({position: number}) for number in simpler)
            for positions in self._ties():
                any(self._try(dict.fromkeys(positions, number)) for number in SIMPLE[:SIMPLEST_TRIED])
            if before is self.best and len(self._owners) <= MOST_ENTRIES_PAIRED:
                for pair in itertools.combinations(range(len(self._owners)), 2):
                    any(self._try(dict(zip(pair, two, strict=True))) for two in itertools.product(SIMPLE[:3], repeat=2))
        for point in itertools.islice(self.guesser.simplest_points(self.best), MOST_ENUMERATED):
            self._try(dict(enumerate(self.numbers(point))))

    def _nonzero(self) -> list[int]:
        self.guesser.judge.fuel.spend(0)
        return [position for position, number in enumerate(self.numbers(self.best)) if cost(number)]

    def _ties(self) -> list[list[int]]:
        """Equal values of a random variable, which a condition on it may need to stay equal."""
        groups: dict[object, list[int]] = {}
        for position, number in enumerate(self.numbers(self.best)):
            if self._owners[position].is_random:
                groups.setdefault((self._owners[position], number), []).append(position)
        return [positions for positions in groups.values() if len(positions) > 1]

    def _zero(self, positions: list[int]) -> None:
        """Makes a whole run of entries 0, or else its halves, since a long vector has too many to go one by one."""
        if len(positions) > 1 and not self._try(dict.fromkeys(positions, 0)):
            self._zero(positions[len(positions) // 2 :])
            self._zero(positions[: len(positions) // 2])

    def _all_at_once(self) -> Iterator[list[Scalar]]:
        numbers = self.numbers(self.best)
        for denominator in COMMON_DENOMINATORS:
            with suppress(Undecided, OverflowError):
                yield [_near(number, denominator) for number in numbers]
        if all(map(is_rational, numbers)) and any(numbers):
            common = Fraction(math.lcm(*(n.denominator for n in numbers)), math.gcd(*(n.numerator for n in numbers)))
            for factor in (common, -1):
                pairs = zip(numbers, self._owners, strict=True)
                yield [number if is_whole(owner.type) else tidy(number * factor) for number, owner in pairs]

    def _try(self, changes: dict[int, Scalar]) -> bool:
        old = self.numbers(self.best)
        self.guesser.judge.fuel.spend(1 + len(old) // 8)
        if sum(cost(number) - cost(old[position]) for position, number in changes.items()) >= 0:
            return False
        if any(is_whole(self._owners[position].type) and number % 1 for position, number in changes.items()):
            return False
        point = refilled(
            self.best, self.symbols, (changes.get(position, number) for position, number in enumerate(old))
        )
        return self.offer(self.guesser.solution_near(point))


def _near(number: Scalar, denominator: int) -> Rational:
    return tidy(Fraction(number if is_rational(number) else float(number)).limit_denominator(denominator))


def _simpler(number: Scalar, landmarks: Sequence[Scalar]) -> list[Scalar]:
    nearby = [-number]
    with suppress(Undecided, OverflowError):
        whole = int(_near(number, 1))
        nearby = [whole - (whole >> shift) for shift in range(1, min(whole.bit_length(), 64) + 1)]
        nearby += [_near(number, denominator) for denominator in DENOMINATORS]
        nearby += [tidy(Fraction(1, max(_near(number, 10**9).denominator >> shift, 1))) for shift in (1, 2, 3)]
    others = dict.fromkeys((*SIMPLE[:SIMPLEST_TRIED], *nearby, *landmarks))
    return sorted((other for other in others if cost(other) < cost(number)), key=cost)
