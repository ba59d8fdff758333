"""`Density(x in Real^n; theta in Real^d)` and `p(z | x; theta)`.

Each form has a function that builds it from typed parts, which the reader of LaTeX uses too.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verify.documents.source import SourceError, Span
from verify.language.syntax.surface import Node
from verify.language.terms.context import Context, Elaborate
from verify.language.terms.shapes import Value, fitted
from verify.language.tree.built_ins import built_in
from verify.language.tree.densities import declared, is_discrete, values_in
from verify.language.tree.expressions import REAL, TRUTH, Density, Expr, Number, Op, SetOf, Variable
from verify.language.tree.nodes import integer_range, literal
from verify.language.tree.printing import brief
from verify.language.tree.substitute import is_integral

_AN_EXAMPLE = "write `Density(x in Real^n, z in 1..k)`"


def variable_in(name: str, domain: Expr) -> Variable:
    """A list of consecutive integers, such as `{0, 1}`, counts as their range."""
    if domain.op is Op.LISTED and is_integral(domain.type):
        numbers = sorted({member.number for member in domain.args if member.number is not None})
        if len(numbers) == len(domain.args) and numbers[-1] - numbers[0] == len(numbers) - 1:
            domain = integer_range(literal(numbers[0], domain.span), literal(numbers[-1], domain.span), domain.span)
    is_a_space = domain.op is Op.EVERYTHING and not is_integral(domain.type)
    if domain.op is not Op.RANGE and not (is_a_space and isinstance(values_in(Variable(name, domain)), Value)):
        problem = f"a density is over a whole real space or a range, not `{brief(domain)}`"
        raise SourceError(domain.span, f"{problem}: {_AN_EXAMPLE}")
    return Variable(name, domain)


def densities_of(variables: Sequence[Variable], parameters: Sequence[Variable], span: Span) -> Expr:
    """The set `Density(…)`. `binders.density_binders` declares members of it."""
    names = [each.name for each in (*variables, *parameters)]
    if not variables:
        raise SourceError(span, f"a density needs a variable: {_AN_EXAMPLE}")
    for name in (name for place, name in enumerate(names) if name in names[:place]):
        raise SourceError(span, f"the name `{name}` is repeated: rename one")
    domains = tuple(each.domain for each in (*variables, *parameters))
    return Expr(built_in("densities"), domains, SetOf(Density(tuple(variables), tuple(parameters))), span)


def density_at(
    density: Expr,
    left: Mapping[str, Expr],
    right: Mapping[str, Expr],
    parameters: Sequence[Expr],
    span: Span,
    context: Context,
) -> Expr:
    """`p(left | right; parameters)`. The keys are the names of the variables."""
    own, name = declared(density), brief(density)
    for written, value in (*left.items(), *right.items()):
        variable_named(density, written, value.span)
    for written in sorted(left.keys() & right.keys()):
        raise SourceError(right[written].span, f"`{written}` stands on both sides of the bar: drop one")
    if not left or len(parameters) != len(own.parameters):
        raise SourceError(span, f"`{name}` does not take these arguments: write `{form_of(density)}`")

    def taken(variable: Variable, value: Expr) -> Expr:
        return fitted(value, values_in(variable), context, f"`{variable.name}` of `{name}`")

    def argument(variable: Variable) -> Expr:
        if variable.name in right:
            value = taken(variable, right[variable.name])
            return Expr(built_in("held"), (value,), value.type, value.span)
        return (
            taken(variable, left[variable.name])
            if variable.name in left
            else Expr(built_in("left_out"), (), TRUTH, span)
        )

    arguments = (density, *map(argument, own.variables), *map(taken, own.parameters, parameters))
    return Expr(built_in("density_at"), arguments, REAL, span)


def read_masses(table: Node, wanted: Density, context: Context, term: Elaborate) -> Expr:
    """A density that is given by a table, nested in the order of its variables."""
    variables, row = [], table
    for variable in wanted.variables:
        low = variable.domain.args[0].number if is_discrete(variable) else None
        if low is None or wanted.parameters:
            problem = "only a density of finite variables with no parameter can be given"
            raise SourceError(table.span, f"{problem}: leave it out, and it is searched for")
        if row.kind != "list":
            raise SourceError(row.span, f"a table has a mass for each value of `{variable.name}`: write a list here")
        ends = [literal(int(low) + step, row.span) for step in (0, len(row.children) - 1)]
        variables.append(Variable(variable.name, integer_range(ends[0], ends[1], row.span)))
        row = row.children[0]
    masses = term(table, context)
    if not isinstance(term(row, context).type, Number):
        raise SourceError(row.span, "a mass is a number: nest one list for each variable")
    return Expr(built_in("masses"), (masses,), Density(tuple(variables), ()), table.span)


def form_of(density: Expr) -> str:
    own = declared(density)
    lists = [", ".join(each.name for each in part) for part in (own.variables, own.parameters) if part]
    return f"{brief(density)}({'; '.join(lists)})"


def variable_named(density: Expr, name: str, span: Span) -> Variable:
    own = declared(density)
    for variable in own.variables:
        if variable.name == name:
            return variable
    is_a_parameter = any(each.name == name for each in own.parameters)
    fix = f"`{form_of(density)}`" if is_a_parameter else f"`{own.variables[0].name} = {name}` for one at that value"
    raise SourceError(span, f"`{name}` is no variable of `{form_of(density)}`: write {fix}")


def sections(call: Node) -> tuple[Sequence[Node], Sequence[Node], Sequence[Node]]:
    """What stands before the bar, after it, and after the semicolon."""
    arguments = call.children[1:]
    later = {each.kind: each.children for each in arguments if each.kind in ("given", "parameters")}
    return arguments[: len(arguments) - len(later)], later.get("given", ()), later.get("parameters", ())


def _beside(node: Node, sign: str) -> tuple[str, Node] | None:
    """Of `name = value` or `name in set`."""
    is_one = node.kind == "relation" and [each.text for each in node.operators] == [sign]
    return (node.children[0].text, node.children[1]) if is_one and node.children[0].kind == "name" else None


def read_densities(call: Node, context: Context, term: Elaborate) -> Expr:
    def variables(nodes: Sequence[Node]) -> list[Variable]:
        found, waiting = list[Variable](), list[str]()
        for node in nodes:
            if pair := _beside(node, "in"):
                domain = term(pair[1], context)
                found, waiting = [*found, *[variable_in(name, domain) for name in (*waiting, pair[0])]], []
            elif node.kind == "name" and node is not nodes[-1]:
                waiting.append(node.text)
            else:
                raise SourceError(node.span, f"a variable of a density is a name and its set: {_AN_EXAMPLE}")
        return found

    left, right, parameters = sections(call)
    if right:
        raise SourceError(right[0].span, "declare the joint density, which has every conditional: write `,` for `|`")
    return densities_of(variables(left), variables(parameters), call.span)


def by_name(density: Expr, nodes: Sequence[Node]) -> dict[str, Node]:
    """The value that each argument gives to its variable."""
    found = {}
    for node in nodes:
        pair = (node.text, node) if node.kind == "name" else _beside(node, "=")
        if pair is None:
            example = f"{brief(density)}({declared(density).variables[0].name} = …)"
            raise SourceError(node.span, f"an argument of a density says which variable it is: write `{example}`")
        if variable_named(density, pair[0], node.span).name in found:
            raise SourceError(node.span, f"the name `{pair[0]}` is repeated: drop one")
        found[pair[0]] = pair[1]
    return found


def _in_their_places(density: Expr, nodes: Sequence[Node]) -> list[Node]:
    """A parameter goes by its place. One that names another is a slip."""
    names, found = [each.name for each in declared(density).parameters], []
    for place, node in enumerate(nodes):
        name, value = _beside(node, "=") or (node.text if node.kind == "name" and node.text in names else "", node)
        if name and names[place : place + 1] != [name]:
            raise SourceError(node.span, f"`{name}` is not the parameter in this place: write `{form_of(density)}`")
        found.append(value)
    return found


def read_density_at(density: Expr, call: Node, context: Context, term: Elaborate) -> Expr:
    *sides, parameters = sections(call)
    left, right = [{name: term(node, context) for name, node in by_name(density, side).items()} for side in sides]
    typed = [term(node, context) for node in _in_their_places(density, parameters)]
    return density_at(density, left, right, typed, call.span, context)
