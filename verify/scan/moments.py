"""What a named distribution, or the word "independent", says of the expectations in a link."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan import prose
from verify.scan.links import Link
from verify.scan.reading.means import means_in, outside_means
from verify.scan.reading.randomness import Randomness
from verify.scan.reading.templates import parsed, written
from verify.scan.reading.uses import MOMENTS, as_words, is_capital, outermost_symbols, without_powers
from verify.scan.shorthand import samples
from verify.scan.shorthand.distributions import Draw, draw_for, draw_of
from verify.scan.survey import AFTERWARDS, Formula

_MEAN = r"\mathbb{E}[x] = a"
_VARIANCE, _SECOND_MOMENTS = r"\mathbb{E}[x^2] = b + (a)^2", r"\mathbb{E}[x x^\top] = b"
_COVARIANCE, _SHIFTED_MOMENTS = r"\operatorname{Cov}(x) = b", r"\mathbb{E}[x x^\top] = b + a a^\top"
# By the start of its name. `a` and `b` are its parameters.
_MOMENTS: Mapping[tuple[str, int], Sequence[str]] = {
    ("N", 2): (_MEAN, _VARIANCE),
    ("Ber", 1): (_MEAN, r"\mathbb{E}[x^2] = a"),
    ("Poi", 1): (_MEAN, r"\mathbb{E}[x^2] = a + (a)^2"),
}
_UNCORRELATED = r"\mathbb{E}[x \cdot y] = \mathbb{E}[x] \cdot \mathbb{E}[y]"
_OF_A_SAMPLE = {"sum": r"\operatorname{Var}(x)", "prod": r"\mathbb{E}[x]"}
_MOST_INDEPENDENT = 3


def facts(link: Link, statement: Tex, near: Sequence[Link], randomness: Randomness) -> tuple[Link, ...]:
    means = list(means_in(statement))
    if not means or any(mean.under or mean.given for mean in means):
        return ()
    outside = {symbol.head for symbol in outside_means(statement)}
    inside = (pair for mean in means for pair in outermost_symbols(mean.body))
    plain = [without_powers(tex) for tex, symbol in inside if symbol.head not in outside and randomness.has(symbol)]
    random = list({spelling(each): each for each in plain}.values())
    is_central = any(each.base.text in MOMENTS for node in link.tex.walk() for each in as_words(node.factors))
    draws = [draw for each in near if (draw := draw_of(each))]
    found = [
        fact
        for each in random
        for fact in [*_of_its_distribution(each, draws, is_central)]
        or _of_its_description(each, statement, link.formula, randomness, is_central)
    ]
    if (
        prose.speaks_of_independence(link.formula)
        and len({each.base.text for each in random}) == len(random) <= _MOST_INDEPENDENT
    ):
        found += [_fact(_UNCORRELATED, link.formula, x=x, y=y) for x, y in combinations(random, 2)]
    is_called = partial(samples.is_called_independent, link.formula)
    if prose.calls_a_sample_independent(link.formula) or (len(random) == 1 and is_called(random[0].base.text)):
        found += _of_a_sample(statement, link.formula, randomness)
    return tuple(found)


def _of_a_sample(statement: Tex, formula: Formula, randomness: Randomness) -> Iterator[Link]:
    """The variance of a sum and the mean of a product, where each term has just its own member of the sample."""
    nodes = [node for mean in means_in(statement) for node in mean.body.walk() if node.kind == "run"]
    gathered = [node.children[n:] for node in nodes for n, each in enumerate(node.children[:-1]) if bound_by(each)]
    for sign, *body in {spelling(run_of(each)): each for each in gathered}.values():
        random = [symbol for _, symbol in outermost_symbols(run_of(body)) if randomness.has(symbol)]
        members = {(each.head, each.sub.text if each.sub else "") for each in random}
        if sign.base.text in _OF_A_SAMPLE and len(members) == 1 and bound_by(sign) == {min(members)[1]}:
            left, each = (written(_OF_A_SAMPLE[sign.base.text], sign.span, x=run_of(x)) for x in ([sign, *body], body))
            right = run_of([sign, *each.factors])
            yield Link(formula, left, parsed("a = b").signs[0], right, "condition", True, is_an_instance=True)


def taken_as_independent(fact: Link) -> list[str]:
    """The two letters, if that is what the fact says."""
    if not fact.is_an_instance or fact.sign != parsed(_UNCORRELATED).signs[0]:
        return []
    return [symbol.stem for mean in means_in(fact.left) for _, symbol in outermost_symbols(mean.body)]


def is_of_a_sample(fact: Link) -> bool:
    is_gathered = fact.is_an_instance and fact.right.factors[0].base.text in _OF_A_SAMPLE
    return is_gathered and fact.sign == parsed("a = b").signs[0] and any(means_in(fact.left))


def _of_its_distribution(variable: Tex, draws: Sequence[Draw], is_central: bool) -> Iterator[Link]:
    draw = draw_for(variable, draws)
    if draw is None or draw.given:
        return
    parameters, formula = draw.parameters, draw.link.formula
    for (start, count), laws in _MOMENTS.items():
        if count == len(parameters) and draw.name.startswith(start):
            if start == "N" and parameters[1].letters and not any(each.sup for each in parameters[1].walk()):
                laws = laws[:1]  # it may be a deviation or a precision
            if any(is_capital(each) for _, each in outermost_symbols(parameters[-1])):
                laws = (
                    _MEAN,
                    _COVARIANCE
                    if is_central
                    else _SECOND_MOMENTS
                    if parameters[0].is_("number", "0")
                    else _SHIFTED_MOMENTS,
                )
            yield from (_fact(law, formula, x=variable, a=parameters[0], b=parameters[-1]) for law in laws)


def _of_its_description(
    variable: Tex, statement: Tex, formula: Formula, randomness: Randomness, is_central: bool
) -> list[Link]:
    """The last that its section has."""
    own = [
        each
        for each in randomness.described
        if each.variable.base.text == variable.base.text
        and (each.formula.number < formula.number or each.formula.piece.text in formula.after)
        and each.formula.number <= formula.number + AFTERWARDS
    ]
    if not own or (said := own[-1]).formula.section is not formula.section or not said.formula.reaches(formula):
        return []
    symbol, theirs = lettered(variable), lettered(said.variable)
    index = symbol and theirs and symbol.head == theirs.head and (symbol.sub or symbol.upper)
    values = {
        _MEAN: said.mean,
        r"\operatorname{Var}(x) = a": said.variance,
        r"\operatorname{Cov}(x) = a": said.covariance,
    }
    is_alike = not any(each and each.letters & {"i", "j"} for each in values.values())
    is_it = spelling(variable) == spelling(said.variable) or (said.is_a_sample and is_alike and index)
    if not is_it or prose.ends_a_case(said.formula, formula) or prose.changes_between(said.formula, formula):
        return []
    if said.mean and said.variance and said.variance.letters <= statement.letters and not is_central:
        return [_fact(law, said.formula, x=variable, a=said.mean, b=said.variance) for law in (_MEAN, _VARIANCE)]
    needed = {law: value for law, value in values.items() if value and value.letters <= statement.letters}
    return [_fact(law, said.formula, x=variable, a=value) for law, value in needed.items()]


def _fact(law: str, formula: Formula, **terms: Tex) -> Link:
    chain = written(law, terms["x"].span, **terms)
    return Link(formula, chain.children[0], chain.signs[0], chain.children[1], "condition", True, is_an_instance=True)
