"""Adds what is known of the atoms that occur: their defining laws, and the facts about arrays at the indices in use."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.kernel.binders import substitute
from verify.kernel.formulas import TRUE, both, implies, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.context import Context, remembered
from verify.prove.facts.forms import Universal
from verify.prove.facts.matching import Values, index_instances
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import atom_sign, shows
from verify.prove.lemmas.congruences import congruences
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, supposing
from verify.prove.terms.parts import (
    about_integers,
    deep_atoms_in,
    is_quantified,
    size,
)


class Round(NamedTuple):
    number: int
    context: Context
    statements: list[Term]
    atoms: list[Term]
    done: set[object]  # what earlier rounds have dealt with
    thorough: bool


def enriched(context: Context, rounds: int, thorough: bool) -> Context:
    """A law may bring in atoms that have laws of their own, hence the rounds. Laws of the focus join the focus."""
    context, done = context.copy(), set[object]()
    for turn in range(rounds):
        statements = [each for each in context.facts if each.op != "forall" and each not in context.sealed]
        focused = set(deep_atoms_in(context.focus))
        present = deep_atoms_in(statements)
        found = [(law, atom in focused) for atom in present if atom not in done for law in _laws(context, atom) or ()]
        done.update(present)
        found += extensions.rounds.all(Round(turn, context, statements, present, done, thorough))
        follows_recurrences = turn < (2 if thorough else 1)
        found += [(each, False) for each in _instances(context, statements, done, follows_recurrences, thorough)]
        found += [(each, False) for each in congruences(context, present, done, thorough)]
        if all(law.conclusion in context.facts or law.conclusion is TRUE for law, _ in found):
            break
        for law, is_focused in found:
            context.add(law, is_focused)
    return context


def _instances(
    context: Context, statements: Sequence[Term], done: set[object], follows_recurrences: bool, thorough: bool
) -> Iterator[Theorem]:
    plain = [each for each in statements if not is_quantified(each) or each in context.namings]
    for fact, values in index_instances(context.universals, plain, thorough):
        # Each instance of a recurrence calls for the next, without end unless the indices are numbers.
        runs_on = fact.is_recurrence and not follows_recurrences and any(value.free for value in values.values())
        if not runs_on and (key := (fact, *values.values())) not in done:
            done.add(key)
            if instance := _stated(context, fact, values):
                yield instance


@fallible
def _stated(context: Context, fact: Universal, values: Values) -> Theorem | None:
    """The fact at these values, simplified and without the guards that plainly hold. None if one plainly fails."""
    context.search.spend(30 * size(fact.body))
    guards = fact.guards_at(values)
    known = {guard: shows(context, guard) if about_integers(guard) else context.facts.get(guard) for guard in guards}
    left = [guard for guard in guards if not known[guard]]
    if any(about_integers(guard) and shows(context, negate(guard)) for guard in left):
        return None
    statement = implies(both(*left), substitute(fact.body, values))
    instance = restate(statement, fact.at(values), *filter(None, known.values()))
    usable = [guard for guard in left if about_integers(guard)]
    if not usable:
        return simplify_fact(context, instance)
    others = both(*[guard for guard in left if guard not in usable])
    inner = restate(implies(others, substitute(fact.body, values)), instance, *map(assume, usable))
    return supposing(both(*usable), simplify_fact(context.assuming(usable), inner))


@remembered
@fallible
def _laws(context: Context, atom: Term) -> list[Theorem]:
    sign = atom_sign(context, atom) if atom.op not in ("variable", "apply", "exp") and atom.sort != "bool" else None
    return [
        *([sign.theorem] if sign else []),
        *(law for each in extensions.lemmas.get(atom.op, ()) for law in each(context, atom)),
    ]
