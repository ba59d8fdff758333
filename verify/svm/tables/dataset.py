"""Two classes of points from a CSV file. A decimal means exactly what is written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import numpy as np

from verify.report.text import count, shorten
from verify.svm.tables.headings import (
    is_a_mere_variable,
    stands_for_no_name,
    suggests_a_row_number,
    suggests_an_identifier,
    suggests_the_label,
    suits_a_last_label,
)
from verify.svm.tables.numerals import MARKS, decimal_mark, is_missing, is_number, read_number, read_plain
from verify.svm.tables.table import Table, counts_rows, rival_labels

Key = Decimal | str
LISTED_CLASSES, LONGEST_CLASS = 12, 40
FEWEST_COUNTED = 10  # rows; 0, 1, 2 are as likely the coordinates of a small example


@dataclass(frozen=True)
class Dataset:
    rows: np.ndarray  # of Decimals
    signs: list[int]
    numbers: list[int]  # of each row among all the file's data rows, from 1
    columns: list[str]
    label: str
    positive: str
    negative: str
    notes: list[str]  # on every line and column that is left out
    counter: int | None = None  # the position of a feature that has no name, and may only number the rows


def read_dataset(
    path: Path,
    *,
    label: str | None = None,
    positive: str | None = None,
    negative: str | None = None,
    ignore: Sequence[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> Dataset:
    """Raises SourceError, whose column is the number of a cell in its row."""
    chosen = [name.strip() for name in (positive, negative) if name is not None]
    table = Table(path, label, header, encoding, chosen, ignore)
    columns = _feature_columns(table, ignore)
    values = _read_values(table, columns, decimal)
    classes = _Classes(table)
    upper, lower = classes.sides(positive, negative)
    if label is None:
        _refuse_another_label(table, ignore)
    kept = [row for row, key in enumerate(classes.keys) if key in upper or key in lower]
    if len(kept) < len(values):
        others = classes.listed(set(classes.sizes) - upper - lower)
        table.notes.append(f"left out as being in neither class: {others}")
    return Dataset(
        rows=values[kept],
        signs=[1 if classes.keys[row] in upper else -1 for row in kept],
        numbers=[row + 1 for row in kept],
        columns=[table.name(column) or f"column {column + 1}" for column in columns],
        label=table.describe(table.label),
        positive=classes.named(upper),
        negative=classes.named(lower),
        notes=table.notes,
        counter=_counter(table, columns),
    )


def _feature_columns(table: Table, ignore: Sequence[str]) -> list[int]:
    ignored = {table.column(name, "--ignore") for name in ignore}
    if table.label in ignored:
        raise table.whole_error(table.label, f"--ignore: {table.describe(table.label)} is the label; give --label")
    columns = []
    for column in range(table.width):
        if column == table.label:
            continue
        name, cells = table.name(column), [line.cells[column] for line in table.rows]
        heads_the_rows = not name and (table.header or table.has_row_names) and column == 0
        is_whole = (
            not any(map(_has_fraction, cells)) if stands_for_no_name(name) or suggests_a_row_number(name) else False
        )
        if column in ignored:
            table.notes.append(f"{table.describe(column)} is left out, as asked")
        elif not name and not any(cells):
            table.notes.append(f"{table.describe(column)} is left out: it is empty")
        elif (heads_the_rows or is_whole) and counts_rows(cells):
            table.notes.append(f"{table.describe(column)} is left out: it only numbers the rows")
        elif (
            (heads_the_rows and table.has_row_names)
            or (suggests_an_identifier(name) and not any(map(_has_fraction, cells)))
            or is_whole
            and stands_for_no_name(name)
        ):
            table.notes.append(f"{table.describe(column)} is left out: it only names the rows")
        elif is_whole and len(set(cells)) == len(cells):
            fix = f"give --ignore {column + 1} if it does, or rename it if it is a feature"
            raise table.whole_error(column, f"{table.describe(column)} may only number the rows; {fix}")
        elif heads_the_rows:
            message = "column 1 has no name; give --ignore 1 if it names the rows, or name it if it is a feature"
            raise table.whole_error(column, message)
        else:
            columns.append(column)
            if counts_rows(cells) and len(cells) >= FEWEST_COUNTED:
                table.notes.append(
                    f"{table.describe(column)} is used as a feature, but seems to number the rows; "
                    f"--ignore {column + 1} leaves it out"
                )
    if not columns:
        raise table.whole_error(0, "no column is left beside the label; at least one feature is needed")
    return columns


def _refuse_another_label(table: Table, ignore: Sequence[str]) -> None:
    """A last column of numbers that is the label only by its place must have no rival."""
    last = table.label
    if last != table.width - 1 or suits_a_last_label(table.name(last)) or _value(table.rows[0].cells[last]) is None:
        return
    ignored = {table.column(name, "--ignore") for name in ignore}
    for column in (each for each in range(last) if each not in ignored):
        name, values = table.name(column), {line.cells[column].casefold() for line in table.rows}
        is_grouping = suggests_an_identifier(name) or suggests_the_label(name)
        has_classes = 2 <= len(values) < len(table.rows) and (is_grouping or len(values) == 2)
        if has_classes and table.chosen <= values and not is_a_mere_variable(name):
            raise table.whole_error(column, rival_labels(column, name, last, table.name(last)))


def _counter(table: Table, columns: list[int]) -> int | None:
    if table.header or len(columns) < 2 or len(table.rows) < FEWEST_COUNTED:
        return None
    return next(
        (at for at, column in enumerate(columns) if counts_rows([row.cells[column] for row in table.rows])), None
    )


def _has_fraction(cell: str) -> bool:
    return is_number(cell) and bool(re.search("[.,]0*[1-9]", cell))


def _read_values(table: Table, columns: list[int], decimal: str | None) -> np.ndarray:
    cells = [[line.cells[column] for column in columns] for line in table.rows]
    mark, doubtful = MARKS[decimal or "point"], None
    if decimal is None:
        mark, doubtful = decimal_mark([cell for row in cells for cell in row], table.separator)
    values = np.empty((len(cells), len(columns)), dtype=object)
    for row, texts in enumerate(cells):
        if doubtful not in texts and (plain := read_plain(texts, mark)) is not None:
            values[row] = plain
            continue
        for place, (column, text) in enumerate(zip(columns, texts, strict=True)):
            if text == doubtful:
                message = f"{text!r} could have a decimal mark or a thousands mark; give --decimal point or comma"
                raise table.cell_error(row, column, message)
            try:
                values[row, place] = read_number(text, mark)
            except ValueError as error:
                raise table.cell_error(row, column, str(error)) from None
    return values


class _Classes:
    """The label column. Numbers compare by value, so 1 and 1.0 are one class and 10 is greater than 9."""

    def __init__(self, table: Table) -> None:
        self.table = table
        labels = [line.cells[table.label] for line in table.rows]
        spellings = list(dict.fromkeys(labels))
        for label in spellings:
            if is_missing(label) and not (label and label.casefold() in table.chosen):
                found = f"{label!r} marks a missing label" if label else "the label is empty"
                raise table.cell_error(labels.index(label), table.label, f"{found}; fill it in, or remove the row")
        self.numeric = all(_value(label) is not None for label in spellings)
        # Two spellings are two classes, even A and a. Among more, those that differ only in case are one.
        self.fold = len(spellings) != 2 or spellings[0].casefold() != spellings[1].casefold()
        keys = {label: self._key(label) for label in spellings}
        self.keys = [keys[label] for label in labels]
        self.sizes = Counter(self.keys)
        self.names: dict[Key, str] = {}
        for label, key in keys.items():
            if self.names.setdefault(key, label) != label:
                table.notes.append(f"the labels {self.names[key]!r} and {label!r} are read as one class")

    def sides(self, positive: str | None, negative: str | None) -> tuple[set[Key], set[Key]]:
        """The positive and the negative classes. One that is chosen alone stands against all the rest."""
        everything = set(self.sizes)
        where = self.table.describe(self.table.label)
        if len(everything) == 1:
            raise self._error(
                f"{where} has only one class, {self.listed(everything)}; two are needed, "
                "so add rows of the other, or give --label if the labels are in another column"
            )
        upper, lower = self._chosen(positive, "--positive"), self._chosen(negative, "--negative")
        if upper & lower:
            raise self._error(f"--positive and --negative both name {self.named(upper)!r}; choose two classes")
        if not upper and not lower:
            if len(everything) > 2:
                lone_first = self.table.header is None and self.sizes[self.keys[0]] == 1
                raise self._error(
                    f"{where} has {len(everything)} classes: {self.listed(everything)}; choose two with --positive "
                    "and --negative, or give --label if the labels are in another column"
                    + (", or --header if the first row is a header" if lone_first else "")
                )
            upper = {max(everything)}
        return upper or everything - lower, lower or everything - upper

    def named(self, keys: set[Key]) -> str:
        return shorten(" or ".join(self.names[key] for key in sorted(keys)), 3 * LONGEST_CLASS)

    def listed(self, keys: set[Key]) -> str:
        first = sorted(keys)[:LISTED_CLASSES]
        shown = ", ".join(
            f"{shorten(self.names[key], LONGEST_CLASS)!r} ({count(self.sizes[key], 'row')})" for key in first
        )
        return shown if len(keys) == len(first) else f"{shown} and {len(keys) - len(first)} more"

    def _key(self, label: str) -> Key:
        value = _value(label) if self.numeric else None
        if value is not None:
            return value
        return label.casefold() if self.fold else label

    def _chosen(self, label: str | None, option: str) -> set[Key]:
        if label is None:
            return set()
        key = self._key(label.strip())
        if key not in self.sizes:
            raise self._error(f"{option}: no row has the label {label!r}; there are {self.listed(set(self.sizes))}")
        return {key}

    def _error(self, message: str) -> Exception:
        return self.table.whole_error(self.table.label, message)


def _value(label: str) -> Decimal | None:
    """A label's value as a number. A bare sign counts as one, so that + is greater than -."""
    text = label + "1" if label in ("+", "-") else label
    try:
        return read_number(text, "," if "," in text else ".")
    except ValueError:
        return None
