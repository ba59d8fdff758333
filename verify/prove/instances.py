"""Chooses values for facts about all vectors or all real numbers, and for the witnesses that a goal asks for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, scale, subtract
from verify.kernel.binders import apply, function, substitute, total
from verify.kernel.formulas import TRUE, both, implies
from verify.kernel.terms import Term, fits, free_in
from verify.kernel.theorem import Theorem, generalise
from verify.prove.context import Context, Universal
from verify.prove.derived import restate
from verify.prove.matching import Values, slots_in, slots_of, suggested
from verify.prove.parts import (
    COMPARISONS,
    atoms,
    deep_atoms,
    index_names,
    is_closed,
    literals,
    opened,
    subterms,
    unique,
    variables_of,
)
from verify.prove.search import fallible
from verify.prove.signs import show_all

BEAM = 24


@dataclass(frozen=True)
class Choice:
    values: Values
    known: int = 0  # how many of the instance's atoms occur in the problem
    new: int = 0
    wanted: int = 0  # how many occur in the goal

    @property
    def score(self) -> tuple[float, int]:
        return (self.known + self.wanted + 1) / (self.known + self.wanted + 2 * self.new + 2), self.wanted


class Chooser:
    def __init__(self, context: Context, boldness: int) -> None:
        """At boldness 1 values come from the problem's own terms, and at 2 also from combinations of them."""
        self.context, self.boldness = context, boldness
        self.statements = list(context.facts)
        self.slots = slots_of(self.statements)
        self.known = {each for statement in self.statements for each in _features(statement)}
        self.wanted = {each for statement in context.focus for each in _features(statement)}

    def instances(self, most: int) -> Iterator[Theorem]:
        for fact in self.context.universals:
            if not fact.over_indices or (fact.focused and not _has_patterns(fact)):
                self.context.search.left()
                yield from filter(None, [_at(self.context, fact, each.values) for each in self._choices(fact)[:most]])

    def _choices(self, fact: Universal) -> list[Choice]:
        patterns = slots_in(fact.theorem.conclusion)
        # Indices of entries stay quantified, since sums need them all.
        entries = {at for (_, _, _), at in patterns if at in fact.variables and at.sort == "int"}
        unknowns = [each for each in fact.variables if each not in entries] or list(fact.variables)
        features = [
            each
            for each in _features(fact.theorem.conclusion)
            if each.free.isdisjoint(set(fact.variables) - set(unknowns))
        ]
        choices = [Choice({})]
        for _ in unknowns:
            extended = [more for choice in choices for more in self._extended(choice, unknowns, patterns, features)]
            choices = sorted(extended, key=lambda each: each.score, reverse=True)[:BEAM]
        return choices

    def _extended(
        self, choice: Choice, unknowns: Sequence[Term], patterns: Sequence, features: Sequence[Term]
    ) -> Iterator[Choice]:
        waiting = [each for each in unknowns if each not in choice.values]
        options = [(each, suggested(each, patterns, choice.values, set(waiting), self.slots)) for each in waiting]
        unknown, matches = next((option for option in options if option[1]), options[0])
        guesses = self._guesses(unknown) if not matches or self.boldness > 0 else []
        settled = [each for each in features if each.free & set(waiting) == {unknown}]
        for value in unique([*(matches or ()), *guesses]):
            if (
                fits(value.sort, unknown.sort)
                and (found := _features_at(settled, choice.values | {unknown: value})) is not None
            ):
                known, wanted = len(found & self.known), len(found & self.wanted)
                new = len(found) - known + (value not in (matches or ())) * bool(matches)
                yield Choice(
                    choice.values | {unknown: value}, choice.known + known, choice.new + new, choice.wanted + wanted
                )

    def _guesses(self, unknown: Term) -> list[Term]:
        key = ("guesses", unknown.sort, self.boldness)
        if key not in self.context.memo:
            self.context.memo[key] = guesses(self.context, unknown, self.boldness)
        return self.context.memo[key]


def _has_patterns(fact: Universal) -> bool:
    return any(at.free.intersection(fact.variables) for _, at in slots_in(fact.theorem.conclusion))


def _features(statement: Term) -> list[Term]:
    """The atoms by which two statements can be seen to speak of the same things."""
    found = list(deep_atoms(statement))
    for leaf in literals(statement):
        inner = [part for part in subterms(leaf) if part.op in ("apply", "sum")] if leaf.op == "forall" else []
        found += filter(is_closed, inner)
    return unique(found)


@fallible
def _features_at(features: Sequence[Term], values: Values) -> set[Term]:
    return {atom for each in features for atom in atoms(substitute(each, values))}


@fallible
def _at(context: Context, fact: Universal, values: Values) -> Theorem | None:
    theorem = fact.at(values)
    for variable in reversed([each for each in fact.variables if each not in values]):
        theorem = generalise(variable, theorem)
    return None if theorem.conclusion is TRUE else theorem


def as_function(array: Term, taken: frozenset[Term]) -> Term:
    if array.op != "array":
        return array
    ranges, [entry] = opened(array, taken)
    return function([each.variable for each in ranges], entry)


def guesses(context: Context, unknown: Term, boldness: int) -> list[Term]:
    search, sort = context.search, unknown.sort
    visible = free_in(context.facts)
    arguments = [at for places in slots_of(context.facts).values() for at in places]
    written = [each for each in (*search.named_values, *arguments, *search.written_vectors) if each.free <= visible]
    own = unique(
        [*variables_of(*context.focus), *variables_of(*context.facts), *[as_function(w, visible) for w in written]]
    )
    found = [each for each in own if fits(each.sort, sort) and (each.sort == sort or boldness > 0)]
    if isinstance(sort, str):
        ends = [end for s in context.facts for part in subterms(s) for end in part.limits if is_closed(end)]
        found += [ONE, ZERO, *ends] if sort == "int" else [ONE, ZERO, constant(Fraction(1, 2))]
        return unique([*found, *(_combined_numbers(found) if boldness > 1 else [])])
    if set(sort[0]) != {"int"} or sort[1] != "real":
        return unique(found)
    places = index_names(len(sort[0]), visible)
    entries = unique(apply(each, places) for each in found)
    entries += [ZERO] if boldness > 0 else []
    entries += _combined_vectors(context, entries[:5], places) if boldness > 1 else []
    return unique(function(places, each) for each in entries)


def _combined_numbers(numbers: Sequence[Term]) -> Iterator[Term]:
    moving = [each for each in numbers if each.free][:4]
    for each in moving:
        yield from (add(each, ONE), subtract(each, ONE), scale(each, -1), scale(each, Fraction(1, 2)))
    for a, b in combinations(moving, 2):
        yield from (add(a, b), subtract(a, b), subtract(b, a), scale(add(a, b), Fraction(1, 2)))


def _combined_vectors(context: Context, entries: Sequence[Term], places: Sequence[Term]) -> list[Term]:
    """Sums and differences, and the gradients and Newton steps of the goal."""
    found = [scale(each, -1) for each in entries]
    for a, b in combinations([each for each in entries if each is not ZERO], 2):
        found += [add(a, b), subtract(a, b), subtract(b, a), scale(add(a, b), Fraction(1, 2))]
    return [*_newton_steps(context, places), *found]


def _newton_steps(context: Context, places: Sequence[Term]) -> Iterator[Term]:
    numbers = [leaf.args[0] for each in context.focus for leaf in literals(each) if leaf.op in COMPARISONS]
    matrices = unique(part.args[0] for each in context.focus for part in subterms(each) if part.op == "inverse")
    for number in numbers if len(places) == 1 else ():
        for moving in [each for each in variables_of(number) if each.sort == (("int",), "real")]:
            for matrix in matrices:
                [name] = index_names(1, context.variables | frozenset(places))
                inner = matrix.ranges[0]._replace(variable=name)
                gradient = calculus.derivative(number, moving, [name])
                yield total([inner], multiply(calculus.inverse_entry(matrix, places[0], name), gradient))


def recurrence_steps(context: Context) -> Iterator[Theorem]:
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
                    for each in reversed(others):
                        theorem = generalise(each, theorem)
                    yield theorem
