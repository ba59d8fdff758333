"""The slips that people make in a derivation, as ways to undo each of them in a statement."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from verify.advice import matrices
from verify.advice.sites import REVERSED, Edit, Site
from verify.language.tree.built_ins import Operator
from verify.language.tree.chance import is_random, speaks_of_chance
from verify.language.tree.claims import Scope
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Number, Op, Symbol
from verify.language.tree.nodes import same
from verify.language.tree.printer import SIGNS
from verify.language.tree.printing import brief
from verify.language.tree.signs import least_sign, natural_literal
from verify.refute.evaluation import build
from verify.refute.evaluation.structure import is_whole
from verify.refute.numbers.quantity import Rational

WEAKER: dict[Op | Operator, Op] = {Op.LESS: Op.AT_MOST, Op.GREATER: Op.NOT_LESS}
LARGEST_DENOMINATOR_RESCALED = 100  # a longer decimal is an approximation, and has lost no factor
_FACTORS = (2, Fraction(1, 2), 4, Fraction(1, 4))
# An edit goes no further into these, whose arguments are no part of the calculation.
_CLOSED: tuple[Op | str, ...] = (
    Op.INDEX,
    Op.MEMBER,
    Op.SUBSET,
    Op.FUN,
    Op.SUCH_THAT,
    Op.RANGE,
    Op.LISTED,
    "given",
    "density_at",
)
_WITH_AN_INTEGER = ("matrix_power", "row", "col")  # as their second argument


def rewrites(scope: Scope, statement: Expr, mending_factor: Callable[[Site], Rational | None]) -> Iterator[Edit]:
    """The right side of a link comes first: its left side is the end of the link before."""
    sites = list(_sites(Site(statement)))
    integers = [entry for entry in scope if isinstance(entry, Binder) and entry.symbol.type == INTEGER]
    sizes = [binder.symbol for binder in integers if binder.implicit]
    indices = [binder.symbol for binder in integers if not binder.implicit]
    kinds: Sequence[Callable[[Site], Iterator[Edit]]] = (
        _inequalities,
        matrices.kindred_operators,
        matrices.transposes,
        lambda site: iter(()) if site.term.op is Op.ADD else _factors(site, mending_factor),
        _signs,
        lambda site: _factors(site, mending_factor) if site.term.op is Op.ADD else iter(()),
        lambda site: _indices(site, indices),
        lambda site: _size_factors(site, sizes),
        _powers,
        lambda site: matrices.powers_of_the_size(site, statement),
        matrices.inverses,
    )
    is_two_sided = statement.op in SIGNS
    on_the_left = list(_sites(Site(statement.args[0], sites[0], 0))) if is_two_sided else []
    for group in (sites[: len(sites) - len(on_the_left)], on_the_left):
        for kind in kinds:
            for site in group:
                yield from kind(site)
    for site in sites:
        yield from _last_resorts(site)


def _sites(site: Site) -> Iterator[Site]:
    """Outer before inner, and right before left."""
    term = site.term
    if not _lays_out_blocks(site) and not term.is_("given", "running", "weighted"):
        yield site
    for position in reversed(range(len(term.args))):
        is_whole_exponent = term.is_(Op.POWER, *_WITH_AN_INTEGER) and position == 1 and is_whole(term.args[1].type)
        is_variable = term.op is Op.GRAD and position == 1
        is_count = term.definition is not None and is_whole(term.definition.binders[position].symbol.type)
        is_a_weight = term.is_("weighted") and (position > 0 or not _is_in_a_mean(site))
        if not (term.is_(*_CLOSED) or is_a_weight or is_whole_exponent or is_variable or is_count):
            yield from _sites(Site(term.args[position], site, position))


def _is_in_a_mean(site: Site) -> bool:
    """A divergence and an entropy hold only distributions, which no edit may scale."""
    if site.term.is_("running", "weighted") and site.parent:
        return _is_in_a_mean(site.parent)
    return site.term.is_("density_mean")


def _lays_out_blocks(site: Site) -> bool:
    """The table of a `block` and its rows are no terms."""
    around = site.parent
    is_a_row = around is not None and around.parent is not None and around.parent.term.is_("block")
    return is_a_row or (around is not None and around.term.is_("block"))


def _with_relation(site: Site, op: Op, description: str) -> Edit:
    return site.with_term(replace(site.term, op=op), f"{description}: write `{SIGNS[op]}` for `{SIGNS[site.term.op]}`")


def _inequalities(site: Site) -> Iterator[Edit]:
    if site.term.op in WEAKER:
        yield _with_relation(site, WEAKER[site.term.op], "allow equality")
    if site.term.op in REVERSED:
        yield _with_relation(site, REVERSED[site.term.op], "reverse the inequality")


def _would_be_trivial(site: Site) -> bool:
    """Whether this is a side of an inequality that the other sign would only empty of meaning."""
    if site.parent is None or site.parent.term.op not in REVERSED:
        return False
    return site.position == 0 or build.constant(site.term) is not None or least_sign(site.parent.term.args[0]) >= 0


def _signs(site: Site) -> Iterator[Edit]:
    if site.is_summand and not _would_be_trivial(site):
        term = site.term
        flipped = build.total(map(build.negated, term.args)) if term.op is Op.ADD else build.flipped(term)
        yield site.with_term(flipped, f"change the sign of `{brief(term)}`")


def _factors(site: Site, mending_factor: Callable[[Site], Rational | None]) -> Iterator[Edit]:
    if site.is_summand and _without_literal(site.term)[0].denominator <= LARGEST_DENOMINATOR_RESCALED:
        for factor in dict.fromkeys([mending_factor(site), *_FACTORS]):
            if factor and abs(factor) != 1:
                verb, number = ("divide", factor.denominator) if factor.numerator == 1 else ("multiply", factor)
                yield site.with_term(_rescaled(site.term, Fraction(factor)), f"{verb} `{brief(site.term)}` by {number}")


def _rescaled(term: Expr, factor: Fraction) -> Expr:
    """With the factor merged into a literal that the term already has."""
    literal, rest = _without_literal(term)
    literal *= factor
    if rest is None:
        return build.number(literal)
    scaled = build.quotient(_prefixed(build.number(abs(literal.numerator)), rest), build.number(literal.denominator))
    return build.negated(scaled) if literal < 0 else scaled


def _without_literal(term: Expr) -> tuple[Fraction, Expr | None]:
    """A product as a fraction, and its other factors if it has any."""
    if term.number is not None:
        return term.number, None
    if term.op is Op.NEGATE:
        literal, rest = _without_literal(term.args[0])
        return -literal, rest
    if term.op not in build.PRODUCTS:
        return Fraction(1), term
    (first, left), (second, right) = map(_without_literal, term.args)
    if not second:
        return Fraction(1), term
    literal = first / second if term.op is Op.DIVIDE else first * second
    if right is None or (left is None and term.op is not Op.DIVIDE):
        return literal, left or right
    return literal, replace(term, args=(left or build.number(1), right), type=build.fractional(term.type))


def _prefixed(factor: Expr, term: Expr) -> Expr:
    """`2*a*b`, and not `2*(a*b)`."""
    if term.op not in build.PRODUCTS:
        return build.product(factor, term)
    return replace(term, args=(_prefixed(factor, term.args[0]), term.args[1]))


def _size_factors(site: Site, sizes: Sequence[Symbol]) -> Iterator[Edit]:
    term = site.term
    if term.op in (Op.MULTIPLY, Op.DIVIDE) and not site.is_in_an_inequality:
        for position in (1,) if term.op is Op.DIVIDE else (0, 1):
            if (factor := term.args[position]).symbol and isinstance(factor.type, Number):
                yield site.with_term(term.args[1 - position], f"drop `{brief(factor)}` from `{brief(term)}`")
    for size in map(build.use, sizes if site.is_summand else ()):
        yield site.with_term(_prefixed(size, term), f"multiply `{brief(term)}` by {brief(size)}")
        yield site.with_term(build.quotient(term, size), f"divide `{brief(term)}` by {brief(size)}")


def _indices(site: Site, declared: Sequence[Symbol]) -> Iterator[Edit]:
    """Another index or one that is off by one, in a subscript, an exponent or the range of a sum."""
    term = site.term
    others = [build.use(symbol) for symbol in {one.name: one for one in [*declared, *site.indices]}.values()][::-1]
    sides = site.parent.term.args if site.parent and site.parent.term.op in SIGNS else ()
    is_a_whole_power = term.op is Op.POWER and term.args[1].number is None and is_whole(term.args[1].type)
    if term.is_(Op.INDEX, *_WITH_AN_INTEGER) or is_a_whole_power:
        for position, index in enumerate(term.args[1:], 1):
            for new in (*(others if index.symbol else ()), *_neighbours(index)):
                args = (*term.args[:position], new, *term.args[position + 1 :])
                changed = replace(
                    term, args=args, type=term.type if term.op is Op.INDEX else build.fractional(term.type)
                )
                if not any(same(changed, side) for side in sides):  # a[i] = a[i] would be true, but no help
                    yield site.with_term(changed, f"write `{brief(changed)}` for `{brief(term)}`")
        if term.args[0].op is Op.INDEX:
            yield from _indices(Site(term.args[0], site, 0), declared)
    elif term.is_("sum", "prod") and term.binder and (domain := term.binder.domain):
        low, high = domain.args
        for ends in (*((end, high) for end in _neighbours(low)), *((low, end) for end in _neighbours(high))):
            span, bound = replace(domain, args=ends), term.binder.symbol
            binder = build.member_of(bound, span)
            yield site.with_term(replace(term, binder=binder), f"let {bound.name} run over `{brief(span)}`")


def _neighbours(integer: Expr) -> Iterator[Expr]:
    *rest, last = integer.args if integer.op is Op.ADD else (integer,)
    offset = build.constant(last)
    for step in (-1, 1):
        yield build.total([*rest, last, build.number(step)] if offset is None else [*rest, build.number(offset + step)])


def _powers(site: Site) -> Iterator[Edit]:
    term, is_raised = site.term, site.parent is not None and site.parent.term.op is Op.POWER
    if term.op is Op.POWER and natural_literal(term.args[1]) == 2:
        yield site.with_term(term.args[0], f"drop the square from `{brief(term)}`")
    elif (term.is_("norm", "dist", "opnorm") or _is_a_scale(site)) and not is_raised:
        yield site.with_term(build.raised(term, 2), f"square `{brief(term)}`")


def _is_a_scale(site: Site) -> bool:
    """A variance or a squared norm goes with the square of a factor."""
    term, around = site.term, site.parent.term if site.parent else site.term
    is_of_a_norm = around.op is Op.MULTIPLY and any(
        each.op is Op.POWER and each.args[0].is_("norm", "dist") for each in around.args
    )
    is_a_number = term.symbol is not None and term.type == REAL and not is_random(term)
    return is_a_number and (is_of_a_norm or speaks_of_chance(around))


def _last_resorts(site: Site) -> Iterator[Edit]:
    term = site.term
    if term.op is Op.ADD and not site.is_in_an_inequality:
        for position, part in enumerate(term.args):
            rest = build.total([*term.args[:position], *term.args[position + 1 :]])
            if type(rest.type) is type(term.type):
                yield site.with_term(rest, f"drop the term `{brief(part)}`")
    elif term.op is Op.EQUAL and isinstance(term.args[0].type, Number) and site.parent is None:
        for op in (Op.AT_MOST, Op.NOT_LESS):
            yield _with_relation(site, op, "state an inequality")
