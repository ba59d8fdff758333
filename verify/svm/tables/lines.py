"""Text as lines of cells, and the separator that makes the most sense of it."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median_high, median_low

from verify.svm.tables.numerals import is_number

# In order of preference, for a file that reads equally well with several. The last two also stand inside numbers.
SEPARATORS = "\t;|, "
SAMPLE, SAMPLED_CHARACTERS = 60, 1_000_000  # the lines at the start that tell the layout, and their most text


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    text: str = ""

    @property
    def starts_with_quote(self) -> bool:
        return self.text.startswith('"')

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def has_number(self) -> bool:
        return any(map(is_number, self.cells))


def separator_of(text: str) -> str:
    return max(SEPARATORS, key=lambda separator: _fit(text, separator))


def lines_of(text: str, separator: str) -> Iterator[Line]:
    """The lines that are not empty, with their cells stripped of spaces."""
    source = [line.strip() + "\n" if separator == " " else line for line in io.StringIO(text)]
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            if any(cells) and not (number == 1 and re.fullmatch("sep=.?", cells[0])):
                yield Line(number, cells, source[number - 1])
            number = reader.line_num + 1
    except csv.Error:  # a cell past the module's size limit, which is what a quote that is never closed makes
        yield Line(number, ["\n"])


def _fit(text: str, separator: str) -> tuple[bool, int, int, int]:
    """How well the separator splits the first lines: into whole numbers, into many, or else into cells at all."""
    lines = [line.cells for line in islice(lines_of(text[:SAMPLED_CHARACTERS], separator), SAMPLE)]
    split = [cells for cells in lines if len(cells) > 1]
    if 3 * len(split) <= len(lines):  # it splits a third of them at most
        return False, 0, -1, len(split) * (separator != " ")
    # Medians, as a title may have numbers between any separators.
    numbers = median_high(sum(map(is_number, cells)) for cells in split)
    torn = median_low(sum(map(_is_torn, cells)) for cells in split) if numbers else 0
    return numbers > 0, -torn, numbers, len(split) * (separator != " ")


def _is_torn(cell: str) -> bool:
    """Whether a number is left in the cell beside a separator, as where `6,793|a` is split at its comma."""
    return not is_number(cell) and any(map(is_number, re.split("[\t;|,]", cell)))
