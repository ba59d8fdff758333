"""Terms that bind variables, and substitution.

A bound variable is named after the height of its binder, so terms that differ only in such names are one term.
A "sum" atom is of one monomial that cannot be split further.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, count, groupby, islice, permutations

from verify.kernel import arithmetic, formulas
from verify.kernel.arithmetic import ONE, ZERO, add, combine, factors, monomial_of, multiply, subtract, summands
from verify.kernel.formulas import FALSE, TRUE, at_least, implies, indicator, negate, within
from verify.kernel.signature import BINDERS, FUNCTIONS, OF_MATRICES
from verify.kernel.terms import Range, Rejected, Sort, Term, expect, fits, free_in, fresh, node, variable

MOST_INDICES = 10  # in one sum atom; past that, sums stay nested
MOST_NAMINGS = 48  # tried for the indices of one sum atom


def _close(op: str, sort: Sort, bound: Sequence[Term], inner: Sequence[Term], limits: Sequence[Term] = ()) -> Term:
    if len(set(bound)) != len(bound) or any(each.op != "variable" for each in bound):
        raise Rejected("a binder needs distinct variables")
    taken = free_in(inner).difference(bound) | free_in(limits)
    for height in count(max(term.height for term in inner)):
        names = tuple(variable(f"#{height}.{place}", each.sort) for place, each in enumerate(bound))
        if taken.isdisjoint(names):
            break
    renaming = dict(zip(bound, names, strict=True))
    return node(op, sort, tuple(substitute(term, renaming) for term in inner), bound=names, limits=tuple(limits))


def _close_over(op: str, sort: Sort, ranges: Sequence[Range], *inner: Term) -> Term:
    return _close(op, sort, [each.variable for each in ranges], inner, _limits(ranges))


def _limits(ranges: Sequence[Range]) -> list[Term]:
    return [end for each in ranges for end in each[1:]]


@lru_cache(maxsize=1 << 14)
def forall(bound: Term, statement: Term) -> Term:
    expect("bool", statement)
    if statement.switched and (guarded := guarded_range(bound, statement)):
        statement = implies(within(guarded[:1]), _inside(guarded[:1], guarded[1]))
    if bound.op == "variable" and bound not in statement.free:
        return statement  # no sort is empty
    return _close("forall", "bool", [bound], [statement])


def exists(bound: Term, premise: Term, statement: Term) -> Term:
    return negate(forall(bound, implies(premise, negate(statement))))


def for_each(ranges: Sequence[Range], statement: Term) -> Term:
    ranges, [statement] = apart(ranges, [statement], free_in(_limits(ranges)))
    for each in reversed(ranges):
        statement = forall(each.variable, implies(within([each]), statement))
    return statement


def function(parameters: Sequence[Term], body: Term) -> Term:
    if not isinstance(body.sort, str):
        raise Rejected("a function takes all its arguments at once")
    return (
        _close("function", (tuple(p.sort for p in parameters), body.sort), parameters, [body]) if parameters else body
    )


def apply(head: Term, arguments: Sequence[Term]) -> Term:
    if not arguments:
        return head
    if not isinstance(head.sort, tuple) or len(head.sort[0]) != len(arguments):
        raise Rejected("wrong number of arguments")
    for sort, argument in zip(head.sort[0], arguments, strict=True):
        expect(sort, argument)
    if head.op == "variable":
        return node("apply", head.sort[1], (head, *arguments))
    body = substitute(head.args[0], dict(zip(head.bound, arguments, strict=True)))
    if head.op == "function":
        return body
    at = [each._replace(variable=argument) for each, argument in zip(head.ranges, arguments, strict=True)]
    return multiply(indicator(within(at)), body)


def apart(ranges: Sequence[Range], inner: Sequence[Term], taken: frozenset[Term]) -> tuple[list[Range], list[Term]]:
    """The same ranges and the terms under them, with indices that are not in `taken`."""
    indices = [each.variable for each in ranges]
    if taken.isdisjoint(indices):
        return list(ranges), list(inner)
    renamed = fresh(["int"] * len(ranges), taken | free_in([*inner, *indices, *_limits(ranges)]))
    renaming = dict(zip(indices, renamed, strict=True))
    return [r._replace(variable=renaming[r.variable]) for r in ranges], [substitute(t, renaming) for t in inner]


def over(op: str, ranges: Sequence[Range], *inner: Term) -> Term:
    """A "sum" or an "array" over any ranges; a "prod", a "norm", or a "max" with its filter, over one."""
    return _over(op, tuple(ranges), inner)


@lru_cache(maxsize=1 << 15)
def _over(op: str, ranges: Sequence[Range], inner: tuple[Term, ...]) -> Term:
    indices = [each.variable for each in ranges]
    expect("int", *indices, *_limits(ranges))
    expect("real", inner[0])
    expect("bool", *inner[1:])
    if len(set(indices)) != len(indices) or any(index.op != "variable" for index in indices):
        raise Rejected("a binder needs distinct variables")
    if len(inner) != 1 + (op == "max") or (op not in ("sum", "array") and len(ranges) != 1):
        raise Rejected(f"wrong parts for {op}")
    ranges, (body, *filters) = apart(ranges, inner, free_in(_limits(ranges)))
    body = _inside(ranges, body)
    if op == "sum":
        return combine((_sum_of_monomial(tuple(ranges), monomial), number) for monomial, number in summands(body))
    if not ranges:
        return body
    if op == "array":
        return _close_over(op, (("int",) * len(ranges), str(body.sort)), ranges, body)
    if op == "norm":
        return _norm(ranges[0], body)
    if op not in ("prod", "max"):
        raise Rejected(f"{op} has no range")
    short = _short_range(ranges[0])
    if op == "prod" and short is not None:
        return multiply(*[substitute(body, {ranges[0].variable: member}) for member in short])
    return _close_over(op, body.sort, ranges, body, *filters)


def total(ranges: Sequence[Range], body: Term) -> Term:
    return over("sum", ranges, body)


def _short_range(each: Range) -> list[Term] | None:
    """The members of a range that plainly has one or none."""
    gap = arithmetic.value_of(subtract(each.high, each.low))
    return None if gap is None or gap > 0 else [each.low] if gap == 0 else []


def _inside(ranges: Sequence[Range], term: Term) -> Term:
    """The term without the indicators that say only that an index is in its range."""
    if not term.switched:
        return term
    return substitute(term, {indicator(end): ONE for end in formulas.conjuncts(within(ranges))} if ranges else {})


def _norm(each: Range, body: Term) -> Term:
    if body is ZERO:
        return ZERO
    size, shared, body = arithmetic.common_factors(body, keep=frozenset([each.variable]))
    atom = _close_over("norm", "real", [each], body)
    if atom.args[0].op == "add" and atom.args[0].numbers[0] < 0:  # renaming has changed which term comes first
        atom = _close_over("norm", "real", [each], arithmetic.scale(body, -1))
    if atom.square is None:
        atom.square = total([each], multiply(body, body))
    return multiply(arithmetic.absolute(arithmetic.scale(monomial_of(shared), size)), atom)


def solve_for(index: Term, difference: Term) -> Term | None:
    """The integer term, free of `index`, that `index` equals exactly where `difference` is 0."""
    sign = dict(summands(difference)).get(index, 0)
    solution = combine([(index, 1), (difference, -sign)])
    return solution if sign in (1, -1) and solution.sort == "int" and index not in solution.free else None


@lru_cache(maxsize=1 << 16)
def _sum_of_monomial(ranges: tuple[Range, ...], body: Term) -> Term:
    powers, indices = dict(factors(body)), {each.variable for each in ranges}
    for each in ranges:
        others = [other for other in ranges if other is not each]
        members = _short_range(each)
        if members is not None:
            return add(*[total(others, substitute(body, {each.variable: member})) for member in members])
        for atom in powers:
            is_delta = atom.op == "indicator" and atom.args[0].op == "eq"
            if is_delta and (member := solve_for(each.variable, atom.args[0].args[0])) is not None:
                in_range = indicator(within([each._replace(variable=member)]))
                return total(others, multiply(in_range, substitute(body, {each.variable: member})))
    for atom, exponent in powers.items():
        mergeable = atom.op == "sum" and len(ranges) + len(atom.bound) <= MOST_INDICES
        if mergeable and atom.free & indices and not free_in(atom.limits) & indices:
            taken = body.free | indices | free_in(_limits(ranges))
            more, [inner] = apart(atom.ranges, atom.args, taken)
            return total([*ranges, *more], multiply(inner, monomial_of(powers | {atom: exponent - 1})))
    groups = [{index} for index in indices]  # indices that share an atom must be summed together
    for atom in powers:
        linked = [group for group in groups if group & atom.free]
        if len(linked) > 1:
            groups = [group for group in groups if group not in linked] + [set().union(*linked)]
    parts = [monomial_of({atom: e for atom, e in powers.items() if not atom.free & indices})]
    for group in groups:
        own = monomial_of({atom: e for atom, e in powers.items() if atom.free & group})
        parts.append(_sum_atom(tuple(each for each in ranges if each.variable in group), own))
    return multiply(*parts)


@lru_cache(maxsize=1 << 16)
def _sum_atom(ranges: tuple[Range, ...], body: Term) -> Term:
    if body is ONE:
        [(_, low, high)] = ranges
        return multiply(indicator(at_least(high, low)), add(subtract(high, low), ONE))
    namings = [_close_over("sum", body.sort, naming, body) for naming in islice(_namings(ranges, body), MOST_NAMINGS)]
    atom = min(namings, key=lambda naming: naming.key)
    if atom.args[0].op == "add" and len(atom.args[0].args) == 1:  # renaming has brought a sign out of an atom
        inner = node("sum", body.sort, atom.args[0].args, bound=atom.bound, limits=atom.limits)
        return arithmetic.scale(inner, atom.args[0].numbers[0])
    return atom


def _namings(ranges: tuple[Range, ...], body: Term) -> Iterator[tuple[Range, ...]]:
    """Orders of the indices, permuting only those that play alike parts in the body."""

    def part_played(each: Range) -> tuple[int, ...]:
        marks = {other.variable: variable("#self" if other is each else "#other", "int") for other in ranges}
        return each.low.key, each.high.key, substitute(body, marks).key if len(ranges) > 1 else 0

    def orders(classes: list[list[Range]]) -> Iterator[tuple[Range, ...]]:
        for first in permutations(classes[0]):
            yield from (first + rest for rest in orders(classes[1:])) if classes[1:] else [first]

    part = {each: part_played(each) for each in ranges}.__getitem__
    return orders([list(alike) for _, alike in groupby(sorted(ranges, key=part), part)])


_OF_ARGUMENTS: dict[str, Callable[..., Term]] = {
    "apply": lambda head, *arguments: apply(head, arguments),
    "power": arithmetic.power,
    "reciprocal": arithmetic.reciprocal,
    "abs": arithmetic.absolute,
    "sqrt": arithmetic.square_root,
    "exp": arithmetic.exp,
    "log": arithmetic.log,
    "indicator": indicator,
    "same": formulas.equal,
    "not": negate,
    "and": formulas.both,
    "or": formulas.either,
    "implies": implies,
    **{op: partial(formulas.compare, op) for op in ("ge", "gt", "eq")},
    "tuple": lambda *parts: _tuple(parts),
    "slope": lambda *arguments: _atom("slope", "real", arguments),
    "continuous": lambda *arguments: _atom("continuous", "bool", arguments),
    "differentiable": lambda *arguments: _atom("differentiable", "bool", arguments),
}


def _atom(op: str, sort: Sort, args: tuple[Term, ...]) -> Term:
    """One of those that `calculus` gives a meaning: of a function, and a point or a shape."""
    head, point, *indices = args
    is_whole = head.op == "function" and len(head.bound) == 1 and fits(head.sort[1], "real")
    is_whole = is_whole and (point.op == "array" or fits(point.sort, "real")) and fits(point.sort, head.bound[0].sort)
    if not is_whole or len(indices) != (len(point.bound) if op == "slope" and point.op == "array" else 0):
        raise Rejected(f"wrong parts for {op}")
    expect("int", *indices)
    return node(op, sort, args)


def _of_matrix(op: str, matrix: Term, *integers: Term) -> Term:
    own = OF_MATRICES[op]
    is_matrix = matrix.op == "array" and len(matrix.bound) == 2
    if not is_matrix or (own.is_square and matrix.limits[:2] != matrix.limits[2:]) or len(integers) != own.integers:
        raise Rejected(f"wrong parts for {op}")
    expect("int", *integers)
    return node(op, own.gives, (matrix, *integers))


def built(op: str, args: Sequence[Term], numbers: Sequence[arithmetic.Rational] = ()) -> Term:
    """The normal form of a term that binds nothing."""
    if op == "add":
        return combine(zip(args, numbers, strict=True))
    if op == "times":
        powers = dict(zip(args, numbers, strict=True))
        if len(powers) == len(args) and all(map(_is_plain_power, args, numbers)):
            return monomial_of(powers)
        return multiply(*map(_raised_again, args, numbers))
    if op in OF_MATRICES:
        return _of_matrix(op, *args)
    return _OF_ARGUMENTS[op](*args) if op in _OF_ARGUMENTS else _declared(op, tuple(args))


def _declared(op: str, args: tuple[Term, ...]) -> Term:
    if op not in FUNCTIONS or len(args) != len(FUNCTIONS[op].takes):
        raise Rejected("no such operation")
    for sort, argument in zip(FUNCTIONS[op].takes, args, strict=True):
        expect(sort, argument)
    numbers = [arithmetic.value_of(argument) for argument in args]
    value = None if None in numbers else FUNCTIONS[op].exactly(*numbers)
    return node(op, FUNCTIONS[op].gives, args) if value is None else arithmetic.constant(value)


def functions() -> Collection[str]:
    """The functions of numbers that have been declared."""
    return FUNCTIONS.keys()


def of_matrices() -> Collection[str]:
    """The functions of a matrix that have been declared."""
    return OF_MATRICES.keys()


def built_binder(op: str, bound: Sequence[Term], inner: Sequence[Term], limits: Sequence[Term]) -> Term:
    if op in BINDERS and BINDERS[op].domain != "range":
        return _over_a_set(op, bound, inner, limits)
    if op in ("forall", "function") and len(inner) == 1 and not limits:
        return forall(bound[0], inner[0]) if op == "forall" else function(bound, inner[0])
    if len(limits) != 2 * len(bound):
        raise Rejected(f"wrong parts for {op}")
    return over(op, list(map(Range, bound, limits[::2], limits[1::2])), *inner)


def _over_a_set(op: str, bound: Sequence[Term], inner: Sequence[Term], limits: Sequence[Term]) -> Term:
    own = BINDERS[op]
    if not bound or limits or len(inner) != len(own.takes) or (own.family != "extreme" and len(bound) != 1):
        raise Rejected(f"wrong parts for {op}")
    if any(each.op != "variable" for each in bound) or (own.is_a_mean and bound[0].sort != "real"):
        raise Rejected(f"wrong variable for {op}")
    for sort, part in zip(own.takes, inner, strict=True):
        if sort or part.op != "array":
            expect(sort or "real", part)
    if own.family == "total":
        parts = [(_total_of_monomial(op, bound[0], each, *inner[1:]), number) for each, number in summands(inner[0])]
        return combine(parts)
    if op == "surely":
        return _surely(bound[0], inner[0])
    if own.is_a_mean and op.endswith("_converges") and bound[0] not in inner[0].free:
        return TRUE
    return _close(op, "bool" if own.family == "statement" else "real", bound, inner)


@lru_cache(maxsize=1 << 14)
def _total_of_monomial(op: str, bound: Term, body: Term, *where: Term) -> Term:
    """Constant factors and finite sums go outside."""
    powers = dict(factors(body))
    for atom, exponent in powers.items():
        if atom.op == "sum" and bound in atom.free and bound not in free_in(atom.limits):
            ranges, [inner] = apart(atom.ranges, atom.args, free_in([body, bound, *where]))
            inner = multiply(inner, monomial_of(powers | {atom: exponent - 1}))
            return total(ranges, _over_a_set(op, [bound], [inner, *where], ()))
    fixed, moving = [monomial_of({a: e for a, e in powers.items() if (bound in a.free) is m}) for m in (False, True)]
    if moving is ONE and BINDERS[op].is_a_mean:
        return fixed
    atom = _close(op, "real", [bound], [moving, *where])
    if atom.args[0].op == "add" and len(atom.args[0].args) == 1:  # renaming has brought a sign out of an atom
        inner = node(op, "real", (*atom.args[0].args, *atom.args[1:]), bound=atom.bound)
        atom = arithmetic.scale(inner, atom.args[0].numbers[0])
    return multiply(fixed, atom)


@lru_cache(maxsize=1 << 14)
def _surely(outcome: Term, statement: Term) -> Term:
    """Goes inside an `and`, a `forall` over the integers, which are countable, and a condition that is not random."""
    if outcome not in statement.free:
        return statement
    if len(parts := formulas.conjuncts(statement)) > 1:
        return formulas.both(*[_surely(outcome, part) for part in parts])
    if statement.op == "forall" and statement.bound[0].sort == "int":
        [index] = fresh(["int"], statement.free)
        return forall(index, _surely(outcome, instance(statement, index)))
    if statement.op == "implies" and outcome not in statement.args[0].free:
        return implies(statement.args[0], _surely(outcome, statement.args[1]))
    return _close("surely", "bool", [outcome], [statement])


def _tuple(parts: tuple[Term, ...]) -> Term:
    """Numbers and arrays, taken together. No variable has this sort, and no two tuples are compared."""
    expect("real", *[part for part in parts if part.op != "array"])
    return node("tuple", "tuple", parts)


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operation on other arguments."""
    return built(term.op, args, term.numbers)


def _is_plain_power(base: Term, exponent: arithmetic.Rational) -> bool:
    return type(exponent) is int and exponent > 0 and base.op not in ("add", "times") and base.sort in ("real", "int")


def _raised_again(base: Term, exponent: arithmetic.Rational) -> Term:
    # A fractional exponent was on an "exp", so whatever stands for it now is positive.
    if exponent.denominator == 1:
        return arithmetic.raised(base, exponent)
    return arithmetic.exp(arithmetic.scale(arithmetic.log(base), exponent))


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replaces variables, or any other subterms, all at once and without capture."""
    changes = []
    for old, new in replacements.items():
        if old is not new and old.free <= term.free:
            if not fits(new.sort, old.sort):
                raise Rejected("a replacement has the wrong sort")
            changes.append((old, new))
    return _substitute(term, tuple(changes)) if changes else term


@lru_cache(maxsize=1 << 17)
def _substitute(term: Term, changes: tuple[tuple[Term, Term], ...]) -> Term:
    done = dict(changes)
    mentioned = free_in(chain(*changes))
    watched = free_in(done) if all(old.free for old in done) else None

    def visit(term: Term) -> Term:
        if term not in done:
            untouched = not term.args or (watched is not None and watched.isdisjoint(term.free))
            done[term] = term if untouched else under_binder(term) if term.bound else plain(term)
        return done[term]

    def plain(term: Term) -> Term:
        args = tuple(map(visit, term.args))
        return term if args == term.args else built(term.op, args, term.numbers)

    def under_binder(term: Term) -> Term:
        bound, inner = term.bound, term.args
        if not mentioned.isdisjoint(bound):
            bound = fresh([each.sort for each in bound], mentioned | free_in(inner + term.limits))
            inner = tuple(substitute(each, dict(zip(term.bound, bound, strict=True))) for each in inner)
        inner, limits = tuple(map(visit, inner)), tuple(map(visit, term.limits))
        if (bound, inner, limits) == (term.bound, term.args, term.limits):
            return term
        return built_binder(term.op, bound, inner, limits)

    return visit(term)


@lru_cache(maxsize=1 << 16)
def instance(quantified: Term, value: Term) -> Term:
    if quantified.op != "forall":
        raise Rejected("not a forall")
    expect(quantified.bound[0].sort, value)
    return substitute(quantified.args[0], {quantified.bound[0]: value})


@lru_cache(maxsize=1 << 14)
def guarded_range(index: Term, body: Term) -> tuple[Range, Term] | None:
    """The range and the rest, if the body says that the index being in a range implies the rest."""
    if body.op == "not":
        guard, rest = body.args[0], FALSE
    else:
        guard, rest = body.args if body.op == "implies" else (TRUE, body)
    ends = {}
    for bound in guard.args if index.sort == "int" and guard.op == "and" else ():
        if bound.op == "ge" and (end := solve_for(index, bound.args[0])) is not None:
            ends[dict(summands(bound.args[0]))[index]] = end
    if len(ends) == 2 and set(formulas.conjuncts(within([found := Range(index, ends[1], ends[-1])]))) == set(
        guard.args
    ):
        return found, rest
    return None
