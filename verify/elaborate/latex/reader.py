"""The place where a part of a formula is read: what is declared there, and short ways to build typed terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from verify.documents.source import SourceError, Span
from verify.elaborate import operators
from verify.elaborate.binders import member_of
from verify.elaborate.builtins import built_in_call
from verify.elaborate.context import Context, Elaborate
from verify.elaborate.nodes import integer_range
from verify.elaborate.shapes import fitted
from verify.elaborate.substitute import mention
from verify.elaborate.tree import INTEGER, Binder, Expr, Indexed, Op, Symbol
from verify.syntax.greek import GREEK, spelt_out
from verify.syntax.latex.tree import Tex
from verify.syntax.tokens import Token

# Where only the other form of a letter is declared, that one is meant.
_OTHER_FORM = {"varepsilon": "epsilon", "varphi": "phi", "vartheta": "theta", "varrho": "rho", "ell": "l"}
_LETTERS = {name: [letter for letter in GREEK if GREEK[letter] == name] for name in GREEK.values()}


@dataclass(frozen=True)
class Reader:
    context: Context
    read: Callable[[Tex, Reader], Expr]
    plain: Elaborate
    ones: Expr | None = None  # the size of a bold 1

    def __call__(self, tex: Tex) -> Expr:
        return self.read(tex, self)

    def under(self, *binders: Binder) -> Reader:
        return replace(self, context=self.context.binding(*binders))

    def assuming(self, statement: Expr) -> Reader:
        return replace(self, context=self.context.assuming(statement))

    def declared(self, name: str) -> str | None:
        """The name as its declaration spells it."""
        context = self.context
        for spelling in spellings(name):
            if (
                spelling in context.values
                or spelling in context.functions
                or context.names.definitions.entries(spelling)
            ):
                return spelling
        return None

    def check_forms_of_letters(self, tex: Tex) -> None:
        """A formula with both `\\phi` and `\\varphi` may mean two things by them."""
        letters = {node.text: node for node in tex.walk() if node.kind == "letter"}
        for form, other in _OTHER_FORM.items():
            names = (*self.context.values, *self.context.functions) if form in letters and other in letters else [form]
            if not any(form in spelt_out(name).split("_") for name in names):
                raise ambiguous(
                    letters[form].span, f"`{other}`", "another letter", f"declare `{form}`, or write one form"
                )

    def variable(self, name: str, span: Span) -> Expr | None:
        value = self.context.values.get(self.declared(name) or "")
        return replace(value, span=span) if value else None

    def binder_of(self, symbol: Symbol | None) -> Binder | None:
        binders = (entry for entry in reversed(self.context.scope) if isinstance(entry, Binder))
        return next((binder for binder in binders if binder.symbol is symbol), None)

    def integer(self, tex: Tex, what: str) -> Expr:
        return fitted(self(tex), INTEGER, self.context, what)

    def call(self, name: str, span: Span, *args: Expr) -> Expr:
        return built_in_call(name, args, span, self.context)

    def times(self, left: Expr, right: Expr, sign: str = "*") -> Expr:
        return operators.multiplied([left, right], [Token("", sign, right.span)], self.context)

    def entry(self, array: Expr, indices: Sequence[Expr], span: Span) -> Expr:
        return operators.indexed(array, indices, span, self.context)

    def compare(self, left: Expr, sign: str, right: Expr, span: Span) -> Expr:
        return operators.related(left, Token("", sign, span), right, self.context)

    def over(self, op: Op, low: Expr, high: Expr, body: Callable[[Expr], Expr], span: Span) -> Expr:
        """A SUM, a MAX_OVER, a BUILD or a FORALL with an index of its own."""
        binder = member_of(Symbol("j", INTEGER, span), integer_range(low, high, span))
        inner = body(mention(binder.symbol, span))
        return Expr(op, (inner,), Indexed(low, high, inner.type) if op is Op.BUILD else inner.type, span, binder=binder)


def spellings(name: str) -> Iterator[str]:
    """How a declaration may spell the name."""
    parts = spelt_out(name).split("_")
    for words in (parts, [_OTHER_FORM.get(part, part) for part in parts]):
        yield "_".join(words)
        if any(word in _LETTERS for word in words):
            for choice in (0, -1):
                yield "_".join(_LETTERS[word][choice] if word in _LETTERS else word for word in words)


def ambiguous(span: Span, first: str, second: str, fix: str = "add brackets") -> SourceError:
    return SourceError(span, f"this has two readings, {first} and {second}: {fix}")


def not_read(span: Span, what: str, fix: str = "leave this formula unchecked, or rewrite it") -> SourceError:
    return SourceError(span, f"{what} is not read: {fix}")
