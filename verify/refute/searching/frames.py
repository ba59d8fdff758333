"""Frames: values for the sizes of a problem, the least first."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Container, Iterator
from contextlib import suppress

from verify.language.tree.expressions import Binder, Symbol
from verify.refute.evaluation.sampling import by_total
from verify.refute.evaluation.values import Environment, Finite, Integers, Point, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import is_rational
from verify.refute.searching.judge import Judge
from verify.refute.searching.layouts import MOST_LAYOUTS
from verify.refute.searching.problem import LAYOUT

MOST_TRIED = 2000  # the assumptions may turn every frame down
LADDER = (4, 5, 6, 8, 12, 17, 33, 65, 130, 300, 1001, 10_001)  # about doubling, and just past round numbers


def small_frames(judge: Judge) -> Iterator[Point]:
    for ranks in itertools.islice(by_total(len(judge.problem.sizes)), MOST_TRIED):
        is_laid_out = not judge.problem.is_random or max(ranks[-1:], default=0) < MOST_LAYOUTS  # the last size
        if is_laid_out and (frame := _ranked_frame(judge, iter(ranks))) is not None:
            yield frame


def large_frames(judge: Judge) -> Iterator[Point]:
    """One size large and the others least, or all of them large."""
    written = (int(number) for number in judge.problem.numbers if number.denominator == 1 and number > LADDER[0])
    groups = [{binder.symbol} for binder in judge.problem.sizes if binder.symbol is not LAYOUT]
    groups += [set().union(*groups)] if len(groups) > 1 else []
    for size, group in itertools.product(sorted({*LADDER, *written}), groups):
        if (frame := with_some_larger(judge, group, size)) is not None:
            yield frame


def resized(judge: Judge, frame: Point, changes: Point) -> Point | None:
    return _frame(judge, lambda binder, _: changes.get(binder.symbol, frame[binder.symbol]))


def _ranked_frame(judge: Judge, ranks: Iterator[int]) -> Point | None:
    return _frame(judge, lambda _, domain: _nth(domain, next(ranks)))


def with_some_larger(judge: Judge, large: Container[Symbol], size: int) -> Point | None:
    return _frame(judge, lambda binder, domain: size if binder.symbol in large else _nth(domain, 0))


def _nth(domain: Value, rank: int) -> int | None:
    if isinstance(domain, Integers) and is_rational(domain.low):
        return int(domain.low) + rank
    if isinstance(domain, Finite):
        return domain.members[rank] if rank < len(domain.members) else None
    return (rank + 1) // 2 * (1 if rank % 2 else -1)


def _frame(judge: Judge, choose: Callable[[Binder, Value], int | None]) -> Point | None:
    """None if the sizes alone already break an assumption."""
    problem = judge.problem
    frame = dict(problem.fixed)
    for binder in problem.sizes:
        judge.fuel.spend()
        domain = None
        with suppress(Undecided, Undefined):
            domain = binder.domain and judge.plain.value(binder.domain, Environment(frame))
        if (size := choose(binder, domain)) is None:
            return None
        frame[binder.symbol] = size
    if problem.is_random and judge.tables.layout(frame) is None:
        return None
    env = Environment(frame)
    settled = (
        condition for condition in problem.conditions if not condition.is_goal and condition.symbols <= frame.keys()
    )
    return None if any(judge.screen(condition, env) is False for condition in settled) else frame
