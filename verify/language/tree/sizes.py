"""Whether two sizes are equal: as polynomials, or by linear reasoning from what is known."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm
from typing import Any

from verify.language.tree.expressions import INTEGER, Expr, Number, Op, Symbol
from verify.language.tree.nodes import conjuncts, literal, same
from verify.language.tree.substitute import free_symbols, is_integral, unfold_once

Monomial = tuple[int, ...]  # the positions of its atoms, sorted, with repeats
Polynomial = dict[Monomial, Fraction]

# A term that would pass one of these stays an atom, which can only lose an equality.
_MOST_TERMS, _MOST_DEGREE, _MOST_BITS = 400, 16, 4096
_MOST_UNFOLDINGS, _MOST_COMPARISONS = 200, 500
_SOLVER_EFFORT = 2_000_000  # z3's `rlimit`, which unlike a time-out gives the same answer on every run
_COMPARISONS = {
    Op.EQUAL: operator.eq,
    Op.UNEQUAL: operator.ne,
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
    Op.GREATER: operator.gt,
    Op.NOT_LESS: operator.ge,
}


def equal_sizes(left: Expr, right: Expr, known: Iterable[Expr]) -> bool:
    if left is right or (not left.args and left == right):
        return True
    ring = _Ring()
    difference = ring.difference(left, right)
    if not any(difference):  # a constant
        return not difference
    # Handing z3 every fact for each step would make a long proof quadratic, so those about integers go first.
    facts = list(known)
    likely = [part for fact in facts for part in conjuncts(fact) if _is_about_integers(part)]
    if any(_says_equal(fact, left, right) for fact in likely):
        return True
    return _must_be_equal(left, right, likely) or _must_be_equal(left, right, facts)


def _is_about_integers(fact: Expr) -> bool:
    return bool(fact.args) and all(is_integral(arg.type) for arg in fact.args)


def _says_equal(fact: Expr, left: Expr, right: Expr) -> bool:
    return fact.op is Op.EQUAL and any(same(a, left) and same(b, right) for a, b in (fact.args, fact.args[::-1]))


def _must_be_equal(left: Expr, right: Expr, known: Iterable[Expr]) -> bool:
    ring = _Ring()
    return _Linear(ring).rules_out(operator.ne, ring.difference(left, right), known)


def is_at_least(left: Expr, right: Expr, known: Iterable[Expr]) -> bool:
    ring = _Ring()
    return _Linear(ring).rules_out(operator.lt, ring.difference(left, right), known)


def constant_gap(left: Expr, right: Expr) -> Fraction | None:
    """`left - right`, if that is a number."""
    difference = _Ring().difference(left, right)
    return None if any(difference) else difference.get((), Fraction(0))


def linear_gap(left: Expr, right: Expr) -> tuple[dict[Symbol | None, Fraction], Fraction]:
    """The weight of each variable in `left - right`, and its constant. None stands for all that is not linear."""
    ring = _Ring()
    difference = ring.difference(left, right)
    rest = difference.pop((), Fraction(0))
    return {ring.atoms[at[0]].symbol if len(at) == 1 else None: weight for at, weight in difference.items()}, rest


def solve_size(pattern: Expr, actual: Expr, unknown: Symbol) -> Expr | None:
    """The value of `unknown` that makes the two equal, where `pattern` is linear in it."""
    if pattern.symbol is unknown:
        return actual
    ring = _Ring()
    difference = ring.difference(pattern, actual)
    slope = next((difference.pop((at,), None) for at, atom in enumerate(ring.atoms) if atom.symbol is unknown), None)
    if slope is None or any((value / slope).denominator != 1 for value in difference.values()):
        return None
    terms = [
        _monomial(-coefficient / slope, [ring.atoms[at] for at in monomial], actual)
        for monomial, coefficient in sorted(difference.items(), key=lambda item: -len(item[0]))
    ] or [literal(0, actual.span)]
    solution = terms[0] if len(terms) == 1 else Expr(Op.ADD, tuple(terms), INTEGER, actual.span)
    return None if unknown in free_symbols(solution) else solution


def _monomial(coefficient: Fraction, atoms: list[Expr], place: Expr) -> Expr:
    product, *rest = atoms if atoms and abs(coefficient) == 1 else [literal(abs(coefficient), place.span), *atoms]
    for factor in rest:
        product = Expr(Op.MULTIPLY, (product, factor), INTEGER, place.span)
    return product if coefficient > 0 else Expr(Op.NEGATE, (product,), INTEGER, place.span)


def _sum(parts: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in parts:
        total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _negated(polynomial: Polynomial) -> Polynomial:
    return {monomial: -coefficient for monomial, coefficient in polynomial.items()}


def _product(factors: Iterable[Polynomial]) -> Polynomial | None:
    result: Polynomial = {(): Fraction(1)}
    for factor in factors:
        if len(result) * len(factor) > _MOST_TERMS:
            return None
        result = _sum((tuple(sorted(m + n)), a * b) for m, a in result.items() for n, b in factor.items())
        for monomial, coefficient in result.items():
            if (
                len(monomial) > _MOST_DEGREE
                or (coefficient.numerator * coefficient.denominator).bit_length() > _MOST_BITS
            ):
                return None
    return result


class _Ring:
    """Polynomials over the numbers that cannot be taken apart."""

    def __init__(self) -> None:
        self.atoms: list[Expr] = []
        self._symbols: dict[Symbol, int] = {}
        self._unfoldings = 0
        self._comparisons = iter(range(_MOST_COMPARISONS))
        self._known: dict[int, tuple[Expr, Polynomial]] = {}

    def difference(self, left: Expr, right: Expr) -> Polynomial:
        return _sum([*self.of(left).items(), *_negated(self.of(right)).items()])

    def opened(self, expr: Expr) -> Expr:
        if expr.definition:
            self._unfoldings += 1
            if self._unfoldings > _MOST_UNFOLDINGS:
                return expr
        return unfold_once(expr)

    def of(self, expr: Expr) -> Polynomial:
        if id(expr) not in self._known:
            expanded = self._expand(expr)
            self._known[id(expr)] = (expr, {(self._atom(expr),): Fraction(1)} if expanded is None else expanded)
        return self._known[id(expr)][1]

    def _expand(self, expr: Expr) -> Polynomial | None:
        if (opened := self.opened(expr)) is not expr:
            return self.of(opened)
        match expr:
            case Expr(number=Fraction() as value):
                return _sum([((), value)])
            case Expr(Op.ADD):
                return _sum([part for arg in expr.args for part in self.of(arg).items()])
            case Expr(Op.NEGATE, (operand,)):
                return _negated(self.of(operand))
            case Expr(Op.MULTIPLY):
                return _product([self.of(arg) for arg in expr.args])
            case Expr(Op.DIVIDE, (top, Expr(number=Fraction() as bottom))) if bottom:
                return _product([self.of(top), {(): 1 / bottom}])
            case Expr(Op.POWER, (base, Expr(number=Fraction(denominator=1) as times))) if 0 <= times <= _MOST_DEGREE:
                return _product([self.of(base)] * int(times))
        return None

    def _atom(self, expr: Expr) -> int:
        if expr.symbol:
            position = self._symbols.setdefault(expr.symbol, len(self.atoms))
        else:
            alike = (at for at, atom in enumerate(self.atoms) if atom.op is expr.op)
            tried = (at for _, at in zip(self._comparisons, alike, strict=False))
            position = next((at for at in tried if same(self.atoms[at], expr)), len(self.atoms))
        if position == len(self.atoms):
            self.atoms.append(expr)
        return position


class _Linear:
    """Facts as z3 formulas in which each monomial is one unknown, and each other statement one proposition."""

    def __init__(self, ring: _Ring) -> None:
        import z3

        self._z3 = z3
        self._context = z3.Context()  # in a shared one, the answer would depend on what was asked before
        self._ring = ring
        self._known: dict[int, tuple[Expr, Any]] = {}

    def rules_out(self, relation: Callable[[Any, int], Any], polynomial: Polynomial, known: Iterable[Expr]) -> bool:
        """Whether the polynomial cannot stand in this relation to 0."""
        solver = self._z3.SimpleSolver(self._context)
        solver.set("rlimit", _SOLVER_EFFORT)
        solver.add(relation(self._value(polynomial), 0), *map(self._formula, known))
        return bool(solver.check() == self._z3.unsat)

    def _value(self, polynomial: Polynomial) -> Any:
        """Scaled to whole coefficients, so that a fact about integers stays one about integers."""
        z3, scale = self._z3, lcm(*(coefficient.denominator for coefficient in polynomial.values()))
        terms = [z3.IntVal(0, self._context)]
        for monomial, coefficient in polynomial.items():
            whole = all(is_integral(self._ring.atoms[at].type) for at in monomial)
            unknown = (z3.Int if whole else z3.Real)(str(monomial), self._context)
            factor = z3.IntVal(int(coefficient * scale), self._context)
            terms.append(factor * unknown if monomial else factor)
        return z3.Sum(terms)

    def _gap(self, left: Expr, right: Expr) -> Any:
        return self._value(self._ring.difference(left, right))

    def _formula(self, statement: Expr) -> Any:
        if id(statement) not in self._known:
            self._known[id(statement)] = (statement, self._translate(statement))
        return self._known[id(statement)][1]

    def _translate(self, statement: Expr) -> Any:
        z3, op, args = self._z3, statement.op, statement.args
        if (opened := self._ring.opened(statement)) is not statement:
            return self._formula(opened)
        connectives = {Op.NOT: z3.Not, Op.AND: z3.And, Op.OR: z3.Or, Op.IMPLIES: z3.Implies, Op.IFF: operator.eq}
        if op in connectives:
            return connectives[op](*[self._formula(arg) for arg in args])
        if op in _COMPARISONS and isinstance(args[0].type, Number):
            return _COMPARISONS[op](self._gap(*args), 0)
        if op is Op.MEMBER and args[0].type == INTEGER:
            match args[1]:
                case Expr(Op.RANGE, (low, high)):
                    return z3.And(self._gap(args[0], low) >= 0, self._gap(args[0], high) <= 0)
                case Expr(Op.AT_LEAST, (low,)):
                    return self._gap(args[0], low) >= 0
                case Expr(Op.LISTED, members):
                    return z3.Or([self._gap(args[0], member) == 0 for member in members])
        return z3.FreshBool(ctx=self._context)
