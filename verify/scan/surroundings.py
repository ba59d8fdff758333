"""What a link may draw on: the definitions, equations and conditions near it."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.function_names import BUILT_IN
from verify.language.latex.reading.sentences.relations import EQUALITIES
from verify.scan import instances, moments, prose
from verify.scan.adjectives import Adjectives
from verify.scan.links import ORDERS, Link, has_derivative, letters_of
from verify.scan.reading.equations import Equation, equations_of, stem_of, stems_in
from verify.scan.reading.questions import Question
from verify.scan.reading.randomness import Randomness
from verify.scan.reading.uses import names_in, uses_in
from verify.scan.reading.variables import is_identity, mentioned
from verify.scan.shorthand import distributions
from verify.scan.shorthand.notation import Notation
from verify.scan.survey import AFTERWARDS

_REACH_OF_A_DEFINITION, _REACH_OF_A_FACT = 200, 25  # in formulas, inline ones included
_MOST_DEFINITIONS, _MOST_FACTS = 6, 5
_MOST_VERSIONS = 4  # of the equation for one left side
_DEEPEST = 4  # definitions within definitions
_MOST_EXPANSIONS, _MOST_READ = 16, 4  # that are made for one link, and that are then evaluated
_MOST_NODES = 400  # of a link with its definitions written out


class _Expansion(NamedTuple):
    apart: int  # the symbols that stand on one side only
    equations: tuple[Equation, ...]
    chain: Tex


def _expansion(chain: Tex, equations: tuple[Equation, ...] = ()) -> _Expansion:
    left, right = (set(names_in(side)) for side in chain.children)
    return _Expansion(len(left ^ right), equations, chain)


class Surroundings:
    def __init__(self, links: Sequence[Link]) -> None:
        self._links = links
        self._numbers = [link.formula.number for link in links]
        self._positions = {link: position for position, link in enumerate(links)}
        self._next = {link.previous: link for link in links}
        self._equation, self._key = cache(equations_of), cache(lambda link: spelling(link.left))
        self._spelt_out = cache(_spelt_out)
        self._names = cache(lambda link: names_in(link.tex))

    def _near(self, link: Link, reach: int) -> Iterator[Link]:
        """Those that it cites, the nearest before it, and then those of the sentence after it."""
        position, number = self._positions[link], link.formula.number
        later = self._links[position + 1 : bisect_right(self._numbers, number + AFTERWARDS)]
        yield from (each for each in later if each.formula is link.formula and each.is_aside)
        if cited := link.formula.cited:
            yield from (each for each in self._links[:position] if each.formula.piece in cited)
        earlier = reversed(self._links[bisect_right(self._numbers, number - reach) : position])
        yield from (each for each in earlier if each.formula.reaches(link.formula) and each.formula.piece not in cited)
        yield from (
            each for each in later if each.formula.piece.text in link.formula.after and not each.formula.is_display
        )
        yield from (each for each in later if each.role == "definition" and prose.explains(each.formula, link.formula))

    def _still_stands(self, other: Link, link: Link) -> bool:
        """What is said of a symbol ends with its section. What defines one lasts."""
        is_near = link.formula.number - other.formula.number <= _REACH_OF_A_FACT
        return (
            other.role == "definition"
            or (is_near and _is_in_scope(other, link))
            or other.formula.piece in link.formula.cited
        )

    def is_superseded(self, update: Link, link: Link) -> bool:
        """Whether another update of the same left side stands between the two."""
        between = self._links[self._positions[update] + 1 : self._positions[link]] if update in self._positions else ()
        return any(
            self._key(each) == self._key(update)
            and each.formula not in (update.formula, link.formula)
            and is_an_update(each)
            and not _is_same(each, update)
            for each in between
        )

    def origins(self, borrowed: Link) -> list[Link]:
        """The links that it is an instance of, or whose ends it joins."""
        if borrowed in self._positions:
            return [borrowed]
        first, last = (bisect_right(self._numbers, borrowed.formula.number + step) for step in (-1, 0))
        own = [each for each in self._links[first:last] if each.sign is borrowed.sign or each.right is borrowed.right]
        return self.chain_of(own[0]) if own else []

    def chain_of(self, link: Link) -> list[Link]:
        chain = [link]
        while earlier := chain[0].previous:
            chain.insert(0, earlier)
        while later := self._next.get(chain[-1]):
            chain.append(later)
        return chain

    def after(self, link: Link) -> Link | None:
        return self._next.get(link)

    def questions(self, link: Link, chain: Tex) -> Iterator[Question]:
        """From the link by itself to the link with all that it needs. `chain` is the link, or a part of it."""
        plain = Question(link.formula, chain)
        is_a_definition = link.role == "definition" and spelling(chain.children[0]) == spelling(link.left)
        if not is_a_definition or plain.expanded(link.left) is not link.left:  # that of a known notation can be wrong
            yield plain
        if has_derivative(chain):
            yield from (replace(plain, definitions=each) for each in self._lets(link, chain))
        if not is_a_definition and (
            drawn := [*distributions.equations(link, self._near(link, _REACH_OF_A_DEFINITION))]
        ):
            yield replace(plain, equations=tuple(Equation(each, each.right) for each in drawn))
        for each in self._expansions(link, chain):
            if not is_a_definition or each.equations[0].applied(link.left) is not link.left:
                yield replace(plain, equations=each.equations)

    # Equations that are written out.

    def _equations(self, link: Link) -> Iterator[Equation]:
        """Of each left side, the latest few."""
        varied = {use.symbol.name for use in uses_in(link.tex).symbols if use.is_varied}
        seen, declared = Counter(dict.fromkeys(varied, _MOST_VERSIONS)), set()
        for other in self._near(link, _REACH_OF_A_DEFINITION):
            key, starts = self._key(other), other.previous is None or other.role == "definition"
            if other.sign.text == "in" and other.formula.section == link.formula.section:
                declared.add(key)
            if key in declared and other.formula.section != link.formula.section:
                continue  # it has been declared anew
            if (
                other.sign.text not in (*EQUALITIES, "←")
                or not _may_be_borrowed(other, link)
                or not starts
                or seen[key] >= _MOST_VERSIONS
                or not letters_of(other.left)
                or is_identity(key)
            ):
                continue
            if not self._still_stands(other, link) or _is_same(other, link) or _leads_to(other, link):
                continue
            seen[key] += 1
            last = other
            while (step := self._next.get(last)) and step.sign.text == "=" and step.role == "derived":
                last = step
            rights = [each for each in dict.fromkeys([last.right, other.right]) if not _is_a_sketch(each)]
            yield from (each for right in rights for each in self._equation(other, right))

    def _expansions(self, link: Link, chain: Tex) -> list[_Expansion]:
        """Those after which the two sides have most nearly the same symbols."""
        equations = [(stem_of(each.left.factors[0]), each) for each in self._equations(link)]
        own = {each.link for _, each in equations if each.steps == 0 and each.applied(chain) is not chain}
        equations = [(stem, each) for stem, each in equations if not (each.steps and each.link in own)]
        start = _expansion(chain)
        pending, found, seen = [start], list[_Expansion](), {spelling(chain)}
        while pending and len(found) < _MOST_EXPANSIONS:
            best = pending.pop(0)
            stems, used = set(stems_in(best.chain)), [each.link for each in best.equations]
            for stem, equation in equations if len(used) < _DEEPEST else ():
                new = equation.applied(best.chain) if stem in stems and equation.link not in used else best.chain
                if (
                    new is not best.chain
                    and (key := spelling(new)) not in seen
                    and sum(1 for _ in new.walk()) < _MOST_NODES
                ):
                    seen.add(key)
                    found.append(_expansion(new, (*best.equations, equation)))
                    pending.append(found[-1])
            pending.sort(key=lambda each: each.apart)
        found.sort(key=lambda each: (each.apart, len(each.equations)))
        return [each for each in found if each.apart < (start.apart or 2)][: _MOST_READ if start.apart else 2]

    # Definitions that stay names, since a derivative may be taken in one, or of one at a point.

    def _lets(self, link: Link, chain: Tex) -> Iterator[tuple[Link, ...]]:
        ours, theirs = map(mentioned, chain.children)
        fixed = {use.symbol.head for use in uses_in(link.tex).symbols if use.is_varied}
        limits = [node.sub for node in link.tex.walk() if node.sub and node.base.kind in ("word", "operator")]
        fixed |= {node.text for limit in limits for node in limit.walk()}
        known: list[tuple[Link, ...]] = [()]
        for wanted, depth in ((ours - theirs, 1), (ours | theirs, 1), (ours ^ theirs, _DEEPEST)):
            definitions = self.definitions(link, wanted, depth, fixed)
            if definitions not in known:
                known.append(definitions)
                yield tuple(map(self._spelt_out, definitions))

    def definition(self, name: str, link: Link) -> Link | None:
        for other in self._near(link, _REACH_OF_A_DEFINITION):
            is_general = (other.defines == name or _is_member(other, name)) and other.sign.text != "←"
            if is_general and other.defines not in mentioned(other.right) and not other.right.is_("word", *BUILT_IN):
                return other
        return None

    def definitions(self, link: Link, names: set[str], depth: int, fixed: set[str]) -> tuple[Link, ...]:
        """Each after those that it uses. `fixed` names stay variables."""
        ordered: list[Link] = []
        busy: set[str | None] = set(fixed)

        def visit(name: str, left: int) -> None:
            found = self.definition(name, link) if left and name not in busy else None
            if found and found.defines not in busy and len(busy - fixed) < _MOST_DEFINITIONS:
                busy.update((name, found.defines))
                parameters = mentioned(found.left)
                for inner in sorted(mentioned(found.right) - parameters):
                    visit(inner, left - 1)
                ordered.append(found)

        for name in sorted(names):
            visit(name, depth)
        return in_order_of_use(ordered)

    # Facts.

    def instances(self, link: Link, statement: Tex, adjectives: Adjectives) -> list[instances.Instance]:
        """Of the laws that earlier relations and adjectives state."""
        if not instances.applications_in(statement):
            return []
        signs = (*EQUALITIES, *(ORDERS if link.sign.text != "=" else ()))
        earlier = [each for each in self._near(link, _REACH_OF_A_DEFINITION) if each.sign.text in signs]
        laws = [each for each in earlier if each.is_alone and not each.defines and not _is_same(each, link)]
        found = [each for each in instances.of_adjectives(link, statement, adjectives) if each[0].sign.text in signs]
        found += [each for law in laws for each in instances.of_a_relation(law, statement)]
        # The most telling first.
        found.sort(key=lambda each: -len(instances.applications_in(each[0].tex)))
        return list({spelling(each[0].tex): each for each in found}.values())

    def moments(self, link: Link, statement: Tex, randomness: Randomness) -> tuple[Link, ...]:
        return moments.facts(link, statement, [*self._near(link, _REACH_OF_A_DEFINITION)], randomness)

    def facts(self, link: Link, parts: Sequence[Tex], with_orders: bool) -> tuple[Link, ...]:
        """Relations that speak only of the symbols of these parts."""
        names = {"I", *(name for part in parts for name in names_in(part))}
        found: dict[tuple[str, str], Link] = {("", ""): link.follows} if link.follows else {}
        for other in self._near(link, _REACH_OF_A_FACT):
            is_last = other not in self._next and not _leads_to(other, link)
            other = other.from_the_start if is_last else other
            sign = other.sign.text
            is_of_use = sign in (*EQUALITIES, *(ORDERS if with_orders else ()))
            is_of_use |= sign == "in" and other.right.base.kind == "brackets"
            if not (is_of_use and _is_in_scope(other, link) and _may_be_borrowed(other, link)) or other is link.follows:
                continue
            about = self._names(other)
            is_about_them = about and all({name, name.partition("_")[0]} & names for name in about)
            if is_about_them and not _is_same(other, link) and not _leads_to(other, link):
                found.setdefault((self._key(other), sign), other)
        # A step of an earlier chain is seldom used again.
        facts = [
            each for each in found.values() if each.is_alone or each.role != "derived" or not each.formula.is_display
        ]
        return tuple(facts[:_MOST_FACTS])


def _spelt_out(definition: Link) -> Link:
    right = Notation(definition.tex, definition.formula).applied(definition.right)
    return definition if right is definition.right else replace(definition, right=right)


def is_an_update(link: Link) -> bool:
    """`x_{t+1} = x_t - …`. Each method has its own, in the same letters."""
    symbol = lettered(link.left) if link.role == "definition" else None
    if symbol is None:
        return False
    earlier = (use.symbol for use in uses_in(link.right).symbols if use.symbol.head == symbol.head)
    return any((each.name == each.head) == (symbol.name == symbol.head) for each in earlier)


def _is_a_sketch(tex: Tex) -> bool:
    """`(x_1, \\dots, x_n)`, a side that is said in words, or the `\\tanh` of `\\sigma = \\tanh`."""
    if any(node.kind == "unread" for node in tex.walk()):
        return True
    if tex.is_("word", *BUILT_IN):
        return True
    if any(each.has_dots for node in tex.walk() if node.kind == "matrix" for each in node.walk()):
        return True
    lists = (node for node in tex.walk() if node.kind == "list" and (tex.base.kind in ("brackets", "matrix")))
    return any(each.has_dots for node in lists for each in node.children) or (tex.is_("word") and " " in tex.text)


def _may_be_borrowed(other: Link, link: Link) -> bool:
    """An inline `y = x` or `t = 0` is a case or a choice, which ends with the next display."""
    is_an_alias = other.sign.text == "=" and lettered(other.left) and (lettered(other.right) or not other.right.letters)
    may_end = (is_an_alias or not other.defines) and other.formula.piece not in link.formula.cited
    if may_end and (prose.ends_a_case(other.formula, link.formula) or prose.places_an_extreme(other.formula)):
        return False
    is_over = link.formula.displays_before > other.formula.displays_before + 1
    return not (is_an_alias and is_over and not other.formula.is_display) and not _is_a_sketch(other.right)


def _is_in_scope(other: Link, link: Link) -> bool:
    return other.formula.section is link.formula.section or other.formula.piece in link.formula.cited


def _leads_to(other: Link, link: Link) -> bool:
    """Whether it is an earlier link of the same chain."""
    earlier = link.previous
    while earlier and earlier is not other:
        earlier = earlier.previous
    return earlier is other


def _is_same(one: Link, other: Link) -> bool:
    ours, theirs = ({spelling(link.left), spelling(link.right)} for link in (one, other))
    return ours == theirs or spelling(one.tex) == spelling(other.tex)


def _is_member(definition: Link, name: str) -> bool:
    """`z_i = …` defines `z_j` too."""
    symbol = lettered(definition.left) if definition.role == "definition" else None
    is_indexed = symbol is not None and symbol.sub is not None and symbol.sub.text in tuple("ijkl")
    return is_indexed and symbol is not None and name in [f"{symbol.head}_{letter}" for letter in "ijkl"]


def in_order_of_use(definitions: Sequence[Link]) -> tuple[Link, ...]:
    """Leaves out those that go round in a circle."""
    ordered: list[Link] = []
    pending = list(definitions)
    while pending:
        names = {each.defines for each in pending}
        ready = [each for each in pending if names.isdisjoint(mentioned(each.right) - mentioned(each.left))]
        ordered += ready
        pending = [each for each in pending if each not in ready] if ready else pending[1:]
    return tuple(ordered)
