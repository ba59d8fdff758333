"""What a definite matrix brings with it, and how to show a matrix definite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations_with_replacement

from verify.fuel import STEPS_A_SECOND
from verify.kernel import calculus
from verify.kernel.binders import built, function
from verify.kernel.terms import Term
from verify.kernel.theorem import Theorem
from verify.prove import extensions
from verify.prove.facts.context import Context
from verify.prove.goals.goal import Goal, Prove, Strategy
from verify.prove.rewriting.simplify import simplify_fact
from verify.prove.terms.derived import restate, split
from verify.prove.terms.indexing import entrywise
from verify.prove.terms.parts import atoms, deep_atoms, head_of, is_elementary
from verify.theories.blocks.cutting import quarters
from verify.theories.matrices.citing import Citing, matrices_under, matrix_atoms, plainly, stated
from verify.theories.matrices.inverses import solved_for
from verify.theories.matrices.spelling import spelt_array
from verify.theories.matrices.words import COLUMN, ROW
from verify.theories.spectra.matrices import looks_symmetric, may_be_too_large, pd, psd, symmetric_variables, trace_of

FIRST_TRY = STEPS_A_SECOND // 3  # of the quadratic form, at each level, before the other way to the same goal


def _is_about_order(statement: Term) -> bool:
    is_equation = statement.op == "eq" or entrywise(statement, frozenset()) is not None
    return not is_equation and statement.op not in ("psd", "pd", "invertible")


def _seems_symmetric(matrix: Term, known: Iterable[Term]) -> bool:
    return looks_symmetric(matrix, {head_of(each.args[0]) for each in symmetric_variables(known)})


def _of_definite(own: Citing, done: set[Term]) -> None:
    """Each fact may give more, as a definite matrix gives its inverse and its blocks."""
    inverted = matrices_under(own.written(), "inverse") if _is_about_order(own.goal.statement) else []
    while said := next((each for each in own.known if each.op in ("pd", "psd") and each not in done), None):
        done.add(said)
        [matrix] = said.args
        name = "pd_iff_invertible" if said.op == "pd" else "psd_definition"
        for part in list(own.following(own.law_at_hand(name, A=matrix))):
            is_idle = part.conclusion.op == "invertible" and matrix.args[0].op == "inverse"
            own.learn(part if is_elementary(part.conclusion) and not is_idle else None)
        if said.op == "pd" and matrix in inverted:
            own.learn(own.law_at_hand("inverse_is_definite", A=matrix))
        for blocks in quarters(matrix):
            if not blocks["A"].args[0].free - {*blocks["A"].bound}:  # a multiple of the identity, say
                own.met(pd(blocks["A"]))
            for part in own.following(own.law_at_hand("schur_complement", A=blocks["A"], B=blocks["B"], D=blocks["D"])):
                own.learn(part)  # at once, since it may be the condition of the next


@extensions.groundwork(30)
def _lay(goal: Goal, prove: Prove) -> list[Theorem]:
    own, done = Citing(goal, prove), set[Term]()
    if not matrix_atoms(written := own.written()):
        return []
    _of_definite(own, done)
    for matrix in matrices_under(written, "sqrtm"):
        own.learn(own.law("sqrtm_definition", A=matrix))
    for atom in matrix_atoms(written, "eigmax"):
        law = own.law("eigmax_definition", A=atom.args[0])
        is_attained = may_be_too_large(atom, goal.statement, written[1:])
        own.learn(*(own.named(law)[1] if is_attained else split(law)[:1] if law else ()))
    signed = ["det"] if goal.statement.op in ("ge", "gt") else []
    for matrix in matrices_under([goal.statement], "inverse", *signed) if _is_about_order(goal.statement) else ():
        is_semidefinite = _seems_symmetric(matrix, own.known) and own.met(psd(matrix))
        if is_semidefinite and (own.at_hand(calculus.invertible(matrix)) or own.met(pd(matrix))):
            own.learn(*own.following(own.law_at_hand("pd_iff_invertible", A=matrix)))
    _of_definite(own, done)
    _of_semidefinite(own, written)
    return own.laid()


def _of_semidefinite(own: Citing, written: list[Term]) -> None:
    """Laws that are stated only where their terms occur."""
    known = [each.args[0] for each in own.known if each.op == "psd"]
    for matrix in known:
        if matrices_under(written, "det"):
            own.learn(own.law_at_hand("det_of_semidefinite", A=matrix))
        if matrices_under(written, "eigmax") and {*atoms(trace_of(matrix))} <= {*deep_atoms(own.goal.statement)}:
            own.learn(own.law_at_hand("semidefinite_below_trace", A=matrix))
    words = spelt_array(own.goal.statement.args[0]) if own.goal.statement.op in ("psd", "pd") else {}
    if any(each.entry.op == "times" and not each.is_diagonal for word in words for each in word):
        for first, second in combinations_with_replacement(known, 2):
            own.learn(own.law_at_hand("entrywise_product_is_semidefinite", A=first, B=second))


@extensions.reductions(10)
def _reductions(goal: Goal) -> Iterator[Strategy]:
    op, known = goal.statement.op, [each.conclusion for each in goal.known]
    if op == "psd":
        yield lambda goal, prove: _by_law(goal, prove, "psd_definition")
    elif op == "pd":
        yield _by_its_form
        yield lambda goal, prove: _by_law(goal, prove, "pd_iff_invertible")
    elif (
        op == "invertible"
        and any(each.op == "psd" for each in known)
        and _seems_symmetric(goal.statement.args[0], known)
    ):
        yield _as_definite
    elif any(solved_for(goal.statement, "sqrtm")):
        yield _as_the_only_root


def _by_its_form(goal: Goal, prove: Prove) -> Theorem | None:
    key, proof = ("form", goal.statement, goal.level, goal.facts), None
    if not goal.search.has_given_up(key):
        with goal.search.fuel.portion(FIRST_TRY * goal.level**2):
            proof = _by_law(replace(goal, strategies_left=0), prove, "pd_definition")
    if proof is None:
        goal.search.give_up(key)
    return proof


def _as_definite(goal: Goal, prove: Prove) -> Theorem | None:
    [matrix] = goal.statement.args
    law, definite = (
        Citing(goal, prove).law_at_hand("pd_iff_invertible", A=matrix),
        _by_its_form(goal.showing(pd(matrix)), prove),
    )
    return restate(goal.statement, law, definite) if law and definite else None


def _by_law(goal: Goal, prove: Prove, name: str) -> Theorem | None:
    """Through a law that says the goal's statement to be equivalent to another."""
    law = Citing(goal, prove).law_at_hand(name, A=goal.statement.args[0])
    for way in split(law) if law else ():
        if way.conclusion.op == "implies" and way.conclusion.args[1] is goal.statement:
            proof = prove(goal.showing(way.conclusion.args[0]))
            return proof and restate(goal.statement, way, proof)
    return None


def _as_the_only_root(goal: Goal, prove: Prove) -> Theorem | None:
    for matrix, root in solved_for(goal.statement, "sqrtm"):
        if law := stated("sqrtm_unique", goal.search, lambda each: prove(goal.showing(each)), A=matrix, B=root):
            return restate(goal.statement, law)
    return None


@extensions.lemmas("psd", "pd")
def _where_it_is_in_doubt(context: Context, atom: Term) -> list[Theorem]:
    """Denied, or under an `or`."""
    law = None if atom in context.facts else plainly(f"{atom.op}_definition", context, A=atom.args[0])
    return [simplify_fact(context, law)] if law else []


@extensions.witnesses(30)
def _roots(context: Context, _: list[Term], unknown: Term) -> Iterator[Term]:
    for said in context.facts if unknown.sort == (("int", "int"), "real") else ():
        if said.op == "psd":
            yield function([ROW, COLUMN], built("sqrtm", [said.args[0], ROW, COLUMN]))
