"""The baseline for speed.py: each claim written out in coordinates at size 3, and handed to z3 as it stands.

    python benchmarks/plain_z3.py FILE SECONDS

It skips definedness, and knows only the operations of vectors.proof. A success here holds for size 3 alone.
"""

import functools
import itertools
import operator
import sys
from pathlib import Path

import z3

from verify.language.files.modules import Loader
from verify.language.tree.expressions import Function, Indexed, Matrix, Op, SetOf
from verify.language.tree.obligations import statement_of
from verify.run.workers.pool import Pool

SIZE = 3
NAMES = (f"v{number}" for number in itertools.count())


def flat(value):
    """A number is a z3 term, and an array a dictionary from its indices."""
    return [entry for member in value.values() for entry in flat(member)] if isinstance(value, dict) else [value]


def pointwise(function, *values):
    array = next((value for value in values if isinstance(value, dict)), None)
    if array is None:
        return function(*values)
    return {i: pointwise(function, *(v[i] if isinstance(v, dict) else v for v in values)) for i in array}


def dot(u, v):
    return z3.Sum(flat(pointwise(operator.mul, u, v)))


def square(v):
    return dot(v, v)


def equal(u, v):
    return z3.And(flat(pointwise(operator.eq, u, v)))


def add(*values):
    return pointwise(lambda *numbers: z3.Sum(numbers), *values)


PLAIN = {
    Op.ADD: add,
    Op.NEGATE: lambda v: pointwise(operator.neg, v),
    Op.MULTIPLY: lambda u, v: pointwise(operator.mul, u, v),
    Op.DIVIDE: lambda u, v: pointwise(operator.truediv, u, v),
    "abs": z3.Abs,
    "sqrt": z3.Sqrt,
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
    Op.IF: lambda test, u, v: pointwise(z3.If, test, u, v),
    "dot": dot,
    Op.PRODUCT: lambda matrix, v: {i: dot(row, v) for i, row in matrix.items()},
    Op.INDEX: lambda array, index: array[whole(index)],
    Op.LIST: lambda *items: dict(enumerate(items, 1)),
    Op.APPLY: lambda function, argument: function(argument),
    Op.MEMBER: lambda value, test: test(value),
    Op.LISTED: lambda *items: lambda value: z3.Or([equal(value, item) for item in items]),
    Op.EVERYTHING: lambda: lambda value: z3.BoolVal(True),
    Op.EQUAL: equal,
    Op.UNEQUAL: lambda u, v: z3.Not(equal(u, v)),
    Op.LESS: operator.lt,
    Op.AT_MOST: operator.le,
    Op.GREATER: operator.gt,
    Op.NOT_LESS: operator.ge,
    Op.TRUE: lambda: z3.BoolVal(True),
    Op.FALSE: lambda: z3.BoolVal(False),
    Op.NOT: z3.Not,
    Op.AND: z3.And,
    Op.OR: z3.Or,
    Op.IMPLIES: z3.Implies,
    Op.IFF: operator.eq,
}


def whole(number):
    return int(z3.simplify(number).as_fraction())


def indices(low, high, values):
    return range(whole(read(low, values)), whole(read(high, values)) + 1)


def shaped(kind, values, leaf):
    if isinstance(kind, Indexed):
        return {i: shaped(kind.element, values, leaf) for i in indices(kind.low, kind.high, values)}
    if isinstance(kind, Matrix):
        rows, columns = (range(1, whole(read(size, values)) + 1) for size in (kind.rows, kind.columns))
        return {i: {j: leaf() for j in columns} for i in rows}
    return leaf()


def unknown(kind, values):
    def function(argument, result):
        return z3.Function(next(NAMES), *flat(shaped(argument, values, z3.RealSort)), result)

    if isinstance(kind, SetOf):
        test = function(kind.element, z3.BoolSort())
        return lambda value: test(*flat(value))
    if isinstance(kind, Function):
        parts = shaped(kind.result, values, lambda: function(kind.argument, z3.RealSort()))
        return lambda value: pointwise(lambda part: part(*flat(value)), parts)
    return shaped(kind, values, lambda: z3.Real(next(NAMES)))


def listed(binder, values):
    """The values of a size or an index, or None for any other binder."""
    if binder.domain is not None and binder.domain.op is Op.AT_LEAST:
        return [z3.RealVal(SIZE)]
    if binder.domain is not None and binder.domain.op is Op.RANGE and not binder.memberwise:
        return [z3.RealVal(i) for i in indices(*binder.domain.args, values)]
    return None


def quantified(term, values, outermost):
    binder, universal = term.binder, term.op is Op.FORALL
    if (choices := listed(binder, values)) is not None:
        cases = [read(term.args[0], {**values, binder.symbol: choice}, outermost) for choice in choices]
        return z3.And(cases) if universal else z3.Or(cases)
    value = unknown(binder.symbol.type, values)
    inner = {**values, binder.symbol: value}
    premise = read(binder.premise, inner) if binder.premise else z3.BoolVal(True)
    body = read(term.args[0], inner, outermost)
    if not universal:
        return z3.Exists(flat(value), z3.And(premise, body))
    return z3.Implies(premise, body) if outermost else z3.ForAll(flat(value), z3.Implies(premise, body))


def members(term, values):
    body, *filters = term.args
    places = [{**values, term.binder.symbol: i} for i in listed(term.binder, values)]
    return [read(body, place) for place in places if all(z3.is_true(z3.simplify(read(f, place))) for f in filters)]


def squared_length(term, values):
    first, *second = (read(argument, values) for argument in term.args)
    return square(pointwise(operator.sub, first, *second) if second else first)


def read(term, values, outermost=False):
    match term.kind:
        case Op.NUMBER:
            return z3.RealVal(term.number)
        case Op.ZERO:
            return shaped(term.type, values, lambda: z3.RealVal(0))
        case Op.SYMBOL:
            return read(term.symbol.value, values) if term.symbol.value else values[term.symbol]
        case Op.CALL:
            parameters = zip(term.definition.binders, term.args, strict=True)
            return read(term.definition.body, {binder.symbol: read(arg, values) for binder, arg in parameters})
        case "norm" | "dist":
            return z3.Sqrt(squared_length(term, values))
        case Op.POWER if term.args[0].is_("norm", "dist") and term.args[1].number == 2:
            return squared_length(term.args[0], values)
        case Op.POWER:
            return read(term.args[0], values) ** read(term.args[1], values)
        case "sum":
            return add(shaped(term.type, values, lambda: z3.RealVal(0)), *members(term, values))
        case "max_over":
            return functools.reduce(PLAIN["max"], members(term, values))
        case Op.SUCH_THAT:
            conditions = [part for part in (term.binder.premise, *term.args) if part]
            return lambda value: z3.And([read(part, {**values, term.binder.symbol: value}) for part in conditions])
        case Op.FORALL | Op.EXISTS:
            return quantified(term, values, outermost and term.op is Op.FORALL)
        case Op.IMPLIES:
            return z3.Implies(read(term.args[0], values), read(term.args[1], values, outermost))
    return PLAIN[term.kind](*(read(argument, values) for argument in term.args))


def decide(script, seconds):
    solver = z3.Solver()
    solver.set(timeout=int(seconds * 1000))
    solver.from_string(script)
    return solver.check() == z3.unsat


def script_of(claim):
    solver = z3.Solver()
    solver.add(z3.Not(read(statement_of(claim), {}, outermost=True)))
    return solver.to_smt2()


if __name__ == "__main__":
    import plain_z3  # workers find a function by its module's name

    claims, seconds = Loader().load(Path(sys.argv[1])).claims, float(sys.argv[2])
    with Pool(1, preload=()) as pool:
        answers = pool.map(plain_z3.decide, [(script_of(claim), seconds) for claim in claims], seconds)
    print(f"{answers.count(True)} of {len(claims)} proved")
