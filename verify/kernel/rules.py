"""The rules of arithmetic, of ranges and of analysis. Most take terms and give a statement that always holds."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import factorial

from verify.kernel import calculus
from verify.kernel.arithmetic import (
    ONE,
    absolute,
    add,
    combine,
    constant,
    exp,
    log,
    multiply,
    power,
    raised,
    reciprocal,
    scale,
    square_root,
    subtract,
    value_of,
)
from verify.kernel.binders import apart, apply, exists, for_each, forall, over, substitute, total
from verify.kernel.formulas import (
    TRUE,
    at_least,
    both,
    choose,
    compare,
    either,
    equal,
    greater,
    implies,
    indicator,
    negate,
    within,
)
from verify.kernel.signature import LAWS
from verify.kernel.terms import Range, Rational, Rejected, Term, TooLarge, expect, free_in, fresh
from verify.kernel.theorem import Theorem, _derive, _for_all_indices

MOST_UNROLLED = 5_000
MOST_DEGREE = 500


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def law(name: str) -> Theorem:
    """One that a theory has declared."""
    _require(name in LAWS, "no such law")
    return _derive(("law", name), LAWS[name]())


# Arithmetic


def square(term: Term) -> Theorem:
    return _derive(("square", term), at_least(multiply(term, term)))


def times_zero(equation: Theorem, factor: Term) -> Theorem:
    _require(equation.conclusion.op == "eq", "not an equation")
    return _derive(("times_zero", equation, factor), equal(multiply(equation.conclusion.args[0], factor)), [equation])


def weighted_sum(parts: Sequence[tuple[Theorem, Rational]]) -> Theorem:
    """Adds multiples of comparisons. Only an equation may have a weight that is not positive."""
    parts = tuple(parts)  # read more than once
    signs = {premise.conclusion.op for premise, _ in parts}
    _require(signs <= {"eq", "ge", "gt"}, "not comparisons")
    _require(all(weight > 0 or premise.conclusion.op == "eq" for premise, weight in parts), "a weight is not positive")
    number = combine((premise.conclusion.args[0], weight) for premise, weight in parts)
    sign = "gt" if "gt" in signs else "ge" if "ge" in signs else "eq"
    return _derive(("weighted_sum", parts), compare(sign, number), [premise for premise, _ in parts])


def trichotomy(term: Term) -> Theorem:
    return _derive(("trichotomy", term), either(equal(term), greater(term), greater(scale(term, -1))))


def indicator_law(statement: Term) -> Theorem:
    switch = indicator(statement)
    return _derive(("indicator_law", statement), choose(statement, equal(switch, ONE), equal(switch)))


def reciprocal_law(term: Term) -> Theorem:
    inverse = reciprocal(term)
    return _derive(("reciprocal_law", term), choose(equal(term), equal(inverse), equal(multiply(term, inverse), ONE)))


def abs_law(term: Term) -> Theorem:
    size = absolute(term)
    return _derive(("abs_law", term), choose(at_least(term), equal(size, term), equal(size, scale(term, -1))))


def root_law(term: Term) -> Theorem:
    root = square_root(term)
    return _derive(("root_law", term), both(at_least(root), implies(at_least(term), equal(multiply(root, root), term))))


def norm_law(atom: Term) -> Theorem:
    _require(atom.op == "norm", "not a norm")
    return _derive(("norm_law", atom), at_least(atom))


def power_sum(base: Term, first: Term, second: Term) -> Theorem:
    allowed = either(negate(equal(base)), both(at_least(first), at_least(second)))
    law = equal(power(base, add(first, second)), multiply(power(base, first), power(base, second)))
    return _derive(("power_sum", base, first, second), implies(allowed, law))


def power_law(base: Term, exponent: Term) -> Theorem:
    """An integer power through `exp`, its size, and its value at a base or an exponent of 0."""
    result = power(base, exponent)
    through_exp = exp(multiply(exponent, log(absolute(base))))
    laws = [
        implies(greater(base), equal(result, exp(multiply(exponent, log(base))))),
        implies(negate(equal(base)), equal(absolute(result), through_exp)),
        choose(equal(exponent), equal(result, ONE), implies(equal(base), equal(result))),
    ]
    return _derive(("power_law", base, exponent), both(*laws))


def exp_sign(term: Term) -> Theorem:
    return _derive(("exp_sign", term), greater(exp(term)))


def exp_series(term: Term, degree: int) -> Theorem:
    """`exp` lies above its Taylor polynomials: everywhere for an odd degree, else from 0 on."""
    _require(degree >= 0, "a degree is not negative")
    if degree > MOST_DEGREE:
        raise TooLarge("the series is too long to write out")
    series = combine((raised(term, k), Fraction(1, factorial(k))) for k in range(degree + 1))
    return _derive(
        ("exp_series", term, degree), implies(TRUE if degree % 2 else at_least(term), at_least(exp(term), series))
    )


# Ranges


def sum_sign(ranges: Sequence[Range], body: Term, premise: Theorem) -> Theorem:
    """Where no term is negative, the sum is at least 0 and at least each term."""
    _require(premise.conclusion in (at_least(body), greater(body)), "the terms are not proved nonnegative")
    whole = total(ranges, body)
    return _for_all_indices(
        ("sum_sign", ranges, body, premise),
        both(at_least(whole), for_each(ranges, at_least(whole, body))),
        ranges,
        premise,
    )


def _fold(op: str, parts: Sequence[Term]) -> Term:
    _require(op in ("sum", "prod"), "not a sum or a product")
    return add(*parts) if op == "sum" else multiply(*parts)


def range_empty(op: str, each: Range, body: Term) -> Theorem:
    return _derive(
        ("range_empty", op, each, body),
        implies(greater(each.low, each.high), equal(over(op, [each], body), _fold(op, []))),
    )


def range_split(op: str, each: Range, body: Term, last: Term) -> Theorem:
    """Splits after `last`. Either part may be empty."""
    parts = [over(op, [part], body) for part in (each._replace(high=last), each._replace(low=add(last, ONE)))]
    fits = both(at_least(add(last, ONE), each.low), at_least(each.high, last))
    return _derive(
        ("range_split", op, each, body, last), implies(fits, equal(over(op, [each], body), _fold(op, parts)))
    )


def range_shift(op: str, each: Range, body: Term, offset: Term, backwards: bool = False) -> Theorem:
    """Puts `offset + i`, or `offset - i`, for the index i."""
    _require(op in ("sum", "prod") and each.variable not in offset.free, "not a sum or product, or the offset moves")
    sign = -1 if backwards else 1
    low, high = [scale(subtract(end, offset), sign) for end in (each.low, each.high)[::sign]]
    moved = substitute(body, {each.variable: add(offset, scale(each.variable, sign))})
    return _derive(
        ("range_shift", op, each, body, offset, backwards),
        equal(over(op, [each], body), over(op, [Range(each.variable, low, high)], moved)),
    )


def range_widen(each: Range, body: Term, low: Term, high: Term) -> Theorem:
    """A sum is a filtered sum over any range that holds its own."""
    _require(each.variable not in free_in(each[1:]), "an end of the range speaks of the index")
    wide = total([Range(each.variable, low, high)], multiply(indicator(within([each])), body))
    fits = either(greater(each.low, each.high), both(at_least(each.low, low), at_least(high, each.high)))
    return _derive(("range_widen", each, body, low, high), implies(fits, equal(total([each], body), wide)))


def members(each: Range) -> list[Term]:
    gap = value_of(subtract(each.high, each.low))
    if gap is None:
        raise Rejected("the range has no fixed length")
    if gap >= MOST_UNROLLED:
        raise TooLarge("the range is too long to write out")
    return [add(each.low, constant(step)) for step in range(int(gap) + 1)]


def range_unroll(op: str, each: Range, body: Term) -> Theorem:
    """Writes out a "sum", "prod" or "forall" over a range of fixed length."""
    expect("int", *each)
    parts = [substitute(body, {each.variable: member}) for member in members(each)]
    if op == "forall":
        return _derive(("range_unroll", op, each, body), equal(for_each([each], body), both(*parts)))
    return _derive(("range_unroll", op, each, body), equal(over(op, [each], body), _fold(op, parts)))


def product_law(each: Range, body: Term) -> Theorem:
    """A product of positive terms is the `exp` of the sum of their logs, and it is 0 exactly if a term is."""
    whole = over("prod", [each], body)
    positive = implies(for_each([each], greater(body)), equal(whole, exp(total([each], log(body)))))
    return _derive(
        ("product_law", each, body), both(positive, equal(for_each([each], negate(equal(body))), negate(equal(whole))))
    )


def max_law(atom: Term) -> Theorem:
    """A maximum is at least each member, and is one of them if there is any."""
    _require(atom.op == "max", "not a maximum")
    ranges, [body, passes] = apart(atom.ranges, atom.args, atom.free)
    none, unmet = [for_each(ranges, negate(both(passes, also))) for also in (TRUE, equal(atom, body))]
    return _derive(
        ("max_law", atom), both(for_each(ranges, implies(passes, at_least(atom, body))), implies(unmet, none))
    )


def inverse_law(matrix: Term) -> Theorem:
    """The inverse cancels on both sides, and exists exactly if only 0 is sent to 0."""
    _require(matrix.op == "array" and len(matrix.bound) == 2, "not a matrix")
    _require(matrix.limits[:2] == matrix.limits[2:], "not a square matrix")
    i, j, k, vector = fresh(["int", "int", "int", (("int",), "real")], matrix.free)
    rows, columns, inner = [Range(index, *matrix.limits[:2]) for index in (i, j, k)]

    def entry(row: Term, column: Term) -> Term:
        return substitute(matrix.args[0], dict(zip(matrix.bound, (row, column), strict=True)))

    left = total([inner], multiply(calculus.inverse_entry(matrix, i, k), entry(k, j)))
    right = total([inner], multiply(entry(i, k), calculus.inverse_entry(matrix, k, j)))
    cancels = [for_each([rows, columns], equal(side, indicator(equal(i, j)))) for side in (left, right)]
    vanishes = for_each([rows], equal(total([inner], multiply(entry(i, k), apply(vector, [k])))))
    injective = forall(vector, implies(vanishes, for_each([rows], equal(apply(vector, [i])))))
    invertible = calculus.invertible(matrix)
    return _derive(("inverse_law", matrix), both(implies(invertible, both(*cancels)), equal(invertible, injective)))


# Analysis


def _body_at_fresh_point(scalar_function: Term, taken: frozenset[Term]) -> tuple[Term, Term]:
    _require(scalar_function.op == "function" and len(scalar_function.bound) == 1, "not a function of one argument")
    [point] = fresh([scalar_function.bound[0].sort], taken)
    return point, apply(scalar_function, [point])


def regularity(statement: Term) -> Theorem:
    """A function is continuous or differentiable if, at every point, its parts are."""
    _require(statement.op in ("continuous", "differentiable"), "not a statement of regularity")
    point, body = _body_at_fresh_point(statement.args[0], statement.free)
    is_smooth = statement.op == "differentiable"
    enough = calculus.smooth_at(body, point) if is_smooth else calculus.regular_at("continuous", body, [point])
    return _derive(("regularity", statement), implies(forall(point, enough), statement))


def slope_law(atom: Term) -> Theorem:
    """The derivative of a function that is given by a term, where the term's parts are differentiable."""
    _require(atom.op == "slope", "not a derivative")
    scalar_function, at, *entry = atom.args
    point, body = _body_at_fresh_point(scalar_function, atom.free)
    inside = within(
        each._replace(variable=index) for each, index in zip(at.ranges if entry else (), entry, strict=True)
    )
    law = implies(both(inside, calculus.smooth_at(body, point)), equal(atom, calculus.derivative(body, point, entry)))
    return _derive(("slope_law", atom), substitute(law, {point: at}))


def mean_value(curve: Term, low: Term, high: Term) -> Theorem:
    """Somewhere strictly between the ends, a function of one number has the slope of its chord."""
    point, body = _body_at_fresh_point(curve, free_in([curve, low, high]))
    _require(point.sort == "real", "not a function of a real number")
    closed, strictly = (both(above(point, low), above(high, point)) for above in (at_least, greater))
    continuous = forall(point, implies(closed, calculus.regular_at("continuous", body, [point])))
    smooth = forall(point, implies(strictly, calculus.smooth_at(body, point)))
    rise = subtract(apply(curve, [high]), apply(curve, [low]))
    somewhere = exists(point, strictly, equal(rise, multiply(calculus.derivative(body, point), subtract(high, low))))
    return _derive(("mean_value", curve, low, high), implies(both(greater(high, low), continuous, smooth), somewhere))


def extreme_value(unknowns: Sequence[tuple[Term, Term]], constraint: Term, objective: Term) -> Theorem:
    """A continuous objective has a least value on a closed, bounded set that is not empty.

    Each unknown is a variable with its shape, and stands for its restriction to that shape.
    """
    moving = [each for each, _ in unknowns]
    shapes = free_in(like for _, like in unknowns)
    _require(
        all(each.op == "variable" for each in moving) and len(set(moving)) == len(moving), "not distinct variables"
    )
    _require(shapes.isdisjoint(moving), "a shape speaks of an unknown")
    tame = both(calculus.closed(constraint, moving), calculus.regular_at("continuous", objective, moving))
    masks = {each: calculus.restricted(each, like) for each, like in unknowns}
    constraint, objective = substitute(constraint, masks), substitute(objective, masks)
    bound, *rivals = fresh(
        ["real", *[each.sort for each in moving]], free_in([constraint, objective, *moving]) | shapes
    )
    as_rival = dict(zip(moving, rivals, strict=True))

    def small(value: Term) -> Term:
        ranges, [entry] = apart(value.ranges, value.args, value.free) if value.op == "array" else ([], [value])
        return for_each(ranges, at_least(bound, absolute(entry)))

    def always(statement: Term, variables: Sequence[Term] = moving) -> Term:
        for each in reversed(variables):
            statement = forall(each, statement)
        return statement

    bounded = exists(bound, TRUE, always(implies(constraint, both(*map(small, masks.values())))))
    least = always(
        implies(substitute(constraint, as_rival), at_least(substitute(objective, as_rival), objective)), rivals
    )
    conditions = [always(tame), negate(always(negate(constraint))), bounded]
    return _derive(
        ("extreme_value", unknowns, constraint, objective),
        implies(both(*conditions), negate(always(negate(both(constraint, least))))),
    )
