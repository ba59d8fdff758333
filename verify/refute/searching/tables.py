"""The values of a problem's random variables: a layout for each frame, with numbers in its tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from verify.language.tree.expressions import Binder, Indexed, Symbol
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.evaluation.outcomes import SPACE, Members
from verify.refute.evaluation.sampling import Sampler
from verify.refute.evaluation.values import Array, Environment, Planned, Point, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar, tidy
from verify.refute.searching.dependence import Dependence
from verify.refute.searching.layouts import Layout, cells, layouts, lookups
from verify.refute.searching.problem import LAYOUT, Problem, Wanted

CHANCE_OF_FAIR = 0.6  # a fair source makes the simplest table
WEIGHTS = (1, 1, 1, 2, 2, 3, 4, 9, 99)  # of the faces of one that is not
# Of one draw below 1. A table is constant, has mean 0 on a fair source, or is an earlier one; above, it has no pattern.
CONSTANT, CENTRED, REPEATED = 0.08, 0.3, 0.5
CHANCE_OF_PAIRS = 0.6  # of equal values, without which a condition tells everything
CHANCE_OF_EACH_VALUE = 0.6  # in order, where a variable has few


class Tables:
    def __init__(self, problem: Problem, at: Interpreter) -> None:
        self._problem, self._at = problem, at
        self._layouts: dict[tuple[int, ...], list[Layout]] = {}

    def layout(self, frame: Point) -> Layout | None:
        """None where the frame asks for more layouts than its sizes have."""
        sizes = {binder.symbol: frame[binder.symbol] for binder in self._problem.sizes if binder.symbol is not LAYOUT}
        key = tuple(sizes.values())
        if key not in self._layouts:
            found: list[Layout] = []
            binders = [binder for binder in self._problem.unknowns if binder.symbol.is_random]
            assumed = [each.term for each in self._problem.conditions if each.wanted is Wanted.TRUE]
            with suppress(Undecided, Undefined):
                depend = partial(Dependence, self._at, binders, assumed, self._problem.fixed | sizes)
                named = depend()
                tabled = depend(tabled=True) if any(noise.faces for noise in named.noises.values()) else None
                found = [] if binders and SPACE in self._problem.fixed else layouts(named, tabled, self._problem)
            self._layouts[key] = found
        return self._layouts[key][frame[LAYOUT]] if 0 <= frame[LAYOUT] < len(self._layouts[key]) else None

    def filled(
        self,
        binder: Binder,
        env: Environment,
        table: Callable[[Binder, int], Sequence[Value]],
        chances: Callable[[int], Sequence[Scalar]],
    ) -> Planned:
        """`table` gives so many values of a plain binder, and `chances` those of all faces of a source but one."""
        if (layout := self.layout(env.values)) is None:
            raise Undecided("there is no such layout")
        if binder.symbol is SPACE:
            return Planned(Array(tuple(Array(tuple(chances(faces))) for faces in layout.faces)), layout.sources)
        rule = dict(layout.rules)[binder.symbol]
        lengths = {lookup.table: cells(lookup) for lookup in lookups(rule)}
        cell = _cell(binder, isinstance(rule, Members))
        return Planned(Array(tuple(Array(tuple(table(cell, length))) for length in lengths.values())), rule)

    def drawn(self, binder: Binder, env: Environment, sampler: Sampler) -> Planned:
        random = sampler.random
        earlier = [
            table.items
            for symbol, held in env.values.items()
            if symbol.type == binder.symbol.type and isinstance(held, Planned) and symbol not in (SPACE, binder.symbol)
            for table in held.numbers.items
        ]
        style = random.random()

        def table(cell: Binder, length: int) -> Sequence[Value]:
            made = fresh(cell, length)
            like = [each for each in earlier if len(each) == length]
            if like and CENTRED < style < REPEATED:
                turn = random.choice([0, 0, 1])
                made = [*like[-1][turn:], *like[-1][:turn]]
            earlier.append(tuple(made))
            return made

        def fresh(cell: Binder, length: int) -> Sequence[Value]:
            made = [sampler.draw(cell, env) for _ in range(length)]
            if cell.domain is not None:
                with suppress(Undefined):
                    each = self._at.members(self._at.value(cell.domain, env)) if not cell.memberwise else None
                    if each and random.random() < CHANCE_OF_EACH_VALUE:
                        return [each[place % len(each)] for place in range(length)]
            elif length > 2 and binder.symbol in self._problem.conditioned_on and random.random() < CHANCE_OF_PAIRS:
                return [made[place // 2] for place in range(length)]
            elif style < CONSTANT:
                return made[:1] * length
            elif style < CENTRED:
                return [*made[1:], values.scale(-1, reduce(values.add, made[1:]))] if length > 1 else made
            return made

        def chances(faces: int) -> Sequence[Scalar]:
            weights = [1 if style < CHANCE_OF_FAIR else random.choice(WEIGHTS) for _ in range(faces)]
            return [tidy(Fraction(weight, sum(weights))) for weight in weights[1:]]

        return self.filled(binder, env, table, chances)


def is_tabled(binder: Binder) -> bool:
    return binder.symbol.is_random or binder.symbol is SPACE


def _cell(binder: Binder, is_member: bool) -> Binder:
    """A plain binder for one value in a table."""
    symbol = binder.symbol
    shape = symbol.type.element if is_member and isinstance(symbol.type, Indexed) else symbol.type
    plain = Symbol(symbol.name, shape, symbol.span)
    if not is_member:
        return replace(binder, symbol=plain, premise=None)
    return Binder(plain, binder.domain if binder.memberwise else None)
