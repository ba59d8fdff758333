"""What a formula after `given` declares."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import takewhile

from verify.documents.source import Span
from verify.language.latex.parsing.declarations import Declaration, IndexRange, crossed, declarations_in, index_of
from verify.language.latex.parsing.names import declared_name, lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges, sets
from verify.language.latex.reading.matrices.cones import cone_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import binders
from verify.language.tree.endless import indices_between
from verify.language.tree.expressions import REAL, Binder, Expr, Matrix, Op, SetOf
from verify.language.tree.nodes import depth_of, integer_range, literal
from verify.language.tree.substitute import free_symbols

Ends = tuple[Expr, Expr]


def declared_by(tex: Tex, at: Reader) -> Iterator[Binder]:
    declarations, written = declarations_in(tex)
    plain = set(names_declared(tex))
    for declaration in declarations:
        made = [_binder(*named, declaration, plain, at) for named in _named(declaration.names, written, at)]
        at = at.under(*made)
        yield from made


def named_in(tex: Tex, at: Reader) -> Iterator[tuple[Tex, Ends | None]]:
    """Each name that it declares, with its range if that is written with it."""
    declarations, written = declarations_in(tex)
    for declaration in declarations:
        is_ranged = bool(written) or any(name.has_dots for name in declaration.names)
        yield from _named(declaration.names, written, at) if is_ranged else ((each, None) for each in declaration.names)


def names_declared(tex: Tex) -> Iterator[str]:
    """Each name that it may declare, as far as the layout shows."""
    for declaration in declarations_in(tex)[0]:
        yield from filter(None, map(declared_name, declaration.names))


def places_of_sizes(tex: Tex) -> Iterator[Tex]:
    declarations, written = declarations_in(tex)
    for each in written:
        yield from (each.listed[0], each.listed[-1]) if each.listed else _sizes_in_set(each.chain.children[-1])
        yield from each.chain.children[2:]
    for declaration in declarations:
        names = declaration.names
        yield from filter(None, (index_of(last) for dots, last in zip(names, names[1:], strict=False) if dots.has_dots))
        for collection in declaration.sets:
            yield from _sizes_in_set(collection)


def _sizes_in_set(collection: Tex) -> Iterator[Tex]:
    if power := sets.power_of(collection):
        yield from (*_sizes_in_set(power[0]), power[1])
    elif cone := cone_of(collection):
        yield cone.size
    elif sets.is_simplex(collection):
        yield from collection.parts[1:]
    elif collection.is_("brackets", "[]", "{}") and collection.children:
        members = collection.children[0].members
        if any(each.has_dots for each in members) or (collection.text == "[]" and len(members) == 1):
            yield members[-1]


def _named(names: Sequence[Tex], written: Sequence[IndexRange], at: Reader) -> Iterator[tuple[Tex, Ends | None]]:
    """Each name, with its range if it is a family."""
    pending = list(names)
    while pending:
        run = [*takewhile(partial(_may_be_a_member, _head(pending[0])), pending)] or pending[:1]
        if any(each.has_dots for each in run):
            indices = [each if each.is_("symbol", "…") else index_of(each) for each in run]
            if not all(indices):
                raise not_read(run[0].span, "this list of names", "write `x_1, \\dots, x_n`")
            yield run[0], ranges.listed_indices([each for each in indices if each], at)
        else:
            yield from ((each, _range_of(each, written, at)) for each in run)
        del pending[: len(run)]


def _may_be_a_member(head: str, name: Tex) -> bool:
    return name.has_dots or (index_of(name) is not None and _head(name) == head)


def _head(name: Tex) -> str:
    symbol = lettered(name)
    return symbol.head if symbol else name.text


def _range_of(name: Tex, written: Sequence[IndexRange], at: Reader) -> Ends | None:
    """With no range for its `i`, written or declared, `x_i` is one name."""
    index = index_of(name)
    stated = [each for each in written if each.letter.text in name.letters - {name.base.text}]
    if stated and (index is None or not index.is_("letter") or len(stated) > 1):
        raise not_read(name.span, "a family with these indices", "give it one index and one range, or declare a matrix")
    if index is None or not index.is_("letter") or index.font:
        return None
    if stated and stated[0].listed:
        return ranges.counted_range(stated[0].listed, at)
    if stated:
        chain = stated[0].chain
        return ranges.bounds(chain, at) if len(chain.signs) == 2 else ranges.written_range(chain.children[1], at)
    return ranges.declared_range(index.text, index.span, at)


def _table(name: str, span: Span, axes: Sequence[Expr], values: Expr, at: Reader) -> Binder:
    """A function on finite sets is an array."""
    if len(axes) == 1:
        return binders.member_binder(name, span, values, axes[0], at.context)
    *outer, rows, columns = axes
    is_real = values.op is Op.EVERYTHING and values.type == SetOf(REAL)
    if not is_real or len(outer) > 1 or rows.args[0].number != 1 or columns.args[0].number != 1:
        raise not_read(span, "this table", "give it at most three indices and real values, and `assume` any bounds")
    matrices = Expr(Op.EVERYTHING, (), SetOf(Matrix(rows.args[1], columns.args[1])), span)
    return binders.member_binder(name, span, matrices, next(iter(outer), None), at.context)


def _binder(written: Tex, ends: Ends | None, declaration: Declaration, plain: Collection[str], at: Reader) -> Binder:
    """`plain` has the names in the formula as they are written."""
    span, name = written.span, _head(written) if ends else declared_name(written)
    if name is None or sets.is_space(written):
        raise Refusal(span, "this is no name: declare one symbol, as in `x_0 \\in \\mathbb{R}`")
    first = lettered(written.factors[0])
    if first and (first.powers or written.kind == "run") and at.declared(first.head):
        raise ambiguous(span, "a new name", f"a term in `{first.head}`", "write `assume` for a term")
    other = at.variable(_head(written), span) if index_of(written) else None
    # `x_` is for a family that shares its letter with a variable.
    name = f"{name}_" if ends and (other or name in plain) else at.declared(name) or name
    indices = indices_between(*ends, span) if ends else None
    collection = declaration.sets[0]
    if declaration.form == "function":
        spaces = [sets.set_of(each, at) for each in declaration.sets]
        if all(each.op is Op.RANGE for each in spaces[:-1]):
            return _table(name, span, [*filter(None, [indices]), *spaces[:-1]], spaces[-1], at)
        return binders.function_binder(name, span, spaces, indices)
    if declaration.form == "subset":
        if indices:
            raise not_read(span, "a family of sets", "declare each by itself")
        return binders.subset_binder(name, span, sets.set_of(collection, at))
    if cone_of(collection, at) and not name[0].isupper():
        fix = "write `\\|x\\| = 1` for a sphere, or a capital for a matrix"
        raise ambiguous(collection.span, "a sphere", "a set of symmetric matrices", fix)
    if (power := sets.power_of(collection)) and not indices and len(crossed(power[1])) == 1:
        collection, indices = power[0], integer_range(literal(1, span), at.integer(power[1], "a size"), span)
    binder = binders.member_binder(name, span, sets.set_of(collection, at), indices, at.context)
    if other and depth_of(other.type) > depth_of(binder.symbol.type) - bool(ends):
        raise ambiguous(span, "a new name", f"a part of `{_head(written)}`", "write `assume` for a part")
    index = index_of(written)
    running = at.variable(index.text, span) if index and ends and index.is_("letter") else None
    if running and binder.domain and running.symbol in free_symbols(binder.domain):
        raise not_read(collection.span, "a set that changes with the index", "declare the family, and `assume` this")
    return binder
