"""The comments that `--write` inserts: for each formula whose links are all settled, a block that stands by itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from verify.documents.disk import Disk
from verify.documents.source import SourceError
from verify.elaborate.modules import Loader
from verify.scan.judging import Lead
from verify.scan.links import Link
from verify.scan.proposal import Question, propose
from verify.scan.scanner import Scan, Scanner
from verify.scan.surroundings import in_order_of_use
from verify.scan.survey import Formula
from verify.scan.writing import Insertion, inserted


@dataclass(frozen=True)
class _Block:
    formula: Formula
    insertion: Insertion
    name: str
    verdict: str  # what `verify check` is to say


def insertions_for(scan: Scan, path: Path, scanner: Scanner) -> list[Insertion]:
    """Each was tried in the file itself, where it must take its own formula and get the verdict that the scan found."""
    blocks = list(_blocks(scan))
    text = inserted(scan.survey.text, scan.survey.file, [block.insertion for block in blocks])
    kept = list(blocks)
    for module in Loader(disk=Disk({path: text})).load_each(path):
        results = dict(zip((claim.name for claim in module.claims), scanner.judge(module.claims), strict=True))
        is_whole = len(module.displays) == len(scan.displays)
        checked = [
            each for each, found in zip(scan.displays, module.displays, strict=False) if found.coverage == "checked"
        ]
        kept = [
            block
            for block in kept
            if is_whole
            and block.formula in checked
            and block.name in results
            and results[block.name].verdict == block.verdict
        ]
    return [block.insertion for block in kept]


def _blocks(scan: Scan) -> Iterator[_Block]:
    taken = set()
    for formula in scan.displays:
        leads = [lead for lead in scan.leads if lead.link.formula is formula]
        place = formula.piece.span.cell, formula.first_line
        if not leads or any(lead.status == "not checked" for lead in leads) or place in taken:
            continue
        own = [link for link in scan.others if link.formula is formula and link.defines]
        try:
            comments = propose(_whole(formula, leads, own), scan.conventions).comments
        except SourceError:
            continue
        taken.add(place)
        name = f"formula_{scan.displays.index(formula) + 1}"
        verdict = "refuted" if any(lead.status == "suspect" for lead in leads) else "proved"
        yield _Block(formula, Insertion(*place, ("reset", *comments, f"check {name}")), name, verdict)


def _whole(formula: Formula, leads: Sequence[Lead], own: Sequence[Link]) -> Question:
    """The whole formula, with all that its links needed. What it defines itself is a `let`."""
    questions = [lead.proposal.question for lead in leads if lead.proposal]
    definitions = {link.defines: link for link in (*(each for q in questions for each in q.definitions), *own)}
    facts = dict.fromkeys(fact for question in questions for fact in question.facts)
    if formula.tree is None or any(fact.formula is formula for fact in facts):
        raise SourceError(formula.piece.span, "a check cannot assume a row of its own formula")
    symmetric = any(question.symmetric for question in questions)
    return Question(formula, formula.tree, in_order_of_use(list(definitions.values())), tuple(facts), symmetric)
