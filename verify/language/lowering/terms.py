"""From the typed tree to the kernel's terms, in index notation.

The term agrees with the expression wherever that is defined; `lower_needs` says where that is.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from verify.kernel import arithmetic, calculus, formulas
from verify.kernel.arithmetic import ONE, ZERO, add, constant, multiply, scale
from verify.kernel.binders import apply, exists, for_each, forall, function, over, substitute, total
from verify.kernel.formulas import FALSE, TRUE, at_least, both, either, equal, greater, implies, indicator, negate
from verify.kernel.terms import Range, Rejected, Sort, Term, expect, fresh, variable
from verify.language.tree.applications import arguments_and_value
from verify.language.tree.built_ins import Operator, built_in, built_ins
from verify.language.tree.chance import OUTCOME, is_over_outcomes, is_random
from verify.language.tree.claims import Entry, Fact, Scope
from verify.language.tree.densities import values_in
from verify.language.tree.endless import is_endless
from verify.language.tree.expressions import (
    INTEGER,
    Binder,
    Density,
    Expr,
    Function,
    Indexed,
    Matrix,
    Number,
    Op,
    Row,
    SetOf,
    Symbol,
    Type,
)
from verify.language.tree.signs import is_even_power
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import binder_of, range_of, sizes_in, subterms

Env = Mapping[Symbol, Term]
Vectors = dict[Term, None]

# Operations that act entry by entry: the arguments of the result go to each operand that takes any.
_ENTRYWISE: dict[Op, Callable[..., Term]] = {
    Op.ADD: add,
    Op.NEGATE: lambda a: scale(a, -1),
    Op.MULTIPLY: multiply,
    Op.DIVIDE: lambda a, b: multiply(a, arithmetic.reciprocal(b)),
    Op.ZERO: lambda: ZERO,
    Op.LESS: lambda a, b: greater(b, a),
    Op.AT_MOST: lambda a, b: at_least(b, a),
    Op.GREATER: greater,
    Op.NOT_LESS: at_least,
    Op.TRUE: lambda: TRUE,
    Op.FALSE: lambda: FALSE,
    Op.NOT: negate,
    Op.AND: both,
    Op.OR: either,
    Op.IMPLIES: implies,
    Op.IFF: equal,
}


def real_power(base: Term, exponent: Term) -> Term:
    if exponent.sort == "int":
        return arithmetic.power(base, exponent)
    if arithmetic.value_of(exponent) is not None and scale(exponent, 2).sort == "int":
        return arithmetic.power(arithmetic.square_root(base), scale(exponent, 2))
    return multiply(indicator(greater(base)), arithmetic.exp(multiply(exponent, arithmetic.log(base))))


def sort_of(type_: Type, real: bool = False) -> Sort:
    """The kernel's sort for a type. With `real`, and in the argument of a set, integers count as reals."""
    parameters: tuple[Sort, ...]
    match type_:
        case Number(integer):
            return "int" if integer and not real else "real"
        case Indexed(_, _, element):
            parameters, result = ("int",), sort_of(element, real)
        case Row() | Matrix():
            parameters, result = ("int",) * (1 + isinstance(type_, Matrix)), "real"
        case SetOf(element):
            parameters, result = (sort_of(element, real=True),), "bool"
        case Function(argument, value):
            parameters, result = (sort_of(argument),), sort_of(value, real)
        case Density(variables, varied):  # see the theory's meaning
            flagged = [sort for each in variables for sort in ("int", sort_of(values_in(each)))]
            parameters, result = (*flagged, *[sort_of(values_in(each)) for each in varied]), "real"
        case _:
            return "bool"
    return (parameters, result) if isinstance(result, str) else (parameters + result[0], result[1])


def sort_of_variable(symbol: Symbol) -> Sort:
    """A random one takes the outcome first."""
    return sort_of(Function(OUTCOME.type, symbol.type) if symbol.is_random else symbol.type)


def outcome_in(env: Env) -> Term:
    if OUTCOME not in env:
        raise Rejected("a random term has a value only at an outcome")
    return env[OUTCOME]


class Lowering:
    """Lowers the terms of one claim. A symbol that `env` does not hold is a kernel variable of its own."""

    def __init__(self) -> None:
        built_ins()  # the kernel learns the theories' functions as they are declared
        self.written_vectors: Vectors = {}  # arrays under `dot`, `norm` and `dist`: a hint to the prover
        self._live = 0  # how many fresh variables may be in use
        self._namesakes: Counter[str] = Counter()
        self._variables: dict[Symbol, Term] = {}
        self._mentioned: dict[Symbol, frozenset[Symbol]] = {}
        self._known: dict[object, tuple[Term, Vectors]] = {}
        self._kept: list[Expr] = []  # so that their ids stay theirs

    def fresh(self, sort: Sort) -> Term:
        self._live += 1
        return variable(f"%{self._live}", sort)

    def closing(self, build: Callable[..., Term], *arguments: Any) -> Term:
        """For a `build` that binds each fresh variable that it makes. Their names can then serve again.

        So a term is built in the same way wherever it stands, and whatever was lowered before it.
        """
        live = self._live
        try:
            return build(*arguments)
        finally:
            self._live = live

    def once(self, key: object, build: Callable[..., Term], *arguments: Any) -> Term:
        """The result of `build`, which the key must determine."""
        if key not in self._known:
            outer, self.written_vectors = self.written_vectors, {}
            try:
                self._known[key] = build(*arguments), self.written_vectors
            finally:
                self.written_vectors = outer
        term, vectors = self._known[key]
        self.written_vectors.update(vectors)
        return term

    def variable(self, symbol: Symbol) -> Term:
        if symbol not in self._variables:
            self._namesakes[symbol.name] += 1
            self._variables[symbol] = variable(
                f"{symbol.name}.{self._namesakes[symbol.name]}", sort_of_variable(symbol)
            )
        return self._variables[symbol]

    def statement(self, expr: Expr) -> Term:
        """Of a claim or a step, under no binder."""
        if id(expr) not in self._known:
            self._kept.append(expr)
        return self.once(id(expr), self.at, expr, {})

    def hypothesis(self, entry: Entry) -> Term:
        """What an entry of a scope says."""
        said = entry.statement if isinstance(entry, Fact) else entry.premise if isinstance(entry, Binder) else None
        return TRUE if said is None else self.statement(said)

    def closure(self, scope: Scope, conclusion: Term) -> Term:
        """That the conclusion holds for all values of the scope's binders that meet its entries."""
        for entry in reversed(scope):
            conclusion = implies(self.hypothesis(entry), conclusion)
            if isinstance(entry, Binder):
                conclusion = forall(self.variable(entry.symbol), conclusion)
        return conclusion

    def axes(self, type_: Type, env: Env) -> list[Range]:
        """The ranges of an array's indices, with fresh variables. A number has none."""
        if isinstance(type_, Indexed):
            ends = self.at(type_.low, env), self.at(type_.high, env)
            return [Range(self.fresh("int"), *ends), *self.axes(type_.element, env)]
        sizes = sizes_in(type_) if isinstance(type_, Row | Matrix) else ()
        return [Range(self.fresh("int"), ONE, self.at(size, env)) for size in sizes]

    def note_vector(self, value: Term, type_: Type, env: Env) -> None:
        if not is_endless(type_) and (axes := self.axes(type_, env)):
            self.written_vectors[over("array", axes, apply(value, indices(axes)))] = None

    def bind(self, binder: Binder, env: Env, value: Term | None = None) -> tuple[Term, Term, Env]:
        """The binder's variable, its premise, and the environment under it."""
        value = value or self.fresh(sort_of_variable(binder.symbol))
        inner = {**env, binder.symbol: value}
        return value, TRUE if binder.premise is None else self.at(binder.premise, inner), inner

    def at_any_outcome(self, env: Env) -> tuple[Term, Env]:
        """A fresh outcome, and the environment that holds it."""
        outcome = self.fresh("real")
        return outcome, {**env, OUTCOME: outcome}

    def range_of(self, expr: Expr, env: Env) -> tuple[Range, Env]:
        each = Range(self.fresh("int"), *[self.at(end, env) for end in range_of(expr)])
        return each, {**env, binder_of(expr).symbol: each.variable}

    def member(self, expr: Expr, env: Env, given: Sequence[Term] = ()) -> tuple[Range, Term, Term]:
        """Of a term with a `for`: its range, its body, and its filter."""
        each, inner = self.range_of(expr, env)
        return each, self.at(expr.args[0], inner, given), both(*[self.at(part, inner) for part in expr.args[1:]])

    def value(self, expr: Expr, env: Env) -> Term:
        """The expression as one term: a number, a statement, or a function of its indices and arguments."""
        return self.closing(self._value, expr, env)

    def value_for(self, symbol: Symbol, expr: Expr, env: Env) -> Term:
        """The expression as a value of that variable, which may be a random one."""
        return self.closing(self.random_value if symbol.is_random else self._value, expr, env)

    def random_value(self, expr: Expr, env: Env) -> Term:
        outcome, inner = self.at_any_outcome(env)
        return _of_the_outcome(outcome, self.value(expr, inner))

    def _value(self, expr: Expr, env: Env) -> Term:
        sort = sort_of(expr.type)
        parameters = [] if isinstance(sort, str) else [self.fresh(each) for each in sort[0]]
        return function(parameters, self.at(expr, env, parameters))

    def at(self, expr: Expr, env: Env, given: Sequence[Term] = ()) -> Term:
        """The number or statement that the expression is at all its indices and arguments."""
        return self.closing(self._at, expr, env, given)

    def _at(self, expr: Expr, env: Env, given: Sequence[Term]) -> Term:
        args = expr.args
        if isinstance(expr.op, Operator):
            return expr.op.lower(self, expr, env, given)
        if expr.op in _ENTRYWISE:
            return _ENTRYWISE[expr.op](*[self.at(a, env, () if isinstance(a.type, Number) else given) for a in args])
        match expr.op:
            case Op.NUMBER if expr.number is not None:
                return constant(expr.number)
            case Op.SYMBOL if expr.symbol is not None:
                return self._symbol(expr.symbol, env, given)
            case Op.CALL if expr.definition is not None:
                inner = self.arguments(expr, env)
                key = expr.definition, tuple(inner.values())
                return apply(self.once(key, self.value, expr.definition.body, inner), given)
            case Op.IF:
                return formulas.choose(
                    self.at(args[0], env), self.at(args[1], env, given), self.at(args[2], env, given)
                )
            case Op.POWER if isinstance(expr.type, Number):
                exponent = self.at(args[1], env)
                # A parameter `in {1, 2}` may hold a real term, and then its base need not be positive.
                expect("int" if args[1].type == INTEGER else "real", exponent)
                if args[0].is_("norm") and isinstance(args[0].args[0].type, Matrix) and is_even_power(expr):
                    # With no root, which would have no derivative at 0.
                    square = Expr(built_in("dot"), args[0].args * 2, args[0].type, expr.span)
                    return real_power(self.at(square, env), scale(exponent, Fraction(1, 2)))
                return real_power(self.at(args[0], env), exponent)
            case Op.INDEX:
                return self.at(args[0], env, [*[self.at(index, env) for index in args[1:]], *given])
            case Op.APPLY:
                return self.at(args[0], env, [self.value(args[1], env), *given])
            case Op.MEMBER:
                return self.at(args[1], env, [self.value(args[0], env)])
            case Op.FUN | Op.BUILD:
                return self.at(args[0], {**env, binder_of(expr).symbol: given[0]}, given[1:])
            case Op.LIST:
                picks = [indicator(equal(given[0], constant(place))) for place in range(1, len(args) + 1)]
                chosen = [(pick, member) for pick, member in zip(picks, args, strict=True) if pick is not ZERO]
                return add(*[multiply(pick, self.at(member, env, given[1:])) for pick, member in chosen])
            case Op.GRAD:
                moving, present, inner = self.moved(expr, env)
                return substitute(calculus.derivative(self.at(args[0], inner), moving, given), {moving: present})
            case Op.RANGE | Op.AT_LEAST | Op.EVERYTHING | Op.LISTED | Op.SUCH_THAT:
                return self._contains(expr, env, given[0])
            case Op.FORALL | Op.EXISTS:
                bound, premise, under = self.bind(binder_of(expr), env)
                body = self.at(args[0], under)
                return forall(bound, implies(premise, body)) if expr.op is Op.FORALL else exists(bound, premise, body)
            case Op.EQUAL | Op.UNEQUAL | Op.SUBSET:
                relation = implies if expr.op is Op.SUBSET else equal
                holds = self._everywhere(args[0].type, env, lambda at: relation(*[self.at(a, env, at) for a in args]))
                return negate(holds) if expr.op is Op.UNEQUAL else holds
            case Op.TRANSPOSE:
                return self.at(args[0], env, given[::-1])
            case Op.PRODUCT if isinstance(args[0].type, Indexed):
                return multiply(self.at(args[0], env, given[:1]), self.at(args[1], env, given[1:]))
            case Op.PRODUCT:
                *rows, shared = self.axes(args[0].type, env)
                left, right = [*given[: len(rows)], shared.variable], [shared.variable, *given[len(rows) :]]
                return total([shared], multiply(self.at(args[0], env, left), self.at(args[1], env, right)))
            case Op.POWER:
                return self._matrix_power(expr, env, given)
        raise ValueError(f"cannot lower {expr.op}")

    def arguments(self, call: Expr, env: Env) -> Env:
        """The environment inside the definition that is called."""
        binders = call.definition.binders if call.definition else ()
        pairs = zip(binders, call.args, strict=True)
        inner = {binder.symbol: self.value_for(binder.symbol, argument, env) for binder, argument in pairs}
        return inner | {OUTCOME: env[OUTCOME]} if OUTCOME in env else inner

    def moved(self, grad: Expr, env: Env) -> tuple[Term, Term, Env]:
        """For a `grad`: a fresh variable to differentiate in, its present value, and the environment that holds it."""
        target, chosen = grad.args[1], list[Term]()
        moving = self.fresh(sort_of(target.type, real=True))
        while target.symbol is None:
            target, chosen = target.args[0], [*[self.at(index, env) for index in target.args[1:]], *chosen]
        if any(target.symbol in self._symbols_under(held) for held in env if held.value):
            raise Rejected("a `let` that is being moved cannot also follow what it is made of")
        if is_random(grad.args[1]) and any(map(is_over_outcomes, subterms(grad.args[0]))):
            raise Rejected("a random variable is moved at one outcome, which an expectation does not see")

        def holding(value: Term, symbol: Symbol = target.symbol) -> Env:
            return {**env, symbol: _of_the_outcome(self.fresh("real"), value) if symbol.is_random else value}

        if not chosen:
            return moving, self.value(target, env), holding(moving)
        place = indices(self.axes(target.type, env))
        rest = place[len(chosen) :]
        shift = multiply(indicator(both(*map(equal, place, chosen))), apply(moving, rest))
        shifted = function(place, add(self.at(target, env, place), shift))
        return moving, function(rest, ZERO), holding(shifted)

    def _symbol(self, symbol: Symbol, env: Env, given: Sequence[Term]) -> Term:
        if symbol in env or symbol.value is None:
            head = env.get(symbol) or self.variable(symbol)
        else:
            held = frozenset(pair for pair in env.items() if pair[0] in self._symbols_under(symbol))
            head = self.once((symbol, held), self.value, symbol.value, env)
        if symbol.is_random:
            return apply(head, [outcome_in(env), *given])
        if head.op != "variable" or not isinstance(symbol.type, SetOf | Function):
            return apply(head, given)
        # An unknown set or function must not see the entries outside its arguments' ranges.
        taken = (symbol.type.element,) if isinstance(symbol.type, SetOf) else arguments_and_value(symbol.type)[0]
        seen = [
            calculus.restricted(argument, calculus.shape(self.axes(type_, env)))
            for argument, type_ in zip(given, taken, strict=False)
        ]
        result = apply(head, [*seen, *given[len(seen) :]])
        return self._typed(given[0], taken[0], env, lambda _: result) if isinstance(symbol.type, SetOf) else result

    def _symbols_under(self, let: Symbol) -> frozenset[Symbol]:
        """Every symbol on which the value of a `let` may depend."""
        if let not in self._mentioned:
            named = mention(let, let.span)
            self._mentioned[let] = (free_symbols(named) - {let}) | ({OUTCOME} if is_random(named) else set())
        return self._mentioned[let]

    def _everywhere(self, type_: Type, env: Env, statement: Callable[[list[Term]], Term]) -> Term:
        """A statement about all the indices and arguments that a value of this type takes."""
        if isinstance(type_, SetOf):
            point = self.fresh(sort_of(type_.element, real=True))
            return forall(point, statement([point]))
        if isinstance(type_, Function):
            point = self.fresh(sort_of(type_.argument))
            return forall(point, self._everywhere(type_.result, env, lambda at: statement([point, *at])))
        if isinstance(type_, Indexed) and is_endless(type_):
            index = self.fresh("int")
            said = self._everywhere(type_.element, env, lambda at: statement([index, *at]))
            return forall(index, implies(at_least(index, self.at(type_.low, env)), said))
        axes = self.axes(type_, env)
        return for_each(axes, statement(indices(axes)))

    def _same(self, left: Term, right: Term, type_: Type, env: Env) -> Term:
        return self._everywhere(type_, env, lambda at: equal(apply(left, at), apply(right, at)))

    def _typed(self, value: Term, type_: Type, env: Env, statement: Callable[[Term], Term]) -> Term:
        """That the value has the type, which asks something only of integers, and meets the statement."""
        if sort_of(type_) in (value.sort, sort_of(type_, real=True)):
            return statement(value)
        whole = self.fresh(sort_of(type_))
        return exists(whole, self._same(whole, value, type_, env), statement(whole))

    def _contains(self, expr: Expr, env: Env, member: Term) -> Term:
        element = expr.type.element if isinstance(expr.type, SetOf) else expr.type
        if expr.op is Op.LISTED:
            return either(*[self._same(member, self.value(each, env), element, env) for each in expr.args])

        def condition(value: Term) -> Term:
            if expr.op is Op.SUCH_THAT:
                _, premise, inner = self.bind(binder_of(expr), env, value)
                return both(premise, self.at(expr.args[0], inner))
            ends = [self.at(end, env) for end in expr.args]
            return both(*[at_least(value, low) for low in ends[:1]], *[at_least(high, value) for high in ends[1:]])

        return self._typed(member, INTEGER if expr.op in (Op.RANGE, Op.AT_LEAST) else element, env, condition)

    def _matrix_power(self, expr: Expr, env: Env, given: Sequence[Term]) -> Term:
        times = arithmetic.value_of(self.at(expr.args[1], env))
        if times is None or times < 0:
            raise ValueError("a matrix needs a natural number as its exponent")
        matrix, [_, inner], column = self.value(expr.args[0], env), self.axes(expr.type, env), self.fresh("int")
        row = indicator(equal(given[0], column))
        for _ in range(int(times)):
            step = multiply(substitute(row, {column: inner.variable}), apply(matrix, [inner.variable, column]))
            row = total([inner], step)
        return substitute(row, {column: given[1]})


def _of_the_outcome(outcome: Term, value: Term) -> Term:
    places = () if isinstance(value.sort, str) else fresh(value.sort[0], value.free | {outcome})
    return function([outcome, *places], apply(value, places))


def indices(axes: Sequence[Range]) -> list[Term]:
    return [each.variable for each in axes]
