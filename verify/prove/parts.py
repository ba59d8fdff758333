"""Ways to look inside the kernel's terms. Results keep a fixed order, so that every run searches alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, count
from typing import TypeVar

from verify.kernel.arithmetic import ONE, ZERO, add, combine, factors, monomial_of, multiply, scale, subtract, summands
from verify.kernel.binders import guarded_range, substitute, total
from verify.kernel.formulas import conjuncts
from verify.kernel.terms import Range, Rational, Term, free_in, order, variable

Item = TypeVar("Item")

COMPARISONS = ("ge", "gt", "eq")
CONNECTIVES = ("not", "and", "or", "implies")


def unique(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))


def variables_of(*terms: Term) -> list[Term]:
    return sorted(free_in(terms), key=order)


@lru_cache(maxsize=1 << 15)
def subterms(term: Term) -> tuple[Term, ...]:
    """Every part, also under binders."""
    return tuple(dict.fromkeys([term, *(part for child in term.args + term.limits for part in subterms(child))]))


def is_closed(term: Term) -> bool:
    """Whether a subterm means something outside the binders around it."""
    return not any(each.name.startswith("#") for each in term.free)


@lru_cache(maxsize=1 << 15)
def literals(statement: Term) -> tuple[Term, ...]:
    """The parts of a statement below its connectives."""
    if statement.op not in CONNECTIVES:
        return (statement,)
    return tuple(dict.fromkeys(leaf for part in statement.args for leaf in literals(part)))


@lru_cache(maxsize=1 << 15)
def monomials(term: Term) -> tuple[Term, ...]:
    """Of a number, or of the comparisons in a statement outside quantifiers."""
    if term.sort != "bool":
        return tuple(monomial for monomial, _ in summands(term) if monomial is not ONE)
    return tuple(dict.fromkeys(m for leaf in literals(term) if leaf.op in COMPARISONS for m in monomials(leaf.args[0])))


@lru_cache(maxsize=1 << 15)
def atoms(term: Term) -> tuple[Term, ...]:
    """What a query about the term would have constants for."""
    found = [leaf for leaf in literals(term) if leaf.op not in COMPARISONS] if term.sort == "bool" else []
    for atom in [atom for monomial in monomials(term) for atom, _ in factors(monomial)]:
        found += atoms(atom.args[0]) if atom.op == "indicator" else [atom]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 15)
def deep_atoms(term: Term) -> tuple[Term, ...]:
    """The atoms, and those in their arguments and squares."""
    found = list(atoms(term))
    for atom in atoms(term):
        inner = [] if atom.bound else [a for a in atom.args if a.sort in ("real", "int")]
        inner += [atom.square] if atom.op == "norm" and atom.square else []
        found += [each for part in inner for each in deep_atoms(part)]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 15)
def is_quantified(statement: Term) -> bool:
    return any(leaf.op == "forall" for leaf in literals(statement))


@lru_cache(maxsize=1 << 15)
def about_integers(statement: Term) -> bool:
    return all(atom.sort == "int" and atom.op in ("variable", "apply") for atom in atoms(statement))


def is_nonlinear(term: Term) -> bool:
    return any(sum(size_of(e) for a, e in factors(m) if a.op != "indicator") > 1 for m in monomials(term))


def index_names(how_many: int, taken: frozenset[Term]) -> list[Term]:
    """Indices for opening a binder. They repeat from scope to scope, which lets caches work."""
    names = (variable(f"i'{serial}", "int") for serial in count())
    return [next(name for name in names if name not in taken) for _ in range(how_many)]


def opened(term: Term, taken: frozenset[Term]) -> tuple[list[Range], list[Term]]:
    """The ranges of a sum, product, norm, maximum or array, and its parts, with indices that are free to use."""
    renaming = dict(zip(term.bound, index_names(len(term.bound), taken | term.free), strict=True))
    ranges = [each._replace(variable=renaming[each.variable]) for each in term.ranges]
    return ranges, [substitute(part, renaming) for part in term.args]


@lru_cache(maxsize=1 << 13)
def openings(atom: Term, taken: frozenset[Term], most: int = 3) -> tuple[tuple[tuple[Range, ...], Term], ...]:
    """Each way to read a sum atom as a sum over some of its indices, with the other indices summed inside."""
    found = {}
    for size in range(1, min(most, len(atom.bound)) + 1):
        names = index_names(size, taken | atom.free)
        for outer in combinations(atom.ranges, size):
            inner = total([each for each in atom.ranges if each not in outer], atom.args[0])
            ranges = tuple(each._replace(variable=name) for each, name in zip(outer, names, strict=True))
            found[ranges, substitute(inner, {each.variable: name for each, name in zip(outer, names, strict=True)})] = 0
    return tuple(found)


def divide(monomial: Term, divisor: Term) -> Term | None:
    """The quotient of two monomials, if every atom of the divisor is there."""
    powers = dict(factors(monomial))
    for atom, exponent in factors(divisor):
        if Fraction(share := powers.get(atom, 0)) / exponent < 1:
            return None
        powers[atom] = share - exponent
    return monomial_of(powers)


def linear_in(number: Term, atom: Term) -> tuple[Term, Term] | None:
    """`slope` and `rest` such that number = slope*atom + rest, if neither holds the atom."""
    slope = combine((q, c) for m, c in summands(number) if (q := divide(m, atom)) is not None)
    rest = subtract(number, multiply(slope, atom))
    return None if slope is ZERO or atom in subterms(slope) or atom in subterms(rest) else (slope, rest)


def factor_atoms(*numbers: Term) -> list[Term]:
    return unique(atom for number in numbers for monomial in monomials(number) for atom, _ in factors(monomial))


def leading_term(number: Term, names: Sequence[Term]) -> tuple[Term, Rational]:
    """The first monomial in the lexicographic order of these atoms, with its coefficient."""
    return max(summands(number), key=lambda part: [dict(factors(part[0])).get(atom, 0) for atom in names])


def exact_quotient(number: Term, divisor: Term) -> Term | None:
    """Long division of polynomials, if it leaves no remainder."""
    names, quotient = factor_atoms(divisor, number), ZERO
    for _ in range(50 if divisor is not ZERO else 0):
        if number is ZERO:
            return quotient
        (top, size), (lead, weight) = leading_term(number, names), leading_term(divisor, names)
        if (part := divide(top, lead)) is None:
            break
        part = scale(part, size / Fraction(weight))
        quotient, number = add(quotient, part), subtract(number, multiply(part, divisor))
    return None


def root_of(monomial: Term) -> Term | None:
    """The monomial whose square this is."""
    powers = dict(factors(monomial))
    if any(exponent % 2 and atom.op not in ("indicator", "exp") for atom, exponent in powers.items()):
        return None
    halves = {a: e if a.op == "indicator" else Fraction(e, 2) if a.op == "exp" else e // 2 for a, e in powers.items()}
    return monomial_of(halves)


def ends(ranges: Sequence[Range]) -> tuple[Term, ...]:
    return tuple(end for each in ranges for end in each[1:])


def indices(ranges: Iterable[Range]) -> list[Term]:
    return [each.variable for each in ranges]


def head_of(atom: Term) -> Term:
    return atom.args[0] if atom.op in ("apply", "inverse") else atom


def constant_part(number: Term) -> Rational:
    return dict(summands(number)).get(ONE, 0)


def positive_part(number: Term) -> Term:
    return combine(part for part in summands(number) if part[1] > 0)


def part_with(monomial: Term, variables: Iterable[Term]) -> Term:
    """The factors that depend on one of the variables."""
    watched = frozenset(variables)
    return monomial_of({atom: exponent for atom, exponent in factors(monomial) if atom.free & watched})


def under_ranges(statement: Term, taken: frozenset[Term]) -> tuple[list[Range], Term]:
    """The leading quantifiers over ranges that do not depend on each other, and what is said under them."""
    ranges: list[Range] = []
    while statement.op == "forall" and (guarded := guarded_range(statement.bound[0], statement.args[0])):
        if not free_in(guarded[0][1:]).isdisjoint(indices(ranges)):
            break
        [name] = index_names(1, taken | statement.free | frozenset(indices(ranges)))
        ranges.append(guarded[0]._replace(variable=name))
        statement = substitute(guarded[1], {statement.bound[0]: name})
    return ranges, statement


def entrywise(statement: Term, taken: frozenset[Term]) -> tuple[list[Range], Term] | None:
    """For a statement that a number is 0 throughout some ranges: those, and the number."""
    ranges, inner = under_ranges(statement, taken)
    return (ranges, inner.args[0]) if ranges and inner.op == "eq" else None


def all_conjuncts(statement: Term) -> list[Term]:
    parts = conjuncts(statement)
    return [statement] if len(parts) == 1 else [each for part in parts for each in all_conjuncts(part)]


def is_opened(term: Term) -> bool:
    """Whether it speaks of an index that was freed from its sum."""
    return any(each.name.startswith("i'") for each in term.free)


def is_call(atom: Term) -> bool:
    """Of a function or a set, not an entry of an array."""
    return atom.op == "apply" and atom.args[1].sort != "int"


@lru_cache(maxsize=1 << 15)
def is_elementary(statement: Term) -> bool:
    """Whether it quantifies over nothing but indices."""
    return all(part.op != "forall" or part.bound[0].sort == "int" for part in subterms(statement))


@lru_cache(maxsize=1 << 13)
def is_first_order(literal: Term) -> bool:
    """Whether it is a forall over real numbers that stand only in polynomials, so that z3 can decide it."""
    if literal.op != "forall" or literal.bound[0].sort != "real":
        return False
    return all(is_closed(atom) or atom.op == "variable" or is_first_order(atom) for atom in atoms(literal.args[0]))


@lru_cache(maxsize=1 << 15)
def degree(term: Term) -> int:
    """The most factors in a monomial, counting those under sums."""
    sizes = [
        sum(
            size_of(e) * (degree(atom.args[0]) if atom.op == "sum" else atom.op != "indicator")
            for atom, e in factors(each)
        )
        for each in monomials(term)
    ]
    return int(max(sizes, default=0))


def size_of(number: Rational) -> Fraction:
    return abs(Fraction(number))


def matrix_entry(matrix: Term, row: Term, column: Term) -> Term:
    return substitute(matrix.args[0], dict(zip(matrix.bound, (row, column), strict=True)))
