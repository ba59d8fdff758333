"""What leaves a sum, an integral, a derivative or an expectation, or is dropped as a constant, must be fixed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from verify.language.latex.parsing.names import Lettered, lettered
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.findings import Finder
from verify.scan.links import Link, has_derivative
from verify.scan.reading import trees
from verify.scan.reading.densities import densities_in
from verify.scan.reading.enumerating import INTEGRALS, summed_in
from verify.scan.reading.means import drawn_by, means_in, outside_means, variables_of
from verify.scan.reading.uses import outermost_symbols, uses_in
from verify.scan.reservations import mentions
from verify.scan.reservations.mentions import Mention
from verify.scan.reservations.vocabulary import unusual_word
from verify.scan.trials import Trial

_OPERATORS = ("sum", "prod", "lim", "max", "min", "sup", "inf", *INTEGRALS)
# In a clause, where `@` is the symbol.
_MOVES = re.compile(
    r"(?:its|their|a) (?:own|different|separate|fresh) (?:[\w-]+ ){,2}@|schedul|"
    r"\b(?:halv|doubl|decay|anneal|adapt|shrink|reduc|decreas|increas|rais|lower|resampl|redraw|recomput|adjust)\w* "
    r"(?:the |its )?(?:[\w-]+ ){,2}@.*\b(?:each|every|over|as|during|with)\b|"
    r"\b(?:adaptive|decaying|time.varying|\w+.(?:dependent|specific)|per.\w+) (?:[\w-]+ ){,2}@|"
    r"@.*\b(?:different\w*|separately|anew|afresh|individually) (?:for|at|in|on) (?:each|every)|"
    r"@\s+(?:(?:which|that|is|are|may|can|will|also|now|itself|then|being|be|gets?)\s+)*"
    r"(?:(?:chang|var[yi]|differ|increas|decreas|grow|shrink|decay|drift|scal|ris|fall|fluctuat)\w* "
    r"(?:\w+ly )?(?:with|over|from|across|between|along|as|in time|at each|at every)\b|"
    r"(?:re)?(?:comput|estimat|calculat|chosen|learn[et]|fitt?|deriv|determin|select|tun)\w* "
    r"(?:from|by|on|using|after|for each)\b|"
    r"depend(?:s|ing|ent)? on|annealed|halved|decayed|resampled|redrawn|adapted)",
    re.I,
)
_BY_CHANCE = re.compile(
    r"\b(?:roll|toss|flip|draw[sn]?|sampl(?:ed|ing)|shuffl|at random|first time|until|ends? at|terminat|"
    r"(?:has|have|with) (?:zero |unit )?(?:mean|variance)|"
    r"distributed|(?:is|are)(?: \w+)? (?:standard )?(?:normal|gaussian)\b)",
    re.I,
)
_FIXED = re.compile(
    r"\b(?:fix|constant|deterministic|non-?random|not random|known|condition|given|measurable|independent of|"
    r"(?:not|n't|nor does) (?:depend|contain|involve|change|vary)|the same for)|固定|常数|给定|无关",
    re.I,
)
_NO_TIE = re.compile(r"[,;]|\b(?:and|or|respect|w\.r\.t|derivative|gradient|than|times|then|we)\b|^\W*$|[^\x00-\x7f]")


def doubts(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    near = mentions.beside(link.formula, finder.conventions)
    held = _held(link)
    if leeway := true.question.notation.leeway:
        variables = {each.base.text for each in leeway.variables}
        dropped = (link.left.letters ^ link.right.letters) - variables - leeway.held
        held |= dict.fromkeys(dropped, variables)
    for each in near:
        if each.symbol.name in held and each.tex.kind != "run" and (word := _MOVES.search(each.clause)):
            said = " ".join(word[0].replace("@", each.symbol.name).split())
            yield f'it is true if {each.symbol.name} is fixed, and the text says "{said}"'
    for each in near:
        if not _FIXED.search(each.sentence):
            for variable in sorted(held.get(each.symbol.name, set()) & _tied_to(each, near)):
                yield f"it is true if {each.symbol.name} does not depend on {variable}, and the text ties it to that"
    if any(means_in(link.tex)):
        yield from _of_expectations(link, true, near, finder)


def _name(symbol: Lettered) -> str:
    return replace(symbol, powers=()).name


def _operands(tex: Tex) -> Iterator[tuple[set[str], Tex]]:
    """Each with the letters that its operator binds."""
    yield from (({each.base.text for each in drawn_by(mean)[0]}, mean.body) for mean in means_in(tex))
    for run in (node.children for node in tex.walk() if node.kind == "run"):
        for position, sign in enumerate(run[:-1]):
            if sign.base.text in _OPERATORS:
                whole = run_of(run[position:])
                named = {name.base.text for name, _ in variables_of(sign.sub)} if sign.sub else set()
                bound = trees.bound_in(sign) | named | {each.base.text for each in summed_in(whole)}
                yield bound, run_of(run[position + 1 :])


def _held(link: Link) -> dict[str, set[str]]:
    """The symbols that leave an operator, each with the variables that it must be free of."""
    operands, uses = list(_operands(link.tex)), uses_in(link.tex).symbols
    within = {tex: bound for bound, body in operands for tex, _ in outermost_symbols(body)}
    free = {use.symbol.head for use in uses if use.tex not in within}
    is_worked_out = not all(any(_operands(side)) for side in (link.left, link.right))
    varied = {use.symbol.head for use in uses if use.is_varied}
    differentiated = {node for side in link.tex.children if varied and has_derivative(side) for node in side.walk()}
    moving = varied | {*_differentiated_alone(link)}
    found: dict[str, set[str]] = {}
    for use in uses:
        shown = use.tex.letters | (use.brackets.letters if use.brackets else set())
        is_gone = is_worked_out and use.symbol.stem not in link.left.letters & link.right.letters
        if use.tex in within and (use.symbol.head in free or is_gone) and not shown & within[use.tex]:
            for name in (_name(use.symbol), *use.script_letters):
                found.setdefault(name, set()).update(within[use.tex])
        if use.tex in differentiated and use.symbol.head not in moving and not shown & varied:
            found.setdefault(_name(use.symbol), set()).update(varied)
    return found


def _differentiated_alone(link: Link) -> Iterator[str]:
    """The L of `\\partial L / \\partial w`."""
    for run in (node.children for node in link.tex.walk() if node.kind == "run"):
        for sign, operand in pairwise(run):
            if sign.base.text in ("∂", "d", "∇") and (symbol := lettered(operand)):
                yield symbol.head


def _tied_to(mention: Mention, near: Sequence[Mention]) -> set[str]:
    """The symbols that its clause goes on to name, as in "$v$ is the velocity at time $t$"."""
    piece, found = mention.formula.piece, set[str]()
    for other in near:
        between = piece.page.text[piece.end : other.formula.piece.start]
        if other.formula.number == mention.formula.number + 1 and mentions.is_one_sentence(between):
            is_the_same = mention.symbol.stem in other.tex.letters
            found |= set() if _NO_TIE.search(between) else other.tex.letters if is_the_same else {other.symbol.head}
    return found


def _of_expectations(link: Link, true: Trial, near: Sequence[Mention], finder: Finder) -> Iterator[str]:
    """Where no subscript or condition says what an expectation runs over, it runs over all that may be random."""
    plain = [mean for mean in means_in(link.tex) if not (mean.under or mean.given)]
    inside = {_name(symbol): symbol for mean in plain for _, symbol in outermost_symbols(mean.body)}
    outside = {*map(_name, outside_means(link.tex))}
    outside |= {name for name, each in inside.items() if each.head in true.setting.constants} - _on_both_sides(link)
    ends = (node.sup for mean in plain for node in mean.body.walk() if node.sup and node.base.kind == "operator")
    counts = {symbol.name: symbol for end in ends for _, symbol in outermost_symbols(end)}
    words = mentions.passage(link.formula)
    for name, symbol in sorted(({name: inside[name] for name in inside.keys() & outside} | counts).items()):
        own = [each for each in near if each.symbol.head == symbol.head and each.tex.kind != "run"]
        if any(_FIXED.search(each.clause) for each in own):
            continue
        for each in own:
            found = _BY_CHANCE.search(each.predicate if symbol.stem.islower() else each.sentence)
            if word := found[0] if found else unusual_word(each.predicate):
                yield f'it is true if {name} is not random, and the text says "{word}" of it'
        if (_is_random_by_habit(symbol, words) or _has_chances(symbol, link, finder)) and not _FIXED.search(words):
            yield f"it is true if {name} is not random, and nothing says that it is held fixed"
    varied = {use.symbol.head for use in uses_in(link.tex).symbols if use.is_varied}
    for each in near if varied else ():
        if each.symbol.name in inside and _BY_CHANCE.search(each.clause):
            for variable in sorted(varied & _tied_to(each, near)):
                yield f"it is true if the distribution of {each.symbol.name} does not depend on {variable}"


def _on_both_sides(link: Link) -> set[str]:
    ours, theirs = ({_name(symbol) for _, symbol in outermost_symbols(side)} for side in (link.left, link.right))
    return ours & theirs


def _is_random_by_habit(symbol: Lettered, words: str) -> bool:
    """An estimate, a noise, an iterate of a run, or the ratio of importance sampling."""
    scripts = {letter for each in (symbol.sub, symbol.upper) if each for letter in each.letters}
    is_an_iterate = symbol.stem in ("x", "w", "theta", "s", "g", "v") and bool(scripts & {"t", "k"})
    is_a_ratio = symbol.stem in ("rho", "w", "W") and bool(re.search(r"importance|off.policy", words, re.I))
    return is_an_iterate or is_a_ratio or "hat" in symbol.marks or symbol.stem in ("xi", "zeta")


def _has_chances(symbol: Lettered, link: Link, finder: Finder) -> bool:
    """Whether a formula nearby has it alone in an expectation, or on the left of an event."""
    near = [each.tree for each in finder.conventions.inline_near(link.formula) if each.tree]
    bodies = [mean.body for tree in near for mean in means_in(tree)]
    events = (event for tree in near for each in densities_in(tree) for event in each.of if event.kind == "chain")
    return any(each.letters == {symbol.stem} for each in (*bodies, *(event.children[0] for event in events)))
