"""Whether what a claim takes to exist can exist. The prover cannot show that a total diverges, so it finds no clash."""

from __future__ import annotations

from collections.abc import Callable

from verify.language.tree.chance import as_written, is_over_outcomes
from verify.language.tree.claims import Fact, Scope
from verify.language.tree.expressions import Binder, Expr, Op
from verify.language.tree.grants import has_totals, is_a_grant, taken_to_exist
from verify.language.tree.printing import show
from verify.language.tree.walk import subterms


def doubt_about_grants(scope: Scope, can_be_met: Callable[[Scope], bool]) -> str | None:
    """For a scope that no values were found to meet. That may be the fault of what the author assumes, so the grants
    are tried beside the most of it that can be met."""
    written = [entry for entry in scope if isinstance(entry, Fact) and not entry.is_granted]
    has_draws = any(part.is_("distributed") for part in subterms(*[fact.statement for fact in written]))
    grants = [entry for entry in scope if is_a_grant(entry)]
    # Over a finite table of outcomes every mean converges.
    asked = [
        grant
        for grant, total in zip(grants, taken_to_exist(scope), strict=True)
        if (has_draws or not is_over_outcomes(total)) and not _is_assumed(total, written)
    ]
    if not asked:
        return None

    def only(facts: list[Fact]) -> Scope:
        return tuple(entry for entry in scope if isinstance(entry, Binder) or any(entry is each for each in facts))

    plain = [fact for fact in written if not has_totals(fact.statement)]
    by_count = {len(facts): facts for facts in (plain, [*filter(_names_something, plain)], [])}
    for facts in by_count.values():
        if can_be_met(only([*facts, *asked])):
            return None
        if not facts or can_be_met(only(facts)):
            break
    alone = (each for each in asked if len(asked) > 1 and not can_be_met(only([*facts, each])))
    blamed = (culprit,) if (culprit := next(alone, None)) else tuple(asked)
    terms = list(dict.fromkeys(map(show, taken_to_exist(blamed))))
    return (
        f"it follows if {' and '.join(f'`{each}`' for each in terms)} can be taken to exist, but no values were found "
        f"for which that is so. If there are some, say so with `assume defined({terms[0]})`"
    )


def _is_assumed(total: Expr, written: list[Fact]) -> bool:
    """By the author, whose assumptions are taken on trust until they are shown to clash."""
    defined = [part for part in subterms(*[fact.statement for fact in written]) if part.is_("defined")]
    return any(show(total) == show(part) for part in subterms(*defined) if part.op is total.op)


def _names_something(fact: Fact) -> bool:
    said = fact.statement
    return as_written(said).op is Op.EQUAL or any(part.is_("distributed") for part in subterms(said))
