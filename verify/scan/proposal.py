"""Proposes the comments under which a formula can be read, and makes the check that they stand for."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from verify.documents.line import Line
from verify.documents.source import SourceError
from verify.language.files.sections import Section
from verify.language.latex.parsing.names import lettered
from verify.language.latex.parsing.parser import check_is_read
from verify.language.latex.parsing.tree import Tex
from verify.language.syntax.parser import parse_note
from verify.language.syntax.surface import By, Check, Define, Faulty, Node, Statement
from verify.language.syntax.tokens import Tokeniser
from verify.language.terms.names import Names, Undeclared
from verify.language.tree.claims import Claim, Fact
from verify.language.tree.expressions import REAL, Binder, Expr
from verify.language.tree.nodes import conjuncts, is_square, same
from verify.language.tree.printing import show, show_definition, show_header_line
from verify.scan.axes import COMMON_SIZE, Axes, Axis
from verify.scan.conventions import Conventions
from verify.scan.enumerating import enumerated
from verify.scan.links import Link
from verify.scan.needs import granted
from verify.scan.survey import Formula
from verify.scan.uses import Kind, Uses, uses_in
from verify.scan.variables import Collector, Variable, Variables

MOST_GUESSES = 40  # at the shapes, for one reading
_USUALLY_POSITIVE = ("t", "t_k", "eta", "alpha", "lambda", "L", "m", "mu", "rho", "epsilon", "C")
Choice = tuple[tuple[int, int], ...]  # for each variable: which of its kinds, and which for its argument


@dataclass(frozen=True)
class Question:
    """A statement, and what of its surroundings may be used for it."""

    formula: Formula
    statement: Tex
    definitions: tuple[Link, ...] = ()  # each after those that it uses
    facts: tuple[Link, ...] = ()
    symmetric: bool = False  # square matrices are taken to be
    positive: bool = False  # step sizes and the like are taken to be
    is_inner_part: bool = False  # of a link whose two sides are alike apart from it


@dataclass(frozen=True)
class Proposal:
    question: Question
    comments: tuple[str, ...]
    claim: Claim
    is_doubtful: bool
    has_unknown_functions: bool
    guessed: frozenset[str]  # the comments that assume what no formula of the notes states

    @property
    def reading(self) -> str:
        inner = " (the parts in which the two sides differ)" * self.question.is_inner_part
        return "; ".join([*self.comments, f"check {show(self.claim.conclusion)}{inner}"])


def propose(question: Question, conventions: Conventions) -> Proposal:
    """Raises the first guess's error where no guess at the shapes fits."""
    return _Proposer(replace(question, statement=enumerated(question.statement)), conventions).proposal()


def is_readable(link: Link, conventions: Conventions) -> bool:
    """Whether a definition or a condition can be part of a reading."""
    statement = replace(link, left=link.right).tex if link.role == "definition" else link.tex
    try:
        _Proposer(Question(link.formula, statement), conventions).shapes()
    except SourceError:
        return False
    return True


class _Proposer:
    def __init__(self, question: Question, conventions: Conventions) -> None:
        self.question = question
        for tex in (question.statement, *(link.tex for link in (*question.definitions, *question.facts))):
            check_is_read(tex)
        self.guessed: set[str] = set()
        parts = [uses_in(question.statement), *(uses_in(fact.tex) for fact in question.facts)]
        parts += [part for definition in question.definitions for part in _uses_of(definition)]
        defined = [name for definition in question.definitions for name in _names_of(definition)]
        self.variables: Variables = Collector(conventions, question.formula, defined).collect(parts)
        self.found = list(self.variables.found.values())
        self.taken = {
            *self.variables.found,
            *defined,
            *self.variables.indices,
            *self.variables.sets,
            *(index for part in parts for use in part.symbols for index in use.bound),
        }
        matrix = next((node for node in question.statement.walk() if node.kind == "matrix" and node.children), None)
        self.common = str(max(len(matrix.children), len(matrix.children[0].children))) if matrix else COMMON_SIZE

    def proposal(self) -> Proposal:
        choice, axes = self.shapes()
        givens = self._givens(choice, self._sizes(choice, axes))
        section, links = self._read(givens)
        comments = self._comments(givens, section, links)
        final = Section(Names())
        for comment in comments:
            final.add(self._statement(comment))
        claim = final.check(
            Check(None, By(), self.question.statement.span, _node(self.question.statement, final)), "link"
        )
        opaque = any(variable.is_opaque for variable in self.found)
        return Proposal(
            self.question, tuple(comments), claim, self.variables.is_doubtful, opaque, frozenset(self.guessed)
        )

    def shapes(self) -> tuple[Choice, Axes]:
        """The likeliest shapes that fit. After a misfit, the names that its message quotes are changed in turn."""
        first: Choice = tuple((0, 0) for _ in self.found)
        pending, seen, errors = deque([first]), {first}, list[SourceError]()
        while pending and len(errors) < MOST_GUESSES:
            choice = pending.popleft()
            try:
                section, links = self._read(self._givens(choice, None))
            except SourceError as error:
                errors.append(error)
                new = [other for other in self._neighbours(choice, error) if other not in seen]
                seen.update(new)
                # A guess that got further is worth following first.
                further = len(errors) > 1 and error.message not in [each.message for each in errors[:-1]]
                pending.extendleft(reversed(new)) if further and len(errors) % 2 else pending.extend(new)
                continue
            facts = [entry.statement for entry in section.context.scope if isinstance(entry, Fact)]
            return choice, Axes([*facts, *links])
        raise SourceError(errors[0].span, _in_words(errors[0]))

    def _neighbours(self, choice: Choice, error: SourceError) -> Iterator[Choice]:
        quoted = {word for text in re.findall(r"`([^`]*)`", error.message) for word in re.findall(r"\w+", text)}
        for definition in reversed(self.question.definitions):
            if quoted.intersection(_names_of(definition)):
                quoted |= {use.symbol.head for use in uses_in(definition.right).symbols}
        for position, (variable, (kind, argument)) in enumerate(zip(self.found, choice, strict=True)):
            if variable.name in quoted:
                others = [(each, argument) for each in range(kind + 1, len(variable.kinds))]
                others += [(kind, each) for each in range(argument + 1, len(variable.arguments))]
                yield from ((*choice[:position], other, *choice[position + 1 :]) for other in others)

    def _statement(self, comment: str) -> Statement | Define:
        span = self.question.statement.span
        note = parse_note(list(Tokeniser(span.file).tokens([Line(comment, span.line, 0, span.cell)])))
        if not isinstance(note, Statement | Define):
            raise note.error if isinstance(note, Faulty) else SourceError(span, "a symbol here has no name")
        return note

    def _read(self, givens: Sequence[str]) -> tuple[Section, list[Expr]]:
        section, question = Section(Names()), self.question
        for given in givens:
            section.add(self._statement(given))
        for keyword, links in (("let", question.definitions), ("assume", question.facts)):
            for link in links:
                section.add(Statement(keyword, link.span, term=_node(link.tex, section)))
        return section, section.steps(_node(question.statement, section))

    def _sizes(self, choice: Choice, axes: Axes) -> Mapping[Axis, tuple[int, str]]:
        """The first and last index along each axis."""
        names = chain("nmdpqr", (f"n_{number}" for number in count(1)))
        sizes: dict[Axis, tuple[int, str]] = {}
        wanted = [((index, 0), "") for index in (*self.variables.indices, *self.variables.sets)]
        for variable, (kind, _) in zip(self.found, choice, strict=True):
            declared = variable.sizes if kind == 0 else ()
            wanted += [
                ((variable.name, k), "".join(declared[k - variable.rank :][:1]) if k >= variable.rank else "")
                for k in range(_axis_count(variable, choice[self.found.index(variable)]))
            ]
            if _is_identity(variable, variable.kinds[kind]):
                axes.join([(variable.name, 0)], [(variable.name, 1)])
        taken = {*self.taken, *self.variables.sizes}
        for axis, declared_size in sorted(wanted, key=lambda each: not each[1]):
            if (root := axes.root(axis)) not in sizes:
                low, high = axes.limits(axis)
                high = high or (declared_size if declared_size not in self.taken else "")
                high = high or (
                    next(name for name in names if name not in taken) if self.common == COMMON_SIZE else self.common
                )
                taken.add(high)
                sizes[root] = low, high
        return {axis: sizes[axes.root(axis)] for axis, _ in wanted}

    def _givens(self, choice: Choice, sizes: Mapping[Axis, tuple[int, str]] | None) -> list[str]:
        def ends(name: str, axis: int) -> tuple[int, str]:
            return sizes[name, axis] if sizes is not None else (1, self.common)

        binders: dict[str, list[str]] = {}
        lets = []
        for variable, chosen in zip(self.found, choice, strict=True):
            axes = [ends(variable.name, axis) for axis in range(_axis_count(variable, chosen))]
            if _is_identity(variable, variable.kinds[chosen[0]]) and sizes is not None:
                lets.append(f"let I = eye({axes[0][1]})")
            else:
                name, space = _binder(variable, chosen, axes)
                binders.setdefault(space, []).append(name)
        for index in self.variables.indices:
            binders.setdefault("in {}..{}".format(*ends(index, 0)), []).append(index)
        for name in self.variables.sets:
            binders.setdefault("subset {}..{}".format(*ends(name, 0)), []).append(name)
        written = [f"{', '.join(names)} {space}" for space, names in binders.items()]
        in_spaces = set(
            re.findall(r"\w+", " ".join([*binders, *(name.partition("[")[2] for name in chain(*binders.values()))]))
        )
        loose = [size for size in self.variables.sizes if size not in in_spaces]
        counts = (
            [f"given {', '.join(loose)} in Nat", f"assume {' and '.join(f'{size} >= 1' for size in loose)}"]
            if loose
            else []
        )
        return [*counts, *([f"given {', '.join(written)}"] if written else []), *lets]

    def _comments(self, givens: Sequence[str], section: Section, links: Sequence[Expr]) -> list[str]:
        """In the plain language, each after what it needs."""
        context, comments, stated = section.context, list(givens), list[Expr]()
        sizes = [entry.symbol.name for entry in context.scope if isinstance(entry, Binder) and entry.implicit]
        facts = [
            entry
            for entry in context.scope
            if isinstance(entry, Fact) and entry.span.file and show_header_line(entry) not in givens
        ]

        def grant(term: Expr) -> None:
            for need in granted(term, [*sizes, *self.variables.sizes]):
                if not any(same(need, other) for other in stated):
                    stated.append(need)
                    comments.append(f"assume {show(need)}")

        for definition in self.question.definitions:
            for name in _names_of(definition):
                value = context.values[name].symbol if name in context.values else None
                if value and value.value:
                    grant(value.value)
                    comments.append(show_header_line(value))
                elif name in context.functions:
                    comments.append(show_definition(context.functions[name].definition))
        for fact in facts:
            grant(fact.statement)
            stated += conjuncts(fact.statement)
            comments.append(show_header_line(fact))
        if self.question.symmetric:
            square = [
                entry.symbol for entry in context.scope if isinstance(entry, Binder) and is_square(entry.symbol.type)
            ]
            symmetries = [f"{symbol.name}^T = {symbol.name}" for symbol in square]
            comments += [f"assume {each}" for each in symmetries if each not in map(show, stated)]
        if self.question.positive:
            numbers = [
                name for name in _USUALLY_POSITIVE if name in self.variables.found and context.values[name].type == REAL
            ]
            comments += [f"assume {name} > 0" for name in numbers]
        for link in links:
            grant(link)
        self.guessed = {each for each in comments if each.startswith("assume")} - {
            *givens,
            *map(show_header_line, facts),
        }
        return comments


def _in_words(error: SourceError) -> str:
    if isinstance(error, Undeclared):
        return f"no declaration is proposed for {error.message.partition(' is not declared')[0]}"
    return error.message.replace(COMMON_SIZE, "n")


def _node(tex: Tex, section: Section) -> Node:
    node = Node("latex", (), tex.span)
    section.names.formulas[node] = tex
    return node


def _names_of(definition: Link) -> list[str]:
    """The name that it defines, and that of the family, if it turns out to define one."""
    symbol = lettered(definition.left)
    is_member = symbol and any(script and script.text in tuple("ijkl") for script in (symbol.sub, symbol.upper))
    return [*filter(None, [definition.defines]), *([symbol.head] if symbol and is_member else [])]


def _uses_of(definition: Link) -> Iterator[Uses]:
    left = definition.left
    if left.kind == "run" and left.children[-1].kind == "brackets":
        yield uses_in(left.children[-1].children[0])
    symbol = lettered(left)
    scripts = [script.text for script in (symbol.sub, symbol.upper) if script] if symbol else []
    yield uses_in(definition.right, scripts if len(_names_of(definition)) > 1 else ())


def _is_identity(variable: Variable, kind: Kind) -> bool:
    return variable.name == "I" and kind == "matrix" and not variable.rank and not variable.arguments


_AXES: dict[Kind, int] = {"number": 0, "vector": 1, "matrix": 2}


def _axis_count(variable: Variable, chosen: tuple[int, int]) -> int:
    argument = _AXES[variable.arguments[chosen[1]]] if variable.arguments else 0
    return variable.rank + argument + _AXES[variable.kinds[chosen[0]]]


def _space(axes: Sequence[tuple[int, str]], as_matrix: bool = True) -> str:
    ends = [high if re.fullmatch(r"\w+", high) else f"({high})" for _, high in axes]
    if len(axes) == 2 and as_matrix:
        return f"Real^({axes[0][1]}, {axes[1][1]})"
    return "Real" if not axes else f"Real^{ends[0]}" if len(axes) == 1 else f"({_space(axes[1:])})^{ends[0]}"


def _binder(variable: Variable, chosen: tuple[int, int], axes: Sequence[tuple[int, str]]) -> tuple[str, str]:
    """What stands before the `in` or `:`, and the rest."""
    if variable.arguments:
        split = _AXES[variable.arguments[chosen[1]]]
        return variable.name, f": {_space(axes[:split])} -> {_space(axes[split:])}"
    is_plain = variable.rank == 0 or (variable.kinds[chosen[0]] == "number" and all(low == 1 for low, _ in axes))
    if is_plain and (variable.rank < 2 or (variable.rank == 2 and variable.is_matrix)):
        return variable.name, f"in {_space(axes)}"
    return f"{variable.name}[{axes[0][0]}..{axes[0][1]}]", f"in {_space(axes[1:], variable.rank == 1)}"
