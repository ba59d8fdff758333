"""Which sources each random variable reads, chosen so that the assumptions of independence hold by construction."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.records import record
from verify.language.tree.expressions import Symbol
from verify.refute.evaluation.outcomes import Axis, Die, Lookup, Members, Rule
from verify.refute.searching.dependence import Atom, Dependence

MOST_CELLS = 256  # of one table


class Style(NamedTuple):
    faces: int = 2
    parity: bool = False  # the last source is the sum of the others: independent of each, but not of all
    covering: bool = True  # a source has a face for each value of a variable with few values


# The smallest tables first.
STYLES = (Style(), Style(3), Style(parity=True), Style(covering=False), Style(4), Style(3, parity=True), Style(6))


@record()
class Layout:
    sources: tuple[Die, ...]
    faces: tuple[int, ...]  # for each row of probabilities
    rules: tuple[tuple[Symbol, Rule], ...]


def layouts(dependence: Dependence) -> list[Layout]:
    return list(dict.fromkeys(each for style in STYLES for each in _Planner(dependence, style).layout()))


class _Planner:
    def __init__(self, dependence: Dependence, style: Style) -> None:
        self.dependence = dependence
        self.style = style
        self.groups = list(self._groups())
        self.reads = {atom: [at for at, group in enumerate(self.groups) if atom in group] for atom in dependence.free}
        for atom, model in dependence.alike.items():
            if atom in self.reads and model in self.reads:
                self.reads[atom], self.reads[model] = self.reads[atom][:1], self.reads[model][:1]
        self.rows = self._rows()
        for atom, known in dependence.given.items():
            if atom in self.reads:
                inherited = [source for each in known for source in self.reads.get(each, ())]
                self.reads[atom] = list(dict.fromkeys([*inherited, *self.reads[atom]]))

    def _groups(self) -> Iterator[list[Atom]]:
        """Each is as large as it can be without two variables that are to be independent, and shares a source."""
        covered: set[Atom] = set()
        free, apart = self.dependence.free, self.dependence.apart
        for first in free:
            if first not in covered:
                group = [first]
                for atom in sorted(free, key=covered.__contains__):
                    if atom != first and all((atom, member) not in apart for member in group):
                        group.append(atom)
                covered.update(group)
                yield group

    def _rows(self) -> list[int]:
        """For each source, the first that has the same probabilities."""
        rows = list(range(len(self.groups)))
        for atom, model in self.dependence.alike.items():
            if atom in self.reads and model in self.reads:
                pair = rows[self.reads[atom][0]], rows[self.reads[model][0]]
                rows = [min(pair) if row in pair else row for row in rows]
        return [0] * len(rows) if self.style.parity else rows

    def _faces(self, row: int) -> int:
        """A variable that reads several sources asks nothing of any one of them."""
        alone = [atom for atom, read in self.reads.items() if len(read) == 1 and self.rows[read[0]] == row]
        counts = [self.dependence.counts.get(atom[0], 0) for atom in alone]
        if self.style.covering and self.style.faces == 2:
            return max([2, *counts])
        return self.style.faces if len(alone) != 1 or not counts[0] else min(self.style.faces, max(counts[0], 2))

    def layout(self) -> Iterator[Layout]:
        if self.style.parity and len(self.groups) < 3:
            return
        distinct = sorted(set(self.rows))
        faces = [self._faces(row) for row in self.rows]
        axes: list[Axis] = [((source,), count) for source, count in enumerate(faces)]
        if self.style.parity:
            axes[-1] = (tuple(range(len(axes) - 1)), faces[-1])
        rules = [(symbol, self._rule(symbol, atoms, axes)) for symbol, atoms in self.dependence.atoms.items()]
        if all(cells(lookup) <= MOST_CELLS for _, rule in rules for lookup in lookups(rule)):
            sources = tuple(Die(distinct.index(row)) for row in self.rows)
            yield Layout(sources, tuple(faces[row] for row in distinct), tuple(rules))

    def _rule(self, symbol: Symbol, atoms: Sequence[Atom], axes: Sequence[Axis]) -> Rule:
        tables: dict[object, int] = {}
        rules: list[Rule] = []
        for atom in atoms:
            if atom in self.dependence.formulas:
                rules.append(self.dependence.formulas[atom])
                continue
            own = tuple(axes[source] for source in self.reads[atom])
            key = self.dependence.alike.get(atom, atom), tuple(length for _, length in own)
            rules.append(Lookup(tables.setdefault(key, len(tables)), own))
        return rules[0] if atoms[0][1] is None else Members(tuple(rules), atoms[0][1])


def lookups(rule: Rule) -> Iterator[Lookup]:
    if isinstance(rule, Members):
        yield from itertools.chain.from_iterable(map(lookups, rule.rules))
    elif isinstance(rule, Lookup):
        yield rule


def cells(lookup: Lookup) -> int:
    return math.prod(length for _, length in lookup.axes)
