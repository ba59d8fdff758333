"""A claim with one thing changed: an assumption dropped or weakened, or steps left out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any

from verify.advice.rewrites import WEAKER
from verify.advice.sites import Site
from verify.documents.source import Span
from verify.language.tree.claims import Claim, Fact, Hint, Induct
from verify.language.tree.expressions import Binder, Expr, Op, Symbol

_GONE = object()


def without_assumption(claim: Claim, assumption: Fact) -> Claim:
    return _Rewriting(claim, assumption, lambda _: None).claim()


def without_parts(claim: Claim, parts: Iterable[object]) -> Claim:
    """`parts` are steps of its proof, with the entries and needs that they bring."""
    return _Rewriting(claim, gone=parts).claim()


def weakenings(claim: Claim, assumption: Fact) -> Iterator[tuple[Expr, Expr, Claim]]:
    """For each strict inequality that the assumption asks for: itself, its weak form, and the claim with that."""

    others = [entry.statement for entry in claim.scope if isinstance(entry, Fact) and entry is not assumption]

    def weaken(number: int, statement: Expr) -> Expr:
        if any(statement is other for other in others):  # the same word stands for it too
            return statement
        site = list(_strict_sites(Site(statement)))[number]
        return site.replaced(_weak(site.term))

    for number, site in enumerate(_strict_sites(Site(assumption.statement))):
        yield site.term, _weak(site.term), _Rewriting(claim, assumption, partial(weaken, number)).claim()


def _weak(strict: Expr) -> Expr:
    return replace(strict, op=WEAKER[strict.op])


def _strict_sites(site: Site) -> Iterator[Site]:
    statement = site.term
    if statement.op in WEAKER:
        yield site
    elif statement.op in (Op.AND, Op.OR, Op.FORALL, Op.EXISTS, Op.IMPLIES):
        for place, part in list(enumerate(statement.args))[statement.op is Op.IMPLIES :]:
            yield from _strict_sites(Site(part, site, place))


class _Rewriting:
    """Copies a claim's tree. What was one object stays one, since hints and scopes know facts by their identity."""

    def __init__(
        self,
        claim: Claim,
        assumption: Fact | None = None,
        change: Callable[[Expr], Expr | None] = lambda statement: statement,
        gone: Iterable[object] = (),
    ) -> None:
        self._claim, self._assumption, self._change = claim, assumption, change
        self._copies: dict[int, Any] = {id(part): _GONE for part in gone}

    def claim(self) -> Claim:
        return self._copy(self._claim)

    def _copy(self, part: Any) -> Any:
        if id(part) not in self._copies:
            self._copies[id(part)] = self._rebuilt(part)
        return self._copies[id(part)]

    def _rebuilt(self, part: Any) -> Any:
        if isinstance(part, tuple):
            return tuple([copy for each in part if (copy := self._copy(each)) is not _GONE])
        if isinstance(part, Fact):
            # By its span, since `induct` has a copy of the assumption for each branch.
            statement = self._change(part.statement) if self._is_changed(part.statement.span) else part.statement
            return _GONE if statement is None else replace(part, statement=statement)
        is_foreign = isinstance(part, Claim) and part is not self._claim
        if is_foreign or not is_dataclass(part) or isinstance(part, Expr | Binder | Symbol | Span | type):
            return part
        if isinstance(part, Hint) and self._copy(part.source) is _GONE:
            return _GONE
        if isinstance(part, Induct):
            self._copies[id(part.hypothesis)] = replace(
                part.hypothesis, statement=self._under(part.hypothesis.statement)
            )
        return replace(part, **{field.name: self._copy(getattr(part, field.name)) for field in fields(part)})

    def _is_changed(self, span: Span) -> bool:
        return self._assumption is not None and span == self._assumption.statement.span

    def _under(self, hypothesis: Expr) -> Expr:
        """An induction's hypothesis has the assumption on the left of an `implies`."""
        if hypothesis.op not in (Op.FORALL, Op.IMPLIES):
            return hypothesis
        rest = self._under(hypothesis.args[-1])
        conditions = [self._change(each) if self._is_changed(each.span) else each for each in hypothesis.args[:-1]]
        return rest if None in conditions else replace(hypothesis, args=(*filter(None, conditions), rest))
