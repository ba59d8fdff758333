"""What "for all", "for", "if" and `i = 1, \\dots, m` bind, and what they ask."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from verify.documents.source import SourceError
from verify.language.latex.parsing.binding import free_letters, index_letters
from verify.language.latex.parsing.clauses import FALLING, RISING, Clause
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.ranges import Index
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sentences.alternatives import both_or_each, check_hold_together
from verify.language.latex.reading.sets import is_interval, set_of
from verify.language.syntax.tokens import Token
from verify.language.terms.binders import member_of
from verify.language.terms.names import Undeclared
from verify.language.terms.shapes import said
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Binder, Expr, Op, SetOf, Symbol
from verify.language.tree.nodes import depth_of, joined, negation, proposition
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import Substitution, free_symbols, mention, without_lets

_COUNTERS = ("i", "j", "k", "l", "ell", "m", "n", "N")


@dataclass
class Qualifiers:
    indices: list[Index] = field(default_factory=list)
    variables: list[Binder] = field(default_factory=list)  # new ones
    renewed: list[Binder] = field(default_factory=list)  # declared ones, of which "for all" makes a copy
    conditions: list[Clause] = field(default_factory=list)
    of_the_condition: Sequence[Clause] = ()  # as in "c = 0 if x_i = 0 for all i"

    @property
    def symbols(self) -> list[Symbol]:
        return [
            *(index.symbol for index in self.indices),
            *(binder.symbol for binder in (*self.variables, *self.renewed)),
        ]

    def _ranges(self, at: Reader) -> Iterator[Expr]:
        yield from (binder.premise for binder in self.variables if binder.premise)
        for index in self.indices:
            name, span = mention(index.symbol, index.symbol.span), index.symbol.span
            ends = [at.compare(name, sign, end, span) for sign, end in ((">=", index.low), ("<=", index.high)) if end]
            yield from [joined(Op.AND, ends, span)] if ends else []

    def condition(self, at: Reader) -> Expr | None:
        if not self.conditions:
            return None
        joins = {clause.sign.text == "or" for clause in self.conditions[1:]}
        if len(joins) > 1 or self.conditions[0].sign.text == "or":
            raise ambiguous(self.conditions[-1].tex.span, "`or` between neighbours", "`or` between all on each side")
        span = self.conditions[0].tex.span
        denied = [position for position, clause in enumerate(self.conditions) if clause.sign.text == "unless"]
        if denied not in ([], [0]):
            raise ambiguous(span, "an exception to the condition", "one to the statement", "write one `if`")

        def read(inner: Reader) -> list[Expr]:
            parts = [joined(Op.AND, [*map(inner.statement, clause.spread())], span) for clause in self.conditions]
            if True not in joins:
                check_hold_together([*self._ranges(inner), *parts])
            return [joined(Op.OR if True in joins else Op.AND, parts, span)]

        texs = [clause.tex for clause in self.conditions]
        (whole,) = qualified(self.of_the_condition, texs, read, at.assumed if self.of_the_condition else at)
        return negation(whole) if denied else whole


def read_qualifiers(clauses: Sequence[Clause], body: Sequence[Tex], at: Reader) -> Qualifiers:
    """`body` is what they qualify."""
    reader = _Reader(body, [clause.tex for clause in clauses], at)
    cut = next((n for n in range(1, len(clauses)) if _binds_in_the_condition(clauses, n, body, at)), len(clauses))
    for clause in clauses[:cut]:
        reader.add(clause)
    _check_order(reader.found.indices)
    if any(speaks_of(body, name, at) for clause in clauses[cut:] for name in clause.names) or any(
        clause.role == "if" and not clause.listed for clause in clauses[cut:]
    ):
        fix = "write this in the plain language, in a comment"
        raise ambiguous(clauses[cut].tex.span, "a quantifier of the condition", "one of the whole", fix)
    return replace(reader.found, of_the_condition=clauses[cut:])


def _check_order(indices: Sequence[Index]) -> None:
    """In `j = 1, \\dots, i, \\ i = 1, \\dots, n`, the first `i` would be another one."""
    for first, later in combinations(indices, 2):
        if later.symbol.name in {each.name for each in free_symbols(*filter(None, (first.low, first.high)))}:
            name = later.symbol.name
            raise Refusal(
                later.symbol.span, f"a range before this one depends on `{name}`: give that of `{name}` first"
            )


def _binds_in_the_condition(clauses: Sequence[Clause], position: int, body: Sequence[Tex], at: Reader) -> bool:
    """Whether it follows an "if" that has one of its letters, which the statement lacks."""
    clause = clauses[position]
    conditions = [each.tex for each in clauses[:position] if each.role == "if" and not each.listed]
    names = clause.names if clause.role != "if" or clause.listed else ()
    return any(speaks_of(conditions, name, at) and not speaks_of(body, name, at) for name in names)


def qualified(
    clauses: Sequence[Clause], body: Sequence[Tex], read: Callable[[Reader], list[Expr]], at: Reader
) -> list[Expr]:
    """Each statement that `read` makes of `body`, under the qualifiers."""
    if not clauses:
        return read(at)
    qualifiers = read_qualifiers(clauses, body, at)
    outer = at.under(*qualifiers.variables)
    renewed = {binder.symbol for binder in qualifiers.renewed}
    outer = replace(outer, context=replace(outer.context, bound=outer.context.bound | renewed))

    def conditional(inner: Reader) -> list[Expr]:
        condition = qualifiers.condition(inner)
        if condition is None:
            return read(inner)
        return [proposition(Op.IMPLIES, each.span, condition, each) for each in read(inner.assuming(condition))]

    found = [_closed(each, qualifiers, at) for each in ranges.for_all(qualifiers.indices, conditional, outer)]
    _check_no_optimiser_is_held(clauses, found, at)
    if at.claiming and qualifiers.conditions:
        at.claiming.impossible += map(_with_a_false_conclusion, found[:1])
    return found


def _check_no_optimiser_is_held(clauses: Sequence[Clause], steps: Sequence[Expr], at: Reader) -> None:
    """A `let` of one does not show what it depends on, so a "for all" over that would be dropped."""
    for name in (name for clause in clauses if clause.role != "if" for name in clause.names):
        declared = at.variable(ranges.index_name(name) or "", name.span)
        if declared and declared.symbol and not declared.symbol.value and not at.binder_is_a_size(declared.symbol):
            for step in steps:
                at.context.check_can_vary(declared.symbol, step, name.span)


def _with_a_false_conclusion(step: Expr) -> Expr:
    *before, last = step.args
    conclusion = _with_a_false_conclusion(last) if step.op is Op.FORALL else proposition(Op.FALSE, step.span)
    return replace(step, args=(*before, conclusion))


def _closed(step: Expr, qualifiers: Qualifiers, at: Reader) -> Expr:
    span = step.span
    for binder in reversed(qualifiers.variables):
        step = ranges.rebound(step, binder.symbol, at)
        if binder.symbol in free_symbols(step) or binder.premise:
            step = Expr(Op.FORALL, (step,), TRUTH, span, binder=binder)
    for binder in reversed(qualifiers.renewed):
        if binder.symbol in free_symbols(step):
            inner, copy = Substitution({}).under(binder)
            step = Expr(Op.FORALL, (inner.term(without_lets(step)),), TRUTH, span, binder=copy)
    return step


def speaks_of(body: Sequence[Tex], name: Tex, at: Reader) -> bool:
    """Whether the name occurs there, perhaps through a `let` or a function."""
    if any(letter.text == name.base.text for tex in body for letter in free_letters(tex.factors)):
        return True
    declared = at.variable(ranges.index_name(name) or "", name.span)
    found = (symbol for tex in body for node in tex.walk() if (symbol := lettered(node)))
    written = (each for symbol in found for each in (symbol.head, *symbol.spellings(symbol.sub)))
    used = set(filter(None, map(at.declared, written)))
    functions = [at.context.functions[each] for each in used if each in at.context.functions]
    made_of = {each for function in functions for each in function.captured}
    made_of |= free_symbols(*(at.context.values[each] for each in used if each in at.context.values))
    return declared is not None and declared.symbol in made_of


class _Reader:
    def __init__(self, body: Sequence[Tex], others: Sequence[Tex], at: Reader) -> None:
        self.body, self.others, self.at, self.found = body, others, at, Qualifiers()
        self.indexing = {letter for tex in (*body, *others) for letter in index_letters(tex)}

    def add(self, clause: Clause) -> None:
        tex, found = clause.tex, self.found
        inner = ranges.inside(found.indices, self.at).under(*found.variables)
        bound = {symbol.name for symbol in found.symbols}
        names = [
            name for name in clause.names if (self.at.declared(ranges.index_name(name) or "") or name.text) not in bound
        ]
        self._check_says_what_it_binds(clause)
        is_a_value = len(tex.signs) == 1 and tex.signs[0].text in ("=", "in")
        is_another = is_a_value and clause.sign.text in ("and", "for", "forall")
        if len(names) < len(clause.names) and (clause.listed or is_another) and not is_interval(tex.children[-1]):
            raise both_or_each(tex.span)
        if not clause.listed and any(self._is_an_entry(name, clause) for name in names):
            found.conditions.append(clause)  # "for y_i > 0" brings in no variable
        elif clause.listed and clause.sign.text != "or":
            self._counted(clause, *ranges.counted_range(clause.listed, inner))
        elif clause.listed:
            raise not_read(tex.span, "a range after `or`")
        elif clause.role == "if" or not names:
            found.conditions.append(clause)
        elif tex.kind != "chain":
            for name in names:
                self._every(name, None)
        elif self._is_about_the_present_values(clause):
            found.conditions.append(clause)
        elif tex.signs[0].text == "in" and not is_interval(tex.children[1]) and clause.sign.text != "or":
            self._members(names, set_of(tex.children[1], inner))
        elif (between := _between(tex)) and all(self._counts(name, between, inner) for name in names):
            found.indices += [ranges.new_index(name, self.at, *ranges.bounds(between, inner)) for name in names]
        else:
            indices = [name for name in clause.also if not inner.declared(name.text) and name.text in self.indexing]
            for name in (*names, *indices):
                self._every(name, tex)
            found.conditions.append(clause)

    def _check_says_what_it_binds(self, clause: Clause) -> None:
        tex = clause.tex
        if clause.sign.text != "forall" or tex.kind != "chain":
            return
        fix = "name its letters first, as in `\\forall x, y \\text{ with } x \\le y`"
        if not clause.names:
            raise Refusal(tex.span, f'it is not clear what this "for all" is about: {fix}')
        # Letters that are neighbours, as in `\forall x \le y`, are often meant to vary together.
        named = [name.text for name in clause.names if len(name.text) == 1]
        for side in tex.children if self.at.claiming is None and _is_an_order(tex) else ():
            value = self._declared(side) if side.is_("letter") and side.text not in named else None
            is_a_partner = len(side.text) == 1 and any(abs(ord(side.text) - ord(each)) == 1 for each in named)
            is_a_variable = value is not None and not self.at.binder_is_a_size(value.symbol)
            if is_a_partner and is_a_variable and speaks_of(self.body, side, self.at):
                raise ambiguous(side.span, f"every `{side.text}` too", "the declared one", fix)

    def _is_an_entry(self, name: Tex, clause: Clause) -> bool:
        symbol = lettered(name)
        if symbol is None or not (symbol.sub or symbol.upper) or self._declared(name):
            return False
        written = (spelling(node) for tex in self.body for node in tex.walk() if lettered(node))
        if clause.role == "forall" and spelling(name) in written:
            return False  # the points of `\forall x_1, x_2` are new, whatever `x` is
        array = self.at.variable(symbol.head, name.span)
        return array is not None and depth_of(array.type) > 0

    def _declared(self, name: Tex) -> Expr | None:
        return self.at.variable(ranges.index_name(name) or "", name.span)

    def _counted(self, clause: Clause, low: Expr, high: Expr) -> None:
        for name in clause.names:
            if self._declared(name) and not speaks_of(self.body, name, self.at) and not self.found.conditions:
                fix = "state it by itself, or name the index in the formula"
                raise ambiguous(clause.tex.span, "the range of an index", "a statement about a variable", fix)
            self.found.indices.append(ranges.new_index(name, self.at, low, high))

    def _is_about_the_present_values(self, clause: Clause) -> bool:
        """`y = 1 \\text{ for } x > 0` does not say that `y` is 1 because some number is positive."""
        values = [self._declared(name) for name in clause.names]
        binders = [self.at.binder_of(value.symbol) if value else None for value in values]
        if not all(values):
            return False
        if not all(binder and not binder.implicit for binder in binders):
            return True  # a size already stands for every value, and a `let` has only one
        if not any(speaks_of(self.body, name, self.at) for name in clause.names):
            return True
        if clause.role == "forall" or any(name.base.text in self.indexing for name in clause.names):
            return False
        if self.at.claiming is None:
            if any(is_an_argument(name, self.body, self.at) for name in clause.names):
                return False
            # A case of a definition is about the present value, but `x^T A x > 0 \text{ for } x \ne 0` need not be.
            defines = all(sign.text == "=" for tex in self.body for sign in tex.signs)
            if defines or not any(value and depth_of(value.type) for value in values):
                return True
        fix = 'write "for all", or "if"'
        return self.at.takes_the_milder(ambiguous(clause.tex.span, "every such value", "the present one", fix))

    def _counts(self, name: Tex, between: Tex, inner: Reader) -> bool:
        """Whether the `t` of `0 \\le t \\le T` is an integer."""
        if any(each.is_("symbol", "∞") for each in between.walk()):
            return False
        ends = [inner(between.children[0]), inner(between.children[-1])]
        if any(end.type != INTEGER for end in ends):
            return False
        declared = self._declared(name)
        if name.base.text in self.indexing or (declared and declared.type == INTEGER):
            return True
        width = constant_gap(*ends)
        if declared or (width is not None and (abs(width) <= 1 or name.base.text not in _COUNTERS)):
            return False
        return (name.base.text in _COUNTERS and width is None) or self._is_meant_to_count(name)

    def _is_meant_to_count(self, name: Tex) -> bool:
        fix = f"declare it, as in `given {name.base.text} in Real` or `in Nat`"
        return self.at.takes_the_milder(ambiguous(name.span, "every real number", "every integer", fix))

    def _every(self, name: Tex, bound: Tex | None) -> None:
        value = self._declared(name)
        if value and (binder := self.at.binder_of(value.symbol)) and not binder.implicit:
            self.found.renewed.append(binder)
        elif value:
            raise not_read(name.span, "`for all` over a size or a `let`", "a size already stands for every value")
        elif bound is None or name.base.text in self.indexing or not _is_an_order(bound):
            self.found.indices.append(ranges.new_index(name, self.at))
        elif not speaks_of([*self.body, *(each for each in self.others if name not in each.walk())], name, self.at):
            raise Undeclared(name.span, ranges.index_name(name) or name.text)  # or its condition would be lost
        else:
            counts = name.base.text in _COUNTERS and not _between(bound) and self._is_meant_to_count(name)
            self.found.variables.append(
                Binder(Symbol(ranges.new_index(name, self.at).symbol.name, INTEGER if counts else REAL, name.span))
            )

    def _members(self, names: Sequence[Tex], domain: Expr) -> None:
        if not isinstance(domain.type, SetOf):
            raise SourceError(domain.span, f"`\\in` needs a set on its right, but {said(domain)}")
        for name in names:
            if domain.op is Op.RANGE:
                self.found.indices.append(ranges.new_index(name, self.at, *domain.args))
                continue
            symbol = replace(ranges.new_index(name, self.at).symbol, type=domain.type.element)
            self.found.variables.append(Binder(symbol) if domain.op is Op.EVERYTHING else member_of(symbol, domain))


def _is_an_order(chain: Tex) -> bool:
    return all(sign.text in RISING | FALLING for sign in chain.signs) or is_interval(chain.children[-1])


def _between(chain: Tex) -> Tex | None:
    """`a \\le t < b`, however that is written."""
    signs = {sign.text for sign in chain.signs}
    if len(chain.signs) == 2 and (signs <= RISING or signs <= FALLING) and lettered(chain.children[1]):
        return chain
    name, interval = chain.children[0], chain.children[-1]
    if signs != {"in"} or not is_interval(interval):
        return None
    low, high = interval.children[0].members
    orders = tuple(Token("", "<=" if bracket in "[]" else "<", interval.span) for bracket in interval.text)
    return Tex("chain", chain.span, children=(low, name, high), signs=orders)


def is_an_argument(name: Tex, body: Sequence[Tex], at: Reader) -> bool:
    for run in (node for tex in body for node in tex.walk() if node.kind == "run"):
        for head, brackets in zip(run.children, run.children[1:], strict=False):
            symbol = lettered(head)
            if (
                symbol
                and brackets.base.is_("brackets")
                and name.base.text in brackets.letters
                and at.is_a_function(symbol.stem)
            ):
                return True
    return False
