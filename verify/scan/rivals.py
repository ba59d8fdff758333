"""Other readings that the notes leave open. A link holds only if none of them makes it false."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.scan import prose
from verify.scan.findings import STEPS
from verify.scan.model.base import Reading
from verify.scan.reading.conventions import Key, key_of
from verify.scan.reading.enumerating import MOMENTS
from verify.scan.reading.uses import uses_in
from verify.scan.trials import Trial

_SELDOM_NUMBERS = tuple("ABHJKPQSUVWX")


def refuting(true: Trial) -> str | None:
    """In words, one under which the link is false."""
    with true.setting.fuel.portion(STEPS):
        for words, reading in _readings(true):
            if (rival := true.under(reading)).tried and not rival.is_true:
                return words
    return None


def _readings(true: Trial) -> Iterator[tuple[str, Reading]]:
    if capitals := _undeclared_capitals(true):
        kinds = {**true.model.kinds, **dict.fromkeys(capitals, "matrix")}
        names = ", ".join(sorted({key.head for key in capitals}))
        yield f"{names} may be a matrix or a set", replace(true.reading, kinds=kinds)  # type: ignore[arg-type]
    for notation in prose.own_notations(true.question.formula):
        if notation in true.model.notations:
            yield f"the text has its own {notation}", replace(true.reading, own_notation=notation)


def _undeclared_capitals(true: Trial) -> list[Key]:
    """Those that are numbers only for want of a declaration. In an expectation, a capital is a random number."""
    setting, statement = true.setting, true.setting.parts[0]
    if any(node.text in ("E", "E_bb", *MOMENTS) for node in statement.walk()):
        return []
    conventions, formula = setting.conventions, setting.formula
    return [
        key
        for use in uses_in(statement).symbols
        if use.symbol.stem in _SELDOM_NUMBERS
        and true.model.kinds.get(key := key_of(use.symbol, False)) == "number"
        and not (use.script_letters or key.head in setting.sizes or conventions.declaration(use.symbol, formula))
        and not conventions.is_positive(key.head, formula)
    ]
