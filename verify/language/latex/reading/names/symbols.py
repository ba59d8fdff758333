"""Which declared name a decorated letter means, and which of its scripts are left to act on that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.names import Lettered, lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.parsing.vocabulary import OWN_FONTS
from verify.language.latex.reading.names.forms import without_fonts
from verify.language.latex.reading.names.scripts import check_order, indexed, raised
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous
from verify.language.syntax.greek import spelt_out
from verify.language.syntax.surface import Node
from verify.language.terms.names import Undeclared
from verify.language.tree.applications import is_family
from verify.language.tree.expressions import INTEGER, Expr, Matrix, Number, Op
from verify.language.tree.nodes import depth_of
from verify.language.tree.printing import brief


@dataclass(frozen=True)
class Found:
    name: str  # as it is declared
    indices: tuple[Tex, ...] = ()
    powers: tuple[Tex, ...] = ()
    primes: int = 0  # that are no part of the name


def find(symbol: Lettered, span: Span, at: Reader) -> Found | None:
    """The longest declared name comes first."""
    for found, absorbed in _candidates(symbol):
        name = at.declared(found.name)
        if name is None:
            continue
        value = at.context.values.get(name)
        if found.indices and not (value and (depth_of(value.type) or is_family(value.type))):
            if found.indices == (symbol.upper,) and value and _is_exponent(symbol.upper, at):
                return replace(found, name=name, indices=(), powers=symbol.whole_powers)
            continue
        if bound := _bound_in(name, absorbed, at):
            if found.name != symbol.head and at.declared(symbol.head):
                raise ambiguous(span, f"the name `{name}`", f"`{symbol.head}` at `{bound}`", "rename one of them")
            raise Refusal(span, f"`{name}` is one name, but `{bound}` varies here: declare `{symbol.head}[1..k]`")
        return replace(found, name=name)
    return None


def _candidates(symbol: Lettered) -> Iterator[tuple[Found, list[Tex]]]:
    """Each with the scripts that it takes into the name."""
    sub, upper = symbol.sub, symbol.upper
    if symbol.powers:
        yield Found(symbol.name), [*filter(None, (sub, upper, *symbol.powers))]
        if len(symbol.powers) > 1:
            first = replace(symbol, powers=symbol.powers[:1])
            yield Found(first.name, powers=symbol.powers[1:]), [*filter(None, (sub, upper, *first.powers))]
    if symbol.powers and sub and not upper:  # `alpha_i^j`, with `alpha^j` as the vector
        labelled = replace(symbol, sub=None, powers=symbol.powers[:1])
        yield Found(labelled.name, (sub,), symbol.powers[1:]), [*labelled.powers]
    for primes in range(symbol.marks.count("prime") + 1):
        if primes and symbol.marks[-primes] != "prime":
            return
        plain = replace(symbol, marks=symbol.marks[: len(symbol.marks) - primes])
        for named in dict.fromkeys([(sub, upper), (sub, None), (None, upper), (None, None)]):
            indices = tuple(script for script in (upper, sub) if script and script not in named)
            # `x_` is for a family that shares its letter with a variable, as in `x_i^T x`.
            family = [f"{plain.head}_"] if named == (None, None) and indices else []
            for name in (*family, *plain.spellings(*named)):
                yield Found(name, indices, symbol.powers, primes), [*filter(None, named)]


def _is_exponent(bracketed: Tex | None, at: Reader) -> bool:
    """On a number, `^{(a + b)}` is a power. `^{(k + 1)}` is more likely an index of something declared amiss."""
    letters = [node for node in bracketed.walk() if node.kind == "letter"] if bracketed else []
    values = [at.variable(letter.text, letter.span) for letter in letters]
    return any(value and value.type != INTEGER for value in values)


def _variables_in(parts: Sequence[Tex], at: Reader) -> Iterator[Expr]:
    for node in (node for part in parts for node in part.walk()):
        if node.kind == "letter" and node.font != "upright" and (value := at.variable(node.text, node.span)):
            yield value


def _bound_in(name: str, scripts: Sequence[Tex], at: Reader) -> str | None:
    """A variable in the name that ought to change its value: an index, or the `\\theta` of `h_\\theta(x)`."""
    local = at.context.functions.get(name)
    is_parametrised = at.is_a_function(name)
    for value in _variables_in(scripts, at):
        follows_it = local is not None and value.symbol in local.captured
        if value.symbol in at.context.bound and not follows_it and (is_parametrised or value.type == INTEGER):
            return brief(value)
    return None


def member_of_family(found: Found, span: Span, at: Reader) -> Expr | None:
    """The `t` of `f_t`, where `f` is a family of functions."""
    value = at.context.values.get(found.name)
    if value is None or not is_family(value.type):
        return None
    if len(found.indices) != 1:
        letter = found.name.rstrip("_")
        fix = f"write `{letter}_t`. Beside a function `{letter}`, declare the family as `{letter}_[1..k]`"
        raise Refusal(span, f"`{found.name}` is a family of functions, and takes one index: {fix}")
    return at.integer(found.indices[0], "an index")


def value_of(found: Found, span: Span, at: Reader) -> Expr:
    value = at.plain(Node("name", (), span, found.name), at.context)
    primes = [Tex("mark", span, "'")] * found.primes
    if member := member_of_family(found, span, at):
        value, found = at.entry(value, [member], span), replace(found, indices=())
    for script in found.indices:
        check_order(value, script, next(iter([*primes, *found.powers]), None))
        value = indexed(value, script, span, at)
    if found.primes and (found.primes > 1 or not depth_of(value.type)):
        fix = "write a derivative as `\\frac{d}{dx}`, or declare this name if it is a variable of its own"
        raise Undeclared(span, found.name + "_prime" * found.primes, fix)
    for power in (*primes, *found.powers):
        value = raised(value, power, span, at)
    return value


def undeclared(symbol: Lettered, span: Span, at: Reader, following: Tex | None) -> SourceError:
    head, scripts = symbol.head, [script for script in (symbol.upper, symbol.sub) if script]
    whole = symbol.spellings(symbol.sub, symbol.upper)[0]
    capital = at.variable(head.capitalize(), span)
    if symbol.font in OWN_FONTS and "_" in symbol.stem and at.declared(plain := without_fonts(head)):
        return Undeclared(span, head, f"formulas here have `{plain}` in another font too, so declare each by itself")
    if head in ("Delta", "d") and not scripts and following and following.base.kind == "letter":
        fix = "declare an increment whole, as in `given $\\Delta x$ in Real`, and write a derivative with `\\frac`"
        return Undeclared(span, head, fix)
    is_derived = at.declared(symbol.stem) and (
        symbol.upper or not {"prime", "dot", "ddot", "plus", "dagger"}.isdisjoint(symbol.marks)
    )
    if is_derived or (head in ("delta", "e") and symbol.sub) or head in ("pi", "const", "constant"):
        fix = "say what it is with `let`. A `given` alone makes it a new variable, of which nothing is known"
        return Undeclared(span, whole if symbol.upper else head, fix)
    if not head.isidentifier():
        return Undeclared(span, head, "these are words, so say what they stand for as a formula")
    if following and following.base.is_("brackets", "()") and head in ("O", "o") and not scripts:
        return Undeclared(span, head, "an order of growth is not read, so state a bound with its constant")
    if following and following.base.is_("brackets", "()") and not at.declared(head):
        fix = f"write `given {whole} : Real -> Real` for a function, or `given {whole} in Real` for a factor"
        return Undeclared(span, head, fix)
    if head == "I" and not scripts:
        return Undeclared(span, head, "for the identity matrix, write `let I = eye(n)`")
    if symbol.sub and capital and isinstance(capital.type, Matrix) and not at.declared(head):
        return Undeclared(
            span, head, f"for the entries of `{head.capitalize()}`, write `let {head} = {head.capitalize()}`"
        )
    if scripts:
        if at.declared(head):
            return Undeclared(
                span, whole, f"`{head}` takes no index, so declare it `in Real^k`, or `{whole}` as a name"
            )
        return Undeclared(span, head, f"write `given {head} in Real^k`, or `given {whole} in Real` for one name")
    return Undeclared(span, spelt_out(head))


def declared_whole(name: str, parts: Sequence[Tex], span: Span, at: Reader) -> Expr | None:
    """`P(x \\mid y)` where just that is declared, as a name. The indices in it index that name."""
    value = at.variable(name, span)
    if value is None:
        return None
    names = {spelling(node) for part in parts for node in part.walk() if lettered(node)}
    names |= {symbol.head for part in parts for node in part.walk() if (symbol := lettered(node))}
    if moved := sorted(name for name in at.context.moved if spelt_out(name) in names):
        raise Refusal(span, f"this is declared as one name, so it cannot vary with `{moved[0]}`: define the function")
    indices: dict[str, Expr] = {}
    for variable in _variables_in(parts, at):
        binder = at.binder_of(variable.symbol)
        is_bound = variable.symbol in at.context.bound
        in_range = binder and binder.domain and binder.domain.op is Op.RANGE and depth_of(value.type)
        if in_range or (is_bound and variable.type == INTEGER):
            indices.setdefault(brief(variable), variable)
        elif is_bound:
            raise Refusal(span, f"this is declared as one name, but `{brief(variable)}` varies here: define it")
    if len(indices) > depth_of(value.type) or (indices and isinstance(value.type, Number)):
        raise Refusal(span, f"this varies with `{next(iter(indices))}`: declare it as a family, with `[1..k]`")
    pending = list(indices.values())
    while pending:
        count = 2 if isinstance(value.type, Matrix) else 1
        value, pending = at.entry(value, pending[:count], span), pending[count:]
    return value
