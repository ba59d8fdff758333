"""Cuts sums, equations and matrices where one block ends and the next begins."""

from __future__ import annotations

from collections.abc import Iterator

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, ZERO, add, subtract, summands
from verify.kernel.binders import for_each, over, solve_for, substitute, total
from verify.kernel.formulas import at_least, conjuncts, equal, greater, indicator, within
from verify.kernel.terms import Range, Term, free_in
from verify.kernel.theorem import Theorem, assume, specialise
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import show_all
from verify.prove.facts.throughout import at_indices, for_each_proof
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.terms.derived import Step, restate, supposing
from verify.prove.terms.indexing import opened, under_ranges
from verify.prove.terms.parts import about_integers, subterms


def _cut_in(each: Range, body: Term) -> Term | None:
    """The last index of a first block, if the body asks on which side of that the index lies."""
    if each.low is not ONE or not body.switched:
        return None
    for switch in (part.args[0] for part in subterms(body) if part.op == "indicator" and part.args[0].op == "ge"):
        if (end := solve_for(each.variable, switch.args[0])) is not None:
            last = end if switch is at_least(end, each.variable) else subtract(end, ONE)
            rest = subtract(each.high, last)
            if ZERO not in (last, rest) and all(weight > 0 for part in (last, rest) for _, weight in summands(part)):
                return last
    return None


def _halves(each: Range, body: Term, last: Term) -> list[tuple[Range, Term]]:
    """Both count from 1, and neither asks about the cut any more."""
    first, second = indicator(at_least(last, each.variable)), indicator(greater(each.variable, last))
    moved = substitute(substitute(body, {first: ZERO, second: ONE}), {each.variable: add(each.variable, last)})
    return [
        (each._replace(high=last), substitute(body, {first: ONE, second: ZERO})),
        (each._replace(high=subtract(each.high, last)), moved),
    ]


def quarters(matrix: Term) -> Iterator[dict[str, Term]]:
    """A, B, C and D, if it is block([[A, B], [C, D]]) with square A and D."""
    (rows, columns), [entry] = opened(matrix, frozenset())
    if last := _cut_in(rows, entry) or _cut_in(columns, entry):
        blocks = [
            over("array", [r, c], own)
            for r, strip in _halves(rows, entry, last)
            for c, own in _halves(columns, strip, last)
        ]
        yield dict(zip("ABCD", blocks, strict=True))


@extensions.rewrites("sum")
def _cut_sum(context: Context, atom: Term) -> Step | None:
    ranges, [body] = opened(atom, context.variables) if atom.switched else ([], [atom])
    for each in ranges:
        last = _cut_in(each, body)
        if last and (fits := show_all(context, [at_least(last), at_least(each.high, last)])) is not None:
            inner, later = (
                total([other for other in ranges if other is not each], body),
                each._replace(low=add(last, ONE)),
            )
            moved = substitute(inner, {each.variable: add(each.variable, last)})
            value = add(
                total([each._replace(high=last)], inner), total([each._replace(high=subtract(each.high, last))], moved)
            )
            laws = rules.range_split("sum", each, inner, last), rules.range_shift("sum", later, inner, last)
            return value, context.search.obvious(equal(atom, value), *laws, *fits)
    return None


def _cut_statement(goal: Goal, statement: Term) -> tuple[list[Range], Term, Range, Term] | None:
    if not statement.switched:
        return None
    ranges, inner = under_ranges(statement, free_in(each.conclusion for each in goal.known))
    return next(
        ((ranges, inner, each, last) for each in ranges if inner.op == "eq" and (last := _cut_in(each, inner))), None
    )


def _parts(ranges: list[Range], inner: Term, each: Range, last: Term) -> Iterator[tuple[list[Range], Term, Term]]:
    """For each side of the cut: the ranges, the statement there, and how far its index is moved."""
    for (half, statement), offset in zip(_halves(each, inner, last), (ZERO, last), strict=True):
        yield [half if other is each else other for other in ranges], statement, offset


@extensions.reductions(30)
def _if_in_blocks(goal: Goal) -> Iterator[Strategy]:
    if _cut_statement(goal, goal.statement):
        yield _block_by_block


def _block_by_block(goal: Goal, prove: Prove) -> Theorem | None:
    if (found := _cut_statement(goal, goal.statement)) is None:
        return None
    ranges, inner, each, _ = found
    sides = []
    for own, statement, offset in _parts(*found):
        if (proof := prove(goal.showing(for_each(own, statement)))) is None:
            return None
        there = supposing(within(own), at_indices(proof, own, statement))
        sides.append(specialise(goal.search.release(there), {each.variable: subtract(each.variable, offset)}))
    whole = goal.search.obvious(inner, *sides, *map(assume, conjuncts(within(ranges))))
    return restate(goal.statement, for_each_proof(goal.context(), ranges, whole))


@extensions.groundwork(50)
def _facts_block_by_block(goal: Goal, _: Prove) -> Iterator[Theorem]:
    for fact in goal.known:
        yield from _cut_fact(goal, fact) or ()


@fallible
def _cut_fact(goal: Goal, fact: Theorem) -> list[Theorem]:
    if (found := _cut_statement(goal, fact.conclusion)) is None:
        return []
    (ranges, inner, each, _), context, parts = found, goal.context(), []
    general = supposing(within(ranges), at_indices(fact, ranges, inner))
    for own, statement, offset in _parts(*found):
        moved = specialise(general, {each.variable: add(each.variable, offset)})
        sizes = [each for each in context.simple if about_integers(each.conclusion)]
        part = for_each_proof(
            context, own, goal.search.obvious(statement, moved, *sizes, *map(assume, conjuncts(within(own))))
        )
        parts += _cut_fact(goal, part) or [part]
    return parts
