"""Has the kernel check a certificate, in cases where the sign of one of its factors depends on the parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from verify.kernel import rules
from verify.kernel.arithmetic import add, content, multiply, raised, scale
from verify.kernel.binders import total
from verify.kernel.formulas import FALSE, TRUE, at_least, equal, greater
from verify.kernel.query import SolverCall
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.context import Context
from verify.prove.facts.signs import POSITIVE_ONE, Sign, shows, times
from verify.prove.solvers.squares.problem import Certificate, Factor, Weight
from verify.prove.terms.derived import TRUTH, restate, supposing
from verify.prove.terms.parts import size
from verify.theories.matrices.quadratic.eliminating import multiple, of_any_sign
from verify.theories.matrices.quadratic.rows import Rows
from verify.theories.matrices.spaces import Space
from verify.theories.sums.summing import summed_sign

ABOUT_PARAMETERS = SolverCall("real", 300_000, "qfnra-nlsat")

InCase = Callable[[Term], Theorem | None]  # a proof of `false` under one more hypothesis


def in_region(rows: Rows, statement: Term) -> Theorem | None:
    return shows(rows.context, statement) or rows.context.search.decide(statement, rows.region, ABOUT_PARAMETERS)


def falsity_by(
    certificate: Certificate,
    rows: Rows,
    facts: Sequence[Theorem],
    vectors: Sequence[tuple[Space, Term]],
    in_case: InCase,
) -> Theorem | None:
    signed = [weight for place, weight in certificate.rows.items() if facts[place].conclusion.op != "eq"]
    signed += [weight for weight, _ in certificate.squares]
    needed = {factor: False for weight in signed for factor, exponent in weight.factors.items() if exponent % 2}
    needed |= dict.fromkeys(certificate.rows[0].factors, True)
    signs: dict[Factor, Sign] = {}
    others: list[tuple[Term, list[Theorem]]] = []
    for factor, strict in needed.items():
        term = rows.term(dict(factor))
        wanted = greater(term) if strict else at_least(term)
        known = in_region(rows, wanted)
        signs[factor] = Sign(term, 1, strict, known or assume(wanted))
        if known is None:
            cases = _each_case([*([equal(term)] if strict else []), greater(scale(term, -1))], in_case)
            if cases is None:
                return None
            others.append((wanted, cases))
    parts = [each for each in _parts(certificate, rows, facts, vectors, signs) if each[0].conclusion is not TRUE]
    falsity = rules.weighted_sum(parts)
    if falsity.conclusion is not FALSE:  # a comparison of integers has been rounded
        falsity = rows.context.search.obvious(FALSE, *[each for each, _ in parts])
    for wanted, cases in others:
        falsity = rows.context.search.obvious(FALSE, supposing(wanted, falsity), *cases)
    return falsity


def in_cases(context: Context, cases: Sequence[Term], in_case: InCase) -> Theorem | None:
    excluded = _each_case(cases, in_case)
    return None if excluded is None else context.search.obvious(FALSE, *excluded)


def _each_case(cases: Sequence[Term], in_case: InCase) -> list[Theorem] | None:
    excluded = []
    for case in cases:
        if (falsity := in_case(case)) is None:
            return None
        excluded.append(supposing(case, falsity))
    return excluded


def _parts(
    certificate: Certificate,
    rows: Rows,
    facts: Sequence[Theorem],
    vectors: Sequence[tuple[Space, Term]],
    signs: dict[Factor, Sign],
) -> Iterator[tuple[Theorem, Rational]]:
    search = rows.context.search

    def power(factor: Factor, exponent: int) -> Sign:
        if factor in signs:
            return reduce(times, [signs[factor]] * exponent)
        root = raised(rows.term(dict(factor)), exponent // 2)
        return Sign(multiply(root, root), 1, False, rules.square(root))

    def weighted(fact: Theorem, weight: Weight, more: Rational = 1) -> tuple[Theorem, Rational]:
        whole = multiply(*[raised(rows.term(dict(factor)), e) for factor, e in weight.factors.items()])
        search.spend(15 * size(whole) * size(fact.conclusion))
        if fact.conclusion.op == "eq":
            sign = of_any_sign(whole)
        else:
            sign = reduce(times, [power(*each) for each in weight.factors.items()], POSITIVE_ONE)
        theorem, number = (sign.theorem, content(whole)[0]) if fact is TRUTH else multiple(fact, sign)
        return theorem, number * weight.number * more

    for place, weight in certificate.rows.items():
        yield weighted(facts[place], weight)
    for weight, coordinates in certificate.squares:
        space = vectors[next(iter(coordinates))][0]
        vector = add(*[multiply(rows.term(each), vectors[place][1]) for place, each in coordinates.items()])
        search.spend(30 * size(vector) ** 2)
        each = times(space.weight, Sign(multiply(vector, vector), 1, False, rules.square(vector)))
        square = total(space.ranges, each.size)
        law = restate(at_least(square), summed_sign(rows.context, space.ranges, each.size, each.theorem))
        yield weighted(law, weight, content(square)[0])
