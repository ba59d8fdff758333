"""The question that z3 is asked: can these statements hold together?

Every atom becomes a constant. The query adds only what the normal form knows: the square of a norm, and that powers of
one `exp` are powers of one positive number. So it says less than the statements, and `unsat` carries over to them.
It has no division, power or function, and none of the author's text.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import lcm
from typing import Any, Literal

from verify.kernel.arithmetic import ONE, exp, factors, summands, value_of
from verify.kernel.terms import Rational, Rejected, Term

MOST_DEGREE = 40  # z3 ignores its limits on high powers; past this a power is an unrelated constant
TACTICS = ("smt", "qfnra-nlsat", "nlqsat")  # decision procedures; some of z3's other tactics only approximate

_RELATIONS = {"ge": ">=", "gt": ">", "eq": "="}

# "linear": a monomial is a constant too, and integers stay integers. "integer": products and integers.
# "real": products, with integers read as reals. "quantified": as "real", with quantifiers over real numbers.
Encoding = Literal["linear", "integer", "real", "quantified"]


@dataclass(frozen=True)
class SolverCall:
    """How z3 is run. `steps` is its own count of work, which does not depend on the machine's load."""

    encoding: Encoding
    steps: int
    tactic: str = "smt"
    seed: int = 0


class _Escapes(Exception):
    """An atom depends on a variable that the query quantifies."""


def _numeral(number: Rational) -> str:
    size = f"{abs(number)}.0" if number.denominator == 1 else f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return f"(- {size})" if number < 0 else size


def _join(operator: str, parts: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


class Query:
    def __init__(self, encoding: Encoding) -> None:
        self.encoding = encoding
        self.constants: dict[tuple[tuple[Term, Rational], ...], tuple[str, str]] = {}  # product of atoms: name, sort
        self._quantified: dict[Term, str] = {}
        self._squares: list[str] = []

    def script(self, statements: Sequence[Term]) -> str:
        assertions = [f"(assert {self.statement(each)})" for each in statements]
        return "\n".join([*self.declarations(), *assertions])

    def declarations(self) -> list[str]:
        lines = [f"(declare-const {name} {sort})" for name, sort in self.constants.values()] + self._squares
        powers: dict[Term, dict[Rational, str]] = {}
        for product, (name, _) in self.constants.items():
            if all(atom.op == "exp" for atom, _ in product):
                lines.append(f"(assert (> {name} 0.0))")
                if self.encoding != "linear":
                    powers.setdefault(product[0][0], {})[product[0][1]] = name
        for atom, names in powers.items():
            if (number := value_of(exp(atom.args[0]))) is not None:  # the normal form has made a number of it
                names[1] = _numeral(number)
        for serial, names in enumerate(each for each in powers.values() if len(each) > 1):
            unit, parts = f"u{serial}", lcm(*[exponent.denominator for exponent in names])
            lines += [f"(declare-const {unit} Real)", f"(assert (> {unit} 0.0))"]  # exp(argument/parts)
            for exponent, name in names.items():
                if abs(times := int(exponent * parts)) <= MOST_DEGREE:
                    units = _join("*", [unit] * abs(times), "1.0")
                    lines.append(
                        f"(assert (= {name} {units}))" if times > 0 else f"(assert (= (* {name} {units}) 1.0))"
                    )
        return lines

    def statement(self, term: Term) -> str:
        if term.op in _RELATIONS:
            return f"({_RELATIONS[term.op]} {self.number(term.args[0])} 0.0)"
        if term.op in ("and", "or"):
            return _join(term.op, [self.statement(part) for part in term.args], str(term.op == "and").lower())
        if term.op in ("not", "implies"):
            return f"({'not' if term.op == 'not' else '=>'} {' '.join(map(self.statement, term.args))})"
        if term.op == "forall" and self.encoding == "quantified" and term.bound[0].sort == "real":
            outer, name = self._quantified, f"q{term.height}"
            self._quantified = outer | {term.bound[0]: name}
            try:
                return f"(forall (({name} Real)) {self.statement(term.args[0])})"
            except _Escapes:
                pass
            finally:
                self._quantified = outer
        return self._constant([(term, 1)])

    def number(self, term: Term) -> str:
        return _join("+", [self._monomial(monomial, weight) for monomial, weight in summands(term)], "0.0")

    def _monomial(self, monomial: Term, weight: Rational) -> str:
        powers = [(atom, exponent) for atom, exponent in factors(monomial) if atom.op != "indicator"]
        parts = [_numeral(weight)] if weight != 1 or monomial is ONE else []
        if self.encoding == "linear":
            parts += [self._constant(powers)] if powers else []
        else:
            for atom, exponent in powers:
                opaque = atom.op == "exp" or exponent > MOST_DEGREE
                parts += (
                    [self._constant([(atom, exponent)])] if opaque else [self._constant([(atom, 1)])] * int(exponent)
                )
        text = _join("*", parts, "1.0")
        for atom, _ in factors(monomial):
            if atom.op == "indicator":
                text = f"(ite {self.statement(atom.args[0])} {text} 0.0)"
        return text

    def _constant(self, powers: Sequence[tuple[Term, Rational]]) -> str:
        if self._quantified and any(not atom.free.isdisjoint(self._quantified) for atom, _ in powers):
            [(atom, exponent)] = powers
            if atom in self._quantified and exponent == 1:
                return self._quantified[atom]
            raise _Escapes
        sorts = {atom.sort for atom, _ in powers}
        whole = sorts == {"int"} and self.encoding in ("linear", "integer")
        sort = "Bool" if sorts == {"bool"} else "Int" if whole else "Real"
        is_new = tuple(powers) not in self.constants
        name, _ = self.constants.setdefault(tuple(powers), (f"c{len(self.constants)}", sort))
        text = f"(to_real {name})" if whole else name
        atom, exponent = powers[0]
        if (
            is_new
            and self.encoding != "linear"
            and exponent == 1
            and atom.square is not None
            and atom.op in ("norm", "sqrt")
        ):
            self._squares.append(f"(assert (= (* {text} {text}) {self.number(atom.square)}))")
        return text


def solver_for(script: str, budget: SolverCall, context: Any = None) -> Any:
    """A fresh z3 solver that holds the script."""
    import z3

    if budget.tactic not in TACTICS:
        raise Rejected(f"the tactic {budget.tactic} is not trusted")
    solver = z3.SimpleSolver(context) if budget.tactic == "smt" else z3.Tactic(budget.tactic, context).solver()
    solver.set(rlimit=max(budget.steps, 1), ctrl_c=False)
    if budget.tactic == "smt":
        solver.set("arith.nl.optimize_bounds", False)  # it makes huge fractions, on which z3 counts no work
    if budget.seed:
        solver.set(
            **({"random_seed": budget.seed} if budget.tactic == "smt" else {"seed": budget.seed, "shuffle_vars": True})
        )
    solver.from_string(script)
    return solver


def unsatisfiable(script: str, budget: SolverCall, context: Any = None) -> bool:
    import z3

    try:
        return bool(solver_for(script, budget, context).check() == z3.unsat)
    except z3.Z3Exception:  # out of memory, or a tactic that does not apply
        return False
