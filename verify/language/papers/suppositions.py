"""Words that are not read, but may bring a hypothesis: "Throughout, let f be convex", or a proof's "If x > 0"."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from verify.documents.model import Formula, Piece, Prose
from verify.documents.outline import Block, Outline
from verify.documents.source import Span
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.parsed import trees_of
from verify.language.papers.letters import mentioned, states
from verify.language.papers.words import Word, sentences_of, span_of
from verify.language.syntax.notes import node_of
from verify.language.terms.names import Names

_STANDING = re.compile(
    r"\b(?:throughout|henceforth|hereafter|from now on|in what follows|in the (?:sequel|rest|remainder)"
    r"|in this (?:section|chapter|paper|appendix)|always|standing)\b",
    re.I,
)
_ASSUMING = {"let", "suppose", "assume", "assumed", "assumption", "assumptions", "fix", "consider"}
_OF_A_CASE = {"if", "suppose", "supposing", "assume", "assuming", "when", "whenever", "case"}  # before a relation
_OF_A_VALUE = {"for", "set", "setting", "choose", "choosing", "take", "taking", "pick", "picking"}  # just before one
_WITH_NO_FORMULA = re.compile(r"\b(?:otherwise|contradiction|contrary|without loss|wlog|w\.l\.o\.g)\b")
_NEARBY = 60  # pieces, which hold any sentence


def standing_over(
    theorem: Block, cited: Collection[Block], letters: set[str], outline: Outline, names: Names
) -> Span | None:
    """An earlier sentence that assumes something from there on, of these letters or by naming another assumption."""
    for position, piece in enumerate(outline.pieces[: theorem.first]):
        if not (isinstance(piece, Prose) and _STANDING.search(piece.text)):
            continue
        if outline.around(piece, "theorem", "proof") or outline.around(piece, "assumption") in cited:
            continue
        block, nearby = outline.block_of(piece), outline.pieces[max(position - _NEARBY, 0) : theorem.first]
        for words in sentences_of([each for each in nearby[: 2 * _NEARBY] if outline.block_of(each) is block]):
            if _STANDING.search(_text(words)) and not _ASSUMING.isdisjoint(word.text for word in words):
                targets = (each.block for word in words for each in outline.targets.get(word.label, []))
                names_another = any(each.kind == "assumption" and each not in cited for each in targets)
                if names_another or any(letters & mentioned(tex) for tex in _trees(words, names)):
                    return words[0].span
    return None


def first_case(proof: Sequence[Piece], names: Names, read: Collection[Formula]) -> tuple[Span, Formula] | None:
    """The first sentence that supposes something that was not `read`, and the first formula that may rest on it."""
    sentences = sentences_of(proof)
    for number, words in enumerate(sentences):
        if all(word.formula not in read for word in words) and _supposes(words, names):
            later = (word.formula for each in sentences[number:] for word in each if word.formula)
            return next(((span_of(words[:1]), formula) for formula in later), None)
    return None


def _supposes(words: Sequence[Word], names: Names) -> bool:
    start = next((place for place, word in enumerate(words) if word.text in _OF_A_CASE), len(words))
    values = [word for before, word in pairwise(words) if before.text in _OF_A_VALUE]
    relations = (tex for tex in _trees([*words[start:], *values], names) if states(tex))
    is_restricting = any(not any(member.has_dots for member in tex.members) for tex in relations)
    return is_restricting or bool(_WITH_NO_FORMULA.search(_text(words)))


def _trees(words: Sequence[Word], names: Names) -> Iterator[Tex]:
    return trees_of((node_of(word.formula) for word in words if word.formula), names)


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
