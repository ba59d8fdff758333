"""Unknown numbers and statements about them, written out as SMT-LIB.

Roots and reciprocals are variables with a constraint that fixes them everywhere, so z3's own `/` and `^` are never
used. `exp` and `log` are variables with a few true facts only: `unsat` still holds for them, but a model is a guess.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import reduce

from verify.refute.numbers import scalars
from verify.refute.numbers.atoms import Atom
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Quantity, Rational, Scalar, bits, is_nought, is_rational
from verify.refute.numbers.scalars import Logical, both, either, negation

HIGHEST_DEGREE = 40
MOST_MONOMIALS = 20_000  # once multiplied out, which z3 does without counting the work
MOST_NODES = 30_000
MOST_LITERAL_BITS = 4000


class Node:
    """`text` with the names of `args` in it. `level` is the depth of the innermost bound variable under it."""

    def __init__(self, problem: Formulas, sort: str, text: str | None, args: Sequence[Node], level: int = 0) -> None:
        self.problem = problem
        self.sort = sort
        self.text = text  # None for a variable
        self.args = tuple(args)
        self.level: int = max([level, *(arg.level for arg in args)])
        self.constraint: Logical = True
        self.loose = False  # its constraint does not fix this variable, or this quantifier binds such a variable
        self.number = problem.next_number()
        self.name = f"n{self.number}"


class Formula(Node):
    def __init__(self, problem: Formulas, head: str, text: str, args: Sequence[Node]) -> None:
        super().__init__(problem, "Bool", text, args)
        self.head = head
        self.quantified: bool = any(isinstance(arg, Formula) and arg.quantified for arg in args)
        self.bound: Sequence[Node] = ()  # for `forall`, with `body`
        self.body: Logical = True

    def __and__(self, other: Formula) -> Formula:
        return self.problem.formula("and", self, other)

    def __or__(self, other: Formula) -> Formula:
        return self.problem.formula("or", self, other)

    def __invert__(self) -> Logical:
        return self.args[0] if self.head == "not" else self.problem.formula("not", self)

    def __bool__(self) -> bool:
        raise Undecided("a condition depends on an unknown")


class Unknown(Node, Quantity):
    rank = 2
    degree = 1
    monomials = 1  # at most
    nonnegative = False
    whole = False
    square: Scalar = None  # set where this is the root of a number that is never negative

    def plus(self, other: Scalar) -> Scalar:
        if is_nought(other):
            return self
        result = self.problem.term("+", self, other)
        result.nonnegative = self.nonnegative and _is_nonnegative(other)
        result.monomials = self.monomials + (other.monomials if isinstance(other, Unknown) else 1)
        return result

    def times(self, other: Scalar) -> Scalar:
        if is_rational(other) and other in (0, 1):
            return self if other else 0
        if other is self and self.square is not None:
            return self.square
        result = self.problem.term("*", self, other)
        result.nonnegative = other is self or (self.nonnegative and _is_nonnegative(other))
        result.degree = self.degree + (other.degree if isinstance(other, Unknown) else 0)
        if result.degree > HIGHEST_DEGREE:
            raise Undecided("a degree is too high for z3")
        possible = math.comb(self.problem.variables + result.degree, result.degree)
        result.monomials = min(self.monomials * (other.monomials if isinstance(other, Unknown) else 1), possible)
        if result.monomials > MOST_MONOMIALS:
            raise Undecided("a product is too long for z3")
        if is_rational(other) and other > 0 and self.square is not None:
            result.square = self.square * other**2
        return result

    def raised(self, exponent: Rational) -> Scalar:
        if max(abs(exponent.numerator), exponent.denominator) > HIGHEST_DEGREE:
            raise Undecided("a degree is too high for z3")
        base = self if exponent.denominator == 1 else self._root(exponent.denominator)
        base = base._reciprocal() if exponent < 0 else base
        half = _product([base] * (abs(exponent.numerator) // 2))
        return half * half * (base if exponent.numerator % 2 else 1)

    def _root(self, degree: int) -> Unknown:
        root, is_new = self.problem.auxiliary(f"root{degree}", self)
        if is_new:
            radicand = self if self.nonnegative else self.problem.choice(self.problem.below(self, 0), 0, self)
            root.constraint = self.problem.formula(">=", root, 0) & self.problem.formula(
                "=", _product([root] * degree), radicand
            )
            root.nonnegative = True
            root.square = self if degree == 2 and self.nonnegative else None
        return root

    def _reciprocal(self) -> Unknown:
        inverse, is_new = self.problem.auxiliary("reciprocal", self)
        if is_new:
            same = self.problem.same
            inverse.constraint = either(same(inverse * self, 1), both(same(self, 0), same(inverse, 0)))
            inverse.nonnegative = self.nonnegative
        return inverse

    def exp(self) -> Scalar:
        result, is_new = self.problem.auxiliary("exp", self)
        if is_new:
            self.problem.note_exponential(result, self, result, True)
            result.nonnegative = True
        return result

    def log(self) -> Scalar:
        result, is_new = self.problem.auxiliary("log", self)
        if is_new:
            self.problem.note_exponential(result, result, self, self.problem.below(0, self))
        return result

    def through(self, function: scalars.Special) -> Scalar:
        result, _ = self.problem.auxiliary(function.name, self)
        result.loose = True
        return result

    def floor(self) -> Scalar:
        result, is_new = self.problem.auxiliary("floor", self, whole=True)
        if is_new:
            result.args[0].constraint = self.problem.formula("<=", result, self) & self.problem.below(self, result + 1)
        return result

    def sign(self) -> int:
        raise Undecided("the sign of an unknown is needed")


def _product(factors: Iterable[Scalar]) -> Scalar:
    return reduce(lambda first, second: first * second, factors, 1)


def _is_nonnegative(number: Scalar) -> bool:
    return number.nonnegative if isinstance(number, Unknown) else is_rational(number) and number >= 0


def _literal(number: Rational) -> str:
    if bits(number) > MOST_LITERAL_BITS:
        raise Undecided("a number is too large for z3")
    text = f"{abs(number.numerator)}.0"
    text = text if number.denominator == 1 else f"(/ {text} {number.denominator}.0)"
    return f"(- {text})" if number < 0 else text


class Formulas:
    """Makes each node once."""

    def __init__(self) -> None:
        self.variables = 0
        self._count = 0
        self._terms: dict[object, Unknown] = {}
        self._formulas: dict[str, Formula] = {}
        self._exponentials: list[tuple[Unknown, Scalar, Scalar, Logical]] = []

    def next_number(self) -> int:
        self._count += 1
        if self._count > MOST_NODES:
            raise Undecided("a formula is too large for z3")
        return self._count

    def variable(self, level: int = 0, whole: bool = False) -> Unknown:
        self.variables += 1
        variable = Unknown(self, "Int" if whole else "Real", None, (), level)
        result = self.term("to_real", variable) if whole else variable
        result.whole = whole
        return result

    def auxiliary(self, kind: str, argument: Unknown, whole: bool = False) -> tuple[Unknown, bool]:
        is_new = (kind, argument.number) not in self._terms
        if is_new:
            self._terms[kind, argument.number] = self.variable(argument.level, whole)
        return self._terms[kind, argument.number], is_new

    def note_exponential(self, variable: Unknown, exponent: Scalar, power: Scalar, condition: Logical) -> None:
        """Where `condition` holds, `power` is exp(`exponent`): positive, above its tangent at 0, and increasing."""
        facts = [self.below(0, power), self.below(1 + exponent, power) | self.same(exponent, 0)]
        for other, other_exponent, other_power, other_condition in [(None, 0, 1, True), *self._exponentials[-8:]]:
            if other is None or other.level == 0:
                ordered = self.formula("=", self.below(exponent, other_exponent), self.below(power, other_power))
                tied = self.formula("=", self.same(exponent, other_exponent), self.same(power, other_power))
                facts.append(either(negation(other_condition), ordered & tied))
        variable.constraint = either(negation(condition), reduce(both, facts))
        variable.loose = True
        self._exponentials.append((variable, exponent, power, condition))

    def _applied(self, head: str, operands: Sequence[Scalar]) -> tuple[str, list[Node]]:
        operands = [self._lifted(operand) if isinstance(operand, Irrational) else operand for operand in operands]
        if not all(isinstance(operand, Node | bool) or is_rational(operand) for operand in operands):
            raise Undecided("a number cannot be given to z3")
        names = (
            part.name if isinstance(part, Node) else str(part).lower() if isinstance(part, bool) else _literal(part)
            for part in operands
        )
        return f"({head} {' '.join(names)})", [operand for operand in operands if isinstance(operand, Node)]

    def term(self, head: str, *operands: Scalar) -> Unknown:
        text, args = self._applied(head, operands)
        if text not in self._terms:
            self._terms[text] = Unknown(self, "Real", text, args)
            self._terms[text].degree = max((arg.degree for arg in args if isinstance(arg, Unknown)), default=0)
            self._terms[text].whole = all(
                part.whole if isinstance(part, Unknown) else isinstance(part, Formula | int) for part in operands
            )
        return self._terms[text]

    def formula(self, head: str, *operands: Scalar) -> Formula:
        text, args = self._applied(head, operands)
        if text not in self._formulas:
            self._formulas[text] = Formula(self, head, text, args)
        return self._formulas[text]

    def choice(self, condition: Formula, then: Scalar, otherwise: Scalar) -> Scalar:
        if then is otherwise or (is_rational(then) and then == otherwise):
            return then
        return self.term("ite", condition, then, otherwise)

    def below(self, first: Scalar, second: Scalar) -> Logical:
        return False if first is second else self.formula("<", *self._without_roots(first, second))

    def same(self, first: Scalar, second: Scalar) -> Logical:
        return True if first is second else self.formula("=", *self._without_roots(first, second))

    @staticmethod
    def _without_roots(first: Scalar, second: Scalar) -> list[Scalar]:
        """Two lengths compare as their squares do."""
        squares = [
            side.square if isinstance(side, Unknown) else side**2 if _is_nonnegative(side) else None
            for side in (first, second)
        ]
        return [first, second] if any(square is None for square in squares) else squares

    def _lifted(self, number: Irrational) -> Scalar:
        return sum(
            coefficient * _product(self._atom_power(atom, power) for atom, power in monomial)
            for monomial, coefficient in number.terms.items()
        )

    def _atom_power(self, atom: Atom, power: Rational) -> Scalar:
        if atom.kind == "base":
            return scalars.power(self.term("+", atom.argument, 0), power)
        if (atom, power) not in self._terms:
            from verify.refute.numbers.enclosure import bounds

            variable = self._terms[atom, power] = self.variable()
            low, high = bounds(Irrational({((atom, power),): 1}), 64)
            variable.constraint = self.formula("<=", low, variable) & self.formula("<=", variable, high)
            if atom.kind == "root" and power == 1:
                terms = (value * scalars.power(variable, k) for k, value in enumerate(atom.argument.coefficients))
                variable.constraint &= self.same(sum(terms), 0)
        return self._terms[atom, power]

    def for_all(self, level: int, body: Logical) -> Logical:
        """Binds every variable of this level. An auxiliary one is a function of the others, so it is bound alike."""
        if not isinstance(body, Formula) or body.level < level:
            return body
        inner, outer = _reachable(body, level)
        bound = [node for node in inner if node.text is None]
        named = [node for node in inner if node.text is not None]
        constraints = " ".join(node.constraint.name for node in bound if node.constraint is not True)
        text = "(forall ({}) {}(=> (and true {}) {}){})".format(
            " ".join(f"({node.name} {node.sort})" for node in bound),
            "".join(f"(let (({node.name} {node.text})) " for node in named),
            constraints,
            body.name,
            ")" * len(named),
        )
        formula = Formula(self, "forall", text, outer)
        formula.quantified, formula.bound, formula.body = True, bound, body
        formula.loose = any(node.loose for node in inner)
        return formula


def _reachable(root: Node, level: int) -> tuple[list[Node], list[Node]]:
    """The nodes of at least this level that `root` rests on, in the order of their making, and those just outside."""
    seen = {root.number: root}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.level >= level:
            for arg in (*node.args, node.constraint):
                if isinstance(arg, Node) and arg.number not in seen:
                    seen[arg.number] = arg
                    waiting.append(arg)
    ordered = [seen[number] for number in sorted(seen)]
    return [node for node in ordered if node.level >= level], [node for node in ordered if node.level < level]


def _opened(formula: Logical, holds: bool, freed: set[int], done: dict[tuple[int, bool], Logical]) -> Logical:
    """The formula without those quantifiers that only ask for a value, whose variables become free."""
    if not isinstance(formula, Formula) or not formula.quantified:
        return formula
    if (formula.number, holds) not in done:
        result: Logical = formula
        if formula.head == "not":
            result = negation(_opened(formula.args[0], not holds, freed, done))
        elif formula.head in ("and", "or"):
            result = (both if formula.head == "and" else either)(
                *(_opened(arg, holds, freed, done) for arg in formula.args)
            )
        elif formula.head == "forall" and not holds and freed.isdisjoint(node.number for node in formula.bound):
            freed.update(node.number for node in formula.bound)
            result = _opened(formula.body, holds, freed, done)
        done[formula.number, holds] = result
    return done[formula.number, holds]


def script(formula: Logical) -> str:
    """Declarations and assertions that are unsatisfiable only if the formula is."""
    formula = _opened(formula, True, set(), {})
    if isinstance(formula, bool):
        return f"(assert {str(formula).lower()})\n"
    nodes, _ = _reachable(formula, 0)
    if any(node.loose and node.text is not None for node in nodes):
        raise Undecided("z3 cannot reason about a transcendental function under this quantifier")
    lines = [
        f"(declare-const {node.name} {node.sort})"
        if node.text is None
        else f"(define-fun {node.name} () {node.sort} {node.text})"
        for node in nodes
    ]
    asserted = [node.constraint for node in nodes if node.constraint is not True] + [formula]
    return "\n".join([*lines, *(f"(assert {node.name})" for node in asserted), ""])
