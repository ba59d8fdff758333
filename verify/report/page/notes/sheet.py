"""One document on its way to the page: what its readers of TeX and of Markdown share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from verify.documents.model import Document, Formula, Piece
from verify.documents.outline import Block, Outline
from verify.documents.source import Span
from verify.report.margin.findings import SUCCESSES, Finding
from verify.report.markup import Content, tag
from verify.report.page.notes.numbering import Counters, References, Target
from verify.report.page.verdicts import badge
from verify.run.results import ClaimResult


class Card(NamedTuple):
    """A claim, a definition or an error, which stands after its place in the text."""

    span: Span
    html: Markup


class Shown(NamedTuple):
    """A finding that is on the page."""

    finding: Finding
    anchor: str
    where: Content  # as a reader would say it: "(3)", or the heading over it


class Heading(NamedTuple):
    level: int
    html: Markup
    anchor: str


@dataclass(eq=False)
class Sheet:
    document: Document
    whole: Document  # of which it is a part, or itself. Numbers and labels are those of the whole
    findings: Mapping[Formula, Sequence[Finding]]
    cards: list[Card]  # those that are yet to be placed
    claims: Mapping[Span, tuple[ClaimResult, str]]  # with the id of each one's card
    new_anchor: Callable[[], str]
    public: Callable[[str], str]  # a message without the folders that it names

    title: Markup | None = None
    byline: Markup | None = None
    shown: list[Shown] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    displays: int = 0
    references: References = field(default_factory=References)
    counters: Counters = field(default_factory=lambda: Counters(has_chapters=False))
    current: Target = Target("", "", None)  # what a `\label` names
    subequation: tuple[str, int] | None = None  # within `subequations`: their number, and how many there have been
    is_silent: bool = False  # while text is read only for its numbers and labels

    def __post_init__(self) -> None:
        self.cards = sorted(map(self._after_its_proof, self.cards), key=lambda card: card.span.end)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.whole)

    @cached_property
    def _theorems(self) -> dict[tuple[str, tuple[int, int, int]], Block]:
        """By the place where each ends, as its claim does."""
        ends = ((self.outline.pieces[each.last - 1], each) for each in self.outline.blocks if each.kind == "theorem")
        return {(piece.page.file, piece.place.end): block for piece, block in ends}

    @cached_property
    def _claimed(self) -> dict[Block | None, tuple[ClaimResult, str]]:
        return {self._theorems.get((span.file, span.end)): claim for span, claim in self.claims.items()}

    def _after_its_proof(self, card: Card) -> Card:
        block = self._theorems.get((card.span.file, card.span.end))
        if not block or not block.proof or block.proof.parent is not block.parent:
            return card
        end = self.outline.pieces[block.proof.last - 1].place
        return card._replace(span=end) if end.file == card.span.file else card

    def anchor(self) -> str | None:
        return None if self.is_silent else self.new_anchor()

    def cards_before(self, piece: Piece) -> list[Markup]:
        """Takes those that are due."""
        return self.cards_until(piece.page.file, piece.place.start) if self.cards else []

    def cards_until(self, file: str, place: tuple[int, int, int] | None = None) -> list[Markup]:
        due = [each for each in self.cards if each.span.file == file and (place is None or each.span.end <= place)]
        if self.is_silent or not due:
            return []
        self.cards = [each for each in self.cards if each not in due]
        return [each.html for each in due]

    def heading(self, level: int, content: Content, anchor: str | None) -> Markup:
        """The page's own title is the first level."""
        if anchor:
            self.headings.append(Heading(level, tag("span", content), anchor))
        return tag(f"h{min(level + 1, 6)}", content, id=anchor)

    def equation_number(self) -> str:
        if self.subequation is None:
            return self.counters.step("equation")
        number, count = self.subequation
        self.subequation = number, count + 1
        return number + chr(ord("a") + count % 26)

    def standing_of(self, block: Block) -> Markup | None:
        """For the heading of a theorem: a scan looks at its displays, but never at what it claims."""
        if block.kind != "theorem":
            return None
        if block not in self._claimed:
            inside = (self.findings.get(each, ()) for each in self.outline.within(block) if isinstance(each, Formula))
            in_part = any(each.status in SUCCESSES for findings in inside for each in findings)
            return tag("span", "not checked as a whole" if in_part else "statement not checked", class_="standing")
        result, anchor = self._claimed[block]
        verdict = badge("assumed") if result.kind == "axiom" and result.passes() else badge(result.verdict)
        return tag("a", verdict, href=f"#{anchor}", class_="standing")
