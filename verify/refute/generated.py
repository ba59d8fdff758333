"""Search by Hypothesis, which is good at odd numbers that no pool of ours holds."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from hypothesis import given, settings, strategies

from verify.elaborate.tree import Op
from verify.refute import values
from verify.refute.hypothesis_setup import SETTINGS, scratch_home
from verify.refute.limits import OutOfWork, Undecided
from verify.refute.quantity import tidy
from verify.refute.repair import refilled
from verify.refute.structure import is_whole
from verify.refute.values import Point
from verify.refute.wander import Wanderer

EXAMPLES = 150
MOST_ENTRIES = 40

_WHOLE = strategies.integers(-(10**6), 10**6)
_REAL = strategies.one_of(_WHOLE, strategies.fractions(-3, 3, max_denominator=1000).map(tidy))


class _Stop(BaseException):
    """Hypothesis would catch an Exception, and replay it."""


def search_with_hypothesis(wanderer: Wanderer, frames: Sequence[Point]) -> Point | None:
    """Equalities are met by mending what is drawn: filtering would leave no examples."""
    symbols = [
        binder.symbol
        for binder in wanderer.problem.unknowns
        if binder.domain is None or binder.domain.op is not Op.LISTED
    ]
    found: list[Point] = []

    @settings(SETTINGS, max_examples=EXAMPLES)
    @given(strategies.data())
    def explore(data: strategies.DataObject) -> None:
        try:
            with suppress(Undecided):
                point = wanderer.start(frames[data.draw(strategies.integers(0, len(frames) - 1))])
                kinds = [_WHOLE if is_whole(s.type) else _REAL for s in symbols for _ in values.entries(point[s])]
                drawn = data.draw(strategies.tuples(*kinds)) if len(kinds) <= MOST_ENTRIES else None
                if drawn and (solution := wanderer.mended(refilled(point, symbols, iter(drawn)))) is not None:
                    found.append(solution)
                    raise _Stop
        except OutOfWork:
            raise _Stop from None

    with scratch_home(), suppress(_Stop):
        explore()
    return found[0] if found else None
