"""Asks the kernel how near an instance of a theorem comes to a step."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from verify.advice.unsettled.bench import Bench
from verify.advice.unsettled.goals import INEQUALITIES, Goal, can_be_written, small_and_large
from verify.advice.unsettled.instances import Fitter, Instance
from verify.advice.unsettled.lemmas import Lemma, Line
from verify.advice.unsettled.parts import opposite
from verify.advice.unsettled.remainders import cancelled, length, less_a_bound
from verify.advice.unsettled.tries import Sample
from verify.language.tree.chance import as_written
from verify.language.tree.claims import Claim, Hint
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import conjuncts, joined
from verify.refute.evaluation import build

# The parts of its own conclusion and of the goal that the two must share, and the weight of that.
WORTH_ASKING = (0.15, 0.1, 2)
NEAR_IF_IT_CLOSES = (0.5, 0.3, 4)  # though an assumption is missing
NEAR_BY_ITS_LOOKS = (0.75, 0.6, 10)
MUCH_ALIKE = 0.75


class Examined(NamedTuple):
    instance: Instance
    missing: list[Expr]
    closes: bool

    @property
    def is_near(self) -> bool:
        """Without a lemma that it leads to."""
        if self.closes:
            return not self.missing or shares(self.instance, NEAR_IF_IT_CLOSES)
        return shares(self.instance, NEAR_BY_ITS_LOOKS) or (self.instance.alike == 1 and not self.missing)


def shares(instance: Instance, least: tuple[float, float, int]) -> bool:
    has = (instance.of_its_own, instance.of_the_goal, instance.shared)
    return all(own >= wanted for own, wanted in zip(has, least, strict=True))


def is_worth_asking(instance: Instance) -> bool:
    return looks_alike(instance) or (instance.has_an_atom and shares(instance, WORTH_ASKING))


def looks_alike(instance: Instance) -> bool:
    return instance.alike >= MUCH_ALIKE or shares(instance, NEAR_BY_ITS_LOOKS)


def best_scaled(instance: Instance, fitter: Fitter, sample: Sample) -> Instance:
    """The first that has a side with the same values as the goal's, for one that only looks like the goal."""
    goal = instance.goal

    def has_a_side(each: Instance) -> bool:
        pairs = zip(small_and_large(each.conclusion), small_and_large(goal.plain), strict=True)
        equations = (goal.showing(build.statement(Op.EQUAL, *pair)).whole for pair in pairs)
        return any(sample.outcomes(equation) == {True} for equation in equations)

    if instance.has_an_atom or not (instance.conclusion.is_(*INEQUALITIES) and goal.plain.is_(*INEQUALITIES)):
        return instance
    return next(filter(has_a_side, chain([instance], fitter.rescaled(instance))), instance)


def examined(instance: Instance, bench: Bench, sample: Sample) -> Examined | None:
    """None if the tries show it to be of no use: too weak a bound, or so false that anything would follow."""
    goal = instance.goal
    if sample.outcomes(Goal(instance.conclusion, goal.around).whole) == {False}:
        return None
    rests = [lemma.lines[0].statement for lemma in less(goal, instance.conclusion, bench)]
    is_too_weak = bool(rests) and all(False in sample.outcomes(each) for each in rests)
    if is_too_weak and not (instance.hint.source in [hint.source for hint in bench.hints] or looks_alike(instance)):
        return None
    missing = [each for each in instance.assumptions if not bench.proves(Goal(each, goal.around), ())]
    helped = goal.assuming(instance.conclusion)
    # Its terms may be defined only under what it assumes.
    if missing and True in sample.outcomes(Goal(_all_of(missing), goal.around).whole):
        helped = helped.assuming(_all_of(missing))
    return Examined(instance, missing, not is_too_weak and bench.proves(helped))


def _all_of(statements: list[Expr]) -> Expr:
    return joined(Op.AND, statements, statements[0].span)


def lemmas_from(found: Examined, bench: Bench, sample: Sample) -> Iterator[Lemma]:
    instance, goal = found.instance, found.instance.goal
    is_cited = any(hint.source is instance.source for hint in bench.hints)
    is_at_hand = is_cited or not isinstance(instance.source, Claim)
    stated = () if is_at_hand else (citing(instance.conclusion, instance, bench),)
    if found.missing and found.closes:
        wanted = _all_of(found.missing)
        yield Lemma((Line(Goal(wanted, goal.around).whole), *stated))
        if wanted.is_(*INEQUALITIES, Op.UNEQUAL) and True in sample.outcomes(Goal(wanted, goal.around).whole):
            usual = citing(Goal(instance.conclusion).assuming(wanted).whole, instance, bench)
            yield Lemma((usual, Line(goal.assuming(_other_case(wanted, goal, bench)).whole)), is_necessary=True)
    elif found.closes:
        yield from [Lemma(stated)] if stated else []
    elif not found.missing:
        yield from (lemma._replace(lines=(*stated, *lemma.lines)) for lemma in less(goal, instance.conclusion, bench))


def _other_case(condition: Expr, goal: Goal, bench: Bench) -> Expr:
    """Often a theorem asks for `<` where the author has `<=`, which leaves only `=`."""
    equal = replace(condition, op=Op.EQUAL)
    is_the_rest = condition.is_(Op.LESS, Op.GREATER) and bench.sees(goal.showing(equal).assuming(opposite(condition)))
    return equal if is_the_rest else opposite(condition)


def is_for_the_step(hint: Hint, bench: Bench) -> bool:
    """Whether it can be written there."""
    return all(can_be_written(value, bench.scope) for _, value in hint.values)


def citing(statement: Expr, instance: Instance, bench: Bench) -> Line:
    goal = Goal(statement, instance.goal.around)
    return Line(goal.whole, instance.hint, within=None if is_for_the_step(instance.hint, bench) else goal)


def less(goal: Goal, known: Expr, bench: Bench) -> Iterator[Lemma]:
    """What is left of the goal once a known comparison has done its part."""
    for bound in conjuncts(as_written(known)):
        for rest in (cancelled(each, bench) for each in less_a_bound(goal, as_written(bound), bench)):
            yield Lemma((Line(rest.whole),), is_simpler=length(rest.plain) < length(goal.plain))
