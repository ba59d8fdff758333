"""Between what holds at the indices and what holds throughout their ranges."""

from __future__ import annotations

from collections.abc import Sequence

from verify.kernel.binders import for_each
from verify.kernel.formulas import conjuncts, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, generalise, instantiate
from verify.prove.facts.context import Context
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.indexing import indices


def for_each_proof(context: Context, ranges: Sequence[Range], theorem: Theorem) -> Theorem:
    """From a theorem that assumes the indices in their ranges, that it holds for all of them."""
    return throughout(ranges, context.search.release(theorem, indices(ranges)))


def throughout(ranges: Sequence[Range], theorem: Theorem) -> Theorem:
    for each in reversed(ranges):
        theorem = generalise(each.variable, supposing(within([each]), theorem))
    return theorem


def at_indices(everywhere: Theorem, ranges: Sequence[Range], statement: Term) -> Theorem:
    """The reverse of `for_each_proof`."""
    for place, each in enumerate(ranges):
        inner = for_each(ranges[place + 1 :], statement)
        if everywhere.conclusion.op == "forall" and everywhere.conclusion is not inner:
            everywhere = instantiate(everywhere, each.variable)
        everywhere = restate(inner, everywhere, *map(assume, conjuncts(within([each]))))
    return everywhere


def each_of(ranges: Sequence[Range], statement: Term) -> Theorem:
    """The statement at the indices, from the hypothesis that it holds throughout the ranges."""
    return at_indices(assume(for_each(ranges, statement)), ranges, statement)
