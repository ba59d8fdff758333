"""TeX as far as it decides which tokens are printed: macros, conditionals, groups and definitions.

It never guesses. What it cannot follow is a trouble, which makes an error of the formula in which it arises. Where it
cannot decide a conditional in running text, it reads each branch, and forgets the macros on which they disagree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.documents.limits import MAX_EXPANDED_TOKENS, MAX_PROJECT_WORK, MAX_UNDECIDED_DEPTH, WORK_PER_CHARACTER
from verify.documents.model import Page
from verify.documents.source import SourceError
from verify.documents.tex import conditionals, definitions, expandables, hooks
from verify.documents.tex.input import AT_IS_A_LETTER, END, MARK, Input, Runaway, Tok, spelt
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, Meaning, Unsure, arguments_of, filled
from verify.documents.tex.state import AT_ANY_TIME, State

Handler = Callable[["Machine", Tok], None]
_EXPANDABLE: dict[str, Handler] = {**expandables.HANDLERS, **conditionals.HANDLERS}
_COMMANDS: dict[str, Handler] = {**definitions.HANDLERS, **hooks.HANDLERS}
_WORK_OF_A_CALL = 10  # in tokens
_MOST_NESTED_EXPANSIONS = 100  # as in `\csname\csname…`


class TooMuchWork(SourceError):
    """Ends the reading of a project."""


class Machine:
    def __init__(self, page: Page, macros: Macros, has_groups: bool = True, bare: bool = False) -> None:
        if not bare and "\\@firstoftwo" not in macros.meanings:
            macros = replace(macros, meanings={**_provided(), **macros.meanings})
        self.state = State(macros, has_groups)
        self.input: Input = Input(page, self.state.meanings)
        self.troubles: list[SourceError] = []
        self.doubts: list[SourceError] = []
        self.conditionals = 0  # those that are open
        self.undecided: list[str] = []  # why each branch that is being read may not be the one that TeX takes
        self.prefixes: set[str] = set()  # `\global` and the like
        self.in_math: bool = False
        self.in_package = False
        self.hooks: list[Tok] = []  # for `\begin{document}`
        # Reads running text until the test holds. None where there is no such text, as in a formula.
        self.read_text: Callable[[Callable[[], bool]], None] | None = None
        self.allowance = MAX_EXPANDED_TOKENS
        self.most_work = MAX_PROJECT_WORK + WORK_PER_CHARACTER * len(page.text)
        self._work_before = 0
        self._endless: set[str] = set()
        self._depth = 0

    def name(self, token: Tok) -> str:
        """Of the built-in command or the character that the token stands for."""
        meaning = self.state.meanings.get(token.text)
        return meaning.name if isinstance(meaning, Builtin) else token.text

    def renew_allowance(self) -> None:
        self._work_before = self.input.work
        self._endless.clear()

    def complain(self, token: Tok, message: str) -> None:
        self.troubles.append(SourceError(token.span, message))

    def expand(self, token: Tok) -> bool:
        """Replaces the token by what it expands to, if it is one that does."""
        name = token.text
        meaning = self.state.meanings.get(name)
        if meaning is None or type(meaning) is Builtin:
            name = meaning.name if meaning else name
            handler = _EXPANDABLE.get(name) or (name[:3] in ("\\if", "\\If") and conditionals.unknown_test(self, name))
            if not handler:
                return False
            self.attempt(handler, token)
        elif type(meaning) is Macro:
            self.attempt(Machine._call, token)
        elif isinstance(meaning, Unsure):
            return self._unsure(token, meaning)
        return True

    def _unsure(self, token: Tok, meaning: Unsure) -> bool:
        if conditionals.opens(self, token):
            self.attempt(conditionals.unknown_switch, token)
            return True
        self.complain(token, f"the meaning of `{token.text}` is not known, since {meaning.why}: {_fix(meaning.why)}")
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

    def attempt(self, handler: Handler, token: Tok) -> None:
        """A command that lacks its arguments is dropped, and what follows it is read as if it were not there."""
        source = self.input
        source.work += _WORK_OF_A_CALL
        if source.work > self.most_work:
            message = f"the macros come to more than {self.most_work:,} signs by here, which is the limit"
            raise TooMuchWork(token.span, f"{message}: check whether `{token.text}` is defined through itself")
        if self._depth > _MOST_NESTED_EXPANSIONS:
            limit = f"macros are expanded more than {_MOST_NESTED_EXPANSIONS} deep here, which is the limit"
            self.complain(token, f"{limit}: check whether `{token.text}` is defined through itself")
            return
        place = source.place()
        self._depth += 1
        try:
            handler(self, token)
        except Runaway:
            source.go_to(place)
            source.passed.clear()
            self.complain(token, f"`{token.text}` lacks an argument, or one is never closed: add it in braces")
        finally:
            self._depth -= 1
        if source.passed and not self._depth:
            source.push(source.passed)
            source.passed = []

    def _call(self, use: Tok) -> None:
        macro, source = self.state.meanings[use.text], self.input
        if not isinstance(macro, Macro):
            return
        if source.work - self._work_before > self.allowance:
            self._work_before = source.work
            self._endless.add(use.text)
        if use.text in self._endless:
            limit = f"macros come to more than {self.allowance:,} signs here, which is the limit"
            self.complain(use, f"{limit}: check whether `{use.text}` is defined through itself")
            return
        if macro.doubt:
            message = f"the meaning of `{use.text}` is not known, since {macro.doubt}: {_fix(macro.doubt)}"
            self.doubts.append(SourceError(use.span, message))
        source.last = use
        arguments = arguments_of(macro, use, source) if macro.parameters or macro.prefix else []
        if source.last.page is use.page and source.last.end > use.end:
            use = use._replace(end=source.last.end)
        size = sum(len(arguments[part]) for part in macro.body if isinstance(part, int)) if arguments else 0
        if size > MAX_EXPANDED_TOKENS:
            self._endless.add(use.text)
            source.push([use])
        else:
            source.push(filled(macro.body, arguments, use))

    def expanded(self) -> Tok:
        """The next token that does not expand."""
        with self.outside_running_text():
            while self.expand(token := self.input.next()):
                pass
        return token

    @contextmanager
    def outside_running_text(self) -> Iterator[None]:
        read_text, self.read_text = self.read_text, None
        try:
            yield
        finally:
            self.read_text = read_text

    def written_out(self, tokens: Sequence[Tok], keep_robust: bool = False) -> list[Tok]:
        """As `\\edef` does it."""
        done: list[Tok] = []
        source, open_before = self.input, self.conditionals
        with source.within(Page("", source.page.file)), self.outside_running_text():
            source.push(tokens)
            while (token := source.next()).text != END:
                name, meaning = self.name(token), self.state.meanings.get(token.text)
                if name in ("\\noexpand", "\\protect"):
                    done.append(source.next())
                elif name == "\\unexpanded":
                    done += [
                        each for part in expandables.general_text(self) for each in [part] * (1 + (part.text == "#"))
                    ]
                elif (
                    keep_robust
                    and (name in _ROBUST or (isinstance(meaning, Macro) and meaning.is_robust))
                    or not self.expand(token)
                ):
                    done.append(token)
        self.conditionals = open_before
        return [token for token in done if token.text != END]

    def text_of(self, tokens: Sequence[Tok]) -> str | None:
        """The characters that the tokens come to, or None if those are not known."""
        troubles, doubts = len(self.troubles), len(self.doubts)
        if any(token.text.startswith("\\") for token in tokens):
            tokens = self.written_out(tokens)
        is_sure = (len(self.troubles), len(self.doubts)) == (troubles, doubts)
        del self.troubles[troubles:]
        return spelt(tokens) if is_sure and not any(token.text.startswith("\\") for token in tokens) else None

    def either(self, token: Tok, branches: Sequence[Callable[[], None]], skipped: Sequence[str]) -> None:
        """Reads on from here once for each branch, after calling it. `skipped` is the text of all of them."""
        meaning, place = self.state.meanings.get(token.text), token.span
        why = f"it turns on `{token.text}` ({place.file}:{place.line}), which cannot be decided"
        if isinstance(meaning, Unsure) and not meaning.why.startswith("it turns on"):
            why = f"{why}, as {meaning.why}"
        if self.read_text is None or len(self.undecided) >= MAX_UNDECIDED_DEPTH:
            self.complain(token, f"what is printed here is not known, since {why}: write out the branch that is meant")
            definitions.spoil(self, skipped, why)
            branches[-1]()
            return
        source, state = self.input, self.state
        start, before, pushes, open_before = source.place(), state.checkpoint(), source.pushes, self.conditionals
        source.work += _WORK_OF_A_CALL * (len(state.groups) + len(branches))

        def is_over() -> bool:
            return self.conditionals <= open_before and (source.pending is None or source.pending[2] <= pushes)

        outcomes, ends = [], []
        self.undecided.append(why)
        for branch in branches:
            source.go_to(start)
            branch()
            with self.afresh():
                self.read_text(is_over)
            self.conditionals = open_before
            outcomes.append(state.rewind(before))
            ends.append(source.place())
        self.undecided.pop()
        source.go_to(max(ends, key=lambda end: (end.end, end.position)))
        state.merge(outcomes, why)
        if len({end.end for end in ends}) > 1:  # one of them ends the file
            state.doubt = why

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """For running text that is read from within a command."""
        depth, self._depth = self._depth, 0
        try:
            yield
        finally:
            self._depth = depth


def _fix(why: str) -> str:
    again = (
        "give it another name" if why.endswith(AT_ANY_TIME) else "define it with `\\renewcommand` before the formula"
    )
    return f"{again}, or write it out"


_ROBUST = frozenset(("\\begin", "\\end", "\\ifthenelse", "\\@ifnextchar", "\\@ifstar", "\\foreach"))


@cache
def _provided() -> dict[str, Meaning]:
    """What LaTeX and its packages define in terms of TeX's own commands."""
    text = Path(__file__).with_name("provided.sty").read_text(encoding="utf-8")
    machine = Machine(Page(text, "provided.sty"), Macros({AT_IS_A_LETTER: Builtin("@")}), bare=True)
    while (token := machine.expanded()).text != END:
        if token.text != MARK:
            machine.perform(token)
    meanings = machine.state.meanings.items()
    return {name: each._replace(is_provided=True) for name, each in meanings if isinstance(each, Macro)}
