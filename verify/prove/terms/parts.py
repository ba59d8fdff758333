"""Ways to look inside the kernel's terms. Results keep a fixed order, so that every run searches alike."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from verify.kernel.arithmetic import ONE, factors, summands
from verify.kernel.binders import functions
from verify.kernel.formulas import compare, conjuncts
from verify.kernel.terms import Term, free_in, order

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


@lru_cache(maxsize=1 << 15)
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
def size(term: Term) -> int:
    """What work on the term costs, roughly."""
    return 1 + len(monomials(term))


def deep_atoms_in(terms: Iterable[Term]) -> list[Term]:
    return unique(atom for term in terms for atom in deep_atoms(term))


def compared_numbers(statements: Iterable[Term]) -> list[Term]:
    """The numbers that the statements compare with 0, outside quantifiers."""
    return unique(leaf.args[0] for each in statements for leaf in literals(each) if leaf.op in COMPARISONS)


def compared_weakly(comparison: Term, number: Term) -> Term:
    """That the number compares with 0 in the same way, but not strictly."""
    return compare("ge" if comparison.op == "gt" else comparison.op, number)


@lru_cache(maxsize=1 << 15)
def is_quantified(statement: Term) -> bool:
    return any(leaf.op == "forall" for leaf in literals(statement))


@lru_cache(maxsize=1 << 15)
def about_integers(statement: Term) -> bool:
    return all(atom.sort == "int" and atom.op in ("variable", "apply") for atom in atoms(statement))


def is_entry(term: Term) -> bool:
    """Whether it is the value of its first argument, an array or a function, at the others."""
    return len(term.args) > 1 and isinstance(term.args[0].sort, tuple) and (term.op == "apply" or term.sort != "bool")


def head_of(atom: Term) -> Term:
    return atom.args[0] if is_entry(atom) else atom


def all_conjuncts(statement: Term) -> list[Term]:
    parts = conjuncts(statement)
    return [statement] if len(parts) == 1 else [each for part in parts for each in all_conjuncts(part)]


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


def is_opaque(atom: Term) -> bool:
    """Whether it is a function of numbers that the normal form does not look into."""
    return atom.op in functions() and atom.op not in ("reciprocal", "abs", "sqrt", "exp", "log")
