"""Small edits that may make a false statement true. Evaluation turns most of them away; the rest are for the prover."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.advice.rewrites import rewrites
from verify.advice.sites import Edit, Site
from verify.fuel import Fuel
from verify.language.tree.chance import as_written
from verify.language.tree.claims import Obligation
from verify.language.tree.expressions import Expr, Function, Op, SetOf
from verify.language.tree.nodes import same
from verify.language.tree.printing import show
from verify.language.tree.walk import subterms
from verify.refute.evaluation import build, values
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.outcomes import over_outcomes
from verify.refute.evaluation.values import Environment, Point
from verify.refute.numbers import scalars
from verify.refute.numbers.limits import CANNOT_TELL, Undecided, Undefined
from verify.refute.numbers.quantity import Rational, bits, is_rational
from verify.refute.results import Effort
from verify.refute.searching.problem import Problem, Wanted
from verify.refute.searching.search import Search

MOST_STEPS = 1_000_000
STEPS_FOR_AN_EDIT = 40_000
SAMPLES = 8
MOST_BITS_OF_A_FACTOR = 10


def small_edits(step: Obligation, fuel: Fuel) -> Iterator[Edit]:
    """The likeliest first. Values that break one edit are tried on the later ones before any new search."""
    with suppress(*CANNOT_TELL), fuel.portion(MOST_STEPS):
        sieve = _Sieve(step, fuel)
        seen = {show(step.statement)}
        for edit in rewrites(step.scope, step.statement, sieve.mending_factor) if sieve.points else ():
            if (
                not _says_nothing(edit.statement)
                and sieve.passes(edit.statement)
                and (text := show(edit.statement)) not in seen
            ):
                seen.add(text)
                yield edit


def _says_nothing(statement: Expr) -> bool:
    """One side written over as the other, where they hold an inverse."""
    return (
        statement.op is Op.EQUAL
        and same(*statement.args)
        and any(part.is_("inv", "det") for part in subterms(statement))
    )


class _Sieve:
    def __init__(self, step: Obligation, fuel: Fuel) -> None:
        self.scope = step.allowed
        self.fuel = fuel
        self.evaluator = Evaluator(fuel, solver=False, strict=False)
        found = self._breaking(step.statement, Wanted.FALSE, "quick", "full")
        # Each point meets the scope, and the first one breaks the statement.
        self.points = [] if found is None else [found, *Search(Problem(self.scope), fuel).some(SAMPLES)]

    def passes(self, statement: Expr) -> bool:
        if any(self._fails_at(statement, point) for point in self.points):
            return False
        found = self._breaking(statement, Wanted.UNDEFINED, "quick")
        if found is None:
            with self.fuel.portion(STEPS_FOR_AN_EDIT):
                found = self._breaking(statement, Wanted.FALSE, "quick", "full")
        self.points += [] if found is None else [found]
        return found is None

    def _breaking(self, statement: Expr, wanted: Wanted, *efforts: Effort) -> Point | None:
        search = Search(Problem(self.scope, statement, wanted), self.fuel)
        return search.first_of(partial(search.first, effort) for effort in efforts)

    def _fails_at(self, statement: Expr, point: Point) -> bool:
        try:
            return not self.evaluator.value(statement, Environment(point))
        except Undefined:
            return True
        except Undecided:
            return False

    def mending_factor(self, site: Site) -> Rational | None:
        """The factor on this term with which an equation holds at the first point, if the equation is linear in it."""
        gaps = []
        with suppress(Undecided, Undefined):
            for factor in (1, 2):
                edited = site.replaced(build.product(build.number(factor), site.term))
                edited = as_written(edited)
                if edited.op is not Op.EQUAL or isinstance(edited.args[0].type, SetOf | Function):
                    return None
                sides = over_outcomes(
                    self.evaluator, Environment(self.points[0]), partial(self.evaluator.arguments, edited)
                )
                gaps.append([entry for _, pair in sides for entry in values.entries(values.subtract(*pair))])
            for once, twice in zip(*gaps, strict=False):
                if scalars.sign(once - twice):
                    factor = 1 + scalars.divide(once, once - twice)
                    return factor if is_rational(factor) and bits(factor) <= MOST_BITS_OF_A_FACTOR else None
        return None
