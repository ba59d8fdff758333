"""Runs the LALR(1) tables in `tables/`, which `make_tables` has lark work out from grammar.lark."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from verify.documents.records import record
from verify.language.syntax.builder import Builder, Parts
from verify.language.syntax.tokens import Token

TABLES = Path(__file__).with_name("tables")


class Stuck(Exception):
    """The token at `position` is of none of the `expected` types."""

    def __init__(self, position: int, expected: set[str]) -> None:
        super().__init__(position, expected)
        self.position = position
        self.expected = expected


@record(eq=False, slots=True)
class _Rule:
    symbol: str
    size: int
    build: Callable[[Parts], Any] | None  # None where its one part stands for it
    has_repetition: bool


class Automaton:
    """State 0 is the first. An action is the state to go to, or the rule to reduce by."""

    def __init__(self, table: dict[str, Any]) -> None:
        builder = Builder()
        rules = [
            _Rule(symbol, size, getattr(builder, method) if method else None, has_repetition)
            for symbol, size, method, has_repetition in table["rules"]
        ]
        self._last: int = table["last"]
        self._actions: list[dict[str, Any]] = []
        for shifts, reductions in table["states"]:
            for rule, lookaheads in reductions:
                shifts |= dict.fromkeys(lookaheads.split(), rules[rule])
            self._actions.append(shifts)

    def parse(self, tokens: list[Token]) -> Any:
        """What the builder makes of the tokens, of which the last is `$END`."""
        actions, last, state = self._actions, self._last, 0
        values: list[Any] = []
        earlier: list[int] = []  # the state before each value
        for position, token in enumerate(tokens):
            kind = token.type
            while isinstance(action := actions[state].get(kind), _Rule):
                if action.build:
                    earlier.append(state)
                    first = len(values) - action.size
                    parts = values[first:]
                    del earlier[first + 1 :], values[first:]
                    values.append(action.build(_spliced(parts) if action.has_repetition else parts))
                state = actions[earlier[-1]][action.symbol]
                if state == last and kind == "$END":
                    return values[-1]
            if action is None:
                raise Stuck(position, {symbol for symbol in actions[state] if symbol.isupper()})
            earlier.append(state)
            values.append(token)
            state = action
        raise ValueError("the tokens have no `$END`")


def _spliced(parts: Parts) -> Parts:
    """With the members of each repetition in its place. One that comes first grows in place, or time is quadratic."""
    first, *others = parts
    spliced = first if isinstance(first, list) else [first]
    for part in others:
        spliced += part if isinstance(part, list) else [part]
    return spliced


@cache
def automaton(start: str) -> Automaton:
    """For the grammar's rule of this name."""
    return Automaton(json.loads((TABLES / f"{start}.json").read_bytes()))
