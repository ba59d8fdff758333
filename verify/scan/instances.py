"""What holds of a function at any points, as facts about the points of one link.

Such a law is an earlier relation between `f(x)` and `f(y)`, or what a word such as "convex" means.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import permutations, product

from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan import prose
from verify.scan.adjectives import USUAL_OBJECTIVES, Adjective, Adjectives
from verify.scan.context.patterns import counted
from verify.scan.links import Link
from verify.scan.reading.templates import filled, parsed, written
from verify.scan.survey import Formula

Application = tuple[bool, str, str]  # whether its gradient is taken, the function, and the point
Instance = tuple[Link, ...]  # a fact, and the conditions under which it holds
_TANGENT = r"f(x) + \langle \nabla f(x), y - x \rangle"
_SLOPES = r"\langle \nabla f(x) - \nabla f(y), x - y \rangle"
_CHORD = r"f(t x + (1 - t) y) \le t f(x) + (1 - t) f(y), \quad t \in [0, 1]"
# `c` is the constant that goes with the word.
_LAWS: Mapping[Adjective, Sequence[str]] = {
    "convex": (rf"f(y) \ge {_TANGENT}", rf"{_SLOPES} \ge 0", _CHORD),
    "strongly convex": (rf"f(y) \ge {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2", rf"{_SLOPES} \ge c \|x - y\|^2"),
    "smooth": (rf"f(y) \le {_TANGENT} + \frac{{c}}{{2}} \|y - x\|^2", r"\|\nabla f(x) - \nabla f(y)\| \le c \|x - y\|"),
    "Lipschitz": (r"\|\nabla f(x)\| \le c", r"|f(x) - f(y)| \le c \|x - y\|"),
    "least": (r"f(c) \le f(x)", r"\nabla f(c) = 0"),
}
_POINTS = ("x", "y", "z", "u", "v", "w", "theta")
_MOST_POINTS = 4


@lru_cache(maxsize=2048)
def applications_in(tex: Tex) -> dict[Application, tuple[Tex, Tex]]:
    """Of functions of one argument, each with its function and its point."""
    found = {}
    for run in (node.children for node in tex.walk() if node.kind == "run"):
        for before, head, brackets in zip((None, *run), run, run[1:], strict=False):
            symbol, inside = lettered(head), brackets.base
            point = inside.children[0] if inside.is_("brackets", "()") and inside.children else None
            if symbol and symbol.stem in USUAL_OBJECTIVES and point and point.kind not in ("list", "chain"):
                is_a_gradient = bool(before and before.kind != "fraction" and derivative_of(before))
                found[is_a_gradient, spelling(head), spelling(point)] = head, point
    return found


def of_adjectives(link: Link, statement: Tex, adjectives: Adjectives) -> Iterator[Instance]:
    """`statement` is the link with what it borrows written out."""
    applied = applications_in(statement)
    heads = {spelling(head): head for head, _ in applied.values()}
    symbols = {each.name: node for node in statement.walk() if (each := lettered(node)) and not each.powers}
    for (adjective, laws), head in product(_LAWS.items(), heads.values()):
        function = lettered(head)
        names = adjectives.constants(adjective, function, link.formula) if function else None
        if names is None:
            continue
        names = [name for _, _, name in applied if name.endswith("_star")] if adjective == "least" else names
        yield from _of_averages(head, statement, link.formula) if adjective == "convex" else ()
        for law in map(parsed, laws):
            named = [symbols[name] for name in dict.fromkeys(names) if name in symbols]
            choices = {"f": [head], "c": named, "t": _weights(statement)}
            choices = {letter: terms for letter, terms in choices.items() if letter in law.letters}
            for chosen in product(*choices.values()):
                yield from _instances(law, dict(zip(choices, chosen, strict=True)), statement, link.formula)


def _of_averages(function: Tex, statement: Tex, formula: Formula) -> Iterator[Instance]:
    """Jensen's inequality, at each `\\frac{1}{T} \\sum_{t=1}^T x_t` that the function is applied to."""
    for (is_a_gradient, name, _), (_, point) in applications_in(statement).items():
        factors = (point.children[0] if point.is_("brackets", "()") and point.children else point).factors
        if is_a_gradient or name != spelling(function) or len(factors) != 3 or not _is_an_average(*factors[:2]):
            continue
        left, each = (written("f(x)", point.span, f=function, x=at) for at in (point, factors[2]))
        sign = parsed(r"a \le b").signs[0]
        right = run_of([*factors[:2], *each.factors])
        yield (Link(formula, left, sign, right, "condition", True, is_an_instance=True),)


def _is_an_average(weight: Tex, sign: Tex) -> bool:
    if not (weight.kind == "fraction" and weight.children[0].is_("number", "1") and sign.base.text == "sum"):
        return False
    first = sign.sub.children[-1].text if sign.sub and sign.sub.kind == "chain" else ""
    last, count = (each and counted(each) for each in (sign.sup, weight.children[1]))
    return bool(
        first in ("0", "1") and last and count and (last[0].text, last[1] + 1 - int(first)) == (count[0].text, count[1])
    )


def is_about_a_minimiser(fact: Link) -> bool:
    """A star is only likely to mark that of this function."""
    return fact.is_an_instance and fact.sign in [parsed(law).signs[0] for law in _LAWS["least"]]


def is_a_chord(fact: Link) -> bool:
    return fact.is_an_instance and fact.sign == parsed(_CHORD).members[0].signs[0]


def _weights(statement: Tex) -> list[Tex]:
    """The t of each `1 - t`."""
    pairs = [node.children for node in statement.walk() if node.kind == "sum" and len(node.children) == 2]
    return list({spelling(b): b for a, b in pairs if a.is_("number", "1") and lettered(b)}.values())


def of_a_relation(earlier: Link, statement: Tex) -> Iterator[Instance]:
    if _variables(earlier.tex) and (earlier.sign.text == "=" or prose.is_said_of_all(earlier.formula)):
        yield from _instances(earlier.tex, {}, statement, earlier.formula)


def _variables(law: Tex) -> list[str]:
    """The letters that stand for any point: bare wherever they stand."""
    marked = {
        node.base.text for node in law.walk() if (each := lettered(node)) and (each.sub or each.upper or each.marks)
    }
    inside = {letter for _, point in applications_in(law).values() for letter in point.letters}
    return [each for each in _POINTS if each in inside - marked]


def _instances(law: Tex, fixed: Mapping[str, Tex], statement: Tex, formula: Formula) -> Iterator[Instance]:
    """Those that bring in no value of a function that the link lacks."""
    applied, variables = applications_in(statement), _variables(law)
    heads = {spelling(fixed.get(head, tex)) for (_, head, _), (tex, _) in applications_in(law).items()}
    points = {name: point for (_, head, name), (_, point) in applied.items() if head in heads}
    if len(points) > _MOST_POINTS or not heads <= {head for _, head, _ in applied}:
        return
    for chosen in permutations(points.values(), len(variables)):
        instance = filled(law, {**fixed, **dict(zip(variables, chosen, strict=True))})
        is_empty = len({*map(spelling, instance.members[0].children)}) == 1
        if applications_in(instance).keys() <= applied.keys() and not is_empty:
            yield tuple(
                Link(formula, each.children[0], each.signs[0], each.children[1], "condition", True, is_an_instance=True)
                for each in instance.members
            )
