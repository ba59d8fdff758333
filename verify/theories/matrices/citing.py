"""States a law at some matrices and vectors, with its conditions met."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from verify.kernel import rules
from verify.kernel.binders import function, of_matrices, over, substitute
from verify.kernel.formulas import TRUE, negate
from verify.kernel.terms import Rejected, Term, TooLarge
from verify.kernel.theorem import Theorem, specialise
from verify.language.theory.laws import laws
from verify.language.tree.walk import sizes_in
from verify.prove.facts.context import Context
from verify.prove.facts.search import Search
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.terms.derived import detach, is_existence, parts_of, restate, split
from verify.prove.terms.parts import about_integers, all_conjuncts, is_closed, size, subterms, unique
from verify.theories.matrices.spelling import axes_of, spelt_array
from verify.theories.matrices.words import COLUMN, ROW, Axis, Polynomial, entry_in, ranges_of, transposed

STEPS_FOR_A_LAW = 400
SIDE_SHARE = 0.25  # of the fuel, for a condition that the goal may not need

Meet = Callable[[Term], Theorem | None]


def as_array(polynomial: Polynomial, rows: Axis, columns: Axis) -> Term:
    return over("array", ranges_of((ROW, rows), (COLUMN, columns)), entry_in(polynomial))


def turned_array(matrix: Term) -> Term:
    return as_array(transposed(spelt_array(matrix)), *axes_of(matrix)[::-1])


def length_of(axis: Axis) -> Term:
    if axis is None:
        raise Rejected("a vector has no columns")
    return axis[1]


def stated(name: str, search: Search, meet: Meet, **values: Term) -> Theorem | None:
    """Its conclusion. The arrays among the values give the sizes."""
    law, given = laws()[name], dict[Term, Term]()
    search.spend(STEPS_FOR_A_LAW + 60 * sum(size(each.args[0]) for each in values.values() if each.op == "array"))
    sizes = {symbol: own for symbol, own in law.variables.items() if symbol.name not in values}
    for symbol, own in law.variables.items():
        if (value := values.get(symbol.name)) is not None:
            given[own] = function(value.bound, value.args[0]) if value.op == "array" else value
            written = (
                [each.symbol for each in sizes_in(symbol.type) if each.number is None] if value.op == "array" else []
            )
            for each, axis in zip(written, axes_of(value) if written else (), strict=False):
                if each in sizes:
                    given.setdefault(sizes[each], length_of(axis))
    with suppress(Rejected, TooLarge):
        theorem, proofs = specialise(rules.law(name), given), []
        for condition in all_conjuncts(substitute(law.parts[0], given)):
            if condition is not TRUE:
                if (proof := meet(condition)) is None:
                    return None
                proofs.append(proof)
        return restate(substitute(law.parts[1], given), theorem, *proofs)
    return None


def plainly(name: str, context: Context, **values: Term) -> Theorem | None:
    """Where its conditions are facts, or side conditions."""
    return stated(name, context.search, lambda condition: shows(context, condition), **values)


def matrix_atoms(statements: Iterable[Term], *ops: str) -> list[Term]:
    """Those whose matrix means something outside its binders: inner ones first, and statements before numbers."""
    parts = (part for each in statements for part in subterms(each) if part.op in (ops or of_matrices()))
    return sorted(
        unique(part for part in parts if is_closed(part.args[0])),
        key=lambda part: (part.args[0].height, part.sort != "bool"),
    )


def matrices_under(statements: Iterable[Term], *ops: str) -> list[Term]:
    return unique(atom.args[0] for atom in matrix_atoms(statements, *ops))


class Citing:
    """Gathers theorems for a goal. A condition is met by a fact, or is proved as a small goal of its own."""

    def __init__(self, goal: Goal, prove: Prove) -> None:
        self.goal, self._prove = goal, prove
        self.known = {each.conclusion: each for each in goal.known}
        self.found: list[Theorem] = []

    def statements(self) -> list[Term]:
        return [self.goal.statement, *self.known]

    def written(self) -> list[Term]:
        """Without what groundwork has added, on which more would be laid without end."""
        return [self.goal.statement, *[each for each in self.known if each not in self.goal.search.laid]]

    def laid(self) -> list[Theorem]:
        self.goal.search.laid.update(each.conclusion for each in self.found)
        return self.found

    def learn(self, *theorems: Theorem | None) -> None:
        for part in parts_of(filter(None, theorems)):
            if part.conclusion not in self.known and part.conclusion is not TRUE:
                self.known[part.conclusion] = part
                self.found.append(part)

    def informed(self, statement: Term) -> Goal:
        return replace(self.goal, statement=statement, background=(*self.goal.background, *self.found))

    def at_hand(self, condition: Term) -> Theorem | None:
        if condition in self.known or not about_integers(condition):
            return self.known.get(condition)
        return self.goal.search.linear(condition, [fact for said, fact in self.known.items() if about_integers(said)])

    def met(self, condition: Term) -> Theorem | None:
        if (proof := self.at_hand(condition)) or about_integers(condition):
            return proof
        search, key = self.goal.search, ("aside", condition, self.goal.level, self.goal.facts)
        if not search.has_given_up(key):
            search.give_up(key)  # also while it is being tried
            with search.share(SIDE_SHARE):
                proof = self._prove(replace(self.informed(condition), strategies_left=0))
        if proof:
            search.take_up(key)
            self.learn(proof)
        return proof

    def law(self, name: str, **values: Term) -> Theorem | None:
        return stated(name, self.goal.search, self.met, **values)

    def law_at_hand(self, name: str, **values: Term) -> Theorem | None:
        return stated(name, self.goal.search, self.at_hand, **values)

    def following(self, theorem: Theorem | None) -> Iterator[Theorem]:
        """Its parts, past each condition that is a fact. A part whose condition is none is left out."""
        for part in split(theorem) if theorem else ():
            if part.conclusion.op != "implies":
                yield part
            elif all(each in self.known for each in all_conjuncts(part.conclusion.args[0])):
                yield from self.following(
                    detach(part, *[self.known[each] for each in all_conjuncts(part.conclusion.args[0])])
                )

    def named(self, theorem: Theorem | None) -> tuple[list[Term], list[Theorem]]:
        """The values that it says to exist, and its parts at those."""
        names, parts = list[Term](), list[Theorem]()
        for part in split(theorem) if theorem else ():
            if not is_existence(part.conclusion) or negate(part.conclusion).bound[0].sort == "int":
                parts.append(part)
                continue
            search = self.goal.search
            inner_names, inner = self.named(detach(search.witness(negate(part.conclusion)), part))
            names, parts = [*names, search.name_of_witness(negate(part.conclusion)), *inner_names], [*parts, *inner]
        return names, parts


def without_groundwork(goal: Goal) -> Goal:
    """For a strategy that changes the terms, and so gets new groundwork."""
    return replace(goal, background=tuple(each for each in goal.background if each.conclusion not in goal.search.laid))
