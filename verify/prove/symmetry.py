"""Entries of symmetric matrices, and of their inverses, are put in one order so that transposes make no difference."""

from __future__ import annotations

from itertools import combinations

from verify.kernel import calculus, rules
from verify.kernel.arithmetic import ZERO, factors, multiply, subtract
from verify.kernel.binders import rebuild, substitute, total
from verify.kernel.formulas import conjuncts, equal, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, congruence, instantiate
from verify.prove.context import Context, remembered
from verify.prove.derived import TRUTH, Step, detach, split
from verify.prove.parts import atoms, index_names, indices, is_opened, opened
from verify.prove.rewriting import replaced
from verify.prove.search import fallible
from verify.prove.signs import shows
from verify.prove.stating import stated_at
from verify.prove.sums import summed_zero

MOST_ENTRIES = 5  # in one sum; each subset of them is tried


def is_matrix_entry(atom: Term) -> bool:
    return atom.op in ("apply", "inverse") and len(atom.args) >= 3 and atom.args[-2].sort == atom.args[-1].sort == "int"


def transposed(entry: Term) -> Term:
    return rebuild(entry, [*entry.args[:-2], entry.args[-1], entry.args[-2]])


def ordered_entry(context: Context, entry: Term) -> Step | None:
    """Under a sum the order is chosen for the whole sum, not here."""
    if not is_matrix_entry(entry) or is_opened(entry) or entry.args[-1].key >= entry.args[-2].key:
        return None
    return _swapped(context, entry)


def ordered_sum(context: Context, atom: Term) -> Step | None:
    if not context.symmetric and all(each.op != "inverse" for each in atoms(atom.args[0])):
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
@fallible
def _swapped(context: Context, entry: Term) -> Step | None:
    if entry.op == "inverse":
        return _swapped_inverse(context, entry)
    for each in context.symmetric if entry.op == "apply" else ():
        if found := stated_at(context, each.fact, each.atom, entry):
            return transposed(entry), found[1]
    return None


def _swapped_inverse(context: Context, entry: Term) -> Step | None:
    """The sum of inv[k, i]*A[k, l]*inv[l, j] cancels on either side."""
    matrix, i, j = entry.args
    first, second = [Range(name, *matrix.limits[:2]) for name in index_names(2, context.variables | entry.free)]
    k, l = indices([first, second])  # noqa: E741
    inner = context.under([first, second])

    def of_matrix(row: Term, column: Term) -> Term:
        return substitute(matrix.args[0], dict(zip(matrix.bound, (row, column), strict=True)))

    gap = subtract(of_matrix(k, l), of_matrix(l, k))
    turned = [each for each in atoms(gap) if is_matrix_entry(each) and each.args[-2:] == (l, k)]
    symmetric = (ZERO, TRUTH) if gap is ZERO else replaced(gap, {each: _swapped(inner, each) for each in turned})
    known = [
        shows(context, each)
        for each in (calculus.invertible(matrix), within([first._replace(variable=i), first._replace(variable=j)]))
    ]
    if symmetric is None or symmetric[0] is not ZERO or not known[0] or not known[1] or i is j:
        return None
    on_the_right = split(detach(split(rules.inverse_law(matrix))[0], known[0]))[-1]

    def cancelled(outer: Range, column: Term, factor_column: Term) -> Theorem:
        in_range = map(assume, conjuncts(within([outer])))
        unit = instantiate(detach(instantiate(on_the_right, outer.variable), *in_range), column)
        law = rules.times_zero(
            detach(unit, *filter(None, known)), calculus.inverse_entry(matrix, outer.variable, factor_column)
        )
        return summed_zero(context, [outer], law.conclusion.args[0], law)

    laws = [cancelled(first, j, i), cancelled(second, i, j), *filter(None, known)]
    if gap is not ZERO:
        factor = multiply(calculus.inverse_entry(matrix, k, i), calculus.inverse_entry(matrix, l, j))
        laws.append(
            summed_zero(context, [first, second], multiply(gap, factor), rules.times_zero(symmetric[1], factor))
        )
    return transposed(entry), context.search.obvious(equal(entry, transposed(entry)), *laws)
