"""Makes rules between words of the equations that are known, those of inverses and transposes among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

from verify.kernel import rules
from verify.kernel.arithmetic import factors
from verify.kernel.binders import guarded_range, of_matrices
from verify.kernel.formulas import both, conjuncts, equal, negate, within
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Equation, Universal, universals
from verify.prove.facts.search import fallible
from verify.prove.facts.throughout import for_each_proof
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import detach, split, supposing
from verify.prove.terms.indexing import entrywise, index_names, indices
from verify.prove.terms.parts import monomials, subterms
from verify.theories.blocks.cutting import quarters
from verify.theories.matrices.completion import Relation, Rules, Scalars
from verify.theories.matrices.spelling import polynomial_of
from verify.theories.matrices.words import (
    COLUMN,
    ROW,
    Letter,
    Polynomial,
    Word,
    ranges_of,
)
from verify.theories.matrices.zeros import assumed_inside


@dataclass
class Algebra:
    rules: Rules = field(default_factory=Rules)
    alphabet: dict[Term, Letter] = field(default_factory=dict)
    normal: dict[Word, Polynomial] = field(default_factory=dict)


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


def _forks(indices: Sequence[Term], monomial: Term) -> bool:
    """Whether a sum hangs from one index of an entry, so that the same product has two spellings."""
    held = [(atom.op, atom.free.intersection(indices)) for atom, _ in factors(monomial)]
    return any(op == "sum" and len(own) == 1 for op, own in held) and any(len(own) == 2 for _, own in held)


def _ranges(fact: Universal) -> list[Range] | None:
    """If it is an equation between two vectors or two matrices. A recurrence has tactics of its own."""
    if fact.body.op != "eq" or not fact.over_indices or len(fact.variables) not in (1, 2) or fact.is_recurrence:
        return None
    if any(map(partial(_forks, fact.variables), monomials(fact.body))):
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
    is_one_row = any(
        each.is_diagonal and each.entry.op in of_matrices() for word in relation.polynomial for each in word
    )
    if is_one_row or equal(relation.entry) is not given.conclusion:
        return None
    if keep:  # for the sums that are no words
        context.add(for_each_proof(context, ranges, there))
    if keep and fact.source and entrywise(fact.source, frozenset()):
        context.absorbed |= {fact.source}
    return relation


def _depth(fact: Universal) -> int:
    return max((part.height for part in subterms(fact.body) if part.op in of_matrices()), default=0)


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
    for _, alike in groupby(facts, lambda each: _depth(each[0])):
        found = [_relation(context, fact, ranges, fact.source not in (None, *swaps)) for fact, ranges in alike]
        relations = [each for each in found if each]
        so_far, scalars = algebra_of(context), Scalars(raw)
        given = [(each.entry, each.given.hypotheses) for each in relations if each.given]
        key = (Rules, so_far.rules if so_far.alphabet else None, *given)
        completed = raw.search.kept.get(key) or fallible(so_far.rules.completed)(relations, scalars) or so_far.rules
        if not scalars.was_asked:  # else the rules hold only with these facts about numbers
            raw.search.kept[key] = completed
        alphabet = so_far.alphabet | letters_in(each.polynomial for each in relations)
        if alphabet:
            context.notes = {**context.notes, Algebra: Algebra(completed, alphabet)}
            leads = [each.entry for lead in completed.by_lead for each in lead]
            context.rewritten |= {name for name in free_in(leads) if isinstance(name.sort, tuple)}
            context.memo = {}
    return []


@extensions.splits(15)
def _leading_coefficients(context: Context, parts: list[Term]) -> Iterator[Term]:
    return (equal(number) for number in algebra_of(context).rules.undivided)
