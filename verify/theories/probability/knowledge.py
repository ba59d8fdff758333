"""What the facts say of chance, sorted for the rewrites."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from verify.kernel.arithmetic import scale, subtract, summands
from verify.kernel.binders import substitute
from verify.kernel.expectations import opened_at
from verify.kernel.terms import Range, Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Equation, TwoValued, Universal, universals
from verify.prove.facts.matching import Values, assignments, slots_of, solve
from verify.prove.facts.signs import show_all
from verify.prove.rewriting.prepare import two_valued, updated
from verify.prove.terms.parts import head_of, is_closed, is_quantified, monomials, subterms, unique, variables_of
from verify.prove.terms.polynomials import constant_part, degree
from verify.theories.probability.outcome import INNER, MEANS, holding, is_about_chance, parts_of_mean, sure_facts


class Value(NamedTuple):
    """An equation, sure or plain, that gives the value of an atom."""

    fact: Universal
    atom: Term
    value: Term


@dataclass
class Knowledge:
    context: Context  # under no sum
    stated: list[Theorem]
    by_kind: dict[str, list[Universal]] = field(default_factory=dict)  # by the operation that each concludes with
    values: list[Value] = field(default_factory=list)
    derived: dict[str, list[Universal]] = field(default_factory=dict)  # what a tactic has drawn from those
    roots: list[tuple[Universal, Term, list[Range]]] = field(default_factory=list)  # with integrable squares
    at_inner: tuple[list[Theorem], list[TwoValued]] | None = None

    def of(self, op: str) -> list[Universal]:
        return self.by_kind.get(op, [])

    @cached_property
    def _conditional_means(self) -> list[tuple[Term, tuple[Term, ...], Term]]:
        parts = unique(part for said in self.context.facts for part in subterms(said) if part.op == "expect_given")
        return [parts_of_mean(part) for part in parts]

    @cached_property
    def conditions(self) -> list[tuple[Term, ...]]:
        """What the problem conditions on."""
        return unique(known for _, known, _ in self._conditional_means if all(map(is_closed, known)))

    def speaks_of(self, atom: Term) -> bool:
        """Whether the problem has this conditional mean, at some indices."""
        body, known, _ = parts_of_mean(atom)
        alike = (each for each, theirs, _ in self._conditional_means if theirs == known)
        return any(_arrays(each) == _arrays(body) and degree(each) == degree(body) for each in alike)


def knowledge(context: Context) -> Knowledge:
    if Knowledge not in context.notes:
        _gather(context, context)
    found: Knowledge = context.notes[Knowledge]
    return found


@extensions.preparations(5)
def _prepare(raw: Context, context: Context) -> Iterator[Equation]:
    if any(map(is_about_chance, raw.facts)):
        # E(g | w) = D(w) is of more use the other way.
        context.equations = [e for e in context.equations if e.atom.op != "apply" or not _has(e.value, "expect_given")]
        _gather(raw, context)
    return iter(())


def _has(term: Term, *ops: str) -> bool:
    return any(part.op in ops for part in subterms(term))


def _gather(raw: Context, context: Context) -> None:
    stated = [fact for said, fact in raw.facts.items() if is_about_chance(said) and INNER not in said.free]
    known = Knowledge(raw.copy(), stated)
    context.notes, known.context.notes = [{**each.notes, Knowledge: known} for each in (context, raw)]
    plain = [each for fact in stated if not is_quantified(fact.conclusion) for each in universals(raw.search, fact)]
    for fact in (*plain, *[each for each in raw.universals if each.over_indices and is_about_chance(each.body)]):
        known.by_kind.setdefault(fact.body.op, []).append(fact)
    taken = {head_of(each.atom) for each in context.equations if _has(each.value, *MEANS)}
    for fact in (*known.of("surely"), *known.of("eq")):
        simpler = updated(known.context, fact) if fact.body.op == "eq" else fact
        if simpler and (value := _oriented(simpler)) and taken.isdisjoint(value.value.free):
            known.values.append(value)
            known.context.rewritten |= {head_of(value.atom)} if value.atom.op == "apply" else set()
            known.context.memo = {}
    context.rewritten |= known.context.rewritten


def _oriented(fact: Universal) -> Value | None:
    said = opened_at(INNER, fact.body)[0] if fact.body.op == "surely" else fact.body
    if said.op != "eq":
        return None
    kinds = ("expect_given", "apply") if fact.body.op == "surely" else ("expect",)
    options = []
    for atom, weight in summands(said.args[0]):
        is_random = atom.op == "expect" or INNER in atom.args
        if atom.op in kinds and is_random and atom.free.issuperset(fact.variables):
            options.append(Value(fact, atom, subtract(atom, scale(said.args[0], 1 / Fraction(weight)))))
    best = max(options, key=lambda each: _rank(each.atom), default=None)
    if best is None:
        return None
    rivals = [part for part in subterms(best.value) if part.op == best.atom.op and _arrays(part) == _arrays(best.atom)]
    is_simpler = all(_rank(each)[:3] < _rank(best.atom)[:3] for each in rivals)
    return best if is_simpler and (best.atom.op != "apply" or not _has(best.value, "expect_given")) else None


def _arrays(atom: Term) -> frozenset[Term]:
    return frozenset(each for each in atom.free if not isinstance(each.sort, str))


def _rank(atom: Term) -> tuple[bool, Fraction | int, int, int]:
    """A mean before a variable, a later member of a run before an earlier, a higher moment before a lower."""
    body = parts_of_mean(atom)[0] if atom.op in MEANS else atom
    places = [
        at for part in subterms(body) if part.op == "apply" for at in part.args[1:] if at.sort == "int" and at.free
    ]
    latest = max(map(constant_part, places), default=0)
    return atom.op in MEANS, latest if atom.op == "apply" else 0, degree(body), len(subterms(body))


def matches(facts: Iterable[Universal], near: Term) -> Iterator[tuple[Universal, Values]]:
    """Indices for the facts: those that the term gives the same arrays, or else compares a variable with."""
    slots = slots_of([near])
    tests = [part.args[0] for part in subterms(near) if part.op == "eq"]
    compared = [solve(test, atom) for test in tests for atom in monomials(test) if atom.op == "apply"]
    others = [each for each in (*variables_of(near), *compared) if each and each.sort == "int" and is_closed(each)]
    for fact in facts:
        yield from ((fact, values) for values in assignments(fact, slots, lambda _, matched: () if matched else others))


def instances(context: Context, facts: Iterable[Universal], near: Term) -> Iterator[Theorem]:
    """The facts, at those of the term's indices at which their guards hold."""
    for fact, values in matches(facts, near):
        if found := stated(context, fact, values):
            yield found


def stated(context: Context, fact: Universal, values: Values) -> Theorem | None:
    context.search.spend(10)
    guards = show_all(context, fact.guards_at(values))
    return None if guards is None else fact.body_at(values, guards)


def value_at(context: Context, rule: Value, values: Values, outcome: Term) -> tuple[Term, Theorem] | None:
    """The value of the rule's atom at these indices and this outcome, with the proof."""
    if (law := stated(context, rule.fact, values)) is None:
        return None
    if law.conclusion.op == "surely":
        law = holding(context.search, outcome, opened_at(outcome, law.conclusion)[0], law)
    return substitute(rule.value, {**values, INNER: outcome}), law


def inside(context: Context) -> Context:
    """With what holds surely, at INNER."""
    if "inside" in context.notes.get(Context, ()):
        return context
    if (inside,) not in context.memo:
        known = knowledge(context)
        if known.at_inner is None:
            facts = list(sure_facts(context.search, INNER, known.stated))
            opened = [each for fact in facts for each in universals(context.search, fact)]
            known.at_inner = facts, [*filter(None, map(two_valued, opened))]
        child = context.copy()
        child.notes = {**child.notes, Context: ("inside",)}
        child.two_valued += known.at_inner[1]
        for fact in known.at_inner[0]:
            child.add(fact)
        context.memo[inside,] = child
    found: Context = context.memo[inside,]
    return found
