"""One reading of a link, evaluated at random points."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import INTEGER, Expr, Function, Op, SetOf
from verify.language.tree.printing import show
from verify.language.tree.substitute import free_symbols, mention
from verify.refute.evaluation.values import Point
from verify.run.results import ClaimResult
from verify.scan.leads import Lead
from verify.scan.links import ORDERS, Link
from verify.scan.reading.proposal import reading_of
from verify.scan.reading.sketch import Sketch

# It yields the claims that it wants judged.
Pursuit = Generator[Claim, ClaimResult, Lead]
_NOUGHT = 1e-5  # Newton's method comes only so near to a double root
# An equation that is false is so nearly everywhere, and an inequality only in places.
FOR_AN_EQUATION, FOR_AN_INEQUALITY, UNDER_FACTS = 2, 24, 8


@dataclass(frozen=True)
class Trial:
    sketch: Sketch
    facts: tuple[Link, ...] = ()
    guesses: tuple[str, ...] = ()

    @cached_property
    def _assumed(self) -> list[Expr]:
        return [*(self.sketch.facts[fact] for fact in self.facts), *filter(None, map(self.sketch.guess, self.guesses))]

    @property
    def stated(self) -> list[Tex]:
        return [fact.tex for fact in self.facts]

    @property
    def is_an_equation(self) -> bool:
        signs = (sign.text for each in self.sketch.statement.members for sign in each.signs)
        return set(ORDERS).isdisjoint(signs)

    @cached_property
    def points(self) -> list[Point]:
        """Up to the first at which it is false, and one more. None, where it has no value under its facts."""
        wanted = FOR_AN_EQUATION if self.is_an_equation else UNDER_FACTS if self._assumed else FOR_AN_INEQUALITY
        for signed in (False, True) if self.is_an_equation else (True, False):
            found: list[Point] = []
            for point in self.sketch.points.where_defined(self.sketch.links, self._assumed, wanted, signed):
                found.append(point)
                if not self.sketch.points.hold(self.sketch.links, [point]):
                    break
            if found or self._assumed:
                break
        return found

    @cached_property
    def is_true(self) -> bool:
        return bool(self.points) and self.sketch.points.hold(self.sketch.links, self.points[-1:])

    def more_points(self, wanted: int, signed: bool) -> list[Point]:
        return list(self.sketch.points.where_defined(self.sketch.links, self._assumed, wanted, signed))

    def with_fewest_facts(self) -> Trial:
        """Of one that is true."""
        best = self
        for each in (*self.guesses, *reversed(self.facts)):
            facts, guesses = (tuple(x for x in own if x != each) for own in (best.facts, best.guesses))
            if (facts or guesses) and (fewer := replace(best, facts=facts, guesses=guesses)).is_true:  # type: ignore[arg-type]
                best = fewer
        return best

    @property
    def reading(self) -> str:
        comments = [*self.sketch.givens, *(f"assume {show(each)}" for each in self._assumed)]
        return reading_of(self.sketch.question, comments, self.sketch.links)

    @property
    def is_tight(self) -> bool:
        found = (self.sketch.points.gaps(self.sketch.links, point) or () for point in self.points)
        return all(gap.is_closed for gaps in found for gap in gaps)

    @cached_property
    def vanishing(self) -> list[Expr]:
        """Its terms that are 0 under this reading, so that any slip in one would pass."""
        terms = [part for link in self.sketch.links for side in link.args for part in _summands(side)]
        return [term for term in terms if term.number is None and term.op is not Op.ZERO and self._is_nought(term)]

    def _is_nought(self, term: Expr) -> bool:
        entries = self.sketch.points.entries(term, self.points[0])
        return entries is not None and all(abs(entry) < _NOUGHT for entry in entries)

    @property
    def is_a_special_case(self) -> bool:
        """Whether what it borrows does more than to take away some terms, as where it makes a whole symbol 0."""
        links = self.sketch.links
        if self._assumed and any(
            self._is_nought(mention(each, links[0].span))
            for each in free_symbols(*links)
            if each.type != INTEGER and not isinstance(each.type, Function | SetOf)
        ):
            return True
        if not self.vanishing:
            return False
        if any(
            lettered(each.left) and (lettered(each.right) or not each.right.letters)
            for each in self.sketch.question.equations
        ):
            return True
        rest = [replace(link, args=tuple(map(self._without_vanishing, link.args))) for link in links]
        return not self.sketch.points.hold(rest, Trial(self.sketch).points)

    def _without_vanishing(self, term: Expr) -> Expr:
        if term.op is Op.ADD:
            return replace(term, args=tuple(map(self._without_vanishing, term.args)))
        return replace(term, op=Op.ZERO, args=(), binder=None) if any(term is each for each in self.vanishing) else term


def _summands(term: Expr) -> Sequence[Expr]:
    return [each for part in term.args for each in _summands(part)] if term.op is Op.ADD else [term]
