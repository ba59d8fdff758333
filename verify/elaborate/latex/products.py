"""What stands side by side: products, applications, and how far each operator reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import SourceError, between
from verify.elaborate.calls import call_with
from verify.elaborate.latex import derivatives, ranges, symbols
from verify.elaborate.latex.factors import Factor, arguments_in, folded
from verify.elaborate.latex.reach import read_derivative
from verify.elaborate.latex.reader import Reader, ambiguous, not_read
from verify.elaborate.latex.scripts import is_transposition, raised, scripted
from verify.elaborate.latex.symbols import Found
from verify.elaborate.latex.words import BUILT_IN, NOT_READ, TRACES, apply_built_in, with_words
from verify.elaborate.names import Undeclared
from verify.elaborate.printing import brief
from verify.elaborate.substitute import free_symbols, substitute, without_lets
from verify.elaborate.tree import Expr, Matrix, Number, Op
from verify.syntax.latex.derivatives import derivative_of
from verify.syntax.latex.names import Lettered, applied_name, lettered
from verify.syntax.latex.tree import Tex, run_of


def product(tex: Tex, at: Reader) -> Expr:
    run = Run(with_words(tex.factors, at), at)
    factors = run.factors()
    arrays = [factor for factor in factors if not isinstance(factor.value.type, Number)]
    if len(arrays) == 1 and arrays[0].value.op is Op.TRANSPOSE and (symbol := lettered(arrays[0].first)):
        _check_prime_transposes(symbol, arrays[0].first, at)
    return replace(folded(factors, at), span=tex.span)


def _check_prime_transposes(symbol: Lettered, tex: Tex, at: Reader) -> None:
    """Outside a matrix product, `w'` is as likely a second vector."""
    found = symbols.find(symbol, tex.span, at)
    if found and found.primes:
        raise Undeclared(
            tex.span, symbol.head, f"declare it, or for the transpose write `let {symbol.head} = {found.name}^T`"
        )


class Run:
    """The items that are still to be read. An operator takes what it acts on from them."""

    def __init__(self, items: Sequence[Tex], at: Reader) -> None:
        self.items, self.at = list(items), at

    def factors(self) -> list[Factor]:
        factors: list[Factor] = []
        while self.items:
            if self.items[0].is_("at"):
                factors = [self._evaluated(factors)]
                continue
            if factors:
                _check_neighbours(factors[-1].first, self.items[0])
            factors.append(self.signed_factor())
        return factors

    def signed_factor(self) -> Factor:
        sign = self.items.pop(0) if self.items[0].is_("times") else None
        first = self.items[0]
        return Factor(self.factor(), first, sign)

    def rest(self) -> list[Tex]:
        """All up to the end, or to a bar that evaluates."""
        count = next((n for n, item in enumerate(self.items) if item.is_("at")), len(self.items))
        rest, self.items = self.items[:count], self.items[count:]
        return rest

    def brackets(self, *kinds: str) -> Tex | None:
        """The next item, if it is in brackets, with its scripts."""
        return self.items[0] if self.items and self.items[0].base.is_("brackets", *(kinds or ("()", "[]"))) else None

    def factor(self) -> Expr:
        item, at = self.items.pop(0), self.at
        derivative = derivative_of(item)
        if derivative:
            return read_derivative(derivative, item, self)
        if item.base.is_("operator", "sum", "prod"):
            return self._over(item)
        symbol = lettered(item)
        if symbol is None:
            if item.kind == "group" and item.children and item.children[0].kind != "run":
                raise ambiguous(item.span, "what the braces group", "what a reader sees, without them")
            return at(item)
        if brackets := self.brackets("()", "[]", "{}"):
            name, span = applied_name(item, brackets.base), between(item.span, brackets.span)
            if whole := symbols.declared_whole(name, (item, brackets.base), span, at):
                return scripted(whole, self.items.pop(0), at)
        found = symbols.find(symbol, item.span, at)
        if found is None:
            return self._undeclared(symbol, item)
        if symbols.is_function(found, at) and self.brackets():
            return self.applied(found, item, self.items.pop(0))
        value = symbols.value_of(found, item.span, at)
        if self.names_its_variables(value):
            return scripted(value, self.items.pop(0), at)
        return value

    def names_its_variables(self, value: Expr) -> bool:
        """`J(\\theta)` after `let J = …`, where the brackets only say what J depends on."""
        brackets = self.brackets("()")
        if not (brackets and brackets.base.children and value.symbol and value.symbol.value):
            return False
        named = [lettered(member) for member in brackets.base.children[0].members]
        variables = [self.at.variable(symbol.name, brackets.span) if symbol else None for symbol in named]
        if not all(variable and variable.symbol for variable in variables):
            return False
        return len(variables) > 1 or any(each and each.symbol in free_symbols(value) for each in variables)

    def applied(self, found: Found, head: Tex, brackets: Tex) -> Expr:
        at, span = self.at, between(head.span, brackets.span)
        arguments = [at(argument) for argument in arguments_in(brackets.base)]
        if found.primes:
            if len(arguments) != 1:
                raise not_read(head.span, "a prime on a function of several variables", "write `\\partial`")
            value = derivatives.of_function(found.name, arguments[0], found.primes, span, at)
        else:
            value = call_with(found.name, arguments, span, at.context, at.plain)
        for power in found.powers:
            if not (power.is_("number") or is_transposition(power)):
                raise ambiguous(power.span, "a power of the value", "another function", "put it after the brackets")
            value = raised(value, power, span, at)
        return scripted(value, brackets, at)

    def _undeclared(self, symbol: Lettered, item: Tex) -> Expr:
        at, word = self.at, symbol.head
        if word == "e" and not symbol.sub and symbol.font != "bold":
            return self._euler(symbol, item)
        if identity := symbols.identity_matrix(symbol, item.span, at):
            return identity
        if item.base.kind == "word" and word in ("min", "max") and (symbol.sub or not self.brackets("()", "[]", "{}")):
            return self._over(item)
        if item.base.kind == "word" and word in BUILT_IN:
            return self._built_in(symbol, item)
        if item.base.kind == "word" and word in NOT_READ:
            raise not_read(item.span, f"`{word}`")
        if item.base.kind == "word" and self.brackets():
            raise Undeclared(item.span, word, f"write `define {word}(x in Real) = …`, or `given {word} : Real -> Real`")
        raise symbols.undeclared(symbol, item.span, at)

    def _euler(self, symbol: Lettered, item: Tex) -> Expr:
        first, *later = symbol.whole_powers or (Tex("number", item.span, "1"),)
        value = self.at.call("exp", item.span, self.at(first))
        for power in later:
            value = raised(value, power, item.span, self.at)
        return value

    def _over(self, operator: Tex) -> Expr:
        body = self.rest()
        if not body or body[0].is_("times"):
            raise SourceError(
                operator.span, f"this `\\{operator.base.text}` has nothing to act on: add a term after it"
            )
        return ranges.over(operator, run_of(body), self.at)

    def _built_in(self, symbol: Lettered, item: Tex) -> Expr:
        at, word = self.at, symbol.head
        if not self.items or self.items[0].kind in ("times", "at"):
            raise SourceError(item.span, f"`{word}` lacks its argument: write it in brackets")
        brackets = self.brackets("()", "[]", "{}")
        if brackets is None:
            arguments = [self._matrix_product() if word in TRACES else self.factor()]
            span = between(item.span, arguments[0].span)
            self._check_argument_ends(word)
        else:
            self.items.pop(0)
            arguments, span = [at(each) for each in arguments_in(brackets.base)], between(item.span, brackets.span)
            if word in ("log", "ln", "lg") and (brackets.sup or self.brackets("()")):
                raise ambiguous(span, "a logarithm of all of this", "one of the first brackets only")
            if word in TRACES and brackets.sup:
                raise ambiguous(span, f"a power inside `{word}`", "one outside it")
        value = apply_built_in(symbol, arguments, span, at)
        return scripted(value, brackets, at) if brackets else value

    def _matrix_product(self) -> Expr:
        """`tr ABC` is the trace of the product."""
        value = self.factor()
        while self.items and self.items[0].kind not in ("times", "at") and self.items[0].base.kind != "word":
            if self.items[0].base.spaced and isinstance(value.type, Matrix):
                break
            value = self.at.times(value, self.factor())
        return value

    def _check_argument_ends(self, word: str) -> None:
        """Without brackets, `\\log a b` may be either."""
        following = next((item for item in self.items if not item.is_("times")), None)
        if following is None or following.is_("at"):
            return
        if not (following.base.is_("word", *BUILT_IN) or following.base.is_("operator")):
            raise ambiguous(following.span, f"a factor inside `{word}`", "one after it")

    def _evaluated(self, factors: Sequence[Factor]) -> Factor:
        """`g(x)|_{x=0}`."""
        bar, at = self.items.pop(0), self.at
        values = {}
        for member in bar.sub.members if bar.sub and not bar.sup else (bar,):
            is_equation = member.kind == "chain" and [sign.text for sign in member.signs] == ["="]
            variable = at(member.children[0]) if is_equation else None
            if variable is None or variable.symbol is None:
                raise not_read(bar.span, "this kind of evaluation", "write `|_{x=0}` with a declared `x`")
            values[variable.symbol] = at.compare(variable, "=", at(member.children[1]), member.span).args[1]
        if any(symbol in free_symbols(factor.value) for factor in factors[:-1] for symbol in values):
            raise ambiguous(bar.span, "a value for the last factor", "one for the whole product")
        whole = folded(factors, at)
        if not free_symbols(whole) >= values.keys():
            raise SourceError(bar.span, f"`{brief(whole)}` does not depend on this variable: say what it is with `let`")
        return Factor(substitute(without_lets(whole), values), bar)


def _check_neighbours(left: Tex, right: Tex) -> None:
    if (
        right.base.is_("number")
        and right.base.font != "bold"
        and not right.sup
        and (lettered(left) or left.base.is_("number"))
    ):
        raise ambiguous(right.span, "a factor", "part of a script or a number", "add braces, or write `\\cdot`")
    if left.is_("number") and right.kind == "fraction" and all(part.is_("number") for part in right.children):
        raise ambiguous(right.span, "a product", "a mixed number", "write `\\cdot` or `+`")
