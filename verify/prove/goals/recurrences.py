"""Facts that tie the members of a family to the ones before them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verify.documents.records import record
from verify.kernel.arithmetic import ONE, add, subtract, value_of
from verify.kernel.binders import guarded_range, substitute
from verify.kernel.formulas import both, implies
from verify.kernel.terms import Range, Rational, Term
from verify.kernel.theorem import Theorem
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Universal
from verify.prove.facts.signs import show_all
from verify.prove.terms.derived import for_all, restate
from verify.prove.terms.parts import is_closed, subterms


def members_in(terms: Iterable[Term]) -> list[tuple[Term, Term]]:
    """Each family that the terms take a member of, with the index."""
    entries = (part for term in terms for part in subterms(term) if part.op == "apply")
    return list(dict.fromkeys((each.args[0], index) for each in entries if (index := _index_of(each))))


def _index_of(entry: Term) -> Term | None:
    """A random family takes the outcome first, which is a bound variable."""
    places = entry.args[1:] if is_closed(entry.args[1]) or entry.args[1].sort != "real" else entry.args[2:]
    return places[0] if places and places[0].sort == "int" else None


def offsets_in(term: Term, index: Term) -> dict[Term, set[Rational]]:
    """For each family, how far from the index the term takes its members."""
    found: dict[Term, set[Rational]] = {}
    for family, place in members_in([term]):
        if index in place.free and (offset := value_of(subtract(place, index))) is not None:
            found.setdefault(family, set()).add(offset)
    return found


@record(eq=False)
class Ranged:
    """A fact whose first variable runs over a range."""

    fact: Universal
    range: Range
    offsets: dict[Term, set[Rational]]

    @property
    def states(self) -> list[Term]:
        """The families that it takes at more than one index."""
        return [family for family, own in self.offsets.items() if len(own) > 1]

    @property
    def is_recurrence(self) -> bool:
        return len(set().union(*self.offsets.values())) > 1

    @property
    def length(self) -> Term:
        return add(subtract(self.range.high, self.range.low), ONE)

    def at(self, context: Context, index: Term) -> Theorem | None:
        """For all values of its other variables, if the index is in range."""
        fact, values = self.fact, {self.range.variable: index}
        others = fact.variables[1:]
        own = [guard for guard in fact.guards[:2] if guard.free.isdisjoint(others)]
        if (inside := show_all(context, [substitute(guard, values) for guard in own])) is None:
            return None
        rest = implies(both(*[guard for guard in fact.guards if guard not in own]), fact.body)
        return for_all(others, restate(substitute(rest, values), fact.at(values), *inside))


def ranged_facts(context: Context) -> Iterator[Ranged]:
    for fact in context.universals:
        if fact.variables and fact.variables[0].sort == "int" and fact.source in context.facts:
            index = fact.variables[0]
            if guarded := guarded_range(index, implies(both(*fact.guards[:2]), fact.body)):
                yield Ranged(fact, guarded[0], offsets_in(fact.theorem.conclusion, index))


def recurrences(context: Context) -> list[Ranged]:
    return [each for each in ranged_facts(context) if each.is_recurrence]
