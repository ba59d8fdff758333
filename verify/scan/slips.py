"""The slips that people make, as ways to undo each in the author's own formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from verify.documents.source import Span, between
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.names.function_names import TRACES
from verify.language.latex.reading.names.scripts import is_transposition
from verify.language.syntax.tokens import Token
from verify.scan.reading import trees
from verify.scan.reading.uses import is_capital

# The surest first.
Kind = Literal["sign", "factor", "power", "direction", "transpose", "symbol"]
_COUNTS = ("N", "M", "T", "K", "L")
_REVERSED = {"<": (">", ">"), ">": ("<", "<"), "<=": (">=", "\\ge"), ">=": ("<=", "\\le")}


@dataclass(frozen=True)
class Edit:
    kind: Kind
    old: Tex
    new: Tex
    words: str  # what to do. Here and in `written`, `{0}`, `{1}` … stand for the source of the `quoted`
    place: Span  # what is to be written anew
    written: str
    quoted: tuple[Span, ...]
    is_of_a_whole_side: bool = False


@dataclass(frozen=True)
class Term:
    """One of a sum, or a side or an argument that is no sum."""

    holder: Tex
    position: int
    is_side: bool
    around: frozenset[str] = frozenset()  # the letters of what it is multiplied by, or is an argument with

    @property
    def tex(self) -> Tex:
        return self.holder.children[self.position] if self.holder.kind == "sum" else self.holder

    @property
    def has_a_sign(self) -> bool:
        return self.holder.kind == "sum" and self.holder.signs[self.position].span != self.tex.span

    def flipped(self) -> Edit:
        term, words = self.tex, "change the sign of `{0}`"
        signs = list(self.holder.signs) if self.holder.kind == "sum" else [Token("", "+", term.span)]
        old = signs[self.position]
        signs[self.position] = old._replace(text="+" if old.text == "-" else "-")
        new = Tex(
            "sum",
            self.holder.span,
            children=self.holder.children if self.holder.kind == "sum" else (term,),
            signs=(*signs,),
        )
        written = "-{0}" if not self.has_a_sign else "-" if old.text == "+" else "+" if self.position else ""
        new = term if not written and len(signs) == 1 else new
        return Edit("sign", self.holder, new, words, old.span, written, (term.span,), self.is_side)

    def times(self, factor: Tex, written: str, is_a_divisor: bool = False) -> Edit:
        """`written` is the factor's LaTeX, or `{1}` for its source."""
        term = self.tex
        one = Tex("number", term.span, "1")
        front = Tex("fraction", term.span, children=(one, factor)) if is_a_divisor else factor
        new = run_of([front, Tex("times", term.span, "·"), *term.factors])
        words = f"{'divide' if is_a_divisor else 'multiply'} `{{0}}` by `{written}`"
        text = f"\\frac{{{{1}}}}{{{{{written}}}}}" if is_a_divisor else written
        dot = " \\cdot" * term.factors[0].base.is_("number")
        return Edit(
            "factor",
            term,
            replace(new, span=term.span),
            words,
            term.span,
            f"{text}{dot} {{0}}",
            (term.span, factor.span),
            self.is_side,
        )

    def scaled(self, number: int, is_a_divisor: bool = False) -> Edit:
        return self.times(Tex("number", self.tex.span, str(number)), str(number), is_a_divisor)


def terms_in(side: Tex, other: Tex) -> Iterator[Term]:
    """Outer ones first. One that stands on the other side too holds no slip."""
    alike = {signed(term) for term in _own_terms(other, True)} if side.kind == other.kind == "sum" else set()
    pending = [term for term in _own_terms(side, True) if signed(term) not in alike]
    for term in pending:
        yield term
        factors = term.tex.factors
        for before, factor in zip((None, *factors), factors, strict=False):
            is_linear = factor.is_("brackets", "()", "[]", "{}") or (
                factor.base.is_("brackets", "⟨⟩") and bool(factor.sub)
            )
            is_linear &= not (before and lettered(before) and before.base.text not in ("E", "E_bb", *TRACES))
            around = term.around.union(*(each.letters for each in factors if each is not factor or not is_linear))
            pending += [inner for part in _slots(factor) for inner in _own_terms(part, False, around)]


def _own_terms(tex: Tex, is_side: bool, around: frozenset[str] = frozenset()) -> list[Term]:
    count = len(tex.children) if tex.kind == "sum" else 1
    return [Term(tex, position, is_side and count == 1, around) for position in range(count)]


def signed(term: Term) -> tuple[str, str]:
    return term.holder.signs[term.position].text if term.holder.kind == "sum" else "+", spelling(term.tex)


def _slots(factor: Tex) -> Iterator[Tex]:
    """The parts that are terms in their turn."""
    if factor.kind == "script":
        if factor.sup and (factor.base.is_("letter", "e") or factor.sup.kind == "sum" and factor.sup.letters):
            yield factor.sup
        if not lettered(factor):
            yield from _slots(factor.children[0])
    elif factor.kind in ("brackets", "group", "root", "fraction") and not derivative_of(factor):
        yield from (each for child in factor.children for each in child.members if each.kind != "chain")


def of_factors(term: Term) -> Iterator[Edit]:
    factors = term.tex.factors
    for position, factor in enumerate(factors):
        is_applied = position + 1 < len(factors) and factors[position + 1].base.kind == "brackets"
        is_a_number = not factor.letters and factor.kind in ("number", "fraction")
        symbol = lettered(factor)  # a matrix may be there for a reason that the text gives
        may_go = is_a_number or (
            symbol and factor.base.kind == "letter" and (not is_capital(symbol) or symbol.name in _COUNTS)
        )
        if len(factors) > 1 and may_go and not any(each.is_("times") for each in factors[max(position - 1, 0) :][:3]):
            rest = run_of([*factors[:position], *factors[position + 1 :]])
            kind: Kind = "factor" if is_a_number else "symbol"
            yield Edit(kind, term.tex, rest, "drop the factor `{0}`", factor.span, "", (factor.span,), term.is_side)
        if factor.is_("number") and factor.text.isdigit():
            for number in {int(factor.text) + step for step in (-1, 1)} - {-1, 0}:
                yield _rewritten("factor", factor, replace(factor, text=str(number)), str(number))
        if factor.kind == "fraction" and not derivative_of(factor) and all(each.letters for each in factor.children):
            new = replace(factor, children=factor.children[::-1])
            yield _rewritten("power", factor, new, "\\frac{{{2}}}{{{1}}}", *factor.children)
        yield from _of_power(factor, is_applied)


def _rewritten(kind: Kind, old: Tex, new: Tex, written: str, *quoted: Tex) -> Edit:
    spans = tuple(each.span for each in (old, *quoted))
    return Edit(kind, old, new, f"write `{written}` for `{{0}}`", old.span, written, spans)


def _bare(factor: Tex) -> tuple[Tex, str, list[Tex]]:
    """Without its superscript, and how that is written."""
    if factor.sub:
        return replace(factor, sup=None), "{1}_{{{2}}}", [factor.children[0], factor.sub]
    return factor.children[0], "{1}", [factor.children[0]]


def _inverted(factor: Tex) -> Tex:
    span = factor.span
    return trees.raised(factor, [Tex("sum", span, children=(Tex("number", span, "1"),), signs=(Token("", "-", span),))])


def _of_power(factor: Tex, is_applied: bool) -> Iterator[Edit]:
    two = Tex("number", factor.span, "2")
    if (
        factor.sup
        and (factor.sup.is_("number") or spelling(factor.sup) == "minus_1")
        and factor.base.kind != "operator"
    ):
        bare, written, quoted = _bare(factor)
        yield _rewritten("power", factor, bare, written, *quoted)
        if not factor.sup.is_("number", "2") and factor.sup.is_("number"):
            yield _rewritten("power", factor, replace(factor, sup=two), written + "^2", *quoted)
    elif not factor.sup and (factor.base.is_("brackets") or (factor.base.kind != "word" and lettered(factor))):
        squared = replace(factor, sup=two) if factor.sub else trees.raised(factor, [two])
        yield _rewritten("power", factor, squared, "{0}^2")
        if (symbol := lettered(factor)) and is_capital(symbol) and not is_applied:
            yield _rewritten("power", factor, _inverted(factor), "{0}^{{-1}}")


def _plain(factors: Sequence[Tex]) -> list[Tex]:
    return [factor for factor in factors if factor.base.kind in ("letter", "brackets", "accent")]


def of_order(term: Term) -> Iterator[Edit]:
    factors = term.tex.factors
    plain = _plain(factors)
    for position, (first, second) in enumerate(zip(factors, factors[1:], strict=False)):
        if first in plain and second in plain:
            place, spans = between(first.span, second.span), (first.span, second.span)
            new = run_of([*factors[:position], second, first, *factors[position + 2 :]])
            yield Edit("transpose", term.tex, new, "exchange `{0}` and `{1}`", place, "{1} {0}", spans)


def of_transposes(term: Term) -> Iterator[Edit]:
    factors, top = term.tex.factors, Tex("mark", term.tex.span, "⊤")
    plain = _plain(factors)
    for factor in plain:
        if factor.sup and is_transposition(factor.sup):
            bare, written, quoted = _bare(factor)
            yield _rewritten("transpose", factor, bare, written, *quoted)
            if (symbol := lettered(factor)) and is_capital(symbol):
                yield _rewritten("transpose", factor, _inverted(bare), written + "^{{-1}}", *quoted)
        elif not factor.sup:
            yield _rewritten("transpose", factor, trees.raised(factor, [top]), "{0}^\\top")
    for first in (each for each in plain if each.sup and is_transposition(each.sup)):
        bare = _bare(first)[0]
        for second in (each for each in plain if not each.sup):
            moved = [
                bare if each is first else trees.raised(each, [top]) if each is second else each for each in factors
            ]
            words = "move the transpose of `{0}` to `{1}`"
            yield Edit("transpose", term.tex, run_of(moved), words, term.tex.span, "", (first.span, second.span))


def _symbol(factor: Tex) -> Tex | None:
    """The factor without its powers, if that is a symbol."""
    symbol = lettered(factor)
    if symbol is None or factor.base.kind == "word":
        return None
    return factor if not symbol.powers else _bare(factor)[0] if factor.sup and not symbol.upper else None


def of_indices(term: Term, others: Sequence[Tex]) -> Iterator[Edit]:
    """The same letter with other scripts that it has in the link."""
    for factor in term.tex.factors:
        own = _symbol(factor)
        for other in others if own and own.kind == "script" else ():
            if own and other.kind == "script" and other.base.text == own.base.text and spelling(other) != spelling(own):
                power = [factor.sup] if own is not factor and factor.sup else []
                written = "{1}^{{{2}}}" if power else "{1}"
                yield _rewritten("symbol", factor, trees.raised(other, power), written, other, *power)


def symbols_in(terms: Sequence[Term]) -> list[Tex]:
    found = {spelling(own): own for term in terms for factor in term.tex.factors if (own := _symbol(factor))}
    return list(found.values())


def reversed_relation(chain: Tex) -> Edit | None:
    [sign] = chain.signs
    if sign.text not in _REVERSED:
        return None
    text, written = _REVERSED[sign.text]
    new = replace(chain, signs=(sign._replace(text=text),))
    return Edit("direction", chain, new, "reverse the inequality", sign.span, written, ())
