"""Uses the theories' laws as their tags say, wherever an atom occurs that one is about.

sign     gives the atom's sign, if its conditions are plainly met
rewrite  replaces the left side of each equation by the right, where that makes the argument simpler
unfold   the same, but only in a second attempt, so that other laws see the atom first
bound    is stated at the arguments that occur
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product

from verify.kernel.arithmetic import ZERO, add, scale, subtract, summands
from verify.kernel.binders import functions, substitute
from verify.kernel.formulas import compare, equal
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.language.theory.index import index_of_laws
from verify.language.theory.laws import Law
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.generic import cited
from verify.prove.facts.matching import Values, match
from verify.prove.facts.search import fallible
from verify.prove.facts.signs import Sign, signed
from verify.prove.lemmas.enriching import Round
from verify.prove.rewriting.simplify import by_simplifying, simplify_fact
from verify.prove.terms.derived import Step, restate
from verify.prove.terms.parts import all_conjuncts, deep_atoms, size, subterms, unique, variables_of

MOST_VALUES = 6  # for one variable of a law, since a law of two is stated at each pair
HEAVIEST = 60  # of an argument that is rewritten; `factorial(n + 1000)` is better left alone


def _at(law: Law, values: Values) -> Theorem:
    return cited(law.name)(*[values[each] for each in law.variables.values()])


def _conditions(context: Context, law: Law, values: Values) -> Theorem | None:
    return by_simplifying(context, substitute(law.parts[0], values))


@cache
def _patterns(law: Law) -> list[Term]:
    return [atom for atom in deep_atoms(law.parts[1]) if atom.op in law.about]


def _weight(number: Term) -> tuple[int, bool]:
    """A rewrite makes this smaller, so rewriting ends."""
    parts = list(summands(number))
    digits = sum(abs(c.numerator) + c.denominator + len(subterms(monomial)) for monomial, c in parts)
    return digits, bool(parts) and parts[0][1] < 0


def _solved(pattern: Term, target: Term, unknowns: Sequence[Term]) -> Values | None:
    """Two unknowns that are added share the target: the first takes one unit of its first term."""
    if len(unknowns) == 2 and pattern is add(*unknowns) and target is not ZERO:
        [(monomial, c), *others] = summands(target)
        first = scale(monomial, c if others else Fraction(1 if c > 0 else -1, c.denominator))
        return dict(zip(unknowns, (first, subtract(target, first)), strict=True))
    if pattern.op in functions():
        return _matched(pattern, target)
    value = match(pattern, target, unknowns[0]) if len(unknowns) == 1 else None
    return {unknowns[0]: value} if value else None


@fallible
def _matched(pattern: Term, atom: Term) -> Values | None:
    values: Values = {}
    for part, argument in zip(pattern.args, atom.args, strict=True) if pattern.op == atom.op else ():
        if unknowns := [each for each in variables_of(part) if each not in values]:
            if (more := _solved(substitute(part, values), argument, unknowns)) is None:
                return None
            values |= more
    return values if substitute(pattern, values) is atom else None


def _is_simpler(pattern: Term, atom: Term, values: Values) -> bool:
    pairs = zip(pattern.args, atom.args, strict=True)
    return all(
        _weight(values[each]) < _weight(argument) <= (HEAVIEST, True)
        for part, argument in pairs
        if part.op != "variable"
        for each in part.free
    )


def _rewritten(context: Context, atom: Term) -> Step | None:
    index = index_of_laws()
    for law in index.find("rewrite", atom.op) + (index.find("unfold", atom.op) if context.unfolds else []):
        context.search.spend(20)
        for left, right in law.equations:
            values = _matched(left, atom)
            is_usable = values is not None and len(values) == len(law.variables) and _is_simpler(left, atom, values)
            if is_usable and values is not None and (met := _conditions(context, law, values)):
                value = substitute(right, values)
                context.search.spend(10 * size(value))
                return value, restate(equal(atom, value), _at(law, values), met)
    return None


def _as_an_equation(context: Context, atom: Term) -> list[Theorem]:
    """For an integer, which cannot be replaced by a quotient."""
    step = _rewritten(context, atom) if atom.sort == "int" else None
    return [simplify_fact(context, step[1])] if step else []


def _sign(context: Context, atom: Term) -> Sign | None:
    found = []
    for law in index_of_laws().find("sign", atom.op):
        context.search.spend(20)
        for values in [_matched(pattern, atom) for pattern in _patterns(law)]:
            if values is None or len(values) < len(law.variables):
                continue
            said = all_conjuncts(substitute(law.parts[1], values))
            for direction, strict in product((1, -1), (True, False)):
                is_said = compare("gt" if strict else "ge", scale(atom, direction)) in said
                if is_said and (met := _conditions(context, law, values)):
                    found.append(signed(atom, direction, strict, _at(law, values), met))
    return max(found, key=lambda sign: sign.strict, default=None)


def bounds_on(context: Context, atoms: Sequence[Term], done: set[object]) -> Iterator[Theorem]:
    """A law may bring in another function, but no new argument."""
    for law in index_of_laws().find("bound", *[atom.op for atom in atoms]):
        own = [atom for atom in atoms if atom.op in law.about]
        arguments = {atom.args for atom in atoms if atom.op in functions()}
        context.search.spend(10 * len(own))
        matches = [
            values for pattern in _patterns(law) for atom in own if (values := _matched(pattern, atom)) is not None
        ]
        choices = [
            unique(each[name] for each in matches if name in each)[:MOST_VALUES] for name in law.variables.values()
        ]
        for chosen in product(*choices) if matches else ():
            if (law, *chosen) not in done and (theorem := _bound(context, law, chosen, arguments)):
                done.add((law, *chosen))
                yield theorem


@fallible
def _bound(context: Context, law: Law, chosen: Sequence[Term], arguments: set[tuple[Term, ...]]) -> Theorem | None:
    values = dict(zip(law.variables.values(), chosen, strict=True))
    context.search.spend(10)
    if any(
        tuple(substitute(arg, values) for arg in each.args) not in arguments for each in _patterns(law) if each.free
    ):
        return None
    theorem = _at(law, values)
    context.search.spend(30 * size(theorem.conclusion))
    if met := _conditions(context, law, values):
        theorem = restate(substitute(law.parts[1], values), theorem, met)
    return simplify_fact(context, theorem)


@extensions.rounds(20)
def _bounds(now: Round) -> list[tuple[Theorem, bool]]:
    return [(law, False) for law in bounds_on(now.context, now.atoms, now.done)]


def can_unfold(context: Context) -> bool:
    return bool(index_of_laws().find("unfold", *{part.op for fact in context.facts for part in subterms(fact)}))


def join_the_search() -> None:
    for op in functions():
        if index_of_laws().find("sign", op):
            extensions.signs(op)(_sign)
        if index_of_laws().find("rewrite", op) or index_of_laws().find("unfold", op):
            extensions.rewrites(op)(_rewritten)
            extensions.lemmas(op)(_as_an_equation)
