"""How a mark is spelt, and how it is told from a comment that happens to start with "verify"."""

from __future__ import annotations

import re
from difflib import get_close_matches

KEYWORDS = ("check", "given", "assume", "let", "define", "use", "reset")
END_OF_COMMENT = r"[ \t.]*(?:$|-+ ?(?:>|&gt;)|[–—]|%|\)|\"|\*/|#\}|\{[%:]|<[</]|[\]}])"
INVISIBLE = r"\s\u200b-\u200d\u2060\ufeff"
_OTHER_KEYWORDS = ("theorem", "refute", "axiom", "lemma", "prove", "show", "assert", "claim", "skip")
_OPENING = re.compile(rf"[{INVISIBLE}]*verify[{INVISIBLE}]*(?P<colon>[:：])?", re.I)
_STATEMENT = re.compile(
    rf"check(?:[ \t]+[\w-]+)?(?:[ \t]+by[ \t]+(?:only[ \t]+)?\w+(?:[(,].*)?)?{END_OF_COMMENT}"
    rf"|(?:reset|theorem|use[ \t]+[\w.-]+|let|assume(?:[ \t]+\w+[ \t]*:)?){END_OF_COMMENT}"
    r"|for[ \t]+\w+[ \t]+in[ \t]+\w+\.\.\w"
    r"|given\b.*(?:\bin[ \t]+(?:(?-i:Real|Nat|Int)\b|\w+\.\.|[ℝℕℤ$])|∈|\bsubset\b|\w ?-> ?Real)"
    r"|(?:assume|let|define)\b(?:(?!-->).)*?(?:[=<>≤≥≠∈]|\w\()",
    re.I | re.M,
)
_LONGEST_LOOK = 1_000
_STARTS_THE_LANGUAGE = re.compile(
    r"(?:\s|#.*|:[\w-]+:.*)*+(?:(?:theorem|lemma|refute|axiom)\s+[^\W\d]\w*[\s:]+(?:#|(?:given|let|assume|show)\b)"
    r"|define\s+\w+\s*[(=]|use[ \t]+[\w.-]+[ \t]*(?:\n|\Z|(?:use|define|theorem|refute|axiom)\b))"
)


def statement_start(text: str, start: int, end: int) -> int | None:
    """Where the statements start, if the comment whose text is `text[start:end]` is a mark."""
    opening = _OPENING.match(text, start, end)
    if opening is None:
        return None
    is_spaced = text[opening.end() - 1].isspace()
    return opening.end() if opening["colon"] or (is_spaced and is_a_statement(text, opening.end(), end)) else None


def is_a_statement(text: str, start: int, end: int | None = None) -> bool:
    """A sentence that merely starts with a keyword is none."""
    return bool(_STATEMENT.match(text, start, min(len(text) if end is None else end, start + _LONGEST_LOOK)))


def holds_marks(text: str) -> bool:
    """Going by the raw text of a file that is not read."""
    said = re.findall(r"(?i)(?:%|<!--)\s*verify\s*:(.*)", text)
    return not all(map(is_a_reminder, said)) or "```proof" in text


def is_a_reminder(said: str) -> bool:
    """As in `% verify: is this constant right?`, which is no mark in a document that has no others."""
    words = said.split()
    is_wordy = len(words) > 2 and words[0].isalpha() and not re.search(r"[=<>∈]|\bReal\b", said)
    return is_wordy and not is_near(words[0], *KEYWORDS, *_OTHER_KEYWORDS)


def is_the_language(text: str, start: int = 0) -> bool:
    return bool(_STARTS_THE_LANGUAGE.match(text, start))


def is_near(word: str, *wanted: str) -> bool:
    return bool(get_close_matches(word.lower(), wanted, 1, 0.7))


def used_names(statements: str) -> list[str]:
    return re.findall(r"(?i)(?<![\w\\])use\s+([\w-]+(?:\.[\w-]+)*)", re.sub(r"#.*", "", statements))
