"""What "for all …" binds, and which letters that nothing declares are numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.documents.source import SourceError
from verify.language.latex.parsing.binding import index_letters
from verify.language.latex.parsing.clauses import FALLING, RISING, Clause, grouped, is_name
from verify.language.latex.parsing.declarations import declarations_in
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.formulas import reader_for
from verify.language.latex.reading.reader import Reader
from verify.language.statements.frames import Frame
from verify.language.syntax.surface import Binding, Node
from verify.language.terms.binders import bind, member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.terms.terms import statement, term
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Op, SetOf, Symbol
from verify.language.tree.nodes import integer_range, literal
from verify.language.tree.substitute import Substitution

_COUNTERS = ("i", "j", "k", "l", "ell", "m", "n", "N")


def declares(tex: Tex) -> list[Tex]:
    """The names of a formula such as `x, y \\in S` or `f : A \\to B`."""
    try:
        names = [name for each in declarations_in(tex)[0] for name in each.names if not name.has_dots]
    except SourceError:
        return []
    return names if all(map(is_name, names)) else []


def subjects(tex: Tex) -> list[Tex]:
    """The names that a formula lists, declares or bounds."""
    if all(map(is_name, tex.members)):
        return list(tex.members)
    clauses = grouped(tex)
    return declares(tex) or (list(clauses[0].names) if len(clauses) == 1 else [])


def frame_for(node: Node, body: Sequence[Tex], keeps: bool, keeps_sizes: bool, context: Context) -> Frame:
    """`body` is the statement's formulas. With `keeps`, a declared letter stays itself and is only restricted."""
    tex, at = reader_for(node, context, term)
    names = subjects(tex)
    if not names:
        raise SourceError(tex.span, 'it is not clear what this "for all" is about: start it with its letters')
    values = [at.variable(spelling(name), name.span) for name in names]
    is_bare = all(map(is_name, tex.members))
    keeps_sizes &= not declares(tex)
    if all(value and (keeps or (keeps_sizes and at.binder_is_a_size(value.symbol))) for value in values):
        return Frame(() if is_bare else (Fact(statement(node, context), node.span),))
    if declares(tex):
        binders = bind([Binding((), "formula", (node,), node.span)], context, term)[0]
        is_counted = all(each.domain and each.domain.op is Op.AT_LEAST for each in binders)
        return Frame(tuple(binders), is_open_ended=is_counted)
    counts = [_counts(name, value, body) for name, value in zip(names, values, strict=True)]
    if not is_bare and all(counts) and (domain := _integers(grouped(tex)[0], at)):
        indices = (member_of(Symbol(_name(name, at), INTEGER, name.span), domain) for name in names)
        return Frame(tuple(indices), is_open_ended=domain.op is Op.AT_LEAST)
    is_ordered = not is_bare and all(sign.text in RISING | FALLING for sign in tex.members[-1].signs)
    binders = [_binder(*each, is_ordered, at) for each in zip(names, values, counts, strict=True)]
    return Frame((*binders, *([] if is_bare else [Fact(statement(node, context.entered(*binders)), node.span)])))


def _name(name: Tex, at: Reader) -> str:
    return at.declared(spelling(name)) or spelling(name)


def _counts(name: Tex, value: Expr | None, body: Sequence[Tex]) -> bool:
    if value:
        return value.type == INTEGER
    return name.is_("letter") and any(name.text in _indices(tex) for tex in body)


def _indices(tex: Tex) -> set[str]:
    """The `x` of `\\nabla_x` or `\\max_x` is in a subscript too, but is no integer."""
    scripted = (node for node in tex.walk() if node.kind == "script")
    indexed = (node for node in scripted if node.base.kind == "letter" or node.base.is_("operator", "sum", "prod"))
    return {letter for node in indexed for letter in index_letters(node)}


def _integers(clause: Clause, at: Reader) -> Expr | None:
    chain, signs = clause.tex, [sign.text for sign in clause.tex.signs]
    if clause.listed:
        return integer_range(*ranges.counted_range(clause.listed, at), chain.span)
    if len(signs) == 2 and (set(signs) <= RISING or set(signs) <= FALLING):
        return integer_range(*ranges.bounds(chain, at), chain.span)
    if signs == [">="] and chain.children[1].is_("number"):
        return Expr(Op.AT_LEAST, (at.integer(chain.children[1], "an index"),), SetOf(INTEGER), chain.span)
    if signs == [">"] and chain.children[1].is_("number") and chain.children[1].text.isdecimal():
        return Expr(Op.AT_LEAST, (literal(int(chain.children[1].text) + 1, chain.span),), SetOf(INTEGER), chain.span)
    return None


def _binder(name: Tex, value: Expr | None, counts: bool, is_ordered: bool, at: Reader) -> Binder:
    if value and (declared := at.binder_of(value.symbol)):
        copy = Substitution({}).under(declared)[1]
        return Binder(copy.symbol, copy.domain, copy.memberwise, copy.premise)
    if not is_ordered or value:
        raise Undeclared(name.span, spelling(name), f"say where it lies, as in `{name.base.text} \\in \\mathbb{{R}}`")
    if not counts and name.base.text in _COUNTERS:
        raise Undeclared(name.span, spelling(name), "it may be any real or any integer, so declare it in a comment")
    return Binder(Symbol(spelling(name), INTEGER if counts else REAL, name.span))


def compared(tex: Tex) -> Iterator[Tex]:
    """The names that are a whole side of `<` or `\\le`, or a term of one."""
    for clause in grouped(tex):
        for chain in clause.spread() if not clause.qualifies else ():
            if chain.kind == "chain" and any(sign.text in RISING | FALLING for sign in chain.signs):
                terms = (each for side in chain.children for each in (side.children if side.kind == "sum" else [side]))
                yield from (each for each in terms if is_name(each) and not _has_an_index(each))


def _has_an_index(name: Tex) -> bool:
    symbol = lettered(name)
    return bool(symbol and any(script.letters for script in (symbol.sub, symbol.upper) if script))


def may_be_an_array(name: Tex, body: Sequence[Tex]) -> bool:
    """`x \\ge 0` is said of vectors too, so any sign of one forbids the guess."""
    spelt = spelling(name)
    for node in (node for tex in body for node in tex.walk()):
        symbol = lettered(node)
        if symbol and symbol.head == spelt and (symbol.sub or symbol.upper or _is_transposed(node)):
            return True
        is_of_arrays = node.is_("brackets", "‖‖", "⟨⟩") or (
            node.kind == "run" and any(_is_transposed(factor) for factor in node.children)
        )
        if is_of_arrays and any(spelling(each) == spelt for each in _whole_operands(node)):
            return True
    return bool(name.base.font)


def _is_transposed(tex: Tex) -> bool:
    return tex.sup is not None and (tex.sup.is_("mark", "⊤") or tex.sup.is_("letter", "T") or tex.sup.is_("word", "T"))


def _whole_operands(tex: Tex) -> Iterator[Tex]:
    """A factor before another, such as the η of `\\|x - \\eta g\\|`, may be a number."""
    if tex.kind in ("brackets", "list", "sum", "group"):
        for child in tex.children:
            yield from _whole_operands(child)
    elif tex.kind == "run":
        yield from _whole_operands(tex.children[-1])
    elif is_name(tex):
        yield tex
