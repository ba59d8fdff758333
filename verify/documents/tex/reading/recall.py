"""Formulas that an editor has had read before. Writing them out is most of the work of reading a chapter.

One is kept only if its tokens turn on nothing but its own text and the macros: it called macros, opened and closed
environments, did nothing else, and looked at nothing past its end.
"""

from __future__ import annotations

from typing import NamedTuple

from verify.documents.tex.commands.expandables import FINISH
from verify.documents.tex.engine import Engine
from verify.documents.tex.formulas import Collected, collect
from verify.documents.tex.input import Tok
from verify.documents.tex.machine import Handler
from verify.documents.tex.macros import Expansion, Macros

LONGEST = 2_000  # characters of a formula that is kept
MOST_TABLES, MOST_FORMULAS = 200, 20_000  # past these, all is forgotten


class _Kept(NamedTuple):
    tokens: list[tuple[str, int, int]]  # placed from its start. Then come the closer and the input's `last`
    moves_last: bool
    work: int


class Recall:
    def __init__(self) -> None:
        self._tables: dict[object, dict[tuple[str, str], _Kept]] = {}  # by the meanings of all macros
        self._latest: tuple[Macros | None, dict[tuple[str, str], _Kept]] = None, {}

    def collect(self, machine: Engine, opener: Tok, closer: str, read_input: Handler) -> tuple[Collected, Expansion]:
        """As `formulas.collect`."""
        source, macros = machine.input, machine.state.macros()
        page, start = source.page, source.position
        spelling = f"\\end{{{closer.removeprefix(FINISH)}}}" if closer.startswith(FINISH) else closer
        end = page.text.find(spelling, start, min(start + LONGEST, source.end)) + len(spelling)
        if end < len(spelling) or not machine.is_at_rest:
            return collect(machine, opener, closer, read_input)
        table, key = self._table(macros), (closer, page.text[start:end])
        if (kept := table.get(key)) and source.work + kept.work < machine.most_work:
            new = tuple.__new__  # a NamedTuple's own is written in Python
            *tokens, closing, last = [new(Tok, (text, page, start + a, start + b)) for text, a, b in kept.tokens]
            source.last = last if kept.moves_last else source.last
            source.position, source.work = end, source.work + kept.work
            machine.troubles.clear()
            machine.doubts.clear()
            return Collected(tokens, [], closing), Expansion(tokens)
        commands, work, last, source.furthest = machine.commands, source.work, source.last, start
        found, expansion = collect(machine, opener, closer, read_input)
        is_plain = machine.commands == commands and not (found.marks or expansion.trouble or expansion.doubt)
        is_within = source.position == end >= source.furthest and machine.is_at_rest
        if found.closer and is_plain and is_within and machine.state.macros() is macros:
            every = (*found.tokens, found.closer, source.last)
            places = [(each.text, each.start - start, each.end - start) for each in every]
            table[key] = _Kept(places, source.last is not last, source.work - work)
        return found, expansion

    def _table(self, macros: Macros) -> dict[tuple[str, str], _Kept]:
        known, table = self._latest  # in one step, since two threads may be reading
        if known is not macros:
            if len(self._tables) > MOST_TABLES or len(table) > MOST_FORMULAS:
                self._tables = {}
            table = self._tables.setdefault(frozenset(macros.meanings.items()), {})
            self._latest = macros, table
        return table
