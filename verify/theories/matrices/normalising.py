"""Rewrites every product of matrices by the equations that are known, those of inverses and transposes among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from weakref import WeakKeyDictionary

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, add, monomial_of, multiply, subtract
from verify.kernel.binders import guarded_range, over, substitute
from verify.kernel.formulas import both, conjuncts, equal, negate, within
from verify.kernel.signature import OF_MATRICES
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import Theorem, assume, congruence, discharge, rewrite, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.forms import Equation, Universal, universals
from verify.prove.facts.search import Search, fallible
from verify.prove.facts.signs import shows
from verify.prove.facts.throughout import for_each_proof
from verify.prove.rewriting.simplify import Divisor, Powers, is_conditional, simplify_fact
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, detach, restate, split, supposing
from verify.prove.terms.indexing import entrywise, index_names, indices, is_opened
from verify.prove.terms.parts import atoms, subterms
from verify.theories.blocks.cutting import quarters
from verify.theories.matrices.completion import Relation, Rules, Scalars, Use, sum_of
from verify.theories.matrices.spelling import Spelt, axes_of, polynomial_of, readings, spelt_array, spelt_number
from verify.theories.matrices.words import (
    COLUMN,
    ROW,
    Letter,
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


@dataclass
class Algebra:
    rules: Rules = field(default_factory=Rules)
    alphabet: dict[Term, Letter] = field(default_factory=dict)
    normal: dict[Word, Polynomial] = field(default_factory=dict)


_completed: WeakKeyDictionary[Search, dict[tuple[object, ...], Rules]] = WeakKeyDictionary()


def algebra_of(context: Context) -> Algebra:
    found: Algebra = context.notes.get(Algebra) or Algebra()
    return found


def letters_in(polynomials: Iterable[Polynomial]) -> dict[Term, Letter]:
    matrices = (
        each
        for own in polynomials
        for word in own
        for each in word
        if not each.is_diagonal and each.rows and each.columns
    )
    return {way.entry: way for each in matrices for way in (each, each.transposed)}


def _ranges(fact: Universal) -> list[Range] | None:
    """If it is an equation between two vectors or two matrices."""
    if fact.body.op != "eq" or not fact.over_indices or len(fact.variables) not in (1, 2):
        return None
    found = [guarded_range(each, negate(both(*[g for g in fact.guards if each in g.free]))) for each in fact.variables]
    ranges = [each[0] for each in found if each]
    return ranges if len(ranges) == len(found) and {*fact.guards} == {*conjuncts(within(ranges))} else None


@fallible
def _relation(context: Context, fact: Universal, written: Sequence[Range], keep: bool) -> Relation | None:
    names = index_names(len(written), context.variables | fact.body.free)
    ranges = [each._replace(variable=name) for each, name in zip(written, names, strict=True)]
    values = dict(zip(indices(written), names, strict=True))
    there = simplify_fact(context.under(ranges), fact.body_at(values, assumed_inside(ranges)))
    if there.conclusion.op != "eq":
        return None
    rows, columns = [*[each[1:] for each in ranges], None][:2]
    general = specialise(supposing(within(ranges), there), dict(zip(names, (ROW, COLUMN), strict=False)))
    given = detach(general, *assumed_inside(ranges_of((ROW, rows), (COLUMN, columns))))
    relation = Relation(polynomial_of(given.conclusion.args[0], rows, columns), rows, columns, given)
    is_one_row = any(each.is_diagonal and each.entry.op in OF_MATRICES for word in relation.polynomial for each in word)
    if is_one_row or equal(relation.entry) is not given.conclusion:
        return None
    if keep:  # for the sums that are no words
        context.add(for_each_proof(context, ranges, there))
    if keep and fact.source and entrywise(fact.source, frozenset()):
        context.absorbed |= {fact.source}
    return relation


def _depth(fact: Universal) -> int:
    return max((part.height for part in subterms(fact.body) if part.op in OF_MATRICES), default=0)


@extensions.preparations(10)
def _learn_the_rules(raw: Context, context: Context) -> list[Equation]:
    """Depth by depth, since the rules so far decide how the matrix under an inverse is written."""
    invertible = [
        fact
        for statement, fact in raw.facts.items()
        if statement.op == "invertible" and not any(quarters(statement.args[0]))
    ]
    laws = [detach(split(rules.inverse_law(each.conclusion.args[0]))[0], each) for each in invertible]
    of_inverses = [each for law in laws for each in universals(raw.search, law)]
    facts = [(each, ranges) for each in (*of_inverses, *raw.universals) if (ranges := _ranges(each))]
    if all(len(ranges) == 1 for _, ranges in facts):
        return []
    swaps = {each.fact.source for each in context.symmetric}
    facts.sort(key=lambda each: _depth(each[0]))
    known, key = _completed.setdefault(raw.search, {}), tuple[object, ...]()
    for _, alike in groupby(facts, lambda each: _depth(each[0])):
        found = [_relation(context, fact, ranges, fact.source not in (None, *swaps)) for fact, ranges in alike]
        relations = [each for each in found if each]
        so_far, scalars = algebra_of(context), Scalars(raw)
        key = (
            so_far.rules if so_far.alphabet else None,
            *[(each.entry, each.given.hypotheses) for each in relations if each.given],
        )
        completed = known.get(key) or fallible(so_far.rules.completed)(relations, scalars) or so_far.rules
        if not scalars.was_asked:
            known[key] = completed
        alphabet = so_far.alphabet | letters_in(each.polynomial for each in relations)
        if alphabet:
            context.notes = {**context.notes, Algebra: Algebra(completed, alphabet)}
            leads = [each.entry for lead in completed.by_lead for each in lead]
            context.rewritten |= {name for name in free_in(leads) if isinstance(name.sort, tuple)}
            context.memo = {}
    return []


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


@extensions.rewrites("sum", "apply", *[name for name, each in OF_MATRICES.items() if each.integers >= 2])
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


@extensions.rewrites(*OF_MATRICES)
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
    pair = (
        sorted(condition.free, key=lambda index: unit_vector(index, None)[0].rank)
        if context.rewritten and condition.op == "eq" and all(each.sort == "int" for each in condition.free)
        else []
    )
    if len(pair) != 2 or condition is not equal(*pair):
        return None
    first, second = pair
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


@extensions.splits(15)
def _leading_coefficients(context: Context, parts: list[Term]) -> Iterator[Term]:
    return (equal(number) for number in algebra_of(context).rules.undivided)
