"""How many of a file's display formulas its comments cover."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from verify.documents.source import Coverage, Display
from verify.report.text import count
from verify.run.results import FileResult


def tally(displays: Iterable[Display]) -> dict[str, int]:
    counts = Counter(display.coverage for display in displays)
    return {coverage: counts[coverage] for coverage in get_args(Coverage)}


def in_words(displays: Sequence[Display]) -> str:
    parts = [f"{number} {coverage}" for coverage, number in tally(displays).items() if number or coverage != "unread"]
    return f"{count(len(displays), 'display formula')}: {', '.join(parts)}"


def untouched(file: FileResult) -> list[Display]:
    return [display for display in file.displays if display.coverage == "untouched"]
