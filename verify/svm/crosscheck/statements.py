"""The library's theorems as tests: a conclusion is evaluated at given values, with witnesses for its quantifiers."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.terms.locate import library_root
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Binder, Expr, Indexed, Op
from verify.language.tree.walk import binder_of
from verify.refute import Irrational
from verify.refute.evaluation import values
from verify.refute.evaluation.evaluator import Evaluator, imported
from verify.refute.evaluation.values import Environment, Value

FILES = ("hulls.md", "svm/margin.md", "svm/duality.md", "svm/soft_margin.md")

# For each name in a theorem, the values to try. A variable of the theorem itself takes the first.
Witnesses = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree if they differ by at most `relative` times the largest of their sizes and `floor`."""

    relative: float = 0.0
    floor: int = 0

    def slack(self, left: Fraction, right: Fraction) -> Fraction:
        return Fraction(self.relative) * max(abs(left), abs(right), Fraction(self.floor))


EXACT = Tolerance()


@dataclass(frozen=True)
class Comparison:
    """One that failed. Of two vectors, it has the first entries that differ."""

    term: Expr
    left: Fraction
    right: Fraction


@cache
def theorems() -> dict[str, Claim]:
    loader = Loader()
    return {claim.name: claim for file in FILES for claim in loader.load(library_root() / file).claims}


class Reading(Evaluator):
    """A theorem at one set of values. A quantifier over infinitely many values ranges over the witnesses alone."""

    def __init__(self, theorem: str, witnesses: Witnesses, tolerance: Tolerance = EXACT) -> None:
        super().__init__(Fuel(math.inf), solver=False)
        self.claim = theorems()[theorem]
        self.witnesses = witnesses
        self.tolerance = tolerance
        self.failed: Comparison | None = None  # the latest
        self.variables = Environment({})
        for binder in self.claim.scope:
            if isinstance(binder, Binder) and not binder.implicit:
                self._assign(binder, witnesses[binder.symbol.name][0])

    def holds(self, statement: Expr | None = None) -> bool:
        """Whether the conclusion is true, or another statement about the theorem's variables."""
        return bool(self.value(statement or self.claim.conclusion, self.variables))

    def _assign(self, binder: Binder, value: Any) -> None:
        shape, member = binder.symbol.type, value
        while isinstance(shape, Indexed):  # the sizes are read off the values
            if shape.high.symbol is not None:
                self.variables.values[shape.high.symbol] = len(member)
            shape, member = shape.element, member[0]
        self.variables.values[binder.symbol] = imported(self, value, binder.symbol.type, self.variables)

    def unbounded(self, quantifier: Expr, env: Environment) -> bool:
        binder = binder_of(quantifier)
        shape = binder.symbol.type
        instances = (
            env.bind(binder.symbol, imported(self, witness, shape, env))
            for witness in self.witnesses[binder.symbol.name]
            if not isinstance(shape, Indexed) or len(witness) == self.integer(shape.high, env)
        )
        truths = (self.value(quantifier.args[0], inner) for inner in instances if self.premise(binder, inner))
        return all(truths) if quantifier.op is Op.FORALL else any(truths)

    def require_everywhere(self, term: Expr, env: Environment) -> None:
        """That the library's terms are defined is part of what its proofs show."""

    # Rounding cannot be forgiven in `<`, `>` or `!=`, so those stay exact.

    def on_equal(self, term: Expr, env: Environment) -> bool:
        return self._compare(term, env, lambda left, right: abs(left - right))

    def on_at_most(self, term: Expr, env: Environment) -> bool:
        return self._compare(term, env, lambda left, right: left - right)

    def on_not_less(self, term: Expr, env: Environment) -> bool:
        return self._compare(term, env, lambda left, right: right - left)

    def on_unequal(self, term: Expr, env: Environment) -> bool:
        return not self.equal(*self.arguments(term, env))

    def _compare(self, term: Expr, env: Environment, excess: Callable[[Fraction, Fraction], Fraction]) -> bool:
        sides = (map(_rational, values.entries(side)) for side in self.arguments(term, env))
        for left, right in zip(*sides, strict=True):
            if excess(left, right) > self.tolerance.slack(left, right):
                self.failed = Comparison(term, left, right)
                return False
        return True


def _rational(number: Value) -> Fraction:
    return Fraction(float(number) if isinstance(number, Irrational) else number)
