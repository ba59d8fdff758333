"""Which letters of a theorem are random, and what its words about chance declare and state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.source import SourceError, Span
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.parsing.clauses import is_name
from verify.language.latex.parsing.declarations import index_of
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.chance import draws, named
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.sets import is_space
from verify.language.papers import adjectives
from verify.language.papers.formulas import Formulas
from verify.language.papers.letters import declares, may_be_an_array, states, subjects
from verify.language.papers.sentences import Adjective, Clause
from verify.language.statements.frames import Frame
from verify.language.syntax.tokens import Token
from verify.language.terms.binders import member_of
from verify.language.terms.context import Context
from verify.language.terms.names import Undeclared
from verify.language.tree.chance import is_over_outcomes, is_random, surely
from verify.language.tree.endless import indices_between, is_endless
from verify.language.tree.expressions import INTEGER, REAL, Binder, Expr, Indexed, Op, Symbol
from verify.language.tree.substitute import mention, root_of, substitute
from verify.language.tree.walk import subterms

_ON_INTEGERS = ("Bernoulli", "Binomial", "Categorical", "Poisson")


class Chance:
    def __init__(self, formulas: Formulas) -> None:
        self._formulas = formulas
        assumed = [each for each in formulas.clauses if each.role != "conclusion"]
        random = [name for clause in assumed for name in self._random_in(clause)]
        self._names = set(map(_name_of, random))
        self._families = {head_of(name) for name in random if (index := index_of(name)) and index.letters}
        self._families |= {
            head_of(x) for each in assumed if _has_dots(formulas.tree(each.formula)) for x in self._random_in(each)
        }
        self._with_a_shape = {
            head_of(name)
            for tex in (formulas.tree(each.formula) for each in assumed)
            for name in declares(tex)
            if any(is_space(node) for node in tex.walk())
        }

    def is_spoken_of(self, context: Context) -> bool:
        return bool(self._names) or is_random(*context.values.values())

    def is_about_random_variables(self, clause: Clause) -> bool:
        return bool(self._random_in(clause))

    def _random_in(self, clause: Clause) -> list[Tex]:
        tex = self._formulas.tree(clause.formula)
        if _drawn_in(tex) is None and not any(each.name in adjectives.OF_CHANCE for each in clause.adjectives):
            return []
        return declares(as_a_declaration(tex) or tex) or subjects(tex)

    def declaration(self, clause: Clause, at: Reader) -> Tex | None:
        """`X \\in \\mathbb{R}` for "a random variable X", where nothing else says what its values are."""
        tex, names = self._formulas.tree(clause.formula), self._random_in(clause)
        if not names or declares(tex):
            return None
        said = [
            each for other in self._formulas.clauses if other.formula is clause.formula for each in other.adjectives
        ]
        values = next((each.constant for each in said if each.name in adjectives.VALUES), None)
        is_known = any(at.declared(head_of(each)) or at.declared(_name_of(each)) for each in names)
        if values is None and (is_known or any(head_of(each) in self._with_a_shape for each in names)):
            return None
        if values:
            return as_a_declaration(tex, self._formulas.tree(values))
        laws = list(self._distributions(clause, at))
        is_an_array = any(each.name in adjectives.RANDOM_ARRAYS for each in said) or any(
            each.word == "Normal" and any(letter[0].isupper() for letter in each.brackets.letters) for each in laws
        )
        if is_an_array or any(self._may_be_an_array(each) for each in names):
            fix = f"say where it lies, as in `{names[0].base.text} \\in \\mathbb{{R}}^d`"
            raise SourceError(names[0].span, f"this may be a vector or a matrix: {fix}")
        letter = "Z" if any(each.word in _ON_INTEGERS for each in laws) else "R"
        space = Tex("letter", tex.span, letter, font="blackboard")
        return as_a_declaration(tex, space) or _related(names, space)

    def _may_be_an_array(self, name: Tex) -> bool:
        members = (node for tex in self._formulas.body for node in tex.walk() if head_of(node) == head_of(name))
        if index_of(name) is None:
            return may_be_an_array(name, self._formulas.body)
        return any(may_be_an_array(each, self._formulas.body) or _is_transposed(each) for each in members if each.sub)

    def _distributions(self, clause: Clause, at: Reader) -> Iterator[named.Named]:
        drawn = _drawn_in(self._formulas.tree(clause.formula))
        said = (each.constant for each in clause.adjectives if each.name == adjectives.DISTRIBUTED)
        written = [*([drawn.children[1]] if drawn else []), *(self._formulas.tree(each) for each in said if each)]
        return filter(None, (named.named_in(each.factors, at) for each in written))

    def of_numbers(self, clause: Clause, at: Reader) -> Iterator[named.Named]:
        """The distributions that it gives to numbers."""
        names = self._random_in(clause) if clause.role != "conclusion" else []
        is_of_numbers = bool(names) and not any(_is_an_array(each, at) for each in names)
        return (each for each in self._distributions(clause, at) if is_of_numbers and each.word != "Categorical")

    def made_random(self, binder: Binder, names: Sequence[Tex]) -> Binder:
        """`names` are those of the formula that declares it."""
        own = [each for each in names if each.span == binder.symbol.span]
        if not any(_name_of(x) in self._names or (index_of(x) and head_of(x) in self._families) for x in own):
            return binder
        symbol = replace(binder.symbol, is_random=True)
        premise = binder.premise and surely(substitute(binder.premise, {binder.symbol: mention(symbol, symbol.span)}))
        return replace(binder, symbol=symbol, premise=premise)

    def open_indices(self, clause: Clause, at: Reader) -> Iterator[Frame]:
        """After "Let X_1, …, X_n be independent", a hypothesis about `X_i` is about each."""
        tex, seen = self._formulas.tree(clause.formula), set[str]()
        free = {each.text for each in free_letters(tex.factors)} if tex.kind != "list" else set()
        for node in tex.walk() if clause.role == "hypothesis" and not _defines_a_family(tex, at) else ():
            index, family = index_of(node), at.variable(head_of(node), node.span)
            if not (index and index.is_("letter", *free - seen) and free - seen) or at.declared(index.text):
                continue
            is_claimed = any(
                index.text in self._formulas.free_in(x) for x in self._formulas.clauses if x.role == "conclusion"
            )
            if family and isinstance(family.type, Indexed) and head_of(node) in self._families and not is_claimed:
                seen.add(index.text)
                indices = indices_between(family.type.low, family.type.high, index.span)
                yield Frame(
                    (member_of(Symbol(index.text, INTEGER, index.span), indices),), False, is_endless(family.type)
                )

    def independence(self, said: Adjective, clause: Clause, at: Reader) -> list[Expr]:
        """Of all the formulas that share the adjective, with the last of them."""
        sharing = [each for each in self._formulas.clauses if any(other is said for other in each.adjectives)]
        if clause is not sharing[-1]:
            return []
        members = [each for one in sharing for each in _listed_in(self._formulas.tree(one.formula))]
        return [draws.independence(members, said.name in adjectives.ALIKE, said.span, at)]


def _has_dots(tex: Tex) -> bool:
    return any(each.has_dots for each in tex.members)


def _defines_a_family(tex: Tex, at: Reader) -> bool:
    left = tex.children[0] if tex.kind == "chain" and tex.signs[0].text in ("=", ":=") else None
    return left is not None and is_name(left) and not at.declared(head_of(left))


def head_of(name: Tex) -> str:
    symbol = lettered(name)
    return symbol.head if symbol else ""


def _name_of(name: Tex) -> str:
    symbol = lettered(name)
    return symbol.name if symbol else ""


def _is_transposed(tex: Tex) -> bool:
    return tex.sup is not None and tex.sup.text in ("⊤", "T")


def _is_an_array(name: Tex, at: Reader) -> bool:
    value = at.variable(_name_of(name), name.span) or at.variable(head_of(name), name.span)
    type_ = value.type if value else None
    is_a_member = isinstance(type_, Indexed) and not at.declared(_name_of(name))
    if type_ is None:
        raise Undeclared(name.span, head_of(name))
    return (type_.element if is_a_member and isinstance(type_, Indexed) else type_) not in (REAL, INTEGER)


def without_its_square(tex: Tex) -> Tex:
    if not (tex.sup and tex.sup.is_("number", "2")):
        return tex
    return replace(tex, sup=None) if tex.sub else tex.children[0]


def _drawn_in(tex: Tex) -> Tex | None:
    return next((each for each in tex.members if draws.is_of_chance(each, draws.DRAWN)), None)


def _listed_in(tex: Tex) -> Sequence[Tex]:
    """The names and dots up to the first relation."""
    place = next((n for n, each in enumerate(tex.members) if each.kind == "chain"), None)
    if place is None:
        return tex.members
    return [*tex.members[:place], *subjects(tex.members[place])[:1]] or tex.members[place].children[:1]


def as_a_declaration(tex: Tex, space: Tex | None = None) -> Tex | None:
    """Of a list of names, alone or before a `\\sim`."""
    space = space or Tex("letter", tex.span, "R", font="blackboard")
    drawn = _drawn_in(tex)
    if drawn is None:
        return (
            None
            if states(tex) or not all(is_name(x) or x.has_dots for x in tex.members)
            else _related(tex.members, space)
        )
    chain = replace(drawn, children=(drawn.children[0], space), signs=(drawn.signs[0]._replace(text="in"),))
    return chain if tex is drawn else replace(tex, children=tuple(chain if x is drawn else x for x in tex.children))


def _related(names: Sequence[Tex], space: Tex) -> Tex:
    *others, last = names
    chain = Tex("chain", last.span, children=(last, space), signs=(Token("", "in", last.span),))
    commas = tuple(Token("", "," if place else "", each.span) for place, each in enumerate(names))
    return Tex("list", names[0].span, children=(*others, chain), signs=commas) if others else chain


def check_fixes_nothing_random(stated: Expr, span: Span) -> None:
    """`x_{t+1} = x_t - \\eta g_t` with a plain `x` would assume that `g` is not random after all."""
    for part in subterms(stated, definitions=False):
        equation = part.args[0] if part.is_("surely") else part
        for side, other in (
            (equation.args, equation.args[::-1]) if equation is not part and equation.op is Op.EQUAL else ()
        ):
            root = root_of(side)
            if root and not root.value and not is_random(side) and is_random(other) and not is_over_outcomes(other):
                fix = f'say that it is "random", or write `given {root.name} in Random(…)`'
                raise SourceError(span, f"`{root.name}` is not random, but is assumed equal to a term that is: {fix}")
