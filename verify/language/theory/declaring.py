"""Operators on numbers, whose needs, derivative and regularity are written in the language."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NoReturn

from verify.catalogue import Incomplete
from verify.documents.source import Span
from verify.kernel.arithmetic import ZERO
from verify.kernel.binders import apply, built, function
from verify.kernel.formulas import FALSE, TRUE
from verify.kernel.signature import BINDERS, FUNCTIONS, Binder, Function, declare
from verify.kernel.terms import Rational, Rejected, Sort, Term, variable
from verify.language.lowering.terms import Lowering, sort_of
from verify.language.terms.context import Context
from verify.language.terms.shapes import fitted
from verify.language.theory.reading import read_alone
from verify.language.tree.built_ins import Layout, Operator
from verify.language.tree.expressions import INTEGER, REAL, TRUTH, Definition, Expr, Number, Op, Type
from verify.language.tree.substitute import is_integral, substitute

SignOf = Callable[[Expr], int]


def any_sign(term: Expr, of: SignOf) -> int:
    return -1


def not_negative(term: Expr, of: SignOf) -> int:
    return 0


def positive(term: Expr, of: SignOf) -> int:
    return 1


def sign_of_argument(term: Expr, of: SignOf) -> int:
    return of(term.args[0])


def no_need(term: Expr) -> None:
    return None


def never_exact(*numbers: Rational) -> None:
    return None


class Signature:
    """`binomial(n in Int, k in Int)`. A text about it is read only once it is needed, since most checks need none."""

    def __init__(self, written: str) -> None:
        self.name, _, self.binders = written.removesuffix(")").partition("(")
        pairs = [binder.split(" in ") for binder in self.binders.split(", ") if binder]
        self.takes = [{"Real": REAL, "Int": INTEGER}[kind] for _, kind in pairs]
        self.form = f"{self.name}({', '.join(name for name, _ in pairs)})" if pairs else self.name

    def typed(self, text: str, arguments: Sequence[Expr]) -> Expr:
        return written_out(self.binders, text, arguments)

    def lowered(self, text: str) -> Callable[..., Term]:
        """The text as a function of the kernel's terms."""

        @cache
        def general() -> Term:
            read = _definition(self.binders, text)
            parameters = {
                binder.symbol: variable(binder.symbol.name, sort_of(binder.symbol.type)) for binder in read.binders
            }
            return function(list(parameters.values()), Lowering().at(read.body, parameters))

        return lambda *arguments: TRUE if text == "true" else apply(general(), arguments)


@cache
def _definition(binders: str, text: str) -> Definition:
    read = read_alone(f"define f({binders}) = {text}", "meaning.py")
    if not isinstance(read, Definition):
        raise Incomplete(f"`{text}` is no term")
    return read


def written_out(binders: str, text: str, arguments: Sequence[Expr]) -> Expr:
    """A term in the language, at arguments for its sizes and then its binders."""
    read = _definition(binders, text)
    return substitute(read.body, {binder.symbol: each for binder, each in zip(read.binders, arguments, strict=True)})


def on_numbers(
    signature: str,
    *,
    gives: Number | None,
    means: str | Callable[..., Term],
    needs: str,
    sign: Callable[[Expr, SignOf], int],
    latex: tuple[str, ...],
    typeset: tuple[Layout, str],
    sympy: str,
) -> Operator:
    """One that `means` something which the kernel knows. With no `gives`, it is an integer where its arguments are."""
    own = Signature(signature)
    build = own.lowered(means) if isinstance(means, str) else means

    def shape(args: Sequence[Expr], span: Span, context: Context) -> tuple[Sequence[Expr], Type]:
        place = f"the argument of `{own.name}`"
        numbers = [fitted(arg, wanted, context, place) for arg, wanted in zip(args, own.takes, strict=True)]
        return numbers, gives or Number(all(is_integral(arg.type) for arg in numbers))

    return Operator(
        name=own.name,
        form=own.form,
        latex=latex,
        typeset=typeset,
        sympy=sympy,
        shape=shape,
        lower=lambda lowering, term, env, _: build(*[lowering.at(arg, env) for arg in term.args]),
        needs=no_need if needs == "true" else lambda term: own.typed(needs, term.args),
        sign=sign,
    )


def new_function(
    signature: str,
    *,
    gives: Number | None,
    exactly: Callable[..., Rational | None],
    derivative: str,
    continuous: str,
    differentiable: str,
    **written: Any,
) -> Operator:
    """One that the kernel keeps as an atom, known only by these and by its laws. The rest is as for `on_numbers`."""
    own = Signature(signature)
    meaning = Function(
        takes=tuple(map(sort_of, own.takes)),
        gives=sort_of(gives or REAL),
        exactly=exactly,
        slope=own.lowered(derivative),
        continuous=own.lowered(continuous),
        differentiable=own.lowered(differentiable),
    )
    declare(FUNCTIONS, own.name, meaning)
    return on_numbers(signature, gives=gives, means=lambda *arguments: built(own.name, arguments), **written)


def defined_by(binders: str, text: str, arguments: Sequence[Expr]) -> Expr:
    """A statement in the language, at arguments for its sizes and then its binders."""
    return Expr(Op.CALL, tuple(arguments), TRUTH, arguments[-1].span, definition=_definition(binders, text))


def new_entries(name: str, takes: tuple[Sort, ...], gives: Sort = "real") -> None:
    """Gives the kernel a number, or a vector by entries, that only laws describe. Its regularity is not known."""
    nowhere = {"continuous": lambda *_: FALSE, "differentiable": lambda *_: FALSE}
    declare(FUNCTIONS, name, Function(takes=takes, gives=gives, exactly=never_exact, slope=lambda *_: ZERO, **nowhere))


def new_extreme(name: str) -> None:
    """Gives the kernel a least upper bound over a set."""
    declare(BINDERS, name, Binder("extreme", "set", ("real", "bool")))


def part_of_a_form(name: str, lower: Callable[..., Term] | None = None) -> Operator:
    """One that has no word of its own. With no `lower`, it has no meaning outside the operator that takes it."""

    def refuse(*_: object) -> NoReturn:
        raise Rejected(f"`{name}` has no meaning by itself")

    written: dict[str, Any] = {"form": "", "latex": (), "typeset": ("word", name), "sympy": ""}
    return Operator(name=name, shape=refuse, lower=lower or refuse, needs=no_need, sign=any_sign, **written)


def over_a_range(
    name: str,
    word: str,
    typeset: str,
    *,
    shape: Callable[[Expr, Context], Expr],
    lower: Callable[..., Term],
    needs: Callable[[Expr], Expr | None],
    sign: Callable[[Expr, SignOf], int],
) -> Operator:
    """`word(e for i in 1..k)`. `shape` checks the body, whose type it has. LaTeX knows its sign by `word`."""
    return Operator(
        name=name,
        form=f"{word}(e for i in 1..k)",
        latex=(),
        typeset=("large", typeset),
        sympy="",
        shape=lambda args, _, context, binders: (args, shape(args[0], context).type),
        lower=lower,
        needs=needs,
        sign=sign,
    )
