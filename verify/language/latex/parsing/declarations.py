"""The parts of a formula that declares, such as `x, y \\in S`, `f : A \\to B` or `x_1, \\dots, x_n \\in S`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.clauses import RISING, is_index_set, listed_members
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex, run_of

_JOINS = ("", ",", ";", "and", "for", "forall", "where", ":")


@dataclass(frozen=True)
class Declaration:
    names: tuple[Tex, ...]  # as they are listed, with any dots
    form: Literal["in", "subset", "function"]
    sets: tuple[Tex, ...]  # of a function: that of each argument, then that of its values


@dataclass(frozen=True)
class IndexRange:
    """`i = 1, \\dots, n`, `i \\in [n]` or `1 \\le i \\le n`, beside a name with the index `i`."""

    letter: Tex
    chain: Tex
    listed: tuple[Tex, ...]


def is_a_declaration(tex: Tex) -> bool:
    """Whether it says more than a name."""
    return any(member.kind == "chain" for member in tex.members)


def index_of(name: Tex) -> Tex | None:
    """The `i` of `x_i` or `x^{(i)}`."""
    symbol = lettered(name)
    return (symbol.upper or symbol.sub) if symbol and not symbol.powers and not (symbol.upper and symbol.sub) else None


def declarations_in(tex: Tex) -> tuple[list[Declaration], list[IndexRange]]:
    members = list(tex.members)
    signs = [sign.text for sign in tex.signs] if tex.kind == "list" else [""]
    names = [member.children[0] if member.kind == "chain" else member for member in members]
    indices = {letter for index in map(index_of, names) if index for letter in index.letters}
    declarations, ranges, waiting = list[Declaration](), list[IndexRange](), list[Tex]()
    while members:
        member, sign = members.pop(0), signs.pop(0)
        relations = [each.text for each in member.signs] if member.kind == "chain" else None
        if sign not in _JOINS or (sign == ":") != (relations == ["→"]):
            raise _no_declaration(member.span)
        if not waiting and (found := _range(member, members)) and found.letter.text in indices:
            ranges.append(found)
            del members[: max(len(found.listed) - 1, 0)], signs[: max(len(found.listed) - 1, 0)]
        elif sign in ("for", "forall"):
            raise _no_declaration(member.span)
        elif relations is None:
            waiting.append(member)
        elif relations == ["→"] and waiting:
            arguments, values = member.children
            declarations.append(Declaration(tuple(waiting), "function", (*crossed(arguments), values)))
            waiting = []
        elif relations in (["in"], ["subset"]):
            form: Literal["in", "subset"] = "in" if relations == ["in"] else "subset"
            declarations.append(Declaration((*waiting, member.children[0]), form, member.children[1:]))
            waiting = []
        else:
            raise _no_declaration(member.span)
    if waiting or not declarations:
        raise _no_declaration(waiting[0].span if waiting else tex.span)
    return declarations, ranges


def crossed(tex: Tex) -> list[Tex]:
    """What stands between the signs `\\times`."""
    parts: list[list[Tex]] = [[]]
    for factor in tex.factors:
        parts.append([]) if factor.is_("times", "×") else parts[-1].append(factor)
    return [run_of(part) for part in parts]


def _range(chain: Tex, following: list[Tex]) -> IndexRange | None:
    if chain.kind != "chain":
        return None
    if (listed := listed_members(chain, following)) or is_index_set(chain):
        return IndexRange(chain.children[0], chain, listed)
    is_between = len(chain.signs) == 2 and {sign.text for sign in chain.signs} <= RISING
    return IndexRange(chain.children[1], chain, ()) if is_between and chain.children[1].is_("letter") else None


def _no_declaration(span: Span) -> SourceError:
    forms = "`x \\in \\mathbb{R}^n` or `f : \\mathbb{R}^n \\to \\mathbb{R}`"
    return SourceError(span, f"this declares nothing: write {forms}, and `assume` any other statement")
