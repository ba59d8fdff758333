"""Whether a theorem is an exercise in other words: other names, another order, terms rearranged, fewer assumptions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, permutations, product

from verify.kernel.binders import substitute
from verify.kernel.formulas import TRUE, both, conjuncts, equal
from verify.kernel.terms import Sort, Term, TooLarge, free_in, variable
from verify.language.lowering.terms import Lowering
from verify.language.tree.claims import Claim
from verify.language.tree.expressions import Expr, Op
from verify.language.tree.nodes import conjuncts as written_conjuncts
from verify.language.tree.obligations import statement_of
from verify.language.tree.substitute import unfold

MOST_RENAMINGS = 20_000
_VALUE = "the value of both sides"


def restates(theorem: Claim, exercise: Claim) -> bool:
    try:
        assumed, offered = _normal_form(theorem)
        allowed, wanted = _normal_form(exercise)
        if not wanted or not Counter(map(_outline, wanted)) <= Counter(map(_outline, offered)):
            return False
        for renaming in islice(_renamings(free_in([*offered, *assumed]), free_in([*wanted, *allowed])), MOST_RENAMINGS):
            if wanted <= {substitute(part, renaming) for part in offered} and all(
                substitute(part, renaming) in allowed for part in assumed
            ):
                return True
    except TooLarge:
        pass
    return False


def _normal_form(claim: Claim) -> tuple[set[Term], set[Term]]:
    """The parts of what it assumes and of what it shows, under all its leading `forall`s."""
    lowering, assumptions, rest = Lowering(), [], statement_of(claim)
    while (rest := unfold(rest)).op in (Op.FORALL, Op.IMPLIES):
        assumptions.append(lowering.hypothesis(rest.binder) if rest.binder else lowering.at(rest.args[0], {}))
        rest = rest.args[-1]
    shown = [_said(part, lowering) for part in written_conjuncts(rest)]
    return set(conjuncts(both(*assumptions))), set(conjuncts(both(*shown)))


def _said(statement: Expr, lowering: Lowering) -> Term:
    """All identities have one normal form, so they are told apart by what their sides come to."""
    said = lowering.at(statement, {})
    if said is TRUE and statement.op in (Op.EQUAL, Op.IFF):
        side = lowering.value(statement.args[0], {})
        return equal(side, variable(_VALUE, side.sort))
    return said


@cache
def _outline(term: Term) -> int:
    """The same for terms that differ only in their variables."""
    weights = [abs(number) for number in term.numbers] or [0] * len(term.args)
    return hash((term.op, *sorted(zip(map(_outline, term.args), weights, strict=True))))


def _renamings(old: frozenset[Term], new: frozenset[Term]) -> Iterator[dict[Term, Term]]:
    def of_sort(variables: frozenset[Term], sort: Sort) -> list[Term]:
        return sorted((each for each in variables if each.sort == sort and each.name != _VALUE), key=_declared)

    sorts = sorted({each.sort for each in old}, key=str)
    sources = [each for sort in sorts for each in of_sort(old, sort)]
    choices = []
    for sort in sorts:
        wanted, targets = len(of_sort(old, sort)), of_sort(new, sort)
        targets += [variable(f"spare {number}", sort) for number in range(wanted - len(targets))]
        choices.append(islice(permutations(targets, wanted), MOST_RENAMINGS))
    for chosen in product(*choices):
        yield dict(zip(sources, (each for group in chosen for each in group), strict=True))


def _declared(kernel_variable: Term) -> tuple[int, str]:
    """Lowering numbers its variables as it meets them, so the likeliest renaming comes first."""
    serial = kernel_variable.name.rpartition(".")[2]
    return len(serial), serial
