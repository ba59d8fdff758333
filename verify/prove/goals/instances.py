"""Chooses values for facts about all vectors or all real numbers: those whose instance best fits the problem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from verify.documents.records import record
from verify.kernel.arithmetic import subtract, value_of
from verify.kernel.binders import guarded_range, instance, substitute
from verify.kernel.formulas import both, disjuncts, implies, negate, within
from verify.kernel.rules import members
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem, instantiate, propagates, tautology
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.matching import Slot, Values, slots_in, slots_of, suggested
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import show_all, shows
from verify.prove.goals.guesses import guesses
from verify.prove.rewriting.prepare import prepared
from verify.prove.terms.derived import for_all, restate
from verify.prove.terms.parts import (
    about_integers,
    atoms,
    deep_atoms,
    is_call,
    monomials,
    size,
    unique,
)
from verify.prove.terms.polynomials import is_nonlinear, nonlinear_monomials

BEAM = 40  # partial choices that are kept while the next variable gets its value
MOST_KNOWN = 14  # instances of one fact that speak only of known terms

# For each level, the ways to instantiate. Each is some rounds: how much guesswork is allowed, and how many a fact gets.
_PLANS: dict[int, list[list[tuple[int, int]]]] = {
    1: [[(0, 2)], [(1, 0), (0, 0)], [(0, 3), (0, 3)]],
    2: [[], [(1, 0), (0, 0)], [(0, 8)], [(0, 4), (0, 4)], [(1, 6)], [(2, 3), (0, 2)]],
    3: [[], [(0, 2)], [(0, 4), (0, 4)], [(1, 6), (0, 8), (0, 8)], [(2, 24)]],
}


def with_instances(raw: Context, level: int) -> Iterator[Context]:
    """The facts, with more and more instances."""
    raw = extended(raw, [*_recurrence_steps(raw), *_at_first_index(raw)])
    if not any(map(_needs_values, raw.universals)):
        yield raw
        return
    raw.search.trying("instances of the quantified facts")
    seen = set()
    for plan in _PLANS[level]:
        context = raw
        for guesswork, most in plan:
            context = extended(context, Chooser(context, guesswork).instances(most))
        if (facts := frozenset(context.facts)) not in seen:
            seen.add(facts)
            yield context


def extended(context: Context, instances: Iterable[Theorem]) -> Context:
    found = [_discharged(context, each) for each in instances]
    if found:
        context = context.copy()
    for each in found:
        context.add(each)
    return context


def _discharged(context: Context, fact: Theorem) -> Theorem:
    """Without the conditions that are known, so that an equation in it can rewrite and a quantifier can open."""
    cases = disjuncts(fact.conclusion)
    known = show_all(context, map(negate, cases[:-1])) if len(cases) > 1 else None
    return fact if known is None else _discharged(context, tautology(cases[-1], fact, *known))


def _needs_values(fact: Universal) -> bool:
    """Facts about the entries of arrays are stated later, wherever those entries occur."""
    patterns = [at for _, at in slots_in(fact.theorem.conclusion) if at.free.intersection(fact.variables)]
    if not fact.over_indices:
        return True
    is_vacuous = fact.body.free.isdisjoint(fact.variables) and all(map(about_integers, fact.guards))
    return not patterns and not is_vacuous


@record(eq=False)
class Choice:
    values: Values
    features: frozenset[Term] = frozenset()  # of the instance so far
    guessed: int = 0


class Chooser:
    def __init__(self, context: Context, guesswork: int, forced: Term | None = None) -> None:
        """From guesswork 1 on values are guessed even where a pattern has some. `forced` is for every real unknown."""
        self.context, self.guesswork, self.forced = context, guesswork, forced
        rewrites = any(
            fact.over_indices and fact.body.op == "eq" and len(fact.variables) == 1 for fact in context.universals
        )
        versions = [context, *([prepared(context)] if rewrites and forced is None else [])]
        self.slots = slots_of(statement for version in versions for statement in version.facts)
        self.known = {each for version in versions for statement in version.facts for each in deep_atoms(statement)}
        self.wanted = {each for version in versions for statement in version.focus for each in deep_atoms(statement)}
        self.products = {each for each in nonlinear_monomials(context.focus) if any(map(is_call, atoms(each)))}
        self._guesses: dict[object, list[Term]] = {}

    def instances(
        self, most: int, facts: Sequence[Universal] | None = None, most_known: int = MOST_KNOWN
    ) -> list[Theorem]:
        """For each fact: the instances that speak only of known terms, and up to `most` others."""
        found: dict[Term, Theorem] = {}
        for fact in filter(_needs_values, self.context.universals if facts is None else facts):
            self.context.search.spend(50)
            known, sure, unsure = list[Theorem](), list[Theorem](), list[Theorem]()
            for choice in self._choices(fact) if most or not self.guesswork else ():
                calls = list(filter(is_call, choice.features))
                is_familiar = bool(calls) and not choice.guessed and self.known.issuperset(calls)
                has_enough = len(known) >= most_known if is_familiar else len(sure) >= most
                if has_enough:
                    continue
                if (instance := self._at(fact, choice.values)) and instance.conclusion not in found:
                    kind = known if is_familiar else sure if self._applies(fact, choice.values) else unsure
                    if all(each.conclusion is not instance.conclusion for each in kind):
                        kind.append(instance)
            telling = [self._at(fact, each) for each in self._telling_values(fact) or ()] if self.guesswork else []
            found |= {each.conclusion: each for each in [*filter(None, telling), *known, *(sure + unsure)[:most]]}
        return list(found.values())

    def _applies(self, fact: Universal, values: Values) -> bool:
        guards = [
            substitute(guard, values) for guard in fact.guards if guard.free.intersection(fact.variables) <= set(values)
        ]
        return show_all(self.context, guards) is not None

    def values(self, fact: Universal) -> list[Values]:
        return [each.values for each in self._choices(fact)]

    def _choices(self, fact: Universal) -> list[Choice]:
        """The best first. Indices of entries are left open, since a sum needs them all."""
        patterns = slots_in(fact.theorem.conclusion)
        entries = {at for _, at in patterns if at in fact.variables and at.sort == "int"}
        unknowns = [each for each in fact.variables if each not in entries] or list(fact.variables)
        left_open = set(fact.variables).difference(unknowns)
        features = [each for each in deep_atoms(fact.theorem.conclusion) if each.free.isdisjoint(left_open)]
        choices = [Choice({})]
        for _ in unknowns:
            longer = [more for choice in choices for more in self._longer(choice, unknowns, patterns, features)]
            choices = sorted(longer, key=self._score, reverse=True)[:BEAM]
        tied = [list(alike) for _, alike in groupby(choices, self._score)]
        return [
            each for alike in tied for each in (sorted(alike, key=partial(self._misfit, fact)) if alike[1:] else alike)
        ]

    def _misfit(self, fact: Universal, choice: Choice) -> int:
        """Between instances with the same atoms, the one with more of the goal's products is better."""
        if not self.products or not is_nonlinear(fact.body):
            return 0
        self.context.search.spend(20 * size(fact.body))
        body = fallible(substitute)(fact.body, choice.values)
        return -len(self.products.intersection(monomials(body))) if body else 0

    @fallible
    def _telling_values(self, fact: Universal) -> list[Values]:
        if len(fact.variables) != 1 or fact.body.op not in ("ge", "gt"):
            return []
        [unknown] = fact.variables
        return [{unknown: each} for each in extensions.instances.all(self.context, fact.body.args[0], unknown)]

    def _score(self, choice: Choice) -> float:
        def weight(atom: Term) -> float:
            worth = 3 if atom in self.wanted else 1 if atom in self.known else -1
            return worth * (3 if is_call(atom) else 1 if atom.op != "variable" else 0.5)

        return sum(sorted(map(weight, choice.features))) - choice.guessed

    def _longer(
        self, choice: Choice, unknowns: Sequence[Term], patterns: Sequence[tuple[Slot, Term]], features: Sequence[Term]
    ) -> Iterator[Choice]:
        waiting = [each for each in unknowns if each not in choice.values]
        options = [(each, suggested(each, patterns, choice.values, set(waiting), self.slots)) for each in waiting]
        unknown, matches = next((option for option in options if option[1]), options[0])
        if unknown.sort not in self._guesses:
            self._guesses[unknown.sort] = guesses(self.context, unknown, self.guesswork)
        values = [*(matches or ()), *(self._guesses[unknown.sort] if not matches or self.guesswork > 0 else [])]
        if self.forced and unknown.sort == "real" and not any(at is unknown for _, at in patterns):
            values = [self.forced]
        elif matches and unknown.sort == "real" and not any(value.free for value in matches):
            values += self._guesses[unknown.sort]
        settled = [each for each in features if each.free & set(waiting) == {unknown}]
        for value in unique(values):
            self.context.search.spend(10 + 20 * len(settled) * size(value))
            more = choice.values | {unknown: value}
            if fits(value.sort, unknown.sort) and (found := _features_at(settled, more)) is not None:
                yield Choice(more, choice.features | found, choice.guessed + (value not in (matches or ())))

    @fallible
    def _at(self, fact: Universal, values: Values) -> Theorem | None:
        """The instance, unless it is known already."""
        self.context.search.spend(50 * size(fact.body) + 4 * len(self.context.facts))
        theorem = fact.at(values)
        if theorem.conclusion in self.context.facts or propagates(theorem.conclusion, self.context.facts):
            return None
        return for_all([each for each in fact.variables if each not in values], theorem)


@fallible
def _features_at(features: Sequence[Term], values: Values) -> set[Term]:
    return {atom for each in features for atom in atoms(substitute(each, values))}


def _recurrence_steps(context: Context) -> Iterator[Theorem]:
    """Equations between members of a family of vectors, at the members in the goal. These can serve as rewrites."""
    slots = slots_of(context.focus)
    for fact in context.universals:
        if fact.over_indices and len(fact.variables) > 1 and fact.body.op == "eq":
            first, *others = fact.variables
            own = [guard for guard in fact.guards if guard.free.isdisjoint(others)]
            for value in suggested(first, slots_in(fact.body), {}, {first}, slots) or ():
                if (guards := show_all(context, [substitute(guard, {first: value}) for guard in own])) is not None:
                    rest = implies(both(*[guard for guard in fact.guards if guard not in own]), fact.body)
                    theorem = restate(substitute(rest, {first: value}), fact.at({first: value}), *guards)
                    yield for_all(others, theorem)


def _at_first_index(context: Context) -> Iterator[Theorem]:
    """What is said throughout a range without mention of the index holds if the range has a first member."""
    for statement, fact in context.facts.items():
        guarded = guarded_range(statement.bound[0], statement.args[0]) if statement.op == "forall" else None
        if guarded and statement.bound[0] not in guarded[1].free:
            yield instantiate(fact, guarded[0].low)


def at_members(context: Context, most: int) -> Iterator[Theorem]:
    """Each fact about a range, at all its members if those are few, and else at the indices that the goal suggests."""
    slots = slots_of(context.focus)
    for statement, fact in context.facts.items():
        guarded = guarded_range(statement.bound[0], statement.args[0]) if statement.op == "forall" else None
        if guarded is None:
            continue
        each, index = guarded[0], context.search.name_for("fact", statement)
        is_short = (gap := value_of(subtract(each.high, each.low))) is not None and gap < most
        patterns = slots_in(instance(statement, index))
        for value in members(each) if is_short else suggested(index, patterns, {}, {index}, slots) or ():
            context.search.spend(100)
            if inside := shows(context, within([each._replace(variable=value)])):
                yield restate(substitute(guarded[1], {each.variable: value}), instantiate(fact, value), inside)
