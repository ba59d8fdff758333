"""TeX's input: the tokens of a file, behind those that macros have put in front of them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from verify.documents.marks import statement_start
from verify.documents.source import Page, Span

MARK = "%"  # no other comment leaves a token
PARAGRAPH = "\n"
END = ""  # of the file
# Names that no author can write. While they have a meaning, `@`, or `_` and `:`, are letters.
AT_IS_A_LETTER, EXPL3 = "letter @", "letter _"
IN_VAIN = 10  # the work that a token counts for when it is read in search of an end that is not there
BLANKS = (" ", PARAGRAPH)

_TO_NEXT_LINE = r"[ \t]*+(?:\n[ \t]*+(?!\n))?+"
_TOKEN = re.compile(
    rf"(?P<word>\\[A-Za-z]+){_TO_NEXT_LINE}|(?P<symbol>\\[^\n]?)|(?P<comment>%+)(?P<said>.*){_TO_NEXT_LINE}"
    r"|(?P<paragraph>[ \t]*\n[ \t]*\n\s*)|(?P<space>\s+)|."
)
_WORD_WITH_AT = re.compile(rf"(\\[A-Za-z@]+){_TO_NEXT_LINE}")
_EXPL3_WORD = re.compile(rf"(\\[A-Za-z@_:]+){_TO_NEXT_LINE}")
_ORDINARY = re.compile(rf"[^\\{{}}$%&\s]| (?!\s)|(\\[A-Za-z]+){_TO_NEXT_LINE}|(\\[|,;!])|")
_new_tuple = tuple.__new__  # a NamedTuple's own is written in Python
_PLAIN = re.compile(r"[^\\{}$%]+")


class Tok(NamedTuple):
    """A token, and the stretch of a page that it came from. That of a macro's body is the macro's use."""

    text: str
    page: Page
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.page.span(self.start, self.end)

    @property
    def where(self) -> str:
        return f"{self.page.file}:{self.span.line}"

    def saying(self, *texts: str) -> list[Tok]:
        return [Tok(text, self.page, self.start, self.end) for text in texts]


class Runaway(Exception):
    """What a command needs does not follow it."""


# A token, those after it, and the number of the push that brought it. Nothing in it changes, so a Place is cheap.
Pending = tuple[Tok, "Pending | None", int]


class Place(NamedTuple):
    pending: Pending | None
    position: int
    end: int


class Input:
    def __init__(self, page: Page, modes: Container[str] = ()) -> None:
        self.page, self.position, self.end = page, 0, len(page.text)
        self.pending: Pending | None = None
        self.pushes = 0
        self.work = 0  # tokens pushed, or read in vain
        self.passed: list[Tok] = []  # marks between a command and its arguments
        self.last = Tok(END, page, 0, 0)  # of the latest argument
        self.furthest = 0  # that it had come before it went back
        self._modes = modes

    @contextmanager
    def within(self, page: Page) -> Iterator[None]:
        outer, place = self.page, self.place()
        self.page = page
        self.go_to(Place(None, 0, len(page.text)))
        try:
            yield
        finally:
            self.page = outer
            self.go_to(place)

    def place(self) -> Place:
        return Place(self.pending, self.position, self.end)

    def go_to(self, place: Place) -> None:
        self.furthest = max(self.furthest, self.position)
        self.pending, self.position, self.end = place

    def push(self, tokens: Sequence[Tok]) -> None:
        self.pushes += 1
        self.work += len(tokens)
        pending, number = self.pending, self.pushes
        for token in reversed(tokens):
            pending = (token, pending, number)
        self.pending = pending

    def next(self) -> Tok:
        if self.pending:
            token, self.pending, _ = self.pending
            return token
        page = self.page
        while match := _TOKEN.match(page.text, self.position, self.end):
            start, self.position = match.span()
            kind = match.lastgroup
            if kind is None:
                return Tok(match[0], page, start, self.position)
            if kind == "word" or kind == "symbol":
                return self._command(match, kind)
            if kind != "said":
                if EXPL3 not in self._modes:
                    return Tok(" " if kind == "space" else PARAGRAPH, page, start, self.position)
            elif statement_start(page.text, *match.span("said")) is not None:
                return Tok(MARK, page, start, match.end("said"))
        return Tok(END, page, self.position, self.position)

    def _command(self, match: re.Match[str], kind: str) -> Tok:
        name, start = match[kind], match.start()
        wider = _EXPL3_WORD if EXPL3 in self._modes else _WORD_WITH_AT if AT_IS_A_LETTER in self._modes else None
        if wider and (word := wider.match(self.page.text, start, self.end)):
            name, self.position = word[1], word.end()
        return Tok("\\ " if name.rstrip() == "\\" else name, self.page, start, start + len(name))

    def plain(self) -> re.Match[str] | None:
        """Takes a run of the file's text that holds nothing for TeX to do."""
        match = None if self.pending else _PLAIN.match(self.page.text, self.position, self.end)
        if match:
            self.position = match.end()
        return match

    def ordinary(self, commands: Container[str], tokens: list[Tok]) -> None:
        """Adds to `tokens` what `next` would give, for as long as it is a plain sign, a space or one of `commands`.

        None of them has a meaning. Most of a formula is such, and this takes a third of the time.
        """
        modes, page, position = self._modes, self.page, self.position
        if self.pending or AT_IS_A_LETTER in modes or EXPL3 in modes:
            return
        for match in _ORDINARY.finditer(page.text, position, self.end):
            kind = match.lastindex
            text = match[kind or 0]
            if not text or text in modes or (kind and text not in commands):
                break
            start, position = position, match.end()
            tokens.append(_new_tuple(Tok, (text, page, start, start + len(text))))
        self.position = position

    def rest(self) -> list[Tok]:
        tokens = []
        while (token := self.next()).text != END:
            tokens.append(token)
        return tokens

    def solid(self) -> Tok:
        """The next token that is no space."""
        while (token := self.next()).text in (" ", PARAGRAPH, MARK):
            if token.text == MARK:
                self.passed.append(token)
        if token.text == END:
            raise Runaway
        return token

    def take(self, text: str) -> Tok | None:
        """The next token after any spaces, if it is this one."""
        place, marks = self.place(), []
        while (token := self.next()).text in (" ", MARK):
            marks += [token] if token.text == MARK else []
        if token.text != text:
            self.go_to(place)
            return None
        self.passed += marks
        self.last = token
        return token

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """What is read within is left to be read again. It may run out."""
        place, passed = self.place(), len(self.passed)
        with suppress(Runaway):
            yield
        self.go_to(place)
        del self.passed[passed:]

    def sees(self, text: str) -> bool:
        with self.looking_ahead():
            found = self.take(text)
        return found is not None

    def with_second_dollar(self, first: Tok) -> Tok | None:
        """The whole `$$`, if that is what the `$` which has just been read starts."""
        place, second = self.place(), self.next()
        if second.text != "$":
            self.go_to(place)
            return None
        return first._replace(end=max(first.end, second.end))

    def with_arguments(self, command: Tok) -> Tok:
        """The command, stretched to the end of the arguments that it has taken."""
        last = self.last
        return command._replace(end=last.end) if last.page is command.page and last.end > command.end else command

    def argument(self) -> list[Tok]:
        """What stands in the next braces, or else the next token."""
        self.last = first = self.solid()
        if first.text == "}":
            raise Runaway
        return self.until("}") if first.text == "{" else [first]

    def option(self) -> list[Tok] | None:
        return without_braces(self.until("]")) if self.take("[") else None

    def until(self, *closing: str, nesting: str | None = None) -> list[Tok]:
        """The tokens before these, outside braces and outside pairs that open with `nesting`."""
        tokens: list[Tok] = []
        depth = open_pairs = 0
        last, size = closing[-1], len(closing)
        while (token := self.next()).text != END:
            text = token.text
            tokens.append(token)
            if text == last and depth == 0 and (size == 1 or texts(tokens[-size:]) == closing):
                if not open_pairs:
                    self.last = token
                    return tokens[:-size]
                open_pairs -= 1
            elif text == "{":
                depth += 1
            elif text == "}" and (depth := depth - 1) < 0:
                break
            elif text == nesting and depth == 0:
                open_pairs += 1
        self.work += IN_VAIN * len(tokens)
        raise Runaway


def texts(tokens: Iterable[Tok]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def spelt(tokens: Iterable[Tok]) -> str:
    return "".join(token.text for token in tokens if token.text != MARK).strip()


def trimmed(tokens: list[Tok]) -> list[Tok]:
    solid = [place for place, token in enumerate(tokens) if token.text not in BLANKS]
    return tokens[solid[0] : solid[-1] + 1] if solid else []


def without_braces(tokens: list[Tok]) -> list[Tok]:
    """TeX strips one pair that encloses a whole argument."""
    if not tokens or tokens[0].text != "{":
        return tokens
    depth = 0
    for place, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens[1:-1] if place == len(tokens) - 1 else tokens
    return tokens


def braced(owner: Tok, tokens: Sequence[Tok]) -> list[Tok]:
    return [*owner.saying("{"), *tokens, *owner.saying("}")]


def split(tokens: Sequence[Tok], separator: str) -> list[list[Tok]]:
    """At each separator outside braces."""
    parts: list[list[Tok]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == separator and depth == 0:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def reading(tokens: Sequence[Tok], owner: Tok) -> Input:
    """An input that holds these tokens alone."""
    source = Input(Page("", owner.page.file))
    source.push(tokens)
    return source
