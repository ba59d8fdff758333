"""Text to tokens. Text that is no token becomes an ERROR token, so that it spoils only its own claim."""

from __future__ import annotations

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from verify.documents.files import NOT_UTF8, STRAY
from verify.documents.limits import MAX_DIGITS
from verify.documents.line import Line
from verify.documents.source import Span
from verify.documents.tex.macros import Macros
from verify.language.syntax.greek import spelt_out


class Token(NamedTuple):
    type: str  # a terminal of the grammar
    text: str  # in its plain spelling; for an ERROR, the message
    span: Span
    macros: Macros | None = None  # for a formula in notes


TOP_LEVEL = ("use", "define", "theorem", "refute", "axiom")
NOTE_STARTS = ("GIVEN", "ASSUME", "LET", "CHECK", "DEFINE", "USE", "RESET")  # the statements of a `verify:` comment
KEYWORDS = frozenset(
    (*TOP_LEVEL, "given", "let", "assume", "show", "proof", "qed", "counterexample")
    + ("have", "calc", "obtain", "such", "fix", "take", "suppose", "contradiction", "case", "induct", "sorry", "by")
    + ("in", "subset", "not", "and", "or", "implies", "iff", "forall", "exists", "true", "false")
    + ("fun", "if", "then", "else", "for")
)
_KEYWORD_AFTER = {
    "that": ("SUCH",), "only": ("BY",), "from": ("NAME",), "to": ("NAME", "NUMBER", "LATEX", "RPAR", "RSQB", "RANGLE"),
}  # fmt: skip

_SPELLINGS = {
    "∈": "in", "⊆": "subset", "∀": "forall", "∃": "exists", "¬": "not", "∧": "and", "∨": "or", "⇒": "implies",
    "⟹": "implies", "⇔": "iff", "⟺": "iff", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "==": "=",
    "→": "->", "−": "-", "**": "^", "⋅": "·", "∥": "‖", "∼": "~", "∣": "|",
    "\u2329": "⟨", "\u232a": "⟩", "\u3008": "⟨", "\u3009": "⟩",
}  # fmt: skip
_SIGNS = {
    "(": "LPAR", ")": "RPAR", "[": "LSQB", "]": "RSQB", "{": "LBRACE", "}": "RBRACE", "⟨": "LANGLE", "⟩": "RANGLE",
    "‖": "BARS", "|": "BAR", ",": "COMMA", ":": "COLON", "..": "DOTS", "->": "ARROW", "^": "CARET",
    "+": "SIGN", "-": "SIGN", "*": "TIMES", "/": "TIMES", "·": "TIMES", "⊙": "TIMES", "∉": "OUTSIDE",
    "=": "EQUALS", "!=": "COMPARE", "<": "COMPARE", "<=": "COMPARE", ">": "COMPARE", ">=": "COMPARE",
    "ℝ": "NAME", "ℕ": "NAME", "ℤ": "NAME", "~": "TILDE", ";": "SEMICOLON",
}  # fmt: skip
_FOREIGN = {
    "<=>": "write `iff`", "<->": "write `iff`", "=>": "write `implies`", "==>": "write `implies`",
    "&&": "write `and`", "&": "write `and`", "||": "write `norm(v)` for a norm, `or` between statements",
    ":=": "write `=`", "<>": "write `!=`", "=<": "write `<=`", "!": "write `not`, or `factorial(n)`",
    "×": "write `*`", "@": "write `*`", "∗": "write `*`", "÷": "write `/`", "–": "write `-`", "—": "write `-`",
    "⊂": "write `subset` or `⊆`", "√": "write `sqrt(x)`", "∇": "write `grad(e, w)`", "∂": "write `grad(e, w)`",
    "∑": "write `sum(e for i in 1..k)`", "∏": "write `prod(e for i in 1..k)`", "⊤": "write `^T`",
    "'": "write `^T` for a transpose, `grad(e, x)` for a derivative, or a name such as `x_new`",
    ".": "leave it out, or write `*` for a product",
    "...": "write a range as `1..k`", "…": "write a range as `1..k`", "//": "a comment starts with `#`",
    "%": "a comment starts with `#`", "\\": "LaTeX goes between `$` signs",
    "`": "code fences belong in a `.md` file, and each must be closed", "⌊": "write `floor(x)`",
    "⌈": "write `ceil(x)`",
}  # fmt: skip

_BLANK = re.compile(r"(?:[\s\u200b\u2060\ufeff]+|#.*)*+")
_NUMBER = re.compile(r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?P<exponent>[eE][-+]?[0-9]+)?")
_FILE_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_LATEX = re.compile(r"(\$\$?)((?:\\text\{[^{}]*\}|\\.|[^$\\])++)\1", re.S)
_STARTS_A_STATEMENT = re.compile(rf"\s*({'|'.join(TOP_LEVEL)}|given|let|assume|show|have|calc|proof|qed)\b")
_MOST_FORMULA_LINES = 100
_SIGN = re.compile("|".join(map(re.escape, sorted([*_SPELLINGS, *_SIGNS, *_FOREIGN], key=len, reverse=True))))


def lines_of(text: str) -> list[Line]:
    return [Line(line, number) for number, line in enumerate(text.split("\n"), start=1)]


class Tokeniser:
    """For one file, throughout which `α` and `alpha` are spelt as they were first."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._first_spellings: dict[str, str] = {}

    def tokens(self, lines: Iterable[Line]) -> Iterator[Token]:
        previous = ""
        pending = deque(lines)
        while pending:
            text, number, indent, cell, macros = pending.popleft()
            start = _past_blanks(text, 0)
            while start < len(text):
                line, column = number, indent + start + 1
                previous, spelling, end = _read(text, start, previous)
                if previous == "ERROR" and (longer := _formula_over_lines(text[start:], number, pending)):
                    previous, spelling, end, (text, number, indent, cell, macros) = "LATEX", *longer
                elif previous == "NAME":
                    spelling = self._first_spellings.setdefault(spelt_out(spelling), spelling)
                span = Span(self._file, line, column, number, indent + end + 1, cell)
                yield Token(previous, spelling, span, macros if previous == "LATEX" else None)
                start = _past_blanks(text, end)


def _formula_over_lines(opening: str, number: int, pending: deque[Line]) -> tuple[str, int, Line] | None:
    """Its text, its end, and its last line. It takes its further lines, but none that starts a statement."""
    text = opening
    for count, line in enumerate(islice(pending, _MOST_FORMULA_LINES if opening.startswith("$") else 0), start=1):
        if line.number != number + count or _STARTS_A_STATEMENT.match(line.text):
            break
        text += "\n" + " " * line.indent + line.text
        if "$" in line.text and (match := _LATEX.match(text)):
            for _ in range(count):
                pending.popleft()
            return match[2], len(line.text) - (len(text) - match.end()), line
    return None


def _past_blanks(text: str, start: int) -> int:
    match = _BLANK.match(text, start)
    return match.end() if match else start


def _read(text: str, start: int, previous: str) -> tuple[str, str, int]:
    """The type, the text and the end of the token at `start`."""
    if previous == "USE" and (match := _FILE_NAME.match(text, start)) and match[0] not in TOP_LEVEL:
        return "FILE", match[0], match.end()
    if _is_letter(text[start]):
        end = _end_of_name(text, start)
        word = unicodedata.normalize("NFC", text[start:end])
        reserved = word in KEYWORDS or previous in _KEYWORD_AFTER.get(word, ())
        return word.upper() if reserved else "NAME", word, end
    if match := _NUMBER.match(text, start):
        return *_number(match), match.end()
    if text[start] == "$":
        if match := _LATEX.match(text, start):
            return "LATEX", match[2], match.end()
        return "ERROR", "this formula is never closed: add `$`", len(text)
    if match := _SIGN.match(text, start):
        sign = _SPELLINGS.get(match[0], match[0])
        if sign in _FOREIGN:
            return "ERROR", f"`{sign}` is not part of the language: {_FOREIGN[sign]}", match.end()
        return _SIGNS.get(sign, sign.upper()), sign, match.end()
    return "ERROR", _stray(text[start]), start + 1


def _number(match: re.Match[str]) -> tuple[str, str]:
    if len(match[0].replace(".", "")) > MAX_DIGITS:
        return "ERROR", f"this number has more than {MAX_DIGITS:,} digits, which is the limit: write it as a power"
    if exponent := match["exponent"]:
        digits = match[0].removesuffix(exponent)
        return "ERROR", f"`{match[0]}` is not a number of the language: write `{digits}*10^({exponent[1:]})`"
    return "NUMBER", match[0]


@cache
def _is_letter(character: str) -> bool:
    if character.isascii():
        return character.isalpha() or character == "_"
    raised_or_lowered = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    return character.isalpha() and not raised_or_lowered and character not in _SIGNS


def _end_of_name(text: str, start: int) -> int:
    end = start + 1
    while end < len(text) and _continues_a_name(text[end]):
        end += 1
    return end


@cache
def _continues_a_name(character: str) -> bool:
    return _is_letter(character) or unicodedata.category(character) in ("Mn", "Mc", "Nd")


def _stray(character: str) -> str:
    if character == STRAY:
        return NOT_UTF8
    plain = unicodedata.normalize("NFKC", character)
    form = unicodedata.decomposition(character)
    if form.startswith("<super>"):
        return f"the superscript `{character}` is not part of the language: write `^{plain}`"
    if form.startswith("<sub>"):
        return f"the subscript `{character}` is not part of the language: write `[{plain}]`, or `_{plain}` in a name"
    shown = f"`{character}`" if character.isprintable() else f"the character U+{ord(character):04X}"
    if plain != character and character.isprintable():
        return f"{shown} is not part of the language: write `{plain.replace('⁄', '/')}`"
    return f"{shown} is not part of the language: remove it, or put it in a comment after `#`"
