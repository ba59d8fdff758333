"""`\\mathbb{E}`, `\\operatorname{Var}`, `\\operatorname{Cov}` and `\\Pr`: what each acts on, and what it is given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from verify.documents.source import Span, between
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import conditions, drawing
from verify.language.latex.reading.chance.signs import (
    FENCES,
    is_conditional,
    names_something_random,
    outside_the_signs,
    signs_in,
    starts_a_product,
    word_of,
)
from verify.language.latex.reading.names.scripts import is_transposition, raised, scripted
from verify.language.latex.reading.operations.dependence import check_hides_nothing
from verify.language.latex.reading.operations.factors import Factor, folded
from verify.language.latex.reading.operations.reach import Run
from verify.language.latex.reading.parsed import trees_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal, ambiguous, not_read
from verify.language.syntax.tokens import Token
from verify.language.terms import operators
from verify.language.terms.conditioning import after_the_bar
from verify.language.terms.density_means import Drawn
from verify.language.terms.names import Undeclared
from verify.language.terms.shapes import fitted, holds_numbers
from verify.language.tree.chance import is_random, speaks_of_chance
from verify.language.tree.expressions import INTEGER, REAL, Expr, Number
from verify.language.tree.nodes import same
from verify.language.tree.printing import brief
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import subterms

_NOUNS = {"E": "expectation", "Var": "variance", "Cov": "covariance", "Pr": "probability"}
_SAY_WHAT_IS_GIVEN = "write what it is given after a bar, as in `\\mathbb{E}[X \\mid Y]`"


def over_outcomes(word: str, sign: Tex, run: Run) -> Expr:
    at = run.at
    if not run.items or run.items[0].kind in ("times", "at"):
        raise Refusal(sign.span, f"this {_NOUNS[word]} has nothing to act on: add a term after it")
    draws: list[Drawn] = []
    for names, written in drawing.draws_in(sign.sub, at) if sign.sub else ():
        draws.append(drawing.drawn(names, written, run.at))
        run.at = run.at.under(*draws[-1].binders)
    run.at = inner = replace(run.at, drawn=frozenset(each.symbol for draw in draws for each in draw.binders))
    brackets = run.items.pop(0) if run.brackets(*FENCES) and _holds_the_argument(word, run.items, inner) else None
    stated, given = conditions.parted(brackets.base) if brackets else (None, None)
    if stated is None and word in ("Pr", "Cov"):
        raise Refusal(run.items[0].span, f"`{word}` lacks its argument: write it in brackets")
    operands = _operands(word, stated, inner) if stated else [_unbracketed(word, sign, run)]
    run.at, span = at, between(sign.span, (brackets or operands[0]).span)
    if draws:
        if given:
            raise not_read(given.span, "a condition in a mean under a distribution", "condition that distribution")
        _check_is_over(draws, operands, run.items, inner, at)
        value = _under(word, draws, operands, span, at)
    elif not speaks_of_chance(*operands):
        fix = "declare what is, as in `given X in Random(Real)`, or write `\\mathbb{E}_{x \\sim p}`"
        raise Refusal(sign.span, f"nothing is random in this {_NOUNS[word]}: {fix}")
    else:
        known = conditions.conditions(given, at) if given else []
        known = [*_given_by(sign, sign.sub, operands, known, at), *known] if sign.sub else known
        value = _called(word, operands, [after_the_bar(known, span)] if known else [], span, at)
    if sign.sup and not sign.sup.is_("number"):
        raise not_read(sign.sup.span, f"this script on `{word}`", _SAY_WHAT_IS_GIVEN)
    value = raised(value, sign.sup, span, at) if sign.sup else value
    return scripted(value, brackets, at) if brackets else value


def _operands(word: str, stated: Tex, at: Reader) -> list[Expr]:
    if word == "Pr":
        return [conditions.event(stated, at)]
    if word == "E" and [sign.text for sign in stated.signs] == ["", ";"] and stated.children[1].kind == "chain":
        restricted = at.call("indicator", stated.span, conditions.event(stated.children[1], at))  # `E[X; X > a]`
        return [at.times(at(stated.children[0]), restricted)]
    for place, factor in enumerate(stated.factors):
        sides = stated.factors[:place], stated.factors[place + 1 :]
        if (
            factor.is_("brackets", "||")
            and all(names_something_random(each, at) for each in sides)
            and not sides[0][-1].is_("times")
        ):
            raise ambiguous(factor.span, "an absolute value", "two conditions", "write `\\cdot` before it, or commas")
    return [at(each) for each in conditions.listed(stated)]


def _called(word: str, operands: Sequence[Expr], given: Sequence[Expr], span: Span, at: Reader) -> Expr:
    if word == "Cov" and len(operands) == 1 and isinstance(operands[0].type, Number):
        word = "Var"
    if word != "Var" or len(operands) > 1 or not holds_numbers(operands[0].type):
        return at.call(word, span, *operands, *given)
    answers, fix = ("a covariance matrix", "its trace"), "write `\\operatorname{Cov}`, or `\\operatorname{tr}` of that"
    matrix = at.call("Cov", span, *operands, *given)
    return at.call("trace", span, matrix) if at.choose(Question("Var", span, answers, fix)) else matrix


# Under a distribution.


def _check_is_over(
    draws: Sequence[Drawn], operands: Sequence[Expr], rest: Sequence[Tex], inner: Reader, at: Reader
) -> None:
    if random := next((each for each in operands if is_random(each)), None):
        fix = "give each variable its distribution, or drop the subscript"
        raise ambiguous(random.span, "a mean over its other random variables too", "one with those fixed", fix)
    after = [*takewhile(lambda each: not word_of(each, None, at), rest)]
    is_compared = any(sign.text == "‖" for each in after for node in each.walk() for sign in node.signs)
    for symbol in (binder.symbol for draw in draws for binder in draw.binders):
        check_hides_nothing(symbol.name, symbol.span, operands, at)
        later = next((each for each in free_letters(after) if inner.declared(each.text) == symbol.name), None)
        if later and not is_compared:
            raise ambiguous(later.span, "a factor inside the expectation", "one after it")


def _under(word: str, draws: Sequence[Drawn], operands: Sequence[Expr], span: Span, at: Reader) -> Expr:
    def mean(body: Expr) -> Expr:
        for draw in reversed(draws):
            body = drawing.mean(draw, body, span, at)
        return body

    if len(operands) > 1 + (word == "Cov"):
        raise Refusal(operands[-1].span, f"this {_NOUNS[word]} has too many arguments: drop this one")
    if word in ("E", "Pr"):
        return mean(operands[0] if word == "E" else at.call("indicator", span, operands[0]))
    first, second = (fitted(each, REAL, at.context, f"this {_NOUNS[word]}") for each in (operands[0], operands[-1]))
    terms = [mean(at.times(first, second)), at.times(mean(first), mean(second))]
    return operators.added(terms, [Token("", "-", span)], span, at.context)


def check_reach_of_means(written: Sequence[Tex], terms: Sequence[Expr], at: Reader) -> None:
    """Of the terms of a sum. `\\mathbb{E}_{z \\sim q} f(z) - g(z)` may have `g(z)` inside."""
    for place, (tex, term) in enumerate(zip(written[:-1], terms, strict=False)):
        pairs = zip(tex.factors, tex.factors[1:], strict=False)
        if not any(sign.sub and word_of(sign, after, at) and after.base.kind != "brackets" for sign, after in pairs):
            continue
        bound = {
            each.binder.symbol.name for each in subterms(term) if each.binder and each.is_("running", "mean_under")
        }
        for later in terms[place + 1 :]:
            if any(each.name in bound for each in free_symbols(later)):
                raise ambiguous(later.span, "a term inside the expectation", "one after it")


# How far it reaches.


def _holds_the_argument(word: str, items: Sequence[Tex], at: Reader) -> bool:
    """The brackets of `\\mathbb{E}(X - \\mu)^2` and `\\mathbb{E}(X - a)(Y - b)` may only group."""
    first, rest = items[0], items[1:]
    inside = first.base.children[0] if first.base.children else first
    is_one_name = lettered(inside) is not None and (first.base.text != "()" or is_name(inside) or not rest)
    if word == "E" and first.sub and first.sub.is_("mark", "+", "-"):
        if first.base.text != "()":
            raise ambiguous(first.sub.span, "a positive part inside the expectation", "one outside it")
        return False
    if word != "E" or inside.kind == "list" or is_one_name:
        return True
    has_a_power = first.sup is not None and not is_transposition(first.sup)
    goes_on = names_something_random(rest, at)
    if first.base.text != "()":
        goes_on &= inside.kind == "sum" and any(each.base.text == first.base.text for each in rest[:1])
    if not has_a_power and not goes_on:
        return True
    if not goes_on and _puts_powers_inside(first.base, at):
        return True
    if first.base.text == "()" and (_only_group(at) or (not has_a_power and starts_a_product(items))):
        return False
    place, what = (first.sup.span, "a power") if first.sup and has_a_power else (rest[0].span, "a factor")
    fix = "write `\\mathbb{E}[(…)^2]` or `(\\mathbb{E}[…])^2`" if has_a_power else "put all that is meant in brackets"
    raise ambiguous(place, f"{what} inside the expectation", "one outside it", fix)


def _puts_powers_inside(brackets: Tex, at: Reader) -> bool:
    """Whether the formula shows that a power which is meant for the random term would stand within the brackets."""
    inside = brackets.children[0]
    for word, following in signs_in(at.formula or brackets, at):
        other = following.children[0] if following.base.is_("brackets", brackets.text) and word == "E" else None
        other = other.children[0] if other and following.kind == "script" and other.children else other
        last = other.factors[-1] if other else None
        if other is None or last is None or last.sup is None or is_transposition(last.sup):
            continue
        raised_ = [*other.factors[:-1], replace(last, sup=None) if last.sub else last.children[0]]
        raised_ = list(raised_[0].children) if len(raised_) == 1 and raised_[0].is_("brackets", *FENCES) else raised_
        written = [each for part in raised_ for each in part.factors]
        if [*map(spelling, written)] == [*map(spelling, inside.factors)] or (
            brackets.text != "()" and inside.kind != "sum"
        ):
            return True
    return False


def _only_group(at: Reader) -> bool:
    """Whether the author writes the argument of `\\mathbb{E}` in other ways, and never in round brackets."""
    trees = [*filter(None, [at.formula]), *trees_of((*at.context.taken, *at.context.around), at.context.names)]
    styles = set()
    for run in (node for tree in trees for node in tree.walk() if node.kind == "run"):
        for place, following in enumerate(run.children[1:], 1):
            if word_of(run.children[place - 1], following, at) != "E":
                continue
            is_round = following.base.is_("brackets", "()")
            is_plain = is_round and any(lettered(each) or each.kind == "list" for each in following.base.children)
            goes_on = following.sup or names_something_random(run.children[place + 1 :], at)
            styles |= {is_round} if not is_round or is_plain or not goes_on else set()
    return styles == {False}


def _unbracketed(word: str, sign: Tex, run: Run) -> Expr:
    """Up to the last random factor before the next such sign. A later constant may as well stand outside."""
    at, factors, left = run.at, list[Factor](), list(run.items)
    random: list[int] = []
    while run.items and not run.items[0].is_("at") and not (random and _starts_with_a_sign(run.items, at)):
        factors.append(run.signed_factor())
        if at.varies(factors[-1].value):
            random, left = [*random, len(factors)], list(run.items)
    if not random:
        return folded(factors, at)
    inside = f"a factor inside the {_NOUNS[word]}"
    if word == "Var" and len(factors) > random[-1]:
        raise ambiguous(factors[-1].value.span, inside, "one after it")
    is_in_doubt = (
        any(each.sign for each in factors[random[0] : random[-1]]) or sign.sub or _is_among_random_terms(sign, at)
    )
    if random[1:] and is_in_doubt and not at.drawn:
        raise ambiguous(factors[random[1] - 1].value.span, inside, "one after it")
    _check_is_not_bracketed_elsewhere(factors[random[-1] - 1].first, at)
    later = (pair for pair in zip(run.items, run.items[1:], strict=False) if word_of(*pair, at))
    is_given_more = any(
        is_conditional(*pair) and (not sign.sub or spelling(pair[0]) != spelling(sign)) for pair in later
    )
    if not at.drawn and (is_given_more or names_something_random(run.items, at)):
        raise ambiguous(run.items[0].span, inside, "one after it")
    run.items = left
    return folded(factors[: random[-1]], at)


def _check_is_not_bracketed_elsewhere(last: Tex, at: Reader) -> None:
    """In `\\mathbb{E}[X^2] - \\mathbb{E} X^2`, the second is meant to be another term than the first."""
    for word, following in signs_in(at.formula, at) if at.formula and last.sup and last.sup.is_("number") else ():
        inside = following.children if word == "E" and following.is_("brackets", *FENCES) else ()
        if any(spelling(each) == spelling(last) for each in inside):
            fix = "write `\\mathbb{E}[X^2]` or `(\\mathbb{E} X)^2`"
            raise ambiguous(last.span, "a power inside the expectation", "one outside it", fix)


def _starts_with_a_sign(items: Sequence[Tex], at: Reader) -> bool:
    first, *rest = items[items[0].is_("times") :]
    return word_of(first, next(iter(rest), None), at) is not None


def _is_among_random_terms(sign: Tex, at: Reader) -> bool:
    """There, the `\\mathbb{E} X Y` of `XY - \\mathbb{E} X Y` may be the mean of `X`, times `Y`."""
    formula = (at.formula or sign).factors
    is_outermost = any(each.span == sign.span for each in outside_the_signs(formula, at))
    return not is_outermost or names_something_random(formula, at)


# What a subscript says.


def _given_by(sign: Tex, sub: Tex, operands: Sequence[Expr], known: Sequence[Expr], at: Reader) -> list[Expr]:
    """A time stands for what the author has defined. Random variables are those that the mean runs over."""
    over, given = conditions.parted(Tex("brackets", sub.span, "()", (sub,)))
    defined = at.context.functions.get(conditions.GIVEN_AT)
    if not names_something_random([over], at):
        if defined and not given and at(sub).type == INTEGER:
            return conditions.known_at(defined, sub, sub.span, at)
        fix = "define it, as in `let $\\mathbb{E}_t[\\cdot] = \\mathbb{E}[\\cdot \\mid g_0, \\dots, g_{t-1}]$`"
        raise Undeclared(sub.span, f"E_{spelling(sub)}", fix)
    own = conditions.conditions(given, at) if given else []
    listed = [*conditions.variables(over, at), *own, *known]
    if other := next(filter(None, (conditions.random_beyond(each, listed) for each in operands)), None):
        name = brief(other)
        raise ambiguous(sub.span, f"a mean over `{name}` too", f"one with `{name}` fixed", _SAY_WHAT_IS_GIVEN)
    if not own and not known and _is_among_random_terms(sign, at):
        raise ambiguous(sub.span, "a mean given the other random variables", "one given nothing", _SAY_WHAT_IS_GIVEN)
    return [each for each in own if not any(same(each, other) for other in known)]
