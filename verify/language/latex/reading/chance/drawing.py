"""Where a distribution stands: under `\\mathbb{E}`, in a divergence and in an entropy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from verify.documents.source import Span
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import declared_name, lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import densities, named
from verify.language.latex.reading.chance.densities import Written
from verify.language.latex.reading.chance.signs import density_named
from verify.language.latex.reading.reader import Reader, spellings
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms.densities import form_of, variable_named
from verify.language.terms.density_means import Drawn, binder_for, density_mean
from verify.language.terms.distributions import drawn_from, mean_under, named_distribution
from verify.language.terms.shapes import is_vector
from verify.language.tree.chance import is_random
from verify.language.tree.densities import declared
from verify.language.tree.expressions import Binder, Expr


def is_a_distribution(tex: Tex, at: Reader) -> bool:
    """A named one, or one of declared densities."""
    return bool(named.named_in(tex.factors, at) or density_named(tex.factors[0], at))


def distribution(tex: Tex, names: Sequence[Tex], at: Reader) -> Drawn | Expr:
    """`names` are those before a `\\sim`. A vector is a table of masses."""
    if found := named.named_in(tex.factors, at):
        point = named.point_and_parameters(found)[0]
        is_open = point is None or point.is_("mark", "·") or (is_name(point) and not names)
        if point and not is_open and [*map(spelling, names)] != [spelling(point)]:
            raise Refusal(point.span, "a distribution is of a variable, not of one value: leave this out")
        return named.distribution(found, at)
    if density_named(tex.factors[0], at):
        return _of_densities(tex, names, at)
    masses = at(tex) if is_name(tex) and tex.base.font not in ("calligraphic", "script") else None
    if masses is None or not is_vector(masses.type, at.context) or is_random(masses):
        fix = "name one, as in `\\mathcal{N}(\\mu, \\sigma^2)`, or declare one with `given p in Density(x in Real)`"
        raise Refusal(tex.span, f"this is no distribution that is known: {fix}")
    return named_distribution("Categorical", [masses], tex.span, at.context)


def _of_densities(tex: Tex, names: Sequence[Tex], at: Reader) -> Drawn:
    factors, pending = list[Written](), [each for each in tex.factors if not each.is_("times", "·")]
    while pending:
        head = pending.pop(0)
        brackets = pending.pop(0) if pending and pending[0].is_("brackets", "()") else None
        symbol, written = lettered(head), densities.written_as(head, brackets, at)
        if written is None or symbol is None or symbol.powers:
            raise Refusal(head.span, "each factor of a distribution is a density: write `p(x) p(z \\mid x)`")
        factors.append(written if written.left else _with_its_variables(written, brackets is None, names, at))
    if len(factors) == len(names) == len(declared(factors[0].density).variables) == 1:
        factors = [factors[0]._replace(left=dict.fromkeys(factors[0].left, names[0]))]  # `y \sim p(x)`
    binders: dict[str, Binder] = {}
    for written in factors:
        for name, value in written.left.items():
            if not is_name(value):
                raise Refusal(value.span, f"a distribution is of a variable, not of one value: write `{name}`")
            own = variable_name(value, at)
            binders[own] = binder_for(variable_named(written.density, name, value.span), own, value.span, at.context)
    if names and sorted(variable_name(each, at) for each in names) != sorted(binders):
        raise Refusal(tex.span, f"this is a distribution of `{', '.join(binders)}`: name that before `\\sim`")
    inner = at.under(*binders.values())
    return Drawn([*binders.values()], reduce(at.times, [densities.value_of(each, inner) for each in factors]))


def variable_name(written: Tex, at: Reader) -> str:
    name = declared_name(written) if is_name(written) else None
    if name is None:
        raise Refusal(written.span, "this is no variable: write one letter")
    return at.declared(name) or name


def _with_its_variables(written: Written, is_bare: bool, names: Sequence[Tex], at: Reader) -> Written:
    """Of `q` and `q(\\cdot \\mid x)`. A bare `q` may be joint, marginal or conditional: the formula must show which."""
    own, span = declared(written.density), written.span
    rest = {each.name: _as_written(each.name, span) for each in own.variables if each.name not in written.right}
    chosen = {name: each for each in names for name in rest if name in spellings(variable_name(each, at))}
    if len(rest) == 1:
        return written._replace(left=dict.fromkeys(rest, names[0]) if len(names) == 1 else rest)
    if names and len(chosen) == len(names) and (not is_bare or len(chosen) == len(rest)):
        return written._replace(left=chosen)
    mentions = list(densities.mentions_of(written.density, at)) if is_bare else []
    forms = {(*map(spelling, (*each.left.values(), *each.right.values())), len(each.left)) for each in mentions}
    if names and len(forms) == 1 and sorted(map(spelling, mentions[0].left.values())) == sorted(map(spelling, names)):
        return written._replace(left=mentions[0].left, right=mentions[0].right)
    letters = at.formula.letters if at.formula else frozenset()
    is_joint = any(len(each.left) == len(rest) for each in mentions) or letters.isdisjoint(
        each.base.text for each in rest.values()
    )
    if is_bare and not names and is_joint:
        return written._replace(left=rest)
    fix = f"write those arguments of `{form_of(written.density)}` that are meant, with any bar"
    raise ambiguous(span, "a joint or marginal density", "a conditional one", fix)


def _as_written(name: str, span: Span) -> Tex:
    return Tex("letter", span, name)


def draws_in(sub: Tex, at: Reader) -> list[tuple[list[Tex], Tex]]:
    """The variables and the distribution of each `x \\sim p` in a subscript, or of a `p(x)` alone."""
    if not any(sign.text == "∼" for each in sub.members for sign in each.signs if each.kind == "chain"):
        return [([], sub)] if is_a_distribution(sub, at) else []
    if any(sign.text not in ("", ",") for sign in sub.signs if sub.kind == "list"):
        raise not_read(sub.span, "this subscript", "write `x \\sim p(x), z \\sim q(z \\mid x)`")
    found, waiting = list[tuple[list[Tex], Tex]](), list[Tex]()
    for member in sub.members:
        if member.kind == "chain" and [sign.text for sign in member.signs] == ["∼"]:
            left = member.children[0]
            names = left.children[0].members if left.is_("brackets", "()") and left.children else [left]
            found, waiting = [*found, ([*waiting, *names], member.children[1])], []
        else:
            waiting.append(member)
    if waiting:
        raise not_read(waiting[0].span, "a variable without its distribution", "write `x \\sim p` for each")
    return found


def drawn(names: Sequence[Tex], tex: Tex, at: Reader) -> Drawn:
    """Of a named distribution, the weight is that itself."""
    found = distribution(tex, names, at)
    if isinstance(found, Drawn):
        return found
    written = named.named_in(tex.factors, at)
    point = named.point_and_parameters(written)[0] if written else None
    names = names or [*filter(None, [point])]
    if len(names) != 1:
        fix = "write `x \\sim …` for each variable"
        raise Refusal(tex.span, f"one named variable is drawn from this distribution: {fix}")
    return Drawn([drawn_from(variable_name(names[0], at), names[0].span, found)], found)


def mean(draw: Drawn, body: Expr, span: Span, at: Reader) -> Expr:
    """The body was read under the binders."""
    if draw.binders[0].domain is draw.weight:
        return mean_under(draw.binders[0], body, span, at.context)
    return replace(density_mean(draw.binders, body, draw.weight, span, at.context), span=span)
