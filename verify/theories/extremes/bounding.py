"""To bound a greatest value from above is to bound each member."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verify.kernel import rules
from verify.kernel.arithmetic import multiply, reciprocal, scale, subtract, value_of
from verify.kernel.binders import substitute
from verify.kernel.formulas import at_least, both, equal, greater, implies, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume, discharge, rewrite
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import by_arithmetic, law
from verify.prove.facts.matching import solve
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.proving import Strategy
from verify.prove.terms.derived import TRUTH, parts_of, restate, split
from verify.prove.terms.parts import COMPARISONS, atoms, monomials
from verify.prove.terms.polynomials import linear_in
from verify.theories.extremes.opened import EXTREMES, Opened, extremes_in, open_extreme, without

SHARE = 0.5  # of the fuel, for a stronger statement that may be false


@extensions.reductions(20)
def _for_an_extreme(goal: Goal) -> Iterator[Strategy]:
    statement = goal.statement
    if statement.op not in COMPARISONS:
        return
    for fact in goal.known:
        if found := _named_supremum(fact.conclusion, statement):
            yield partial(rewritten, *found, fact)
            return
    if not extremes_in(statement):
        return
    if statement.op == "eq":
        yield _both_ways
        return
    context = goal.context()
    for atom in atoms(statement):
        is_a_size = atom.op == "abs" and extremes_in(atom)
        if (is_a_size or atom.op in EXTREMES) and (weight := _weight_against(context, statement, atom)):
            yield partial(_either_sign, atom) if is_a_size else partial(_member_by_member, atom, weight)
            return


def _named_supremum(fact: Term, statement: Term) -> tuple[Term, Term] | None:
    """A variable of the statement that the fact equates with a multiple of a supremum, and that multiple."""
    parts = monomials(fact) if fact.op == "eq" else ()
    if sorted(each.op for each in parts) == ["sup", "variable"]:
        [name] = [each for each in parts if each.op == "variable"]
        if name in statement.free and (value := solve(fact.args[0], name)) and name not in value.free:
            return name, value
    return None


def rewritten(old: Term, new: Term, same: Theorem, goal: Goal, prove: Prove) -> Theorem | None:
    proof = prove(goal.showing(substitute(goal.statement, {old: new})))
    return proof and restate(goal.statement, proof, rewrite(goal.statement, {old: (new, same)}))


def _weight_against(context: Context, statement: Term, atom: Term) -> Term | None:
    """The factor with which the atom stands on the smaller side."""
    parts = linear_in(statement.args[0], atom)
    return weight if parts and shows(context, at_least(weight := scale(parts[0], -1))) else None


def _both_ways(goal: Goal, prove: Prove) -> Theorem | None:
    [number] = goal.statement.args
    sides = prove(goal.showing(both(at_least(number), at_least(scale(number, -1)))))
    return sides and goal.search.obvious(goal.statement, *split(sides))


def _either_sign(size: Term, goal: Goal, prove: Prove) -> Theorem | None:
    statement, cases = goal.statement, []
    for value in (size.args[0], scale(size.args[0], -1)):
        case = equal(size, value)
        if (proof := rewritten(size, value, assume(case), goal, prove)) is None:
            return None
        cases.append(discharge(case, proof))
    return goal.search.linear(statement, [*cases, *split(rules.abs_law(size.args[0]))])


def _member_by_member(atom: Term, weight: Term, goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("bounding each member")
    own = open_extreme(goal.search, atom)
    rest = replace(goal, strategies_left=max(goal.strategies_left, 1))
    if (member := _some_member(own, goal, prove)) is None:
        return None
    return _at_the_greatest(own, member, rest, prove) if atom.op == "max" else _at_any(own, weight, member, rest, prove)


def _some_member(own: Opened, goal: Goal, prove: Prove) -> Theorem | None:
    first = own.first_member(goal.context()) if own.atom.op == "max" else None
    return first or prove(replace(goal, statement=own.has_a_member, strategies_left=1))


def _at_the_greatest(own: Opened, member: Theorem, goal: Goal, prove: Prove) -> Theorem | None:
    index, inside, same = own.greatest(member)
    inner = replace(goal, facts=(*goal.facts, *parts_of([inside])))
    return rewritten(own.atom, own.at([index], own.body), same, inner, partial(_beside, own, index, prove))


def _at_any(own: Opened, weight: Term, member: Theorem, goal: Goal, prove: Prove) -> Theorem | None:
    statement, search = goal.statement, goal.search
    positive = shows(goal.context(), greater(weight))
    if statement.op != "ge":
        return None
    if positive is None:
        return _with_a_weight_or_none(weight, goal, prove)
    rest = subtract(statement.args[0], multiply(scale(weight, -1), own.atom))
    each = without(goal, own.atom).assuming(own.inside).showing(at_least(rest, multiply(weight, own.body)))
    if (proof := prove(each)) is None:
        return None
    bound = multiply(rest, reciprocal(weight))
    laws = [TRUTH if value_of(weight) else _divided(weight, rest, number) for number in (own.body, own.atom)]
    throughout = own.generalised(restate(at_least(bound, own.body), proof, laws[0], positive))
    return search.release(restate(statement, own.bounded(bound, throughout), member, laws[1], positive), own.variables)


def _with_a_weight_or_none(weight: Term, goal: Goal, prove: Prove) -> Theorem | None:
    cases: list[Theorem] = []
    for case in (greater(weight), negate(greater(weight))):
        inner = goal.assuming(case)
        if (proof := prove(inner) if not cases else _without_weight(weight, inner, prove)) is None:
            return None
        cases.append(discharge(case, proof))
    return restate(goal.statement, *cases)


def _without_weight(weight: Term, goal: Goal, prove: Prove) -> Theorem | None:
    for atom in atoms(weight):
        if (value := solve(weight, atom)) and (same := shows(goal.context(), equal(atom, value))):
            return rewritten(atom, value, same, goal, prove)
    return None


@law
def _divided(weight: Term, rest: Term, number: Term) -> Theorem:
    same = equal(at_least(rest, multiply(weight, number)), at_least(multiply(rest, reciprocal(weight)), number))
    return by_arithmetic(implies(greater(weight), same), rules.reciprocal_law(weight))


def _beside(own: Opened, index: Term, prove: Prove, goal: Goal) -> Theorem | None:
    """A maximum over the same range on the larger side is mostly wanted at the same place."""
    context, members, bounds = goal.context(), {}, []
    for atom in atoms(goal.statement) if goal.statement.op in ("ge", "gt") else ():
        is_alike = atom.op == "max" and (atom.limits, atom.args[1]) == (own.atom.limits, own.atom.args[1])
        if is_alike and not _weight_against(context, goal.statement, atom):
            other = open_extreme(goal.search, atom)
            said, members[atom] = at_least(atom, other.body), other.at([index], other.body)
            bound = other.instance(split(rules.max_law(atom))[0], said, [index])
            bounds.append(restate(other.at([index], said), bound, *goal.facts))
    with goal.search.share(SHARE):
        if members and (there := prove(goal.leaf(substitute(goal.statement, members)))):
            bounds.append(there)
    return goal.search.linear(goal.statement, bounds) or prove(replace(goal, facts=(*goal.facts, *bounds)))
