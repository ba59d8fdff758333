"""The definitions and claims that a file can name: its own, and those that it uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from difflib import get_close_matches
from typing import TYPE_CHECKING, Generic, TypeVar

from verify.documents.source import SourceError, Span
from verify.documents.tex.macros import Macros
from verify.language.syntax.focus import Wanted
from verify.language.syntax.surface import Assertion, Broken, Define, Item, Node, Unread, Use
from verify.language.syntax.tokens import Token
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Definition

if TYPE_CHECKING:
    from verify.language.latex.parsing.tree import Tex

Named = TypeVar("Named", Definition, Claim)
_MOST_CANDIDATES = 300  # keeps a file of many errors among many names linear


class Undeclared(SourceError):
    def __init__(self, span: Span, name: str, fix: str | None = None) -> None:
        super().__init__(span, f"`{name}` is not declared: {fix or f'declare it, as in `given {name} in Real`'}")


def suggestion(name: str, candidates: Iterable[str]) -> str | None:
    """The nearest name, as a question. Earlier candidates win ties."""
    by_lower_case: dict[str, str] = {}
    for candidate in candidates:
        by_lower_case.setdefault(candidate.lower()[:80], candidate)
        if len(by_lower_case) == _MOST_CANDIDATES:
            break
    close = get_close_matches(name.lower()[:80], by_lower_case, n=1, cutoff=0.6)
    return f"did you mean `{by_lower_case[close[0]]}`?" if close else None


class Table(Generic[Named]):
    """The names of one kind. A Span stands for a declaration that had an error."""

    def __init__(self) -> None:
        self.own: dict[str, Named | Span] = {}
        self.imported: dict[str, list[Named | Span]] = {}
        self.announced: dict[str, Span] = {}  # every name that the file declares, further down too
        self.current: str | None = None
        self.passed_over: set[Span] = set()  # those among the entries that have no error, and were just not read

    def __iter__(self) -> Iterator[str]:
        yield from reversed(self.own)
        yield from self.imported

    def entries(self, name: str) -> list[Named | Span]:
        own = self.own.get(name)
        return [own] if own else self.imported.get(name, [])

    def add(self, name: str, entry: Named) -> Named:
        self.own[name] = entry
        return entry

    def forget(self, name: str) -> None:
        self.own.pop(name, None)
        self.announced.pop(name, None)

    def pass_over(self, token: Token) -> None:
        with self.declaring(token):
            self.passed_over.add(token.span)

    def include(self, other: Table[Named]) -> None:
        self.passed_over |= other.passed_over
        for name in other:
            entries = self.imported[name] = self.imported.get(name, []).copy()  # a `reset` goes back to the old list
            entries += [entry for entry in other.entries(name) if entry not in entries]

    @contextmanager
    def declaring(self, token: Token) -> Iterator[None]:
        """Refuses a repeated name, and remembers a name whose declaration fails."""
        name = token.text
        if name in self.own:
            line = self.announced[name].line
            raise SourceError(token.span, f"the name `{name}` is repeated (first on line {line}): rename one")
        self.announced.setdefault(name, token.span)
        self.current = name
        try:
            yield
        finally:
            self.current = None
            self.own.setdefault(name, token.span)

    def find(self, name: str, span: Span) -> Named | None:
        entries = self.entries(name)
        if not self.passed_over.isdisjoint(entries):
            raise Wanted(name)
        if len(entries) > 1:
            files = " and ".join(_place(entry).file for entry in entries)
            raise SourceError(span, f"`{name}` comes from both {files}: rename one of them")
        if entries and isinstance(entries[0], Span):
            place = entries[0]
            raise SourceError(span, f"`{name}` cannot be used, since it has an error: fix {place.file}:{place.line}")
        return next((entry for entry in entries if not isinstance(entry, Span)), None)


class Names:
    def __init__(self, prelude: Mapping[str, Claim] | None = None) -> None:
        self.prelude = {} if prelude is None else prelude
        self.definitions: Table[Definition] = Table()
        self.claims: Table[Claim] = Table()
        self.macros = Macros()
        self.formulas: dict[Node, Tex] = {}  # those that have been parsed

    def macros_for(self, formula: Node) -> Macros:
        return self.macros if formula.macros is None else formula.macros

    def announce(self, items: Iterable[Item]) -> None:
        for item in items:
            if not isinstance(item, Use) and item.name:
                self._table(item).announced.setdefault(item.name.text, item.name.span)

    def include(self, other: Names) -> None:
        self.definitions.include(other.definitions)
        self.claims.include(other.claims)
        self.macros = self.macros.including(other.macros)

    def declaring(self, item: Define | Assertion | Broken) -> AbstractContextManager[None]:
        return self._table(item).declaring(item.name) if item.name else nullcontext()

    def _table(self, item: Define | Assertion | Broken | Unread) -> Table[Definition] | Table[Claim]:
        defines = isinstance(item, Define) or (isinstance(item, Broken) and item.keyword == "define")
        return self.definitions if defines else self.claims


def _place(entry: Definition | Claim | Span) -> Span:
    return entry if isinstance(entry, Span) else entry.span
