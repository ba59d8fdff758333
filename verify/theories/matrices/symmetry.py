"""Entries of symmetric matrices, and of their inverses, are put in one order so that transposes make no difference."""

from __future__ import annotations

from itertools import combinations

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ZERO, factors, multiply, subtract
from verify.kernel.binders import substitute, total
from verify.kernel.formulas import both, conjuncts, equal, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, congruence, instantiate
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.forms import Equation, Universal
from verify.prove.facts.search import fallible
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.rewriting.stating import stated_at
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import TRUTH, Step, detach, split, supposing
from verify.prove.terms.indexing import (
    index_names,
    indices,
    is_matrix_entry,
    is_opened,
    opened,
    transposed,
)
from verify.prove.terms.parts import atoms, head_of
from verify.theories.matrices.inverses import matrix_entry
from verify.theories.sums.summing import summed_zero

MOST_ENTRIES = 5  # in one sum; each subset of them is tried


@extensions.rewrites("apply", "inverse")
def ordered_entry(context: Context, entry: Term) -> Step | None:
    """Under a sum the order is chosen for the whole sum, not here."""
    if not is_matrix_entry(entry) or is_opened(entry) or entry.args[-1].key >= entry.args[-2].key:
        return None
    return _swapped(context, entry)


@extensions.rewrites("sum")
def ordered_sum(context: Context, atom: Term) -> Step | None:
    if {head_of(each.atom) for each in context.symmetric}.isdisjoint(map(head_of, atoms(atom.args[0]))):
        return None
    ranges, [body] = opened(atom, context.variables)
    inner = context.under(ranges)
    swaps = [(each, step) for each in atoms(body) if is_matrix_entry(each) and (step := _swapped(inner, each))]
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


@fallible
def symmetric_inverse(context: Context, invertible: Theorem) -> Equation | None:
    """If the matrix is symmetric so is its inverse: the sum of inv[k, i]*A[k, l]*inv[l, j] cancels on either side."""
    [matrix] = invertible.conclusion.args
    i, j = [context.search.fresh("int") for _ in range(2)]
    first, second = [Range(name, *matrix.limits[:2]) for name in index_names(2, context.variables | matrix.free)]
    row, column = indices([first, second])

    gap = subtract(matrix_entry(matrix, row, column), matrix_entry(matrix, column, row))
    turned = [each for each in atoms(gap) if is_matrix_entry(each) and each.args[-2:] == (column, row)]
    symmetric = replaced(gap, {each: _swapped(context.under([first, second]), each) for each in turned}) or (gap, TRUTH)
    if symmetric[0] is not ZERO:
        return None
    guards = conjuncts(within([first._replace(variable=i), first._replace(variable=j)]))
    on_the_right = split(detach(split(rules.inverse_law(matrix))[0], invertible))[-1]

    def cancelled(outer: Range, own: Term, other: Term) -> Theorem:
        in_range = map(assume, conjuncts(within([outer])))
        unit = detach(
            instantiate(detach(instantiate(on_the_right, outer.variable), *in_range), own), *map(assume, guards)
        )
        law = rules.times_zero(unit, calculus.inverse_entry(matrix, outer.variable, other))
        return summed_zero(context, [outer], law.conclusion.args[0], law)

    factor = multiply(calculus.inverse_entry(matrix, row, i), calculus.inverse_entry(matrix, column, j))
    vanishes = TRUTH if gap is ZERO else rules.times_zero(symmetric[1], factor)
    laws = (
        cancelled(first, j, i),
        cancelled(second, i, j),
        summed_zero(context, [first, second], multiply(gap, factor), vanishes),
    )
    entry = calculus.inverse_entry(matrix, i, j)
    same = context.search.obvious(equal(entry, transposed(entry)), *laws, *map(assume, guards))
    return Equation(
        Universal((i, j), guards, same.conclusion, supposing(both(*guards), same)), entry, transposed(entry)
    )


@extensions.preparations(10)
def _symmetric_inverses(raw: Context, context: Context) -> list[Equation]:
    invertible = [simplify_fact(context, fact) for each, fact in raw.facts.items() if each.op == "invertible"]
    return [each for fact in invertible if (each := symmetric_inverse(context, fact))]
