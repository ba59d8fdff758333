"""The densities of named distributions, and which of them the text has given a variable."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan.links import Link
from verify.scan.reading import trees
from verify.scan.reading.densities import Density, densities_in, density_of
from verify.scan.reading.templates import parsed, written
from verify.scan.reading.uses import outermost_symbols

_NORMAL = ("N", "N_cal", "Normal")
_BERNOULLI = r"a^{x} (1 - a)^{1 - x}"
_BINOMIAL = r"\binom{a}{x} b^{x} (1 - b)^{a - x}"
_POISSON = r"\frac{a^{x} \exp(-a)}{x!}"
_GAMMA = r"\frac{b^{a}}{\Gamma(a)} x^{a - 1} \exp(-b \cdot x)"
_EXPONENTIAL = r"a \exp(-a \cdot x)"
# By name and number of parameters, which are `a` and `b`.
_DENSITIES: Mapping[tuple[str, int], str] = {
    **{(name, 1): _BERNOULLI for name in ("Ber", "Bern", "Bernoulli")},
    **{(name, 2): _BINOMIAL for name in ("Bin", "Binom", "Binomial")},
    **{(name, 1): _POISSON for name in ("Poi", "Pois", "Poiss", "Poisson")},
    **{(name, 2): _GAMMA for name in ("Gam", "Gamma", "Ga")},
    **{(name, 1): _EXPONENTIAL for name in ("Exp", "Expon", "Exponential")},
    ("Beta", 2): r"\frac{\Gamma(a + b)}{\Gamma(a) \Gamma(b)} x^{a - 1} (1 - x)^{b - 1}",
}
STARTS = {name for name, _ in _DENSITIES}
_RATES = ("b", "beta", "lambda")  # any other letter may be a scale
_LONGEST_NAME = 11
_MEMBERS = tuple("ijn")


def named(factors: Sequence[Tex]) -> tuple[int, Sequence[Tex]] | None:
    """`\\text{Bern}(x \\mid \\mu)`: how many factors it has, and its formula."""
    name, count = _name(factors)
    inside = factors[count].base.children[0] if name in STARTS else None
    if not inside or [sign.text for sign in inside.signs[1:2]] not in (["|"], [";"]) or factors[count].sub:
        return None
    found = _formula(name, inside.members[0], inside.members[1:])
    return (count + 1, [trees.raised(trees.bracketed(found), filter(None, [factors[count].sup]))]) if found else None


def _name(factors: Sequence[Tex]) -> tuple[str, int]:
    """What the letters before the first brackets spell, and how many factors they are."""
    count = next((n for n, each in enumerate(factors[: _LONGEST_NAME + 1]) if each.kind not in ("letter", "word")), 0)
    is_applied = count and factors[count].base.is_("brackets", "()") and factors[count].base.children
    return ("".join(each.text for each in factors[:count]), count) if is_applied else ("", 0)


def _formula(name: str, at: Tex, parameters: Sequence[Tex]) -> Tex | None:
    template = _DENSITIES.get((name, len(parameters)))
    if template is None or (template in (_GAMMA, _EXPONENTIAL) and parameters[-1].base.text not in _RATES):
        return None
    if template is _BERNOULLI and at.is_("number", "0", "1"):
        return written("a" if at.text == "1" else "1 - a", at.span, a=parameters[0])
    a, b, x = (trees.bracketed(each) if each.parts else each for each in (parameters[0], parameters[-1], at))
    return written(template, at.span, x=x, a=a, b=b)


class Draw(NamedTuple):
    """`y \\mid x \\sim D(a, b)`, or `p(y \\mid x) = D(a, b)`."""

    variable: Tex
    given: Sequence[Tex]
    name: str
    parameters: Sequence[Tex]
    link: Link


def draw_of(link: Link) -> Draw | None:
    if not link.sign.text.startswith(("∼", "=")):
        return None
    name, count = _name(link.right.factors)
    brackets = link.right.factors[-1]
    is_named = count + 1 == len(link.right.factors) and brackets.kind == "brackets" and bool(name)
    inside = brackets.children[0] if is_named else link.right
    is_named &= inside.kind != "list" or {sign.text for sign in inside.signs} <= {"", ","}
    # One that is not known still takes the place of an earlier one.
    name, parameters = (name, inside.members) if is_named and name in (*STARTS, *_NORMAL) else ("", ())
    if len(link.left.factors) == 2 and (density := density_of(*link.left.factors)):
        is_one = len(density.of) == 1 and lettered(density.of[0])
        return Draw(density.of[0], [*density.given, *density.parameters], name, parameters, link) if is_one else None
    if link.sign.text == "=":
        return None
    # The sign takes only the last of `y \mid x; \theta` for its left side, and only the 0 of `x \mid y = 0`.
    before = link.previous
    last = before.tex if before and before.sign.text == "=" else link.left
    for whole in (node for node in (link.formula.tree or link.tex).walk() if node.kind == "list"):
        end = next((n for n, each in enumerate(whole.children) if link.sign in each.signs), None)
        bars = [n for n, sign in enumerate(whole.signs[: (end or 0) + 1]) if sign.text == "|"]
        if bars and not any(each.text.startswith("∼") for own in whole.children[bars[-1] : end] for each in own.signs):
            variable, *given = whole.children[bars[-1] - 1 : end]
            return Draw(variable, [*given, last], name, parameters, link) if lettered(variable) else None
    return Draw(link.left, (), name, parameters, link) if lettered(link.left) else None


def equations(link: Link, near: Iterator[Link]) -> Iterator[Link]:
    """For each density that only one side has, the formula that the nearest distribution of its variable gives."""
    ours, theirs = ({spelling(each.tex): each for each in densities_in(side)} for side in link.tex.children)
    alone = [each for name, each in {**ours, **theirs}.items() if (name in ours) != (name in theirs)]
    alone = [each for each in alone if each.head.base.text in ("p", "P", "f") and len(each.of) == 1]
    draws = [draw for each in near if (draw := draw_of(each))] if alone else []
    for density in alone:
        [event] = density.of
        variable, value = event.children if [sign.text for sign in event.signs] == ["="] else (event, event)
        cases = {spelling(each) for each in density.given if each.kind == "chain"}
        own = [draw for draw in draws if {spelling(each) for each in draw.given if each.kind == "chain"} <= cases]
        draw = draw_for(variable, own)
        is_a_mass = draw and _DENSITIES.get((draw.name, len(draw.parameters))) in (_BERNOULLI, _BINOMIAL, _POISSON)
        is_in_range = not value.is_("number") or value.text in ("0", "1")
        if (
            draw
            and (variable is value or (is_a_mass and is_in_range))
            and _fits(draw, density, draws)
            and (right := _density(draw, value))
        ):
            sign = parsed("a = b").signs[0]._replace(span=draw.link.sign.span)
            yield Link(draw.link.formula, density.tex, sign, right, "condition", True, is_an_instance=True)


def draw_for(variable: Tex, draws: Sequence[Draw]) -> Draw | None:
    """The first that is about it."""
    return next((found for draw in draws if (found := _at_its_index(draw, variable))), None)


def _at_its_index(draw: Draw, variable: Tex) -> Draw | None:
    """What is said of x, or of the last of `x_1, \\dots, x_n`, is said of each `x_i`."""
    ours, theirs = lettered(draw.variable), lettered(variable)
    if not (ours and theirs) or ours.head != theirs.head or theirs.powers:
        return None
    if spelling(draw.variable) == spelling(variable):
        return draw
    index, own = theirs.sub or theirs.upper, ours.sub or ours.upper
    is_listed = any(each.has_dots for each in (draw.link.formula.tree or variable).members)
    is_listed &= not (own and any(own.letters & each.letters for each in draw.parameters))
    if not (index and index.is_("letter", *_MEMBERS)) or (own and not is_listed):
        return None
    if draw.given:
        return None if own else _of_a_member(draw, variable)
    is_scalar = not any(each.stem[0].isupper() for part in draw.parameters for _, each in outermost_symbols(part))
    return draw if is_scalar or own else None  # else `x_i` may be an entry of x


def _of_a_member(draw: Draw, variable: Tex) -> Draw:
    """What `y \\mid x` says of `y_i \\mid x_i`."""
    letters = {each.text for each in draw.given if each.is_("letter") and len(each.text) == 1}

    def indexed(tex: Tex) -> Tex:
        if tex.is_("letter", *letters) and letters:
            return trees.replaced(variable, variable.base, tex)
        is_a_name = lettered(tex) and tex.sub
        return tex if is_a_name else trees.mapped(tex, indexed)

    return draw._replace(given=[*map(indexed, draw.given)], parameters=[*map(indexed, draw.parameters)])


def _fits(draw: Draw, density: Density, draws: Sequence[Draw]) -> bool:
    """It is given all that its distribution was, any parameter that is drawn itself, and nothing else."""
    given = {*map(spelling, (*density.given, *density.parameters))}
    label = density.head.sub
    symbols = {replace(each, powers=()).name for part in draw.parameters for _, each in outermost_symbols(part)}
    allowed = {*map(spelling, (*draw.given, *draw.parameters)), *symbols, *(f"{each}_sup_2" for each in symbols)}
    drawn = {spelling(each.variable) for each in draws}
    allowed |= {*map(spelling, density.parameters)} - drawn  # those of the rest of the model
    needed = {spelling(each) for each in draw.given if len(each.base.text) == 1 or each.kind == "chain"} | (
        symbols & drawn
    )
    return needed <= given <= allowed and (label is None or spelling(label) in symbols)


def _density(draw: Draw, at: Tex) -> Tex | None:
    if draw.name not in _NORMAL:
        return _formula(draw.name, at, draw.parameters)
    if len(draw.parameters) != 2:
        return None
    return written(r"\mathcal{N}(x; a, b)", at.span, x=at, a=draw.parameters[0], b=draw.parameters[1])
