"""Works out what a supremum in the goal is, or at least that it bounds its members."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from weakref import WeakKeyDictionary

from verify.documents.records import record
from verify.kernel import rules
from verify.kernel.arithmetic import subtract, summands
from verify.kernel.binders import exists, substitute
from verify.kernel.formulas import FALSE, TRUE, at_least, both, choose, either, equal, implies, negate
from verify.kernel.terms import Term, fits
from verify.kernel.theorem import Theorem, assume
from verify.prove import extensions
from verify.prove.facts.forms import Universal, universals
from verify.prove.facts.matching import solve
from verify.prove.facts.search import Search, fallible
from verify.prove.facts.signs import shows
from verify.prove.goals.goal import Goal, Prove
from verify.prove.goals.guesses import as_function
from verify.prove.goals.proving import Strategy
from verify.prove.terms.derived import by_contradiction, detach, for_all, is_existence, parts_of, restate, split
from verify.prove.terms.indexing import is_named_by_the_search
from verify.prove.terms.parts import is_closed, subterms, unique, variables_of
from verify.theories.extremes.bounding import rewritten
from verify.theories.extremes.centring import about
from verify.theories.extremes.guessing import Guess, bounds, optimisers
from verify.theories.extremes.opened import Opened, Point, extremes_in, open_extreme, without

MOST_GUESSES = 3  # of where one supremum is reached
MOST_MATCHES = 40  # assignments that are tried for one fact
SHARE = 0.5  # of the fuel, for one guess


@record(eq=False)
class Found:
    """Of one supremum."""

    theorems: Sequence[Theorem] = ()
    points: Sequence[Point] = ()  # one of them reaches it
    at_points: Sequence[Theorem] = ()  # which say so
    value: tuple[Term, Theorem] | None = None


_found: WeakKeyDictionary[Search, dict[Term, list[tuple[frozenset[Term], int, Found]]]] = WeakKeyDictionary()


def _hypotheses(theorems: Sequence[Theorem]) -> frozenset[Term]:
    return frozenset().union(*[each.hypotheses for each in theorems])


def _recalled(goal: Goal, atom: Term) -> Found | None:
    """What was found under hypotheses that the goal has too. A failure counts only for the same effort."""
    granted = _hypotheses(goal.known)
    records = _found.setdefault(goal.search, {}).get(atom, [])[::-1]
    usable = (found for needs, level, found in records if needs <= granted and (found.points or level >= goal.level))
    return next(usable, None)


def _remember(goal: Goal, atom: Term, found: Found) -> None:
    granted = _hypotheses(goal.known)
    needs = granted & _hypotheses([*found.theorems, *found.at_points]) if found.theorems else granted
    _found[goal.search].setdefault(atom, []).append((needs, goal.level, found))


@extensions.groundwork(20)
def _about_suprema(goal: Goal, prove: Prove) -> Iterator[Theorem]:
    for atom in extremes_in(goal.statement, ["sup"]):
        own, said = open_extreme(goal.search, atom), list(_general_facts(goal, atom))
        inner = replace(goal, background=(*goal.background, *said))
        if (found := _recalled(goal, atom)) is None:
            found = _worked_out(own, inner, prove)
            _remember(goal, atom, found)
        yield from (*said, *found.theorems)
        yield from _at_the_goal(goal, [*inner.known, *found.theorems], atom)


def _laws_of_bounds(search: Search, facts: Sequence[Theorem]) -> Iterator[Universal]:
    """The parts of those facts that speak of a supremum under a quantifier."""
    for fact in facts:
        if fact.conclusion.op == "forall" and any(part.op == "sup" for part in subterms(fact.conclusion)):
            yield from universals(search, fact)


def _general_facts(goal: Goal, atom: Term) -> Iterator[Theorem]:
    """What is known of a whole family of suprema, for this one."""
    search = goal.search
    written = [as_function(each, atom.free) for each in (*search.written_vectors, *search.named_values())]
    arguments = [
        as_function(each, atom.free) for part in subterms(atom) if part.op == "apply" for each in part.args[1:]
    ]
    likely = unique(each for each in (*variables_of(atom), *written, *arguments) if each.free <= atom.free)
    for law in _laws_of_bounds(search, goal.known):
        for pattern in extremes_in(law.theorem.conclusion, ["sup"]):
            unknowns = [each for each in law.variables if each in pattern.free]
            if not unknowns or not pattern.free - set(unknowns) <= atom.free:
                continue
            gap = subtract(pattern.args[0], atom.args[0])
            choices = [
                [*likely, *filter(None, [solve(gap, each) if each.sort == "real" else None])] for each in unknowns
            ]
            fitting = [
                [v for v in own if fits(v.sort, u.sort) and is_closed(v)]
                for u, own in zip(unknowns, choices, strict=True)
            ]
            for values in islice(product(*fitting), MOST_MATCHES):
                search.spend(50)
                chosen = dict(zip(unknowns, values, strict=True))
                if substitute(pattern, chosen) is atom:
                    yield _stated(goal, law, chosen)
                    break


def _stated(goal: Goal, law: Universal, values: dict[Term, Term]) -> Theorem:
    rest, context = [each for each in law.variables if each not in values], goal.context()
    known = {guard: shows(context, guard) if guard.free.isdisjoint(rest) else None for guard in law.guards_at(values)}
    statement = implies(both(*[guard for guard in known if not known[guard]]), substitute(law.body, values))
    return for_all(rest, restate(statement, law.at(values), *filter(None, known.values())))


def _at_the_goal(goal: Goal, facts: Sequence[Theorem], atom: Term) -> Iterator[Theorem]:
    """That the supremum bounds its member at the goal's own variables."""
    own = variables_of(goal.statement, *[each.conclusion for each in goal.facts[-1:]])
    for law in _laws_of_bounds(goal.search, facts):
        if law.body.op == "ge" and atom in subterms(law.body):
            choices = [[each for each in own if each.sort == unknown.sort] for unknown in law.variables]
            for values in islice(product(*choices), MOST_MATCHES):
                chosen = dict(zip(law.variables, values, strict=True))
                is_new = all(is_named_by_the_search(each) and each not in atom.free for each in values)
                if is_new or substitute(law.body, chosen) is goal.statement:
                    yield _stated(goal, law, chosen)


def _says_it_bounds(search: Search, facts: Sequence[Theorem], atom: Term) -> bool:
    laws = (law.body for law in _laws_of_bounds(search, facts))
    return any(law.op == "ge" and dict(summands(law.args[0])).get(atom, 0) > 0 for law in laws)


def _worked_out(own: Opened, goal: Goal, prove: Prove) -> Found:
    search, atom = goal.search, own.atom
    if _says_it_bounds(search, split(assume(negate(goal.statement))), atom):
        return Found()  # the goal is that it is undefined
    is_bounded = _says_it_bounds(search, goal.known, atom)
    goal = replace(without(goal, atom), strategies_left=2)
    for guess in islice(optimisers(goal.context(), own), MOST_GUESSES):
        search.trying("likely optimisers")
        with search.share(SHARE):
            if found := _reached_at(own, guess, goal, prove):
                return found
    if is_bounded:
        return Found()
    for bound in bounds(goal.context(), own):
        with search.share(SHARE):
            if throughout := prove(goal.assuming(own.inside).leaf(at_least(bound, own.body))):
                return Found(split(own.bounded(bound, own.generalised(throughout))))
    with search.share(SHARE):
        return _reached_somewhere(own, goal, prove) or Found()
    return Found()


@fallible
def _reached_at(own: Opened, guess: Guess, goal: Goal, prove: Prove) -> Found | None:
    if len(guess.points) > 1:
        return _reached_at_one_of(own, guess.points, goal, prove)
    [point], there = guess.points, replace(goal, facts=(*goal.facts, *parts_of(guess.facts)))
    value = guess.value or own.at(point, own.body)
    said = both(own.at(point, own.inside), at_least(own.at(point, own.body), value))
    if (reaches := prove(there.showing(said))) is None:
        return None
    each = goal.assuming(own.inside).showing(at_least(value, own.body))
    is_of_an_array = len(point) == 1 and not isinstance(point[0].sort, str) and each.statement.op == "ge"
    best = (about(own.variables[0], point[0], each, prove) if is_of_an_array else None) or prove(each)
    return _value_at(own, point, value, reaches, own.generalised(best)) if best else None


def _value_at(own: Opened, point: Point, value: Term, reaches: Theorem, best: Theorem) -> Found:
    """`reaches` says that the point is inside, and that the member there is at least the value."""
    inside = restate(own.at(point, own.inside), reaches)
    law = own.bounded(value, best)
    is_a_bound = restate(own.is_a_bound, law)
    bounds_it = at_least(own.atom, own.body)
    above = restate(own.at(point, bounds_it), own.instance(is_a_bound, bounds_it, point), inside)
    below = restate(at_least(value, own.atom), law, own.member(point, inside))
    same = own.search.obvious(equal(own.atom, value), above, below, *split(reaches))
    return Found([is_a_bound], [point], [reaches, below], (value, same))


def _reached_at_one_of(own: Opened, guess: Sequence[Point], goal: Goal, prove: Prove) -> Found | None:
    """The best of those that are inside. One that is not counts as the first that surely is."""
    context = goal.context()
    known = [(point, shows(context, own.at(point, own.inside))) for point in guess]
    sure = next(((point, inside) for point, inside in known if inside), None)
    if sure is None:
        return None
    cases = [both(own.at(point, own.inside), at_least(own.at(point, own.body), own.body)) for point in guess]
    if (one_is_better := prove(goal.assuming(own.inside).showing(either(*cases)))) is None:
        return None
    floor, search = own.at(sure[0], own.body), goal.search
    values = [choose(own.at(point, own.inside), own.at(point, own.body), floor) for point in guess]
    laws: list[Theorem] = [rules.indicator_law(own.at(point, own.inside)) for point in guess]
    largest = values[0]
    for value in values[1:]:
        laws.append(rules.indicator_law(at_least(largest, value)))
        largest = choose(at_least(largest, value), largest, value)
    facts = parts_of([*laws, sure[1]])
    if (throughout := search.linear(at_least(largest, own.body), [one_is_better, *facts])) is None:
        return None
    law = own.bounded(largest, own.generalised(throughout))
    is_a_bound, below = restate(own.is_a_bound, law), restate(at_least(largest, own.atom), law, own.member(*sure))
    reached = either(*[both(own.at(each, own.inside), at_least(own.at(each, own.body), own.atom)) for each in guess])
    there = search.linear(reached, [below, *facts])
    above = [own.instance(is_a_bound, at_least(own.atom, own.body), point) for point in guess]
    return Found([is_a_bound, there, *above], guess, [there]) if there else None


@fallible
def _reached_somewhere(own: Opened, goal: Goal, prove: Prove) -> Found | None:
    """By the extreme-value rule, or because the facts say so."""
    search, rival = goal.search, open_extreme(goal.search, own.atom)
    is_best = rival.everywhere(at_least(own.body, rival.body))
    existence = both(own.inside, is_best)
    for each in reversed(own.variables):
        existence = exists(each, TRUE, existence)
    is_stated = any(is_existence(each.conclusion) for each in goal.known)
    if not (is_stated or own.inside is not TRUE) or (theorem := prove(goal.showing(existence))) is None:
        return None
    point = []
    for _ in own.variables:
        point.append(search.witness_name(negate(theorem.conclusion)))
        theorem = detach(search.witness(negate(theorem.conclusion)), theorem)
    inside, best = [restate(own.at(point, each), theorem) for each in (own.inside, is_best)]
    found = _value_at(own, point, own.at(point, own.body), inside, best)
    return Found([*found.theorems, *found.at_points], found.points, found.at_points)


@extensions.reductions(10)
def _for_a_known_supremum(goal: Goal) -> Iterator[Strategy]:
    for atom in extremes_in(goal.statement, ["sup"]):
        found = _recalled(goal, atom) or Found()
        if is_existence(goal.statement):
            yield partial(_at_its_points, atom, found)
        if found.value:
            yield partial(_with_its_value, atom, *found.value)
            return


def _with_its_value(atom: Term, value: Term, same: Theorem, goal: Goal, prove: Prove) -> Theorem | None:
    return rewritten(atom, value, same, without(goal, atom), prove)


def _at_its_points(atom: Term, found: Found, goal: Goal, prove: Prove) -> Theorem | None:
    """For a goal that some member reaches the supremum."""
    laws = list(universals(goal.search, assume(negate(goal.statement))))
    if len(laws) != 1 or [each.sort for each in laws[0].variables] != [each.sort for each in atom.bound]:
        return None
    if not found.points:
        found = _reached_somewhere(open_extreme(goal.search, atom), without(goal, atom), prove) or found
    denials = [laws[0].at(dict(zip(laws[0].variables, point, strict=True))) for point in found.points]
    falsity = goal.search.linear(FALSE, parts_of([*denials, *found.at_points]))
    return falsity and by_contradiction(goal.statement, falsity)
