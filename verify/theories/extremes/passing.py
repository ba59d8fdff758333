"""Finds a member beyond a supposed bound: a supremum is then larger than was thought, or is not reached, or is none."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.kernel.arithmetic import ONE, absolute, add, constant, scale, subtract
from verify.kernel.binders import built, substitute
from verify.kernel.formulas import FALSE, at_least, both, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.proving import Strategy
from verify.prove.terms.derived import by_contradiction, is_existence, parts_of, split
from verify.prove.terms.parts import all_conjuncts, is_quantified, monomials, unique, variables_of
from verify.prove.terms.polynomials import linear_root
from verify.theories.extremes.guessing import bounds, roots
from verify.theories.extremes.opened import extremes_in, open_extreme, without

SHARE = 0.4  # of the fuel, for one better point


@extensions.reductions(15)
def _for_one_that_is_not_reached(goal: Goal) -> Iterator[Strategy]:
    denials = all_conjuncts(negate(goal.statement))
    if len(denials) > 1 and any(is_existence(each) and extremes_in(each, ["sup"]) for each in denials):
        yield _by_a_better_point


def _by_a_better_point(goal: Goal, prove: Prove) -> Theorem | None:
    """Beside the supposed optimiser. Without the supremum, the two members are compared directly."""
    context = goal.denied()
    for reaches in [each for each in context.focus if each.op == "ge" and extremes_in(each, ["sup"])]:
        for law in context.universals:
            if len(law.variables) != 1 or law.body.op != "ge" or not extremes_in(law.body, ["sup"]):
                continue
            [unknown], plain = law.variables, [fact for said, fact in context.facts.items() if not is_quantified(said)]
            for point in _neighbours(reaches, law.body, unknown):
                gap = add(reaches.args[0], substitute(law.body.args[0], {unknown: point}))
                better = both(*law.guards_at({unknown: point}), negate(at_least(gap)))
                others = [each for each in plain if each.conclusion is not reaches]
                with goal.search.share(SHARE):
                    if proof := prove(goal.leaf(better, others)):
                        clash = [*parts_of([proof]), law.at({unknown: point}), context.facts[reaches]]
                        falsity = goal.search.linear(FALSE, clash)
                        return falsity and by_contradiction(goal.statement, falsity)
    return None


def _neighbours(reaches: Term, law: Term, unknown: Term) -> Iterator[Term]:
    for point in variables_of(reaches) if isinstance(unknown.sort, str) else ():
        if point.sort == unknown.sort and point not in law.free:
            yield from (add(point, ONE), subtract(point, ONE))
            yield from [scale(point, Fraction(1, 2))] * (point.sort == "real")


@extensions.strategies(25)
def _by_a_smaller_bound(goal: Goal, prove: Prove) -> Theorem | None:
    """The goal's denial, or a fact, bounds the members of a supremum by less than that is said to be."""
    context = goal.denied()
    atoms = unique(each for said in context.facts if not is_quantified(said) for each in extremes_in(said, ["sup"]))
    atoms = unique([*extremes_in(goal.statement, ["sup"]), *atoms])
    denied = goal.assuming(negate(goal.statement)) if atoms else goal
    for own in [open_extreme(goal.search, atom) for atom in atoms]:
        apart = without(goal, own.atom).assuming(negate(goal.statement))
        bound = bounds(apart.context(), own)[0]
        if throughout := prove(apart.assuming(own.inside).leaf(at_least(bound, own.body))):
            law = own.bounded(bound, own.generalised(throughout))
            if falsity := prove(denied.leaf(FALSE, [*denied.known, *split(law)[1:]])):
                return by_contradiction(goal.statement, falsity)
    return None


@extensions.instances(5)
def _beyond_a_supremum(context: Context, number: Term, unknown: Term) -> Iterator[Term]:
    """Where a member would pass a supposed bound."""
    suprema = [each for each in monomials(number) if each.op == "sup" and unknown not in each.free]
    if not suprema or not isinstance(unknown.sort, str):
        return
    [supremum, *_], real = suprema, context.search.fresh("real")
    said = [each.args[0] for each in context.focus if each.op in ("ge", "gt")]
    halfway = [
        scale(add(supremum, end), Fraction(1, 2)) for each in said if (end := linear_root(each, supremum, supremum))
    ]
    for target in halfway or [add(absolute(supremum), constant(2))]:
        for root in roots(substitute(_with_a_real(number, unknown, real), {supremum: target}), real, real)[:1]:
            yield root if unknown.sort == "real" else add(built("floor", [absolute(root)]), ONE)


def _with_a_real(number: Term, unknown: Term, real: Term) -> Term:
    """An integer cannot be replaced by a real, so each sum that holds it is rebuilt."""
    if number is unknown:
        return real
    if unknown not in number.free or number.bound:
        return number
    return built(number.op, [_with_a_real(each, unknown, real) for each in number.args], number.numbers)
