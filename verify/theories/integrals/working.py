"""What the tactics for integrals share: side goals, and stepping inside a domain and out again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import TypeVar

from verify.documents.records import record
from verify.kernel import integration
from verify.kernel.arithmetic import ONE, ZERO, factors
from verify.kernel.binders import function
from verify.kernel.formulas import FALSE, TRUE, equal, negate
from verify.kernel.integrals import CONVERGENCES, INTEGRALS, Domain, opened
from verify.kernel.limits import Approach
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem, assume
from verify.prove.facts.context import Context
from verify.prove.facts.forms import Equation, Universal, ground_fact
from verify.prove.facts.matching import solve
from verify.prove.facts.search import Search, fallible
from verify.prove.facts.signs import show_all, shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.rewriting.simplify import by_simplifying
from verify.prove.terms.derived import TRUTH, conjoin, detach, for_all, restate, split, supposing
from verify.prove.terms.parts import all_conjuncts, deep_atoms, is_call, is_quantified, size, subterms
from verify.theories.limits.finding import limit_of
from verify.theories.limits.nearby import Limit
from verify.theories.limits.terms import by_moving_part

SHARE = 0.5  # of the fuel, for a side goal that may be false
Result = TypeVar("Result")


@lru_cache(maxsize=1 << 14)
def has_integrals(term: Term) -> bool:
    return term.height > 0 and any(part.op in INTEGRALS + CONVERGENCES for part in subterms(term))


def coefficients(number: Term, point: Term) -> list[Term] | None:
    """Of a polynomial in the point, from the constant one up."""
    parts = {
        0 if moving is ONE else dict(factors(moving)).get(point) if len(list(factors(moving))) == 1 else None: factor
        for moving, factor in by_moving_part(number, point).items()
    }
    degrees = [int(each) for each in parts if each is not None]
    return [parts.get(k, ZERO) for k in range(max(degrees, default=0) + 1)] if None not in parts else None


@record(eq=False)
class Work:
    """The facts at hand, and a way to prove side goals from them."""

    context: Context
    prove: Prove
    level: int
    points: tuple[Term, ...] = ()  # of the domains that it lies inside

    @staticmethod
    def on(goal: Goal, prove: Prove) -> Work:
        return Work(goal.context(), prove, goal.level)

    @property
    def search(self) -> Search:
        return self.context.search

    def within(self, context: Context) -> Work:
        return Work(context, self.prove, self.level, self.points)

    def assuming(self, statement: Term) -> Work:
        """`supposing` discharges it."""
        return self if statement is TRUE else self.within(self.context.assuming([statement]))

    def knowing(self, *facts: Theorem | None) -> Work:
        context = self.context.copy()
        for fact in filter(None, facts):
            context.add(fact)
        return self.within(context)

    def opened(self, whole: Term, taken: frozenset[Term] = frozenset()) -> tuple[Domain, Term]:
        return opened(whole, self.context.variables | taken)

    def plainly(self, statement: Term) -> Theorem | None:
        return shows(self.context, statement)

    def readily(self, statement: Term) -> Theorem | None:
        """Plainly, or by a search if it is about constants."""
        return by_simplifying(self.context, statement) or (None if statement.free else self.show(statement))

    def limit(self, along: Approach, term: Term) -> Limit | None:
        def compute() -> Limit | None:
            facts = tuple(each for each in self.context.plain_facts() if along.variable not in each.conclusion.free)
            with self.search.share(SHARE):
                return limit_of(Goal(self.search, TRUE, facts, level=self.level), self.prove, along, term)
            return None

        return self.once((along, term), compute)

    def once(self, key: tuple[object, ...], compute: Callable[[], Result | None]) -> Result | None:
        """A question that comes up while it is being answered has no answer."""
        memo = self.context.memo
        if key not in memo:
            self.search.spend(100)
            memo[key] = None
            try:
                memo[key] = fallible(compute)()
            except BaseException:
                del memo[key]
                raise
        return memo[key]

    def show(self, statement: Term) -> Theorem | None:
        """By a search of its own for each part that is not plain."""
        proofs = []
        for part in all_conjuncts(statement):
            if (proof := self.once(("show", part), lambda part=part: self._show(part))) is None:  # type: ignore[misc]
                return None
            proofs.append(proof)
        return restate(statement, *proofs)

    def _show(self, statement: Term) -> Theorem | None:
        if proof := self.context.facts.get(statement):
            return proof
        if not is_quantified(statement):
            if proof := by_simplifying(self.context, statement):
                return proof
            if statement is FALSE or self.plainly(negate(statement)):
                return None
        keeps_all = has_integrals(statement)
        facts = tuple(each for each in self.context.plain_facts() if keeps_all or not has_integrals(each.conclusion))
        with self.search.share(SHARE):
            return self.prove(Goal(self.search, statement, (), facts, level=min(self.level, 2), strategies_left=1))
        return None

    def inside(self, domain: Domain, strictly: bool = True) -> Work:
        """Where the order of the ends is known, the facts say which side of each the point lies on."""
        return self.once(("inside", domain, strictly), lambda: self._inside(domain, strictly)) or self

    def _inside(self, domain: Domain, strictly: bool) -> Work:
        inside, context = domain.inside(strictly=strictly), self.context.copy()
        context.variables |= {domain.point}
        fact = assume(inside)
        for way in (1, -1) if inside.op == "or" and inside is not FALSE else ():
            if order := self.plainly(domain.runs(way)):
                fact = self.search.linear(inside.args[way < 0], [order, assume(inside)]) or fact
        context.add(fact)
        points = (*self.points, domain.point)
        for general in self.context.universals:
            for values in _at_the_last(general, points):
                _add_instance(context, general, values)
        return Work(context, self.prove, self.level, points)

    def everywhere(self, domain: Domain, theorem: Theorem, strictly: bool = True) -> Theorem:
        """From a theorem that was shown inside the domain."""
        inside = domain.inside(strictly=strictly)
        return self.search.generalise(domain.point, theorem if inside is TRUE else supposing(inside, theorem))

    def throughout(self, domain: Domain, statement: Term, strictly: bool = True) -> Theorem | None:
        if statement is TRUE or domain.inside(strictly=strictly) is FALSE:
            return TRUTH
        proof = self.inside(domain, strictly).show(statement)
        return proof and self.everywhere(domain, proof, strictly)

    def agreeing(self, domain: Domain, body: Term, other: Term, same: Theorem) -> list[Theorem]:
        """That their integrals are equal and converge together, from their being equal inside."""
        law = integration.integrands_agree(domain.converges(body), function([domain.point], other))
        said = [equal(domain.integral(body), domain.integral(other)), equal(*map(domain.converges, (body, other)))]
        everywhere = self.everywhere(domain, same)
        return [restate(each, law, everywhere) for each in said]

    def met(self, law: Theorem) -> Theorem | None:
        """The conclusion of a law whose conditions are side goals."""
        if law.conclusion.op != "implies":
            return law
        conditions = self.show(law.conclusion.args[0])
        return conditions and restate(law.conclusion.args[1], law, conditions)

    def follows(self, statement: Term, reasons: Iterable[Theorem]) -> Theorem:
        """By logic and linear arithmetic."""
        parts = [part for each in reasons for part in split(each) if part.conclusion is not TRUE]
        return conjoin(
            TRUTH if each is TRUE else self.search.obvious(each, *parts) for each in all_conjuncts(statement)
        )


def applied(law: Theorem, *reasons: Theorem) -> Theorem:
    """Its conclusion. Each condition is taken by itself, since one may be a choice of several."""
    conditions = all_conjuncts(law.conclusion.args[0]) if law.conclusion.op == "implies" else []
    return detach(law, *[restate(each, *reasons) for each in conditions])


def _at_the_last(fact: Universal, points: Sequence[Term]) -> Iterator[dict[Term, Term]]:
    """Each way to put points for the variables that are not indices, with the last point among them."""
    names = [each for each in fact.variables if each.sort != "int"]
    for chosen in permutations(points, len(names)):
        if points[-1] in chosen and all(name.sort == point.sort for name, point in zip(names, chosen, strict=True)):
            yield dict(zip(names, chosen, strict=True))


@fallible
def _add_instance(context: Context, fact: Universal, values: dict[Term, Term]) -> None:
    """One that gives the value of a function there also rewrites it."""
    context.search.spend(30 * size(fact.body))
    indices = [each for each in fact.variables if each not in values]
    guards = None if indices else show_all(context, fact.guards_at(values))
    instance = for_all(indices, fact.at(values)) if guards is None else fact.body_at(values, guards)
    context.add(instance)
    if instance.conclusion.op == "eq":
        number = instance.conclusion.args[0]
        calls = [atom for atom in deep_atoms(number) if is_call(atom)]
        if len(calls) == 1 and (value := solve(number, calls[0])) and calls[0] not in subterms(value):
            context.equations.append(Equation(ground_fact(instance), calls[0], value))
