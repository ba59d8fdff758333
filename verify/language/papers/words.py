"""The text of an environment as sentences of words, formulas and references."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from verify.documents.model import Barrier, Formula, Mark, Piece, Prose
from verify.documents.references import IN_PROSE, is_a_label, names_of
from verify.documents.source import Span, between

FORMULA, REFERENCE = "$", "@"  # as the `text` of a Word
_A_FORMULA, _UNREAD, _A_HEADING = "\0", "\1", "\2"
_ABBREVIATED, _PROPER = ("a.s.", "i.i.d."), ("gaussian", "bernoulli", "rademacher", "poisson", "normal")
_SPACE = (
    r"[\s~{}*_]|\\[ @]"
    r"|\\(?:emph|text(?:bf|it|rm|sl|up|normal)|em|it|bf|noindent|(?:begin|end)\{subequations\})(?![a-zA-Z])"
    r"|^[ \t]*>|^[ \t]*:[\w-]+:[^\n\0]*"
)
_MARKUP = r"~~|^[ \t>]*\*(?=[ \t])"  # struck text and a bullet, which are no mere emphasis
_NEXT = re.compile(
    rf"(?P<reference>{IN_PROSE.pattern})|\A\s*\x02[ >]*#[^\n]*|(?P<markup>{_MARKUP})|{_SPACE}"
    r"|(?P<word>\\?[^\W_]+(?:\.[a-z])*(?:(?<=\.[a-z])\.)?|.)",
    re.M,
)
_CLOSING = re.compile(
    r"(?<!\\right)(?<![\\.])([.,;])(?:\s|\\\\|\\[,;! ]|\\(?:end|label|tag)\{[^{}]*\}|\\(?![lc]?dots)[a-z]+|[}$])*$"
)
_MARKDOWN_LABEL = re.compile(r"[ \t]*\([\w:.-]+\)[ \t]*$", re.M)


class Word(NamedTuple):
    text: str  # in lower case
    span: Span
    formula: Formula | None = None
    label: str = ""  # to which it refers
    is_capitalised: bool = False


Sentence = list[Word]


def span_of(words: Sequence[Word]) -> Span:
    return between(words[0].span, words[-1].span)


def sentences_of(pieces: Sequence[Piece]) -> list[Sentence]:
    """Without their full stops."""
    sentences: list[Sentence] = [[]]
    for word in _words(pieces):
        last = sentences[-1][-1].formula if sentences[-1] else None
        has_a_stop = bool(sentences[-1]) and sentences[-1][-1].text in _ABBREVIATED and word.text not in _PROPER
        if word.text == "." or (word.is_capitalised and (has_a_stop or (last and last.kind == "display"))):
            sentences.append([])
        if word.text != "." and (word.text != "," or sentences[-1]):
            sentences[-1].append(word)
    return [each for each in sentences if each]


def _words(pieces: Sequence[Piece]) -> Iterator[Word]:
    texts = [_text(piece) for piece in pieces]
    ends, text, position = list(accumulate(map(len, texts))), "".join(texts), 0
    while found := _NEXT.match(text, position):
        position, number = found.end(), bisect_right(ends, found.start())
        piece = pieces[number]
        start = min(piece.start + found.start() - (ends[number] - len(texts[number])), piece.end)
        span = piece.page.span(start, min(start + len(found[0]), piece.end))
        if isinstance(piece, Formula):
            yield Word(FORMULA, piece.place, piece)
            if closing := _CLOSING.search(piece.text):
                yield Word(closing[1], piece.place)
            if piece.kind == "display" and (label := _MARKDOWN_LABEL.match(text, position)):
                position = label.end()
        elif found["reference"] and (named := IN_PROSE.match(text, found.start())) and not is_a_label(named):
            yield from (Word(REFERENCE, span, label=name) for name in names_of(named))
        elif word := found["word"] or found["markup"]:
            yield Word("?" if word in (FORMULA, REFERENCE) else word.lower(), span, is_capitalised=word[0].isupper())


def _text(piece: Piece) -> str:
    if isinstance(piece, Prose):
        return piece.text
    if isinstance(piece, Barrier) and piece.what == "a heading":
        return _A_HEADING
    return _A_FORMULA if isinstance(piece, Formula) else "" if isinstance(piece, Mark) else _UNREAD
