"""A statement in LaTeX, for a step that was written in it. Terms that the author typed stay as they were typed."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from string import digits

from verify.language.syntax.greek import GREEK
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import as_written
from verify.language.tree.expressions import Binder, Expr, Function, Number, Op
from verify.language.tree.printing import show
from verify.language.tree.walk import is_index, range_of

_RELATIONS: dict[Op | str, str] = {
    Op.EQUAL: "=", Op.UNEQUAL: r"\ne", Op.LESS: "<", Op.AT_MOST: r"\le", Op.GREATER: ">", Op.NOT_LESS: r"\ge",
}  # fmt: skip
_CLOSED: dict[Op | str, str] = {
    "abs": r"\left| # \right|",
    "norm": r"\left\| # \right\|",
    "dist": r"\left\| # - (#) \right\|",
    "dot": r"\langle #, # \rangle",
    "sqrt": r"\sqrt{#}",
    "E": r"\mathbb{E}[#]",
    "Var": r"\operatorname{Var}(#)",
    "Pr": r"\Pr(#)",
    "trace": r"\operatorname{tr}(#)",
    "max": r"\max(#, #)",
    "min": r"\min(#, #)",
    "pi": r"\pi",
    "psd": r"# \succeq 0",
    "pd": r"# \succ 0",
    Op.DIVIDE: r"\frac{#}{#}",
}
_CLOSED |= {
    name: rf"\{name}(#)" for name in ("exp", "log", "det", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arctan")
}
_SCRIPTS: dict[Op | str, str] = {Op.TRANSPOSE: r"^\top", "inv": "^{-1}"}


class _NoSpelling(Exception):
    pass


def in_latex(statement: Expr, typed: Mapping[str, str]) -> str | None:
    """`typed` has the author's text for terms in the plain language. None for what has no sure spelling."""
    with suppress(_NoSpelling):
        return _Speller(typed).statement(statement)
    return None


class _Speller:
    def __init__(self, typed: Mapping[str, str]) -> None:
        self._typed = typed

    def statement(self, said: Expr) -> str:
        conditions = []
        while said.op is Op.FORALL and said.binder:
            conditions.append(self._for_all(said.binder))
            said = said.args[0]
        if said.op is Op.IMPLIES:
            return " ".join([self.term(said.args[0]), r"\implies", self.term(said.args[1]), *conditions])
        return " ".join([self.term(said), *conditions])

    def _for_all(self, binder: Binder) -> str:
        name = self._name(binder.symbol.name)
        if is_index(binder) and binder.domain:
            low, high = map(self.term, binder.domain.args)
            return rf"\quad \forall {name} = {low}, \dots, {high}"
        if binder.domain is None and binder.symbol.type == Number() and not binder.symbol.is_random:
            return rf"\quad \forall {name} \in \mathbb{{R}}"
        raise _NoSpelling

    def term(self, term: Expr) -> str:
        term = as_written(term)
        args, kind = term.args, term.kind
        if kind in _RELATIONS:
            return f"{self.term(args[0])} {_RELATIONS[kind]} {self.term(args[1])}"
        if (plain := show(term)) in self._typed:
            return self._typed[plain]
        if term.symbol:
            return self._name(term.symbol.name)
        if term.number is not None and "/" not in plain or term.op is Op.ZERO:
            return plain
        if kind in _CLOSED and _CLOSED[kind].count("#") == len(args) and not term.binder:
            first, *rest = _CLOSED[kind].split("#")
            return first + "".join(self.term(part) + after for part, after in zip(args, rest, strict=True))
        if kind in _SCRIPTS:
            return self._base(args[0]) + _SCRIPTS[kind]
        return self._compound(term)

    def _compound(self, term: Expr) -> str:
        args = term.args
        match term.kind:
            case Op.ADD:
                signed = (
                    f"- {self._factor(p.args[0], True)}" if p.op is Op.NEGATE else f"+ {self._factor(p, True)}"
                    for p in args
                )
                return " ".join(signed).removeprefix("+ ")
            case Op.NEGATE:
                return f"-{self._factor(args[0], True)}"
            case Op.MULTIPLY | Op.PRODUCT:
                first = args[0].args[0] if args[0].op is Op.NEGATE else args[0]
                left, right = self._factor(first), self._factor(args[1])
                is_plain = term.op is Op.PRODUCT or (first.number and not right.startswith((r"\frac", *digits)))
                return " ".join([left if first is args[0] else f"-{left}", *[r"\cdot"] * (not is_plain), right])
            case Op.POWER:
                return f"{self._base(args[0])}^{{{self.term(args[1])}}}"
            case Op.INDEX if args[0].symbol and "_" not in (name := self.term(args[0])):
                return f"{name}_{{{', '.join(map(self.term, args[1:]))}}}"
            case Op.APPLY if args[0].symbol and not isinstance(term.type, Function):
                return f"{self.term(args[0])}({self.term(args[1])})"
            case Op.AND:
                return r" \text{ and } ".join(map(self.term, args))
            case "sum" | "prod" if term.binder and len(args) == 1:
                low, high = map(self.term, range_of(term))
                limits = f"_{{{self._name(term.binder.symbol.name)} = {low}}}^{{{high}}}"
                return rf"\{term.kind}{limits} {self._factor(args[0], True)}"
        raise _NoSpelling

    def _factor(self, term: Expr, is_last: bool = False) -> str:
        """A sum or a function with no brackets would reach over the factors after it."""
        text = self.term(term)
        is_open = term.binder is not None or (isinstance(term.op, Operator) and text[-1] not in ")]|}")
        reaches = is_open or (term.is_(Op.MULTIPLY, Op.PRODUCT, Op.DIVIDE) and self._may_reach(text))
        return f"({text})" if term.is_(Op.ADD, Op.NEGATE) or text[0] == "-" or (reaches and not is_last) else text

    @staticmethod
    def _may_reach(text: str) -> bool:
        return any(sign in text for sign in ("/", r"\sum", r"\prod", r"\int", r"\log ", r"\ln ", r"\max_", r"\min_"))

    def _base(self, term: Expr) -> str:
        text = self.term(term)
        is_closed = term.is_(Op.SYMBOL, Op.NUMBER, Op.INDEX, "abs", "norm") and "^" not in text
        return text if is_closed else f"({text})"

    def _name(self, name: str) -> str:
        if name in self._typed:
            return self._typed[name]
        if name in GREEK.values():
            return f"\\{name}"
        if len(name) == 1:
            return name
        raise _NoSpelling
