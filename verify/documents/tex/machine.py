"""TeX as far as it decides which tokens are printed: macros, conditionals, groups and definitions.

It never guesses. What it cannot follow is a trouble, which makes an error of the formula in which it arises. Where it
cannot decide a conditional in running text, it reads each branch, and forgets the macros on which they disagree.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from verify.documents.limits import MAX_EXPANDED_TOKENS, MAX_PROJECT_WORK, WORK_PER_CHARACTER
from verify.documents.source import Page, SourceError
from verify.documents.tex.input import END, Input, Runaway, Tok, spelt
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Builtin, Macro, arguments_of, filled
from verify.documents.tex.state import AT_ANY_TIME, State

Handler = Callable[["Machine", Tok], None]
WORK_OF_A_CALL = 10  # in tokens
_MOST_NESTED_EXPANSIONS = 100  # as in `\csname\csname…`


class TooMuchWork(SourceError):
    """Ends the reading of a project."""


class Machine(ABC):
    """What a command acts on. It knows none by itself: see `engine`."""

    def __init__(self, page: Page, macros: Macros, has_groups: bool) -> None:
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
        self.commands = 0  # those carried out so far, but for macros and the edges of environments
        self._work_before = 0
        self._endless: set[str] = set()
        self._depth = 0

    @property
    def is_at_rest(self) -> bool:
        """No command is under way, and the next token is the file's own."""
        return not (self._depth or self.prefixes or self.input.pending or self.input.passed)

    def name(self, token: Tok) -> str:
        """Of the built-in command or the character that the token stands for."""
        meaning = self.state.meanings.get(token.text)
        return meaning.name if isinstance(meaning, Builtin) else token.text

    def renew_allowance(self) -> None:
        self._work_before = self.input.work
        self._endless.clear()

    def mishaps(self) -> tuple[int, int]:
        """The numbers of troubles and doubts. What is read while they stay the same is sure."""
        return len(self.troubles), len(self.doubts)

    def complain(self, token: Tok, message: str) -> None:
        self.troubles.append(SourceError(token.span, message))

    @abstractmethod
    def expand(self, token: Tok) -> bool:
        """Replaces the token by what it expands to, if it is one that does."""

    def attempt(self, handler: Handler, token: Tok) -> None:
        """A command that lacks its arguments is dropped, and what follows it is read as if it were not there."""
        source = self.input
        source.work += WORK_OF_A_CALL
        self.commands += handler is not Machine.call and self.name(token) not in ("\\begin", "\\end")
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

    def call(self, use: Tok) -> None:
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
            self.doubts.append(unknown_meaning(use, macro.doubt))
        source.last = use
        arguments = arguments_of(macro, use, source) if macro.parameters or macro.prefix else []
        use = source.with_arguments(use)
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

    def general_text(self) -> list[Tok]:
        if self.expanded().text != "{":
            raise Runaway
        return self.input.until("}")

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
                is_robust = name in _ROBUST or (isinstance(meaning, Macro) and meaning.is_robust)
                if name in ("\\noexpand", "\\protect"):
                    done.append(source.next())
                elif name == "\\unexpanded":
                    done += [each for part in self.general_text() for each in [part] * (1 + (part.text == "#"))]
                elif (keep_robust and is_robust) or not self.expand(token):
                    done.append(token)
        self.conditionals = open_before
        return [token for token in done if token.text != END]

    def text_of(self, tokens: Sequence[Tok]) -> str | None:
        """The characters that the tokens come to, or None if those are not known."""
        troubles, doubts = self.mishaps()
        if any(token.text.startswith("\\") for token in tokens):
            tokens = self.written_out(tokens)
        is_sure = self.mishaps() == (troubles, doubts)
        del self.troubles[troubles:]
        return spelt(tokens) if is_sure and not any(token.text.startswith("\\") for token in tokens) else None

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """For running text that is read from within a command."""
        depth, self._depth = self._depth, 0
        try:
            yield
        finally:
            self._depth = depth


def unknown_meaning(token: Tok, why: str) -> SourceError:
    fix = "give it another name" if why.endswith(AT_ANY_TIME) else "define it with `\\renewcommand` before the formula"
    return SourceError(token.span, f"the meaning of `{token.text}` is not known, since {why}: {fix}, or write it out")


_ROBUST = frozenset(("\\begin", "\\end", "\\ifthenelse", "\\@ifnextchar", "\\@ifstar", "\\foreach"))
