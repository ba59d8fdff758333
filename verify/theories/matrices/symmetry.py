"""Entries of symmetric matrices are put in one order, where they stand in no word: in a family, or a sum that forks."""

from __future__ import annotations

from itertools import combinations

from verify.kernel.arithmetic import factors
from verify.kernel.binders import substitute, total
from verify.kernel.terms import Term
from verify.kernel.theorem import congruence
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.rewriting.stating import stated_at
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step
from verify.prove.terms.indexing import (
    is_matrix_entry,
    is_opened,
    opened,
    transposed,
)
from verify.prove.terms.parts import atoms, head_of
from verify.theories.matrices.normalising import spelt

MOST_ENTRIES = 5  # in one sum; each subset of them is tried


@extensions.rewrites("apply")
def ordered_entry(context: Context, entry: Term) -> Step | None:
    """Under a sum the order is chosen for the whole sum, not here."""
    if not is_matrix_entry(entry) or is_opened(entry) or entry.args[-1].key >= entry.args[-2].key:
        return None
    return None if spelt(context, entry) else _swapped(context, entry)


@extensions.rewrites("sum")
def ordered_sum(context: Context, atom: Term) -> Step | None:
    if {head_of(each.atom) for each in context.symmetric}.isdisjoint(map(head_of, atoms(atom.args[0]))):
        return None
    in_words = spelt(context, atom) is not None
    ranges, [body] = opened(atom, context.variables)
    inner = context.under(ranges)
    entries = [each for each in atoms(body) if is_matrix_entry(each) and not (in_words and spelt(inner, each))]
    swaps = [(each, step) for each in entries if (step := _swapped(inner, each))]
    subsets = [
        dict(subset) for size in range(1, MOST_ENTRIES + 1) for subset in combinations(swaps[:MOST_ENTRIES], size)
    ]

    def rank(whole: Term) -> tuple[int, int]:
        return sum(len(list(factors(each.args[0]))) for each in atoms(whole) if each.op == "sum"), whole.key

    def after(subset: dict[Term, Step]) -> Term:
        return total(ranges, substitute(body, {old: new for old, (new, _) in subset.items()}))

    best = min(subsets, key=lambda subset: rank(after(subset)), default=None)
    step = replaced(body, best) if best and rank(after(best)) < rank(atom) else None
    return step and (total(ranges, step[0]), congruence("sum", ranges, [body], [step[0]], step[1]))


@remembered
def _swapped(context: Context, entry: Term) -> Step | None:
    for each in context.symmetric:
        if found := stated_at(context, each.fact, each.atom, entry):
            return transposed(entry), found[1]
    return None
