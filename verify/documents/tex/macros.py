"""The author's own macros: read from their definitions, and written out up to a limit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verify.documents.files import NOT_UTF8, STRAY
from verify.documents.limits import MAX_FORMULA_TOKENS, MAX_MACRO_EXPANSIONS
from verify.documents.source import SourceError, Span, between
from verify.documents.tex.tokens import Stream, TexToken, tokenise, too_long, written


class Macro(NamedTuple):
    body: tuple[str, ...] | None  # None where the definition is of a kind that is not read
    parameters: int = 0
    default: tuple[str, ...] | None = None  # of the first parameter, if that is optional
    delimiters: bool = False  # it takes a `*` or a size before its argument
    alias: bool = False  # made by `\let`, so that its body is not written out again


class Macros(dict[str, Macro]):
    """What the author has defined at one place."""

    packages: frozenset[str] = frozenset()  # those that the document loads
    unseen: str = ""  # why the author may have further macros, as in "`defs.sty` is missing"

    def expand(self, text: str, span: Span) -> list[TexToken]:
        """The formula's tokens, with none of the author's macros left. `span` starts at its first character."""
        tokens = expand(tokenise(text, span), self)
        if stray := next((token for token in tokens if token.text == STRAY), None):
            raise SourceError(stray.span, NOT_UTF8)
        return tokens


def define(text: str, span: Span, macros: dict[str, Macro]) -> None:
    """Adds the macro that `text` defines. A faulty definition is an error only where the macro is used."""
    name = ""
    try:
        stream = Stream(tokenise(text, span))
        command = stream.pop()
        stream.take("*")
        name = written(stream.argument(command)).strip()
        if command.text != "\\providecommand" or name not in macros:
            macros[name] = _read_definition(command, stream, macros)
    except (SourceError, ValueError):
        macros[name] = Macro(None)


def _texts(tokens: list[TexToken]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def _read_definition(command: TexToken, stream: Stream, macros: Mapping[str, Macro]) -> Macro:
    if command.text == "\\DeclareMathOperator":
        return Macro(("\\operatorname", "{", *_texts(stream.argument(command)), "}"))
    if command.text == "\\DeclarePairedDelimiter":
        left, right = _texts(stream.argument(command)), _texts(stream.argument(command))
        return Macro(("\\left", *left, "#", "1", "\\right", *right), 1, delimiters=True)
    if command.text == "\\let":
        stream.take("=")
        (other,) = _texts(stream.argument(command))
        return macros.get(other, Macro((other,), alias=True))
    if command.text in ("\\def", "\\gdef"):
        pattern = ""
        while stream.peek() not in ("{", ""):
            pattern += stream.pop().text
        count = len(pattern) // 2
        plain = pattern == "".join(f"#{number + 1}" for number in range(count))
        return Macro(_texts(stream.argument(command)) if plain else None, count)
    count, default = int(written(stream.option() or []) or 0), stream.option()
    return Macro(_texts(stream.argument(command)), count, None if default is None else _texts(default))


def expand(tokens: list[TexToken], macros: Mapping[str, Macro]) -> list[TexToken]:
    """What a macro's body brings in has the place of the macro's use."""
    stream, done, expansions = Stream(tokens), list[TexToken](), 0
    while stream:
        token = stream.pop()
        macro = macros.get(token.text)
        if macro is None or (macro.alias and macro.body):
            done.append(token._replace(text=macro.body[0]) if macro and macro.body else token)
            continue
        expansions += 1
        if expansions > MAX_MACRO_EXPANSIONS:
            raise SourceError(
                token.span,
                f"macros are expanded more than {MAX_MACRO_EXPANSIONS:,} times here, which is the limit: "
                f"check whether `{token.text}` is defined through itself",
            )
        stream.push(_written_out(token, macro, stream, MAX_FORMULA_TOKENS - len(done)))
    return done


def _written_out(use: TexToken, macro: Macro, stream: Stream, room: int) -> list[TexToken]:
    if macro.body is None:
        raise SourceError(use.span, f"the definition of `{use.text}` is not understood: define it with `\\newcommand`")
    arguments: list[list[TexToken]] = []
    if macro.delimiters and not stream.take("*"):
        stream.option()
    if macro.default is not None:
        given = stream.option()
        arguments.append([TexToken(text, use.span) for text in macro.default] if given is None else given)
    while len(arguments) < macro.parameters:
        arguments.append(stream.argument(use))
    span = between(use.span, arguments[-1][-1].span) if arguments and arguments[-1] else use.span
    numbered = {str(number): argument for number, argument in enumerate(arguments, start=1)}
    result: list[TexToken] = []
    for text in macro.body:
        if result and result[-1].text == "#" and text in numbered:
            result[-1:] = numbered[text]
        else:
            result.append(TexToken(text, span))
        if len(result) + len(stream) > room:
            raise too_long(use.span)
    return result
