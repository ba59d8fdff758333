"""The comments under which a link can be read, and the check that they stand for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents.source import SourceError
from verify.language.files.sections import Section
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.reading.names.forms import without_fonts
from verify.language.syntax.surface import By, Check
from verify.language.terms.names import Names
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Binder, Expr
from verify.language.tree.nodes import conjuncts, same
from verify.language.tree.printing import show, show_definition, show_header_line
from verify.scan.links import Link
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.needs import granted
from verify.scan.reading.sketch import Question, Sketch, comment, names_of, node_of


@dataclass(frozen=True)
class Proposal:
    question: Question
    comments: tuple[str, ...]
    claim: Claim
    guessed: frozenset[str]  # the comments that assume what no formula of the notes states

    @property
    def reading(self) -> str:
        return reading_of(self.question, self.comments, [self.claim.conclusion])


def reading_of(question: Question, comments: Sequence[str], links: Sequence[Expr]) -> str:
    lines = ", ".join(dict.fromkeys(str(each.link.span.line) for each in question.equations))
    notes = [
        *(["the parts in which the two sides differ"] if question.is_inner_part else []),
        *(["each probability is a quotient of joint ones"] if question.has_densities else []),
        *([f"with what line {lines} says written out"] if lines else []),
    ]
    return "; ".join([*comments, f"check {' and '.join(map(show, links))}"]) + "".join(f" ({note})" for note in notes)


def propose(question: Question, conventions: Conventions) -> Proposal:
    """With all of the question, and nothing left unknown."""
    sketch = Sketch(question, conventions, masks=0)
    if unread := next((fact for fact in question.facts if fact not in sketch.facts), None):
        raise SourceError(unread.span, "this does not fit the shapes")
    return proposal_of(sketch, question.facts, question.guesses)


def proposal_of(
    sketch: Sketch, facts: Sequence[Link] = (), guesses: Sequence[str] = (), statement: Tex | None = None
) -> Proposal:
    """With these of its facts. `statement` stands in for its own."""
    tex = sketch.prepared(statement) if statement else sketch.statement
    links = (statement and sketch.steps(statement)) or sketch.links
    printed = [sketch.facts[fact] for fact in facts]
    comments = _comments(sketch, printed, guesses, links)
    final = Section(Names())
    for each in comments:
        final.add(comment(each))
    claim = final.check(Check(None, By(), tex.span, node_of(tex, final)), "link")
    guessed = {each for each in comments if each.startswith("assume")} - {*sketch.givens, *map(_assumed, printed)}
    question = replace(sketch.question, facts=tuple(facts), guesses=tuple(guesses))
    return Proposal(question, tuple(comments), claim, frozenset(guessed))


def _assumed(statement: Expr) -> str:
    return f"assume {show(statement)}"


def _comments(sketch: Sketch, facts: Sequence[Expr], guesses: Sequence[str], links: Sequence[Expr]) -> list[str]:
    """In the plain language, each after what it needs."""
    context, comments, stated = sketch.section.context, list(sketch.givens), list[Expr]()
    sizes = [entry.symbol.name for entry in context.scope if isinstance(entry, Binder) and entry.implicit]

    def grant(term: Expr) -> None:
        for need in granted(term, [*sizes, *sketch.variables.sizes]):
            if not any(same(need, other) for other in stated):
                stated.append(need)
                comments.append(_assumed(need))

    names = [name for definition in sketch.question.definitions for name in names_of(definition)]
    for name in dict.fromkeys([each for own in names for each in (own, without_fonts(own))]):
        value = context.values[name].symbol if name in context.values else None
        if value and value.value:
            grant(value.value)
            comments.append(show_header_line(value))
        elif name in context.functions:
            comments.append(show_definition(context.functions[name].definition))
    for fact in facts:
        grant(fact)
        stated += conjuncts(fact)
        comments.append(_assumed(fact))
    comments += [f"assume {each}" for each in guesses if each not in map(show, stated)]
    for link in links:
        grant(link)
    return comments
