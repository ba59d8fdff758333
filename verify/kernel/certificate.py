"""A proof as plain data, and its replay. The data is not trusted: it only says which constructors and rules to call.

A certificate is a list of lines, each a term or a theorem, which refer to earlier ones by number:

    ["variable", sort, name]
    [operation, sort, arguments, numbers, bound variables, ends of their ranges]    without empty lists at the end
    [rule, argument, …]
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple
from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

from verify.kernel import algebra, expectations, families, integration, limits, rules, theorem, transforms
from verify.kernel.binders import built, built_binder
from verify.kernel.query import SolverCall
from verify.kernel.terms import Rational, Rejected, Sort, Term, existing, variable
from verify.kernel.theorem import Theorem

Line: TypeAlias = list[Any]
Decide = Callable[[Term, Sequence[Theorem], SolverCall], Theorem | None]

RULES: dict[str, Callable[..., Theorem | None]] = {
    name: rule
    for module in (theorem, rules, limits, families, integration, expectations, transforms, algebra)
    for name, rule in vars(module).items()
    if name[0] != "_" and getattr(rule, "__annotations__", {}).get("return") in ("Theorem", "Theorem | None")
}
_PLAIN_SORTS = ("int", "real", "bool")
_NOTHING: Any = ()


class Writer:
    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._numbers: dict[Term | Theorem, int] = {}
        self._by_content: dict[str, int] = {}

    def number_of(self, item: Term | Theorem) -> int:
        """Of its line, which is written if it is not there yet."""
        if item not in self._numbers:
            line = self._of_term(item) if isinstance(item, Term) else [item.rule, *self._written(item.arguments)]
            self._numbers[item] = self._by_content.setdefault(repr(line), len(self.lines))
            if self._numbers[item] == len(self.lines):
                self.lines.append(line)
        return self._numbers[item]

    def _of_term(self, term: Term) -> Line:
        parts = [term.name] if term.name else self._written([term.args, term.numbers, term.bound, term.limits])
        while parts and not parts[-1]:
            parts.pop()
        return [term.op, self._written(term.sort), *parts]

    def _written(self, value: Any) -> Any:
        if isinstance(value, Term | Theorem):
            return self.number_of(value)
        if isinstance(value, Fraction):
            return value.numerator if value.denominator == 1 else [value.numerator, value.denominator]
        if isinstance(value, SolverCall | Mapping):
            return self._written(astuple(value) if isinstance(value, SolverCall) else list(value.items()))
        return value if isinstance(value, int | str) else [self._written(each) for each in value]


class Replay:
    """Makes only the lines that are asked for. `decide` stands for the rule of that name, and must call it."""

    def __init__(self, lines: Sequence[Line], decide: Decide, spend: Callable[[], object]) -> None:
        self._lines, self._spend = lines, spend
        self._rules = {**RULES, "decide": decide}
        self._made: dict[int, Term | Theorem] = {}

    def theorem(self, number: object) -> Theorem:
        """Raises `Rejected` if that line, or one beneath it, is not what a rule or constructor takes."""
        try:
            return self._item(Theorem, number, len(self._lines))
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
            raise Rejected(f"a line is malformed: {error!r}") from None

    def _item(self, kind: type, number: Any, before: int) -> Any:
        if type(number) is not int or not 0 <= number < before:
            raise Rejected("a line refers to no earlier one")
        if number not in self._made:
            self._spend()
            name, *given = self._lines[number]
            self._made[number] = (self._applied if name in RULES else self._term)(name, given, number)
        if type(self._made[number]) is not kind:
            raise Rejected(f"line {number} is no {kind.__name__}")
        return self._made[number]

    def _applied(self, name: str, given: Line, number: int) -> Any:
        readers = _readers(name)
        if len(given) != len(readers):
            raise Rejected("wrong number of arguments")
        arguments = {place: read(self, given[place], number) for place, read in readers}
        return call(self._rules[name], [arguments[place] for place in range(len(given))])

    def _term(self, op: str, given: Line, number: int) -> Term:
        sort = "tuple" if op == "tuple" else _sort(given[0])
        if op == "variable":
            return variable(_exactly(str, given[1]), sort)
        parts, weights, binding, ends = [*given[1:], *[_NOTHING] * 4][:4]
        args, bound, within = [tuple([self._item(Term, n, number) for n in each]) for each in (parts, binding, ends)]
        numbers = tuple(map(_rational, weights))
        if known := existing(op, sort, args, numbers, "", bound, within):
            return known
        return built_binder(op, bound, args, within) if bound else built(op, args, numbers)


_Reader = Callable[[Replay, Any, int], Any]


def call(rule: Callable[..., Theorem | None], arguments: Sequence[Any]) -> Theorem | None:
    """With the arguments as a theorem records them."""
    return rule(arguments[0], *arguments[1]) if rule is theorem.tautology else rule(*arguments)


@cache
def _readers(rule: str) -> list[tuple[int, _Reader]]:
    """How to read each parameter, by its type. Premises come first, since they make most of the terms."""
    kinds = [kind for name, kind in get_type_hints(RULES[rule]).items() if name not in ("return", "context")]
    if rule == "tautology":
        kinds[1] = Sequence[Theorem]
    places = sorted(range(len(kinds)), key=lambda place: "Theorem" not in repr(kinds[place]))
    return [(place, _reader(kinds[place])) for place in places]


def _reader(kind: Any) -> _Reader:
    origin, inner = get_origin(kind), get_args(kind)
    if kind in (Term, Theorem):
        return lambda replay, value, before: replay._item(kind, value, before)
    if kind == Rational:
        return lambda _, value, __: _rational(value)
    if origin is Literal:
        return lambda _, value, __: inner[inner.index(value)]
    if origin is Sequence:
        member = _reader(inner[0])
        return lambda replay, value, before: [member(replay, each, before) for each in value]
    if origin is Mapping:
        pairs = _reader(Sequence[tuple[inner]])  # type: ignore[valid-type]
        return lambda replay, value, before: dict(pairs(replay, value, before))
    if origin is tuple or kind is SolverCall or hasattr(kind, "_fields"):
        fields = [_reader(each) for each in inner or get_type_hints(kind).values()]
        make = (lambda *parts: parts) if inner else kind
        return lambda replay, value, before: make(*[f(replay, v, before) for f, v in zip(fields, value, strict=True)])
    return lambda _, value, __: _exactly(kind, value)


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise Rejected(f"expected {kind.__name__}")
    return value


def _rational(value: Any) -> Rational:
    if type(value) is int:
        return value
    numerator, denominator = value
    return Fraction(_exactly(int, numerator), _exactly(int, denominator))


def _sort(value: Any) -> Sort:
    if value in _PLAIN_SORTS:
        return value
    parameters, result = value
    if not parameters or result not in _PLAIN_SORTS:
        raise Rejected("no such sort")
    return tuple(map(_sort, parameters)), result
