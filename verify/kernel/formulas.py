"""The normal form of statements without binders. A comparison is with zero: "ge", "gt" or "eq"."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import ceil, floor

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    constant,
    content,
    multiply,
    scale,
    signed_content,
    subtract,
    summands,
    value_of,
)
from verify.kernel.terms import Range, Rejected, Term, expect, node

TRUE = node("and", "bool")
FALSE = node("or", "bool")


@lru_cache(maxsize=1 << 16)
def compare(op: str, term: Term) -> Term:
    """`term >= 0`, `term > 0` or `term = 0`. Between integers a strict comparison becomes a weak one."""
    expect("real", term)
    number = value_of(term)
    if number is not None:
        return TRUE if {"ge": number >= 0, "gt": number > 0, "eq": number == 0}[op] else FALSE
    if op == "eq":
        return node(op, "bool", (signed_content(term)[1],))
    if term.sort == "int" or all(monomial.sort == "int" for monomial, _ in summands(term)):
        size, varying = content(combine([part for part in summands(term) if part[0] is not ONE]))
        offset = dict(summands(term)).get(ONE, 0) / size
        return node("ge", "bool", (add(varying, constant(floor(offset) if op == "ge" else ceil(offset) - 1)),))
    return node(op, "bool", (content(term)[1],))


@lru_cache(maxsize=1 << 16)
def at_least(left: Term, right: Term = ZERO) -> Term:
    return compare("ge", subtract(left, right))


@lru_cache(maxsize=1 << 16)
def greater(left: Term, right: Term = ZERO) -> Term:
    return compare("gt", subtract(left, right))


@lru_cache(maxsize=1 << 16)
def equal(left: Term, right: Term = ZERO) -> Term:
    """Equality of two numbers, two statements or two arrays."""
    if left is right:
        return TRUE
    if left.sort == "bool":
        return both(implies(left, right), implies(right, left))
    if isinstance(left.sort, str):
        return compare("eq", subtract(left, right))
    if not isinstance(right.sort, tuple) or left.sort[0] != right.sort[0]:
        raise Rejected("the two sides take different indices")
    return node("same", "bool", (left, right))


@lru_cache(maxsize=1 << 16)
def negate(statement: Term) -> Term:
    expect("bool", statement)
    if statement.op in ("ge", "gt"):
        return _opposite(statement)
    if statement is TRUE or statement is FALSE:
        return FALSE if statement is TRUE else TRUE
    return statement.args[0] if statement.op == "not" else node("not", "bool", (statement,))


def _opposite(comparison: Term) -> Term:
    return compare("gt" if comparison.op == "ge" else "ge", scale(comparison.args[0], -1))


@lru_cache(maxsize=1 << 16)
def _join(op: str, absorbing: Term, statements: tuple[Term, ...]) -> Term:
    expect("bool", *statements)
    parts = tuple({part: None for each in statements for part in (each.args if each.op == op else (each,))})
    return absorbing if absorbing in parts else parts[0] if len(parts) == 1 else node(op, "bool", parts)


def both(*statements: Term) -> Term:
    return _join("and", FALSE, statements)


def either(*statements: Term) -> Term:
    return _join("or", TRUE, statements)


@lru_cache(maxsize=1 << 16)
def implies(antecedent: Term, consequent: Term) -> Term:
    expect("bool", antecedent, consequent)
    if antecedent in (TRUE, FALSE) or consequent in (TRUE, FALSE):
        return either(negate(antecedent), consequent)
    return node("implies", "bool", (antecedent, consequent))


@lru_cache(maxsize=1 << 16)
def conjuncts(statement: Term) -> tuple[Term, ...]:
    """Statements that together say the same, one level down."""
    inner = statement.args[0] if statement.op == "not" else statement
    if statement.op == "not" and inner.op in ("or", "implies"):
        return tuple(map(negate, disjuncts(inner)))
    return statement.args if statement.op == "and" else (statement,)


@lru_cache(maxsize=1 << 16)
def disjuncts(statement: Term) -> tuple[Term, ...]:
    """Statements of which one holds exactly when this one does, one level down."""
    if statement.op == "implies":
        return negate(statement.args[0]), statement.args[1]
    if statement.op == "not" and statement.args[0].op == "and":
        return tuple(map(negate, statement.args[0].args))
    return statement.args if statement.op == "or" else (statement,)


def within(ranges: Iterable[Range]) -> Term:
    return _within(*ranges)


@lru_cache(maxsize=1 << 12)
def _within(*ranges: Range) -> Term:
    return both(*[both(at_least(index, low), at_least(high, index)) for index, low, high in ranges])


@lru_cache(maxsize=1 << 14)
def indicator(statement: Term) -> Term:
    """1 where the statement holds, else 0."""
    expect("bool", statement)
    if statement is FALSE:
        return ZERO
    if statement.op == "and":
        return multiply(*map(indicator, statement.args))
    if statement.op in ("not", "gt"):
        return subtract(ONE, indicator(negate(statement)))
    return node("indicator", "int", (statement,))


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    if then.sort == "bool":
        return both(implies(condition, then), implies(negate(condition), otherwise))
    return add(otherwise, multiply(indicator(condition), subtract(then, otherwise)))
