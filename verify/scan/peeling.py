"""`\\min_x A = \\min_x B` holds where `A = B` does, though `\\min_x` itself is not read. So do `E[A] = E[B]` and the like."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.elaborate.latex.words import NOT_READ
from verify.scan.links import Link
from verify.syntax.latex.names import spelling
from verify.syntax.latex.tree import Tex, run_of
from verify.syntax.tokens import Token

Term = tuple[Token, Tex]


def peeled(link: Link) -> Link | None:
    """The equation between the parts in which the two sides differ, where one operator acts on both."""
    left, right, changed = link.left, link.right, False
    while link.sign.text == "=" and (inner := _inside(left, right)):
        (left, right), changed = inner, True
    return replace(link, left=left, right=right) if changed else None


def _terms(tex: Tex) -> list[Term]:
    if tex.kind == "sum":
        return list(zip(tex.signs, tex.children, strict=True))
    return [(Token("", "+", tex.span), tex)]


def _total(terms: Sequence[Term]) -> Tex:
    signs, children = zip(*terms, strict=True)
    return (
        children[0] if len(terms) == 1 and signs[0].text == "+" else Tex("sum", children[0].span, "", children, signs)
    )


def _common_start(ours: Sequence[Tex], theirs: Sequence[Tex]) -> int:
    pairs = zip(ours[:-1], theirs[:-1], strict=False)
    return next((n for n, (a, b) in enumerate(pairs) if spelling(a) != spelling(b)), min(len(ours), len(theirs)) - 1)


def _optimises(factor: Tex) -> bool:
    return any(node.is_("word", "min", "max", *NOT_READ) and node.text != "det" for node in factor.base.walk())


def _inside(left: Tex, right: Tex) -> tuple[Tex, Tex] | None:
    ours, theirs = _terms(left), _terms(right)
    first, second = ours[0][1].factors, theirs[0][1].factors
    count = _common_start(first, second)
    if count and ours[0][0].text == theirs[0][0].text == "+":
        count = next((n for n, factor in enumerate(first[:count]) if not _optimises(factor)), count)
        if any(factor.sub for factor in first[:count]):  # it reaches over the whole side
            return _total([(ours[0][0], run_of(first[count:])), *ours[1:]]), _total(
                [(theirs[0][0], run_of(second[count:])), *theirs[1:]]
            )
    spelt = [[(sign.text, spelling(term)) for sign, term in side] for side in (ours, theirs)]
    ours = [term for term, key in zip(ours, spelt[0], strict=True) if spelt[0].count(key) != spelt[1].count(key)]
    theirs = [term for term, key in zip(theirs, spelt[1], strict=True) if spelt[0].count(key) != spelt[1].count(key)]
    if len(ours) == len(theirs) == 1 and ours[0][0].text == theirs[0][0].text:
        return _inside_a_product(ours[0][1].factors, theirs[0][1].factors)
    return None


def _inside_a_product(ours: Sequence[Tex], theirs: Sequence[Tex]) -> tuple[Tex, Tex] | None:
    count = _common_start(ours, theirs)
    if count and count == len(ours) - 1 == len(theirs) - 1:
        a, b = ours[-1], theirs[-1]
        if a.kind == b.kind == "brackets" and a.text == b.text and a.children and b.children:
            is_term = all(each.children[0].kind not in ("list", "chain") for each in (a, b))
            return (a.children[0], b.children[0]) if is_term else None
    ends = [n + 1 for n, factor in enumerate(ours[:count]) if factor.base.is_("operator", "sum", "prod", "∫")]
    if ends and not (ours[ends[-1]].is_("times") or theirs[ends[-1]].is_("times")):
        return run_of(ours[ends[-1] :]), run_of(theirs[ends[-1] :])
    return None
