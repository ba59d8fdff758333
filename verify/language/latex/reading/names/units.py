"""The ones and zeros that go without saying: `\\mathbf{1}`, `I`, `e_i` and `\\delta_{ij}`."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.names import Lettered, lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.scripts import index_parts, raised
from verify.language.latex.reading.parsed import trees_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal
from verify.language.terms.names import Undeclared
from verify.language.tree.expressions import INTEGER, Expr, Indexed, Op
from verify.language.tree.nodes import literal
from verify.language.tree.printing import brief
from verify.language.tree.sizes import equal_sizes
from verify.language.tree.walk import sizes_in

_FONTS = ("", "bold", "upright", "blackboard")  # `\mathcal{I}` is an information matrix or a set
_USUAL_NAMES = re.compile(r"identity|kronecker|basis|unit|one-hot|indicator|coordinate vector", re.I)
_AS_A_LET = {
    "I": "`let I = eye(n)`",
    "e": "`let e = [[indicator(i = j) for j in 1..n] for i in 1..n]`",
    "delta": "`let delta = eye(n)`",
}


def ones(span: Span, at: Reader) -> Expr:
    fix = "write a vector of ones as `\\mathbf{1}_n`, and an indicator as `\\mathbb{1}[x > 0]`"
    return at.call("ones", span, _size("ones", "vector of ones", fix, span, at))


def unit(symbol: Lettered, item: Tex, following: Tex | None, at: Reader) -> Expr | None:
    """Of a letter that nothing declares."""
    read = _UNITS.get(symbol.head) if item.base.is_("letter") and not symbol.upper and symbol.font in _FONTS else None
    is_applied = following is not None and _holds_arguments(following.base) and not (symbol.head == "I" and symbol.sub)
    if read is None or at.declared(symbol.head) or is_applied:
        return None
    value = read(symbol, item.span, at)
    if value is None:
        return None
    if _is_defined_nearby(symbol, at):
        raise Undeclared(item.span, symbol.head, "a formula here gives it a meaning, so mark that with `let`")
    if mention := _spoken_of(symbol, at):
        fix = f"the text on line {mention.line} may give it a meaning, so declare it, or write {_AS_A_LET[symbol.head]}"
        raise Undeclared(item.span, symbol.head, fix)
    for power in symbol.powers:
        value = raised(value, power, item.span, at)
    return value


def _identity(symbol: Lettered, span: Span, at: Reader) -> Expr | None:
    if symbol.sub:
        return at.call("eye", span, at(symbol.sub)) if len(index_parts(symbol.sub, 1)) == 1 else None
    # Each has its own size, as in `A (I + A^T A) = (I + A A^T) A`.
    return at.call("eye", span, _size(span, "identity matrix", "write `I_n`, or `let I = eye(n)`", span, at))


def _basis_vector(symbol: Lettered, span: Span, at: Reader) -> Expr | None:
    """A column of the identity, so that an index outside it is undefined."""
    indices = _indices(symbol, 1, at)
    if not indices:
        return None
    fix = f"say which with {_AS_A_LET['e']}"
    size = _size(("e", brief(indices[0])), "unit vector", fix, span, at)
    identity = at.call("eye", span, size)
    return at.over(Op.BUILD, literal(1, span), size, lambda j: at.entry(identity, [j, *indices], span), span)


def _kronecker(symbol: Lettered, span: Span, at: Reader) -> Expr | None:
    indices = _indices(symbol, 2, at)
    return at.call("indicator", span, at.compare(indices[0], "=", indices[1], span)) if indices else None


_UNITS = {"I": _identity, "e": _basis_vector, "delta": _kronecker}


def _indices(symbol: Lettered, count: int, at: Reader) -> list[Expr]:
    """Empty unless there are just so many, and all are integers. The `2i` of `\\delta_{2i}` may be one."""
    sub = symbol.sub
    parts = index_parts(sub, count) if sub else ()
    is_a_multiple = sub is not None and count > 1 and sub.kind == "run" and sub.children[0].is_("number")
    letters = (node for part in parts for node in part.walk() if node.kind in ("letter", "word", "mark"))
    if len(parts) != count or is_a_multiple or any(node.font or node.kind == "word" for node in letters):
        return []
    indices = [at(part) for part in parts]
    return indices if all(index.type == INTEGER for index in indices) else []


def _holds_arguments(brackets: Tex) -> bool:
    """`I(X; Y)`, `I[x > 0]`, `I(\\theta)` and `e_t(x)` are functions. `I (A + B)` is a product."""
    return brackets.is_("brackets", "()", "[]", "{}") and all(
        each.kind not in ("sum", "run") for each in brackets.children
    )


def _is_defined_nearby(symbol: Lettered, at: Reader) -> bool:
    """As the error `e_t = x_t - x^*` is, in a formula that no mark takes."""
    context = at.context
    for tree in trees_of((*context.taken, *context.around), context.names):
        is_this_one = at.formula is not None and tree.span == at.formula.span
        signs = (":=",) if symbol.head != "e" or is_this_one else (":=", "=")
        for chain in (each for each in tree.members if each.kind == "chain"):
            named = [side for side, sign in zip(chain.children[1:], chain.signs, strict=True) if sign.text == "=:"]
            named += chain.children[:1] if chain.signs[0].text in signs else ()
            if any(_is_the_same(each, symbol) for each in named):
                return True
    return False


def _spoken_of(symbol: Lettered, at: Reader) -> Span | None:
    """Where the prose has it alone, or first in a relation, unless it also calls it by its usual name."""
    context, places = at.context, []
    taken = {node.span for node in context.taken} | ({at.formula.span} if at.formula else set())
    for node in (each for each in context.around if each.beside and each.span not in taken):
        for tree in trees_of([node], context.names):
            is_introduced = tree.kind == "chain" and tree.signs[0].text in ("=", "in")
            if _is_the_same(tree.children[0] if is_introduced else tree, symbol):
                if _USUAL_NAMES.search(node.beside):
                    return None
                places.append(node.span)
    return next(iter(places), None)


def _is_the_same(tex: Tex, symbol: Lettered) -> bool:
    other = lettered(tex)
    if other is None or other.head != symbol.head or other.powers or other.font not in _FONTS:
        return False
    counts = (len(index_parts(each.sub, 2)) if each.sub else 0 for each in (other, symbol))
    return len(set(counts)) == 1 if symbol.head == "delta" else bool(other.sub) == bool(symbol.sub)


def _size(key: Hashable, what: str, fix: str, span: Span, at: Reader) -> Expr:
    """Each size in scope is tried."""
    return _one_of(_distinct([*_sizes(at), *_sizes_of_blocks(span, at)]), key, what, fix, span, at)


def any_size(key: Hashable, what: str, fix: str, span: Span, at: Reader) -> Expr:
    """1 is tried too."""
    return _one_of([literal(1, span), *_distinct(_sizes(at))], key, what, fix, span, at)


def _one_of(sizes: Sequence[Expr], key: Hashable, what: str, fix: str, span: Span, at: Reader) -> Expr:
    if not sizes:
        raise Refusal(span, f"the size of this {what} does not follow: {fix}")
    article = "an" if what[0] == "i" else "a"
    answers = [f"{article} {what} of size `{brief(size)}`" for size in sizes]
    return sizes[at.choose(Question(key, span, answers, fix))]


def _sizes(at: Reader) -> Iterator[Expr]:
    for value in at.context.values.values():
        yield from list(sizes_in(value.type))[isinstance(value.type, Indexed) :]


def _distinct(sizes: Iterable[Expr]) -> list[Expr]:
    seen: list[Expr] = []
    for size in sizes:
        if size.number != 1 and not any(equal_sizes(size, other, ()) for other in seen):
            seen.append(size)
    return seen


def _sizes_of_blocks(span: Span, at: Reader) -> Iterator[Expr]:
    for blocks in blocks_beside(span, at):
        yield from list(sizes_in(blocks.type))[isinstance(blocks.type, Indexed) :]


def blocks_beside(place: Span, at: Reader) -> Iterator[Expr]:
    """The formula's arrays of blocks, for a term that stands in none and has its size from them."""
    arrays = (
        [node for node in at.formula.walk() if node.kind == "matrix" and node.letters - {"I"}] if at.formula else []
    )
    if any(each.span.start <= place.start < each.span.end for each in arrays):
        return
    for array in arrays:
        with suppress(SourceError):  # that is told where the array stands
            if (value := at(array)).is_("block", "concat"):
                yield value
