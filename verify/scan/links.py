"""Tells the relations of a file apart: definitions, conditions, and links that are derived."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal

from verify.documents.source import Span, between
from verify.language.latex.parsing.clauses import Clause
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import declared_name, lettered, spelling
from verify.language.latex.parsing.sentences import clauses_of
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.sentences.relations import EQUALITIES
from verify.language.syntax.tokens import Token
from verify.scan.reading.matrices import CONIC_ORDERS, function_of_arrays
from verify.scan.survey import Formula

Role = Literal["definition", "condition", "derived"]
ORDERS = ("<", "<=", ">", ">=", *CONIC_ORDERS)
# The sign that the left side less the right may have, besides 0.
DIRECTIONS = {**dict.fromkeys((*EQUALITIES, "←", "∝"), 0), "<": -1, "<=": -1, ">": 1, ">=": 1, **CONIC_ORDERS}
_PROBLEMS = ("min", "max", "minimize", "maximize", "minimise", "maximise", "find")
_OF_CHANCE = (("p",), ("P", "Pr", "P_bb"), ("E", "E_bb", "Var", "var", "V_bb", "Cov", "cov"))
_SET_ASIDE = {"≈": "an approximation", "≃": "an approximation"}
_MOST_LINKS_BACK = 40  # to the display that a formula continues
_NEXT_ROWS = 3  # formulas from an equation to one that rearranges it


@dataclass(frozen=True, eq=False)
class Link:
    formula: Formula
    left: Tex
    sign: Token
    right: Tex
    role: Role
    is_alone: bool  # it is no part of a longer chain
    is_aside: bool = False  # it comes after "where", or in brackets
    follows: Link | None = None  # the equation that it seems to be drawn from
    previous: Link | None = None  # in its chain
    is_an_instance: bool = False  # of a law, at the points of another link. It stands nowhere as it is

    @cached_property
    def tex(self) -> Tex:
        return Tex("chain", self.span, children=(self.left, self.right), signs=(self.sign,))

    @property
    def span(self) -> Span:
        same_line = self.left.span.line == self.sign.span.line and self.left.span.cell == self.sign.span.cell
        return between(self.left.span if same_line else self.sign.span, self.right.span)

    @cached_property
    def from_the_start(self) -> Link:
        """The relation between the first side of its chain and its own right side, where there is one."""
        before = self.previous and self.previous.from_the_start
        if not before or self.role != "derived" or before.right is not self.left:
            return self
        signs = {DIRECTIONS.get(each.sign.text) for each in (before, self)}
        if None in signs or {1, -1} <= signs or "∝" in (before.sign.text, self.sign.text):
            return self
        sign = self.sign if DIRECTIONS[self.sign.text] or signs == {0} else before.sign
        return replace(self, left=before.left, sign=sign, is_alone=True, previous=None)

    @cached_property
    def defines(self) -> str | None:
        return defined_name(self.left) if self.role == "definition" else None


def defined_name(tex: Tex) -> str | None:
    """The `z` of `z = …` or of `z(x, y) = …`."""
    *head, last = tex.factors
    if len(head) == 1 and last.is_("brackets", "()") and last.children and lettered(head[0]):
        inside = last.children[0]
        is_plain = all(map(_is_name, inside.members)) and all(sign.text in ("", ",", ";") for sign in inside.signs)
        return declared_name(head[0]) if is_plain else None
    return declared_name(tex) if _is_name(tex) else None


def _is_name(tex: Tex) -> bool:
    """Not `x^2`, nor `A^T`, nor `ab`."""
    if tex.kind == "run":
        return len(tex.children) == 2 and tex.children[0].is_("letter", "Delta") and _is_name(tex.children[1])
    symbol = lettered(tex)
    return symbol is not None and all(power.is_("letter") and power.text != "T" for power in symbol.powers)


def _is_named(tex: Tex) -> bool:
    """A name, or a name with arguments, such as `P(y = 1 \\mid x)` or `cost(w)`."""
    *head, last = tex.factors
    if last.is_("brackets", "()", "[]", "{}") and head:
        is_word = len(head) > 2 and all(each.base.is_("letter") and not each.base.font for each in head)
        is_argument = last.children and last.children[0].kind != "sum" or head[0].base.font == "blackboard"
        known = head[0].base.is_("word", "log", "ln", "exp", "tr", "Tr", "trace", "max", "min")
        known |= bool(function_of_arrays(head[0], [*head[1:], last]))
        return bool(is_argument) and not known and (is_word or (len(head) == 1 and _is_name(head[0])))
    return _is_name(tex) or (len(head) > 2 and declared_name(run_of(tex.factors)) is not None)


def letters_of(tex: Tex) -> set[str]:
    """Its variables, roughly: the letters that stand outside subscripts and limits."""
    found, pending = set(), [tex]
    while pending:
        node = pending.pop()
        if (symbol := lettered(node)) and node.base.kind != "word":
            found.add(symbol.head)
            pending += symbol.powers
        elif not node.base.is_("operator"):
            pending += [*node.children, *filter(None, [node.sup])]
    return found - {"T", "e", "d"}


def has_derivative(tex: Tex) -> bool:
    return any(derivative_of(node) or node.is_("mark", "'") for node in tex.walk())


def set_aside(link: Link) -> str | None:
    if unread := next((side for side in (link.left, link.right) if side.kind == "unread"), None):
        return f"a side that is not read ({unread.text})"
    for node in link.tex.walk():
        for head, brackets in zip(node.children, node.children[1:], strict=False) if node.kind == "run" else ():
            is_a_factor = head.text == "o" and brackets.letters >= {"o"}  # an output, as in `o (1 - o)`
            is_an_order = head.base.text in ("O", "O_cal", "o", "Theta") and not (head.sup or is_a_factor)
            if is_an_order and brackets.is_("brackets", "()"):
                return "an order of growth"
    if _has_a_differential(link):
        return "a differential"
    if link.sign.text == "∝" and not (link.left.letters and link.right.letters):
        return "a proportion"
    return _SET_ASIDE.get(link.sign.text, None if link.sign.text in DIRECTIONS else f"a `{link.sign.text}`")


def _has_a_differential(link: Link) -> bool:
    """A chain that starts `df = …` has no factor d. Nor has a link where each d leads a symbol, as in `dA x + A dx`."""
    first = link
    while first.previous:
        first = first.previous
    sign, *rest = first.left.factors
    nodes = list(link.tex.walk())
    count = sum(node.text == "d" for node in nodes)
    if sign.base.text == "d" and not sign.parts and len(rest) == 1:
        return count > 0
    pairs = (pair for node in nodes if node.kind == "run" for pair in pairwise(node.children))
    led = [spelling(after.base) for each, after in pairs if each.text == "d" and lettered(after)]
    is_explained = any(node.text in ("∫", "∬", "∭") or (derivative_of(node) and "d" in node.letters) for node in nodes)
    return len(led) == count and len({*led}) > 1 and not is_explained


def links_of(formulas: Sequence[Formula]) -> list[Link]:
    links: list[Link] = []
    for formula in formulas:
        clauses = clauses_of(formula.tree) if formula.tree else []
        is_problem = any(map(_poses_a_problem, clauses))
        for clause in clauses:
            if clause.tex.kind == "chain" and not clause.qualifies:
                is_aside = is_problem or clause.bracketed or clause.sign.text in ("where", "if")
                for chain in clause.spread():
                    links += _links(formula, chain, is_aside, links)
    return links


def _poses_a_problem(clause: Clause) -> bool:
    first = (clause.tex.children[0] if clause.tex.kind == "sum" else clause.tex).factors[0].base
    return "subject to" in clause.sign.text or (first.kind == "word" and first.text.lower() in _PROBLEMS)


def _links(formula: Formula, chain: Tex, is_aside: bool, earlier: Sequence[Link]) -> Iterator[Link]:
    sides = list(chain.children)
    previous = next((link for link in reversed(earlier[-_MOST_LINKS_BACK:]) if link.formula.is_display), None)
    continues = sides[0].is_("symbol", "") and previous is not None
    if continues and previous:
        sides[0] = previous.right
    before = previous if continues else None
    alone = len(chain.signs) == 1 and not continues
    is_bounds = all(sign.text in ORDERS for sign in chain.signs) and any(_is_simple(side) for side in sides[1:-1])
    for position, (left, sign, right) in enumerate(zip(sides, chain.signs, sides[1:], strict=False)):
        first, last = position == 0 and not continues, position == len(chain.signs) - 1
        if before and before.left is left and before.right is not left:
            left = before.right  # `a =: L = b` says that a is b
        role = _role(left, sign.text, right, first, last, alone)
        link = Link(
            formula,
            left,
            sign,
            right,
            "condition" if role == "derived" and (is_aside or is_bounds) else role,
            alone,
            is_aside,
            previous=before,
        )
        if role == "definition" and not (first and _is_named(left)) and _is_named(right):
            link = replace(link, left=right, right=left, sign=sign._replace(text="="))
        sources = (previous, previous.from_the_start) if previous and alone and not is_aside else ()
        if source := next((each for each in sources if _is_drawn_from(link, each)), None):
            link = replace(link, role="definition" if role == "definition" else "derived", follows=source)
        yield link
        before = link


def _is_simple(tex: Tex) -> bool:
    return _is_named(tex) or not letters_of(tex)


def _is_a_rule_of_chance(left: Tex, right: Tex) -> bool:
    """A probability in terms of others, as by Bayes's rule, or a moment in terms of others."""
    head = left.factors[0].base.text
    kin = next((each for each in _OF_CHANCE if head in each and len(left.factors) == 2), ())
    return any(node.text in kin for node in right.walk())


def _role(left: Tex, sign: str, right: Tex, first: bool, last: bool, alone: bool) -> Role:
    if sign in (":=", "=:", "←"):
        return "definition"
    if sign not in (*EQUALITIES, *ORDERS, "≈", "≃", "∝"):
        return "condition"
    ours, theirs = letters_of(left), letters_of(right)
    if any(side.is_("word") and " " in side.text for side in (left, right)):
        return "definition"  # a side is said in words
    if sign in EQUALITIES and first and _is_named(left) and not _is_a_rule_of_chance(left, right):
        return "condition" if alone and right.is_("number") else "definition"
    if sign in EQUALITIES and last and not alone and _is_name(right) and not theirs <= ours and ours:
        return "definition"
    if last and ours and right.is_("number", "0") and sign in EQUALITIES:
        return "condition"  # "set it to zero"
    if not alone or not (ours or theirs):
        return "derived"
    if _is_a_rule_of_chance(left, right):
        return "derived"
    if _is_simple(left) or not theirs:
        return "condition"
    is_gradient = sign in EQUALITIES and has_derivative(left) and derivative_of(left.factors[0])
    return "derived" if is_gradient or (not _is_simple(right) and (ours <= theirs or theirs <= ours)) else "condition"


def _is_drawn_from(link: Link, previous: Link) -> bool:
    """Rows such as `Ax - b = 0`, `Ax = b`, each of which rearranges the one before."""
    signs = {DIRECTIONS.get(each.sign.text) for each in (link, previous)}
    if (
        None in signs
        or (0 in signs and len(signs) > 1)
        or link.sign.text in (":=", "←", "∝")
        or previous.sign.text == "∝"
        or (previous.role == "definition" and not _is_a_fixed_point(previous))
    ):
        return False
    if _is_simple(link.left) and _is_simple(link.right) or (link.role == "derived" and 0 in signs):
        return False
    near = link.formula.number - previous.formula.number <= _NEXT_ROWS
    ours, theirs = (letters_of(each.left) | letters_of(each.right) for each in (link, previous))
    return near and ours - {"I"} <= theirs and len(theirs - ours) < 2 and spelling(link.tex) != spelling(previous.tex)


def _is_a_fixed_point(link: Link) -> bool:
    """`v = r + \\gamma P v`, and not the update `w = w - \\eta g`."""
    is_an_update = link.right.kind == "sum" and spelling(link.right.children[0]) == spelling(link.left)
    has_itself = any(spelling(node) == spelling(link.left) for term in link.right.children for node in term.factors)
    return link.sign.text == "=" and has_itself and not is_an_update
