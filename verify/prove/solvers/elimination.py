"""Linear arithmetic without z3, for the many small questions on which a call to it would be most of the cost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from verify.kernel.arithmetic import ONE, factors, summands
from verify.kernel.formulas import conjuncts, disjuncts
from verify.kernel.terms import Rational, Term
from verify.prove.terms.parts import COMPARISONS, atoms
from verify.prove.terms.polynomials import unswitched

MOST_ROWS = 60  # beyond these z3 is faster

Push = tuple[Term, int]  # a monomial or a statement, and the way to move it: up or true, down or false


@lru_cache(maxsize=1 << 15)
def _needs(statement: Term) -> frozenset[Push]:
    """The moves against which the statement may push back."""
    for parts in (conjuncts(statement), disjuncts(statement)):
        if len(parts) != 1:
            return frozenset().union(*map(_needs, parts))
    inner = statement.args[0] if statement.op == "not" else statement
    if inner.op not in COMPARISONS:
        return frozenset([(inner, 1 if statement.op == "not" else -1)])
    found: set[Push] = set()
    for monomial, weight in summands(inner.args[0]):
        if monomial is ONE:
            continue
        if not _is_free(monomial):
            switches = [atom.args[0] for atom, _ in factors(monomial) if atom.op == "indicator"]
            held = [monomial, *[each for each, _ in frozenset().union(*map(_needs, switches))], *atoms(monomial)]
            found |= {(each, way) for each in (*held, unswitched(monomial)) for way in (1, -1)}
        elif statement.op != "not":
            found |= {(monomial, way) for way in (1, -1) if inner.op == "eq" or way * weight < 0}
    return frozenset(found)


@lru_cache(maxsize=1 << 15)
def _is_free(monomial: Term) -> bool:
    """Whether a linear query knows nothing of the monomial by itself."""
    kinds = {atom.op for atom, _ in factors(monomial)}
    return monomial is not ONE and "indicator" not in kinds and kinds != {"exp"}


@lru_cache(maxsize=1 << 15)
def _cures(statement: Term) -> frozenset[Push]:
    """The moves that alone make the statement true, if they go far enough."""
    if len(parts := disjuncts(statement)) != 1:
        return frozenset().union(*map(_cures, parts))
    if len(parts := conjuncts(statement)) != 1:
        return frozenset.intersection(*map(_cures, parts)) if parts else frozenset()
    inner = statement.args[0] if statement.op == "not" else statement
    if inner.op not in COMPARISONS:
        return frozenset([(inner, -1 if statement.op == "not" else 1)])
    ways = () if statement.op == "eq" else (1, -1)
    free = [(monomial, weight) for monomial, weight in summands(inner.args[0]) if _is_free(monomial)]
    return frozenset((m, way) for m, weight in free for way in ways if statement.op == "not" or way * weight > 0)


@lru_cache(maxsize=1 << 15)
def _cured_either_way(statement: Term) -> list[Term]:
    return [term for term, way in _cures(statement) if (term, -way) in _cures(statement)]


@lru_cache(maxsize=1 << 12)
def binding(*statements: Term) -> list[int]:
    """The places of the statements that may take part in a clash. The others hold once something moves far enough."""
    kept = list(range(len(statements)))
    resisted = Counter(chain.from_iterable(map(_needs, statements)))
    unequal = {term for each in statements for term in _cured_either_way(each)}

    def is_loose(statement: Term) -> bool:
        own = _needs(statement)
        for push in _cures(statement):
            if resisted.get(push, 0) == (push in own):
                return True
        return statement.op == "eq" and any(
            resisted[m, 1] + resisted[m, -1] == 2 and _is_free(m) and m.sort == "real" and m not in unequal
            for m, _ in summands(statement.args[0])
        )

    while True:
        left = []
        for place in kept:
            if is_loose(statements[place]):
                for push in _needs(statements[place]):
                    resisted[push] -= 1
            else:
                left.append(place)
        if len(left) == len(kept):
            return kept
        kept = left


def is_plain(statement: Term) -> bool:
    """Whether `weights` sees all that a linear query would."""
    return statement.op in COMPARISONS and all(m is ONE or _is_free(m) for m, _ in summands(statement.args[0]))


@dataclass
class _Row:
    op: str
    terms: dict[Term, Rational]
    origins: dict[int, Rational]

    def plus(self, other: _Row, times: Rational) -> _Row:
        terms = {m: c for m in self.terms | other.terms if (c := self.terms.get(m, 0) + times * other.terms.get(m, 0))}
        origins = {p: self.origins.get(p, 0) + times * other.origins.get(p, 0) for p in self.origins | other.origins}
        return _Row(max(self.op, other.op, key=("eq", "ge", "gt").index), terms, origins)

    def is_false(self) -> bool:
        number = self.terms.get(ONE, 0)
        return self.terms.keys() <= {ONE} and {"eq": number != 0, "ge": number < 0, "gt": number <= 0}[self.op]


class TooMany(Exception):
    """The rows have multiplied past the point where z3 is faster."""


def weights(comparisons: Sequence[Term], most_rows: int = MOST_ROWS) -> dict[int, Rational] | None:
    """By Fourier-Motzkin elimination: weights by which the comparisons add up to a false one, if there are any."""
    rows = [_Row(each.op, dict(summands(each.args[0])), {place: 1}) for place, each in enumerate(comparisons)]
    while True:
        if false := next(filter(_Row.is_false, rows), None):
            return {place: weight for place, weight in false.origins.items() if weight}
        rows = [row for row in rows if row.terms.keys() - {ONE}]
        if not rows:
            return None
        if len(rows) > most_rows:
            raise TooMany
        rows = _without_one_unknown(rows)


def _without_one_unknown(rows: list[_Row]) -> list[_Row]:
    def cancelled(row: _Row, other: _Row) -> _Row:
        times = Fraction(-row.terms[unknown], other.terms[unknown])
        return row.plus(other, times.numerator if times.denominator == 1 else times)

    if equation := next((row for row in rows if row.op == "eq"), None):
        unknown = next(each for each in equation.terms if each is not ONE)
        return [cancelled(row, equation) if unknown in row.terms else row for row in rows if row is not equation]
    signs = Counter((each, weight > 0) for row in rows for each, weight in row.terms.items() if each is not ONE)
    unknown = min(signs, key=lambda key: signs[key] * signs[key[0], not key[1]])[0]
    above, below = [[row for row in rows if way * row.terms.get(unknown, 0) > 0] for way in (1, -1)]
    return [row for row in rows if unknown not in row.terms] + [cancelled(a, b) for a in above for b in below]
