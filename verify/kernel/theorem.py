"""Theorems, and the rules of logic that make them. A rule raises `Rejected` outside its conditions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass
from functools import lru_cache
from typing import Any, NoReturn

from verify.kernel.arithmetic import ONE, add
from verify.kernel.binders import forall, instance, over, substitute
from verify.kernel.formulas import FALSE, at_least, both, conjuncts, disjuncts, equal, implies, negate, within
from verify.kernel.query import Query, SolverCall, unsatisfiable
from verify.kernel.terms import Range, Rejected, Term, expect, free_in

_SEAL = object()
_CONNECTIVES = ("not", "and", "or", "implies")
_NO_HYPOTHESES = frozenset[Term]()


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Theorem:
    """At all values of their variables, where the hypotheses hold the conclusion does."""

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str  # a call of this rule with these arguments made it
    arguments: tuple[Any, ...]
    premises: tuple[Theorem, ...]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Rejected("only a rule makes a theorem")

    def __reduce__(self) -> NoReturn:
        raise Rejected("a theorem is never stored or sent")


def _derive(
    call: tuple[Any, ...], conclusion: Term, premises: Iterable[Theorem] = (), dropped: Iterable[Term] = ()
) -> Theorem:
    """For the kernel's rules alone. `call` is the rule's name and then its arguments."""
    premises, hypotheses = tuple(premises), _NO_HYPOTHESES
    expect("bool", conclusion)
    for premise in premises:
        if type(premise) is not Theorem:
            raise Rejected("a premise is not a theorem")
        hypotheses = hypotheses | premise.hypotheses if hypotheses else premise.hypotheses
    return Theorem(
        hypotheses.difference(dropped) if dropped else hypotheses, conclusion, call[0], call[1:], premises, _SEAL
    )


def assume(statement: Term) -> Theorem:
    expect("bool", statement)
    return Theorem(frozenset([statement]), statement, "assume", (statement,), (), _SEAL)


def discharge(hypothesis: Term, theorem: Theorem) -> Theorem:
    return _derive(("discharge", hypothesis, theorem), implies(hypothesis, theorem.conclusion), [theorem], [hypothesis])


def instantiate(theorem: Theorem, value: Term) -> Theorem:
    return _derive(("instantiate", theorem, value), instance(theorem.conclusion, value), [theorem])


def generalise(bound: Term, theorem: Theorem) -> Theorem:
    if bound in free_in(theorem.hypotheses):
        raise Rejected("a hypothesis speaks of the variable")
    return _derive(("generalise", bound, theorem), forall(bound, theorem.conclusion), [theorem])


def specialise(theorem: Theorem, values: Mapping[Term, Term]) -> Theorem:
    """Puts terms for variables that no hypothesis speaks of."""
    if any(each.op != "variable" for each in values) or not free_in(theorem.hypotheses).isdisjoint(values):
        raise Rejected("only a variable that is free of the hypotheses can be replaced")
    return _derive(("specialise", theorem, values), substitute(theorem.conclusion, values), [theorem])


def induction(counter: Term, start: Term, statement: Term) -> Theorem:
    expect("int", counter, start)
    if counter.op != "variable" or counter in start.free:
        raise Rejected("induction needs a variable, and a start that is free of it")

    def from_start(claim: Term) -> Term:
        return forall(counter, implies(at_least(counter, start), claim))

    step = from_start(implies(statement, substitute(statement, {counter: add(counter, ONE)})))
    return _derive(
        ("induction", counter, start, statement),
        implies(both(substitute(statement, {counter: start}), step), from_start(statement)),
    )


def propagates(goal: Term, statements: Iterable[Term]) -> bool:
    """Whether the statements and the goal's negation clash by unit propagation alone."""
    return _propagates(goal, *statements)


@lru_cache(maxsize=1 << 12)
def _propagates(goal: Term, *statements: Term) -> bool:
    if len(statements) == 1 and goal in conjuncts(statements[0]):
        return True
    known: set[Term] = set()

    def fails(statement: Term) -> bool:
        if statement is FALSE or negate(statement) in known:
            return True
        if statement.op not in _CONNECTIVES:
            return False
        if len(parts := conjuncts(statement)) != 1:
            return any(map(fails, parts))
        return len(parts := disjuncts(statement)) > 1 and all(map(fails, parts))

    pending, undecided = [*statements, negate(goal)], list[Term]()
    while pending:
        statement = pending.pop()
        if fails(statement):
            return True
        if statement not in known:
            known.add(statement)
            if statement.op in _CONNECTIVES:
                pending += conjuncts(statement)
                undecided += [statement] if len(disjuncts(statement)) > 1 else []
        if not pending:
            for clause in undecided:
                left = [part for part in disjuncts(clause) if not fails(part)] or [FALSE]
                pending += left if len(left) == 1 and left[0] not in known else []
    return False


def tautology(goal: Term, *premises: Theorem) -> Theorem:
    if not propagates(goal, [premise.conclusion for premise in premises]):
        raise Rejected("the goal does not follow by propagation")
    return _derive(("tautology", goal, premises), goal, premises)


def script_for(goal: Term, premises: Sequence[Theorem], budget: SolverCall) -> str:
    return Query(budget.encoding).script([*[premise.conclusion for premise in premises], negate(goal)])


def decide(goal: Term, premises: Sequence[Theorem], budget: SolverCall, context: Any = None) -> Theorem | None:
    """The goal, if z3 finds that it follows from the premises."""
    premises = tuple(premises)  # read twice: an iterator would lose its hypotheses
    script = script_for(goal, premises, budget)
    return (
        _derive(("decide", goal, premises, budget), goal, premises) if unsatisfiable(script, budget, context) else None
    )


def chain(first: Term, middle: Term, last: Term, left: Theorem, right: Theorem) -> Theorem:
    if left.conclusion is not equal(first, middle) or right.conclusion is not equal(middle, last):
        raise Rejected("the two equations do not meet")
    return _derive(("chain", first, middle, last, left, right), equal(first, last), [left, right])


def rewrite(term: Term, equations: Mapping[Term, tuple[Term, Theorem]]) -> Theorem:
    """The term equals itself with each key replaced by a term that is proved equal to it."""
    if any(proof.conclusion is not equal(old, new) for old, (new, proof) in equations.items()):
        raise Rejected("a replacement is not proved equal")
    result = substitute(term, {old: new for old, (new, _) in equations.items()})
    return _derive(("rewrite", term, equations), equal(term, result), [proof for _, proof in equations.values()])


def _for_all_indices(call: tuple[Any, ...], conclusion: Term, ranges: Sequence[Range], premise: Theorem) -> Theorem:
    """For a rule whose premise must hold at all indices in the ranges. It may assume that they lie there."""
    theorem = _derive(call, conclusion, [premise], conjuncts(within(ranges)))
    ends = [end for each in ranges for end in each[1:]]
    if not free_in([*theorem.hypotheses, *ends]).isdisjoint(each.variable for each in ranges):
        raise Rejected("a hypothesis or an end of a range speaks of an index")
    return theorem


def congruence(op: str, ranges: Sequence[Range], old: Sequence[Term], new: Sequence[Term], premise: Theorem) -> Theorem:
    """Sums, products, norms, maxima and arrays are equal where their parts are equal throughout the ranges."""
    if len(old) != len(new) or premise.conclusion is not both(*map(equal, old, new)):
        raise Rejected("the parts are not proved equal")
    return _for_all_indices(
        ("congruence", op, ranges, old, new, premise),
        equal(over(op, ranges, *old), over(op, ranges, *new)),
        ranges,
        premise,
    )
