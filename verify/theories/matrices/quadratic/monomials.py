"""A polynomial in numbers is a quadratic form in its monomials of half the degree, which then serve as the vectors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from verify.kernel import rules
from verify.kernel.arithmetic import ONE, factors, multiply, summands
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.signs import POSITIVE_ONE, times
from verify.prove.lemmas.products import as_sign
from verify.prove.solvers.squares.problem import Problem, Row, Unknown
from verify.prove.terms.derived import TRUTH, distinct
from verify.prove.terms.parts import COMPARISONS, atoms, monomials, unique
from verify.theories.matrices.spaces import Space

MOST_ATOMS = 8
MOST_DEGREE = 6
MOST_FACTS = 40  # with their products
MOST_MONOMIALS = 21  # as many as five numbers have up to the second degree


def _degree(term: Term) -> int:
    return max((int(sum(exponent for _, exponent in factors(each))) for each in monomials(term)), default=0)


def _up_to(names: Sequence[Term], degree: int) -> list[Term]:
    return [multiply(*each) for k in range(degree + 1) for each in combinations_with_replacement(names, k)]


def in_monomials(
    context: Context, facts: Sequence[Theorem]
) -> tuple[Problem, list[Theorem], list[tuple[Space, Term]]] | None:
    """The first fact is the goal's denial. The rows that come after the facts say that two products are the same."""
    denial = facts[0].conclusion
    names, degree = (atoms(denial), _degree(denial)) if denial.op == "gt" else ((), 0)
    is_plain = all(each.op not in ("exp", "indicator") and each.square is None for each in names)
    if not is_plain or not 0 < len(names) <= MOST_ATOMS or not 1 < degree <= MOST_DEGREE:
        return None
    degree += degree % 2
    about = [each for each in facts[1:] if each.conclusion.op in COMPARISONS and {*atoms(each.conclusion)} <= {*names}]
    used = [facts[0], *distinct(_multiples([each for each in about if each.hypotheses], names, degree))[:MOST_FACTS]]
    context.search.spend(200 * len(used))
    halves = _halves({m for each in used for m, _ in summands(each.conclusion.args[0])}, _up_to(names, degree // 2))
    if not 0 < len(halves) <= MOST_MONOMIALS:
        return None
    ways: dict[Term, list[Unknown]] = {}
    for a, b in combinations_with_replacement(range(len(halves)), 2):
        ways.setdefault(multiply(halves[a], halves[b]), []).append((a, b))

    def row(op: str, number: Term) -> Row:
        return Row(op, {ways.setdefault(m, [(len(ways),)])[0]: {(): weight} for m, weight in summands(number)})

    rows = [*[row(each.conclusion.op, each.conclusion.args[0]) for each in used], row("gt", ONE)]
    rows += [Row("eq", {first: {(): 1}, other: {(): -1}}) for first, *others in ways.values() for other in others]
    space = Space(context, (), POSITIVE_ONE)
    return Problem(0, len(halves), rows, []), [*used, TRUTH], [(space, each) for each in halves]


def _multiples(facts: Sequence[Theorem], names: Sequence[Term], degree: int) -> Iterator[Theorem]:
    signs = [each for each in facts if each.conclusion.op != "eq" and _degree(each.conclusion) <= degree]
    yield from signs
    for fact in [each for each in facts if each.conclusion.op == "eq"]:
        yield from (rules.times_zero(fact, each) for each in _up_to(names, degree - _degree(fact.conclusion)))
    for first, second in combinations(signs, 2):
        if _degree(first.conclusion) + _degree(second.conclusion) <= degree:
            yield times(as_sign(first), as_sign(second)).theorem


def _halves(present: set[Term], candidates: list[Term]) -> list[Term]:
    """Without each one whose square nothing could cancel."""
    reachable = present | {multiply(*pair) for pair in combinations(candidates, 2)}
    kept = unique(each for each in candidates if multiply(each, each) in reachable)
    return kept if kept == candidates else _halves(present, kept)
