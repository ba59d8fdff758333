"""Runs an attempt at each small value of the integers that turn out to need one."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from verify.language.tree.expressions import Op, Symbol
from verify.opinion.algebra import Algebra, TooNarrow
from verify.opinion.formulas import Split
from verify.opinion.limits import TooLarge, Undecided, Work
from verify.opinion.operators import OPERATORS
from verify.opinion.questions import Question
from verify.opinion.translation import NeedsValue, Translation

LARGEST_SIZE = 3
NARROWEST_RING, WIDEST_RING = 16, 256  # a term costs in proportion to the generators, used or not
CASE_WORK = 50

Integers = Mapping[Symbol, int]
Outcome = TypeVar("Outcome")


def at_each_size(
    question: Question, work: Work, attempt: Callable[[Algebra, Integers], Outcome], only: Integers | None = None
) -> Iterator[Outcome]:
    """With `only`, an integer has the value given there, or else every value that it can have."""
    waiting: deque[Integers] = deque([{}])
    width = NARROWEST_RING
    while waiting:
        work.charge(CASE_WORK)
        integers, algebra = waiting.popleft(), Algebra(width, work)
        try:
            try:
                yield attempt(algebra, integers)
            except NeedsValue as need:
                symbol, values = _values(
                    question, Translation(OPERATORS, algebra, question.binders, integers), need.symbol, only
                )
                waiting.extend({**integers, symbol: value} for value in values)
        except TooNarrow:
            if (width := 2 * width) > WIDEST_RING:
                raise TooLarge from None
            waiting.appendleft(integers)


def _values(question: Question, at: Translation, symbol: Symbol, only: Integers | None) -> tuple[Symbol, Sequence[int]]:
    """For this integer, or for one that its range depends on."""
    if only is not None and symbol in only:
        return symbol, [only[symbol]]
    binder = next(binder for binder in question.binders if binder.symbol is symbol)
    domain = binder.domain
    try:
        if domain and domain.op is Op.RANGE:
            return symbol, at.span(domain.args[0], domain.args[1], at.names)
        if domain and domain.op is Op.LISTED:
            return symbol, [at.integer(member, at.names) for member in domain.args]
        least = at.integer(domain.args[0], at.names) if domain and domain.op is Op.AT_LEAST else -2
    except NeedsValue as need:
        return _values(question, at, need.symbol, only)
    except Split:
        raise Undecided("a range depends on a condition") from None
    if only is not None:
        raise Undecided("it does not know the sizes of the counterexample")
    return symbol, range(least, max(LARGEST_SIZE, least + 2) + 1)
