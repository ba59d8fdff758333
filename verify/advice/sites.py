"""A place in a statement, and the statement with another term there."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from verify.documents.records import record
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Matrix, Number, Op, Row, Symbol
from verify.refute.evaluation import build
from verify.refute.evaluation.structure import is_whole

REVERSED = {Op.LESS: Op.GREATER, Op.GREATER: Op.LESS, Op.AT_MOST: Op.NOT_LESS, Op.NOT_LESS: Op.AT_MOST}


class Edit(NamedTuple):
    """A statement that differs from the author's in one small way."""

    statement: Expr
    description: str


@record()
class Site:
    """A place in a statement."""

    term: Expr
    parent: Site | None = None
    position: int = 0

    def replaced(self, new: Expr) -> Expr:
        """The whole statement, with `new` in this place."""
        if self.parent is None:
            return new
        around = self.parent.term
        if around.op is Op.NEGATE and new.op is Op.NEGATE:
            return self.parent.replaced(new.args[0])
        args = (*around.args[: self.position], new, *around.args[self.position + 1 :])
        stays_whole = is_whole(new.type) or not is_whole(self.term.type)
        return self.parent.replaced(
            replace(around, args=args, type=around.type if stays_whole else build.fractional(around.type))
        )

    def with_term(self, new: Expr, description: str) -> Edit:
        return Edit(build.tidied(self.replaced(new)), description)

    @property
    def indices(self) -> list[Symbol]:
        """The integers that are bound around this place."""
        if self.parent is None:
            return []
        binder = self.parent.term.binder
        return self.parent.indices + ([binder.symbol] if binder and binder.symbol.type == INTEGER else [])

    @property
    def is_in_an_inequality(self) -> bool:
        """There, dropping something makes a weaker statement far more often than it undoes a slip."""
        return self.parent is not None and (self.parent.term.op in REVERSED or self.parent.is_in_an_inequality)

    @property
    def is_summand(self) -> bool:
        """Whether a sign or a factor belongs here: on a whole product, and not on one of its factors."""
        if self.parent is None or self.term.op in (Op.NEGATE, Op.ZERO) or self.term.number == 0:
            return False
        around = self.parent.term
        if around.op in (*build.PRODUCTS, Op.TRANSPOSE) or (around.op is Op.POWER and self.position == 0):
            return False
        return isinstance(self.term.type, Number | Indexed | Row | Matrix)
