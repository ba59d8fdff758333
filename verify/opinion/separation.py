"""Looks for exact values that meet the whole scope and make the two sides differ.

Guessing may go wrong in any way. Only `_separates` counts, which reads every entry of the scope afresh at the values.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random

from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Binder, Function, SetOf, Symbol
from verify.opinion.algebra import Algebra, Poly
from verify.opinion.formulas import Sign, Split
from verify.opinion.limits import TooLarge, Undecided, Work
from verify.opinion.operators import OPERATORS
from verify.opinion.questions import Question
from verify.opinion.signs import ZERO, Contradiction
from verify.opinion.sizes import Integers, at_each_size
from verify.opinion.translation import Entry, Translation
from verify.opinion.values import Array, Value, entries

SEPARATION_WORK = 60_000
GUESSES_AT_A_SIZE = 8
_SMALL = [Fraction(each) for each in (1, 2, 3, -1, -2, -3, 5, "1/2", "-1/2", "1/3", 0)]

Point = Mapping[tuple[Symbol, int], Fraction]  # by variable and place


def separating_values(question: Question, first: Point | None = None) -> str | None:
    """The values and the two sides there, in words. `first` is tried before any guess."""
    with suppress(Undecided, TooLarge):
        if first:
            found = at_each_size(question, Work(SEPARATION_WORK), partial(_separates, question, first), {})
            if words := next(found, None):
                return words
    with suppress(Undecided, TooLarge):
        return next(filter(None, at_each_size(question, Work(SEPARATION_WORK), partial(_search, question))), None)
    return None


def _search(question: Question, algebra: Algebra, integers: Integers) -> str | None:
    at = Translation(OPERATORS, algebra, question.binders, integers)
    try:
        for entry in question.scope:
            if isinstance(entry, Binder):
                at.named(entry.symbol, at.names)
                at.knowledge.assume(at.premise(entry, at.names))
            elif isinstance(entry, Fact):
                at.knowledge.assume(at.statement(entry.statement, at.names))
        at.knowledge.settle()
    except (Contradiction, Split):
        return None
    at.statement(question.equality, at.names)  # so that each integer in it gets its values
    conditions = [*at.knowledge.comparisons, *(Sign(poly, ZERO) for poly in at.knowledge.equations())]
    for seed in range(GUESSES_AT_A_SIZE):
        with suppress(Undecided):
            point = _guess(at, conditions, Random(seed))
            if words := _separates(question, point, Algebra(algebra.ring.ngens, algebra.work), integers):
                return words
    return None


def _guess(at: Translation, conditions: list[Sign], random: Random) -> Point:
    """Gives each entry in turn a small value, or the one that an equation leaves it."""
    algebra, point = at.algebra, {}
    free = {number: atom.head for number, atom in algebra.atoms.items() if isinstance(atom.head, Entry)}
    # What an equation gives outright comes last, when the rest of that equation is known.
    given = {n for each in conditions if each.allowed == ZERO for n in free if algebra.ring.gens[n].LM in each.poly}
    order = sorted(free, key=lambda number: (number in given, random.random()))
    waiting: dict[int, list[Sign]] = {}  # by the first entry in each that has no value yet

    def wait(some: list[Sign]) -> None:
        for each in some:
            within = algebra.within(each.poly)
            waiting.setdefault(next((number for number in order if number in within), -1), []).append(each)

    wait(conditions)
    for number in order:
        concerned = waiting.pop(number, [])
        for value in _candidates(algebra, number, concerned, random):
            if free[number].integer and value.denominator != 1:
                continue
            substitute = at.functions.substitution({number: algebra.constant(value)})
            after = [Sign(substitute(each.poly), each.allowed) for each in concerned]
            if all(at.signs.of(each.poly) <= each.allowed for each in after if each.poly.is_ground):
                wait(after)
                point[free[number].symbol, free[number].place] = value
                break
        else:
            raise Undecided("the guess leads nowhere")
    return point


def _candidates(algebra: Algebra, number: int, conditions: list[Sign], random: Random) -> Iterator[Fraction]:
    line = {algebra.ring.gens[number].LM, algebra.ring.zero_monom}
    for each in conditions:
        if each.allowed == ZERO and each.poly and each.poly.keys() <= line:
            root = -each.poly.coeff(1) / each.poly.LC
            yield Fraction(int(root.numerator), int(root.denominator))
    yield from sorted(_SMALL, key=lambda value: (not value, random.random()))


def _separates(question: Question, point: Point, algebra: Algebra, integers: Integers) -> str | None:
    def value_of(entry: Entry) -> Fraction:
        value = point.get((entry.symbol, entry.place), Fraction(1 + len(entry.symbol.name) + entry.place))
        if entry.integer and value.denominator != 1:
            raise Undecided("an integer was given a fraction")
        return value

    at, shown = Translation(OPERATORS, algebra, question.binders, integers, value_of), []
    with suppress(Split):
        for entry in question.scope:
            if isinstance(entry, Binder):
                symbol, value = entry.symbol, at.named(entry.symbol, at.names)
                is_plain = not isinstance(symbol.type, Function | SetOf)
                if not at.knowledge.truth(at.premise(entry, at.names)) or (is_plain and not entries(value)):
                    return None
                example = "a quadratic" if isinstance(symbol.type, Function) else "any set"
                shown.append(f"{symbol.name} = {_written(value) if is_plain else example}")
            elif isinstance(entry, Fact) and not at.knowledge.truth(at.statement(entry.statement, at.names)):
                return None
        if at.knowledge.truth(at.value(question.equality, at.names)) is False:
            sides = [at.value(side, at.names) for side in question.equality.args]
            is_rational = all(entry.is_ground for side in sides for entry in entries(side))
            outcome = f"are {_written(sides[0])} and {_written(sides[1])}" if is_rational else "differ"
            return f"the sides {outcome}" + (f" at {', '.join(shown)}" if shown else "")
    return None


def _written(value: Poly | Value) -> str:
    return f"[{', '.join(map(_written, value.items))}]" if isinstance(value, Array) else str(value.LC)
