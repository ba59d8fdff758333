"""What each operator of the typed tree means. One that it does not know leaves its step undecided."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce

import sympy

from verify.language.tree.built_ins import built_ins
from verify.language.tree.expressions import Expr, Function, Indexed, Matrix, Number, Op, Row, SetOf, Symbol
from verify.opinion import matrices
from verify.opinion.algebra import ABS, RECIPROCAL, ROOT, Poly
from verify.opinion.derivatives import gradient
from verify.opinion.formulas import FALSE, TRUE, Formula, Joined, Opaque, Split, negation
from verify.opinion.limits import Undecided, Undefined
from verify.opinion.signs import ANY, NEGATIVE, NONZERO, NOT_NEGATIVE, NOT_POSITIVE, POSITIVE, ZERO, Signs
from verify.opinion.translation import Meaning, Translation
from verify.opinion.values import Array, Closure, Names, Value, entries, entrywise


def _strict(function: Callable[..., Value]) -> Meaning:
    """An operator that needs only the values of its arguments."""
    return lambda at, term, names: function(at, *(at.value(argument, names) for argument in term.args))


def _function(head: Hashable, domain: Signs = ANY) -> Meaning:
    """A function of one number. `head` may be any sympy function that is smooth on its domain, such as `sympy.sin`."""
    return _strict(lambda at, value: entrywise(lambda x: at.functions.apply(head, at.needing(x, domain)), value))


def _comparison(allowed: Signs) -> Meaning:
    return _strict(lambda at, left, right: at.compare(left - right, allowed))


def _call(at: Translation, term: Expr, names: Names) -> Value:
    if term.definition is None:
        raise Undecided("a call names no definition")
    inside = at.names
    for binder, argument in zip(term.definition.binders, term.args, strict=True):
        inside = inside.bind(binder.symbol, at.value(argument, names))
    if at.point and not all(at.knowledge.truth(at.premise(binder, inside)) for binder in term.definition.binders):
        raise Undefined("an argument is not allowed")
    return at.value(term.definition.body, inside)


def _add(at: Translation, *values: Value) -> Value:
    return entrywise(lambda *parts: at.algebra.total(parts), *values)


def _subtract(left: Value, right: Value) -> Value:
    return entrywise(lambda a, b: a - b, left, right)


def _multiply(at: Translation, left: Value, right: Value) -> Value:
    number, other = (left, right) if isinstance(left, Poly) else (right, left)
    if not isinstance(number, Poly):
        raise Undecided("it does not know this kind of product")
    return entrywise(lambda entry: at.algebra.times(number, entry), other)


def _divide(at: Translation, value: Value, divisor: Poly) -> Value:
    return _multiply(at, at.functions.apply(RECIPROCAL, at.needing(divisor, NONZERO)), value)


def _softmax(at: Translation, scores: Array) -> Value:
    weights = entrywise(lambda score: at.functions.apply(sympy.exp, score), scores)
    return _divide(at, weights, at.algebra.total(entries(weights))) if scores.items else scores


def _power(at: Translation, term: Expr, names: Names) -> Value:
    algebra, functions, (below, above) = at.algebra, at.functions, term.args
    if below.is_("norm", "dist") and above.number == 2:  # no root is made only to be squared away
        return _squared_length(at, *(at.value(argument, names) for argument in below.args))
    base = at.value(below, names)
    if isinstance(below.type, Matrix):
        if (times := at.integer(above, names)) < 0:
            raise Undecided("it does not know negative powers of a matrix")
        result = matrices.identity(algebra, len(base.items))
        for _ in range(times):
            result = matrices.product(algebra, result, base, (below.type, below.type))
        return result
    if above.type == Number(integer=True):
        times = at.integer(above, names)
        return functions.power(at.needing(base, ANY if times >= 0 else NONZERO), times)
    exponent = at.value(above, names)
    if exponent.is_ground and exponent and exponent.LC.denominator <= 2:
        at.needing(base, NOT_NEGATIVE if exponent.LC > 0 else POSITIVE)
        return functions.power(base if exponent.LC.denominator == 1 else functions.root(base), exponent.LC.numerator)
    signs = at.signs.of(at.present(base))
    if signs == POSITIVE:
        return functions.exp(algebra.times(exponent, functions.log_of_size(base)))
    if signs == ZERO and not at.moving:
        at.needing(exponent, POSITIVE)
        return algebra.zero
    raise Split(at.present(base)) if len(signs) > 1 else Undefined("a power is not defined")


def _extreme(side: int) -> Callable[..., Poly]:
    """The larger of two numbers is their mean and half their distance."""

    def of_two(at: Translation, left: Poly, right: Poly) -> Poly:
        return (left + right + at.functions.absolute(left - right) * side).quo_ground(2)

    return of_two


def _sign(at: Translation, number: Poly) -> Poly:
    signs = at.signs.of(at.present(number))
    if len(signs) > 1:
        raise Split(at.present(number))
    if at.moving:
        at.away_from_zero(at.present(number))
    return at.algebra.constant(min(signs))


def _squared_length(at: Translation, value: Value, origin: Value = None) -> Poly:
    value = value if origin is None else _subtract(value, origin)
    return matrices.dot(at.algebra, value, value)


def _length(at: Translation, *values: Value) -> Poly:
    square = _squared_length(at, *values)
    return at.functions.root(square)


def _index(at: Translation, term: Expr, names: Names) -> Value:
    value = at.value(term.args[0], names)
    for index in term.args[1:]:
        value = value.at(at.integer(index, names))
    return value


def _eye(at: Translation, term: Expr, names: Names) -> Value:
    return matrices.identity(at.algebra, len(at.zero(term.type, names).items))


def _product(at: Translation, term: Expr, names: Names) -> Value:
    left, right = term.args
    return matrices.product(at.algebra, at.value(left, names), at.value(right, names), (left.type, right.type))


def _transpose(at: Translation, term: Expr, names: Names) -> Value:
    value = at.value(term.args[0], names)
    return matrices.transposed(value) if isinstance(term.args[0].type, Matrix) else value


def _inverse(at: Translation, matrix: Array) -> Array:
    at.needing(matrices.determinant(at.algebra, matrix), NONZERO)
    return matrices.inverse(at.functions, matrix)


def _diagonal(at: Translation, term: Expr, names: Names) -> Array:
    value = at.value(term.args[0], names)
    if isinstance(term.type, Matrix):
        return matrices.diagonal(at.algebra, value)
    return Array(tuple(row.items[i] for i, row in enumerate(value.items)))


def _line(at: Translation, term: Expr, names: Names) -> Value:
    matrix = at.value(term.args[0], names)
    return (matrix if term.is_("row") else matrices.transposed(matrix)).at(at.integer(term.args[1], names))


def _blocks(at: Translation, term: Expr, names: Names) -> Array:
    strips = ([matrices.as_rows(at.value(part, names), part.type) for part in row.args] for row in term.args[0].args)
    return Array(tuple(row for strip in strips for row in matrices.side_by_side(strip)))


def _symmetric(at: Translation, matrix: Array) -> Formula:
    return _equal(at, matrix, matrices.transposed(matrix))


def _definite(allowed: Signs) -> Meaning:
    """By Sylvester's criterion."""

    def meaning(at: Translation, matrix: Array) -> Formula:
        minors = matrices.principal_minors(at.algebra, matrix)
        return Joined(True, (_symmetric(at, matrix), *(at.compare(minor, allowed) for minor in minors)))

    return _strict(meaning)


def _places(at: Translation, term: Expr, names: Names) -> Iterator[Names]:
    """The names for each member of the range that passes the filter."""
    members = at.members(term.binder, names) if term.binder else None
    if members is None or not term.binder:
        raise Undecided("it knows sums, products and extremes only over a finite range")
    for member in members:
        inside = names.bind(term.binder.symbol, member)
        if all(at.decide(condition, inside) for condition in term.args[1:]):
            yield inside


def _terms(at: Translation, term: Expr, names: Names) -> Iterator[Value]:
    body = term.args[0]
    for inside in _places(at, term, names):
        if body.continued and body.op is term.op and term.op is not Op.BUILD:
            yield from _terms(at, body, inside)
        else:
            yield at.value(body, inside)


def _sum(at: Translation, term: Expr, names: Names) -> Value:
    terms = list(_terms(at, term, names))
    return _add(at, *terms) if terms else at.zero(term.type, names)


def _extreme_over(side: int) -> Meaning:
    def meaning(at: Translation, term: Expr, names: Names) -> Poly:
        if not (terms := list(_terms(at, term, names))):
            raise Undefined("an extreme is taken of nothing")
        return reduce(lambda left, right: _extreme(side)(at, left, right), terms)

    return meaning


def _build(at: Translation, term: Expr, names: Names) -> Array:
    if not isinstance(term.type, Indexed | Matrix | Row):
        raise Undecided("it does not know this kind of list")
    low = at.integer(term.type.low, names) if isinstance(term.type, Indexed) else 1
    return Array(tuple(_terms(at, term, names)), low)


def _apply(at: Translation, term: Expr, names: Names) -> Value:
    function, *arguments = term.args
    taken = function.type.argument if isinstance(function.type, Function) else None
    if len(arguments) != 1 or type(taken) is not type(arguments[0].type):
        raise Undecided("it does not know this way to apply a function")
    return at.applied(at.value(function, names), at.value(arguments[0], names), term.type, names)


def _regular(at: Translation, term: Expr, names: Names) -> Formula:
    function = at.value(term.args[0], names)
    return TRUE if at.point and isinstance(function, Symbol) else Opaque((term.kind, function))


def _equal(at: Translation, left: Value, right: Value) -> Formula:
    if not isinstance(left, Poly | Array):
        return Opaque((Op.EQUAL, left, right))
    differences = entries(_subtract(left, right))
    parts = tuple(at.compare(difference, ZERO) for difference in differences)
    return parts[0] if len(parts) == 1 else Joined(True, parts)


def _unequal(at: Translation, left: Value, right: Value) -> Formula:
    if isinstance(left, Array):  # in the form in which a norm, or a divisor, will ask for it
        return at.compare(_squared_length(at, left, right), NONZERO)
    return negation(_equal(at, left, right))


def _member(at: Translation, value: Value, collection: Closure | Symbol) -> Formula:
    if isinstance(collection, Symbol):
        return Opaque((Op.MEMBER, value, collection))
    term, names = collection.term, collection.names
    if term.op is Op.SUCH_THAT and term.binder:
        inside = names.bind(term.binder.symbol, value)
        return at.joined(True, (each() for each in _guarded(at, term, inside)))
    bounds = [at.value(argument, names) for argument in term.args]
    if term.op is Op.LISTED:
        return Joined(False, tuple(_equal(at, value, member) for member in bounds))
    limits = [
        at.compare(value - bound, side) for bound, side in zip(bounds, (NOT_NEGATIVE, NOT_POSITIVE), strict=False)
    ]
    element = term.type.element if isinstance(term.type, SetOf) else None
    while isinstance(element, Indexed):
        element = element.element
    whole = [_is_integer(at, entry) for entry in entries(value)] if element == Number(integer=True) else []
    return Joined(True, (*whole, *limits))


def _guarded(at: Translation, term: Expr, inside: Names) -> Iterator[Callable[[], Formula]]:
    if binder := term.binder:
        yield lambda: at.premise(binder, inside)
    yield lambda: at.statement(term.args[0], inside)


def _is_integer(at: Translation, poly: Poly) -> Formula:
    heads = (at.algebra.atoms[number].head for number in at.algebra.generators(poly))
    if all(each.denominator == 1 for each in poly.values()) and all(getattr(each, "integer", False) for each in heads):
        return TRUE
    return FALSE if poly.is_ground else Opaque(("integer", poly))


def _connective(every: bool) -> Meaning:
    return lambda at, term, names: at.joined(every, (at.statement(part, names) for part in term.args))


def _implies(at: Translation, term: Expr, names: Names) -> Formula:
    sides = zip(term.args, (negation, lambda formula: formula), strict=True)
    return at.joined(False, (turn(at.statement(side, names)) for side, turn in sides))


def _iff(at: Translation, term: Expr, names: Names) -> Formula:
    left, right = (at.statement(side, names) for side in term.args)
    return Joined(True, (Joined(False, (negation(left), right)), Joined(False, (negation(right), left))))


def _quantifier(every: bool) -> Meaning:
    def meaning(at: Translation, term: Expr, names: Names) -> Formula:
        members = at.members(term.binder, names) if term.binder else None
        if members is None or not term.binder:
            return at.opaque(term, names)
        symbol = term.binder.symbol
        return at.joined(every, (at.statement(term.args[0], names.bind(symbol, member)) for member in members))

    return meaning


def _closure(at: Translation, term: Expr, names: Names) -> Closure:
    return Closure(term, names)


# A theory says which of sympy's functions an operator is. Those that are taken apart here have entries of their own.
_OWN: dict[Op | str, Meaning] = {
    Op.NUMBER: lambda at, term, names: at.algebra.constant(term.number),
    Op.ZERO: lambda at, term, names: at.zero(term.type, names),
    Op.SYMBOL: lambda at, term, names: at.named(term.symbol, names),  # type: ignore[arg-type]
    Op.CALL: _call,
    Op.ADD: _strict(_add),
    Op.NEGATE: _strict(lambda at, value: entrywise(lambda entry: -entry, value)),
    Op.MULTIPLY: _strict(_multiply),
    Op.DIVIDE: _strict(_divide),
    Op.POWER: _power,
    "abs": _function(ABS),
    "sqrt": _function(ROOT, NOT_NEGATIVE),
    "log": _function(sympy.log, POSITIVE),
    "softmax": _strict(_softmax),
    "indicator": lambda at, term, names: at.algebra.one if at.decide(term.args[0], names) else at.algebra.zero,
    "sign": _strict(_sign),
    "min": _strict(_extreme(-1)),
    "max": _strict(_extreme(1)),
    Op.IF: lambda at, term, names: at.value(term.args[1 if at.decide(term.args[0], names) else 2], names),
    "dot": _strict(lambda at, left, right: matrices.dot(at.algebra, left, right)),
    "norm": _strict(lambda at, value: _length(at, value)),
    "dist": _strict(_length),
    Op.INDEX: _index,
    Op.LIST: _strict(lambda at, *items: Array(items)),
    "ones": lambda at, term, names: at.filled(term.type, names, lambda _: at.algebra.one),
    "eye": _eye,
    Op.PRODUCT: _product,
    Op.TRANSPOSE: _transpose,
    "trace": _strict(lambda at, matrix: at.algebra.total(row.items[i] for i, row in enumerate(matrix.items))),
    "inv": _strict(_inverse),
    "invertible": _strict(lambda at, matrix: at.compare(matrices.determinant(at.algebra, matrix), NONZERO)),
    "det": _strict(lambda at, matrix: matrices.determinant(at.algebra, matrix)),
    "matrix_power": _power,
    "diag": _diagonal,
    "row": _line,
    "col": _line,
    "hadamard": _strict(lambda at, left, right: entrywise(at.algebra.times, left, right)),
    "concat": _strict(lambda at, *parts: Array(tuple(entry for part in parts for entry in entries(part)))),
    "block": _blocks,
    "symmetric": _strict(_symmetric),
    "psd": _definite(NOT_NEGATIVE),
    "pd": _definite(POSITIVE),
    "sum": _sum,
    "prod": lambda at, term, names: at.algebra.product(_terms(at, term, names)),
    "min_over": _extreme_over(-1),
    "max_over": _extreme_over(1),
    Op.BUILD: _build,
    Op.FUN: _closure,
    Op.APPLY: _apply,
    "continuous": _regular,
    "differentiable": _regular,
    Op.GRAD: gradient,
    Op.RANGE: _closure,
    Op.AT_LEAST: _closure,
    Op.EVERYTHING: _closure,
    Op.LISTED: _closure,
    Op.SUCH_THAT: _closure,
    Op.MEMBER: _strict(_member),
    Op.SUBSET: lambda at, term, names: at.opaque(term, names),
    Op.EQUAL: _strict(_equal),
    Op.UNEQUAL: _strict(_unequal),
    Op.LESS: _comparison(NEGATIVE),
    Op.AT_MOST: _comparison(NOT_POSITIVE),
    Op.GREATER: _comparison(POSITIVE),
    Op.NOT_LESS: _comparison(NOT_NEGATIVE),
    Op.TRUE: lambda at, term, names: TRUE,
    Op.FALSE: lambda at, term, names: FALSE,
    Op.NOT: lambda at, term, names: negation(at.statement(term.args[0], names)),
    Op.AND: _connective(True),
    Op.OR: _connective(False),
    Op.IMPLIES: _implies,
    Op.IFF: _iff,
    Op.FORALL: _quantifier(True),
    Op.EXISTS: _quantifier(False),
}


OPERATORS = {name: _function(getattr(sympy, each.sympy)) for name, each in built_ins().items() if each.sympy} | _OWN
