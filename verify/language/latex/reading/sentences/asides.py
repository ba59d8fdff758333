"""A relation beside a statement, with no word to say what it is: a condition, a quantifier, or a further statement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.language.latex.parsing.clauses import COMMAS, Clause, is_name
from verify.language.latex.parsing.names import spelling
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.sentences.qualifiers import is_an_argument, speaks_of
from verify.language.tree.built_ins import by_latex
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import conjuncts, same


def with_their_roles(clauses: Sequence[Clause], at: Reader) -> list[Clause]:
    """Some clauses show only by what is declared that they qualify the others."""
    found = list(clauses)
    for position, clause in enumerate(clauses[1:], start=1):
        if _bounds_a_new_letter(clause, clauses, at):
            found[position] = replace(clause, role="forall")
        elif _is_a_condition_in_brackets(clause, clauses, at):
            found[position] = replace(clause, role="if")
    return found


def _bounds_a_new_letter(clause: Clause, clauses: Sequence[Clause], at: Reader) -> bool:
    """The `0 < t < 1` of `t^2 < t, \\ 0 < t < 1`."""
    if clause.sign.text not in (*COMMAS, "if", "where") or clause.starts_a_row or not clause.is_a_bound:
        return False
    if not clause.names or not all(name.is_("letter") and not at.declared(name.text) for name in clause.names):
        return False
    if any(name.text in by_latex() for name in clause.names):
        return False
    others = [each.tex for each in clauses if each is not clause]
    quantified = {name.text for each in clauses if each.role in ("for", "forall") for name in each.names}
    return all(name.text not in quantified and speaks_of(others, name, at) for name in clause.names)


def _is_a_condition_in_brackets(clause: Clause, clauses: Sequence[Clause], at: Reader) -> bool:
    """After an assumption about `\\eta`, `(\\eta > 0)` is as likely one more."""
    is_an_aside = clause.bracketed and clause.tex.kind == "chain" and clause.sign.text in (*COMMAS, "and")
    if clause.qualifies or not is_an_aside:
        return False
    others = [each.tex for each in clauses if not each.bracketed]
    names = [side for each in clauses if each.bracketed for side in each.tex.children if is_name(side)]
    is_about_another = bool(names) and not any(speaks_of(others, name, at) for name in names)
    return is_about_another or (at.claiming is not None and clause.is_a_bound)


def may_be_a_condition(clause: Clause, previous: Clause, clauses: Sequence[Clause], at: Reader) -> bool:
    """The `x > 0` of `\\log(e^x) = x, \\quad x > 0`. Among assumptions, that is most often just one more."""
    if clause.bracketed and clause.sign.text != "so":
        return True
    is_beside = clause.sign.text in (*COMMAS, ";") and not clause.starts_a_row and clause.tex.kind == "chain"
    if at.claiming:
        return clause.sign.text == "where" or (is_beside and clause.is_a_bound)
    if not is_beside or previous.tex.kind != "chain":
        return False
    # Rows that speak of the same left side are cases, and so are the values of a function on a part of its domain.
    left = spelling(previous.tex.children[0])
    alike = [each for each in clauses if each.tex.kind == "chain" and spelling(each.tex.children[0]) == left]
    is_a_case = any(each.starts_a_row for each in alike) and len(alike) > 1
    is_a_case &= not (previous.is_a_bound and clause.sign.text)  # bounds with commas are a list
    subjects = [side for side in clause.tex.children if is_name(side)] if clause.is_a_bound else []
    if len(clause.tex.letters) == 1 and all(sign.text != "=" for sign in clause.tex.signs):
        subjects = [node for node in clause.tex.walk() if node.is_("letter")]  # `|t| > 1`
    return is_a_case or any(is_an_argument(name, [previous.tex], at) for name in subjects)


def may_go_on_with_a_condition(neighbours: Sequence[Clause]) -> bool:
    """Whether the second is a bound that stands alone on the row below an "if"."""
    previous, clause, *following = neighbours
    is_alone = clause.starts_a_row and not any(each.qualifies and not each.starts_a_row for each in following)
    return previous.role == "if" and is_alone and clause.is_a_bound and is_name(clause.tex.children[0])


def is_known(link: Expr, at: Reader) -> bool:
    """Whether it is assumed, so that it makes no difference what it is."""
    if (link.op is Op.MEMBER and link.args[1].op is Op.EVERYTHING) or (link.op is Op.EQUAL and same(*link.args)):
        return True
    facts = [fact for known in at.context.known() for fact in conjuncts(known)]
    return all(any(same(part, fact) for fact in facts) for part in conjuncts(link))
