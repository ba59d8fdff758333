"""Equations between words as rewrite rules, completed by Buchberger's method as far as a limit allows.

The search works on words alone. A rule records how it arose, and is proved only if a proof comes to use it.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from verify.kernel.arithmetic import ONE, ZERO, constant, multiply, reciprocal, scale, subtract, value_of
from verify.kernel.formulas import TRUE, equal, negate, within
from verify.kernel.terms import Rejected, Term, variable
from verify.kernel.theorem import Theorem, specialise
from verify.prove.facts.context import Context
from verify.prove.facts.signs import shows
from verify.prove.rewriting.simplify import polynomial_form, simplified, simplify
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.parts import atoms
from verify.theories.matrices.words import (
    COLUMN,
    ROW,
    Axis,
    Polynomial,
    Word,
    at,
    collected,
    entry_in,
    entry_of,
    is_connected,
    joined,
    order_of,
    ranges_of,
    transposed,
)
from verify.theories.matrices.zeros import Zero, added, assumed_inside

MOST_PAIRS = 120  # of overlapping rules that are looked into, for each equation that is given
MOST_MATRICES = 8  # in a word; the kernel's normal form holds one sum to ten indices
MOST_WORDS = 24  # in a rule
STEPS_FOR_A_WORD = 12
STEPS_FOR_A_PROVED_WORD = 500
MINUS_ONE = constant(-1)
_LEFT, _RIGHT = variable("word'left", "int"), variable("word'right", "int")


class Use(NamedTuple):
    """A relation, times a number and a word on each side."""

    number: Term
    left: Word
    relation: Relation
    right: Word

    def words(self) -> Iterator[tuple[Word, Term]]:
        for word, number in self.relation.polynomial.items():
            yield joined(self.left, word, self.right), multiply(self.number, number)

    def proved(self, scalars: Scalars) -> Zero:
        """At ROW and COLUMN, which are assumed in range."""
        relation = self.relation
        row, column = _LEFT if self.left else ROW, _RIGHT if self.right else COLUMN
        scalars.context.search.spend(STEPS_FOR_A_PROVED_WORD * len(relation.polynomial))
        left = at(entry_of(self.left), ROW, row) if self.left else ONE
        right = at(entry_of(self.right), column, COLUMN) if self.right else ONE
        inner = ranges_of((row, self.left and relation.rows or None), (column, self.right and relation.columns or None))
        return relation.at(row, column).times(multiply(left, right)).summed(inner).times(self.number)


class Scalars:
    """The arithmetic of coefficients, which may divide by what the context knows not to be 0."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.was_asked = False

    def tidied(self, number: Term) -> Term:
        if all(atom.op != "reciprocal" for atom in atoms(number)):
            return number
        self.was_asked = True
        return ZERO if self.vanishes(number) else simplified(self.context, number)

    def vanishes(self, number: Term) -> Theorem | None:
        step = simplify(self.context, equal(number))
        if not step or step[0] is not TRUE:
            step = polynomial_form(self.context, equal(number))
        return restate(equal(number), step[1]) if step and step[0] is TRUE else None

    def can_divide(self, number: Term) -> bool:
        self.was_asked |= value_of(number) is None
        return shows(self.context, negate(equal(number))) is not None


def sum_of(uses: Sequence[Use], rows: Axis, columns: Axis, scalars: Scalars) -> Zero:
    return added(each.proved(scalars) for each in uses).where(assumed_inside(ranges_of((ROW, rows), (COLUMN, columns))))


@dataclass(eq=False)
class Relation:
    """A polynomial that is 0: it is given so at ROW and COLUMN, or is the sum of some uses of others."""

    polynomial: Polynomial
    rows: Axis
    columns: Axis
    given: Theorem | None = None
    uses: Sequence[Use] = ()
    scalars: Scalars | None = None

    @cached_property
    def entry(self) -> Term:
        return entry_in(self.polynomial)

    @cached_property
    def _law(self) -> Theorem:
        return supposing(within(ranges_of((ROW, self.rows), (COLUMN, self.columns))), self.given or self._derived())

    def _derived(self) -> Theorem:
        if self.scalars is None:
            raise Rejected("a relation has no origin")
        whole = sum_of(self.uses, self.rows, self.columns, self.scalars)
        if (gap := subtract(self.entry, whole.number)) is ZERO:
            return whole.theorem
        if (cancels := self.scalars.vanishes(gap)) is None:
            raise Rejected("the words do not add up in the kernel")
        return added([whole, Zero(gap, cancels)]).theorem

    def at(self, row: Term, column: Term) -> Zero:
        number, law = at(self.entry, row, column), specialise(self._law, {ROW: row, COLUMN: column})
        inside = assumed_inside(ranges_of((row, self.rows), (column, self.columns)))
        return Zero(number, restate(equal(number), law, *inside))

    def turned(self) -> Relation:
        return Relation(transposed(self.polynomial), self.columns, self.rows, self.at(COLUMN, ROW).theorem)


class Rules:
    """Each is a relation in which the greatest word has the coefficient 1."""

    def __init__(self, by_lead: dict[Word, Relation] | None = None, undivided: Sequence[Term] = ()) -> None:
        self.by_lead = dict(by_lead or {})
        self.undivided = list(undivided)  # leading coefficients that may be 0, and so kept a relation from use

    def _redex(self, word: Word) -> tuple[Word, Relation, Word] | None:
        for length in sorted({len(lead) for lead in self.by_lead}):
            for start in range(len(word) - length + 1):
                if rule := self.by_lead.get(word[start : start + length]):
                    return word[:start], rule, word[start + length :]
        return None

    def reduced(self, polynomial: Polynomial, scalars: Scalars, tidy: bool = False) -> tuple[Polynomial, list[Use]]:
        """The normal form, and the uses that were added to reach it."""
        left, done, uses = dict(polynomial), dict[Word, Term](), list[Use]()
        while left:
            word = max(left, key=order_of)
            scalars.context.search.spend(STEPS_FOR_A_WORD + len(left))
            if tidy and (number := scalars.tidied(left[word])) is not left[word]:
                left[word] = number
            if left[word] is not ZERO and (found := self._redex(word)):
                uses.append(Use(scale(left[word], -1), *found))
                left = collected([*left.items(), *uses[-1].words()])
            elif (number := left.pop(word)) is not ZERO:
                done[word] = number
        return done, uses

    def completed(self, relations: Sequence[Relation], scalars: Scalars) -> Rules:
        more, serial = Rules(self.by_lead, self.undivided), count()
        waiting: list[tuple[object, int, list[Use]]] = []

        def wait(word: Word, *uses: Use) -> None:
            heapq.heappush(waiting, (order_of(word), next(serial), list(uses)))

        for relation in relations:
            for way in (relation, relation.turned()):
                wait((), Use(ONE, (), way, ()))
        for _ in range(MOST_PAIRS * len(relations)):
            if not waiting:
                break
            if new := more._rule(heapq.heappop(waiting)[-1], scalars):
                lead = next(iter(new.polynomial))
                for old in [old for old in more.by_lead if _holds(old, lead)]:
                    wait(old, Use(ONE, (), more.by_lead.pop(old), ()))
                more.by_lead[lead] = new
                for old in more.by_lead:
                    for first, second in dict.fromkeys([(old, lead), (lead, old)]):
                        for before, after in _overlaps(first, second):
                            uses = (
                                Use(ONE, (), more.by_lead[first], after),
                                Use(MINUS_ONE, before, more.by_lead[second], ()),
                            )
                            wait(first + after, *uses)
        return more

    def _rule(self, uses: list[Use], scalars: Scalars) -> Relation | None:
        polynomial, more = self.reduced(collected(part for use in uses for part in use.words()), scalars, tidy=True)
        lead, number = next(iter(polynomial.items()), ((), ZERO))
        if not lead or not is_connected(lead) or len(polynomial) > MOST_WORDS or _recurs(lead, polynomial):
            return None
        if not scalars.can_divide(number):
            self.undivided.append(number)
            return None
        factor = reciprocal(number)
        monic = {word: scalars.tidied(multiply(factor, each)) for word, each in polynomial.items()} | {lead: ONE}
        uses = [use._replace(number=multiply(factor, use.number)) for use in (*uses, *more)]
        return Relation(monic, lead[0].rows, lead[-1].columns, uses=uses, scalars=scalars)


def _holds(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word) - len(part) + 1))


def _overlaps(first: Word, second: Word) -> Iterator[tuple[Word, Word]]:
    """Where the end of one is the beginning of the other: what the first has before that, and the second after."""
    for shared in range(1, min(len(first), len(second))):
        if first[-shared:] == second[:shared] and matrices_in(first + second[shared:]) <= MOST_MATRICES:
            yield first[:-shared], second[shared:]


def matrices_in(word: Word) -> int:
    return sum(not each.is_diagonal and each.entry is not ONE for each in word)


def _recurs(lead: Word, polynomial: Polynomial) -> bool:
    """Whether a sum in a coefficient may hold the leading word, as in x = (vᵀx)·u, so that rewriting would not end."""
    arrays = {name for each in lead for name in each.entry.free if isinstance(name.sort, tuple)}
    return any(atom.op == "sum" and arrays <= atom.free for number in polynomial.values() for atom in atoms(number))
