"""What the facts say of each density, and the parts of its terms. `meaning` says how those are built."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import field
from functools import lru_cache

from verify.documents.records import record
from verify.kernel import calculus
from verify.kernel.arithmetic import ONE, ZERO, exp, factors, monomial_of, multiply, summands
from verify.kernel.binders import apply, substitute
from verify.kernel.integrals import CONVERGENCES
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem
from verify.prove.facts.forms import Equation, Universal, universals
from verify.prove.facts.search import Search
from verify.prove.terms.derived import Step
from verify.prove.terms.parts import is_closed, subterms
from verify.theories.densities.nests import TOTALS, Space, flattened, points_of, total_over
from verify.theories.integrals.working import Work

KEY = ("densities",)  # in `Search.kept`, while a goal with densities is being worked on


@record(eq=False)
class Premise:
    """A part of what it means to be a density, which is about `atom` at any arguments."""

    fact: Universal
    atom: Term

    def at(self, atom: Term) -> Theorem | None:
        values = matching(self.fact.variables, self.atom, atom)
        return None if values is None else self.fact.at(values)


@record(eq=False)
class Densities:
    premises: dict[Term, list[Premise]]  # by density
    places: dict[Term, list[int]]  # of each density's variables among the `args` of its atoms. The flag stands before
    relations: list[Equation] = field(default_factory=list)  # each gives an atom, or its `exp`, another value

    def is_atom(self, term: Term) -> bool:
        """Whether it is the logarithm of a marginal."""
        return term.op == "apply" and term.args[0] in self.premises

    def is_value(self, term: Term) -> bool:
        return term.op == "exp" and self.is_atom(term.args[0])

    def occur_in(self, term: Term) -> bool:
        return not term.free.isdisjoint(self.premises)

    def atoms_in(self, term: Term) -> list[Term]:
        return [part for part in subterms(term) if self.is_atom(part) and is_closed(part)]

    def weight_of(self, monomial: Term) -> Term:
        return monomial_of({atom: exponent for atom, exponent in factors(monomial) if self.is_value(atom)})

    def present(self, atom: Term) -> list[int]:
        return [place for place in self.places[atom.args[0]] if atom.args[place - 1] is ONE]

    def are_alike(self, atom: Term, other: Term) -> bool:
        """Whether the other is the same marginal, at any values."""
        return self.is_atom(other) and other.args[0] is atom.args[0] and self.present(other) == self.present(atom)

    def place_of(self, atom: Term, point: Term) -> int | None:
        """Of the variable that has just this value, if nothing else in the atom moves with it."""
        moving = [place for place, each in enumerate(atom.args) if point in each.free]
        if len(moving) != 1 or moving[0] not in self.present(atom):
            return None
        return moving[0] if calculus.restricted(point, atom.args[moving[0]]) is atom.args[moving[0]] else None

    def stating(self, op: str, atom: Term, place: int | None = None) -> Iterator[Theorem]:
        """The premises of one kind at the atom's arguments. `place` is that of the variable which they bind."""
        for each in self.premises[atom.args[0]]:
            is_wanted = each.fact.body.op == op and (place is None or not is_closed(each.atom.args[place]))
            if is_wanted and (theorem := each.at(atom)):
                yield theorem

    def sum_rule(self, space: Space, value: Term) -> Step | None:
        """For the total of a marginal over one of its variables."""
        place = self.place_of(value.args[0], space[0]) if self.is_value(value) else None
        whole = total_over([space], value)
        for theorem in self.stating("eq", value.args[0], place) if place else ():
            others = [monomial for monomial, _ in summands(theorem.conclusion.args[0]) if monomial is not whole]
            if len(others) == 1:
                return others[0], theorem
        return None

    def whole_in(self, work: Work, atom: Term, place: int) -> tuple[Space, Term] | None:
        """Where that variable runs, and the marginal as a function of it."""
        for theorem in self.stating("eq", atom, place):
            for monomial, _ in summands(theorem.conclusion.args[0]):
                if monomial.op in TOTALS:
                    spaces, body = flattened(work, monomial)
                    return spaces[0], body
        return None

    def marginal(self, spaces: Sequence[Space], monomial: Term) -> tuple[list[Space], Term]:
        """With no proof: the variables that the sum rule takes out, the last to go first, and what is left."""
        gone: list[Space] = []
        while True:
            for space in [each for each in reversed(spaces) if each not in gone]:
                moving = [pair for pair in factors(monomial) if space[0] in pair[0].free]
                value, exponent = moving[0] if len(moving) == 1 else (ONE, 0)
                if exponent == 1 and self.is_value(value) and (place := self.place_of(value.args[0], space[0])):
                    rest = monomial_of(dict(factors(monomial)) | {value: 0})
                    gone, monomial = [space, *gone], multiply(rest, self._value_without(value.args[0], place))
                    break
            else:
                return gone, monomial

    def _value_without(self, atom: Term, place: int) -> Term:
        return ONE if len(self.present(atom)) == 1 else exp(changed(atom, place, None))

    def moves(self, term: Term, spaces: Sequence[Space]) -> bool:
        """Whether some density in a product has one of these variables."""
        points = points_of(spaces)
        return any(not self.weight_of(each).free.isdisjoint(points) for each, _ in summands(term))


def changed(atom: Term, place: int, value: Term | None) -> Term:
    """With one variable at another value, or left out."""
    head, *arguments = atom.args
    like = atom.args[place]
    shape = calculus.shape(like.ranges) if like.op == "array" else ZERO
    arguments[place - 2 : place] = (ZERO, shape) if value is None else (ONE, calculus.restricted(value, shape))
    return apply(head, arguments)


def matching(variables: Sequence[Term], pattern: Term, atom: Term) -> dict[Term, Term] | None:
    """A value for each variable that is an argument of the pattern, if all are. The caller checks what they give."""
    values = {}
    for own, other in zip(pattern.args[1:], atom.args[1:], strict=True):
        for each in (each for each in variables if each in own.free and fits(other.sort, each.sort)):
            values[each] = other
    return values if len(values) == len(variables) else None


def is_instance(equation: Equation, term: Term) -> dict[Term, Term] | None:
    pattern, atom = [each.args[0] if each.op == "exp" else each for each in (equation.atom, term)]
    values = matching(equation.fact.variables, pattern, atom) if pattern.args[0] is atom.args[0] else None
    return values if values is not None and substitute(equation.atom, values) is term else None


@lru_cache(maxsize=1 << 12)
def _subject(statement: Term) -> tuple[str, Term] | None:
    """Of a statement that has the form of a premise: which one, and the atom that it is about."""
    while statement.op == "forall":
        statement = statement.args[0]
    if statement.op == "differentiable":
        kind, inner = "smooth", statement.args[0].args[0]
    elif statement.op in CONVERGENCES and statement.args[0].op == "exp":
        kind, inner = "converges", statement.args[0].args[0]
    elif statement.op != "eq":
        return None
    elif len(parts := [monomial for monomial, _ in summands(statement.args[0])]) == 1:
        kind, inner = "mass", parts[0]
    else:
        wholes = [each.args[0] for each in parts if each.op in TOTALS and each.args[0].op == "exp"]
        if len(parts) != 2 or len(wholes) != 1 or not any(each.op == "exp" for each in parts):
            return None
        kind, inner = "sum", wholes[0].args[0]
    return (kind, inner) if inner.op == "apply" and len(inner.args) > 2 and inner.args[1].sort == "int" else None


def has_densities(facts: Sequence[Theorem]) -> bool:
    return any((found := _subject(each.conclusion)) and found[0] == "sum" for each in facts)


def densities_in(search: Search, facts: Sequence[Theorem]) -> tuple[Densities, set[Theorem]]:
    """And the facts that are their premises."""
    subjects = [(fact, *found) for fact in facts if (found := _subject(fact.conclusion))]
    heads = [atom.args[0] for _, kind, atom in subjects if kind == "sum"]
    densities, used = Densities({head: [] for head in heads}, {head: [] for head in heads}), set()
    for fact, kind, atom in subjects:
        if densities.is_atom(atom) and not (kind == "mass" and ONE in atom.args[1:]):
            used.add(fact)
            for general in universals(search, fact):
                _, own = _subject(general.body) or (kind, atom)
                densities.premises[atom.args[0]].append(Premise(general, own))
                bound = [place for place, each in enumerate(own.args) if kind == "sum" and not is_closed(each)]
                densities.places[atom.args[0]] = sorted({*densities.places[atom.args[0]], *bound})
    return densities, used


def densities_at(work: Work) -> Densities:
    found: Densities = work.search.kept[KEY]
    return found
