"""Code that is put off until later."""

from __future__ import annotations

import re

from verify.documents.tex.commands.definitions import spoil
from verify.documents.tex.input import Tok, spelt, texts
from verify.documents.tex.machine import Handler, Machine
from verify.documents.tex.meanings import Macro

IN_DOCUMENT = "document"  # has a meaning from `\\begin{document}` on
PACKAGE_CODE, OWN_CODE = "package code", "own code"  # tokens around what a package leaves for later


def for_later(machine: Machine, token: Tok) -> list[Tok]:
    """The argument of a hook, which stays as undecided as the place where it is given."""
    code = machine.input.argument()
    return [*token.saying("\\ifundecided"), *code, *token.saying("\\fi")] if machine.undecided else code


def _at_begin_document(machine: Machine, token: Tok) -> None:
    code = for_later(machine, token)
    if machine.state.has_groups and IN_DOCUMENT not in machine.state.meanings:
        machine.hooks += [*token.saying(PACKAGE_CODE), *code, *token.saying(OWN_CODE)] if machine.in_package else code
    else:
        machine.input.push(code)


def _add_to_hook(machine: Machine, token: Tok) -> None:
    hook = spelt(machine.input.argument())
    machine.input.option()
    if hook.startswith("begindocument"):
        _at_begin_document(machine, token)
    elif environment := re.fullmatch(r"env/(.+)/(begin|before)", hook):
        machine.input.push(token.saying("\\@addhook", "{", *f"{environment[2]} {environment[1]}", "}"))
    else:
        code, why = texts(machine.input.argument()), f"the hook `{hook}`, which is not followed, defines it"
        for name in spoil(machine, code, why, lastingly=True):
            machine.state.doubt_for_good(name, why)


def _after_group(machine: Machine, token: Tok) -> None:
    meaning = machine.state.meanings.get(machine.input.solid().text)
    if isinstance(meaning, Macro):
        code = [part for part in meaning.body if isinstance(part, str)]
        spoil(machine, code, f"`{token.text}`, which is not followed, leads to a definition of it", lastingly=True)


HANDLERS: dict[str, Handler] = {
    "\\AtBeginDocument": _at_begin_document,
    "\\AddToHook": _add_to_hook,
    "\\aftergroup": _after_group,
    "\\afterassignment": _after_group,
}
