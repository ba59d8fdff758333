"""The forms in which a search holds a fact: with its quantifiers opened, and read as a rewrite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from verify.documents.records import record
from verify.kernel.binders import substitute
from verify.kernel.formulas import both, disjuncts, implies, negate
from verify.kernel.terms import Rational, Term
from verify.kernel.theorem import Theorem, assume, discharge, instantiate, specialise, tautology
from verify.prove.facts.search import Search
from verify.prove.terms.derived import restate, split
from verify.prove.terms.parts import is_quantified, subterms


@record(eq=False)
class Universal:
    """For all values of `variables`, the guards imply the body. The theorem says so with the variables free."""

    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    body: Term
    theorem: Theorem
    source: Term | None = None  # the forall that was opened

    @cached_property
    def over_indices(self) -> bool:
        return all(each.sort == "int" for each in self.variables)

    @cached_property
    def is_recurrence(self) -> bool:
        """Whether it speaks of an array at an index and at that index shifted."""
        entries = [part for part in subterms(self.body) if part.op == "apply"]
        return any(at.op == "add" and at.free.intersection(self.variables) for each in entries for at in each.args[1:])

    def at(self, values: Mapping[Term, Term]) -> Theorem:
        return specialise(self.theorem, values)

    def guards_at(self, values: Mapping[Term, Term]) -> list[Term]:
        return [substitute(guard, values) for guard in self.guards]

    def body_at(self, values: Mapping[Term, Term], guards: Iterable[Theorem]) -> Theorem:
        """The body at these values, from theorems of the guards there."""
        return restate(substitute(self.body, values), self.at(values), *guards)


@record(eq=False)
class Equation:
    """A fact read as a rewrite of `atom`, whose indices may be the fact's variables, to `value`."""

    fact: Universal
    atom: Term
    value: Term


@record(eq=False)
class TwoValued:
    """A fact that `atom`, whose indices may be the fact's variables, is one of two numbers."""

    fact: Universal
    atom: Term
    values: tuple[Rational, Rational]


def ground_fact(theorem: Theorem) -> Universal:
    return Universal((), (), theorem.conclusion, theorem)


def universals(
    search: Search, theorem: Theorem, variables: tuple[Term, ...] = (), guards: tuple[Term, ...] = ()
) -> Iterator[Universal]:
    """Opens every leading forall, takes the left of each implication as a guard, and splits conjunctions."""
    for part in split(theorem):
        statement = part.conclusion
        if statement.op == "forall":
            name = search.name_for("fact", statement)
            yield from universals(search, instantiate(part, name), (*variables, name), guards)
        elif statement.op in ("implies", "not") and len(disjuncts(statement)) > 1:
            *others, last = disjuncts(statement)
            more = [each.conclusion for other in others for each in split(assume(negate(other)))]
            yield from universals(search, tautology(last, part, *map(assume, more)), variables, (*guards, *more))
        else:
            for guard in guards:
                part = discharge(guard, part)
            law = restate(implies(both(*guards), statement), part)
            yield Universal(tuple(each for each in variables if each in law.conclusion.free), guards, statement, law)


def polarities(statement: Term, asserted: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each forall under the connectives, and whether it is asserted there or denied."""
    if statement.op == "forall":
        yield statement, asserted
    elif is_quantified(statement):
        for place, part in enumerate(statement.args):
            yield from polarities(part, asserted != (statement.op in ("not", "implies") and place == 0))
