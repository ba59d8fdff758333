"""What each adjective means, in the plain language. `s` is its subject, and `c` the formula that goes with it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.syntax.parser import parse_note
from verify.language.syntax.surface import Statement
from verify.language.syntax.tokens import Tokeniser, lines_of
from verify.language.terms.builtins import built_in_call
from verify.language.terms.context import Context
from verify.language.terms.names import Names
from verify.language.terms.operators import transposed
from verify.language.terms.shapes import said, widened
from verify.language.terms.terms import statement
from verify.language.tree.applications import arguments_and_value
from verify.language.tree.chance import as_a_line, is_random
from verify.language.tree.expressions import INTEGER, REAL, Expr, Function, Indexed, Matrix, Number, Op, SetOf, Type
from verify.language.tree.nodes import from_one, is_plain_vector
from verify.language.tree.printing import brief

# `V` is the space that a function takes or a set lies in, `{size}` is `norm` or `abs` there, and
# `{size_of_values}` where a function arrives. `t` is a matrix's transpose, and `I` the identity of its size.
_SEGMENT = "forall u, v in V, a in Real: 0 <= a <= 1 implies"
_CHORD = "s(a*u + (1 - a)*v) <= a*s(u) + (1 - a)*s(v)"
# It follows from the chord's inequality, and is the form in which proofs use that.
_TANGENT = "differentiable(s) implies forall u, v in V: s(v) >= s(u) + grad(s(u), u)·(v - u)"
_SLOPES = "forall u, v in V: {size}(grad(s(u), u) - grad(s(v), v)) <= c*{size}(u - v)"
_NOT_NEGATIVE = {"number": ("s >= 0",)}
_LIPSCHITZ = {"function": ("forall u, v in V: {size_of_values}(s(u) - s(v)) <= c*{size}(u - v)",)}
_MINIMISER = {"function": ("forall u in V: s(c) <= s(u)",)}
_LEAST = {"function": ("forall u in V: c <= s(u)", "exists u in V: s(u) = c")}

CONSTANTS = ("constant", "constants")

# For each kind of subject, the statements that it makes.
Meaning = Mapping[str, Sequence[str]]


def _definite(sign: str, matrix: str) -> dict[str, Meaning]:
    predicates = {"definite": "pd", "semidefinite": "psd", "semi - definite": "psd"}
    return {
        f"{sign}{gap}{word}": {"matrix": (f"{predicate}({matrix})",)}
        for word, predicate in predicates.items()
        for gap in (" ", " - ")
    }


ADJECTIVES: dict[str, Meaning] = {
    "convex": {
        "function": (f"{_SEGMENT} {_CHORD}", _TANGENT),
        "set": ("forall u, v in s, a in Real: 0 <= a <= 1 implies a*u + (1 - a)*v in s",),
    },
    "closed": {"set": ("closed(s)",)},
    **dict.fromkeys(("nonempty", "non - empty"), {"set": ("exists u in s: true",)}),
    "concave": {"function": (f"{_SEGMENT} {_CHORD}".replace(") <=", ") >="), _TANGENT.replace(">=", "<="))},
    "differentiable": {"function": ("differentiable(s)",)},
    "continuous": {"function": ("continuous(s)",)},
    "symmetric": {"matrix": ("symmetric(s)",)},
    **_definite("positive", "s"),
    **_definite("negative", "-s"),
    **dict.fromkeys(("invertible", "nonsingular", "non - singular"), {"matrix": ("invertible(s)",)}),
    "orthogonal": {"matrix": ("t*s = I", "s*t = I")},
    "diagonal": {"matrix": ("s = diag(diag(s))",)},
    **dict.fromkeys(("unit vector", "unit vectors"), {"vector": ("norm(s) = 1",)}),
    "positive": {"number": ("s > 0",)},
    **dict.fromkeys(("nonnegative", "non - negative"), _NOT_NEGATIVE),
    **dict.fromkeys(("nonzero", "non - zero"), dict.fromkeys(("number", "vector", "matrix"), ("s != 0",))),
    **dict.fromkeys(("integer", "integers"), {"number": ("s in Int",)}),
    **dict.fromkeys(("real number", "real numbers", "scalar", "scalars", *CONSTANTS), {"number": ()}),
    **dict.fromkeys(("function", "functions"), {"function": ()}),
    **dict.fromkeys(("matrix", "matrices"), {"matrix": ()}),
    **dict.fromkeys(("vector", "vectors"), {"vector": ()}),
    "set": {"set": ()},
}
_WITH_A_CONSTANT: dict[str, Meaning] = {
    "smooth": {"function": ("differentiable(s)", "c > 0", _SLOPES)},
    "strongly convex": {
        "function": (f"{_SEGMENT} {_CHORD} - c/2*a*(1 - a)*{{size}}(u - v)^2", f"{_TANGENT} + c/2*{{size}}(v - u)^2")
    },
    **dict.fromkeys(("lipschitz", "lipschitz continuous"), _LIPSCHITZ),
}
_POSSESSIONS: dict[str, Meaning] = {
    **dict.fromkeys(("minimiser", "minimizer"), _MINIMISER),
    **dict.fromkeys(("least value", "minimum value"), _LEAST),
}
_ANY: Meaning = dict.fromkeys(("number", "vector", "matrix"), ())
_MEAN, _VARIANCE = dict.fromkeys(_ANY, ("E(s) = c",)), {"number": ("Var(s) = c",)}
_MOMENTS: dict[str, Meaning] = {
    **dict.fromkeys(("mean", "common mean", "expectation", "expected value"), _MEAN),
    **dict.fromkeys(("variance", "common variance"), _VARIANCE),
    **dict.fromkeys(("covariance", "covariance matrix"), {"vector": ("Cov(s) = c",)}),
}
RANDOM_ARRAYS = ("random vector", "random vectors", "random matrix", "random matrices")
_RANDOM_NOUNS = tuple(f"{kind}random variable{s}" for kind in ("", "real ", "real - valued ") for s in ("", "s"))
ALIKE = ("i.i.d.", "i.i.d", "iid", "independent and identically distributed", "independent identically distributed")
TOGETHER = (*ALIKE, "independent", "mutually independent", "jointly independent")  # said of all their subjects at once
_OF_CHANCE: dict[str, Meaning] = {
    **dict.fromkeys(("random", *_RANDOM_NOUNS, *RANDOM_ARRAYS, *TOGETHER), _ANY),
    **dict.fromkeys(("zero - mean", "mean - zero", "zero mean", "mean zero"), dict.fromkeys(_ANY, ("E(s) = 0",))),
    "unit variance": {"number": ("Var(s) = 1",)},
    **dict.fromkeys(("integrable", "finite mean"), dict.fromkeys(_ANY, ("defined(E(s))",))),
    **dict.fromkeys(("finite variance", "finite variances"), {"number": ("defined(Var(s))",)}),
    **dict.fromkeys(("standard normal", "standard gaussian"), {"number": ("s ~ Normal(0, 1)",)}),
}
ADJECTIVES |= _OF_CHANCE
# What these say depends on how their formula is laid out, so `descriptions` states it.
DISTRIBUTED, VALUES = "distribution", ("values in", "taking values in", "in")
_WITH_A_FORMULA = {
    **dict.fromkeys((DISTRIBUTED, *VALUES), _ANY),
    "independent of": dict.fromkeys(_ANY, ("independent(s, c)",)),
}
MOMENTS, OF_CHANCE = tuple(_MOMENTS), (*_OF_CHANCE, *_MOMENTS, *_WITH_A_FORMULA)
WITH_A_CONSTANT, POSSESSIONS = tuple(_WITH_A_CONSTANT), (*_POSSESSIONS, *_MOMENTS, "independent of", *VALUES[:2])
DECLARING = (
    "integer",
    "integers",
    "real number",
    "real numbers",
    "scalar",
    "scalars",
    *CONSTANTS,
    *_RANDOM_NOUNS,
    *RANDOM_ARRAYS,
)
_MEANINGS = ADJECTIVES | _WITH_A_CONSTANT | _POSSESSIONS | _MOMENTS | _WITH_A_FORMULA


def type_of_subject(names: list[str]) -> Type | None:
    """Where the adjectives alone say it."""
    if any(name in OF_CHANCE for name in names):
        return None
    if any(name.startswith("integer") for name in names):
        return INTEGER
    return REAL if any(list(_MEANINGS[name]) == ["number"] for name in names) else None


def is_of_functions(name: str) -> bool:
    return "function" in _MEANINGS[name] and "number" not in _MEANINGS[name]


def likely_space(name: str) -> str:
    """Of what the adjective is said of, as a `given` would have it."""
    spaces = {"function": ": Real^d -> Real", "matrix": "in Real^(n, n)", "vector": "in Real^d", "set": "subset Real^d"}
    return spaces.get(next(iter(_MEANINGS[name])), "in Real")


def type_of_constant(name: str, subject: Expr) -> Type:
    if _MEANINGS[name] is _MEAN:
        return widened(subject.type)
    if name.startswith("covariance") and isinstance(subject.type, Indexed):
        return Matrix(subject.type.high, subject.type.high)
    is_a_point = _MEANINGS[name] is _MINIMISER and isinstance(subject.type, Function)
    return subject.type.argument if is_a_point and isinstance(subject.type, Function) else REAL


def meaning(
    name: str, subject: Expr, constant: Expr | None, span: Span, context: Context, is_claimed: bool
) -> list[Expr]:
    kind, space = _kind_and_space(subject.type)
    if kind not in _MEANINGS[name]:
        raise SourceError(span, f'"{name}" is said of a {" or ".join(_MEANINGS[name])}, but {said(subject)}')
    if name in OF_CHANCE and not is_random(subject):
        raise SourceError(span, f'"{name}" is said of something random: declare `{brief(subject)}` `in Random(…)`')
    arguments = arguments_and_value(subject.type)[0]
    if len(arguments) > 1 and _MEANINGS[name][kind]:
        if is_claimed or name not in ("differentiable", "continuous"):
            fix = "say what it means as a formula"
            raise SourceError(span, f'"{name}" is not read here of a function of several arguments: {fix}')
        return _in_each_argument(name, subject, arguments, span, context)
    values = {"s": subject, "V": _whole(space, span), **({"c": constant} if constant else {})}
    if isinstance(subject.type, Matrix):
        values["t"] = transposed(subject, span, context)
        values["I"] = built_in_call("eye", [subject.type.columns], span, context)
    result = subject.type.result if isinstance(subject.type, Function) else REAL
    texts = (each.format(size=_size(space), size_of_values=_size(result)) for each in _MEANINGS[name][kind])
    return [_read(text, values, span, context) for text in texts]


def implied_sign(name: str, constant: Expr | None, span: Span, context: Context) -> Expr | None:
    """What many authors mean by the adjective besides."""
    if name != "strongly convex" or constant is None:
        return None
    return _read("c > 0", {"c": constant}, span, context)


def _in_each_argument(name: str, subject: Expr, arguments: Sequence[Type], span: Span, context: Context) -> list[Expr]:
    """That follows from the same of all its arguments together, which the language cannot say."""
    values = {"s": subject} | {f"V{place}": _whole(each, span) for place, each in enumerate(arguments)}
    binders = [f"u{place} in V{place}" for place in range(len(arguments))]
    call = f"s({', '.join(f'u{place}' for place in range(len(arguments)))})"
    texts = (
        f"forall {', '.join(each for each in binders if each != moving)}: {name}(fun {moving}: {call})"
        for moving in binders
    )
    return [_read(text, values, span, context) for text in texts]


def _whole(space: Type, span: Span) -> Expr:
    return Expr(Op.EVERYTHING, (), SetOf(space), span)


def _size(type_: Type) -> str:
    return "abs" if isinstance(type_, Number) else "norm"


def _kind_and_space(type_: Type) -> tuple[str, Type]:
    match type_:
        case Function():
            return "function", type_.argument
        case SetOf():
            return "set", type_.element
        case Matrix():
            return "matrix", from_one(type_.columns, REAL)
    return "number" if isinstance(type_, Number) else "vector" if is_plain_vector(type_) else "", REAL


def _read(text: str, values: Mapping[str, Expr], span: Span, context: Context) -> Expr:
    line = parse_note([each._replace(span=span) for each in Tokeniser("").tokens(lines_of(f"assume {text}"))])
    if not isinstance(line, Statement) or line.term is None:
        raise ValueError(f"no statement: {text}")
    # With no names of the author's, which could hide `norm`.
    return as_a_line(statement(line.term, replace(context, names=Names(), values=values, functions={})))
