"""What an expectation is given: events, variables, and the σ-algebras that the author has defined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span, between
from verify.language.latex.parsing.clauses import ARROWS
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading import ranges
from verify.language.latex.reading.chance.signs import FENCES, word_of
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.terms import operators
from verify.language.terms.conditioning import after_the_bar, members_between
from verify.language.terms.context import LocalFunction
from verify.language.terms.functions import local_function
from verify.language.terms.names import Undeclared
from verify.language.terms.shapes import said
from verify.language.tree.chance import is_over_outcomes, is_random, known_in
from verify.language.tree.endless import way_of
from verify.language.tree.expressions import INTEGER, TRUTH, Binder, Expr, Indexed, Op, Symbol
from verify.language.tree.nodes import integer_range, joined, literal, negation, same
from verify.language.tree.printing import brief
from verify.language.tree.substitute import mention, unfold_once

GIVEN_AT = "E_given"  # the name of what `\mathbb{E}_t` is given
_SET_SIGNS = {"∩": Op.AND, "∪": Op.OR}


def parted(brackets: Tex, sign: str = "|") -> tuple[Tex, Tex | None]:
    """What stands before the sign in these brackets, and what after it."""
    if not brackets.children:
        raise Refusal(brackets.span, "these brackets are empty: write a term in them")
    inside = brackets.children[0]
    inside = inside.children[0] if inside.kind == "group" and inside.children else inside
    cuts = [place for place, each in enumerate(inside.signs) if each.text == sign] if inside.kind == "list" else []
    if cuts[1:] or 0 in cuts:
        raise not_read(inside.signs[cuts[-1]].span, f"this `{sign}`", "write one, between two terms")
    return (_part(inside, 0, cuts[0]), _part(inside, cuts[0], len(inside.signs))) if cuts else (inside, None)


def _part(whole: Tex, start: int, end: int) -> Tex:
    members, signs = whole.children[start:end], whole.signs[start:end]
    signs = (signs[0]._replace(text=""), *signs[1:]) if start else signs
    if len(members) == 1 and not signs[0].text:
        return members[0]
    return Tex("list", between(members[0].span, members[-1].span), children=members, signs=signs)


def listed(tex: Tex) -> Sequence[Tex]:
    """The members of a list that has only commas."""
    if tex.kind == "list" and any(sign.text != "," for sign in tex.signs[1:]):
        raise not_read(tex.span, "this list", "part its members with commas")
    return tex.members


def event(tex: Tex, at: Reader) -> Expr:
    """A comma and `\\cap` are `and`."""
    if tex.is_("brackets", *FENCES) and tex.children:
        return event(tex.children[0], at)
    if tex.kind == "script" and not tex.sub and tex.sup and tex.sup.is_("letter", "c"):
        return negation(event(tex.children[0], at))
    if signs := {each.text for each in tex.factors if each.is_("times", *_SET_SIGNS)}:
        if len(signs) > 1:
            raise ambiguous(tex.span, "a union of intersections", "an intersection of unions")
        parts: list[list[Tex]] = [[]]
        for factor in tex.factors:
            parts.append([]) if factor.is_("times", *signs) else parts[-1].append(factor)
        return joined(_SET_SIGNS[signs.pop()], [event(run_of(part), at) for part in parts], tex.span)
    if tex.factors[0].base.is_("operator", "⋃", "⋂") and tex.factors[1:]:
        return _for_each_index(tex.factors[0], run_of(tex.factors[1:]), at)
    if tex.kind == "list" and tex.signs[0].text == "exists":
        return _for_some(tex, at)
    is_listed = tex.kind == "list" and all(sign.text in ("", ",", "and") for sign in tex.signs)
    if is_listed and all(each.kind == "chain" and not any(map(_has_dots, each.children)) for each in tex.children):
        return joined(Op.AND, [event(each, at) for each in tex.children], tex.span)
    stated = at.assumed(tex)
    if stated.type != TRUTH:
        fix = "write an event as a relation, as in `\\Pr(X = x)`, or name one with `let A = X > 0`"
        raise SourceError(tex.span, f"a probability is of an event, but {said(stated)}: {fix}")
    return stated


def _has_dots(tex: Tex) -> bool:
    return any(each.is_("symbol", "…") or each.is_("brackets", "[]") and len(each.letters) == 1 for each in tex.factors)


def _for_some(tex: Tex, at: Reader) -> Expr:
    """`\\exists i \\in [n] : X_i > t` binds what `\\forall` would."""
    if len(tex.children) != 2 or tex.signs[1].text not in (":", ",", "subject to"):
        raise not_read(tex.span, "this `\\exists`", "write `\\exists i \\in [n] : …`, with one relation")
    joints = {sign.text for node in tex.children[1].walk() if node.kind in ("list", "chain") for sign in node.signs}
    if not joints.isdisjoint((*ARROWS, "if", "for", "forall")):  # it would be taken for the condition on the letter
        raise not_read(tex.span, "this `\\exists`", "let no implication stand under it")
    signs = (tex.signs[0]._replace(text="forall"), tex.signs[1]._replace(text=":"))
    for_all = at.assumed(replace(tex, signs=signs))
    if for_all.op is not Op.FORALL or for_all.args[0].op is Op.FORALL:
        raise not_read(tex.span, "this `\\exists`", "let it bind one letter of its relation")
    [stated] = for_all.args
    return replace(for_all, op=Op.EXISTS, args=(replace(stated, op=Op.AND) if stated.op is Op.IMPLIES else stated,))


def _for_each_index(sign: Tex, body: Tex, at: Reader) -> Expr:
    """`\\bigcup_{i=1}^n \\{X_i > t\\}`."""
    limit = sign.sub
    is_from = limit is not None and limit.kind == "chain" and [each.text for each in limit.signs] == ["="]
    if limit is None or (limit.kind != "letter" and not is_from) or is_from != (sign.sup is not None):
        raise not_read(sign.span, "this kind of limit", "write `_{i=1}^n`")
    ends = [at.integer(each, "a limit") for each in (*limit.children[1:], sign.sup) if each]
    index = ranges.new_index(limit.children[0] if is_from else limit, at, *ends)
    stated = ranges.rebound(event(body, ranges.inside([index], at)), index.symbol, at)
    op = Op.EXISTS if sign.base.text == "⋃" else Op.FORALL
    return Expr(op, (stated,), TRUTH, between(sign.span, body.span), binder=ranges.binder_for(index, [stated], at))


def conditions(tex: Tex, at: Reader) -> list[Expr]:
    """Of what follows a bar."""
    if any(each.kind == "chain" for each in tex.members) and not all(each.kind == "chain" for each in tex.members):
        raise not_read(tex.span, "a condition on both events and variables", "condition on one kind")
    if tex.members[0].kind == "chain" or _is_an_event(tex):
        return [event(tex, at)]
    found = variables(tex, at)
    if fixed := next((each for each in found if not is_random(each)), None):
        fix = "declare it `in Random(…)`, or write the event, as in `X = x`"
        raise Refusal(fixed.span, f"`{brief(fixed)}` is not random, so nothing can be given it: {fix}")
    return found


def _is_an_event(tex: Tex) -> bool:
    is_fenced = tex.is_("brackets", *FENCES) and any(each.kind == "chain" for each in tex.children)
    return is_fenced or any(each.is_("times", *_SET_SIGNS) for each in tex.factors)


def variables(tex: Tex, at: Reader) -> list[Expr]:
    """`X, g_0, \\dots, g_{t-1}`, `g_{0:t}`, `\\sigma(X, Y)` and `\\mathcal{F}_t`."""
    found: list[Expr] = []
    pending = list(listed(tex))
    while pending:
        if count := length_of_a_run(pending):
            found.append(members_of(pending[:count], at))
        else:
            found += _one_member(pending[0], at)
        del pending[: count or 1]
    return found


def length_of_a_run(members: Sequence[Tex]) -> int:
    """Of the `x_1, x_2, \\dots, x_n` at the start. 0 if there is none."""
    first = lettered(members[0])
    for place, member in enumerate(members if first else ()):
        if member.is_("symbol", "…"):
            return min(place + 2, len(members))
        if not first or (symbol := lettered(member)) is None or symbol.head != first.head or not _index(member):
            break
    return 0


def _index(name: Tex) -> Tex | None:
    symbol = lettered(name)
    return (symbol.sub or symbol.upper) if symbol and not symbol.powers and not (symbol.sub and symbol.upper) else None


def family_of(name: Tex, at: Reader) -> Expr:
    """The `x` of `x_i`."""
    symbol = lettered(name)
    head = symbol.head if symbol else ""
    family = at.variable(f"{head}_", name.span) or at.variable(head, name.span)
    if family is None and symbol and _index(name):
        raise Undeclared(name.span, head, f"write `given {head}[1..k] in Random(Real)`")
    if family is None or not _index(name) or not isinstance(family.type, Indexed):
        raise Refusal(name.span, "this is no member of a family: declare one, as in `given X[1..k] in Random(Real)`")
    return family


def members_of(run: Sequence[Tex], at: Reader) -> Expr:
    families = [family_of(each, at) for each in run if not each.is_("symbol", "…")]
    if any(each.symbol is not families[0].symbol for each in families):
        raise not_read(run[0].span, "this list of names", "write `x_1, \\dots, x_n`")
    ends = ranges.listed_indices([_index(each) or each for each in run], at)
    return part_of(families[0], *ends, between(run[0].span, run[-1].span), at)


def part_of(family: Expr, low: Expr, high: Expr, span: Span, at: Reader) -> Expr:
    if isinstance(family.type, Indexed) and at.are_equal((low, family.type.low), (high, family.type.high)):
        return family.at(span)
    if way_of(high):
        raise not_read(span, "an endless part of a family", "declare the family over just these indices")
    return members_between(family, integer_range(low, high, span), span, at.context)


def _one_member(tex: Tex, at: Reader) -> list[Expr]:
    if generators := _generators(tex, at):
        return variables(generators, at)
    symbol, index = lettered(tex), _index(tex)
    defined = at.context.functions.get(at.declared(symbol.head) or "") if symbol and not symbol.powers else None
    if defined and defined.definition.body.is_("given"):
        return known_at(defined, index, tex.span, at)
    if index and index.kind == "list" and [sign.text for sign in index.signs] == ["", ":"]:
        low, high = (at.integer(each, "an index") for each in index.children)
        return [part_of(family_of(tex, at), low, high, tex.span, at)]
    if index and index.kind == "chain" and index.children[0].is_("symbol", "") and index.signs[0].text in ("<", "<="):
        family, last, span = family_of(tex, at), at.integer(index.children[-1], "an index"), tex.span
        if isinstance(family.type, Indexed) and len(index.signs) == 1:
            before = operators.added([last, literal(1, span)], [index.signs[0]._replace(text="-")], span, at.context)
            return [part_of(family, family.type.low, before if index.signs[0].text == "<" else last, span, at)]
    if symbol and symbol.font in ("calligraphic", "script") and not at.declared(symbol.head):
        fix = "say what it holds, as in `let $\\mathcal{F}_t = \\sigma(g_0, \\dots, g_{t-1})$`"
        raise Undeclared(tex.span, symbol.head, fix)
    return [at(tex)]


def _generators(tex: Tex, at: Reader) -> Tex | None:
    """Of `\\sigma(X, Y)`."""
    head, *rest = tex.factors
    if not head.is_("letter", "sigma") or at.is_a_function("sigma") or len(rest) != 1:
        return None
    return rest[0].children[0] if rest[0].is_("brackets", "()", "{}") and rest[0].children else None


def known_at(defined: LocalFunction, index: Tex | None, span: Span, at: Reader) -> list[Expr]:
    if len(defined.parameters) != (index is not None):
        wanted = "with one index" if defined.parameters else "with no index"
        raise Refusal(span, f"this is defined {wanted}: write it so")
    place = [at.integer(index, "an index")] if index else []
    if is_random(*place):
        raise not_read(span, "what is known at a random time")
    outer = [mention(symbol, span) for symbol in defined.captured]
    known = unfold_once(Expr(Op.CALL, (*outer, *place), TRUTH, span, definition=defined.definition))
    return [each.at(span) for each in known.args]


def is_a_notation(equation: Tex, at: Reader) -> bool:
    """`\\mathcal{F}_t = \\sigma(…)` or `\\mathbb{E}_t[\\cdot] = \\mathbb{E}[\\cdot \\mid …]`."""
    left, right = equation.children[0], equation.children[-1]
    is_an_algebra = left.base.font in ("calligraphic", "script") and lettered(left) and _generators(right, at)
    is_open = all(each.children and each.children[0].is_("mark", "·") for each in left.factors[1:])
    return bool(is_an_algebra) or (left.factors[0].sub is not None and is_open and _is_an_expectation(left, at))


def _is_an_expectation(tex: Tex, at: Reader) -> bool:
    sign, *rest = tex.factors
    is_the_sign = word_of(sign, None, at) == "E" or (sign.base.is_("letter", "E") and not at.declared("E"))
    return is_the_sign and not sign.sup and not rest[1:] and all(each.is_("brackets", *FENCES) for each in rest)


def notation(left: Tex, right: Tex, at: Reader) -> LocalFunction:
    """Its body is what follows the bar. Its parameter is the letter in the subscript."""
    head = left.factors[0]
    symbol, known = lettered(head), _generators(right, at)
    name = symbol.head if symbol and known else GIVEN_AT
    if known is None and _is_an_expectation(right, at) and not right.factors[0].sub and right.factors[1:]:
        placeholder, known = parted(right.factors[1])
        known = known if placeholder.is_("mark", "·") else None
    if known is None:
        fix = "write `\\mathbb{E}_t[\\cdot] = \\mathbb{E}[\\cdot \\mid \\mathcal{F}_t]`, or `assume` an equation"
        raise not_read(right.span, "this definition of an expectation", fix)
    if head.sup or (head.sub and not head.sub.is_("letter")):
        raise not_read(head.span, "this index", "define it for a letter, as in `\\mathcal{F}_t`")
    parameters = [Binder(Symbol(head.sub.text, INTEGER, head.sub.span))] if head.sub else []
    found = conditions(known, at.under(*parameters))
    for parameter in parameters:
        found = [ranges.rebound(each, parameter.symbol, at) for each in found]
    if any(each.type == TRUTH for each in found) and name != GIVEN_AT:
        raise not_read(known.span, "a σ-algebra of events", "list random variables, such as their indicators")
    body = replace(after_the_bar(found, right.span), span=right.span)
    return local_function(name, parameters, body, left.span, at.context)


def random_beyond(term: Expr, listed: Sequence[Expr]) -> Expr | None:
    """A random part that is not made of the listed ones."""
    if not is_random(term) or any(same(term, each) for each in listed):
        return None
    if (opened := unfold_once(term)) is not term:
        return random_beyond(opened, listed)
    parts = known_in(term) if is_over_outcomes(term) else term.args
    found = next(filter(None, (random_beyond(each, listed) for each in parts)), None)
    return term if term.symbol or (found and term.op is Op.INDEX and found is term.args[0]) else found
