"""Why a reading under which a link is true may not be its author's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan import instances, prose, rivals
from verify.scan.findings import STEPS, Finder
from verify.scan.links import Link, has_derivative
from verify.scan.reading import trees
from verify.scan.reading.conventions import key_of
from verify.scan.reading.enumerating import MOMENTS, mean_of, outside_means, summed_in
from verify.scan.reading.uses import COUNTERS, as_words, outermost_symbols, uses_in
from verify.scan.surroundings import is_an_update
from verify.scan.trials import Trial


def about(link: Link, true: Trial, finder: Finder) -> str | None:
    doubts = (_of_words, _of_symbols, _of_constants, _of_what_it_borrows, _of_other_readings)
    return next((why for doubt in doubts for why in doubt(link, true, finder)), None)


def _of_words(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    if any(remark.weight == "caveat" for remark in prose.remarks_on(link)):
        yield "its remark may change what it says"
    if word := prose.other_rules(link):
        yield f'it is true of real numbers, and the text says "{word}"'
    if true.model.has_an_optimum and prose.speaks_of_constraints(link.formula):
        yield "it is true of the extreme over all space, and the text may restrict that"
    if any(map(instances.is_a_chord, true.question.facts)) and not prose.bounds_a_weight(link.formula):
        yield "it is true for a weight between 0 and 1, and the text does not say that it is one"


def _of_symbols(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    if is_a_moment_of_arrays(link, true):
        yield "it is true of random numbers, and these are arrays"
    uses = uses_in(link.tex).symbols
    terms = {each for node in link.tex.walk() if node.kind == "sum" for each in node.children}
    for use in uses:
        symbol, called = use.symbol, finder.conventions.called(use.symbol.name, link.formula)
        if "set" in called and use.tex in terms:
            yield f"it is true of numbers, and {symbol.name} is a set"
        is_a_factor = use.brackets and not true.setting.is_function(use.tex, symbol, use.brackets)
        if "map" in called and is_a_factor and true.model.kinds.get(key_of(symbol, False)) != "matrix":
            yield f"it is true if {symbol.name} is a factor, and the text makes it a function"
    bold, plain = ({use.symbol.name for use in uses if (use.symbol.font == "bold") == each} for each in (True, False))
    for name in sorted(bold & plain):
        yield f"it is true if the bold and the plain {name} are one symbol"


def is_a_moment_of_arrays(link: Link, trial: Trial) -> bool:
    """A variance is read as that of a number."""
    has_one = any(each.base.text in MOMENTS for node in link.tex.walk() for each in as_words(node.factors))
    return has_one and any(kinds[0] != "number" for kinds in trial.setting.kinds.values())


def _of_constants(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    """What passes through a sum, an expectation or a derivative must not depend on its variable."""
    statement = true.setting.parts[0]
    nodes = list(link.tex.walk())
    binds = any(node.base.kind in ("operator", "word") or node.text in ("E", "E_bb") for node in nodes)
    if (binds or has_derivative(link.tex)) and prose.speaks_of_dependence(link.formula):
        yield "it is true unless one symbol depends on another, as the text says that one does"
    outside = {symbol.head for symbol in outside_means(link.tex)}
    runs = [node.factors for node in nodes if node.kind == "run"]
    for mean in (mean for run in runs for n, each in enumerate(run) if (mean := mean_of(each, run[n + 1 :]))):
        inside = {symbol.name: symbol.head for _, symbol in outermost_symbols(mean.body)}
        given = {symbol.head for each in mean.given for _, symbol in outermost_symbols(each)}
        varying = mean.under.letters if mean.under else {*inside.values()} - outside
        for name, head in sorted(inside.items()):
            is_random = "random" in finder.conventions.called(head, link.formula)
            if head in (outside | true.setting.constants) - given and (
                is_random or _made_of(name, link, finder) & varying
            ):
                yield f"it is true if {name} is not random"
    moving = trees.bound_in(statement) | {each.base.text for each in summed_in(statement)}
    is_worked_out = has_derivative(link.left) != has_derivative(link.right)
    lets = {each.defines for each in true.question.definitions}
    for side in statement.children:
        varied = {use.symbol.head for use in uses_in(side).symbols if use.is_varied and is_worked_out}
        for use in uses_in(side).symbols:
            if use.brackets is None and use.symbol.name not in lets and use.symbol.head not in varied | moving:
                name, around = replace(use.symbol, powers=()).name, varied | (moving & _reaching(side, use.tex))
                for letter in sorted(around and around & _made_of(name, link, finder) - use.tex.letters):
                    yield f"it is true if {name} does not depend on {letter}, and its definition does"


def _reaching(side: Tex, symbol: Tex) -> set[str]:
    """The letters that are bound in the term of the side in which the symbol stands."""
    terms = side.children if side.kind == "sum" else [side]
    term = next((each for each in terms if symbol in each.walk()), side)
    return trees.bound_in(term) | {each.base.text for each in summed_in(term)}


def _made_of(name: str, link: Link, finder: Finder) -> set[str]:
    """The letters that are free in its definition."""
    definition = finder.around.definition(name, link)
    if definition is None or definition.formula is link.formula:
        return set()
    integrated = {each.base.text for each in summed_in(definition.right)}
    return {each.text for each in free_letters(definition.right.factors)} - integrated - definition.left.letters


def _of_what_it_borrows(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    formula, question = link.formula, true.question
    ours = {each.text for each in free_letters(link.tex.factors)}
    for other in question.borrowed:
        if other.is_an_instance or other.formula.piece in formula.cited or other.formula is formula:
            continue
        line, section = other.span.line, other.formula.section
        is_foreign = is_an_update(other) and section not in formula.section.outwards()
        if is_foreign or (section is not formula.section and prose.says_instead(formula)):
            yield f"it follows from line {line}, which may be about the method of another section"
        if is_an_update(other) and finder.around.is_superseded(other, link):
            yield f"it follows from line {line}, and a later update has taken the place of that"
        if other in question.facts or is_an_update(other):
            for letter in sorted(_particular_indices(other, finder) - ours):
                yield f"it follows if line {line} holds for every {letter}, and the text picks one"
    for head in sorted(head for head, word in true.reading.assumed if word == "mean"):
        if len(finder.conventions.ranges_of(head.removesuffix("_bar"), formula)) > 1:
            yield f"it is true if {head} is the mean over this range, and the text has another"
    if _fails_in_its_case(link, true, finder):
        yield "it is true, but not under what its own sentence says"


def _particular_indices(other: Link, finder: Finder) -> set[str]:
    """As in "pick a coordinate j". One that counts the steps is not meant so."""
    if prose.is_said_of_all(other.formula):
        return set()
    symbols = [lettered(each.tree) for each in finder.conventions.introducing(other.formula) if each.tree]
    named = {each for symbol in symbols if symbol for each in (symbol.sub.letters if symbol.sub else [symbol.head])}
    free = {each.text for each in free_letters(other.tex.factors)}
    spelt = spelling(other.tex)
    return {each for each in named & free & COUNTERS - {"t"} if f"{each}_plus_1" not in spelt}


def _fails_in_its_case(link: Link, true: Trial, finder: Finder) -> bool:
    """After "for x < 0", neither an earlier x > 0 nor a logarithm of x is to be had."""
    near = finder.around.facts(link, [true.question.expanded(link.tex)], with_orders=True)
    own = [each for each in near if not each.formula.is_display and each.formula.piece.text in link.formula.lead_in]
    own = [
        each for each in own if each not in true.question.borrowed and not (each.left.letters and each.right.letters)
    ]
    if not own:
        return False
    with true.setting.fuel.portion(STEPS):
        there = true.of_another(replace(true.question, facts=(*true.question.facts, *own)))
        return not (there.is_true or there.under(replace(there.reading, kinds=None)).is_true)
    return False


def _of_other_readings(link: Link, true: Trial, finder: Finder) -> Iterator[str]:
    if rival := rivals.refuting(true):
        yield f"it is true as it is usually read, but {rival}"
