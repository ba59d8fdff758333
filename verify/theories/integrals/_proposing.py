"""Asks sympy for an antiderivative. It sees numbered symbols, and the kernel checks what it answers."""

from __future__ import annotations

import sys
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import count
from typing import Any

import sympy
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint

from verify.fuel import STEPS_A_SECOND
from verify.kernel import arithmetic
from verify.kernel.arithmetic import ONE, add, constant, factors, multiply, reciprocal, scale, square_root, summands
from verify.kernel.binders import built
from verify.kernel.formulas import greater
from verify.kernel.terms import Term
from verify.theories.integrals.working import Work
from verify.theories.limits.terms import by_moving_part

RATIONAL_PRICE, PRICE = STEPS_A_SECOND // 20, STEPS_A_SECOND // 5
MOST_CALLS = 3_000_000  # of Python functions: a watchdog, far above what an answer takes

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "reciprocal": lambda a: 1 / a,
    "sqrt": sympy.sqrt,
    "power": sympy.Pow,
    "pi": lambda: sympy.pi,
    "log": sympy.log,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "arctan": sympy.atan,
    "sinh": lambda a: (sympy.exp(a) - sympy.exp(-a)) / 2,
    "cosh": lambda a: (sympy.exp(a) + sympy.exp(-a)) / 2,
    "tanh": lambda a: 1 - 2 / (sympy.exp(2 * a) + 1),
    "sigmoid": lambda a: 1 / (1 + sympy.exp(-a)),
}
_NAMES = {sympy.sin: "sin", sympy.cos: "cos", sympy.tan: "tan", sympy.atan: "arctan"}


class _NoTerm(Exception):
    """One side has no word for it."""


class _Stopped(BaseException):
    """sympy would catch an Exception."""


class _Translation:
    def __init__(self, inside: Work, point: Term) -> None:
        self.inside, self.point = inside, point
        self.symbols: dict[Term, Any] = {}

    def symbol(self, atom: Term) -> Any:
        if atom not in self.symbols:
            sign = {"positive" if self.inside.plainly(greater(atom)) else "real": True}
            self.symbols[atom] = sympy.Symbol(f"s{len(self.symbols)}", **sign)
        return self.symbols[atom]

    def there(self, number: Term) -> Any:
        def of_factor(atom: Term, times: Any) -> Any:
            if atom.op != "exp":
                is_known = atom.op in _FUNCTIONS and (
                    self.point in atom.free or atom.op in ("reciprocal", "sqrt", "pi")
                )
                if not is_known and self.point in atom.free and atom is not self.point:
                    raise _NoTerm
                return (_FUNCTIONS[atom.op](*map(self.there, atom.args)) if is_known else self.symbol(atom)) ** times
            [(moving, fixed)] = by_moving_part(atom.args[0], self.point).items()
            if moving.op == "log":
                return self.there(moving.args[0]) ** (self.there(fixed) * times)
            return sympy.exp(self.there(atom.args[0]) * times) if moving is not ONE else self.symbol(atom) ** times

        return sympy.Add(
            *[
                sympy.Mul(
                    sympy.Rational(weight), *[of_factor(atom, sympy.Rational(e)) for atom, e in factors(monomial)]
                )
                for monomial, weight in summands(number)
            ]
        )

    def back(self, found: Any) -> Term:
        if found.is_Rational:
            return constant(Fraction(found.p, found.q))
        if found.is_Symbol:
            return next(atom for atom, symbol in self.symbols.items() if symbol == found)
        if found in (sympy.pi, sympy.E):
            return built("pi", ()) if found == sympy.pi else arithmetic.exp(ONE)
        if found.func is sympy.Piecewise:  # the case that holds for most values
            return self.back(next(value for value, case in found.args if not isinstance(case, sympy.Eq)))
        if found.func in (sympy.asinh, sympy.acosh, sympy.atanh, sympy.acoth):
            return self.back(found.rewrite(sympy.log))
        if found.func in (sympy.asin, sympy.acos, sympy.sec, sympy.csc, sympy.cot):
            return self.back(found.rewrite(sympy.atan if found.func in (sympy.asin, sympy.acos) else sympy.sin))
        if found.is_Pow:
            return self._power(self.back(found.base), found.exp)
        parts = [self.back(each) for each in found.args]
        if found.is_Add or found.is_Mul:
            return add(*parts) if found.is_Add else multiply(*parts)
        if found.func is sympy.log:
            return arithmetic.log(self._size(parts[0]))
        if found.func is sympy.exp:
            return arithmetic.exp(parts[0])
        if found.func not in _NAMES:
            raise _NoTerm
        return built(_NAMES[found.func], parts)

    def _power(self, base: Term, exponent: Any) -> Term:
        if exponent.is_Rational and exponent.q <= 2:
            whole = arithmetic.power(base, constant(abs(exponent.p) // exponent.q)) if exponent > 0 else None
            whole = whole or arithmetic.power(reciprocal(base), constant(abs(exponent.p) // exponent.q))
            root = ONE if exponent.q == 1 else square_root(base)
            return multiply(whole, root if exponent > 0 else reciprocal(root))
        times = self.back(exponent)
        return (
            arithmetic.power(base, times)
            if times.sort == "int"
            else arithmetic.exp(multiply(times, arithmetic.log(base)))
        )

    def _size(self, number: Term) -> Term:
        """sympy takes logarithms of negative numbers."""
        sides = (scale(number, 1), scale(number, -1))
        for shows in (self.inside.plainly, self.inside.show):
            if side := next((each for each in sides if shows(greater(each))), None):
                return side
        return arithmetic.absolute(number)


@lru_cache(maxsize=256)
def _answer(method: Callable[..., Any], body: Any, x: Any) -> Any:
    calls, before = count(), sys.gettrace()

    def on_a_call(*_: object) -> None:
        if next(calls) > MOST_CALLS:
            raise _Stopped

    sys.settrace(on_a_call)
    try:
        found = method(body, x)
    except Exception:  # sympy fails in many ways, and each means no answer
        return None
    finally:
        sys.settrace(before)
    return None if found.has(sympy.Integral, sympy.I, sympy.RootSum) else found


def _in_an_exponential(body: Any, x: Any) -> tuple[Any, Any, Any] | None:
    """As a rational function of u = exp(rate*x), with u and the rate."""
    rates = [sympy.cancel(each.args[0] / x) for each in sympy.ordered(body.atoms(sympy.exp)) if each.has(x)]
    if not rates or any(rate.has(x) or not (rate / rates[0]).is_Rational for rate in rates):
        return None
    u, rate = sympy.Symbol("u", positive=True), rates[0] * reduce(sympy.gcd, [each / rates[0] for each in rates])
    rate = -rate if rate.could_extract_minus_sign() else rate
    new = body.xreplace({sympy.exp(each * x): u ** (each / rate) for each in rates}) / (rate * u)
    return (new, u, rate) if not new.has(x) and new.is_rational_function(u) else None


def _asked(work: Work, body: Any, x: Any) -> Any:
    found = None
    if body.is_rational_function(x):
        work.search.spend(RATIONAL_PRICE)
        found = _answer(ratint, body, x)
    elif moved := _in_an_exponential(body, x):
        new, u, rate = moved
        found = _asked(work, new, u)
        return found and found.xreplace({u: sympy.exp(rate * x)})
    if found is None:
        work.search.spend(PRICE)
        found = _answer(manualintegrate, body, x)
    return found


def antiderivative(inside: Work, body: Term, point: Term) -> Term | None:
    words = _Translation(inside, point)
    try:
        found = _asked(inside, words.there(body), words.symbol(point))
        return None if found is None else words.back(found)
    except _Stopped:
        inside.search.fuel.was_stopped = True
    except _NoTerm:
        pass
    return None
