"""The argument specifications of `\\NewDocumentCommand` and its kin."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.tex.input import END, Input, Runaway, Tok, reading, spelt, texts
from verify.documents.tex.meanings import PLAIN, Body, Parameter, body_of

_MOST_PARAMETERS = 9  # as in TeX


def parameters_of(specification: Sequence[Tok], owner: Tok, environment: str = "") -> tuple[Parameter, ...]:
    source, parameters = reading(specification, owner), []
    while not source.take(END):
        letter = source.solid().text
        if letter not in ("+", "!"):
            parameters.append(_parameter(letter, source, environment))
    count = count_of(parameters)
    defaults = (part for each in parameters for default in each.defaults for part in default)
    if count > _MOST_PARAMETERS or any(isinstance(part, int) and part >= count for part in defaults):
        raise Runaway
    return tuple(parameters)


def count_of(parameters: Sequence[Parameter]) -> int:
    return sum(len(each.signs) if each.kind == "scripts" else 1 for each in parameters)


def _parameter(letter: str, source: Input, environment: str) -> Parameter:
    """A capital letter is followed by a default. Processors and verbatim arguments are not followed."""

    def default() -> tuple[Body, ...]:
        return (body_of(source.argument(), _MOST_PARAMETERS),) if letter.isupper() else ()

    match letter:
        case "m":
            return PLAIN
        case "o" | "O":
            return Parameter("optional", ("[", "]"), default())
        case "d" | "D" | "r" | "R":
            signs = spelt(source.argument()), spelt(source.argument())
            return Parameter("optional" if letter in "dD" else "enclosed", signs, default())
        case "g" | "G":
            return Parameter("group", (), default())
        case "s" | "t":
            return Parameter("sign", ("*" if letter == "s" else spelt(source.argument()),))
        case "u" if ending := texts(source.argument()):
            return Parameter("until", ending)
        case "e" | "E":
            scripts = tuple(text for text in texts(source.argument()) if text != " ")
            listed, defaults = reading(source.argument() if letter == "E" else [], source.last), []
            while not listed.take(END):
                defaults.append(body_of(listed.argument(), _MOST_PARAMETERS))
            return Parameter("scripts", scripts, tuple(defaults))
        case "b" if environment:
            return Parameter("environment", tuple(environment))
    raise Runaway
