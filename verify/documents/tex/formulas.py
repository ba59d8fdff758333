"""One formula, from its opening to its close, with the author's macros written out."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from verify.documents.files import NOT_UTF8, STRAY
from verify.documents.limits import MAX_FORMULA_TOKENS
from verify.documents.source import Page, SourceError, Span
from verify.documents.tex.commands.definitions import CATCODES
from verify.documents.tex.commands.expandables import BEGIN, CLOSE, FINISH, OPEN
from verify.documents.tex.engine import Engine
from verify.documents.tex.input import END, MARK, PARAGRAPH, Runaway, Tok, spelt, split
from verify.documents.tex.known import DISPLAYS, HEADINGS, TEXT_IN_MATH, words
from verify.documents.tex.machine import Handler, Machine
from verify.documents.tex.macros import Expansion, Macros
from verify.documents.tex.meanings import Unsure
from verify.documents.tex.tokens import TexToken, too_long

_BRACES = {"\\bgroup": "{", "\\egroup": "}", "\\sp": "^", "\\sb": "_"}
_INNER = {f"\\{name}": BEGIN + name for name in ("aligned", "split")}  # in running text these start no formula
_FRAME = re.compile(r"(?:(?:inner|outer)?box *=.*|left *= *\{?\\empheq(?:big)?lbrace *\}?)?")
# The commonest of the commands that are just passed on, unless the author has defined them.
ORDINARY = words(
    r"""\alpha \beta \gamma \delta \epsilon \varepsilon \eta \theta \kappa \lambda \mu \nu \xi \pi \rho \sigma \tau
    \phi \psi \omega \Delta \Sigma \ell \frac \sqrt \sum \prod \int \log \exp \min \max \nabla \partial \infty \top
    \cdot \times \in \le \leq \ge \geq \langle \rangle \mathbf \mathbb \mathcal \boldsymbol \hat \bar \| \, \; \!"""
)
_ALLOWANCE = 3 * MAX_FORMULA_TOKENS  # since what a macro brings in may be passed on to another


@dataclass
class Collected:
    tokens: list[Tok] = field(default_factory=list)
    marks: list[Tok] = field(default_factory=list)
    closer: Tok | None = None  # None for a formula that is never closed


def structure_of(name: str) -> str:
    """`\\equation` is what `\\begin{equation}` runs, and an author's environment may run it too."""
    if name[1:] in DISPLAYS and name not in ("\\split", "\\aligned"):
        return BEGIN + name[1:]
    return FINISH + name[4:] if name.startswith("\\end") and name[4:] in DISPLAYS else name


def expand(text: str, span: Span, macros: Macros) -> list[TexToken]:
    """The formula's tokens, with none of the author's macros left. `span` starts at its first character."""
    known = macros.known
    expansion = known[2] if known and known[:2] == (text, span) else expanded_alone(text, span, macros)[0]
    if error := expansion.trouble or expansion.doubt:
        raise SourceError(error.span, error.message)
    if len(expansion.tokens) > MAX_FORMULA_TOKENS:
        raise too_long(expansion.tokens[0].span)
    tokens = [TexToken(token.text, token.span) for token in expansion.tokens]
    if stray := next((token for token in tokens if token.text == STRAY), None):
        raise SourceError(stray.span, NOT_UTF8)
    return tokens


def expanded_alone(text: str, span: Span, macros: Macros) -> tuple[Expansion, Macros]:
    """For a formula whose extent is known. Also the macros after it, since in MathJax its definitions last."""
    machine = Engine(Page(text, span.file, span.cell, span.line, span.column), macros, has_groups=False)
    try:
        _, expansion = collect(machine, None)
    except SourceError as error:
        return Expansion((), error), macros
    return expansion, machine.state.macros()


def collect(
    machine: Engine, opener: Tok | None, closer: str = END, read_input: Handler | None = None
) -> tuple[Collected, Expansion]:
    """Up to `closer`, which is a token's text or `$$`."""
    allowance, depth = machine.allowance, len(machine.state.groups)
    machine.troubles.clear()
    machine.doubts.clear()
    machine.renew_allowance()
    machine.allowance, machine.in_math = _ALLOWANCE, True
    machine.state.open_group()
    reader = _Collector(machine, closer, read_input)
    if opener and isinstance(changed := machine.state.meanings.get(CATCODES), Unsure):
        machine.complain(opener, f"this formula is not read, since {changed.why}: undo that before it")
    try:
        with machine.outside_running_text():
            reader.read()
    finally:
        machine.allowance, machine.in_math = allowance, False
        while len(machine.state.groups) > depth:
            machine.state.close_group()
    expansion = Expansion(reader.found.tokens, next(iter(machine.troubles), None), next(iter(machine.doubts), None))
    machine.troubles.clear()
    machine.doubts.clear()
    return reader.found, expansion


def spelt_out(token: Tok, name: str) -> list[Tok]:
    """The `\\begin{…}` or `\\end{…}` that a token stands for."""
    command, _, environment = name.partition(" ")
    return token.saying(f"\\{command}", "{", *environment, "}")


def framed_display(machine: Machine) -> str | None:
    """Takes the arguments of `empheq` and gives the display that they name, unless they add to its formula."""
    source = machine.input
    place, passed = source.place(), len(source.passed)
    try:
        options, name = source.option() or [], spelt(source.argument())
        if name in DISPLAYS and all(_FRAME.fullmatch(spelt(option)) for option in split(options, ",")):
            return name
    except Runaway:
        pass
    source.go_to(place)
    del source.passed[passed:]
    return None


class _Collector:
    def __init__(self, machine: Engine, closer: str, read_input: Handler | None) -> None:
        self.machine, self.closer, self.read_input = machine, closer, read_input
        self.found = Collected()
        self._modes: list[bool] = []  # for each open brace, whether mathematics is read outside it
        self._texts = 0  # the braces among them that switch to text
        self._lefts = 0  # each `\left` opens a group
        self._same = 0  # open environments of the formula's own name
        self._has_blank_line = False
        self._groups = len(machine.state.groups)  # with the formula's own

    def read(self) -> None:
        machine, source, found = self.machine, self.machine.input, self.found
        meanings = machine.state.meanings
        while True:
            if not machine.prefixes:
                source.ordinary(ORDINARY, found.tokens)
            token = source.next()
            text = token.text
            if len(text) == 1 and text not in "{}$%&\n" and text not in meanings:
                found.tokens.append(token)
            elif text == END:
                found.closer = token if self.closer == END else None
                return
            elif not (machine.expand(token) or machine.perform(token)) and self._is_over(token):
                return

    def _is_over(self, token: Tok) -> bool:
        machine, tokens = self.machine, self.found.tokens
        name = machine.name(token)
        name = _BRACES.get(name) or _INNER.get(name) or structure_of(name)
        if self.closer != END and self._ends_unclosed(name):
            machine.input.push([token])
            return True
        if not self._texts and self._closes(token, name):
            return True
        if name == MARK:
            self.found.marks.append(token)
        elif name in (PARAGRAPH, "\\par"):
            self._has_blank_line = True
            tokens += token.saying(" ")
        elif name.startswith((BEGIN, FINISH)):
            self._same += (FINISH + name.removeprefix(BEGIN) == self.closer) - (name == self.closer)
            self._group(name.startswith(BEGIN))
            tokens += spelt_out(token, name)
        elif name.startswith((OPEN, CLOSE)) or name in ("\\begingroup", "\\endgroup"):
            self._group(name.startswith(OPEN) or name == "\\begingroup")
        elif name in ("\\input", "\\@@input") and self.read_input:
            machine.attempt(self.read_input, token)
        elif name == "\\require" and not machine.state.has_groups:
            machine.attempt(_require, token)
        elif name != "\\relax":
            if name in ("&", "\\\\") and machine.state.groups and machine.state.groups[-1].saved:
                machine.state.end_cell()
            self._follow_mode(name)
            is_switch = name in ("\\(", "\\)") and self._texts
            text = "$" if is_switch else name
            tokens.append(token if text == token.text else token._replace(text=text))
        return False

    def _ends_unclosed(self, name: str) -> bool:
        """So that one stray `$` hides nothing but the rest of its paragraph."""
        if name in (PARAGRAPH, "\\par"):
            return self.closer in ("$", "\\)")
        if name == MARK:
            return self._has_blank_line
        opens_another = name == "\\[" or (name.removeprefix(BEGIN) in DISPLAYS and self._has_blank_line)
        return name in HEADINGS or name == FINISH + "document" or (opens_another and not self._texts)

    def _closes(self, token: Tok, name: str) -> bool:
        if name == "$" and self.closer == "$$":
            self.found.closer = self.machine.input.with_second_dollar(token)
        elif name == self.closer and not self._same:
            self.found.closer = token
        return self.found.closer is not None

    def _group(self, opens: bool) -> None:
        if opens:
            self.machine.state.open_group()
            return
        self.machine.commands += len(self.machine.state.groups) <= self._groups  # it reaches outside the formula
        if len(self.machine.state.groups) > 1:
            self.machine.state.close_group()

    def _follow_mode(self, name: str) -> None:
        machine = self.machine
        if name == "{":
            previous = next((each.text for each in reversed(self.found.tokens[-2:]) if each.text != " "), "")
            is_text = previous in TEXT_IN_MATH
            self._modes.append(machine.in_math)
            self._texts += is_text or self._texts > 0
            machine.in_math &= not is_text
            self._group(True)
        elif name == "}" and self._modes:
            machine.in_math = self._modes.pop()
            self._texts -= self._texts > 0
            self._group(False)
        elif name == "\\left" or (name in ("\\middle", "\\right") and self._lefts):
            self._lefts += (name == "\\left") - (name == "\\right")
            for opens in {"\\left": [True], "\\middle": [False, True], "\\right": [False]}[name]:
                self._group(opens)
        elif name in ("$", "\\(", "\\)") and self._texts:
            machine.in_math = not machine.in_math


def _require(machine: Machine, token: Tok) -> None:
    machine.state.packages |= {spelt(machine.input.argument())}
