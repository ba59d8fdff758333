"""What a name can mean, and how a macro takes its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from verify.documents.tex.input import END, IN_VAIN, MARK, Input, Runaway, Tok, texts, trimmed, without_braces

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"  # what xparse passes for an argument

# The text of a token, the number of a parameter (from 0), or a mark, which keeps its own place.
Body = tuple[str | int | Tok, ...]


class Parameter(NamedTuple):
    kind: Literal["plain", "until", "bracketed", "optional", "enclosed", "group", "sign", "scripts", "environment"]
    signs: tuple[str, ...] = ()  # what delimits or announces it
    defaults: tuple[Body, ...] = ()


PLAIN = Parameter("plain")


class Macro(NamedTuple):
    body: Body
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow its name
    is_robust: bool = False  # `\edef` leaves it alone
    is_long: bool = False  # which only `\ifx` minds
    is_provided: bool = False  # by LaTeX, not by the author
    doubt: str = ""  # why it may have been defined anew


class Builtin(NamedTuple):
    """What `name` means where the author has not defined it. `\\let` gives it another name."""

    name: str


class Unsure(NamedTuple):
    why: str  # completes "the meaning of `\x` is not known, since …"
    options: tuple[Macro, ...] = ()


Meaning = Macro | Builtin | Unsure


def body_of(tokens: Sequence[Tok], parameters: int) -> Body:
    body: list[str | int | Tok] = []
    remaining = iter(tokens)
    for token in remaining:
        if token.text != "#":
            body.append(token if token.text == MARK else token.text)
        elif (following := next(remaining, token).text) == "#":
            body.append("#")
        elif following in tuple("123456789"[:parameters]):
            body.append(int(following) - 1)
        else:
            raise Runaway
    return tuple(body)


def filled(body: Body, arguments: Sequence[Sequence[Tok]], use: Tok) -> list[Tok]:
    tokens: list[Tok] = []
    _, page, start, end = use
    for part in body:
        if isinstance(part, str):
            tokens.append(Tok(part, page, start, end))
        elif isinstance(part, int):
            tokens += arguments[part]
        else:
            tokens.append(part)
    return tokens


def arguments_of(macro: Macro, use: Tok, source: Input) -> list[list[Tok]]:
    for sign in macro.prefix:
        if source.next().text != sign:
            raise Runaway
    given: list[list[Tok] | None] = []
    defaults: list[Body] = []
    for parameter in macro.parameters:
        found = _scripts(parameter, source) if parameter.kind == "scripts" else [_argument(parameter, use, source)]
        given += found
        defaults += [*parameter.defaults, *[(NO_VALUE,)] * len(found)][: len(found)]
    arguments = [tokens or [] for tokens in given]
    for number, tokens in enumerate(given):
        if tokens is None:
            arguments[number] = filled(defaults[number], arguments, use)
    return arguments


def _argument(parameter: Parameter, use: Tok, source: Input) -> list[Tok] | None:
    match parameter.kind:
        case "until":
            return without_braces(source.until(*parameter.signs))
        case "bracketed":
            return source.option()
        case "optional" | "enclosed":
            opening, closing = parameter.signs
            if source.take(opening):
                return without_braces(source.until(closing, nesting=opening if opening != closing else None))
            if parameter.kind == "enclosed":
                raise Runaway
            return None
        case "group":
            return source.until("}") if source.take("{") else None
        case "sign":
            return use.saying(TRUE if source.take(parameter.signs[0]) else FALSE)
        case "environment":
            return trimmed(_to_the_end_of(parameter.signs, source))
    return source.argument()


def _scripts(parameter: Parameter, source: Input) -> list[list[Tok] | None]:
    found: dict[str, list[Tok]] = {}
    while sign := next((sign for sign in parameter.signs if sign not in found and source.take(sign)), None):
        found[sign] = source.argument()
    return [found.get(sign) for sign in parameter.signs]


def _to_the_end_of(name: tuple[str, ...], source: Input) -> list[Tok]:
    tokens: list[Tok] = []
    depth = 0
    while True:
        place, token = source.place(), source.next()
        if token.text == END:
            source.work += IN_VAIN * len(tokens)
            raise Runaway
        if token.text in ("\\begin", "\\end"):
            after = source.place()
            if source.take("{") and texts(source.until("}")) == name:
                depth += 1 if token.text == "\\begin" else -1
            source.go_to(after if depth >= 0 else place)
            if depth < 0:
                return tokens
        tokens.append(token)
