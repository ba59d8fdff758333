"""Numbers as people write them in tables, read exactly."""

from __future__ import annotations

import re
from decimal import Decimal

LONGEST = 1100  # enough for any float written out in full
MARKS = {"point": ".", "comma": ","}
MISSING = frozenset({"", "nan", "na", "n/a", "#n/a", "<na>", "null", "?"})

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_SPACERS = " '’\u00a0\u2009\u202f"
_PATTERNS = {
    mark: re.compile(
        rf"[+\-−]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_SPACERS}][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        + _EXPONENT
    )
    for mark, group in ((".", ","), (",", "."))
}
_TO_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-", **dict.fromkeys(group + _SPACERS)})
    for mark, group in ((".", ","), (",", "."))
}
_PLAIN_ROWS = {
    mark: re.compile(rf"(?:[+-]?+[0-9]++(?:[{mark}][0-9]*+)?+(?:[eE][+-]?+[0-9]{{1,3}}+)?+(?:\0(?!\Z)|\Z))++")
    for mark in MARKS.values()
}
_HUGE_EXPONENT = re.compile(r"[eE][+-]?0*[1-9][0-9]{3}")
_NO_NUMBER = re.compile(r"[+\-−]?(?:inf|infinity|∞|nan)|none|missing|[-–—.]|#[A-Z/0]+[!?]|1\.#[A-Z]+", re.I)
_ONE_GROUP = re.compile(r"[+\-−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _PATTERNS.values())


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def stands_for_a_number(cell: str) -> bool:
    """Whether it is what a program writes where it has no finite number."""
    return is_missing(cell) or bool(_NO_NUMBER.fullmatch(cell))


def read_number(cell: str, mark: str) -> Decimal:
    """The exact value. The error says what is wrong with the cell, and what to do."""
    if not cell:
        raise ValueError("the cell is empty; fill it in, or remove the row")
    if len(cell) > LONGEST:
        raise ValueError(f"the cell has {len(cell)} characters, and a number may have {LONGEST}")
    if is_missing(cell):
        raise ValueError(f"{cell!r} marks a missing value; fill it in, or remove the row")
    if not is_number(cell):
        raise ValueError(
            f"{cell!r} is not a finite number; correct it, or name the column in --label or --ignore if it holds text"
        )
    if not _PATTERNS[mark].fullmatch(cell):
        name = "point" if mark == "." else "comma"
        raise ValueError(f"{cell!r} is not a number with a decimal {name}, as the others are read; use one mark")
    if _HUGE_EXPONENT.search(cell):
        raise ValueError(f"the exponent of {cell!r} is outside -999 to 999; rescale the column")
    return Decimal(cell.translate(_TO_PLAIN[mark]))


def read_plain(cells: list[str], mark: str) -> list[Decimal] | None:
    """The values of a whole row at once, several times faster, if each is plain: no grouping and nothing wrong."""
    joined = "\0".join(cells)
    if not _PLAIN_ROWS[mark].fullmatch(joined) or max(map(len, cells)) > LONGEST:
        return None
    plain = joined.replace(mark, ".").split("\0")
    return list(map(Decimal, plain)) if len(plain) == len(cells) else None


def decimal_mark(cells: list[str], separator: str) -> tuple[str, str | None]:
    """The file's decimal mark, and a cell that could as well be read another way, if nothing settles it."""
    has_clear_point = any(cell.count(".") == 1 and not _ONE_GROUP.fullmatch(cell) for cell in cells)
    if has_clear_point and not any("," in cell for cell in cells):  # most files, without matching every cell
        return ".", None
    numbers = [cell for cell in cells if is_number(cell)]
    marked = [cell for cell in numbers if "," in cell or "." in cell]
    for cell in marked:
        if cell.count(",") + cell.count(".") > 1:  # 1,234.5 or 1.234.567 shows what each mark is for
            return "." if _PATTERNS["."].fullmatch(cell) else ",", None
    doubtful = [cell for cell in marked if _ONE_GROUP.fullmatch(cell)]
    if clear := next((cell for cell in marked if not _ONE_GROUP.fullmatch(cell)), None):
        mark = "," if "," in clear else "."
    elif separator == ",":
        mark = "."
    elif separator == ";" and len(marked) == len(numbers):  # 1,250 beside 950 is as likely a thousand and more
        mark = ","
    else:
        return ".", next(iter(doubtful), None)
    return mark, next((cell for cell in doubtful if mark not in cell), None)
