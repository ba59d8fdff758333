"""A file of separated values as a table: its separator, its header, and the lines that hold data."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verify.documents.source import SourceError, Span
from verify.report.text import count, shorten
from verify.svm.tables.headings import is_plainly_the_label, suggests_the_label
from verify.svm.tables.lines import SAMPLE, Line, lines_of, separator_of
from verify.svm.tables.numerals import is_missing, is_number, stands_for_a_number

LONGEST_QUOTE = 60


class Table:
    """Columns count from 0 here and from 1 in messages. Every line that is neither header nor data gets a note."""

    def __init__(
        self,
        path: Path,
        label: str | None,
        header: bool | None,
        encoding: str,
        chosen: list[str],
        ignore: Sequence[str],
    ) -> None:
        self.chosen = {name.casefold() for name in chosen}  # classes that are known to exist
        self.file = str(path)
        self.notes: list[str] = []
        self.header: Line | None = None
        self.has_row_names = False  # in a first column, as R writes them
        text = self._decoded(path, encoding)
        self.separator = separator_of(text)
        lines = self._split(text)
        self.width = _width(lines)
        if self.width < 2:
            raise self.error(
                lines[0].number,
                0,
                "found one column, but a label and at least one feature are needed; "
                "separate them by commas, semicolons or tabs",
            )
        first = next((place for place, line in enumerate(lines) if line.has_number and self._is_full(line)), 0)
        if first and header is not False:
            lines[first - 1] = self._aligned(lines[first - 1], lines[first:], header)
        self.label = self.width - 1 if label is None else self._find_label(lines, label)
        if label is None and header is not False:
            self._follow_the_names(lines, first, ignore)
        self.rows = self._find_data(lines, label, header)
        if label is not None:
            self.label = self.column(label, "--label")
        self._check_widths()
        if self.header is None and header is None:
            self._refuse_header_of_numbers()
            self._refuse_split_numbers()
        if self.header is None and self.label:
            self.has_row_names = self._quotes_row_names()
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
        return _described(column, self.name(column))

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
        for line in lines_of(text, self.separator):
            if any("\n" in cell for cell in line.cells) and lines and lines[-1].has_number:
                message = "a quoted cell runs over several lines; close its quote on this line"
                raise self.error(line.number, 0, message)
            lines.append(line)
        if not lines:
            raise self.error(1, 0, "the file holds no data; give one row for each point, with its label last")
        return lines

    def _aligned(self, line: Line, rows: list[Line], header: bool | None) -> Line:
        """The line above the numbers, with a cell for each column if it is a header as NumPy or R writes one."""
        names = _trimmed(line.cells)
        if line.has_number or not all(names):
            return line
        if names[0].startswith("#") and names[0] != "#" and len(names) == self.width:
            return replace(line, cells=[names[0].lstrip("# "), *names[1:]])
        if names[0] == "#" and self.separator == " " and len(names) == self.width + 1:
            return replace(line, cells=names[1:])
        if len(names) != self.width - 1 or names[0].startswith("#"):
            return line
        all_quoted = all(each.starts_with_quote for each in (line, *rows))
        row_names = [row.cells[0] for row in rows]
        # A title can have words between spaces, and a decimal comma makes a row one cell too long.
        if header or (
            len(names) > 1
            and len(set(row_names)) == len(rows)
            and (all_quoted or (self.separator not in ", " and counts_rows(row_names)))
        ):
            self.has_row_names = True
            return replace(line, cells=["", *names])
        return line

    def _quotes_row_names(self) -> bool:
        """R puts row numbers in quotes, and no other number."""
        return len({row.cells[0] for row in self.rows}) == len(self.rows) and all(
            row.starts_with_quote
            and row.cells[0].isdecimal()
            and any(is_number(cell.strip()) for cell in re.sub(r'"[^"]*"', "", row.text).split(self.separator))
            for row in self.rows
        )

    def _find_label(self, lines: list[Line], wanted: str) -> int:
        """Where the label seems to be, before the header is known."""
        if (position := _position(wanted, self.width)) is not None:
            return position
        for line in lines[:SAMPLE]:
            if matches := _matches(line.cells[: self.width], wanted):
                return matches[0]
        return self.width - 1

    def _follow_the_names(self, lines: list[Line], first: int, ignore: Sequence[str]) -> None:
        """A column that is named like the label does not become a feature unasked. `first` has the first number."""
        at = first if any(map(suggests_the_label, lines[first].cells)) else max(first - 1, 0)
        if not self._is_full(line := lines[at]):
            return
        names, last = line.cells[: self.width], self.width - 1
        rows = [row for row in lines[at + 1 :] if self._is_full(row)]
        ignored = {next(iter(_matches(names, name)), _position(name, self.width)) for name in ignore}

        def values(column: int) -> set[str]:
            return {row.cells[column].casefold() for row in rows}

        named = [column for column, name in enumerate(names) if suggests_the_label(name)]
        if not named and not _matches(names, "x") and rows and is_number(rows[0].cells[last]):
            named = [column for column in _matches(names, "y") if len(values(column)) == 2]
        named = [column for column in named if column not in ignored and names[column].casefold() not in values(column)]
        if named in ([], [last]):
            return
        at_the_end = values(last)
        could_be_last = last not in ignored and (
            not all(map(is_number, at_the_end)) or (self.chosen <= at_the_end if self.chosen else len(at_the_end) == 2)
        )
        is_plain = is_plainly_the_label(names[named[0]]) and self.separator != " " and all(map(is_number, at_the_end))
        if len(named) > 1 or (could_be_last and not is_plain):
            one, other = [*named, last][:2]
            raise self.error(line.number, one, rival_labels(one, names[one], other, names[other]))
        self.label = named[0]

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
        if self.header and labels[self.name(self.label).casefold()] > self._has_numeric_feature(self.header):
            self.notes.append(f"line {self.header.number} is read as the header, though it names a class")
        skipped = [line for line in lines[:start] if line is not self.header]
        for line in skipped + [line for line in lines[start:] if _is_comment(line)]:
            shown = shorten(self.separator.join(filter(None, line.cells)), LONGEST_QUOTE)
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
        if not numeric and not all(map(stands_for_a_number, features)):
            return named or not is_a_class or _are_surely_names(features)
        some_text = not all(is_number(cell) or stands_for_a_number(cell) for cell in features)
        return not is_a_class and len(labels) - numeric >= 2 and (named or some_text)

    @staticmethod
    def _names_label(cell: str, wanted: str | None) -> bool:
        return suggests_the_label(cell) or (
            not is_number(cell) and any(_matches([cell], each) for each in ("y", wanted or ""))
        )

    def _refuse_misfit_header(self, line: Line) -> None:
        names = sum(map(bool, line.cells))
        one_short = names == self.width - 1
        if names > 1 and (self.separator != " " or one_short) and line.cells[0][:1] != "#" and not line.has_number:
            raise self.error(
                line.number,
                0,
                f"this line has {names} names, but the rows have {self.width} cells; name every column, "
                + ("put decimal commas in quotes, " if self.separator == "," else "")
                + ("give --header if each row starts with its own name, as in R, " if one_short else "")
                + "or give --no-header if this line is a title",
            )

    def _refuse_header_of_numbers(self) -> None:
        """pandas names the columns 0, 1, 2, and those of a spectrum or a time series are numbers too."""
        first, *others = self.rows
        if not all(map(is_number, first.cells[: self.width])):
            return
        labels = Counter(row.cell(self.label) for row in others)
        label = first.cell(self.label)
        # Only where one class is set against all the rest would a class of its own go unremarked.
        is_no_class = (
            len(self.chosen) == 1 and label not in {*labels, *self.chosen} and 2 <= len(labels) <= len(others) / 2
        )
        unlike_the_rest = (
            first.cells[: self.width] == list(map(str, range(self.width)))
            and len(others) > 1
            and not any(cell.lstrip("-").isdecimal() for row in others for cell in self._features(row))
        )
        if is_no_class or unlike_the_rest:
            raise self.error(first.number, 0, "this line could be a point or a header; give --header or --no-header")

    def _refuse_split_numbers(self) -> None:
        if self.separator == "," and all(
            " " in row.cells[-1] and is_number(",".join(row.cells).rpartition(" ")[0]) for row in self.rows
        ):
            message = "the comma could part two cells, or stand within a number; separate the cells by semicolons"
            raise self.error(self.rows[0].number, 0, message)

    def _check_widths(self) -> None:
        for row, line in enumerate(self.rows):
            if any(line.cells[self.width :]) or len(line.cells) < self.width:
                found = len(_trimmed(line.cells))
                fix = "fill in what is missing" if found < self.width else "remove the extra, or put a cell in quotes"
                message = f"the row has {count(found, 'cell')} where the table has {self.width}; {fix}"
                raise self.cell_error(row, min(found, self.width), message)


def _described(column: int, name: str) -> str:
    return f"column {column + 1} ({shorten(name, LONGEST_QUOTE)})" if name else f"column {column + 1}"


def rival_labels(one: int, name: str, other: int, other_name: str) -> str:
    either = f"in {_described(one, name)} or in {_described(other, other_name)}"
    return f"the labels could be {either}; give --label {one + 1} or --label {other + 1}"


def counts_rows(cells: list[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def _are_surely_names(cells: list[str]) -> bool:
    """They stand beside a label that is one of the classes, as the cells of a damaged row would."""
    return 1 < len(cells) == len(set(cells)) and all(
        cell[:1].isalpha() and not stands_for_a_number(cell) for cell in cells
    )


def _width(lines: list[Line]) -> int:
    """The usual number of cells in a row, not counting columns at the end that are empty throughout."""
    sample = [line for line in lines[: 10 * SAMPLE] if line.has_number] or lines
    lengths = Counter(len(line.cells) for line in sample)
    usual = max(lengths, key=lambda length: (lengths[length], length))
    return max(len(_trimmed(line.cells)) for line in lines if len(line.cells) == usual)


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def _is_comment(line: Line) -> bool:
    first = line.cells[0]
    return first.startswith("#") and not is_missing(first) and not any(line.cells[1:])


def _is_damaged_row(line: Line) -> bool:
    cells = [cell for cell in line.cells if cell]
    return is_number(cells[0]) or stands_for_a_number(cells[0]) or 2 * sum(map(is_number, cells)) >= len(cells)


def _matches(names: list[str], wanted: str) -> list[int]:
    wanted = wanted.strip()
    exact = [column for column, name in enumerate(names) if name and name == wanted]
    return exact or [column for column, name in enumerate(names) if name and name.casefold() == wanted.casefold()]


def _position(wanted: str, width: int) -> int | None:
    return int(wanted) - 1 if re.fullmatch("[0-9]{1,9}", wanted) and 1 <= int(wanted) <= width else None
