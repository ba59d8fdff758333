"""The named distributions: how each is spelt, and which parameters mean the same in every book."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.source import Span, between
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.chance.conditions import listed, parted
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.distributions import named_distribution, of_distributions
from verify.language.tree.expressions import INTEGER, Expr
from verify.language.tree.nodes import literal, same
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import subterms

_SPELLINGS = {
    "Normal": "N Norm Normal Gauss Gaussian MVN",
    "Bernoulli": "Ber Bern Bernoulli",
    "Binomial": "Bin Binom Binomial",
    "Categorical": "Cat Categorical",
    "Poisson": "Po Poi Pois Poiss Poisson",
    "Uniform": "U Uni Unif Uniform",
    "Exponential": "Exp Expo Expon Exponential",
    "Gamma": "Ga Gam Gamma",
    "Beta": "Bet Beta",
}
_WORDS = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_LABELS = {
    "Normal": {"var": "itself", "variance": "itself", "sd": "root", "std": "root", "precision": "inverse"},
    **dict.fromkeys(("Exponential", "Gamma"), {"rate": "itself", "scale": "inverse"}),
}


class Named(NamedTuple):
    """As it is written."""

    word: str
    head: Tex
    brackets: Tex

    @property
    def span(self) -> Span:
        return between(self.head.span, self.brackets.span)


def named_in(factors: Sequence[Tex], at: Reader) -> Named | None:
    """If the factors are one such name and its brackets. A function of the author's comes first."""
    *letters, brackets = factors
    if not letters or brackets.kind != "brackets" or brackets.text in ("||", "‖‖", "⟨⟩") or not brackets.children:
        return None
    if not all(each.base.kind in ("letter", "word") and not each.sup for each in letters):
        return None
    text = "".join(each.base.text for each in letters)
    word = _WORDS.get(text.removesuffix("_cal").removesuffix("_scr"))
    has_a_script = any(each.sub for each in letters[:-1]) or (letters[-1].sub and word != "Normal")
    if word is None or has_a_script or at.is_a_function(text) or (text.endswith("_cal") and at.declared(text)):
        return None
    return Named(word, letters[-1], brackets)


def point_and_parameters(named: Named) -> tuple[Tex | None, Tex]:
    """Of `\\mathcal{N}(x; \\mu, \\Sigma)` and `\\mathcal{N}(x \\mid \\mu, \\Sigma)`."""
    for sign in "|;":
        before, after = parted(named.brackets, sign)
        if after:
            return before, after
    return None, named.brackets.children[0]


def is_a_density(named: Named, at: Reader) -> bool:
    """Among other factors, `N(a + b)`, `U(x)` and `\\Gamma(a)` are something else."""
    base = named.head.base
    has_a_point = any(sign.text in ("|", ";") for sign in named.brackets.children[0].signs)
    is_special = base.font in ("calligraphic", "script") or (base.kind == "word" and len(base.text) > 2)
    has_two = named.brackets.children[0].kind == "list"
    return (is_special and has_two) or (has_a_point and not at.declared(base.text))


def density(named: Named, at: Reader) -> Expr:
    point = point_and_parameters(named)[0]
    if point is None:
        fix = "put it after `\\sim`, or write its density, as in `\\mathcal{N}(x; \\mu, \\sigma^2)`"
        raise Refusal(named.span, f"this is a distribution, which has no value: {fix}")
    return of_distributions("density", [distribution(named, at), at(point)], named.span, at.context)


def distribution(named: Named, at: Reader) -> Expr:
    word, written = named.word, point_and_parameters(named)[1]
    if word == "Uniform":
        return _uniform(named, written, at)
    if named.brackets.text not in ("()", "[]"):
        raise not_read(named.brackets.span, "this list of parameters", "put it in round brackets")
    *first, last = listed(written)
    label, last = _label_of(word, last)
    values = [*map(at, first), at(last)]
    if label == "root":
        values[-1] = operators.raised(values[-1], literal(2, last.span), last.span, at.context)
    elif label == "inverse":
        values[-1] = at.times(literal(1, last.span), values[-1], "/")
    whole = named_distribution(word, values, named.span, at.context)
    if not label and (doubt := _doubt_about(named, last)) and not _is_stated(whole, at):
        raise doubt
    if size := named.head.sub:  # `\mathcal{N}_d`
        at.compare(whole.args[0], "=", at.call("ones", size.span, at.integer(size, "a size")), size.span)
    return whole


def _label_of(word: str, parameter: Tex) -> tuple[str, Tex]:
    """`\\text{scale} = \\theta`."""
    if parameter.kind != "chain" or [sign.text for sign in parameter.signs] != ["="]:
        return "", parameter
    label = "".join(each.text for each in parameter.children[0].factors)
    if label not in _LABELS.get(word, {}):
        raise not_read(parameter.span, "this name of a parameter", "write its value alone")
    return _LABELS[word][label], parameter.children[1]


def _doubt_about(named: Named, last: Tex) -> Refusal | None:
    if last.is_("number", "1") or named.word not in _LABELS:
        return None
    if named.word != "Normal":
        is_a_rate = any(each.base.is_("letter", "lambda") and not each.sup for each in _terms_of(last))
        fix = f"write `\\text{{rate}} = …` or `\\text{{scale}} = …`, or `assume X ~ {named.word}(…)` with the rate"
        return None if is_a_rate else ambiguous(last.span, "a rate", "a scale", fix)
    fix = "write the variance as a square, or as `\\text{var} = …`, or `assume X ~ Normal(mean, variance)`"
    if last.base.is_("letter", "tau") and not last.sup:
        return ambiguous(last.span, "a variance", "a precision", fix)
    is_as_in_software = named.head.base.kind == "word" and len(named.head.base.text) > 1 and last.is_("number")
    if is_as_in_software or any(_deviations_in(last)):
        return ambiguous(last.span, "a variance", "a standard deviation", fix)
    return None


def _terms_of(tex: Tex) -> Iterator[Tex]:
    """The last factor of each."""
    for term in tex.children if tex.kind == "sum" else (tex,):
        if not any(each.is_("times", "/") for each in term.factors):
            yield term.factors[-1]


def _deviations_in(tex: Tex) -> Iterator[Tex]:
    """The roots, and the `\\sigma` and `s`, that are not squared."""
    factors = tex.factors
    for factor, following in zip(factors, [*factors[1:], None], strict=True):
        if _is_squared(factor) or factor.kind == "matrix" or (following and _is_an_argument_squared(following)):
            continue
        symbol = lettered(factor)
        is_a_half = factor.sup is not None and any(
            each.is_("times", "/") or each.kind == "fraction" for each in factor.sup.factors
        )
        if factor.kind == "root" or is_a_half or (symbol and symbol.stem in ("sigma", "s", "sd", "std")):
            yield factor
        elif not symbol:
            yield from (each for child in factor.children for each in _deviations_in(child))


def _is_squared(tex: Tex) -> bool:
    power = tex.sup.children[0] if tex.sup and tex.sup.kind == "sum" and not tex.sup.children[1:] else tex.sup
    return power is not None and power.is_("number", "2", "4")


def _is_an_argument_squared(tex: Tex) -> bool:
    return tex.base.is_("brackets", "()") and _is_squared(tex) and tex.base.children[0].kind in ("letter", "list")


def _is_stated(whole: Expr, at: Reader) -> bool:
    """An assumption with the same parameters shows the convention."""
    return any(part.is_("distributed") and same(part.args[1], whole) for part in subterms(*at.context.known()))


def _uniform(named: Named, written: Tex, at: Reader) -> Expr:
    """`U(a, b)`, `U[a, b]`, `U([a, b])`, and on integers `U\\{1, \\dots, n\\}` and `U([n])`."""
    is_wrapped = written.kind == "brackets" and bool(written.children)
    collection = written if is_wrapped else Tex("brackets", written.span, named.brackets.text, (written,))
    if counted := ranges.written_range(collection, at):
        if counted[0].number != 1:
            raise not_read(written.span, "a uniform choice that does not start at 1", "shift the variable")
        masses = at.times(at.call("ones", written.span, counted[1]), counted[1], "/")
        return named_distribution("Categorical", [masses], named.span, at.context)
    if collection.text == "{}":
        raise not_read(written.span, "a uniform choice from listed values", "state each probability")
    ends = [at(each) for each in listed(collection.children[0])]
    are_whole = all(each.type == INTEGER for each in ends)
    is_a_count = (ends[0].number == 1 and ends[-1].number != 2) or any(
        each.args and free_symbols(each) for each in ends
    )
    if not is_wrapped and are_whole and is_a_count:
        raise ambiguous(written.span, "an interval", "its integers", "write `U([a, b])` or `U\\{1, \\dots, n\\}`")
    return named_distribution("Uniform", ends, named.span, at.context)
