"""The points, sets and boundaries of a statement, on the number line or in the plane."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from verify.language.tree.expressions import REAL, Expr, Function, Indexed, Number, Op, SetOf, Symbol, Type
from verify.language.tree.nodes import is_plain_vector, same
from verify.language.tree.printing import brief
from verify.language.tree.walk import binder_of, subterms
from verify.refute.evaluation.values import Array, Closure, Environment, Finite, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.report.drawing import geometry
from verify.report.drawing.scene import Extent, Mark, Path, Point, Scene, Shape
from verify.report.drawing.subject import Subject, is_comparison, position, value_at

MOST_MARKS, MOST_SHAPES = 30, 5
LONGEST_LABEL = 24
ASPECT = 4 / 3


def in_space(subject: Subject) -> Scene | None:
    for shape in _spaces(subject):
        size = subject.number(shape.high) if isinstance(shape, Indexed) else 1
        if size in (1, 2):
            return _Space(subject, shape, int(size)).scene()
    return None


def _spaces(subject: Subject) -> Iterator[Type]:
    """Where the geometry may be, the likeliest first. A vector of weights has a size too, but is not a point."""
    shapes = [term.type for term in subject.variables]
    members = [shape.element for shape in shapes if isinstance(shape, Indexed | SetOf)]
    arguments = [shape.argument for shape in shapes if isinstance(shape, Function)]
    measured = [term.args[0].type for term in subject.terms if term.is_("dot", "norm", "dist")]
    for shape in (*members, *arguments, *measured, *shapes):
        if isinstance(shape, Indexed) and is_plain_vector(shape) and subject.is_closed(shape.high):
            yield shape
            return
    if SetOf(REAL) in shapes:
        yield REAL


class _Space:
    def __init__(self, subject: Subject, shape: Type, size: int) -> None:
        self.subject, self.shape, self.size = subject, shape, size
        self.origin: Value = Array((0,) * size) if isinstance(shape, Indexed) else 0
        self.marks = list(dict.fromkeys(islice(self._marks(), MOST_MARKS)))
        self.across, self.up = (Extent.around(mark.at[axis] for mark in self.marks) for axis in (0, 1))
        if size == 2:
            self.across = self.across.widened(self.up.length * ASPECT)
            self.up = self.up.widened(self.across.length / ASPECT)

    def scene(self) -> Scene | None:
        named: dict[str, Shape] = {}
        for shape in (*self._sets(), *self._boundaries(), *self._level_curves()):
            if shape.lines and not any(_alike(shape, other) for other in named.values()):
                earlier = named[shape.label].lines if shape.label in named else []
                named[shape.label] = replace(shape, lines=[*earlier, *shape.lines])
        shapes = list(named.values())
        distances = [
            [position(self.subject.value(end)) for end in term.args]
            for term in self.subject.goal_terms
            if self.size == 2 and term.is_("dist") and all(map(self._is_point, term.args))
        ]
        if not self.marks and not shapes:
            return None
        if self.size == 1:
            return Scene("On the number line", self.across, None, self.marks, shapes[:MOST_SHAPES])
        return Scene("In the plane", self.across, self.up, self.marks, shapes[:MOST_SHAPES], distances)

    def _holds(self, shape: Type) -> bool:
        """Whether values of this type are points of the space."""
        if isinstance(self.shape, Indexed):
            return isinstance(shape, Indexed) and is_plain_vector(shape) and same(shape.high, self.shape.high)
        return shape == REAL

    def _is_point(self, term: Expr) -> bool:
        return self._holds(term.type) and self.subject.is_closed(term) and self.subject.value(term) is not None

    def _is_many(self, shape: Type, kind: type[Indexed] | type[SetOf]) -> bool:
        return isinstance(shape, kind) and self._holds(shape.element)

    def _marks(self) -> Iterator[Mark]:
        for term in self.subject.variables:
            name, value = brief(term), self.subject.value(term)
            if self._is_point(term):
                yield Mark(name, position(value))
            elif self._is_many(term.type, Indexed) and isinstance(value, Array):
                yield from (Mark(f"{name}[{i}]", position(each), name) for i, each in enumerate(value.items, value.low))
            elif self._is_many(term.type, SetOf) and isinstance(value, Finite):
                yield from (Mark("", position(member), name) for member in value.members)
        for relation in self.subject.goal_terms:
            for side in relation.args if relation.op in (Op.MEMBER, Op.EQUAL, Op.UNEQUAL) else ():
                if side.op not in (Op.SYMBOL, Op.INDEX) and self._is_point(side) and len(brief(side)) <= LONGEST_LABEL:
                    yield Mark(brief(side), position(self.subject.value(side)))

    def _sets(self) -> Iterator[Shape]:
        terms = [*self.subject.variables, *self.subject.terms]
        sets = {brief(term): term for term in terms if self._is_many(term.type, SetOf) and self.subject.is_closed(term)}
        for label, term in islice(sets.items(), 2 * MOST_SHAPES):
            collection = self.subject.value(term)
            if not isinstance(collection, Closure):
                continue

            def contains(point: Point, collection: Closure = collection) -> bool:
                return bool(self.subject.evaluator.contains(value_at(point, self.origin), collection))

            with suppress(Undecided, Undefined):
                if not any(part.op in (Op.EXISTS, Op.FORALL) and _is_unbounded(part) for part in subterms(term)):
                    yield self._region(label, contains)
                elif corners := self._polygon(term, contains):
                    ends = [(corner, True) for corner in corners] if self.size == 1 else []
                    yield Shape(label, [[*corners, corners[0]] if len(corners) != 2 else corners], [corners], ends)

    def _region(self, label: str, contains: geometry.Test) -> Shape:
        if self.size == 1:
            lines, ends = geometry.intervals(contains, self.across)
            return Shape(label, lines, lines, ends)
        return Shape(label, *geometry.trace(contains, self.across, self.up))

    def _polygon(self, collection: Expr, contains: geometry.Test) -> Path:
        """The polygon round the points that a set is made from, if the set ends where the polygon does.

        Each test of a set with a quantifier takes a solver, so a grid of them would be too slow.
        """
        spanning = [self.subject.value(part) for part in collection.args if self._is_many(part.type, Indexed)]
        spanning += [Array((self.subject.value(part),)) for part in collection.args if self._is_point(part)]
        corners = geometry.convex_hull(position(member) for family in spanning if family for member in family.items)
        if not corners:
            return []
        middles = [geometry.between(*side) for side in pairwise([*corners, corners[0]])]
        centre = (sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners))
        beyond = [geometry.between(centre, point, 1.05) for point in (*corners, *middles) if point != centre]
        return corners if all(map(contains, [*corners, *middles])) and not any(map(contains, beyond)) else []

    def _boundaries(self) -> Iterator[Shape]:
        """For each comparison about a point that may move: where its two sides are equal."""
        comparisons = {brief(replace(term, op=Op.EQUAL)): term for term in self.subject.terms if is_comparison(term)}
        for label, term in islice(comparisons.items(), 4 * MOST_SHAPES):
            for placed in self._movements(term):

                def below(point: Point, term: Expr = term, placed: Callable[[Value], Environment] = placed) -> bool:
                    left, right = (
                        self.subject.number(side, placed(value_at(point, self.origin))) for side in term.args
                    )
                    return left is not None and right is not None and left < right

                yield self._outline(label, below)

    def _movements(self, comparison: Expr) -> Iterator[Callable[[Value], Environment]]:
        """Ways to put another point in: for a bound one, for each member of a family, or for the x of `dot(w, x)`."""
        env, parts = self.subject.env, list(subterms(*comparison.args))
        match self.subject.unknowns(comparison), [part for part in parts if part.is_("dot", "norm", "dist")]:
            case [point], _ if self._holds(point.type):
                yield lambda value: env.bind(point, value)
            case [Symbol(type=Number(integer=True)) as index], _:
                members = [part.args[0] for part in parts if part.op is Op.INDEX and part.args[1].symbol is index]
                families = {each.symbol for each in members if self._is_many(each.type, Indexed)}
                if len(families) == 1 and (family := families.pop()) and family in env.values:
                    old = env.values[family]
                    for place in range(min(len(old.items), MOST_SHAPES)):
                        at = env.bind(index, old.low + place)
                        yield lambda value, at=at: at.bind(family, Array((value,) * len(old.items), old.low))  # type: ignore[misc]
            case [], [Expr(kind="dot", args=(normal, Expr(symbol=Symbol() as point)))]:
                if point in env.values and self._holds(point.type) and normal.symbol not in (None, point):
                    yield lambda value: env.bind(point, value)

    def _level_curves(self) -> Iterator[Shape]:
        for term in self.subject.terms:
            if (
                term.op is Op.APPLY
                and term.args[0].op is not Op.APPLY
                and isinstance(term.type, Number)
                and self.size == 2
                and self._is_point(term.args[1])
            ):
                function, level = self.subject.value(term.args[0]), self.subject.number(term)

                def below(point: Point, function: Closure = function, level: float | None = level) -> bool:
                    height = self.subject.evaluator.apply(function, value_at(point, self.origin))
                    return level is not None and float(height) < level

                with suppress(Undecided, Undefined):
                    yield self._outline(f"the level curve of {brief(term)}", below)

    def _outline(self, label: str, test: geometry.Test) -> Shape:
        region = self._region(label, test)
        return Shape(label, region.lines if self.size == 2 else [[end, end] for end, _ in region.ends])


def _is_unbounded(quantifier: Expr) -> bool:
    domain = binder_of(quantifier).domain
    return domain is None or domain.op not in (Op.RANGE, Op.LISTED)


def _alike(first: Shape, second: Shape) -> bool:
    """Whether a curve is drawn already, alone or as the edge of a set."""
    if first.areas or not second.lines:
        return first.lines == second.lines
    ours, theirs = ([point for line in shape.lines for point in line] for shape in (first, second))
    reach = max(math.dist(ours[0], ours[-1]) / geometry.CELLS, 1e-6)
    return all(any(math.dist(point, other) < reach for other in theirs) for point in ours)
