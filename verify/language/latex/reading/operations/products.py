"""What stands side by side: products, applications, and how far each operator reaches."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from verify.documents.source import Span, between
from verify.language.latex.parsing.binding import EXTREMES, GATHERED, bound_by, free_letters, is_big_operator
from verify.language.latex.parsing.derivatives import derivative_of
from verify.language.latex.parsing.names import Lettered, applied_name, lettered
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.calculus.gathering import BETWEEN_ENDS
from verify.language.latex.reading.calculus.integrals import change_between, integral
from verify.language.latex.reading.calculus.limits import limit
from verify.language.latex.reading.chance import named
from verify.language.latex.reading.chance.densities import density_at_its_arguments
from verify.language.latex.reading.chance.information import measure_of_information
from verify.language.latex.reading.chance.means import over_outcomes
from verify.language.latex.reading.chance.signs import word_of
from verify.language.latex.reading.matrices.functions import determinant_after, function_of_a_matrix
from verify.language.latex.reading.names import symbols
from verify.language.latex.reading.names.fixed_signs import check_is_a_factor, check_sign, condition_after
from verify.language.latex.reading.names.function_names import (
    BUILT_IN,
    FUNCTION_NAMES,
    LOGARITHMS,
    TRACES,
    TRIGONOMETRIC,
    kin_of,
)
from verify.language.latex.reading.names.lacking import lacking
from verify.language.latex.reading.names.scripts import is_transposition, raised, scripted
from verify.language.latex.reading.names.symbols import Found
from verify.language.latex.reading.names.units import unit
from verify.language.latex.reading.names.words import apply_built_in, with_words
from verify.language.latex.reading.operations import derivatives, over
from verify.language.latex.reading.operations.arguments import at_its_arguments, check_is_a_product, entry_in_brackets
from verify.language.latex.reading.operations.entries import OF_AN_ARRAY
from verify.language.latex.reading.operations.evaluation import evaluated
from verify.language.latex.reading.operations.factors import Factor, arguments_in, folded
from verify.language.latex.reading.operations.reach import read_derivative
from verify.language.latex.reading.operations.tables import entry_of_table
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.latex.reading.sets import set_of
from verify.language.terms.calls import call_with
from verify.language.terms.names import Undeclared
from verify.language.tree.built_ins import by_latex
from verify.language.tree.expressions import INTEGER, Expr, Matrix, Number, Op

_PROJECTIONS = ("Pi", "proj", "Proj")
_OF_CALCULUS = {"∫": integral, "lim": limit, BETWEEN_ENDS: change_between}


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
                factors = evaluated(factors, self.items.pop(0), self.at)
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
        value = self._bare_factor()
        if self.items and self.items[0].base.is_("mark", "!") and (operator := by_latex().get("!")):
            mark = self.items.pop(0)
            if self.items and self.items[0].base.is_("mark", "!"):
                raise not_read(mark.span, "a double factorial", "for two factorials, write `(n!)!`")
            value = scripted(self.at.call(operator.word, between(value.span, mark.span), value), mark, self.at)
        return value

    def _bare_factor(self) -> Expr:
        item, at = self.items.pop(0), self.at
        derivative = derivative_of(item)
        if derivative:
            return read_derivative(derivative, item, self)
        if item.base.is_("operator", "sum", "prod"):
            return self._over(item)
        if item.base.font == GATHERED and item.base.text in _OF_CALCULUS:
            return _OF_CALCULUS[item.base.text](item, self.items.pop(0), at)
        if (condition := condition_after(item, self.items[:1])) and (operator := by_latex().get("𝟙")):
            if item.sub and (following := self.brackets("()")):
                raise ambiguous(following.span, "a factor", "the indicator's argument", "write `\\cdot`, or drop it")
            brackets = None if item.sub else self.items.pop(0)
            value = at.call(operator.word, between(item.span, (brackets or item).span), at.assumed.statement(condition))
            return scripted(value, brackets, at) if brackets else value
        symbol = lettered(item)
        if symbol is None:
            if item.kind == "group" and item.children and item.children[0].kind != "run":
                raise ambiguous(item.span, "what the braces group", "what a reader sees, without them")
            return at(item)
        if brackets := self.brackets("()", "[]", "{}"):
            name, span = applied_name(item, brackets.base), between(item.span, brackets.span)
            if whole := symbols.declared_whole(name, (item, brackets.base), span, at):
                return scripted(whole, self.items.pop(0), at)
        following = next(iter(self.items), None)
        if word := word_of(item, following, at):
            return over_outcomes(word, item, self)
        if of_a_distribution := self._of_a_distribution(item):
            return of_a_distribution
        check_sign(item, following)
        if of_a_matrix := function_of_a_matrix(symbol, item, self):
            return of_a_matrix
        found = symbols.find(symbol, item.span, at)
        if found is None:
            return self._undeclared(symbol, item)
        if at.is_a_function(found.name):
            if brackets:
                return self.applied(found, item, self.items.pop(0))
            if item.base.kind == "word" and following and following.kind not in ("times", "at"):
                argument = self._unbracketed_argument(symbol.head)
                return self._call(found, [argument], between(item.span, argument.span))
            return symbols.value_of(found, item.span, at)
        value = symbols.value_of(found, item.span, at)
        if brackets and (entry := entry_of_table(value, brackets.base, at)):
            return scripted(entry, self.items.pop(0), at)
        check_is_a_factor(item, following, isinstance(value.type, Number))
        if brackets and (applied := at_its_arguments(item, value, value, brackets.base, at)):
            return scripted(applied, self.items.pop(0), at)
        if brackets and (entry := entry_in_brackets(value, brackets.base, at)):
            return scripted(entry, self.items.pop(0), at)
        if brackets:
            check_is_a_product(item, value, brackets.base, at)
        return value

    def _of_a_distribution(self, item: Tex) -> Expr | None:
        """A density, a divergence or an entropy."""
        at, brackets = self.at, self.brackets("()", "[]", "{}")
        value = density_at_its_arguments(item, brackets.base if brackets else None, at)
        if value is None and brackets:
            written = named.named_in([item, brackets.base], at)
            is_meant = written is not None and named.is_a_density(written, at)
            value = (
                named.density(written, at) if written and is_meant else measure_of_information(item, brackets.base, at)
            )
        return scripted(value, self.items.pop(0), at) if value else None

    def applied(self, found: Found, head: Tex, brackets: Tex) -> Expr:
        arguments = [self.at(argument) for argument in arguments_in(brackets.base)]
        span = between(head.span, brackets.span)
        return scripted(self._call(found, arguments, span), brackets, self.at)

    def _call(self, found: Found, arguments: Sequence[Expr], span: Span) -> Expr:
        at, member = self.at, symbols.member_of_family(found, span, self.at)
        if found.primes:
            if len(arguments) != 1:
                raise not_read(span, "a prime on a function of several variables", "write `\\partial`")
            derivatives.check_is_of_one_variable(found.name, span, at)
            value = derivatives.primed(found.name, arguments[0], found.primes, span, at, member)
        else:
            value = call_with(found.name, arguments, span, at.context, at.plain, member)
        for power in found.powers:
            if not (power.is_("number") or is_transposition(power)):
                raise ambiguous(power.span, "a power of the value", "another function", "put it after the brackets")
            value = raised(value, power, span, at)
        return value

    def _undeclared(self, symbol: Lettered, item: Tex) -> Expr:
        at, word = self.at, symbol.head
        if word == "e" and not symbol.sub and symbol.font != "bold":
            return self._euler(symbol, item)
        if value := unit(symbol, item, next(iter(self.items), None), at):
            return value
        if item.base.is_("letter") and not item.base.font and not symbol.sub and word in by_latex():
            if by_latex()[word].arity and self.brackets("()"):
                return self._built_in(symbol, item)
            if not by_latex()[word].arity:
                return self._constant(symbol, item)
        if (
            item.base.kind == "word"
            and word in EXTREMES
            and (symbol.sub or word not in BUILT_IN or not self.brackets("()", "[]", "{}"))
        ):
            return self._over(item)
        if item.base.kind == "word" and word in BUILT_IN:
            return self._built_in(symbol, item)
        if item.base.kind == "word" and _is_a_primed_built_in(symbol) and self.brackets("()"):
            return self._primed_built_in(symbol, item, self.items.pop(0))
        if item.is_("word", *OF_AN_ARRAY) and (brackets := self.brackets()) and len(arguments_in(brackets.base)) == 1:
            value = OF_AN_ARRAY[word](at(arguments_in(brackets.base)[0]), between(item.span, brackets.span), at)
            return scripted(value, self.items.pop(0), at)
        if word in _PROJECTIONS and symbol.sub and not item.sup and (brackets := self.brackets("()", "[]")):
            [point, *others] = [at(each) for each in arguments_in(brackets.base)]
            value = at.call("project", between(item.span, brackets.span), point, set_of(symbol.sub, at), *others)
            return scripted(value, self.items.pop(0), at)
        if error := lacking(symbol, item, at):
            raise error
        if item.base.kind == "word" and word in FUNCTION_NAMES:
            fix = f"it is not built in, so write `define {word}(x in Real) = …`, or leave this formula unchecked"
            raise Undeclared(item.span, word, fix)
        if item.base.kind == "word" and (self.brackets() or symbol.font == "operator"):
            raise Undeclared(item.span, word, f"write `define {word}(x in Real) = …`, or `given {word} : Real -> Real`")
        raise symbols.undeclared(symbol, item.span, at, next(iter(self.items), None))

    def _primed_built_in(self, symbol: Lettered, item: Tex, brackets: Tex) -> Expr:
        at, points, span = self.at, arguments_in(brackets.base), between(item.span, brackets.span)
        if len(points) != 1:
            raise not_read(span, "a prime on a function of several variables", "give it one argument")
        slope = derivatives.primed(by_latex()[symbol.stem].word, at(points[0]), len(symbol.marks), span, at, None)
        return scripted(slope, brackets, at)

    def _euler(self, symbol: Lettered, item: Tex) -> Expr:
        first, *later = symbol.whole_powers or (Tex("number", item.span, "1"),)
        value = self.at.call("exp", item.span, self.at(first))
        for power in later:
            value = raised(value, power, item.span, self.at)
        return value

    def _constant(self, symbol: Lettered, item: Tex) -> Expr:
        brackets, word = self.brackets("()", "[]"), symbol.head
        inside = brackets.base.children[0] if brackets and brackets.base.children else None
        if inside and word in inside.letters:
            raise ambiguous(item.span, f"the number `{word}`", "a probability", "declare it, or write `\\cdot`")
        if symbol.upper or (inside and inside.kind != "sum"):
            raise ambiguous(item.span, f"the number `{word}`", "a function", "declare it, or write `\\cdot`")
        value = self.at.call(by_latex()[word].word, item.span)
        for power in symbol.powers:
            value = raised(value, power, item.span, self.at)
        return value

    def _over(self, operator: Tex) -> Expr:
        body = self.rest()
        if not body or body[0].is_("times"):
            raise Refusal(operator.span, f"this `\\{operator.base.text}` has nothing to act on: add a term after it")
        count = over.reach(operator, body)
        self.items[:0] = body[count:]
        return over.over(operator, run_of(body[:count]), self.at)

    def _built_in(self, symbol: Lettered, item: Tex) -> Expr:
        at, word = self.at, symbol.head
        if not self.items or self.items[0].kind in ("times", "at"):
            raise Refusal(item.span, f"`{word}` lacks its argument: write it in brackets")
        brackets = self.brackets("()", "[]", "{}")
        if brackets is None:
            arguments = [self._unbracketed_argument(word)]
            span = between(item.span, arguments[0].span)
        else:
            self.items.pop(0)
            arguments, span = [at(each) for each in arguments_in(brackets.base)], between(item.span, brackets.span)
            if word in TRIGONOMETRIC and self._may_go_on_with_the_angle(arguments[0]):
                raise ambiguous(self.items[0].span, f"a factor inside `{word}`", "one after it")
            if self.items and self.items[0].base.is_("mark", "!"):
                raise ambiguous(self.items[0].span, f"a factorial inside `{word}`", "one outside it")
            if word in LOGARITHMS and (brackets.sup or self.brackets("()", "[]", "{}")):
                raise ambiguous(span, "a logarithm of all of this", "one of the first brackets only")
            if brackets.base.text == "[]" and arguments[0].number is not None and self.brackets("()"):
                raise ambiguous(span, "a power, as the `physics` package prints it", "an argument")
            if brackets.sup and (word in TRACES or (word in TRIGONOMETRIC and arguments[0].args)):
                raise ambiguous(span, f"a power inside `{word}`", "one outside it")
        value = apply_built_in(symbol, arguments, span, at)
        return scripted(value, brackets, at) if brackets else value

    def _may_go_on_with_the_angle(self, bracketed: Expr) -> bool:
        """`\\sin(n + 1)\\theta` and `\\cos(t/2)\\pi`."""
        following = next(iter(self.items), None)
        if following is None or following.base.spaced or following.base.font or not following.base.is_("letter"):
            return False
        is_a_multiple = bracketed.type == INTEGER or bracketed.op is Op.ADD
        return following.base.text == "pi" or (is_a_multiple and not following.parts)

    def _determinant(self) -> Expr | None:
        """The one that a logarithm is taken of."""
        is_next = self.items[0].is_("word", "det") and not self.at.declared("det")
        return determinant_after(self.items.pop(0), self, is_in_a_logarithm=True) if is_next else None

    def _matrix_product(self) -> Expr:
        """`tr ABC` is the trace of the product."""
        value = self.factor()
        while self.items and self.items[0].kind not in ("times", "at") and self.items[0].base.kind != "word":
            if self.items[0].base.spaced and isinstance(value.type, Matrix):
                break
            value = self.at.times(value, self.factor())
        return value

    def _unbracketed_argument(self, word: str) -> Expr:
        """`\\log a b` may be either, and so may `\\log a \\exp b`. Only `\\log a \\log b` is always a product."""
        first = self.items[0]
        inside = first.children[0] if first.kind == "group" and first.children else None
        if inside and inside.kind == "sum" and len(inside.children) == 1:
            argument = self.at(self.items.pop(0))  # `\\exp{-x}`
        elif word in LOGARITHMS and (determinant := self._determinant()):
            argument = determinant
        elif word in LOGARITHMS and (_is_a_normalised_term(self.items) or _is_a_monomial(self.items)):
            argument = self.at(run_of(self.rest()))
        elif word in TRIGONOMETRIC and _is_an_angle(angle := list(takewhile(_is_no_word, self.items))):
            argument, self.items = self.at(run_of(angle)), self.items[len(angle) :]
        else:
            if is_big_operator(first) and word not in TRACES:
                _check_ends_with_its_index(word, first, self.items)
            argument = self._matrix_product() if word in TRACES else self.factor()
        following = next((item for item in self.items if not item.is_("times")), None)
        if following and not following.is_("at") and not following.base.is_("word", *kin_of(word)):
            raise ambiguous(following.span, f"a factor inside `{word}`", "one after it")
        return argument


def _is_a_primed_built_in(symbol: Lettered) -> bool:
    """`\\tanh'`, with no other script."""
    is_of_one_number = (
        symbol.stem in BUILT_IN and symbol.stem in by_latex() and by_latex()[symbol.stem].form.endswith("(x)")
    )
    return is_of_one_number and {*symbol.marks} == {"prime"} and not (symbol.sub or symbol.upper or symbol.powers)


def _is_no_word(item: Tex) -> bool:
    return item.base.kind != "word"


def _is_an_angle(items: Sequence[Tex]) -> bool:
    """The `2\\pi t` or `\\omega t` after a `\\sin`. The `e^x` of `\\cos xe^x` is more likely a factor."""
    is_a_rate = len(items) == 2 and items[0].is_("letter", "pi", "omega") and items[1].is_("letter")
    return (is_a_rate and not items[1].spaced) or (_is_a_monomial(items) and not any(item.sup for item in items))


def _is_a_monomial(items: Sequence[Tex]) -> bool:
    """The `2\\pi\\sigma^2` or `ab` after a `\\log`. Who means `(\\log a) b` types a space, if not brackets."""
    if len(items) < 2:
        return False
    first, *rest = items
    if not (first.is_("number") or first.base.is_("letter")):
        return False
    touches = (first.span.end_line, first.span.end_column) == (rest[0].span.line, rest[0].span.column)
    return touches and all(item.base.is_("letter") and not item.base.spaced for item in rest)


def _is_a_normalised_term(items: Sequence[Tex]) -> bool:
    """The `\\frac{1}{Z} \\exp(x)` or `\\frac{1}{n} \\sum_i x_i` after a `\\log`, all of which is its argument."""
    first, *rest = items
    if not (rest and first.kind == "fraction" and first.children[0].is_("number", "1")):
        return False
    if any(item.is_("times") or item.base.is_("word", *LOGARITHMS) for item in rest):
        return False
    is_an_exponential = (rest[0].base.is_("word", "exp") and len(rest) == 2) or (
        rest[0].base.is_("letter", "e") and len(rest) == 1
    )
    return is_an_exponential or is_big_operator(rest[0])


def _check_ends_with_its_index(word: str, operator: Tex, items: Sequence[Tex]) -> None:
    """In `\\log \\sum_i x_i / n`, the divisor may be outside the logarithm."""
    starts = [
        position
        for position, item in enumerate(items)
        if position > 1 and (item.is_("times") or item.base.is_("word", *LOGARITHMS))
    ]
    tail = items[starts[-1] :] if starts and bound_by(operator) else ()
    if tail and bound_by(operator).isdisjoint(letter.text for letter in free_letters(tail)):
        raise ambiguous(tail[0].span, f"a factor inside `{word}`", "one after it")


def _check_neighbours(left: Tex, right: Tex) -> None:
    if left.is_("number") and right.base.is_("number") and not (left.font or right.base.font):
        raise ambiguous(right.span, "a factor", "more of the number", "write `\\cdot`, or leave out the space")
    if (
        right.base.is_("number")
        and right.base.font not in ("bold", "blackboard")
        and not right.sup
        and (lettered(left) or left.base.is_("number"))
    ):
        raise ambiguous(right.span, "a factor", "part of a script or a number", "add braces, or write `\\cdot`")
    if left.is_("number") and right.kind == "fraction" and all(part.is_("number") for part in right.children):
        raise ambiguous(right.span, "a product", "a mixed number", "write `\\cdot` or `+`")
