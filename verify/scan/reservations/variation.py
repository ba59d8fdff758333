"""A symbol that leaves a sum, an integral, a limit or an expectation is read as fixed. The text may deny that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from verify.language.latex.parsing.names import Lettered
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.findings import Finder
from verify.scan.links import Link, has_derivative
from verify.scan.reading import trees
from verify.scan.reading.enumerating import INTEGRALS, summed_in
from verify.scan.reading.means import means_in, outside_means
from verify.scan.reading.uses import USUALLY_POSITIVE, outermost_symbols, uses_in
from verify.scan.reservations import mentions
from verify.scan.trials import Trial

# In a clause, where `@` is the symbol.
_MOVES = re.compile(
    r"(?:its|their|a) (?:own|different|separate|fresh|new) (?:[\w-]+ ){,2}@|"
    r"\b(?:halv|doubl|decay|anneal|adapt|shrink|reduc|decreas|increas|rais|lower|resampl|redraw|recomput|adjust)\w* "
    r"(?:the |its )?(?:[\w-]+ ){,2}@.*\b(?:each|every|over|as|during|with)\b|"
    r"\b(?:adaptive|decaying|time.varying|\w+.(?:dependent|specific)|per.\w+) (?:[\w-]+ ){,2}@|"
    r"@\s+(?:(?:which|that|is|are|may|can|will|also|now|itself|then|being|be|gets?)\s+)*"
    r"(?:(?:chang|var[yi]|differ|increas|decreas|grow|shrink|decay|drift|scal|ris|fall)\w* "
    r"(?:\w+ly )?(?:with|over|from|across|between|along|as|in time|at each|at every)\b|"
    r"(?:re)?(?:comput|estimat|calculat|chosen|learn[et]|fitt?|deriv|determin|select|tun)\w* "
    r"(?:from|by|on|using|after|for each)\b|"
    r"depend(?:s|ing|ent)? on|annealed|halved|decayed|resampled|redrawn|adapted)",
    re.I,
)
_DRAWN = re.compile(
    r"\b(?:roll|toss|flip|draw[sn]?|sampl(?:ed|ing)|shuffl|at random|first time|until|ends? at|terminat|"
    r"(?:maximi|minimi)[sz]es the (?:sampl|empiric|observ|estimat))",
    re.I,
)
_FIXED = re.compile(
    r"\b(?:fix|constant|deterministic|non-?random|not random|known|condition|given|measurable)|固定|常数|给定", re.I
)
_SELDOM_RANDOM = {*USUALLY_POSITIVE, *"abcdkn", "theta", "delta"} - {"rho", "epsilon"}


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    leaving = {*map(_name, _leaving(link))}
    for each in mentions.beside(link.formula, finder.conventions) if leaving else ():
        if each.symbol.name in leaving and each.tex.kind != "run" and (word := _MOVES.search(each.clause)):
            said = " ".join(word[0].replace("@", each.symbol.name).split())
            yield f'it is true if {each.symbol.name} is fixed, and the text says "{said}"'
    if any(means_in(link.tex)):
        yield from _of_expectations(link, finder)


def _operands(tex: Tex) -> Iterator[Tex]:
    yield from (mean.body for mean in means_in(tex))
    for run in (node.children for node in tex.walk() if node.kind == "run"):
        for position, sign in enumerate(run[:-1]):
            if sign.base.text in ("sum", "prod", "lim", *INTEGRALS):
                yield run_of(run[position + 1 :])


def _leaving(link: Link) -> Iterator[Lettered]:
    """What stands within an operator, and in some place outside all or on one side only."""
    within = {tex: symbol for each in _operands(link.tex) for tex, symbol in outermost_symbols(each)}
    free = {symbol.head for tex, symbol in outermost_symbols(link.tex) if tex not in within}
    bound = trees.bound_in(link.tex) | {each.base.text for each in summed_in(link.tex)}
    shared = link.left.letters & link.right.letters
    for symbol in within.values():
        is_gone = symbol.stem not in shared and not (any(_operands(link.left)) and any(_operands(link.right)))
        is_shown = symbol.stem in bound or any(each.letters & bound for each in (symbol.sub, symbol.upper) if each)
        if (symbol.head in free or is_gone) and not is_shown:
            yield symbol


def _name(symbol: Lettered) -> str:
    return replace(symbol, powers=()).name


def _of_expectations(link: Link, finder: Finder) -> Iterator[str]:
    """Where no subscript or condition says what an expectation runs over, it runs over all that may be random."""
    plain = [mean for mean in means_in(link.tex) if not (mean.under or mean.given)]
    inside = {_name(symbol): symbol for mean in plain for _, symbol in outermost_symbols(mean.body)}
    outside = {_name(symbol) for symbol in outside_means(link.tex)}
    ends = (node.sup for mean in plain for node in mean.body.walk() if node.sup and node.base.kind == "operator")
    counts = {symbol.name: symbol for end in ends for _, symbol in outermost_symbols(end)}
    near, words = mentions.beside(link.formula, finder.conventions), mentions.passage(link.formula)
    for name, symbol in sorted(({name: inside[name] for name in inside.keys() & outside} | counts).items()):
        own = [each for each in near if each.symbol.head == symbol.head]
        if any(_FIXED.search(each.clause) for each in own):
            continue
        drawn = (
            word for each in own if (word := _DRAWN.search(each.clause if name in _SELDOM_RANDOM else each.sentence))
        )
        if word := next(drawn, None):
            yield f'it is true if {name} is not random, and the text says "{word[0]}"'
        if _is_random_by_habit(symbol, words) and not _FIXED.search(words):
            yield f"it is true if {name} is not random, and nothing says that it is held fixed"
    if plain and has_derivative(link.tex):
        varied = {use.symbol.head for use in uses_in(link.tex).symbols if use.is_varied}
        for each in near:
            beside = {
                other.symbol.head
                for other in near
                if other.formula is not each.formula and _share_a_sentence(each, other)
            }
            if (
                each.symbol.name in inside
                and _DRAWN.search(each.clause)
                and (moving := varied & beside - {each.symbol.head})
            ):
                yield f"it is true if the distribution of {each.symbol.name} does not depend on {min(moving)}"


def _share_a_sentence(one: mentions.Mention, other: mentions.Mention) -> bool:
    return one.sentence.replace("@", "$").replace(" ", "") == other.sentence.replace("@", "$").replace(" ", "")


def _is_random_by_habit(symbol: Lettered, words: str) -> bool:
    """An estimate, an iterate of a run, or the ratio of importance sampling."""
    scripts = {letter for each in (symbol.sub, symbol.upper) if each for letter in each.letters}
    is_an_iterate = symbol.stem in ("x", "w", "theta", "s", "g", "v") and bool(scripts & {"t", "k"})
    is_a_ratio = symbol.stem in ("rho", "w", "W") and bool(re.search(r"importance|off.policy", words, re.I))
    return is_an_iterate or is_a_ratio or "hat" in symbol.marks
