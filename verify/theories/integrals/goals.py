"""For a goal with integrals: works out those that have values, and then brings in lemmas about the others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.kernel.binders import instance
from verify.kernel.formulas import FALSE
from verify.kernel.integrals import CONVERGENCES, INTEGRALS, Domain, End
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.steps import replaced
from verify.prove.terms.derived import Step, parts_of, restate
from verify.prove.terms.parts import COMPARISONS, deep_atoms_in, literals, subterms, unique
from verify.theories.integrals import relating
from verify.theories.integrals.converging import converges
from verify.theories.integrals.evaluating import simpler_convergences, worked_out
from verify.theories.integrals.normalising import Rewritten, at_the_other_ends, from_zero, in_the_inner_variable
from verify.theories.integrals.products import by_products
from verify.theories.integrals.working import SHARE, Work, has_integrals
from verify.theories.limits.finder import Finder, settlings

Form = Callable[[Work, Domain, Term, Sequence[End]], Rewritten | None]
FORMS: Sequence[Form] = (in_the_inner_variable, at_the_other_ends, from_zero)
FORM_SHARE = 0.7  # of the fuel


def _holds_an_integral(statement: Term) -> bool:
    return has_integrals(statement) and any(
        part.op in INTEGRALS for leaf in literals(statement) if leaf.op not in CONVERGENCES for part in subterms(leaf)
    )


@extensions.reductions(8)
def _for_convergence(goal: Goal) -> Iterator[Strategy]:
    if goal.statement.op in CONVERGENCES:
        yield _by_convergence


def _by_convergence(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("the rules of convergence")
    work = Work.on(replace(goal, facts=(*goal.facts, *simpler_convergences(Work.on(goal, prove)))), prove)
    return converges(work, *work.opened(goal.statement))


@extensions.reductions(9)
def _for_integrals(goal: Goal) -> Iterator[Strategy]:
    said = [goal.statement, *[each.conclusion for each in goal.known]]
    is_new = not goal.search.kept.get(("integrals", goal.statement))
    if is_new and goal.statement.op not in CONVERGENCES and any(map(_holds_an_integral, said)):
        yield _with_integrals


def _with_integrals(goal: Goal, prove: Prove) -> Theorem | None:
    goal.search.trying("the rules of integration")
    if goal.statement.op == "forall" and has_integrals(goal.statement):
        name = goal.search.fresh(goal.statement.bound[0].sort)
        proof = prove(goal.showing(instance(goal.statement, name)))
        return proof and restate(goal.statement, goal.search.generalise(name, proof))
    return _once_worked_out(goal, prove, FORMS)


def _rewritten(goal: Goal, change: Callable[[Term], Step | None]) -> tuple[Goal, list[Theorem]]:
    """With the same change to its statement and its facts, and the reason that the statement is the same."""

    def each_of(facts: tuple[Theorem, ...]) -> tuple[Theorem, ...]:
        steps = [(fact, change(fact.conclusion) if _holds_an_integral(fact.conclusion) else None) for fact in facts]
        return parts_of(restate(step[0], fact, step[1]) if step else fact for fact, step in steps)

    statement, *same = change(goal.statement) or (goal.statement,)
    facts, background, hints = map(each_of, (goal.facts, goal.background, goal.hints))
    return replace(goal, statement=statement, facts=facts, background=background, hints=hints), same


def _once_worked_out(goal: Goal, prove: Prove, forms: Sequence[Form]) -> Theorem | None:
    work, kept = Work.on(goal, prove), goal.search.kept
    new, same = _rewritten(goal, partial(worked_out, work))
    is_plain = not has_integrals(new.statement)
    if is_plain and len(forms) == len(FORMS) and not same and new.known == goal.known and new.statement is not FALSE:
        return None
    new = replace(new, facts=(*new.facts, *simpler_convergences(work)))
    keys = [key for each in (goal, new) if not kept.get(key := ("integrals", each.statement))]
    kept.update(dict.fromkeys(keys, True))
    try:
        proof = by_products(new, prove) if is_plain else _in_some_form(new, prove, forms)
    finally:
        kept.update(dict.fromkeys(keys, False))
    return proof and restate(goal.statement, proof, *same)


def _in_some_form(goal: Goal, prove: Prove, forms: Sequence[Form]) -> Theorem | None:
    """A form that could only show a symmetry comes after the lemmas."""
    values = list(relating.whole_values(Work.on(goal, prove), goal.statement, _atoms(goal)))
    goal = replace(goal, facts=(*goal.facts, *values))
    if proof := goal.search.linear(goal.statement, goal.known):
        return proof
    tries = [partial(_in_a_form, goal, prove, forms[place:]) for place in range(len(forms))]
    has_one_domain = len({atom.args[1:] for atom in _atoms(goal)}) == 1
    tries.insert(
        int(in_the_inner_variable in forms) if has_one_domain else len(forms), partial(_by_lemmas, goal, prove, values)
    )
    for attempt in tries:
        with goal.search.share(1 if attempt is tries[-1] else FORM_SHARE):
            if proof := attempt():
                return proof
    return None


def _in_a_form(goal: Goal, prove: Prove, forms: Sequence[Form]) -> Theorem | None:
    """In the first, and then perhaps in the others too."""
    work = Work.on(goal, prove)
    lines = {atom: work.opened(atom) for atom in _atoms(goal) if atom.op == "integral"}
    ends = unique(end for domain, _ in lines.values() for end in domain.ends)
    found = {atom: own for atom, line in lines.items() if (own := forms[0](work, *line, ends))}
    if not found:
        return None
    steps = {atom: (value, reasons[0]) for atom, (value, reasons) in found.items()}
    new, same = _rewritten(goal, lambda term: replaced(term, steps))
    finite = [each for _, reasons in found.values() for each in reasons[1:]]
    proof = _once_worked_out(replace(new, facts=(*new.facts, *finite)), prove, forms[1:])
    return proof and restate(goal.statement, proof, *same)


def _atoms(goal: Goal) -> list[Term]:
    said = [goal.statement, *[each.conclusion for each in goal.known]]
    return [atom for atom in deep_atoms_in(said) if atom.op in INTEGRALS]


def _by_lemmas(goal: Goal, prove: Prove, values: Sequence[Theorem]) -> Theorem | None:
    """The cheap and sure ones first, each kind with those before it."""
    work, statement, atoms = Work.on(goal, prove), goal.statement, _atoms(goal)

    def kinds() -> Iterator[Iterable[Theorem]]:
        yield values
        yield relating.mean_values(work, statement)
        yield from relating.with_derivatives(work, statement, atoms)
        yield relating.substitutions(work, statement)
        yield relating.from_one_end(work, atoms)
        yield relating.cauchy_schwarz(work, atoms)
        yield relating.of_sizes(work, statement)
        if statement.op in COMPARISONS:
            yield from relating.by_a_tangent(work, statement)
            yield from relating.compared(work, statement)
        yield relating.swapped(work, atoms)
        yield [*relating.plain_signs(work, atoms), *relating.parts_of_the_line(work, atoms)]

    for kind in kinds():
        if lemmas := parts_of(kind):
            goal = replace(goal, facts=(*goal.facts, *lemmas))
            with goal.search.share(SHARE):
                if proof := goal.search.linear(statement, goal.known) or prove(goal.leaf(statement)):
                    return proof
    return None


@settlings(40)
def _under_a_limit(at: Finder, term: Term) -> Step | None:
    return worked_out(Work.on(at.here, at.prove), term) if has_integrals(term) else None
