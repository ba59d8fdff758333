"""`D_{KL}(q \\| p)`, `H(p)` and the cross-entropy `H(p, q)`, in natural logarithms."""

from __future__ import annotations

from verify.documents.source import Span, between
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import drawing
from verify.language.latex.reading.chance.conditions import listed, parted
from verify.language.latex.reading.chance.signs import names_something_random
from verify.language.latex.reading.names.symbols import find
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous
from verify.language.terms import operators
from verify.language.terms.density_means import Drawn, density_entropy, density_mean, divergence_between
from verify.language.terms.distributions import drawn_from, mean_under, of_distributions
from verify.language.terms.shapes import is_vector
from verify.language.tree.densities import parts_of_average
from verify.language.tree.expressions import Expr
from verify.language.tree.nodes import conjuncts, same
from verify.language.tree.substitute import mention


def measure_of_information(head: Tex, brackets: Tex, at: Reader) -> Expr | None:
    """Where the author has not declared the sign."""
    symbol, span = lettered(head), between(head.span, brackets.span)
    if symbol is None or symbol.marks or head.sup or not brackets.children:
        return None
    letter = symbol.stem.replace("_cal", "").replace("_bb", "")
    sub = "".join(each.text for each in symbol.sub.factors) if symbol.sub else ""
    inside = brackets.children[0]
    has_two_bars = inside.kind == "list" and any(sign.text == "‖" for sign in inside.signs)
    is_a_divergence = (letter, sub.upper()) in (("KL", ""), ("D", "KL"), ("d", "KL")) or (
        (letter, sub) == ("D", "") and has_two_bars and all(_has_an_entropy(each, at) for each in inside.members)
    )
    is_an_entropy = (letter, sub) == ("H", "") and all(_has_an_entropy(each, at) for each in inside.members)
    found = find(symbol, head.span, at) if is_a_divergence or is_an_entropy else None
    if not (is_a_divergence or is_an_entropy) or (found and (not found.indices or at.is_a_function(found.name))):
        return None
    _check_the_base(head, at)
    if is_an_entropy and inside.kind != "list":
        one = _distribution(inside, at)
        if isinstance(one, Drawn):
            return density_entropy(*one, span, at.context)
        return of_distributions("entropy", [one], span, at.context)
    signs = [sign.text for sign in inside.signs[1:]] if inside.kind == "list" else []
    if signs not in ([[","]] if is_an_entropy else [["‖"], [","], ["|"]]):
        raise Refusal(brackets.span, "this compares two distributions: write `D_{KL}(q \\| p)` or `H(p, q)`")
    if is_an_entropy and names_something_random(inside.members, at):
        raise Refusal(span, "a joint entropy of random variables is not read: declare their density, and write `H(p)`")
    sides = [
        _distribution(each, at) for each in (listed(inside) if signs == [","] else parted(brackets, signs[0])) if each
    ]
    return (_cross_entropy if is_an_entropy else _divergence)(sides[0], sides[1], span, at)


def _has_an_entropy(tex: Tex, at: Reader) -> bool:
    """With other arguments, `H` may be a Hessian and `D` a Bregman divergence."""
    symbol = lettered(tex)
    value = at.variable(symbol.name, tex.span) if symbol else None
    is_a_table = value is not None and symbol is not None and symbol.stem in ("p", "q", "pi", "P", "Q")
    is_a_table = is_a_table and value is not None and is_vector(value.type, at.context)
    return is_a_table or drawing.is_a_distribution(tex, at) or (is_name(tex) and names_something_random([tex], at))


def _check_the_base(head: Tex, at: Reader) -> None:
    for node in at.formula.walk() if at.formula else ():
        if node.base.is_("word", "log") and node.sub and not node.sub.is_("letter", "e"):
            raise ambiguous(head.span, "natural logarithms", "those of this formula", "write `\\log` throughout")


def _distribution(tex: Tex, at: Reader) -> Drawn | Expr:
    """A random variable stands for the distribution that it is assumed to have."""
    if not (is_name(tex) and names_something_random([tex], at)):
        return drawing.distribution(tex, (), at)
    facts = (part for fact in at.context.known() for part in conjuncts(fact) if part.is_("distributed"))
    if stated := next((each for each in facts if same(each.args[0], at(tex))), None):
        return stated.args[1].at(tex.span)
    raise Refusal(
        tex.span, "the distribution of this variable is not known: assume one, as in `X \\sim \\text{Exp}(1)`"
    )


def _divergence(first: Drawn | Expr, second: Drawn | Expr, span: Span, at: Reader) -> Expr:
    if isinstance(first, Drawn) or isinstance(second, Drawn):
        return divergence_between(first, second, span, at.context)
    return of_distributions("KL", [first, second], span, at.context)


def _cross_entropy(first: Drawn | Expr, second: Drawn | Expr, span: Span, at: Reader) -> Expr:
    divergence = _divergence(first, second, span, at)  # it matches the variables of the two
    if divergence.is_("KL"):
        binder = drawn_from("x", span, divergence.args[0])
        weight = of_distributions("density", [divergence.args[1], mention(binder.symbol, span)], span, at.context)
        mean = mean_under(binder, at.call("log", span, weight), span, at.context)
    else:
        binders, (own, other) = parts_of_average(divergence)
        mean = density_mean(binders, at.call("log", span, other), own, span, at.context)
    return operators.negated(mean, span)
