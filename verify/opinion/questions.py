"""A step as the equalities that it states, each with all that stands before it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from verify.language.tree.claims import Fact, Hint, Scope
from verify.language.tree.expressions import Binder, Expr, Op


@dataclass(frozen=True)
class Question:
    scope: Scope
    equality: Expr
    hints: tuple[Hint, ...] = ()

    @property
    def binders(self) -> list[Binder]:
        return [entry for entry in self.scope if isinstance(entry, Binder)]


def questions(scope: Scope, statement: Expr, hints: tuple[Hint, ...]) -> Iterator[Question]:
    if statement.op is Op.FORALL and statement.binder:
        yield from questions((*scope, statement.binder), statement.args[0], hints)
    elif statement.op is Op.IMPLIES:
        yield from questions((*scope, Fact(statement.args[0], statement.span)), statement.args[1], hints)
    elif statement.op is Op.AND:
        for part in statement.args:
            yield from questions(scope, part, hints)
    else:
        yield Question(scope, statement, hints)
