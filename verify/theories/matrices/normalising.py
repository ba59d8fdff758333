"""Rewrites each sum that spells a word, and each matrix under a function, by the rules between words."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, monomial_of, multiply, subtract
from verify.kernel.binders import of_matrices, over, substitute
from verify.kernel.formulas import equal, negate, within
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem, assume, congruence, discharge, rewrite, specialise
from verify.language.tree.built_ins import built_ins
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.signs import shows
from verify.prove.rewriting.simplify import Divisor, Powers, is_conditional
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, restate, split, supposing
from verify.prove.terms.indexing import is_opened
from verify.prove.terms.parts import atoms
from verify.theories.matrices.completion import Scalars, Use, sum_of
from verify.theories.matrices.relations import Algebra, algebra_of
from verify.theories.matrices.spelling import Spelt, axes_of, readings, spelt_array, spelt_number
from verify.theories.matrices.words import (
    COLUMN,
    ROW,
    Polynomial,
    Word,
    at,
    collected,
    order_of,
    ranges_of,
    unit_vector,
)
from verify.theories.matrices.zeros import Zero, assumed_inside

STEPS_FOR_A_READING = 30

built_ins()  # which declares the functions of a matrix


def lies_in(context: Context, place: Range) -> Theorem | None:
    return shows(context, within([place]))


@remembered
def spelt(context: Context, atom: Term) -> Spelt | None:
    """If the rules have a say in it."""
    if Algebra not in context.notes or (context.rewritten.isdisjoint(atom.free) and not is_conditional(atom)):
        return None
    return spelt_number(atom, algebra_of(context).alphabet, lambda place: lies_in(context, place))


def _least(word: Word) -> tuple[object, ...]:
    return min(map(order_of, readings(word)))


def _best_reading(context: Context, word: Word) -> tuple[Word, Polynomial, list[Use]] | None:
    """The one that the rules take furthest down, its normal form, and the way there. None if none gets lower."""
    best, found = [_least(word)], None
    for reading in readings(word):
        context.search.spend(STEPS_FOR_A_READING)
        polynomial, uses = algebra_of(context).rules.reduced({reading: ONE}, Scalars(context))
        if uses and (rank := sorted(map(_least, polynomial), reverse=True)) < best:
            best, found = rank, (reading, polynomial, uses)
    return found


def in_normal_words(context: Context, word: Word) -> Polynomial:
    """What a number would be rewritten to, with each word in its least reading. Nothing is proved."""
    known = algebra_of(context).normal
    if word not in known:
        known[word] = {min(readings(word), key=order_of): ONE}
        if best := _best_reading(context, word):
            parts = [(in_normal_words(context, each), number) for each, number in best[1].items()]
            known[word] = collected(
                (each, multiply(number, own)) for part, number in parts for each, own in part.items()
            )
    return known[word]


@extensions.rewrites("sum", "apply", *of_matrices())
def _in_normal_form(context: Context, atom: Term) -> Step | None:
    if (found := spelt(context, atom)) is None:
        return None
    if (best := _best_reading(context, found.word)) is None:
        return None
    word, polynomial, uses = best
    scalars = Scalars(context)
    if atom.op != "sum" and is_opened(atom) and any(order_of(each)[0] == order_of(word)[0] for each in polynomial):
        return None  # under a sum, a transpose is chosen for the whole sum
    axis = word[0].rows
    change = sum_of(uses, axis, axis, scalars)
    if axis:
        general = specialise(supposing(within(ranges_of((ROW, axis), (COLUMN, axis))), change.theorem), {COLUMN: ROW})
        rows, number = ranges_of((ROW, axis)), at(change.number, ROW, ROW)
        change = Zero(number, restate(equal(number), general, *assumed_inside(rows))).summed(rows)
    change = change.where(
        part for place in found.places if (inside := lies_in(context, place)) for part in split(inside)
    )
    value = add(atom, change.number)
    return None if atom in atoms(value) else (value, change.theorem)


@extensions.rewrites(*of_matrices())
def _with_entries_in_order(context: Context, atom: Term) -> Step | None:
    """The single entries in its matrix, which `_in_normal_form` leaves as they are turned."""
    array = atom.args[0]
    if Algebra not in context.notes:
        return None
    scalars, (rows, columns) = Scalars(context), axes_of(array)
    single = {
        word: number for word, number in spelt_array(array).items() if sum(not each.is_diagonal for each in word) == 1
    }
    _, uses = algebra_of(context).rules.reduced(single, scalars)
    if not uses:
        return None
    change, ranges = sum_of(uses, rows, columns, scalars), ranges_of((ROW, rows), (COLUMN, columns))
    old = substitute(array.args[0], dict(zip(array.bound, (ROW, COLUMN), strict=True)))
    new = add(old, change.number)
    return replaced(
        atom, {array: (over("array", ranges, new), congruence("array", ranges, [old], [new], change.theorem))}
    )


@extensions.divisors("indicator")
def _on_the_diagonal(context: Context, switch: Term, powers: Powers) -> Divisor | None:
    """Beside the indicator of i = j, the first of the two stands for both."""
    condition = switch.args[0]
    is_about_two = context.rewritten and len(condition.free) == 2 and all(each.sort == "int" for each in condition.free)
    if not is_about_two or condition is not equal(*condition.free):
        return None
    first, second = sorted(condition.free, key=lambda index: unit_vector(index, None)[0].rank)
    moved = monomial_of({atom: e for atom, e in powers.items() if second in atom.free and atom.op != "indicator"})
    if moved is ONE:
        return None
    gap = subtract(moved, substitute(moved, {second: first}))
    value = multiply(switch, substitute(moved, {second: first}))
    law = split(rules.indicator_law(condition))
    where_equal = Zero(gap, rewrite(moved, {second: (first, assume(condition))})).times(switch)
    elsewhere = Zero(switch, restate(equal(switch), *law, assume(negate(condition)))).times(gap)
    cases = discharge(condition, where_equal.theorem), discharge(negate(condition), elsewhere.theorem)
    return multiply(switch, moved), value, restate(equal(multiply(switch, gap)), *cases)
