"""States a fact about all indices at given ones."""

from __future__ import annotations

from verify.kernel.binders import substitute
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.signs import show_all
from verify.prove.terms.parts import head_of


def stated_at(context: Context, fact: Universal, pattern: Term, term: Term) -> tuple[dict[Term, Term], Theorem] | None:
    """If the term is an instance of the pattern at which the fact's guards hold: the values, and the fact's body."""
    if head_of(pattern) is not head_of(term) or pattern.op != term.op:
        return None
    pairs = zip(pattern.args, term.args, strict=True)
    values = {old: new for old, new in pairs if old in fact.variables and fits(new.sort, old.sort)}
    if len(values) != len(fact.variables) or substitute(pattern, values) is not term:
        return None
    guards = show_all(context, fact.guards_at(values))
    return None if guards is None else (values, fact.body_at(values, guards))
