"""A file of separated values as a table: its separator, its header, and the lines that hold data."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median_high

from verify.documents.source import SourceError, Span
from verify.report.text import count, shorten
from verify.svm.numerals import is_missing, is_number

# In order of preference, for a file that reads equally well with several.
SEPARATORS = "\t;,| "
SAMPLE = 60
LABEL_NAMES = frozenset({"label", "labels", "class", "target", "y"})


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table:
    """Columns count from 0 here and from 1 in messages. Every line that is neither header nor data gets a note."""

    def __init__(self, path: Path, label: str | None, header: bool | None, encoding: str, chosen: list[str]) -> None:
        self.chosen = {name.casefold() for name in chosen}  # classes that are known to exist
        self.file = str(path)
        self.notes: list[str] = []
        self.header: Line | None = None
        text = self._decoded(path, encoding)
        self.separator = max(SEPARATORS, key=lambda separator: _fit(text, separator))
        lines = self._split(text)
        self.width = _width(lines)
        if self.width < 2:
            raise self.error(
                lines[0].number,
                0,
                "found one column, but a label and at least one feature are needed; "
                "separate them by commas, semicolons or tabs",
            )
        self.label = self._find_label(lines, label)
        self.rows = self._find_data(lines, label, header)
        if label is not None:
            self.label = self.column(label, "--label")
        self._check_widths()
        if all(len(line.cells) > self.width for line in self.rows):
            self.notes.append(f"every column after column {self.width} is left out: it is empty")

    def error(self, line: int, column: int, message: str) -> SourceError:
        return SourceError(Span(self.file, line, column + 1, line, column + 2), message)

    def cell_error(self, row: int, column: int, message: str) -> SourceError:
        return self.error(self.rows[row].number, column, f"row {row + 1}, {self.describe(column)}: {message}")

    def whole_error(self, column: int, message: str) -> SourceError:
        return self.error((self.header or self.rows[0]).number, column, message)

    def name(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def describe(self, column: int) -> str:
        name = self.name(column)
        return f"column {column + 1} ({shorten(name, 60)})" if name else f"column {column + 1}"

    def column(self, wanted: str, option: str) -> int:
        """The column of this name, or else of this number."""
        names = [self.name(column) for column in range(self.width)]
        matches = _matches(names, wanted)
        if len(matches) > 1:
            raise self.whole_error(matches[1], f"{option}: several columns are named {wanted!r}; give a number")
        position = matches[0] if matches else _position(wanted, self.width)
        if position is None:
            known = f"one of {shorten(', '.join(names))}, or" if self.header else "as there is no header,"
            raise self.whole_error(0, f"{option}: no column {wanted!r}; give {known} a number from 1 to {self.width}")
        return position

    def _decoded(self, path: Path, encoding: str) -> str:
        advice = "save it as CSV in UTF-8, or give --encoding (such as cp1252 or utf-16)"
        try:
            text = path.read_text(encoding=encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            line = error.object[: error.start].count(b"\n") + 1 if isinstance(error, UnicodeDecodeError) else 1
            raise self.error(line, 0, f"this is not {encoding} text; {advice}") from None
        except LookupError:
            raise self.error(1, 0, f"--encoding: {encoding!r} is not a known text encoding") from None
        if "\0" in text:
            raise self.error(1, 0, f"this is not {encoding} text, as it has zero bytes; {advice}")
        return unicodedata.normalize("NFC", text)  # é is one letter or two, depending on who saved it

    def _split(self, text: str) -> list[Line]:
        lines: list[Line] = []
        for line in _lines(text, self.separator):
            if any("\n" in cell for cell in line.cells) and lines and _has_number(lines[-1]):
                message = "a quoted cell runs over several lines; close its quote on this line"
                raise self.error(line.number, 0, message)
            lines.append(line)
        if not lines:
            raise self.error(1, 0, "the file holds no data; give one row for each point, with its label last")
        return lines

    def _find_label(self, lines: list[Line], wanted: str | None) -> int:
        """Where the label seems to be, before the header is known."""
        if wanted is not None:
            if (position := _position(wanted, self.width)) is not None:
                return position
            for line in lines[:SAMPLE]:
                if matches := _matches(line.cells[: self.width], wanted):
                    return matches[0]
        return self.width - 1

    def _find_data(self, lines: list[Line], wanted: str | None, header: bool | None) -> list[Line]:
        labels = Counter(line.cell(self.label).casefold() for line in lines if self._has_numeric_feature(line))
        start = len(lines)
        for index, line in enumerate(lines):
            if not self._is_full(line):
                continue
            if header is False or not self._is_header(line, labels, wanted, header):
                start = start if self.header else index
                break
            self.header, start = line, index + 1
        if self.header is None:
            # With no header to mark the start, a short line that has numbers may be a damaged row.
            start = next((i for i, line in enumerate(lines[:start]) if _is_damaged_row(line)), start)
        rows = [line for line in lines[start:] if not _is_comment(line)]
        if not rows:
            raise self.error(lines[-1].number, 0, "found no rows of numbers; give one row for each point")
        if start and self.header is None and header is None:
            self._refuse_misfit_header(lines[start - 1])
        skipped = [line for line in lines[:start] if line is not self.header]
        for line in skipped + [line for line in lines[start:] if _is_comment(line)]:
            shown = shorten(self.separator.join(filter(None, line.cells)), 60)
            self.notes.append(f"line {line.number} is read as a title or comment, not as data: {shown}")
        return rows

    def _is_full(self, line: Line) -> bool:
        """Whether the line spans the table. An index column often has no name."""
        if _is_comment(line) or len(_trimmed(line.cells)) != self.width:
            return False
        return sum(map(bool, line.cells)) > 1 or self.width == 2 or not line.cells[0]

    def _features(self, line: Line) -> list[str]:
        return [cell for column, cell in enumerate(line.cells[: self.width]) if column != self.label]

    def _has_numeric_feature(self, line: Line) -> bool:
        return any(map(is_number, self._features(line)))

    def _is_header(self, line: Line, labels: Counter[str], wanted: str | None, header: bool | None) -> bool:
        """A bad first row must not pass for a header, so anything that could be a point is one."""
        if header and self.header is None:
            return True
        if self.header and self._names_label(self.name(self.label), wanted):
            return False
        label, features = line.cell(self.label).casefold(), self._features(line)
        numeric = self._has_numeric_feature(line)
        is_a_class = labels[label] > numeric
        # A line of names under a first one makes that a title. With no number of its own, a row is still a row.
        if self.header and (is_a_class or numeric or label in self.chosen):
            return False
        named = self._names_label(label, wanted)
        if not numeric and not all(map(is_missing, features)):
            return named or not is_a_class or len(features) > 1
        some_text = not all(is_number(cell) or is_missing(cell) for cell in features)
        return not is_a_class and len(labels) - numeric >= 2 and (named or some_text)

    @staticmethod
    def _names_label(cell: str, wanted: str | None) -> bool:
        return cell.casefold() in LABEL_NAMES or (not is_number(cell) and bool(_matches([cell], wanted or "")))

    def _refuse_misfit_header(self, line: Line) -> None:
        names = sum(map(bool, line.cells))
        if names > 1 and self.separator != " " and not _is_comment(line) and not _has_number(line):
            raise self.error(
                line.number,
                0,
                f"this line has {names} names, but the rows have {self.width} cells; name every column, "
                "put decimal commas in quotes, or give --no-header if this line is a title",
            )

    def _check_widths(self) -> None:
        for row, line in enumerate(self.rows):
            if any(line.cells[self.width :]) or len(line.cells) < self.width:
                found = len(_trimmed(line.cells))
                fix = "fill in what is missing" if found < self.width else "remove the extra, or put a cell in quotes"
                message = f"the row has {count(found, 'cell')} where the table has {self.width}; {fix}"
                raise self.cell_error(row, min(found, self.width), message)


def _lines(text: str, separator: str) -> Iterator[Line]:
    """The lines that are not empty, with their cells stripped of spaces."""
    source = (line.strip() + "\n" for line in io.StringIO(text)) if separator == " " else None
    reader = csv.reader(source or io.StringIO(text), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            if any(cells) and not (number == 1 and re.fullmatch("sep=.?", cells[0])):
                yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error:  # a cell past the module's size limit, which is what a quote that is never closed makes
        yield Line(number, ["\n"])


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How well the separator splits the first lines: into cells that are numbers, or else into cells at all."""
    lines = [line.cells for line in islice(_lines(text[:1_000_000], separator), SAMPLE)]
    split = [cells for cells in lines if len(cells) > 1]
    numbers = [sum(map(is_number, cells)) for cells in split]
    # The median, as a title may have numbers between any separators.
    return median_high(numbers) if 3 * len(split) > len(lines) else -1, len(split) * (separator != " ")


def _width(lines: list[Line]) -> int:
    """The usual number of cells in a row, not counting columns at the end that are empty throughout."""
    sample = [line for line in lines[: 10 * SAMPLE] if _has_number(line)] or lines
    lengths = Counter(len(line.cells) for line in sample)
    usual = max(lengths, key=lambda length: (lengths[length], length))
    return max(len(_trimmed(line.cells)) for line in lines if len(line.cells) == usual)


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _has_number(line: Line) -> bool:
    return any(map(is_number, line.cells))


def _is_comment(line: Line) -> bool:
    first = line.cells[0]
    return first.startswith("#") and not is_missing(first) and not any(line.cells[1:])


def _is_damaged_row(line: Line) -> bool:
    cells = [cell for cell in line.cells if cell]
    return is_number(cells[0]) or is_missing(cells[0]) or 2 * sum(map(is_number, cells)) >= len(cells)


def _matches(names: list[str], wanted: str) -> list[int]:
    wanted = wanted.strip()
    exact = [column for column, name in enumerate(names) if name and name == wanted]
    return exact or [column for column, name in enumerate(names) if name and name.casefold() == wanted.casefold()]


def _position(wanted: str, width: int) -> int | None:
    return int(wanted) - 1 if re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= width else None
