"""The normal form of numbers: a polynomial over atoms. Each rewrite here holds for all values, with no condition."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, gcd, isqrt, lcm

from verify.kernel.terms import Rational, Rejected, Term, TooLarge, expect, node, order

MOST_PRODUCTS = 200_000  # of monomials, in one multiplication
MOST_POWER_TERMS = 3_000  # a power that would expand to more stays an atom
MOST_BITS = 20_000  # in a coefficient
_SHORT = 2**64

ZERO = node("add", "int")
ONE = node("times", "int")


def summands(term: Term) -> Iterable[tuple[Term, Rational]]:
    """The monomials of a number, with their coefficients."""
    return zip(term.args, term.numbers, strict=True) if term.op == "add" else ((term, 1),)


def factors(monomial: Term) -> Iterable[tuple[Term, Rational]]:
    """The atoms of a monomial, with their exponents. Only an "exp" has a negative or fractional one."""
    return zip(monomial.args, monomial.numbers, strict=True) if monomial.op == "times" else ((monomial, 1),)


def _gather(op: str, weights: Mapping[Term, Rational]) -> Term:
    parts, numbers, whole = [], [], True
    for part in sorted(weights, key=order) if len(weights) > 1 else weights:
        number = weights[part]
        if type(number) is not int and number.denominator == 1:
            number = number.numerator
        if type(number) is not int or number:
            if (type(number) is not int or not -_SHORT < number < _SHORT) and _too_long(number):
                raise TooLarge("a number has too many digits")
            parts.append(part)
            numbers.append(number)
            whole = whole and type(number) is int and part.sort == "int"
    if len(parts) == 1 and type(numbers[0]) is int and numbers[0] == 1:
        return parts[0]
    return node(op, "int" if whole else "real", tuple(parts), tuple(numbers))


def combine(weighted: Iterable[tuple[Term, Rational]]) -> Term:
    """The sum of the terms, each times its weight."""
    total: dict[Term, Rational] = {}
    for term, weight in weighted:
        if term.sort not in ("real", "int"):
            raise Rejected(f"expected real, not {term.sort}")
        if term.op != "add":
            total[term] = total[term] + weight if term in total else weight
            continue
        for monomial, coefficient in summands(term):
            product = coefficient if type(weight) is int and weight == 1 else coefficient * weight
            total[monomial] = total[monomial] + product if monomial in total else product
    return _gather("add", total)


def _too_long(number: Rational, times: int = 1) -> bool:
    return (max(abs(number.numerator), number.denominator).bit_length() - 1) * times > MOST_BITS


@lru_cache(maxsize=1 << 14)
def constant(number: Rational) -> Term:
    return scale(ONE, number)


def value_of(term: Term) -> Rational | None:
    """The number that a constant term is."""
    if term.op == "add" and term.args in ((), (ONE,)):
        return sum(term.numbers)
    return 1 if term is ONE else None


@lru_cache(maxsize=1 << 16)
def scale(term: Term, weight: Rational) -> Term:
    return combine([(term, weight)])


def add(*terms: Term) -> Term:
    return combine([(term, 1) for term in terms])


@lru_cache(maxsize=1 << 16)
def subtract(left: Term, right: Term) -> Term:
    return combine([(left, 1), (right, -1)])


def multiply(*terms: Term) -> Term:
    return reduce(_multiply_two, terms, ONE)


@lru_cache(maxsize=1 << 16)
def _multiply_two(left: Term, right: Term) -> Term:
    expect("real", right)
    if left is ONE:
        return right
    if left.op == right.op == "add" and len(left.args) * len(right.args) > MOST_PRODUCTS:
        raise TooLarge("a product expands to too many terms")
    if left.op != "add" and right.op != "add":
        return _multiply_monomials(left, right)
    return combine([(_multiply_monomials(a, b), c * d) for a, c in summands(left) for b, d in summands(right)])


@lru_cache(maxsize=1 << 16)
def _multiply_monomials(left: Term, right: Term) -> Term:
    powers = dict(factors(left))
    for atom, exponent in factors(right):
        powers[atom] = powers.get(atom, 0) + exponent
    return monomial_of(powers)


def monomial_of(powers: Mapping[Term, Rational]) -> Term:
    """The product of atoms, each to its exponent. Rewriting a square may make it a polynomial."""
    kept: dict[Term, Rational] = {}
    rewritten = []
    for atom, exponent in powers.items():
        inner = atom.args[0] if atom.args else atom
        if atom.op != "exp" and (exponent < 0 or exponent.denominator != 1):
            raise Rejected("only an exp takes a negative or fractional exponent")
        if atom.op == "indicator":
            exponent = min(exponent, 1)
        elif atom.square is not None and exponent >= 2:
            pairs, exponent = divmod(exponent, 2)
            rewritten.append(raised(atom.square, pairs))
        elif atom.op == "exp" and inner.op == "log" and exponent // 1 and (value_of(inner.args[0]) or 0) > 0:
            whole, exponent = divmod(exponent, 1)
            rewritten.append(raised(inner.args[0], whole))
        kept[atom] = exponent
    return multiply(_gather("times", kept), *rewritten) if rewritten else _gather("times", kept)


def raised(base: Term, exponent: Rational) -> Term:
    """A power with a constant exponent, which is an integer unless the base is an "exp"."""
    if exponent == 1 or base.op == "exp":
        return base if exponent == 1 else monomial_of({base: exponent})
    return power(base, constant(exponent))


def power(base: Term, exponent: Term) -> Term:
    """A power with an integer exponent. 0^0 is 1, and a negative exponent takes the reciprocal."""
    expect("real", base)
    expect("int", exponent)
    known = value_of(exponent)
    if known is None:
        if (value_of(base) or 0) > 0:
            return exp(multiply(exponent, log(base)))
        return node("power", "real", (base, exponent))
    times = int(known)
    if times <= 0 or base is ZERO:
        return ONE if times == 0 else ZERO if base is ZERO else power(reciprocal(base), constant(-times))
    parts = list(summands(base))
    if len(parts) == 1 and not _too_long(parts[0][1], times):
        return scale(monomial_of({a: e * times for a, e in factors(parts[0][0])}), parts[0][1] ** times)
    if times <= 2 or (times <= 200 and len(parts) > 1 and comb(len(parts) + times - 1, times) <= MOST_POWER_TERMS):
        return multiply(*[base] * times)
    return node("power", base.sort, (base, exponent))


@lru_cache(maxsize=1 << 16)
def content(term: Term) -> tuple[Fraction, Term]:
    """A term other than 0, as a positive number times a polynomial with coprime integer coefficients."""
    expect("real", term)
    numbers = [number for _, number in summands(term)]
    size = Fraction(gcd(*[n.numerator for n in numbers]), lcm(*[n.denominator for n in numbers]))
    return size, term if size == 1 else combine([(term, 1 / size)])


def signed_content(term: Term) -> tuple[Fraction, Term]:
    """As `content`, with the sign that makes the polynomial's first coefficient positive."""
    size, rest = content(term)
    return (-size, scale(rest, -1)) if rest.op == "add" and rest.numbers[0] < 0 else (size, rest)


def common_factors(term: Term, keep: frozenset[Term] = frozenset()) -> tuple[Fraction, dict[Term, Rational], Term]:
    """A term other than 0, as a number times powers of atoms times the rest. Atoms with a variable of `keep` stay."""
    expect("real", term)
    parts = [(dict(factors(monomial)), number) for monomial, number in summands(term)]
    atoms = {atom: None for powers, _ in parts for atom in powers if not atom.free & keep}
    shared = {atom: least for atom in atoms if (least := min(powers.get(atom, 0) for powers, _ in parts))}
    rest = combine(
        (monomial_of({atom: powers.get(atom, 0) - shared.get(atom, 0) for atom in powers | shared}), number)
        for powers, number in parts
    )
    size, rest = signed_content(rest)
    return size, shared, rest


@lru_cache(maxsize=1 << 14)
def reciprocal(term: Term) -> Term:
    def of_atom(atom: Term) -> Term:
        if atom is ONE or atom.op in ("indicator", "reciprocal"):
            return atom.args[0] if atom.op == "reciprocal" else atom
        inverse = node("reciprocal", "real", (atom,))
        if atom.square is not None and inverse.square is None:
            inverse.square = reciprocal(atom.square)
        return inverse

    if term is ZERO:
        return ZERO
    size, shared, rest = common_factors(term)
    parts = [raised(atom, -e) if atom.op == "exp" else raised(of_atom(atom), e) for atom, e in shared.items()]
    return scale(multiply(of_atom(rest), *parts), 1 / size)


@lru_cache(maxsize=1 << 14)
def absolute(term: Term) -> Term:
    def of_atom(atom: Term) -> Term:
        if atom is ONE or atom.op in ("indicator", "abs", "norm", "sqrt", "exp"):
            return atom
        if atom.op == "reciprocal":
            return reciprocal(absolute(atom.args[0]))
        size = node("abs", atom.sort, (atom,))
        if size.square is None and len(atom.args) <= 20:  # a longer square is rarely worth its cost
            size.square = multiply(atom, atom)
        return size

    if term is ZERO:
        return ZERO
    size, shared, rest = common_factors(term)
    return scale(multiply(of_atom(rest), *[raised(of_atom(atom), e) for atom, e in shared.items()]), abs(size))


def _small_factors(number: int) -> Counter[int]:
    """Divisors whose product is the number, with their multiplicities. The last may not be prime."""
    found: Counter[int] = Counter()
    for divisor in range(2, min(isqrt(number), 1000) + 1):
        while number % divisor == 0:
            number //= divisor
            found[divisor] += 1
    return found + Counter([number] if number > 1 else [])


def square_root(term: Term) -> Term:
    if term is ZERO:
        return ZERO
    size, rest = content(term)
    parts = [] if rest is ONE else [node("sqrt", "real", (rest,))]
    for divisor, times in _small_factors(size.numerator * size.denominator).items():
        root = constant(isqrt(divisor))
        if isqrt(divisor) ** 2 != divisor:
            root = node("sqrt", "real", (constant(divisor),))
            root.square = constant(divisor)
        parts.append(raised(root, times))
    return scale(multiply(*parts), Fraction(1, size.denominator))


def exp(term: Term) -> Term:
    expect("real", term)
    return monomial_of({node("exp", "real", (monomial,)): number for monomial, number in summands(term)})


def log(term: Term) -> Term:
    expect("real", term)
    parts = list(summands(term))
    if len(parts) != 1 or parts[0][1] < 0 or any(atom.op != "exp" for atom, _ in factors(parts[0][0])):
        return node("log", "real", (term,))
    monomial, number = parts[0]
    divisors = _small_factors(number.numerator)
    divisors.subtract(_small_factors(number.denominator))
    logs = [(node("log", "real", (constant(divisor),)), times) for divisor, times in divisors.items()]
    return combine([*logs, *[(atom.args[0], exponent) for atom, exponent in factors(monomial)]])
