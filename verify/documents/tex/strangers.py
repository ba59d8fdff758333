"""What a command that is not known may do to the author's macros."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from verify.documents.tex.input import Runaway, Tok, spelt, trimmed
from verify.documents.tex.known import STANDARD
from verify.documents.tex.meanings import Unsure

if TYPE_CHECKING:
    from verify.documents.tex.machine import Machine

_MAY_DEFINE = re.compile(r"(?i)def|let|set|new|declare|appto|preto|addto|patch|^\\str|cmd|command|macro|store|read")
_NO_MACRO = re.compile(r"(?i)length|width|height|box|counter|skip|dimen|colou?r|font|style|theme|key|option")
_MOST_ARGUMENTS = 6


def doubt_what_it_names(machine: Machine, token: Tok) -> None:
    """As in `\\csappto{K}{1}` or `\\StrLeft{…}{1}[\\K]`: by its name, it may define its first or last argument."""
    name, source, state = machine.name(token), machine.input, machine.state
    if not _MAY_DEFINE.search(name) or _NO_MACRO.search(name):
        return
    start, passed, targets = source.place(), len(source.passed), []
    with suppress(Runaway):
        source.take("*")
        targets.append(source.argument())
        for _ in range(_MOST_ARGUMENTS):
            if source.take("{"):
                source.until("}")
            elif (result := source.option()) is not None:
                targets.append(result)
    source.go_to(start)
    del source.passed[passed:]
    why = f"`{name}` ({token.page.file}:{token.span.line}), which is not known, may define it"
    for target in map(trimmed, targets):
        if "cs" in name and state.is_the_authors(f"\\{spelt(target)}"):
            state.assign(f"\\{spelt(target)}", Unsure(why), is_global=True)
        elif len(target) == 1 and target[0].text[1:].isalpha() and target[0].text not in STANDARD:
            is_known = target[0].text in state.meanings
            if state.is_the_authors(target[0].text) or not (is_known or machine.in_package):
                state.assign(target[0].text, Unsure(why), is_global=True)
