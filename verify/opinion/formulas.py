"""Statements at fixed sizes, and what is known of them in one case."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from verify.opinion.algebra import ABS, Poly
from verify.opinion.signs import ANY, ZERO, Contradiction, Signs, SignTable


@dataclass(frozen=True)
class Sign:
    poly: Poly
    allowed: Signs


@dataclass(frozen=True)
class Opaque:
    """A statement that is not looked into. Equal keys mean the same statement."""

    key: Hashable
    holds: bool = True


@dataclass(frozen=True)
class Joined:
    every: bool  # `and`, or else `or`
    parts: tuple[Formula, ...]


Formula = Sign | Opaque | Joined
TRUE, FALSE = Joined(True, ()), Joined(False, ())


class Split(Exception):
    """Going on takes the sign of this number."""

    def __init__(self, poly: Poly) -> None:
        self.poly = poly


def negation(formula: Formula) -> Formula:
    if isinstance(formula, Sign):
        return Sign(formula.poly, ANY - formula.allowed)
    if isinstance(formula, Opaque):
        return Opaque(formula.key, not formula.holds)
    return Joined(not formula.every, tuple(map(negation, formula.parts)))


def leaves(formula: Formula) -> Iterator[Sign | Opaque]:
    if isinstance(formula, Joined):
        for part in formula.parts:
            yield from leaves(part)
    else:
        yield formula


class Knowledge:
    def __init__(self, signs: SignTable) -> None:
        self.signs = signs
        self.comparisons: list[Sign] = []
        self._opaque: dict[Hashable, bool] = {}
        self._open: list[Joined] = []  # each `or` of which two parts may still hold

    def truth(self, formula: Formula) -> bool | None:
        if isinstance(formula, Sign):
            signs = self.signs.of(formula.poly)
            return (
                None if not signs else True if signs <= formula.allowed else None if signs & formula.allowed else False
            )
        if isinstance(formula, Opaque):
            return self._opaque[formula.key] == formula.holds if formula.key in self._opaque else None
        answer: bool | None = formula.every
        for part in formula.parts:
            if (truth := self.truth(part)) is None:
                answer = None
            elif truth != formula.every:
                return truth
        return True if answer is None and formula in self._open else answer

    def assume(self, formula: Formula) -> None:
        if isinstance(formula, Sign):
            self.signs.learn(formula.poly, formula.allowed)
            self.comparisons += [formula] if formula.poly else []
        elif isinstance(formula, Opaque):
            if self._opaque.setdefault(formula.key, formula.holds) != formula.holds:
                raise Contradiction
        elif formula.every:
            for part in formula.parts:
                self.assume(part)
        else:
            possible = [part for part in formula.parts if self.truth(part) is not False]
            if not possible:
                raise Contradiction
            if len(possible) == 1:
                self.assume(possible[0])
            else:
                self._open.append(formula)

    def settle(self) -> None:
        """Goes over each open `or` again, in the light of the facts that came after it."""
        while True:
            waiting, self._open = self._open, []
            before = len(self.comparisons), len(self._opaque)
            for formula in waiting:
                self.assume(formula)
            if before == (len(self.comparisons), len(self._opaque)):
                return

    def forks(self) -> list[Poly]:
        """The numbers whose signs would settle an open `or`."""
        return [leaf.poly for formula in self._open for leaf in leaves(formula) if isinstance(leaf, Sign)]

    def equations(self) -> list[Poly]:
        """Numbers that are zero. `t = 1 or t = -1` gives (t - 1)(t + 1)."""
        algebra = self.signs.algebra
        found = [each.poly for each in self.comparisons if each.allowed == ZERO or self.signs.of(each.poly) == ZERO]
        for formula in self._open:
            zeros = [part.poly for part in formula.parts if isinstance(part, Sign) and part.allowed == ZERO]
            atoms = (algebra.atoms[number] for number in algebra.within(*zeros[1:]))
            # A later part need be defined only where the earlier ones fail.
            if len(zeros) == len(formula.parts) and all(not atom.args or atom.head == ABS for atom in atoms):
                found.append(algebra.product(zeros))
        return list(dict.fromkeys(found))
