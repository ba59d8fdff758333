"""What a search looks for: values for some binders that meet some conditions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from verify.documents.records import record
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import is_over_outcomes, known_in, speaks_of_chance
from verify.language.tree.claims import Fact, Need, Scope, implicit_symbols
from verify.language.tree.expressions import INTEGER, Binder, Expr, Number, Op, SetOf, Symbol
from verify.language.tree.signs import least_sign
from verify.language.tree.walk import binder_of, is_index, sizes_in, subterms
from verify.refute.evaluation import build
from verify.refute.evaluation.models import model_of
from verify.refute.evaluation.outcomes import SPACE
from verify.refute.evaluation.structure import (
    at_every_outcome,
    is_whole,
    mentions,
    mentions_of,
    remembered,
    runs_over,
    totality,
    varies,
)
from verify.refute.evaluation.values import Point
from verify.refute.numbers.quantity import Rational, Scalar, tidy

MOST_WRITTEN_NUMBERS = 12  # the goal's come first, and more would crowd them out
LAYOUT = build.new_symbol("layout", INTEGER)  # a size of its own: which of the layouts of a table, the smallest first


class Wanted(Enum):
    TRUE = auto()
    FALSE = auto()
    DEFINED = auto()
    UNDEFINED = auto()


@record(eq=False)
class Condition:
    term: Expr
    wanted: Wanted
    is_goal: bool = False
    behind: frozenset[Symbol] = frozenset()  # what its random variables are made of, though it does not say so

    @property
    def symbols(self) -> frozenset[Symbol]:
        return mentions(self.term) | self.behind if self.behind else mentions(self.term)

    @cached_property
    def has_equality(self) -> bool:
        """Whether it asks for two values to be equal, or would be met if a denominator were 0."""
        if self.wanted is Wanted.UNDEFINED:
            return bool(self.denominators)
        return self.wanted is not Wanted.DEFINED and _asks_equality(self.term, self.wanted is Wanted.TRUE)

    @cached_property
    def denominators(self) -> Sequence[Expr]:
        """Those that may be 0, and stand under no binder of theirs."""
        found = (part.args[1] for part in subterms(self.term) if part.op is Op.DIVIDE)
        return [part for part in found if least_sign(part) < 1 and mentions(part) <= self.symbols and not varies(part)]


def _asks_equality(term: Expr, truth: bool) -> bool:
    if term.definition is not None:
        return _asks_equality(term.definition.body, truth)
    if term.op is Op.MEMBER and term.args[1].op is Op.SUCH_THAT:
        return _asks_equality(term.args[1].args[0], truth)
    if term.is_("surely"):
        return truth and _asks_equality(term.args[0], truth)
    if isinstance(term.op, Operator):
        return truth and model_of(term.op).example is not None
    if term.op in ((Op.AND, Op.FORALL, Op.IMPLIES) if truth else (Op.OR, Op.EXISTS)):
        return any(_asks_equality(part, truth) for part in term.args)
    return (
        _asks_equality(term.args[0], not truth) if term.op is Op.NOT else term.op is (Op.EQUAL if truth else Op.UNEQUAL)
    )


class Problem:
    """Conjunctions are split, and a quantifier that asks only for a value gives one more binder to search for."""

    def __init__(self, scope: Scope, goal: Expr | None = None, wanted: Wanted = Wanted.FALSE) -> None:
        self.scope = scope
        self.goal = goal
        self.binders: dict[Symbol, Binder] = {}
        self.conditions: list[Condition] = []
        self.opened: list[Expr] = []  # quantifiers whose binders are among `binders`
        self.fixed: Point = {}  # values that the author gave
        self.written: dict[Symbol, Expr] = {}  # and how they were written
        for entry in scope:
            if isinstance(entry, Binder):
                self._declare(entry)
            elif isinstance(entry, Fact):
                self._want(entry.statement, True, is_goal=False)
            else:
                self.conditions.append(Condition(build.use(entry), Wanted.DEFINED))
        if goal is not None and wanted is Wanted.UNDEFINED:
            self.conditions.append(Condition(goal, wanted, is_goal=True))
        elif goal is not None and wanted is Wanted.DEFINED:  # any values will do that the goal can be put to
            self.conditions.append(Condition(goal, wanted))
        elif goal is not None:
            self._want(goal, wanted is Wanted.TRUE, is_goal=True)
        self.is_random = any(symbol.is_random for symbol in self.binders)
        if self.is_random:
            self._add_a_space()

    def _add_a_space(self) -> None:
        self._declare(Binder(LAYOUT, build.node(Op.AT_LEAST, SetOf(INTEGER), build.number(0))))
        self._declare(Binder(SPACE))
        shaping = [each.term for each in self.conditions if each.wanted is Wanted.TRUE and _may_define(each.term)]
        behind = mentions_of(shaping) | {SPACE}
        for place, each in enumerate(self.conditions):
            if any(symbol.is_random for symbol in each.symbols):
                self.conditions[place] = replace(each, term=at_every_outcome(each.term), behind=behind)

    def _declare(self, binder: Binder) -> None:
        self.binders[binder.symbol] = binder
        if binder.premise is not None:
            self.conditions.append(Condition(binder.premise, Wanted.TRUE))

    def _want(self, term: Expr, truth: bool, is_goal: bool) -> None:
        if term.op is Op.NOT:
            self._want(term.args[0], not truth, is_goal)
        elif term.op is (Op.AND if truth else Op.OR):
            for part in term.args:
                self._want(part, truth, is_goal)
        elif term.op is Op.IMPLIES and not truth:
            self._want(term.args[0], True, is_goal)
            self._want(term.args[1], False, is_goal)
        elif term.op is (Op.EXISTS if truth else Op.FORALL) and self._can_open(binder_of(term)):
            self.opened.append(term)
            self._declare(binder_of(term))
            self._want(term.args[0], truth, is_goal)
        else:
            self.conditions.append(Condition(term, Wanted.TRUE if truth else Wanted.FALSE, is_goal))

    def _can_open(self, binder: Binder) -> bool:
        is_listed = runs_over(binder, Op.RANGE, Op.LISTED) and not binder.symbol.is_random
        return binder.symbol not in self.binders and not is_listed

    @cached_property
    def goal_first(self) -> Sequence[Condition]:
        """Most steps are true, so the goal is what turns most values away."""
        return [*reversed([c for c in self.conditions if c.is_goal]), *(c for c in self.conditions if not c.is_goal)]

    @cached_property
    def sizes(self) -> Sequence[Binder]:
        """The integers on which a shape, a range or an exponent may depend. z3 needs them fixed."""
        integers = [
            binder
            for binder in self.open_binders
            if isinstance(binder.symbol.type, Number) and is_whole(binder.symbol.type) and not binder.symbol.is_random
        ]
        shapes = [size for symbol in self.binders for size in sizes_in(symbol.type)]
        shaping = mentions_of(shapes) | {LAYOUT}
        if any(binder.symbol not in shaping for binder in integers):
            shaping = shaping.union(*(survey.shaping for survey in self._surveys))
        shaping |= mentions_of(each.domain for each in self.open_binders if each.symbol.is_random and each.domain)
        for binder in reversed(integers):
            if binder.symbol in shaping and binder.domain is not None:
                shaping |= mentions(binder.domain)
        return [binder for binder in integers if binder.symbol in shaping]

    @cached_property
    def has_integrals(self) -> bool:
        return any(part.is_("integral") for part in subterms(*[each.term for each in self.conditions]))

    @cached_property
    def asks_for_tails(self) -> bool:
        """Whether it may turn on more than finitely many means, which some finite table always matches."""
        return any(each.wanted is Wanted.UNDEFINED or _speaks_of_tails(each.term) for each in self.conditions)

    @cached_property
    def conditioned_on(self) -> frozenset[Symbol]:
        """The random variables that stand after a bar."""
        parts = subterms(*[each.term for each in self.conditions]) if self.is_random else ()
        known = mentions_of(each for part in parts if is_over_outcomes(part) for each in known_in(part))
        return frozenset(symbol for symbol in known if symbol.is_random)

    @cached_property
    def open_binders(self) -> Sequence[Binder]:
        return [binder for symbol, binder in self.binders.items() if symbol not in self.fixed]

    @cached_property
    def unknowns(self) -> Sequence[Binder]:
        """The binders that are searched for once the sizes are fixed."""
        settled = {binder.symbol for binder in self.sizes}
        return [binder for binder in self.open_binders if binder.symbol not in settled]

    @cached_property
    def numbers(self) -> Sequence[Rational]:
        """Those that the claim mentions, and their neighbours: thresholds often lie there."""
        written = dict.fromkeys(number for survey in self._surveys for number in survey.numbers)
        return [number + step for number in list(written)[:MOST_WRITTEN_NUMBERS] for step in (0, 1, -1, -2 * number)]

    @cached_property
    def landmarks(self) -> Sequence[Scalar]:
        """Irrational numbers at which its functions do something, which no pool of fractions holds."""
        operators = dict.fromkeys(operator for survey in self._surveys for operator in survey.operators)
        return list(dict.fromkeys(number for operator in operators for number in model_of(operator).landmarks()))

    @cached_property
    def _surveys(self) -> Sequence[_Survey]:
        return [_survey(condition.term) for condition in self.goal_first]


@remembered
def _may_define(statement: Expr) -> bool:
    """Whether a layout may make a random variable from it."""
    return any(part.is_(Op.EQUAL, "distributed") and any(map(varies, part.args)) for part in subterms(statement))


@remembered
def _speaks_of_tails(statement: Expr) -> bool:
    def is_endless(part: Expr) -> bool:
        return part.is_("defined") or (part.binder is not None and not is_index(part.binder))

    return any(is_endless(part) and speaks_of_chance(*part.args) for part in subterms(statement))


class _Survey(NamedTuple):
    numbers: Sequence[Rational]
    shaping: frozenset[Symbol]
    operators: Sequence[Operator]


@remembered
def _survey(term: Expr) -> _Survey:
    """Remembered, because each step of a proof has all the earlier ones in its scope."""
    parts = list(subterms(term))
    return _Survey(
        list(dict.fromkeys(tidy(part.number) for part in parts if part.number and part.number not in (1, 2))),
        mentions_of(shaping for part in parts for shaping in _shaping(part)),
        [part.op for part in parts if isinstance(part.op, Operator)],
    )


def is_plainly_met(need: Need) -> bool:
    """Most terms have no need that could be broken, which spares the search."""
    positive = totality(need.term)
    return positive is not None and positive <= implicit_symbols(need.scope)


def _shaping(term: Expr) -> Iterator[Expr]:
    yield from sizes_in(term.type)
    if term.binder is not None and term.binder.domain is not None:
        yield term.binder.domain
    if term.op is Op.POWER and is_whole(term.args[1].type) or term.op is Op.GRAD:
        yield term.args[1]
    elif term.op is Op.CALL or (isinstance(term.op, Operator) and model_of(term.op).counts):
        yield from term.args
