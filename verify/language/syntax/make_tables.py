"""Writes the parser's tables. Run `python -m verify.language.syntax.make_tables` after a change to grammar.lark.

They are shipped because lark takes longer to work them out than a small file takes to check.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lark import Lark
from lark.grammar import Rule

from verify.language.syntax.automaton import TABLES

STARTS = ("start", "note")


def table_text(start: str) -> str:
    """lark numbers its states anew in each run, so they are numbered here in the order in which they are reached."""
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    table = Lark(grammar, start=start, parser="lalr", lexer="basic").parse_interactive().parser_state.parse_conf
    reached = [table.start_state]
    rules: dict[Rule, int] = {}
    states = []
    for state in reached:
        shifts: dict[str, int] = {}
        lookaheads: dict[int, list[str]] = {}
        for symbol, (_, target) in sorted(table.states[state].items()):
            if isinstance(target, Rule):
                lookaheads.setdefault(rules.setdefault(target, len(rules)), []).append(symbol)
            else:
                if target not in reached:
                    reached.append(target)
                shifts[symbol] = reached.index(target)
        states.append([shifts, [[rule, " ".join(symbols)] for rule, symbols in lookaheads.items()]])
    last = reached.index(table.end_state)
    return f'{{"last":{last},\n"rules":{_rows(map(_described, rules))},\n"states":{_rows(states)}}}\n'


def _described(rule: Rule) -> tuple[str, int, str | None, bool]:
    """Its symbol, its size, the builder's method for it, and whether a repetition is among its parts."""
    has_repetition = any(_is_repetition(part.name) for part in rule.expansion)
    method: str | None = rule.alias or rule.origin.name
    if _is_repetition(rule.origin.name):
        method = "repetition"
    elif rule.options.expand1 and not rule.alias and len(rule.expansion) == 1 and not has_repetition:
        method = None
    return rule.origin.name, len(rule.expansion), method, has_repetition


def _is_repetition(symbol: str) -> bool:
    """lark makes up such a rule for each `*` and `+`."""
    return symbol.startswith("_")


def _rows(rows: Iterable[Any]) -> str:
    return "[\n" + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "\n]"


if __name__ == "__main__":
    for name in STARTS:
        (TABLES / f"{name}.json").write_text(table_text(name), encoding="utf-8", newline="\n")
