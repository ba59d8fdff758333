"""Derivatives, and conditions that are enough for a term to be differentiable or continuous.

A function's own derivative is the atom slope(function, point, *indices). The statements differentiable(function, shape)
and continuous(function, shape) are about all arguments of a shape, which is 0 or an array of zeros.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from verify.kernel.arithmetic import (
    ONE,
    ZERO,
    add,
    combine,
    constant,
    factors,
    monomial_of,
    multiply,
    power,
    reciprocal,
    scale,
    subtract,
    summands,
)
from verify.kernel.binders import (
    apart,
    apply,
    built,
    built_binder,
    for_each,
    forall,
    function,
    guarded_range,
    over,
    rebuild,
    substitute,
    total,
)
from verify.kernel.formulas import (
    FALSE,
    TRUE,
    at_least,
    both,
    choose,
    conjuncts,
    disjuncts,
    either,
    equal,
    greater,
    implies,
    indicator,
    negate,
    within,
)
from verify.kernel.integrals import INTEGRALS, Domain, between_ends, opened
from verify.kernel.signature import BINDERS, FUNCTIONS, OF_MATRICES, Function, OfMatrix, declare
from verify.kernel.terms import Range, Rational, Rejected, Term, TooLarge, free_in, fresh, node, order


def _declare_power(name: str, takes: tuple[str, ...], slope: Callable[..., Term], regular: Callable[..., Term]) -> None:
    """`/` and `^` belong to no theory."""
    declare(
        FUNCTIONS,
        name,
        Function(
            takes=takes, gives="real", exactly=lambda *_: None, slope=slope, continuous=regular, differentiable=regular
        ),
    )


_declare_power(
    "reciprocal", ("real",), lambda a: scale(power(reciprocal(a), constant(2)), -1), lambda a: negate(equal(a))
)
_declare_power(
    "power",
    ("real", "int"),
    lambda a, k: multiply(k, power(a, subtract(k, ONE))),
    lambda a, k: either(at_least(k), negate(equal(a))),
)


# A statement of which no rule says that it holds. The axiom of that name is that it does.
INTERCHANGE = node("interchange", "bool")
declare(
    FUNCTIONS,
    INTERCHANGE.op,
    Function(takes=(), gives="bool", exactly=lambda: None, slope=add, continuous=either, differentiable=either),
)


def shape(ranges: Sequence[Range]) -> Term:
    return over("array", ranges, ZERO)


def restricted(value: Term, like: Term) -> Term:
    """The value with the ranges of `like`, and zeros outside them."""
    ranges, _ = apart(like.ranges if like.op == "array" else (), [], value.free)
    return over("array", ranges, apply(value, [each.variable for each in ranges]))


def regular(kind: str, scalar_function: Term, argument_shape: Term) -> Term:
    """That the function is "continuous" or "differentiable" everywhere."""
    return node(kind, "bool", (scalar_function, argument_shape))


def inverse_entry(matrix: Term, row: Term, column: Term) -> Term:
    return built("inverse", (matrix, row, column))


def invertible(matrix: Term) -> Term:
    return built("invertible", (matrix,))


def _has_inverse_at(matrix: Term, *place: Term) -> Term:
    return both(invertible(matrix), within(map(Range, place, matrix.limits[::2], matrix.limits[1::2])))


def _inverse_slope(matrix: Term, i: Term, j: Term, row: Term, column: Term) -> Term:
    return scale(multiply(inverse_entry(matrix, i, row), inverse_entry(matrix, column, j)), -1)


for _name, _integers, _gives in (("inverse", 2, "real"), ("invertible", 0, "bool")):
    declare(
        OF_MATRICES,
        _name,
        OfMatrix(
            is_square=True,
            integers=_integers,
            gives=_gives,
            slope=_inverse_slope,
            continuous=_has_inverse_at,
            differentiable=_has_inverse_at,
        ),
    )


def _as_call(atom: Term, moving: frozenset[Term]) -> tuple[Term, Term, Term] | None:
    """For f(…, point, …), or a slope of f, in which the point alone moves: that as a function, the point, its shape."""
    if atom.op not in ("apply", "slope"):
        return None
    head, *arguments = atom.args
    place = next((place for place, each in enumerate(arguments) if each.free & moving), 0)
    before, (point, *after) = arguments[:place], arguments[place:]
    if point.sort == "int" or free_in([head, *after, *point.limits]) & moving:
        return None
    if point.sort != "real" and point.op != "array":
        return None
    [argument] = fresh([head.sort[0][place]], atom.free)
    like = shape(point.ranges) if point.op == "array" else ZERO
    return function([argument], built(atom.op, [head, *before, restricted(argument, like), *after])), point, like


def _opened(term: Term, taken: frozenset[Term]) -> tuple[list[Range], list[Term]]:
    return apart(term.ranges, term.args, taken | term.free) if term.limits else ([], [term])


def _under_a_measure(atom: Term, moving: frozenset[Term], taken: frozenset[Term]) -> tuple[Term, Term] | None:
    """The point and the body of an integral or expectation in which only the body moves."""
    own = BINDERS.get(atom.op)
    if own is None or (own.family, own.domain) != ("total", "set") or free_in(atom.args[1:]) & {*moving, *atom.bound}:
        return None
    [point] = fresh([atom.bound[0].sort], atom.free | moving | taken)
    return point, substitute(atom.args[0], {atom.bound[0]: point})


def derivative(term: Term, moving: Term, entry: Sequence[Term] = ()) -> Term:
    """The partial derivative in `moving[entry]`. It is right wherever `smooth_at(term, moving)` holds."""
    taken = free_in([moving, *entry])

    def of_number(number: Term) -> Term:
        return combine(
            (multiply(monomial_of(dict(factors(monomial)) | {atom: exponent - 1}), of_atom(atom)), weight * exponent)
            for monomial, weight in summands(number)
            for atom, exponent in factors(monomial)
            if moving in atom.free
        )

    def of_atom(atom: Term) -> Term:
        if atom is moving:
            return ONE
        inner = atom.args[0]
        if atom.op == "apply" and inner is moving:
            return indicator(both(*map(equal, atom.args[1:], entry)))
        if call := _as_call(atom, frozenset([moving])):
            component, point, _ = call
            ranges, [body] = _opened(point, taken | atom.free) if point.op == "array" else ([], [point])
            slope = node("slope", "real", (component, point, *[each.variable for each in ranges]))
            return total(ranges, multiply(slope, of_number(body)))
        if atom.op in ("sum", "norm", "prod"):
            ranges, [body] = _opened(atom, taken)
            if atom.op == "norm":
                return multiply(reciprocal(atom), total(ranges, multiply(body, of_number(body))))
            if atom.op == "prod":
                return multiply(atom, total(ranges, multiply(reciprocal(body), of_number(body))))
            return total(ranges, of_number(body))
        if atom.op in INTEGRALS:
            own, body = opened(atom, taken)
            ends = zip(own.ends if own.is_a_line else (), (-1, 1), strict=False)
            edges = [(multiply(own.at_an_end(body, e), of_number(e.value)), way) for e, way in ends if e.is_finite]
            return combine([(own.integral(of_number(body)), 1), *edges])
        if atom.op in OF_MATRICES:
            ranges, [body] = _opened(inner, taken | atom.free)
            slope = OF_MATRICES[atom.op].slope(*atom.args, *[each.variable for each in ranges])
            return total(ranges, multiply(slope, of_number(body)))
        if atom.op in FUNCTIONS:
            return multiply(FUNCTIONS[atom.op].slope(*atom.args), of_number(inner))
        if found := _under_a_measure(atom, frozenset([moving]), taken):
            return built_binder(atom.op, found[:1], [of_number(found[1]), *atom.args[1:]], ())
        return ZERO  # an indicator is flat where it is smooth, and `smooth_at` is false of any other atom

    if len(entry) != (len(moving.sort[0]) if isinstance(moving.sort, tuple) else 0):
        raise Rejected("wrong number of indices")
    return of_number(term)


def _switches(monomial: Term) -> list[Term]:
    return [atom.args[0] for atom, _ in factors(monomial) if atom.op == "indicator"]


def _part(monomial: Term, moving: frozenset[Term], moves: bool) -> Term:
    return monomial_of({atom: e for atom, e in factors(monomial) if bool(atom.free & moving) is moves})


def _moves(number: Term, moving: frozenset[Term]) -> Term:
    """False only where the number does not depend on the moving variables at all."""
    parts = [monomial for monomial, _ in summands(number) if monomial.free & moving]
    return either(*[both(*[s for s in _switches(monomial) if not s.free & moving]) for monomial in parts])


def _conditions(number: Term, moving: frozenset[Term], kind: str) -> Term:
    """Enough for the number to be "continuous" or "differentiable" at the present values of the moving variables."""
    smooth = kind == "differentiable"

    def of_number(number: Term) -> Term:
        alike: dict[Term, list[tuple[Term, Rational]]] = {}  # monomials by their moving part
        for monomial, weight in summands(number):
            if monomial.free & moving:
                alike.setdefault(_part(monomial, moving, True), []).append((monomial, weight))
        return both(*[either(cancel(group), both(*[of_monomial(m) for m, _ in group])) for group in alike.values()])

    def cancel(group: Sequence[tuple[Term, Rational]]) -> Term:
        """As the two sides of an `if` do, where it is not taken."""
        weight = combine((_part(monomial, moving, False), number) for monomial, number in group)
        turns_on = free_in(switch for part, _ in summands(weight) for switch in _switches(part))
        return equal(weight) if len(group) > 1 and any(each.sort != "int" for each in turns_on) else FALSE

    def of_monomial(monomial: Term) -> Term:
        switches = _switches(monomial)
        off = [_near(negate(switch), moving) for switch in switches]
        on = [_near(switch, moving) for switch in switches if switch.free & moving]
        atoms = [atom for atom, _ in factors(monomial) if atom.op != "indicator" and atom.free & moving]
        return either(*off, both(*on, *[either(of_atom(atom), by_interchange(atom)) for atom in atoms]))

    def by_interchange(atom: Term) -> Term:
        found = _under_a_measure(atom, moving, moving)
        return both(INTERCHANGE, forall(found[0], _conditions(found[1], moving, "differentiable"))) if found else FALSE

    def of_entries(array: Term) -> Term:
        ranges, [body] = _opened(array, moving) if array.op == "array" else ([], [array])
        return for_each(ranges, of_number(body))

    def of_atom(atom: Term) -> Term:
        inner = atom.args[0] if atom.args else atom
        if atom in moving or (atom.op == "apply" and inner in moving):
            return FALSE if free_in(atom.args[1:]) & moving else TRUE
        if call := _as_call(atom, moving):
            component, point, like = call
            kinds = dict.fromkeys([kind, "differentiable"])
            return both(either(*[regular(each, component, like) for each in kinds]), of_entries(point))
        if atom.op in ("sum", "norm", "prod", "max") and not free_in(atom.limits + atom.args[1:]) & moving:
            ranges, [body, *_] = _opened(atom, moving)
            nonzero = {"norm": greater(atom), "prod": for_each(ranges, negate(equal(body))), "max": FALSE}
            return both(for_each(ranges, of_number(body)), nonzero.get(atom.op, TRUE) if smooth else TRUE)
        if atom.op in OF_MATRICES and not free_in(inner.limits + atom.args[1:]) & moving:
            own = OF_MATRICES[atom.op]
            return both((own.differentiable if smooth else own.continuous)(*atom.args), of_entries(inner))
        if atom.op == "integral":
            return _of_an_integral(*opened(atom, moving), moving, kind)
        if atom.op in FUNCTIONS and not free_in(atom.args[1:]) & moving:
            enough = (FUNCTIONS[atom.op].differentiable if smooth else FUNCTIONS[atom.op].continuous)(*atom.args)
            return both(of_number(inner), implies(_moves(inner, moving), enough))
        return FALSE

    if any((each.sort if isinstance(each.sort, str) else each.sort[1]) != "real" for each in moving):
        raise Rejected("only a real variable can move")
    if any(isinstance(each.sort, tuple) and set(each.sort[0]) != {"int"} for each in moving):
        raise Rejected("only a number or an array can move")
    return of_number(number)


def _of_an_integral(own: Domain, body: Term, moving: frozenset[Term], kind: str) -> Term:
    """Leibniz's rule. What holds near each point of a closed, bounded interval holds throughout a strip around it."""
    ends, jointly = [end for end in own.ends if end.value.free & moving], moving | {own.point}
    if not all(end.is_finite for end in (own.ends if body.free & moving else ends)):
        return FALSE
    tame, of_ends = [_conditions(body, jointly, "continuous")], [_conditions(end.value, moving, kind) for end in ends]
    if not body.free & moving:
        return both(*of_ends, *[own.at_an_end(tame[0], end) for end in ends])
    if kind == "differentiable":
        tame.append(_near(_conditions(body, moving, kind), jointly))
        for each in sorted(moving, key=order):
            entry = _entry_of(each, body.free | jointly)
            tame.append(_at_all(entry, _conditions(derivative(body, each, entry), jointly, "continuous")))
    return both(*of_ends, own.everywhere(both(*tame), strictly=False))


def _entry_of(moving: Term, taken: frozenset[Term]) -> Sequence[Term]:
    return fresh(["int"] * (0 if moving.sort == "real" else len(moving.sort[0])), taken)


def _at_all(variables: Sequence[Term], statement: Term) -> Term:
    return reduce(lambda inner, each: forall(each, inner), variables, statement)


def _near(statement: Term, moving: frozenset[Term]) -> Term:
    """Enough for the statement to hold at all values near the present ones."""
    plainly = _plainly_near(statement, moving)
    is_of_convergence = statement.free & moving and _moves_only_in_convergence(statement, moving)
    return either(plainly, both(INTERCHANGE, statement)) if is_of_convergence else plainly


def _moves_only_in_convergence(statement: Term, moving: frozenset[Term]) -> bool:
    if statement.op == "implies" and not statement.args[0].free & moving:
        return _moves_only_in_convergence(statement.args[1], moving)
    if statement.op in ("forall", "almost_everywhere", "and"):
        return all(_moves_only_in_convergence(part, moving) for part in statement.args if part.free & moving)
    return statement.op.endswith("_converges") and not free_in(statement.args[1:]) & moving


def _plainly_near(statement: Term, moving: frozenset[Term]) -> Term:
    if not statement.free & moving:
        return statement
    for parts, join in ((conjuncts(statement), both), (disjuncts(statement), either)):
        if len(parts) > 1:
            return join(*[_near(part, moving) for part in parts])
    if statement.op == "forall" and (guarded := guarded_range(statement.bound[0], statement.args[0])):
        ranges, [body] = apart(guarded[:1], guarded[1:], moving)
        if not free_in(ranges[0][1:]) & moving:
            return for_each(ranges, _near(body, moving))
    if statement.op in OF_MATRICES:
        ranges, [body] = _opened(statement.args[0], moving)
        if not free_in(statement.args[0].limits + statement.args[1:]) & moving:
            enough = OF_MATRICES[statement.op].continuous(*statement.args)
            return both(enough, for_each(ranges, _conditions(body, moving, "continuous")))
    if statement.op == "integral_converges":
        return both(statement, _of_an_integral(*opened(statement, moving), moving, "continuous"))
    if statement.op == "forall" and statement.bound[0].sort != "int":
        everywhere = _at_all(sorted(moving, key=order), statement)
        if (found := between_ends(statement, moving)) is None:
            return everywhere
        own, inner = found
        of_ends = [_conditions(end.value, moving, "continuous") for end in own.ends]
        return either(both(*of_ends, own.everywhere(_near(inner, moving | {own.point}), strictly=False)), everywhere)
    if statement.op in ("forall", "expect_converges"):
        return _at_all(sorted(moving, key=order), statement)
    comparison = statement.args[0] if statement.op == "not" else statement
    if comparison.op not in ("ge", "gt", "eq"):
        return FALSE
    [number] = comparison.args
    clear = both(negate(equal(number)), _conditions(number, moving, "continuous"))
    return both(statement, implies(_moves(number, moving), clear))


def _piece(term: Term, moving: Term, here: Term, other: Term) -> Term:
    """The term with each `if`, `abs` and norm held as it is at `here`, or as at `other` if it can switch at `here`.

    At any `other` near `here`, this has the value of the term.
    """
    taken = frozenset([moving, here, other])

    def at(point: Term, part: Term) -> Term:
        return substitute(part, {moving: point})

    def held(part: Term) -> Term:
        if moving not in part.free or not part.args:
            return part
        if part.op == "indicator" and part.args[0].op in ("ge", "eq"):
            [number] = part.args[0].args
            can_switch = either(equal(number), negate(regular_at("continuous", number, [moving])))
            return choose(at(here, can_switch), at(other, part), at(here, part))
        if part.op == "abs":
            sides = [held(indicator(at_least(scale(part.args[0], way)))) for way in (1, -1)]
            return multiply(subtract(*sides), held(part.args[0]))
        if part.op in ("sum", "array", "norm"):
            ranges, [body] = _opened(part, taken)
            if (inner := held(body)) is body and part.op == "norm":
                along = multiply(total(ranges, multiply(at(other, body), body)), reciprocal(at(other, part)))
                return choose(equal(at(here, part)), along, part)
            return over(part.op, ranges, inner)
        return part if part.bound else rebuild(part, [held(each) for each in part.args])

    return held(term)


def _pieces_agree(term: Term, moving: Term) -> Term:
    """Near the point, the term is always one of its pieces. So it has the value and the slope that they all share."""
    here, other = fresh([moving.sort] * 2, term.free)
    if (piece := _piece(term, moving, here, other)) is term:
        return FALSE
    entry = _entry_of(moving, piece.free | term.free)
    same_slope = _at_all(entry, equal(derivative(piece, moving, entry), derivative(term, moving, entry)))
    agrees = both(regular_at("differentiable", piece, [moving]), equal(piece, term), same_slope)
    return forall(other, substitute(agrees, {here: moving}))


def smooth_at(term: Term, moving: Term, interchange: Term = FALSE) -> Term:
    """`interchange` is the condition on which derivatives pass through integrals and expectations."""
    plainly = regular_at("differentiable", term, [moving], interchange)
    try:
        return plainly if plainly is TRUE else either(plainly, _pieces_agree(term, moving))
    except TooLarge:
        return plainly


def regular_at(kind: str, term: Term, moving: Sequence[Term], interchange: Term = FALSE) -> Term:
    return substitute(_conditions(term, frozenset(moving), kind), {INTERCHANGE: interchange})


def holds_near(statement: Term, moving: Term, interchange: Term = FALSE) -> Term:
    return substitute(_near(statement, frozenset([moving])), {INTERCHANGE: interchange})


def closed(statement: Term, moving: Sequence[Term]) -> Term:
    """If this holds at all values of the moving variables, those that meet the statement form a closed set."""
    if statement.free.isdisjoint(moving):
        return TRUE
    for parts in (conjuncts(statement), disjuncts(statement)):
        if len(parts) > 1:
            return both(*[closed(part, moving) for part in parts])
    if statement.op == "forall":
        [bound] = fresh([statement.bound[0].sort], statement.free | frozenset(moving))
        return forall(bound, closed(apply(function(statement.bound, statement.args[0]), [bound]), moving))
    return regular_at("continuous", statement.args[0], moving) if statement.op in ("ge", "eq") else FALSE
