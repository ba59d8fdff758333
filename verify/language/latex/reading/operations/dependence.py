"""`\\frac{d}{dx}` follows the assumed equations that give other variables in terms of `x`, or is an error."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from verify.documents.source import Span
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous
from verify.language.terms.context import Context
from verify.language.terms.shapes import Value
from verify.language.tree.chance import is_over_outcomes
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Expr, Op, Symbol
from verify.language.tree.nodes import conjuncts
from verify.language.tree.substitute import free_symbols, is_integral, mention, substitute, unfold
from verify.language.tree.walk import subterms


@dataclass
class Dependence:
    """How the other variables move with some."""

    given: dict[Symbol, Expr] = field(default_factory=dict)  # by an equation such as `y = x^2`
    tied: set[Symbol] = field(default_factory=set)  # by one such as `x^2 + y^2 = 1`, which gives neither

    @property
    def moving(self) -> set[Symbol]:
        return {*self.given, *self.tied}


def dependence_on(roots: Collection[Symbol], context: Context) -> Dependence:
    found = Dependence(tied={part for root in roots if root.value for part in _variables(root.value)})
    stated = (
        part for entry in context.scope if isinstance(entry, Fact) for part in conjuncts(_opened(entry.statement))
    )
    facts = [part.args[0] if part.is_("surely") else part for part in stated]
    pending = [fact for fact in facts if any(_equations(fact))]
    while fact := next((each for each in pending if not free_symbols(each).isdisjoint({*roots, *found.moving})), None):
        pending.remove(fact)
        fact = substitute(fact, found.given)
        sides = [fact.args, fact.args[::-1]] if fact.op is Op.EQUAL else []
        is_a_point = any(name.symbol in roots for name, _ in sides)
        for name, value in [] if is_a_point else sides:
            symbol = name.symbol
            if symbol and symbol in _variables(name) - _variables(value) - found.tied and not symbol.value:
                found.given = {each: substitute(term, {symbol: value}) for each, term in found.given.items()}
                found.given[symbol] = value
                break
        else:
            moved = (each for each in _equations(fact) if not free_symbols(each).isdisjoint({*roots, *found.tied}))
            found.tied |= {variable for equation in moved for variable in _variables(equation)}
    found.tied -= {*roots}
    return found


def followed(term: Expr, roots: Collection[Symbol], span: Span, context: Context) -> Expr:
    """The term, with each variable that moves with `roots` written in terms of them."""
    dependence = dependence_on(roots, context)
    term = substitute(term, dependence.given)
    apart = {root: mention(Symbol(root.name, root.type, span), span) for root in roots if root.value}
    if tied := sorted(each.name for each in free_symbols(substitute(term, apart)) & dependence.tied):
        name, root = tied[0], min(each.name for each in roots)
        raise Refusal(
            span,
            f"an equation ties `{name}` to `{root}`, but does not give it in terms of `{root}`: "
            f"say what `{name}` is with `let`, or write `\\partial` to keep it fixed",
        )
    return term


def check_hides_nothing(name: str, span: Span, parts: Sequence[Expr], at: Reader) -> None:
    """Of a bound variable that is declared too. After `y = x^2`, the `y` of `\\min_x y` may be meant to run with it."""
    declared = at.variable(name, span)
    if declared is None or declared.symbol is None:
        return
    outer = declared.symbol
    if outer in free_symbols(*parts) and at.binder_is_a_size(outer):
        raise ambiguous(
            span, f"one in which the size `{name}` varies", "one in which it is fixed", "take another letter"
        )
    if outer in free_symbols(*parts):
        fix = f"define a function, as in `J({name}) = …`, or take another letter"
        raise ambiguous(span, f"one in which a `let` runs with `{name}`", "one in which it is fixed", fix)
    for part in parts:
        at.context.check_can_vary(outer, part, span)
    if moving := sorted(each.name for each in free_symbols(*parts) & dependence_on([outer], at.context).moving):
        fix = f"write `{moving[0]}` out, or take another letter for `{outer.name}`"
        raise ambiguous(span, f"one in which `{moving[0]}` runs with `{outer.name}`", "one in which it is fixed", fix)


def check_no_distribution_moves(term: Expr, roots: Collection[Symbol], span: Span, context: Context) -> None:
    """After `X \\sim N(\\theta, 1)`, nobody means the derivative of `\\mathbb{E}[X]` with `X` held fixed."""
    means = [part for part in subterms(term, definitions=False) if is_over_outcomes(part) or part.definition]
    random = {each for each in free_symbols(*means) if each.is_random and each not in roots}
    if random and (moving := sorted(each.name for each in random & dependence_on(roots, context).moving)):
        root = min(each.name for each in roots)
        fix = f"write `{moving[0]}` in terms of `{root}` with `let`, or take the mean under a named distribution"
        raise Refusal(
            span, f"what is assumed of `{moving[0]}` changes with `{root}`, but it would be held fixed: {fix}"
        )


def _variables(term: Expr) -> set[Symbol]:
    found = free_symbols(term)
    return {each for each in found if not each.value and isinstance(each.type, Value) and not is_integral(each.type)}


def _names_an_optimiser(statement: Expr) -> bool:
    return statement.op is Op.MEMBER and statement.args[1].is_("argmin", "argmax")


def _opened(statement: Expr) -> Expr:
    statement = statement.args[0] if statement.is_("surely") else statement
    return statement if _names_an_optimiser(statement) else unfold(statement)


def _equations(statement: Expr) -> Iterator[Expr]:
    """Those that hold for all indices, or under a condition, too. One that is denied ties nothing."""
    if statement.is_(Op.EQUAL, "distributed") or _names_an_optimiser(statement):
        yield statement
    elif statement.op in (Op.AND, Op.OR, Op.IFF, Op.FORALL, Op.IMPLIES):
        for part in statement.args[statement.op is Op.IMPLIES :]:
            yield from _equations(_opened(part))
