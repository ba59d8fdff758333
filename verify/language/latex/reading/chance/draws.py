"""`X \\sim D`, `X_1, \\dots, X_n \\overset{iid}{\\sim} D` and `X \\perp Y \\mid Z`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import Span, between
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.declarations import index_of
from verify.language.latex.parsing.tree import IID, INDEPENDENTLY, ROW, WIDE, Tex
from verify.language.latex.reading import ranges
from verify.language.latex.reading.chance import conditions, drawing, named
from verify.language.latex.reading.chance.conditions import random_beyond
from verify.language.latex.reading.chance.signs import names_something_random
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read
from verify.language.syntax.tokens import Token
from verify.language.terms import operators
from verify.language.terms.binders import member_of
from verify.language.terms.conditioning import after_the_bar
from verify.language.terms.density_means import Drawn
from verify.language.terms.distributions import distributed
from verify.language.terms.shapes import holds_numbers, unified
from verify.language.tree.chance import is_random, surely
from verify.language.tree.endless import ends_of, indices_between
from verify.language.tree.expressions import INTEGER, TRUTH, Expr, Indexed, Op, Symbol
from verify.language.tree.nodes import from_one, joined, literal
from verify.language.tree.substitute import free_symbols, mention

DRAWN, APART = ("∼", IID, INDEPENDENTLY), ("⊥", "⟂", "⫫")


def is_of_chance(tex: Tex, signs: Sequence[str] = (*DRAWN, *APART)) -> bool:
    return tex.kind == "chain" and any(sign.text in signs for sign in tex.signs)


def with_lists_gathered(tex: Tex) -> Tex:
    """The commas and the bar of `X, Y \\perp Z \\mid W` part no statements. Each side becomes one list."""
    places = [place for place, each in enumerate(tex.children) if is_of_chance(each) and len(each.signs) == 1]
    if tex.kind != "list" or not places:
        return tex
    members, signs = list(tex.children), list(tex.signs)

    def is_joined(place: int, *texts: str) -> bool:
        return signs[place].text in texts and signs[place].type not in (ROW, WIDE)

    def side(start: int, end: int, place: int, own: Tex) -> Tex:
        parts = [own if n == place else members[n] for n in range(start, end)]
        marks = (signs[start]._replace(text=""), *signs[start + 1 : end])
        return Tex("list", between(parts[0].span, parts[-1].span), "", (*parts,), marks) if parts[1:] else own

    for place in reversed(places):
        chain, start, end = members[place], place, place + 1
        joins = (",", "|") if is_of_chance(chain, DRAWN) else (",",)
        while start and is_joined(start, *joins) and (is_name(members[start - 1]) or members[start - 1].has_dots):
            start -= 1
        if start < place and (signs[start].text in ("for", "forall", "exists") or members[start].has_dots):
            continue  # they may belong to a "for all", or to a range
        if 0 < start < place and is_joined(start, ",") and is_of_chance(members[start - 1], APART):
            fix = "put each list in brackets, or each statement in a formula of its own"
            raise ambiguous(members[start].span, "a variable of the statement before", "one of the next", fix)
        while is_of_chance(chain, APART) and end < len(members) and is_joined(end, ",", "|"):
            if members[end].kind == "chain":
                break
            end += 1
        sides = side(start, place + 1, place, chain.children[0]), side(place, end, place, chain.children[1])
        members[start:end] = [replace(chain, children=sides, span=between(sides[0].span, sides[1].span))]
        del signs[start + 1 : end]
    if len(members) == 1 and not signs[0].text:
        return replace(members[0], remarks=tex.remarks, braced=tex.braced)
    return replace(tex, children=tuple(members), signs=tuple(signs))


def statements_of(chain: Tex, at: Reader) -> list[Expr]:
    if len(chain.signs) > 1:
        sign = next(each for each in chain.signs if each.text in (*DRAWN, *APART))
        raise not_read(sign.span, f"the relation `{sign.text}` in a chain", "state each relation by itself")
    return [each.at(chain.span) for each in (_drawn if is_of_chance(chain, DRAWN) else _apart)(chain, at)]


def _drawn(chain: Tex, at: Reader) -> list[Expr]:
    (left, right), sign = chain.children, chain.signs[0]
    if left.kind == "list" and any(each.text == "|" for each in left.signs):
        return _drawn_given(chain, at)
    if not drawing.is_a_distribution(right, at) and not is_name(right):
        fix = "name a distribution after it, as in `\\mathcal{N}(\\mu, \\sigma^2)`, or state a limit"
        raise not_read(sign.span, "this `\\sim`", fix)
    index = index_of(left)
    if sign.text != "∼" and index and index.is_("letter") and not at.declared(index.text):
        return ranges.for_all([ranges.new_index(index, at)], lambda inner: _drawn(chain, inner), at)
    law = drawing.distribution(right, [left], at)
    if isinstance(law, Drawn):
        fix = "write a mean under it, as in `\\mathbb{E}_{x \\sim p}[f(x)]`"
        raise not_read(right.span, "a random variable with an unnamed density", fix)
    members = conditions.listed(left)
    if family := _family_listed(members, at):
        stated = [_of_each_member(family, law, left.span, at)]
    else:
        stated = [distributed(at(each), law, at.context) for each in members]
    if sign.text == "∼":
        return stated
    if sign.text == IID and not family and index and index.is_("letter") and at(index).symbol in free_symbols(law):
        raise Refusal(right.span, "this changes with the index, so the members are not alike: write `\\text{ind}`")
    return [*stated, independence(members, sign.text == IID and (bool(family) or not members[1:]), left.span, at)]


def _drawn_given(chain: Tex, at: Reader) -> list[Expr]:
    """`X \\mid Y \\sim D`, as statements that say exactly the same without a random parameter."""
    (left, right), span = chain.children, chain.span
    subject, given = conditions.parted(Tex("brackets", left.span, "()", (left,)))
    written, fix = named.named_in(right.factors, at), "state the distribution of the noise"
    unread = not_read(left.span, "this conditional distribution after `\\sim`", fix)
    if written is None or given is None or chain.signs[0].text != "∼" or subject.kind == "list":
        raise unread
    variable, known = at(subject), conditions.conditions(given, at)
    if not is_random(variable) or any(each.type == TRUTH for each in known) or named.point_and_parameters(written)[0]:
        raise unread
    parameters = conditions.listed(written.brackets.children[0])
    random = [each for each in parameters if names_something_random([each], at)]
    if random and (random != [parameters[0]] or random_beyond(at(random[0]), known)):
        raise unread
    if random and written.word == "Bernoulli" and not parameters[1:]:
        values = [at.compare(variable, "=", literal(each, span), span) for each in (0, 1)]
        mean = at.call("E", span, variable, after_the_bar(known, span))
        return [surely(joined(Op.OR, values, span)), at.compare(mean, "=", at(random[0]), span)]
    if random and written.word == "Normal" and len(parameters) == 2:
        variable = operators.added([variable, at(random[0])], [Token("", "-", span)], span, at.context)
        centred = replace(written.brackets.children[0], children=(Tex("number", random[0].span, "0"), parameters[1]))
        written = written._replace(brackets=replace(written.brackets, children=(centred,)))
    elif random:
        raise unread
    noise = distributed(variable, named.distribution(written, at), at.context)
    return [noise, at.call("independent", span, variable, _together(given, at))]


def _family_listed(members: Sequence[Tex], at: Reader) -> Expr | None:
    count = conditions.length_of_a_run(members)
    if any(each.has_dots for each in members) and count < len(members):
        raise not_read(members[0].span, "a family among other variables", "speak of each by itself")
    return conditions.members_of(members, at) if count else None


def independence(members: Sequence[Tex], are_alike: bool, span: Span, at: Reader) -> Expr:
    """Of `X, Y`, of `X_1, \\dots, X_n`, or of the `X_i`."""
    word, index = "iid" if are_alike else "independent", index_of(members[0])
    if family := _family_listed(members, at):
        return at.call(word, span, family)
    if not members[1:] and index and index.is_("letter") and not at.declared(index.text):
        return at.call(word, span, conditions.family_of(members[0], at))
    variables = [at(each) for each in members]
    if not variables[1:]:
        return at.call(word, span, _running_with(members[0], variables[0], at))
    if not are_alike:
        return at.call(word, span, *variables)
    listed, element = unified(
        variables, [each.span for each in variables[1:]], "variables that are alike need", at.context
    )
    return at.call(word, span, Expr(Op.LIST, listed, from_one(literal(len(listed), span), element), span))


def _of_each_member(family: Expr, law: Expr, span: Span, at: Reader) -> Expr:
    if not isinstance(family.type, Indexed):
        raise Refusal(span, "this is no family: write `X_1, \\dots, X_n`")
    binder = member_of(Symbol("i", INTEGER, span), indices_between(family.type.low, family.type.high, span))
    index = mention(binder.symbol, span)
    whole = family.args[0].args[0] if family.op is Op.BUILD else family
    each = distributed(at.under(binder).entry(whole, [index], span), law, at.context)
    return Expr(Op.FORALL, (each,), TRUTH, span, binder=binder)


def _running_with(written: Tex, member: Expr, at: Reader) -> Expr:
    """The members of the family of `X_i`, over the range of `i`."""
    index = member.args[1].symbol if member.op is Op.INDEX and member.args[0].symbol else None
    binder, whole = at.binder_of(index), member.args[0].type if index else None
    fix = "list them, as in `X_1, \\dots, X_n`"
    if index is None or binder is None or binder.implicit or not isinstance(whole, Indexed) or at.context.condition:
        raise Refusal(written.span, f"it is not clear which variables are independent: {fix}")
    if index in at.ends:
        low, high = at.ends[index]
    elif binder.domain and binder.domain.op in (Op.RANGE, Op.AT_LEAST):
        low, high = ends_of(binder.domain)
    else:
        raise Refusal(written.span, f"it is not clear which variables are independent: {fix}")
    return conditions.part_of(member.args[0], low or whole.low, high or whole.high, written.span, at)


def _apart(chain: Tex, at: Reader) -> list[Expr]:
    sign, span = chain.signs[0], chain.span
    right, given = conditions.parted(Tex("brackets", span, "()", chain.children[1:]))
    sides = [_together(each, at) for each in (chain.children[0], right)]
    may_be_orthogonal = sign.text != "⫫" and not given and all(holds_numbers(each.type) for each in sides)
    may_be_orthogonal &= not any(each.is_("concat", Op.BUILD) for each in sides)
    if may_be_orthogonal and not is_random(*sides):
        return [at.compare(operators.dot(sides[0], sides[1], span, at.context), "=", literal(0, span), span)]
    if may_be_orthogonal:
        raise ambiguous(sign.span, "independent", "orthogonal", "write `\\perp\\!\\!\\!\\perp`, or an inner product")
    if fixed := next((each for each in sides if not is_random(each)), None):
        raise Refusal(fixed.span, "this is not random, so it is independent of all: declare it `in Random(…)`")
    others = (each for node in (at.formula or chain).walk() for each in node.signs)
    if sign.text != "⫫" and any(each.text == "⫫" for each in others):
        raise ambiguous(sign.span, "independent", "uncorrelated", "write `\\perp\\!\\!\\!\\perp`, or a covariance")
    known = [after_the_bar(conditions.conditions(given, at), given.span)] if given else []
    return [at.call("independent", span, *sides, *known)]


def _together(tex: Tex, at: Reader) -> Expr:
    """`(X, Y)` as one variable."""
    is_fenced = tex.is_("brackets", "()", "{}") and any(each.kind == "list" for each in tex.children)
    parts = conditions.variables(tex.children[0] if is_fenced else tex, at)
    return at.call("concat", tex.span, *parts) if parts[1:] else parts[0]
