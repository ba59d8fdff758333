"""The machine with its commands, and with the macros that LaTeX and its packages provide."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.documents.source import Page
from verify.documents.tex.commands import conditionals, definitions, expandables, hooks
from verify.documents.tex.input import AT_IS_A_LETTER, END, MARK, Tok
from verify.documents.tex.machine import Handler, Machine, unknown_meaning
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, Meaning, Unsure

_EXPANDABLE: dict[str, Handler] = {**expandables.HANDLERS, **conditionals.HANDLERS}
_COMMANDS: dict[str, Handler] = {**definitions.HANDLERS, **hooks.HANDLERS}


class Engine(Machine):
    def __init__(self, page: Page, macros: Macros, has_groups: bool = True, bare: bool = False) -> None:
        if not bare and "\\@firstoftwo" not in macros.meanings:
            macros = replace(macros, meanings={**_provided(), **macros.meanings})
        super().__init__(page, macros, has_groups)

    def expand(self, token: Tok) -> bool:
        name = token.text
        meaning = self.state.meanings.get(name)
        if meaning is None or type(meaning) is Builtin:
            name = meaning.name if meaning else name
            handler = _EXPANDABLE.get(name) or (name[:3] in ("\\if", "\\If") and conditionals.unknown_test(self, name))
            if not handler:
                return False
            self.attempt(handler, token)
        elif type(meaning) is Macro:
            self.attempt(Machine.call, token)
        elif isinstance(meaning, Unsure):
            return self._unsure(token, meaning)
        return True

    def _unsure(self, token: Tok, meaning: Unsure) -> bool:
        if conditionals.opens(self, token):
            self.attempt(conditionals.unknown_switch, token)
            return True
        self.troubles.append(unknown_meaning(token, meaning.why))
        for option in meaning.options:
            definitions.spoil(self, [part for part in option.body if isinstance(part, str)], meaning.why)
        return token.text.startswith("\\")

    def perform(self, token: Tok) -> bool:
        """Carries out a definition or the like, if the token starts one."""
        handler = _COMMANDS.get(self.name(token))
        if handler:
            self.attempt(handler, token)
        if token.text != " " and handler is not definitions.prefix:
            self.prefixes.clear()
        return handler is not None


@cache
def _provided() -> dict[str, Meaning]:
    """What LaTeX and its packages define in terms of TeX's own commands."""
    text = Path(__file__).with_name("provided.sty").read_text(encoding="utf-8")
    machine = Engine(Page(text, "provided.sty"), Macros({AT_IS_A_LETTER: Builtin("@")}), bare=True)
    while (token := machine.expanded()).text != END:
        if token.text != MARK:
            machine.perform(token)
    meanings = machine.state.meanings.items()
    return {name: each._replace(is_provided=True) for name, each in meanings if isinstance(each, Macro)}
