"""What the writing out of shorthand takes for granted, the text must bear out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.scan import prose
from verify.scan.findings import Finder
from verify.scan.links import Link
from verify.scan.reading.uses import uses_in
from verify.scan.reservations import mentions
from verify.scan.reservations.constants import made_of
from verify.scan.reservations.vocabulary import unusual_word
from verify.scan.trials import Trial

_PARTITION = re.compile(r"partition|bayes|total probability|exhaustive|hypothes[ie]s|classes|全概率|贝叶斯|划分", re.I)
_OVERLAP = re.compile(
    r"overlap|(?:any|arbitrary) events|not (?:\w+ )?(?:disjoint|exclusive|exhaustive|a partition)", re.I
)
_INDEPENDENCE = re.compile(r"independent|\\perp")
_NO_CHAIN = re.compile(
    r"monte carlo|\b(?:beyond|unlike|than|violat\w+|relax\w*|drop\w*|breaks?|fails?|not?|without|but)\b", re.I
)
_A_PART = re.compile(r"mini.?batch|sub.?sampl|subset", re.I)
_MORE_VALUES = re.compile(r"\b(?:three|four|five|six|ten|several|counts|digits|extend\w*|generali[sz]\w+)\b", re.I)


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    notation = true.question.notation
    if (letter := notation.uniformity.partition) and not prose.last_says(link.formula, _PARTITION, _OVERLAP):
        yield f"it is true if the events {letter} form a partition, and the text does not say so"
    yield from _of_stated_structure(link, notation.uniformity.notes)
    for name in notation.uniformity.binary:
        if _may_have_other_values(name, link, finder):
            yield f"it is true if {name} has just these two values, and the text does not plainly say so"
    if notation.leeway:
        variables = {each.base.text for each in notation.leeway.variables}
        if prose.speaks_of_dependence(link.formula):
            yield "it is true unless what it drops depends on its variable"
        for use in uses_in(true.question.substituted(link.tex)).symbols:
            name = replace(use.symbol, powers=()).name
            is_hidden = use.brackets is None and use.symbol.stem not in variables | notation.leeway.held
            for letter in sorted(variables & made_of(name, link, finder) - use.tex.letters if is_hidden else ()):
                yield f"it is true if {name} does not depend on {letter}, and its definition does"
            if is_hidden and use.symbol.stem == "Z" and notation.leeway.is_in_a_parameter:
                yield "it is true if Z is a constant, and a normaliser depends on the parameters"


def _of_stated_structure(link: Link, notes: Sequence[str]) -> Iterator[str]:
    words = mentions.passage(link.formula)
    for note in notes:
        word: str | None = None
        if "Markov" in note:
            word = (found := _NO_CHAIN.search(_from_its_sentence(re.compile("(?i)markov"), words))) and found[0]
        elif "sample" in note:
            word = (found := _A_PART.search(words)) and found[0]
        elif _INDEPENDENCE.search(note):
            word = unusual_word(_from_its_sentence(_INDEPENDENCE, words))
        if word:
            yield f'it is true if {note}, and the text says "{word}"'


def _from_its_sentence(said: re.Pattern[str], words: str) -> str:
    """The words from the start of the last sentence that says it."""
    sentences = re.split(r"(?<=[.!?])\s+", words)
    return " ".join(sentences[max((n for n, each in enumerate(sentences) if said.search(each)), default=0) :])


def _may_have_other_values(name: str, link: Link, finder: Finder) -> bool:
    words, near = mentions.passage(link.formula), mentions.beside(link.formula, finder.conventions)
    called = {
        each.symbol.stem for each in near if re.search(r"binary (?:\w+ )?@|@ (?:is|be) (?:a )?binary", each.clause)
    }
    is_of_another = bool(called) and name.partition("_")[0] not in called
    is_signed = bool(re.search(r"\$\s*(?:-|\\pm)\s*1\s*\$", words)) and not re.search(r"-\s*1", link.formula.piece.text)
    return is_of_another or is_signed or bool(_MORE_VALUES.search(words))
