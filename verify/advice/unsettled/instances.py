"""Theorems and facts about all values, at the values that make them most like a goal."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from verify.advice.unsettled.goals import Goal, as_a_fact, can_be_written
from verify.advice.unsettled.patterns import Binding, Matcher, Node, node_of
from verify.fuel import Fuel
from verify.language.tree.built_ins import built_in
from verify.language.tree.chance import is_random, speaks_of_chance
from verify.language.tree.claims import Claim, Fact, Hint, Scope, implicit_symbols, symbol_of
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Op, Symbol
from verify.language.tree.nodes import conjuncts
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import Substitution, is_integral, mention, substitute, unfold_once, without_lets
from verify.refute.evaluation import build

BEAM = 3  # of the ways to match that are followed
STEPS_FOR_A_SOURCE = 40_000
LEAST_WEIGHT = 2  # of a term whose match says something
FEWEST_OPERATORS = 3
HALF_CONVINCING = 8  # the weight of assumptions that are matched
WORTH_OF_AN_ASSUMPTION = 0.5  # against the same weight in the conclusion


class Instance(NamedTuple):
    hint: Hint  # its values may mention what was opened to reach the goal
    goal: Goal  # that it was fitted to
    assumptions: list[Expr]
    conclusion: Expr
    shared: int  # the weight of the terms that it shares with the goal
    of_its_own: float  # that, as a part of its own weight
    of_the_goal: float
    has_an_atom: bool  # of the goal
    alike: float  # the operators that both have, as a part of those that either has; 0 if they are few
    score: float

    @property
    def source(self) -> Claim | Fact:
        return self.hint.source


class _Fit(NamedTuple):
    binding: Binding
    shared: int = 0
    assumed: int = 0

    @property
    def worth(self) -> float:
        """Where two variables have one value, a theorem mostly says little."""
        values = [node.key for symbol, node in self.binding.items() if not is_integral(symbol.type)]
        return (self.shared + WORTH_OF_AN_ASSUMPTION * self.assumed) / (1 + len(values) - len(set(values)))


class Fitter:
    def __init__(self, scope: Scope, goal: Goal, fuel: Fuel) -> None:
        self._scope, self.goal, self._fuel = (*scope, *goal.around), goal, fuel
        self._whole = node_of(goal.statement, fuel)
        self._terms = {part.key: part for part in self._whole.parts() if not part.loose and part.children}
        self._atoms = {key for part in self._whole.within_reach() for key in part.atoms()}
        facts = [entry.statement for entry in self._scope if isinstance(entry, Fact) and not entry.is_granted]
        self._facts = [node_of(part, fuel) for fact in facts for part in conjuncts(fact)]
        symbols = [symbol for symbol in map(symbol_of, self._scope) if symbol]
        self._names = [node_of(mention(symbol, symbol.span), fuel) for symbol in symbols]

    def instance(self, hint: Hint) -> Instance | None:
        """At the hint's own values, and the best for the others."""
        with self._fuel.portion(STEPS_FOR_A_SOURCE):
            return self._best(hint)
        return None

    def rescaled(self, instance: Instance) -> Iterator[Instance]:
        """With one number times a size, or over it: what one author says of a sum, another says of a mean."""
        hint, values = instance.hint, dict(instance.hint.values)
        sizes = [value for symbol, value in hint.values if symbol.type == INTEGER and value.symbol]
        for symbol, size, scale in product(values, sizes, (build.product, build.quotient)):
            if symbol.type == REAL and not symbol.is_random:
                changed = values | {symbol: scale(values[symbol], size)}
                yield from filter(None, [self.instance(replace(hint, values=tuple(changed.items())))])

    def _best(self, hint: Hint) -> Instance | None:
        source = hint.source
        said = statement_of(source) if isinstance(source, Claim) else source.statement
        while isinstance(source, Fact) and said.definition and not hint.values:
            said = unfold_once(said)
        opened = Goal(said).opened()
        binders = [entry for entry in opened.around if isinstance(entry, Binder)]
        variables = {binder.symbol for binder in binders}
        if not variables.issuperset(dict(hint.values)):
            return None
        matcher = Matcher(variables, not speaks_of_chance(said), partial(can_be_written, scope=self._scope), self._fuel)
        conclusion = node_of(opened.statement, self._fuel)
        fits = self._covering(conclusion, [_Fit({s: node_of(v, self._fuel) for s, v in hint.values})], matcher)
        if not (fits[0].shared or hint.values):
            return None
        for entry in opened.around:
            for part in conjuncts(entry.statement) if isinstance(entry, Fact) and not entry.is_granted else ():
                fits = self._assuming(node_of(part, self._fuel), fits, matcher)
        found = []
        for fit in fits:
            if (fit.shared or hint.values) and (binding := self._completed(binders, fit.binding, matcher)) is not None:
                values = {binder.symbol: binding[binder.symbol].term for binder in binders}
                found.append(self._written(replace(hint, values=tuple(values.items())), opened, fit, conclusion))
        return max(filter(None, found), key=lambda each: each.score, default=None)

    def _covering(self, pattern: Node, fits: Sequence[_Fit], matcher: Matcher) -> list[_Fit]:
        """The pattern is matched whole with some term of the goal, or else its parts are."""
        if pattern.weight < LEAST_WEIGHT:
            return list(fits)
        whole = [
            fit._replace(binding=binding, shared=fit.shared + pattern.weight)
            for fit in fits
            for term in (() if pattern.loose else self._terms.values())
            if term.head == pattern.head
            for binding in islice(matcher.matches(pattern, term, fit.binding), BEAM)
        ]
        for child in sorted(pattern.children, key=lambda each: -each.weight):
            fits = self._covering(child, fits, matcher)
        return _best_of([*whole, *fits])

    def _assuming(self, pattern: Node, fits: Sequence[_Fit], matcher: Matcher) -> list[_Fit]:
        met = [
            fit._replace(binding=binding, assumed=fit.assumed + pattern.weight)
            for fit in fits
            for fact in self._facts
            for binding in islice(matcher.matches(pattern, fact, fit.binding), 1)
        ]
        return _best_of([*met, *fits])

    def _completed(self, binders: Sequence[Binder], binding: Binding, matcher: Matcher) -> Binding | None:
        """A variable that is still open takes its namesake, or a name that no other has taken."""
        for binder in sorted(binders, key=lambda each: each.implicit):
            if (variable := binder.symbol) in binding:
                continue
            taken = {node.key for node in binding.values()}
            names = [each for each in self._names if is_random(each.term) == variable.is_random]
            names.sort(key=lambda each: (each.key in taken, getattr(each.term.symbol, "name", "") != variable.name))
            if (found := next((b for name in names for b in matcher.given(variable, name, binding)), None)) is None:
                return None
            binding = found
        return binding

    def _written(self, hint: Hint, opened: Goal, fit: _Fit, conclusion: Node) -> Instance | None:
        at = Substitution(dict(hint.values))
        sizes = implicit_symbols(self._scope)  # each is at least 1
        plain = {symbol for symbol, value in hint.values if value.symbol in sizes or value.number}
        plain &= implicit_symbols(opened.around)
        asked = [said for entry in opened.around if symbol_of(entry) not in plain and (said := _asked_by(entry))]
        *assumptions, shown = [self._as_here(at.term(without_lets(each))) for each in (*asked, opened.statement)]
        if not all(can_be_written(each, self._scope) for each in (*assumptions, shown)):
            return None
        own, other = fit.shared / max(conclusion.weight, 1), min(fit.shared / max(self._whole.weight, 1), 1)
        atoms = node_of(shown, self._fuel).atoms(is_of_a_theorem=isinstance(hint.source, Claim))
        has_an_atom = not self._atoms.isdisjoint(atoms)
        ours, theirs = self._whole.operators(), conclusion.operators()
        alike = len(ours & theirs) / len(ours | theirs) if len(ours & theirs) >= FEWEST_OPERATORS else 0
        score = own + other + alike + len(atoms & self._atoms) / max(len(atoms), 1)
        score += fit.assumed / (fit.assumed + HALF_CONVINCING) / 2
        parts = [as_a_fact(part) for each in assumptions for part in conjuncts(each)]
        return Instance(hint, self.goal, parts, as_a_fact(shown), fit.shared, own, other, has_an_atom, alike, score)

    def _as_here(self, term: Expr) -> Expr:
        """With each term that the goal has written as it is there, and no `[e for i in …][j]`."""
        if term.op is Op.INDEX and len(term.args) == 2 and (family := term.args[0]).op is Op.BUILD and family.binder:
            term = substitute(family.args[0], {family.binder.symbol: term.args[1]})
        if not term.args:
            return term
        term = replace(term, args=tuple(map(self._as_here, term.args)))
        known = None if term.is_("surely") else self._terms.get(node_of(term, self._fuel).key)
        return known.term if known and can_be_written(known.term, self._scope) else term


def _asked_by(entry: Binder | Fact | Symbol) -> Expr | None:
    """What is taken to exist in a theorem must be shown to exist where it is cited."""
    if isinstance(entry, Binder):
        return entry.premise
    return _in_words(entry.statement) if isinstance(entry, Fact) else None


def _in_words(statement: Expr) -> Expr:
    if statement.is_("converges"):
        return replace(statement, op=built_in("defined"))
    is_logic = statement.is_(Op.FORALL, Op.IMPLIES, "surely")
    return replace(statement, args=tuple(map(_in_words, statement.args))) if is_logic else statement


def _best_of(fits: Iterable[_Fit]) -> list[_Fit]:
    different: dict[Hashable, _Fit] = {}
    for fit in sorted(fits, key=lambda each: -each.worth):
        different.setdefault(frozenset((symbol, node.key) for symbol, node in fit.binding.items()), fit)
    return list(different.values())[:BEAM]
