"""What the layout of a theorem's formulas shows of its letters, before any is declared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.documents.source import SourceError
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.clauses import FALLING, RISING, grouped, is_name
from verify.language.latex.parsing.declarations import declarations_in
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.sets import is_interval

_COUNTERS = ("i", "j", "k", "l", "ell", "m", "n", "K", "N", "T")
_COUNTERS_FROM_ONE = ("b", "d", "t", "B", "H", "M")  # as often as not, these are real
_GREEK_INDICES = ("tau", "ell")


def states(tex: Tex) -> bool:
    return any(member.kind == "chain" for member in tex.members)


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


def names_of_subjects(tex: Tex) -> set[str]:
    return set(map(spelling, subjects(tex)))


def mentioned(tex: Tex) -> set[str]:
    """The names that it may speak of. `x^*` is not about `x`, nor is `\\sum_t a_t` about `t`."""
    free = {letter.text for letter in free_letters(tex.factors)}
    found, pending = set[str](), [tex]
    while pending:
        node = pending.pop()
        if symbol := lettered(node):
            found |= {symbol.head, *symbol.spellings(symbol.sub, symbol.upper)} if symbol.stem in free else set()
            pending += filter(None, (symbol.sub, symbol.upper, *symbol.powers))
        else:
            pending += node.parts
    return found


def compared(tex: Tex) -> Iterator[Tex]:
    """The names that are a whole side of `<` or `\\le`, or a term of one."""
    for clause in grouped(tex):
        for chain in clause.spread() if not clause.qualifies else ():
            if chain.kind == "chain" and any(sign.text in RISING | FALLING for sign in chain.signs):
                terms = (each for side in chain.children for each in (side.children if side.kind == "sum" else [side]))
                yield from (each for each in terms if is_name(each) and not has_an_index(each))
            elif chain.kind == "chain" and chain.signs[-1].text == "in" and is_interval(chain.children[-1]):
                ends = chain.children[-1].children[0].members
                yield from (each for each in ends if is_name(each) and not has_an_index(each))


def has_an_index(name: Tex) -> bool:
    symbol = lettered(name)
    return bool(symbol and any(script.letters for script in (symbol.sub, symbol.upper) if script))


def indexed_by(name: Tex, bound: Tex, body: Sequence[Tex], at: Reader) -> Iterator[Tex]:
    """The members and sums in which it stands for an integer. `bound` brings it in.

    The `x` of `\\nabla_x` or `L_x` is in a subscript too, as are the λ of `w_\\lambda` and a path's `t` in [0, 1].
    """
    is_real = name.text in ("x", "y", "z") or (len(name.text) > 1 and name.text not in _GREEK_INDICES)
    if not name.is_("letter") or is_real or _is_a_fraction(bound):
        return
    for tex in (each for each in body if name.text in mentioned(each)):
        for node in (each for each in tex.walk() if each.kind == "script" and not _is_one_name(each, at)):
            if any(name.text in _whole_letters(each, node.base.kind == "letter") for each in _integer_places(node)):
                yield node


def _integer_places(scripted: Tex) -> Iterator[Tex]:
    if scripted.base.is_("operator", "sum", "prod"):
        yield from filter(None, [scripted.sup])
        for limit in scripted.sub.members[:1] if scripted.sub else ():
            is_from = limit.kind == "chain" and limit.signs[0].text == "="
            yield from limit.children[1:] if is_from else limit.children[::2] if len(limit.signs) == 2 else ()
    elif scripted.base.kind == "letter" and (symbol := lettered(scripted)):
        yield from filter(None, (symbol.sub, symbol.upper))


def _whole_letters(place: Tex, may_be_several: bool) -> set[str]:
    """Not those under a floor, in a condition or in a product. `A_{ij}` has several indices, and no product."""
    is_split = place.kind in ("sum", "list") or (place.kind == "run" and (may_be_several or len(place.letters) == 1))
    if is_split:
        return {letter for each in place.children for letter in _whole_letters(each, may_be_several)}
    return {place.text} if place.kind == "letter" else set()


def may_count(name: Tex, bound: Tex) -> bool:
    """Whether custom makes it an integer."""
    sides = bound.members[-1].children
    is_from_one = any(side.is_("number", "1", "2") for side in sides[:1] + sides[-1:])
    is_customary = name.base.text in _COUNTERS or (name.base.text in _COUNTERS_FROM_ONE and is_from_one)
    return is_customary and not _is_a_fraction(bound)


def _is_a_fraction(bound: Tex) -> bool:
    return {"0", "1"} <= {side.text for side in bound.members[-1].children if side.is_("number")}


def _is_one_name(scripted: Tex, at: Reader) -> bool:
    symbol = lettered(scripted)
    return bool(symbol and symbol.sub and any(map(at.declared, symbol.spellings(symbol.sub))))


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
