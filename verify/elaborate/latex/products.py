"""What stands side by side: products, applications, and how far each operator reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.elaborate.calls import call_with
from verify.elaborate.latex import derivatives, ranges, symbols
from verify.elaborate.latex.reader import Reader, ambiguous, not_read
from verify.elaborate.latex.scripts import is_transposition, raised, scripted
from verify.elaborate.latex.symbols import Found
from verify.elaborate.latex.words import BUILT_IN, NOT_READ, TRACES, apply_built_in, with_words
from verify.elaborate.names import Undeclared
from verify.elaborate.printing import brief
from verify.elaborate.shapes import holds_numbers, unified
from verify.elaborate.substitute import free_symbols, root_of, substitute, without_lets
from verify.elaborate.tree import REAL, Expr, Matrix, Number, Op
from verify.syntax.latex.derivatives import Derivative, derivative_of
from verify.syntax.latex.names import Lettered, applied_name, lettered
from verify.syntax.latex.tree import Tex, run_of
from verify.syntax.source import SourceError
from verify.syntax.surface import between


@dataclass(frozen=True)
class Factor:
    value: Expr
    first: Tex  # how it starts
    sign: Tex | None = None  # the \cdot or / before it, if any


def product(tex: Tex, at: Reader) -> Expr:
    run = _Run(with_words(tex.factors, at), at)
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


def folded(factors: Sequence[Factor], at: Reader) -> Expr:
    """Juxtaposition binds more tightly than a sign: `2a \\cdot Bx` is `(2a) \\cdot (Bx)`."""
    groups: list[Factor] = []
    for factor in factors:
        if factor.sign or not groups:
            groups.append(factor)
            continue
        last = groups[-1]
        if last.sign and last.sign.text == "/":
            raise ambiguous(factor.value.span, "a factor of the divisor", "one of the quotient", "write `\\frac`")
        groups[-1] = replace(last, value=at.times(last.value, factor.value))
    result = groups[0].value
    for group in groups[1:]:
        result = _joined(result, group, groups, at)
    return result


def _joined(left: Expr, right: Factor, all_groups: Sequence[Factor], at: Reader) -> Expr:
    sign, value = right.sign or right.first, right.value
    vectors = holds_numbers(left.type) and holds_numbers(value.type)
    if sign.text == "⊙" and vectors:
        return _entrywise(left, value, sign, at)
    if sign.text not in ("·", "×", "*", "/", "@") or (vectors and sign.text == "×"):
        raise not_read(sign.span, f"`{sign.text}` between these terms")
    if sign.text == "·" and sum(holds_numbers(group.value.type) for group in all_groups) > 2 and vectors:
        raise ambiguous(sign.span, "`(a \\cdot b) c`", "`a (b \\cdot c)`")
    return at.times(left, value, sign.text if sign.text in ("·", "/") else "*")


def _entrywise(left: Expr, right: Expr, sign: Tex, at: Reader) -> Expr:
    _, type_ = unified([left, right], [sign.span], "the two sides of `\\odot` need", at.context)
    span = between(left.span, right.span)

    def entry(index: Expr) -> Expr:
        return at.times(at.entry(left, [index], span), at.entry(right, [index], span))

    return at.over(Op.BUILD, type_.low, type_.high, entry, span)  # type: ignore[union-attr]


def _arguments(brackets: Tex) -> Sequence[Tex]:
    inside = brackets.children[0] if brackets.children else None
    inside = inside.children[0] if inside and inside.kind == "group" and inside.children else inside
    if inside is None or (inside.kind == "list" and any(sign.text not in ("", ",", ";") for sign in inside.signs)):
        raise not_read(brackets.span, "this list of arguments", "part the arguments with commas")
    return inside.members


class _Run:
    def __init__(self, items: Sequence[Tex], at: Reader) -> None:
        self.items, self.at = list(items), at

    def factors(self) -> list[Factor]:
        factors: list[Factor] = []
        while self.items:
            if self.items[0].is_("at"):
                factors = [self._evaluated(factors)]
                continue
            sign = self.items.pop(0) if self.items[0].is_("times") else None
            if factors and not sign:
                _check_neighbours(factors[-1].first, self.items[0])
            first = self.items[0]
            factors.append(Factor(self.factor(), first, sign))
        return factors

    def _rest(self) -> list[Tex]:
        """All up to the end, or to a bar that evaluates."""
        count = next((n for n, item in enumerate(self.items) if item.is_("at")), len(self.items))
        rest, self.items = self.items[:count], self.items[count:]
        return rest

    def _brackets(self, *kinds: str) -> Tex | None:
        """The next item, if it is in brackets, with its scripts."""
        return self.items[0] if self.items and self.items[0].base.is_("brackets", *(kinds or ("()", "[]"))) else None

    def factor(self) -> Expr:
        item, at = self.items.pop(0), self.at
        derivative = derivative_of(item)
        if derivative:
            self._check_is_no_quotient(derivative, item)
            return self._derivative(derivative, item)
        if item.base.is_("operator", "sum", "prod"):
            return self._over(item)
        symbol = lettered(item)
        if symbol is None:
            if item.kind == "group" and item.children and item.children[0].kind != "run":
                raise ambiguous(item.span, "what the braces group", "what a reader sees, without them")
            return at(item)
        if brackets := self._brackets("()", "[]", "{}"):
            name, span = applied_name(item, brackets.base), between(item.span, brackets.span)
            if whole := symbols.declared_whole(name, (item, brackets.base), span, at):
                return scripted(whole, self.items.pop(0), at)
        found = symbols.find(symbol, item.span, at)
        if found is None:
            return self._undeclared(symbol, item)
        if symbols.is_function(found, at) and self._brackets():
            return self._applied(found, item, self.items.pop(0))
        value = symbols.value_of(found, item.span, at)
        if self._names_its_variables(value):
            return scripted(value, self.items.pop(0), at)
        return value

    def _check_is_no_quotient(self, derivative: Derivative, item: Tex) -> None:
        """`\\frac{da}{db}` with a real variable `d`. A size `d` would simply cancel, so nobody means that."""
        letter = self.at.variable("d", item.span) if derivative.by_letter else None
        if letter and letter.type == REAL and derivative.operand:
            raise ambiguous(item.span, "a derivative", "a quotient with the variable `d`", "write `\\mathrm{d}`")

    def _names_its_variables(self, value: Expr) -> bool:
        """`J(\\theta)` after `let J = …`, where the brackets only say what J depends on."""
        brackets = self._brackets("()")
        if not (brackets and brackets.base.children and value.symbol and value.symbol.value):
            return False
        named = [lettered(member) for member in brackets.base.children[0].members]
        variables = [self.at.variable(symbol.name, brackets.span) if symbol else None for symbol in named]
        if not all(variable and variable.symbol for variable in variables):
            return False
        return len(variables) > 1 or any(each and each.symbol in free_symbols(value) for each in variables)

    def _applied(self, found: Found, head: Tex, brackets: Tex) -> Expr:
        at, span = self.at, between(head.span, brackets.span)
        arguments = [at(argument) for argument in _arguments(brackets.base)]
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
        if item.base.kind == "word" and word in ("min", "max") and (symbol.sub or not self._brackets("()", "[]", "{}")):
            return self._over(item)
        if item.base.kind == "word" and word in BUILT_IN:
            return self._built_in(symbol, item)
        if item.base.kind == "word" and word in NOT_READ:
            raise not_read(item.span, f"`{word}`")
        if item.base.kind == "word" and self._brackets():
            raise Undeclared(item.span, word, f"write `define {word}(x in Real) = …`, or `given {word} : Real -> Real`")
        raise symbols.undeclared(symbol, item.span, at)

    def _euler(self, symbol: Lettered, item: Tex) -> Expr:
        first, *later = symbol.whole_powers or (Tex("number", item.span, "1"),)
        value = self.at.call("exp", item.span, self.at(first))
        for power in later:
            value = raised(value, power, item.span, self.at)
        return value

    def _over(self, operator: Tex) -> Expr:
        body = self._rest()
        if not body or body[0].is_("times"):
            raise SourceError(
                operator.span, f"this `\\{operator.base.text}` has nothing to act on: add a term after it"
            )
        return ranges.over(operator, run_of(body), self.at)

    def _built_in(self, symbol: Lettered, item: Tex) -> Expr:
        at, word = self.at, symbol.head
        if not self.items or self.items[0].kind in ("times", "at"):
            raise SourceError(item.span, f"`{word}` lacks its argument: write it in brackets")
        brackets = self._brackets("()", "[]", "{}")
        if brackets is None:
            arguments = [self._matrix_product() if word in TRACES else self.factor()]
            span = between(item.span, arguments[0].span)
            self._check_argument_ends(word)
        else:
            self.items.pop(0)
            arguments, span = [at(each) for each in _arguments(brackets.base)], between(item.span, brackets.span)
            if word in ("log", "ln", "lg") and (brackets.sup or self._brackets("()")):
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

    def _derivative(self, derivative: Derivative, item: Tex) -> Expr:
        at = self.at
        variables = derivatives.variables_of(derivative, at)
        if derivative.operand:
            operand = at(derivative.operand)
            point = self._point_after(operand, derivative)
            if point:
                return derivatives.differentiated(point, variables, item.span, at)
            return derivatives.differentiated(operand, variables, item.span, at)
        if not self.items or self.items[0].kind in ("times", "at"):
            raise SourceError(item.span, "this derivative has nothing to act on: add a term after it")
        if tight := self._derivative_of_a_name(derivative, variables, item):
            return tight
        operand = self._reach(variables)
        span = between(item.span, operand.span)
        variables = variables or [derivatives.only_variable(operand, item.span)] * derivative.order
        return derivatives.differentiated(operand, variables, span, at)

    def _point_after(self, operand: Expr, derivative: Derivative) -> Expr | None:
        """`\\frac{df}{dx}(a)` is the derivative of the function `f` at `a`, or else `\\frac{df}{dx}` times `a`."""
        symbol = lettered(derivative.operand) if derivative.operand else None
        found = symbols.find(symbol, operand.span, self.at) if symbol and self._brackets("()") else None
        if not (found and symbols.is_function(found, self.at)):
            return None
        brackets = self.items[0]
        names = [lettered(member) for member in _arguments(brackets.base)]
        if brackets.kind == "script" or not all(names):
            raise ambiguous(brackets.span, "the point of the derivative", "a factor", "write `f'(…)`, or `\\cdot`")
        return self._applied(found, derivative.operand or brackets, self.items.pop(0))

    def _derivative_of_a_name(self, derivative: Derivative, variables: Sequence[Expr], item: Tex) -> Expr | None:
        """`\\nabla f(x)` and `\\nabla_w L` are tight: a transposition or a factor after them acts on the gradient."""
        at, head = self.at, self.items[0]
        symbol = lettered(head)
        found = symbols.find(symbol, head.span, at) if symbol else None
        if found is None:
            return None
        is_function = symbols.is_function(found, at)
        is_applied = is_function and len(self.items) > 1 and self.items[1].base.is_("brackets", "()", "[]")
        count = 1 + is_applied
        last, power = derivatives.split_transposition(self.items[count - 1])
        value = at.context.values.get(found.name)
        is_number = value is not None and isinstance(value.type, Number)
        if not (is_function or is_number) or (variables and not power) or (is_number and not value.symbol.value):  # type: ignore[union-attr]
            return None
        if not variables and is_applied and last.kind == "script":
            power, last = last.sup, last.base  # the inverse of a Hessian, or a square
        span, operand = between(item.span, last.span), run_of([*self.items[: count - 1], last])
        del self.items[:count]
        if variables:
            result = derivatives.differentiated(at(operand), variables, span, at)
        elif is_function:
            points = [at(each) for each in _arguments(last)] if is_applied else []
            point = (
                points[0] if len(points) == 1 else None if points else derivatives.only_parameter(found.name, span, at)
            )
            if point is None or found.primes or (is_applied and found.powers):
                raise SourceError(
                    span, "it is not clear in which variable this gradient is taken: write `\\nabla_x f(x)`"
                )
            result = derivatives.of_function(found.name, point, derivative.order, span, at)
        else:
            whole = at(operand)
            if self._names_its_variables(whole):
                variables = [at(each) for each in _arguments(self._brackets() or head)]
                _, power = derivatives.split_transposition(self.items.pop(0))
            variable = variables[0] if len(variables) == 1 else derivatives.only_variable(whole, span)
            result = derivatives.differentiated(whole, [variable] * derivative.order, span, at)
        return raised(result, power, span, at) if power else result

    def _reach(self, variables: Sequence[Expr]) -> Expr:
        """What `\\frac{d}{dx}` acts on: as little as makes a number that varies, unless more of the run varies too."""
        at, roots = self.at, {root_of(variable) for variable in variables}
        rest = _Run(self._rest(), at)
        factors: list[Factor] = []
        remainders: list[list[Tex]] = []
        while rest.items:
            sign = rest.items.pop(0) if rest.items[0].is_("times") else None
            first = rest.items[0]
            factors.append(Factor(rest.factor(), first, sign))
            remainders.append(list(rest.items))
        varies = [not roots or not roots.isdisjoint(free_symbols(factor.value)) for factor in factors]
        ends = [end for end in range(1, len(factors) + 1) if any(varies[:end]) and _is_number(factors[:end], at)]
        end = ends[0] if ends else len(factors)
        further = [later for later in ends if any(varies[end:later])]
        if further and _is_open_ended(factors[end - 1]) and not factors[end].sign:
            end = further[-1]
        elif further:
            raise ambiguous(factors[end].value.span, "a factor that is differentiated too", "one after the derivative")
        self.items[:0] = remainders[end - 1]
        return folded(factors[:end], at)


def _is_number(factors: Sequence[Factor], at: Reader) -> bool:
    try:
        return isinstance(folded(factors, at).type, Number)
    except SourceError:
        return False


def _is_open_ended(factor: Factor) -> bool:
    """In `\\frac{d}{dx} x e^x` nobody takes the derivative of `x` alone."""
    value = factor.value.args[0] if factor.value.op is Op.POWER else factor.value
    return lettered(factor.first) is not None and value.symbol is not None and value.symbol.value is None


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
