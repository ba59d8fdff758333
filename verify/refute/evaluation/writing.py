"""Values as terms of the language, so that they can be printed, pasted back, or put to the kernel."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import prod

from verify.language.tree.built_ins import built_in, built_ins
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Indexed, Matrix, Op, Row, SetOf, Type
from verify.language.tree.printing import show
from verify.refute.evaluation import build, values
from verify.refute.evaluation.values import Array, Closure, Finite, Planned, Point, Value
from verify.refute.numbers.atoms import Atom, Call, IsolatedRoot, Monomial
from verify.refute.numbers.irrational import Irrational
from verify.refute.numbers.limits import Undecided
from verify.refute.numbers.quantity import Rational, Scalar, bits, is_rational

MOST_BITS_WRITTEN = 4000


def type_of(value: Value, declared: Type) -> Type:
    """The declared type of a number or array, with the sizes that this value has."""
    if not isinstance(value, Array):
        return declared
    first = value.items[0] if value.items else None
    count = build.number(len(value.items))
    if isinstance(declared, Matrix):
        return Matrix(count, build.number(len(first.items) if first else 0))
    if isinstance(declared, Indexed):
        high = build.number(value.low + len(value.items) - 1)
        return Indexed(build.number(value.low), high, type_of(first, declared.element))
    return Row(count)


def literal(value: Value, declared: Type) -> Expr:
    """A Closure must come from a template. A family is listed from 1, wherever its indices start."""
    if isinstance(value, Planned):
        raise Undecided("the language has no term for a random variable")
    if isinstance(value, bool):
        return build.statement(Op.TRUE if value else Op.FALSE)
    if isinstance(value, Closure):
        return _filled_in(value.term, value.environment.values)
    if isinstance(value, Finite) and isinstance(declared, SetOf):
        members = [literal(member, declared.element) for member in dict.fromkeys(value.members)]
        if members:
            return build.node(Op.LISTED, SetOf(build.fractional(members[0].type)), *members)
        point = build.new_symbol("z", declared.element)
        return build.node(Op.SUCH_THAT, declared, build.statement(Op.FALSE), binder=Binder(point))
    if not isinstance(value, Array):
        return _number(value)
    shape = type_of(Array(value.items), declared)
    if not value.items:
        return build.node(Op.ZERO, shape)
    if isinstance(declared, Row):
        return build.node(Op.TRANSPOSE, shape, literal(value, build.vector_type(len(value.items))))
    element = declared.element if isinstance(declared, Indexed) else build.vector_type(1)
    return build.node(Op.LIST, shape, *(literal(item, element) for item in value.items))


def typed_literal(value: Value, declared: Type) -> Expr:
    """As `literal`, with the indices that a family really has."""
    listed = literal(value, declared)
    shape, is_shifted = type_of(value, declared), isinstance(value, Array) and value.low != 1
    return shifted(listed, value.low, shape) if isinstance(shape, Indexed) and is_shifted else listed


def shifted(listed: Expr, low: int, shape: Indexed) -> Expr:
    """A list, which counts from 1, as a family that starts at `low`."""
    index = build.new_symbol("j", INTEGER)
    indices = build.node(Op.RANGE, SetOf(INTEGER), shape.low, shape.high)
    member = build.node(Op.INDEX, shape.element, listed, build.total([build.use(index), build.number(1 - low)]))
    return build.node(Op.BUILD, shape, member, binder=build.member_of(index, indices))


def text(value: Value, declared: Type) -> str:
    return show(build.tidied(literal(value, declared)))


def nested_text(value: Value, declared: Type) -> object:
    if not isinstance(value, Array):
        return text(value, declared)
    return [nested_text(item, REAL) for item in value.items]


def decimal(value: Value) -> str | None:
    """Where the exact form hides the size of a number."""
    if not any(isinstance(entry, Irrational) for entry in values.entries(value)) or isinstance(value, Closure | Finite):
        return None

    def rounded(part: Value) -> str:
        return f"[{', '.join(map(rounded, part.items))}]" if isinstance(part, Array) else f"{float(part):.10g}"

    return rounded(value)


def is_writable(number: Scalar) -> bool:
    """The language has no name for most roots of polynomials."""
    return not isinstance(number, Irrational) or "root(" not in number.key


def _number(number: Scalar) -> Expr:
    if not isinstance(number, Irrational):
        if not is_rational(number) or bits(number) > MOST_BITS_WRITTEN:
            raise Undecided("a value is too long to write")
        return build.number(number)
    if not isinstance(number := number.simplified(), Irrational):
        return _number(number)
    terms = [_term(coefficient, monomial) for monomial, coefficient in sorted(number.terms.items())]
    return build.total(sorted(terms, key=lambda term: term.op is Op.NEGATE))


def _term(coefficient: Rational, monomial: Monomial) -> Expr:
    """Writes sqrt(2)*sqrt(3) as sqrt(6), and exp(1)*exp(sqrt(2)) as one `exp`."""
    coefficient *= prod(atom.argument.sign for atom, power in monomial if atom.kind == "call" and power % 2 == 1)
    above, below = [_number(coefficient.numerator)], [_number(coefficient.denominator)]
    radicands: dict[Rational, int] = {}
    exponent: Scalar = 0
    others = []
    for atom, power in monomial:
        if atom.kind == "exp":
            exponent = exponent + power * atom.argument
        elif atom.kind == "base" and isinstance(atom.argument, int):
            radicands[power] = radicands.get(power, 1) * atom.argument
        else:
            others.append((atom, power))
    above += [build.raised(_number(radicand), power) for power, radicand in radicands.items()]
    if exponent != 0:
        above.append(build.node(built_in("exp"), REAL, _number(exponent)))
    for atom, power in others:
        (above if power > 0 else below).append(build.raised(_atom(atom, power.denominator == 1), max(power, -power)))
    numerator, denominator = reduce(build.product, above), reduce(build.product, below)
    if numerator.op is Op.NEGATE:
        return build.negated(build.quotient(numerator.args[0], denominator))
    return build.quotient(numerator, denominator)


def _atom(atom: Atom, without_its_sign: bool) -> Expr:
    if isinstance(call := atom.argument, Call):
        argument = _number(call.argument)
        if operator := built_ins().get(call.function.name):
            value = build.node(operator, REAL, *[argument][: operator.arity])
        elif call.function.is_a_constant:
            value = build.use(build.new_symbol(call.function.name, REAL))
        else:  # the language has no name for it
            value = build.use(build.new_symbol(f"{call.function.name}({show(build.tidied(argument))})", REAL))
        return value if call.sign > 0 or without_its_sign else build.negated(value)
    if isinstance(atom.argument, IsolatedRoot):
        unknown = build.use(build.new_symbol("t", REAL))
        terms = [
            build.product(_number(value), build.raised(unknown, power)) if power else _number(value)
            for power, value in enumerate(atom.argument.coefficients)
        ]
        near = float(Fraction(atom.argument.low))
        return build.use(
            build.new_symbol(f"(the root of {show(build.tidied(build.total(terms[::-1])))} near {near:.10g})", REAL)
        )
    return build.node(built_in("log"), REAL, _number(atom.argument)) if atom.kind == "log" else _number(atom.argument)


def _filled_in(term: Expr, coefficients: Point) -> Expr:
    if term.symbol in coefficients:
        return _number(coefficients[term.symbol])
    args = tuple(_filled_in(part, coefficients) for part in term.args)
    if term.op is Op.ADD:
        return build.total(args)
    if term.op is Op.IF and args[1] == args[2]:
        return args[1]
    return build.product(*args) if term.op is Op.MULTIPLY else replace(term, args=args)
