"""A line for each file, for a run with too many claims to list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from verify.language.terms.locate import library_root
from verify.report import opinion
from verify.report.text import count
from verify.run.results import FileResult

WIDEST_COLUMN = 40  # one long name should not push every line aside


def rows(files: Sequence[FileResult], allow_axioms: bool) -> Iterator[tuple[str, str]]:
    """Each file's name and what became of its claims, padded to stand in columns."""
    names = _padded([_name(file.file) for file in files])
    verdicts = _padded([_verdicts(file, allow_axioms) for file in files])
    for file, name, said in zip(files, names, verdicts, strict=True):
        answers = opinion.tally(file.claims)
        agreement = f"  sympy agrees on {answers['agrees']} of {answers.total()}" if answers else ""
        steps = count(sum(len(claim.steps) for claim in file.claims), "step")
        yield name, f"{said}  {steps:>9}{agreement}"


def _padded(texts: list[str]) -> list[str]:
    width = max((len(text) for text in texts if len(text) <= WIDEST_COLUMN), default=0)
    return [text.ljust(width) for text in texts]


def _name(file: str) -> str:
    path = Path(file)
    return f"library: {path.relative_to(library_root()).as_posix()}" if path.is_relative_to(library_root()) else file


def _verdicts(file: FileResult, allow_axioms: bool) -> str:
    passed = Counter(claim.verdict for claim in file.claims if claim.passes(allow_axioms))
    failed = len(file.claims) - passed.total()
    words = (("proved", "proved"), ("conditional", "conditional"), ("refuted", "refuted as expected"))
    parts = [f"{passed[verdict]} {word}" for verdict, word in words if passed[verdict]]  # type: ignore[index]
    return ", ".join([*parts, *([f"{failed} failed"] if failed else [])])
