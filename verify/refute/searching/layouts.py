"""Which sources each random variable reads, chosen so that the assumptions of independence hold by construction."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.records import record
from verify.language.tree.expressions import Symbol
from verify.refute.evaluation import templates
from verify.refute.evaluation.outcomes import Axis, Die, Lookup, Members, Rule, Source
from verify.refute.searching.couplings import TAILS, Coupled, Coupling, Tail
from verify.refute.searching.dependence import Atom, Dependence
from verify.refute.searching.problem import Problem

MOST_CELLS = 256  # of one table


class Style(NamedTuple):
    faces: int = 2
    parity: bool = False  # the last source is the sum of the others: independent of each, but not of all
    covering: bool = True  # a source has a face for each value of a variable with few values
    coupling: Coupling = Coupling.APART
    tail: Tail | None = None
    constant: frozenset[Symbol] = frozenset()
    alone: bool = False  # each variable has a source of its own


# The smallest tables first.
_CONSTANT = Style(1)  # which meets most assumptions, and breaks few claims
_FIRST = (Style(), Style(coupling=Coupling.SHARED), Style(3))
_LATER = (
    Style(parity=True),
    Style(parity=True, alone=True),
    Style(covering=False),
    Style(4),
    Style(3, parity=True),
    Style(6),
)
_COUPLED = (Style(coupling=Coupling.COPIED), Style(coupling=Coupling.MIRRORED))
_ENDLESS = tuple(Style(coupling=Coupling.SHARED, tail=tail) for tail in TAILS)
MOST_LAYOUTS = 16


@record()
class Layout:
    sources: tuple[Source, ...]
    faces: tuple[int, ...]  # for each row of probabilities
    rules: tuple[tuple[Symbol, Rule], ...]


def layouts(dependence: Dependence, tabled: Dependence | None, problem: Problem) -> list[Layout]:
    """In `tabled`, the variables with a named distribution of few values are tables like any other."""
    plans = [(dependence, style) for style in (*_FIRST, *_COUPLED, *(_ENDLESS if problem.asks_for_tails else ()))]
    if problem.goal is None:
        plans.insert(0, (dependence, _CONSTANT))
    elif any(templates.families(binder.symbol.type) for binder in problem.unknowns):
        # z3 must find the functions, and can do so only where the conditions cost it nothing.
        plans.insert(0, (dependence, Style(constant=problem.conditioned_on)))
    plans += [(tabled, style) for style in _FIRST if tabled] + [(tabled or dependence, style) for style in _LATER]
    return list(dict.fromkeys(each for plan in plans for each in _Planner(*plan).layout()))[:MOST_LAYOUTS]


class _Planner:
    def __init__(self, dependence: Dependence, style: Style) -> None:
        self.dependence = dependence
        self.style = style
        self.coupled = Coupled(dependence, style.coupling, style.tail)
        # A named source with few values is the source of its group, so that the tables there can depend on it.
        self.leaders = [atom for atom, noise in self.coupled.sources.items() if noise.faces]
        self.tabled = [atom for atom in dependence.free if atom not in self.coupled.formulas]
        self.groups = list(self._groups())
        self.reads = {atom: [at for at, group in enumerate(self.groups) if atom in group] for atom in self.tabled}
        for atom, model in dependence.alike.items():
            if atom in self.reads and model in self.reads:
                self.reads[atom], self.reads[model] = self.reads[atom][:1], self.reads[model][:1]
        self.rows = self._rows()
        for atom, known in dependence.given.items():
            if atom in self.reads:
                inherited = [source for each in known for source in self._sources_of(each)]
                self.reads[atom] = list(dict.fromkeys([*inherited, *self.reads[atom]]))

    def _sources_of(self, atom: Atom) -> Sequence[int]:
        leader = self.coupled.leader.get(atom)
        return [self.leaders.index(leader)] if leader in self.leaders else self.reads.get(atom, ())

    def _groups(self) -> Iterator[list[Atom]]:
        """Each is as large as it can be without two variables that are to be independent, and shares a source."""
        covered: set[Atom] = set()
        for first in (*self.leaders, *self.tabled):
            if first not in covered:
                group = self.coupled.sharing(first)
                for atom in () if self.style.alone else sorted(self.tabled, key=covered.__contains__):
                    if atom != first and all((atom, member) not in self.dependence.apart for member in group):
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
        if row < len(self.leaders):
            return self.coupled.sources[self.leaders[row]].faces
        alone = [atom for atom, read in self.reads.items() if len(read) == 1 and self.rows[read[0]] == row]
        counts = [self.dependence.counts.get(atom[0], 0) for atom in alone]
        if self.style.covering and self.style.faces == 2:
            return max([2, *counts])
        return self.style.faces if len(alone) != 1 or not counts[0] else min(self.style.faces, max(counts[0], 2))

    def layout(self) -> Iterator[Layout]:
        if self.coupled.is_idle or (self.style.parity and (len(self.groups) < 3 or self.leaders)):
            return
        distinct = sorted(set(self.rows[len(self.leaders) :]))
        faces = [self._faces(row) for row in self.rows]
        axes: list[Axis] = [((source,), count) for source, count in enumerate(faces)]
        if self.style.parity:
            axes[-1] = (tuple(range(len(axes) - 1)), faces[-1])
        places = dict(zip(self.leaders, itertools.count(), strict=False))
        others = [atom for atom in self.coupled.sources if atom not in places]
        places |= zip(others, itertools.count(len(self.groups)), strict=False)
        rules = [(symbol, self._rule(atoms, axes, places)) for symbol, atoms in self.dependence.atoms.items()]
        if all(cells(lookup) <= MOST_CELLS for _, rule in rules for lookup in lookups(rule)):
            named = [self.coupled.sources[atom].distribution for atom in places]
            dice = [Die(distinct.index(row)) for row in self.rows[len(self.leaders) :]]
            sources: tuple[Source, ...] = (*named[: len(self.leaders)], *dice, *named[len(self.leaders) :])
            yield Layout(sources, tuple(faces[row] for row in distinct), tuple(rules))

    def _rule(self, atoms: Sequence[Atom], axes: Sequence[Axis], places: dict[Atom, int]) -> Rule:
        if whole := self.dependence.wholes.get(atoms[0][0]):
            return self.coupled.on_sources(whole, places)
        tables: dict[object, int] = {}
        rules: list[Rule] = []
        for atom in atoms:
            if atom in self.coupled.formulas:
                rules.append(self.coupled.on_sources(self.coupled.formulas[atom], places))
                continue
            own = tuple(axes[source] for source in self.reads[atom] if atom[0] not in self.style.constant)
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
