"""What the search knows of an `abs`, a root and a reciprocal: its sign, its law, and when it goes away."""

from __future__ import annotations

from verify.kernel import rules
from verify.kernel.arithmetic import (
    ONE,
    common_factors,
    monomial_of,
    multiply,
    raised,
    scale,
    square_root,
)
from verify.kernel.formulas import at_least, equal, greater, negate
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.facts.signs import Sign, show_all, shows, sign_of, signed
from verify.prove.rewriting.simplify import Divisor, Powers
from verify.prove.terms.derived import TRUTH, Step, restate
from verify.theories.reals.lemmas import abs_sign, reciprocal_sign, root_of_product, root_sign
from verify.theories.reals.quotients import cancels


@extensions.signs("reciprocal")
def _reciprocal_sign(context: Context, atom: Term) -> Sign | None:
    sign = sign_of(context, atom.args[0])
    return sign and signed(atom, sign.direction, sign.strict, reciprocal_sign(sign.size), sign.theorem)


@extensions.signs("abs")
def _abs_sign(context: Context, atom: Term) -> Sign:
    nonzero = shows(context, negate(equal(atom.args[0])))
    return signed(atom, 1, nonzero is not None, abs_sign(atom.args[0]), nonzero or TRUTH)


@extensions.signs("sqrt")
def _root_sign(context: Context, atom: Term) -> Sign:
    if positive := shows(context, greater(atom.args[0])):
        return signed(atom, 1, True, root_sign(atom.args[0]), positive)
    return signed(atom, 1, False, rules.root_law(atom.args[0]))


@extensions.lemmas("reciprocal")
def _reciprocal_laws(context: Context, atom: Term) -> list[Theorem]:
    [inner] = atom.args
    law, nonzero = rules.reciprocal_law(inner), shows(context, negate(equal(inner)))
    return [restate(equal(multiply(inner, atom), ONE), law, nonzero), nonzero] if nonzero else [law]


@extensions.lemmas("abs", "sqrt")
def _defining_law(context: Context, atom: Term) -> list[Theorem]:
    return [(rules.abs_law if atom.op == "abs" else rules.root_law)(atom.args[0])]


@extensions.rewrites("abs")
def _absolute(context: Context, atom: Term) -> Step | None:
    sign = sign_of(context, atom.args[0])
    return (sign.size, restate(equal(atom, sign.size), rules.abs_law(sign.size), sign.weak)) if sign else None


@extensions.divisors("reciprocal")
def _cancelled(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    law = cancels(context, atom.args[0]) if atom.args[0] in powers else None
    return (multiply(atom, atom.args[0]), ONE, law) if law else None


@extensions.divisors("sqrt")
def _squared_root(context: Context, atom: Term, powers: Powers) -> Divisor | None:
    [inner], square = atom.args, multiply(atom, atom)
    allowed = shows(context, at_least(inner)) if powers[atom] >= 2 else None
    return (square, inner, restate(equal(square, inner), rules.root_law(inner), allowed)) if allowed else None


@extensions.splits(40)
def _signs_under_abs(context: Context, parts: list[Term]) -> list[Term]:
    return [at_least(part.args[0]) for part in parts if part.op == "abs"]


@extensions.rewrites("sqrt")
def split_root(context: Context, atom: Term) -> Step | None:
    """Takes a factor that is not negative out of a root."""
    size, shared, rest = common_factors(atom.args[0])
    for factor, exponent in shared.items() if rest is not ONE or len(shared) > 1 else ():
        part, other = raised(factor, exponent), multiply(scale(rest, size), monomial_of(shared | {factor: 0}))
        if signs := show_all(context, [at_least(part), at_least(other)]):
            value = multiply(square_root(part), square_root(other))
            return value, restate(equal(atom, value), root_of_product(part, other), *signs)
    return None
