"""Search by Hypothesis, which is good at odd numbers that no pool of ours holds."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from hypothesis import given, settings, strategies

from verify.language.tree.expressions import Op
from verify.refute.evaluation import values
from verify.refute.evaluation.structure import is_whole, runs_over
from verify.refute.evaluation.values import Point, refilled
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Rational, tidy
from verify.refute.searching.guessing import Guesser
from verify.refute.searching.hypothesis_setup import SETTINGS, isolated

EXAMPLES = 100  # Hypothesis's own default
NUMBERS_IN_AN_EXAMPLE = 7  # they repeat along a longer point; a prime, so that its rows differ


def search_with_hypothesis(guesser: Guesser, frames: Sequence[Point]) -> Point | None:
    """Equalities are met by mending what is drawn: filtering would leave no examples."""
    symbols = [binder.symbol for binder in guesser.problem.unknowns if not runs_over(binder, Op.LISTED)]
    for example, frame in zip(_examples(), itertools.cycle(frames)):
        with suppress(Undecided):
            point = guesser.random_point(frame)
            wholes = [is_whole(owner.type) for owner in values.owners_in(point, symbols)]
            numbers = (round(number) if whole else number for whole, number in zip(wholes, itertools.cycle(example)))
            if (found := guesser.solution_near(refilled(point, symbols, numbers))) is not None:
                return found
    return None


@cache
def _examples() -> list[tuple[Rational, ...]]:
    """Drawn apart from the search, whose state would make Hypothesis call the strategy flaky."""
    number = strategies.integers(-(10**6), 10**6) | strategies.fractions(-3, 3, max_denominator=1000).map(tidy)
    drawn: list[tuple[Rational, ...]] = []

    @settings(SETTINGS, max_examples=EXAMPLES)
    @given(strategies.tuples(*[number] * NUMBERS_IN_AN_EXAMPLE))
    def collect(example: tuple[Rational, ...]) -> None:
        drawn.append(example)

    with isolated():
        collect()
    return drawn
