"""What a link may draw on: the definitions and conditions near it, and what the prose may have said."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Remark, Tex
from verify.scan.conventions import Conventions
from verify.scan.links import Link, letters_of
from verify.scan.proposal import Question, is_readable
from verify.scan.survey import AFTERWARDS, Formula
from verify.scan.uses import uses_in
from verify.scan.variables import mentioned

_REACH_OF_A_DEFINITION, _REACH_OF_A_FACT = 120, 25  # in formulas, inline ones included
_MOST_DEFINITIONS, _MOST_FACTS = 6, 4
_DEEPEST = 3  # definitions within definitions
_LEAD_IN = 150  # characters of prose that introduce a formula
_SYMMETRIC = re.compile(r"symmetric|definite|covariance|hessian|gram\b|对称|正定|协方差|대칭", re.I)
# Words with which prose gives a symbol a property that no formula states.
_PROPERTY = re.compile(
    r"(?<![:\\])\b(unit|normali[sz]ed|ortho\w+|perpendicular|idempotent|projection matri\w+|commut\w+|binary|one-hot|"
    r"(sums?|adds?) (up )?to|cent(e?red|ering)|zero.mean|mean.zero|independent|uncorrelated|"
    r"eigenvectors?|diagonal|skew\S*|"
    r"antisymmetric|equals?|vanish\w*|is zero|plus or minus|absorb\w*|up to|ignor\w+|neglect\w*|dropp\w*|omit\w*|"
    r"wrong|mistake|incorrect|false|not (true|hold))\b"
    r"|单位|正交|归一|中心化|独立|之和为|等于|忽略|省略|不妨|特征向量|对角|错误|직교|단위|무시",
    re.I,
)
# Words with which it gives some reason.
_REASON = re.compile(
    r"(?<![:\\])\b(since|because|assum\w+|suppos\w+|satisf\w+|constraints?|conditions?|optimal\w*|optimum|"
    r"stationar\w+|fixed point|solves?|solving|setting|equat(e|ing)|require\w*|labels?|such that|if|when\w*)\b"
    r"|因为|由于|假设|满足|约束|条件|最优|令|标记|가정|만족",
    re.I,
)
_REWRITING = re.compile(r"re-?writ|simplif|expand|equivalent|complet\w+ the square|改写|化简|整理|展开|写成|写为", re.I)


def speaks_of_symmetry(text: str) -> bool:
    return bool(_SYMMETRIC.search(text))


def remarks_on(link: Link) -> list[Remark]:
    remarks = link.formula.tree.remarks if link.formula.tree else ()
    return [remark for remark in remarks if link.span.line <= remark.span.line <= link.right.span.end_line]


def prose_reason(link: Link, any_reason: bool) -> str | None:
    """A word near the link that may justify it."""
    formula = link.formula
    if remarks_on(link):
        return "its remark"
    prose = f"{formula.before} {formula.after}"
    found = _PROPERTY.search(prose) or (any_reason and _REASON.search(prose))
    return f'the text ("{found[0]}")' if found else None


def is_said_to_be_rewritten(formula: Formula) -> bool:
    return bool(_REWRITING.search(formula.before[-_LEAD_IN:]))


class Surroundings:
    def __init__(self, links: Sequence[Link], conventions: Conventions) -> None:
        self._is_readable = cache(lambda link: is_readable(link, conventions))
        self._links = links
        self._numbers = [link.formula.number for link in links]
        self._positions = {link: position for position, link in enumerate(links)}

    def _near(self, link: Link, reach: int) -> Iterator[Link]:
        """The nearest first: those before it, and then those of the sentence after it."""
        position, number = self._positions[link], link.formula.number
        later = self._links[position + 1 : bisect_right(self._numbers, number + AFTERWARDS)]
        yield from (each for each in later if each.formula is link.formula and each.is_aside)
        yield from reversed(self._links[bisect_right(self._numbers, number - reach) : position])
        yield from (
            each for each in later if each.formula.piece.text in link.formula.after and not each.formula.is_display
        )

    def definition(self, name: str, link: Link) -> Link | None:
        for other in self._near(link, _REACH_OF_A_DEFINITION):
            is_general = (other.defines == name or _is_member(other, name)) and other.sign.text != "←"
            if is_general and other.defines not in mentioned(other.right) and self._is_readable(other):
                return other
        return None

    def definitions(self, link: Link, names: set[str], depth: int, fixed: set[str]) -> tuple[Link, ...]:
        """Each after those that it uses. `fixed` names stay variables."""
        ordered: list[Link] = []
        busy: set[str | None] = set(fixed)

        def visit(name: str, left: int) -> None:
            found = self.definition(name, link) if left and name not in busy else None
            if found and found.defines not in busy and len(busy - fixed) < _MOST_DEFINITIONS:
                busy.update((name, found.defines))
                parameters = mentioned(found.left)
                for inner in sorted(mentioned(found.right) - parameters):
                    visit(inner, left - 1)
                ordered.append(found)

        for name in sorted(names):
            visit(name, depth)
        return in_order_of_use(ordered)

    def facts(self, link: Link, definitions: Sequence[Link]) -> tuple[Link, ...]:
        """Conditions that speak only of the link's own symbols."""
        letters = set().union(*(letters_of(each.tex) for each in (link, *definitions)), {"I"})
        found: dict[str, Link] = {}
        for other in self._near(link, _REACH_OF_A_FACT):
            is_space = other.right.base.is_("letter") and other.sign.text in ("in", "subset")
            about = letters_of(other.tex)
            is_new = other.role == "condition" and not is_space and not _is_same(other, link)
            if is_new and about and about <= letters and self._is_readable(other):
                found.setdefault(spelling(other.left), other)
        return tuple(found.values())[:_MOST_FACTS]

    def questions(self, link: Link, parts: Sequence[tuple[Tex, Tex]] = ()) -> Iterator[Question]:
        """From the link by itself to the link with its definitions. `parts` of its sides may stand in for it."""
        pairs = parts or [(link.left, link.right)]
        chains = tuple(replace(link, left=left, right=right).tex for left, right in pairs)
        signs = tuple(link.sign._replace(text="and") for _ in chains)
        plain = Question(link.formula, Tex("list", link.span, "", chains, signs), is_inner_part=bool(parts))
        ours, theirs = ({name for tex in side for name in mentioned(tex)} for side in zip(*pairs, strict=True))
        fixed = {use.symbol.head for use in uses_in(link.tex).symbols if use.is_varied}
        limits = [node.sub for node in link.tex.walk() if node.sub and node.base.kind in ("word", "operator")]
        fixed |= {node.text for limit in limits for node in limit.walk()}
        if link.role != "definition":
            yield plain
        if link.follows:
            yield replace(plain, facts=(link.follows,))
        known: list[tuple[Link, ...]] = [()]
        apart = ours ^ theirs
        for wanted, depth in (
            (ours - theirs, 1),
            (theirs - ours, 1),
            (apart, 1),
            (ours | theirs, 1),
            (apart, _DEEPEST),
        ):
            definitions = self.definitions(link, wanted, depth, fixed)
            is_about_it = link.role != "definition" or any(each.defines == link.defines for each in definitions)
            if definitions not in known and is_about_it:
                known.append(definitions)
                yield replace(plain, definitions=definitions)


def _is_same(one: Link, other: Link) -> bool:
    ours, theirs = ({spelling(link.left), spelling(link.right)} for link in (one, other))
    return ours == theirs or spelling(one.tex) == spelling(other.tex)


def _is_member(definition: Link, name: str) -> bool:
    """`z_i = …` defines `z_j` too."""
    symbol = lettered(definition.left) if definition.role == "definition" else None
    is_indexed = symbol is not None and symbol.sub is not None and symbol.sub.text in tuple("ijkl")
    return is_indexed and symbol is not None and name in [f"{symbol.head}_{letter}" for letter in "ijkl"]


def in_order_of_use(definitions: Sequence[Link]) -> tuple[Link, ...]:
    """Leaves out those that go round in a circle."""
    ordered: list[Link] = []
    pending = list(definitions)
    while pending:
        names = {each.defines for each in pending}
        ready = [each for each in pending if names.isdisjoint(mentioned(each.right) - mentioned(each.left))]
        ordered += ready
        pending = [each for each in pending if each not in ready] if ready else pending[1:]
    return tuple(ordered)
