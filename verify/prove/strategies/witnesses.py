"""Proves that something exists by trying likely values, each as a goal of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice, product

from verify.kernel.arithmetic import ONE, add, multiply, reciprocal, scale, subtract, summands
from verify.kernel.binders import apply, function, over, total
from verify.kernel.formulas import TRUE, negate
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem
from verify.prove.context import Context, RangeStyle
from verify.prove.derived import body_at, exhibit, is_existence
from verify.prove.goals import Goal, Prove
from verify.prove.guesses import VECTOR
from verify.prove.indexing import entrywise, indices, opened, under_ranges
from verify.prove.instances import Chooser
from verify.prove.matching import solve
from verify.prove.parts import COMPARISONS, about_integers, all_conjuncts, atoms, unique
from verify.prove.polynomials import linear_in
from verify.prove.prepare import prepared
from verify.prove.simplify import simplified
from verify.prove.sums import as_one_sum

MOST_TRIES = {1: 4, 2: 10, 3: 24}


def by_witness(goal: Goal, prove: Prove) -> Theorem | None:
    if not is_existence(goal.statement):
        return None
    goal.search.trying("likely witnesses")
    for value in islice(_candidates(goal), MOST_TRIES[goal.level]):
        body = body_at(goal.statement, value)
        part = goal.showing(body) if is_existence(body) else goal.part(body)
        with goal.search.share(0.4):
            if proof := prove(replace(part, level=max(1, goal.level - 1))):
                return exhibit(goal.statement, value, proof)
    return None


def _candidates(goal: Goal) -> list[Term]:
    denial = negate(goal.statement)
    unknown = goal.search.name_for("fact", denial)
    parts = all_conjuncts(body_at(goal.statement, unknown))
    solved = [value for part in parts for value in _solutions(part, unknown)]
    context = goal.denied()
    solved += [value for part in parts for value in _solutions_under_sum(context, part, unknown)]
    facts = [fact for fact in context.universals if unknown in fact.variables]
    chosen = [each[unknown] for fact in facts for each in Chooser(context, goal.level).values(fact) if unknown in each]
    found = [
        *solved,
        *_along_unit_vectors(context, parts, unknown),
        *chosen[:2],
        *_between_bounds(parts, unknown),
        *chosen[2:],
    ]

    def known_parts(value: Term) -> int:
        return sum(
            part in context.facts for part in all_conjuncts(body_at(goal.statement, value)) if not about_integers(part)
        )

    return sorted([each for each in unique(found) if fits(each.sort, unknown.sort)], key=known_parts, reverse=True)


def _root(number: Term, atom: Term, unknown: Term) -> Term | None:
    parts = linear_in(number, atom)
    if parts is None or unknown in parts[0].free | parts[1].free:
        return None
    return multiply(scale(parts[1], -1), reciprocal(parts[0]))


def _solutions(statement: Term, unknown: Term) -> Iterator[Term]:
    """The value that an equation forces on the unknown. For a number in an equation of arrays: by least squares."""
    ranges, inner = under_ranges(statement, frozenset())
    if inner.op != "eq":
        return
    [number] = inner.args
    if isinstance(unknown.sort, str):
        slope = (linear_in(number, unknown) or (ONE,))[0] if ranges else ONE
        yield from filter(None, [_root(total(ranges, multiply(slope, number)), unknown, unknown)])
    elif unknown.sort[0] == ("int",) * len(ranges) and (
        root := _root(number, apply(unknown, indices(ranges)), unknown)
    ):
        yield function(indices(ranges), root)


def _along_unit_vectors(context: Context, parts: list[Term], unknown: Term) -> Iterator[Term]:
    """A vector whose length is prescribed often points along, or against, another whose length occurs."""
    norms = unique(atom for part in parts for atom in atoms(part) if atom.op == "norm")
    comparisons = [part.args[0] for part in parts if part.op in COMPARISONS]
    lengths = [
        root for each in comparisons for own in norms if unknown in own.free and (root := _root(each, own, unknown))
    ]
    for length, other in product(lengths[:1], [each for each in norms if unknown not in each.free][:2]):
        ranges, [entry] = opened(other, context.variables)
        yield from (
            function(indices(ranges), scale(multiply(length, entry, reciprocal(other)), way)) for way in (1, -1)
        )


def _solutions_under_sum(raw: Context, statement: Term, unknown: Term) -> Iterator[Term]:
    """The entries that make an equation between sums hold term by term."""
    taken = raw.variables | statement.free
    if unknown.sort == VECTOR and (found := entrywise(statement, taken)) and found[1].height:
        inner = prepared(raw, RangeStyle()).under(found[0])
        for each, body in islice(as_one_sum(inner, simplified(inner, found[1])), 1):
            entry = solve(body, apply(unknown, [each.variable]))
            if entry and entry.free.isdisjoint([unknown, *indices(found[0])]):
                yield function([each.variable], entry)


def _between_bounds(parts: list[Term], unknown: Term) -> Iterator[Term]:
    if isinstance(unknown.sort, str):
        bounds = unique(filter(None, [_bound(part, unknown) for part in parts]))
        yield from (scale(add(a, b), Fraction(1, 2)) for a, b in combinations(bounds[:3], 2))
        yield from (each for bound in bounds[:2] for each in (bound, add(bound, ONE), subtract(bound, ONE)))


def _bound(statement: Term, unknown: Term) -> Term | None:
    """What the statement compares the unknown with. Over a range, the tightest of those."""
    ranges, inner = under_ranges(statement, frozenset())
    bound = _root(inner.args[0], unknown, unknown) if inner.op in COMPARISONS else None
    way = 1 if bound and dict(summands(inner.args[0])).get(unknown, 1) > 0 else -1
    for each in reversed(ranges):
        bound = bound and scale(over("max", [each], scale(bound, way), TRUE), way)
    return bound
