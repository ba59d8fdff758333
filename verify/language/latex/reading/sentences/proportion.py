"""`\\propto`: equality up to a positive factor that is free of the left side's arguments."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.source import Span
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance.densities import written_as
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms.shapes import fitted
from verify.language.tree.expressions import REAL, Binder, Expr, Op
from verify.language.tree.nodes import joined, quantified
from verify.language.tree.substitute import Substitution, free_symbols, without_lets


def proportional(first: Tex, left: Expr, right: Expr, span: Span, at: Reader) -> Expr:
    """`first` is the side that starts the chain.

    Such a factor exists just if the sides have one sign at each point, and one ratio at any two. Unlike "there is a
    factor", that needs no witness for a proof, and two points refute it.
    """
    variables = _arguments(first, span, at)
    sides = [without_lets(fitted(side, REAL, at.context, "a side of `\\propto`")) for side in (left, right)]
    here, (f, g) = _anew(variables, sides)
    there, (f_there, g_there) = _anew(variables, sides)
    signs = at.compare(at.call("sign", span, f), "=", at.call("sign", span, g), span)
    ratios = at.compare(at.times(f, g_there), "=", at.times(f_there, g), span)
    return quantified(Op.FORALL, [*here, *there], joined(Op.AND, [ratios, signs], span), span)


def _anew(variables: Sequence[Binder], sides: Sequence[Expr]) -> tuple[list[Binder], list[Expr]]:
    copying, copies = Substitution({}), []
    for variable in variables:
        copying, copy = copying.under(variable)
        copies.append(copy)
    return copies, [copying.term(side) for side in sides]


def _arguments(first: Tex, span: Span, at: Reader) -> list[Binder]:
    *head, last = first.factors
    if len(head) != 1 or not lettered(head[0]) or not last.is_("brackets", "()") or not last.children:
        fix = "write the left side with its arguments, as in `f(x) \\propto …`"
        raise Refusal(span, f"it is not clear what the factor of `\\propto` may depend on: {fix}")
    inside = last.children[0]
    if density := written_as(head[0], last, at):  # the factor is what normalises it
        members = [*density.left.values()]
    elif inside.kind == "list" and (bar := next((each for each in inside.signs if each.text not in ("", ",")), None)):
        raise ambiguous(bar.span, "a factor that depends on what follows this", "one that does not", "write the factor")
    else:
        members = [*inside.members]
    binders = [at.binder_of(at(each).symbol) if is_name(each) else None for each in members]
    variables = list({binder.symbol: binder for binder in binders if binder}.values())
    symbols = {binder.symbol for binder in variables}
    if (
        len(variables) < len(binders)
        or not symbols <= free_symbols(at(first))
        or any(each.implicit for each in variables)
    ):
        raise not_read(last.span, "`\\propto` with these arguments", "take a function at distinct declared variables")
    # The arguments run over their own sets. Anything else that is known of them would be lost.
    own = [binder.premise for binder in variables]
    tied = symbols & at.context.bound | {
        symbol
        for known in at.context.known()
        if not any(known is each for each in own)
        for symbol in free_symbols(known) & symbols
    }
    if tied:
        name = min(symbol.name for symbol in tied)
        raise not_read(
            last.span, f"`\\propto` under a condition on `{name}`", f"declare `{name}` in a set, and drop that"
        )
    return sorted(variables, key=at.context.scope.index)
