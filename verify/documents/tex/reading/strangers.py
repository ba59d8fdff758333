"""What a command that is not known may do to the author's macros."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.documents.tex.input import Tok, spelt, split, trimmed, without_braces
from verify.documents.tex.known import STANDARD
from verify.documents.tex.machine import Machine
from verify.documents.tex.meanings import Macro, Unsure

_MAY_DEFINE = re.compile(r"(?i)def|let|set|new|declare|appto|preto|addto|patch|^\\str|cmd|command|macro|store|read")
_NO_MACRO = re.compile(r"(?i)length|width|height|box|counter|skip|dimen|colou?r|font|style|theme|key|option")
_ONLY_PRINTS = re.compile(
    r"\\(?:num\w*|SI|si|qty|unit|hl|ul|uline|sout|todo|alert|only|uncover|visible|multi(?:column|row)|makecell|thead"
    r"|includegraphics|(?i:state|for|forall|foreach|while|until|return|require|ensure|comment|call|elsif|if)|Kw\w+)"
)
_KEY_THAT_DEFINES = re.compile(r"(?i)store|get|save|macro|command|cmd|result|count|into|\bas$")
_MOST_ARGUMENTS = 6


def arguments_ahead(machine: Machine) -> list[list[Tok]]:
    """What follows in braces or brackets. It is left to be read."""
    source, arguments, last = machine.input, list[list[Tok]](), machine.input.last
    with source.looking_ahead():
        source.take("*")
        while len(arguments) < _MOST_ARGUMENTS and (opening := source.take("{") or source.take("[")):
            arguments.append(source.until("}" if opening.text == "{" else "]"))
    source.last = last
    return arguments


def doubt_what_it_names(machine: Machine, token: Tok, arguments: Sequence[list[Tok]]) -> None:
    """A macro that is all of an argument, or the value of a key such as `store in`, may be set and not used."""
    name, state = machine.name(token), machine.state
    why = f"`{name}` ({token.where}), which is not known, may define it"
    only_uses = machine.in_package or _NO_MACRO.search(name) or _ONLY_PRINTS.fullmatch(name)
    for target in map(trimmed, [*_stored(arguments), *([] if only_uses else arguments)]):
        meaning = state.meanings.get(target[0].text) if len(target) == 1 else None
        if isinstance(meaning, Macro) and not meaning.is_provided:
            state.assign(target[0].text, meaning._replace(doubt=why), is_global=True)
    if not _MAY_DEFINE.search(name) or _NO_MACRO.search(name):
        return
    # Going by its name it does define, as `\csappto{K}{1}` and `\StrLeft{…}{1}[\K]` do: even a name that is new.
    for target in map(trimmed, [_first_argument(machine), *arguments[1:][-1:]]):
        if "cs" in name and state.is_the_authors(f"\\{spelt(target)}"):
            state.assign(f"\\{spelt(target)}", Unsure(why), is_global=True)
        elif len(target) == 1 and target[0].text[1:].isalpha() and target[0].text not in STANDARD:
            is_known = target[0].text in state.meanings
            if state.is_the_authors(target[0].text) or not (is_known or machine.in_package):
                state.assign(target[0].text, Unsure(why), is_global=True)


def _stored(arguments: Sequence[list[Tok]]) -> Iterator[list[Tok]]:
    for argument in arguments:
        for item in split(argument, ","):
            key, *values = split(item, "=")
            if values and _KEY_THAT_DEFINES.search(spelt(key)):
                yield without_braces(trimmed(values[-1]))


def _first_argument(machine: Machine) -> list[Tok]:
    """With or without braces."""
    with machine.input.looking_ahead():
        machine.input.take("*")
        return machine.input.argument()
    return []
