"""A declared density at its arguments: `p(x \\mid z)`, `p_\\theta(x)`, `p(x; \\theta)`. Names say which is which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.documents.source import Span, between
from verify.language.latex.parsing.names import declared_name, lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance.conditions import listed, parted
from verify.language.latex.reading.chance.signs import density_named
from verify.language.latex.reading.names.scripts import raised
from verify.language.latex.reading.reader import Reader, spellings
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms.densities import density_at, form_of
from verify.language.tree.claims import Fact, symbol_of
from verify.language.tree.densities import declared, mention_of
from verify.language.tree.expressions import Expr, Op, Variable
from verify.language.tree.nodes import conjuncts

Arguments = dict[str, Tex]  # the value that is written for each name


class Written(NamedTuple):
    density: Expr
    left: Arguments
    right: Arguments
    parameters: Arguments
    span: Span


def written_as(head: Tex, brackets: Tex | None, at: Reader) -> Written | None:
    if (found := density_named(head, at)) is None:
        return None
    density, sub = found
    own, span = declared(density), between(head.span, (brackets or head).span)
    if sub is None:
        _check_has_no_moving_script(head, at)
    elif not own.parameters:
        fix = "declare its parameter, as in `Density(x in Real; theta in Real)`"
        raise Refusal(sub.span, f"`{form_of(density)}` takes no subscript: {fix}")
    before, after = parted(brackets, ";") if brackets else (None, None)
    left, right = parted(Tex("brackets", span, "()", (before,))) if before else (None, None)
    conditions = _by_name(listed(right) if right else (), density, (*own.variables, *own.parameters), at)
    parameters = {each.name: conditions.pop(each.name) for each in own.parameters if each.name in conditions}
    waiting = [each for each in own.parameters if each.name not in parameters]
    placed = [each for part in (sub, after) if part for each in listed(part)]
    if len(placed) != len(waiting):
        raise Refusal(span, f"this density does not take these parameters: write `{form_of(density)}`")
    for parameter, value in zip(waiting, placed, strict=True):
        if _named_by(value, (*own.variables, *own.parameters)) not in (None, parameter):
            raise Refusal(value.span, f"this is not the parameter in this place: write `{form_of(density)}`")
        parameters[parameter.name] = value
    is_open = left is None or left.is_("mark", "·")
    drawn = {} if left is None or is_open else _by_name(listed(left), density, own.variables, at)
    return Written(density, drawn, conditions, parameters, span)


def _check_has_no_moving_script(head: Tex, at: Reader) -> None:
    for letter in sorted(letter for script in head.parts[1:] for letter in script.letters):
        value = at.variable(letter, head.span)
        if value and (value.symbol in at.context.bound or at.declared(letter) in at.context.moved):
            fix = f"make that a parameter, as in `Density(x in Real; {letter} in Real)`"
            raise Refusal(head.span, f"this density is declared as one name, but `{letter}` varies here: {fix}")


def _named_by(argument: Tex, variables: Sequence[Variable]) -> Variable | None:
    """`x'` and `x_i` are values of `x`, unless a variable has that name, or another has that letter."""
    symbol = lettered(argument)
    if symbol is None or symbol.powers:
        return None
    exact = [each for each in variables if each.name in spellings(declared_name(argument) or "")]
    alike = [each for each in variables if each.name.partition("_")[0] in spellings(symbol.stem)]
    return exact[0] if exact else alike[0] if len(alike) == 1 and "_" not in alike[0].name else None


def _by_name(arguments: Sequence[Tex], density: Expr, variables: Sequence[Variable], at: Reader) -> Arguments:
    found: Arguments = {}
    for argument in arguments:
        is_set = argument.kind == "chain" and [sign.text for sign in argument.signs] == ["="]
        name, value = argument.children if is_set else (argument, argument)
        variable = _named_by(name, variables)
        if variable is None and is_set and name.is_("letter") and not at.declared(name.text):  # `p(X = x)`
            variable = _named_by(Tex("letter", name.span, name.text.lower()), variables)
        if variable is None and len(declared(density).variables) == 1 and _is_a_value(argument, variables[0], at):
            variable = variables[0]
        if variable is None:
            fix = f"write its name, or `{variables[0].name} = …` for one at another value"
            raise Refusal(argument.span, f"it is not clear which variable of `{form_of(density)}` this is: {fix}")
        if variable.name in found:
            raise Refusal(argument.span, f"this is a second value of `{variable.name}`: declare a variable for each")
        found[variable.name] = value
    return found


def _is_a_value(argument: Tex, variable: Variable, at: Reader) -> bool:
    """Of the only variable. Books write `p(y)` for the density of another one, so a free `y` is none."""
    if argument.kind == "chain":
        return False
    if not argument.letters or any(variable.name in spellings(letter) for letter in argument.letters):
        return True
    value = at.variable(declared_name(argument) or "", argument.span)
    if value is None or value.symbol is None or value.symbol not in at.context.bound:
        return False
    return sum(each.name == value.symbol.name for each in map(symbol_of, at.context.scope) if each) == 1


def value_of(written: Written, at: Reader) -> Expr:
    left, right = ({name: at(value) for name, value in side.items()} for side in (written.left, written.right))
    parameters = [at(written.parameters[each.name]) for each in declared(written.density).parameters]
    for name, value in (*left.items(), *right.items()):
        if value.symbol in at.context.bound and _is_equated_at_one_value(written.density, name, at):
            first, second = f"one in which the assumed equation holds for every `{name}`", "one for the declared value"
            raise ambiguous(value.span, first, second, f"add `\\forall {name}` to it")
    return density_at(written.density, left, right, parameters, written.span, at.context)


def _is_equated_at_one_value(density: Expr, name: str, at: Reader) -> bool:
    """As after `assume q(z) = p(z \\mid x)`, where `z` is one declared variable."""
    facts = (each for entry in at.context.scope if isinstance(entry, Fact) for each in conjuncts(entry.statement))
    sides = (side for fact in facts if fact.op is Op.EQUAL for side in fact.args if side.is_("density_at"))
    return any(
        own.density.symbol is density.symbol and variable.name == name and value.symbol and value.symbol.name == name
        for own in map(mention_of, sides)
        for variable, value in (*own.left, *own.right)
    )


def density_at_its_arguments(head: Tex, brackets: Tex | None, at: Reader) -> Expr | None:
    symbol, written = lettered(head), written_as(head, brackets, at)
    if symbol is None or written is None or not (brackets or written.parameters):  # the `q` of `L(q, \theta)`
        return None
    if not written.left:
        raise Refusal(written.span, f"this density lacks its arguments: write `{form_of(written.density)}`")
    value = value_of(written, at)
    for power in symbol.powers:
        if not power.is_("number"):
            raise not_read(power.span, "this script on a density", "put a power after the brackets")
        value = raised(value, power, written.span, at)
    return value


def mentions_of(density: Expr, at: Reader) -> Iterator[Written]:
    """Where the formula has it with its variables."""
    for run in (node for node in (at.formula.walk() if at.formula else ()) if node.kind == "run"):
        for head, brackets in zip(run.children, run.children[1:], strict=False):
            found = density_named(head, at) if brackets.base.is_("brackets", "()") else None
            written = written_as(head, brackets.base, at) if found and found[0].symbol is density.symbol else None
            if written and written.left:
                yield written
