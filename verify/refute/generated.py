"""Search by Hypothesis, which is good at odd numbers that no pool of ours holds."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from contextlib import suppress

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, settings, strategies

from verify.elaborate.tree import Op
from verify.refute import values
from verify.refute.limits import OutOfWork, Undecided
from verify.refute.quantity import tidy
from verify.refute.repair import refilled
from verify.refute.structure import is_whole
from verify.refute.values import Point
from verify.refute.wander import Wanderer

EXAMPLES = 150
MOST_ENTRIES = 40

# Every setting is given, because Hypothesis changes its defaults where the variable CI is set.
_SETTINGS = settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
    print_blob=False,
    backend="hypothesis",
)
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

    @_SETTINGS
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

    # Even with no database, Hypothesis writes caches to its home, which is in the working folder unless it is moved.
    home = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory() as folder, suppress(_Stop):
        configuration.set_hypothesis_home_dir(folder)
        try:
            explore()
        finally:
            configuration.set_hypothesis_home_dir(home)
    return found[0] if found else None
