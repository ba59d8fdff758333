"""From a proved edit to changes of the author's text. They are guesses: whoever makes one reads the result again."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verify.documents.changes import Patch, Quote, latex_sign
from verify.documents.source import Span
from verify.language.syntax.greek import spelt_out
from verify.language.tree.expressions import TRUTH, Expr, Number, Op
from verify.language.tree.nodes import same
from verify.language.tree.printer import SIGNS
from verify.language.tree.printing import show
from verify.language.tree.walk import subterms
from verify.refute.evaluation import build

MOST_PATCHES = 8  # in each of the two notations

Parts = tuple[str | Quote, ...]

# By the operator: what stands before, between and after its arguments.
_AROUND: dict[Op | str, tuple[str, ...]] = {
    "eigmax": ("\\lambda_{\\max}(", ")"),
    "eigmin": ("\\lambda_{\\min}(", ")"),
    "norm": ("\\|", "\\|_F"),
    "opnorm": ("\\|", "\\|_2"),
    "psd": ("", " \\succeq 0"),
    "pd": ("", " \\succ 0"),
    Op.DIVIDE: ("\\frac{", "}{", "}"),
}
_SCRIPTS: dict[Op | str, str] = {Op.TRANSPOSE: "^\\top", "inv": "^{-1}"}
_BARE_UNDER_A_SCRIPT = (Op.SYMBOL, Op.NUMBER, Op.INDEX, Op.CALL, Op.APPLY, "norm", "opnorm", "abs", "dist")


class _Unwritable(Exception):
    pass


def patches(old: Expr, new: Expr) -> tuple[Patch, ...]:
    """The smallest first."""
    plain = dict.fromkeys(_patches(old, new, _Plain(old).written, str))
    latex = dict.fromkeys(_patches(old, new, _Latex(old).written, latex_sign))
    found = (*list(plain)[:MOST_PATCHES], *(replace(each, is_latex=True) for each in list(latex)[:MOST_PATCHES]))
    return tuple(each for each in found if each.span != build.NOWHERE)


def _patches(old: Expr, new: Expr, written: Callable[[Expr], Parts], sign: Callable[[str], str]) -> Iterator[Patch]:
    olds, news = _parts(old), _parts(new)
    differing = [(left, right) for left, right in zip(olds, news, strict=False) if not _is_kept(left, right)]
    if old.op is new.op and len(olds) == len(news) and len(differing) == 1:
        yield from _patches(*differing[0], written, sign)
    elif old.type == TRUTH and old.op in SIGNS and new.op in SIGNS and not differing:
        yield Patch(old.args[0].span, (sign(SIGNS[new.op]),), "relation")
    elif old.op is Op.ADD and same(build.tidied(build.total(map(build.negated, olds))), new):
        yield from (Patch(old.span, (flipped, Quote(old.span, in_brackets=True)), "signed") for flipped in "-+")
    elif old.op is Op.ADD:
        for place, dropped in enumerate(olds):
            if same(build.tidied(build.total([*olds[:place], *olds[place + 1 :]])), new):
                yield Patch(dropped.span, (), "signed")
    if old.type != TRUTH or old.is_(*_AROUND):
        with suppress(_Unwritable):
            parts = written(new)
            if Op.NEGATE in (old.op, new.op):
                is_negative = isinstance(parts[0], str) and parts[0].startswith("-")
                yield Patch(old.span, parts if is_negative else ("+", *parts), "signed")
            yield Patch(old.span, parts)
            if new.op in (Op.ADD, Op.NEGATE, *build.PRODUCTS):
                yield Patch(old.span, ("(", *parts, ")"))


def _is_kept(old: Expr, new: Expr) -> bool:
    """An edit tidies the whole statement."""
    return same(old, new) or same(build.tidied(old), new)


def _parts(term: Expr) -> tuple[Expr, ...]:
    """With the ends of its range."""
    domain = term.binder.domain if term.binder else None
    return (*term.args, *domain.args) if domain and domain.op is Op.RANGE else term.args


class _Plain:
    """Writes the little that an edit adds, and quotes the rest."""

    def __init__(self, statement: Expr) -> None:
        terms = list(subterms(statement, lets=False, definitions=False))
        # A part that has the place of the whole was never written by itself, as the 1 of `x^{-1}`.
        implicit = {id(part) for term in terms for part in term.args if part.span == term.span}
        self._own = [term for term in terms if id(term) not in implicit and term.span != build.NOWHERE]

    def written(self, term: Expr) -> Parts:
        if term.number is not None:
            return (show(term),)
        if term.op is Op.NEGATE:
            return "-", *self._factor(term.args[0])
        return (Quote(span),) if (span := self._place(term)) else self._new(term)

    def _new(self, term: Expr) -> Parts:
        if term.op is Op.MULTIPLY and term.args[0].number and not term.args[1].is_(Op.DIVIDE):
            return show(term.args[0]), "*", *self._factor(term.args[1])
        return (show(term),)

    def _place(self, term: Expr) -> Span | None:
        """Its own, where it is written twice."""
        alike = [each for each in self._own if each.op is term.op and same(each, term)]
        return next((each.span for each in [*(each for each in alike if each.span == term.span), *alike]), None)

    def _factor(self, term: Expr) -> Parts:
        return self._in_brackets(term) if term.op in (Op.ADD, Op.NEGATE) else self.written(term)

    def _in_brackets(self, term: Expr) -> Parts:
        return (Quote(span, in_brackets=True),) if (span := self._place(term)) else ("(", *self.written(term), ")")


class _Latex(_Plain):
    def _new(self, term: Expr) -> Parts:
        if term.symbol:
            name = spelt_out(term.symbol.name)
            return (name if len(name) == 1 else f"\\{name}",)
        if term.op is Op.ADD:
            signed = (
                (" - ", *self._factor(each.args[0])) if each.op is Op.NEGATE else (" + ", *self.written(each))
                for each in term.args[1:]
            )
            return *self.written(term.args[0]), *(part for each in signed for part in each)
        if term.op in (Op.MULTIPLY, Op.PRODUCT):
            return self._product(*term.args)
        if term.op is Op.DIVIDE and term.args[1].number and term.args[0].args:
            return self._over_a_number(term)
        if term.op is Op.POWER:
            exponent = self.written(term.args[1])
            is_a_digit = term.args[1].number is not None and term.args[1].number in range(10)
            return *self._base(term.args[0]), *(("^", *exponent) if is_a_digit else ("^{", *exponent, "}"))
        if term.op is Op.INDEX:
            comma = "" if all(index.symbol for index in term.args[1:]) else ","
            indices = [part for index in term.args[1:] for part in (comma, *self.written(index))]
            return *self._base(term.args[0]), "_{", *indices[1:], "}"
        if term.op is Op.TRANSPOSE and term.args[0].op is Op.MULTIPLY and isinstance(term.args[0].args[0].type, Number):
            return self._product(term.args[0].args[0], build.transposed(term.args[0].args[1]))
        if term.is_(*_SCRIPTS):
            return *self._base(term.args[0]), _SCRIPTS[term.kind]
        if term.is_(*_AROUND):
            first, *others = _AROUND[term.kind]
            return first, *(part for each in zip(term.args, others, strict=True) for part in self._before(*each))
        raise _Unwritable

    def _before(self, term: Expr, text: str) -> Parts:
        return *self.written(term), text

    def _product(self, left: Expr, right: Expr) -> Parts:
        first = right
        while first.op in (Op.MULTIPLY, Op.PRODUCT, Op.POWER):
            first = first.args[0]
        before = self.written(left) if left.op is Op.NEGATE else self._factor(left)
        return *before, " \\cdot " if build.constant(first) is not None else " ", *self._factor(right)

    def _over_a_number(self, quotient: Expr) -> Parts:
        """`\\frac{3}{2} a b`, and not a fraction of the whole product."""
        first, rest = _first_factor(quotient.args[0])
        numerator = build.constant(first)
        if rest is None or numerator is None:
            numerator, rest = Fraction(1), quotient.args[0]
        return f"{'-' * (numerator < 0)}\\frac{{{abs(numerator)}}}{{{show(quotient.args[1])}}} ", *self._factor(rest)

    def _base(self, term: Expr) -> Parts:
        return self.written(term) if term.is_(*_BARE_UNDER_A_SCRIPT) else self._in_brackets(term)


def _first_factor(product: Expr) -> tuple[Expr, Expr | None]:
    """And the others, if there are any."""
    if product.op not in (Op.MULTIPLY, Op.PRODUCT):
        return product, None
    first, rest = _first_factor(product.args[0])
    return first, replace(product, args=(rest, product.args[1])) if rest else product.args[1]
