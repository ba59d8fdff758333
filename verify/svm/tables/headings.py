"""What the name of a column says about it."""

from __future__ import annotations

import re

_LABEL = re.compile(r"(?:class[ _]?)?labels?(?:[ _.-]?id)?", re.I)
_LIKELY_LABEL = re.compile(r"(?:class|target)(?:[ _.-]?id)?|classes|outcome|response|diagnosis", re.I)
_IDENTIFIER = re.compile(r"(?i:(?:.*[ _.-])?id)|.*[a-z]I[Dd]")
_ROW_NUMBER = re.compile(r"index|idx|row|rownames|n[or]\.?|#|level_0", re.I)
# What pandas and readr call a first column that has no name, each time that the file is read and written again.
_NO_NAME = re.compile(r"unnamed: 0(?:\.\d+)*|\.\.\.\d+", re.I)
_VARIABLE = re.compile(r"(?:[^\W\d]|feat(?:ure)?|var|col(?:umn)?|in(?:put)?|bit)?[ _.]?\d*", re.I)
_RESULT = re.compile(r"y|out(?:put)?|result|kind|category|group|sign", re.I)


def is_plainly_the_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name))


def suggests_the_label(name: str) -> bool:
    """`y` is not among these, as it is a coordinate just as often."""
    return is_plainly_the_label(name) or bool(_LIKELY_LABEL.fullmatch(name))


def suggests_an_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name))


def suggests_a_row_number(name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(name))


def stands_for_no_name(name: str) -> bool:
    return bool(_NO_NAME.fullmatch(name))


def is_a_mere_variable(name: str) -> bool:
    """Such as `a` or `x2`: nobody calls the labels so and then puts them first."""
    return bool(_VARIABLE.fullmatch(name))


def suits_a_last_label(name: str) -> bool:
    return suggests_the_label(name) or bool(_RESULT.fullmatch(name))
