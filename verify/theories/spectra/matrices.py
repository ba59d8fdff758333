"""Matrices as the kernel's arrays: what is made of one, and what it looks like."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter

from verify.kernel.arithmetic import factors, summands
from verify.kernel.binders import built, over, total
from verify.kernel.terms import Term
from verify.prove.terms import indexing
from verify.prove.terms.indexing import entrywise, is_matrix_entry
from verify.prove.terms.parts import atoms, head_of, subterms
from verify.theories.matrices.citing import as_array
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import ROW, Letter, at, collected, entry_in, product, ranges_of, transposed


def psd(matrix: Term) -> Term:
    return built("psd", [matrix])


def pd(matrix: Term) -> Term:
    return built("pd", [matrix])


def gram_of(matrix: Term) -> Term:
    polynomial, (_, columns) = spelt_array(matrix), axes_of(matrix)
    return as_array(product(transposed(polynomial), polynomial), columns, columns)


def trace_of(matrix: Term) -> Term:
    return total(ranges_of((ROW, axes_of(matrix)[0])), at(entry_in(spelt_array(matrix)), ROW, ROW))


def symmetric_variables(statements: Iterable[Term]) -> Iterator[Term]:
    """Those that one of the statements says to be symmetric, as arrays."""
    for statement in statements:
        ranges, gap = entrywise(statement, frozenset()) or ([], statement)
        entries = (
            [each for each in atoms(gap) if each.op == "apply" and is_matrix_entry(each)] if len(ranges) == 2 else []
        )
        for entry in entries if len(entries) == 2 and indexing.transposed(entries[0]) is entries[1] else ():
            if list(entry.args[-2:]) == [each.variable for each in ranges]:
                yield over("array", ranges, entry)


def looks_symmetric(matrix: Term, variables: set[Term]) -> bool:
    """Asking this first spares a search that would fail."""

    def unturned(each: Letter) -> Letter:
        head = head_of(each.entry)
        is_symmetric = head in variables or (
            head.op == "array" and len(head.bound) == 2 and looks_symmetric(head, variables)
        )
        return min(each, each.transposed, key=attrgetter("rank")) if is_symmetric and not each.is_diagonal else each

    ways = [
        collected((tuple(map(unturned, word)), number) for word, number in way.items())
        for way in (spelt_array(matrix), transposed(spelt_array(matrix)))
    ]
    return ways[0] == ways[1]


def may_be_too_large(atom: Term, goal: Term, facts: Iterable[Term]) -> bool:
    """False where each comparison only gains from a larger value, so that no proof needs to bound it from above."""

    def gains(statement: Term, direction: int) -> bool:
        if statement.op not in ("ge", "gt"):
            return atom not in subterms(statement)
        holding = [(monomial, weight) for monomial, weight in summands(statement.args[0]) if atom in subterms(monomial)]
        return all(atom in dict(factors(monomial)) and weight * direction > 0 for monomial, weight in holding)

    return not (gains(goal, 1) and all(gains(each, -1) for each in facts))
