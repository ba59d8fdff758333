"""Lines that hold for each value of some variables, as after the mark `for` or the words "for all"."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.documents.source import SourceError, Span
from verify.language.statements.goals import open_forall
from verify.language.statements.proofs import Lines
from verify.language.syntax.surface import Loop
from verify.language.terms.binders import bind_ranges, member_of
from verify.language.terms.context import Context
from verify.language.terms.terms import term
from verify.language.tree.claims import Assume, Claim, Entry, Fact, Fix, Hint, Obligation, Proof, Scope, symbol_of
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Binder, Expr, Indexed, Op, Symbol
from verify.language.tree.nodes import conjuncts, integer_range, joined, literal, proposition
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import Substitution, free_symbols, mention, substitute
from verify.language.tree.walk import binder_of, outside, subterms


class Frame(NamedTuple):
    entries: Scope  # variables, their conditions, and the `let`s that are made of them
    is_a_loop: bool = False
    is_open_ended: bool = False  # an index with no upper end, which runs as far as what it indexes

    @property
    def symbols(self) -> set[Symbol]:
        return {symbol for symbol in map(symbol_of, self.entries) if symbol}


class Framed(Lines):
    """The frames' variables are in no scope: a statement that mentions one is closed with `forall`."""

    def __init__(self, context: Context, frames: Sequence[Frame] = (), states_the_claim: bool = True) -> None:
        super().__init__(context)
        self.frames, self.states_the_claim = list(frames), states_the_claim

    def inside(self, *further: Frame) -> Context:
        return self.context.entered(*(entry for frame in (*self.frames, *further) for entry in frame.entries))

    def open(self, loop: Loop) -> None:
        self.frames.append(Frame(tuple(bind_ranges(loop.binders, self.inside(), term)[0]), is_a_loop=True))

    def end(self, span: Span) -> None:
        if not self.frames or not self.frames[-1].is_a_loop:
            raise SourceError(span, "this `end` closes no `for`: remove it")
        self.frames.pop()

    def closed(self, statement: Expr) -> Expr:
        for frame in reversed(self.frames):
            statement = closed(statement, frame)
        return statement

    def add(self, read: Callable[[Lines], None], *further: Frame) -> None:
        """Carries out a `given`, `let` or `assume`. Nothing changes if it has an error."""
        frames = (*self.frames, *further)
        before = self.inside(*further)
        inner = Lines(before)
        inner.states_the_claim = self.states_the_claim
        read(inner)
        if not frames:
            self.context, self.needs = inner.context, [*self.needs, *inner.needs]
            return
        varying = {symbol for frame in frames for symbol in frame.symbols}
        added = inner.context.scope[len(before.scope) :]
        functions = inner.context.functions
        for function in functions.values():
            _check_is_fixed(set(function.captured) & varying, function.definition.span)
        for entry in added:
            if isinstance(entry, Binder):
                _check_is_fixed(free_symbols(*outside(entry)) & varying, entry.symbol.span)
            elif isinstance(entry, Symbol) and entry.value:
                _check_is_fixed(free_symbols(entry.value) & varying.difference(*self._own()), entry.span)
        self.context = replace(self.context, functions=functions)
        for entry in added:
            self._enter_from_inside(entry, further)

    def _own(self) -> Iterator[set[Symbol]]:
        return (frame.symbols for frame in self.frames)

    def _enter_from_inside(self, entry: Entry, further: Sequence[Frame]) -> None:
        if isinstance(entry, Fact):
            stated = entry.statement
            for frame in reversed(further):
                stated = closed(stated, frame)
            # The `γ > 0` of `y_t ≥ γ > 0` holds even if there is no t.
            stated = joined(Op.AND, [*map(self.closed, conjuncts(stated))], stated.span)
            self.enter(replace(entry, statement=self.need(stated, entry.span)))
        elif isinstance(entry, Binder):
            self.declare([entry], entry.symbol.span)
        elif entry.value and any(symbols & free_symbols(entry.value) for symbols in self._own()):
            # It is written out wherever it is used, so its needs arise there.
            self.frames[-1] = self.frames[-1]._replace(entries=(*self.frames[-1].entries, entry))
        elif entry.value:
            self.need(entry.value, entry.span)
            self.enter(entry)


def outside_of(frames: Sequence[Frame], hint: Hint) -> Hint:
    """An argument that changes with a frame is left for the search to find."""
    varying = {symbol for frame in frames for symbol in frame.symbols}
    return replace(hint, values=tuple(each for each in hint.values if varying.isdisjoint(free_symbols(each[1]))))


def reason_within(frames: Sequence[Frame], step: Obligation) -> Obligation | Proof:
    """For a statement that was closed over the frames. It is opened again where a hint needs their variables."""
    waiting = {each.name: each for frame in frames for each in frame.symbols if each.value is None}
    cited = (entry for each in step.hints if isinstance(each.source, Claim) for entry in each.source.scope)
    namesakes = (waiting.get(entry.symbol.name) for entry in cited if isinstance(entry, Binder))
    has_a_namesake = any(each and each.type == REAL for each in namesakes)
    if not has_a_namesake and all(len(outside_of(frames, each).values) == len(each.values) for each in step.hints):
        return step
    goal, scope, opening, renamed = step.statement, step.scope, list[Fix | Assume](), dict[Symbol, Expr]()
    while (goal.op is Op.IMPLIES and opening) or (goal.op is Op.FORALL and binder_of(goal).symbol.name in waiting):
        if goal.op is Op.IMPLIES:
            fact, goal = Fact(goal.args[0], step.span), goal.args[1]
            scope, opening = (*scope, fact), [*opening, Assume(fact, None, goal)]
        else:
            binder, goal = open_forall(goal, binder_of(goal).symbol.name, step.span)
            renamed[waiting.pop(binder.symbol.name)] = mention(binder.symbol, step.span)
            scope, opening = (*scope, binder), [*opening, Fix(binder, goal)]

    def inside(value: Expr) -> Expr:
        for entry in reversed([entry for frame in frames for entry in frame.entries if isinstance(entry, Symbol)]):
            value = substitute(value, {entry: entry.value} if entry.value else {})
        return substitute(value, renamed)

    moved = (replace(each, values=tuple((own, inside(value)) for own, value in each.values)) for each in step.hints)
    end = replace(step, scope=scope, statement=goal, hints=tuple(outside_of(frames, each) for each in moved))
    return Proof(step.statement, tuple(opening), end, ()) if opening else end


def _check_is_fixed(varying: set[Symbol] | frozenset[Symbol], span: Span) -> None:
    if varying:
        name = min(symbol.name for symbol in varying)
        raise SourceError(span, f"this cannot change with `{name}`: make `{name}` a parameter or an index of it")


def closed(statement: Expr, frame: Frame) -> Expr:
    """A statement that mentions none of the frame's variables stays as it is."""
    span = statement.span
    if frame.symbols and frame.symbols.isdisjoint(free_symbols(statement)):
        return statement
    for entry in reversed(frame.entries):
        if isinstance(entry, Fact):
            statement = proposition(Op.IMPLIES, span, entry.statement, statement)
        elif isinstance(entry, Symbol):
            statement = substitute(statement, {entry: entry.value} if entry.value else {})
        elif entry.symbol in free_symbols(statement):
            binder, statement = _within_its_arrays(entry, statement) if frame.is_open_ended else (entry, statement)
            inner, copy = Substitution({}).under(binder)
            statement = Expr(Op.FORALL, (inner.term(statement),), TRUTH, span, binder=copy)
    return statement.at(span)


def _within_its_arrays(binder: Binder, statement: Expr) -> tuple[Binder, Expr]:
    """The words "for all t ≥ 0" stop at the last t for which `x[t + 1]` exists."""
    span, ends = binder.symbol.span, list[Expr]()
    index = mention(binder.symbol, span)
    nodes = list(subterms(statement, definitions=False))
    # The `i` of a sum up to `t` reaches as far as `t` does.
    ranges = ((node.binder.symbol, node.binder.domain) for node in nodes if node.binder and node.binder.domain)
    lasts = {symbol: domain.args[1] for symbol, domain in ranges if domain.op is Op.RANGE}
    for node in nodes:
        if node.op is Op.INDEX and isinstance(array := node.args[0].type, Indexed) and not is_endless(array):
            offset = constant_gap(substitute(node.args[1], lasts), index)
            if offset is not None:
                less = (
                    Expr(Op.NEGATE, (literal(offset, span),), INTEGER, span) if offset > 0 else literal(-offset, span)
                )
                ends.append(Expr(Op.ADD, (array.high, less), INTEGER, span) if offset else array.high)
    if not ends or binder.domain is None:
        return binder, statement
    least = ends[0]
    for end in ends[1:]:
        if (gap := constant_gap(end, least)) is None:
            raise SourceError(
                span, f"`{binder.symbol.name}` indexes families of different lengths: write its last value"
            )
        least = end if gap < 0 else least
    return member_of(binder.symbol, integer_range(binder.domain.args[0], least, span)), statement
