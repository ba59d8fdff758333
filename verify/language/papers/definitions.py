"""A function that a theorem defines, as in "Let F(w) = …": where its arguments lie, and what it is as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.lets import is_an_activation
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.sets import is_space
from verify.language.papers.formulas import Formulas
from verify.language.papers.letters import declares
from verify.language.papers.sentences import Clause
from verify.language.syntax.surface import Node
from verify.language.syntax.tokens import Token
from verify.language.terms import calls
from verify.language.terms.context import Context, LocalFunction
from verify.language.terms.functions import local_call
from verify.language.terms.shapes import widened
from verify.language.tree.expressions import Expr
from verify.language.tree.substitute import Substitution, mention


def parameters_of(equation: Tex) -> tuple[Tex, ...]:
    """The names in the brackets of `F(w, b) = …`."""
    factors = equation.children[0].factors if equation.kind == "chain" else ()
    written = _arguments(factors[1]) if len(factors) == 2 else ()
    return written if all(map(is_name, written)) else ()


def spaces_in(tex: Tex) -> dict[str, Tex]:
    """For each name of `x, y \\in \\R^d`, that relation. Only a whole real space counts, since it assumes nothing."""
    last = tex.members[-1]
    if last.kind != "chain" or [sign.text for sign in last.signs] != ["in"] or not all(map(is_name, tex.members[:-1])):
        return {}
    space = last.children[1]
    is_whole = is_space(space) and space.base.text == "R" and not space.sub
    return dict.fromkeys(map(spelling, declares(tex)), last) if is_whole else {}


def with_spaces(clause: Clause, formulas: Formulas, at: Reader) -> tuple[Clause, Node]:
    """A definition, with a space after it for each parameter that has one in its "for", or where it is applied."""
    tex = formulas.tree(clause.formula)
    parameters = parameters_of(tex)
    names = set(map(spelling, parameters))
    ranged = {each: spaces_in(formulas.tree(each.formula)) for each in clause.quantifiers if not each.conditions}
    own = [each for each, spaces in ranged.items() if spaces and not each.kind and names >= spaces.keys()]
    stated = {name: relation for each in own for name, relation in ranged[each].items()}
    name, relations = spelling(tex.children[0].factors[0]), []
    for position, parameter in enumerate(parameters):
        relation = stated.get(spelling(parameter))
        is_known = at.declared(spelling(parameter)) or spelling(parameter) in formulas.bound_in(clause)
        if not is_known and not is_an_activation(name):
            relation = next(_applied_to(tex, position, formulas), None)
        if relation:
            relations.append(replace(relation, children=(parameter, relation.children[1])))
    if not relations:
        return clause, formulas.node(clause.formula)
    signs = (Token("", "", tex.span), *(Token("", ",", each.span) for each in relations))
    whole = Tex("list", tex.children[0].span, children=(tex, *relations), signs=signs, remarks=tex.remarks)
    others = [each for each in clause.quantifiers if each not in own]
    return replace(clause, quantifiers=others), formulas.part(whole, clause.formula)


def _applied_to(equation: Tex, position: int, formulas: Formulas) -> Iterator[Tex]:
    """The declarations of the arrays that the theorem puts in that place. Any of another shape is an error there."""
    name = spelling(equation.children[0].factors[0])
    for clause in formulas.clauses:
        declaring = (*(each.formula for each in formulas.clauses), *(each.formula for each in clause.quantifiers))
        spaces = {key: value for each in declaring for key, value in spaces_in(formulas.tree(each)).items()}
        tex = formulas.tree(clause.formula)
        for run in (each for each in tex.walk() if each.kind == "run" and each is not equation.children[0]):
            for head, brackets in zip(run.children, run.children[1:], strict=False):
                for argument in _arguments(brackets.base)[position : position + 1] if spelling(head) == name else ():
                    relation = spaces.get(spelling(argument))
                    yield from [relation] if relation and relation.children[1].sup else []


def as_a_whole(function: LocalFunction, span: Span, context: Context) -> Expr:
    """`fun w: F(w)`."""
    name, [first, *others] = function.definition.name, function.parameters
    if function.is_doubtful:
        raise SourceError(span, f"nothing says where the argument of `{name}` lies: say that where it is defined")
    if others or first.domain or first.symbol.is_random or first.symbol.type != widened(first.symbol.type):
        raise SourceError(span, f"`{name}` is no function of one argument in a whole space: state this as a formula")
    _, binder = Substitution({}).under(first)
    return calls.function(binder, local_call(function, [mention(binder.symbol, span)], span, context), span)


def _arguments(brackets: Tex) -> tuple[Tex, ...]:
    return brackets.children[0].members if brackets.is_("brackets", "()") and brackets.children else ()
