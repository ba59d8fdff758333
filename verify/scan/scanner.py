"""A scan of one file from end to end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.documents.model import Document
from verify.documents.shelf import Shelf
from verify.language.terms.locate import resolve_use
from verify.language.tree.claims import Claim
from verify.run.checker import Checker
from verify.run.options import LONGEST_TIMEOUT
from verify.run.results import ClaimResult
from verify.run.workers.stack import deep
from verify.scan.conventions import Conventions
from verify.scan.judging import Inquiry, Lead, settle
from verify.scan.links import Link, links_of
from verify.scan.survey import Formula, Survey, survey

TIME_FOR_AN_EDIT = 5  # times the limit, since the search for one gets only a share of it


@dataclass(frozen=True)
class Scan:
    survey: Survey
    conventions: Conventions
    links: tuple[Link, ...]  # inline ones too
    leads: tuple[Lead, ...]
    others: tuple[Link, ...]  # the definitions and conditions of display formulas

    @property
    def displays(self) -> list[Formula]:
        return [formula for formula in self.survey.formulas if formula.is_display]


class Scanner:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.shelf = checker, Shelf(resolve_use)
        self._given: set[str] = set()

    def judge(self, claims: Sequence[Claim], advice: bool = False) -> list[ClaimResult]:
        options = self.checker.options
        seconds = min(options.timeout * TIME_FOR_AN_EDIT, LONGEST_TIMEOUT) if advice else options.timeout
        results = self.checker.judge(claims, advice=advice, timeout=seconds)
        return [results[claim] for claim in claims]

    def documents(self, path: Path) -> list[Document]:
        """The file and those that it includes, but none that was given before. Raises if it cannot be read."""
        found = [part for placed in deep(self.shelf.readings, path) for part in placed.document.with_its_parts()]
        new = {part.file: part for part in reversed(found) if part.file not in self._given}
        self._given.update(new)
        return [part for part in found if new.get(part.file) is part]

    def scan(self, document: Document) -> Scan:
        return deep(self._scan, document)

    def _scan(self, document: Document) -> Scan:
        found = survey(document)
        links = links_of(found.formulas)
        conventions = Conventions(found.formulas, links)
        inquiry = Inquiry(links, conventions, document.text)
        shown = [link for link in links if link.formula.is_display]
        # What looks like a definition or a condition may follow from what came before: it is a lead if it is settled.
        tried = [
            link
            for link in shown
            if link.role == "derived" or (link.sign.text == "=" and (link.role == "condition" or link.defines))
        ]
        leads = settle([inquiry.pursue(link) for link in tried], self.judge)
        kept = tuple(lead for lead in leads if lead.link.role == "derived" or lead.status != "not checked")
        reported = {lead.link for lead in kept}
        return Scan(found, conventions, tuple(links), kept, tuple(link for link in shown if link not in reported))
