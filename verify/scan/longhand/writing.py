"""Dots, the bar of an antiderivative, differentials, and the entries of a function's value."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from verify.language.latex.parsing.binding import index_letters
from verify.language.latex.parsing.names import Lettered, lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.links import moving_in
from verify.scan.longhand import differentials, dots
from verify.scan.reading import enumerating, trees
from verify.scan.reading.templates import filled, written
from verify.scan.reading.uses import COUNTERS, outermost_symbols, uses_in
from verify.scan.survey import Formula

Rewritten = tuple[int, list[Tex]]  # how many factors, and what stands for them
_FEATURES = ("phi", "varphi", "psi")
_SIZES = {"i": "nNm", "j": "nNm", "n": "N", "k": "K", "t": "T"}  # where each index usually ends
_LAST_INDEX = re.compile(r"dots[\s,]*(?:[^\s,_$]+_)?\{?([A-Za-z])\b|=\s*1\s*\}\s*\^\s*\{?([A-Za-z])\b")
_LATELY = 2_000  # characters


class Longhand:
    """Of one statement, which says what each abbreviation in its terms is short for."""

    def __init__(self, statement: Tex, formula: Formula) -> None:
        self._statement, self._formula = statement, formula
        self._results: dict[Tex, Tex] = {}

    def applied(self, tex: Tex) -> Tex:
        """The tree itself, where nothing in it is short for anything."""
        tex = differentials.without_differentials(tex, self._moving) if self._moving else tex
        tex = _with_limits(tex, *self._range) if self._range else tex
        return self._written_out(tex)

    @cached_property
    def _range(self) -> tuple[str, str] | None:
        """The index of its sums without limits, and the size that one side has more often: `\\sum_i \\mu = n \\mu`."""
        statement = self._statement
        signs = [node for node in statement.walk() if node.kind == "run" for node in node.children if _is_a_sum(node)]
        if (
            statement.kind != "chain"
            or not signs
            or any(each.sup or (each.sub and not each.sub.is_("letter")) for each in signs)
        ):
            return None
        named = {each.sub.text for each in signs if each.sub} or index_letters(statement) & {*_SIZES}
        left, right = (Counter(symbol.name for _, symbol in outermost_symbols(side)) for side in statement.children[:2])
        sizes = [
            each for index in named for each in _SIZES.get(index, "") if left[each] != right[each] and each not in named
        ]
        is_plain = len(named) == len(sizes) == 1 and sizes[0] not in index_letters(statement)
        said = {each for found in _LAST_INDEX.findall(self._lately) for each in found if each}
        return (min(named), sizes[0]) if is_plain and (not said or sizes[0] in said) else None

    @cached_property
    def _lately(self) -> str:
        piece = self._formula.piece
        return piece.page.text[max(piece.start - _LATELY, 0) : piece.end + len(self._formula.after)]

    def _written_out(self, tex: Tex) -> Tex:
        if not _may_be_short(tex):
            return tex
        if (found := self._results.get(tex)) is None:
            found = self._results[tex] = self._applied(tex)
        return found

    def _applied(self, tex: Tex) -> Tex:
        tex = trees.mapped(tex, self._written_out)
        if tex.is_("letter", "Lambda"):
            return written(r"(\operatorname{diag}(\lambda))", tex.span) if self._has_eigenvalues else tex
        if _is_from_nought(tex):
            return self._renumbered(tex)
        if tex.kind == "sum":
            return tex if (total := dots.as_a_sum(tex)) is tex else trees.mapped(total, self._written_out)
        factors, result = list(tex.factors), list[Tex]()
        while factors:
            count, new = self._entry(factors) or (1, factors[:1])
            result, factors = [*result, *new], factors[count:]
            result = self._between_ends(result) or result
        return trees.with_factors(tex, result)

    def _renumbered(self, sign: Tex) -> Tex:
        """`\\sum_{j=0}^d \\theta_j x_j` beside `\\theta^T x` is over all entries, which the prover counts from 1."""
        uses = uses_in(self._statement).symbols
        scripted = [use.symbol for use in uses if use.symbol.sub or use.symbol.upper]
        wholes = {head for head, _ in self._wholes}
        is_all = all(each.head in wholes and each.sub and not each.upper for each in scripted)
        sums = [node for node in self._statement.walk() if node.base.kind == "operator" and node.sub]
        has_dots = any(node.is_("symbol", "…") for node in self._statement.walk())
        size = min(sign.sup.letters, default="") if sign.sup else ""
        index = sign.sub.children[0] if sign.sub else sign
        is_plain = has_dots or all(each.sub and spelling(each.sub) == index.text for each in scripted)
        if not (scripted and is_all and is_plain and size and len(sums) + has_dots == 1) or wholes & {size, index.text}:
            return sign
        if has_dots and any(each.sub and each.sub.is_("number") for each in self._beside_dots):
            return sign
        return written(r"\sum_{j=1}^{n}", sign.span, j=index, n=Tex("letter", sign.span, size))

    @cached_property
    def _beside_dots(self) -> list[Lettered]:
        """The symbols that are left where its dots are written as a sum."""
        sides = [dots.as_a_sum(each) if each.kind == "sum" else each for each in self._statement.children]
        return [use.symbol for side in sides for use in uses_in(side).symbols]

    @cached_property
    def _moving(self) -> set[str]:
        return moving_in(self._statement, self._formula) if self._statement.kind == "chain" else set()

    def _between_ends(self, factors: Sequence[Tex]) -> list[Tex] | None:
        """`F \\big|_a^b` and `[F]_a^b`, where the last of these factors has the ends."""
        last = factors[-1]
        if not _has_ends(last) or not (last.sub and last.sup) or (last.base.kind == "at" and len(factors) == 1):
            return None
        before, body = ([], run_of(factors[:-1])) if last.base.kind == "at" else (factors[:-1], last.base.children[0])
        ends = [each.children[-1] if each.kind == "chain" else each for each in (last.sup, last.sub)]
        named = {spelling(last.sub.children[0])} if last.sub.kind == "chain" else self._integrated & body.letters
        named = named or ({*body.letters} if len(body.letters) == 1 and not lettered(body) else set())
        is_endless = any(node.is_("symbol", "∞") for end in ends for node in end.walk())
        is_scripted = any(node.sub and node.letters & named for node in body.walk())
        if len(named) != 1 or is_endless or is_scripted:
            return None
        upper, lower = (trees.bracketed(filled(body, {min(named): end})) for end in ends)
        return [*before, trees.bracketed(trees.difference(upper, lower))]

    @cached_property
    def _integrated(self) -> set[str]:
        """The variables of the formula's integrals."""
        runs = (node.children for node in (self._formula.tree or self._statement).walk() if node.kind == "run")
        runs = (run for run in runs if any(each.base.text == "∫" for each in run))
        return {run[place + 1].text for run in runs for place in enumerating.differentials(run)}

    def _entry(self, factors: Sequence[Tex]) -> Rewritten | None:
        """`\\phi_j(x)` beside `\\phi(x)` is its entry, and `\\phi(x_i)` beside `\\Phi` is its row."""
        head, brackets = factors[0], factors[:2][-1]
        if not (brackets.base.is_("brackets", "()") and brackets.base.children and head is not brackets):
            return None
        inside, index = brackets.base.children[0], head.sub or brackets.sub
        is_an_index = index is not None and index.is_("letter") and not (head.sub and brackets.sub)
        if head.base.text.lower() == "softmax" and index and is_an_index and (entry := _softmax(inside, index)):
            return 2, [trees.raised(entry, filter(None, [brackets.sup]))]
        if head.base.text not in _FEATURES or brackets.sub:
            return None
        if head.sub and head.sub.text in COUNTERS and (head.base.text, True) in self._wholes and not head.sup:
            entry = Tex("script", head.span, children=(trees.bracketed(run_of([head.base, brackets.base])),), sub=index)
            return 2, [replace(entry, sup=brackets.sup)]
        point = lettered(inside)
        row = point and not point.powers and (point.sub or point.upper)
        is_whole = (head.base.text.capitalize(), False) in self._wholes and not head.sub
        if row and row.is_("letter", *"ijn") and is_whole and self._has_one_sample:
            matrix = Tex("letter", head.span, head.base.text.capitalize())
            value = written(r"((X_{i,:})^\top)", head.span, X=matrix, i=row)
            return 2, [trees.raised(value, filter(None, [head.sup, brackets.sup]))]
        return None

    @cached_property
    def _wholes(self) -> set[tuple[str, bool]]:
        """The symbols that have no index, each with whether it has arguments."""
        uses = (use for use in uses_in(self._statement).symbols if not (use.symbol.sub or use.symbol.upper))
        return {(use.symbol.head, use.brackets is not None) for use in uses}

    @cached_property
    def _has_eigenvalues(self) -> bool:
        """Whether it has `\\lambda_i`, and `\\Lambda` only as a whole."""
        symbols = [use.symbol for use in uses_in(self._statement).symbols if use.symbol.stem.lower() == "lambda"]
        is_plain = all(not (each.marks or each.upper) and (each.stem == "lambda") == bool(each.sub) for each in symbols)
        is_plain = is_plain and not re.search("precision|loading|精度", self._lately, re.I)
        return is_plain and any(each.sub and each.sub.is_("letter", *"ijk") for each in symbols)

    @cached_property
    def _has_one_sample(self) -> bool:
        uses = (use for use in uses_in(self._statement).symbols if use.symbol.head in _FEATURES and use.brackets)
        points = (lettered(use.brackets.children[0]) for use in uses if use.brackets)
        return len({point and point.head for point in points}) == 1


def _softmax(scores: Tex, index: Tex) -> Tex | None:
    symbol = lettered(scores)
    if symbol is None or symbol.powers or symbol.upper or (symbol.sub and not symbol.sub.is_("letter")):
        return None
    other = Tex("letter", scores.span, next(each for each in "lmr" if each not in (*scores.letters, index.text)))
    letter = trees.replaced(
        whole := scores.children[0] if scores.sub else scores, whole.base, replace(whole.base, font="")
    )
    own, each = (
        Tex("script", scores.span, children=(letter,), sub=trees.joined([*filter(None, [symbol.sub]), one]))
        for one in (index, other)
    )
    return written(r"\frac{\exp(a)}{\sum_{k} \exp(b)}", scores.span, a=own, b=each, k=other)


def _is_a_sum(tex: Tex) -> bool:
    return tex.base.is_("operator", "sum")


def _with_limits(tex: Tex, index: str, size: str) -> Tex:
    if _is_a_sum(tex) and not tex.sup and (tex.sub is None or tex.sub.text == index):
        return written(r"\sum_{j=1}^{n}", tex.span, j=Tex("letter", tex.span, index), n=Tex("letter", tex.span, size))
    return tex if _is_a_sum(tex) else trees.mapped(tex, lambda part: _with_limits(part, index, size))


def _is_from_nought(tex: Tex) -> bool:
    return tex.base.is_("operator", "sum") and tex.sub is not None and spelling(tex.sub)[1:] == "_eq_0"


def _has_ends(tex: Tex) -> bool:
    is_closed = tex.base.kind == "at" or (tex.base.is_("brackets", "[]") and bool(tex.base.children))
    return is_closed and bool(tex.sub and tex.sup) and spelling(tex.sup or tex) != "T"


@lru_cache(maxsize=20_000)
def _may_be_short(tex: Tex) -> bool:
    is_short = tex.text in ("…", "softmax", "Softmax", "Lambda", *_FEATURES) or _has_ends(tex) or _is_from_nought(tex)
    return is_short or any(map(_may_be_short, tex.parts))
