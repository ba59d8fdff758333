"""What an environment states: its sentences, and the comments that stand in for those outside the grammar."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from verify.documents.model import Piece, Prose
from verify.documents.outline import Block, Outline, title_length
from verify.documents.source import SourceError
from verify.language.latex.parsing.binding import free_letters
from verify.language.latex.reading.parsed import tree_of, trees_of
from verify.language.papers.letters import states
from verify.language.papers.sentences import (
    Clause,
    OutsideTheGrammar,
    Parsed,
    Role,
    assumes,
    claims_more,
    may_claim,
    parse,
)
from verify.language.papers.words import Sentence, Word, sentences_of, span_of
from verify.language.syntax.greek import spelt_out
from verify.language.syntax.notes import node_of
from verify.language.syntax.surface import Check, Statement
from verify.language.terms.names import Names


class Stated(NamedTuple):
    sentences: list[Parsed]
    replaced: list[Sentence]  # by comments


def body_of(block: Block, outline: Outline) -> list[Piece]:
    """Without its edges, its title, and a proof that it holds."""
    pieces = outline.within(block)
    if not block.is_closed:
        raise SourceError(pieces[0].place, f"this `{block.name}` is never closed: close it")
    if block.is_run_in:
        return list(pieces)
    inner = {piece for proof in block.proofs for piece in outline.within(proof)}
    length = title_length(pieces)
    body, last = [each for each in pieces[length:-1] if each not in inner], pieces[length - 1]
    # The words after a title with a formula or a macro are of one piece with its end.
    if length > 1 and isinstance(last, Prose) and (words := last.text.partition("]")[2]):
        body.insert(0, replace(last, start=last.end - len(words), text=words))
    return body


def stated_in(pieces: Sequence[Piece], comments: Sequence[Statement | Check], bare: Role, names: Names) -> Stated:
    """Each comment stands in for at most one sentence."""
    found, unused = Stated([], []), list(comments)
    may_have_claimed: OutsideTheGrammar | None = None  # the sentence before, if comments stand in for it
    for words in sentences_of(pieces):
        if may_have_claimed and bare == "conclusion" and claims_more(words):
            raise _unchecked_claim(may_have_claimed)
        may_have_claimed = None
        taken = [(word, each) for word in words for each in comments if _takes(each, word)]
        try:
            parsed = parse(words, bare, lambda formula: states(tree_of(node_of(formula), names)))
        except OutsideTheGrammar as error:
            claimed = [word.formula for word, each in taken if isinstance(each, Check) and word.formula]
            rest = [word for word in words if all(word is not other for other, _ in taken)]
            is_late = any(each.concludes for each in found.sentences)
            if claimed and not _relations(rest, names):
                clauses = [Clause(each, "conclusion") for each in claimed]
                found.sentences.append(Parsed(clauses, [], span_of(words)))
            elif claimed or (bare == "conclusion" and (is_late or may_claim(words))):
                raise _unchecked_claim(error) from None
            elif not _is_covered(rest, comments, names) or not (taken or _use_one(unused, words, names)):
                raise
            may_have_claimed = None if claimed or assumes(words) else error
            found.replaced.append(words)
            continue
        for word, comment in taken:
            roles = {clause.role == "conclusion" for clause in parsed.clauses if clause.formula is word.formula}
            if roles != {isinstance(comment, Check)}:
                raise SourceError(
                    word.span, "a comment gives this formula another part than its sentence does: remove it"
                )
            parsed.clauses = [each for each in parsed.clauses if each.formula is not word.formula or roles == {True}]
        found.sentences.append(parsed)
    return found


def _unchecked_claim(error: OutsideTheGrammar) -> SourceError:
    fix = "reword it, or put `verify: check` before each formula that it claims"
    return SourceError(error.span, f"{error.cause}. It may claim something: {fix}")


def _takes(comment: Statement | Check, word: Word) -> bool:
    formula = comment.formula if isinstance(comment, Check) else comment.term
    return bool(formula and word.formula and formula.span == word.formula.span)


def _relations(words: Sequence[Word], names: Names) -> list[set[str]]:
    """The letters of each formula that states something."""
    trees = (tree_of(node_of(word.formula), names) for word in words if word.formula)
    stating = (tree for tree in trees if states(tree))
    return [{each.text for each in free_letters(tree.factors) if each.font != "bb"} for tree in stating]


def _letters(comment: Statement | Check, names: Names) -> set[str]:
    if isinstance(comment, Check):
        return set()
    nodes = [node for each in comment.terms() for node in each.walk()]
    written = [node.text for node in nodes if node.kind == "name"] + [each.name.text for each in comment.assignments]
    written += [each.name for binding in comment.binders for each in binding.names]
    written += [each.name for node in nodes for binding in node.binders for each in binding.names]
    trees = trees_of((node for node in nodes if node.kind == "latex"), names)
    return {part for name in written for part in spelt_out(name).split("_")}.union(*(each.letters for each in trees))


def _is_covered(words: Sequence[Word], comments: Sequence[Statement | Check], names: Names) -> bool:
    """Whether the comments speak of all that the sentence's relations do. What they say is the author's matter."""
    mentioned = {"R"}.union(*(_letters(each, names) for each in comments))
    return all(letters <= mentioned for letters in _relations(words, names))


def _use_one(unused: list[Statement | Check], words: Sequence[Word], names: Names) -> bool:
    trees = trees_of((node_of(word.formula) for word in words if word.formula), names)
    letters = {letter for tree in trees for letter in tree.letters}
    needs_an_assumption = bool(_relations(words, names)) or not letters
    for comment in unused:
        is_enough = isinstance(comment, Statement) and (comment.keyword != "given" or not needs_an_assumption)
        if is_enough and (not letters or letters & _letters(comment, names)):
            unused.remove(comment)
            return True
    return False
