"""`\\min`, `\\sup` and `\\arg\\min` over variables that are no indices: which they are, and how far it reaches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verify.documents.source import between
from verify.language.latex.parsing.binding import EXTREMES, bound_by, index_letters, is_big_operator
from verify.language.latex.parsing.names import declared_name, lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading import ranges
from verify.language.latex.reading.operations.dependence import check_hides_nothing
from verify.language.latex.reading.operations.problems import SET_BUILDER, SUCH_THAT, bracketed
from verify.language.latex.reading.operations.tables import index_names
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Question, Refusal, ambiguous, not_read
from verify.language.latex.reading.sets import is_space, set_of
from verify.language.syntax.tokens import Token
from verify.language.terms.binders import member_binder
from verify.language.terms.calls import with_a_for
from verify.language.terms.names import Undeclared
from verify.language.tree.applications import arguments_and_value
from verify.language.tree.built_ins import by_word
from verify.language.tree.expressions import (
    INTEGER,
    REAL,
    Binder,
    Expr,
    Indexed,
    Matrix,
    Number,
    Op,
    SetOf,
    Symbol,
    Type,
)
from verify.language.tree.nodes import from_one, is_plain_vector, joined
from verify.language.tree.printer import Printer
from verify.language.tree.substitute import is_integral

_OPTIMISERS = ("argmin", "argmax")
_COUNTING = tuple("ijklmn")
_NAME_THEM = "name the variables first, as in `_{x : \\|x\\| \\le 1}`"


class _Variable(NamedTuple):
    name: str
    written: Tex
    collection: Tex | None = None


def is_over_values(operator: Tex, body: Tex, at: Reader) -> bool:
    """Not over indices."""
    limits = operator.sub
    if not operator.base.is_("word", *EXTREMES) or limits is None or operator.sup or limits.is_("number"):
        return False
    indexing = index_letters(body) | {name for name in index_names(body, at) if not at.declared(name)}
    first = next((each for each in limits.members if not _is_a_name(each)), None)
    if first and _is_a_membership(first) and not any(sign.text in SUCH_THAT for sign in _signs_before(first, limits)):
        member, collection = first.children
        with suppress(Refusal, Undeclared):
            return not (any(each.has_dots for each in collection.walk()) or ranges.set_range(collection, at))
        return not (member.text in indexing and collection.kind == "letter" and not is_space(collection))
    names = bound_by(operator) or {name for name, _ in _names_in(limits.members[0], at) if mentions(body, name, at)}
    for name in names or limits.members[0].letters:
        declared = at.variable(name, operator.span)
        if (declared.type == INTEGER and not at.binder_is_a_size(declared.symbol)) if declared else name in _COUNTING:
            return False
    return indexing.isdisjoint(names) and not (first and _counts(first, limits, at))


def _signs_before(member: Tex, limits: Tex) -> Sequence[Token]:
    return limits.signs[: limits.children.index(member) + 1] if limits.kind == "list" else ()


def _counts(condition: Tex, limits: Tex, at: Reader) -> bool:
    """`t = 1, \\dots, T` does, and `1 \\le t \\le T` may, where `T` is an integer."""
    if condition.kind != "chain" or any(sign.text in SUCH_THAT for sign in _signs_before(condition, limits)):
        return False
    ends = [at.variable(letter, condition.span) for side in condition.children for letter in side.letters]
    has_a_bare_name = any(map(_is_a_name, condition.children[:-1]))
    has_dots = any(each.has_dots for each in limits.members)
    return has_a_bare_name and (has_dots or any(each and each.type == INTEGER for each in ends))


def _is_a_name(tex: Tex) -> bool:
    symbol = lettered(tex)
    return symbol is not None and tex.base.kind != "word" and not symbol.powers and declared_name(tex) is not None


def _is_a_membership(tex: Tex) -> bool:
    return tex.kind == "chain" and [sign.text for sign in tex.signs] == ["in"] and _is_a_name(tex.children[0])


# Which letters are free.


def _names_in(tex: Tex, at: Reader) -> Iterator[tuple[str, Tex]]:
    whole = declared_name(tex) if lettered(tex) else None
    if whole and (tex.kind == "letter" or at.declared(whole)):
        yield whole, tex
    else:
        yield from (found for part in tex.parts for found in _names_in(part, at))


def _binds(factor: Tex, name: str) -> bool:
    if not is_big_operator(factor) or factor.sub is None:
        return False
    written = [each.children[0] if _is_a_membership(each) else each for each in factor.sub.members]
    named = {declared_name(each) for each in written if _is_a_name(each)}
    return name in (named | bound_by(factor) or factor.sub.letters)


def mentions(tex: Tex, name: str, at: Reader) -> bool:
    """Outside all that a word which binds the name may reach. `w^*` is no `w`."""
    whole = declared_name(tex) if lettered(tex) else None
    if whole and (whole == name or tex.kind == "letter" or at.declared(whole)):
        return whole == name
    for part in tex.parts:
        if tex.kind == "run" and _binds(part, name):
            break
        if mentions(part, name, at):
            return True
        if tex.kind == "sum" and any(_binds(each, name) and each.base.kind == "word" for each in part.factors):
            break
    return False


def _is_fixed(name: str, operator: Tex, at: Reader) -> bool:
    """Whether the formula also speaks of a variable of this name that the word does not bind."""
    declared = at.variable(name, operator.span)
    return declared is not None and (declared.symbol in at.context.bound or mentions(at.formula or operator, name, at))


def _variables(operator: Tex, body: Tex, at: Reader) -> tuple[list[_Variable], list[Tex]]:
    """And the conditions on them."""
    limits = operator.sub or operator
    members, signs = limits.members, limits.signs if limits.kind == "list" else ()
    cut = next((place for place, sign in enumerate(signs) if sign.text not in ("", ",", ";", "and")), len(members))
    found: list[_Variable] = []
    waiting: list[_Variable] = []
    conditions: list[Tex] = []
    for member in members[:cut]:
        known = {each.name for each in (*found, *waiting)}
        name = declared_name(member.children[0] if _is_a_membership(member) else member) or ""
        if _is_a_name(member) and name not in known:
            waiting.append(_Variable(name, member))
        elif (
            _is_a_membership(member) and name not in known and (limits.text != SET_BUILDER or mentions(body, name, at))
        ):
            sharing = [*waiting, _Variable(name, member.children[0])]
            found, waiting = [*found, *[each._replace(collection=member.children[1]) for each in sharing]], []
        elif member.kind != "chain":
            raise not_read(member.span, "this limit", _NAME_THEM)
        else:
            new = _brought_in(member, known, operator, body, at)
            if new and waiting:
                raise ambiguous(member.span, "a bound for all these variables", "one for the last", _NAME_THEM)
            found, waiting = [*found, *waiting, *new], []
            conditions.append(member)
    if not found and not waiting:
        raise Refusal(limits.span, f"it is not clear what this runs over: {_NAME_THEM}")
    return [*found, *waiting], [*conditions, *_conditions(members[cut:], signs[cut:], [*found, *waiting], at)]


def _brought_in(condition: Tex, known: set[str], operator: Tex, body: Tex, at: Reader) -> list[_Variable]:
    """The variable of a condition that stands where a name would."""
    written = dict(_names_in(condition, at))
    used = [name for name in written if name not in known and _can_vary(name, at) and mentions(body, name, at)]
    open_ = [name for name in used if not _is_fixed(name, operator, at)]
    is_about_known = not known.isdisjoint(written)
    chosen = [name for name in used if not at.declared(name)] or (open_ if len(used) > 1 or is_about_known else used)
    is_declared = any(map(at.declared, chosen))
    if not set(open_) <= set(chosen) or (is_declared and (len(chosen) > 1 or is_about_known)):
        raise ambiguous(condition.span, f"one in which `{open_[-1]}` varies", "one in which it is fixed", _NAME_THEM)
    if not chosen and not is_about_known:
        raise Refusal(condition.span, f"it is not clear what this runs over: {_NAME_THEM}")
    return [_Variable(name, written[name]) for name in chosen]


def _can_vary(name: str, at: Reader) -> bool:
    declared = at.context.values.get(at.declared(name) or "")
    if declared is None:
        return not at.declared(name) and name not in ("e", "pi", "R", "I", "T")
    is_a_value = not at.is_a_function(name) and not isinstance(declared.type, SetOf)
    return is_a_value and not at.binder_is_a_size(declared.symbol) and declared.symbol not in at.context.bound


def _conditions(
    members: Sequence[Tex], signs: Sequence[Token], variables: Sequence[_Variable], at: Reader
) -> list[Tex]:
    """Those after "such that". With a range or a "for all" among them, they are read as one sentence."""
    if not members:
        return []
    if signs[0].text not in SUCH_THAT:
        raise not_read(signs[0].span, "this kind of limit", _NAME_THEM)
    is_plain = all(each.kind == "chain" for each in members) and all(
        each.text in ("", ",", ";", "and") for each in signs[1:]
    )
    for member in [each for each in members if each.kind == "chain"]:
        is_a_range = not _can_vary(declared_name(member.children[0]) or "", at) or not at.declared(
            spelling(member.children[0])
        )
        if [sign.text for sign in member.signs].count("=") > 1:
            raise ambiguous(member.span, "a longer constraint", "the value of the problem", "put the value first")
        if not any(mentions(member, each.name, at) for each in variables):
            if not (is_a_range and member.signs[0].text in ("=", "in", "<=")):
                raise ambiguous(member.span, "a constraint", "a further statement", "give it a formula of its own")
            is_plain = False
    whole = Tex("list", between(members[0].span, members[-1].span), children=tuple(members))
    return list(members) if is_plain else [replace(whole, signs=(signs[0]._replace(text=""), *signs[1:]))]


# How far it reaches.


def with_objectives_whole(tex: Tex, at: Reader) -> Tex:
    """Of a sum. In `\\min_w f(w) + g(w)` the word acts on every term that has its variable, and `\\arg\\min` on all."""
    for position, term in enumerate(tex.children[:-1]):
        later, last = tex.children[position + 1 :], term.factors[-1]
        if last.base.is_("word", *EXTREMES) and last.sub and tex.signs[position + 1].text == "-":  # `\sup_x -f(x)`
            negated = Tex("sum", later[0].span, "", later[:1], tex.signs[position + 1 : position + 2])
            return with_objectives_whole(_merged(tex, position, term.factors, negated, 1), at)
        for place, operator in enumerate(term.factors[:-1]):
            if not (operator.base.is_("word", *EXTREMES) and operator.sub):
                continue
            first = run_of(term.factors[place + 1 :])
            count = _terms_taken(operator, first, later, at)
            if count and count < len(later) and (place or tex.signs[position].text == "-"):
                raise ambiguous(later[count].span, f"a term inside the `\\{operator.base.text}`", "one after it")
            if count:
                end = position + 1 + count
                signs = (tex.signs[position + 1]._replace(text="+"), *tex.signs[position + 1 : end])
                objective = Tex("sum", between(first.span, later[count - 1].span), "", (first, *later[:count]), signs)
                return with_objectives_whole(_merged(tex, position, term.factors[: place + 1], objective, count), at)
    return tex


def _merged(tex: Tex, position: int, head: Sequence[Tex], objective: Tex, count: int) -> Tex:
    """The sum, with one term in the place of that at `position` and so many after it."""
    end = position + 1 + count
    children = (*tex.children[:position], run_of([*head, bracketed(objective)]), *tex.children[end:])
    return replace(tex, children=children, signs=(*tex.signs[: position + 1], *tex.signs[end:]))


def _terms_taken(operator: Tex, first: Tex, later: Sequence[Tex], at: Reader) -> int:
    if operator.base.text in _OPTIMISERS:
        return len(later)
    rest = run_of([first, *map(bracketed, later)])
    if not is_over_values(operator, rest, at):
        return 0
    count = 0
    for variable in _variables(operator, rest, at)[0]:
        for position, term in enumerate(later, 1):
            if mentions(term, variable.name, at):
                is_a_gap = at.declared(variable.name) and _signs_of(term) == _signs_of(first)  # as in min f(x) - f(x)
                is_closed = at.declared(variable.name) and first.is_("brackets", "{}", "[]", "()")
                if is_a_gap or is_closed or _is_fixed(variable.name, operator, at):
                    raise ambiguous(term.span, f"a term inside the `\\{operator.base.text}`", "one after it")
                count = max(count, position)
            if any(_binds(each, variable.name) for each in term.factors):
                break
    return count


def _signs_of(tex: Tex) -> list[tuple[str, str]]:
    return [(node.kind, node.text) for node in tex.walk()]


def _check_last_factors(operator: Tex, body: Tex, variables: Sequence[_Variable], inner: Reader) -> None:
    """A last factor that may be negative, and is free of the variables, may as well stand outside."""
    factors = body.factors
    varying = [any(mentions(factor, each.name, inner) for each in variables) for factor in factors]
    if not any(varying) or varying[-1] or operator.base.text in _OPTIMISERS or any(map(is_big_operator, factors)):
        return
    end = len(varying) - varying[::-1].index(True)
    is_one_word = all(each.is_("letter") and not each.spaced for each in factors[end:]) and factors[end - 1].is_(
        "letter"
    )
    is_harmless = is_one_word or all(each.is_("number") or each.is_("times") for each in factors[end:])
    if not is_harmless and isinstance(inner(run_of(factors[:end])).type, Number):
        raise ambiguous(factors[-1].span, f"a factor inside the `\\{operator.base.text}`", "one after it")


# The term.


def over_values(operator: Tex, body: Tex, at: Reader) -> Expr:
    variables, conditions = _variables(operator, body, at)
    binders, inner = list[Binder](), at.assumed
    for variable in variables:
        is_last = not any(each.collection is variable.collection for each in variables[len(binders) + 1 :])
        is_an_array = _looks_like_an_array(variable, [body, *conditions])
        binders.append(_binder(variable, is_last, bool(conditions), is_an_array, inner))
        inner = inner.under(binders[-1])
    filters = []
    for condition in conditions:
        filters.append(replace(inner, formula=condition).statement(condition))
        inner = inner.assuming(filters[-1])
    value = inner(body)
    _check_last_factors(operator, body, variables, inner)
    for variable in variables:
        check_hides_nothing(variable.name, variable.written.span, [value, *filters], at)
    span, passes = between(operator.span, body.span), [joined(Op.AND, filters, operator.span)] if filters else []
    return with_a_for(by_word(binds=True)[operator.base.text], binders, value, passes, span, at.context)


def any_value(written: Tex, body: Tex, at: Reader) -> Binder:
    """Of a variable that has no set beside it."""
    variable = _Variable(declared_name(written) or "", written)
    return _binder(variable, True, False, _looks_like_an_array(variable, [body]), at)


def _binder(variable: _Variable, is_last: bool, is_constrained: bool, is_an_array: bool, at: Reader) -> Binder:
    name, span = at.declared(variable.name) or variable.name, variable.written.span
    declared = at.variable(name, span)
    if variable.collection:
        binder = member_binder(name, span, set_of(variable.collection, at), None, at.context)
        if declared and not is_last and type(declared.type) is not type(binder.symbol.type):
            raise ambiguous(span, "a member of the set that follows", "any value", "give each variable its set")
        return binder
    fix = f"write its set, as in `{variable.name} \\in \\mathbb{{R}}^n`"
    if declared is None:
        shapes = _shapes_around(name[0].isupper(), at)
        if is_an_array and len(shapes) == 1:
            raise Refusal(span, f"`{variable.name}` is written as a vector or a matrix, but has no size: {fix}")
        answers = [f"`{variable.name}` in `{each}`" for each in shapes]
        return Binder(Symbol(name, [*shapes.values()][at.choose(Question(("shape", name), span, answers, fix))], span))
    own = at.binder_of(declared.symbol)
    if (own and own.premise) or is_integral(declared.type) or (not is_constrained and at.is_bounded(declared)):
        raise ambiguous(span, f"any `{variable.name}`", "one that meets what is assumed of it", fix)
    return Binder(Symbol(name, declared.type, span))


def _looks_like_an_array(variable: _Variable, uses: Sequence[Tex]) -> bool:
    """It is bold, or has a norm of its own."""
    norms = (node for tex in uses for node in tex.walk() if node.is_("brackets", "‖‖") and node.children)
    is_bold = any(node.font == "bold" for node in variable.written.walk())
    return is_bold or any(declared_name(norm.children[0]) == variable.name for norm in norms)


def _shapes_around(is_a_capital: bool, at: Reader) -> dict[str, Type]:
    """Those that a variable without a declaration may have. Only a capital is a matrix."""
    types = [value.type for value in at.context.values.values()]
    types += [each.symbol.type for function in at.context.functions.values() for each in function.parameters]
    types += [each for type_ in types for each in arguments_and_value(type_)[0]]
    types += [type_.element for type_ in types if isinstance(type_, SetOf | Indexed)]
    types += [
        from_one(size, REAL) for type_ in types if isinstance(type_, Matrix) for size in (type_.columns, type_.rows)
    ]
    sizes = [each.high for each in types if isinstance(each, Indexed) and is_plain_vector(each)]
    types += [Matrix(rows, columns) for rows in sizes for columns in sizes]
    arrays = [
        each
        for each in types
        if (is_a_capital and isinstance(each, Matrix)) or (is_plain_vector(each) and not is_integral(each))
    ]
    return {Printer().type(each): each for each in (REAL, *arrays)}
