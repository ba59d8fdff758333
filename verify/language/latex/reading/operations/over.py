"""`\\sum`, `\\prod`, `\\min` and `\\max`: their limits, and how far they reach."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from math import prod

from verify.documents.source import between
from verify.language.latex.parsing.binding import EXTREMES, bound_by, free_letters, index_letters, is_big_operator
from verify.language.latex.parsing.clauses import FALLING, RISING, listed_members, shared_bounds
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.operations.extremes import is_over_values, over_values
from verify.language.latex.reading.operations.tables import index_names
from verify.language.latex.reading.ranges import Index, index_name, inside, new_index
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sets import set_of
from verify.language.terms import operators
from verify.language.terms.calls import with_a_for
from verify.language.terms.limits import series_of
from verify.language.terms.shapes import fitted
from verify.language.tree.built_ins import by_word
from verify.language.tree.endless import infinity, way_of
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Op, SetOf, Symbol
from verify.language.tree.nodes import joined, literal
from verify.language.tree.sizes import constant_gap
from verify.language.tree.substitute import free_symbols, substitute
from verify.language.tree.walk import subterms

_MOST_WRITTEN_OUT = 64  # terms, of a sum over listed values


@dataclass
class Limits:
    indices: list[Index] = field(default_factory=list)
    filters: list[Tex] = field(default_factory=list)


def reach(operator: Tex, items: Sequence[Tex]) -> int:
    """How many of the items it acts on. `\\prod_i x_i \\prod_i y_i` is a product of two; for a sum that is the same."""
    word, names = operator.base.text, bound_by(operator)
    for position, item in enumerate(items if word != "sum" else ()):
        before, after = (
            {letter.text for letter in free_letters(part)} for part in (items[:position], items[position:])
        )
        is_bare = item.sub is None or operator.sub is None
        if position and is_big_operator(item) and (before & names or not names) and not after & names:
            if is_bare and (item.sub or operator.sub or before.isdisjoint(after)):
                raise ambiguous(item.span, f"a factor inside the `\\{word}`", "one after it")
            if word == "prod" != item.base.text and names != bound_by(item):
                raise ambiguous(item.span, "a factor inside the `\\prod`", "one after it")
            if names or is_bare:
                return position - items[position - 1].is_("times")
    return len(items)


def check_reach_in_a_sum(terms: Sequence[Tex]) -> None:
    """A `\\sum` ends at the next `+`. Nothing says so of the `\\max` in `\\max_i x_i + y_i`."""
    for position, term in enumerate(terms[:-1]):
        for operator in (each for each in term.factors if is_big_operator(each) and each.base.text != "sum"):
            later = (letter for other in terms[position + 1 :] for letter in free_letters(other.factors))
            if letter := next((each for each in later if each.text in bound_by(operator)), None):
                raise ambiguous(letter.span, f"a term inside the `\\{operator.base.text}`", "one after it")


def over(operator: Tex, body: Tex, at: Reader) -> Expr:
    """`operator` is the sign with its limits."""
    word, span = operator.base.text, operator.span
    if word in ("sum", "prod", "min", "max") and (listed := _over_listed_numbers(operator, body, at)):
        return listed
    if is_over_values(operator, body, at):
        return over_values(operator, body, at)
    limits = _limits(operator, body, at)
    inner = inside(limits.indices, at)
    if word in EXTREMES:
        _check_counts(operator, limits, body, at)
    filters = [inner.statement(condition) for condition in limits.filters]
    conditions = [joined(Op.AND, filters, span)] if filters else []
    value = _term(
        word, body, {index.symbol.name for index in limits.indices}, inner.assuming(conditions[0]) if filters else inner
    )
    for index in limits.indices:
        _check_hides_nothing(index.symbol, value, at)
    if word == "sum" and (start := _only_a_lower_bound(limits, conditions, value, at)):
        limits.indices[0].low, limits.indices[0].high, conditions = start, infinity(span), []
    binders = [ranges.binder_for(index, (value, *conditions), at) for index in reversed(limits.indices)][::-1]
    if any(binder.domain and binder.domain.op is Op.AT_LEAST for binder in binders):
        if word != "sum" or binders[1:]:
            fix = "write a series with one index, or a limit"
            raise not_read(operator.span, f"such a `\\{word}` over an infinite range", fix)
        if not conditions:
            ranges.check_has_no_last_term(binders[0].symbol, value)
        return series_of(binders[0], value, conditions, between(span, body.span), at.context)
    return with_a_for(by_word(binds=True)[word], binders, value, conditions, between(span, body.span), at.context)


def _only_a_lower_bound(limits: Limits, conditions: Sequence[Expr], value: Expr, at: Reader) -> Expr | None:
    """The start of `\\sum_{k \\ge 1}` or `\\sum_{k > 0}`, where neither an array nor a declaration ends it."""
    is_a_bound = any(each.op in (Op.NOT_LESS, Op.GREATER) for each in conditions)
    if len(limits.indices) != 1 or limits.indices[0].high or not is_a_bound:
        return None
    symbol, (index, start) = limits.indices[0].symbol, conditions[0].args
    ends = ranges.range_indexed_by(symbol, [value], at) or ranges.declared_range(symbol.name, symbol.span, at)
    is_indexing = any(symbol in free_symbols(*part.args[1:]) for part in subterms(value) if part.op is Op.INDEX)
    is_endless = way_of(ends[1]) if ends else not is_indexing
    is_a_start = index.symbol is symbol and start.type == INTEGER and symbol not in free_symbols(start)
    if not (is_endless and is_a_start):
        return None
    if conditions[0].op is Op.NOT_LESS:
        return start
    if start.number is not None:
        return literal(int(start.number) + 1, start.span)
    return Expr(Op.ADD, (start, literal(1, start.span)), INTEGER, start.span)


def _term(word: str, body: Tex, names: set[str], inner: Reader) -> Expr:
    value = inner(body)
    if word == "sum":
        return operators.value(value, "`\\sum`")
    fitted(value, REAL, inner.context, f"each term of `\\{word}`")
    # Unlike a sum, a product changes with whether a constant factor is inside it.
    factors = [factor for factor in body.factors if not factor.is_("times") and not factor.base.is_("mark", "!")]
    head = lettered(factors[-2]) if len(factors) > 1 and factors[-1].base.is_("brackets", "()") else None
    if head and names & factors[-2].letters and any(map(inner.is_a_function, (head.head, f"{head.head}_"))):
        factors.pop()  # the `(w)` of `f_t(w)` is no factor
    varying = [not names.isdisjoint(factor.letters) for factor in factors]
    is_open = any(varying) and not varying[-1] and not word.startswith("arg")
    if is_open and not any(map(is_big_operator, factors[: varying.index(True) + 1])):
        raise ambiguous(factors[-1].span, f"a factor inside the `\\{word}`", "one after it")
    return value


def _check_hides_nothing(index: Symbol, value: Expr, at: Reader) -> None:
    """After `let r = x_i - y_i` for a declared `i`, the `r` of `\\sum_i r^2` may or may not run with the sum."""
    declared = at.variable(index.name, index.span)
    if not (declared and declared.symbol) or at.binder_is_a_size(declared.symbol):
        return
    at.context.check_can_vary(declared.symbol, value, index.span)
    if declared.symbol in free_symbols(value):
        fix = f"define a family, as in `r_{index.name} = …`, or take another letter for the index"
        raise ambiguous(index.span, f"one in which a `let` runs with `{index.name}`", "one in which it is fixed", fix)


def _check_counts(operator: Tex, limits: Limits, body: Tex, at: Reader) -> None:
    """`\\max_{0 \\le x \\le 1}` is over an interval."""
    is_counted = operator.sup is not None or any(
        each.has_dots or each.is_("brackets", "[]") for each in (operator.sub or body).walk()
    )
    indexing = index_letters(body) | {name for name in index_names(body, at) if not at.declared(name)}
    for index in limits.indices:
        name = index.symbol.name
        declared = at.variable(name, operator.span)
        counts = (
            declared.type == INTEGER
            if declared
            else name in tuple("ijklmn") and index.high is not None and index.high.number is None
        )
        if not (is_counted or counts or name in indexing):
            fix = "write its set, as in `x \\in [0, 1]` or `k \\in \\{1, \\dots, n\\}`"
            raise ambiguous(index.symbol.span, f"a `\\{operator.base.text}` over a real variable", "an integer", fix)


def _over_listed_numbers(operator: Tex, body: Tex, at: Reader) -> Expr | None:
    """`\\sum_{z \\in \\{0, 1\\}}`, written out."""
    *others, limit = operator.sub.members if operator.sub and not operator.sup else (operator,)
    if limit.kind != "chain" or [sign.text for sign in limit.signs] != ["in"] or not all(map(index_name, others)):
        return None
    name, collection = limit.children
    if not collection.is_("brackets", "{}") or not index_name(name) or any(each.has_dots for each in collection.walk()):
        return None
    members, word = set_of(collection, at), operator.base.text
    if members.op is not Op.LISTED or not isinstance(members.type, SetOf):
        return None
    pairs = [(a, b) for n, a in enumerate(members.args) for b in members.args[:n]]
    if word in ("sum", "prod") and not all(constant_gap(a, b) for a, b in pairs):
        raise not_read(collection.span, "a set whose members may be the same", "write the terms out")
    within = (each for node in body.walk() if node.sub and is_big_operator(node) for each in node.sub.walk())
    inner_terms = prod(
        len(each.children[0].members)
        for each in within
        if each.is_("brackets", "{}")
        and each.children
        and not any(member.has_dots for member in each.children[0].members)
    )
    if len(members.args) ** (len(others) + 1) * inner_terms > _MOST_WRITTEN_OUT:
        raise not_read(collection.span, f"a sum over more than {_MOST_WRITTEN_OUT} listed values", "write a range")
    symbols = [replace(new_index(each, at).symbol, type=members.type.element) for each in (*others, name)]
    value = _term(word, body, {symbol.name for symbol in symbols}, at.under(*map(Binder, symbols)))
    span, terms = between(operator.span, body.span), [value]
    for symbol in symbols:
        _check_hides_nothing(symbol, value, at)
        terms = [substitute(term, {symbol: member}) for term in terms for member in members.args]
    if len(terms) == 1 or word == "prod":
        return replace(reduce(at.times, terms), span=span)
    return Expr(Op.ADD, tuple(terms), value.type, span) if word == "sum" else at.call(word, span, *terms)


def _limits(operator: Tex, body: Tex, at: Reader) -> Limits:
    sub, sup = operator.sub, operator.sup
    if sup and sup.kind == "chain" and [sign.text for sign in sup.signs] == ["="]:
        sup = sup.children[1]  # \sum_{i=1}^{i=n}
    high = None
    if sup:
        high = infinity(sup.span) if ranges.way_to_infinity(sup) > 0 else at.integer(sup, "an upper limit")
    if sub is None or sub.is_("number"):
        low = at.integer(sub, "a lower limit") if sub else None
        index = _only_free_index(operator, body, at)
        if other := next(iter(_declared_indices(operator, body, body, at)), None):
            raise _index_or_not(other)
        return Limits([new_index(index, at, low, high)])
    if sub.kind == "list" and any(sign.text not in ("", ",", ";", ":", "|", "and") for sign in sub.signs):
        raise not_read(sub.span, "this kind of limit", "write conditions with commas between them")
    limits, waiting = Limits(), list[Tex]()
    members = list(sub.members)
    while members:
        if not limits.indices and not waiting and (shared := shared_bounds(members)):
            limits.indices += [new_index(name, at, *ranges.bounds(shared[0], at)) for name in shared[1]]
            del members[: len(shared[1])]
            continue
        member = members.pop(0)
        if member.kind != "chain":
            waiting += member.factors
            continue
        if listed := listed_members(member, members):
            del members[: len(listed) - 1]
            ends = ranges.counted_range(listed, inside(limits.indices, at))
            limits.indices += [new_index(name, at, *ends) for name in (*waiting, member.children[0])]
        else:
            _condition(operator, body, member, waiting, high, limits, at)
        waiting = []
    limits.indices += [new_index(name, at, None, high) for name in waiting]
    if not limits.indices:
        raise Refusal(sub.span, "it is not clear which letter is the index here: name it first, as in `_{j: j \\ne i}`")
    if high and not any(high in (index.low, index.high) for index in limits.indices):
        raise not_read(high.span, "an upper limit beside these conditions", "write `_{i=1}^n`")
    return limits


def _condition(
    operator: Tex, body: Tex, chain: Tex, waiting: Sequence[Tex], high: Expr | None, limits: Limits, at: Reader
) -> None:
    """One relation under the sign: it brings in indices, or filters those that are there."""
    sides, signs = chain.children, [sign.text for sign in chain.signs]
    known = {index.symbol.name for index in limits.indices}
    first = index_name(sides[0])
    inner = inside(limits.indices, at)
    is_new = first is not None and first not in known and _is_plain(sides[0])
    outermost = {signs[0], signs[-1]}
    if is_new and signs == ["="] and (not known or high or not at.declared(first or "")):
        if high is None and not sides[1].is_("number"):
            raise ambiguous(chain.span, "a lower limit", "a condition", "write the upper limit")
        low = inner.integer(sides[1], "a lower limit")
        if high and not way_of(high) and ranges.counts_down(low, high, at) and constant_gap(high, low) != -1:
            # From a size down to 0 or 1, as in backpropagation, nobody means an empty range.
            if high.number not in (0, 1) or not any(map(at.binder_is_a_size, free_symbols(low))):
                fix = "write the smaller limit below the sign"
                raise ambiguous(operator.span, "a range that counts down", "an empty one", fix)
            low, high = high, low
        limits.indices += [new_index(name, at, low, high) for name in (*waiting, sides[0])]
    elif is_new and signs == ["in"]:
        low, high, whole = ranges.set_range(sides[1], inner)
        limits.indices += [new_index(name, at, low, high) for name in (*waiting, sides[0])]
        limits.filters += [] if whole else [replace(chain, children=(name, sides[1])) for name in (*waiting, sides[0])]
    elif len(sides) > 2 and (outermost <= RISING or outermost <= FALLING) and not known and not waiting:
        named = [side for side in sides[1:-1] if not _is_an_outer_index(side, at)] or sides[1:-1]
        limits.indices += [new_index(name, at, *ranges.bounds(chain, at)) for name in named]
        if len(sides) > 3:
            limits.filters.append(Tex("chain", chain.span, children=sides[1:-1], signs=chain.signs[1:-1]))
    else:
        limits.indices += [new_index(name, at, None, high) for name in waiting]
        if not limits.indices:
            new = [side for side in sides if _is_free_letter(side, at)] or _free_indices(chain, at)
            others = _declared_indices(operator, chain, body, at)
            # A declared letter beside a new one, or after `\ne`, is as likely the row that is left out.
            may_be_fixed = bool(new) or (len(others) > 1 and not outermost <= RISING | FALLING)
            if others and (may_be_fixed or not _is_the_only_one(operator, at)):
                raise _index_or_not(others[-1])
            new = sorted([*new, *others], key=lambda name: name.span.start)
            limits.indices += [new_index(name, at, None, high) for name in new]
        limits.filters.append(chain)


def _is_an_outer_index(tex: Tex, at: Reader) -> bool:
    value = at.variable(index_name(tex) or "", tex.span)
    return value is not None and value.symbol in at.context.bound


def _declared_indices(operator: Tex, place: Tex, body: Tex, at: Reader) -> list[Tex]:
    """In `\\sum_{i < j} A_{ij}` a declared `j` is surely fixed only if the formula speaks of it elsewhere."""
    elsewhere = {letter.text for letter in free_letters((at.formula or body).factors, operator)}
    found = {}
    for letter in (each for each in place.walk() if each.kind == "letter"):
        value = at.variable(letter.text, letter.span)
        is_a_candidate = value and value.type == INTEGER and not at.binder_is_a_size(value.symbol)
        if is_a_candidate and letter.text in index_letters(body) - elsewhere and not _is_an_outer_index(letter, at):
            found[letter.text] = letter
    return list(found.values())


def _is_the_only_one(operator: Tex, at: Reader) -> bool:
    """Whether the sum is compared with a term that is free of its letters, which shows that it runs over them all."""
    formula = at.formula or operator
    alike = [
        node
        for node in formula.walk()
        if is_big_operator(node) and node.sub and operator.sub and node.sub.letters == operator.sub.letters
    ]
    sides = formula.children if formula.kind == "chain" else ()
    return len(alike) == 1 and sum(bool(side.letters) for side in sides) > 1


def _index_or_not(letter: Tex) -> Refusal:
    fix = "name the indices before the condition, as in `_{i: i \\ne j}` or `_{i, j: i \\ne j}`"
    return ambiguous(letter.span, f"`{letter.text}` as an index too", "as the declared one", fix)


def _is_plain(name: Tex) -> bool:
    """`y_i = 1` is a filter, though `i_1 = 1` is a limit."""
    return name.sub is None or name.sub.is_("number")


def _is_free_letter(tex: Tex, at: Reader) -> bool:
    return tex.kind == "letter" and not at.declared(tex.text)


def _free_indices(tex: Tex, at: Reader) -> list[Tex]:
    """The undeclared letters that stand in the subscripts of declared arrays."""
    found: dict[str, Tex] = {}
    taken: set[str] = set()
    for node in tex.walk():
        if node.base.is_("operator") and node.sub:
            taken |= node.sub.letters
        elif (symbol := lettered(node)) and at.declared(symbol.head):
            letters = (each for script in (symbol.sub, symbol.upper) if script for each in script.walk())
            found |= {each.text: each for each in letters if _is_free_letter(each, at) and each.text not in taken}
    return list(found.values())


def _only_free_index(operator: Tex, body: Tex, at: Reader) -> Tex:
    free = _free_indices(body, at)
    if len(free) != 1:
        word = operator.base.text
        raise Refusal(operator.span, f"it is not clear what this `\\{word}` runs over: write `\\{word}_i`")
    return free[0]
