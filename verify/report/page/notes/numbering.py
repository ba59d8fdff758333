"""LaTeX's counters, the labels that keep their values, and what a reference to one prints."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from verify.documents.tex.known import commands
from verify.documents.tex.meanings import Macro, Meaning
from verify.report.markup import Content, joined, separated, tag

CITING = commands("cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite Citet Citep")
REFERRING = commands("ref eqref cref Cref autoref vref Vref pageref nameref labelcref") | CITING
STYLES = ("arabic", "alph", "Alph", "roman", "Roman")

_IN_A_FORMAT = re.compile(rf"\\({'|'.join(STYLES)})\s*\{{(\w+)\}}|\\the([a-z]+)\s*|\\[A-Za-z@]+\s*|[{{}}]")
_ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"),
    (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_LONGEST_CHAIN = 8  # of counters within each other, which an author may make circular
_PLACEHOLDER = re.compile(r"<!--reference (\d+)-->")  # the author's text is escaped, so it cannot spell one


def styled(value: int, style: str) -> str:
    if style == "arabic" or not 0 < value <= (26 if style.lower() == "alph" else 4000):
        return str(value)
    letters = chr(ord("a") + value - 1) if style.lower() == "alph" else ""
    for worth, sign in _ROMAN if not letters else ():
        letters, value = letters + sign * (value // worth), value % worth
    return letters.upper() if style[0].isupper() else letters


class Counters:
    def __init__(self, has_chapters: bool) -> None:
        self.values: Counter[str] = Counter(secnumdepth=2 if has_chapters else 3)
        self.parents = {"subsection": "section", "subsubsection": "subsection", "paragraph": "subsubsection"}
        self.parents |= dict.fromkeys(("section", "equation", "figure", "table") if has_chapters else (), "chapter")
        self.styles = {"part": "Roman"}
        self.meanings: Mapping[str, Meaning] = {}  # with the author's own `\theequation` and the like
        self.top = "chapter" if has_chapters else "section"

    def step(self, name: str) -> str:
        self.values[name] += 1
        inner = {name}
        for _ in range(_LONGEST_CHAIN):
            inner |= {child for child, parent in self.parents.items() if parent in inner}
        for child in inner - {name}:
            self.values[child] = 0
        return self.shown(name)

    def start_the_appendix(self) -> None:
        self.values[self.top], self.styles[self.top] = 0, "Alph"

    def shown(self, name: str, depth: int = 0) -> str:
        def part(found: re.Match[str]) -> str:
            if found[1]:
                return styled(self.values[found[2]], found[1])
            return self.shown(found[3], depth + 1) if found[3] else ""

        if depth > _LONGEST_CHAIN:
            return ""
        if isinstance(own := self.meanings.get(f"\\the{name}"), Macro):
            signs = (f"{each} " if each[1:].isalpha() else each for each in own.body if isinstance(each, str))
            return _IN_A_FORMAT.sub(part, "".join(signs))
        parent, number = self.parents.get(name), styled(self.values[name], self.styles.get(name, "arabic"))
        return f"{self.shown(parent, depth + 1)}.{number}" if parent else number


class Target(NamedTuple):
    number: Content
    kind: str  # as in "Lemma". Empty for an equation
    anchor: str | None  # None for what is not on the page


class References:
    """A reference may come before its label, so it is a placeholder until the whole document has been read."""

    def __init__(self) -> None:
        self.labels: dict[str, Target] = {}
        self.works: dict[str, Target] = {}  # of the bibliography
        self._asked: list[tuple[str, list[str], Content]] = []

    def placeholder(self, command: str, names: str, note: Content = None) -> Markup:
        self._asked.append((command, [name.strip() for name in names.split(",")], note))
        return Markup(f"<!--reference {len(self._asked) - 1}-->")

    def filled_in(self, html: Markup) -> Markup:
        filled = _PLACEHOLDER.sub(lambda found: self._printed(*self._asked[int(found[1])]), html)
        return Markup(_PLACEHOLDER.sub("", filled))

    def _printed(self, command: str, names: list[str], note: Content) -> Markup:
        if command in CITING:
            works = [_linked(each.number, each) if (each := self.works.get(key)) else key for key in names]
            return joined(["[", separated([*works, note] if note else works, ", "), "]"])
        parts = [self._label(command, name) for name in names]
        return joined([separated(parts[:-1], ", "), " and " * (len(parts) > 1), parts[-1]])

    def _label(self, command: str, name: str) -> Content:
        target = self.labels.get(name)
        if target is None:
            return tag("span", f"({name})" if command == "\\eqref" else name, class_="raw")
        if command in ("\\ref", "\\pageref", "\\nameref"):
            return _linked(target.number, target)
        if command == "\\eqref" or not target.kind:
            word = {"\\cref": "eq.\u00a0", "\\Cref": "Equation\u00a0", "\\autoref": "Equation\u00a0"}.get(command)
            return _linked([word, "(", target.number, ")"], target)
        return _linked([target.kind, "\u00a0", target.number], target)


def _linked(content: Content, target: Target) -> Content:
    return tag("a", content, href=f"#{target.anchor}") if target.anchor else content
