"""What the name of a column says about it."""

from __future__ import annotations

import re

_LABEL = re.compile(r"(?:class[ _]?)?labels?", re.I)
_LIKELY_LABEL = re.compile(r"class(?:es)?|target|outcome|response|diagnosis", re.I)
_IDENTIFIER = re.compile(r"(?i:(?:.*[ _.-])?id)|.*[a-z]I[Dd]")
_ROW_NUMBER = re.compile(r"index|idx|row|rownames|n[or]\.?|#|unnamed: 0|\.\.\.1", re.I)


def is_plainly_the_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name))


def suggests_the_label(name: str) -> bool:
    """`y` is not among these, as it is a coordinate just as often."""
    return is_plainly_the_label(name) or bool(_LIKELY_LABEL.fullmatch(name))


def suggests_an_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def suggests_a_row_number(name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(name))
